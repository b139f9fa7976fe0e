//! The table of checkers. Each file here joins one checker to the rest: its verbs, its kinds of report and its codes.

#[cfg(feature = "claims")]
pub(crate) mod claims;
#[cfg(feature = "envelope")]
pub(super) mod envelope;
#[cfg(feature = "fsm")]
pub(super) mod fsm;
#[cfg(feature = "gate")]
pub(super) mod gate;
#[cfg(feature = "record")]
pub(super) mod record;
#[cfg(all(feature = "fsm", not(first_load)))]
pub(super) mod replay;
#[cfg(feature = "repro")]
pub(super) mod repro;
#[cfg(feature = "session")]
pub(super) mod session;
#[cfg(feature = "trace")]
pub(super) mod trace;

use serde::Serialize;

use super::detect;
use super::find_inputs::{FoundInputs, inputs_outline};
use super::present::Format;
use crate::report::{Code, Collector, Facts, GENERAL_CODES, Kind, Outline, Report};
use crate::workspace::settings::SETTINGS_INVALID;

pub(super) const CHECKERS: &[Checker] = &[
    #[cfg(feature = "fsm")]
    fsm::CHECKER,
    #[cfg(all(feature = "fsm", not(first_load)))]
    replay::CHECKER,
    #[cfg(feature = "envelope")]
    envelope::CHECKER,
    #[cfg(feature = "repro")]
    repro::CHECKER,
    #[cfg(feature = "record")]
    record::CHECKER,
    #[cfg(feature = "claims")]
    claims::CHECKER,
    #[cfg(feature = "session")]
    session::CHECKER,
    #[cfg(feature = "trace")]
    trace::CHECKER,
    #[cfg(feature = "gate")]
    gate::CHECKER,
    SHARED,
];

/// The public types and file formats of each checker. They are apart from the table above, which every check uses, so
/// that the linker leaves them out of a module that never prints one.
#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[&[super::schema::Named]] = &[
    #[cfg(feature = "fsm")]
    fsm::SCHEMAS,
    #[cfg(all(feature = "fsm", not(first_load)))]
    replay::SCHEMAS,
    #[cfg(feature = "envelope")]
    envelope::SCHEMAS,
    #[cfg(feature = "repro")]
    repro::SCHEMAS,
    #[cfg(feature = "record")]
    record::SCHEMAS,
    #[cfg(feature = "claims")]
    claims::SCHEMAS,
    #[cfg(feature = "session")]
    session::SCHEMAS,
    #[cfg(feature = "trace")]
    trace::SCHEMAS,
    #[cfg(feature = "gate")]
    gate::SCHEMAS,
];

pub(super) struct Checker {
    pub kinds: &'static [ReportKind],
    pub codes: fn() -> Vec<&'static Code>,
}

/// Writes a report in a format that its checker has its own way with. The name is the input's.
type Writer = fn(&Report, Format, Option<&str>) -> Option<String>;

pub(super) struct ReportKind {
    kind: Kind,
    pub outline: fn(&Report) -> Outline,
    /// Makes a report whose details have their shape, and nothing in them.
    pub without_details: fn(Collector, Kind) -> Report,
    pub write: Writer,
}

impl ReportKind {
    const fn new<Details: Default + Serialize>(kind: Kind, outline: fn(&Report) -> Outline) -> Self {
        let without_details = |findings: Collector, kind| findings.finish(kind, &Details::default());
        Self { kind, outline, without_details, write: |_, _, _| None }
    }

    const fn written_by(self, write: Writer) -> Self {
        Self { write, ..self }
    }
}

const UNKNOWN: ReportKind =
    ReportKind::new::<Facts>(Kind::Unknown, |report| Outline::in_full(report, "nothing was checked", []));

const SHARED: Checker = Checker {
    kinds: &[UNKNOWN, ReportKind::new::<FoundInputs>(Kind::Inputs, inputs_outline)],
    codes: || {
        let of_any_input = [&SETTINGS_INVALID, &detect::KIND_UNKNOWN, &detect::CONVERSATION_NOT_GIVEN];
        [crate::code::CODES, &of_any_input, GENERAL_CODES].concat()
    },
};

/// A kind whose checker is not in this build is treated as unknown.
pub(super) fn report_kind(kind: Kind) -> &'static ReportKind {
    let mut all = CHECKERS.iter().flat_map(|checker| checker.kinds);
    all.find(|known| known.kind == kind).unwrap_or(&UNKNOWN)
}
