//! I-3 and I-4: the payload's raw bytes against what the envelope declares.
//!
//! A computed HMAC tag never leaves this file: a report that showed it would seal any payload for its reader.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest as _, Sha256};

use super::gates::{GateId, Ledger};
use super::{Digest, Options};
use crate::source::{Node, ParseError};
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

/// In constant time.
fn has_tag(key: &[u8], payload: &[u8], hex64: &str) -> bool {
    let tag: Vec<u8> =
        (0..32).filter_map(|index| u8::from_str_radix(&hex64[2 * index..][..2], 16).ok()).collect();
    keyed(key, payload).verify_slice(&tag).is_ok()
}

/// `integrity.value` is known to be 64 hex digits.
pub(super) fn check(
    envelope: &Node,
    payload: &[u8],
    key: Option<&[u8]>,
    options: &Options,
    ledger: &mut Ledger,
) -> Digest {
    let (declared, digest) = (envelope.text_at("integrity.value").unwrap_or_default(), sha256(payload));
    let fault = |path, message: String, help: &str| ParseError::new(envelope.span_at(path), message, help);
    let method = envelope.text_at("integrity.method");
    let mismatch = match (method, key.filter(|key| !key.is_empty())) {
        (Some("sha256"), _) => (digest != declared).then(|| {
            let hint = hint(payload, |variant| sha256(variant) == declared);
            fault(
                "integrity.value",
                format!("the payload's SHA-256 is {digest}, not the declared one{hint}"),
                RESEAL,
            )
        }),
        (Some("hmac-sha256"), Some(key)) => {
            if key.len() < RECOMMENDED_KEY_BYTES {
                let message = format!("the HMAC key is shorter than {RECOMMENDED_KEY_BYTES} bytes");
                ledger.note(
                    "key",
                    fault("integrity.method", message, "Use a random key of at least that length."),
                );
            }
            (!has_tag(key, payload, declared)).then(|| {
                let hint = hint(payload, |variant| has_tag(key, variant, declared));
                let cause =
                    if hint.is_empty() { ": the payload was changed, or the key is another" } else { "" };
                fault(
                    "integrity.value",
                    format!("the payload's HMAC is not the declared one{cause}{hint}"),
                    RESEAL,
                )
            })
        }
        (Some("hmac-sha256"), None) => Some(fault(
            "integrity.method",
            "the envelope has an HMAC, and there is no key to check it with".to_owned(),
            "Do not use the payload yet. Set `ECL_HMAC_KEY`, or give the option `hmacKey`.",
        )),
        (other, _) => {
            ledger.gate(GateId::I3).name = "integrity_method_supported".into();
            let message = format!("the method {} is not known", quoted(other.unwrap_or_default()));
            Some(fault("integrity.method", message, "The sender must use `sha256` or `hmac-sha256`."))
        }
    };
    let matches = mismatch.is_none();
    ledger.judge(GateId::I3, mismatch);
    if options.require_hmac == Some(true) && method == Some("sha256") {
        let message = "the receiver requires an HMAC, but the envelope has a plain digest".to_owned();
        ledger.judge(
            GateId::I3,
            Some(fault("integrity.method", message, "The sender must seal it with the shared key.")),
        );
    }
    match envelope.text_at("artifact.sha256").filter(|&plain| matches && plain != digest) {
        Some(plain) if plain == declared => {
            let message = "`artifact.sha256` holds the HMAC tag, not the payload's SHA-256".to_owned();
            ledger.note_or_fail(
                "digest",
                GateId::I3,
                fault("artifact.sha256", message, "The sender should write the plain digest there."),
            );
        }
        Some(_) => ledger.judge(
            GateId::I3,
            Some(fault(
                "artifact.sha256",
                format!("`artifact.sha256` is not the payload's SHA-256, {digest}"),
                RESEAL,
            )),
        ),
        None => {}
    }
    if let Some(size) = envelope.at("artifact.size_bytes").and_then(Node::integer) {
        let message = || {
            format!("`size_bytes` is {size}, but the payload has {}", counted(payload.len() as u64, "byte"))
        };
        ledger.judge(
            GateId::I4,
            (size != payload.len() as i64).then(|| {
                fault("artifact.size_bytes", message(), "The sender should count bytes, not characters.")
            }),
        );
    }
    Digest {
        method: method.unwrap_or_default().to_owned(),
        declared: declared.to_owned(),
        sha256: digest,
        matches: ledger.holds(GateId::I3),
    }
}

/// Says so if the payload would match but for what git and editors do to files. It fails all the same.
fn hint(payload: &[u8], matches: impl Fn(&[u8]) -> bool) -> String {
    let with_ends = |end: &[u8]| {
        let lines = payload.split_inclusive(|&byte| byte == b'\n');
        lines.fold(Vec::with_capacity(payload.len()), |mut all, line| {
            let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
            all.extend_from_slice(text.unwrap_or(line));
            all.extend_from_slice(if text.is_some() { end } else { b"" });
            all
        })
    };
    let own_end: &[u8] = if payload.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
    for (ends, end) in
        [(None, own_end), (Some("with LF line ends"), b"\n"), (Some("with CRLF line ends"), b"\r\n")]
    {
        let text = if ends.is_some() { with_ends(end) } else { payload.to_vec() };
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
