//! SHA-256 digests, as hexadecimal text.

use sha2::{Digest, Sha256};

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0x0f]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The digits of a SHA-256 as another tool may write it: with or without `sha256:`, and cut to 12 or more.
pub(crate) fn hex_digest(written: &str) -> Option<&str> {
    let written = written.trim();
    let digits = written
        .split_at_checked(7)
        .filter(|(prefix, _)| prefix.eq_ignore_ascii_case("sha256:"))
        .map_or(written, |(_, digits)| digits);
    ((12..=64).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(digits)
}

/// Whether a digest as another tool wrote it agrees with `whole`, which has all 64 digits.
pub(crate) fn is_digest_of(written: &str, whole: &str) -> bool {
    hex_digest(written).is_some_and(|digits| whole[..digits.len()].eq_ignore_ascii_case(digits))
}
