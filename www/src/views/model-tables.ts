// A model's transitions, variables, channels and constants as tables.

import { type Child, table } from '../dom.ts';
import {
  type AnyModel,
  type Channel,
  domainText,
  guardText,
  isSystem,
  type System,
  type Transition,
  triggerText,
  updatesText,
  type Variable,
  variablesOf,
} from './model.ts';

const TRANSITION_HEAD = ['State', 'Event', 'Guard', 'Next state', 'Updates'];
const CHANNEL_FAULTS = ['lossy', 'duplicating', 'unordered'] as const;

export function modelTables(model: AnyModel): Child[] {
  const variables = variablesOf(model);
  return [
    isSystem(model)
      ? systemTransitions(model)
      : table('Transitions', TRANSITION_HEAD, model.transitions, transitionCells),
    variables.length > 0 && table('Variables', ['Name', 'Values', 'At the start'], variables, variableCells),
    ...(isSystem(model) ? declarations(model) : []),
  ];
}

function systemTransitions({ machines }: System): HTMLElement {
  const rows = machines.flatMap(({ name, transitions }) => transitions.map((transition) => ({ name, transition })));
  return table('Transitions', ['Machine', ...TRANSITION_HEAD], rows, ({ name, transition }) => [
    name,
    ...transitionCells(transition),
  ]);
}

function declarations(system: System): Child[] {
  const [channels, constants] = [system.channels ?? [], Object.entries(system.constants ?? {})];
  return [
    channels.length > 0 && table('Channels', ['Name', 'Capacity', 'Messages', 'Faults'], channels, channelCells),
    constants.length > 0 && table('Constants', ['Name', 'Value'], constants, ([name, value]) => [name, String(value)]),
  ];
}

function transitionCells(transition: Transition): string[] {
  const { from, guard, to } = transition;
  return [from, triggerText(transition), guardText(guard), to, updatesText(transition)].map((cell) => cell || '–');
}

function variableCells(variable: Variable): string[] {
  const { name, length, input, init } = variable;
  return [
    length == null ? name : `${name}[${length}]`,
    domainText(variable),
    input ? 'any, afresh at each step' : [init].flat().join(', '),
  ];
}

function channelCells(channel: Channel): string[] {
  const { name, capacity, min, max, values } = channel;
  const messages = values || min != null || max != null ? domainText(channel) : 'bare signals';
  return [name, String(capacity), messages, CHANNEL_FAULTS.filter((fault) => channel[fault]).join(', ') || '–'];
}
