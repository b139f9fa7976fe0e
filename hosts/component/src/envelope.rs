//! Envelopes.

use std::cell::RefCell;

use groundcheck::envelope::{self, ContractCache, Inputs, Options, SealOptions};
use groundcheck::{Kind, Report, Workspace, invalid_option};

use crate::files::Files;
use crate::{bytes, source, wit};

thread_local! {
    static CONTRACTS: RefCell<ContractCache> = RefCell::default();
}

pub(crate) fn verify(input: wit::Input, files: Option<&Files>, given: wit::EnvelopeOptions) -> Report {
    let mut options = Options::default();
    options.now = Some(given.now);
    options.root = Some(given.root.unwrap_or_default());
    (options.contracts, options.receiver, options.for_payload) =
        (given.contracts, given.receiver, given.for_payload);
    (options.strict, options.require_hmac, options.min_version) =
        (given.strict, given.require_hmac, given.min_version);
    let (none, payload, key) =
        (RefCell::new(Workspace::partial()), given.payload.map(bytes), given.hmac_key.map(bytes));
    let files = files.map_or(&none, |files| &files.0).borrow();
    let inputs = Inputs { files: &files, payload: payload.as_deref(), hmac_key: key.as_deref() };
    CONTRACTS.with_borrow_mut(|cache| envelope::verify(&source(input, given.file), inputs, &options, cache))
}

pub(crate) fn seal(payload: &[u8], given: wit::SealOptions) -> Report {
    let Ok(random) = given.random.try_into() else {
        return invalid_option(Kind::Envelope, "`random` must be ten bytes");
    };
    let mut options = SealOptions::default();
    (options.file, options.now, options.parent) = (Some(given.file), Some(given.now), given.parent);
    (options.from, options.to, options.performative, options.expect) =
        (given.from, given.to, given.performative, given.expect);
    (options.objective, options.summary, options.kind, options.method) =
        (given.objective, given.summary, given.kind, given.method);
    (options.trust_level, options.grade, options.edge_origin) =
        (given.trust_level, given.grade, given.edge_origin);
    (options.token_budget, options.handles, options.assumptions) =
        (given.token_budget, given.handles, given.assumptions);
    (options.host, options.model) = (given.host, given.model);
    envelope::seal(payload, &options, given.hmac_key.map(bytes).as_deref(), random)
}
