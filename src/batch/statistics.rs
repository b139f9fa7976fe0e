//! Which findings count in a run over many files, and how many each code has.

use std::collections::BTreeMap;

use super::fixing::fix_to_apply;
use crate::api::explain::explain;
use crate::api::present::outline;
use crate::report::{Kind, Report, Safety, Severity, Table};
use crate::util::sort::Sort;
use crate::util::wording::{quoted, thousands};

/// The positions of the findings that a run over many files shows: errors and warnings, without repeats and routine ones.
pub fn findings_to_show(report: &Report) -> Vec<usize> {
    let is_shown = |index: &usize| report.findings[*index].severity != Severity::Info;
    // Most files have none, and an outline takes time.
    if !(0..report.findings.len()).any(|index| is_shown(&index)) {
        return Vec::new();
    }
    let distinct = match report.kind {
        Kind::Claims => crate::fsm::distinct_findings(report),
        _ => outline(report).findings,
    };
    distinct.into_iter().filter(is_shown).collect()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    findings: u64,
    pub safe_fixes: u64,
    pub unsafe_fixes: u64,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.findings += other.findings;
        self.safe_fixes += other.safe_fixes;
        self.unsafe_fixes += other.unsafe_fixes;
    }
}

#[derive(Default)]
pub(super) struct ByCode(BTreeMap<(Severity, String), Tally>);

impl ByCode {
    pub(super) fn of(report: &Report) -> Self {
        let mut by_code = Self::default();
        let mut omitted = report.omitted.clone();
        for finding in findings_to_show(report).into_iter().map(|index| &report.findings[index]) {
            let safety = fix_to_apply(finding, report).map(|fix| fix.safety);
            by_code.0.entry((finding.severity, finding.code.clone())).or_default().add(Tally {
                // Those that are not listed count with the severity of the first of their code.
                findings: 1 + omitted.remove(&finding.code).unwrap_or(0),
                safe_fixes: (safety == Some(Safety::Safe)).into(),
                unsafe_fixes: (safety == Some(Safety::Unsafe)).into(),
            });
        }
        by_code
    }

    pub(super) fn add(&mut self, other: Self) {
        for (code, tally) in other.0 {
            self.0.entry(code).or_default().add(tally);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn total(&self) -> Tally {
        let mut total = Tally::default();
        for tally in self.0.values() {
            total.add(*tally);
        }
        total
    }

    pub(super) fn count(&self, severity: Severity) -> u64 {
        self.0.iter().filter(|((own, _), _)| *own == severity).map(|(_, tally)| tally.findings).sum()
    }

    /// Errors first, and then the most frequent.
    pub(super) fn table(&self) -> Option<Table> {
        let mut codes = Vec::from_iter(&self.0);
        codes.order_by_key(|((severity, _), tally)| (*severity, std::cmp::Reverse(tally.findings)));
        let mut rows = Vec::new();
        for ((severity, code), tally) in codes {
            let title = explain(code).map_or("", |code| code.title);
            let [findings, safe_fixes] = [tally.findings, tally.safe_fixes].map(thousands);
            rows.push(vec![findings, severity.name().to_owned(), quoted(code), safe_fixes, title.to_owned()]);
        }
        Table::of(&["count", "severity", "code", "safe fixes", "meaning"], rows)
    }
}
