//! The verdict that follows from the records, and whether the footer goes beyond it.

use super::{Auditor, Case, non_null, text};
use crate::report::{Finding, Severity, Verdict};
use crate::source::{Span, Value};
use crate::trace::codes::{
    TRACE_DRIFT, TRACE_PATH_UNRESOLVED, TRACE_REGRESSION, TRACE_REVIEW_CONFLICT, TRACE_UNFINISHED,
    TRACE_VERDICT_OVERSTATED, TRACE_VERDICT_UNDERSTATED,
};
use crate::trace::details::{Status, TraceVerdict};
use crate::trace::record::Category;
use crate::util::wording::{quoted, quoted_up_to};

/// Where a reviewer's disagreement is noted, as `true` or in words.
fn disagreement(case: &Case) -> Option<Span> {
    let node = non_null(case.result.as_ref()?, "reviewer_disagreement")?;
    let disagrees = match &node.value {
        Value::Bool(flag) => *flag,
        Value::Text(text) => {
            !matches!(&*text.trim().to_ascii_lowercase(), "" | "none" | "no" | "false" | "n/a")
        }
        Value::Number(count) => *count > 0.0,
        _ => !node.items().is_empty() || node.members().next().is_some(),
    };
    if disagrees { Some(node.span) } else { None }
}

fn is_resolved(auditor: &Auditor, case: &Case) -> bool {
    auditor.has_passed(case) || case.path.status.is_failure()
}

/// Reports a path that a reviewer disputes, or that is left without a result.
pub(super) fn check_path(auditor: &mut Auditor, case: &Case) {
    if let Some(span) = disagreement(case) {
        auditor.report(
            &TRACE_REVIEW_CONFLICT,
            span,
            format!("a reviewer disagreed with the result of {}", case.id),
            "Have a person settle it.",
        );
    }
    let is_admitted = auditor.is_virtual && case.path.status == Status::VInconclusive;
    if is_admitted || (auditor.trace.log.footer.is_some() && !is_resolved(auditor, case)) {
        let span = case.result.as_ref().map_or(case.path.span, |result| result.span_at("status"));
        let mode = if case.path.status.is_result() && !is_admitted { ", in a REAL trace" } else { "" };
        let message = format!("{} is {}{mode}", case.id, case.path.status.name());
        auditor.report_as(
            if is_admitted { Severity::Warning } else { Severity::Error },
            &TRACE_PATH_UNRESOLVED,
            span,
            message,
            "Traverse it, and log its result.",
        );
    }
}

/// Applies the last rules, computes the verdict, and compares the footer with it.
/// Returns None in place of a pass that would rest on files that have not been read.
pub(super) fn check(auditor: &mut Auditor, cases: &[Case], is_ungrounded: bool) -> Option<TraceVerdict> {
    let trace = auditor.trace;
    for record in trace.log.drifts.iter().map(|&span| trace.node(span)) {
        let reason = text(&record, "reason")
            .map(|reason| format!(": {}", quoted_up_to(&reason, 300)))
            .unwrap_or_default();
        auditor.report(
            &TRACE_DRIFT,
            record.span,
            format!("the trace notes a drift{reason}"),
            "Bring the plan up to date, and trace it anew.",
        );
    }
    let happy_failure =
        cases.iter().find(|case| case.path.status.is_failure() && case.path.category == Category::Happy);
    let other_pass = cases
        .iter()
        .find(|case| case.proof.stands && matches!(case.path.category, Category::Negative | Category::Edge));
    if !auditor.is_virtual
        && let (Some(failed), Some(passed)) = (happy_failure, other_pass)
    {
        let message = format!(
            "the HAPPY path {} failed while {} passed, which is proof of a regression",
            failed.id, passed.id
        );
        auditor.report(&TRACE_REGRESSION, failed.path.span, message, "Look at the last change to its code.");
    }
    let computed = compute(auditor, cases, is_ungrounded, happy_failure.is_some());
    if computed == TraceVerdict::VInconclusive {
        auditor.findings.leave_open();
    }
    match trace.log.footer {
        Some(footer) => check_footer(auditor, computed, trace.node(footer).span_at("status")),
        None => {
            let help = "`groundcheck trace resume` says what is left. Then log a `FOOTER` with the verdict.";
            auditor.findings.add(&TRACE_UNFINISHED, || {
                Finding::new(&TRACE_UNFINISHED, "the trace does not end in a verdict", help)
            });
            auditor.findings.leave_open();
        }
    }
    if degree(computed) == Degree::Passing && !auditor.files.are_all_read() { None } else { Some(computed) }
}

fn compute(auditor: &Auditor, cases: &[Case], is_ungrounded: bool, has_happy_failure: bool) -> TraceVerdict {
    use TraceVerdict::*;
    let any = |test: &dyn Fn(&Case) -> bool| cases.iter().any(test);
    let has_failure = any(&|case| case.path.status.is_failure());
    let has_issues = auditor.findings.verdict() == Verdict::Fail
        || cases.is_empty()
        || any(&|case| !is_resolved(auditor, case));
    let has_notes = auditor.findings.has(Severity::Warning);
    let is_inconclusive = is_ungrounded || any(&|case| case.path.status == Status::VInconclusive);
    let has_conflict = any(&|case| disagreement(case).is_some());
    if auditor.is_virtual {
        if has_failure {
            VFail
        } else if is_inconclusive {
            VInconclusive
        } else if has_issues {
            VIssues
        } else if has_notes {
            VPassWithNotes
        } else {
            VPass
        }
    } else if has_happy_failure {
        FailFast
    } else if has_failure {
        Fail
    } else if has_conflict {
        IssuesReviewConflict
    } else if has_issues {
        Issues
    } else if has_notes {
        PassWithNotes
    } else {
        Pass
    }
}

/// How good a verdict is, whatever its mode. The worst comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Degree {
    Failing,
    InDoubt,
    Passing,
}

fn degree(verdict: TraceVerdict) -> Degree {
    use TraceVerdict::*;
    match verdict {
        FailFast | Fail | VFail => Degree::Failing,
        IssuesReviewConflict | Issues | VInconclusive | VIssues => Degree::InDoubt,
        PassWithNotes | Pass | VPassWithNotes | VPass => Degree::Passing,
    }
}

fn parse(written: &str) -> Option<TraceVerdict> {
    TraceVerdict::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(written.trim()))
}

pub(super) fn is_short_of_passing(written: &str) -> bool {
    parse(written).is_some_and(|verdict| degree(verdict) < Degree::Passing)
}

/// Reports a footer whose verdict is better than the computed one, or fails where the records pass.
fn check_footer(auditor: &mut Auditor, computed: TraceVerdict, span: Span) {
    let written = auditor.declared().unwrap_or_default();
    let declared = parse(&written);
    // `TraceVerdict` lists the verdicts of a REAL trace first, and the virtual ones from `VFail` on.
    let is_of_mode = declared.is_some_and(|declared| (declared >= TraceVerdict::VFail) == auditor.is_virtual);
    let (severity, what) = match declared {
        None => (Severity::Error, ", which is no verdict"),
        Some(declared) if degree(declared) > degree(computed) => (Severity::Error, ""),
        Some(declared) if !is_of_mode && auditor.is_virtual && degree(declared) == Degree::Passing => {
            (Severity::Error, ", which only real code can earn")
        }
        Some(declared) if is_of_mode && declared > computed => (Severity::Warning, ""),
        Some(declared) if degree(declared) < Degree::Passing && degree(computed) == Degree::Passing => {
            let message =
                format!("the footer declares {}, but the records give {}", quoted(&written), computed.name());
            let help = "If something failed, log it as the result of its path.";
            return auditor.report(&TRACE_VERDICT_UNDERSTATED, span, message, help);
        }
        Some(_) => return,
    };
    let message =
        format!("the footer declares {}{what}, but the records give {}", quoted(&written), computed.name());
    let help = format!("Declare {}, or settle the other findings.", computed.name());
    auditor.report_as(severity, &TRACE_VERDICT_OVERSTATED, span, message, &help);
}
