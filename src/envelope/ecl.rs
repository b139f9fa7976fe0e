//! Reports as the JSON and the exit status of ECL's own conformance checker, for scripts that call it.

use serde_json::json;

use super::details::{Details, Gate, GateStatus};
use crate::report::{Report, Verdict, json_line};

/// The JSON for all the envelopes of one target, and the status to exit with: 2 if a MUST failed, 1 if
/// something could not be checked, 4 for warnings, else 0.
pub fn format_ecl(reports: &[Report], target: &str) -> (String, u8) {
    let all: Vec<Details> =
        reports.iter().filter_map(Details::of).filter(|details| details.sidecar.is_some()).collect();
    let gates = || all.iter().flat_map(|details| details.gates.iter().map(move |gate| (details, gate)));
    let has = |verdicts: &[Verdict]| reports.iter().any(|report| verdicts.contains(&report.verdict));
    let status = if has(&[Verdict::Fail]) {
        2
    } else if all.is_empty() || has(&[Verdict::Invalid, Verdict::Inconclusive]) {
        1
    } else if gates().any(|(_, gate)| gate.status == GateStatus::Warn) {
        4
    } else {
        0
    };
    let results = gates().map(|(details, gate)| {
        // The format is ECL's, and has no `reasonCode`.
        let mut result = json!(Gate { reason_code: None, ..gate.clone() });
        result["target"] = json!(details.sidecar);
        result
    });
    let output = json!({
        "target": target,
        "ecl_version_targeted": "2.1",
        "envelopes": all.len(),
        "level_filter": "SHOULD",
        "results": Vec::from_iter(results),
        "exit_code": status,
    });
    (json_line(&output), status)
}
