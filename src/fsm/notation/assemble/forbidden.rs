//! The steps that a sketch forbids, as `never-step` invariants.

use std::collections::HashMap;

use serde_json::json;

use super::properties::{Content, Property};
use super::{Assembly, unknown_state};
use crate::fsm::model::Remark;
use crate::fsm::notation::chart::{Chart, ForbiddenStep, ROOT, START};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::declarations::Declaration;
use crate::fsm::notation::remarks::{inferred, not_held};
use crate::fsm::notation::variables::Owner;
use crate::fsm::notation::words::{name, split, split_once, written};
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::source::Span;
use crate::util::identifier::letters_and_digits;
use crate::util::suggest::nearest;
use crate::util::wording::quoted;

/// The names of a chart's states or events, each as it is and as only its letters and digits.
struct Known<'a> {
    kind: &'static str,
    all: Vec<&'a str>,
    by_spelling: HashMap<String, &'a str>,
}

impl<'a> Known<'a> {
    fn new(kind: &'static str, all: Vec<&'a str>) -> Self {
        let mut by_spelling = HashMap::from_iter(all.iter().map(|&name| (letters_and_digits(name), name)));
        by_spelling.remove("");
        by_spelling.extend(all.iter().map(|&name| (name.to_owned(), name)));
        Self { kind, all, by_spelling }
    }

    fn find(&self, name: &str) -> Option<String> {
        let found = self.by_spelling.get(name).or_else(|| self.by_spelling.get(&letters_and_digits(name)));
        found.map(|&name| name.to_owned())
    }

    /// What to say of a name that is not found. A slip, or words that stand for several, leave the claim unchecked.
    fn remark(&self, name: &str, span: Span, may_search: bool) -> Remark {
        let lack = format!("the machine has no {} {}", self.kind, quoted(name));
        let near = if may_search { nearest(name, self.all.iter().copied()) } else { None };
        let help = match near {
            Some(near) => format!("Did you mean {}?", quoted(near)),
            None => format!("Name the {} as the machine does.", self.kind),
        };
        if near.is_some() || name.contains(' ') || !may_search {
            not_held(span, format!("{lack}, so this forbidden step is not checked"), &help)
        } else {
            inferred(span, format!("{lack}, so it cannot take this forbidden step"), &help)
        }
    }
}

impl Assembly<'_, '_> {
    /// `forbid FROM -> TO on EVENT`. The target or the event may be left out, and `*` is any state.
    pub(super) fn declare_forbidden(&mut self, declaration: &Declaration, within: Owner) -> Option<()> {
        let (states, event) = match split_once(declaration.rest, &[" on "]) {
            Some((states, _, event)) => (states, Some(name(event))),
            None => (declaration.rest, None),
        };
        let [from, to] = match split(states, &["-->", "->", "→"])[..] {
            [from] => [from, "*"],
            [from, to] => [from, to],
            _ => return None,
        };
        let [from, to] = [from, to].map(|state| if state == "*" { None } else { Some(name(state)) });
        let step = ForbiddenStep { from, event, to, span: declaration.span };
        if step.from.is_none() && step.event.is_none() && step.to.is_none() {
            return None;
        }
        let names = self.sketch.names;
        match step.from.iter().chain(&step.to).find(|state| names.find(state, within).is_empty()) {
            Some(state) => {
                self.errors.add(|| unknown_state(state, step.span, names.all.iter().map(String::as_str)))
            }
            None => self.forbid(step, within, None),
        }
        Some(())
    }

    /// Adds the steps that the charts themselves mark as forbidden, and notes those that name nothing of theirs.
    pub(super) fn add_forbidden_steps(&mut self, remarks: &mut Vec<Remark>) {
        let charts = self.sketch.parts.iter().map(|part| &part.chart);
        for chart in charts.filter(|chart| !chart.forbidden.is_empty()) {
            let states = Known::new("state", chart.nodes[1..].iter().map(|node| &*node.name).collect());
            let arrows = chart.nodes.iter().flat_map(|node| &node.arrows);
            let events =
                Known::new("event", arrows.filter_map(|arrow| arrow.label.event.as_deref()).collect());
            let mut unknown = 0;
            for mut step in chart.forbidden.iter().cloned() {
                let mut remark = None;
                for (written, known) in
                    [(&mut step.from, &states), (&mut step.to, &states), (&mut step.event, &events)]
                {
                    let Some(written) = written else { continue };
                    match known.find(written) {
                        Some(name) => *written = name,
                        None if remark.is_none() => {
                            remark = Some(known.remark(written, step.span, unknown < MAX_FINDINGS_PER_CODE));
                        }
                        None => {}
                    }
                }
                if let Some(remark) = remark {
                    unknown += 1;
                    remarks.push(remark);
                } else {
                    self.forbid(step, chart.nodes[ROOT].process, Some(chart));
                }
            }
        }
    }

    fn forbid(&mut self, step: ForbiddenStep, within: Owner, chart: Option<&Chart>) {
        let side = |state: &Option<String>| state.as_deref().map_or("*".to_owned(), written);
        let mut id = format!("forbid {} -> {}", side(&step.from), side(&step.to));
        let mut keys = json!({ "kind": "never-step" });
        if let Some(event) = &step.event {
            id += &format!(" on {}", written(event));
            keys["event"] = json!(event);
        }
        if let Some(process) = within {
            id += &format!(" in {}", self.sketch.processes[process].name);
        }
        if !self.property_ids.insert((within, id.clone())) {
            return;
        }
        keys["id"] = id.into();
        let mut conditions = Vec::new();
        for (key, state) in [("from", &step.from), ("to", &step.to)] {
            conditions.extend(state.clone().map(|state| (key, vec![Condition::In(state)])));
        }
        // "Nothing leads back to `draft`" is not about the step in which the machine starts there.
        if let (Some(chart), None, None) = (chart, &step.from, &step.event)
            && chart.first_child(ROOT).is_some_and(|first| chart.nodes[first].name == START)
        {
            let others = chart.nodes[1..]
                .iter()
                .filter(|node| node.name != START && Some(&node.name) != step.to.as_ref());
            let others = Vec::from_iter(others.map(|node| Condition::In(node.name.clone())));
            if others.is_empty() {
                return;
            }
            conditions.push(("from", others));
        }
        let content = Content::Other { keys, conditions };
        self.properties.push(Property { content, within, is_own: within.is_some(), span: step.span });
    }
}
