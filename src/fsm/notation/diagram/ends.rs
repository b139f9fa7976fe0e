//! Completes a diagram's chart with what needs all of its lines, such as the states for `[*]`.

use super::{Diagram, ENDS};
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::chart::{Chart, NodeId, ROOT, START};
use crate::fsm::notation::descriptions::{Origin, describe};
use crate::fsm::notation::label::too_deep;
use crate::fsm::notation::remarks::inferred;
use crate::limits::MAX_NESTING;
use crate::source::{ParseError, Span};
use crate::util::wording::quoted;

impl Diagram<'_, '_> {
    fn pseudo_state(&mut self, scope: NodeId, name: &str, span: Span) -> NodeId {
        self.chart.add(self.chart.pseudo_name(scope, name), scope, span)
    }

    pub(super) fn end_of(&mut self, scope: NodeId, span: Span) -> NodeId {
        self.ends.get(&scope).copied().unwrap_or_else(|| {
            let end = self.pseudo_state(scope, ENDS, span);
            self.chart.nodes[end].is_final = true;
            self.ends.insert(scope, end);
            end
        })
    }

    pub(in crate::fsm::notation) fn finish(mut self) -> Chart {
        for &(_, span) in &self.open[1..] {
            self.errors.add(|| {
                ParseError::new(span, "this brace is never closed", "End the state with a line `}`.")
            });
        }
        for (id, lines) in std::mem::take(&mut self.notes) {
            // An id that several processes have does not say which state the note is on.
            let is_shared =
                !self.own_ids.is_empty() && self.ids.keys().any(|(other, own)| other == id && own.is_some());
            let state = if is_shared { None } else { self.known(id) };
            let lines = Vec::from_iter(lines.into_iter().map(|line| (line, self.span(line))));
            describe(&mut self.chart, state, &lines, Origin::Note);
        }
        self.apply_roles();
        let mut is_outer = vec![false; self.chart.nodes.len()];
        for node in &self.chart.nodes {
            is_outer[node.parent] = true;
        }
        for (source, mut arrow) in std::mem::take(&mut self.endings) {
            // Exit actions need a step to run in.
            let needs_step = self.chart.nodes[source].exit.iter().any(|action| action.update.is_some());
            if arrow.label.is_bare() && arrow.targets == [ROOT] && !is_outer[source] && !needs_step {
                self.chart.nodes[source].is_terminal = true;
            } else {
                arrow.targets = vec![self.end_of(arrow.targets[0], arrow.span)];
                self.chart.nodes[source].arrows.push(arrow);
            }
        }
        // Where nothing follows the end of a nested state, that is the end of the machine.
        for end in 1..self.chart.nodes.len() {
            if self.chart.nodes[end].is_final {
                let leads_on = |outer: NodeId| !self.chart.nodes[outer].arrows.is_empty();
                let is_last = !self.chart.ancestors(end).any(leads_on);
                self.chart.nodes[end].is_terminal = is_last;
            }
        }
        self.make_guards_of_choices();
        for scope in 0..self.chart.nodes.len() {
            self.start(scope);
        }
        let deepest =
            (0..self.chart.nodes.len()).find(|&id| self.chart.ancestors(id).nth(MAX_NESTING).is_some());
        if let Some(id) = deepest {
            self.errors.add(|| too_deep(self.chart.nodes[id].span));
        }
        self.chart.link();
        self.chart
    }

    /// Sets a scope's initial state. Several first arrows, or one that does something, get a state of their
    /// own to leave.
    fn start(&mut self, scope: NodeId) {
        let Some(arrows) = self.starts.remove(&scope) else { return };
        let (first, target) = (&arrows[0], arrows[0].targets[0]);
        let is_plain = arrows.len() == 1
            && first.label.guard.is_none()
            && first.label.receive.is_none()
            && !first.label.actions.iter().any(|action| matches!(action.update, Some(Update::Constant(..))));
        self.chart.nodes[scope].initial = Some(if is_plain && self.chart.is_inside(target, scope) {
            if let Some(event) = &first.label.event {
                describe(&mut self.chart, None, &[(event, first.span)], Origin::Description);
            }
            if let Some(event) = &first.label.event
                && scope == ROOT
            {
                let message = format!(
                    "the machine starts in {}, so {} is not one of its events",
                    quoted(&self.chart.nodes[target].name),
                    quoted(event)
                );
                let help = "If a property needs it, draw a state before it.";
                self.chart.remarks.push(inferred(first.span, message, help));
            }
            let actions =
                first.label.actions.iter().map(|action| Action { is_aside: true, ..action.clone() });
            self.chart.nodes[scope].start_actions = actions.collect();
            target
        } else {
            let start = self.pseudo_state(scope, START, first.span);
            self.chart.nodes[start].arrows = arrows;
            start
        });
    }
}
