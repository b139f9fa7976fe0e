//! The steps of a whole arrow list, and the lines of it that say none.

use std::collections::HashSet;

use super::group::{Group, Known, Name, is_name, is_upper_case, key};
use super::layout::Layout;
use super::line::Line;
use super::marks::may_have_arrow;
use super::step::Step;
use crate::fsm::notation::verdicts::title_forbids;
use crate::fsm::notation::words::{after_word, is_among, lines, lower_words};
use crate::fsm::state_words::{is_listed, sounds_like_state};

/// Brackets show where a name starts and ends, so it may be longer than a bare one.
const MAX_BRACKETED_WORDS: usize = 6;
/// What people write in brackets for the time before the first state, and also without them for that after the last.
const BEFORE: &[&str] =
    &["none", "nothing", "null", "start", "new", "init", "initial", "initial state", "create", "created"];
const AFTER: &[&str] = &["terminal", "final", "terminal state", "final state", "end state"];
const ANY: &str = "any anything all every";
const AFTER_ANY: &str =
    "state states status statuses stage phase other non terminal final active of the above";

/// What stands at one end of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End<'a> {
    State(&'a str),
    /// Before the first state, or after the last.
    Outside,
    /// Any state. The text may name exceptions.
    Any(&'a str),
}

pub(super) struct Edge<'a> {
    pub from: End<'a>,
    pub to: End<'a>,
    pub label: &'a str,
    /// The other texts beside the arrow.
    pub remarks: Vec<&'a str>,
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
    let is_of_rejection =
        ["must be rejected", "of rejected transitions"].iter().any(|words| title.contains(words));
    title_forbids(title).unwrap_or(is_of_rejection)
}

/// Whether a line is a table's heading such as `| From → To | Trigger |`, or the rule under one.
fn is_table_head(line: &str) -> bool {
    let is_rule = line.contains("--")
        && line.matches('|').count() > 2
        && line.chars().all(|mark| "|-: ".contains(mark));
    let names_ends = |cell: &str| may_have_arrow(cell) && lower_words(cell) == ["from", "to"];
    line.starts_with('|') && (is_rule || line.split('|').any(names_ends))
}

/// The lines of a text without fences, comments, declarations and the heads of tables.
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
            || visible.contains("groundcheck:")
            || is_table_head(start);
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
        let (mut list, mut steps, mut has_verticals) = (Self::default(), Vec::new(), false);
        for part in parts {
            let mut lines = parse(part, &known);
            for line in lines.iter_mut().filter(|line| line.is_sentence) {
                list.unread.push(line.text);
                line.chains.clear();
            }
            list.unread.extend(lines.iter().flat_map(|line| &line.unread));
            mark_forbidden(&mut lines);
            let layout = Layout::of(&lines, &known);
            list.drawn = list.drawn.or(layout.drawn);
            list.guessed_chain = list.guessed_chain.or(layout.guessed_chain);
            has_verticals |= layout.has_verticals;
            steps.extend(layout.steps);
        }
        list.add_edges(&steps);
        list.unread.dedup();
        // Where lines hang on each other, one that is not understood puts the rest in doubt.
        if has_verticals {
            list.drawn = list.drawn.or(list.unread.first().copied());
        }
        list
    }

    fn add_edges(&mut self, steps: &[Step<'a>]) {
        let style = Style::of(steps);
        for step in steps {
            let edge = |from, to| Edge {
                from,
                to,
                label: step.label,
                remarks: step.remarks.clone(),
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

    /// Whether it says itself where the machine starts, or has a step from or to any state.
    pub(in crate::fsm::notation) fn has_unnamed_entries(&self) -> bool {
        self.edges.iter().any(|edge| !matches!(edge.from, End::State(_)) || matches!(edge.to, End::Any(_)))
    }

    pub(in crate::fsm::notation) fn only_forbids(&self) -> bool {
        !self.edges.is_empty() && self.edges.iter().all(|edge| edge.is_forbidden)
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
        if chain.links.is_empty() {
            continue;
        }
        let targets = chain.links.iter().filter_map(|link| link.to.as_ref());
        let groups: Vec<&Group> = chain.first.iter().chain(targets).collect();
        for (position, group) in groups.iter().enumerate() {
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

/// Marks the lines that stand under a title such as "Invalid transitions:".
fn mark_forbidden(lines: &mut [Line]) {
    let indentation = |line: &Line| line.text.len() - line.text.trim_start().len();
    // While such a title holds, how far a line must be indented to be under it.
    let mut least_indentation = None;
    for line in lines {
        if least_indentation.is_some_and(|least| indentation(line) < least) {
            least_indentation = None;
        }
        if may_have_arrow(line.text) {
            line.is_forbidden = least_indentation.is_some();
        } else if announces_forbidden(line.text) && (!line.is_item || is_title(line.text)) {
            // Under a title that is itself an item of a list are only the items inside it.
            let is_bullet = line.is_item && !line.text.trim_start().starts_with('#');
            least_indentation = Some(if is_bullet { indentation(line) + 1 } else { 0 });
        } else if !line.is_item && is_title(line.text) && lower_words(line.text) != ["examples"] {
            least_indentation = None;
        }
    }
}

/// Whether a line is a heading, is in bold or ends in a colon.
pub(in crate::fsm::notation) fn is_title(line: &str) -> bool {
    let line = line.trim();
    line.trim_end_matches('*').ends_with([':', '：']) || line.ends_with("**") || line.starts_with('#')
}

/// How a list writes its states, by which a name is told from a sentence and from a remark in brackets.
struct Style {
    /// The keys of the names that arrows both enter and leave.
    on_both_sides: HashSet<String>,
    are_most_one_word: bool,
    are_most_bracketed: bool,
}

impl Style {
    fn of(steps: &[Step]) -> Self {
        let sources = || steps.iter().flat_map(|step| &step.from);
        let targets = || steps.iter().map(|step| &step.to);
        let left = HashSet::<_>::from_iter(sources().map(|name| key(name.text)));
        let all = HashSet::<_>::from_iter(sources().chain(targets()).map(|name| name.text));
        let one_word = all.iter().filter(|name| !name.contains(' ')).count();
        let bracketed = sources().filter(|name| name.bracket.is_some()).count();
        Self {
            on_both_sides: targets().map(|name| key(name.text)).filter(|key| left.contains(key)).collect(),
            are_most_one_word: 2 * one_word >= all.len(),
            are_most_bracketed: 2 * bracketed > sources().count()
                && targets().any(|name| name.bracket.is_some()),
        }
    }

    /// What a name stands for, or `None` if it is no name.
    fn end<'a>(&self, name: &Name<'a>, is_source: bool) -> Option<End<'a>> {
        let text = name.text;
        let is_on_both_sides = self.on_both_sides.contains(&key(text));
        let words = lower_words(text);
        if (text == "*" && name.bracket.is_none()) || words.first().is_some_and(|first| is_listed(first, ANY))
        {
            // "Any finished state" leaves open which are meant.
            let qualifiers = words.iter().skip(1).take_while(|word| !is_listed(word, "except but"));
            let is_clear = qualifiers.into_iter().all(|word| is_listed(word, AFTER_ANY));
            let exceptions = if name.remark.is_empty() { text } else { name.remark };
            return if is_clear { Some(End::Any(exceptions)) } else { None };
        }
        if may_have_arrow(text) {
            return None;
        }
        let is_aside = name.bracket.is_some()
            && (!self.are_most_bracketed || (name.bracket == Some('(') && text == "none"));
        let says_nothing = after_word(text, "no").is_some() || after_word(text, "none").is_some();
        let is_outside = match name.bracket {
            _ if ["*", "∅", "●", "◉"].contains(&text) => true,
            Some(_) if is_aside && (is_among(text, BEFORE) || is_among(text, AFTER) || text == "end") => true,
            Some(bracket) if is_aside && !is_on_both_sides => {
                says_nothing || !is_name(text) || (is_source && (bracket != '[' || text.contains(' ')))
            }
            _ => !is_source && !is_on_both_sides && (says_nothing || is_among(text, AFTER)),
        };
        if is_outside {
            return Some(End::Outside);
        }
        if name.bracket.is_some() {
            let is_short =
                text.split(' ').count() <= MAX_BRACKETED_WORDS && text.contains(char::is_alphanumeric);
            return if is_short { Some(End::State(text)) } else { None };
        }
        // Among names of one word, or names in brackets, a phrase that nothing leads on from is a remark.
        let is_phrase = text.split(' ').skip(1).any(|word| {
            word.starts_with(char::is_lowercase)
                || (is_upper_case(word) && word.len() > 3 && !is_upper_case(text))
        });
        let is_short_state = text.split(' ').count() == 2 && sounds_like_state(text) && !is_source;
        let stands_out = if self.are_most_bracketed {
            !sounds_like_state(text) || is_phrase
        } else {
            self.are_most_one_word && is_phrase && !is_short_state
        };
        if is_name(text) && (is_on_both_sides || !stands_out) { Some(End::State(text)) } else { None }
    }
}
