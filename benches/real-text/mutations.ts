// Tests refutability with no labels: change the name, the line or the value in a confirmed claim, and an error must follow.

import type { Claim, ClaimPart, Location } from 'groundcheck';
import { type Random, seeded } from '../random.ts';
import { type Checked, checkTogether } from './check.ts';
import { type Document, linesOf, namesakesOf, writeDocument } from './repositories.ts';

/** How many confirmed claims are changed in each repository. */
const SAMPLE_SIZE = 60;
/** A changed line is at least this far from every line that has the subject, so that it is surely wrong. */
const CLEARANCE = 30;

/** One part of a claim, and what to write in its place. */
interface Change {
  what: 'near name' | 'other name' | 'line' | 'value';
  part: ClaimPart;
  rewrite(written: string): string;
}

export interface Mutant {
  what: Change['what'];
  kind: Claim['kind'];
  outcome: 'error' | 'warning' | 'silent' | 'confirmed';
  document: Document;
  line: number;
  /** The changed line of the document. */
  text: string;
}

function offsetAt(text: string, line: number, column: number): number {
  const linesBefore = text.split('\n').slice(0, line - 1);
  return linesBefore.reduce((sum, before) => sum + before.length + 1, 0) + column - 1;
}

function rangeOf(text: string, location: Location): [number, number] {
  return [offsetAt(text, location.line, location.column), offsetAt(text, location.endLine, location.endColumn)];
}

function nearName(name: string): string {
  return name + (name === name.toUpperCase() ? 'QZ' : 'qz');
}

/** It has nothing in common with the old name but its style. */
function otherName(name: string): string {
  if (name === name.toUpperCase()) return 'QUORUM_ZEAL';
  if (name.includes('_')) return 'quorum_zeal';
  if (/^[A-Z]/.test(name)) return 'QuorumZeal';
  return /[A-Z]/.test(name) ? 'quorumZeal' : 'quorumzeal';
}

/** The name of a file without its folder and extension, the last part of a symbol, or the longest name in code. */
function nameIn(claim: Claim, subject: string): string | undefined {
  if (['path', 'line', 'length', 'count', 'input'].includes(claim.kind)) {
    return /[\w-]+/.exec(subject.replace(/\/$/, '').split('/').at(-1) ?? '')?.[0];
  }
  const symbol = /^(?:\w+(?:\.|::|#))*(\w+)(?:\(.*\))?$/.exec(subject)?.[1];
  return symbol ?? subject.match(/[A-Za-z_]\w*/g)?.reduce((best, next) => (next.length > best.length ? next : best));
}

function changeName(claim: Claim, part: ClaimPart, random: Random): Change | undefined {
  const name = nameIn(claim, part.text.split('\n').find((line) => /^\s*[A-Za-z]/.test(line)) ?? part.text);
  if (!name) return undefined;
  const wholeName = new RegExp(`(?<![A-Za-z0-9_])${name}(?![A-Za-z0-9_])(?!/\\w)`, 'g');
  const what = random.pick(['near name', 'other name'] as const);
  const changed = what === 'near name' ? nearName(name) : otherName(name);
  return { what, part, rewrite: (written) => written.replace(wholeName, changed) };
}

/** A claim about a range alone is false only past the end of the file. A citation is moved within the file if it can be. */
function changeLine(claim: Claim, part: ClaimPart, document: Document, random: Random): Change | undefined {
  const file = claim.confirmedBy;
  if (!file) return undefined;
  const lines = linesOf(document, file);
  const numbers = (part.text.match(/\d+/g) ?? []).map(Number);
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  const name = nameIn(claim, claim.reading?.subject.text ?? '') ?? '';
  const uses = lines.flatMap((line, index) => (line.includes(name) ? [index + 1] : []));
  // Above every use there is no definition of it that could reach the new line.
  const room = Math.min(first, ...uses) - CLEARANCE - (last - first);
  const canMove = claim.kind === 'citation' && room > 0;
  // A line of a longer file with the same name would not be false.
  const longest = Math.max(...namesakesOf(document, file).map((path) => linesOf(document, path).length));
  const shift = (canMove ? 1 + random.below(room) : longest + 50) - first;
  const rewrite = (written: string): string => written.replace(/\d+/g, (digits) => `${Number(digits) + shift}`);
  return { what: 'line', part, rewrite };
}

function changeValue(part: ClaimPart): Change | undefined {
  // "At least 5" and "under 100" may stay true with another number.
  if (/[+<>]|over|under|than|least|most|up to/.test(part.text)) return undefined;
  const rewrite = (written: string): string => {
    if (/true|false/i.test(written)) return written.replace(/true|false/i, (flag) => `${!/true/i.test(flag)}`);
    if (/\d/.test(written))
      return written.replace(/\d[\d,_]*/g, (digits) => `${Number(digits.replace(/\D/g, '')) * 3 + 17}`);
    return written.replace(/[A-Za-z]+/, claimsNumber(part) ? '37' : 'quorum');
  };
  return { what: 'value', part, rewrite };
}

function claimsNumber({ text }: ClaimPart): boolean {
  return /^(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty)$/i.test(text);
}

function chooseChange(claim: Claim, document: Document, random: Random): Change | undefined {
  if (!claim.reading) return undefined;
  const { subject, lines, expected } = claim.reading;
  // A link such as `[text][name]` has its destination elsewhere, and a change to its text would not falsify it.
  const written = document.text.slice(...rangeOf(document.text, subject.location));
  if (/^!?\[.*\]$/s.test(written)) return undefined;
  if (expected) return changeValue(expected);
  if (lines && (claim.kind === 'line' || random.below(2) === 0)) return changeLine(claim, lines, document, random);
  return changeName(claim, subject, random);
}

/** None if the change leaves the text as it is. */
function tryChange(before: Checked, claim: Claim, change: Change): Mutant | undefined {
  const { document } = before;
  const [start, end] = rangeOf(document.text, change.part.location);
  const text =
    document.text.slice(0, start) + change.rewrite(document.text.slice(start, end)) + document.text.slice(end);
  if (text === document.text) return undefined;
  writeDocument(document, text);
  const [after = before] = checkTogether([document]);
  writeDocument(document, document.text);

  const { line } = change.part.location;
  const count = ({ findings }: Checked, severity: string): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const isSameClaim = (other: Claim): boolean =>
    other.kind === claim.kind && other.line === claim.line && other.location.column === claim.location.column;
  const confirmations = ({ details }: Checked): number =>
    details.claims.filter((other) => isSameClaim(other) && other.status === 'confirmed').length;
  let outcome: Mutant['outcome'] = 'silent';
  if (count(after, 'error') > count(before, 'error')) outcome = 'error';
  else if (confirmations(after) >= confirmations(before)) outcome = 'confirmed';
  else if (count(after, 'warning') > count(before, 'warning')) outcome = 'warning';
  return { what: change.what, kind: claim.kind, outcome, document, line, text: text.split('\n')[line - 1] ?? '' };
}

/** Changes a sample of one repository's confirmed claims, one at a time. */
export function mutate(results: Checked[]): Mutant[] {
  const random = seeded(1);
  const confirmed = results.flatMap((checked) =>
    checked.details.claims.filter(({ status }) => status === 'confirmed').map((claim) => ({ checked, claim })),
  );
  const mutants: Mutant[] = [];
  while (confirmed.length > 0 && mutants.length < SAMPLE_SIZE) {
    const [drawn] = confirmed.splice(random.below(confirmed.length), 1);
    if (!drawn) break;
    const change = chooseChange(drawn.claim, drawn.checked.document, random);
    const mutant = change && tryChange(drawn.checked, drawn.claim, change);
    if (mutant) mutants.push(mutant);
  }
  return mutants;
}
