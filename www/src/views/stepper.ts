// A counter-example, one step at a time, with its variables.

import type { Finding, MachineMove, Step, StoryStep } from 'groundcheck';
import { button, type Child, element, firstOf, prose } from '../dom.ts';
import type { AnyModel } from './model.ts';
import { placeAfter, type Run, runOf } from './run.ts';
import { valuesAlong } from './values.ts';

/** With more values than this, only those that a step changes are shown. */
const MAX_VALUES = 40;

const code = (text: string): HTMLElement => element('code', '', text);

/** It opens on the last step, where the fault shows. `onStep` is told the run, and how much of it is done. */
export function stepper(finding: Finding, model: AnyModel, onStep: (run: Run, at: number) => void): HTMLElement {
  const run = runOf(finding);
  const { length } = run.steps;
  const valuesAfter = valuesAlong(run, model);
  const slider = Object.assign(element('input', ''), {
    type: 'range',
    min: '0',
    max: String(length),
    ariaLabel: 'Step of the run',
  });
  const now = Object.assign(element('div', 'now'), { ariaLive: 'polite' });
  const go = (wanted: number): void => {
    const at = Math.min(Math.max(wanted, 0), length);
    const title =
      at === 0 ? 'At the start' : `Step ${at} of ${length}${at > run.pathLength ? ', in the endless loop' : ''}`;
    now.replaceChildren(
      element('span', '', element('strong', '', `${title}: `), ...wordsFor(run, at)),
      ...valueViews(valuesAfter(at), valuesAfter(Math.max(at - 1, 0))),
    );
    slider.valueAsNumber = at;
    onStep(run, at);
  };
  slider.addEventListener('input', () => go(slider.valueAsNumber));
  go(length);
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

function wordsFor({ steps, story }: Run, at: number): Child[] {
  const [step, told] = [steps[at - 1], story?.[at - 1]];
  if (told) return storyWords(told);
  return step ? stepWords(step) : [code(placeAfter(steps, 0) ?? '')];
}

function stepWords({ from, event, to }: Step): Child[] {
  return [code(from), ' → ', code(to), ...(event ? [' on ', code(event)] : [' by itself'])];
}

function storyWords({ moves, event, messages }: StoryStep): Child[] {
  const [movers, more] = firstOf(moves, (move) => element('span', 'move', ...moveWords(move)));
  const occasions = [event, ...messages].filter(Boolean).map(code);
  return [...separated(movers, ' and '), more, occasions.length > 0 && ' on ', ...separated(occasions, ', ')];
}

function moveWords({ machine, from, to }: MachineMove): Child[] {
  return from === to ? [`${machine} stays in `, code(from)] : [`${machine} `, code(from), ' → ', code(to)];
}

function separated(parts: Child[], separator: string): Child[] {
  return parts.flatMap((part, index) => (index > 0 ? [separator, part] : [part]));
}

function valueViews(values: Map<string, string>, before: Map<string, string>): HTMLElement[] {
  return [...values].flatMap(([name, value]) => {
    const earlier = before.get(name);
    if (earlier === value) return values.size > MAX_VALUES ? [] : element('code', 'variable', `${name} = ${value}`);
    return element('code', 'variable changed', `${name} = ${value}${earlier === undefined ? '' : ` (was ${earlier})`}`);
  });
}
