// The benchmark machines. Each family stresses one thing, and has a formula for its size.

export interface Comparison {
  variable: string;
  op: '==' | '<';
  value: number;
}

export interface Update {
  variable: string;
  op: 'set' | 'inc';
  value?: number;
}

export interface Transition {
  from: string;
  event: string;
  to: string;
  guard?: Comparison | { all: Comparison[] };
  updates?: Update[];
}

interface Variable {
  name: string;
  kind: 'integer';
  init: 0;
  min: 0;
  max: number;
}

export interface Model {
  schemaVersion: 1;
  init: string;
  states: { id: string; terminal?: true }[];
  variables: Variable[];
  transitions: Transition[];
  invariants: { id: string; kind: 'var-in-range'; variable: string; min: 0; max: number }[];
}

export interface Benchmark {
  family: string;
  size: number;
  model: Model;
  configurations: number;
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const integer = (name: string, max: number): Variable => ({ name, kind: 'integer', init: 0, min: 0, max });
const is = (variable: string, value: number): Comparison => ({ variable, op: '==', value });
const set = (variable: string, value: number): Update => ({ variable, op: 'set', value });

/** The guard and update that raise a variable while it is below `max`. */
function raise(variable: string, max: number): Pick<Transition, 'guard' | 'updates'> {
  return { guard: { variable, op: '<', value: max }, updates: [{ variable, op: 'inc' }] };
}

/** It starts in the first state, and its one invariant is that the last variable keeps to its bounds. */
function machine(states: Model['states'], variables: Variable[], transitions: Transition[]): Model {
  const invariants = variables
    .slice(-1)
    .map(({ name, max }) => ({ id: 'bound', kind: 'var-in-range', variable: name, min: 0, max }) as const);
  return { schemaVersion: 1, init: states[0]?.id ?? '', states, variables, transitions, invariants };
}

const stay = (event: string, state = 'RUN'): Transition => ({ from: state, event, to: state });

/** Decimal digits that tick on their own and wrap: a dense space with many repeats. */
export function counters(size: number): Benchmark {
  const transitions = upTo(size).flatMap((digit) => [
    { ...stay(`tick${digit}`), ...raise(`c${digit}`, 9) },
    { ...stay(`tick${digit}`), updates: [set(`c${digit}`, 0)] },
  ]);
  const variables = upTo(size).map((digit) => integer(`c${digit}`, 9));
  return {
    family: 'counters',
    size,
    model: machine([{ id: 'RUN' }], variables, transitions),
    configurations: 10 ** size,
  };
}

/** Diners who take the left fork and then the right: a sparse space with many guards, and one deadlock. */
export function philosophers(size: number): Benchmark {
  const transitions = upTo(size).flatMap((seat): Transition[] => {
    const [diner, left, right] = [`p${seat}`, `f${seat}`, `f${(seat + 1) % size}`];
    const take = (event: string, fork: string, held: number): Transition => ({
      ...stay(event),
      guard: { all: [is(diner, held), is(fork, 0)] },
      updates: [set(diner, held + 1), set(fork, 1)],
    });
    const putDown = { guard: is(diner, 2), updates: [diner, left, right].map((variable) => set(variable, 0)) };
    return [take(`left${seat}`, left, 0), take(`right${seat}`, right, 1), { ...stay(`done${seat}`), ...putDown }];
  });
  const variables = upTo(size).flatMap((seat) => [integer(`p${seat}`, 2), integer(`f${seat}`, 1)]);
  const configurations = Math.round((1 + Math.SQRT2) ** size + (1 - Math.SQRT2) ** size);
  return { family: 'philosophers', size, model: machine([{ id: 'RUN' }], variables, transitions), configurations };
}

function hops(size: number): Model['states'] {
  return [...upTo(size).map((hop) => ({ id: `HOP${hop}` })), { id: `HOP${size}`, terminal: true }];
}

/** A packet that crosses hops, with 7 retries at each and up to 999 losses in all: a deep space. */
export function relay(size: number): Benchmark {
  const transitions = upTo(size).flatMap((hop) => {
    const [here, updates] = [`HOP${hop}`, [set('retry', 0)]];
    return [
      { from: here, event: 'ack', to: `HOP${hop + 1}`, updates },
      { ...stay('timeout', here), ...raise('retry', 7) },
      { from: here, event: 'timeout', to: 'HOP0', updates },
      { ...stay('loss', here), ...raise('lost', 999) },
      stay('loss', here),
    ];
  });
  const model = machine(hops(size), [integer('retry', 7), integer('lost', 999)], transitions);
  return { family: 'relay', size, model, configurations: (8 * size + 1) * 1000 };
}

/** States in a row, each left by an event of its own: large as text, and as deep as it is long. */
export function chain(size: number): Benchmark {
  const transitions = upTo(size - 1).map((hop) => ({ from: `HOP${hop}`, event: `next${hop}`, to: `HOP${hop + 1}` }));
  return { family: 'chain', size, model: machine(hops(size - 1), [], transitions), configurations: size };
}

/** A machine as people write them: 20 states, about 60 transitions, and a retry counter. */
export function everyday(): Benchmark {
  const transitions = upTo(19).flatMap((hop) => [
    { from: `HOP${hop}`, event: 'ack', to: `HOP${hop + 1}`, updates: [set('retry', 0)] },
    { ...stay('timeout', `HOP${hop}`), ...raise('retry', 3) },
    { from: `HOP${hop}`, event: 'timeout', to: 'HOP0', updates: [set('retry', 0)] },
  ]);
  return {
    family: 'everyday',
    size: 20,
    model: machine(hops(19), [integer('retry', 3)], transitions),
    configurations: 77,
  };
}
