//! I-3 and I-4: the payload's raw bytes against what the envelope declares.
//!
//! A computed HMAC tag never leaves this file: a report that showed it would seal any payload for its reader.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest as _, Sha256};

use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use super::{Digest, Options};
use crate::source::Node;
use crate::util::digest::hex;
use crate::util::wording::{counted, quoted};

const RECOMMENDED_KEY_BYTES: usize = 32;
const RESEAL: &str = "Do not use the payload. The sender must send it again, or seal it as it now is.";

pub(super) fn sha256(payload: &[u8]) -> String {
    hex(&Sha256::digest(payload))
}

fn keyed(key: &[u8], payload: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length").chain_update(payload)
}

pub(super) fn hmac_sha256(key: &[u8], payload: &[u8]) -> String {
    hex(&keyed(key, payload).finalize().into_bytes())
}

/// Whether `hex64` is the payload's HMAC. The comparison takes constant time.
fn has_tag(key: &[u8], payload: &[u8], hex64: &str) -> bool {
    let tag: Vec<u8> =
        (0..32).filter_map(|index| u8::from_str_radix(&hex64[2 * index..][..2], 16).ok()).collect();
    keyed(key, payload).verify_slice(&tag).is_ok()
}

/// Runs I-3 and I-4. The caller has made sure that `integrity.value` is 64 hex digits.
pub(super) fn check(
    envelope: &Node,
    payload: &[u8],
    key: Option<&[u8]>,
    options: &Options,
    ledger: &mut Ledger,
) -> Digest {
    let declared = envelope.text_at("integrity.value").unwrap_or_default();
    let method = envelope.text_at("integrity.method").unwrap_or_default();
    let digest = sha256(payload);
    ledger.reach(GateId::I3);
    match method {
        "sha256" => {
            if digest != declared {
                let hint = near_match_hint(payload, |variant| sha256(variant) == declared);
                let message = format!("the payload's SHA-256 is {digest}, not the declared one{hint}");
                ledger.breach(
                    GateId::I3,
                    GateReason::DigestMismatch,
                    Problem::at(envelope, "integrity.value", message, RESEAL),
                );
            }
        }
        "hmac-sha256" => check_hmac(envelope, payload, declared, key.unwrap_or_default(), ledger),
        _ => {
            ledger.reach(GateId::I3).name = "integrity_method_supported".into();
            let message = format!("the method {} is not known", quoted(method));
            let help = "The sender must use `sha256` or `hmac-sha256`.";
            ledger.breach(
                GateId::I3,
                GateReason::MethodUnknown,
                Problem::at(envelope, "integrity.method", message, help),
            );
        }
    }
    let value_matches = ledger.holds(GateId::I3);
    if options.require_hmac == Some(true) && method == "sha256" {
        let message = "the receiver requires an HMAC, but the envelope has a plain digest";
        let help = "The sender must seal it with the shared key.";
        ledger.breach(
            GateId::I3,
            GateReason::HmacRequired,
            Problem::at(envelope, "integrity.method", message, help),
        );
    }
    if value_matches {
        check_artifact_digest(envelope, &digest, declared, ledger);
    }
    check_size(envelope, payload, ledger);
    Digest {
        method: method.to_owned(),
        declared: declared.to_owned(),
        sha256: digest,
        matches: ledger.holds(GateId::I3),
    }
}

/// An empty key counts as no key.
fn check_hmac(envelope: &Node, payload: &[u8], declared: &str, key: &[u8], ledger: &mut Ledger) {
    if key.is_empty() {
        let message = "the envelope has an HMAC, and there is no key to check it with";
        let help = "Do not use the payload yet. Set `ECL_HMAC_KEY`, or give the option `hmacKey`.";
        ledger.breach(
            GateId::I3,
            GateReason::KeyMissing,
            Problem::at(envelope, "integrity.method", message, help),
        );
        return;
    }
    if key.len() < RECOMMENDED_KEY_BYTES {
        let message = format!("the HMAC key is shorter than {RECOMMENDED_KEY_BYTES} bytes");
        let help = "Use a random key of at least that length.";
        ledger.note("key", Problem::at(envelope, "integrity.method", message, help));
    }
    if !has_tag(key, payload, declared) {
        let hint = near_match_hint(payload, |variant| has_tag(key, variant, declared));
        let cause = if hint.is_empty() { ": the payload was changed, or the key is another" } else { "" };
        let message = format!("the payload's HMAC is not the declared one{cause}{hint}");
        ledger.breach(
            GateId::I3,
            GateReason::HmacMismatch,
            Problem::at(envelope, "integrity.value", message, RESEAL),
        );
    }
}

/// `artifact.sha256` must be the payload's plain `digest`, even where the `declared` value is an HMAC.
fn check_artifact_digest(envelope: &Node, digest: &str, declared: &str, ledger: &mut Ledger) {
    let Some(written) = envelope.text_at("artifact.sha256") else { return };
    if written == digest {
        return;
    }
    if written == declared {
        let message = "`artifact.sha256` holds the HMAC tag, not the payload's SHA-256";
        let help = "The sender should write the plain digest there.";
        ledger.note_or_breach(
            "digest",
            GateId::I3,
            GateReason::TagAsDigest,
            Problem::at(envelope, "artifact.sha256", message, help),
        );
    } else {
        let message = format!("`artifact.sha256` is not the payload's SHA-256, {digest}");
        ledger.breach(
            GateId::I3,
            GateReason::ArtifactDigestMismatch,
            Problem::at(envelope, "artifact.sha256", message, RESEAL),
        );
    }
}

/// I-4.
fn check_size(envelope: &Node, payload: &[u8], ledger: &mut Ledger) {
    let Some(size) = envelope.at("artifact.size_bytes").and_then(Node::integer) else { return };
    ledger.reach(GateId::I4);
    if size != payload.len() as i64 {
        let message =
            format!("`size_bytes` is {size}, but the payload has {}", counted(payload.len() as u64, "byte"));
        let help = "The sender should count bytes, not characters.";
        ledger.breach(
            GateId::I4,
            GateReason::SizeMismatch,
            Problem::at(envelope, "artifact.size_bytes", message, help),
        );
    }
}

fn with_line_ends(payload: &[u8], end: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(payload.len());
    for line in payload.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
            Some(text) => {
                converted.extend_from_slice(text);
                converted.extend_from_slice(end);
            }
            None => converted.extend_from_slice(line),
        }
    }
    converted
}

/// A clause for the message, if the payload would match but for what git and editors do to files. Otherwise it is
/// empty. The gate fails either way.
fn near_match_hint(payload: &[u8], matches: impl Fn(&[u8]) -> bool) -> String {
    let own_end: &[u8] = if payload.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
    for (ends, end) in
        [(None, own_end), (Some("with LF line ends"), b"\n"), (Some("with CRLF line ends"), b"\r\n")]
    {
        let text = if ends.is_some() { with_line_ends(payload, end) } else { payload.to_vec() };
        let changes = [
            (None, Some(&text[..])),
            (Some("without its final newline"), text.strip_suffix(end)),
            (Some("without its byte order mark"), text.strip_prefix("\u{feff}".as_bytes())),
            (Some("with a final newline"), Some(&[&text[..], end].concat())),
        ];
        if let Some((change, _)) = changes.iter().find(|(_, variant)| variant.is_some_and(&matches)) {
            return format!(
                "; it would match {}",
                ends.iter().chain(change).copied().collect::<Vec<_>>().join(" and ")
            );
        }
    }
    String::new()
}
