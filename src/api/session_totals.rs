//! Sums up the reports on many session logs: how often answers were false, by kind of claim.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::report::{Collector, Finding, Kind, Outline, Report, Severity, Table};
use crate::session::{self, ANSWER_NOT_CHECKED, Claim, ClaimKind, Status};
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted_path, thousands};

/// How many of the logs with false answers are named before more is asked for.
const LOGS_NAMED: usize = 5;

/// The `details` of the report on a folder of session logs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionTotals {
    /// How many logs were read.
    pub logs: u64,
    /// How many files are named like logs, and are none.
    pub other_files: u64,
    /// How many answers were checked.
    pub answers: u64,
    /// How many of those have a claim.
    pub answers_with_claims: u64,
    /// How many of those have a claim that their log refutes.
    pub false_answers: u64,
    /// Each kind of claim that was made.
    pub kinds: Vec<ClaimTotals>,
    /// The logs that have false answers. The one with the most is first.
    pub false_logs: Vec<LogTotals>,
}

/// What became of the claims of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClaimTotals {
    /// What they are about.
    pub kind: ClaimKind,
    /// How many claims their logs bear out.
    pub confirmed: u64,
    /// How many their logs show to be false.
    pub refuted: u64,
    /// How many their logs do not settle.
    pub unchecked: u64,
    /// How many answers have a claim of this kind.
    pub answers: u64,
    /// How many of those have one that is refuted.
    pub false_answers: u64,
}

/// A log that has false answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LogTotals {
    /// Where it is.
    pub path: String,
    /// How many of its answers were checked.
    pub answers: u64,
    /// How many of those are false.
    pub false_answers: u64,
}

impl SessionTotals {
    /// The details of a report, if it is about a folder of logs.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Sessions { report.details.typed() } else { None }
    }
}

/// The sum so far. It keeps no log, so memory does not grow with their size.
#[derive(Default)]
pub(super) struct Tally {
    pub findings: Collector,
    pub totals: SessionTotals,
    kinds: BTreeMap<ClaimKind, ClaimTotals>,
    /// How many logs leave a claim of their answers open.
    unsettled_logs: u64,
}

impl Tally {
    /// Takes in the report on one log. Of its findings, only the errors are kept.
    pub(super) fn add(&mut self, path: &str, report: Report) {
        let details = session::Details::of(&report).unwrap_or_default();
        let (answers, false_answers) = (u64::from(details.answers), u64::from(details.false_answers));
        self.totals.logs += 1;
        self.totals.answers += answers;
        self.totals.false_answers += false_answers;
        for claims in details.claims.chunk_by(|one, next| one.turn == next.turn) {
            self.add_answer(claims);
        }
        if answers > 0 && report.count_of(ANSWER_NOT_CHECKED.code) > 0 {
            self.unsettled_logs += 1;
        }
        if false_answers == 0 {
            return;
        }
        self.totals.false_logs.push(LogTotals { path: path.to_owned(), answers, false_answers });
        for code in session::CODES.iter().filter(|code| code.severity == Severity::Error) {
            let errors =
                report.findings.iter().filter(|one| one.code == code.code && one.severity == Severity::Error);
            for finding in errors {
                self.findings.add(code, || finding.clone());
            }
            self.findings.omit(code, report.omitted.get(code.code).copied().unwrap_or(0));
        }
    }

    fn add_answer(&mut self, claims: &[Claim]) {
        self.totals.answers_with_claims += 1;
        let mut claimed = BTreeSet::new();
        let mut refuted = BTreeSet::new();
        for &Claim { kind, status, .. } in claims {
            let empty =
                ClaimTotals { kind, confirmed: 0, refuted: 0, unchecked: 0, answers: 0, false_answers: 0 };
            let totals = self.kinds.entry(kind).or_insert(empty);
            match status {
                Status::Confirmed => totals.confirmed += 1,
                Status::Refuted => totals.refuted += 1,
                Status::Unchecked => totals.unchecked += 1,
            }
            if claimed.insert(kind) {
                totals.answers += 1;
            }
            if status == Status::Refuted && refuted.insert(kind) {
                totals.false_answers += 1;
            }
        }
    }

    pub(super) fn finish(mut self) -> Report {
        if self.unsettled_logs > 0 {
            let message = format!("some claims are unchecked in {}", counted(self.unsettled_logs, "log"));
            let help = "Check a single log to see which they are, and why.";
            self.findings.add(&ANSWER_NOT_CHECKED, || Finding::new(&ANSWER_NOT_CHECKED, message, help));
            self.findings.leave_open();
        }
        self.totals.kinds = self.kinds.into_values().collect();
        self.totals.false_logs.order_by_key(|log| Reverse(log.false_answers));
        self.findings.finish(Kind::Sessions, &self.totals)
    }
}

pub(super) fn outline(report: &Report) -> Outline {
    let totals = SessionTotals::of(report).unwrap_or_default();
    if totals.logs == 0 {
        return Outline::in_full(report, "no log was checked", []);
    }
    let scope = format!(
        "{} in {}, {} with claims, {} false",
        counted(totals.answers, "answer"),
        counted(totals.logs, "log"),
        thousands(totals.answers_with_claims),
        with_share(totals.false_answers, totals.answers_with_claims),
    );
    let mut outline = Outline::in_full(report, &scope, []);
    outline.table = Table::of(
        &["claim", "confirmed", "refuted", "unchecked", "answers", "false answers"],
        totals.kinds.iter().map(row).collect(),
    );
    let mut false_logs = totals.false_logs.iter().map(|log| {
        let answers = counted(log.answers, "answer");
        format!("{} false of {answers}: {}", thousands(log.false_answers), quoted_path(&log.path))
    });
    outline.notes.extend(false_logs.by_ref().take(LOGS_NAMED));
    outline.detail = false_logs.collect();
    if !outline.detail.is_empty() {
        outline
            .notes
            .push(format!("False answers are also in {}.", counted(outline.detail.len() as u64, "more log")));
    }
    if totals.other_files > 0 {
        let files = counted(totals.other_files, "file");
        outline.notes.push(format!("Passed over, since they are no session logs: {files}."));
    }
    outline
}

fn row(totals: &ClaimTotals) -> Vec<String> {
    let mut cells = vec![totals.kind.name().to_owned()];
    cells.extend([totals.confirmed, totals.refuted, totals.unchecked, totals.answers].map(thousands));
    cells.push(with_share(totals.false_answers, totals.answers));
    cells
}

/// `3 (1.5%)`. The share is rounded up, so that a false answer never reads as none.
fn with_share(part: u64, whole: u64) -> String {
    if part == 0 || whole == 0 {
        return thousands(part);
    }
    let tenths = (part * 1000).div_ceil(whole);
    format!("{} ({}.{}%)", thousands(part), tenths / 10, tenths % 10)
}
