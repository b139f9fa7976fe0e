//! Claims in prose, the registry, and the kind of an input.

use groundcheck::{Kind, claims};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::{json, source, with_options};

/// Checks a document.
#[wasm_bindgen(js_name = checkClaims)]
pub fn check_claims(input: Vec<u8>, file: Option<String>, files: &Files) -> String {
    json(&groundcheck::check_document(&source(input, file), files.whole(), None))
}

/// Lists the files.
#[wasm_bindgen(js_name = listFiles)]
pub fn list_files(files: &Files, options: &str) -> String {
    with_options(Kind::Registry, options, |options| claims::list_files(&files.workspace, &options))
}

/// The kind of check for an input.
#[wasm_bindgen]
pub fn detect(input: Vec<u8>, file: Option<String>) -> String {
    groundcheck::detect(&source(input, file)).name().to_owned()
}

/// The report for an input that no checker can take.
#[wasm_bindgen(js_name = notCheckable)]
pub fn not_checkable(input: Vec<u8>, file: Option<String>) -> String {
    let source = source(input, file);
    json(&groundcheck::not_checkable(&source, groundcheck::detect(&source)))
}
