//! The line that an emit or a verification adds to its thread's trace.

use serde::{Deserialize, Serialize};

use super::schema::{PERFORMATIVES, is_agent_version, is_slug};
use crate::source::Node;
use crate::util::time::Time;

const UNKNOWN: &str = "unknown";

/// A line for a thread's trace, with the standard's own keys. What the envelope does not say is `unknown`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "EnvelopeEvent"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Event {
    pub ts: String,
    /// `emit`, `verify_pass` or `verify_fail`.
    pub event: String,
    pub message_id: String,
    pub thread_id: String,
    pub from: String,
    pub to: String,
    pub performative: String,
    pub integrity_method: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_tokens: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verify_failure_code: Option<String>,
}

/// The trace line called `name`. The envelope may have failed, so only its well-formed fields are copied.
pub(super) fn event(name: &str, envelope: Option<&Node>, now: Time) -> Event {
    let text = |path: &str, is_sound: fn(&str) -> bool| envelope?.text_at(path).filter(|text| is_sound(text));
    let required = |path, is_sound| text(path, is_sound).unwrap_or(UNKNOWN).to_owned();
    let agent =
        |name, version| required(name, is_slug) + "@" + text(version, is_agent_version).unwrap_or("n/a");
    let is_short = |text: &str| (1..=256).contains(&text.len());
    Event {
        ts: now.to_string(),
        event: name.to_owned(),
        message_id: required("message_id", is_short),
        thread_id: required("thread_id", is_short),
        from: agent("from.eidolon", "from.version"),
        to: agent("to.eidolon", "to.version"),
        performative: required("performative", |word| PERFORMATIVES.contains(&word)),
        integrity_method: required("integrity.method", |word| matches!(word, "sha256" | "hmac-sha256")),
        context_tokens: envelope
            .and_then(|envelope| envelope.at("context_delta.tokens_used")?.integer()?.try_into().ok()),
        model: text("trace.model", is_short).map(Into::into),
        tier: text("trace.tier", |word| matches!(word, "standard" | "trance")).map(Into::into),
        verify_failure_code: None,
    }
}

/// The path of the thread's trace. An id that could be more than a file's name, such as `../x`, is not used.
pub(super) fn trace_file(envelope: Option<&Node>) -> String {
    let is_name = |id: &&str| {
        id.len() <= 128
            && id.starts_with(|first: char| first.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    };
    format!(
        ".eidolons/.trace/{}.jsonl",
        envelope.and_then(|envelope| envelope.text_at("thread_id")).filter(is_name).unwrap_or(UNKNOWN)
    )
}
