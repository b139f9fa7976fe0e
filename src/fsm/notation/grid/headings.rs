//! What the headings of a table say that its columns hold.

use super::Column;
use crate::fsm::notation::verdicts::{heading_forbids, is_verdict_word};
use crate::fsm::notation::words::lower_words;

const FROM: &[&str] = &[
    "from", "current", "source", "present", "old", "previous", "src", "start", "initial", "origin", "before",
    "starting",
];
const TO: &[&str] = &[
    "to", "next", "target", "targets", "new", "destination", "dest", "dst", "resulting", "result", "end",
    "after", "final", "becomes",
];
const STATE: &[&str] = &["state", "states", "status", "statuses", "phase", "mode", "stage"];
const EVENT: &[&str] = &[
    "event", "events", "trigger", "triggers", "triggered", "input", "on", "signal", "stimulus", "command",
    "message", "transition", "via", "cause",
];
const GUARD: &[&str] =
    &["guard", "guards", "condition", "conditions", "precondition", "preconditions", "if", "when"];
const ACTION: &[&str] = &["action", "actions", "update", "updates", "effect", "effects", "output", "outputs"];
const NOTE: &[&str] = &[
    "note", "notes", "description", "comment", "comments", "meaning", "remarks", "reason", "why", "id", "no",
];
/// Words that leave a heading's meaning as it is.
const FILLER: &[&str] = &[
    "s", "the", "allowed", "valid", "possible", "can", "may", "go", "goes", "transition", "transitions",
    "name",
];

pub(super) fn column(heading: &str) -> Column {
    let words = lower_words(&heading.replace("State", " state").replace('→', " to "));
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&&**word));
    let is_only =
        |own: &[&str]| words.iter().all(|word| [own, STATE, FILLER].iter().any(|any| any.contains(&&**word)));
    let is_about_steps =
        |word: &String| is_verdict_word(word) || [TO, STATE, FILLER].iter().any(|any| any.contains(&&**word));
    if heading_forbids(&words) && words.iter().all(is_about_steps) {
        Column::Forbidden
    } else if has(TO) && (is_only(TO) || words.iter().all(is_about_steps)) {
        Column::To
    } else if !words.is_empty() && words.iter().all(|word| is_verdict_word(word)) {
        Column::Allowed
    } else if words == ["cost"] || heading.to_lowercase().starts_with("cost (") {
        Column::Cost
    } else if words.len() == 1 && has(&["weight", "probability", "prob", "chance"]) {
        Column::Weight
    } else if (has(FROM) || has(STATE)) && is_only(FROM) {
        Column::From
    } else if has(&["entry", "exit", "enter", "onentry", "onexit"])
        && (has(ACTION) || words[0].starts_with("on"))
    {
        Column::EntryOrExit
    } else if has(EVENT) && (!has(ACTION) || has(&EVENT[..4])) {
        Column::Event
    } else if has(GUARD) {
        Column::Guard
    } else if has(ACTION) {
        Column::Action
    } else if has(NOTE) || words.is_empty() {
        Column::Note
    } else if has(&["actor", "actors", "role", "roles", "who", "by", "authority"]) {
        Column::Actor
    } else if let Some((before_remark, _)) = heading.split_once(" (") {
        column(before_remark)
    } else {
        Column::Unknown
    }
}

/// Finds From and To among headings that say it only together: "Current phase" and "New phase", or "Event"
/// and then "Transition".
fn guess_ends(headings: &[&str], columns: &mut [Column]) {
    let words = Vec::from_iter(headings.iter().map(|heading| lower_words(heading)));
    let starting =
        |first: &[&str]| words.iter().position(|words| words.len() > 1 && first.contains(&&*words[0]));
    if columns.contains(&Column::To) || !columns.contains(&Column::Event) {
        return;
    }
    let (from, to) = (starting(&FROM[..6]), starting(&TO[..5]));
    if let Some((from, to)) = from.zip(to).filter(|&(from, to)| words[from][1..] == words[to][1..]) {
        columns[from] = Column::From;
        columns[to] = Column::To;
    }
    let second_event = (0..columns.len())
        .filter(|&at| columns[at] == Column::Event)
        .nth(1)
        .filter(|&at| words[at] == ["transition"]);
    if let Some(to) = to.filter(|&to| STATE.contains(&&*words[to][1])).or(second_event) {
        columns[to] = Column::To;
    }
}

/// Of several headings that could be the same end, one that is only "Status" or "Result" yields to the others.
fn keep_plainest_ends(headings: &[&str], columns: &mut [Column]) {
    for (end, vague) in [(Column::From, STATE), (Column::To, &["result"][..])] {
        let is_vague =
            |at: usize| matches!(&lower_words(headings[at])[..], [word] if vague.contains(&&**word));
        let candidates = Vec::from_iter((0..columns.len()).filter(|&at| columns[at] == end));
        if !candidates.iter().all(|&at| is_vague(at)) {
            candidates.into_iter().filter(|&at| is_vague(at)).for_each(|at| columns[at] = Column::Unknown);
        }
    }
}

pub(super) fn columns(headings: &[&str]) -> Vec<Column> {
    let mut columns = Vec::from_iter(headings.iter().map(|heading| column(heading)));
    keep_plainest_ends(headings, &mut columns);
    let position = |columns: &[Column], wanted| columns.iter().position(|column| *column == wanted);
    // "From | Action | To" has its events under Action.
    if let [None, Some(action), Some(to)] =
        [Column::Event, Column::Action, Column::To].map(|wanted| position(&columns, wanted))
        && action < to
    {
        columns[action] = Column::Event;
    }
    guess_ends(headings, &mut columns);
    // "State | Valid transitions" has the next states there.
    let lists_steps = |heading: &&str| {
        let words = lower_words(heading);
        words.len() > 1
            && words.iter().all(|word| FILLER.contains(&&**word))
            && words.iter().any(|word| word == "transitions")
    };
    if let (None, Some(at)) = (position(&columns, Column::To), headings.iter().position(lists_steps)) {
        columns[at] = Column::To;
    }
    columns
}

/// Whether a heading has a word such as "state".
pub(super) fn names_states(heading: &str) -> bool {
    lower_words(&heading.replace("State", " state")).iter().any(|word| STATE[..4].contains(&&**word))
}

pub(super) fn names_events(heading: &str) -> bool {
    lower_words(heading)
        .iter()
        .any(|word| EVENT[..6].contains(&&**word) || ACTION[..2].contains(&&**word) || word == "command")
}
