//! The invariants of a model.

use super::ModelReader;
use super::scope::Scope;
use crate::fsm::model::{EventName, Invariant, Rule};
use crate::source::{Field, Fields};

/// Each kind, what messages call one, and its keys.
pub(super) const KINDS: [(&str, &str, &[&str]); 8] = [
    ("never-states", "a `never-states` invariant", &["kind", "id", "states"]),
    ("var-in-range", "a `var-in-range` invariant", &["kind", "id", "variable", "min", "max"]),
    ("event-before-state", "an `event-before-state` invariant", &["kind", "id", "event", "state"]),
    ("always", "an `always` invariant", &["kind", "id", "holds"]),
    ("leads-to", "a `leads-to` invariant", &["kind", "id", "from", "to"]),
    ("can-reach", "a `can-reach` invariant", &["kind", "id", "from", "to"]),
    ("sequence", "a `sequence` invariant", &["kind", "id", "events"]),
    ("atomicity", "an `atomicity` invariant", &["kind", "id", "events", "commit", "rollback"]),
];

const KEYS_OF_ANY: &[&str] = &[
    "kind", "id", "states", "variable", "min", "max", "event", "state", "holds", "from", "to", "events",
    "commit", "rollback",
];

impl<'a> ModelReader<'a> {
    pub(super) fn invariant(
        &mut self,
        item: Field<'a>,
        index: usize,
        ids: &mut Scope<'a>,
    ) -> Option<Invariant> {
        // The kind decides which keys there may be, so it is read first.
        let (kind, what, keys) = match item.get("kind") {
            Some(kind) => self.errors.choice(kind, &KINDS.map(|known| (known.0, known)))?,
            None => ("", "an invariant", KEYS_OF_ANY),
        };
        let fields = self.errors.object(item, what, keys)?;
        self.errors.required(&fields, "kind");
        let id = fields.get("id").and_then(|id| ids.declare(&mut self.errors, id));
        let id = id.map_or_else(|| format!("invariants[{index}]"), str::to_owned);
        let rule = self.rule(kind, &fields)?;
        let mut declaration = item.node.to_json();
        declaration["id"] = id.as_str().into();
        Some(Invariant { id, rule, declaration, span: item.span() })
    }

    fn rule(&mut self, kind: &str, fields: &Fields<'a>) -> Option<Rule> {
        Some(match kind {
            "never-states" => {
                let list = self.filled_list(fields, "states", "a list of at least one state");
                Rule::NeverStates(self.list(list, |this, item| this.states.find(&mut this.errors, item)))
            }
            "var-in-range" => {
                let [min, max] = ["min", "max"].map(|key| self.errors.integer(fields.get(key)?));
                Rule::InRange { variable: self.kept_variable(fields)?, min, max }
            }
            "event-before-state" => {
                let (event, state) = (self.event_at(fields, "event"), self.state_at(fields, "state"));
                Rule::EventBeforeState { event: event?, state: state? }
            }
            "always" => {
                self.is_in_invariant = true;
                Rule::Always(self.errors.required(fields, "holds").and_then(|holds| self.guard(holds))?)
            }
            "leads-to" => {
                let [from, to] = ["from", "to"].map(|key| self.state_at(fields, key));
                Rule::LeadsTo { from: from?, to: to? }
            }
            "can-reach" => Rule::CanReach {
                from: fields.get("from").and_then(|_| self.state_at(fields, "from")),
                to: self.state_at(fields, "to")?,
            },
            "sequence" => Rule::Sequence(self.listed_events(fields)),
            "atomicity" => {
                let closing = [
                    self.event_at(fields, "commit"),
                    fields.get("rollback").and_then(|field| self.event(field)),
                ];
                Rule::Atomicity {
                    events: self.listed_events(fields),
                    closing: closing.into_iter().flatten().collect(),
                }
            }
            _ => return None,
        })
    }

    fn listed_events(&mut self, fields: &Fields<'a>) -> Vec<EventName> {
        let list = self.filled_list(fields, "events", "a list of at least one event");
        self.list(list, Self::event)
    }

    fn filled_list(&mut self, fields: &Fields<'a>, key: &str, wanted: &str) -> Option<Field<'a>> {
        let list = self.errors.required(fields, key)?;
        if list.is_empty_list() { self.errors.mismatch(list, wanted) } else { Some(list) }
    }
}
