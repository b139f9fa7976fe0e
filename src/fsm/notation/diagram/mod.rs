//! Builds the chart of a state diagram, whichever language draws it: states with global ids, braces, regions and `[*]`.

mod ends;
mod own_ids;
mod roles;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use self::own_ids::{OwnIds, own_ids};
pub(super) use self::roles::Role;
use super::action::Action;
use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::descriptions::{Origin, describe};
use super::label::{Label, too_deep};
use super::messages::Declared;
use super::remarks::not_held;
use super::words::place;
use crate::limits::MAX_NESTING;
use crate::source::mermaid::shown;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::quoted;

/// How a diagram writes the start and the end.
pub(super) const ENDS: &str = "[*]";

/// Where an arrow comes from, or where it leads.
#[derive(Clone, Copy)]
pub(super) enum Endpoint {
    State(NodeId),
    /// The `[*]` of this state or region.
    Outside(NodeId),
}

/// How strongly a mention says that a state is inside the one whose braces it stands in. Ids are global.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Mention {
    Aside,
    Target,
    Source,
    Placed,
}

impl Mention {
    /// That of an arrow's target, given what the arrow comes from.
    pub(super) fn of_target(source: &str) -> Self {
        if source == ENDS { Self::Placed } else { Self::Target }
    }
}

pub(super) struct Diagram<'a, 'e> {
    text: &'a str,
    declared: &'a Declared,
    pub errors: &'e mut ParseErrors,
    pub chart: Chart,
    /// By id, and by the number that `own_ids` gives it, if any.
    ids: HashMap<(String, Option<usize>), (NodeId, Mention)>,
    mentions: Vec<(String, Span, Mention)>,
    own_ids: OwnIds,
    /// For each open brace, the state or region that takes new states, and where the brace is.
    open: Vec<(NodeId, Span)>,
    starts: HashMap<NodeId, Vec<Arrow>>,
    ends: HashMap<NodeId, NodeId>,
    /// Each arrow to `[*]`, with the state that it leaves. For now, the arrow's target is the scope that it ends.
    endings: Vec<(NodeId, Arrow)>,
    /// The states that are no ordinary ones, each with the place that says so.
    roles: BTreeMap<NodeId, (Role, Span)>,
    /// How many regions each state has that has any.
    region_counts: HashMap<NodeId, usize>,
    /// The lines of each note, with the id of the state that it is on.
    pub notes: Vec<(&'a str, Vec<&'a str>)>,
}

/// The chart of `text[body]`, which `read` goes through. `span` stands for the whole diagram in findings.
pub(super) fn build<'a>(
    text: &'a str,
    (body, span): (Range<usize>, Span),
    declared: &'a Declared,
    errors: &mut ParseErrors,
    read: &dyn Fn(&mut Diagram<'a, '_>),
) -> Chart {
    let processes =
        Vec::from_iter(declared.processes.iter().copied().filter(|&place| body.contains(&(place as usize))));
    let (mut own, mut remarks) = (OwnIds::new(), Vec::new());
    if processes.len() > 1 {
        let mut ignored = ParseErrors::default();
        let mut first = Diagram::new(text, span, declared, &mut ignored);
        read(&mut first);
        (own, remarks) = own_ids(&first.chart, &first.mentions, &processes);
    }
    let mut diagram = Diagram { own_ids: own, ..Diagram::new(text, span, declared, errors) };
    read(&mut diagram);
    diagram.chart.scopes.push((body.end as u32, ROOT));
    let mut chart = diagram.finish();
    chart.remarks.append(&mut remarks);
    chart
}

impl<'a, 'e> Diagram<'a, 'e> {
    pub(super) fn new(
        text: &'a str,
        span: Span,
        declared: &'a Declared,
        errors: &'e mut ParseErrors,
    ) -> Self {
        Self {
            text,
            declared,
            errors,
            chart: Chart { is_diagram: true, scopes: vec![(span.end, ROOT)], ..Chart::new(span) },
            ids: HashMap::new(),
            mentions: Vec::new(),
            own_ids: OwnIds::new(),
            open: vec![(ROOT, span)],
            starts: HashMap::new(),
            ends: HashMap::new(),
            endings: Vec::new(),
            roles: BTreeMap::new(),
            region_counts: HashMap::new(),
            notes: Vec::new(),
        }
    }

    /// Records where the declarations stand that follow a line.
    pub(super) fn mark_scope(&mut self, line: &str) {
        let (place, scope) = (self.span(line).end, self.scope());
        if self.chart.scope_at(place) != scope {
            self.chart.scopes.push((place, scope));
        }
    }

    pub(super) fn span(&self, part: &str) -> Span {
        place(self.text, part).into()
    }

    pub(super) fn scope(&self) -> NodeId {
        self.open[self.open.len() - 1].0
    }

    pub(super) fn add_error(&mut self, part: &str, message: &str, help: &str) {
        let span = self.span(part);
        self.errors.add(|| ParseError::new(span, message, help));
    }

    pub(super) fn add_not_held(&mut self, part: &str, message: String, help: &str) {
        self.chart.remarks.push(not_held(self.span(part), message, help));
    }

    /// Takes the actions from `text`, which is what `written` shows.
    pub(super) fn describe(&mut self, state: Option<NodeId>, text: &str, written: &str, origin: Origin) {
        let line = (text, self.span(written));
        describe(&mut self.chart, state, &[line], origin);
    }

    /// Records what is shown in place of a state's id.
    pub(super) fn set_title(&mut self, state: NodeId, title: &str, written: &str) {
        self.describe(Some(state), title, written, Origin::Title);
        self.chart.nodes[state].title = shown(title).lines().next().map(str::to_owned);
    }

    /// The state with this id, if there is one yet.
    pub(super) fn known(&self, name: &str) -> Option<NodeId> {
        self.ids.get(&(name.to_owned(), None)).map(|&(state, _)| state)
    }

    /// Makes the states that follow a part of `state`.
    pub(super) fn open_brace(&mut self, state: NodeId, brace: &str) {
        let span = self.span(brace);
        let is_too_deep = self.open.len() > MAX_NESTING;
        if is_too_deep {
            self.errors.add(|| too_deep(span));
        }
        self.open.push((if is_too_deep { ROOT } else { state }, span));
    }

    pub(super) fn close_brace(&mut self, brace: &str) {
        if self.open.len() > 1 {
            self.open.pop();
        } else {
            self.add_stray_brace(brace);
        }
    }

    pub(super) fn add_stray_brace(&mut self, brace: &str) {
        let help = "Write `state Name {`, the states inside, and `}`.";
        self.add_error(brace, "this brace belongs to no state", help);
    }

    /// Reads a `--` line. The first one in a state also makes a region of what that state has so far.
    pub(super) fn next_region(&mut self, line: &str) {
        let (mut whole, span) = (self.scope(), self.span(line));
        let outer = self.chart.nodes[whole].parent;
        if whole != ROOT && self.chart.nodes[outer].is_parallel {
            whole = outer;
        } else {
            let first = self.chart.add(format!("{}.1", self.chart.nodes[whole].name), whole, span);
            for node in self.chart.nodes[1..first].iter_mut().filter(|node| node.parent == whole) {
                node.parent = first;
            }
            for (_, arrow) in self.endings.iter_mut().filter(|(_, arrow)| arrow.targets == [whole]) {
                arrow.targets = vec![first];
            }
            for (_, scope) in self.chart.scopes.iter_mut().filter(|(_, scope)| *scope == whole) {
                *scope = first;
            }
            if let Some(starts) = self.starts.remove(&whole) {
                self.starts.insert(first, starts);
            }
            self.chart.nodes[whole].is_parallel = true;
        }
        let number = self.region_counts.entry(whole).or_insert(1);
        *number += 1;
        let region = self.chart.add(format!("{}.{number}", self.chart.nodes[whole].name), whole, span);
        let top = self.open.len() - 1;
        self.open[top].0 = region;
    }

    pub(super) fn label(&mut self, text: &str, span: Span) -> Label {
        Label::parse(text, span, self.declared, self.errors)
    }

    pub(super) fn connect(&mut self, from: Endpoint, to: Endpoint, mut label: Label, span: Span) {
        if matches!(from, Endpoint::Outside(_))
            && let Some(update) = label.doubtful_guard.take()
        {
            // There is nothing to test before the start, so `n = 0` gives the first value.
            label.guard = None;
            label.actions.splice(..0, Action::list(&update, label.guard_span));
        }
        match (from, to) {
            (Endpoint::Outside(scope), to) => {
                let target = match to {
                    Endpoint::State(target) => target,
                    Endpoint::Outside(ended) => self.end_of(ended, span),
                };
                self.starts.entry(scope).or_default().push(Arrow::new(label, target, span));
            }
            (Endpoint::State(source), Endpoint::Outside(scope)) => {
                self.endings.push((source, Arrow::new(label, scope, span)));
            }
            (Endpoint::State(source), Endpoint::State(target)) => {
                self.chart.nodes[source].arrows.push(Arrow::new(label, target, span));
            }
        }
    }

    /// What an id at one end of an arrow stands for.
    pub(super) fn endpoint(&mut self, name: &str, written: &str, mention: Mention) -> Option<Endpoint> {
        if name == ENDS {
            return Some(Endpoint::Outside(self.scope()));
        }
        self.state(name, written, mention).map(Endpoint::State)
    }

    /// The state with this id, which is put inside `outer` if it is new.
    pub(super) fn state_in(&mut self, outer: NodeId, name: &str, written: &str) -> NodeId {
        self.known(name).unwrap_or_else(|| {
            let state = self.chart.add(name.to_owned(), outer, self.span(written));
            self.ids.insert((name.to_owned(), None), (state, Mention::Placed));
            state
        })
    }

    /// The state with this id. `written` is the part of the text that names it.
    pub(super) fn state(&mut self, name: &str, written: &str, mention: Mention) -> Option<NodeId> {
        let (scope, span) = (self.scope(), self.span(written));
        if name.is_empty() {
            self.add_error(
                written,
                "a state's name is missing here",
                "Write an arrow as `From --> To : event`.",
            );
            return None;
        }
        // At the top, a mention says little: arrows between nested states are often written there.
        let mention = if scope == ROOT && mention == Mention::Source { Mention::Target } else { mention };
        let mention = if scope != ROOT && mention == Mention::Aside { Mention::Source } else { mention };
        self.mentions.push((name.to_owned(), span, mention));
        let key = (name.to_owned(), self.own_ids.get(&span.start).copied());
        let Some(&(id, known)) = self.ids.get(&key) else {
            let id = self.chart.add(name.to_owned(), scope, span);
            self.ids.insert(key, (id, mention));
            return Some(id);
        };
        let owner = self.chart.nodes[id].parent;
        let is_placed_twice = mention == Mention::Placed && known == Mention::Placed && owner != scope;
        let moves = if is_placed_twice {
            self.chart.is_inside(scope, owner)
        } else {
            mention > known && !self.chart.is_inside(owner, scope)
        };
        if scope != id && !self.chart.is_inside(scope, id) && moves {
            self.chart.nodes[id].parent = scope;
            self.ids.insert(key, (id, mention));
        } else if is_placed_twice && !self.chart.is_inside(id, scope) {
            let message = format!(
                "{} is inside two states, but an id stands for one state in the whole diagram",
                quoted(name)
            );
            self.add_error(
                written,
                &message,
                "Give this one another id. `state \"Title\" as id` keeps its title.",
            );
        }
        Some(id)
    }
}
