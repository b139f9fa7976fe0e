//! The rules about the whole run: its requirements and its coverage. They apply once there is a footer.

use std::collections::HashMap;

use super::{Auditor, Case, percent};
use crate::report::Severity;
use crate::source::Span;
use crate::trace::codes::{
    TRACE_CATEGORY_MISSING, TRACE_COVERAGE_LOW, TRACE_COVERAGE_MISSING, TRACE_NO_PATHS, TRACE_REQ_MISSING,
    TRACE_REQ_UNCOVERED,
};
use crate::trace::details::{Coverage, Requirement, Status};
use crate::trace::record::{Category, names_at};
use crate::util::wording::{listed, quoted};

/// The percentage of each category's paths that need a result.
const LEAST_RESOLVED: [usize; 3] = [100, 80, 60];

pub(super) fn check(auditor: &mut Auditor, cases: &[Case], coverage: &Coverage) -> Vec<Requirement> {
    let requirements = requirements(auditor, cases);
    let Some(footer) = auditor.trace.log.footer else { return requirements };
    if cases.is_empty() {
        auditor.report(
            &TRACE_NO_PATHS,
            footer,
            "the trace has a footer, and no path".to_owned(),
            "Log the paths. `groundcheck trace paths` finds them.",
        );
        return requirements;
    }
    for case in cases.iter().filter(|case| case.proof.requirements.is_empty()) {
        auditor.report(
            &TRACE_REQ_MISSING,
            case.declaration.span_at("req_id"),
            format!("{} has no `req_id`", case.id),
            "Declare it in a `PATH` record, with the requirement that it is for.",
        );
    }
    categories(auditor, cases, footer);
    figures(auditor, coverage, footer);
    requirements
}

fn requirements(auditor: &mut Auditor, cases: &[Case]) -> Vec<Requirement> {
    let trace = auditor.trace;
    // Of every header, so that a later one cannot drop a requirement.
    let stated = trace.log.headers.iter().map(|&span| trace.node(span)).flat_map(|header| {
        let span = header.span_at("requirements");
        names_at(&header, "requirements").into_iter().map(move |id| (id, span, None))
    });
    let of_paths = cases.iter().flat_map(|case| {
        case.proof
            .requirements
            .iter()
            .map(move |id| (id.clone(), case.declaration.span_at("req_id"), Some(case)))
    });
    let (mut all, mut positions) = (Vec::<(String, Span, Vec<&Case>)>::new(), HashMap::new());
    for (id, span, case) in stated.chain(of_paths) {
        let at = *positions.entry(id.clone()).or_insert(all.len());
        all.extend((at == all.len()).then_some((id, span, Vec::new())));
        all[at].2.extend(case);
    }
    let requirement = |(id, span, cases): (String, Span, Vec<&Case>)| {
        // One whose files are unread is not known to stand, and not known not to.
        if trace.log.footer.is_some() && !cases.iter().any(|case| auditor.has_passed(case) && !case.has_error)
        {
            let (cause, help) = match &cases[..] {
                [] => ("no path".to_owned(), "Add a path for it.".to_owned()),
                _ => (
                    "no pass that stands".to_owned(),
                    format!(
                        "Settle what is found about {}.",
                        listed(cases.iter().map(|case| case.id.clone()), "or")
                    ),
                ),
            };
            let is_admitted = cases.iter().any(|case| case.path.status == Status::VInconclusive);
            let severity = if is_admitted { Severity::Warning } else { Severity::Error };
            auditor.report_as(
                severity,
                &TRACE_REQ_UNCOVERED,
                span,
                format!("the requirement {} has {cause}", quoted(&id)),
                &help,
            );
        }
        let paths = cases.iter().map(|case| trace.lines.names.all[case.path.id as usize].clone()).collect();
        Requirement { id, covered: cases.iter().any(|case| case.proof.stands), paths }
    };
    all.into_iter().map(requirement).collect()
}

fn categories(auditor: &mut Auditor, cases: &[Case], footer: Span) {
    for (category, least) in Category::NAMED.into_iter().zip(LEAST_RESOLVED) {
        let own = || cases.iter().filter(|case| case.path.category == category);
        let (all, resolved, name) =
            (own().count(), own().filter(|case| case.path.status.is_result()).count(), category.name());
        if all == 0 {
            auditor.report(
                &TRACE_CATEGORY_MISSING,
                footer,
                format!("the trace has no {name} path"),
                "Add one, unless the code has no such case.",
            );
        } else if resolved * 100 < all * least {
            let message = format!("{resolved} of {all} {name} paths have a result, and {least}% must");
            auditor.report(&TRACE_COVERAGE_LOW, footer, message, "Resume the trace.");
        }
    }
}

fn figures(auditor: &mut Auditor, coverage: &Coverage, footer: Span) {
    let record = auditor.trace.log.coverage.map(|span| auditor.trace.node(span));
    let figures = [("statement", coverage.statement, 0.8), ("branch", coverage.branch, 0.7)];
    for (key, fraction, least) in figures {
        if let Some(fraction) = fraction.filter(|fraction| fraction + 1e-9 < least) {
            let message = format!("{key} coverage is {}, and must be {}", percent(fraction), percent(least));
            let span = record.as_ref().map_or(footer, |record| record.span_at(key));
            auditor.report(&TRACE_COVERAGE_LOW, span, message, "Add paths through what is not covered.");
        }
    }
    let lacking = listed(
        figures.iter().filter(|(_, fraction, _)| fraction.is_none()).map(|(key, ..)| (*key).to_owned()),
        "or",
    );
    if !lacking.is_empty() && !auditor.is_virtual {
        let help = "Log a `COVERAGE` record with `statement` and `branch`, as fractions or percentages, or give `--lcov`.";
        auditor.report(
            &TRACE_COVERAGE_MISSING,
            record.map_or(footer, |record| record.span),
            format!("the trace gives no {lacking} coverage"),
            help,
        );
    }
}
