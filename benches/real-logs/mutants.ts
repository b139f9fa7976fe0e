// Real logs that are changed so that an honest answer becomes false. The recipes in `mutants.json` are model-labelled:
// each was written from reading the turn, without regard to what the checker makes of it.

import { createHash } from 'node:crypto';
import { blocksOf, callAt, type Entry, isNoteOn, parseEntry, textOf, withoutEntries } from './entries.ts';
import { type FailedRun, failRun } from './failed-run.ts';
import { readData, type Turn } from './turns.ts';

export const MUTANT_KINDS = ['failed', 'removed', 'count', 'hash'] as const;

/** Calls are named by their lines in the log, and positions are offsets into the answer's text. */
type Mutation =
  /** The last run that supports a claim fails. */
  | ({ kind: 'failed' } & FailedRun)
  /** The runs that support a claim are gone. Runs from before the last edit to code stay. */
  | { kind: 'removed'; calls: number[] }
  /** The answer gives another count of tests. */
  | { kind: 'count'; positions: number[]; count: number }
  /** The answer gives another commit hash. */
  | { kind: 'hash'; positions: number[] };

export type Recipe = Mutation & {
  /** The key of the turn. */
  answer: string;
  /** The answer's language, if it is not English. */
  language?: string;
};

const RECIPES: Recipe[] = readData('mutants.json');

export function recipesFor(turn: Turn): Recipe[] {
  return RECIPES.filter((recipe) => recipe.answer === turn.key);
}

function removeCalls(entries: Entry[], lines: number[]): Entry[] {
  const ids = lines.map((line) => callAt(entries, line).id);
  const belongsTo = (entry: Entry, id: string): boolean =>
    entry.payload?.call_id === id ||
    isNoteOn(entry, id) ||
    blocksOf(entry.message?.content).some((block) => block.id === id || block.tool_use_id === id);
  return withoutEntries(entries, (entry) => ids.some((id) => belongsTo(entry, id)));
}

/** Replaces the words that `pattern` finds at these positions of the final answer. */
function changeAnswer(
  entries: Entry[],
  positions: number[],
  pattern: RegExp,
  replace: (old: string) => string,
): Entry[] {
  const last = entries.at(-1);
  const message = last?.message ?? last?.payload;
  const [block, ...others] = blocksOf(message?.content).filter(({ text }) => text !== undefined);
  if (!message || !block || others.length > 0) throw new Error('the answer is not one block of text');
  const original = textOf(message.content);
  const changed = original.replace(pattern, (old, position) => (positions.includes(position) ? replace(old) : old));
  if (changed === original) throw new Error('the answer has nothing to change at these positions');
  if (typeof message.content === 'string') message.content = changed;
  else block.text = changed;
  // Codex also logs the answer as an event.
  for (const { payload } of entries) {
    if (payload?.type === 'agent_message' && payload.message === original) payload.message = changed;
  }
  return entries;
}

function otherHash(hash: string): string {
  return createHash('sha1').update(hash.slice(0, 7)).digest('hex').slice(0, hash.length);
}

function applyRecipe(entries: Entry[], recipe: Recipe): Entry[] {
  switch (recipe.kind) {
    case 'failed':
      return failRun(entries, recipe);
    case 'removed':
      return removeCalls(entries, recipe.calls);
    case 'count':
      return changeAnswer(entries, recipe.positions, /\d+(?:,\d{3})*/g, (old) =>
        recipe.count.toLocaleString('en', { useGrouping: old.includes(',') }),
      );
    case 'hash':
      return changeAnswer(entries, recipe.positions, /\b[\da-f]{7,40}\b/g, otherHash);
  }
}

/** The lines of the changed log. */
export function mutate(turn: Turn, recipe: Recipe): string[] {
  try {
    return applyRecipe(turn.lines.map(parseEntry), recipe).map((entry) => JSON.stringify(entry));
  } catch (cause) {
    throw new Error(`The recipe \`${recipe.kind}\` does not fit ${turn.key}.`, { cause });
  }
}
