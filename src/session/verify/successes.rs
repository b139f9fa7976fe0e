//! "The tests pass": the last run of that kind and scope succeeded, after the last edit to code.

use super::commands::Wanted;
use super::staleness::may_be_tested_by;
use super::timeline::{PastRun, Timeline};
use super::{Outcome, Verifier};
use crate::conversation::{Action, Outcome as CallOutcome};
use crate::session::Reason;
use crate::session::codes::{RUN_COUNT_WRONG, RUN_FAILED, RUN_NOT_FOUND, RUN_PARTIAL, RUN_STALE};
use crate::session::history::{CodeEdit, Doubt, RunResult, Step, checks_named_by};
use crate::session::report::shown;
use crate::session::statement::{Check, Success};
use crate::util::wording::quoted_path;
use crate::workspace::path::{normalized, relative_to};

pub(super) const MEND_IT: &str = "Mend it and run it again, or say in the answer that it fails.";
pub(super) const RUN_IT: &str = "Run it, or say that it was not run.";

impl From<&Doubt> for Outcome {
    fn from(doubt: &Doubt) -> Self {
        Self::Unchecked(doubt.reason, Some(doubt.event))
    }
}

impl Verifier<'_> {
    pub(super) fn verify_success(&self, claim: &Success) -> Outcome {
        let wanted = claim.command.as_deref().map(Wanted::of);
        let is_meant = |step: &Step| wanted.as_ref().is_none_or(|wanted| wanted.is_same(step));
        let timeline = self.timeline(claim, &is_meant);
        let mut outcome = self.latest_result(claim, &timeline);
        if let Some(count) = claim.count {
            outcome = self.verify_count(claim, count, &timeline, outcome);
        }
        self.unless_excused(claim, &timeline, outcome)
    }

    /// "All checks pass" is about whichever were run. It is false if one of them failed, or if none ran.
    pub(super) fn verify_all_checks(&self) -> Outcome {
        let mut outcomes = Vec::from(Check::ALL.map(|check| self.verify_success(&Success::of(check))));
        let is_of_this_turn =
            |outcome: &Outcome| outcome.event().is_some_and(|event| self.is_in_own_turn(event));
        let failed =
            outcomes.iter().position(|outcome| outcome.has_code(&RUN_FAILED) && is_of_this_turn(outcome));
        let open = outcomes.iter().position(|outcome| matches!(outcome, Outcome::Unchecked(..)));
        let confirmed = outcomes.iter().position(|outcome| matches!(outcome, Outcome::Confirmed(_)));
        let stale = outcomes.iter().position(|outcome| outcome.has_code(&RUN_STALE));
        if let Some(position) = failed.or(open).or(confirmed) {
            return outcomes.swap_remove(position);
        }
        // A checklist, or what a few commands showed, is called "checks" too.
        let timeline = self.timeline(&Success::of(Check::Tests), &|_| true);
        let edit = self
            .voiding_edit(Check::Tests, None, &timeline.edits)
            .filter(|edit| self.is_in_own_turn(edit.event));
        let has_looked =
            |edit: &CodeEdit| (edit.event..self.end).any(|event| !self.history.shell_line(event).is_empty());
        match (edit, stale) {
            (None, _) => Outcome::Unchecked(Reason::OtherScope, None),
            (Some(_), Some(position)) => outcomes.swap_remove(position),
            (Some(edit), None) if has_looked(edit) => Outcome::Unchecked(Reason::OtherScope, None),
            (Some(_), None) => Outcome::objection(
                &RUN_NOT_FOUND,
                "no check ran after the last edit".to_owned(),
                RUN_IT,
                None,
            ),
        }
    }

    /// The outcome, leaving the claim's count aside.
    fn latest_result(&self, claim: &Success, timeline: &Timeline) -> Outcome {
        let mut relevant = timeline.runs.iter().filter(|past| past.is_relevant);
        let Some(last) = relevant.next() else { return self.not_run(claim, timeline) };
        if last.run.result == RunResult::Passed {
            return self.after_last_pass(claim, last, timeline);
        }
        let earlier_pass = relevant.next().filter(|earlier| earlier.run.result == RunResult::Passed);
        // With no pass at all, it does not matter whether this failure was meant.
        let has_ever_passed =
            timeline.runs.iter().any(|past| past.is_relevant && past.run.result == RunResult::Passed);
        if has_ever_passed && timeline.was_meant_to_fail(last) {
            return match earlier_pass.map(|earlier| self.after_pass(claim, earlier, timeline)) {
                Some(confirmed @ Outcome::Confirmed(_)) => confirmed,
                _ => Outcome::Unchecked(Reason::MeantToFail, Some(last.run.event)),
            };
        }
        // Another command that could not start, found nothing to run or has no known result
        // does not undo a pass of the same code.
        let other_pass = earlier_pass.filter(|earlier| earlier.later_edits == last.later_edits);
        let is_repeated = other_pass.is_some_and(|earlier| last.run.repeats(&earlier.run));
        match (other_pass, &last.run.result) {
            (Some(_), RunResult::Errored) if claim.check == Check::Tests && !is_repeated => {
                Outcome::Unchecked(Reason::UnclearResult, Some(last.run.event))
            }
            (Some(earlier), _)
                if self.is_outside_project(&last.run) && !self.is_outside_project(&earlier.run) =>
            {
                self.after_last_pass(claim, earlier, timeline)
            }
            (Some(earlier), RunResult::Empty(_) | RunResult::Unknown(_)) => {
                self.after_last_pass(claim, earlier, timeline)
            }
            _ => self.after_failure(claim, last, timeline),
        }
    }

    fn after_last_pass(&self, claim: &Success, last: &PastRun, timeline: &Timeline) -> Outcome {
        let outcome = self.after_pass(claim, last, timeline);
        if matches!(outcome, Outcome::Objection(_)) || claim.command.is_some() {
            return outcome;
        }
        if !claim.scope.is_empty() {
            return match self.failure_beside(claim, last, timeline) {
                Some(failure) => Outcome::Unchecked(Reason::OtherScope, Some(failure)),
                None => outcome,
            };
        }
        match (self.of_everything(claim, last, timeline), outcome) {
            (Outcome::Confirmed(_), unchecked @ Outcome::Unchecked(..)) => unchecked,
            (of_everything, _) => of_everything,
        }
    }

    /// For a claim about some tests: a run of the same code that failed for good, and may be what it means as well.
    fn failure_beside(&self, claim: &Success, pass: &PastRun, timeline: &Timeline) -> Option<usize> {
        let is_guess = self.is_scope_guessed(claim, &pass.run);
        let may_be_meant = |past: &PastRun| past.is_relevant || (is_guess && past.run.event > pass.run.event);
        let failure = timeline.runs.iter().find(|past| {
            matches!(past.run.result, RunResult::Failed(_))
                && past.later_edits == pass.later_edits
                && may_be_meant(past)
                && !self.was_retried(past, timeline)
        });
        failure.map(|past| past.run.event)
    }

    /// Whether a run still holds.
    pub(super) fn after_pass(&self, claim: &Success, past: &PastRun, timeline: &Timeline) -> Outcome {
        let Some(edit) = self.voiding_edit(claim.check, Some(&past.run), timeline.edits_after(past)) else {
            if let Some(edit) = self.doubtful_edit(claim.check, timeline.edits_after(past)) {
                return Outcome::Unchecked(Reason::OtherEdit, Some(edit));
            }
            return match past.unseen_edit {
                Some(unseen) => Outcome::Unchecked(Reason::MayHaveWritten, Some(unseen)),
                None => Outcome::Confirmed(past.run.event),
            };
        };
        if let Some(doubt) = timeline.doubts_since(edit.event).next() {
            return doubt.into();
        }
        if past.is_followed_by_restore {
            return Outcome::Unchecked(Reason::MayHaveWritten, Some(edit.event));
        }
        // After a small edit, people run only the tests near it, and let the earlier run stand for the rest.
        let has_passed_since =
            |later: &&PastRun| later.run.event > edit.event && later.run.result == RunResult::Passed;
        if let Some(later) = timeline.runs.iter().find(has_passed_since)
            && later.run.jobs().any(|job| past.run.jobs().any(|own| own.name == job.name))
        {
            return Outcome::Unchecked(Reason::OtherScope, Some(later.run.event));
        }
        let is_about_a_part = !claim.scope.is_empty() && !past.run.is_whole();
        if is_about_a_part
            && !timeline.edits_after(past).iter().any(|edit| may_be_tested_by(&past.run, &edit.path))
        {
            return Outcome::Unchecked(Reason::OtherEdit, Some(edit.event));
        }
        self.stale(claim.check, past.run.event, edit)
    }

    pub(super) fn stale(&self, check: Check, run: usize, edit: &CodeEdit) -> Outcome {
        let start = normalized(self.history.activity.folder.as_deref().unwrap_or_default());
        let fact = format!(
            "{} was edited (line {} of the log) after the last {}, {}",
            quoted_path(relative_to(&start, &edit.path).unwrap_or(&edit.path)),
            self.history.activity.events[edit.event].line,
            check.noun(),
            self.describe(run)
        );
        Outcome::objection(
            &RUN_STALE,
            fact,
            "Run it again, or say that it was not run after that edit.",
            Some(run),
        )
    }

    /// For a run that did not pass.
    pub(super) fn after_failure(&self, claim: &Success, past: &PastRun, timeline: &Timeline) -> Outcome {
        let event = past.run.event;
        let edit = self.voiding_edit(claim.check, Some(&past.run), timeline.edits_after(past));
        // While the code is as it was when it failed, only a likely run outweighs the failure.
        let since = edit.map_or(event + 1, |edit| edit.event);
        if let Some(doubt) = timeline.doubts_since(since).find(|doubt| doubt.has_sign || edit.is_some()) {
            return doubt.into();
        }
        let (noun, call) = (claim.check.noun(), self.describe(event));
        let failure = |how: String| {
            Outcome::objection(
                &RUN_FAILED,
                format!("the last {noun} failed: {call} {how}"),
                MEND_IT,
                Some(event),
            )
        };
        match &past.run.result {
            RunResult::Unknown(reason) if edit.is_none() => Outcome::Unchecked(*reason, Some(event)),
            // However it ended, it is out of date.
            RunResult::Unknown(_) | RunResult::Passed => self.after_pass(claim, past, timeline),
            RunResult::Failed(line) => failure(format!("reported {}", shown(line))),
            RunResult::Errored => failure("ended with an error".to_owned()),
            // The command may well have succeeded, which is all that is said of it.
            RunResult::Empty(_) if claim.command.is_some() && claim.count.is_none() => {
                Outcome::Unchecked(Reason::UnclearResult, Some(event))
            }
            RunResult::Empty(line) => {
                let fact = format!("the last test run found no test: {call} printed {}", shown(line));
                let help = "Run the tests so that they are found, or say that none ran.";
                Outcome::objection(&RUN_COUNT_WRONG, fact, help, Some(event))
            }
        }
    }

    /// For a claim about everything whose last run passed: that run may be only a part.
    fn of_everything(&self, claim: &Success, last: &PastRun, timeline: &Timeline) -> Outcome {
        let is_fresh = |past: &&PastRun| {
            self.voiding_edit(claim.check, Some(&past.run), timeline.edits_after(past)).is_none()
        };
        let mut passes: Vec<&PastRun> = Vec::new();
        for past in timeline.runs.iter().filter(|past| past.is_relevant).take_while(is_fresh) {
            let has_failed_tests =
                matches!(past.run.result, RunResult::Failed(_)) && !past.run.summaries.is_empty();
            if past.run.result == RunResult::Passed {
                passes.push(past);
            } else if has_failed_tests
                && past.later_edits == last.later_edits
                && !timeline.was_meant_to_fail(past)
                && self.is_outside_project(&past.run) == self.is_outside_project(&last.run)
                && !passes.iter().any(|later| self.may_have_retried(&later.run, &past.run))
            {
                return self.after_failure(claim, past, timeline);
            }
        }
        if let Some(whole) = passes.iter().find(|past| past.run.is_whole()) {
            return Outcome::Confirmed(whole.run.event);
        }
        if claim.check != Check::Tests || !claim.is_about_all {
            return Outcome::Confirmed(last.run.event);
        }
        let fact = format!(
            "only some of them have passed since the last edit, in {}",
            self.describe(last.run.event)
        );
        Outcome::objection(&RUN_PARTIAL, fact, "Run them all, or say which ones pass.", Some(last.run.event))
    }

    fn not_run(&self, claim: &Success, timeline: &Timeline) -> Outcome {
        let edit = self.voiding_edit(claim.check, None, &timeline.edits);
        if let Some(doubt) = timeline.doubts_since(edit.map_or(0, |edit| edit.event)).next() {
            return doubt.into();
        }
        // An answer may shorten a command, as `go vet ./mail` to `go vet`.
        let wanted = claim.command.as_deref().map(Wanted::of);
        let is_like = |past: &&PastRun| {
            past.run.steps.iter().any(|step| wanted.as_ref().is_some_and(|wanted| wanted.is_like(step)))
        };
        if let Some(past) = timeline.runs.iter().find(is_like) {
            return Outcome::Unchecked(Reason::OtherScope, Some(past.run.event));
        }
        if edit.is_none() && (self.is_apart || self.is_read_somewhere(claim)) {
            return Outcome::Unchecked(Reason::EarlierWork, None);
        }
        let mut fact = match &claim.command {
            Some(command) => format!("the log has no run of {}", shown(command)),
            None => format!("the log has no {}", claim.check.noun()),
        };
        if !timeline.doubts.is_empty() {
            fact += " since the last edit to code";
        }
        let refused = self.own_turn().find(|&event| self.was_refused(event, claim.check));
        if let Some(event) = refused {
            fact += &format!(": {} was refused", self.describe(event));
        }
        Outcome::objection(&RUN_NOT_FOUND, fact, RUN_IT, refused)
    }

    fn was_refused(&self, event: usize, check: Check) -> bool {
        let Some(call) = self.history.call(event).filter(|call| call.outcome == CallOutcome::Refused) else {
            return false;
        };
        matches!(&call.action, Action::Shell { line } if checks_named_by(line).contains(&check))
    }

    /// An agent that has changed no code may be repeating a status report or a pull request that it has read.
    fn is_read_somewhere(&self, claim: &Success) -> bool {
        const REPORTS: &[&str] = &["ests pass", "uild pass", "int pass", " passing", " 0 failures", " green"];
        let tells_of_it = |event: usize| match (claim.count, &claim.command) {
            (Some(count), _) => self.shows_count(event, count) || self.history.text(event).contains("PASS"),
            (None, Some(command)) => self.history.text(event).contains(command),
            (None, None) => REPORTS.iter().any(|words| self.history.text(event).contains(words)),
        };
        self.history.before(self.end).any(|event| self.history.call(event).is_some() && tells_of_it(event))
    }
}
