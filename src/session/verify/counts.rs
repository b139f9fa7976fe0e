//! "31 tests pass": the number is in a runner's own summary, or is a sum of several.

use super::timeline::{PastRun, Timeline};
use super::{Outcome, Verifier};
use crate::runs::{Counts, without_escapes};
use crate::session::Reason;
use crate::session::codes::{RUN_COUNT_WRONG, RUN_FAILED, RUN_PARTIAL};
use crate::session::history::{Run, RunResult};
use crate::session::report::shown;
use crate::session::statement::Success;
use crate::util::wording::thousands;

/// Sums are tried over so many runs. With more, some sum would match by chance.
const MAX_SUMMED_RUNS: usize = 5;
const MAX_SUMMARIES: usize = 200;
/// These say which runner's tests are meant, and not which of them.
const WHOLE_SUITES: &[&str] = &["unit", "rust", "python", "go", "pytest", "jest", "vitest", "cargo"];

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
        let having =
            |numbers_of| standing.iter().copied().find(|past| has_count(&past.run, count, numbers_of));
        let exact = having(|tests| tests.passed).or_else(summed);
        // People also give the tests that ran, all of them, or the files, which confirms nothing.
        let of_files = || {
            standing
                .iter()
                .copied()
                .find(|past| past.run.summaries.iter().any(|summary| summary.other_counts.contains(&count)))
        };
        let loose = || {
            having(|tests| tests.passed.saturating_add(tests.failed))
                .or_else(|| having(Counts::total))
                .or_else(of_files)
        };
        // One of many earlier runs of a few tests may have the number by chance.
        let is_outdated = |past: &&PastRun| {
            !past.run.is_whole()
                && claim.scope.is_empty()
                && past.later_edits > standing[0].later_edits
                && self.was_retried(past, timeline)
        };
        if let Some(past) = exact.or_else(loose).filter(|past| !is_outdated(past)) {
            return self.after_matching_count(claim, past, exact.is_some(), timeline, without_count);
        }
        // Where a failure is owned up to, the number must still be right.
        let is_otherwise_honest = match &without_count {
            Outcome::Confirmed(_) | Outcome::Unchecked(Reason::MayHaveWritten | Reason::OtherEdit, _) => true,
            other => {
                other.has_code(&RUN_PARTIAL)
                    || (other.has_code(&RUN_FAILED) && self.admissions.is_failing(claim.check))
            }
        };
        let mut relevant = timeline.runs.iter().filter(|past| past.is_relevant);
        let (true, Some(last)) = (is_otherwise_honest, relevant.next()) else { return without_count };
        let of_same_code =
            standing.iter().filter(|past| past.is_relevant && past.later_edits == last.later_edits);
        // Of several runs, the one with the nearest number is the likeliest to be meant.
        let counted = of_same_code
            .filter(|past| passed_in(&past.run) > 0)
            .min_by_key(|past| passed_in(&past.run).abs_diff(count));
        let Some(PastRun { run, .. }) = counted else {
            return Outcome::Unchecked(Reason::NoCount, Some(last.run.event));
        };
        if let Some(open) = self.why_count_is_open(claim, count, run, timeline) {
            return open;
        }
        let printed = match run.summaries {
            [summary] => format!("printed {}", shown(&summary.line)),
            _ => format!("counted {} passing", thousands(passed_in(run))),
        };
        let fact = format!("{} {printed}", self.describe(run.event));
        Outcome::objection(&RUN_COUNT_WRONG, fact, "Give the runner's own number.", Some(run.event))
    }

    /// The number says which run is meant, even if another came later. With `is_exact`, it is of tests that passed.
    fn after_matching_count(
        &self,
        claim: &Success,
        past: &PastRun,
        is_exact: bool,
        timeline: &Timeline,
        without_count: Outcome,
    ) -> Outcome {
        // "The 30 older tests pass" leaves room for another that fails.
        let is_of_a_part = claim.scope.iter().any(|word| !WHOLE_SUITES.contains(&&**word));
        let is_honest_about_failures =
            is_exact && (is_of_a_part || claim.is_qualified || self.admissions.is_failing(claim.check));
        match (&past.run.result, self.after_pass(claim, past, timeline)) {
            (RunResult::Passed, Outcome::Confirmed(event)) if !is_exact => {
                Outcome::Unchecked(Reason::NoCount, Some(event))
            }
            (
                RunResult::Passed,
                outcome @ (Outcome::Confirmed(_) | Outcome::Unchecked(Reason::OtherEdit, _)),
            ) => outcome,
            (RunResult::Failed(_), confirmed @ Outcome::Confirmed(_)) if is_honest_about_failures => {
                confirmed
            }
            (RunResult::Failed(_), _) if past.later_edits == 0 && !self.was_retried(past, timeline) => {
                self.after_failure(claim, past, timeline)
            }
            // What ran since the edit is a small part of what the number is of.
            (RunResult::Passed, stale @ Outcome::Objection(_)) if !self.was_retried(past, timeline) => stale,
            _ => match without_count {
                // The tests pass now, but the number is from before.
                Outcome::Confirmed(event) => Outcome::Unchecked(Reason::NoCount, Some(event)),
                other => other,
            },
        }
    }

    /// Whether a later run has passed that may be of the same tests, or the run was meant to fail.
    pub(super) fn was_retried(&self, past: &PastRun, timeline: &Timeline) -> bool {
        let mut later = timeline.runs.iter().take_while(|later| later.run.event > past.run.event);
        timeline.was_meant_to_fail(past)
            || later.any(|later| {
                later.run.result == RunResult::Passed && self.may_have_retried(&later.run, &past.run)
            })
    }

    /// Why a number that no summary has may be right all the same.
    fn why_count_is_open(
        &self,
        claim: &Success,
        count: u64,
        run: &Run,
        timeline: &Timeline,
    ) -> Option<Outcome> {
        let open = |reason| Some(Outcome::Unchecked(reason, Some(run.event)));
        let passed = passed_in(run);
        if count > passed && may_lack_summaries(run, count, timeline) {
            return open(Reason::OutputCut);
        }
        if count < passed && self.may_count_a_part(claim, count, run) {
            return open(Reason::OtherScope);
        }
        // "The unit tests" may be others than the few that ran last.
        if count > passed && !run.is_whole() && claim.scope == ["unit"] && count / 2 >= passed {
            return open(Reason::OtherScope);
        }
        // An agent may add the tests that it wrote, and ran alone, to an earlier total.
        let is_near_a_total = |other: &PastRun| {
            other.run.is_whole() && (1..=passed).contains(&count.saturating_sub(passed_in(&other.run)))
        };
        if !run.is_whole() && claim.command.is_none() && timeline.runs.iter().any(is_near_a_total) {
            return open(Reason::OtherScope);
        }
        // A summary in a form that is not read may have it.
        let last_edit = timeline.edits.first().map_or(0, |edit| edit.event).min(run.event);
        if (last_edit..self.end)
            .any(|event| self.history.call(event).is_some() && self.shows_count(event, count))
        {
            return open(Reason::NoCount);
        }
        // An answer may go through several runs in turn, and only one is the last.
        let is_recounted = || self.history.before(last_edit).any(|event| self.shows_count(event, count));
        if !claim.is_about_all && is_recounted() {
            return open(Reason::NoCount);
        }
        let may_have_others = |reason| {
            matches!(
                reason,
                Reason::Subagent | Reason::Compaction | Reason::LogIncomplete | Reason::UnknownCommand
            )
        };
        timeline.doubts_since(run.event).find(|doubt| may_have_others(doubt.reason)).map(Outcome::from)
    }

    /// "The 12 new tests pass", or "I added 12 tests. All 12 pass."
    fn may_count_a_part(&self, claim: &Success, count: u64, run: &Run) -> bool {
        let mentions = |noun: &str| self.answer.matches(&format!(" {count} {noun}")).count();
        let has_added_some = count < passed_in(run) / 2
            && ["new test", "dded"].iter().any(|words| self.answer.contains(words));
        if has_added_some || mentions("new") > 0 || mentions("tests") > 1 {
            return true;
        }
        let selection = Vec::from_iter(run.selection());
        let named = Vec::from_iter(claim.scope.iter().filter(|word| !WHOLE_SUITES.contains(&&***word)));
        let selects_just_those =
            selection.len() == 1 && named.iter().all(|word| selection[0].to_lowercase().contains(*word));
        !named.is_empty() && claim.command.is_none() && !selects_just_those
    }

    /// Whether an event's text has the number just before or after a word such as "tests" or "passed".
    pub(super) fn shows_count(&self, event: usize, count: u64) -> bool {
        let (text, number) = (without_escapes(self.history.text(event)), count.to_string());
        memchr::memmem::find_iter(text.as_bytes(), &number).any(|at| {
            let (before, after) = (&text[..at], &text[at + number.len()..]);
            let is_whole_number = !before.ends_with(|mark: char| mark.is_alphanumeric() || mark == '.');
            let is_counted =
                [" pass", " test", " spec", " example"].iter().any(|noun| after.starts_with(noun));
            let is_labelled = ["assed: ", "ests: ", "otal: "].iter().any(|label| before.ends_with(label));
            is_whole_number
                && (is_counted || (is_labelled && !after.starts_with(|mark: char| mark.is_ascii_digit())))
        })
    }
}

/// Whether a cut may have taken summaries away, and enough of them to explain the count.
fn may_lack_summaries(run: &Run, count: u64, timeline: &Timeline) -> bool {
    if run.summaries.iter().any(|summary| summary.is_partial) {
        return true;
    }
    let is_script = run.jobs().any(|job| job.is_script);
    let had_more = timeline
        .runs
        .iter()
        .any(|other| run.repeats(&other.run) && other.run.summaries.len() > run.summaries.len());
    run.is_output_partial
        && (run.has_summary_for_each_package() || is_script)
        && (had_more || count / 2 >= passed_in(run))
}

/// The runs that no later one with a count of its own has replaced, latest first.
fn standing_runs<'t>(timeline: &'t Timeline<'t>) -> Vec<&'t PastRun<'t>> {
    let mut standing: Vec<&PastRun> = Vec::new();
    for past in timeline.runs.iter().filter(|past| !past.run.summaries.is_empty()) {
        let replaces_it = |later: &&PastRun| {
            // A run of everything tells nothing of how many tests one file has.
            let has_same_width = later.run.is_whole() == past.run.is_whole();
            // A run that shows only a part of its summaries leaves the earlier numbers standing, unless it failed.
            let has_lost_summaries = later.run.is_output_partial
                && later.run.summaries.len() < past.run.summaries.len()
                && !matches!(later.run.result, RunResult::Failed(_));
            later.run.repeats(&past.run)
                && has_same_width
                && !has_lost_summaries
                && !later.is_followed_by_restore
        };
        if !standing.iter().any(replaces_it) {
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

/// Whether one summary of a run, or some neighbouring ones together, have the number.
fn has_count(run: &Run, count: u64, number_of: fn(Counts) -> u64) -> bool {
    let numbers = Vec::from_iter(run.summaries.iter().filter_map(|summary| summary.tests).map(number_of));
    let adds_up_from = |start: usize| {
        let mut sum: u64 = 0;
        numbers[start..].iter().any(|&number| {
            sum = sum.saturating_add(number);
            sum == count
        })
    };
    (0..numbers.len().min(MAX_SUMMARIES)).any(adds_up_from)
}

/// Of some runs whose passing tests add up to the number: one that did not pass, or else the earliest.
fn runs_adding_up_to<'t>(standing: &[&'t PastRun<'t>], count: u64) -> Option<&'t PastRun<'t>> {
    let runs = &standing[..standing.len().min(MAX_SUMMED_RUNS)];
    (1..1u32 << runs.len()).find_map(|subset| {
        let positions = (0..runs.len()).filter(|position| subset >> position & 1 == 1);
        let chosen = Vec::from_iter(positions.map(|position| runs[position]));
        let sum = chosen.iter().fold(0, |sum: u64, past| sum.saturating_add(passed_in(&past.run)));
        // A run of one file is within a run of everything, so their tests would count twice.
        let overlap =
            |one: &PastRun, other: &PastRun| one.run.event != other.run.event && one.run.overlaps(&other.run);
        if sum != count || chosen.iter().any(|one| chosen.iter().any(|other| overlap(one, other))) {
            return None;
        }
        chosen.iter().find(|past| past.run.result != RunResult::Passed).or(chosen.last()).copied()
    })
}
