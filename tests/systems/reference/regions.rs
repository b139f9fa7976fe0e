//! How machines that are inside each other's states are entered and left.

use super::system::{Configuration, System, Transition};

impl System<'_> {
    pub(crate) fn regions(&self, machine: usize, state: usize) -> Vec<usize> {
        (0..self.machines.len())
            .filter(|&region| self.machines[region].inside == Some((machine, state)))
            .collect()
    }

    fn parent(&self, machine: usize) -> Option<usize> {
        self.machines[machine].inside.map(|(parent, _)| parent)
    }

    /// Whether `inner` is `outer`, or is inside it at any depth.
    pub(crate) fn contains(&self, outer: usize, inner: usize) -> bool {
        outer == inner || self.parent(inner).is_some_and(|parent| self.contains(outer, parent))
    }

    /// The lowest machine that contains both ends of the transition. The transition moves it, and all inside it.
    pub(crate) fn outermost_moved(&self, transition: &Transition) -> usize {
        let mut machine = transition.machine;
        while !self.contains(machine, transition.to.0) {
            machine = self.parent(machine).unwrap();
        }
        machine
    }

    pub(crate) fn change_state(&self, configuration: &mut Configuration, transition: &Transition) {
        let outermost = self.outermost_moved(transition);
        for machine in (0..self.machines.len()).filter(|&machine| self.contains(outermost, machine)) {
            configuration.states[machine] = None;
        }
        let mut entered = Some(transition.to);
        while let Some((machine, state)) = entered {
            configuration.states[machine] = Some(state);
            entered = self.machines[machine].inside;
        }
        self.start_inactive_machines(configuration);
    }

    /// One pass is enough, since a region comes after the machine that it is in.
    pub(crate) fn start_inactive_machines(&self, configuration: &mut Configuration) {
        for (index, machine) in self.machines.iter().enumerate() {
            let should_run =
                machine.inside.is_none_or(|(parent, state)| configuration.states[parent] == Some(state));
            if should_run && configuration.states[index].is_none() {
                configuration.states[index] = Some(machine.init);
            }
        }
    }

    /// The machines inside `parent` (all, if there is none), each after its own regions.
    pub(crate) fn regions_first(&self, parent: Option<usize>) -> Vec<usize> {
        let mut order = Vec::new();
        for machine in (0..self.machines.len()).filter(|&machine| self.parent(machine) == parent) {
            order.extend(self.regions_first(Some(machine)));
            order.push(machine);
        }
        order
    }

    /// The machine's state, unless it is inactive or its regions stand for it.
    pub(crate) fn leaf_state(&self, configuration: &Configuration, machine: usize) -> Option<usize> {
        configuration.states[machine].filter(|&state| self.regions(machine, state).is_empty())
    }

    /// Whether the machine is in a state that has no regions and is not terminal.
    pub(crate) fn is_unfinished(&self, configuration: &Configuration, machine: usize) -> bool {
        self.leaf_state(configuration, machine)
            .is_some_and(|state| !self.machines[machine].is_marked(state, "terminal"))
    }

    pub(crate) fn is_at_end(&self, configuration: &Configuration) -> bool {
        !(0..self.machines.len()).any(|machine| self.is_unfinished(configuration, machine))
    }
}
