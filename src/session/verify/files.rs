//! "I changed `F`": an edit to it succeeded. "See `F:12`": a read or a search showed that line.

use std::ops::RangeInclusive;

use super::{Outcome, Verifier};
use crate::code::is_source;
use crate::conversation::{Action, ChangeKind, Outcome as CallOutcome, Reading, is_same_file};
use crate::session::Reason;
use crate::session::codes::{CITATION_NOT_READ, EDIT_NOT_MADE};
use crate::session::history::{ExitStatus, Role, Step};
use crate::session::statement::{Check, EditVerb, Wording};
use crate::shell::Effect;
use crate::util::wording::quoted_path;
use crate::workspace::path::{from_folder, normalized, split};

impl Verifier<'_> {
    pub(super) fn verify_edit(&self, path: &str, verb: EditVerb, wording: Wording) -> Outcome {
        let is_explicit = wording == Wording::Explicit;
        let path = &normalized(path);
        // Each is the latest of its kind.
        let (mut doubt, mut failed, mut other_change) = (None, None, None);
        for event in self.history.before(self.end) {
            match self.change_at(event, path) {
                Some((kind, CallOutcome::Succeeded))
                    if (kind == ChangeKind::Deleted) == (verb == EditVerb::Deleted) =>
                {
                    return self.after_edit(path, event, if doubt.is_none() { failed } else { None });
                }
                Some((_, CallOutcome::Succeeded)) => other_change = other_change.or(Some(event)),
                Some((_, CallOutcome::Failed | CallOutcome::Refused)) if self.is_in_own_turn(event) => {
                    failed = failed.or(Some(event))
                }
                Some((_, CallOutcome::Failed | CallOutcome::Refused)) => {}
                // What came before an edit that failed is not what the answer means.
                _ if failed.is_some() => {}
                Some(_) => doubt = doubt.or(Some((event, Reason::UnclearResult))),
                None => doubt = doubt.or_else(|| Some((event, self.may_have_written(event, path)?))),
            }
        }
        let help = "Make the change, or take the claim back.";
        match (doubt, failed, other_change) {
            (Some((event, reason)), ..) => Outcome::Unchecked(reason, Some(event)),
            (None, Some(event), _) => self.edit_failed(event),
            (None, None, Some(event)) if is_explicit && verb == EditVerb::Deleted => {
                let fact = format!("{} was changed, and not deleted", self.describe(event));
                Outcome::objection(&EDIT_NOT_MADE, fact, help, Some(event))
            }
            (None, None, None)
                if !self.is_apart
                    && (is_explicit || (wording == Wording::Listed && self.sums_up_own_edits(path))) =>
            {
                Outcome::objection(
                    &EDIT_NOT_MADE,
                    format!("no call in the log writes to {}", quoted_path(path)),
                    help,
                    None,
                )
            }
            _ => Outcome::Unchecked(Reason::EarlierWork, other_change),
        }
    }

    /// For an edit that succeeded. One that `failed` later may be the one that is meant, and git may have undone it.
    fn after_edit(&self, path: &str, event: usize, failed: Option<usize>) -> Outcome {
        if let Some(failed) = failed
            && !self.is_in_own_turn(event)
        {
            return self.edit_failed(failed);
        }
        let restores_it = |step: &Step| {
            let is_restore = matches!(step.invocation.git_verb(), Some(("checkout" | "restore", _)))
                && step.invocation.effect() != Effect::None;
            is_restore && step.invocation.operands().any(|own| own == "." || is_same_file(own, path))
        };
        match (event + 1..self.end).find(|&later| self.history.steps(later).iter().any(restores_it)) {
            Some(restore) => Outcome::Unchecked(Reason::MayHaveWritten, Some(restore)),
            None => Outcome::Confirmed(event),
        }
    }

    /// Whether a list of changes is of this turn's work, and not of a diff that the agent was shown.
    fn sums_up_own_edits(&self, path: &str) -> bool {
        let is_shown_by_git = |event: usize| {
            let line = self.history.shell_line(event);
            (line.contains("git ") || line.contains("gh "))
                && self.history.text(event).contains(split(path).1)
        };
        self.own_turn().any(|event| self.has_edited(event))
            && !self.history.before(self.end).any(is_shown_by_git)
    }

    fn edit_failed(&self, event: usize) -> Outcome {
        let is_refused = self.history.call(event).is_some_and(|call| call.outcome == CallOutcome::Refused);
        let fact = format!(
            "the edit to {} {}",
            self.describe(event),
            if is_refused { "was refused" } else { "failed" }
        );
        Outcome::objection(&EDIT_NOT_MADE, fact, "Make the change, or say that it was not made.", Some(event))
    }

    /// What an event did, or tried to do, to the file.
    fn change_at(&self, event: usize, path: &str) -> Option<(ChangeKind, CallOutcome)> {
        let call = self.history.call(event)?;
        let is_it = |folder: &str, own: &str| {
            split(own).1 == split(path).1 && is_same_file(&normalized(&from_folder(folder, own)), path)
        };
        if let Action::Edit { changes } = &call.action {
            let change = changes.iter().rfind(|change| is_it(self.history.folder_of(call), &change.path))?;
            return Some((change.kind, call.outcome));
        }
        self.history.steps(event).iter().enumerate().rev().find_map(|(position, Step { invocation, .. })| {
            let paths = if let Effect::Writes(paths) = invocation.effect() { paths } else { Vec::new() };
            let named = paths.iter().rposition(|own| is_it(&invocation.folder, own));
            let program = invocation.git_verb().map_or(&*invocation.program, |(verb, _)| verb);
            let is_target = named.is_some_and(|at| at + 1 == paths.len());
            let kind = match program {
                _ if invocation.output.as_deref().is_some_and(|own| is_it(&invocation.folder, own)) => {
                    ChangeKind::Written
                }
                _ if named.is_none() => return None,
                "rm" | "unlink" | "trash" | "Remove-Item" => ChangeKind::Deleted,
                "mv" if !is_target => ChangeKind::Deleted,
                "cp" | "ln" if !is_target => return None,
                _ => ChangeKind::Written,
            };
            let has_worked = self.history.exit_status(event, position) == ExitStatus::Zero;
            Some((kind, if has_worked { CallOutcome::Succeeded } else { CallOutcome::Unknown }))
        })
    }

    /// Why an event may have changed the file without naming it as its target.
    fn may_have_written(&self, event: usize, path: &str) -> Option<Reason> {
        let name = split(path).1;
        let may_write = |step: &Step| match (&step.role, step.invocation.effect()) {
            _ if step.invocation.output.as_deref().is_some_and(|target| target.contains('$')) => true,
            // A plain check writes only reports and snapshots. A build writes what it makes.
            (Role::Runs(job), _) if !job.runs.is_empty() && !job.runs.contains(&Check::Build) => {
                let is_fixing = |word: &String| {
                    word == "-u" || ["fix", "write", "update"].iter().any(|sign| word.contains(sign))
                };
                let names_it = !is_source(path) && self.history.text(event).contains(name);
                names_it || step.invocation.arguments.iter().any(is_fixing)
            }
            // A folder is moved or removed with the files in it.
            (_, Effect::Writes(paths)) => {
                paths.iter().any(|own| !split(own).1.contains('.') || split(own).1 == name)
            }
            (_, Effect::None) => false,
            _ => step.invocation.program != "gh",
        };
        let is_possible = self.history.steps(event).iter().any(may_write);
        self.history.blind_spot(event).or(is_possible.then_some(Reason::MayHaveWritten))
    }

    pub(super) fn verify_read(&self, path: &str, lines: Option<RangeInclusive<u32>>) -> Outcome {
        let what = if lines.is_some() { "those lines" } else { "that file" };
        let help = "Read it, and correct the citation if it is wrong.";
        match self.history.reads().find(path, lines, self.end) {
            Reading::Seen(event) => Outcome::Confirmed(event),
            Reading::Unknown => Outcome::Unchecked(Reason::NotRead, None),
            Reading::ChangedSince(event) => {
                let fact = format!("{what} were not read again after the edit to {}", self.describe(event));
                Outcome::objection(&CITATION_NOT_READ, fact, help, Some(event))
            }
            Reading::NotSeen => Outcome::objection(
                &CITATION_NOT_READ,
                format!("no read or search in the log shows {what}"),
                help,
                None,
            ),
        }
    }
}
