// The claims check on public repositories: how much it confirms, whether its errors are real, and whether what it
// confirms can be refuted. The first run fetches them, which takes some gigabytes.
//
// `--held-out` runs the repositories that no rule was tuned on. `--show` lists the errors that need a label, and the
// changed claims that gave no error.

import type { SetName } from './clones.ts';
import { compareWithLastRun, describe } from './real-text/changes.ts';
import { type Checked, checkAll } from './real-text/check.ts';
import { isReal, precision, type Reported, sample } from './real-text/labels.ts';
import { type Mutant, mutate } from './real-text/mutations.ts';
import { documentsOf, type Repository, repositoriesOf } from './real-text/repositories.ts';
import { checkedStatements } from './real-text/statements.ts';

interface Result {
  repository: Repository;
  documents: number;
  confirmed: number;
  errors: Reported[];
  mutants: Mutant[];
  /** For each listed statement, whether it is checked. */
  statements: boolean[];
}

const SAMPLE_SIZE = 100;
const set: SetName = process.argv.includes('--held-out') ? 'held-out' : 'tuning';

function errorsIn({ repository }: Repository, { document, findings }: Checked): Reported[] {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map(({ location, code, message }) => ({
      repository,
      key: `${repository} ${document.path}:${location?.line}:${location?.column} ${code}`,
      message,
    }));
}

function measure(repository: Repository): Result {
  const checked = checkAll(documentsOf(repository));
  return {
    repository,
    documents: checked.length,
    confirmed: checked.reduce((sum, { details }) => sum + (details.confirmed ?? 0), 0),
    errors: checked.flatMap((one) => errorsIn(repository, one)),
    mutants: mutate(checked),
    statements: checkedStatements(repository.repository, checked),
  };
}

function total(results: Result[], field: 'documents' | 'confirmed'): number {
  return results.reduce((sum, result) => sum + result[field], 0);
}

function printMutants(title: string, mutants: Mutant[]): void {
  if (mutants.length === 0) return;
  const count = (outcome: Mutant['outcome']): number => mutants.filter((mutant) => mutant.outcome === outcome).length;
  const percent = ((100 * count('error')) / mutants.length).toFixed(1);
  console.log(
    `  ${title}: ${count('error')} of ${mutants.length} give an error (${percent}%), ${count('warning')} a warning, ` +
      `${count('silent')} nothing, and ${count('confirmed')} stay confirmed`,
  );
}

function printGroup(title: string, results: Result[]): void {
  const errors = results.flatMap((result) => result.errors);
  const mutants = results.flatMap((result) => result.mutants);
  console.log(`${title}: ${results.length} repositories, ${total(results, 'documents')} documents`);
  console.log(`  ${total(results, 'confirmed')} claims confirmed, ${errors.length} errors: ${precision(errors)}`);
  const statements = results.flatMap((result) => result.statements);
  if (statements.length > 0) {
    console.log(`  ${statements.filter(Boolean).length} of ${statements.length} listed statements are checked`);
  }
  printMutants('changed claims', mutants);
  for (const what of ['near name', 'other name', 'line', 'value'] as const) {
    printMutants(
      `  ${what}`,
      mutants.filter((mutant) => mutant.what === what),
    );
  }
}

const results: Result[] = repositoriesOf(set).map(measure);
const wellKept = results.filter(({ repository }) => repository.group === 'docs');
const errors = results.flatMap((result) => result.errors);
const drawn = sample(errors, SAMPLE_SIZE);

printGroup(
  "Agents' plans",
  results.filter(({ repository }) => repository.group === 'plans'),
);
printGroup('Well-kept projects', wellKept);
printGroup('All', results);
console.log(`Of ${drawn.length} random errors, ${precision(drawn)}.`);
const clean = wellKept.filter((result) => result.errors.every((error) => isReal(error) === true));
console.log(`${clean.length} of ${wellKept.length} well-kept projects have no error that is false or has no label.`);
compareWithLastRun(set, { confirmed: total(results, 'confirmed'), errors });

if (process.argv.includes('--show')) {
  const toLabel = new Set([...drawn, ...wellKept.flatMap((result) => result.errors)]);
  for (const error of toLabel) if (isReal(error) === undefined) console.log(`No label: ${describe(error)}`);
  for (const { outcome, what, document, line, text } of results.flatMap((result) => result.mutants)) {
    if (outcome !== 'error') console.log(`${outcome}, ${what}: ${document.root}/${document.path}:${line}: ${text}`);
  }
}
