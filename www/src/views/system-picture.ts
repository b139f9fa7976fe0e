// The drawing of a system: each machine once, for all of its copies.

import type { MachineMove, ModelParts, StoryStep } from 'groundcheck';
import { counted, element } from '../dom.ts';
import { diagram, type Marks } from './diagram.ts';
import { type Arrow, arrowKey, type Model, type System, type SystemMachine } from './model.ts';
import { flaggedStates, type Picture, type PictureOptions, SIGNS } from './picture.ts';
import { placeAfter, type Run, statesOf } from './run.ts';
import { type MachineState, StateNames } from './state-names.ts';

/** Past this, laying them out is slow, and they do not fit on a screen. */
const MAX_MACHINES = 12;
/** With more copies than this in a state, it shows how many they are, and not their numbers. */
const MAX_NUMBERS = 4;
/** From this width on, the style sheet has the machines in two columns. */
const WIDTH_OF_TWO_COLUMNS = 560;

/** If there are too many machines to draw, those that move in `wanted` come first. */
export function systemPicture(system: System, options: PictureOptions, wanted: Run): Picture {
  const names = new StateNames(system);
  const machines = machinesToDraw(system.machines, wanted.story ?? []);
  const [width, height] = options.room;
  const columns = machines.length > 1 && width >= WIDTH_OF_TWO_COLUMNS ? 2 : 1;
  const drawn = machines.map((machine) => {
    const model = modelOf(machine);
    const name = `The ${options.side === 'earlier' ? 'earlier ' : ''}machine ${machine.name}`;
    return { machine, model, ...diagram(model, name, marksOf(machine, names, options), [width / columns, height]) };
  });
  const show = ({ steps, story = [] }: Run, at: number): void => {
    const active = names.findActive(placeAfter(steps, at) ?? '');
    for (const { machine, model, show } of drawn) {
      const arrows = story.map((step) => arrowsOf(step, machine, model));
      const current = currentStates(active.filter((state) => state.machine === machine));
      show(arrows.flat(), arrows.slice(0, at).flat().length, { current, last: arrows[at - 1] ?? [] });
    }
  };
  const figures = drawn.map(({ machine, view }) => element('div', '', element('p', 'side', titleOf(machine)), view));
  const grid = element('div', 'machines', ...figures);
  const which = `${machines.length} of ${counted(system.machines.length, 'machine')}`;
  const note =
    machines.length < system.machines.length && element('p', 'part hint', `Too large to draw. These are ${which}.`);
  return { view: element('div', '', grid, note), show };
}

function isOf(machine: SystemMachine, move: MachineMove): boolean {
  return machine.name === (machine.copies == null ? move.machine : move.machine.replace(/\[\d+\]$/, ''));
}

function machinesToDraw(machines: SystemMachine[], story: StoryStep[]): SystemMachine[] {
  if (machines.length <= MAX_MACHINES) return machines;
  // The end of a run is where its fault shows.
  const moves = story.flatMap((step) => step.moves).reverse();
  const chosen = new Set<SystemMachine | undefined>();
  for (const move of new Map(moves.map((move) => [move.machine, move])).values())
    chosen.add(machines.find((machine) => isOf(machine, move)));
  const first = new Set([...new Set([...chosen, ...machines])].slice(0, MAX_MACHINES));
  return machines.filter((machine) => first.has(machine));
}

function titleOf({ name, copies, inside }: SystemMachine): string {
  return `${name}${copies == null ? '' : ` × ${copies}`}${inside ? `, inside ${inside}` : ''}`;
}

/** A region's transition may lead to another machine's state, which is then drawn here too. */
function modelOf({ init, states, transitions }: SystemMachine): Model {
  const own = new Set(states.map(({ id }) => id));
  const others = new Set(transitions.flatMap(({ from, to }) => [from, to]).filter((id) => !own.has(id)));
  return { init, states: [...states, ...[...others].map((id) => ({ id }))], transitions };
}

function marksOf(machine: SystemMachine, names: StateNames, { side, findings, changed }: PictureOptions): Marks {
  const ownIds = (name: string): string[] =>
    names.findAll(name).flatMap((state) => (state.machine === machine ? [state.id] : []));
  const changedKeys = ({ states, transitions }: ModelParts): string[] => [
    ...states.flatMap(ownIds),
    ...transitions.flatMap(({ from, event, to }) =>
      ownIds(from).map((id) => arrowKey({ from: id, event, to: ownIds(to)[0] ?? to })),
    ),
  ];
  return {
    flagged: flaggedStates(findings, (finding) => statesOf(finding).flatMap(ownIds)),
    changed: changed && { keys: new Set(changedKeys(changed)), sign: SIGNS[side] },
  };
}

/** The transitions that the copies of one machine take in a step. */
function arrowsOf({ moves, event }: StoryStep, machine: SystemMachine, { transitions }: Model): Arrow[] {
  return moves.flatMap((move) => {
    if (!isOf(machine, move)) return [];
    const leaving = transitions.filter(({ from }) => from === move.from);
    const between = leaving.filter(({ to }) => to === move.to);
    // A move has only the id of another machine's state, and a handshake has the events of both sides.
    const candidates = between.length > 0 ? between : leaving.filter(({ to }) => to.endsWith(`.${move.to}`));
    return candidates.find((transition) => (transition.event ?? '') === event) ?? candidates[0] ?? [];
  });
}

/** For each state that the machine is in, which of its copies are there. */
function currentStates(active: MachineState[]): Map<string, string> {
  const copiesIn = (id: string): string => {
    const copies = active.flatMap((state) => (state.id === id ? (state.copy ?? []) : []));
    return copies.length > MAX_NUMBERS ? `${copies.length} copies` : copies.map((copy) => `[${copy}]`).join(' ');
  };
  return new Map([...new Set(active.map(({ id }) => id))].map((id) => [id, copiesIn(id)]));
}
