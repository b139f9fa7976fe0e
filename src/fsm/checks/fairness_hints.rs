//! The declarations of fairness that would rule out a loop.

use std::sync::Arc;

use serde_json::json;

use super::paths::Run;
use crate::fsm::details::Notation;
use crate::fsm::fairness::{Fairness, Subject, Tally};
use crate::fsm::model::Model;
use crate::fsm::notation::written;
use crate::util::wording::{listed, quoted};

/// Every step of the loop is tried again on plain values, which is slow.
const MAX_LOOP_STEPS: usize = 100_000;
const MAX_IN_SENTENCE: usize = 3;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Hint {
    /// `machine`, `event` or `channel`.
    key: &'static str,
    name: Arc<str>,
    is_strong: bool,
}

impl Hint {
    pub(super) fn to_json(&self) -> serde_json::Value {
        if self.is_strong {
            json!({ self.key: self.name, "strong": true })
        } else {
            json!({ self.key: self.name })
        }
    }

    fn as_declared(&self, model: &Model) -> String {
        match (model.notation, self.is_strong) {
            (Notation::Json, false) => format!("{{ \"{}\": {} }}", self.key, json!(self.name)),
            (Notation::Json, true) => {
                format!("{{ \"{}\": {}, \"strong\": true }}", self.key, json!(self.name))
            }
            (_, false) => format!("fair {}", written(&self.name)),
            (_, true) => format!("fair strong {}", written(&self.name)),
        }
    }
}

/// The weakest assumptions come first. A version 1 model in JSON cannot declare any.
pub(super) fn ruling_out(model: &Model, cycle: &Run) -> Vec<Hint> {
    if (!model.is_system && model.notation == Notation::Json) || cycle.steps.len() > MAX_LOOP_STEPS {
        return Vec::new();
    }
    let (mut hints, mut candidates) = (Vec::new(), Vec::new());
    let mut add = |key, name: &Arc<str>, is_strong, subjects: Vec<Subject>| {
        for subject in subjects {
            hints.push(Hint { key, name: name.clone(), is_strong });
            candidates.push(Fairness { subject, is_strong, span: model.init_span });
        }
    };
    for is_strong in [false, true] {
        for (id, machine) in model.machines.iter().enumerate() {
            add("machine", &machine.written_name, is_strong, vec![Subject::Machine(id)]);
        }
        for (id, channel) in
            model.channels.iter().enumerate().take(if is_strong { 0 } else { model.channels.len() })
        {
            add("channel", &channel.name, false, vec![Subject::Delivery(id), Subject::Removal(id)]);
        }
        for (id, event) in model.events.iter().enumerate() {
            add("event", event, is_strong, Subject::of_event(model, id));
        }
    }
    let mut tally = Tally::new(model, &candidates);
    tally.add_run(&cycle.start, &cycle.steps);
    let mut found: Vec<Hint> = Vec::new();
    for hint in
        tally.unmet().into_iter().map(|position| &hints[position]).take(crate::limits::MAX_FINDINGS_PER_CODE)
    {
        if !found.iter().any(|known| (known.key, &known.name) == (hint.key, &hint.name)) {
            found.push(hint.clone());
        }
    }
    found
}

/// `None` if there is no hint.
pub(super) fn sentence(model: &Model, hints: &[Hint]) -> Option<String> {
    hints.first()?;
    let declarations =
        listed(hints.iter().take(MAX_IN_SENTENCE).map(|hint| quoted(&hint.as_declared(model))), "or");
    let place = if model.notation == Notation::Json { " under `fair`" } else { "" };
    Some(format!("If the real system is fair, declare {declarations}{place}, which rules this loop out."))
}
