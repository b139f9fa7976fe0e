//! A mutation report in Stryker's JSON schema.

use super::files::from_root;
use crate::source::shape::{Shape, open, violations};
use crate::source::{Node, ParseErrors, Source};

const STATUSES: &[&str] =
    &["Killed", "Timeout", "Survived", "NoCoverage", "CompileError", "RuntimeError", "Ignored", "Pending"];
/// As Stryker scores them, a time-out kills, and a mutant that could not be run does not count.
const KILLED: &[&str] = &["Killed", "Timeout"];
const VALID: &[&str] = &["Killed", "Timeout", "Survived", "NoCoverage"];
const MUTANT: Shape = open(&[("status", Shape::Choice(STATUSES))], &[]);
const FILE: Shape = open(&[("mutants", Shape::List(&MUTANT, 0, usize::MAX))], &[]);
const REPORT: Shape = open(&[("files", Shape::Map(&FILE))], &[]);

/// The counts of one file's mutants.
pub(super) struct Mutants {
    pub path: String,
    pub killed: usize,
    pub valid: usize,
}

pub(super) fn read(source: &Source, root: Option<&str>) -> Result<Vec<Mutants>, ParseErrors> {
    let mut errors = ParseErrors::default();
    let Some(report) = source.json_document("files", &mut errors) else { return Err(errors) };
    violations(&report, &REPORT, &mut |violation| errors.add(|| violation.fault));
    let of_file = |(path, file): (&str, &Node)| {
        let count = |statuses: &[&str]| {
            file.items_at("mutants")
                .iter()
                .filter(|it| it.text_at("status").is_some_and(|status| statuses.contains(&status)))
                .count()
        };
        Mutants { path: from_root(path, root), killed: count(KILLED), valid: count(VALID) }
    };
    errors.finish(report.members_at("files").map(of_file).collect())
}

/// The fraction of valid mutants that were killed. None if there is no valid mutant.
pub(super) fn kill_rate<'a>(files: impl Iterator<Item = &'a Mutants>) -> Option<f64> {
    let (mut killed, mut valid) = (0, 0);
    for file in files {
        killed += file.killed;
        valid += file.valid;
    }
    if valid > 0 { Some(killed as f64 / valid as f64) } else { None }
}
