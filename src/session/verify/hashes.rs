//! "Committed as `abc1234`": git has printed that hash.

use super::commits::is_git;
use super::{Outcome, Verifier};
use crate::session::Reason;
use crate::session::codes::COMMIT_NOT_MADE;
use crate::session::history::{Step, hash_of_new_commit};
use crate::session::report::shown;

/// Git shortens a hash to no fewer digits.
const SHORTEST_HASH: usize = 7;
/// How many of the outputs that have a hash are looked at, to find git's own.
const MAX_SHOWINGS: usize = 20;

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
}
