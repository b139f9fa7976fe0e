//! Work items: where a piece of work stands. They cite nothing.

use super::audit::Audit;
use super::context::{WorkItem, merge};
use super::details::WorkOutcome;
use super::rule::Rule;
use super::store::Change;
use crate::source::Node;
use crate::util::secrets::masked;
use crate::util::time::Time;
use crate::util::wording::{listed, quoted};

impl Audit<'_> {
    pub(super) fn check_work(&mut self, record: &Node, changes: &mut Vec<Change>) -> Vec<WorkOutcome> {
        let Some(work) = record.get("work") else { return Vec::new() };
        if self.context.auto && record.items_at("units").is_empty() {
            let message = "the run is automatic, and the record has work but no unit".to_owned();
            self.refuse(
                Rule::NothingNew,
                work.span,
                message,
                "Leave `work` out, or add what the new messages say.",
            );
        }
        let mut outcomes: Vec<WorkOutcome> = Vec::new();
        for node in if work.items().is_empty() { std::slice::from_ref(work) } else { work.items() } {
            let key = node.text_at("key").unwrap_or_default().to_owned();
            if outcomes.iter().any(|earlier| earlier.key == key) {
                self.refuse(
                    Rule::DuplicateWork,
                    node.span_at("key"),
                    format!("the work `{key}` is listed twice"),
                    "Merge the two.",
                );
            }
            let (outcome, item) = self.apply_work_item(node);
            if let Some(item) = item {
                // A log's start time can be any string, and the store accepts only a valid time.
                let started =
                    self.context.session_started_at.clone().filter(|time| Time::parse(time).is_some());
                let item = WorkItem { session_started_at: started, ..item };
                changes.push(Change::Work(item.clone()));
                merge(&mut self.context.work, [item], |item| &item.key);
            }
            outcomes.push(WorkOutcome { key, outcome: outcome.to_owned() });
        }
        outcomes
    }

    /// The outcome, and the item if it is to be written.
    fn apply_work_item(&mut self, node: &Node) -> (&'static str, Option<WorkItem>) {
        let mut given = WorkItem::read(node);
        let texts = [&mut given.title, &mut given.goal, &mut given.current].into_iter().flatten();
        for text in texts.chain(&mut given.next) {
            *text = masked(text);
        }
        let Some(saved) = self.context.work.iter().find(|item| item.key == given.key).cloned() else {
            let absent: Vec<String> = ["title", "goal", "current", "status"]
                .into_iter()
                .filter(|key| node.get(key).is_none())
                .map(quoted)
                .collect();
            if !absent.is_empty() {
                let message =
                    format!("the work `{}` is new, so it needs {}", given.key, listed(absent, "and"));
                self.refuse(
                    Rule::NewWork,
                    node.span_at("key"),
                    message,
                    "Add them, or use the key of a saved item.",
                );
            }
            return ("created", Some(given));
        };
        let [this_session, last_writer] = [&self.context.session_started_at, &saved.session_started_at]
            .map(|time| Time::parse(time.as_deref()?));
        let item = WorkItem {
            title: given.title.or(saved.title.clone()),
            goal: given.goal.or(saved.goal.clone()),
            current: given.current.or(saved.current.clone()),
            status: given.status.or(saved.status.clone()),
            next: if node.get("next").is_some() { given.next } else { saved.next.clone() },
            ..saved.clone()
        };
        let has_only_key = node.members().count() == 1;
        if has_only_key {
            ("unchanged", None)
        } else if this_session.is_some() && last_writer > this_session {
            ("skipped", None)
        } else if item == saved {
            ("confirmed", Some(item))
        } else {
            ("updated", Some(item))
        }
    }
}
