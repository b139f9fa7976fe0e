//! Secrets, known by their shape, and how they are kept out of messages and of the store.

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::{Captures, Regex};

use crate::util::sort::Sort;
use crate::util::wording::quoted_up_to;

pub(crate) const MASK: &str = "[redacted]";

struct SecretPattern {
    /// In lower case. A pattern is compiled and run only on a text that has one of these.
    clues: &'static [&'static str],
    /// The secret is its last group that took part, or else all of it.
    pattern: &'static str,
    /// A further test of a match and its secret, for a pattern that also fits harmless text.
    confirm: fn(&Captures, &str) -> bool,
}

const fn shape(clues: &'static [&'static str], pattern: &'static str) -> SecretPattern {
    SecretPattern { clues, pattern, confirm: |_, _| true }
}

const PATTERNS: [SecretPattern; 13] = [
    shape(&["sk-", "pa-", "glpat-"], r"\b(?:sk|pa|glpat)-[\w-]{20,}"),
    shape(&["k_live_", "k_test_", "whsec_"], r"\b(?:[srp]k_(?:live|test)|whsec)_\w{16,}"),
    shape(
        &["npg_", "napi_", "npm_"],
        r"\b(?:npg_[A-Za-z0-9]{12,}|napi_[A-Za-z0-9]{30,}|npm_[A-Za-z0-9]{36,})",
    ),
    shape(
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    shape(&["aiza", "akia", "xox"], r"\b(?:AIza[\w-]{35,}|AKIA[0-9A-Z]{16,}|xox[abprs]-[\w-]{10,})"),
    shape(
        &["eyj", "hooks.slack"],
        r"\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]{5,}|https://hooks\.slack\.com/[\w/-]{10,}",
    ),
    shape(&["private key"], r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)"),
    shape(
        &["authorization"],
        r#"(?i)\bauthorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|digest)\s+([^\s"'$\[][^\s"']{7,})"#,
    ),
    SecretPattern {
        clues: &["bearer"],
        pattern: r"(?i)\bbearer\s+([\w.~+/=-]{16,})",
        confirm: |_, token| has_digit(token),
    },
    shape(&["://"], r"://[^\s:/@]*:([^\s/$][^\s/]*)@"),
    shape(&["mysql"], r#"\bmysql\w*(?: +[^\s|;&]+)*? +-p(?:'([^']+)'|"([^"$]+)"|([^\s$'"]\S*))"#),
    shape(
        &[
            "key=", "_pass=", "_pwd=", "token=", "secret=", "password=", "passwd=", "credential=",
            "credentials=",
        ],
        r#"\b(?:KEY|[A-Z0-9_]*(?:_KEY|APIKEY|_PASS|_PWD|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?))=(?:"([^"$][^"]*)"|'([^'$][^']*)'|([^\s$"'=][^\s"'`]*))"#,
    ),
    SecretPattern {
        clues: &["secret", "token", "passw", "key"],
        pattern: r#"(?i)(?:secret|token|password|passwd|(?:api|account|access|private|secret)[_-]?key)["']?[ \t]*(?::=|=>|[:=])[ \t]*(?:"([^"\n]{8,})"|'([^'\n]{8,})'|([^\s"'`,;]{8,}))"#,
        confirm: is_assigned_secret,
    },
];

fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

fn is_assigned_secret(found: &Captures, value: &str) -> bool {
    let is_colour = value
        .strip_prefix('#')
        .is_some_and(|digits| digits.len() <= 8 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let is_sentence = !has_digit(value) && (value.split(' ').count() >= 3 || !value.is_ascii());
    let is_token = has_digit(value)
        && value.contains(|character: char| character.is_ascii_alphabetic())
        && !value.contains(['(', ')']);
    if value.starts_with('$') {
        return false;
    }
    let is_unquoted = found.get(3).is_some();
    if is_unquoted { is_token } else { !is_colour && !is_sentence }
}

/// Where the text has secrets, in order and not overlapping.
pub(crate) fn secrets(text: &str) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let mut found: Vec<(usize, usize)> = Vec::new();
    let lower = text.to_ascii_lowercase();
    for (known, compiled) in PATTERNS
        .iter()
        .zip(&COMPILED)
        .filter(|(known, _)| known.clues.iter().any(|clue| lower.contains(clue)))
    {
        for captures in compiled
            .get_or_init(|| Regex::new(known.pattern).expect("the patterns are tested"))
            .captures_iter(text)
        {
            let secret = captures.iter().flatten().last().expect("a match has a first group");
            if !secret.as_str().starts_with("[redacted") && (known.confirm)(&captures, secret.as_str()) {
                found.push((secret.start(), secret.end()));
            }
        }
    }
    found.order_by(Ord::cmp);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for (start, end) in found {
        match merged.last_mut().filter(|last| start <= last.end) {
            Some(last) => last.end = last.end.max(end),
            None => merged.push(start..end),
        }
    }
    merged
}

/// The secrets that reach into a part of a long text. The patterns are slow, so they see only its own lines,
/// or as much before it as a private key can take.
pub(crate) fn secrets_overlapping(text: &str, part: &Range<usize>) -> Vec<Range<usize>> {
    const REACH: usize = 8192;
    let before = &text[text.floor_char_boundary(part.start.saturating_sub(REACH))..part.start];
    let after = &text[part.end..text.ceil_char_boundary((part.end + REACH).min(text.len()))];
    let from = before.rfind("-----BEGIN ").or(before.rfind('\n')).unwrap_or(0);
    let (start, end) = (part.start - before.len() + from, part.end + after.find('\n').unwrap_or(after.len()));
    let all = secrets(&text[start..end]).into_iter().map(|secret| secret.start + start..secret.end + start);
    all.filter(|secret| secret.start < part.end && part.start < secret.end).collect()
}

/// A part of a text, without what it has of any secret.
pub(crate) fn masked_part(text: &str, part: Range<usize>) -> String {
    let mut shown = String::new();
    let mut at = part.start;
    for secret in secrets_overlapping(text, &part) {
        shown.extend([&text[at..secret.start.max(at)], MASK]);
        at = secret.end.min(part.end);
    }
    shown + &text[at..part.end]
}

/// The text with `[redacted]` in place of each secret.
#[doc(hidden)]
pub fn masked(text: &str) -> String {
    masked_part(text, 0..text.len())
}

/// Text from the input, masked and quoted for a message. Masking comes first, since no pattern finds half a
/// secret.
pub(crate) fn shown(text: &str) -> String {
    quoted_up_to(&masked_part(text, 0..text.floor_char_boundary(text.len().min(1024))), 120)
}
