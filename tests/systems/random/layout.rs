//! The declarations of a random system: its variables, channels, machines and states.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Features, chance, pick};

/// The value of the constant `N`, which is also the length of each array and the usual number of copies.
pub(super) const N: i64 = 2;
pub(super) const RENDEZVOUS: [&str; 2] = ["meet", "sync"];
pub(super) const BROADCAST: [&str; 2] = ["tick", "reset"];

/// They share values, at different positions.
const ENUMS: [&[&str]; 3] = [&["SYN", "ACK", "FIN"], &["ACK", "SYN"], &["FIN", "ACK"]];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Boolean,
    Integer(i64, i64),
    Enum(&'static [&'static str]),
}

impl Kind {
    fn new(rng: &mut Rng) -> Self {
        match rng.u8(..10) {
            0..=2 => Self::Boolean,
            3..=4 => Self::Enum(pick(rng, &ENUMS)),
            _ => {
                let min = pick(rng, &[0, 0, 0, 0, 1, -1, -2]);
                Self::Integer(min, min + rng.i64(1..=3))
            }
        }
    }

    pub(super) fn range(self) -> (i64, i64) {
        match self {
            Self::Boolean => (0, 1),
            Self::Integer(min, max) => (min, max),
            Self::Enum(values) => (0, values.len() as i64 - 1),
        }
    }

    pub(super) fn literal(self, rng: &mut Rng) -> Value {
        match self {
            Self::Boolean => rng.bool().into(),
            Self::Integer(min, max) => rng.i64(min..=max).into(),
            Self::Enum(values) => pick(rng, values).into(),
        }
    }

    pub(super) fn literal_text(self, rng: &mut Rng) -> String {
        self.literal(rng).to_string().replace('"', "")
    }

    /// Whether each value of the other kind is one of this kind.
    pub(super) fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Enum(own), Self::Enum(others)) => others.iter().all(|value| own.contains(value)),
            (Self::Integer(min, max), Self::Integer(low, high)) => min <= low && high <= max,
            _ => self == other,
        }
    }
}

/// The number, at times written as an expression of the constants.
fn constant(rng: &mut Rng, number: i64) -> Value {
    match rng.u8(..8) {
        0..=2 if number == N => "N".into(),
        0 if number < N => format!("N - {}", N - number).into(),
        1 => format!("ONE * {number}").into(),
        _ => number.into(),
    }
}

pub(super) struct Variable {
    pub name: &'static str,
    pub kind: Kind,
    pub is_array: bool,
    pub is_input: bool,
    /// How far the declared `max` is above the values that the variable takes.
    slack: i64,
}

impl Variable {
    fn new(rng: &mut Rng, name: &'static str, may_be_wide: bool) -> Self {
        let is_array = chance(rng, 22);
        let kind = match Kind::new(rng) {
            Kind::Integer(min, max) if is_array => Kind::Integer(min, max.min(min + 2)),
            kind => kind,
        };
        let slack = if may_be_wide && chance(rng, 8) { pick(rng, &[250, 1 << 31, 1 << 45]) } else { 0 };
        Self { name, kind, is_array, is_input: false, slack }
    }

    pub(super) fn declaration(&self, rng: &mut Rng) -> Value {
        let mut written = match self.kind {
            Kind::Boolean => json!({ "kind": "boolean" }),
            Kind::Enum(values) => json!({ "kind": "enum", "values": values }),
            Kind::Integer(min, max) => {
                json!({ "kind": "integer", "min": constant(rng, min), "max": constant(rng, max + self.slack) })
            }
        };
        written["name"] = self.name.into();
        if self.is_array {
            written["length"] = constant(rng, N);
        }
        if self.is_input {
            written["input"] = true.into();
        } else if self.is_array && rng.bool() {
            written["init"] = (0..N).map(|_| self.kind.literal(rng)).collect();
        } else {
            let init = self.kind.literal(rng);
            written["init"] = init.as_i64().map_or(init, |number| constant(rng, number));
        }
        written
    }
}

pub(super) struct Channel {
    pub name: &'static str,
    pub capacity: i64,
    /// `None` for bare signals.
    pub kind: Option<Kind>,
    pub is_lossy: bool,
    /// The machine that mostly sends on it, and the one that mostly receives.
    pub ends: (usize, usize),
}

impl Channel {
    fn new(rng: &mut Rng, name: &'static str, machines: &[Machine]) -> Self {
        let sender = rng.usize(..machines.len());
        let receiver = (sender + rng.usize(1..machines.len().max(2))) % machines.len();
        let has_partner = sender != receiver || machines[sender].copies.is_some();
        let capacity = if has_partner && chance(rng, 30) { 0 } else { pick(rng, &[1, 1, 2, 2, 3]) };
        let kind = match Kind::new(rng) {
            Kind::Boolean => None,
            Kind::Integer(min, max) => Some(Kind::Integer(min, max.min(min + 2))),
            kind => Some(kind),
        };
        Self { name, capacity, kind, is_lossy: capacity > 0 && chance(rng, 40), ends: (sender, receiver) }
    }

    pub(super) fn declaration(&self, rng: &mut Rng) -> Value {
        let mut written = match self.kind {
            Some(Kind::Integer(0, max)) if rng.bool() => json!({ "max": constant(rng, max) }),
            Some(Kind::Integer(min, max)) => json!({ "min": constant(rng, min), "max": constant(rng, max) }),
            Some(Kind::Enum(values)) => json!({ "values": values }),
            _ => json!({}),
        };
        written["name"] = self.name.into();
        written["capacity"] = constant(rng, self.capacity);
        for (key, is_set) in
            [("lossy", self.is_lossy), ("duplicating", chance(rng, 25)), ("unordered", chance(rng, 25))]
        {
            if is_set && self.capacity > 0 {
                written[key] = true.into();
            }
        }
        written
    }
}

pub(super) struct Machine {
    pub name: &'static str,
    pub copies: Option<i64>,
    /// The first is initial.
    pub states: Vec<String>,
    /// Whether no other machine has states of these names.
    pub has_own_names: bool,
    /// Whether its last state is terminal.
    pub ends: bool,
    pub variables: Vec<Variable>,
    /// For a region, the machine and the state that it is in.
    pub inside: Option<(usize, usize)>,
}

impl Machine {
    pub(super) fn declaration(&self, rng: &mut Rng, layout: &Layout) -> Value {
        let index = layout.machines.iter().position(|machine| machine.name == self.name).unwrap();
        let mut states = Vec::from_iter(self.states.iter().map(|id| json!({ "id": id })));
        let last = states.len() - 1;
        if self.ends && !layout.has_regions(index, last) {
            states[last]["terminal"] = true.into();
        }
        if chance(rng, 8) {
            states[rng.usize(..=last)]["recovery"] = true.into();
        }
        let mut written = json!({ "name": self.name, "init": self.states[0], "states": states });
        if !self.variables.is_empty() {
            written["variables"] = self.variables.iter().map(|variable| variable.declaration(rng)).collect();
        }
        if let Some(copies) = self.copies {
            written["copies"] = constant(rng, copies);
        }
        if let Some((machine, state)) = self.inside {
            written["inside"] = layout.state_name(machine, state).into();
        }
        written
    }
}

pub(super) struct Layout {
    pub features: Features,
    /// Whether some steps may have faults. These leave most checks open, so most systems have none.
    pub is_risky: bool,
    /// How many transitions in a hundred have a guard.
    pub guard_percent: u8,
    pub joint_events: Vec<&'static str>,
    pub shared: Vec<Variable>,
    pub channels: Vec<Channel>,
    pub machines: Vec<Machine>,
}

impl Layout {
    pub(super) fn new(rng: &mut Rng, features: Features) -> Self {
        let is_risky = features.faults && chance(rng, 28);
        // In a risky system, a wide variable could take too many values.
        let may_be_wide = features.large_numbers && !is_risky;
        let machines = machines(rng, features, may_be_wide);
        let mut shared: Vec<Variable> = (["x", "y", "count"][..pick(rng, &[0, 1, 1, 2, 2, 3])].iter())
            .map(|name| Variable::new(rng, name, may_be_wide))
            .collect();
        if features.inputs && chance(rng, 20) {
            shared.push(input(rng, "level"));
        }
        let channels = (["c", "d"][..pick(rng, &[0, 0, 1, 1, 1, 2, 2])].iter())
            .map(|name| Channel::new(rng, name, &machines))
            .collect();
        let mut joint_events = Vec::new();
        let has_regions = machines.iter().any(|machine| machine.inside.is_some());
        for (events, percent) in [(RENDEZVOUS, 25), (BROADCAST, if has_regions { 70 } else { 20 })] {
            if features.joint_events && chance(rng, percent) {
                joint_events.extend(&events[..pick(rng, &[1, 1, 2])]);
            }
        }
        let guard_percent = pick(rng, &[10, 25, 25, 45]);
        Self { features, is_risky, guard_percent, joint_events, shared, channels, machines }
    }

    pub(super) fn has_regions(&self, machine: usize, state: usize) -> bool {
        self.machines.iter().any(|region| region.inside == Some((machine, state)))
    }

    pub(super) fn outermost(&self, machine: usize) -> usize {
        self.machines[machine].inside.map_or(machine, |(parent, _)| self.outermost(parent))
    }

    pub(super) fn state_name(&self, machine: usize, state: usize) -> String {
        format!("{}.{}", self.machines[machine].name, self.machines[machine].states[state])
    }
}

fn input(rng: &mut Rng, name: &'static str) -> Variable {
    let kind = pick(rng, &[Kind::Boolean, Kind::Boolean, Kind::Integer(1, 3), Kind::Enum(ENUMS[1])]);
    Variable { name, kind, is_array: false, is_input: true, slack: 0 }
}

fn machines(rng: &mut Rng, features: Features, may_be_wide: bool) -> Vec<Machine> {
    let count = pick(rng, &[1, 2, 2, 2, 2, 3, 3, 3, 4]);
    let has_regions = features.regions && chance(rng, 25);
    let ends_percent = pick(rng, &[0, 0, 30, 100]);
    let mut spare_copies = 4 - count as i64;
    let mut machines: Vec<Machine> = Vec::new();
    for (index, name) in ["P", "Q", "R", "T"].into_iter().take(count).enumerate() {
        let mut copies = None;
        if chance(rng, if count == 1 { 60 } else { 22 }) && !(has_regions && index == 0) {
            let extra = pick(rng, &[0, 1, 1, 1, 1, 1, 2]).min(spare_copies);
            spare_copies -= extra;
            copies = Some(1 + extra);
        }
        let parents = Vec::from_iter((0..index).filter(|&parent| machines[parent].copies.is_none()));
        let mut inside = None;
        if has_regions && !parents.is_empty() && chance(rng, 80) {
            let parent = pick(rng, &parents);
            inside = Some((parent, pick(rng, &[0, 1, 1])));
        }
        let has_own_names = chance(rng, 30);
        let prefix = if has_own_names { name } else { "S" };
        let states = (0..rng.usize(2..=if count > 2 { 3 } else { 4 }))
            .map(|state| format!("{prefix}{state}"))
            .collect();
        let mut variables = Vec::new();
        if chance(rng, 40) {
            // `x` hides a shared variable.
            let name = pick(rng, &["v", "v", "x"]);
            variables.push(Variable::new(rng, name, may_be_wide));
        }
        if features.inputs && chance(rng, 4) {
            variables.push(input(rng, "asked"));
        }
        let ends = chance(rng, ends_percent);
        machines.push(Machine { name, copies, states, has_own_names, ends, variables, inside });
    }
    machines
}
