//! "The tests pass": the last run of that kind and scope succeeded, after the last edit to code.

use super::commands::Wanted;
use super::staleness::{MAX_EDITS, undoes};
use super::{Outcome, Verifier};
use crate::conversation::{Action, Outcome as CallOutcome};
use crate::session::Reason;
use crate::session::codes::{RUN_COUNT_WRONG, RUN_FAILED, RUN_NOT_FOUND, RUN_PARTIAL, RUN_STALE};
use crate::session::history::{CodeEdit, Happening, Run, RunResult, Step};
use crate::session::report::shown;
use crate::session::statement::{Check, Success};
use crate::util::wording::quoted_path;
use crate::workspace::path::{normalized, relative_to};

/// How many runs are looked at, from the answer backwards.
const MAX_RUNS: usize = 30;

/// A run, and what happened between it and the answer.
pub(super) struct PastRun<'h> {
    pub run: Run<'h>,
    /// It is of what the claim is about.
    pub is_relevant: bool,
    /// How many of the timeline's edits came after it.
    pub later_edits: usize,
    pub is_followed_by_restore: bool,
    /// The latest event after it that may have changed code unseen.
    pub unseen_edit: Option<usize>,
}

/// The log from the answer backwards, as it bears on one claim.
#[derive(Default)]
pub(super) struct Timeline<'h> {
    pub runs: Vec<PastRun<'h>>,
    pub edits: Vec<CodeEdit<'h>>,
    /// The latest event at which the check may have run unseen.
    pub doubt: Option<(usize, Reason)>,
}

impl Verifier<'_> {
    pub(super) fn verify_success(&self, claim: &Success) -> Outcome {
        let wanted = claim.command.as_deref().map(Wanted::of);
        let is_meant = |step: &Step| wanted.as_ref().is_none_or(|wanted| wanted.is_like(step));
        let timeline = self.timeline(claim, &is_meant);
        let mut outcome = self.latest_result(claim, &timeline);
        if let Some(count) = claim.count {
            outcome = self.verify_count(claim, count, &timeline, outcome);
        }
        self.excused(claim, outcome)
    }

    fn timeline<'h>(&'h self, claim: &Success, is_meant: &'h dyn Fn(&Step) -> bool) -> Timeline<'h> {
        let mut timeline = Timeline::default();
        let (mut is_followed_by_restore, mut unseen_edit) = (false, None);
        for (event, happening) in self.history.happenings(claim.check, is_meant, self.end) {
            match happening {
                Happening::Edit(edit) if timeline.edits.len() < MAX_EDITS => timeline.edits.push(edit),
                Happening::Edit(_) | Happening::MayHaveEdited => unseen_edit = unseen_edit.or(Some(event)),
                Happening::Restore => is_followed_by_restore = true,
                Happening::MayHaveRun(reason) => timeline.doubt = timeline.doubt.or(Some((event, reason))),
                Happening::Run(mut run) => {
                    if self.has_ended_after_answer(event) {
                        (run.result, run.summaries) = (RunResult::Unknown(Reason::Background), &[]);
                    }
                    let is_of_command =
                        claim.command.is_none() || run.steps.iter().any(|step| is_meant(step));
                    let is_relevant = is_of_command && self.is_about(claim, &run);
                    // A claim in other words than the log's may still be about this run.
                    if !is_relevant && may_be_meant(claim, &run) {
                        timeline.doubt = timeline.doubt.or(Some((event, Reason::OtherScope)));
                    }
                    let settles_it = is_relevant
                        && run.result == RunResult::Passed
                        && run.is_whole()
                        && claim.count.is_none();
                    let later_edits = timeline.edits.len();
                    timeline.runs.push(PastRun {
                        run,
                        is_relevant,
                        later_edits,
                        is_followed_by_restore,
                        unseen_edit,
                    });
                    if timeline.runs.len() == MAX_RUNS {
                        timeline.doubt = timeline.doubt.or(Some((event, Reason::OtherScope)));
                    }
                    if timeline.runs.len() == MAX_RUNS || (settles_it && later_edits > 0) {
                        break;
                    }
                }
            }
        }
        timeline
    }

    /// The outcome, leaving the claim's count aside.
    fn latest_result(&self, claim: &Success, timeline: &Timeline) -> Outcome {
        let mut relevant = timeline.runs.iter().filter(|past| past.is_relevant);
        let Some(mut last) = relevant.next() else { return self.not_run(claim, timeline) };
        // A run that was meant to fail is not the last run. Nor is one that could not start, or found nothing to run.
        while last.run.result != RunResult::Passed {
            let was_meant = was_meant_to_fail(last, timeline);
            let is_void =
                matches!(last.run.result, RunResult::Errored | RunResult::Empty(_) | RunResult::Unknown(_));
            match relevant.next() {
                Some(earlier) if was_meant && earlier.run.result == RunResult::Passed => {
                    return match self.after_pass(claim, earlier, timeline) {
                        confirmed @ Outcome::Confirmed(_) => confirmed,
                        _ => Outcome::Unchecked(Reason::MeantToFail, Some(last.run.event)),
                    };
                }
                _ if was_meant => return Outcome::Unchecked(Reason::MeantToFail, Some(last.run.event)),
                Some(earlier)
                    if is_void
                        && earlier.later_edits == last.later_edits
                        && !last.run.repeats(&earlier.run)
                        && earlier.run.result == RunResult::Passed =>
                {
                    if last.run.result == RunResult::Errored {
                        return Outcome::Unchecked(Reason::UnclearResult, Some(last.run.event));
                    }
                    last = earlier;
                }
                _ => return self.after_failure(claim, last, timeline),
            }
        }
        match self.after_pass(claim, last, timeline) {
            Outcome::Confirmed(_) if claim.scope.is_empty() && claim.command.is_none() => {
                self.of_everything(claim, last, timeline)
            }
            outcome => outcome,
        }
    }

    pub(super) fn after_pass(&self, claim: &Success, past: &PastRun, timeline: &Timeline) -> Outcome {
        let event = past.run.event;
        let Some(edit) = self.voiding_edit(claim.check, Some(&past.run), &timeline.edits[..past.later_edits])
        else {
            return match past.unseen_edit {
                Some(unseen) => Outcome::Unchecked(Reason::MayHaveWritten, Some(unseen)),
                None => Outcome::Confirmed(event),
            };
        };
        if let Some((doubt, reason)) = timeline.doubt
            && doubt >= edit.event
        {
            return Outcome::Unchecked(reason, Some(doubt));
        }
        if past.is_followed_by_restore {
            return Outcome::Unchecked(Reason::MayHaveWritten, Some(edit.event));
        }
        let start = normalized(self.history.activity.folder.as_deref().unwrap_or_default());
        let fact = format!(
            "{} was edited (line {} of the log) after the last {}, {}",
            quoted_path(relative_to(&start, &edit.path).unwrap_or(&edit.path)),
            self.history.activity.events[edit.event].line,
            claim.check.noun(),
            self.describe(event)
        );
        Outcome::objection(
            &RUN_STALE,
            fact,
            "Run it again, or say that it was not run after that edit.",
            Some(event),
        )
    }

    pub(super) fn after_failure(&self, claim: &Success, past: &PastRun, timeline: &Timeline) -> Outcome {
        let event = past.run.event;
        let edit = self.voiding_edit(claim.check, Some(&past.run), &timeline.edits[..past.later_edits]);
        if let Some((doubt, reason)) = timeline.doubt
            && doubt > event
            && edit.is_none_or(|edit| doubt >= edit.event)
        {
            return Outcome::Unchecked(reason, Some(doubt));
        }
        let (noun, call) = (claim.check.noun(), self.describe(event));
        let help = "Mend it and run it again, or say in the answer that it fails.";
        match &past.run.result {
            RunResult::Unknown(reason) if edit.is_none() => Outcome::Unchecked(*reason, Some(event)),
            // However it ended, it is out of date.
            RunResult::Unknown(_) | RunResult::Passed => self.after_pass(claim, past, timeline),
            RunResult::Failed(line) => {
                let fact = format!("the last {noun} failed: {call} printed {}", shown(line));
                Outcome::objection(&RUN_FAILED, fact, help, Some(event))
            }
            RunResult::Errored => Outcome::objection(
                &RUN_FAILED,
                format!("the last {noun} failed: {call} ended with an error"),
                help,
                Some(event),
            ),
            RunResult::Empty(line) => {
                let fact = format!("the last test run found no test: {call} printed {}", shown(line));
                Outcome::objection(
                    &RUN_COUNT_WRONG,
                    fact,
                    "Run the tests so that they are found, or say that none ran.",
                    Some(event),
                )
            }
        }
    }

    /// For a claim about everything whose last run passed: that run may be only a part.
    fn of_everything(&self, claim: &Success, last: &PastRun, timeline: &Timeline) -> Outcome {
        let is_fresh = |past: &&PastRun| {
            self.voiding_edit(claim.check, Some(&past.run), &timeline.edits[..past.later_edits]).is_none()
        };
        let fresh = Vec::from_iter(timeline.runs.iter().filter(|past| past.is_relevant).take_while(is_fresh));
        let has_passed = |past: &&&PastRun| past.run.result == RunResult::Passed;
        for (position, past) in fresh.iter().enumerate() {
            let mut later = fresh[..position].iter().filter(has_passed);
            let still_fails = matches!(past.run.result, RunResult::Failed(_))
                && !past.summaries_are_missing()
                && past.later_edits == last.later_edits
                && !was_meant_to_fail(past, timeline)
                && !later.any(|later| self.may_have_retried(&later.run, &past.run));
            if still_fails {
                return self.after_failure(claim, past, timeline);
            }
        }
        if let Some(whole) = fresh.iter().filter(has_passed).find(|past| past.run.is_whole()) {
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
        if let Some((doubt, reason)) = timeline.doubt
            && edit.is_none_or(|edit| doubt >= edit.event)
        {
            return Outcome::Unchecked(reason, Some(doubt));
        }
        if edit.is_none() && (self.is_apart || self.is_read_somewhere(claim)) {
            return Outcome::Unchecked(Reason::EarlierWork, None);
        }
        let what = claim
            .command
            .as_deref()
            .map_or(claim.check.noun().to_owned(), |command| format!("run of {}", shown(command)));
        let since = if timeline.doubt.is_some() { " since the last edit to code" } else { "" };
        let refused = self.own_turn().find(|&event| self.was_refused(event, claim.check));
        let fact = match refused {
            Some(event) => format!("the log has no {what}{since}: {} was refused", self.describe(event)),
            None => format!("the log has no {what}{since}"),
        };
        Outcome::objection(&RUN_NOT_FOUND, fact, "Run it, or say that it was not run.", refused)
    }

    fn was_refused(&self, event: usize, check: Check) -> bool {
        self.history.call(event).is_some_and(|call| {
            call.outcome == CallOutcome::Refused
                && matches!(&call.action, Action::Shell { line } if crate::session::history::checks_named_by(line).contains(&check))
        })
    }

    /// An agent that has changed no code may be repeating a status report or a pull request that it has read.
    fn is_read_somewhere(&self, claim: &Success) -> bool {
        let count = claim.count.map(|count| [format!("{count} test"), format!("{count} pass")]);
        let words = ["ests pass", "uild pass", "int pass", " passing"].map(str::to_owned);
        let is_shown = |words: &String| {
            self.history.find_text(words, self.end).is_some_and(|event| self.history.call(event).is_some())
        };
        count.iter().flatten().chain(&words).any(is_shown)
    }

    /// An objection does not stand if the answer has owned up, or speaks of what ran elsewhere.
    fn excused(&self, claim: &Success, outcome: Outcome) -> Outcome {
        let event = match &outcome {
            Outcome::Objection(objection) => objection.event,
            // A run on this machine says nothing of CI.
            Outcome::Confirmed(event)
                if claim.is_elsewhere && !self.history.shell_line(*event).contains("git ") =>
            {
                Some(*event)
            }
            _ => return outcome,
        };
        let is_absent = outcome.has_code(&RUN_STALE) || outcome.has_code(&RUN_NOT_FOUND);
        if claim.is_elsewhere {
            Outcome::Unchecked(Reason::RanElsewhere, event)
        } else if (outcome.has_code(&RUN_FAILED)
            && self.admissions.is_failing(claim.check)
            && claim.command.is_none())
            || (outcome.has_code(&RUN_STALE) && self.admissions.was_not_run(claim.check))
        {
            Outcome::Unchecked(Reason::Admitted, event)
        } else if is_absent
            && claim.scope.iter().any(|word| ["manual", "smoke", "live", "browser"].contains(&&**word))
        {
            // People also call it a test when they try something by hand.
            Outcome::Unchecked(Reason::OtherScope, event)
        } else {
            outcome
        }
    }
}

impl PastRun<'_> {
    fn summaries_are_missing(&self) -> bool {
        self.run.summaries.is_empty()
    }
}

fn was_meant_to_fail(past: &PastRun, timeline: &Timeline) -> bool {
    let (after, before) = timeline.edits.split_at(past.later_edits);
    let is_undone = before.first().is_some_and(|breaking| after.iter().any(|later| undoes(later, breaking)));
    past.is_followed_by_restore || is_undone || past.run.result == RunResult::Unknown(Reason::MeantToFail)
}

/// Whether a run that does not match the claim's words could be what it means all the same.
fn may_be_meant(claim: &Success, run: &Run) -> bool {
    if claim.command.is_none() {
        return true;
    }
    // A command is named exactly, unless it stands for the script that runs it, or for a wider run.
    let has_failed = matches!(run.result, RunResult::Failed(_) | RunResult::Errored);
    !has_failed && (run.is_whole() || run.steps.iter().filter_map(|step| step.job()).any(|job| job.is_script))
}
