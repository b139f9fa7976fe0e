//! Checks a sketch with a few small values for each constant that it uses and does not declare.

use std::collections::BTreeMap;

use serde_json::json;

use super::checks::{A5_OVERFLOW, A5_UNDERFLOW};
use super::details::Details;
use super::model::Remark;
use super::notation::{
    Assumed, GREATEST_ASSUMED_VALUE, MAX_ASSUMED, MODEL_ASSUMED_CONSTANT, written_variable,
};
use crate::report::{Collector, Severity, Verdict};
use crate::util::wording::{listed, quoted};

pub(super) type Values = BTreeMap<String, i64>;

/// The warning that a constant is not declared. `values` are those that are assumed for it.
pub(super) fn warning(constant: &Assumed, values: &[i64]) -> Remark {
    let name = written_variable(&constant.name);
    Remark {
        code: &MODEL_ASSUMED_CONSTANT,
        span: constant.span,
        message: format!(
            "{} is not declared, so it is assumed to be {}",
            quoted(&constant.name),
            listed(values.iter().map(i64::to_string), "or")
        ),
        help: format!(
            "Declare its real value, as in {}, or give it with `--set`.",
            quoted(&format!("groundcheck: const {name} = {GREATEST_ASSUMED_VALUE}"))
        ),
        evidence: json!({ "constant": constant.name, "values": values }),
    }
}

/// A warning for each constant, with all the values that are tried.
pub(super) fn warnings(constants: &[Assumed]) -> impl Iterator<Item = Remark> {
    constants.iter().map(|constant| warning(constant, &Vec::from_iter(1..=GREATEST_ASSUMED_VALUE)))
}

/// Each choice of values in which no minimum is above a maximum, from the smallest on.
fn combinations(constants: &[Assumed]) -> Vec<Values> {
    let constants = &constants[..constants.len().min(MAX_ASSUMED)];
    let mut all = vec![Values::new()];
    for constant in constants {
        let mut longer = Vec::new();
        for values in all {
            for value in 1..=GREATEST_ASSUMED_VALUE {
                longer.push(values.clone().into_iter().chain([(constant.name.clone(), value)]).collect());
            }
        }
        all = longer;
    }
    let is_in_order = |values: &Values| {
        let mut pairs = constants.iter().flat_map(|low| constants.iter().map(move |high| (low, high)));
        pairs.all(|(low, high)| !low.is_minimum_for(high) || values[&low.name] <= values[&high.name])
    };
    all.retain(is_in_order);
    all
}

/// "`MAX` = 2 and `MIN` = 1"
fn described(values: &Values) -> String {
    listed(values.iter().map(|(name, value)| format!("{} = {value}", quoted(name))), "and")
}

/// Whether the only fault is that the values do not fit the declared bounds, which says that they are not the real ones.
fn is_out_of_bounds(findings: &Collector) -> bool {
    let mut errors = findings.listed().iter().filter(|finding| finding.severity == Severity::Error);
    match findings.verdict() {
        Verdict::Invalid => true,
        Verdict::Fail => errors.all(|error| [A5_OVERFLOW.code, A5_UNDERFLOW.code].contains(&&*error.code)),
        _ => false,
    }
}

/// The worst of the reports that `check` gives for each choice of values.
pub(super) async fn worst_check(
    constants: &[Assumed],
    check: impl AsyncFn(&Values) -> (Collector, Details),
) -> (Collector, Details) {
    let (mut worst, mut out_of_bounds) = (None::<(Values, Collector, Details)>, Vec::new());
    let mut first_out_of_bounds = None;
    for values in combinations(constants) {
        let (findings, details) = check(&values).await;
        if is_out_of_bounds(&findings) {
            out_of_bounds.push(described(&values));
            first_out_of_bounds.get_or_insert((values, findings, details));
            continue;
        }
        // A failure is best shown with the smallest values, and a search that was cut short would be so again.
        let is_final = findings.verdict() == Verdict::Fail || !details.complete;
        if worst.as_ref().is_none_or(|(_, earlier, _)| findings.verdict() <= earlier.verdict()) {
            worst = Some((values, findings, details));
        }
        if is_final {
            break;
        }
    }
    if worst.is_none() {
        out_of_bounds.clear();
    }
    let (values, mut findings, details) = worst.or(first_out_of_bounds).unwrap_or_default();
    for finding in findings.listed_mut() {
        if finding.severity == Severity::Error {
            finding.message += &format!(", with {}", described(&values));
            finding.evidence.insert("assumed".to_owned(), json!(values));
        } else if finding.code == MODEL_ASSUMED_CONSTANT.code && !out_of_bounds.is_empty() {
            let cases = listed(out_of_bounds.iter().cloned(), "and with");
            finding.message +=
                &format!("; with {cases} a variable leaves its declared bounds, so that is left out");
        }
    }
    (findings, details)
}
