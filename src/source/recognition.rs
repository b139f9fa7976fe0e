//! How traces, sidecars and session logs are recognised. It is below their checkers, so that a build without them tells
//! kinds apart in the same way.

use super::skim::Skim;
use crate::limits::MAX_EXACT_INTEGER;

/// The fewest digits in the number of a trace's record.
pub(crate) const DIGITS: usize = 4;

/// Whether the first line that is not blank or a fence is a record of a trace.
pub(crate) fn is_trace(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_fence(line));
    lines.next().is_some_and(|line| match split_number(line) {
        Some((_, digits)) => digits >= DIGITS && line[digits + 1..].trim_start().starts_with('{'),
        None => line.starts_with('{') && ["\"SCHEMA\"", "\"HEADER\""].iter().any(|kind| line.contains(kind)),
    })
}

/// Whether the text has several lines, of which the first is an entry of a log of Claude Code or Codex. No single JSON
/// document is like that.
pub(crate) fn is_session_log(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (Some(first), Some(_)) = (lines.next(), lines.next()) else { return false };
    let entry = Skim::of(first);
    let has = |key: &str| entry.has(key);
    match entry.text_at("type") {
        _ if !entry.is_whole => false,
        Some("session_meta" | "turn_context" | "response_item" | "event_msg") => has("payload"),
        Some("user" | "assistant") => has("message"),
        Some(_) => has("sessionId") || has("leafUuid") || has("snapshot"),
        // Early versions of Codex.
        None => has("id") && has("timestamp") && has("instructions"),
    }
}

pub(crate) fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// The number before the colon, and how many digits it has.
pub(crate) fn split_number(line: &str) -> Option<(u64, usize)> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let number = line
        .bytes()
        .take(digits)
        .fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()));
    (digits > 0 && number < MAX_EXACT_INTEGER as u64 && line.as_bytes().get(digits) == Some(&b':'))
        .then_some((number, digits))
}

/// Whether a file is named as a sidecar.
pub(crate) fn is_sidecar(path: &str) -> bool {
    sidecar_stem(path).is_some()
}

/// What a file's name has before `.envelope.json`, or before `.envelope.RECIPIENT.json`.
pub(crate) fn sidecar_stem(path: &str) -> Option<&str> {
    let name = path.rsplit(['/', '\\']).next()?.strip_suffix(".json")?;
    let for_recipient =
        || name.rsplit_once('.').filter(|(_, recipient)| is_slug(recipient))?.0.strip_suffix(".envelope");
    name.strip_suffix(".envelope").or_else(for_recipient)
}

/// Whether it can be the name of an agent.
pub(crate) fn is_slug(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
