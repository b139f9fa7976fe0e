//! Whether a virtual trace rests on real code, or mostly on the plan that it is about.

use super::{Auditor, Case};
use crate::report::Severity;
use crate::trace::codes::TRACE_MOSTLY_IMAGINED;

const MAX_UNANCHORED_PERCENT: usize = 30;

/// How many strong items of evidence there are, and how many of them quote real code and not the plan.
#[derive(Default)]
struct Grounding {
    anchored: usize,
    strong: usize,
}

impl Grounding {
    fn of(case: &Case) -> Self {
        let anchored = case.strong().filter(|item| item.shown.anchored).count();
        Self { anchored, strong: case.strong().count() }
    }

    /// A message, if less than half is from real code.
    fn shortfall(&self, whose: &str) -> Option<String> {
        let Self { anchored, strong } = *self;
        if 2 * anchored >= strong {
            return None;
        }
        Some(format!(
            "{anchored} of the {strong} strong items of {whose} are from real code, and half must be"
        ))
    }
}

/// Reports a finished virtual trace that rests too little on real code, and returns whether it does.
pub(super) fn check(auditor: &mut Auditor, cases: &[Case]) -> bool {
    if !auditor.is_virtual {
        return false;
    }
    let Some(footer) = auditor.trace.log.footer else { return false };
    let resolved: Vec<&Case> = cases.iter().filter(|case| case.path.status.is_resolved()).collect();
    let mut problems = Vec::new();
    let mut total = Grounding::default();
    let mut unanchored = 0;
    for case in &resolved {
        let own = Grounding::of(case);
        if let Some(message) = own.shortfall(&case.id) {
            problems.push((case.declaration.span, message));
        }
        total.anchored += own.anchored;
        total.strong += own.strong;
        if !case.evidence.iter().any(|item| item.shown.anchored && !item.is_refuted()) {
            unanchored += 1;
        }
    }
    if let Some(message) = total.shortfall("the trace") {
        problems.push((footer, message));
    }
    if unanchored * 100 > resolved.len() * MAX_UNANCHORED_PERCENT {
        let message = format!(
            "{unanchored} of {} paths cite no real code, and at most {MAX_UNANCHORED_PERCENT}% may",
            resolved.len()
        );
        problems.push((footer, message));
    }

    let is_ungrounded = !problems.is_empty();
    let is_admitted =
        auditor.declared().is_some_and(|declared| declared.eq_ignore_ascii_case("V_INCONCLUSIVE"));
    let severity = if is_admitted { Severity::Warning } else { Severity::Error };
    for (span, message) in problems {
        let help = "Quote the existing code that the plan builds on.";
        auditor.report_as(severity, &TRACE_MOSTLY_IMAGINED, span, message, help);
    }
    is_ungrounded
}
