//! The killer path, and the order in which paths were run.

use std::collections::HashMap;

use super::{Auditor, Case};
use crate::trace::Trace;
use crate::trace::codes::{TRACE_KILLER, TRACE_ORDER};
use crate::trace::record::{Category, Event};
use crate::util::sort::Sort;

/// The positions of the paths, in the order in which their evidence starts.
pub(super) fn as_worked_on(trace: &Trace) -> Vec<usize> {
    // Records count in the order of their numbers, which need not be their order in the text.
    let index_by_offset: HashMap<u32, usize> =
        trace.lines.entries.iter().map(|entry| entry.span.start).zip(0..).collect();
    let mut positions: Vec<usize> = (0..trace.log.paths.len()).collect();
    positions.order_by_key(|&at| {
        let path = &trace.log.paths[at];
        let first_evidence = path.evidence.first().map(|item| item.span);
        let record = first_evidence.or(path.result.map(|result| result.span)).unwrap_or(path.span);
        index_by_offset[&record.start]
    });
    positions
}

pub(super) fn check(auditor: &mut Auditor, cases: &[Case]) {
    check_killer(auditor, cases);
    let trace = auditor.trace;
    let mut was_started = vec![false; cases.len()];
    // Of the paths that were started since the last resume, the one that should be run last.
    let mut latest: Option<&Case> = None;
    // A HAPPY path that has failed since the last resume. Nothing should be started after it.
    let mut failed: Option<&Case> = None;
    for entry in &trace.lines.entries {
        let (id, status) = match entry.event {
            Some(Event::Resume) => {
                latest = None;
                failed = None;
                continue;
            }
            Some(Event::Start(Some(id))) => (id, None),
            Some(Event::Result { id, status, .. }) => (id, Some(status)),
            _ => continue,
        };
        let Some(at) = trace.log.position(id) else { continue };
        let case = &cases[at];
        let is_first = !was_started[at];
        was_started[at] = true;
        // A result with no `PATH_START` before it starts its path too.
        let is_start = status.is_none() || is_first;
        if is_start && let Some(failed) = failed.take() {
            auditor.report(
                &TRACE_ORDER,
                entry.span,
                format!("{} was started after the HAPPY path {} had failed", case.id, failed.id),
                "Mend that first, and then resume.",
            );
        } else if is_first
            && let Some(later) = latest
            && later.path.run_order() > case.path.run_order()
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

/// Exactly one path must be the killer, and it must be a HAPPY one.
fn check_killer(auditor: &mut Auditor, cases: &[Case]) {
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
