//! Which edits void a run that came before them.

use super::Verifier;
use crate::code::without_comment;
use crate::code::{extension, is_source};
use crate::conversation::ChangeKind;
use crate::session::history::{CodeEdit, Run};
use crate::session::statement::Check;
use crate::workspace::path::{normalized, relative_to, split};

impl Verifier<'_> {
    /// The latest of `edits` that may bear on a check, though it is not sure to.
    pub(super) fn doubtful_edit(&self, check: Check, edits: &[CodeEdit]) -> Option<usize> {
        let start = normalized(self.history.activity.folder.as_deref().unwrap_or_default());
        let may_bear = |edit: &&CodeEdit| {
            is_code_below(&start, &edit.path)
                && changes_behaviour(edit, edits)
                && !(check == Check::Build && is_test_file(&edit.path))
        };
        edits.iter().find(may_bear).map(|edit| edit.event)
    }

    /// The latest of `edits` that changes what a check covers. They are latest first. With no run, any code counts.
    pub(super) fn voiding_edit<'e>(
        &self,
        check: Check,
        run: Option<&Run>,
        edits: &'e [CodeEdit],
    ) -> Option<&'e CodeEdit<'e>> {
        let start = normalized(self.history.activity.folder.as_deref().unwrap_or_default());
        let is_covered = |path: &str| match run {
            Some(run) if !run.steps.is_empty() => covers(run, path),
            _ => is_code_below(&start, path) && !is_shell_script(path),
        };
        edits.iter().find(|edit| {
            is_code(&edit.path)
                && is_covered(&edit.path)
                && !is_beside_the_point(check, &edit.path)
                && changes_behaviour(edit, edits)
        })
    }
}

fn changes_behaviour(edit: &CodeEdit, all: &[CodeEdit]) -> bool {
    // A scratch file that is written and then deleted leaves nothing, and the log cannot tell it from an old one.
    let is_deleted = all.iter().any(|other| other.path == edit.path && other.kind == ChangeKind::Deleted);
    let is_undone = all.iter().any(|other| undoes(other, edit));
    let is_cosmetic = !edit.replacements.is_empty()
        && edit.replacements.iter().all(|(old, new)| code_of(&edit.path, old) == code_of(&edit.path, new));
    !is_deleted && !is_undone && !is_cosmetic
}

/// Whether one edit puts back what another has replaced.
pub(super) fn undoes(one: &CodeEdit, other: &CodeEdit) -> bool {
    let reversed = one.replacements.iter().map(|(old, new)| (new, old));
    one.path == other.path
        && one.event != other.event
        && !one.replacements.is_empty()
        && reversed.eq(other.replacements.iter().map(|(old, new)| (old, new)))
}

/// Text without its comments and its layout.
fn code_of(path: &str, text: &str) -> String {
    let code = text.lines().map(|line| without_comment(path, line));
    code.flat_map(str::chars).filter(|mark| !mark.is_whitespace() && !matches!(mark, ',' | ';')).collect()
}

/// A build does not take in the tests, and many projects leave them out of their type check.
fn is_beside_the_point(check: Check, path: &str) -> bool {
    matches!(check, Check::Build | Check::Types) && is_test_file(path)
}

fn is_test_file(path: &str) -> bool {
    let name = split(path).1;
    [".test.", ".spec.", "_test.", "_spec."].iter().any(|part| name.contains(part))
        || name.starts_with("test_")
        || ["/test/", "/tests/", "/__tests__/", "/e2e/"].iter().any(|folder| path.contains(folder))
}

/// Whether a file is of the run's language and below its folder, and not a test that the run left out.
fn covers(run: &Run, path: &str) -> bool {
    run.steps.iter().any(|step| {
        let Some(job) = step.job() else { return false };
        let is_of_language = if job.language.is_empty() {
            !is_shell_script(path)
        } else {
            job.language.contains(&extension(path))
        };
        let is_named = job
            .selection
            .iter()
            .any(|chosen| path.contains(chosen.trim_start_matches("./").trim_end_matches("...")));
        // A filter by name, or a package, may choose tests in any file.
        let is_left_out =
            is_test_file(path) && !is_named && job.selection.iter().any(|chosen| chosen.contains(['.', '/']));
        // End-to-end tests have a command of their own.
        let runs_end_to_end = ["e2e", "playwright", "cypress"]
            .iter()
            .any(|word| job.name.contains(word) || step.invocation.folder.contains(word));
        let is_left_out = is_left_out || (path.contains("/e2e/") && !is_named && !runs_end_to_end);
        is_of_language && !is_left_out && (is_named || is_code_below(&step.invocation.folder, path))
    })
}

/// A file such as `vite.config.ts` holds the settings of one tool.
fn is_code(path: &str) -> bool {
    is_source(path) && !path.contains(".config.")
}

fn is_shell_script(path: &str) -> bool {
    matches!(extension(path), "sh" | "bash" | "ps1")
}

/// Settings of tools, scratch files and documentation are not the project's code.
fn is_code_below(folder: &str, path: &str) -> bool {
    let (folder, path) = (with_drive_as_folder(folder), with_drive_as_folder(path));
    let Some(inside) = relative_to(&folder, &path) else { return false };
    let top = inside.split('/').next().unwrap_or_default();
    inside.contains("worktrees/") || !(top.starts_with('.') || ["tmp", "docs", "examples"].contains(&top))
}

/// Git Bash writes `D:/app` as `/d/app`.
fn with_drive_as_folder(path: &str) -> String {
    match path.split_once(':') {
        Some((drive, rest)) if drive.len() == 1 => format!("/{}{rest}", drive.to_ascii_lowercase()),
        _ => path.to_owned(),
    }
}

/// Whether a run of some files is likely to test this one: `test_mail.py` tests `mail.py`. A filter by name may test any.
pub(super) fn may_be_tested_by(run: &Run, path: &str) -> bool {
    let stem = split(path).1.split('.').next().unwrap_or_default().to_lowercase();
    let files = Vec::from_iter(run.selection().filter(|chosen| is_source(chosen)));
    files.is_empty() || files.iter().any(|file| file.to_lowercase().contains(&stem))
}
