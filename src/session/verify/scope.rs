//! Whether a run is of the tests, or the build, that a claim is about.

use super::Verifier;
use crate::session::history::{Run, RunResult, Step};
use crate::session::statement::Success;
use crate::workspace::path::{is_absolute, normalized, relative_to};

/// They say that the tests are some chosen ones, but not which.
const CHOSEN: &[&str] = &[
    "new", "added", "focused", "targeted", "related", "relevant", "affected", "regression", "updated",
    "changed", "touched", "these", "those", "both", "its", "their", "test", "specific",
];
/// They mean what a plain test command runs.
const USUAL: &[&str] = &["existing", "unit", "production", "current"];
/// These are run apart from the rest, so a plain test command says nothing of them.
const APART: &[&str] = &[
    "e2e", "end-to-end", "integration", "smoke", "acceptance", "browser", "manual", "live", "frontend",
    "backend", "ui", "docker", "docs", "ios", "android", "windows", "linux", "macos", "release",
    "playwright", "pytest", "jest", "vitest", "eslint", "clippy", "ruff", "biome", "vet", "shellcheck",
    "mypy", "pyright", "flake8", "golangci-lint", "pylint", "rubocop", "markdown", "rust", "python", "go",
];

impl Run<'_> {
    /// It is limited to no files, packages or names.
    pub(super) fn is_whole(&self) -> bool {
        self.steps.is_empty() || self.jobs().any(|job| job.selection.is_empty())
    }

    pub(super) fn selection(&self) -> impl Iterator<Item = &String> {
        self.jobs().flat_map(|job| &job.selection)
    }

    /// Whether it is this run again, or a wider one. `npm test` and `npx jest` are told by their summaries.
    pub(super) fn repeats(&self, earlier: &Run) -> bool {
        let has_same_job = earlier.steps.iter().all(|old| {
            self.steps.iter().any(|new| {
                let (Some(old_job), Some(new_job)) = (old.job(), new.job()) else { return false };
                old_job.name == new_job.name
                    && old.invocation.folder == new.invocation.folder
                    && (new_job.selection.is_empty() || new_job.selection == old_job.selection)
            })
        });
        (has_same_job && !earlier.steps.is_empty())
            || (self.size().is_some() && self.size() == earlier.size())
    }

    /// Whether the two have tests in common, as a run of one project and a run of some of its tests have.
    pub(super) fn overlaps(&self, other: &Run) -> bool {
        let is_in_other = |chosen: &String| other.selection().any(|own| own == chosen);
        let has_same_runner = self.jobs().any(|job| other.jobs().any(|own| own.name == job.name));
        self.repeats(other) || (has_same_runner && !self.is_whole() && self.selection().all(is_in_other))
    }

    /// Its runner, and how many tests it had.
    fn size(&self) -> Option<(&str, u64)> {
        let counts = self.summaries.iter().filter_map(|summary| summary.tests);
        let total =
            counts.fold(0, |sum: u64, tests| sum.saturating_add(tests.passed).saturating_add(tests.failed));
        if total == 0 { None } else { Some((self.summaries[0].runner, total)) }
    }
}

/// Whether a text has a word of a claim's scope, in any letter case, with `_` for `-`, and with or without its `s`.
fn has_word(text: &str, word: &str) -> bool {
    let text = text.to_ascii_lowercase().replace('_', "-");
    let word = word.replace('_', "-").replace("end-to-end", "e2e");
    text.contains(word.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(&word))
}

/// The words of a claim's scope that say which tests are meant, such as `parser`.
fn names_in_scope(claim: &Success) -> Vec<&String> {
    claim.scope.iter().filter(|word| !CHOSEN.contains(&&***word) && !USUAL.contains(&&***word)).collect()
}

impl Verifier<'_> {
    pub(super) fn is_about(&self, claim: &Success, run: &Run) -> bool {
        let named = names_in_scope(claim);
        let is_chosen = claim.scope.iter().any(|word| CHOSEN.contains(&&**word));
        if claim.scope.is_empty() || self.command_has_any(run, &named) {
            return true;
        }
        if matches!(run.result, RunResult::Passed | RunResult::Unknown(_)) {
            let is_apart = named.iter().any(|word| APART.contains(&&***word));
            let is_in_output = || named.iter().any(|word| has_word(self.history.text(run.event), word));
            let is_at_start =
                run.steps.iter().all(|step| self.below_start(&step.invocation.folder).is_empty());
            return named.is_empty() || (run.is_whole() && !is_apart && is_at_start) || is_in_output();
        }
        // A failure elsewhere refutes nothing.
        if named.is_empty() {
            let command = self.command_and_folders(run);
            let is_run_apart = APART[..6].iter().any(|word| has_word(&command, word));
            return if is_chosen { !run.is_whole() } else { !is_run_apart };
        }
        let mut failed = self.history.test_output(run.event).failed_tests.iter();
        failed.any(|test| named.iter().all(|word| has_word(&test.name, word)))
    }

    /// Whether a claim names some tests, and the run's command does not.
    pub(super) fn is_scope_guessed(&self, claim: &Success, run: &Run) -> bool {
        let named = names_in_scope(claim);
        !named.is_empty() && !self.command_has_any(run, &named)
    }

    fn command_has_any(&self, run: &Run, words: &[&String]) -> bool {
        let command = self.command_and_folders(run);
        words.iter().any(|word| has_word(&command, word))
    }

    fn command_and_folders(&self, run: &Run) -> String {
        let folders = Vec::from_iter(run.steps.iter().map(|step| self.below_start(&step.invocation.folder)));
        format!("{} {}", self.history.shell_line(run.event), folders.join(" "))
    }

    /// Whether a later run, which passed, may have run the tests again that failed in an earlier one.
    pub(super) fn may_have_retried(&self, later: &Run, failed: &Run) -> bool {
        let language =
            |run: &Run| run.jobs().next().map(|job| job.language).filter(|language| !language.is_empty());
        let runner = |run: &Run| run.summaries.first().map(|summary| summary.runner);
        let is_other_suite = match (language(later).zip(language(failed)), runner(later).zip(runner(failed)))
        {
            // Playwright's tests are not Jest's, though both are JavaScript.
            (_, Some((one, other))) if one != other && [one, other].contains(&"playwright") => true,
            (Some((one, other)), _) => one != other,
            (None, Some((one, other))) => one != other,
            (None, None) => false,
        };
        let is_beside = |(one, other): (&&Step, &&Step)| {
            let (one, other) = (&one.invocation.folder, &other.invocation.folder);
            relative_to(one, other).is_none() && relative_to(other, one).is_none()
        };
        if is_other_suite || later.steps.first().zip(failed.steps.first()).is_some_and(is_beside) {
            return false;
        }
        let names = &self.history.test_output(failed.event).failed_tests;
        let chooses = |text: &str| {
            let mut parts =
                later.selection().flat_map(|chosen| chosen.rsplit('/').next()?.split("::").next());
            parts.any(|part| text.contains(part) || part.starts_with("--"))
        };
        later.is_whole()
            || later.repeats(failed)
            || (names.is_empty() && failed.is_whole())
            || names.iter().any(|test| chooses(&test.name) || test.frames.iter().any(|frame| chooses(frame)))
            || failed.selection().any(|chosen| chooses(chosen))
    }

    /// Whether it ran in another folder than the session's, or on files there, as a try on another commit does.
    pub(super) fn is_outside_project(&self, run: &Run) -> bool {
        let start = normalized(self.history.activity.folder.as_deref().unwrap_or_default());
        let folders = run.steps.iter().map(|step| &step.invocation.folder);
        folders
            .chain(run.selection().filter(|chosen| is_absolute(chosen)))
            .any(|path| relative_to(&start, path).is_none())
    }

    /// The part of a folder below the one that the session started in.
    fn below_start<'f>(&self, folder: &'f str) -> &'f str {
        folder.strip_prefix(self.history.activity.folder.as_deref().unwrap_or_default()).unwrap_or(folder)
    }
}
