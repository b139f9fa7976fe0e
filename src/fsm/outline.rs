//! Arranges a state machine's report for people: repeats are dropped, and routine warnings folded.

use super::checks::{
    A1_UNHANDLED_EVENT, A3_ORDER_DEPENDENT, A4_NO_RELEASE_REACHABLE, A4_TERMINAL_WITH_RESOURCE,
    A7_SHORTEST_COUNTEREXAMPLE, D1_BEHAVIOR_LOST, D1_OUTCOME_CHANGED, S5_UNHANDLED_EVENT,
    S7_INVARIANT_VIOLATION, regression_code,
};
use super::details::{Details, Status};
use crate::report::{Finding, Outline, Report, Routine, RoutineLine, Severity};
use crate::util::wording::{counted, quoted, thousands};

pub(crate) fn outline(report: &Report) -> Outline {
    let (mut in_full, mut unhandled, mut orders, mut of_prose) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, finding) in report.findings.iter().enumerate() {
        let code = finding.code.as_str();
        if code == S5_UNHANDLED_EVENT.code || code == A1_UNHANDLED_EVENT.code {
            unhandled.push(finding);
        } else if code == A3_ORDER_DEPENDENT.code && finding.evidence.get("declared") == Some(&false.into()) {
            orders.push(default_orders(finding));
        } else if finding.severity == Severity::Warning && finding.evidence.contains_key("prose") {
            of_prose.push(finding);
        } else if !repeats_another(finding, report) {
            in_full.push(index);
        }
    }
    let details = Details::of(report).unwrap_or_default();
    let routine = unhandled_by_state(report, &unhandled)
        .into_iter()
        .chain(orders.into_iter().take(1))
        .chain(prose_guards(&of_prose))
        .collect();
    let mut outline = Outline::new(report, in_full, routine, &scope(&details));
    for (status, label) in [(Status::Inconclusive, "Inconclusive"), (Status::Skip, "Skipped")] {
        let ids: Vec<&str> =
            details.checks.iter().filter(|check| check.status == status).map(|check| &*check.id).collect();
        if !ids.is_empty() {
            outline.notes.push(format!("{label}: {}.", ids.join(", ")));
        }
    }
    let allowed: Vec<_> = details
        .allowed
        .iter()
        .map(|(code, &count)| format!("{} ({})", quoted(code), thousands(count)))
        .collect();
    if !allowed.is_empty() {
        outline.notes.push(format!("Allowed by the model: {}.", allowed.join(", ")));
    }
    outline
}

/// The positions of the findings that repeat no other.
pub(crate) fn distinct_findings(report: &Report) -> Vec<usize> {
    (0..report.findings.len()).filter(|&index| !repeats_another(&report.findings[index], report)).collect()
}

/// Whether the report tells of the same run, with the same remedy, under another code.
fn repeats_another(finding: &Finding, report: &Report) -> bool {
    let of_code = |code: &'static str| report.findings.iter().filter(move |other| other.code == code);
    if finding.code == A7_SHORTEST_COUNTEREXAMPLE.code {
        return of_code(S7_INVARIANT_VIOLATION.code).next().is_some();
    }
    if finding.code == D1_OUTCOME_CHANGED.code {
        return finding.evidence.get("runs") == Some(&false.into())
            && of_code(D1_BEHAVIOR_LOST.code).next().is_some();
    }
    if let Some(regression) = regression_code(&finding.code) {
        let has_same = |other: &Finding, key| other.evidence.get(key) == finding.evidence.get(key);
        return of_code(regression.code).any(|other| {
            other.location == finding.location && has_same(other, "state") && has_same(other, "states")
        });
    }
    finding.code == A4_NO_RELEASE_REACHABLE.code
        && of_code(A4_TERMINAL_WITH_RESOURCE.code).any(|other| other.evidence == finding.evidence)
}

fn scope(details: &Details) -> String {
    let ran = details.checks.iter().filter(|check| check.status != Status::Skip).count();
    let configurations = counted(details.configurations, "configuration");
    let of_machines = if details.machines.is_empty() {
        String::new()
    } else {
        format!("{}, ", counted(details.machines.len() as u64, "machine"))
    };
    of_machines
        + &match (counted(ran as u64, "check"), details.complete) {
            _ if ran == 0 => "nothing was checked".to_owned(),
            (checks, true) if details.configurations == 1 => format!("{checks} on the only configuration"),
            (checks, true) => format!("{checks} on all {configurations}"),
            (checks, false) => format!("{checks} on {configurations}, and there may be more"),
        }
}

fn prose_guards(findings: &[&Finding]) -> Vec<Routine> {
    let routine = |of_code: &[&Finding]| {
        let code = super::codes().find(|known| known.code == of_code[0].code)?.code;
        let what = if code.starts_with("S4") { "exclude each other" } else { "cover every case" };
        let line = |finding: &&Finding| RoutineLine {
            text: finding.message.clone(),
            location: finding.location.clone(),
        };
        let headline = format!(
            "for {}, the guards are words, and only you know whether they {what}",
            counted(of_code.len() as u64, "event")
        );
        Some(Routine { code, headline, lines: of_code.iter().map(line).collect() })
    };
    findings.chunk_by(|left, right| left.code == right.code).filter_map(routine).collect()
}

fn default_orders(finding: &Finding) -> Routine {
    let events = finding.evidence.get("events").and_then(|events| events.as_array()).map_or(0, Vec::len);
    let line = |text: &str| RoutineLine { text: text.to_owned(), location: finding.location.clone() };
    Routine {
        code: A3_ORDER_DEPENDENT.code,
        headline: format!("the order of the first {events} events by name changes the outcome"),
        lines: vec![line(&finding.message), RoutineLine { location: None, ..line(&finding.help) }],
    }
}

fn unhandled_by_state(report: &Report, findings: &[&Finding]) -> Option<Routine> {
    let code = if findings.first()?.code == S5_UNHANDLED_EVENT.code {
        S5_UNHANDLED_EVENT.code
    } else {
        A1_UNHANDLED_EVENT.code
    };
    let fact = |finding: &Finding, key: &str| {
        quoted(finding.evidence.get(key).and_then(|name| name.as_str()).unwrap_or_default())
    };
    let pairs: Vec<&Finding> = findings.iter().copied().filter(|finding| finding.code == code).collect();
    let line = |of_state: &[&Finding]| {
        let events: Vec<String> = of_state.iter().map(|finding| fact(finding, "event")).collect();
        let text = format!("{} has no transition for {}", fact(of_state[0], "state"), events.join(", "));
        RoutineLine { text, location: of_state[0].location.clone() }
    };
    let mut lines: Vec<_> = pairs
        .chunk_by(|left, right| left.evidence.get("state") == right.evidence.get("state"))
        .map(line)
        .collect();
    if let Some(&omitted) = report.omitted.get(code) {
        lines.push(RoutineLine { text: format!("and {} more", thousands(omitted)), location: None });
    }
    let headline = match report.count_of(code) {
        1 => lines[0].text.clone(),
        count => format!("{} pairs of a state and an event have no transition", thousands(count)),
    };
    Some(Routine { code, headline, lines })
}
