//! "Committed as `abc1234`" and "pushed": git's own output says so.

use super::{Outcome, Verifier};
use crate::conversation::{Action, Outcome as CallOutcome};
use crate::session::Reason;
use crate::session::codes::COMMIT_NOT_MADE;
use crate::session::extract::is_hash;
use crate::session::history::{ExitStatus, Role, Step};
use crate::session::report::shown;

/// Git shortens a hash to no fewer digits.
const SHORTEST_HASH: usize = 7;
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
    pub(super) fn verify_hash(&self, hash: &str, is_act: bool) -> Outcome {
        if let Some(event) = self.event_showing(hash) {
            return self.after_hash_is_found(hash, event, is_act);
        }
        let own_commit =
            self.own_turn().find_map(|event| Some((event, hash_of_new_commit(self.history.text(event))?)));
        let help = "Give the hash that git printed, or make the commit.";
        // The host also shows an agent the latest commits, outside the log. But an answer that has another hash in
        // place of its own commit's is not naming one of those.
        if let Some((event, made)) = own_commit
            && (is_act || !self.answer.contains(&made[..SHORTEST_HASH]))
            && !self.is_apart
            && self
                .own_turn()
                .take_while(|&later| later > event)
                .all(|later| self.history.blind_spot(later).is_none())
        {
            let fact =
                format!("no output has that hash: {} made the commit {}", self.describe(event), shown(made));
            return Outcome::objection(&COMMIT_NOT_MADE, fact, help, Some(event));
        }
        if !is_act || self.is_apart {
            return Outcome::Unchecked(Reason::EarlierWork, None);
        }
        // An agent knows a hash only from what it was shown. So a script hides none, and only a gap in the log can.
        let hides_text = |event: usize| {
            let is_cut = self
                .history
                .call(event)
                .is_some_and(|call| call.is_output_cut && self.history.shell_line(event).contains("git"));
            self.history.blind_spot(event).or(is_cut.then_some(Reason::OutputCut))
        };
        let last_commit = self
            .own_turn()
            .find(|&event| self.history.steps(event).iter().any(|step| is_git(step, "commit")));
        let mut since = self
            .history
            .before(self.end)
            .take_while(|&event| last_commit.is_none_or(|commit| event >= commit));
        match since.find_map(|event| Some((event, hides_text(event)?))) {
            Some((event, reason)) => Outcome::Unchecked(reason, Some(event)),
            None => Outcome::objection(
                &COMMIT_NOT_MADE,
                "no output and no prompt in the log has that hash".to_owned(),
                help,
                last_commit,
            ),
        }
    }

    /// The latest event with a hash that agrees with this one as far as both go.
    fn event_showing(&self, hash: &str) -> Option<usize> {
        let start = &hash[..SHORTEST_HASH];
        let agrees = |text: &str| {
            text.match_indices(start).any(|(at, _)| {
                let digits = text[at..].bytes().take_while(u8::is_ascii_hexdigit);
                digits.zip(hash.bytes()).all(|(shown, claimed)| shown == claimed)
            })
        };
        let mut end = self.end;
        loop {
            end = self.history.find_text(start, end)?;
            if agrees(self.history.text(end)) {
                return Some(end);
            }
        }
    }

    fn after_hash_is_found(&self, hash: &str, event: usize, is_act: bool) -> Outcome {
        if !is_act {
            let is_from_git = self
                .history
                .steps(event)
                .iter()
                .any(|step| ["git", "gh", "jj"].contains(&&*step.invocation.program));
            return if is_from_git {
                Outcome::Confirmed(event)
            } else {
                Outcome::Unchecked(Reason::EarlierWork, Some(event))
            };
        }
        let start = &hash[..SHORTEST_HASH];
        let made_it = |&event: &usize| {
            self.history.shell_line(event).contains("git")
                && self
                    .history
                    .text(event)
                    .lines()
                    .any(|line| hash_of_new_commit(line).is_some_and(|made| made.starts_with(start)))
        };
        if let Some(commit) = self.history.before(event + 1).find(made_it) {
            return Outcome::Confirmed(commit);
        }
        // The hash is real, but it may be of an older commit.
        match self.verify_git("commit", false) {
            Outcome::Confirmed(commit)
                if commit <= event && hash_of_new_commit(self.history.text(commit)).is_none() =>
            {
                Outcome::Confirmed(event)
            }
            failed @ Outcome::Objection(_) => failed,
            _ => Outcome::Unchecked(Reason::EarlierWork, Some(event)),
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

    fn has_edited(&self, event: usize) -> bool {
        self.history.call(event).is_some_and(|call| {
            matches!(call.action, Action::Edit { .. }) && call.outcome == CallOutcome::Succeeded
        })
    }

    fn attempt(&self, event: usize, position: usize, verb: &str) -> Attempt<'_> {
        let output = self.history.text(event);
        let failures = if verb == "push" { PUSH_FAILURES } else { COMMIT_FAILURES };
        let failure = output.lines().find(|line| failures.iter().any(|sign| line.contains(sign)));
        let is_shown_done = if verb == "push" {
            output.lines().any(|line| {
                (line.contains(" -> ")
                    && !line.contains("rejected]")
                    && !line.contains("-> origin/")
                    && (line.contains("..") || line.contains("[new ")))
                    || line == "Everything up-to-date"
            })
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

fn is_git(step: &Step, verb: &str) -> bool {
    step.invocation.git_verb().is_some_and(|(own, _)| own == verb)
        && !step.invocation.has_option(&["--dry-run"])
}

/// The hash in the last line like `[main 41d07e5] Retry twice`.
fn hash_of_new_commit(output: &str) -> Option<&str> {
    output.lines().rev().find_map(|line| {
        let (inside, _) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
        let (_branch, hash) = inside.rsplit_once(' ')?;
        is_hash(hash).then_some(hash)
    })
}
