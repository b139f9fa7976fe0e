// The source code of random XState machines: nested and parallel, with context, guards, raised events and history.

import { seeded } from '../../../benches/random.ts';

/** Only `C` has guards that read the event, so it is never raised. */
export const EVENTS = ['A', 'B.x', 'C'];

const CONDITIONS = [
  'context.n < MAX',
  'context.n === context.m',
  'context.n + context.m >= context.limit',
  'context.on',
  '!context.on && context.m > 0',
  'context.n',
  "context.mode === 'a' || context.n % 2 === 1",
  'context.mode == null',
  '!(context.mode)',
  'context.on ? context.n > 1 : context.m != 1',
];
const VALUES = {
  n: ['0', '(context.n + 1) % 3', 'Math.min(context.n + 1, MAX)', 'context.m', 'context.on ? 1 : 2'],
  m: ['1', 'context.n', 'MAX - context.m'],
  on: ['true', 'false', '!context.on', 'context.n > 0'],
  mode: ["'a'", "'on'", "''", 'null', "context.mode === 'a' ? 'b' : 'a'"],
};

/** Code, which is written without quotes. */
const code = (text) => ({ code: text });

function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  if (value.code) return value.code;
  const members = Object.entries(value).map(([key, member]) => `'${key}': ${written(member)}`);
  return `{ ${members.join(', ')} }`;
}

/** Writes guards and actions, and gathers those that it gives a name. */
function behaviours({ below, pick }) {
  const named = { guards: {}, actions: {} };
  const maybeNamed = (kind, value) => {
    if (below(2)) return value;
    const name = `${kind}${Object.keys(named[kind]).length}`;
    named[kind][name] = value;
    return below(2) ? name : { type: name };
  };
  const func = (body) =>
    pick([
      `({ context }) => (${body})`,
      `function ({ context: c }) { return ${body.replaceAll('context', 'c')}; }`,
      `(args) => { const { n, m, on, mode, limit } = args.context\n return ${body.replaceAll('context.', '')} }`,
    ]);
  const guard = (ids, mayReadEvent) => {
    const simple = () => maybeNamed('guards', code(func(pick(CONDITIONS))));
    if (mayReadEvent && below(2)) return pick(['p', code(`({ context, event }) => context.n < 2 && event.q`)]);
    if (below(8) === 0) return { type: 'below', params: { most: 1 + below(2) } };
    if (below(8) === 0) return code(`stateIn('#${pick(ids)}')`);
    return below(8) === 0
      ? code(`${pick(['and', 'or'])}([${written(simple())}, not(${written(simple())})])`)
      : simple();
  };
  const assignment = () => {
    const fields = Object.keys(VALUES).filter(() => below(5) < 2);
    const values = below(8)
      ? fields.map((field) => [field, pick(VALUES[field])])
      : [
          ['n', 'context.m'],
          ['m', 'context.n'],
        ];
    if (below(2)) return `assign(${func(`{ ${values.map(([field, value]) => `${field}: ${value}`).join(', ')} }`)})`;
    return `assign({ ${values.map(([field, value]) => `${field}: ${value.includes('context') ? func(value) : value}`).join(', ')} })`;
  };
  const action = () => {
    if (below(12) === 0) return { type: 'put', params: code(func('{ value: context.n }')) };
    return maybeNamed('actions', code(below(8) ? assignment() : `raise({ type: '${pick(['A', 'B.x', 'B.y'])}' })`));
  };
  named.guards.p = code('({ event }) => event.p');
  named.guards.below = code('({ context }, { most }) => context.n < most');
  named.actions.put = code('assign({ m: (_, params) => params.value })');
  return { named, guard, actions: () => Array.from({ length: 1 + below(2) }, action) };
}

/** Each state's id is its path, with `_` for the dots. */
function tree({ below, pick }) {
  const all = [];
  const state = (path, kind, parent) => {
    const node = { id: ['m', ...path].join('_') };
    all.push({ node, path, parent });
    if (['final', 'history', 'parallel'].includes(kind)) node.type = kind;
    if (kind === 'history' && below(2)) node.history = 'deep';
    if (kind === 'history' && parent.initial && below(3) === 0) node.target = 'b';
    if (kind !== 'compound' && kind !== 'parallel') return node;
    if (kind === 'compound') node.initial = 'a';
    node.states = {};
    for (const key of ['a', 'b', 'c'].slice(0, kind === 'parallel' && path.length > 0 ? 2 : 2 + below(2))) {
      const nested = path.length < 2 ? ['compound', 'compound', 'parallel'] : [];
      const plain = ['atomic', 'atomic', 'atomic', key === 'a' || (key === 'b' && !parent) ? 'atomic' : 'final'];
      const kinds = kind === 'parallel' ? ['compound'] : [...plain, ...(parent?.type === 'parallel' ? [] : nested)];
      node.states[key] = state([...path, key], pick(kinds), node);
    }
    if (path.length > 0 && below(3) === 0) node.states.h = state([...path, 'h'], 'history', node);
    return node;
  };
  state([], pick(['compound', 'compound', 'parallel']));
  return all;
}

export function statechart(seed) {
  const random = seeded(seed);
  const { below, pick } = random;
  const { named, guard, actions } = behaviours(random);
  const all = tree(random);
  const [states, histories] = [false, true].map((is) =>
    all.slice(1).filter(({ node }) => (node.type === 'history') === is),
  );
  const ids = states.map(({ node }) => node.id);
  const regions = new Set(all.filter(({ parent }) => parent?.type === 'parallel').map(({ node }) => node));
  for (const { node, path, parent } of [all[0], ...states]) {
    if (below(4) === 0) node.entry = actions();
    if (below(5) === 0) node.exit = actions();
    if (node.initial && below(8) === 0) node.initial = { target: 'a', actions: actions() };
    if (node.type === 'final') continue;
    const siblings = Object.keys(parent?.states ?? {});
    const target = () => {
      if (histories.length > 0 && below(4) === 0) return `#${pick(histories).node.id}`;
      if (node.states && (!parent || below(4) === 0)) return `.${pick(Object.keys(node.states))}`;
      return below(4) > 0 ? pick(siblings) : `#${pick(ids)}`;
    };
    const branch = (event) => ({
      ...(below(6) > 0 && { target: target(), reenter: below(4) === 0 }),
      ...(below(3) === 0 && { guard: guard(ids, event === 'C') }),
      ...(below(2) === 0 && { actions: actions() }),
    });
    const events = [...EVENTS.filter(() => below(6) < (parent ? 4 : 1)), ...['B.*', '*'].filter(() => below(16) === 0)];
    node.on = Object.fromEntries(
      events.map((event) => [event, Array.from({ length: 1 + below(2) }, () => branch(event))]),
    );
    if (!parent || parent.type === 'parallel') continue;
    // Steps that are taken at once mostly lead onwards, or XState would seldom come to rest.
    const later = siblings.filter((key) => key > path.at(-1) && key !== 'h');
    if (later.length > 0 && node.states && below(2)) node.onDone = { ...branch(), target: pick(later) };
    if (later.length > 0 && below(regions.has(parent) ? 2 : 6) === 0)
      node.always = { ...branch(), target: pick(later) };
    else if (below(24) === 0) node.always = { ...branch(), guard: guard(ids, false) };
  }
  const context = { n: 0, m: below(3), on: false, mode: 'a', limit: 2 };
  const config = written({ ...all[0].node, context, options: { maxIterations: 30 } });
  const call = below(2)
    ? `setup(${written(named)}).createMachine(${config})`
    : `createMachine(${config}, ${written(named)})`;
  // Only the fields that a guard or a property needs are followed.
  const property = below(2) ? '// groundcheck: always n + m >= 0 || on || mode == mode\n' : '';
  return `${property}const MAX = 2;\nconst machine = ${call};\n`;
}
