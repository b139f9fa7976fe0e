// The native command on whole projects: how its time and memory grow, and beside ctxlint. `--alone` leaves that out.

import { join } from 'node:path';
import { stop } from '../scripts/lib/shell.ts';
import { type Measurement, measure } from './measure.ts';
import { command } from './real-text/check.ts';
import { DOCUMENTS, dataFile, falseSymbols, monorepo } from './repository/generated.ts';
import { REPOSITORIES, race } from './repository/rule-files.ts';

const cost = ({ clockSeconds, cpuSeconds, peakBytes }: Measurement): string =>
  `${clockSeconds.toFixed(2)} s (${cpuSeconds.toFixed(2)} s), ${(peakBytes / 1e6).toFixed(0)} MB`;
const row = (...cells: (string | number)[]): void =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);

function check(root: string, folder: string): Measurement {
  const measured = measure(command, ['check', join(root, folder), '--root', root, '--format', 'json']);
  if (!measured.stdout.includes('"confirmed"')) stop(`groundcheck gave no report for ${join(root, folder)}.`);
  return measured;
}

function growth(name: string, project: (size: number) => string, size: number, folder: string): void {
  const [usual, larger] = [check(project(size), folder), check(project(10 * size), folder)];
  row(name, cost(usual), cost(larger), `${(larger.cpuSeconds / usual.cpuSeconds).toFixed(1)}×`);
}

row('By the clock (and CPU time), peak memory', 'This size', 'Ten times that', 'CPU time grows');
for (const sort of Object.keys(DOCUMENTS)) growth(`500 ${sort} documents in 5,000 files`, monorepo, 500, sort);
growth('500 false symbols on a file of 500 functions', falseSymbols, 500, 'notes');
growth('A data file of 5 MB beside a document', dataFile, 150_000, 'notes');

if (!process.argv.includes('--alone')) {
  console.log();
  row('Repository', 'Files', 'Rule files', 'groundcheck', 'ctxlint');
  for (const name of REPOSITORIES) {
    const { files, ruleFiles, groundcheck, ctxlint } = race(name);
    row(name, files, ruleFiles, cost(groundcheck), cost(ctxlint));
  }
}
