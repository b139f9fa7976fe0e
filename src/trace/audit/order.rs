//! The killer path, and the order in which paths were run.

use super::{Auditor, Case};
use crate::trace::Trace;
use crate::trace::codes::{TRACE_KILLER, TRACE_ORDER};
use crate::trace::record::{Category, Event};
use crate::util::sort::Sort;

/// The positions of the paths, by when their evidence starts.
pub(super) fn as_worked_on(trace: &Trace) -> Vec<usize> {
    let turns: std::collections::HashMap<u32, usize> =
        trace.lines.entries.iter().map(|entry| entry.span.start).zip(0..).collect();
    let mut positions: Vec<usize> = (0..trace.log.paths.len()).collect();
    positions.order_by_key(|&at| {
        let path = &trace.log.paths[at];
        turns[&path
            .evidence
            .first()
            .map(|item| item.span)
            .or(path.result.map(|result| result.span))
            .unwrap_or(path.span)
            .start]
    });
    positions
}

pub(super) fn check(auditor: &mut Auditor, cases: &[Case]) {
    killer(auditor, cases);
    let trace = auditor.trace;
    let mut was_started = vec![false; cases.len()];
    // Since the last resume: the path that was started whose turn is latest, and a HAPPY one that failed.
    let (mut latest, mut failed): (Option<&Case>, Option<&Case>) = (None, None);
    for entry in &trace.lines.entries {
        let (id, status) = match entry.event {
            Some(Event::Resume) => {
                (latest, failed) = (None, None);
                continue;
            }
            Some(Event::Start(Some(id))) => (id, None),
            Some(Event::Result { id, status, .. }) => (id, Some(status)),
            _ => continue,
        };
        let Some(at) = trace.log.position(id) else { continue };
        let (case, is_first) = (&cases[at], !std::mem::replace(&mut was_started[at], true));
        if let Some(failed) = failed.take_if(|_| status.is_none() || is_first) {
            auditor.report(
                &TRACE_ORDER,
                entry.span,
                format!("{} was started after the HAPPY path {} had failed", case.id, failed.id),
                "Mend that first, and then resume.",
            );
        } else if let Some(later) =
            latest.filter(|latest| is_first && latest.path.run_order() > case.path.run_order())
        {
            let kind = |case: &Case| if case.path.is_killer { "killer" } else { case.path.category.name() };
            let message = format!(
                "the {} path {} was started after the {} path {}",
                kind(case),
                case.id,
                kind(later),
                later.id
            );
            auditor.report(
                &TRACE_ORDER,
                entry.span,
                message,
                "Take paths in the order of `groundcheck trace resume`.",
            );
        }
        if is_first && latest.is_none_or(|latest| latest.path.run_order() < case.path.run_order()) {
            latest = Some(case);
        }
        if status.is_some_and(|status| status.is_failure()) && case.path.category == Category::Happy {
            failed = Some(case);
        }
    }
}

fn killer(auditor: &mut Auditor, cases: &[Case]) {
    let mut killers = cases.iter().filter(|case| case.path.is_killer);
    let (case, message) = match (killers.next(), killers.next(), cases.first()) {
        (None, _, Some(first)) => (first, "no path is the killer".to_owned()),
        (Some(first), Some(second), _) => {
            (second, format!("{} and {} are both the killer", first.id, second.id))
        }
        (Some(only), ..) if only.path.category != Category::Happy => {
            (only, format!("the killer {} is no HAPPY path", only.id))
        }
        _ => return,
    };
    auditor.report(
        &TRACE_KILLER,
        case.declaration.span_at("killer"),
        message,
        "Give `killer: true` to the one HAPPY path that matters most.",
    );
}
