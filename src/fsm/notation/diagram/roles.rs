//! The states that are no ordinary ones, such as `<<choice>>`.

use super::{Diagram, Endpoint};
use crate::fsm::notation::chart::NodeId;
use crate::fsm::notation::label::Label;
use crate::fsm::notation::remarks::not_held;
use crate::source::Span;
use crate::util::wording::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm::notation) enum Role {
    Choice,
    /// A fork or a join.
    Bar,
    Start,
    End,
    History,
    DeepHistory,
}

impl Role {
    /// The role that a stereotype gives. Any other only styles its state, or makes it a point to pass through.
    pub(in crate::fsm::notation) fn of_stereotype(name: &str) -> Option<Self> {
        match &*name.trim().to_lowercase() {
            "choice" | "junction" => Some(Self::Choice),
            "fork" | "join" => Some(Self::Bar),
            "start" => Some(Self::Start),
            "end" => Some(Self::End),
            "history" => Some(Self::History),
            "history*" => Some(Self::DeepHistory),
            _ => None,
        }
    }
}

impl Diagram<'_, '_> {
    pub(in crate::fsm::notation) fn set_role(&mut self, state: NodeId, role: Role, span: Span) {
        self.roles.entry(state).or_insert((role, span));
    }

    /// Applies all roles but that of a choice, once it is known which state is inside which.
    pub(super) fn apply_roles(&mut self) {
        for (state, (role, span)) in self.roles.clone() {
            let (name, parent) = (quoted(&self.chart.nodes[state].name), self.chart.nodes[state].parent);
            let has_arrows = !self.chart.nodes[state].arrows.is_empty();
            match role {
                Role::Choice => {}
                Role::Bar => {
                    let message = format!(
                        "{name} starts or joins branches that run side by side, and they are checked one at a time"
                    );
                    let help =
                        "To have them checked together, draw them as regions of one state, divided by `--`.";
                    self.chart.remarks.push(not_held(span, message, help));
                }
                Role::Start if self.starts.contains_key(&parent) => {}
                Role::Start => {
                    self.connect(Endpoint::Outside(parent), Endpoint::State(state), Label::default(), span);
                }
                Role::End if has_arrows => self.chart.nodes[state].is_terminal = true,
                Role::End => self.chart.nodes[state].is_final = true,
                Role::History | Role::DeepHistory => {
                    let message =
                        format!("{name} is a history state, and is taken to lead to the first state");
                    self.chart.remarks.push(not_held(
                        span,
                        message,
                        "Draw an arrow to each state that it may resume.",
                    ));
                    if !has_arrows {
                        self.connect(Endpoint::State(state), Endpoint::State(parent), Label::default(), span);
                    }
                }
            }
        }
    }

    /// The words on the arrows out of a choice are conditions, and no events.
    pub(super) fn make_guards_of_choices(&mut self) {
        for (&state, &(role, _)) in &self.roles {
            if role == Role::Choice {
                for arrow in &mut self.chart.nodes[state].arrows {
                    arrow.label.event_as_guard(self.errors);
                }
            }
        }
    }
}
