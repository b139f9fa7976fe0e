// A counter-example, one step at a time, with its variables.

import type { Finding, Step } from 'groundcheck';
import { button, element, prose } from '../dom.ts';
import type { Model } from './model.ts';

/** It opens on the last step, where the fault shows. `onStep` is told the run, and how much of it is done. */
export function stepper(finding: Finding, model: Model, onStep: (run: Step[], at: number) => void): HTMLElement {
  const path = finding.path ?? [];
  const run = [...path, ...((finding.evidence.loop as Step[] | undefined) ?? [])];
  const initial = Object.fromEntries(
    (model.variables ?? []).filter(({ input }) => !input).map(({ name, init }) => [name, init]),
  );
  const slider = Object.assign(element('input', ''), {
    type: 'range',
    min: '0',
    max: String(run.length),
    ariaLabel: 'Step of the run',
  });
  const now = Object.assign(element('div', 'now'), { ariaLive: 'polite' });
  const go = (wanted: number): void => {
    const at = Math.min(Math.max(wanted, 0), run.length);
    const [step, before] = [run[at - 1], run[at - 2]?.vars ?? initial];
    const words = step
      ? [
          element('code', '', step.from),
          ' → ',
          element('code', '', step.to),
          ...(step.event ? [' on ', element('code', '', step.event)] : [' by itself']),
        ]
      : [element('code', '', model.init)];
    const variable = ([name, value]: [string, unknown]): HTMLElement => {
      const isChanged = step !== undefined && before[name] !== value;
      return element(
        'code',
        `variable ${isChanged ? 'changed' : ''}`,
        `${name} = ${value}${isChanged ? ` (was ${before[name]})` : ''}`,
      );
    };
    const title =
      at === 0 ? 'At the start' : `Step ${at} of ${run.length}${at > path.length ? ', in the endless loop' : ''}`;
    now.replaceChildren(
      element('span', '', element('strong', '', `${title}: `), ...words),
      ...Object.entries(step?.vars ?? initial).map(variable),
    );
    slider.valueAsNumber = at;
    onStep(run, at);
  };
  slider.addEventListener('input', () => go(slider.valueAsNumber));
  go(run.length);
  const back = button('‹ Back', () => go(slider.valueAsNumber - 1));
  const next = button('Next ›', () => go(slider.valueAsNumber + 1));
  return element(
    'div',
    'stepper',
    element('p', 'row', back, slider, next),
    now,
    element('p', 'hint', 'A shortest run for ', ...prose(`\`${finding.code}\``)),
  );
}
