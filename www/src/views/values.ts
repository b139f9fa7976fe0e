// The variables and channels at a point of a run, as a person would write their values.

import type { Value } from 'groundcheck';
import { type AnyModel, isSystem, type Variable, variablesOf } from './model.ts';
import type { Run } from './run.ts';

/** Gives the values after so many steps. */
export function valuesAlong(run: Run, model: AnyModel): (at: number) => Map<string, string> {
  const variables = variablesOf(model);
  const declared = new Map(variables.map((variable) => [variable.name, variable]));
  // A run names each element and each copy's own, as in `P[1].seen[0]`.
  const declarationOf = (name: string): Variable | undefined =>
    declared.get(name) ?? declared.get(name.replace(/\[\d+\]/g, ''));
  const named = (name: string, value: Value): string =>
    (typeof value === 'number' && declarationOf(name)?.values?.[value]) || String(value);
  const channels = isSystem(model) ? (model.channels ?? []) : [];
  const [first, firstChanges] = [run.steps[0]?.vars ?? {}, run.story?.[0]?.changes];

  return (at) => {
    const values = new Map<string, string>();
    for (const [name, value] of Object.entries(run.steps[at - 1]?.vars ?? first)) {
      // A run has no entry for its start, but what its first step does not change was the same there.
      const isInRun = at > 0 || (firstChanges !== undefined && !Object.hasOwn(firstChanges, name));
      const text = isInRun ? named(name, value) : initialText(name, declarationOf(name));
      if (text !== undefined) values.set(name, text);
    }
    for (const { name, capacity } of channels) {
      const last = run.story?.findLast(({ changes }, index) => index < at && Object.hasOwn(changes, name));
      if (capacity !== 0) values.set(name, String(last?.changes[name] ?? '[]'));
    }
    return values;
  };
}

function initialText(name: string, variable: Variable | undefined): string | undefined {
  const init = variable?.init;
  return (Array.isArray(init) ? init[Number(/\[(\d+)\]$/.exec(name)?.[1])] : init)?.toString();
}
