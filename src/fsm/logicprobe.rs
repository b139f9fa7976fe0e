//! A state machine's report in the shape that logicprobe gives, for programs written against that engine.

use serde::Serialize;
use serde_json::json;

use super::checks::CHECKS;
use super::details::{Details, Status};
use crate::report::{Facts, Finding, Report, Severity, Step, Verdict, json_line};
use crate::util::first_load::needs_whole_module;
use crate::util::wording::counted;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    /// Says only that the model was valid.
    ok: bool,
    verdict: &'static str,
    schema_version: u32,
    model_hash: &'a str,
    summary: serde_json::Value,
    checks: Vec<CheckOutput<'a>>,
}

#[derive(Serialize)]
struct CheckOutput<'a> {
    id: &'a str,
    name: &'a str,
    status: Status,
    detail: String,
    findings: Vec<FindingOutput<'a>>,
}

#[derive(Serialize)]
struct FindingOutput<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a [Step]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<&'a Facts>,
}

pub(crate) fn logicprobe(report: &Report) -> String {
    needs_whole_module();
    let details = Details::of(report).unwrap_or_default();
    let ok = report.verdict != Verdict::Invalid;
    let check = |id, name, status| {
        let findings: Vec<&Finding> =
            report.findings.iter().filter(|finding| check_of(&finding.code) == id).collect();
        let omitted: u64 =
            report.omitted.iter().filter(|(code, _)| check_of(code) == id).map(|(_, count)| count).sum();
        let detail = match status {
            Status::Pass => "No findings".to_owned(),
            Status::Fail => counted(findings.len() as u64 + omitted, "finding"),
            Status::Inconclusive => "Nothing found, but not everything could be checked".to_owned(),
            Status::Skip => "Not run".to_owned(),
        };
        CheckOutput { id, name, status, detail, findings: findings.into_iter().map(finding).collect() }
    };
    let mut checks: Vec<_> =
        details.checks.iter().map(|known| check(&known.id, &known.name, known.status)).collect();
    let checks_run = checks.iter().filter(|check| check.status != Status::Skip).count();
    let of_no_check = check(MODEL, "Model Validation", Status::Fail);
    if !of_no_check.findings.is_empty() {
        checks.push(of_no_check);
    }
    let hash = details.hash_without_notes.as_deref().or(details.model_hash.as_deref());
    json_line(&Output {
        ok,
        verdict: verdict(report),
        schema_version: 1,
        model_hash: if ok { hash.unwrap_or_default() } else { "" },
        summary: json!({
            "states": details.states,
            "transitions": details.transitions,
            "errors": report.count(Severity::Error),
            "warnings": report.count(Severity::Warning),
            "checksRun": checks_run,
            "truncated": ok && (!details.complete || report.verdict == Verdict::Inconclusive),
        }),
        checks,
    })
}

/// That engine fails an invalid model, and has no word of its own for `inconclusive`.
fn verdict(report: &Report) -> &'static str {
    match report.verdict {
        Verdict::Pass if report.count(Severity::Warning) > 0 => "pass_with_findings",
        Verdict::Pass => "pass",
        Verdict::Inconclusive => "inconclusive",
        _ => "fail",
    }
}

/// The entry for findings that belong to no check.
const MODEL: &str = "MODEL";

fn check_of(code: &str) -> &'static str {
    CHECKS
        .iter()
        .find(|check| check.codes.iter().any(|known| known.code == code))
        .map_or(MODEL, |check| check.id)
}

fn finding(finding: &Finding) -> FindingOutput<'_> {
    FindingOutput {
        code: &finding.code,
        severity: finding.severity,
        message: &finding.message,
        path: finding.path.as_deref(),
        evidence: Some(&finding.evidence).filter(|evidence| !evidence.is_empty()),
    }
}
