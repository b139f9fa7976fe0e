// A model as `convertModel` writes it, and its parts in words.

import type { Value } from 'groundcheck';

type Guard = { variable: string; op: string; value: Value } | { all: Guard[] } | { any: Guard[] } | { not: Guard };

export interface Transition {
  from: string;
  event?: string;
  to: string;
  guard?: Guard;
  updates?: { variable: string; op: 'set' | 'inc' | 'dec'; value: Value }[];
}

export interface Variable {
  name: string;
  kind: 'integer' | 'boolean';
  init?: Value;
  min?: number;
  max?: number;
  input?: boolean;
}

export interface Model {
  init: string;
  states: { id: string; terminal?: boolean }[];
  variables?: Variable[];
  transitions: Transition[];
}

export function guardText(guard: Guard | undefined, isInner = false): string {
  if (!guard) return '';
  if ('not' in guard) return `!(${guardText(guard.not)})`;
  if ('variable' in guard) {
    const { variable, op, value } = guard;
    return typeof value === 'boolean'
      ? `${value === (op === '==') ? '' : '!'}${variable}`
      : `${variable} ${op} ${value}`;
  }
  const [parts, join] = 'all' in guard ? [guard.all, ' && '] : [guard.any, ' || '];
  const text = parts.map((part) => guardText(part, true)).join(join) || String('all' in guard);
  return isInner ? `(${text})` : text;
}

export function updatesText({ updates = [] }: Transition): string {
  return updates
    .map(({ variable, op, value }) => `${variable} ${{ set: '=', inc: '+=', dec: '-=' }[op]} ${value}`)
    .join(', ');
}

export function domainText({ kind, min, max }: Variable): string {
  return kind === 'boolean' ? 'true or false' : `${min ?? '−∞'} to ${max ?? '∞'}`;
}

/** The same for a transition, and for a step that takes it. */
export function arrowKey({ from, event, to }: Transition): string {
  return JSON.stringify([from, event ?? '', to]);
}
