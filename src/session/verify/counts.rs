//! "31 tests pass": the number is in a runner's own summary, or is a sum of several.

use super::successes::{PastRun, Timeline};
use super::{Outcome, Verifier};
use crate::runs::Summary;
use crate::session::Reason;
use crate::session::codes::{RUN_COUNT_WRONG, RUN_FAILED, RUN_PARTIAL};
use crate::session::history::{Run, RunResult};
use crate::session::report::shown;
use crate::session::statement::Success;
use crate::util::wording::thousands;

/// Sums are tried over so many runs. With more, some sum would match by chance.
const MAX_SUMMED_RUNS: usize = 5;
const MAX_SUMMARIES: usize = 200;

impl Verifier<'_> {
    /// `without_count` is the outcome of the claim with its number left aside.
    pub(super) fn verify_count(
        &self,
        claim: &Success,
        count: u64,
        timeline: &Timeline,
        without_count: Outcome,
    ) -> Outcome {
        let standing = standing_runs(timeline);
        let summed = || runs_adding_up_to(&standing, count);
        if let Some(past) = standing.iter().copied().find(|past| has_count(&past.run, count)).or_else(summed)
        {
            return self.after_matching_count(claim, past, timeline, without_count);
        }
        let event = match &without_count {
            Outcome::Confirmed(event) => *event,
            Outcome::Objection(objection) if without_count.has_code(&RUN_PARTIAL) => {
                objection.event.unwrap_or_default()
            }
            // The failure is owned up to, but the number must still be right.
            Outcome::Objection(objection)
                if without_count.has_code(&RUN_FAILED) && self.admissions.is_failing(claim.check) =>
            {
                objection.event.unwrap_or_default()
            }
            Outcome::Unchecked(Reason::MayHaveWritten, _) if !standing.is_empty() => standing[0].run.event,
            _ => return without_count,
        };
        let Some(past) = timeline.runs.iter().find(|past| past.run.event == event) else {
            return without_count;
        };
        let counted = standing.iter().find(|past| past.is_relevant && passed_in(&past.run) > 0);
        let Some(counted) = counted.filter(|counted| counted.later_edits == past.later_edits) else {
            return Outcome::Unchecked(Reason::NoCount, Some(event));
        };
        if let Some(reason) = self.why_count_is_open(claim, count, counted, timeline) {
            return Outcome::Unchecked(reason, Some(counted.run.event));
        }
        let run = &counted.run;
        let printed = match run.summaries {
            [summary] => format!("printed {}", shown(&summary.line)),
            _ => format!("counted {} passing", thousands(passed_in(run))),
        };
        let fact = format!("{} {printed}", self.describe(run.event));
        Outcome::objection(&RUN_COUNT_WRONG, fact, "Give the runner's own number.", Some(run.event))
    }

    /// The number says which run is meant, even if another came later.
    fn after_matching_count(
        &self,
        claim: &Success,
        past: &PastRun,
        timeline: &Timeline,
        without_count: Outcome,
    ) -> Outcome {
        let is_same_run = matches!(&without_count, Outcome::Objection(objection) if objection.event == Some(past.run.event));
        match (&past.run.result, self.after_pass(claim, past, timeline)) {
            (RunResult::Failed(_), confirmed @ Outcome::Confirmed(_))
                if self.admissions.is_failing(claim.check) && has_passed_count(&past.run, claim.count) =>
            {
                confirmed
            }
            (RunResult::Passed, confirmed @ Outcome::Confirmed(_)) => confirmed,
            (RunResult::Failed(_), _)
                if !is_same_run
                    && past.later_edits == 0
                    && claim.scope.is_empty()
                    && !matches!(without_count, Outcome::Confirmed(_)) =>
            {
                self.after_failure(claim, past, timeline)
            }
            _ => match without_count {
                // The tests pass now, but the number is from before.
                Outcome::Confirmed(event) => Outcome::Unchecked(Reason::NoCount, Some(event)),
                other => other,
            },
        }
    }

    /// Why a number that no summary has may be right all the same.
    fn why_count_is_open(
        &self,
        claim: &Success,
        count: u64,
        past: &PastRun,
        timeline: &Timeline,
    ) -> Option<Reason> {
        let run = &past.run;
        let passed = passed_in(run);
        let is_script = run.steps.iter().any(|step| step.job().is_some_and(|job| job.is_script));
        let may_have_more = run.has_summary_for_each_package()
            || (is_script && self.history.text(run.event).contains("Tasks:"));
        if run.is_output_partial && may_have_more && count > passed {
            return Some(Reason::OutputCut);
        }
        // Some of the tests may be meant: "12 new tests pass", or "I added 12 tests. All 12 pass."
        let is_repeated = [" new", " tests"].iter().any(|noun| {
            self.answer.matches(&format!(" {count}{noun}")).count() > usize::from(*noun == " tests")
        });
        let is_part = claim.scope.iter().any(|word| word != "unit") && claim.command.is_none();
        if count < passed && (is_repeated || (is_part && !self.selects_just(claim, run))) {
            return Some(Reason::OtherScope);
        }
        // Other tests may have run too, or the number may be of an earlier run that is still good for its part.
        if count > passed
            && !run.is_whole()
            && timeline.runs.iter().any(|other| {
                other.run.is_whole()
                    && other.run.summaries.iter().any(|summary| {
                        summary.tests.is_some_and(|tests| tests.passed.abs_diff(count) <= passed)
                    })
            })
            && claim.command.is_none()
        {
            return Some(Reason::OtherScope);
        }
        let (doubt, reason) = timeline.doubt?;
        let last_edit = timeline.edits.first().map_or(0, |edit| edit.event);
        let shows_number = self.history.text(doubt).contains(&count.to_string());
        if doubt >= last_edit
            && (shows_number
                || matches!(reason, Reason::Subagent | Reason::Compaction | Reason::LogIncomplete))
            && (doubt > run.event || shows_number)
        {
            return Some(reason);
        }
        None
    }

    /// Whether the run was of one file or name, which the claim's words name too.
    fn selects_just(&self, claim: &Success, run: &Run) -> bool {
        let selection =
            Vec::from_iter(run.steps.iter().filter_map(|step| step.job()).flat_map(|job| &job.selection));
        let is_named = |chosen: &str| claim.scope.iter().all(|word| chosen.to_lowercase().contains(word));
        matches!(selection[..], [chosen] if is_named(chosen))
    }
}

/// The runs that no later one with a count of its own has replaced, latest first.
fn standing_runs<'t>(timeline: &'t Timeline<'t>) -> Vec<&'t PastRun<'t>> {
    let mut standing: Vec<&PastRun> = Vec::new();
    for past in timeline.runs.iter().filter(|past| !past.run.summaries.is_empty()) {
        let is_replaced = standing.iter().any(|later| {
            // A run of everything tells nothing of how many tests one file has.
            later.run.repeats(&past.run)
                && later.run.is_whole() == past.run.is_whole()
                && !later.is_followed_by_restore
                && !(later.run.is_output_partial && later.run.has_summary_for_each_package())
        });
        if !is_replaced {
            standing.push(past);
        }
    }
    standing
}

fn passed_in(run: &Run) -> u64 {
    run.summaries
        .iter()
        .filter_map(|summary| summary.tests)
        .fold(0, |sum, tests| sum.saturating_add(tests.passed))
}

fn has_passed_count(run: &Run, count: Option<u64>) -> bool {
    Some(passed_in(run)) == count
        || run.summaries.iter().any(|summary| summary.tests.map(|tests| tests.passed) == count)
}

/// The numbers by which people name a summary: the tests that passed, and all of them.
fn numbers_of(summary: &Summary) -> [u64; 2] {
    let tests = summary.tests.unwrap_or_default();
    [tests.passed, tests.passed.saturating_add(tests.failed).saturating_add(tests.skipped)]
}

/// Whether one summary of a run, or some neighbouring ones together, have the number.
fn has_count(run: &Run, count: u64) -> bool {
    let summaries = &run.summaries[..run.summaries.len().min(MAX_SUMMARIES)];
    let adds_up = |start: usize, which: usize| {
        let mut sum: u64 = 0;
        summaries[start..].iter().any(|summary| {
            sum = sum.saturating_add(numbers_of(summary)[which]);
            sum == count
        })
    };
    passed_in(run) == count
        || (0..summaries.len()).any(|start| adds_up(start, 0) || adds_up(start, 1))
        || summaries.iter().any(|summary| summary.other_counts.contains(&count))
}

/// Of some runs whose passing tests add up to the number, the earliest, or one that did not pass.
fn runs_adding_up_to<'t>(standing: &[&'t PastRun<'t>], count: u64) -> Option<&'t PastRun<'t>> {
    let runs = &standing[..standing.len().min(MAX_SUMMED_RUNS)];
    (1..1u32 << runs.len()).find_map(|subset| {
        let chosen = || {
            (0..runs.len()).filter(move |position| subset >> position & 1 == 1).map(|position| runs[position])
        };
        let sum = chosen().fold(0, |sum: u64, past| sum.saturating_add(passed_in(&past.run)));
        if sum != count {
            return None;
        }
        chosen().find(|past| past.run.result != RunResult::Passed).or(chosen().next_back())
    })
}
