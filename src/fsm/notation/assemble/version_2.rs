//! The machines of a system as a document of version 2.

use serde_json::{Value, json};

use super::properties::{Content, Property};
use super::{Assembly, version_1};
use crate::fsm::expression::Path;
use crate::fsm::notation::action::Update;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::expression_text::{expression_text, name_text, update_text};
use crate::fsm::notation::system::Transition;
use crate::fsm::notation::variables::{Order, Owner, amount};
use crate::source::Node;

impl<'a> Assembly<'a, '_> {
    /// The keys of the document.
    pub(super) fn version_2(&mut self, order: &Order) -> Vec<(String, Node<'a>)> {
        self.broadcast_shared_events();
        let (variables, span) =
            (self.sketch.variables, self.system.machines.first().map(|first| first.span).unwrap_or_default());
        let constants = variables
            .constants
            .iter()
            .map(|constant| (&constant.name, Node::from_json(&constant.value, constant.span)));
        let channels = variables.channels.iter().map(|channel| {
            let mut keys = channel.value.clone();
            for key in ["capacity", "min", "max"] {
                if let Some(amount) = keys.get_mut(key) {
                    *amount = variables.with_assumed(amount);
                }
            }
            Node::from_json(&keys, channel.span)
        });
        let machines = (0..self.system.machines.len()).map(|position| self.machine(position, order));
        let mut keys = vec![("schemaVersion".to_owned(), Node::from_json(&json!(2), span))];
        if !variables.constants.is_empty() {
            keys.push(("constants".to_owned(), Node::object(constants.collect(), span)));
        }
        let lists = [
            ("variables", variables.nodes(order, None)),
            ("channels", channels.collect()),
            ("machines", machines.collect()),
            ("invariants", self.invariants_2(None)),
        ];
        for (key, list) in lists {
            if !list.is_empty() || key == "machines" {
                keys.push((key.to_owned(), Node::list(list, span)));
            }
        }
        keys
    }

    fn machine(&self, position: usize, order: &Order) -> Node<'a> {
        let (machine, variables) = (&self.system.machines[position], self.sketch.variables);
        let process = machine.process.map(|process| &self.sketch.processes[process]);
        let span = process.map_or(machine.span, |process| process.span);
        let transitions =
            machine.transitions.iter().map(|transition| self.transition_2(position, transition));
        let mut keys = vec![
            ("name", Node::from_json(&json!(machine.name), span)),
            ("states", version_1::states(machine)),
            ("transitions", Node::list(transitions.collect(), span)),
        ];
        if let Some(start) = machine.states.get(machine.init) {
            keys.push(("init", Node::from_json(&json!(start.name), start.span)));
        }
        if let Some(outer) = machine.inside {
            keys.push(("inside", Node::from_json(&json!(self.system.full_name(outer)), span)));
        }
        if let Some(copies) = process.and_then(|process| process.copies.as_ref()) {
            let copies = amount(copies).unwrap_or_else(|| json!(copies));
            keys.push(("copies", Node::from_json(&variables.with_assumed(&copies), span)));
        }
        if process.is_some() {
            let lists = [
                ("variables", variables.nodes(order, machine.process)),
                ("invariants", self.invariants_2(machine.process)),
            ];
            keys.extend(
                lists
                    .into_iter()
                    .filter(|(_, list)| !list.is_empty())
                    .map(|(key, list)| (key, Node::list(list, span))),
            );
        }
        Node::object(keys, span)
    }

    fn transition_2(&self, machine: usize, Transition { from, to, label, span }: &Transition) -> Node<'a> {
        let process = self.system.machines[machine].process;
        let text = |text: &str, span| Node::from_json(&json!(text), span);
        let state = |path: &Path| self.system.state_text(path, (process, true), self.sketch.names);
        let target =
            if to.0 == machine { self.system.state(*to).name.clone() } else { self.system.full_name(*to) };
        let mut keys = vec![
            ("from", text(&self.system.state((machine, *from)).name, *span)),
            ("to", text(&target, *span)),
        ];
        if let Some(event) = &label.event {
            keys.push(("event", text(event, *span)));
        }
        if let Some(receive) = &label.receive {
            keys.push((
                "receive",
                text(&format!("{}?{}", name_text(&receive.channel), receive.argument), label.guard_span),
            ));
        }
        if let Some(guard) = &label.guard {
            keys.push(("guard", text(&expression_text(&guard.to_syntax(), &state), label.guard_span)));
        }
        let updates = Vec::from_iter(label.actions.iter().filter_map(|action| {
            let written = match action.update.as_ref()? {
                Update::Constant(name, op, value) => constant_update_text(name, op, value),
                Update::Expression(update) => update_text(update, &state),
            };
            Some(text(&written, action.span))
        }));
        if !updates.is_empty() {
            keys.push(("updates", Node::list(updates, *span)));
        }
        keys.extend(self.marked_keys(label, *span));
        Node::object(keys, *span)
    }

    /// The invariants of a process's own, or those of the whole system.
    fn invariants_2(&self, owner: Owner) -> Vec<Node<'a>> {
        let is_wanted = |property: &&Property| owner == if property.is_own { property.within } else { None };
        self.properties.iter().filter(is_wanted).map(|property| self.invariant_2(property)).collect()
    }

    fn invariant_2(&self, property: &Property<'a>) -> Node<'a> {
        let state =
            |path: &Path| self.system.state_text(path, (property.within, property.is_own), self.sketch.names);
        let text = |condition: Condition| expression_text(&condition.to_syntax(), &state);
        let keys = match &property.content {
            Content::Json(node) => return node.clone(),
            Content::Never { id, any_of } => match self.states_in(any_of, property.within) {
                Some(states) if !states.is_empty() => {
                    let names =
                        Value::from_iter(states.into_iter().map(|state| self.system.full_name(state)));
                    json!({ "id": id, "kind": "never-states", "states": names })
                }
                _ => {
                    json!({ "id": id, "kind": "always", "holds": text(Condition::Any(any_of.clone()).negated()) })
                }
            },
            Content::Other { keys, conditions } => {
                let mut keys = keys.clone();
                for (key, any_of) in conditions {
                    keys[key] = text(Condition::Any(any_of.clone())).into();
                }
                keys
            }
        };
        Node::from_json(&keys, property.span)
    }
}

fn constant_update_text(name: &str, op: &str, value: &Value) -> String {
    let name = name_text(name);
    match (op, value.as_i64()) {
        ("inc", Some(1)) => format!("{name}++"),
        ("dec", Some(1)) => format!("{name}--"),
        ("inc", _) => format!("{name} += {value}"),
        ("dec", _) => format!("{name} -= {value}"),
        _ => format!("{name} = {value}"),
    }
}
