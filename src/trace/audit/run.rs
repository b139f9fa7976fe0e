//! The rules about the whole run: its requirements and its coverage. They apply once there is a footer.

use std::collections::HashMap;

use super::{Auditor, Case, percent};
use crate::report::Severity;
use crate::source::Span;
use crate::trace::Trace;
use crate::trace::codes::{
    TRACE_CATEGORY_MISSING, TRACE_COVERAGE_LOW, TRACE_COVERAGE_MISSING, TRACE_NO_PATHS, TRACE_REQ_MISSING,
    TRACE_REQ_UNCOVERED,
};
use crate::trace::details::{Coverage, Requirement, Status};
use crate::trace::record::{Category, names_at};
use crate::util::wording::{listed, quoted};

/// The percentage of each category's paths that need a result.
const LEAST_RESOLVED: [(Category, usize); 3] =
    [(Category::Happy, 100), (Category::Negative, 80), (Category::Edge, 60)];

/// A requirement, the place where it is first named, and its paths.
struct NamedRequirement<'c, 't> {
    id: String,
    span: Span,
    cases: Vec<&'c Case<'t>>,
}

pub(super) fn check(auditor: &mut Auditor, cases: &[Case], coverage: &Coverage) -> Vec<Requirement> {
    let requirements = check_requirements(auditor, cases);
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
    check_categories(auditor, cases, footer);
    check_figures(auditor, coverage, footer);
    requirements
}

/// All requirements, in the order in which the headers and then the paths name them.
fn named_requirements<'c, 't>(trace: &Trace, cases: &'c [Case<'t>]) -> Vec<NamedRequirement<'c, 't>> {
    let mut all = Vec::new();
    let mut positions = HashMap::new();
    let mut add = |id: String, span: Span, case: Option<&'c Case<'t>>| {
        let at = *positions.entry(id.clone()).or_insert(all.len());
        if at == all.len() {
            all.push(NamedRequirement { id, span, cases: Vec::new() });
        }
        if let Some(case) = case {
            all[at].cases.push(case);
        }
    };
    // Every header counts, so that a later one cannot drop a requirement.
    for &span in &trace.log.headers {
        let header = trace.node(span);
        for id in names_at(&header, "requirements") {
            add(id, header.span_at("requirements"), None);
        }
    }
    for case in cases {
        for id in &case.proof.requirements {
            add(id.clone(), case.declaration.span_at("req_id"), Some(case));
        }
    }
    all
}

fn check_requirements(auditor: &mut Auditor, cases: &[Case]) -> Vec<Requirement> {
    let trace = auditor.trace;
    let mut requirements = Vec::new();
    for requirement in named_requirements(trace, cases) {
        let cases = &requirement.cases;
        // A pass whose files are unread does not stand yet, but it is no cause for a finding either.
        let may_be_covered = cases.iter().any(|case| auditor.has_passed(case) && !case.has_error);
        if trace.log.footer.is_some() && !may_be_covered {
            report_uncovered(auditor, &requirement);
        }
        requirements.push(Requirement {
            covered: cases.iter().any(|case| case.proof.stands),
            paths: cases.iter().map(|case| trace.lines.names.all[case.path.id as usize].clone()).collect(),
            id: requirement.id,
        });
    }
    requirements
}

fn report_uncovered(auditor: &mut Auditor, requirement: &NamedRequirement) {
    let NamedRequirement { id, span, cases } = requirement;
    let (cause, help) = if cases.is_empty() {
        ("no path", "Add a path for it.".to_owned())
    } else {
        let paths = listed(cases.iter().map(|case| case.id.clone()), "or");
        ("no pass that stands", format!("Settle what is found about {paths}."))
    };
    let is_admitted = cases.iter().any(|case| case.path.status == Status::VInconclusive);
    let severity = if is_admitted { Severity::Warning } else { Severity::Error };
    let message = format!("the requirement {} has {cause}", quoted(id));
    auditor.report_as(severity, &TRACE_REQ_UNCOVERED, *span, message, &help);
}

fn check_categories(auditor: &mut Auditor, cases: &[Case], footer: Span) {
    for (category, least) in LEAST_RESOLVED {
        let own = || cases.iter().filter(|case| case.path.category == category);
        let all = own().count();
        let resolved = own().filter(|case| case.path.status.is_result()).count();
        let name = category.name();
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

fn check_figures(auditor: &mut Auditor, coverage: &Coverage, footer: Span) {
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
