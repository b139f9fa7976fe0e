//! The reports for a call that never reached its checker.

use crate::report::{Code, Collector, Facts, Finding, INPUT_UNREADABLE, Kind, OPTION_INVALID, Report};
use crate::{claims, envelope, fsm, record, repro, trace};

/// The report for an input that the host could not hand over.
#[doc(hidden)]
pub fn unreadable(kind: Kind, message: &str, help: &str) -> Report {
    rejected(kind, &INPUT_UNREADABLE, message, help)
}

/// The report for options that the host could not read.
#[doc(hidden)]
pub fn invalid_option(kind: Kind, message: &str) -> Report {
    rejected(kind, &OPTION_INVALID, message, "Correct the option.")
}

fn rejected(kind: Kind, code: &Code, message: &str, help: &str) -> Report {
    let mut findings = Collector::default();
    findings.add_invalid(code, Finding::new(code, message, help));
    match kind {
        Kind::Fsm => findings.finish(kind, &fsm::Details::default()),
        Kind::Convert => findings.finish(kind, &fsm::ConvertDetails::default()),
        Kind::Envelope => findings.finish(kind, &envelope::Details::default()),
        Kind::Repro => findings.finish(kind, &repro::Details::default()),
        Kind::Record => findings.finish(kind, &record::Details::default()),
        Kind::Conversation => findings.finish(kind, &record::ConversationDetails::default()),
        Kind::Search => findings.finish(kind, &record::SearchDetails::default()),
        Kind::Pending => findings.finish(kind, &record::PendingDetails::default()),
        Kind::Claims => findings.finish(kind, &claims::Details::default()),
        Kind::Registry => findings.finish(kind, &claims::RegistryDetails::default()),
        Kind::Trace => findings.finish(kind, &trace::Details::default()),
        Kind::Append => findings.finish(kind, &trace::AppendDetails::default()),
        Kind::Repair => findings.finish(kind, &trace::RepairDetails::default()),
        Kind::Paths => findings.finish(kind, &trace::PathsDetails::default()),
        Kind::Rank => findings.finish(kind, &trace::RankDetails::default()),
        Kind::Unknown => findings.finish(kind, &Facts::new()),
    }
}
