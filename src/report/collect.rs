//! Gathers findings into a report, and derives the verdict from them.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::{Code, Details, FILE_NOT_READ, Finding, Kind, Report, SCHEMA, Severity, Verdict};
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::source::{ParseErrors, Source};
use crate::util::sort::Sort;
use crate::util::wording::{printable, quoted};

#[derive(Clone, Default)]
pub(crate) struct Collector {
    findings: Vec<Finding>,
    listed: BTreeMap<&'static str, usize>,
    omitted: BTreeMap<&'static str, u64>,
    needs: Vec<String>,
    needed: HashSet<String>,
    is_invalid: bool,
    is_open: bool,
    is_unlimited: bool,
}

impl Collector {
    /// One that lists every finding, for a caller that will take some away before it shows the rest.
    pub(crate) fn unlimited() -> Self {
        Self { is_unlimited: true, ..Self::default() }
    }

    fn limit(&self) -> usize {
        if self.is_unlimited { usize::MAX } else { MAX_FINDINGS_PER_CODE }
    }

    /// How many more findings of this code would be listed.
    pub(crate) fn room_for(&self, code: &Code) -> usize {
        self.limit() - self.listed.get(code.code).unwrap_or(&0)
    }

    pub(crate) fn add(&mut self, code: &Code, finding: impl FnOnce() -> Finding) {
        if self.room_for(code) == 0 {
            return self.omit(code, 1);
        }
        *self.listed.entry(code.code).or_default() += 1;
        self.findings.push(finding());
    }

    /// For a code whose findings differ in severity. The limit on listing them never hides the only error.
    pub(crate) fn add_as(&mut self, severity: Severity, code: &Code, finding: impl FnOnce() -> Finding) {
        if self.room_for(code) == 0 && !self.has(severity) {
            return self.findings.push(Finding { severity, ..finding() });
        }
        self.add(code, || Finding { severity, ..finding() });
    }

    pub(crate) fn listed(&self) -> &[Finding] {
        &self.findings
    }

    pub(crate) fn listed_mut(&mut self) -> &mut [Finding] {
        &mut self.findings
    }

    pub(crate) fn has(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity == severity)
    }

    /// Makes warnings of what has been dealt with.
    pub(crate) fn mark_resolved(&mut self, help: &str) {
        for finding in &mut self.findings {
            (finding.severity, finding.help) = (finding.severity.max(Severity::Warning), help.to_owned());
        }
    }

    /// Takes in the findings about a part of the input.
    pub(crate) fn absorb(&mut self, other: Self) {
        for finding in other.findings {
            let Some((&code, _)) = other.listed.get_key_value(&*finding.code) else { continue };
            let listed = self.listed.get(code).copied().unwrap_or(0);
            if listed < self.limit() || !self.has(finding.severity) {
                self.listed.insert(code, self.limit().min(listed + 1));
                self.findings.push(finding);
            } else {
                *self.omitted.entry(code).or_default() += 1;
            }
        }
        other.omitted.into_iter().for_each(|(code, count)| *self.omitted.entry(code).or_default() += count);
        self.is_invalid |= other.is_invalid;
        self.is_open |= other.is_open;
    }

    /// Makes warnings of the errors, and adds a sentence to their help. What was invalid is then left open.
    pub(crate) fn downgrade_errors(&mut self, why: &str) {
        for finding in self.findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            (finding.severity, finding.help) = (Severity::Warning, format!("{} {why}", finding.help));
        }
        self.is_open |= std::mem::take(&mut self.is_invalid);
    }

    /// Counts findings for which there is no room.
    pub(crate) fn omit(&mut self, code: &Code, count: u64) {
        if count > 0 {
            *self.omitted.entry(code.code).or_default() += count;
        }
    }

    /// Adds a finding that makes the verdict `invalid`.
    pub(crate) fn add_invalid(&mut self, code: &Code, finding: Finding) {
        self.is_invalid = true;
        self.add(code, || finding);
    }

    /// Adds the faults that stop an input from being judged, in the order of the text.
    pub(crate) fn add_parse_errors(&mut self, code: &Code, mut errors: ParseErrors, source: Option<&Source>) {
        errors.listed.order_by_key(|error| error.span.start);
        for error in errors.listed {
            let location = source.map(|source| source.locate(error.span));
            self.add_invalid(code, Finding { location, ..Finding::new(code, error.message, error.help) });
        }
        self.omit(code, errors.unlisted);
    }

    /// Only those faults.
    pub(crate) fn of_parse_errors(code: &Code, errors: ParseErrors, source: Option<&Source>) -> Self {
        let mut findings = Self::default();
        findings.add_parse_errors(code, errors, source);
        findings
    }

    pub(crate) fn has_listed(&self, code: &Code) -> bool {
        self.listed.contains_key(code.code)
    }

    /// Notes that something was not checked to the end, which rules out `pass`.
    pub(crate) fn leave_open(&mut self) {
        self.is_open = true;
    }

    /// Asks the host for a file, without which there is no `pass`.
    pub(crate) fn need(&mut self, path: &str) {
        self.leave_open();
        if !self.needed.insert(path.to_owned()) {
            return;
        }
        self.needs.push(path.to_owned());
        self.add(&FILE_NOT_READ, || not_read(path));
    }

    /// Notes a file that the host will not give, without which there is no `pass`.
    pub(crate) fn cannot_read(&mut self, path: &str, cause: &str) {
        self.leave_open();
        let message = format!("{} {}", quoted(path), printable(cause));
        self.add(&FILE_NOT_READ, || {
            Finding::new(&FILE_NOT_READ, message, "Make it readable, and check again.")
        });
    }

    /// Notes that a list of what is at `path` may have gaps, which rules out `pass`.
    pub(crate) fn cannot_list(&mut self, path: &str) {
        self.leave_open();
        let message =
            format!("the search at {} is not complete, since not all files were given", quoted(path));
        self.add(&FILE_NOT_READ, || {
            Finding::new(&FILE_NOT_READ, message, "Give every path under `files`, and ask again.")
        });
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.is_invalid {
            Verdict::Invalid
        } else if self.has(Severity::Error) {
            Verdict::Fail
        } else if self.is_open {
            Verdict::Inconclusive
        } else {
            Verdict::Pass
        }
    }

    pub(crate) fn finish(mut self, kind: Kind, details: &impl Serialize) -> Report {
        self.findings.order_by_key(|finding| finding.severity);
        let verdict = self.verdict();
        Report {
            schema: SCHEMA.to_owned(),
            kind,
            file: None,
            verdict,
            findings: self.findings,
            omitted: self.omitted.into_iter().map(|(code, count)| (code.to_owned(), count)).collect(),
            suppressed: None,
            is_also_open: verdict == Verdict::Fail && self.is_open,
            needs: self.needs,
            details: Details::new(details),
        }
    }
}

impl Report {
    /// Adds files that the host was asked for and has not given, unless `needs` has them. They rule out `pass`.
    pub(crate) fn add_needs(&mut self, paths: &[String]) {
        if paths.is_empty() {
            return;
        }
        let mut known = HashSet::<String>::from_iter(self.needs.iter().cloned());
        let mut listed = self.findings.iter().filter(|finding| finding.code == FILE_NOT_READ.code).count();
        for path in paths.iter().filter(|path| known.insert((*path).clone())) {
            self.needs.push(path.clone());
            if listed < MAX_FINDINGS_PER_CODE {
                self.findings.push(not_read(path));
                listed += 1;
            } else {
                *self.omitted.entry(FILE_NOT_READ.code.to_owned()).or_default() += 1;
            }
        }
        self.findings.order_by_key(|finding| finding.severity);
        self.leave_open();
    }

    /// Notes that something was not checked to the end, which rules out `pass`.
    pub(crate) fn leave_open(&mut self) {
        self.verdict = self.verdict.min(Verdict::Inconclusive);
        self.is_also_open = self.verdict == Verdict::Fail;
    }
}

fn not_read(path: &str) -> Finding {
    Finding::new(
        &FILE_NOT_READ,
        format!("{} has not been read", quoted(path)),
        "Give its content, and check again.",
    )
}
