//! What the reports of one run come to together.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::baseline::BaselineEntry;
use super::statistics::ByCode;
use crate::api::{SkipReason, SkippedFiles};
use crate::report::{Kind, Report, Severity, Table, Verdict};
use crate::util::wording::{counted, listed, quoted, quoted_path, thousands};

/// So many stale entries are named, unless all are asked for.
const STALE_ENTRIES_SHOWN: usize = 5;

/// The totals of a run.
#[derive(Default)]
pub struct Summary {
    /// The verdict that stands for all. None if no file was checked.
    pub verdict: Option<Verdict>,
    /// How many files were checked.
    pub checked: u64,
    files_with_findings: u64,
    /// The names of those that are `invalid` or `inconclusive`.
    unsettled: Vec<String>,
    skipped: BTreeMap<SkipReason, SkippedFiles>,
    /// None if no file was of a kind that has claims.
    claims: Option<ClaimCounts>,
    by_code: ByCode,
    /// How many findings the baseline accepts.
    pub accepted: u64,
    /// The findings that this run has written to the baseline.
    newly_accepted: ByCode,
    /// The entries of the baseline that no finding matches any more.
    pub stale: Vec<BaselineEntry>,
    /// How many findings were there before the change that is checked.
    pub not_new: u64,
    /// The fixes have been made, although the findings still stand in what was checked.
    pub has_unstaged_fixes: bool,
    /// Further lines, each with its label.
    pub notes: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct ClaimCounts {
    confirmed: u64,
    refuted: u64,
    unchecked: u64,
}

impl Summary {
    /// The totals of one file.
    pub fn of(report: &Report, name: &str) -> Self {
        let mut summary = Self { verdict: Some(report.verdict), checked: 1, ..Self::default() };
        if matches!(report.verdict, Verdict::Invalid | Verdict::Inconclusive) {
            summary.unsettled.push(name.to_owned());
        }
        if matches!(report.kind, Kind::Claims | Kind::Session) {
            summary.claims = serde_json::from_str(report.details.json()).ok();
        }
        summary.by_code = ByCode::of(report);
        summary.files_with_findings = (!summary.by_code.is_empty()).into();
        summary
    }

    /// Takes in the totals of further files.
    pub fn add(&mut self, other: Self) {
        self.verdict = self.verdict.into_iter().chain(other.verdict).min();
        self.checked += other.checked;
        self.files_with_findings += other.files_with_findings;
        self.unsettled.extend(other.unsettled);
        other.skipped.into_values().for_each(|files| self.add_skipped(files));
        if let Some(counts) = other.claims {
            let sum = self.claims.get_or_insert_default();
            sum.confirmed += counts.confirmed;
            sum.refuted += counts.refuted;
            sum.unchecked += counts.unchecked;
        }
        self.by_code.add(other.by_code);
        self.accepted += other.accepted;
        self.newly_accepted.add(other.newly_accepted);
        self.stale.extend(other.stale);
        self.not_new += other.not_new;
        self.notes.extend(other.notes);
    }

    /// Counts one file as skipped.
    pub fn skip(&mut self, name: &str, reason: SkipReason) {
        self.add_skipped(SkippedFiles { reason, count: 1, paths: vec![name.to_owned()] });
    }

    /// Counts the files of a folder that were skipped for one reason.
    pub fn add_skipped(&mut self, files: SkippedFiles) {
        let none = SkippedFiles { reason: files.reason, count: 0, paths: Vec::new() };
        let sum = self.skipped.entry(files.reason).or_insert(none);
        sum.count += files.count;
        sum.paths.extend(files.paths);
    }

    /// How many files were skipped.
    pub fn skipped(&self) -> u64 {
        self.skipped.values().map(|files| files.count).sum()
    }

    /// Counts the findings of a report that are about to be written to the baseline.
    pub fn count_accepted(&mut self, report: &Report) {
        self.newly_accepted.add(ByCode::of(report));
    }

    /// How many of those have a safe fix.
    pub fn accepted_with_safe_fix(&self) -> u64 {
        self.newly_accepted.total().safe_fixes
    }

    /// Whether it tells something that the reports alone do not, beyond the code and images that every folder has.
    pub fn has_more_than_reports(&self) -> bool {
        self.verdict.is_none()
            || self.skipped.keys().any(|reason| *reason != SkipReason::OtherKind)
            || !self.stale.is_empty()
            || !self.notes.is_empty()
    }

    /// What was looked at and what was left out, as lines with a label. A line that goes on has an empty one.
    /// Names from the input stand in backticks.
    pub fn lines(&self, is_verbose: bool) -> Vec<(&'static str, String)> {
        let mut lines = vec![(
            "Files",
            format!("{} checked, {} skipped", thousands(self.checked), thousands(self.skipped())),
        )];
        for files in self.skipped.values() {
            let reason = format!("{} {}", thousands(files.count), files.reason.text());
            lines.push(("", reason + &named(&files.paths, is_verbose)));
        }
        if !self.unsettled.is_empty() {
            let count = counted(self.unsettled.len() as u64, "file");
            lines
                .push(("Open", format!("{count} not checked in full{}", named(&self.unsettled, is_verbose))));
        }
        if let Some(ClaimCounts { confirmed, refuted, unchecked }) = self.claims {
            let [confirmed, refuted, unchecked] = [confirmed, refuted, unchecked].map(thousands);
            lines
                .push(("Claims", format!("{confirmed} confirmed, {refuted} refuted, {unchecked} unchecked")));
        }
        self.add_baseline_lines(is_verbose, &mut lines);
        if self.not_new > 0 {
            lines.push(("Not new", format!("{} from before the change", counted(self.not_new, "finding"))));
        }
        lines.extend(self.notes.iter().cloned());
        if !self.has_unstaged_fixes {
            lines.extend(self.fixable().map(|text| ("Fixable", text)));
        }
        lines
    }

    fn add_baseline_lines(&self, is_verbose: bool, lines: &mut Vec<(&'static str, String)>) {
        if self.accepted == 0 && self.stale.is_empty() {
            return;
        }
        let mut text = format!("{} accepted", counted(self.accepted, "finding"));
        if !self.stale.is_empty() {
            let stale = thousands(self.stale.iter().map(|entry| entry.count).fold(0, u64::saturating_add));
            text += &format!(", and {stale} stale, which `--prune-baseline` takes out:");
        }
        lines.push(("Baseline", text));
        let most = if is_verbose { usize::MAX } else { STALE_ENTRIES_SHOWN };
        for BaselineEntry { document, code, subject, .. } in self.stale.iter().take(most) {
            let subject =
                if subject.is_empty() { String::new() } else { format!(" for {}", quoted(subject)) };
            lines.push(("", format!("{}: {}{subject}", quoted_path(document), quoted(code))));
        }
        if self.stale.len() > most {
            lines.push(("", format!("and {} more", thousands((self.stale.len() - most) as u64))));
        }
    }

    fn fixable(&self) -> Option<String> {
        let total = self.by_code.total();
        let mut parts = Vec::new();
        for (count, flags) in [(total.safe_fixes, "--fix"), (total.unsafe_fixes, "--fix --unsafe-fixes")] {
            if count > 0 {
                let more = if parts.is_empty() { "" } else { " more" };
                parts.push(format!("{}{more} with `{flags}`", thousands(count)));
            }
        }
        if parts.is_empty() { None } else { Some(parts.join(", ")) }
    }

    /// What follows the verdict: "2 errors and 1 warning in 2 of 40 files".
    pub fn found(&self) -> String {
        let mut parts = Vec::new();
        for severity in [Severity::Error, Severity::Warning] {
            let count = self.by_code.count(severity);
            if count > 0 {
                parts.push(counted(count, severity.name()));
            }
        }
        let files = counted(self.checked, "file");
        if self.verdict.is_none() {
            "no file was checked".to_owned()
        } else if !parts.is_empty() {
            format!("{} in {} of {files}", parts.join(" and "), thousands(self.files_with_findings))
        } else if self.accepted + self.not_new > 0 {
            format!("no new findings in {files}")
        } else {
            format!("no findings in {files}")
        }
    }

    /// How many findings each code has. After a baseline was written, it is about the findings in that.
    pub fn statistics(&self) -> Option<Table> {
        self.by_code.table().or_else(|| self.newly_accepted.table())
    }
}

/// Some of the paths after a colon, or all of them.
fn named(paths: &[String], is_verbose: bool) -> String {
    const SHOWN: usize = 3;
    if paths.is_empty() {
        return String::new();
    }
    let shown = if is_verbose { paths.len() } else { paths.len().min(SHOWN) };
    let mut names = Vec::from_iter(paths[..shown].iter().map(|path| quoted_path(path)));
    if is_verbose {
        return format!(": {}", names.join(", "));
    }
    if shown < paths.len() {
        names.push(format!("{} more", thousands((paths.len() - shown) as u64)));
    }
    format!(": {}", listed(names, "and"))
}
