//! Reports the findings that were made while a table, a diagram or an XState machine was read.

use super::context::{Cx, Draft};
use crate::fsm::model::Remark;
use crate::fsm::notation::MODEL_NOT_HELD;
use crate::report::Code;

pub(super) fn report(cx: Cx, is_wanted: fn(&Code) -> bool) {
    for Remark { code, span, message, help, evidence } in
        cx.model.remarks.iter().filter(|remark| is_wanted(remark.code))
    {
        cx.report(code, || Draft {
            span: *span,
            message: message.clone(),
            help: help.clone(),
            evidence: evidence.clone(),
            run: None,
        });
    }
}

/// If the baseline is approximated, so is the comparison. Its remarks are placed in the later model, since their
/// own places may be in another file.
pub(super) fn report_baseline(cx: Cx) {
    let remarks = cx.model.baseline.iter().flat_map(|baseline| &baseline.model.remarks);
    for remark in remarks.filter(|remark| remark.code.code == MODEL_NOT_HELD.code) {
        cx.report(remark.code, || Draft {
            span: cx.model.init_span,
            message: format!("in the earlier model, {}", remark.message),
            help: remark.help.clone(),
            evidence: remark.evidence.clone(),
            run: None,
        });
    }
}
