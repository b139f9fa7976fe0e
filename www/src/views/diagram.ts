// A machine as boxes and arrows.

import { counted, element, MARKS, shape } from '../dom.ts';
import { drawable, type Layout, LINE_HEIGHT, laidOut, type Point } from './layout.ts';
import { type Arrow, arrowKey, type Model } from './model.ts';
import { panAndZoom } from './pan-zoom.ts';
import { placeAfter } from './run.ts';

export interface Marks {
  flagged: Map<string, 'error' | 'warning'>;
  /** The states and the arrows that the other model of a pair lacks, and the sign for that. */
  changed?: { keys: Set<string>; sign: '+' | '−' };
}

/** Where a machine is. With copies, it can be in several states, and take several arrows in one step. */
export interface Position {
  /** For each state, the copies that are in it, in words. Empty for a machine with none. */
  current: Map<string, string>;
  last: Arrow[];
}

export interface Diagram {
  view: HTMLElement;
  /** Shows a run after so many of its steps. Without a position, the machine is where those lead. */
  show(run: Arrow[], at: number, position?: Position): void;
}

function positionAfter(run: Arrow[], at: number): Position {
  const state = placeAfter(run, at);
  return { current: new Map(state === undefined ? [] : [[state, '']]), last: run.slice(Math.max(at - 1, 0), at) };
}

/** `room` is the width and the height that it is likely to have. */
export function diagram(model: Model, name: string, marks: Marks, room: [number, number]): Diagram {
  const view = element('div', 'diagram');
  let drawn: Layout | undefined;
  let frame: ReturnType<typeof panAndZoom> | undefined;
  const show = (run: Arrow[], at: number, { current, last } = positionAfter(run, at)): void => {
    const part = drawable(model, run, at);
    const fit = ({ width, height }: Layout): number => Math.min(room[0] / width, room[1] / height, 1);
    const across = laidOut(part, 'LR');
    const layout = fit(across) === 1 || fit(across) >= fit(laidOut(part, 'TB')) ? across : laidOut(part, 'TB');
    if (layout !== drawn || !frame) {
      [drawn, frame] = [layout, panAndZoom(layout, `${name}: ${counted(part.states.length, 'state')}`)];
      const which = `${part.states.length} of ${counted(model.states.length, 'state')}, ${run.length > 0 ? 'along the run' : 'near the start'}`;
      view.replaceChildren(
        frame.view,
        ...(part === model ? [] : [element('p', 'part hint', `Too large to draw. These are ${which}.`)]),
      );
    }
    const taken = new Set(run.slice(0, at).map(arrowKey));
    frame.drawing.replaceChildren(
      ...layout.arrows.map((arrow) => arrowView(arrow, taken, last, marks)),
      ...layout.states.map((state) => stateView(state, current.get(state.id), marks)),
      ...(layout.start ? [shape('circle', { class: 'start', cx: layout.start.x, cy: layout.start.y, r: 5 })] : []),
    );
  };
  return { view, show };
}

/** `copies` is missing unless the state is a current one. */
function stateView(
  { id, label, terminal, x, y, width, height }: Layout['states'][number],
  copies: string | undefined,
  { flagged, changed }: Marks,
): SVGElement {
  const isCurrent = copies !== undefined;
  const [fault, sign] = [flagged.get(id), changed?.keys.has(id) && changed.sign];
  const box = (inset: number, className: string): SVGElement =>
    shape('rect', {
      class: className,
      x: inset - width / 2,
      y: inset - height / 2,
      width: width - 2 * inset,
      height: height - 2 * inset,
      rx: 9 - inset,
    });
  const tag = (side: number, className: string, text: string): SVGElement =>
    shape(
      'g',
      { class: className, transform: `translate(${side * (width / 2 - 2)} ${2 - height / 2})` },
      shape('circle', { r: 8 }),
      shape('text', {}, text),
    );
  return shape(
    'g',
    {
      class: `state ${fault ?? ''} ${isCurrent ? 'current' : ''} ${sign ? 'changed' : ''}`,
      transform: `translate(${x} ${y})`,
    },
    shape('title', {}, id),
    isCurrent && box(-5, 'halo'),
    box(0, 'box'),
    terminal === true && box(3.5, 'end'),
    shape('text', {}, label),
    fault && tag(1, 'tag', MARKS[fault]),
    sign && tag(-1, 'tag sign', sign),
    copies ? copiesView(copies, height / 2 + 2) : undefined,
  );
}

function copiesView(text: string, y: number): SVGElement {
  const width = 6 * text.length + 8;
  return shape(
    'g',
    { class: 'tag copies', transform: `translate(0 ${y})` },
    shape('rect', { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
    shape('text', {}, text),
  );
}

/** A curve from the first point to the last, which the others pull at. */
function curve(points: Point[]): string {
  const parts = points.slice(1, -1).map(({ x, y }, index) => {
    const [next = { x, y }, share] = [points[index + 2], index + 3 === points.length ? 1 : 0.5];
    return `Q${x} ${y} ${x + (next.x - x) * share} ${y + (next.y - y) * share}`;
  });
  return `M${points[0]?.x} ${points[0]?.y}${parts.join('') || `L${points[1]?.x} ${points[1]?.y}`}`;
}

function arrowView(arrow: Layout['arrows'][number], taken: Set<string>, last: Arrow[], { changed }: Marks): SVGElement {
  const { points, labels, x, y, width, height } = arrow;
  const keys = arrow.transitions.map(arrowKey);
  const isChanged = (key?: string): boolean => changed?.keys.has(key ?? '') === true;
  const [before = { x, y }, end = { x, y }] = points.slice(-2);
  const turn = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  const classes = [
    keys.some((key) => taken.has(key)) && 'taken',
    last.some((step) => keys.includes(arrowKey(step))) && 'last',
    keys.some(isChanged) && 'changed',
  ];
  const line = (label: string, index: number): SVGElement =>
    shape(
      'text',
      { x, y: y + (index - (labels.length - 1) / 2) * LINE_HEIGHT },
      isChanged(keys[index]) ? `${changed?.sign} ${label}` : label,
    );
  return shape(
    'g',
    { class: `arrow ${classes.filter(Boolean).join(' ')}` },
    shape('path', { class: 'line', d: curve(points) }),
    shape('path', { class: 'head', d: 'M1 0l-9 4.5v-9z', transform: `translate(${end.x} ${end.y}) rotate(${turn})` }),
    labels.length > 0 && shape('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
    ...labels.map(line),
  );
}
