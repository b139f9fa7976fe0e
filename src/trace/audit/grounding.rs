//! Whether a virtual trace rests on real code, or mostly on the plan that it is about.

use super::{Auditor, Case};
use crate::report::Severity;
use crate::trace::codes::TRACE_MOSTLY_IMAGINED;

const MAX_UNANCHORED_PERCENT: usize = 30;

/// How much of a path's strong evidence is from real code, and how much it has.
fn anchored(case: &Case) -> (usize, usize) {
    (case.strong().filter(|item| item.shown.anchored).count(), case.strong().count())
}

/// Tells whether it is mostly imagined.
pub(super) fn check(auditor: &mut Auditor, cases: &[Case]) -> bool {
    let Some(footer) = auditor.trace.log.footer.filter(|_| auditor.is_virtual) else { return false };
    let worked: Vec<&Case> = cases.iter().filter(|case| case.path.status.is_resolved()).collect();
    let thin = |(real, all): (usize, usize), whose: &str| {
        (2 * real < all).then(|| {
            format!("{real} of the {all} strong items of {whose} are from real code, and half must be")
        })
    };
    let mut faults: Vec<_> = worked
        .iter()
        .filter_map(|case| Some((case.declaration.span, thin(anchored(case), &case.id)?)))
        .collect();
    let total =
        worked.iter().map(|case| anchored(case)).fold((0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
    faults.extend(thin(total, "the trace").map(|message| (footer, message)));
    let unanchored = worked
        .iter()
        .filter(|case| !case.evidence.iter().any(|item| item.shown.anchored && !item.is_refuted()))
        .count();
    if unanchored * 100 > worked.len() * MAX_UNANCHORED_PERCENT {
        faults.push((
            footer,
            format!(
                "{unanchored} of {} paths cite no real code, and at most {MAX_UNANCHORED_PERCENT}% may",
                worked.len()
            ),
        ));
    }
    let is_admitted =
        auditor.declared().is_some_and(|declared| declared.eq_ignore_ascii_case("V_INCONCLUSIVE"));
    let (severity, is_ungrounded) =
        (if is_admitted { Severity::Warning } else { Severity::Error }, !faults.is_empty());
    for (span, message) in faults {
        auditor.report_as(
            severity,
            &TRACE_MOSTLY_IMAGINED,
            span,
            message,
            "Quote the existing code that the plan builds on.",
        );
    }
    is_ungrounded
}
