//! Secrets, known by their shape, and how they are kept out of messages and of the store.

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::{Captures, Regex};

use crate::util::sort::Sort;
use crate::util::wording::quoted_up_to;

pub(super) const MASK: &str = "[redacted]";

struct Rule {
    /// In lower case. A pattern is compiled and run only on a text that has one of these.
    clues: &'static [&'static str],
    /// The secret is its last group that took part, or else all of it.
    pattern: &'static str,
    confirm: fn(&Captures, &str) -> bool,
}

const fn rule(clues: &'static [&'static str], pattern: &'static str) -> Rule {
    Rule { clues, pattern, confirm: |_, _| true }
}

const RULES: [Rule; 13] = [
    rule(&["sk-", "pa-", "glpat-"], r"\b(?:sk|pa|glpat)-[\w-]{20,}"),
    rule(&["k_live_", "k_test_", "whsec_"], r"\b(?:[srp]k_(?:live|test)|whsec)_\w{16,}"),
    rule(
        &["npg_", "napi_", "npm_"],
        r"\b(?:npg_[A-Za-z0-9]{12,}|napi_[A-Za-z0-9]{30,}|npm_[A-Za-z0-9]{36,})",
    ),
    rule(
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    rule(&["aiza", "akia", "xox"], r"\b(?:AIza[\w-]{35,}|AKIA[0-9A-Z]{16,}|xox[abprs]-[\w-]{10,})"),
    rule(
        &["eyj", "hooks.slack"],
        r"\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]{5,}|https://hooks\.slack\.com/[\w/-]{10,}",
    ),
    rule(&["private key"], r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)"),
    rule(
        &["authorization"],
        r#"(?i)\bauthorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|digest)\s+([^\s"'$\[][^\s"']{7,})"#,
    ),
    Rule {
        clues: &["bearer"],
        pattern: r"(?i)\bbearer\s+([\w.~+/=-]{16,})",
        confirm: |_, token| has_digit(token),
    },
    rule(&["://"], r"://[^\s:/@]*:([^\s/$][^\s/]*)@"),
    rule(&["mysql"], r#"\bmysql\w*(?: +[^\s|;&]+)*? +-p(?:'([^']+)'|"([^"$]+)"|([^\s$'"]\S*))"#),
    rule(
        &[
            "key=", "_pass=", "_pwd=", "token=", "secret=", "password=", "passwd=", "credential=",
            "credentials=",
        ],
        r#"\b(?:KEY|[A-Z0-9_]*(?:_KEY|APIKEY|_PASS|_PWD|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?))=(?:"([^"$][^"]*)"|'([^'$][^']*)'|([^\s$"'=][^\s"'`]*))"#,
    ),
    Rule {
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
    !value.starts_with('$') && if found.get(3).is_some() { is_token } else { !is_colour && !is_sentence }
}

/// In order, and not overlapping.
pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
    let mut found: Vec<(usize, usize)> = Vec::new();
    let lower = text.to_ascii_lowercase();
    for (rule, compiled) in
        RULES.iter().zip(&COMPILED).filter(|(rule, _)| rule.clues.iter().any(|clue| lower.contains(clue)))
    {
        for captures in compiled
            .get_or_init(|| Regex::new(rule.pattern).expect("the patterns are tested"))
            .captures_iter(text)
        {
            let secret = captures.iter().flatten().last().expect("a match has a first group");
            if !secret.as_str().starts_with("[redacted") && (rule.confirm)(&captures, secret.as_str()) {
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
pub(super) fn secrets_overlapping(text: &str, part: &Range<usize>) -> Vec<Range<usize>> {
    const REACH: usize = 8192;
    let before = &text[text.floor_char_boundary(part.start.saturating_sub(REACH))..part.start];
    let after = &text[part.end..text.ceil_char_boundary((part.end + REACH).min(text.len()))];
    let from = before.rfind("-----BEGIN ").or(before.rfind('\n')).unwrap_or(0);
    let (start, end) = (part.start - before.len() + from, part.end + after.find('\n').unwrap_or(after.len()));
    let all = secrets(&text[start..end]).into_iter().map(|secret| secret.start + start..secret.end + start);
    all.filter(|secret| secret.start < part.end && part.start < secret.end).collect()
}

/// A part of a text, without what it has of any secret.
pub(super) fn masked_part(text: &str, part: Range<usize>) -> String {
    let (mut shown, mut at) = (String::new(), part.start);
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

/// For a message. It is masked before it is shortened, since half a secret is not known for one.
pub(super) fn shown(text: &str) -> String {
    quoted_up_to(&masked_part(text, 0..text.floor_char_boundary(text.len().min(1024))), 120)
}
