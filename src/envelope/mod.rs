//! ECL hand-off envelopes: the JSON sidecar that says who sent a payload to whom, with its digest.
//!
//! The digest covers the payload and nothing else. So a `pass` says that the payload matches, never that
//! the sender is who the envelope says.

mod codes;
mod context;
mod contract;
mod details;
mod ecl;
mod edge;
mod event;
mod fields;
mod gates;
mod integrity;
mod options;
mod payload;
mod performatives;
mod problem;
mod reason;
mod schema;
mod seal;
mod sidecars;
mod trust;

pub(crate) use codes::CODES;
pub use contract::ContractCache;
pub(crate) use contract::is_contract;
pub(crate) use details::outline;
pub use details::{Authorization, Details, Digest, Gate, GateStatus, Level, Route};
pub use ecl::format_ecl;
pub use event::Event;
pub use options::Options;
pub use reason::GateReason;
pub use seal::{SealDetails, SealOptions, seal};
pub(crate) use sidecars::{Target, target_of};
pub use sidecars::{absent, find};

use self::gates::Ledger;
use crate::report::{Collector, Finding, Kind, OPTION_INVALID, Report};
use crate::source::{Node, ParseErrors, Source};
use crate::workspace::Workspace;

/// What a verification is given besides the sidecar and the options.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Where the payload and the contracts are looked for.
    pub files: &'a Workspace,
    /// The payload's bytes, for a caller that has them and no files.
    pub payload: Option<&'a [u8]>,
    /// The key for HMAC. An empty one is none.
    pub hmac_key: Option<&'a [u8]>,
}

/// Verifies a sidecar. Its name is its path, from which the payload is looked for.
pub fn verify(sidecar: &Source, inputs: Inputs, options: &Options, cache: &mut ContractCache) -> Report {
    let settings = match options.resolve() {
        Ok(settings) => settings,
        Err(message) => return invalid_option(&message),
    };
    let mut ledger = Ledger::new(sidecar, options.strict == Some(true));
    let Some(contracts) =
        contract::load(options.contracts.as_deref(), inputs.files, cache, &mut ledger.findings)
    else {
        return ledger.findings.finish(Kind::Envelope, &Details::default());
    };
    let mut errors = ParseErrors::default();
    let document = sidecar.json_document("envelope_version", &mut errors);
    let envelope = fields::require_one_object(document, errors, &mut ledger);
    let mut details = Details::default();
    if let Some(envelope) = &envelope {
        fields::check(envelope, &settings, &mut ledger);
        let payload = payload::find(envelope, inputs, options, &mut ledger, &mut details);
        if let Some(payload) = payload {
            details.digest = Some(integrity::check(envelope, payload, inputs.hmac_key, options, &mut ledger));
        }
        let contract = edge::check(envelope, &contracts, options.receiver.as_deref(), payload, &mut ledger);
        context::check(envelope, contract, &mut ledger);
        trust::check(envelope, contract, &mut ledger, &mut details);
        performatives::check(envelope, payload, &mut ledger);
    }
    details::finish(details, envelope.as_ref(), settings.now, ledger)
}

fn invalid_option(message: &str) -> Report {
    let mut findings = Collector::default();
    findings.add_invalid(&OPTION_INVALID, Finding::new(&OPTION_INVALID, message, "Correct the option."));
    findings.finish(Kind::Envelope, &Details::default())
}

/// The envelope's major and minor version, if it is one that is accepted.
fn version(envelope: &Node) -> Option<(u8, u8)> {
    schema::version(envelope.text_at("envelope_version")?)
}
