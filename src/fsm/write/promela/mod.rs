//! A model for SPIN. Each of its steps is one indivisible step of SPIN's, so SPIN's states are the configurations.
//!
//! A version 1 model is one [`machine`]. A [`system`] is written from its commands: its [`declarations`] give
//! everything [`names`], and its [`steps`] and [`joints`] are made of [`terms`]. A joint is a choice among [`alternatives`].
//! [`assertions`] and [`claims`] carry its
//! invariants, with flags for those that are about the [`history`] of a run.

mod alternatives;
mod assertions;
mod claims;
mod declarations;
mod history;
mod joints;
mod machine;
mod names;
mod steps;
mod system;
mod terms;

use crate::fsm::guard::Interval;
use crate::fsm::model::{Model, Rule};
use crate::source::{ParseError, Span};
use crate::util::wording::{quoted, thousands};

/// A variable with no bound gets this one. The sum of two such numbers still fits in 32 bits.
const WIDEST: Interval = Interval { low: -1_000_000_000, high: 1_000_000_000 };

pub(in crate::fsm) fn promela(model: &Model) -> Result<String, ParseError> {
    if model.is_system { system::promela(model) } else { machine::promela(model) }
}

/// Each property of the model that SPIN will not check, in words, and where it is declared.
pub(in crate::fsm) fn left_out_of_promela(model: &Model) -> Vec<(String, Span)> {
    let (claimed, mut left_out) = (claims::claimed(model), Vec::new());
    for (number, invariant) in model.invariants.iter().enumerate() {
        if model.is_system && matches!(invariant.rule, Rule::LeadsTo { .. }) && !claimed.contains(&number) {
            let what = format!("invariant {}, since {}", quoted(&invariant.id), claims::why_unclaimed(model));
            left_out.push((what, invariant.span));
        } else if let Rule::NeverStep(_) = invariant.rule {
            left_out.push((format!("invariant {}", quoted(&invariant.id)), invariant.span));
        }
    }
    for variable in model.variables.iter().filter(|variable| variable.monotonic.is_some()) {
        left_out.push((format!("that {} is monotonic", quoted(&variable.name)), variable.span));
    }
    super::export::left_out(model, left_out)
}

fn too_wide(value: i64, span: Span) -> ParseError {
    let message = format!("{value} is too large for SPIN, whose integers have 32 bits");
    ParseError::new(span, message, format!("Keep constants within ±{}.", thousands(WIDEST.high as u64)))
}

fn too_long(span: Span) -> ParseError {
    ParseError::new(
        span,
        "spelt out in Promela, this is too long for SPIN",
        "Use fewer copies, fewer updates in one step, or less deeply nested expressions.",
    )
}

/// The smallest of Promela's types that holds these values.
fn narrowest(values: Interval) -> &'static str {
    match (values.low, values.high) {
        (0.., ..=1) => "bit",
        (0.., ..=255) => "byte",
        (-32768.., ..=32767) => "short",
        _ => "int",
    }
}

fn joined(parts: impl IntoIterator<Item = String>, is_all: bool) -> String {
    match &Vec::from_iter(parts)[..] {
        [] => is_all.to_string(),
        [only] => only.clone(),
        parts => format!("({})", parts.join(if is_all { " && " } else { " || " })),
    }
}
