//! How the words around a mention put it: as a fact, a plan, an example, a guess or a denial.
//!
//! The nearest cue wins: a mark right after the mention, then the verb that governs it, then the labels above it.

mod absence;
mod example;
mod guess;
mod hedge;
mod intent;
mod labels;
mod verbs;

pub(super) use absence::reports_a_mistake;
pub(super) use guess::{is_guess, opens_guesses};
pub(super) use hedge::is_hedged;
pub(super) use intent::is_wanted;
pub(super) use labels::{announces_new_things, is_work_label};
pub(super) use verbs::{Action, MODALS, Tense, Verb};

use crate::claims::document::Site;
use crate::claims::statement::Wording;

pub(super) fn wording_at(site: Site) -> Wording {
    if absence::is_denied(site) {
        return Wording::Denied;
    }
    let cue = intent::mark_after(site).or_else(|| intent::from_governing_verb(site));
    if cue == Some(Wording::Proposed) {
        return Wording::Proposed;
    }
    if absence::is_dismissed(site) {
        return Wording::Dismissed;
    }
    if example::is_example(site) {
        return Wording::Example;
    }
    let wording = cue.unwrap_or_else(|| labels::from_labels(site));
    // A file that is still to be made has no lines to cite.
    if site.sentence.has_lines(site.at) && wording.is_asserted() { Wording::Presupposed } else { wording }
}

/// Whether words that do not assert a name still take it for one that is there, as "Call `open()`" does.
pub(super) fn takes_name_for_granted(site: Site) -> bool {
    match wording_at(site) {
        Wording::Example => true,
        Wording::Proposed => !intent::is_itself_new(site),
        Wording::Dismissed => absence::is_only_use_dismissed(site),
        _ => false,
    }
}

/// For a clause such as "`open` calls `lock`". Under "ensure that", "if" or "should", it does not say how things are.
pub(super) fn wording_of_clause(site: Site) -> Wording {
    const DEMANDING: &[&str] =
        &["verify", "confirm", "check", "assert", "expected", "expect", "assume", "assuming"];
    let sentence = site.sentence;
    let opens_with_order = Verb::of(sentence.word(0))
        .is_some_and(|verb| verb.tense == Tense::Pending && verb.action != Action::Consult);
    if sentence.word(sentence.len() - 1) == "?" {
        Wording::Example
    } else if reports_a_mistake(sentence) {
        Wording::Dismissed
    } else if opens_with_order
        || is_wanted(site, site.at.saturating_sub(3))
        || sentence.has_any_in(0..site.at, DEMANDING)
    {
        Wording::Proposed
    } else {
        labels::from_labels(site)
    }
}

/// Whether the sentence speaks to its reader, as a guide does.
pub(super) fn addresses_reader(site: Site) -> bool {
    site.sentence.has_any(&["you", "your", "you'll", "you're", "you've"])
}
