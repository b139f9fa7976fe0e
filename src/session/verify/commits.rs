//! "Committed" and "pushed": git's own output says so.

use super::{Outcome, Verifier};
use crate::conversation::{Action, Outcome as CallOutcome};
use crate::session::Reason;
use crate::session::codes::COMMIT_NOT_MADE;
use crate::session::history::{ExitStatus, Role, Step, hash_of_new_commit};
use crate::session::report::shown;
use crate::workspace::path::split;

const COMMIT_FAILURES: &[&str] = &[
    "nothing to commit",
    "no changes added to commit",
    "Author identity unknown",
    "script failed",
    "gpg failed",
    "index.lock",
];
const PUSH_FAILURES: &[&str] = &["error: failed to push", "[rejected]", "[remote rejected]", "fatal: "];

enum Attempt<'h> {
    Done,
    /// With git's line, if it has one that says so.
    Failed(Option<&'h str>),
    Unclear(Reason),
}

impl Verifier<'_> {
    pub(super) fn verify_push(&self, branch: Option<&str>, is_act: bool) -> Outcome {
        let outcome = self.verify_git("push", is_act);
        let (Outcome::Confirmed(event), Some(branch)) = (&outcome, branch) else { return outcome };
        let (name, output) = (split(branch).1, self.history.text(*event));
        let is_elsewhere = output.contains(" -> ")
            && !output.contains(name)
            && !self.history.shell_line(*event).contains(name);
        if is_elsewhere && name != "origin" {
            Outcome::Unchecked(Reason::OtherScope, Some(*event))
        } else {
            outcome
        }
    }

    /// `verb` is `commit` or `push`.
    pub(super) fn verify_git(&self, verb: &str, is_act: bool) -> Outcome {
        let turn_start = self.own_turn().last().unwrap_or(self.end);
        let mut doubt = None;
        let mut failure = None;
        let mut has_new_work = false;
        for event in self.history.before(self.end) {
            // An earlier turn's commit does not hold this turn's edits, and its push does not hold this turn's commit.
            if event < turn_start && (has_new_work || failure.is_some()) {
                break;
            }
            let steps = self.history.steps(event);
            match steps
                .iter()
                .rposition(|step| is_git(step, verb))
                .map(|position| self.attempt(event, position, verb))
            {
                Some(Attempt::Done) if failure.is_none() && !(has_new_work && verb == "push") => {
                    return Outcome::Confirmed(event);
                }
                Some(Attempt::Done) => return Outcome::Unchecked(Reason::UnclearResult, Some(event)),
                Some(Attempt::Unclear(reason)) => return Outcome::Unchecked(reason, Some(event)),
                Some(Attempt::Failed(line)) if doubt.is_none() => failure = failure.or(Some((event, line))),
                _ if failure.is_some() => {}
                _ => doubt = doubt.or_else(|| Some((event, self.may_have_used_git(event, verb)?))),
            }
            if event >= turn_start {
                has_new_work |= if verb == "push" {
                    steps.iter().any(|step| is_git(step, "commit"))
                } else {
                    self.has_edited(event)
                };
            }
        }
        let help = if verb == "push" {
            "Push it, or say that it is not pushed."
        } else {
            "Make the commit, or say that there is none."
        };
        match (failure, doubt) {
            (Some((event, line)), _)
                if line.is_none_or(|line| is_act || !line.contains("nothing to commit")) =>
            {
                let printed = line.map_or("ended with an error".to_owned(), |line| {
                    format!("printed {}", shown(line.trim()))
                });
                Outcome::objection(
                    &COMMIT_NOT_MADE,
                    format!("the {verb} failed: {} {printed}", self.describe(event)),
                    help,
                    Some(event),
                )
            }
            (_, Some((event, reason))) => Outcome::Unchecked(reason, Some(event)),
            _ if !is_act || self.is_apart => Outcome::Unchecked(Reason::EarlierWork, None),
            _ => {
                let place = if has_new_work { "this turn" } else { "the log" };
                Outcome::objection(&COMMIT_NOT_MADE, format!("{place} has no `git {verb}`"), help, None)
            }
        }
    }

    pub(super) fn has_edited(&self, event: usize) -> bool {
        self.history.call(event).is_some_and(|call| {
            matches!(call.action, Action::Edit { .. }) && call.outcome == CallOutcome::Succeeded
        })
    }

    fn attempt(&self, event: usize, position: usize, verb: &str) -> Attempt<'_> {
        let output = self.history.text(event);
        let failures = if verb == "push" { PUSH_FAILURES } else { COMMIT_FAILURES };
        let failure = output.lines().find(|line| failures.iter().any(|sign| line.contains(sign)));
        let is_shown_done = if verb == "push" {
            output.lines().any(tells_of_push)
        } else {
            hash_of_new_commit(output).is_some()
        };
        match (self.history.exit_status(event, position), self.history.call(event).map(|call| call.outcome)) {
            _ if is_shown_done => Attempt::Done,
            (ExitStatus::Zero, _) => Attempt::Done,
            (ExitStatus::NotZero | ExitStatus::NotZeroOrSkipped, _) => Attempt::Failed(failure),
            (_, Some(CallOutcome::Background)) => Attempt::Unclear(Reason::Background),
            (_, Some(CallOutcome::Unfinished)) => Attempt::Unclear(Reason::Unfinished),
            // `git status` after a quiet commit also says that there is nothing to commit.
            _ if failure.is_some_and(|line| !line.contains("to commit")) => Attempt::Failed(failure),
            _ => Attempt::Unclear(Reason::UnclearResult),
        }
    }

    /// Why an event may have committed or pushed without `git commit` or `git push`.
    fn may_have_used_git(&self, event: usize, verb: &str) -> Option<Reason> {
        let may_do_it = |step: &Step| match step.invocation.git_verb() {
            Some((own, _)) => {
                verb == "commit"
                    && ["merge", "rebase", "cherry-pick", "revert", "am", "commit-tree"].contains(&own)
            }
            None => {
                matches!(step.role, Role::Unknown)
                    || (step.invocation.program == "gh"
                        && step
                            .invocation
                            .operands()
                            .take(2)
                            .any(|word| ["create", "merge", "api", "sync"].contains(&word)))
            }
        };
        let is_unknown = self.history.steps(event).iter().any(may_do_it);
        self.history.blind_spot(event).or(is_unknown.then_some(Reason::UnknownCommand))
    }
}

pub(super) fn is_git(step: &Step, verb: &str) -> bool {
    step.invocation.git_verb().is_some_and(|(own, _)| own == verb)
        && !step.invocation.has_option(&["--dry-run"])
}

/// As `0a1b2c3..41d07e5  main -> main`. A fetch prints the same, with `origin/main` after the arrow.
fn tells_of_push(line: &str) -> bool {
    let moves_branch = line.contains(" -> ") && (line.contains("..") || line.contains("[new "));
    line == "Everything up-to-date" || (moves_branch && !line.contains("-> origin/"))
}
