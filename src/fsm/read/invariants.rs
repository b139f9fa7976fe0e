//! The invariants of a model.

use std::sync::Arc;

use super::ModelReader;
use super::expressions::{EachCopy, Readable};
use super::scope::Scope;
use crate::fsm::guard::Guard;
use crate::fsm::model::{EventName, Invariant, MachineId, Rule, VariableId};
use crate::source::{Field, Fields};

/// Each kind, what messages call one, and its keys.
pub(super) const KINDS: [(&str, &str, &[&str]); 11] = [
    ("never-states", "a `never-states` invariant", &["kind", "id", "states"]),
    ("var-in-range", "a `var-in-range` invariant", &["kind", "id", "variable", "min", "max", "when"]),
    ("event-before-state", "an `event-before-state` invariant", &["kind", "id", "event", "state"]),
    ("always", "an `always` invariant", &["kind", "id", "holds"]),
    ("never-step", "a `never-step` invariant", &["kind", "id", "from", "event", "to"]),
    ("leads-to", "a `leads-to` invariant", &["kind", "id", "from", "to"]),
    ("can-reach", "a `can-reach` invariant", &["kind", "id", "from", "to"]),
    ("sequence", "a `sequence` invariant", &["kind", "id", "events"]),
    ("atomicity", "an `atomicity` invariant", &["kind", "id", "events", "commit", "rollback"]),
    ("budget", "a `budget` invariant", &["kind", "id", "budget"]),
    ("probability", "a `probability` invariant", &["kind", "id", "target", "op", "p"]),
];

const KEYS_OF_ANY: &[&str] = &[
    "kind", "id", "states", "variable", "min", "max", "event", "state", "holds", "from", "to", "events",
    "commit", "rollback", "when", "budget", "target", "op", "p",
];

impl<'a> ModelReader<'a> {
    /// Reads the invariants of the whole model, or of the current machine.
    pub(super) fn invariants(&mut self, fields: &Fields<'a>) {
        self.readable = Readable::Configuration;
        let mut ids = Scope::new("invariant");
        for (index, item) in self.errors.items(fields.get("invariants")).enumerate() {
            self.invariant(item, index, &mut ids);
        }
    }

    fn invariant(&mut self, item: Field<'a>, index: usize, ids: &mut Scope<'a>) -> Option<()> {
        // The kind decides which keys there may be, so it is read first.
        let (kind, what, keys) = match item.get("kind") {
            Some(kind) => self.errors.choice(kind, &KINDS.map(|known| (known.0, known)))?,
            None => ("", "an invariant", KEYS_OF_ANY),
        };
        let fields = self.errors.object(item, what, keys)?;
        self.errors.required(&fields, "kind");
        let owner = self
            .current
            .map(|machine| &self.model.machines[machine])
            .filter(|machine| !machine.name.is_empty());
        let unnamed = match owner {
            Some(machine) => format!("{}.invariants[{index}]", machine.written_name),
            None => format!("invariants[{index}]"),
        };
        let own_copy = if owner.is_some_and(|machine| machine.copy.is_some()) { self.current } else { None };
        let id =
            fields.get("id").and_then(|id| ids.declare(&mut self.errors, id)).map_or(unnamed, str::to_owned);
        let rules = self.rules(kind, &fields)?;
        self.spend(rules.len(), item.span())?;
        // The copies of a machine share the declaration, which is how they are known to be one invariant.
        let invariants = &mut self.model.invariants;
        let is_same = |known: &Invariant| known.span == item.span() && known.id == id;
        let last_copy = if own_copy.is_some() { invariants.iter().rposition(is_same) } else { None };
        let declaration =
            last_copy.map(|position| invariants[position].declaration.clone()).unwrap_or_else(|| {
                let mut declaration = item.node.to_json();
                declaration["id"] = id.as_str().into();
                Arc::new(declaration)
            });
        let position = last_copy.map_or(invariants.len(), |position| position + 1);
        let invariant = |(rule, copy): (Rule, Option<MachineId>)| Invariant {
            id: id.clone(),
            rule,
            copy: copy.or(own_copy),
            declaration: declaration.clone(),
            span: item.span(),
        };
        invariants.splice(position..position, rules.into_iter().map(invariant));
        Some(())
    }

    /// The rules that one invariant stands for, each with the copy that it is about.
    fn rules(&mut self, kind: &str, fields: &Fields<'a>) -> Option<Vec<(Rule, Option<MachineId>)>> {
        if kind == "var-in-range" {
            return self.ranges(fields);
        }
        if !matches!(kind, "leads-to" | "can-reach") {
            return Some(vec![(self.rule(kind, fields)?, None)]);
        }
        // Reading it for the first copy shows whether it names a machine with copies.
        let mut rules = Vec::new();
        loop {
            self.each_copy = Some(EachCopy { number: rules.len(), machines: None });
            let rule = self.rule(kind, fields);
            let machines = self.each_copy.take().and_then(|each| each.machines).unwrap_or_default();
            rules.push((rule?, machines.clone().nth(rules.len())));
            if rules.len() >= machines.len() {
                return Some(rules);
            }
        }
    }

    /// One rule for each variable that a `var-in-range` names.
    fn ranges(&mut self, fields: &Fields<'a>) -> Option<Vec<(Rule, Option<MachineId>)>> {
        let [min, max] = ["min", "max"].map(|key| self.integer(fields.get(key)?));
        let mut rules = Vec::new();
        for variable in self.kept_variables_at(fields)? {
            let when = match fields.get("when") {
                Some(field) => Some(self.scope_of_range(field, variable)?),
                None => None,
            };
            rules.push((Rule::InRange { variable, min, max, when }, None));
        }
        Some(rules)
    }

    /// For a variable of one copy of a machine, a state of that machine means the same copy's.
    fn scope_of_range(&mut self, when: Field<'a>, variable: VariableId) -> Option<Guard> {
        if let Some(owner) = self.owners[variable]
            && let Some(number) = self.model.machines[owner].copy
        {
            self.each_copy = Some(EachCopy { number, machines: Some(self.process(owner).machines.clone()) });
        }
        let guard = self.guard(when);
        self.each_copy = None;
        guard
    }

    fn rule(&mut self, kind: &str, fields: &Fields<'a>) -> Option<Rule> {
        Some(match kind {
            "never-states" => {
                let list = self.filled_list(fields, "states", "a list of at least one state");
                Rule::NeverStates(self.list(list, Self::states_named).concat())
            }
            "event-before-state" => {
                let (event, state) = (self.event_at(fields, "event"), self.condition_at(fields, "state"));
                Rule::EventBeforeState { event: event?, state: state? }
            }
            "always" => {
                Rule::Always(self.errors.required(fields, "holds").and_then(|holds| self.guard(holds))?)
            }
            "leads-to" => {
                let [from, to] = ["from", "to"].map(|key| self.condition_at(fields, key));
                Rule::LeadsTo { from: from?, to: to? }
            }
            "can-reach" => Rule::CanReach {
                from: fields.get("from").and_then(|_| self.condition_at(fields, "from")),
                to: self.condition_at(fields, "to")?,
            },
            "never-step" => Rule::NeverStep(self.step_pattern(fields)?),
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
            "budget" => self.budget(fields)?,
            "probability" => self.probability(fields)?,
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
