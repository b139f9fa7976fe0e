//! Changes the findings of a finished report, and keeps its verdict true to them.

use std::collections::BTreeMap;

use super::{Finding, Report, Severity, Verdict};
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::util::sort::Sort;

impl Report {
    /// What was invalid or left open stays so, whatever findings remain: it still has not been checked.
    pub(crate) fn replace_findings(&mut self, findings: Vec<Finding>) {
        self.findings = findings;
        self.findings.order_by_key(|finding| finding.severity);
        if self.verdict == Verdict::Invalid {
            return;
        }
        let is_open = self.is_also_open || self.verdict == Verdict::Inconclusive;
        let has_error = self.findings.iter().any(|finding| finding.severity == Severity::Error);
        self.verdict = if has_error { Verdict::Fail } else { Verdict::Pass };
        if is_open {
            self.leave_open();
        }
    }

    /// Only counts the findings of a code that are past the limit. Errors come first, so the verdict holds.
    #[doc(hidden)]
    pub fn limit_findings(&mut self) {
        let mut listed: BTreeMap<String, usize> = BTreeMap::new();
        for finding in std::mem::take(&mut self.findings) {
            let count = listed.entry(finding.code.clone()).or_default();
            *count += 1;
            if *count <= MAX_FINDINGS_PER_CODE {
                self.findings.push(finding);
            } else {
                *self.omitted.entry(finding.code).or_default() += 1;
            }
        }
    }
}
