// A model as `convertModel` writes it, and its parts in words.

import type { Value } from 'groundcheck';

type Guard =
  | string
  | { variable: string; op: string; value: Value | string }
  | { state: string }
  | { all: Guard[] }
  | { any: Guard[] }
  | { not: Guard };

type Update = string | { variable: string; op: 'set' | 'inc' | 'dec'; value?: Value | string };

/** In a system, a number may be written as an expression of its constants. */
type Amount = number | string;

/** What a transition has in common with a step that takes it. */
export interface Arrow {
  from: string;
  event?: string;
  to: string;
}

export interface Transition extends Arrow {
  receive?: string;
  guard?: Guard;
  updates?: Update[];
}

/** The values of a variable, or the messages of a channel. */
interface Domain {
  kind?: 'integer' | 'boolean' | 'enum';
  min?: Amount;
  max?: Amount;
  values?: string[];
}

export interface Variable extends Domain {
  name: string;
  length?: Amount;
  init?: Value | string | (Value | string)[];
  input?: boolean;
}

export interface Channel extends Domain {
  name: string;
  capacity: Amount;
  lossy?: boolean;
  duplicating?: boolean;
  unordered?: boolean;
}

/** One machine: version 1. */
export interface Model {
  init: string;
  states: { id: string; terminal?: boolean }[];
  variables?: Variable[];
  transitions: Transition[];
}

export interface SystemMachine extends Model {
  name: string;
  copies?: Amount;
  /** The state that it is a region of. */
  inside?: string;
}

/** Several machines: version 2. */
export interface System {
  constants?: Record<string, Amount>;
  variables?: Variable[];
  channels?: Channel[];
  machines: SystemMachine[];
}

export type AnyModel = Model | System;

export function isSystem(model: AnyModel): model is System {
  return 'machines' in model;
}

/** All variables, with a machine's own named as in `P.x`. */
export function variablesOf(model: AnyModel): Variable[] {
  const own = (isSystem(model) ? model.machines : []).flatMap(({ name, variables }) =>
    (variables ?? []).map((variable) => ({ ...variable, name: `${name}.${variable.name}` })),
  );
  return [...(model.variables ?? []), ...own];
}

/** The states in a name such as `A & B`, which are active together. */
export function partsOf(name: string): string[] {
  return name.split(' & ');
}

export function guardText(guard: Guard | undefined, isInner = false): string {
  if (guard == null) return '';
  if (typeof guard !== 'object') return isInner ? `(${guard})` : String(guard);
  if ('not' in guard) return `!(${guardText(guard.not)})`;
  if ('state' in guard) return `in(${guard.state})`;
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

function updateText(update: Update): string {
  if (typeof update === 'string') return update;
  return `${update.variable} ${{ set: '=', inc: '+=', dec: '-=' }[update.op]} ${update.value ?? 1}`;
}

export function updatesText({ updates }: Transition): string {
  return (updates ?? []).map(updateText).join(', ');
}

/** The event, and the message that is received. */
export function triggerText({ event, receive }: Transition): string {
  return [event, receive].filter(Boolean).join(', ');
}

/** What an arrow says. Of the updates it has only the sends, which are what ties the machines together. */
export function labelText(transition: Transition): string {
  const sends = (transition.updates ?? []).filter((update) => typeof update === 'string' && /^[^=[]*!/.test(update));
  const guard = guardText(transition.guard);
  return [triggerText(transition), guard && `[${guard}]`, sends.length > 0 && `/ ${sends.join(', ')}`]
    .filter(Boolean)
    .join(' ');
}

export function domainText({ kind, min, max, values }: Domain): string {
  if (values) return values.join(', ');
  return kind === 'boolean' ? 'true or false' : `${min ?? '−∞'} to ${max ?? '∞'}`;
}

/** The same for a transition, and for a step that takes it. */
export function arrowKey({ from, event, to }: Arrow): string {
  return JSON.stringify([from, event ?? '', to]);
}
