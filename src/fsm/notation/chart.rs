//! A machine as a notation draws it: states that may be nested or side by side, and the arrows between them.

use super::action::Action;
use super::label::Label;
use crate::fsm::model::Remark;
use crate::source::Span;

pub(super) type NodeId = usize;

/// The position of a `process` among all those of a system.
pub(super) type ProcessId = usize;

/// The machine itself, which holds all states.
pub(super) const ROOT: NodeId = 0;

/// The state that a machine is given if it does something on its way to its initial state.
pub(super) const START: &str = "[start]";

#[derive(Default)]
pub(super) struct Chart {
    pub nodes: Vec<Node>,
    /// Of several guarded branches only the first that holds is taken, as in XState.
    pub is_ordered: bool,
    /// It is drawn in Mermaid, where an arrow should say which state comes first.
    pub is_diagram: bool,
    /// Actions that run on no known occasion, such as those after `do /`.
    pub loose_actions: Vec<Action>,
    pub remarks: Vec<Remark>,
    pub forbidden: Vec<ForbiddenStep>,
    /// The stretch of the document that is about this machine, with the machine itself.
    pub text_beside: std::ops::Range<usize>,
    /// A state of the loop that is inferred to be meant to run for ever.
    pub main_loop: Option<NodeId>,
    /// From each of these places in the text on, a declaration stands in that state or region. Sorted.
    pub scopes: Vec<(u32, NodeId)>,
}

/// A step that the sketch says cannot happen. Names are as it writes them, and `None` stands for any.
#[derive(Clone)]
pub(super) struct ForbiddenStep {
    pub from: Option<String>,
    pub event: Option<String>,
    pub to: Option<String>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// What a diagram shows in place of the name.
    pub title: Option<String>,
    pub parent: NodeId,
    pub children: Vec<NodeId>,
    /// The state inside this one that is entered first. Default: the first child.
    pub initial: Option<NodeId>,
    pub is_parallel: bool,
    /// Entering it finishes its parent.
    pub is_final: bool,
    /// The machine may end in it.
    pub is_terminal: bool,
    /// Where the sketch says in words that no arrow leaves it, without calling it an end.
    pub said_to_have_no_exit: Option<Span>,
    pub span: Span,
    pub arrows: Vec<Arrow>,
    /// What is done on entering it, and on leaving it.
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    /// What the arrow from `[*]` to its initial state does, if that has no state of its own to leave.
    pub start_actions: Vec<Action>,
    /// For a region or the root, the process that it is declared to be.
    pub process: Option<ProcessId>,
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

    /// Whether a node is the top of a machine of its own.
    pub(super) fn is_region(&self, id: NodeId) -> bool {
        id == ROOT || self.nodes[self.nodes[id].parent].is_parallel
    }

    /// The region, or else the root, whose machine a node is part of.
    pub(super) fn region_of(&self, id: NodeId) -> NodeId {
        [id].into_iter().chain(self.ancestors(id)).find(|&outer| self.is_region(outer)).unwrap_or(ROOT)
    }

    pub(super) fn has_regions(&self) -> bool {
        self.nodes.iter().any(|node| node.is_parallel)
    }

    /// The state inside a node that is entered first.
    pub(super) fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id].initial.or(self.nodes[id].children.first().copied())
    }

    /// The state or region in whose braces a place of the text is.
    pub(super) fn scope_at(&self, place: u32) -> NodeId {
        self.scopes[..self.scopes.partition_point(|&(start, _)| start <= place)]
            .last()
            .map_or(ROOT, |&(_, id)| id)
    }

    /// Adds a state to a chart that is linked.
    pub(super) fn add_child(&mut self, name: String, parent: NodeId, span: Span) -> NodeId {
        let id = self.add(name, parent, span);
        self.nodes[parent].children.push(id);
        id
    }

    /// The name of a state that the author did not name, such as `[*]`, inside a scope.
    pub(super) fn pseudo_name(&self, scope: NodeId, name: &str) -> String {
        if scope == ROOT { name.to_owned() } else { format!("{}.{name}", self.nodes[scope].name) }
    }
}
