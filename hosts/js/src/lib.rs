//! The core's functions for JavaScript. Everything crosses as JSON text, which `JSON.parse` turns into objects
//! faster than they could be built field by field. The package's public face is `pkg/src`.

#[cfg(target_arch = "wasm32")]
mod allocator;
pub mod claims;
pub mod envelope;
pub mod files;
pub mod record;
pub mod trace;

use groundcheck::{Format, Job, Kind, Report, Slice, Source, fsm};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// A check that is under way.
#[wasm_bindgen]
pub struct Check {
    job: Option<Job<Report>>,
}

#[wasm_bindgen]
impl Check {
    /// Does one slice of the work. Gives the report when there is no more to do.
    pub fn step(&mut self) -> Option<String> {
        match self.job.take()?.step() {
            Slice::Done(report) => return Some(json(&report)),
            Slice::Paused(job) => self.job = Some(job),
        }
        None
    }

    /// How far the work has come.
    pub fn progress(&self) -> String {
        serde_json::json!(self.job.as_ref().map(Job::progress).unwrap_or_default()).to_string()
    }
}

/// Prepares to check a model.
#[wasm_bindgen(js_name = startModelCheck)]
pub fn start_model_check(
    input: Vec<u8>,
    file: Option<String>,
    before: Option<Vec<u8>>,
    before_file: Option<String>,
    options: &str,
) -> Check {
    let before =
        before.map(|before| Source::new(before_file.unwrap_or_else(|| "<before>".to_owned()), before));
    Check { job: Some(fsm::start_with_json_options(source(input, file), before, options)) }
}

/// Writes a model in another notation.
#[wasm_bindgen(js_name = convertModel)]
pub fn convert_model(input: Vec<u8>, file: Option<String>, options: &str) -> String {
    with_options(Kind::Convert, options, |options| fsm::convert(&source(input, file), &options))
}

/// Checks a reproduction record.
#[wasm_bindgen(js_name = checkReproduction)]
pub fn check_reproduction(input: Vec<u8>, file: Option<String>) -> String {
    json(&groundcheck::repro::check(&source(input, file)))
}

/// The report for an input that could not be handed over. The kind is given as a JSON string.
#[wasm_bindgen]
pub fn unreadable(kind: &str, message: &str, help: &str) -> Result<String, String> {
    Ok(json(&groundcheck::unreadable(read_kind(kind)?, message, help)))
}

/// The report for an option that a function does not have.
#[wasm_bindgen(js_name = unknownOption)]
pub fn unknown_option(kind: &str, name: &str) -> Result<String, String> {
    let message = format!("there is no option {}", groundcheck::wording::quoted(name));
    Ok(json(&groundcheck::invalid_option(read_kind(kind)?, &message)))
}

/// The largest input, in bytes.
#[wasm_bindgen(js_name = maxInputBytes)]
pub fn max_input_bytes() -> usize {
    groundcheck::limits::MAX_INPUT_BYTES
}

/// Writes a report in a format, which is given as a JSON string.
#[wasm_bindgen(js_name = formatReport)]
pub fn format_report(report: &str, format: &str, name: Option<String>) -> Result<String, String> {
    let (report, chosen) = (read_report(report)?, serde_json::from_str::<Format>(format).ok());
    let chosen = chosen.filter(|chosen| chosen.suits(report.kind));
    let chosen = chosen.ok_or_else(|| format!("not a format for `{}`: {format}", report.kind.name()))?;
    Ok(groundcheck::format_report(&report, chosen, name.as_deref()))
}

/// Arranges a report for reading.
#[wasm_bindgen]
pub fn outline(report: &str) -> Result<String, String> {
    Ok(serde_json::json!(groundcheck::outline(&read_report(report)?)).to_string())
}

/// The documentation of a code, or `null`.
#[wasm_bindgen]
pub fn explain(code: &str) -> String {
    serde_json::json!(groundcheck::explain(code)).to_string()
}

fn read_report(json: &str) -> Result<Report, String> {
    serde_json::from_str(json).map_err(|error| format!("not a groundcheck report: {error}"))
}

fn read_kind(json: &str) -> Result<Kind, String> {
    serde_json::from_str(json).map_err(|error| format!("not a kind: {error}"))
}

/// The report of a check, or the one that says why its options cannot be used.
fn with_options<T: serde::de::DeserializeOwned>(
    kind: Kind,
    options: &str,
    check: impl FnOnce(T) -> Report,
) -> String {
    json(&serde_json::from_str(options).map_or_else(|error| unusable(kind, &error), check))
}

/// The line and column would be of JSON that the caller never saw.
fn unusable(kind: Kind, error: &serde_json::Error) -> Report {
    let text = groundcheck::wording::printable(&error.to_string());
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    groundcheck::invalid_option(kind, &format!("the options cannot be used: {cause}"))
}

fn source(input: Vec<u8>, file: Option<String>) -> Source {
    Source::new(file.unwrap_or_else(|| groundcheck::UNNAMED.to_owned()), input)
}

fn json(report: &Report) -> String {
    groundcheck::format_report(report, Format::Json, None)
}
