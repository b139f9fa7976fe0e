// Times calls within one process.

/** The best round is the one least disturbed by the rest of the machine. `show` writes a round's seconds. */
export async function timed(rounds: number, work: () => unknown, show: (seconds: number) => string): Promise<string> {
  const durations: number[] = [];
  while (durations.length < rounds) {
    const start = performance.now();
    await work();
    durations.push((performance.now() - start) / 1000);
  }
  durations.sort((left, right) => left - right);
  return `${show(durations[0] ?? Number.NaN)} at best, ${show(durations[rounds >> 1] ?? Number.NaN)} as the median`;
}

export const milliseconds = (seconds: number): string => `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
