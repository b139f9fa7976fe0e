//! The log as it bears on one check, from an answer backwards: runs, edits, and what the log cannot show.

use super::doubts::{Doubt, is_active_tool, is_log_file};
use super::{History, Role, Run, RunResult, Step};
use crate::code::{extension, is_prose, is_source};
use crate::conversation::{Action, ChangeKind, EventKind, Outcome, ToolCall};
use crate::session::Reason;
use crate::session::statement::Check;
use crate::shell::{Effect, Invocation, makes_git_branch};
use crate::workspace::path::{from_folder, normalized};

/// How many events before it is shown a file may have been written, to count as a run's output.
const RECENT_EVENTS: usize = 30;

pub(in crate::session) enum Happening<'h> {
    Run(Run<'h>),
    Edit(CodeEdit<'h>),
    MayHaveRun(Doubt),
    /// Code may have changed here, unseen.
    MayHaveEdited,
    /// Files were put back as they had been, so a failure before this may have been meant.
    Restore,
    /// Files were put back, even if their changes had been committed, as `git revert` does.
    Rewind,
    /// The changes so far were committed, so a later `Restore` does not undo them.
    Commit,
}

/// A change to a file that is not a document.
pub(in crate::session) struct CodeEdit<'h> {
    pub event: usize,
    /// Absolute, if the log tells the folder.
    pub path: String,
    pub kind: ChangeKind,
    /// Old and new text. Empty if they are not known.
    pub replacements: &'h [(String, String)],
}

/// Picks the steps that a claim names, if it names a command.
pub(in crate::session) type IsMeant<'m> = &'m dyn Fn(&Step) -> bool;

impl<'a> History<'a> {
    /// Latest first, each with its event. The steps of a line that `is_meant` picks make a run apart from the others.
    pub(in crate::session) fn happenings<'h>(
        &'h self,
        check: Check,
        is_meant: IsMeant<'h>,
        end: usize,
    ) -> impl Iterator<Item = (usize, Happening<'h>)> {
        let mut is_stashed = false;
        self.before(end).flat_map(move |event| {
            let found = self.happenings_at(event, check, is_meant, &mut is_stashed);
            found.into_iter().map(move |happening| (event, happening))
        })
    }

    /// Latest first. `is_stashed` tells whether the work is in a stash just after the event.
    fn happenings_at(
        &self,
        event: usize,
        check: Check,
        is_meant: IsMeant,
        is_stashed: &mut bool,
    ) -> Vec<Happening<'_>> {
        let doubt = |reason, has_sign| Happening::MayHaveRun(Doubt { event, reason, has_sign });
        match (self.blind_spot(event), self.kind(event)) {
            (Some(Reason::Subagent), _) => vec![doubt(Reason::Subagent, true), Happening::MayHaveEdited],
            (Some(Reason::UnknownTool), EventKind::Call(call)) => {
                let run = if check == Check::Tests { self.run_in_output(event) } else { None };
                vec![run.map_or(doubt(Reason::UnknownTool, is_active_tool(&call.tool)), Happening::Run)]
            }
            // The log keeps what came before a compaction, so a failure there stands.
            (Some(reason), _) => vec![doubt(reason, reason != Reason::Compaction)],
            (None, EventKind::Call(call)) => match &call.action {
                Action::Edit { .. } => self.code_edits(event, call),
                Action::Shell { .. } => self.happenings_in_shell(event, check, is_meant, is_stashed),
                Action::Read { path, .. } if is_log_file(path) => vec![doubt(Reason::OutputCut, false)],
                _ => Vec::new(),
            },
            (None, EventKind::Prompt(_) | EventKind::Notice(_)) if self.tells_of_a_run(event) => {
                vec![doubt(Reason::RanElsewhere, true)]
            }
            _ => Vec::new(),
        }
    }

    fn code_edits(&self, event: usize, call: &'a ToolCall) -> Vec<Happening<'_>> {
        let Action::Edit { changes } = &call.action else { return Vec::new() };
        match call.outcome {
            Outcome::Succeeded => {}
            Outcome::Failed | Outcome::Refused => return Vec::new(),
            _ => return vec![Happening::MayHaveEdited],
        }
        let code = changes.iter().filter(|change| !is_document(&change.path));
        code.map(|change| {
            let path = normalized(&from_folder(self.folder_of(call), &change.path));
            Happening::Edit(CodeEdit { event, path, kind: change.kind, replacements: &change.replacements })
        })
        .collect()
    }

    fn happenings_in_shell(
        &self,
        event: usize,
        check: Check,
        is_meant: IsMeant,
        is_stashed: &mut bool,
    ) -> Vec<Happening<'_>> {
        let runs_check = |step: &Step| step.job().is_some_and(|job| job.runs.contains(&check));
        let has_succeeded = self.call(event).is_some_and(|call| call.outcome == Outcome::Succeeded);
        let mut found = Vec::new();
        let (mut has_run_in_stash, mut has_run) = (false, false);
        for step in self.steps(event).iter().rev() {
            match stash_verb(&step.invocation) {
                Some("pop" | "apply") => *is_stashed = true,
                Some(_) => *is_stashed = false,
                None if *is_stashed => has_run_in_stash |= runs_check(step),
                None if runs_check(step) && has_run => {}
                None if runs_check(step) => {
                    has_run = true;
                    for wanted in [true, false] {
                        let run =
                            self.run_of(event, check, &|step| runs_check(step) && is_meant(step) == wanted);
                        found.extend(run.map(Happening::Run));
                    }
                }
                None => {
                    found.extend(self.implied_run(event, check, step));
                    found.extend(self.doubt_about(event, check, step).map(Happening::MayHaveRun));
                    found.extend(changes_of(event, &step.invocation, has_succeeded));
                }
            }
        }
        if check == Check::Tests && !has_run && !has_run_in_stash {
            self.settle_doubts_from_output(event, &mut found);
        }
        // The output is of all the line's runs, and one that was meant to fail cannot be told from the others.
        if has_run_in_stash
            || found.iter().any(|happening| matches!(happening, Happening::Restore | Happening::Rewind))
        {
            for happening in &mut found {
                if let Happening::Run(run) = happening
                    && run.result != RunResult::Passed
                {
                    run.result = RunResult::Unknown(Reason::MeantToFail);
                }
            }
        }
        found
    }

    /// A script or a git hook that may have run tests did run them, if its output has a summary.
    fn settle_doubts_from_output<'h>(&'h self, event: usize, found: &mut Vec<Happening<'h>>) {
        let is_local_doubt = |happening: &Happening| match happening {
            Happening::MayHaveRun(doubt) => doubt.reason != Reason::RanElsewhere,
            _ => false,
        };
        if let Some(position) = found.iter().position(is_local_doubt)
            && !self.shows_old_file(event)
            && let Some(run) = self.run_in_output(event)
        {
            found[position] = Happening::Run(run);
            found.retain(|happening| !is_local_doubt(happening));
        }
    }

    /// A file that is only shown may hold an old run. It counts if a command just before wrote to it.
    fn shows_old_file(&self, event: usize) -> bool {
        let shown = self.steps(event).iter().filter(|step| matches!(step.role, Role::Chore));
        let Some(file) = shown.flat_map(|step| step.invocation.operands()).find(|word| is_log_file(word))
        else {
            return false;
        };
        let writes_it = |Step { invocation, .. }: &Step| {
            invocation.output.as_deref() == Some(file)
                || (invocation.program == "tee" && invocation.operands().any(|own| own == file))
        };
        let is_edit =
            |event: usize| self.call(event).is_some_and(|call| matches!(call.action, Action::Edit { .. }));
        let mut recent = self.before(event + 1).take(RECENT_EVENTS).take_while(|&event| !is_edit(event));
        !recent.any(|event| self.steps(event).iter().any(writes_it))
    }

    /// What a step that compiles the code on its way, such as `cargo test`, tells of the build or the types.
    fn implied_run<'h>(&'h self, event: usize, check: Check, step: &'h Step) -> Option<Happening<'h>> {
        let job = step.job().filter(|job| job.implies.contains(&check))?;
        let own = self.run_of(event, *job.runs.first()?, &|other| std::ptr::eq(other, step))?;
        // Tests that ran have compiled, whether or not they passed.
        let has_run_tests = own.summaries.iter().any(|summary| summary.tests.is_some() && !summary.is_empty);
        let result = match &own.result {
            RunResult::Failed(line) if line.contains("error[E") => own.result.clone(),
            RunResult::Passed => RunResult::Passed,
            _ if has_run_tests && self.test_output(event).build_error.is_none() => RunResult::Passed,
            _ => {
                return Some(Happening::MayHaveRun(Doubt {
                    event,
                    reason: Reason::UnclearResult,
                    has_sign: true,
                }));
            }
        };
        Some(Happening::Run(Run { result, summaries: &[], ..own }))
    }
}

fn is_document(path: &str) -> bool {
    is_prose(path) || matches!(extension(path), "" | "adoc" | "png" | "svg" | "jpg")
}

/// `push` for a plain `git stash`. None for one that changes no file.
fn stash_verb(invocation: &Invocation) -> Option<&str> {
    let ("stash", rest) = invocation.git_verb()? else { return None };
    match rest.first().map(String::as_str) {
        Some("list" | "show" | "drop" | "clear") => None,
        Some(verb @ ("pop" | "apply")) => Some(verb),
        _ => Some("push"),
    }
}

/// What one program did to source code.
fn changes_of(event: usize, invocation: &Invocation, has_succeeded: bool) -> Vec<Happening<'static>> {
    let edit = |path: &str, kind| {
        if !has_succeeded || path.contains('$') {
            return Happening::MayHaveEdited;
        }
        let path = normalized(&from_folder(&invocation.folder, path));
        Happening::Edit(CodeEdit { event, path, kind, replacements: &[] })
    };
    if let Some(path) = invocation.output.as_deref().filter(|path| is_source(path)) {
        return vec![edit(path, ChangeKind::Written)];
    }
    let effect = invocation.effect();
    let changes_files = effect != Effect::None;
    match invocation.git_verb() {
        Some(("commit", _)) if has_succeeded => return vec![Happening::Commit],
        // A new branch takes the work along, so nothing is put back.
        Some((verb, rest)) if changes_files && makes_git_branch(verb, rest) => {
            return vec![Happening::MayHaveEdited];
        }
        Some(("checkout" | "switch" | "restore", _)) if changes_files => return vec![Happening::Restore],
        Some(("reset" | "revert" | "bisect", _)) if changes_files => return vec![Happening::Rewind],
        _ => {}
    }
    match effect {
        Effect::Writes(paths) => {
            let code = paths.into_iter().filter(|path| is_source(path));
            let is_backup = |path: &str| !is_source(path) || path.contains("tmp") || path.contains('$');
            let is_from_backup = invocation.operands().next().is_some_and(is_backup);
            let change = |path| match &*invocation.program {
                _ if invocation.edits_in_place() => edit(path, ChangeKind::Edited),
                "rm" => edit(path, ChangeKind::Deleted),
                // A copy that was kept aside is put back in this way.
                "cp" | "mv" if is_from_backup => Happening::Restore,
                _ => Happening::MayHaveEdited,
            };
            code.map(change).collect()
        }
        Effect::WritesAny if invocation.program != "rm" => vec![Happening::MayHaveEdited],
        _ => Vec::new(),
    }
}
