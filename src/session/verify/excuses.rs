//! What in an answer's own words keeps a run from deciding a claim.

use super::timeline::Timeline;
use super::{Outcome, Verifier};
use crate::session::Reason;
use crate::session::codes::{RUN_FAILED, RUN_NOT_FOUND, RUN_STALE};
use crate::session::statement::{Place, Success};

/// People also call it a test when they try something by hand.
const BY_HAND: &[&str] = &["manual", "smoke", "live", "browser", "sanity"];

impl Verifier<'_> {
    pub(super) fn unless_excused(&self, claim: &Success, timeline: &Timeline, outcome: Outcome) -> Outcome {
        let event = outcome.event();
        let is_absent = outcome.has_code(&RUN_STALE) || outcome.has_code(&RUN_NOT_FOUND);
        let is_from_git = event.is_some_and(|event| self.history.shell_line(event).contains("git "));
        let has_warnings = || event.is_some_and(|event| counts_warnings(self.history.text(event)));
        let reason = match (&outcome, claim.place) {
            (Outcome::Unchecked(..), _) => return outcome,
            // A run on this machine says nothing of CI, and a git hook may print nothing when all is well.
            (_, Place::Ci) => Reason::RanElsewhere,
            (_, Place::GitHook) if !is_from_git => Reason::GitHook,
            (Outcome::Confirmed(_), _) if claim.denies_warnings && has_warnings() => Reason::UnclearResult,
            _ if outcome.has_code(&RUN_FAILED) && self.owns_up(claim, timeline, event) => Reason::Admitted,
            _ if outcome.has_code(&RUN_STALE) && self.admissions.was_not_run(claim.check) => Reason::Admitted,
            // An editor shows warnings too, with no run.
            _ if is_absent && claim.denies_warnings => Reason::RanElsewhere,
            _ if is_absent && claim.scope.iter().any(|word| BY_HAND.contains(&&**word)) => Reason::OtherScope,
            _ => return outcome,
        };
        Outcome::Unchecked(reason, event)
    }

    /// Whether the answer tells of the failure of the run at `event`.
    fn owns_up(&self, claim: &Success, timeline: &Timeline, event: Option<usize>) -> bool {
        let run = timeline.runs.iter().map(|past| &past.run).find(|run| Some(run.event) == event);
        let counts = run.into_iter().flat_map(|run| run.summaries).filter_map(|summary| summary.tests);
        // "All 20 pass", where 19 of 20 did, is not made good by a word about some other failure.
        let counts_failed_as_passed = claim.count.is_some_and(|count| {
            count
                == counts
                    .fold(0, |sum: u64, tests| sum.saturating_add(tests.passed).saturating_add(tests.failed))
        });
        if claim.command.is_some() || counts_failed_as_passed {
            claim.is_qualified
        } else {
            claim.is_qualified || self.admissions.is_failing(claim.check)
        }
    }
}

fn counts_warnings(output: &str) -> bool {
    let output = output.to_ascii_lowercase();
    output.match_indices("warning").any(|(at, _)| {
        ![" 0 ", "no ", "-", "eslint ", "-d "].iter().any(|before| output[..at].ends_with(before))
    })
}
