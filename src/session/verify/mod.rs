//! Holds each statement against the log. A false block is worse than a miss, so a claim is refuted only on positive
//! evidence, or on absence where nothing could have done the work unseen.

mod commands;
mod commits;
mod counts;
mod excuses;
mod files;
mod hashes;
mod outputs;
mod scope;
mod staleness;
mod successes;
mod timeline;

use super::Reason;
use super::extract::Admissions;
use super::history::History;
use super::statement::Assertion;
use crate::report::Code;

/// What the log makes of a statement. Each names the event that decides it, if there is one.
pub(super) enum Outcome {
    Confirmed(usize),
    /// An error or a warning, as its code says.
    Objection(Objection),
    Unchecked(Reason, Option<usize>),
}

pub(super) struct Objection {
    pub code: &'static Code,
    /// Goes on from "the answer says …, but ".
    pub fact: String,
    pub help: &'static str,
    pub event: Option<usize>,
}

impl Outcome {
    fn objection(code: &'static Code, fact: String, help: &'static str, event: Option<usize>) -> Self {
        Self::Objection(Objection { code, fact, help, event })
    }

    fn event(&self) -> Option<usize> {
        match self {
            Self::Confirmed(event) => Some(*event),
            Self::Objection(Objection { event, .. }) | Self::Unchecked(_, event) => *event,
        }
    }

    fn has_code(&self, code: &Code) -> bool {
        matches!(self, Self::Objection(objection) if objection.code.code == code.code)
    }
}

/// One answer, in its place in the log.
pub(super) struct Verifier<'h> {
    pub history: &'h History<'h>,
    /// Only the events before this position count.
    pub end: usize,
    pub answer: &'h str,
    pub admissions: &'h Admissions,
    /// The text was given apart from the log, as a pull request's body is, so it may tell of other sessions too.
    pub is_apart: bool,
}

impl Verifier<'_> {
    /// None if the log shows that the words are no claim after all.
    pub(super) fn verify(&self, assertion: &Assertion) -> Option<Outcome> {
        let outcome = match assertion {
            Assertion::Passes(success) => self.verify_success(success),
            Assertion::Ran { command, said } => self.verify_command(command, *said),
            Assertion::Edited { path, verb, wording } => self.verify_edit(path, *verb, *wording),
            Assertion::Committed { hash: Some(hash), is_act } => self.verify_hash(hash, *is_act),
            Assertion::Committed { hash: None, is_act } => self.verify_git("commit", *is_act),
            Assertion::AllChecksPass => self.verify_all_checks(),
            Assertion::PossibleHash(hash) => self.verify_possible_hash(hash)?,
            Assertion::Pushed { branch, is_act } => self.verify_push(branch.as_deref(), *is_act),
            Assertion::Printed { lines } => self.verify_output(lines),
            Assertion::Read { path, lines } => self.verify_read(path, lines.clone()),
        };
        Some(if self.history.is_exhausted() { Outcome::Unchecked(Reason::Limit, None) } else { outcome })
    }

    /// The events of the answer's own turn, latest first. For a text that was given apart, all of them.
    fn own_turn(&self) -> impl Iterator<Item = usize> {
        self.history.before(self.end).take_while(|&event| self.is_in_own_turn(event))
    }

    fn is_in_own_turn(&self, event: usize) -> bool {
        let events = &self.history.activity.events;
        events.get(self.end).is_none_or(|answer| answer.turn == events[event].turn)
    }

    /// For a message: "`pytest -q` (line 12 of the log)".
    fn describe(&self, event: usize) -> String {
        super::report::describe(self.history.activity, event)
    }
}
