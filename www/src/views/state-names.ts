// Finds the states of a system by the names that its report has for them.

import { partsOf, type System, type SystemMachine } from './model.ts';

export interface MachineState {
  machine: SystemMachine;
  id: string;
  /** The number of the copy, if the name has one. */
  copy?: string;
}

/** A state's own id may have ` & ` in it, so up to this many parts are tried as one name. */
const MAX_PARTS_OF_NAME = 8;

export class StateNames {
  readonly #states = new Map<string, MachineState>();

  constructor({ machines }: System) {
    const all = machines.flatMap((machine) => machine.states.map(({ id }) => ({ machine, id })));
    // A report leaves the machine's name out only for an id that no other machine has.
    for (const state of all) this.#states.set(state.id, state);
    for (const state of all) this.#states.set(`${state.machine.name}.${state.id}`, state);
  }

  /** For `State`, `P.State` or `P[1].State`. */
  find(name: string): MachineState | undefined {
    const known = this.#states.get(name);
    if (known) return known;
    const [, machine, copy, id] = /^(.*?)\[(\d+)\]\.(.*)$/s.exec(name) ?? [];
    const ofCopy = copy === undefined ? undefined : this.#states.get(`${machine}.${id}`);
    return ofCopy && { ...ofCopy, copy };
  }

  /** For one name, or several with ` & ` between them. */
  findAll(names: string): MachineState[] {
    const found: MachineState[] = [];
    let pending: string[] = [];
    for (const part of partsOf(names)) {
      pending = [...pending, part].slice(-MAX_PARTS_OF_NAME);
      const state = this.find(pending.join(' & '));
      if (state) {
        found.push(state);
        pending = [];
      }
    }
    return found;
  }

  /** The same, with the states around them: a report names only the innermost. */
  findActive(names: string): MachineState[] {
    const active = new Set(this.findAll(names));
    // A set's loop also visits what is added to it.
    for (const { machine } of active) {
      const outer = machine.inside && this.find(machine.inside);
      if (outer) active.add(outer);
    }
    return [...active];
  }
}
