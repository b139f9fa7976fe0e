//! The core for JavaScript. Requests and reports cross as JSON text, which `JSON.parse` turns into objects
//! faster than they could be built field by field. The package's public face is `pkg/src`.

#[cfg(target_arch = "wasm32")]
mod allocator;
mod check;
mod files;

pub use check::Check;
pub use files::Files;
use groundcheck::{Format, Kind, Report, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// The kind of check for an input.
#[wasm_bindgen]
pub fn detect(input: Vec<u8>, file: Option<String>) -> String {
    let source = Source::new(file.unwrap_or_else(|| groundcheck::UNNAMED.to_owned()), input);
    groundcheck::detect(&source).name().to_owned()
}

/// The report for an input that could not be handed over. The kind is given as a JSON string.
#[wasm_bindgen]
pub fn unreadable(kind: &str, message: &str, help: &str) -> Result<String, String> {
    Ok(groundcheck::format_report(
        &groundcheck::unreadable(read_kind(kind)?, message, help),
        Format::Json,
        None,
    ))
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
