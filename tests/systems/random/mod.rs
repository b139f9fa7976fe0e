//! Random valid systems, small enough for the reference.

mod expressions;
mod layout;
mod properties;
mod transitions;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::reference::{Graph, System};
use layout::Layout;

/// What a system may use, beyond machines, copies, variables, channels and weak fairness of machines.
#[derive(Clone, Copy)]
pub(crate) struct Features {
    /// Overflows, bad indices and divisions by zero, and values that leave their bounds during a step.
    pub faults: bool,
    /// Bounds and intermediate values that do not fit in 32 bits.
    pub large_numbers: bool,
    pub inputs: bool,
    /// `rendezvous` and `broadcast`.
    pub joint_events: bool,
    pub regions: bool,
    /// Strong fairness, and fairness of events and channels.
    pub all_fairness: bool,
}

impl Features {
    pub(crate) const ALL: Self = Self {
        faults: true,
        large_numbers: true,
        inputs: true,
        joint_events: true,
        regions: true,
        all_fairness: true,
    };

    /// What has a direct counterpart in Promela.
    pub(crate) const SPIN: Self = Self {
        faults: false,
        large_numbers: false,
        inputs: false,
        joint_events: false,
        regions: false,
        all_fairness: false,
    };
}

pub(crate) fn system(seed: u64) -> Value {
    system_with(seed, Features::ALL)
}

pub(crate) fn system_with(seed: u64, features: Features) -> Value {
    let rng = &mut Rng::with_seed(seed);
    loop {
        let model = any_system(rng, features);
        // Half of all systems stop after a few steps. They test little, so most are passed over.
        let is_tiny = Graph::explore(&System::new(&model), 20).is_some();
        if !is_tiny || chance(rng, 10) {
            return model;
        }
    }
}

fn any_system(rng: &mut Rng, features: Features) -> Value {
    let layout = Layout::new(rng, features);
    let mut machines = Vec::new();
    for (index, machine) in layout.machines.iter().enumerate() {
        let mut written = machine.declaration(rng, &layout);
        written["transitions"] = transitions::of_machine(rng, &layout, index).into();
        machines.push(written);
    }
    let events = events_of(&machines);
    let mut model = json!({
        "schemaVersion": 2,
        "constants": { "N": layout::N, "ONE": 1 },
        "variables": Vec::from_iter(layout.shared.iter().map(|variable| variable.declaration(rng))),
        "channels": Vec::from_iter(layout.channels.iter().map(|channel| channel.declaration(rng))),
        "machines": machines,
    });
    for (key, joint) in [("rendezvous", layout::RENDEZVOUS), ("broadcast", layout::BROADCAST)] {
        let used = Vec::from_iter(joint.into_iter().filter(|event| events.iter().any(|used| used == event)));
        if !used.is_empty() {
            model[key] = used.into();
        }
    }
    properties::add(rng, &layout, &events, &mut model);
    model
}

fn events_of(machines: &[Value]) -> Vec<String> {
    let transitions = machines.iter().flat_map(|machine| machine["transitions"].as_array().unwrap());
    let mut events: Vec<String> =
        transitions.filter_map(|transition| transition["event"].as_str().map(str::to_owned)).collect();
    events.sort();
    events.dedup();
    events
}

/// True so many times in a hundred.
fn chance(rng: &mut Rng, percent: u8) -> bool {
    rng.u8(..100) < percent
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}
