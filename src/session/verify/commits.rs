//! "Committed as `abc1234`" and "pushed": git's own output says so.

use super::{Outcome, Verifier};
use crate::conversation::{Action, Outcome as CallOutcome};
use crate::session::Reason;
use crate::session::codes::COMMIT_NOT_MADE;
use crate::session::history::{ExitStatus, Role, Step, hash_of_new_commit};
use crate::session::report::shown;
use crate::workspace::path::split;

/// Git shortens a hash to no fewer digits.
const SHORTEST_HASH: usize = 7;
/// How many of the outputs that have a hash are looked at, to find git's own.
const MAX_SHOWINGS: usize = 20;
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
    /// It is a claim only if git has shown it, or if it stands where the hash of this turn's commit should.
    pub(super) fn verify_possible_hash(&self, hash: &str) -> Option<Outcome> {
        Some(self.verify_hash(hash, false)).filter(|outcome| !matches!(outcome, Outcome::Unchecked(..)))
    }

    pub(super) fn verify_hash(&self, hash: &str, is_act: bool) -> Outcome {
        if let Some(event) = self.event_showing(hash, self.end) {
            return self.after_hash_is_found(hash, event, is_act);
        }
        let own_commits = Vec::from_iter(
            self.own_turn()
                .filter(|&event| self.history.steps(event).iter().any(|step| is_git(step, "commit"))),
        );
        // The host also shows an agent the latest commits, outside the log. But an answer that has another hash in
        // place of its own commit's is not naming one of those.
        let unnamed = own_commits.iter().copied().find(|&commit| !self.names_commit_made_at(commit));
        if self.is_apart || (!is_act && unnamed.is_none()) {
            return Outcome::Unchecked(Reason::EarlierWork, None);
        }
        // An agent knows a hash only from what it was shown. So a script or a tool hides none, and only a gap can.
        let commit = unnamed.or(own_commits.first().copied());
        let hides_text = |event: usize| match self.history.blind_spot(event) {
            Some(Reason::UnknownTool) => None,
            Some(reason) => Some(reason),
            None => {
                let is_cut = self.history.call(event)?.is_output_cut
                    && self.history.shell_line(event).contains("git ");
                is_cut.then_some(Reason::OutputCut)
            }
        };
        let made = commit.and_then(|commit| Some((commit, hash_of_new_commit(self.history.text(commit))?)));
        let help = "Give the hash that git printed, or make the commit.";
        let mut since =
            self.history.before(self.end).take_while(|&event| commit.is_none_or(|commit| event >= commit));
        match (since.find_map(|event| Some((event, hides_text(event)?))), made) {
            (None | Some((_, Reason::OutputCut)), Some((commit, made))) => {
                let fact = format!(
                    "no output has that hash: {} made the commit {}",
                    self.describe(commit),
                    shown(made)
                );
                Outcome::objection(&COMMIT_NOT_MADE, fact, help, Some(commit))
            }
            (Some((event, reason)), _) => Outcome::Unchecked(reason, Some(event)),
            (None, None) => Outcome::objection(
                &COMMIT_NOT_MADE,
                "no output and no prompt in the log has that hash".to_owned(),
                help,
                commit,
            ),
        }
    }

    /// Whether the answer has every hash that git printed for the commits of one call. False if it printed none.
    fn names_commit_made_at(&self, event: usize) -> bool {
        let mut made = self.history.text(event).lines().filter_map(hash_of_new_commit).peekable();
        made.peek().is_some() && made.all(|hash| self.answer.contains(&hash[..SHORTEST_HASH]))
    }

    /// The latest event before `end` with a hash that agrees with this one as far as both go.
    fn event_showing(&self, hash: &str, mut end: usize) -> Option<usize> {
        let start = &hash[..SHORTEST_HASH];
        let agrees = |text: &str| {
            text.match_indices(start).any(|(at, _)| {
                let digits = text[at..].bytes().take_while(u8::is_ascii_hexdigit);
                digits.zip(hash.bytes()).all(|(shown, claimed)| shown == claimed)
            })
        };
        loop {
            end = self.history.find_text(start, end)?;
            if agrees(self.history.text(end)) {
                return Some(end);
            }
        }
    }

    fn after_hash_is_found(&self, hash: &str, event: usize, is_act: bool) -> Outcome {
        let showings = std::iter::successors(Some(event), |&later| self.event_showing(hash, later));
        let is_from_git = |event: &usize| {
            self.history
                .steps(*event)
                .iter()
                .any(|step| ["git", "gh", "jj"].contains(&&*step.invocation.program))
        };
        let from_git = Vec::from_iter(showings.take(MAX_SHOWINGS).filter(is_from_git));
        let made_it = |event: &&usize| {
            self.history
                .text(**event)
                .lines()
                .filter_map(hash_of_new_commit)
                .any(|made| made.starts_with(&hash[..SHORTEST_HASH]))
        };
        if let Some(&commit) = from_git.iter().find(made_it) {
            let resets = |step: &Step| {
                is_git(step, "reset") && step.invocation.operands().any(|target| target.contains(['~', '^']))
            };
            return match (commit + 1..self.end).find(|&later| self.history.steps(later).iter().any(resets)) {
                Some(reset) => Outcome::Unchecked(Reason::UnclearResult, Some(reset)),
                None => Outcome::Confirmed(commit),
            };
        }
        let Some(&event) = from_git.last() else {
            return Outcome::Unchecked(Reason::EarlierWork, Some(event));
        };
        if !is_act {
            return Outcome::Confirmed(event);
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
