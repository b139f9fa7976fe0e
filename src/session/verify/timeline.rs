//! The runs, edits and doubts that bear on one claim.

use super::Verifier;
use super::commands::Wanted;
use super::staleness::undoes;
use crate::session::Reason;
use crate::session::history::{CodeEdit, Doubt, Happening, IsMeant, Run, RunResult};
use crate::session::statement::Success;

/// How many runs, edits and doubts are weighed, from the answer backwards.
const MAX_RUNS: usize = 30;
const MAX_EDITS: usize = 50;
const MAX_DOUBTS: usize = 50;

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

/// Each list is latest first.
#[derive(Default)]
pub(super) struct Timeline<'h> {
    pub runs: Vec<PastRun<'h>>,
    pub edits: Vec<CodeEdit<'h>>,
    pub doubts: Vec<Doubt>,
}

impl Timeline<'_> {
    pub(super) fn edits_after(&self, past: &PastRun) -> &[CodeEdit<'_>] {
        &self.edits[..past.later_edits]
    }

    /// The doubts from an event on.
    pub(super) fn doubts_since(&self, event: usize) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().take_while(move |doubt| doubt.event >= event)
    }

    /// Whether the code was put back after a run that did not pass.
    pub(super) fn was_meant_to_fail(&self, past: &PastRun) -> bool {
        let (after, before) = self.edits.split_at(past.later_edits);
        let is_undone =
            before.first().is_some_and(|breaking| after.iter().any(|later| undoes(later, breaking)));
        past.is_followed_by_restore || is_undone || past.run.result == RunResult::Unknown(Reason::MeantToFail)
    }
}

impl Verifier<'_> {
    pub(super) fn timeline<'h>(&'h self, claim: &Success, is_meant: IsMeant<'h>) -> Timeline<'h> {
        let mut timeline = Timeline::default();
        let (mut is_restored, mut is_rewound, mut unseen_edit) = (false, false, None);
        for (event, happening) in self.history.happenings(claim.check, is_meant, self.end) {
            match happening {
                Happening::Edit(edit) if self.is_scratch_file(&edit.path) => {}
                Happening::Edit(edit) if timeline.edits.len() < MAX_EDITS => timeline.edits.push(edit),
                Happening::Edit(_) | Happening::MayHaveEdited => unseen_edit = unseen_edit.or(Some(event)),
                Happening::Restore => is_restored = true,
                Happening::Rewind => is_rewound = true,
                // The walk goes back in time, and a restore after this commit undid nothing from before it.
                Happening::Commit => is_restored = false,
                Happening::MayHaveRun(doubt) => {
                    if timeline.doubts.len() < MAX_DOUBTS && self.bears_on(claim, doubt) {
                        timeline.doubts.push(doubt);
                    }
                }
                Happening::Run(mut run) => {
                    if self.has_ended_after_answer(event) {
                        (run.result, run.summaries) = (RunResult::Unknown(Reason::Background), &[]);
                    }
                    let is_of_command =
                        claim.command.is_none() || run.steps.iter().any(|step| is_meant(step));
                    let is_relevant = is_of_command && self.is_about(claim, &run);
                    let is_last = timeline.runs.len() + 1 == MAX_RUNS;
                    if is_last || (!is_relevant && may_be_meant(claim, &run)) {
                        let has_sign = claim.command.is_some()
                            && run.result == RunResult::Passed
                            && run.is_whole()
                            && !run.jobs().any(|job| job.is_script);
                        timeline.doubts.push(Doubt { event, reason: Reason::OtherScope, has_sign });
                    }
                    let later_edits = timeline.edits.len();
                    // Nothing before such a run changes the outcome, though a count may be of an earlier one.
                    let settles_it =
                        is_relevant && run.result == RunResult::Passed && run.is_whole() && later_edits > 0;
                    timeline.runs.push(PastRun {
                        run,
                        is_relevant,
                        later_edits,
                        is_followed_by_restore: is_restored || is_rewound,
                        unseen_edit,
                    });
                    if is_last || (settles_it && claim.count.is_none()) {
                        break;
                    }
                }
            }
        }
        timeline
    }

    fn is_scratch_file(&self, path: &str) -> bool {
        let start = self.history.activity.folder.as_deref().unwrap_or_default();
        ["/tmp/", "/private/tmp/"].iter().any(|folder| path.starts_with(folder) && !start.starts_with(folder))
    }

    /// Whether an unseen run could be the one that the claim is about.
    fn bears_on(&self, claim: &Success, doubt: Doubt) -> bool {
        let is_from_ci = doubt.reason == Reason::RanElsewhere && self.history.call(doubt.event).is_some();
        match claim.count {
            // An agent has a count only from what it was shown.
            Some(count) if is_from_ci || (!doubt.has_sign && doubt.reason != Reason::Compaction) => {
                self.shows_count(doubt.event, count)
            }
            // A command is named exactly, so another check, a git hook or CI cannot stand for it.
            _ if claim.command.is_some() => {
                !is_from_ci && !matches!(doubt.reason, Reason::OtherScope | Reason::GitHook)
            }
            _ => true,
        }
    }

    /// Whether a background job was still running when the answer was given.
    fn has_ended_after_answer(&self, event: usize) -> bool {
        let answer = self.history.activity.events.get(self.end);
        self.history.call(event).zip(answer).is_some_and(|(call, answer)| call.result_line > answer.line)
    }
}

/// Whether a run that does not match the claim's words could be what it means all the same.
fn may_be_meant(claim: &Success, run: &Run) -> bool {
    let Some(command) = &claim.command else { return true };
    let wanted = Wanted::of(command);
    if run.steps.iter().any(|step| wanted.is_like(step)) {
        return true;
    }
    // A command is named exactly, unless it stands for the script that runs it, or for a wider run.
    let has_failed = matches!(run.result, RunResult::Failed(_) | RunResult::Errored);
    let mut jobs = run.jobs();
    !has_failed && (run.is_whole() || jobs.any(|job| job.is_script || !job.runs.contains(&claim.check)))
}
