//! A machine as a notation draws it: states that may be nested or side by side, and the arrows between them.

use super::label::{Action, Label};
use crate::fsm::model::Remark;
use crate::source::Span;

pub(super) type NodeId = usize;

/// The machine itself, which holds all states.
pub(super) const ROOT: NodeId = 0;

#[derive(Default)]
pub(super) struct Chart {
    pub nodes: Vec<Node>,
    /// Of several guarded branches only the first that holds is taken, as in XState.
    pub is_ordered: bool,
    /// Actions that belong to no arrow, such as those in a state's description.
    pub loose_actions: Vec<Action>,
    pub remarks: Vec<Remark>,
}

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    pub parent: NodeId,
    pub children: Vec<NodeId>,
    /// The state inside this one that is entered first. Default: the first child.
    pub initial: Option<NodeId>,
    pub is_parallel: bool,
    /// Entering it finishes its parent.
    pub is_final: bool,
    /// The machine may end in it.
    pub is_terminal: bool,
    pub span: Span,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trigger {
    /// The label's event, or else nothing: it may fire by itself.
    Label,
    /// The label's event, which no other state can take: a timer, or the end of what the state invoked.
    Own,
    /// At once, before any event.
    Always,
    /// At once, when the state has just finished.
    Done,
}

#[derive(Clone)]
pub(super) struct Arrow {
    pub trigger: Trigger,
    pub label: Label,
    /// Empty for an arrow that stays where it is.
    pub targets: Vec<NodeId>,
    /// It leaves its state even for a target inside it.
    pub reenters: bool,
    pub span: Span,
}

impl Arrow {
    pub(super) fn new(label: Label, target: NodeId, span: Span) -> Self {
        Self { trigger: Trigger::Label, label, targets: vec![target], reenters: true, span }
    }
}

impl Chart {
    pub(super) fn new(span: Span) -> Self {
        Self { nodes: vec![Node { span, ..Node::default() }], ..Self::default() }
    }

    /// Adds a state. It is among its parent's children once [`Self::link`] is called.
    pub(super) fn add(&mut self, name: String, parent: NodeId, span: Span) -> NodeId {
        self.nodes.push(Node { name, parent, span, ..Node::default() });
        self.nodes.len() - 1
    }

    pub(super) fn link(&mut self) {
        for id in 1..self.nodes.len() {
            let parent = self.nodes[id].parent;
            self.nodes[parent].children.push(id);
        }
    }

    /// A state's parent, and so on up to the root.
    pub(super) fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| self.nodes[id].parent)).skip(1)
    }

    pub(super) fn is_inside(&self, id: NodeId, outer: NodeId) -> bool {
        self.ancestors(id).any(|ancestor| ancestor == outer)
    }
}
