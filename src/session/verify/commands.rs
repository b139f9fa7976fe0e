//! "I ran `X`": a call has that command.

use super::successes::{MEND_IT, RUN_IT};
use super::{Outcome, Verifier};
use crate::conversation::Outcome as CallOutcome;
use crate::session::Reason;
use crate::session::codes::{RUN_FAILED, RUN_NOT_FOUND, RUN_STALE};
use crate::session::history::{ExitStatus, Role, Step, checks_named_by};
use crate::session::report::shown;
use crate::session::statement::{Check, Said, Success};
use crate::shell::{Effect, Invocation, invocations};
use crate::workspace::path::split;

/// A command as an answer gives it, which is often shorter than the line that ran.
pub(super) struct Wanted {
    invocations: Vec<Invocation>,
}

impl Wanted {
    pub(super) fn of(command: &str) -> Self {
        let mut all = invocations(command, "");
        all.retain(|one| !["cd", "source", "export", "true", "tail", "head"].contains(&&*one.program));
        Self { invocations: all }
    }

    /// Whether the step is like one of its commands, and is not limited to fewer tests.
    pub(super) fn is_same(&self, step: &Step) -> bool {
        let stands_for = |word: &String, chosen: &String| {
            let is_start_of_it = !word.starts_with('-')
                && word.contains(char::is_alphanumeric)
                && word != "test"
                && chosen.contains(word.trim_start_matches("./"));
            word == chosen || is_placeholder(word) || is_start_of_it
        };
        let words = || self.invocations.iter().flat_map(|wanted| &wanted.arguments);
        let is_named = |chosen: &String| words().any(|word| stands_for(word, chosen));
        self.is_like(step) && step.job().is_none_or(|job| job.selection.iter().all(is_named))
    }

    /// Whether the step has the program and the operands of one of its commands. Options may differ.
    pub(super) fn is_like(&self, step: &Step) -> bool {
        self.invocations.iter().any(|wanted| is_like(wanted, &step.invocation))
    }
}

fn is_like(wanted: &Invocation, ran: &Invocation) -> bool {
    let is_same_program =
        |one: &str, other: &str| one == other || (one.starts_with("python") && other.starts_with("python"));
    // A tool may be started through another, as in `pnpm vitest` or `bash check.sh`.
    let has_program = is_same_program(&wanted.program, &ran.program)
        || (ran.effect() == Effect::Unknown
            && ran.operands().take(3).any(|word| split(word).1 == wanted.program));

    let is_given = |word: &str| {
        if word.chars().all(|mark| "./".contains(mark)) {
            return ran.arguments.iter().any(|own| own == word);
        }
        let word = word.trim_start_matches("./");
        ran.arguments.iter().any(|own| {
            own == word
                || own.rsplit(['/', '=']).next() == Some(word)
                || (word.contains(['/', '.']) && own.contains(word))
        })
    };
    has_program && wanted.operands().all(|word| is_placeholder(word) || word == "run" || is_given(word))
}

/// Whether a word stands for others, as `...` and `*.py` do. Go's `./...` is meant as it is written.
fn is_placeholder(word: &str) -> bool {
    word.contains(['…', '<', '*', '{']) || (word.contains("...") && !word.ends_with("/..."))
}

impl Verifier<'_> {
    pub(super) fn verify_command(&self, command: &str, said: Said) -> Outcome {
        let has_succeeded = said == Said::Passed;
        let mut outcomes = Vec::new();
        for wanted in Wanted::of(command).invocations {
            let words = Vec::from_iter(
                [&wanted.program].into_iter().chain(&wanted.arguments).map(|word| quoted_for_shell(word)),
            );
            let line = words.join(" ");
            outcomes.push(match checks_named_by(&line).first() {
                Some(&check) if has_succeeded => {
                    self.verify_success(&Success { command: Some(line), ..Success::of(check) })
                }
                Some(&check) => {
                    self.unless_stale(check, said, self.verify_invocation(&wanted, &line, false), line)
                }
                None => self.verify_invocation(&wanted, &line, has_succeeded),
            });
        }
        let objection = outcomes.iter().position(|outcome| matches!(outcome, Outcome::Objection(_)));
        let unchecked = outcomes.iter().position(|outcome| matches!(outcome, Outcome::Unchecked(..)));
        outcomes
            .into_iter()
            .nth(objection.or(unchecked).unwrap_or(0))
            .unwrap_or(Outcome::Unchecked(Reason::UnknownCommand, None))
    }

    /// A check that is offered for the finished work, or that ran only in an earlier turn, must come after the edits.
    fn unless_stale(&self, check: Check, said: Said, outcome: Outcome, command: String) -> Outcome {
        if !matches!(outcome, Outcome::Confirmed(event) if said == Said::CheckedTheWork || !self.is_in_own_turn(event))
        {
            return outcome;
        }
        let as_success = self.verify_success(&Success { command: Some(command), ..Success::of(check) });
        // To list a check under "Tests:", with no word of its failure, is to say that it passed.
        let hides_failure = said == Said::CheckedTheWork
            && as_success.has_code(&RUN_FAILED)
            && !self.admissions.is_failing(check);
        if as_success.has_code(&RUN_STALE) || hides_failure { as_success } else { outcome }
    }

    fn verify_invocation(&self, wanted: &Invocation, line: &str, has_succeeded: bool) -> Outcome {
        let mut doubt = None;
        let checks = checks_named_by(line);
        for event in self.history.before(self.end) {
            let steps = self.history.steps(event);
            if let Some(position) = steps.iter().rposition(|step| is_like(wanted, &step.invocation)) {
                return self.after_invocation(wanted, event, position, has_succeeded, doubt);
            }
            let could_be_it = |step: &Step| match &step.role {
                Role::Unknown => Some(Reason::UnknownCommand),
                Role::Runs(job)
                    if job.runs.iter().chain(&job.may_run).any(|check| checks.contains(check))
                        && job.is_script =>
                {
                    Some(Reason::OtherScope)
                }
                _ if step.invocation.program == wanted.program
                    && step.invocation.operands().next() == wanted.operands().next() =>
                {
                    Some(Reason::OtherScope)
                }
                _ => None,
            };
            let reason = self.history.blind_spot(event).or_else(|| steps.iter().find_map(could_be_it));
            doubt = doubt.or(reason.map(|reason| Outcome::Unchecked(reason, Some(event))));
        }
        if self.is_apart && doubt.is_none() && checks.is_empty() {
            return Outcome::Unchecked(Reason::EarlierWork, None);
        }
        let fact = format!("no call in the log has the command {}", shown(line));
        doubt.unwrap_or(Outcome::objection(&RUN_NOT_FOUND, fact, RUN_IT, None))
    }

    /// `doubt` is about what came after the call.
    fn after_invocation(
        &self,
        wanted: &Invocation,
        event: usize,
        position: usize,
        has_succeeded: bool,
        doubt: Option<Outcome>,
    ) -> Outcome {
        let ran = &self.history.steps(event)[position].invocation;
        if !wanted
            .arguments
            .iter()
            .filter(|word| word.starts_with('-'))
            .all(|option| ran.arguments.iter().any(|own| own.starts_with(option)))
        {
            return Outcome::Unchecked(Reason::OtherScope, Some(event));
        }
        let status = self.history.exit_status(event, position);
        let has_surely_started = status != ExitStatus::NotZeroOrSkipped;
        if status == ExitStatus::Zero || (has_surely_started && !has_succeeded) {
            return Outcome::Confirmed(event);
        }
        // For a search, a status of 1 only says that nothing was found.
        if status != ExitStatus::NotZero || ["grep", "rg"].contains(&&*wanted.program) {
            let reason = match self.history.call(event).map(|call| call.outcome) {
                Some(CallOutcome::Background) => Reason::Background,
                Some(CallOutcome::Unfinished) => Reason::Unfinished,
                _ => Reason::UnclearResult,
            };
            return Outcome::Unchecked(reason, Some(event));
        }
        let fact = format!("{} ended with an error", self.describe(event));

        doubt.unwrap_or(Outcome::objection(&RUN_FAILED, fact, MEND_IT, Some(event)))
    }
}

fn quoted_for_shell(word: &str) -> String {
    if word.contains([' ', '|', '(', ';', '&', '<', '>']) { format!("'{word}'") } else { word.to_owned() }
}
