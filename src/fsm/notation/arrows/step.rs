//! The steps of one chain: which of its parts are states, which are labels, and what is forbidden.

use super::group::{Group, Known, Name, is_constant, key};
use super::line::{Chain, Line};
use super::marks::Direction;
use crate::fsm::notation::words::{after_word, is_among, lower_words};
use crate::fsm::state_words::{Ending, ending, sounds_like_state};

const CROSSES: [char; 6] = ['❌', '✗', '✘', '🚫', '⛔', '✖'];
/// A remark that starts with one of these says that its step cannot happen.
const FORBIDDING: &[&str] = &[
    "not allowed", "not permitted", "not possible", "not supported", "not valid", "forbidden", "disallowed",
    "prohibited", "illegal transition", "invalid transition", "never allowed", "must not happen",
];
/// These say so only by themselves, since "invalid token" is an event.
const FORBIDDING_ALONE: &[&str] = &["invalid", "illegal", "never", "impossible"];

#[derive(Clone)]
pub(super) struct Step<'a> {
    /// Empty for a chain that starts with an arrow and has nothing above it.
    pub from: Vec<Name<'a>>,
    pub to: Name<'a>,
    pub label: &'a str,
    pub is_forbidden: bool,
    /// The line on which the step ends.
    pub line: &'a str,
}

/// Whether a remark, a title or a heading says that steps cannot happen.
pub(in crate::fsm::notation) fn forbids(text: &str) -> bool {
    let words = lower_words(text);
    let phrase = words.join(" ");
    FORBIDDING.iter().any(|start| phrase.starts_with(start)) || is_among(&phrase, FORBIDDING_ALONE)
}

fn is_crossed_out(line: &Line, chain: &Chain, to: &Name) -> bool {
    // A cross may also decorate a state such as `failed`.
    let is_decoration = ending(to.text).is_some_and(|ending| ending != Ending::Completion)
        && !line
            .text
            .trim_start_matches(|mark: char| !mark.is_alphabetic() && !CROSSES.contains(&mark))
            .starts_with(CROSSES);
    (line.text.contains(CROSSES) && !is_decoration && chain.links.len() == 1)
        || line.text.contains("~~`")
        || line.text.trim_start_matches(['-', '*', ' ']).starts_with("~~")
}

/// What a part in the middle of a chain is.
#[derive(PartialEq, Eq)]
enum Role {
    State,
    /// As in `Draft → [submit] → Review`.
    Label,
    /// As in `SENT → (OVERDUE) → PAID`: a state that may be left out.
    Optional,
}

fn role(before: &Name, own: &Group, after: &Name, known: &Known) -> Role {
    let [name] = own.names[..] else { return Role::State };
    let neighbours = [before, after];
    let is_like_neighbours = neighbours.iter().all(|other| other.bracket == name.bracket);
    if let Some(bracket) = name.bracket {
        let are_constants =
            is_constant(name.text) && is_constant(after.text) && !name.text.contains(char::is_lowercase);
        return match (is_like_neighbours, known.contains(&key(name.text))) {
            (true, _) => Role::State,
            (false, true) if bracket == '(' => Role::Optional,
            (false, true) => Role::State,
            (false, false) if are_constants && bracket == '(' && sounds_like_state(name.text) => {
                Role::Optional
            }
            (false, false) => Role::Label,
        };
    }
    let is_upper = |name: &Name| is_constant(name.text) && !name.text.contains(char::is_lowercase);
    let stands_out = neighbours.iter().all(|other| is_upper(other)) && name.text.contains(char::is_lowercase)
        || neighbours.iter().all(|other| other.bracket == Some('['))
            && (name.text.contains(' ') || !sounds_like_state(name.text));
    let is_call = name.text.ends_with("()");
    if is_call || (stands_out && !known.contains(&key(name.text))) { Role::Label } else { Role::State }
}

/// A group of states on a line, which a later line may go on from.
#[derive(Clone)]
pub(super) struct Placed<'a> {
    pub names: Vec<Name<'a>>,
    pub column: usize,
    pub end: usize,
    /// The column of the arrow that leaves it.
    pub arrow: Option<usize>,
}

impl<'a> Placed<'a> {
    pub(super) fn of(group: &Group<'a>) -> Self {
        Self { names: group.names.clone(), column: group.column, end: group.end, arrow: None }
    }
}

/// Adds the steps of a chain that starts in `first`, and gives the places of its states.
pub(super) fn add_steps<'a>(
    steps: &mut Vec<Step<'a>>,
    (line, chain): (&Line<'a>, &Chain<'a>),
    first: Placed<'a>,
    known: &Known,
) -> Vec<Placed<'a>> {
    let mut sources = first.names.clone();
    let mut row = vec![first];
    // A label that stands between two arrows, or else after the first state.
    let mut earlier_label =
        chain.first.as_ref().and_then(|first| first.names.last()).map_or("", |name| name.remark);
    let mut has_own_label = false;
    for (position, link) in chain.links.iter().enumerate() {
        if let Some(last) = row.last_mut() {
            last.arrow.get_or_insert(link.column);
        }
        let Some(to) = &link.to else { break };
        let next = chain.links.get(position + 1).and_then(|next| next.to.as_ref());
        let role = match (sources.first(), next) {
            (Some(before), Some(next)) => role(before, to, &next.names[0], known),
            _ => Role::State,
        };
        if role == Role::Label {
            (earlier_label, has_own_label) = (to.names[0].text, true);
            continue;
        }
        let comment = if next.is_none() { chain.comment } else { "" };
        let title = if line.arrows() == 1 { line.title } else { "" };
        for name in &to.names {
            let own_label = if has_own_label { earlier_label } else { "" };
            let labels = [link.arrow.label, own_label, to.label, name.remark, comment, earlier_label, title];
            let is_forbidden = link.arrow.direction == Direction::Forbidden
                || labels.into_iter().chain([line.title]).any(forbids)
                || is_crossed_out(line, chain, name);
            let label = best_label(labels);
            let to = Name { bracket: if role == Role::Optional { None } else { name.bracket }, ..*name };
            let step = Step { from: sources.clone(), to, label, is_forbidden, line: line.text };
            add_in_direction(steps, step, link.arrow.direction);
        }
        if role != Role::Optional {
            sources.clear();
        }
        sources.extend(to.names.iter().map(|name| Name { remark: "", ..*name }));
        (earlier_label, has_own_label) = ("", false);
        row.push(Placed::of(to));
    }
    row
}

fn add_in_direction<'a>(steps: &mut Vec<Step<'a>>, step: Step<'a>, direction: Direction) {
    if matches!(direction, Direction::Backward | Direction::Both) {
        steps.extend(step.from.iter().map(|&to| Step { from: vec![step.to], to, ..step.clone() }));
    }
    if direction != Direction::Backward {
        steps.push(step);
    }
}

/// The first of the texts beside an arrow that says more than that a state is the first or the last.
fn best_label<'a>(labels: impl IntoIterator<Item = &'a str>) -> &'a str {
    const ABOUT_STATE: &[&str] = &["terminal", "final", "end", "initial", "default", "state", "status"];
    let trimmed = |label: &'a str| {
        let label = label.trim_start_matches([':', '：', '—', '–', '-', '#', '/', ',', ' ', '`', '*', '.']);
        let label = label.trim_end_matches(['.', ':', '。', ',', ';', ' ', '*']);
        after_word(label, "on").filter(|event| !event.is_empty()).unwrap_or(label)
    };
    let says_more = |label: &&str| lower_words(label).iter().any(|word| !is_among(word, ABOUT_STATE));
    labels.into_iter().map(trimmed).find(says_more).unwrap_or_default()
}
