//! One machine as a document of version 1.

use serde_json::{Value, json};

use super::Assembly;
use super::properties::{Content, Property};
use crate::fsm::notation::action::Update;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::label::too_deep;
use crate::fsm::notation::system::{Machine, Transition};
use crate::fsm::notation::variables::Order;
use crate::limits::MAX_NESTING;
use crate::source::Node;

pub(super) fn states(machine: &Machine) -> Node<'static> {
    let states = machine.listed.iter().map(|&position| &machine.states[position]).map(|state| {
        let mut keys =
            json!({ "id": state.name, "terminal": state.is_terminal, "recovery": state.is_recovery });
        for (key, value) in &state.keys {
            keys[key] = value.clone();
        }
        Node::from_json(&keys, state.span)
    });
    Node::list(states.collect(), machine.span)
}

impl<'a> Assembly<'a, '_> {
    /// The keys of the document. `None` if version 1 cannot hold it.
    pub(super) fn version_1(&mut self, order: &Order) -> Option<Vec<(String, Node<'a>)>> {
        let variables = self.sketch.variables;
        if self.needs_version_2 || !variables.fit_version_1() {
            return None;
        }
        let machine = &self.system.machines[0];
        let transitions = machine
            .transitions
            .iter()
            .map(|transition| self.transition_1(transition))
            .collect::<Option<Vec<_>>>()?;
        let invariants =
            self.properties.iter().map(|property| self.invariant_1(property)).collect::<Option<Vec<_>>>()?;
        if let Some(deep) = transitions.iter().find(|transition| transition.depth() + 2 > MAX_NESTING) {
            self.errors.add(|| too_deep(deep.span));
        }
        let (start, span) = (&machine.states[machine.init], machine.span);
        let mut keys = vec![
            ("schemaVersion".to_owned(), Node::from_json(&json!(1), span)),
            ("init".to_owned(), Node::from_json(&json!(start.name), start.span)),
            ("states".to_owned(), states(machine)),
            ("variables".to_owned(), Node::list(variables.nodes(order, None), span)),
            ("transitions".to_owned(), Node::list(transitions, span)),
        ];
        if !invariants.is_empty() {
            keys.push(("invariants".to_owned(), Node::list(invariants, span)));
        }
        Some(keys)
    }

    fn transition_1(&self, Transition { from, to, label, span }: &Transition) -> Option<Node<'a>> {
        let [from, to] =
            [(0, *from), *to].map(|state| Node::from_json(&json!(self.system.state(state).name), *span));
        let mut updates = Vec::new();
        for action in label.actions.iter().filter(|action| action.mark.is_none()) {
            let Some(Update::Constant(variable, op, value)) = &action.update else { return None };
            updates.push(Node::from_json(
                &json!({ "variable": variable, "op": op, "value": value }),
                action.span,
            ));
        }
        let mut keys = vec![("from", from), ("to", to), ("updates", Node::list(updates, *span))];
        if let Some(event) = &label.event {
            keys.push(("event", Node::from_json(&json!(event), *span)));
        }
        if let Some(guard) = &label.guard {
            keys.push(("guard", Node::from_json(&self.guard_1(guard)?, label.guard_span)));
        }
        let marked = self.marked_keys(label, *span);
        // Only version 2 has constants.
        if marked.iter().any(|(_, value)| value.text().is_some()) {
            return None;
        }
        keys.extend(marked);
        Some(Node::object(keys, *span))
    }

    fn guard_1(&self, guard: &Condition) -> Option<Value> {
        if guard.has_expression() {
            return None;
        }
        let ids = |name: &str| self.ids(&[Condition::In(name.to_owned())]).unwrap_or_default();
        Some(guard.to_json(&|name| self.sketch.variables.is_integer(name), &ids))
    }

    /// The ids of the states that some conditions name, if they say nothing else.
    fn ids(&self, conditions: &[Condition]) -> Option<Vec<String>> {
        let states = self.states_in(conditions, None)?;
        Some(states.into_iter().map(|state| self.system.state(state).name.clone()).collect())
    }

    fn invariant_1(&self, property: &Property<'a>) -> Option<Node<'a>> {
        let (mut keys, conditions) = match &property.content {
            Content::Json(node) => return self.fits_version_1(node).then(|| node.clone()),
            Content::Never { id, any_of } => match self.ids(any_of) {
                Some(ids) if ids.is_empty() => {
                    (json!({ "id": id, "kind": "always", "holds": { "all": [] } }), &[][..])
                }
                Some(ids) => (json!({ "id": id, "kind": "never-states", "states": ids }), &[][..]),
                None => {
                    let holds = self.guard_1(&Condition::Any(any_of.clone()).negated())?;
                    (json!({ "id": id, "kind": "always", "holds": holds }), &[][..])
                }
            },
            Content::Other { keys, conditions } => (keys.clone(), &conditions[..]),
        };
        for (key, any_of) in conditions {
            keys[key] = match (*key, self.ids(any_of).as_deref()) {
                ("holds", _) => self.guard_1(&any_of[0])?,
                ("when", _) => self.guard_1(&Condition::Any(any_of.clone()))?,
                ("target", Some(several @ [_, _, ..])) => json!(several),
                (_, Some([only])) => json!(only),
                ("to", Some(several @ [_, ..])) if keys["kind"] == "leads-to" => json!(several),
                (_, Some(several @ [_, ..])) if keys["kind"] == "never-step" => json!(several),
                _ => return None,
            };
        }
        Some(Node::from_json(&keys, property.span))
    }

    /// Whether an invariant in JSON has no expression in it.
    fn fits_version_1(&self, invariant: &Node) -> bool {
        let is_state = |text: &str| {
            self.system.machines[0].states.iter().any(|state| state.name == text)
                || !text.contains(['(', '<', '>', '=', '!', '|'])
        };
        ["holds", "when", "budget"].iter().all(|key| invariant.text_at(key).is_none())
            && (invariant.items_at("from").is_empty() || invariant.text_at("kind") == Some("never-step"))
            && ["from", "to", "state", "target"].iter().filter_map(|key| invariant.text_at(key)).all(is_state)
    }
}
