//! The state-machine checker. It is exact, or says `inconclusive`.

mod assumed_constants;
mod baseline_model;
mod carried_invariants;
mod checks;
mod commands;
mod comparison;
mod composition;
mod convert;
mod details;
mod engine;
mod expression;
mod fairness;
mod guard;
mod inputs;
mod labelled_baselines;
mod logicprobe;
mod machines;
mod model;
mod notation;
mod options;
mod outline;
mod question;
mod read;
#[cfg(not(first_load))]
pub mod replay;
mod solver;
mod state_graph;
mod state_words;
mod step;
mod write;

use std::rc::Rc;

pub use comparison::{Arrow, Comparison, Parts, Size};
pub(crate) use convert::convert_outline;
pub use convert::{ConvertDetails, ConvertOptions, Target, convert};
pub use details::{CheckStatus, Details, Machine, Notation, Status};
pub(crate) use logicprobe::logicprobe;
pub(crate) use machines::{Checked, in_document};
pub(crate) use notation::{Readability, Text};
pub use options::Options;
pub(crate) use outline::{distinct_findings, outline};
#[cfg(feature = "schema")]
pub(crate) use read::schema::model_schema;

use crate::report::{Code, Kind, OPTION_INVALID, Report};
use crate::source::Source;
use crate::util::job::{Job, Pace};

/// Checks the machines of an input to the end.
pub fn check(source: impl Into<Rc<Source>>, options: Options) -> Report {
    start(source, options).finish(|_| {})
}

/// Prepares to check them in slices.
pub fn start(source: impl Into<Rc<Source>>, options: Options) -> Job<Report> {
    let source = source.into();
    Job::new(|pace| async move { check_paced(&source, options, &pace).await })
}

pub(crate) fn codes() -> impl Iterator<Item = &'static Code> {
    let of_reading = [
        &read::MODEL_INVALID,
        &notation::MODEL_NEVER_WRITTEN,
        &notation::MODEL_INFERRED,
        &notation::MODEL_NOT_HELD,
        &notation::MODEL_DRAWN_DIFFERENTLY,
        &notation::MODEL_NOT_READ,
        &notation::MODEL_ASSUMED_CONSTANT,
    ];
    of_reading
        .into_iter()
        .chain(checks::codes())
        .chain([&convert::CONVERT_LEFT_OUT, &convert::CONVERT_REFUSED])
}

/// Gives way to the host between slices of the work.
pub(crate) async fn check_paced(source: &Rc<Source>, options: Options, pace: &Pace) -> Report {
    let checked = match options.resolve() {
        Ok(settings) => machines::in_input(source, &settings, pace).await,
        Err(errors) => Err(machines::invalid_input(&OPTION_INVALID, errors, None)),
    };
    let (findings, details) = checked.unwrap_or_else(|invalid| (*invalid, Details::default()));
    findings.finish(Kind::Fsm, &details)
}
