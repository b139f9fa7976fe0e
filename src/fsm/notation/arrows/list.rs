//! The steps of a whole arrow list, and the lines of it that say none.

use std::collections::{HashMap, HashSet};

use super::group::{Group, Known, Name, is_name, key};
use super::layout::Layout;
use super::line::Line;
use super::marks::may_have_arrow;
use super::step::Step;
use crate::fsm::notation::words::{after_word, is_among, lines, lower_words};
use crate::fsm::state_words::sounds_like_state;

/// What people write in brackets for the time before the first state or after the last.
const OUTSIDE: &[&str] = &[
    "none", "nothing", "null", "start", "new", "init", "initial", "create", "created", "end", "terminal",
    "final", "terminal state", "final state", "end state", "initial state",
];
/// A title with one of these, and no word that undoes it, is over steps that cannot happen.
const FORBIDDING: &[&str] = &["invalid", "illegal", "forbidden", "disallowed", "prohibited", "impossible"];

/// What stands at one end of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End<'a> {
    State(&'a str),
    /// Before the first state, or after the last.
    Outside,
    /// Any state. The text may name exceptions.
    Any(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    pub from: End<'a>,
    pub to: End<'a>,
    pub label: &'a str,
    pub is_forbidden: bool,
    pub line: &'a str,
}

#[derive(Default)]
pub(in crate::fsm::notation) struct List<'a> {
    pub(super) edges: Vec<Edge<'a>>,
    /// The texts that have an arrow and are not read as steps.
    pub unread: Vec<&'a str>,
    /// A line that shows it to be a drawing, whose steps are then not all known.
    pub drawn: Option<&'a str>,
    pub(super) guessed_chain: Option<&'a str>,
}

/// Whether a heading or a lead-in announces steps that cannot happen.
pub(in crate::fsm::notation) fn announces_forbidden(title: &str) -> bool {
    let words = lower_words(title);
    let is_denied = |pair: &[String]| {
        ["not", "never"].contains(&&*pair[0])
            && is_among(&pair[1], &["allowed", "permitted", "possible", "valid"])
    };
    let is_allowed = |word: &String| is_among(word, &["valid", "allowed", "legal", "other", "else", "only"]);
    words.windows(2).any(is_denied) && !words.iter().any(|word| is_among(word, &["other", "else", "listed"]))
        || words.iter().any(|word| is_among(word, FORBIDDING)) && !words.iter().any(is_allowed)
}

/// The lines of a text without fences, comments and declarations.
pub(in crate::fsm::notation) fn visible_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    lines(text).map(move |line| {
        let start = line.trim_start_matches(['>', ' ', '\t']);
        let (visible, comment) = line.split_once("<!--").unwrap_or((line, ""));
        let was_in_comment = is_in_comment;
        if was_in_comment || visible.len() < line.len() {
            is_in_comment = !(if was_in_comment { line } else { comment }).contains("-->");
        }
        let is_hidden = was_in_comment
            || start.starts_with("```")
            || start.starts_with("~~~")
            || visible.contains("groundcheck:");
        if is_hidden { &line[..0] } else { visible }
    })
}

impl<'a> List<'a> {
    /// Reads some stretches of a text as one list.
    pub(in crate::fsm::notation) fn read(parts: &[&'a str]) -> Self {
        let parse = |part: &'a str, known: &Known| {
            let visible = visible_lines(part).filter(|line| !line.trim().is_empty());
            Vec::from_iter(visible.map(|line| Line::parse(line, known)))
        };
        // Where a name ends and its remark starts is clearer once the states are known, so lines are read twice.
        let known = surely_states(parts.iter().flat_map(|part| parse(part, &Known::new())));
        let (mut list, mut steps) = (Self::default(), Vec::new());
        for part in parts {
            let mut lines = parse(part, &known);
            for line in lines.iter_mut().filter(|line| line.is_sentence) {
                list.unread.push(line.text);
                line.chains.clear();
            }
            list.unread.extend(lines.iter().flat_map(|line| &line.unread));
            let forbidden = forbidden_lines(&lines);
            let layout = Layout::of(&lines, &known);
            list.drawn = list.drawn.or(layout.drawn);
            list.guessed_chain = list.guessed_chain.or(layout.guessed_chain);
            steps.extend(layout.steps.into_iter().map(|step| Step {
                is_forbidden: step.is_forbidden || forbidden.contains(&step.line.as_ptr()),
                ..step
            }));
        }
        list.add_edges(&steps);
        list.unread.dedup();
        list
    }

    fn add_edges(&mut self, steps: &[Step<'a>]) {
        let style = Style::of(steps);
        for step in steps {
            let edge = |from, to| Edge {
                from,
                to,
                label: step.label,
                is_forbidden: step.is_forbidden,
                line: step.line,
            };
            let Some(to) = style.end(&step.to, false) else {
                self.unread.push(step.line);
                continue;
            };
            if step.from.is_empty() {
                self.edges.push(edge(End::Outside, to));
            }
            for from in &step.from {
                match style.end(from, true) {
                    Some(from) => self.edges.push(edge(from, to)),
                    None => self.unread.push(step.line),
                }
            }
        }
    }

    /// The pairs of states that the list allows a step between.
    pub(in crate::fsm::notation) fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.edges.iter().filter_map(|edge| match (edge.from, edge.to) {
            (End::State(from), End::State(to)) if !edge.is_forbidden => Some((from, to)),
            _ => None,
        })
    }

    /// The names at the ends of all steps, forbidden ones too.
    pub(in crate::fsm::notation) fn names(&self) -> impl Iterator<Item = &'a str> {
        let ends = self.edges.iter().flat_map(|edge| [edge.from, edge.to]);
        ends.filter_map(|end| if let End::State(name) = end { Some(name) } else { None })
    }
}

/// The names that stand alone at the start or the end of a chain, or in several places.
fn surely_states<'a>(lines: impl Iterator<Item = Line<'a>>) -> Known {
    let (mut known, mut seen) = (Known::new(), HashSet::new());
    for chain in lines.filter(|line| !line.is_sentence).flat_map(|line| line.chains) {
        let targets = chain.links.iter().filter_map(|link| link.to.as_ref());
        let groups: Vec<&Group> = chain.first.iter().chain(targets).collect();
        for (position, group) in groups.iter().enumerate().filter(|_| !chain.links.is_empty()) {
            let is_outer = (position == 0 && chain.first.is_some()) || position + 1 == groups.len();
            for name in group.names.iter().filter(|name| is_name(name.text)) {
                let is_plain = name.bracket.is_none() && !name.text.contains(' ');
                if is_outer && (is_plain || position == 0 || !seen.insert(key(name.text))) {
                    known.insert(key(name.text));
                }
            }
        }
    }
    known
}

/// The starts of the lines that stand under a title such as "Invalid transitions:".
fn forbidden_lines(lines: &[Line]) -> HashSet<*const u8> {
    let indentation = |line: &Line| line.text.len() - line.text.trim_start().len();
    let mut forbidden = HashSet::new();
    let mut title: Option<&Line> = None;
    for line in lines {
        // Where the title is itself an item of a list, only the items inside it are under it.
        let is_outside = title.is_some_and(|title| {
            title.is_item && !title.text.starts_with(['#', '|']) && indentation(line) <= indentation(title)
        });
        if is_outside {
            title = None;
        }
        if may_have_arrow(line.text) {
            if title.is_some()
                || announces_forbidden(line.title) && line.title.to_lowercase().contains("transition")
            {
                forbidden.insert(line.text.as_ptr());
            }
        } else if announces_forbidden(line.text)
            && (!line.is_item || line.text.starts_with(['#', '|']) || is_title(line))
        {
            title = Some(line);
        } else if !line.is_item && is_title(line) && lower_words(line.text) != ["examples"] {
            title = None;
        }
    }
    forbidden
}

fn is_title(line: &Line) -> bool {
    line.text.trim_end_matches(['*', ' ']).ends_with(':') || line.text.trim_end().ends_with("**")
}

/// How a list writes its states, by which a name is told from a sentence and from a remark in brackets.
struct Style {
    /// On how many sides of a step each name stands: 1 as a source, 2 as a target, and 3 as both.
    sides: HashMap<String, u8>,
    are_most_one_word: bool,
    are_most_bracketed: bool,
}

impl Style {
    fn of(steps: &[Step]) -> Self {
        let mut sides = HashMap::<String, u8>::new();
        let (mut one_word, mut bracketed) = (0, 0);
        for step in steps {
            for (name, side) in step.from.iter().map(|name| (name, 1)).chain([(&step.to, 2)]) {
                let known_sides = sides.entry(key(name.text)).or_default();
                if *known_sides == 0 {
                    one_word += usize::from(!name.text.contains(' '));
                    bracketed += usize::from(name.bracket.is_some());
                }
                *known_sides |= side;
            }
        }
        let count = sides.len();
        Self { sides, are_most_one_word: 2 * one_word >= count, are_most_bracketed: 2 * bracketed > count }
    }

    /// What a name stands for, or `None` if it is no name.
    fn end<'a>(&self, name: &Name<'a>, is_source: bool) -> Option<End<'a>> {
        let text = name.text;
        let is_on_both_sides = self.sides.get(&key(text)) == Some(&3);
        let is_any = ["any", "all", "every"].iter().any(|word| after_word(text, word).is_some());
        if (text == "*" && name.bracket.is_none()) || is_any {
            return Some(End::Any(if name.remark.is_empty() { text } else { name.remark }));
        }
        let is_aside = name.bracket.is_some() && !self.are_most_bracketed;
        let says_nothing = after_word(text, "no").is_some() || after_word(text, "none").is_some();
        let is_outside = match name.bracket {
            _ if ["*", "∅", "●", "◉"].contains(&text) => true,
            Some(_) if is_aside && is_among(text, OUTSIDE) => true,
            Some(bracket) if is_aside && !is_on_both_sides => {
                says_nothing || !is_name(text) || (is_source && (bracket != '[' || text.contains(' ')))
            }
            _ => !is_source && !is_on_both_sides && (says_nothing || is_among(text, &OUTSIDE[10..15])),
        };
        if is_outside {
            return Some(End::Outside);
        }
        let is_phrase = text.split(' ').skip(1).any(|word| word.starts_with(char::is_lowercase));
        let is_short_state = text.split(' ').count() == 2 && sounds_like_state(text) && !is_source;
        let is_odd = self.are_most_one_word
            && is_phrase
            && !is_on_both_sides
            && !is_short_state
            && name.bracket.is_none();
        if is_name(text) && !is_odd { Some(End::State(text)) } else { None }
    }
}
