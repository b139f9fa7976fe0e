// The steps between the configurations in which a machine waits, as XState takes them and as a JSON model does.

import * as xstate from 'xstate';
import { EVENTS } from './random-statechart.ts';

/** Only wildcards take the last two. */
const SENT = [...EVENTS, 'B.y', 'Z'];
const FIELDS = ['n', 'm', 'on', 'mode'];
/** A variable has the name `on`, so that string keeps its quotes. */
const SYMBOLS = { a: 'a', b: 'b', "'on'": 'on', "''": '', null: null, undefined };

function leaves(value, path = []) {
  if (typeof value === 'string') return [[...path, value].join('.')];
  const inner = Object.entries(value).flatMap(([key, part]) => leaves(part, [...path, key]));
  return inner.length > 0 ? inner : [path.join('.')];
}

/** Each configuration that is reached, and each step that changes it, as text. */
function search(start, { key, show, successors }) {
  const reached = new Map([[key(start), start]]);
  const steps = new Set([`start ${show(start)}`]);
  for (const from of reached.values()) {
    for (const event of SENT) {
      for (const to of successors(from, event)) {
        if (!reached.has(key(to))) reached.set(key(to), to);
        if (show(to) !== show(from)) steps.add(`${show(from)} --${event}--> ${show(to)}`);
      }
    }
  }
  return [...steps].sort();
}

const shown = (states, values, fields) =>
  `${states.sort().join(' & ')} ${JSON.stringify(fields.map((name) => values[name]))}`;

export const followedFields = (model) => FIELDS.filter((name) => model.variables?.some((it) => it.name === name));

/** XState can lose a state from its own list, when a history state is entered from inside its parent. */
export const LOSES_A_STATE = 'loses a state';
export const NEVER_RESTS = 'never rests';

function fits(node, active) {
  const children = Object.values(node.states).filter(({ type }) => type !== 'history');
  const wanted = node.type === 'parallel' ? children.length : Math.min(children.length, 1);
  return (
    (!node.parent || active.includes(node.parent)) && children.filter((it) => active.includes(it)).length === wanted
  );
}

/** The steps, or one of the two reasons above. */
export function stepsOfXState(source, fields) {
  const machine = new Function('xstate', `with (xstate) { ${source} return machine; }`)(xstate);
  const history = ({ historyValue }) =>
    Object.entries(historyValue).map(([id, nodes]) => [id, nodes.map((node) => node.id).sort()]);
  const events = (type) =>
    (type === 'C' ? [0, 1, 2, 3] : [0]).map((bits) => ({ type, p: bits % 2 === 1, q: bits > 1 }));
  let isWhole = true;
  const last = (steps) => {
    const microsteps = steps.map(([snapshot]) => snapshot);
    isWhole &&= microsteps.every(({ _nodes }) => _nodes.every((node) => fits(node, _nodes)));
    return microsteps.at(-1);
  };
  try {
    const start = last(xstate.getInitialMicrosteps(machine));
    const steps = search(start, {
      key: (it) => JSON.stringify([it._nodes.map((node) => node.id), it.context, history(it).sort()]),
      show: (it) => shown(leaves(it.value), it.context, fields),
      successors: (it, type) =>
        it.status === 'active' ? events(type).map((event) => last(xstate.getMicrosteps(machine, it, event))) : [],
    });
    return isWhole ? steps : LOSES_A_STATE;
  } catch (error) {
    if (!error.message.startsWith('Infinite loop')) throw error;
    return NEVER_RESTS;
  }
}

/** A guard or an update of either version of the model, as JavaScript over the values `v`. */
function javascript(part, names) {
  if (typeof part === 'string') {
    return part.replace(/"(?:[^"\\]|\\.)*"|[A-Za-z_]\w*\(?/g, (word) => {
      const name = word.startsWith('"') ? JSON.parse(word) : word;
      if (names.includes(name)) return `v[${JSON.stringify(name)}]`;
      if (name in SYMBOLS) return JSON.stringify(name);
      return { 'if(': '((c, a, b) => (c ? a : b))(', 'min(': 'Math.min(', 'max(': 'Math.max(' }[word] ?? word;
    });
  }
  if (part.not) return `!(${javascript(part.not, names)})`;
  if (part.all) return `(${[...part.all.map((it) => javascript(it, names)), 'true'].join(' && ')})`;
  if (part.any) return `(${[...part.any.map((it) => javascript(it, names)), 'false'].join(' || ')})`;
  const mark = { set: '=', inc: '+=', dec: '-=' }[part.op] ?? part.op;
  return `v[${JSON.stringify(part.variable)}] ${mark} ${part.value ?? Number(part.op !== 'set')}`;
}

export function stepsOfModel(model, fields) {
  const { init, transitions } = model.machines?.[0] ?? model;
  const variables = model.variables ?? [];
  const names = variables.map(({ name }) => name);
  const compiled = transitions.map((it) => ({
    ...it,
    holds: it.guard && new Function('v', `return ${javascript(it.guard, names)}`),
    run: new Function('v', (it.updates ?? []).map((update) => javascript(update, names)).join(';')),
  }));
  const leaving = new Map();
  for (const it of compiled) leaving.set(it.from, [...(leaving.get(it.from) ?? []), it]);
  const kept = variables.filter(({ input }) => !input);
  let inputs = [{}];
  for (const { name } of variables.filter(({ input }) => input)) {
    inputs = inputs.flatMap((given) => [false, true].map((value) => ({ ...given, [name]: value })));
  }
  const take = (transition, values) => {
    const next = { ...values };
    transition.run(next);
    for (const { name, kind } of kept) if (kind === 'boolean') next[name] = Boolean(next[name]);
    return { state: transition.to, values: next };
  };
  const firing = ({ state, values }, event, given) => {
    const group = (leaving.get(state) ?? []).filter((it) => it.event === event);
    const holding = group.filter(({ holds }) => holds?.({ ...values, ...given }));
    return holding.length > 0 ? holding : group.filter(({ holds }) => !holds);
  };
  const settle = (configuration, depth = 0) => {
    const next = firing(configuration, undefined, inputs[0]);
    if (next.length > 1 || depth > 100) throw new Error(`${configuration.state} does not come to one rest`);
    if (next.length === 0) return configuration;
    if (EVENTS.some((event) => firing(configuration, event, inputs[0]).length > 0)) {
      throw new Error(`${configuration.state} takes an event before it rests`);
    }
    return settle(take(next[0], configuration.values), depth + 1);
  };
  // The model has a wildcard as an event of its own, which stands for those that no state names.
  const known = new Set(transitions.map(({ event }) => event));
  const standIn = (event) => [event, event.replace(/\..*/, '.*'), '*'].find((name) => known.has(name)) ?? event;
  const start = { state: init, values: Object.fromEntries(kept.map(({ name, init }) => [name, init])) };
  return search(settle(start), {
    key: (it) => JSON.stringify(it),
    show: ({ state, values }) => shown(state.split(' & '), { ...values, mode: SYMBOLS[values.mode] }, fields),
    successors: (from, event) => {
      const fired = new Set(inputs.flatMap((given) => firing(from, standIn(event), given)));
      return [...fired].map((transition) => settle(take(transition, from.values)));
    },
  });
}
