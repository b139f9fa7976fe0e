//! A system as one Mermaid diagram, in which each machine is a region.

use std::collections::{HashMap, HashSet};

use super::declarations::{names_after, states_marked};
use super::read_back::written_exactly;
use super::{Sketch, list, text};
use crate::fsm::details::Notation;
use crate::fsm::model::{EventId, MachineId, Model};
use crate::fsm::notation::json_string;
use crate::fsm::write::layout::{is_mermaid_id, mermaid_arrow, mermaid_title};
use crate::source::ParseError;
use crate::util::sort::Sort;
use crate::util::wording::quoted;

/// The position of a machine in the document, and the id of one of its states.
type State<'a> = (usize, &'a str);

pub(in crate::fsm::write) fn diagram(model: &Model) -> Result<String, ParseError> {
    check_order(model)?;
    written_exactly(model, Notation::Mermaid, |sketch| Diagram::new(sketch).text())
}

/// In a diagram, a region comes right after the machine around it. That may change the order of the machines, which
/// is that of their updates in a joint step.
fn check_order(model: &Model) -> Result<(), ParseError> {
    let place = |machine: MachineId| {
        let mut outwards = vec![machine];
        for state in model.enclosing_states(machine) {
            outwards.extend([state, model.states[state].machine]);
        }
        outwards.reverse();
        outwards
    };
    let places = Vec::from_iter((0..model.machines.len()).map(place));
    let joint = HashSet::<EventId>::from_iter(model.joint_events.iter().filter_map(|joint| joint.event.id));
    let mut acting = Vec::new();
    for transition in model.transitions.iter().filter(|transition| joint.contains(&transition.event)) {
        let machine = model.states[transition.from].machine;
        let moves_others = model.states[transition.to].machine != machine;
        if moves_others || transition.receive.is_some() || !transition.statements.is_empty() {
            acting.push((transition.event, machine));
        }
    }
    acting.order_by(Ord::cmp);
    for (&(event, earlier), &(next_event, later)) in acting.iter().zip(acting.iter().skip(1)) {
        if event == next_event && places[later] < places[earlier] {
            let [first, second] =
                [earlier, later].map(|machine| quoted(&model.machines[machine].written_name));
            let event = model.quote_event(event);
            let message = format!(
                "on {event}, {first} acts before {second}, and a diagram would have them the other way round"
            );
            let help = "If their order does not matter, list each region right after the machine that it is inside, \
                in the order of that machine's states.";
            return Err(ParseError::new(model.machines[later].span, message, help));
        }
    }
    Ok(())
}

struct Diagram<'a> {
    sketch: &'a Sketch<'a>,
    /// An id stands for one state in a whole diagram, so a name that repeats needs another, as does an awkward one.
    aliases: HashMap<State<'a>, String>,
    /// The machines inside each state, and under `None` those that are inside none.
    regions: HashMap<Option<State<'a>>, Vec<usize>>,
    /// The arrows from one machine to another. Inside a region, they would draw their targets into it.
    crossing_arrows: Vec<String>,
    lines: Vec<String>,
    depth: usize,
}

impl<'a> Diagram<'a> {
    fn new(sketch: &'a Sketch<'a>) -> Self {
        let (mut aliases, mut regions) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let (mut taken, mut states_so_far) = (HashSet::new(), HashMap::<&str, usize>::new());
        for (position, machine) in sketch.machines().iter().enumerate() {
            let inside = machine["inside"].as_str().and_then(|name| {
                // An id alone is looked up among the earlier machines.
                let earlier = states_so_far.get(name).map(|&machine| (machine, name));
                sketch.names.scope(None).state(name).map(|state| (state.machine, state.id)).or(earlier)
            });
            regions.entry(inside).or_default().push(position);
            for (number, state) in list(&machine["states"]).iter().enumerate() {
                let id = text(&state["id"]);
                states_so_far.insert(id, position);
                if is_mermaid_id(id) && sketch.names.states_called(id) == 1 {
                    continue;
                }
                let mut alias = format!("{}_{id}", text(&machine["name"]));
                if !is_mermaid_id(&alias) {
                    alias = format!("m{position}s{number}");
                }
                while sketch.names.states_called(&alias) > 0 || !taken.insert(alias.clone()) {
                    alias.push('_');
                }
                aliases.insert((position, id), alias);
            }
        }
        Self { sketch, aliases, regions, crossing_arrows: Vec::new(), lines: Vec::new(), depth: 1 }
    }

    fn text(mut self) -> String {
        self.add_comments(self.sketch.shared_declarations());
        let outermost = self.regions[&None].clone();
        if let [only] = outermost[..] {
            self.add_machine(only);
        } else {
            let names = &self.sketch.names;
            let mut whole = "System".to_owned();
            while names.states_called(&whole) > 0
                || names.is_machine(&whole)
                || self.aliases.values().any(|alias| *alias == whole)
            {
                whole.push('0');
            }
            self.add_line(&format!("[*] --> {whole}"));
            self.add_regions(&whole, &outermost);
        }
        for arrow in std::mem::take(&mut self.crossing_arrows) {
            self.add_line(&arrow);
        }
        format!("stateDiagram-v2\n{}", self.lines.concat())
    }

    fn id(&self, state: State<'a>) -> &str {
        self.aliases.get(&state).map_or(state.1, String::as_str)
    }

    fn add_line(&mut self, line: &str) {
        self.lines.push(format!("{}{line}\n", "  ".repeat(self.depth)));
    }

    fn add_comments(&mut self, declarations: impl IntoIterator<Item = String>) {
        for declaration in declarations {
            self.add_line(&format!("%% groundcheck: {declaration}"));
        }
    }

    /// `head` is the state's id, after any title.
    fn add_regions(&mut self, head: &str, machines: &[usize]) {
        self.add_line(&format!("state {head} {{"));
        self.depth += 1;
        for (number, &machine) in machines.iter().enumerate() {
            if number > 0 {
                self.add_line("--");
            }
            self.add_machine(machine);
        }
        self.depth -= 1;
        self.add_line("}");
    }

    fn add_machine(&mut self, position: usize) {
        let (sketch, machine) = (self.sketch, &self.sketch.machines()[position]);
        self.add_comments(sketch.own_declarations(position));
        // A state with regions is at an end when they are. To declare it terminal would mark all of their states.
        let terminal = states_marked(machine, "terminal")
            .filter(|&id| !self.regions.contains_key(&Some((position, id))));
        self.add_comments(names_after("terminal", terminal));

        let init = (position, text(&machine["init"]));
        let (mut arrows, mut mentioned) = (vec![format!("[*] --> {}", self.id(init))], vec![init]);
        for (transition, label) in list(&machine["transitions"]).iter().zip(sketch.labels(position)) {
            let (from, to) = ((position, text(&transition["from"])), text(&transition["to"]));
            let to =
                sketch.names.scope(Some(position)).state(to).map_or(from, |state| (state.machine, state.id));
            // To Mermaid, a second colon ends the label.
            let arrow =
                mermaid_arrow(self.id(from), self.id(to), label.map(|part| part.replace(':', "#colon;")));
            if to.0 == position {
                arrows.push(arrow);
                mentioned.extend([from, to]);
            } else {
                self.crossing_arrows.push(arrow);
            }
        }
        let states =
            Vec::from_iter(list(&machine["states"]).iter().map(|state| (position, text(&state["id"]))));
        for &state in &states[..self.states_to_list(&states, &mentioned)] {
            self.add_state(state);
        }
        for arrow in arrows {
            self.add_line(&arrow);
        }
    }

    /// How many of a machine's states must come before its arrows, so that all are declared and keep their order.
    fn states_to_list(&self, states: &[State<'a>], mentioned: &[State<'a>]) -> usize {
        let first_mentions =
            HashMap::<State, usize>::from_iter(mentioned.iter().copied().zip(0..mentioned.len()).rev());
        let mut next_mention = usize::MAX;
        let is_left_to_arrows = |state: &&State<'a>| {
            let mention = first_mentions.get(*state).copied().unwrap_or(usize::MAX);
            let is_in_order = mention < std::mem::replace(&mut next_mention, mention);
            is_in_order && !self.aliases.contains_key(*state) && !self.regions.contains_key(&Some(**state))
        };
        states.len() - states.iter().rev().take_while(is_left_to_arrows).count()
    }

    fn add_state(&mut self, state: State<'a>) {
        let (id, alias) = (state.1, self.aliases.get(&state).cloned());
        let head = match &alias {
            Some(alias) => format!("\"{}\" as {alias}", mermaid_title(id)),
            None => id.to_owned(),
        };
        match self.regions.get(&Some(state)).cloned() {
            Some(regions) => self.add_regions(&head, &regions),
            None if alias.is_some() => self.add_line(&format!("state {head}")),
            None => self.add_line(id),
        }
        self.add_comments(alias.map(|alias| format!("name {alias} {}", json_string(id))));
    }
}
