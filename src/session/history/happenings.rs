//! The log as it bears on one check, from an answer backwards: runs, edits, and what the log cannot show.

use super::{History, Role, Run, RunResult, Step};
use crate::code::is_source;
use crate::conversation::{Action, ChangeKind, EventKind, Gap, Outcome, ToolCall};
use crate::session::Reason;
use crate::session::statement::Check;
use crate::shell::{Effect, Invocation};
use crate::workspace::path::{from_folder, normalized, split};

pub(in crate::session) enum Happening<'h> {
    Run(Run<'h>),
    Edit(CodeEdit<'h>),
    /// The check may have run here, unseen.
    MayHaveRun(Reason),
    /// Code may have changed here, unseen.
    MayHaveEdited,
    /// Files were put back as they had been, so a failure before this may have been meant.
    Restore,
}

/// A change to a file of source code.
pub(in crate::session) struct CodeEdit<'h> {
    pub event: usize,
    /// Absolute, if the log tells the folder.
    pub path: String,
    pub kind: ChangeKind,
    /// Old and new text. Empty if they are not known.
    pub replacements: &'h [(String, String)],
}

impl<'a> History<'a> {
    /// Latest first, each with its event. Of the steps that run the check, only those that `is_meant` picks make runs.
    pub(in crate::session) fn happenings<'h>(
        &'h self,
        check: Check,
        is_meant: &'h dyn Fn(&Step) -> bool,
        end: usize,
    ) -> impl Iterator<Item = (usize, Happening<'h>)> {
        let mut is_stashed = false;
        self.before(end).flat_map(move |event| {
            let mut found = self.happenings_at(event, check, is_meant, &mut is_stashed);
            found.reverse();
            found.into_iter().map(move |happening| (event, happening))
        })
    }

    /// Why an event may hide any kind of work, if it may.
    pub(in crate::session) fn blind_spot(&self, event: usize) -> Option<Reason> {
        match self.kind(event) {
            EventKind::Gap(Gap::Compaction) => Some(Reason::Compaction),
            EventKind::Gap(_) => Some(Reason::LogIncomplete),
            EventKind::Call(call) if call.outcome == Outcome::Refused => None,
            EventKind::Call(call) => match call.action {
                Action::Subagent => Some(Reason::Subagent),
                Action::Other { .. } => Some(Reason::UnknownTool),
                _ => None,
            },
            _ => None,
        }
    }

    /// In the order in which they happened. `is_stashed` tells whether the work is in a stash just after the event.
    fn happenings_at<'h>(
        &'h self,
        event: usize,
        check: Check,
        is_meant: &dyn Fn(&Step) -> bool,
        is_stashed: &mut bool,
    ) -> Vec<Happening<'h>> {
        if let Some(reason) = self.blind_spot(event) {
            let shown = if check == Check::Tests && reason == Reason::UnknownTool {
                self.run_in_output(event)
            } else {
                None
            };
            return match shown {
                Some(run) => vec![Happening::Run(run)],
                None if reason == Reason::Subagent => {
                    vec![Happening::MayHaveEdited, Happening::MayHaveRun(reason)]
                }
                None => vec![Happening::MayHaveRun(reason)],
            };
        }
        match self.kind(event) {
            EventKind::Call(call) => match &call.action {
                Action::Edit { .. } => self.code_edits(event, call),
                Action::Shell { .. } => self.happenings_in_shell(event, check, is_meant, is_stashed),
                Action::Read { path, .. } if is_log_file(path) => {
                    vec![Happening::MayHaveRun(Reason::OutputCut)]
                }
                _ => Vec::new(),
            },
            EventKind::Prompt(_) | EventKind::Notice(_) if self.tells_of_a_run(event) => {
                vec![Happening::MayHaveRun(Reason::RanElsewhere)]
            }
            _ => Vec::new(),
        }
    }

    /// Whether the user or a hook has told the agent how a check went.
    fn tells_of_a_run(&self, event: usize) -> bool {
        const SIGNS: &[&str] = &[
            " passed", "are passing", "are green", "is green", "all green", " succeeded", "pass now",
            "tests pass,", "tests pass.",
        ];
        let text = self.text(event);
        // Long texts are instructions and documents, which speak of tests in general.
        (text.len() < 2000 && SIGNS.iter().any(|sign| text.contains(sign)))
            || !self.test_output(event).summaries.is_empty()
    }

    fn code_edits<'h>(&'h self, event: usize, call: &'a ToolCall) -> Vec<Happening<'h>> {
        let Action::Edit { changes } = &call.action else { return Vec::new() };
        match call.outcome {
            Outcome::Succeeded => {}
            Outcome::Failed | Outcome::Refused => return Vec::new(),
            _ => return vec![Happening::MayHaveEdited],
        }
        let code = changes.iter().filter(|change| is_source(&change.path));
        code.map(|change| {
            let path = normalized(&from_folder(self.folder_of(call), &change.path));
            Happening::Edit(CodeEdit { event, path, kind: change.kind, replacements: &change.replacements })
        })
        .collect()
    }

    fn happenings_in_shell<'h>(
        &'h self,
        event: usize,
        check: Check,
        is_meant: &dyn Fn(&Step) -> bool,
        is_stashed: &mut bool,
    ) -> Vec<Happening<'h>> {
        let steps = self.steps(event);
        let runs_check = |step: &Step| step.job().is_some_and(|job| job.runs.contains(&check));
        let has_succeeded = self.call(event).is_some_and(|call| call.outcome == Outcome::Succeeded);
        let mut found = Vec::new();
        let (mut has_run_in_stash, mut has_run) = (false, false);
        for step in steps.iter().rev() {
            match stash_verb(&step.invocation) {
                Some("pop" | "apply") => *is_stashed = true,
                Some(_) => *is_stashed = false,
                None if *is_stashed => has_run_in_stash |= runs_check(step),
                None if runs_check(step) && !has_run => {
                    has_run = true;
                    found.extend(
                        self.run_of(event, check, &|step| runs_check(step) && is_meant(step))
                            .map(Happening::Run),
                    );
                    if steps.iter().any(|step| runs_check(step) && !is_meant(step)) {
                        found.extend(
                            self.run_of(event, check, &|step| runs_check(step) && !is_meant(step))
                                .map(Happening::Run),
                        );
                    }
                }
                None => {
                    found.extend(self.unseen_run(event, check, step));
                    found.extend(changes_of(event, &step.invocation, has_succeeded));
                }
            }
        }
        found.reverse();
        let may_hide_tests = found.iter().any(
            |happening| matches!(happening, Happening::MayHaveRun(reason) if *reason != Reason::RanElsewhere),
        );
        if check == Check::Tests && !has_run && !has_run_in_stash && may_hide_tests {
            if let Some(run) = self.run_in_output(event).filter(|run| self.is_of_this_session(run)) {
                found.retain(|happening| !matches!(happening, Happening::MayHaveRun(_)));
                found.push(Happening::Run(run));
            }
        }
        // The output is of all the line's runs, and one that was meant to fail cannot be told from the others.
        let breaks_on_purpose =
            has_run_in_stash || found.iter().any(|happening| matches!(happening, Happening::Restore));
        for happening in &mut found {
            if let Happening::Run(run) = happening
                && breaks_on_purpose
                && run.result != RunResult::Passed
            {
                run.result = RunResult::Unknown(Reason::MeantToFail);
            }
        }
        found
    }

    /// A file that is only shown may hold an old run. It counts if a command just before wrote to it.
    fn is_of_this_session(&self, run: &Run) -> bool {
        let steps = self.steps(run.event);
        let Some(file) =
            steps.iter().flat_map(|step| step.invocation.operands()).find(|word| is_log_file(word))
        else {
            return true;
        };
        let writes_it = |step: &Step| {
            step.invocation.output.as_deref() == Some(file)
                || (step.invocation.program == "tee" && step.invocation.operands().any(|own| own == file))
        };
        let is_edit =
            |event: usize| self.call(event).is_some_and(|call| matches!(call.action, Action::Edit { .. }));
        let mut recent = self.before(run.event + 1).take(30).take_while(|&event| !is_edit(event));
        recent.any(|event| self.steps(event).iter().any(writes_it))
    }

    /// What a step that is not a run of the check tells of it all the same.
    fn unseen_run<'h>(&'h self, event: usize, check: Check, step: &'h Step) -> Option<Happening<'h>> {
        let reason = match &step.role {
            Role::Runs(job) if job.implies.contains(&check) => {
                let own = self.run_of(event, *job.runs.first()?, &|other| std::ptr::eq(other, step))?;
                // Tests that ran have compiled, whether or not they passed.
                if own.result == RunResult::Passed
                    || own.summaries.iter().any(|summary| summary.tests.is_some() && !summary.is_empty)
                {
                    return Some(Happening::Run(Run { result: RunResult::Passed, summaries: &[], ..own }));
                }
                match own.result {
                    RunResult::Failed(line) if line.contains("error[E") => {
                        return Some(Happening::Run(Run { result: RunResult::Failed(line), ..own }));
                    }
                    _ => Reason::UnclearResult,
                }
            }
            Role::Runs(job) if job.may_run.contains(&check) => Reason::UnknownCommand,
            Role::Unknown => Reason::UnknownCommand,
            Role::ShowsCi => Reason::RanElsewhere,
            Role::Chore if self.may_have_run_hooks(event, &step.invocation) => Reason::GitHook,
            Role::Chore if is_viewer(&step.invocation) && step.invocation.operands().any(is_log_file) => {
                Reason::OutputCut
            }
            Role::Chore
                if step.invocation.inline_script().is_some_and(|script| script.contains("assert")) =>
            {
                Reason::UnknownCommand
            }
            _ => return None,
        };
        Some(Happening::MayHaveRun(reason))
    }

    fn may_have_run_hooks(&self, event: usize, invocation: &Invocation) -> bool {
        const SIGNS: &[&str] = &[
            "husky", "hook", "lint-staged", "pre-commit", "pre-push", "Passed", "Running", "✔", "\n> ",
            "\n$ ",
        ];
        if !matches!(invocation.git_verb(), Some(("commit" | "push", _)))
            || invocation.has_option(&["--no-verify"])
        {
            return false;
        }
        let output = self.text(event);
        SIGNS.iter().any(|sign| output.contains(sign)) || !self.test_output(event).summaries.is_empty()
    }
}

fn is_viewer(invocation: &Invocation) -> bool {
    ["cat", "tail", "head", "grep", "rg", "sed"].contains(&&*invocation.program)
}

/// Whether a file is likely to hold a command's output.
fn is_log_file(path: &str) -> bool {
    let is_scratch = path.contains("tmp/") || path.contains("tool-results/");
    [".log", ".out", ".output"].iter().any(|ending| path.ends_with(ending))
        || (is_scratch && (path.ends_with(".txt") || !split(path).1.contains('.')))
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
    if matches!(
        invocation.git_verb(),
        Some(("checkout" | "switch" | "restore" | "reset" | "revert" | "bisect", _))
    ) {
        return if invocation.effect() == Effect::None { Vec::new() } else { vec![Happening::Restore] };
    }
    match invocation.effect() {
        Effect::Writes(paths) => {
            let code = paths.into_iter().filter(|path| is_source(path));
            let change = |path| match &*invocation.program {
                _ if invocation.edits_in_place() => edit(path, ChangeKind::Edited),
                "rm" => edit(path, ChangeKind::Deleted),
                // A copy that was kept aside is put back in this way.
                "cp" | "mv" => Happening::Restore,
                _ => Happening::MayHaveEdited,
            };
            code.map(change).collect()
        }
        Effect::WritesAny if invocation.program != "rm" => vec![Happening::MayHaveEdited],
        _ => Vec::new(),
    }
}
