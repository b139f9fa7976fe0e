import type { Readable } from 'node:stream';

/* function inComment() {} */
export const PATTERN = /[{("'`]\/class Fake/gu, LIMIT = 10 / 2 / 1;
const banner = `class InString { ${[1].map((n) => `${n}}`).join('')} }`;
export const { host, port: listenOn = 80, ...others } = settings();
let pending: Map<string, Array<{ id: number }>> | undefined

export type Price = {
  readonly amount: number;
  currency?: 'EUR' | 'USD',
  format(locale: string): string
};
type Unwrap<T> = T extends Promise<infer U> ? U : never;

export interface Store<Key extends string = string> extends Iterable<Key> {
  [key: string]: unknown;
  get(key: Key): Promise<Price>;
  'content-type': string;
}

export const enum Size {
  Small = 1 << 0,
  Large,
}

export function total(prices: Price[]): number;
export function total(prices: Price[], rate = 1): number {
  function local() {}
  const sum = prices.length < rate ? 0 : 1;
  return sum;
}

@sealed({ deep: true })
export default abstract class Cart<T> extends Base<T> implements Store {
  static #count = 0;
  declare kind: string;
  onChange = (event: Event): void => {
    const inner = event;
  };
  static {
    const once = 1;
  }
  constructor(
    private readonly source: Readable,
    plain: number,
  ) {
    super();
  }
  get size(): { n: number } {
    return { n: 1 };
  }
  abstract delete(key: string): void;
  async *entries<U>(): AsyncGenerator<U> {}
}

namespace Tax {
  export const RATE = 20;
}
declare function settings(): any;
