// What changed since the last run, so that a change to a rule shows its effect on real text.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SetName } from '../clones.ts';
import { isReal, type Reported } from './labels.ts';
import { scratch } from './repositories.ts';

interface Run {
  confirmed: number;
  errors: Reported[];
}

/** With more than this, a list is of no use. */
const MAX_LISTED = 40;

export function describe(error: Reported): string {
  const label = isReal(error);
  return `${error.key}${label === undefined ? '' : label ? ' (real)' : ' (false alarm)'}: ${error.message}`;
}

function printOnlyIn(title: string, one: Run, other: Run, showsErrors: boolean): void {
  const keys = new Set(other.errors.map(({ key }) => key));
  const errors = one.errors.filter(({ key }) => !keys.has(key));
  console.log(`  ${errors.length} ${title}`);
  for (const error of showsErrors ? errors.slice(0, MAX_LISTED) : []) console.log(`    ${describe(error)}`);
}

/** Prints the difference, and keeps this run for the next. The errors of the held-out set are only counted. */
export function compareWithLastRun(set: SetName, now: Run): void {
  const path = join(scratch, `last-${set}.json`);
  if (existsSync(path)) {
    const last: Run = JSON.parse(readFileSync(path, 'utf8'));
    console.log(`Since the last run:\n  ${last.confirmed} confirmed claims became ${now.confirmed}`);
    printOnlyIn('errors are new', now, last, set === 'tuning');
    printOnlyIn('errors are gone', last, now, set === 'tuning');
  }
  writeFileSync(path, JSON.stringify(now));
}
