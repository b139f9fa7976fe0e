//! Where a transition puts each machine, when it enters or leaves a state that has regions.

use crate::fsm::model::{Change, MachineId, Model, StateId, Statement, Transition, Update};

/// The statements that move the machines. A later one for the same machine overrides an earlier one.
pub(super) fn moves(model: &Model, transition: &Transition) -> Vec<Statement> {
    // Each list has a state, and then the states around it.
    let [source, target] = [transition.from, transition.to].map(|state| {
        Vec::from_iter([state].into_iter().chain(model.enclosing_states(model.states[state].machine)))
    });
    let machine = |state: &StateId| model.states[*state].machine;
    let (left, depth) = source
        .iter()
        .find_map(|left| Some((*left, target.iter().position(|entered| machine(entered) == machine(left))?)))
        .expect(
            "the reader lets a transition go only to a machine that shares an outermost one with its own",
        );
    let mut states = Vec::new();
    leave(model, left, &mut states);
    enter(model, target[depth], &target[..depth], &mut states);
    let set = |state| {
        let change = Change::Set(model.state_value(state));
        Statement::Update(Update { variable: machine(&state), change, span: transition.span })
    };
    states.into_iter().map(set).collect()
}

/// Adds the inactive state of each region inside a state, however deep.
fn leave(model: &Model, state: StateId, states: &mut Vec<StateId>) {
    for &region in &model.states[state].regions {
        states.push(model.machines[region].inactive_state());
        for inner in model.machines[region].states.clone() {
            leave(model, inner, states);
        }
    }
}

/// Adds a state, and one for each of its regions: the one among `wanted`, or else the region's first.
fn enter(model: &Model, state: StateId, wanted: &[StateId], states: &mut Vec<StateId>) {
    states.push(state);
    for &region in &model.states[state].regions {
        let own = wanted.iter().copied().find(|&state| model.states[state].machine == region);
        enter(model, own.unwrap_or(model.machines[region].init), wanted, states);
    }
}

/// All machines in the order in which they are asked to take a broadcast: regions before the machine around them.
pub(super) fn asking_order(model: &Model) -> Vec<MachineId> {
    fn add(model: &Model, machine: MachineId, order: &mut Vec<MachineId>) {
        for state in model.machines[machine].states.clone() {
            for &region in &model.states[state].regions {
                add(model, region, order);
            }
        }
        order.push(machine);
    }
    let mut order = Vec::new();
    for machine in (0..model.machines.len()).filter(|&machine| model.machines[machine].inside.is_none()) {
        add(model, machine, &mut order);
    }
    order
}
