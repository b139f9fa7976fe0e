//! The steps of one chain: which of its parts are states, which are labels, and what is forbidden.

use super::group::{Group, Known, Name, is_upper_case, key};
use super::line::{Chain, Line};
use super::list::announces_forbidden;
use super::marks::Direction;
use crate::fsm::notation::verdicts::note_forbids;
use crate::fsm::notation::words::{after_word, is_among, lower_words};
use crate::fsm::state_words::{Ending, ending, is_listed, sounds_like_state};

const CROSSES: [char; 6] = ['❌', '✗', '✘', '🚫', '⛔', '✖'];
const VERBS: &str = "submit resubmit approve reject accept decline cancel confirm create delete publish pause resume \
    send pay click";
/// Words that are about a state or the whole machine, and name no event.
const ABOUT_STATE: &[&str] =
    &["terminal", "final", "end", "initial", "default", "state", "status", "transitions"];

#[derive(Clone)]
pub(super) struct Step<'a> {
    /// Empty for a chain that starts with an arrow and has nothing above it.
    pub from: Vec<Name<'a>>,
    pub to: Name<'a>,
    pub label: &'a str,
    /// The other texts beside the arrow.
    pub remarks: Vec<&'a str>,
    pub is_forbidden: bool,
    /// The line on which the step ends.
    pub line: &'a str,
}

/// Whether a line with one step is struck through, or marked with a cross.
fn is_crossed_out(line: &Line, to: &Name) -> bool {
    let before_words = line.text.split(char::is_alphabetic).next().unwrap_or_default();
    // After a state such as `failed`, a cross only decorates it.
    let is_decoration = matches!(ending(to.text), Some(Ending::Failure | Ending::Refusal));
    let has_cross = before_words.contains(CROSSES) || (line.text.contains(CROSSES) && !is_decoration);
    line.arrows() == 1 && (has_cross || before_words.contains("~~"))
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
    let is_known = known.contains(&key(name.text));
    if let Some(bracket) = name.bracket {
        let is_constant =
            is_upper_case(name.text) && is_upper_case(after.text) && sounds_like_state(name.text);
        if is_like_neighbours {
            return Role::State;
        }
        if bracket == '(' && (is_known || is_constant) {
            return Role::Optional;
        }
        return if is_known && key(name.text) != key(after.text) { Role::State } else { Role::Label };
    }
    let is_between_constants = neighbours.iter().all(|other| is_upper_case(other.text));
    let is_between_boxes = neighbours.iter().all(|other| other.bracket == Some('['));
    let stands_out = (is_between_constants && name.text.contains(char::is_lowercase))
        || (is_between_boxes && (name.text.contains(' ') || !sounds_like_state(name.text)));
    // In `pending → approve → approved`, the verb is the event.
    let is_verb = sounds_like_state(after.text)
        && !sounds_like_state(name.text)
        && (is_listed(&name.text.to_lowercase(), VERBS) || key(after.text).starts_with(&key(name.text)));
    if name.text.ends_with("()") || ((stands_out || is_verb) && !is_known) {
        Role::Label
    } else {
        Role::State
    }
}

/// The states of a group from which a chain goes on to `next`. In `approved / rejected → active`, only the first does.
fn going_on<'a>(group: &Group<'a>, next: Option<&Group>) -> Vec<Name<'a>> {
    const AFTER_ANY_END: &[&str] =
        &["archived", "deleted", "closed", "purged", "removed", "idle", "retrying", "retry"];
    let has_failed = |name: &Name| matches!(ending(name.text), Some(Ending::Failure | Ending::Refusal));
    let mut names = Vec::from_iter(group.names.iter().map(|name| Name { remark: "", ..*name }));
    if next.is_some_and(|next| !is_among(next.names[0].text, AFTER_ANY_END)) && !names.iter().all(has_failed)
    {
        names.retain(|name| !has_failed(name));
    }
    names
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
    if earlier_label.starts_with("except") {
        earlier_label = "";
    }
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
        let is_event =
            line.arrows() == 1 && !lower_words(line.title).iter().any(|word| is_among(word, ABOUT_STATE));
        let title = if is_event { line.title } else { "" };
        let shared_remark = to.names.last().map_or("", |last| last.remark);
        for name in &to.names {
            let own_label = if has_own_label { earlier_label } else { "" };
            let labels = [link.arrow.label, own_label, to.label, name.remark, comment, earlier_label, title];
            let is_forbidden = line.is_forbidden
                || link.arrow.direction == Direction::Forbidden
                || labels.into_iter().chain([line.title, shared_remark]).any(note_forbids)
                || announces_forbidden(line.title)
                || is_crossed_out(line, name);
            let mut texts = telling(labels);
            let (label, remarks) = (texts.next().unwrap_or_default(), texts.collect());
            let to = Name { bracket: if role == Role::Optional { None } else { name.bracket }, ..*name };
            let step = Step { from: sources.clone(), to, label, remarks, is_forbidden, line: line.text };
            add_in_direction(steps, step, link.arrow.direction);
        }
        if role != Role::Optional {
            sources.clear();
        }
        sources.extend(going_on(to, next));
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

/// The texts beside an arrow that say more than that a state is the first or the last.
fn telling<'a>(labels: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let trimmed = |label: &'a str| {
        let label = label
            .trim_start_matches("//")
            .trim_start_matches([':', '：', '—', '–', '-', '#', '←', ',', ' ', '`', '*', '.']);
        let label = label.trim_end_matches(['.', ':', '。', ',', ';', ' ', '*']);
        after_word(label, "on").filter(|event| !event.is_empty()).unwrap_or(label)
    };
    let says_more = |label: &&str| lower_words(label).iter().any(|word| !is_among(word, ABOUT_STATE));
    labels.into_iter().map(trimmed).filter(says_more)
}
