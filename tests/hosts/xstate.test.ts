// Random statecharts, nested and parallel, against the real XState.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkModel, convertModel } from 'groundcheck';
import { createMachine, getInitialSnapshot, getNextSnapshot } from 'xstate';
import { seeded } from '../../benches/random.ts';

const EVENTS = ['A', 'B', 'C'];
const CHARTS = Number(process.env.FSM_SEEDS ?? 1000);

/** Each state's id is its path, with `_` for the dots. */
function chart(seed) {
  const { below, pick } = seeded(seed);
  const all = [];
  const state = (path, kind) => {
    const node = { id: ['m', ...path].join('_') };
    all.push({ node, path });
    if (kind === 'final') node.type = kind;
    if (kind === 'final' || kind === 'atomic') return node;
    Object.assign(node, kind === 'parallel' ? { type: kind } : { initial: 'a' }, { states: {} });
    for (const key of ['a', 'b', 'c'].slice(0, 2 + below(2))) {
      const nested = path.length < 2 ? ['compound', 'parallel'] : [];
      const kinds =
        kind === 'parallel'
          ? ['compound']
          : ['atomic', 'atomic', 'atomic', key === 'a' ? 'atomic' : 'final', ...nested];
      node.states[key] = state([...path, key], pick(kinds));
    }
    return node;
  };
  const root = state([], pick(['compound', 'compound', 'parallel']));
  for (const [position, { node, path }] of all.entries()) {
    if (position === 0 || node.type === 'final') continue;
    const siblings = all.filter(
      (other) => other.path.length === path.length && `${other.path.slice(0, -1)}` === `${path.slice(0, -1)}`,
    );
    const target = () => (below(4) > 0 ? pick(siblings).path.at(-1) : `#${pick(all.slice(1)).node.id}`);
    const branch = () => ({
      target: target(),
      ...(below(3) === 0 && { guard: pick(['p', 'q']) }),
      reenter: below(4) === 0,
    });
    node.on = Object.fromEntries(
      EVENTS.filter(() => below(2)).map((event) => [event, Array.from({ length: 1 + below(2) }, branch)]),
    );
    // Steps that are taken at once only lead onwards, or XState would never come to rest.
    const later = siblings.filter((other) => other.path.at(-1) > path.at(-1));
    const isRegion = all.some((other) => other.node.type === 'parallel' && other.node.states[path.at(-1)] === node);
    if (later.length === 0 || isRegion) continue;
    if (node.states && below(2)) node.onDone = pick(later).path.at(-1);
    else if (below(8) === 0) node.always = pick(later).path.at(-1);
  }
  return root;
}

function leaves(value, path = []) {
  if (typeof value === 'string') return [[...path, value].join('.')];
  const inner = Object.entries(value).flatMap(([key, part]) => leaves(part, [...path, key]));
  return inner.length > 0 ? inner : [path.join('.')];
}

function reachedByXState(config) {
  const machine = createMachine(config, { guards: { p: ({ event }) => event.p, q: ({ event }) => event.q } });
  const name = (snapshot) => leaves(snapshot.value).sort().join(' & ');
  const start = getInitialSnapshot(machine);
  const reached = new Map([[name(start), start]]);
  for (const snapshot of reached.values()) {
    for (const type of snapshot.status === 'active' ? EVENTS : []) {
      for (const bits of [0, 1, 2, 3]) {
        const next = getNextSnapshot(machine, snapshot, { type, p: bits % 2 === 1, q: bits > 1 });
        if (!reached.has(name(next))) reached.set(name(next), next);
      }
    }
  }
  return [...reached.keys()].sort();
}

/** XState never shows a state that it leaves at once. */
async function reachedAtRest(text) {
  const model = JSON.parse((await convertModel(text, { to: 'json' })).details.text);
  const passing = new Set(model.transitions.filter(({ event }) => !event).map(({ from }) => from));
  const resting = model.states.map(({ id }) => id).filter((id) => !passing.has(id));
  const reached = [];
  // A report lists a hundred findings of a code.
  for (let start = 0; start < resting.length; start += 100) {
    const invariants = resting.slice(start, start + 100).map((id) => ({ id, kind: 'never-states', states: [id] }));
    const { findings } = await checkModel({ ...model, invariants }, { only: ['S7'] });
    reached.push(...findings.map(({ evidence }) => evidence.invariant.id.split(' & ').sort().join(' & ')));
  }
  return reached.sort();
}

test('the reachable states are those that XState finds', async () => {
  let parallel = 0;
  for (let seed = 1; seed <= CHARTS; seed++) {
    const config = chart(seed);
    const [text, wanted] = [JSON.stringify(config), reachedByXState(config)];
    assert.deepEqual(await reachedAtRest(seed % 2 ? text : `createMachine(${text})`), wanted, `seed ${seed}: ${text}`);
    parallel += Number(wanted.some((name) => name.includes('&')));
  }
  assert.ok(parallel > CHARTS / 4);
});
