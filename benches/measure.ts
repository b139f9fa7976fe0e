// Times whole processes.

import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { targetFolder } from '../scripts/lib/paths.ts';
import { onPath, stop } from '../scripts/lib/shell.ts';
import { systemInstall } from '../scripts/lib/tools.ts';

export const scratch: string = join(targetFolder, 'bench');
mkdirSync(scratch, { recursive: true });
if (!onPath('time')) systemInstall(['time'], 'The benchmark needs GNU time on the PATH.');

const RUNS: number = Number(process.env.BENCH_RUNS || 3);

export interface Measurement {
  /** User and system time of the whole process. */
  cpuSeconds: number;
  /** It is less than that if the process uses several cores. */
  clockSeconds: number;
  peakBytes: number;
  stdout: string;
}

export function measureOnce(program: string, args: string[]): Measurement {
  const log = join(scratch, 'time.txt');
  // GNU time gives the peak memory, and the shell's `times` gives CPU time to the millisecond.
  const command = ['-q', '-f', '%M', '-o', log, 'bash', '-c', '"$@"; times >&2', '-', program, ...args];
  const start = performance.now();
  const { stdout, stderr } = spawnSync('time', command, { cwd: scratch, encoding: 'utf8', maxBuffer: 1 << 30 });
  const clockSeconds = (performance.now() - start) / 1000;
  const times = /(\d+)m([\d.]+)s (\d+)m([\d.]+)s\s*$/.exec(stderr) ?? stop(`${program} could not be timed: ${stderr}`);
  const cpuSeconds = 60 * (Number(times[1]) + Number(times[3])) + Number(times[2]) + Number(times[4]);
  return { cpuSeconds, clockSeconds, peakBytes: 1024 * Number(readFileSync(log, 'utf8')), stdout };
}

export function fastest<Timed extends { cpuSeconds: number }>(all: Timed[]): Timed {
  return all.reduce((best, next) => (next.cpuSeconds < best.cpuSeconds ? next : best));
}

export function repeated<Result>(run: () => Result): Result[] {
  return Array.from({ length: RUNS }, run);
}

/** The fastest of a few runs, which is the one least disturbed by the rest of the machine. */
export function measure(program: string, args: string[]): Measurement {
  return fastest(repeated(() => measureOnce(program, args)));
}
