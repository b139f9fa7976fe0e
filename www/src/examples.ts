import { type SavedState, stateFrom } from './saved-state.ts';

/** The files under `examples/`, which the build puts in. */
declare const EXAMPLE_FILES: Record<string, string>;

const file = (path: string): string => EXAMPLE_FILES[path] ?? '';
const inFolder = (folder: string, ...paths: string[]): SavedState['files'] =>
  paths.map((path) => ({ path, text: file(`${folder}/${path}`) }));

const pool = inFolder('claims', 'src/pool.ts');
const refunds = inFolder('trace', 'src/refund.py', 'plan.md');
const conversation = file('record/session.jsonl');
const handOff = {
  text: file('envelope/findings.envelope.json'),
  contract: file('envelope/contracts/scout-to-builder.yaml'),
};
const payload = file('envelope/findings.md');

/** By checker and by name. The page opens on the first. */
export const EXAMPLES: Record<string, Record<string, Partial<SavedState>>> = {
  'State machines': {
    'An order that ships unpaid': { text: file('fsm/order.mmd') },
    'An upload that leaks its socket': { text: file('fsm/upload-broken.json') },
    'A poll that never ends': { text: file('fsm/poll-trap.json') },
    'A refactoring that loses a step': { text: file('fsm/refactoring.md'), kind: 'fsm' },
    'A sound transition table': { text: file('fsm/dialer.md') },
    'A sound XState machine': { text: file('fsm/player.xstate.js') },
  },
  Protocols: {
    'An alternating bit that loses a message': { text: file('protocols/alternating-bit-broken.mmd') },
    'A commit that one member aborts': { text: file('protocols/two-phase-commit-broken.mmd') },
    'A sound lock for two': { text: file('protocols/peterson.mmd') },
  },
  'Claims in prose': {
    'A plan with false claims': { text: file('claims/plan.md'), files: pool },
    'A sound plan': {
      text: file('claims/plan.md').replace('pool.ts:4', 'pool.ts:11').replace('is 5', 'is 3'),
      files: pool,
    },
  },
  'Hand-off envelopes': {
    'An altered hand-off': { ...handOff, payload: payload.replace('and not the app', 'and the app too') },
    'A sound hand-off': { ...handOff, payload },
  },
  Reproductions: {
    'A misstated reproduction': { text: file('repro/misstated.md') },
    'A sound reproduction': { text: file('repro/flaky.md') },
  },
  'Decision records': {
    'A record that misquotes': { text: file('record/misquoted.json'), conversation },
    'A sound record': { text: file('record/record.json'), conversation },
  },
  'Verification traces': {
    'A PASS without evidence': { text: file('trace/dishonest.jsonl'), files: refunds },
    'A sound trace': { text: file('trace/honest.jsonl'), files: refunds },
  },
  'Tool calls': {
    'A call that publishes a false claim': { text: file('gate/call.json'), kind: 'gate', files: pool },
    'A sound call': { text: file('gate/call.json').replace('pool.ts:40', 'pool.ts:11'), kind: 'gate', files: pool },
  },
};

const ALL: ReadonlyMap<string, SavedState> = new Map(
  Object.values(EXAMPLES).flatMap((group) =>
    Object.entries(group).map(([name, state]) => [name, stateFrom(state)] as const),
  ),
);

/** A copy, which may be changed. Without a name, the first. */
export function example(name?: string): SavedState {
  return stateFrom(ALL.get(name ?? '') ?? [...ALL.values()][0]);
}

/** The name of the example that the state equals, or an empty string. */
export function exampleNameOf(state: SavedState): string {
  return (
    [...ALL].find(([, known]) => known.text === state.text && JSON.stringify(known) === JSON.stringify(state))?.[0] ??
    ''
  );
}

/** Without the extra inputs that came with an example, against which another text must not be held. */
export function withoutExample(state: SavedState): SavedState {
  const isOfExample = ([key, value]: [string, unknown]): boolean =>
    [...ALL.values()].some((known) => JSON.stringify(known[key as keyof SavedState]) === JSON.stringify(value));
  return stateFrom({
    ...Object.fromEntries(Object.entries(state).filter((entry) => !isOfExample(entry))),
    text: state.text,
  });
}
