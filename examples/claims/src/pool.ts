export const MAX_RETRIES = 3;

export interface Pool {
  idle: string[];
}

export function openPool(size: number): Pool {
  return { idle: Array.from({ length: size }, (_, index) => `connection ${index}`) };
}

export function closePool(pool: Pool): void {
  pool.idle.length = 0;
}
