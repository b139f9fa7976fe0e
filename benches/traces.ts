// Resuming traces of up to a million lines, from their bytes to the parsed report.

import { readFileSync } from 'node:fs';
import { resumeTrace, Workspace } from 'groundcheck';
import { at, stop } from '../scripts/lib/shell.ts';
import { timed } from './timing.ts';

const example = (name: string): string => readFileSync(at('examples', 'trace', name), 'utf8');
const records: string[] = example('honest.jsonl')
  .trimEnd()
  .split('\n')
  .map((line) => line.slice(5));
const ofOnePath: string[] = records.filter((record) => record.includes('"P2"'));
const files = new Workspace({ 'src/refund.py': null }, example);

/** The example's path again and again: its declaration, start, evidence and result. The last has no result. */
function trace(lines: number): Buffer {
  const line = (index: number): string =>
    `${String(index + 1).padStart(4, '0')}:${ofOnePath[index % 4]?.replace('"P2"', `"P${index >> 2}"`)}\n`;
  return Buffer.concat(Array.from({ length: lines - 1 }, (_, index) => Buffer.from(line(index))));
}

for (const lines of [10_000, 100_000, 1_000_000]) {
  const bytes = trace(lines);
  const once = async (): Promise<void> => {
    const { verdict, details } = await resumeTrace(bytes, { files });
    if (verdict !== 'pass' || details.paths.length !== lines / 4 || details.queue.length !== 1)
      stop('The result is wrong.');
  };
  const speed = (seconds: number): string => `${(bytes.length / 1e6 / seconds).toFixed(0)} MB/s`;
  console.log(
    `Resuming ${lines} lines, ${(bytes.length / 1e6).toFixed(1)} MB: ${await timed(lines < 1e6 ? 15 : 5, once, speed)}`,
  );
}
