// Whether errors on real text are real. A label names the place and the code of an error, and has none of its text.

import { readFileSync } from 'node:fs';
import { at } from '../../scripts/lib/shell.ts';
import { seeded } from '../random.ts';

/** An error that the check reported. */
export interface Reported {
  repository: string;
  /** `OWNER/NAME PATH:LINE:COLUMN CODE`, as `labels.json` has it. */
  key: string;
  message: string;
}

/** By key: true if the error is real, and false if it is a false alarm. */
const LABELS: Record<string, boolean> = JSON.parse(readFileSync(at('benches', 'real-text', 'labels.json'), 'utf8'));

export function isReal({ key }: Reported): boolean | undefined {
  return LABELS[key];
}

/** So many errors, drawn at random. */
export function sample(errors: Reported[], size: number): Reported[] {
  const random = seeded(100);
  const rest = [...errors];
  const drawn: Reported[] = [];
  while (rest.length > 0 && drawn.length < size) drawn.push(...rest.splice(random.below(rest.length), 1));
  return drawn;
}

export function precision(errors: Reported[]): string {
  const labels = errors.map(isReal);
  const real = labels.filter((label) => label === true).length;
  const unlabelled = labels.filter((label) => label === undefined).length;
  return `${real} of ${errors.length - unlabelled} are real${unlabelled > 0 ? `, and ${unlabelled} have no label` : ''}`;
}
