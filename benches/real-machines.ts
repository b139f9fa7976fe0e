// State machines in public repositories: how many load, whether they are read as their authors mean them, and whether
// the errors are real. The first run fetches the repositories. real-machines/README.md says how they were chosen.
//
// Sets A and B run by default. `--set=a`, `--set=b` or `--set=c` runs one set, and `--labels=FILE` other labels.
// `--show` prints each disagreement with the labels. `--claims-documents` lists the machines in the claims benchmark's
// documents instead, and with `--held-out` in its held-out ones.

import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { targetFolder } from '../scripts/lib/paths.ts';
import { at } from '../scripts/lib/shell.ts';
import { fetchMissingCommits, git } from './clones.ts';
import { listMachinesInClaimsDocuments } from './real-machines/claims-documents.ts';
import { KINDS, type LabelledFile, type Lines, readLabels } from './real-machines/labels.ts';
import { observe } from './real-machines/observe.ts';
import { type Outcome, type Scored, type ScoredMachine, score } from './real-machines/score.ts';
import { writeDocument } from './real-text/repositories.ts';

interface Result extends Scored {
  file: LabelledFile;
  text: string;
}

const MOST_LINES_SHOWN = 40;

function measure(file: LabelledFile): Result {
  const { repository, commit, path } = file;
  const root = join(targetFolder, 'bench', 'real-machines', 'clones', repository);
  fetchMissingCommits(repository, [commit], root);
  const document = { root, path, commit, text: git(root, 'show', `${commit}:${path}`) };
  writeDocument(document, document.text);
  return { file, text: document.text, ...score(file, observe(document)) };
}

function share(part: number, whole: number): string {
  return whole === 0 ? '0 of 0' : `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
}

function printMachines(title: string, machines: ScoredMachine[]): void {
  if (machines.length === 0) return;
  const count = (outcome: Outcome): number => machines.filter((machine) => machine.outcome === outcome).length;
  console.log(
    `${title}: ${share(count('right') + count('misread'), machines.length)} load, ${count('misread')} misread, ` +
      `${count('reported')} reported as unread, ${count('silent')} dropped in silence`,
  );
}

function printSummary(results: Result[]): void {
  const machines = results.flatMap((result) => result.machines);
  const repositories = new Set(results.map(({ file }) => file.repository));
  console.log(`${results.length} files of ${repositories.size} repositories, model-labelled`);
  const toRead = machines.filter(({ machine }) => machine.kind !== 'drawing');
  printMachines('All but drawings', toRead);
  for (const kind of KINDS) {
    const ofKind = machines.filter(({ machine }) => machine.kind === kind);
    printMachines(`  ${kind}`, ofKind);
  }
  const falseFinds = results.flatMap((result) => result.falseFinds);
  const read = falseFinds.filter(({ model }) => model).length;
  console.log(`False finds: ${read} read as a machine, ${falseFinds.length - read} reported as an unread one`);
  const errors = results.flatMap((result) => result.errors);
  console.log(`Errors that are real faults: ${share(errors.filter(({ isReal }) => isReal).length, errors.length)}`);
}

function printPlace(title: string, { file, text }: Result, [first, last]: Lines, remarks: string[]): void {
  console.log(`\n${title}: ${file.repository} ${file.path}:${first}`);
  const from = Math.max(first - 3, 0);
  const shown = text.split('\n').slice(from, Math.min(last, first + MOST_LINES_SHOWN));
  for (const [index, line] of shown.entries()) console.log(`${String(from + index + 1).padStart(6)} | ${line}`);
  for (const remark of remarks) console.log(`  ${remark}`);
}

function printDisagreements(result: Result): void {
  for (const { machine, outcome, remarks } of result.machines) {
    if (outcome === 'right' || (outcome === 'reported' && machine.kind === 'drawing')) continue;
    printPlace(`${outcome}, ${machine.kind}`, result, machine.lines, remarks);
  }
  for (const { line = 1, model } of result.falseFinds) {
    const pairs = model?.pairs.map((pair) => pair.join(' -> '));
    printPlace('false find', result, [line, line + 8], [pairs ? `read: ${pairs.join(', ')}` : 'reported as unread']);
  }
  for (const { finding, isReal } of result.errors) {
    const line = finding.location?.line ?? 1;
    if (!isReal) printPlace('false error', result, [line, line + 2], [`${finding.code}: ${finding.message}`]);
  }
}

const { values: options } = parseArgs({
  options: {
    set: { type: 'string', multiple: true, default: ['a', 'b'] },
    labels: { type: 'string' },
    show: { type: 'boolean' },
    'claims-documents': { type: 'boolean' },
    'held-out': { type: 'boolean' },
  },
});

if (options['claims-documents']) {
  listMachinesInClaimsDocuments(options['held-out'] ? 'held-out' : 'tuning');
} else {
  const paths = options.set.map((set) => at('benches', 'real-machines', `set-${set}.json`));
  const results = (options.labels ? [options.labels] : paths).flatMap(readLabels).map(measure);
  if (options.show) {
    for (const result of results) printDisagreements(result);
    console.log();
  }
  printSummary(results);
}
