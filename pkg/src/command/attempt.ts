// Runs a program under a time limit, leaves nothing of it running, and prints `[how it ended, a number, its output]`.
// It is a process of its own because the command waits, and cannot watch a timer or a signal meanwhile.

import { spawn } from 'node:child_process';
import { constants } from 'node:os';

/** Of longer output, this many characters of the start and of the end are kept. */
const KEPT_AT_EACH_END = 2 << 20;
/** A process that left the group can hold the pipe open for ever. */
const WAIT_FOR_OUTPUT_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const [seconds, program = '', ...words] = process.argv.slice(2);
const hasGroups = process.platform !== 'win32';
const child = spawn(program, words, { detached: hasGroups, stdio: ['ignore', 'pipe', 'pipe'] });
let printed = '';
let ending: [how: string, number: number, cause?: string] | undefined;

function report(): void {
  process.stdout.end(JSON.stringify([ending?.[0], ending?.[1], ending?.[2] ?? printed]), () => process.exit());
}

function end(...how: NonNullable<typeof ending>): void {
  ending ??= how;
  try {
    if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
  } catch {
    // There is nothing left to stop.
  }
  setTimeout(report, WAIT_FOR_OUTPUT_MS);
}

for (const pipe of [child.stdout, child.stderr]) {
  pipe.setEncoding('utf8').on('data', (text: string) => {
    printed += text;
    if (printed.length > 4 * KEPT_AT_EACH_END)
      printed = printed.slice(0, KEPT_AT_EACH_END) + printed.slice(-KEPT_AT_EACH_END);
  });
}
child.on('error', (error: NodeJS.ErrnoException) =>
  end('failed', 0, error.code === 'ENOENT' ? 'there is no such program' : error.message),
);
child.on('exit', (status, signal) => (signal ? end('killed', constants.signals[signal]) : end('exited', status ?? -1)));
child.on('close', report);
setTimeout(() => end('late', 0), Math.min(Number(seconds) * 1000, LONGEST_TIMER_MS));
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => end('failed', 0, 'it was interrupted, and no record was written'));
