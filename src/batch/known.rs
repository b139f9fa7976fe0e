//! Tells the findings of one file that are new from those that a baseline or an earlier commit has.

use std::collections::{BTreeMap, BTreeSet};

use super::statistics::findings_to_show;
use crate::api::subjects::subjects;
use crate::report::{Report, Severity, Verdict};
use crate::util::wording::counted;

/// The subject under which findings are counted that a report has no room to list.
const NOT_LISTED: &str = "(not listed)";

/// What makes two findings of one file the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub code: String,
    pub subject: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Count {
    pub all: u64,
    pub errors: u64,
}

/// The findings of one file, counted by their code and subject.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownFindings(pub(super) BTreeMap<Key, Count>);

/// One for each of the report's findings.
pub(super) fn keys(report: &Report) -> Vec<Key> {
    let findings = report.findings.iter().zip(subjects(report));
    findings.map(|(finding, subject)| Key { code: finding.code.clone(), subject }).collect()
}

impl KnownFindings {
    /// The errors of a report, and the warnings that a run shows. Notes and routine warnings never need accepting.
    pub fn of(report: &Report) -> Self {
        Self::with_keys(report, &keys(report))
    }

    fn with_keys(report: &Report, keys: &[Key]) -> Self {
        let mut known = Self::default();
        let shown = BTreeSet::from_iter(findings_to_show(report));
        for (index, (finding, key)) in report.findings.iter().zip(keys).enumerate() {
            let is_error = finding.severity == Severity::Error;
            if is_error || shown.contains(&index) {
                known.add(key.clone(), Count { all: 1, errors: is_error.into() });
            }
        }
        for (code, &count) in &report.omitted {
            if known.0.keys().any(|key| key.code == *code) {
                known.add(not_listed(code), Count { all: count, errors: count });
            }
        }
        known
    }

    pub(super) fn add(&mut self, key: Key, count: Count) {
        let sum = self.0.entry(key).or_default();
        sum.all = sum.all.saturating_add(count.all);
        sum.errors = sum.errors.saturating_add(count.errors);
    }

    pub(super) fn count(&self, key: &Key) -> Count {
        self.0.get(key).copied().unwrap_or_default()
    }

    /// Takes these findings out of a report, and tells how many it had.
    ///
    /// Where a subject now has more findings than are known, nothing tells which is the new one, so all of them stay.
    pub fn suppress(&self, report: &mut Report) -> u64 {
        if self.0.is_empty() {
            return 0;
        }
        let keys = keys(report);
        let now = Self::with_keys(report, &keys);
        let is_covered = |key: &Key| {
            let (now, known) = (now.count(key), self.count(key));
            now.all <= known.all && now.errors <= known.errors
        };
        let mut kept = Vec::new();
        let mut suppressed = 0;
        for (mut finding, key) in std::mem::take(&mut report.findings).into_iter().zip(&keys) {
            let known = self.count(key).all;
            // More findings past the limit are new ones too, and those that are listed must stand for them.
            if known > 0 && is_covered(key) && is_covered(&not_listed(&key.code)) {
                suppressed += 1 + report.omitted.remove(&key.code).unwrap_or(0);
                continue;
            }
            if known > 0 && now.count(key).all > known {
                let (now, known) = (now.count(key).all, counted(known, "known one"));
                finding.help += &format!(" The file has {now} findings with this subject, and had {known}.");
            }
            kept.push(finding);
        }
        report.replace_findings(kept);
        if suppressed > 0 {
            *report.suppressed.get_or_insert(0) += suppressed;
        }
        suppressed
    }
}

fn not_listed(code: &str) -> Key {
    Key { code: code.to_owned(), subject: NOT_LISTED.to_owned() }
}

/// Whether a file cannot be checked in full, and every finding that says why was known. Accepting that does not make
/// it a pass, so it is counted as skipped.
pub fn is_known_uncheckable(report: &Report) -> bool {
    let is_unchecked = matches!(report.verdict, Verdict::Invalid | Verdict::Inconclusive);
    is_unchecked && report.suppressed.is_some() && findings_to_show(report).is_empty()
}
