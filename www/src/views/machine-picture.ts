// The drawing of a version 1 model. For a diagram with regions, that has one state for each combination, while the
// report is about the regions. So a name from the report is matched with a state by the parts that it joins.

import type { Finding, ModelParts } from 'groundcheck';
import { diagram } from './diagram.ts';
import { arrowKey, type Model, partsOf } from './model.ts';
import { flaggedStates, type Picture, type PictureOptions, SIGNS } from './picture.ts';
import { statesOf } from './run.ts';

const inAnyOrder = (name: string): string => partsOf(name).sort().join(' & ');

export function machinePicture(model: Model, { side, findings, changed, room }: PictureOptions): Picture {
  const ids = new Set(model.states.map(({ id }) => id));
  const combinations = new Map([...ids].map((id) => [inAnyOrder(id), id]));
  const idOf = (name: string): string => (ids.has(name) ? name : (combinations.get(inAnyOrder(name)) ?? name));
  // A finding about one region's state is shown on the combination in which its run ends.
  const statesIn = (finding: Finding): string[] => {
    const named = statesOf(finding)
      .map(idOf)
      .filter((id) => ids.has(id));
    const end = finding.path?.at(-1);
    return named.length === 0 && end ? [idOf(end.to)] : named;
  };
  const marks = {
    flagged: flaggedStates(findings, statesIn),
    changed: changed && { keys: changedKeys(model, ids, changed), sign: SIGNS[side] },
  };
  const { view, show } = diagram(model, side === 'earlier' ? 'The earlier machine' : 'The machine', marks, room);
  return {
    view,
    show: ({ steps, story }, at) =>
      show(story ? steps.map(({ from, event, to }) => ({ from: idOf(from), event, to: idOf(to) })) : steps, at),
  };
}

/** A region's state, or a transition between two of them, stands for each combination that has it. */
function changedKeys(model: Model, ids: Set<string>, { states, transitions }: ModelParts): Set<string> {
  const keys = new Set([...states, ...transitions.map(arrowKey)]);
  const regionStates = new Set(states.filter((name) => !ids.has(name)));
  const regionArrows = new Set(transitions.filter(({ from, to }) => !ids.has(from) || !ids.has(to)).map(arrowKey));
  for (const id of ids) if (partsOf(id).some((part) => regionStates.has(part))) keys.add(id);
  if (regionArrows.size === 0) return keys;
  for (const transition of model.transitions) {
    const isChanged = partsOf(transition.from).some((from) =>
      partsOf(transition.to).some((to) => regionArrows.has(arrowKey({ ...transition, from, to }))),
    );
    if (isChanged) keys.add(arrowKey(transition));
  }
  return keys;
}
