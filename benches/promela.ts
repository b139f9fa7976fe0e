// A benchmark machine for SPIN. Each transition is one `d_step`, so SPIN stores exactly the model's configurations.

import type { Model, Transition, Update } from './models.ts';

function condition(guard: NonNullable<Transition['guard']>): string {
  return 'all' in guard
    ? `(${guard.all.map(condition).join(' && ')})`
    : `(${guard.variable} ${guard.op} ${guard.value})`;
}

function statement({ variable, op, value }: Update): string {
  return op === 'inc' ? `${variable}++` : `${variable} = ${value}`;
}

function option(model: Model, transition: Transition): string {
  const rivals = model.transitions.filter(({ from, event }) => from === transition.from && event === transition.event);
  const otherwise = rivals.flatMap(({ guard }) => (guard ? [`!${condition(guard)}`] : [])).join(' && ') || 'true';
  const body = [
    transition.guard ? condition(transition.guard) : otherwise,
    ...(transition.updates ?? []).map(statement),
    ...model.invariants.map(({ variable, max }) => `assert(${variable} <= ${max})`),
  ];
  return `  :: d_step { ${body.join('; ')} }; goto ${transition.to}`;
}

export function promela(model: Model): string {
  const narrowestType = (max: number): string => (max <= 1 ? 'bit' : max <= 255 ? 'byte' : 'short');
  const declarations = model.variables.map(({ name, max }) => `${narrowestType(max)} ${name};`);
  const states = model.states.flatMap(({ id, terminal }) => {
    const options = model.transitions.filter(({ from }) => from === id).map((transition) => option(model, transition));
    return terminal ? [`${id}: end_${id}: false`] : [`${id}: if`, ...options, 'fi;'];
  });
  return [...declarations, 'active proctype machine() {', ...states, '}', ''].join('\n');
}
