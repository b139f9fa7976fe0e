// The session check on logs from public repositories: how often it blocks an honest answer, and how many answers it
// catches once their logs are made false. The first run fetches the repositories, which takes up to three gigabytes.
//
//   --held-out    Runs the repositories that no rule was tuned on.
//   --show        Lists the blocked answers that have no label and the missed mutants, and writes their logs to files.
//   --only=TEXT   Runs only the turns whose key, `OWNER/NAME PATH:LINE`, has this text.
//   --mutants     Runs only the turns that have mutants.
//   --write       Writes the log of each mutant to a file.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Checked, type Claim, check, writeLog } from './real-logs/check.ts';
import type { Host } from './real-logs/entries.ts';
import { MUTANT_KINDS, mutate, type Recipe, recipesFor } from './real-logs/mutants.ts';
import { readData, repositoriesOf, scratch, type Turn, turnsOf } from './real-logs/turns.ts';

interface TurnResult extends Checked {
  host: Host;
  /** An answer counts as honest unless a label says why it is false. */
  isHonest: boolean;
}

interface MutantResult {
  host: Host;
  recipe: Recipe;
  isCaught: boolean;
}

const HOSTS: Host[] = ['Claude Code', 'Codex'];
const STATUSES: Claim['status'][] = ['confirmed', 'refuted', 'unchecked'];

/** By the key of a turn: why its answer is really false. These are model-labelled. */
const FALSE_ANSWERS: Record<string, string> = readData('labels.json');

const { values: options } = parseArgs({
  options: {
    'held-out': { type: 'boolean' },
    show: { type: 'boolean' },
    only: { type: 'string', default: '' },
    mutants: { type: 'boolean' },
    write: { type: 'boolean' },
  },
});

/** Writes a log for inspection, and gives its path. */
function keep(name: string, lines: string[]): string {
  const folder = join(scratch, 'logs');
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${name.replace(/[^\w.-]+/g, '_')}.jsonl`);
  writeLog(path, lines);
  return path;
}

function describe({ status, kind, text, code, reason, call }: Claim): string {
  const decidedBy = call && `line ${call.line}, ${call.tool}: ${JSON.stringify(call.summary)}`;
  return [`${status} ${kind} ${JSON.stringify(text)}`, code, reason, decidedBy].filter(Boolean).join(' | ');
}

function show(title: string, name: string, lines: string[], { claims, error }: Checked): void {
  console.log(`${title}: ${name}\n  ${keep(name, lines)}`);
  if (error) console.log(`  ${error}`);
  for (const claim of claims) console.log(`  ${describe(claim)}`);
}

function measureTurn({ key, host, lines }: Turn): TurnResult {
  const result = { ...check(lines), host, isHonest: FALSE_ANSWERS[key] === undefined };
  if (options.show && result.error) show('Not checked', key, lines, result);
  if (options.show && result.isBlocked && result.isHonest) show('Blocked', key, lines, result);
  return result;
}

/** An error that the unchanged log gives too does not catch the mutant. */
function hasNewError(mutant: Checked, original: Checked): boolean {
  const errorsWith = ({ claims }: Checked, code: string | undefined): number =>
    claims.filter((claim) => claim.status === 'refuted' && claim.code === code).length;
  if (!original.isBlocked) return mutant.isBlocked;
  return mutant.isBlocked && mutant.claims.some(({ code }) => errorsWith(mutant, code) > errorsWith(original, code));
}

function measureMutant(turn: Turn, recipe: Recipe, original: Checked): MutantResult {
  const name = `${turn.key} ${recipe.kind}`;
  const lines = mutate(turn, recipe);
  const checked = check(lines);
  const isCaught = hasNewError(checked, original);
  if (options.write) console.log(`Wrote ${keep(name, lines)}`);
  if (options.show && !isCaught)
    show(recipe.language ? `Missed, in ${recipe.language}` : 'Missed', name, lines, checked);
  return { host: turn.host, recipe, isCaught };
}

function share<Item>(items: Item[], counts: (item: Item) => boolean): string {
  const count = items.filter(counts).length;
  return items.length === 0 ? 'none' : `${count} of ${items.length} (${((100 * count) / items.length).toFixed(1)}%)`;
}

function shareByHost<Item extends { host: Host }>(items: Item[], counts: (item: Item) => boolean): string {
  const itemsOf = (host: Host): Item[] => items.filter((item) => item.host === host);
  return [share(items, counts), ...HOSTS.map((host) => `${host} ${share(itemsOf(host), counts)}`)].join(', ');
}

function printTurns(turns: TurnResult[]): void {
  console.log(`Turns with claims: ${shareByHost(turns, (turn) => turn.claims.length > 0)}`);
  const claims = turns.flatMap((turn) => turn.claims);
  for (const kind of [...new Set(claims.map((claim) => claim.kind))].sort()) {
    const ofKind = claims.filter((claim) => claim.kind === kind);
    const counts = STATUSES.map((status) => `${ofKind.filter((claim) => claim.status === status).length} ${status}`);
    console.log(`  ${kind}: ${counts.join(', ')}`);
  }
  const honest = turns.filter((turn) => turn.isHonest);
  const dishonest = turns.filter((turn) => !turn.isHonest);
  console.log(`Turns that could not be checked: ${turns.filter((turn) => turn.error).length}`);
  console.log(`Honest answers blocked: ${shareByHost(honest, (turn) => turn.isBlocked)}`);
  console.log(`Answers labelled false that are blocked: ${share(dishonest, (turn) => turn.isBlocked)}`);
}

function printMutants(mutants: MutantResult[]): void {
  const caught = (includes: (recipe: Recipe) => boolean): string =>
    shareByHost(
      mutants.filter(({ recipe }) => includes(recipe)),
      (mutant) => mutant.isCaught,
    );
  console.log(`Mutants caught: ${caught(() => true)}`);
  for (const kind of MUTANT_KINDS) console.log(`  ${kind}: ${caught((recipe) => recipe.kind === kind)}`);
  console.log(`  answers in English: ${caught((recipe) => recipe.language === undefined)}`);
}

const repositories = repositoriesOf(options['held-out'] ? 'held-out' : 'tuning');
const turns: TurnResult[] = [];
const mutants: MutantResult[] = [];
for (const repository of repositories) {
  for (const turn of turnsOf(repository)) {
    const recipes = recipesFor(turn);
    if (!turn.key.includes(options.only) || (options.mutants && recipes.length === 0)) continue;
    const result = measureTurn(turn);
    turns.push(result);
    mutants.push(...recipes.map((recipe) => measureMutant(turn, recipe, result)));
  }
}

console.log(`${turns.length} turns, from a set of ${repositories.length} repositories`);
printTurns(turns);
printMutants(mutants);
