//! A report as the core has it, and as WIT records.

use groundcheck::{Facts, Finding, Location, Report, Severity, Step, Value, Vars, Verdict};
use serde_json::json;

use crate::wit;

const VERDICTS: [(Verdict, wit::Verdict); 4] = [
    (Verdict::Invalid, wit::Verdict::Invalid),
    (Verdict::Fail, wit::Verdict::Fail),
    (Verdict::Inconclusive, wit::Verdict::Inconclusive),
    (Verdict::Pass, wit::Verdict::Pass),
];

const SEVERITIES: [(Severity, wit::Severity); 3] = [
    (Severity::Error, wit::Severity::Error),
    (Severity::Warning, wit::Severity::Warning),
    (Severity::Info, wit::Severity::Info),
];

// Both sides declare their cases in the order of these tables, which makes a case its own index.
const _: () = {
    let mut index = 0;
    while index < VERDICTS.len() {
        assert!(VERDICTS[index].0 as usize == index && VERDICTS[index].1 as usize == index);
        assert!(
            index >= SEVERITIES.len()
                || (SEVERITIES[index].0 as usize == index && SEVERITIES[index].1 as usize == index)
        );
        index += 1;
    }
};

pub(crate) fn severity(severity: Severity) -> wit::Severity {
    SEVERITIES[severity as usize].1
}

pub(crate) fn to_wit(report: Report) -> wit::Report {
    wit::Report {
        schema: report.schema,
        kind: report.kind.name().to_owned(),
        verdict: VERDICTS[report.verdict as usize].1,
        findings: report.findings.into_iter().map(finding_to_wit).collect(),
        omitted: report.omitted.into_iter().collect(),
        needs: report.needs,
        details: report.details.json().to_owned(),
    }
}

fn finding_to_wit(finding: Finding) -> wit::Finding {
    wit::Finding {
        code: finding.code,
        severity: severity(finding.severity),
        message: finding.message,
        help: finding.help,
        location: finding.location.map(|Location { file, line, column, end_line, end_column }| {
            wit::Location { file, line, column, end_line, end_column }
        }),
        path: finding.path.map(|path| path.into_iter().map(step_to_wit).collect()),
        evidence: serde_json::Value::Object(finding.evidence).to_string(),
    }
}

fn step_to_wit(step: Step) -> wit::Step {
    let value = |value| match value {
        Value::Boolean(flag) => wit::Value::Boolean(flag),
        Value::Integer(number) => wit::Value::Integer(number),
    };
    wit::Step {
        from: step.from.to_string(),
        event: step.event.to_string(),
        to: step.to.to_string(),
        vars: step.vars.0.into_iter().map(|(name, known)| (name.to_string(), value(known))).collect(),
    }
}

/// The core's types can gain fields, so they are made through their JSON form and not field by field.
pub(crate) fn from_wit(report: wit::Report) -> serde_json::Result<Report> {
    let mut read: Report = serde_json::from_value(json!({
        "schema": report.schema,
        "kind": report.kind,
        "verdict": VERDICTS[report.verdict as usize].0,
        "findings": [],
        "needs": report.needs,
        "details": {},
    }))?;
    read.details = report.details.parse()?;
    read.omitted = report.omitted.into_iter().collect();
    read.findings = report.findings.into_iter().map(finding_from_wit).collect::<Result<_, _>>()?;
    Ok(read)
}

fn finding_from_wit(finding: wit::Finding) -> serde_json::Result<Finding> {
    let mut read: Finding = serde_json::from_value(json!({
        "code": finding.code,
        "severity": SEVERITIES[finding.severity as usize].0,
        "message": finding.message,
        "help": finding.help,
        "evidence": serde_json::from_str::<Facts>(&finding.evidence)?,
    }))?;
    read.location = finding.location.map(|wit::Location { file, line, column, end_line, end_column }| {
        Location { file, line, column, end_line, end_column }
    });
    read.path = finding.path.map(|path| path.into_iter().map(step_from_wit).collect());
    Ok(read)
}

fn step_from_wit(step: wit::Step) -> Step {
    let value = |value| match value {
        wit::Value::Boolean(flag) => Value::Boolean(flag),
        wit::Value::Integer(number) => Value::Integer(number),
    };
    let vars = Vars(step.vars.into_iter().map(|(name, known)| (name.into(), value(known))).collect());
    Step { from: step.from.into(), event: step.event.into(), to: step.to.into(), vars }
}
