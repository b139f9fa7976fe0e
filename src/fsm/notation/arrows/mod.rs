//! An arrow list, such as `draft → sent → paid`, as a chart.
//!
//! Each line is divided into [`tokens`] and read as chains ([`line`]). [`layout`] ties the lines together, [`step`]
//! gives each arrow its label, and [`list`] tells states from prose.

mod columns;
mod forbidden;
mod group;
mod layout;
mod line;
mod list;
mod marks;
mod step;
mod tokens;

use std::collections::{HashMap, HashSet};

pub(super) use self::forbidden::forbid;
pub(super) use self::group::key;
use self::group::{Known, is_constant};
use self::line::Line;
use self::list::{Edge, End};
pub(super) use self::list::{List, announces_forbidden, is_title, visible_lines};
pub(super) use self::marks::may_have_arrow;
use super::chart::{Arrow, Chart, NodeId, ROOT, START};
use super::descriptions::{Origin, describe};
use super::label::Label;
use super::messages::Declared;
use super::remarks::{inferred, not_held};
use super::words::{inside, is_word_character, name, place};
use crate::fsm::state_words::{ending, is_description, is_trouble};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::{quoted, thousands};

/// How many transitions the arrows from any state may imply in all.
const MAX_IMPLIED: usize = 100_000;

/// What the search for machines needs to know of one line.
pub(super) struct Outline<'a> {
    /// What stands before a colon at its start.
    pub title: &'a str,
    pub arrows: usize,
    /// It goes on from a line above.
    pub continues: bool,
    pub is_item: bool,
    pub is_sentence: bool,
}

pub(super) fn outline(text: &str) -> Outline<'_> {
    let line = Line::parse(text, &Known::new());
    let Line { title, is_item, is_sentence, .. } = line;
    Outline { title, arrows: line.arrows(), continues: line.continues(), is_item, is_sentence }
}

struct Builder<'a> {
    text: &'a str,
    declared: &'a Declared,
    errors: &'a mut ParseErrors,
    chart: Chart,
    ids: HashMap<String, NodeId>,
}

/// `parts` are the stretches of `text` that make up the list.
pub(super) fn read(text: &str, parts: &[&str], declared: &Declared, errors: &mut ParseErrors) -> Chart {
    let list = List::read(parts);
    let first_line = list.edges.first().map_or(parts[0], |edge| edge.line);
    let chart = Chart::new(place(text, first_line.trim()).into());
    let mut this = Builder { text, declared, errors, chart, ids: HashMap::new() };
    let allowed = Vec::from_iter(list.edges.iter().filter(|edge| !edge.is_forbidden));
    for end in allowed.iter().flat_map(|edge| [edge.from, edge.to]) {
        if let End::State(name) = end {
            this.state(name);
        }
    }
    let arrows = this.arrows(&allowed);
    this.add_arrows(arrows);
    this.choose_start(&allowed);
    forbid(text, &list, &mut this.chart);
    this.add_remarks(&list);
    this.mark_outcomes(&allowed);
    this.chart.link();
    this.chart
}

/// An arrow between two states, before it has its label.
struct Drawn<'a> {
    from: NodeId,
    to: NodeId,
    edge: &'a Edge<'a>,
}

impl Builder<'_> {
    fn span(&self, part: &str) -> Span {
        place(self.text, part.trim()).into()
    }

    fn state(&mut self, written: &str) -> NodeId {
        let span = self.span(written);
        *self.ids.entry(key(written)).or_insert_with(|| self.chart.add(name(written), ROOT, span))
    }

    /// The arrows between states, with one from each state for an arrow from any.
    fn arrows<'a>(&mut self, edges: &[&'a Edge<'a>]) -> Vec<Drawn<'a>> {
        let mut all = Vec::new();
        for &edge in edges {
            match (edge.from, edge.to) {
                (End::State(from), End::State(to)) => {
                    all.push(Drawn { from: self.state(from), to: self.state(to), edge });
                }
                (End::State(from), End::Outside) => {
                    let from = self.state(from);
                    self.chart.nodes[from].is_terminal = true;
                }
                _ => {}
            }
        }
        let has_way_out = HashSet::<_>::from_iter(all.iter().map(|drawn| drawn.from));
        let mut implied = 0;
        for &edge in edges {
            let (exceptions, named, is_from_any) = match (edge.from, edge.to) {
                (End::Any(exceptions), End::State(to)) => (exceptions, self.state(to), true),
                (End::State(from), End::Any(exceptions)) => (exceptions, self.state(from), false),
                _ => continue,
            };
            implied += self.chart.nodes.len();
            if implied > MAX_IMPLIED {
                let message = format!(
                    "the arrows from any state imply over {} transitions",
                    thousands(MAX_IMPLIED as u64)
                );
                let span = self.span(edge.line);
                self.errors.add(|| ParseError::new(span, message, "Name the states that each arrow leaves."));
                break;
            }
            let excepted = Vec::from_iter(words_in(exceptions).map(key));
            for (other, node) in self.chart.nodes.iter().enumerate().skip(1) {
                // An ending is left by such an arrow only if that starts the machine again.
                let is_end =
                    node.is_terminal || (!has_way_out.contains(&other) && ending(&node.name).is_some());
                let is_left_out =
                    is_from_any && is_end && (node.is_terminal || !has_way_out.contains(&named));
                if other != named && !is_left_out && !excepted.contains(&key(&node.name)) {
                    let (from, to) = if is_from_any { (other, named) } else { (named, other) };
                    all.push(Drawn { from, to, edge });
                }
            }
        }
        all
    }

    /// Adds each arrow once, though a list often shows it in several chains and again with its label.
    fn add_arrows(&mut self, arrows: Vec<Drawn>) {
        let is_labelled = |drawn: &&Drawn| !drawn.edge.label.is_empty();
        let labelled =
            HashSet::<_>::from_iter(arrows.iter().filter(is_labelled).map(|drawn| (drawn.from, drawn.to)));
        let mut seen = HashSet::new();
        // For a state and a label, the line of the first arrow that has them.
        let mut first_lines = HashMap::new();
        for Drawn { from, to, edge } in arrows {
            let is_shown_again = edge.label.is_empty() && labelled.contains(&(from, to));
            if is_shown_again || !seen.insert((from, to, edge.label, &edge.remarks)) {
                continue;
            }
            let span = self.span(edge.line);
            let mut label = self.label(edge, span);
            // Two arrows that say "by an admin" are two things that an admin may do, and not one event.
            if let Some(event) = &mut label.event
                && label.guard.is_none()
                && let Some(line) = first_lines.insert((from, event.clone()), edge.line)
                && (is_description(event) || line == edge.line)
            {
                *event += &format!(" (to {})", self.chart.nodes[to].name);
            }
            self.chart.nodes[from].arrows.push(Arrow::new(label, to, span));
        }
    }

    fn label(&mut self, edge: &Edge, span: Span) -> Label {
        let plain = edge.label.replace('`', "").replace("**", "");
        let mut plain = inside(plain.trim(), ['(', ')']).unwrap_or(plain.trim()).to_owned();
        for &remark in &edge.remarks {
            if remark.starts_with(['[', '/']) {
                // As in `a --fail--> b [tries < 3]`.
                plain = format!("{plain} {remark}");
            } else if plain.starts_with('[') && plain.ends_with(']') {
                // As in `a → b [tries < 3]: fail / tries++`.
                plain = remark.split_once(" / ").map_or(format!("{remark} {plain}"), |(event, updates)| {
                    format!("{event} {plain} / {updates}")
                });
            } else {
                describe(&mut self.chart, None, &[(remark, span)], Origin::Note);
            }
        }
        let plain = plain.as_str();
        let label = Label::parse(plain, span, self.declared, self.errors);
        if label.doubtful_guard.is_none() {
            return label;
        }
        // In a list, `(used = true)` is a remark on the step more often than a guard.
        let mut label = Label::default();
        label.set_event(plain);
        label
    }

    /// The machine starts where the list says, or else in its first state that no arrow enters, or else in its first.
    fn choose_start(&mut self, edges: &[&Edge]) {
        let mut starts = Vec::<(NodeId, Span)>::new();
        let mut is_start = HashSet::new();
        for edge in edges {
            if let (End::Outside, End::State(to)) = (edge.from, edge.to)
                && is_start.insert(self.state(to))
            {
                starts.push((self.state(to), self.span(edge.line)));
            }
        }
        if let [(_, span), _, ..] = starts[..] {
            let start = self.chart.add(START.to_owned(), ROOT, span);
            let arrows = starts.into_iter().map(|(to, span)| Arrow::new(Label::default(), to, span));
            self.chart.nodes[start].arrows = arrows.collect();
            self.chart.nodes[ROOT].initial = Some(start);
            return;
        }
        let nodes = &self.chart.nodes;
        let entered =
            HashSet::<_>::from_iter(nodes.iter().flat_map(|node| &node.arrows).map(|arrow| arrow.targets[0]));
        let reach = |start: NodeId| {
            let (mut reached, mut open) = (HashSet::from([start]), vec![start]);
            while let Some(state) = open.pop() {
                open.extend(
                    nodes[state].arrows.iter().map(|arrow| arrow.targets[0]).filter(|&to| reached.insert(to)),
                );
            }
            reached.len()
        };
        let never_entered = (1..nodes.len()).find(|state| !entered.contains(state));
        let inferred = never_entered.filter(|&state| reach(state) > reach(1));
        self.chart.nodes[ROOT].initial = starts.first().map(|&(state, _)| state).or(inferred);
    }

    /// A list starts with its main course, so the state in which that stops is likely an end. So are all the leaves
    /// of a list that is one line or one choice, since it says little but where the machine ends.
    fn mark_outcomes(&mut self, edges: &[&Edge]) {
        let nodes = &self.chart.nodes;
        let (mut leaves, others): (Vec<NodeId>, Vec<_>) =
            (1..nodes.len()).partition(|&state| nodes[state].arrows.is_empty());
        let on_first_line =
            edges.iter().take_while(|edge| edge.line.as_ptr() == edges[0].line.as_ptr()).count();
        let targets =
            |state: NodeId| HashSet::<_>::from_iter(nodes[state].arrows.iter().map(|arrow| arrow.targets[0]));
        let is_straight = others.iter().all(|&state| targets(state).len() == 1);
        // In a longer list, the way back from a failure may have been forgotten.
        if on_first_line < edges.len() {
            leaves.retain(|&leaf| !is_trouble(&nodes[leaf].name));
        }
        if is_straight || others.len() == 1 || on_first_line == edges.len() {
            self.chart.likely_ends = leaves;
        } else if let [_, .., &Edge { to: End::State(last), .. }] = edges[..on_first_line] {
            self.chart.likely_ends =
                leaves.into_iter().filter(|&leaf| self.ids.get(&key(last)) == Some(&leaf)).collect();
        }
    }

    fn add_remarks(&mut self, list: &List) {
        for &unread in &list.unread {
            // In a remark such as "clicks Save → a toast", the arrow is not about the machine.
            let is_state = |word: &str| self.ids.contains_key(&key(word));
            let beside_arrows = Vec::from_iter(tokens::words_beside_arrows(unread));
            if beside_arrows.iter().any(|word| is_state(word) || is_constant(word) && ending(word).is_some())
            {
                let message = "this has an arrow and names a state, and is not read as a step".to_owned();
                let help = format!("If it is one, write it as {}.", quoted("from → to: event"));
                self.chart.remarks.push(not_held(self.span(unread), message, &help));
                // The line may be the way out of a state that it names, so that is no sure dead end.
                for &state in beside_arrows.iter().filter_map(|word| self.ids.get(&key(word))) {
                    self.chart.open_ended.push(state);
                }
            } else if self.text[..place(self.text, unread).start].ends_with('\n') {
                let message =
                    "this line names no state beside its arrow, and is taken as a remark".to_owned();
                self.chart.remarks.push(inferred(
                    self.span(unread),
                    message,
                    "If it is a step, give its states short names.",
                ));
            }
        }
        if let Some(line) = list.guessed_chain {
            let message = "this arrow is taken to go on from the line above it".to_owned();
            let help = "If each arrow leaves the state at the top, start it with `├→` or name that state.";
            self.chart.remarks.push(inferred(self.span(line), message, help));
        }
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| !is_word_character(mark) && mark != '-').filter(|word| !word.is_empty())
}
