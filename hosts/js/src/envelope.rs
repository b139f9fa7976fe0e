//! Envelopes.

use std::cell::RefCell;

use groundcheck::envelope::{self, ContractCache, Inputs};
use groundcheck::{Kind, invalid_option};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::{source, with_options};

thread_local! {
    static CONTRACTS: RefCell<ContractCache> = RefCell::default();
}

/// Verifies a sidecar.
#[wasm_bindgen(js_name = verifyEnvelope)]
pub fn verify_envelope(
    input: Vec<u8>,
    file: Option<String>,
    files: &Files,
    payload: Option<Vec<u8>>,
    key: Option<Vec<u8>>,
    options: &str,
) -> String {
    let inputs = Inputs { files: &files.workspace, payload: payload.as_deref(), hmac_key: key.as_deref() };
    with_options(Kind::Envelope, options, |options| {
        CONTRACTS.with_borrow_mut(|cache| envelope::verify(&source(input, file), inputs, &options, cache))
    })
}

/// Seals a payload, with ten random bytes.
#[wasm_bindgen(js_name = sealEnvelope)]
pub fn seal_envelope(payload: &[u8], key: Option<Vec<u8>>, random: &[u8], options: &str) -> String {
    with_options(Kind::Envelope, options, |options| match random.try_into() {
        Ok(random) => envelope::seal(payload, &options, key.as_deref(), random),
        Err(_) => invalid_option(Kind::Envelope, "`random` must be ten bytes"),
    })
}
