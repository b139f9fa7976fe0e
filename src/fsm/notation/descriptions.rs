//! The actions in what is written on a state, such as `entry / tries = 0`.

use super::action::{Action, is_assignment};
use super::chart::{Chart, NodeId};
use super::words::{is_among, split, split_once};
use crate::source::Span;
use crate::source::mermaid::decoded;
use crate::util::identifier::letters_and_digits;

const LINE_BREAKS: [&str; 4] = ["<br>", "<br/>", "<br />", "\\n"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Description,
    /// A note, in which `limit = 3` states a fact unless it follows `entry` or the like.
    Note,
    /// The name that is shown for a state, which has an action only after such a word.
    Title,
}

#[derive(Clone, Copy)]
enum Occasion {
    Entry,
    Exit,
    /// `do`, or `entry` with nothing to divide it from what follows.
    Unknown,
}

pub(super) fn is_entry(words: &str) -> bool {
    is_among(
        &letters_and_digits(words),
        &["entry", "onentry", "enter", "onenter", "entryaction", "entryactions"],
    )
}

pub(super) fn is_exit(words: &str) -> bool {
    is_among(&letters_and_digits(words), &["exit", "onexit", "exitaction", "exitactions"])
}

/// When the actions are done that follow the word with which a text starts, and those actions.
fn introduced(text: &str) -> Option<(Occasion, &str)> {
    match split_once(text, &["/", ":"]) {
        Some((words, _, actions)) if is_entry(words) => return Some((Occasion::Entry, actions)),
        Some((words, _, actions)) if is_exit(words) => return Some((Occasion::Exit, actions)),
        _ => {}
    }
    let after = |word: &&str| text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '/', ':']));
    let rest = ["entry", "exit", "do", "on entry", "on exit"].iter().find_map(after)?;
    Some((Occasion::Unknown, rest.trim_start_matches([' ', '/', ':'])))
}

/// Gives the state its entry and exit actions. Any others are loose, as are all if there is no state.
pub(super) fn describe(chart: &mut Chart, state: Option<NodeId>, texts: &[(&str, Span)], origin: Origin) {
    let mut lines = Vec::new();
    for &(text, span) in texts {
        let text =
            LINE_BREAKS.iter().fold(text.to_owned(), |text, line_break| text.replace(line_break, "\n"));
        lines.extend(
            decoded(&text).lines().map(|line| (line.trim().trim_start_matches("- ").to_owned(), span)),
        );
    }
    // The occasion that was named last, and whether no action has followed it yet.
    let (mut occasion, mut is_awaited) = (None, false);
    for (line, span) in &lines {
        let span = *span;
        for (position, part) in split(line, &[",", ";"]).into_iter().enumerate() {
            let mut actions = part;
            if let Some((named, rest)) = introduced(part) {
                (occasion, actions) = (Some(named), rest);
            } else if position == 0 && !is_assignment(part) && !is_awaited {
                occasion = None;
            }
            is_awaited = actions.trim().is_empty();
            match (occasion, state) {
                (Some(Occasion::Entry), Some(id)) => {
                    chart.nodes[id].entry.extend(Action::list(actions, span))
                }
                (Some(Occasion::Exit), Some(id)) => chart.nodes[id].exit.extend(Action::list(actions, span)),
                (Some(_), _) => chart.loose_actions.extend(Action::list(actions, span)),
                (None, _) if origin == Origin::Title => {}
                (None, _) => chart.loose_actions.extend(stray_updates(part, span, origin)),
            }
        }
    }
}

/// The updates that a text has for no known occasion, as in `tick / n++`.
fn stray_updates(text: &str, span: Span, origin: Origin) -> Vec<Action> {
    let (actions, may_be_fact) = match split_once(text, &["/"]) {
        Some((event, _, actions)) if !is_assignment(event.trim()) => (actions, false),
        _ => (text, origin == Origin::Note),
    };
    let is_update =
        |action: &Action| is_assignment(&action.text) && (!may_be_fact || action.text.contains(['+', '-']));
    let updates = Action::list(actions, span).into_iter().filter(is_update);
    updates.map(|action| Action { is_aside: true, ..action }).collect()
}
