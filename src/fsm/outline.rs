//! Arranges a state machine's report for people: repeats are dropped, and routine warnings folded.

use super::checks::{
    A1_UNHANDLED_EVENT, A3_ORDER_DEPENDENT, A4_NO_RELEASE_REACHABLE, A4_TERMINAL_WITH_RESOURCE,
    A7_SHORTEST_COUNTEREXAMPLE, C1_COMPOSITION_DEADLOCK, C3_MACHINE_STUCK, D1_BEHAVIOR_LOST,
    D1_OUTCOME_CHANGED, S3_CLOSED_SCC, S5_UNHANDLED_EVENT, S7_INVARIANT_VIOLATION, regression_code,
};
use super::details::{Details, Status};
use crate::report::{Facts, Finding, Outline, Report, Routine, RoutineLine, Severity};
use crate::util::wording::{counted, quoted, thousands};

const AND_OTHERS: &str = ", among other routine warnings";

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
    let mut routine: Vec<Routine> = unhandled_by_state(report, &unhandled)
        .into_iter()
        .chain(orders.into_iter().take(1))
        .chain(prose_guards(&of_prose))
        .collect();
    if details.system.len() > 1 {
        routine = Vec::from_iter(routine.into_iter().reduce(merged));
    }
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

/// A system's routine warnings are one line.
fn merged(first: Routine, next: Routine) -> Routine {
    let heading = RoutineLine { text: format!("{}: {}", next.code, next.headline), location: None };
    let headline =
        if first.headline.ends_with(AND_OTHERS) { first.headline } else { first.headline + AND_OTHERS };
    Routine { headline, lines: [first.lines, vec![heading], next.lines].concat(), ..first }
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
    if finding.code == C1_COMPOSITION_DEADLOCK.code {
        return report.findings.iter().any(|other| other.code.starts_with("S2_"));
    }
    // A machine that is stuck never gets home either.
    if finding.code == S3_CLOSED_SCC.code
        && let Some(lost) = finding.evidence.get("machines").and_then(|lost| lost.as_array())
    {
        let written = |name: &serde_json::Value| {
            name.as_str().and_then(|name| name.split('[').next()).map(str::to_owned)
        };
        let stuck = Vec::from_iter(
            of_code(C3_MACHINE_STUCK.code).filter_map(|other| written(other.evidence.get("machine")?)),
        );
        if lost.iter().filter_map(written).all(|machine| stuck.contains(&machine)) {
            return true;
        }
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
    let machines = details.machines.len().max(details.system.len());
    let of_machines =
        if machines > 1 { format!("{}, ", counted(machines as u64, "machine")) } else { String::new() };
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
    // Each pair is a finding of its own, or in a system one of many in a finding's evidence.
    let (mut pairs, mut count) = (Vec::new(), report.omitted.get(code).copied().unwrap_or(0));
    for finding in findings.iter().filter(|finding| finding.code == code) {
        let listed = finding.evidence.get("pairs").and_then(|pairs| pairs.as_array());
        let facts = listed.map_or(vec![&finding.evidence], |pairs| {
            pairs.iter().filter_map(|pair| pair.as_object()).collect()
        });
        let location = if listed.is_some() { None } else { finding.location.as_ref() };
        let name = |facts: &Facts, key: &str| {
            quoted(facts.get(key).and_then(|name| name.as_str()).unwrap_or_default())
        };
        pairs.extend(
            facts
                .into_iter()
                .map(|facts| (facts.get("state"), name(facts, "state"), name(facts, "event"), location)),
        );
        count += finding.evidence.get("count").and_then(|count| count.as_u64()).unwrap_or(1);
    }
    let mut lines = Vec::new();
    for of_state in pairs.chunk_by(|left, right| left.0 == right.0) {
        let (_, state, _, location) = &of_state[0];
        let events = Vec::from_iter(of_state.iter().map(|(_, _, event, _)| &**event)).join(", ");
        lines.push(RoutineLine {
            text: format!("{state} has no transition for {events}"),
            location: location.cloned(),
        });
    }
    if count > pairs.len() as u64 {
        lines.push(RoutineLine {
            text: format!("and {} more", thousands(count - pairs.len() as u64)),
            location: None,
        });
    }
    let headline = match count {
        1 => lines[0].text.clone(),
        count => format!("{} pairs of a state and an event have no transition", thousands(count)),
    };
    Some(Routine { code, headline, lines })
}
