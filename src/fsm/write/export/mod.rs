//! What the writers for other model checkers, Promela and TLA+, have in common.

mod left_out;
mod names;
mod rules;
mod steps;

pub(super) use left_out::left_out;
pub(super) use names::{Taken, on_one_line, stem_of};
pub(super) use rules::{TransactionStep, describe_fairness, required_by};
pub(super) use steps::{conflict, describe_command, folded_value, span_of};
