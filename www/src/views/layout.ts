// Where the states and arrows of a machine go, and which of them if it is too large to draw.

import { Graph, layout } from '@dagrejs/dagre';
import { type Arrow, arrowKey, labelText, type Model, type Transition } from './model.ts';

/** Past these, the layout is slow and the diagram says nothing. */
const MAX_STATES = 40;
const MAX_ARROWS = 100;
/** A long run is drawn in parts of this many steps. */
const STEPS_IN_PART = 12;
/** Enough for two systems side by side, with each machine laid out in both directions. */
const MAX_RECENT = 64;
const MAX_LABELS = 4;
const MAX_CHARS = 32;
export const LINE_HEIGHT = 15;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** All the transitions from one state to another. */
interface Connection {
  transitions: Transition[];
  labels: string[];
}

interface Route {
  points: Point[];
}

export interface Layout {
  width: number;
  height: number;
  states: (Box & { id: string; label: string; terminal?: boolean })[];
  /** The one with no transitions comes from `start`. */
  arrows: (Connection & Box & Route)[];
  start?: Point;
}

const pairKey = ({ from, to }: Transition): string => JSON.stringify([from, to]);

/** The model itself, or else the part along a run around one of its steps, or else the part near the start. */
export function drawable(model: Model, run: Arrow[], at: number): Model {
  if (model.states.length <= MAX_STATES && new Set(model.transitions.map(pairKey)).size <= MAX_ARROWS) return model;
  const first = Math.floor(Math.max(at - 1, 0) / STEPS_IN_PART) * STEPS_IN_PART;
  const steps = run.slice(Math.max(Math.min(first, run.length - STEPS_IN_PART), 0)).slice(0, STEPS_IN_PART);
  const [kept, taken] = [
    new Set(steps.length > 0 ? steps.flatMap(({ from, to }) => [from, to]) : [model.init]),
    new Set(steps.map(arrowKey)),
  ];
  for (const state of steps.length > 0 ? [] : kept) {
    for (const { to } of kept.size < STEPS_IN_PART ? model.transitions.filter(({ from }) => from === state) : [])
      if (kept.size < STEPS_IN_PART) kept.add(to);
  }
  const inside = model.transitions.filter(({ from, to }) => kept.has(from) && kept.has(to));
  const transitions =
    steps.length > 0 ? inside.filter((transition) => taken.has(arrowKey(transition))) : inside.slice(0, MAX_ARROWS);
  return { ...model, states: model.states.filter(({ id }) => kept.has(id)), transitions };
}

function shortened(text: string): string {
  const marks = [...text];
  return marks.length > MAX_CHARS ? `${marks.slice(0, MAX_CHARS - 1).join('')}…` : text;
}

const ruler = document.createElement('canvas').getContext('2d');

function widthOf(text: string, font: string): number {
  if (ruler) ruler.font = `${font} system-ui, sans-serif`;
  return ruler?.measureText(text).width ?? 8 * text.length;
}

/** Most keystrokes leave the machine as it is. */
const recent = new Map<string, Layout>();

export function laidOut(model: Model, direction: 'LR' | 'TB'): Layout {
  const key = direction + JSON.stringify([model.init, model.states, model.transitions]);
  if (recent.size > MAX_RECENT) recent.clear();
  const known = recent.get(key) ?? arranged(model, direction);
  recent.set(key, known);
  return known;
}

function arranged(model: Model, rankdir: 'LR' | 'TB'): Layout {
  // Nodes go by number, since a name such as `constructor` would confuse the library.
  const numbers = new Map(model.states.map(({ id }, index) => [id, `s${index}`]));
  const graph = new Graph().setGraph({ rankdir, nodesep: 26, ranksep: 34, edgesep: 16, marginx: 18, marginy: 18 });
  const states = model.states.map(({ id, terminal }) => {
    const label = shortened(
      id
        .split(' & ')
        .map((part) => (id.length > MAX_CHARS ? part.split('.').slice(-2).join('.') : part))
        .join(' & '),
    );
    const state = { id, label, terminal, x: 0, y: 0, width: Math.max(56, widthOf(label, '600 13px') + 28), height: 36 };
    graph.setNode(numbers.get(id) ?? '', state);
    return state;
  });
  const pairs = new Map<string, Transition[]>();
  for (const transition of model.transitions)
    pairs.get(pairKey(transition))?.push(transition) ?? pairs.set(pairKey(transition), [transition]);
  const loops: { arrow: Route; out: Route; back: Route }[] = [];
  const connect = (from: string, to: string, transitions: Transition[]): Layout['arrows'][number] => {
    const all = transitions.map((transition) => shortened(labelText(transition).trim())).filter(Boolean);
    const labels =
      all.length > MAX_LABELS ? [...all.slice(0, MAX_LABELS - 1), `and ${all.length - MAX_LABELS + 1} more`] : all;
    const width = Math.max(0, ...labels.map((label) => widthOf(label, '600 12px') + 6));
    const arrow = {
      transitions,
      labels,
      x: 0,
      y: 0,
      width,
      height: labels.length * LINE_HEIGHT + (width ? 4 : 0),
      labelpos: 'c',
      points: [] as Point[],
    };
    if (from === to) {
      // The library draws an edge from a node to itself far from that node. So the label is a node, with an edge each way.
      const loop = { arrow, out: { points: [] }, back: { points: [] } };
      // With no label, it still needs a size for the edges to end at.
      graph.setNode(`${from} loop`, labels.length > 0 ? arrow : { width: 12, height: 12 });
      graph.setEdge(from, `${from} loop`, loop.out);
      graph.setEdge(`${from} loop`, from, loop.back);
      loops.push(loop);
    } else {
      graph.setEdge(from, to, arrow);
    }
    return arrow;
  };
  const arrows = [...pairs.values()].map((all) =>
    connect(numbers.get(all[0]?.from ?? '') ?? '', numbers.get(all[0]?.to ?? '') ?? '', all),
  );
  const [start, first] = [{ x: 0, y: 0, width: 10, height: 10 }, numbers.get(model.init)];
  if (first) {
    graph.setNode('start', start);
    arrows.push(connect('start', first, []));
  }
  layout(graph);
  for (const { arrow, out, back } of loops) arrow.points = [...out.points, ...back.points];
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, states, arrows, start: first ? start : undefined };
}
