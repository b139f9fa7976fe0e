//! Successes whose subjects come after the verb: "Validation passed: tests and lint", or a list under such words.

use std::ops::Range;

use super::commands::is_command;
use super::subjects::{Subject, subjects_before};
use super::successes::{Found, PASSES};
use crate::session::answer::Sentence;

/// What stands for all the checks of a piece of work.
const UMBRELLAS: &[&str] = &["checks", "validation", "validations", "verification", "verifications", "gates"];
/// What may stand before such a word. Any other, as in "PR checks" or "health checks", names other checks.
const OF_THE_WORK: &[&str] =
    &["all", "the", "local", "automated", "quality", "three", "four", "both", "final", "these", "✓"];

/// Where "all checks" starts, if it ends just before `end`.
pub(super) fn all_checks_before(sentence: &Sentence, end: usize) -> Option<usize> {
    if sentence.previous(end) == "everything" {
        return Some(end - 1);
    }
    let first_noun = sentence.skip_back(end, UMBRELLAS);
    let start = sentence.skip_back(first_noun, OF_THE_WORK);
    let opens_phrase = start == 0 || sentence.is_boundary(start - 1) || sentence.previous(start) == "and";
    if first_noun < end && opens_phrase { Some(start) } else { None }
}

/// The checks named after "… passed:" or in brackets after "all checks pass".
pub(super) fn said_after_verb(sentence: &Sentence, verb: usize) -> Option<Found> {
    let is_about_the_work = verb == 0
        || sentence.has_any_before(verb, 2, &["hook", "hooks"])
        || sentence.has_any(verb.saturating_sub(4)..verb, UMBRELLAS);
    let is_of_others = sentence.has_any(0..verb, &["ci", "pr", "github"]);
    if !sentence.is_any(verb, PASSES)
        || !sentence.is_any(verb + 1, &[":", "("])
        || !is_about_the_work
        || is_of_others
    {
        return None;
    }
    let end = (verb + 2..sentence.len())
        .find(|&at| sentence.is_any(at, &[")", ";", "."]))
        .unwrap_or(sentence.len());
    let found = items(sentence, verb + 2..end);
    if found.is_empty() { None } else { Some(found) }
}

/// An item of a list under "Validation passed:" that only names a check.
pub(super) fn said_by_label(sentence: &Sentence) -> Found {
    let Some(label) = sentence.labels.first() else { return Vec::new() };
    let is_of_others = label.has_any(&["ci", "pr", "not", "github"]);
    if !sentence.starts_item || !label.ends_with_any(PASSES) || label.length > 5 || is_of_others {
        return Vec::new();
    }
    items(sentence, 0..sentence.skip_back(sentence.len(), &["."]))
}

/// The parts between commas that are wholly a subject.
fn items(sentence: &Sentence, positions: Range<usize>) -> Found {
    let mut found = Vec::new();
    let mut start = positions.start;
    for end in positions.start..=positions.end {
        if end < positions.end && !sentence.is_any(end, &[",", "and"]) {
            continue;
        }
        let is_one_command = sentence.code(end.wrapping_sub(1)).is_some_and(is_command) && end - start <= 2;
        match subjects_before(sentence, end).pop() {
            Some((subject @ Subject::Command(_), _)) if end > start && is_one_command => {
                found.push((subject, start..end))
            }
            Some((subject, own)) if own == (start..end) => found.push((subject, own)),
            _ => {}
        }
        start = end + 1;
    }
    found
}
