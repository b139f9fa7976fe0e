//! The one literal that code sets a constant to.

use super::comments::is_comment;
use super::definitions::defines;
use super::{CodeFile, without_comment};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Number(f64),
    Flag(bool),
    Text(String),
}

impl Literal {
    /// Reads `5_000`, `0x1f`, `3u8`, `2.5f`, `True` or a plain string. An expression is none.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches([';', ',']).trim_end_matches(" as const").trim_end();
        for (open, close) in [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”')] {
            let Some(inner) = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) else {
                continue;
            };
            // With an escape or an interpolation, or as `"a" + "b"`, its value is not what is written.
            if inner.contains([close, '\\']) || inner.contains("${") {
                return None;
            }
            return Some(Self::Text(inner.to_owned()));
        }
        if let Ok(flag) = text.to_ascii_lowercase().parse() {
            return Some(Self::Flag(flag));
        }
        match text.strip_prefix('-') {
            Some(magnitude) => Some(Self::Number(-unsigned_number(magnitude)?)),
            None => Some(Self::Number(unsigned_number(text)?)),
        }
    }
}

fn unsigned_number(text: &str) -> Option<f64> {
    /// The first that fits is taken off, so `ull` comes before `ll`, and that before `l`.
    const INTEGER_SUFFIXES: &[&str] = &[
        "usize", "isize", "u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "ull", "ul",
        "ll", "u", "l", "n",
    ];
    let text = text.replace('_', "").to_ascii_lowercase();
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let digits = INTEGER_SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(digits) = digits.strip_prefix(prefix) {
            return Some(u64::from_str_radix(digits, radix).ok()? as f64);
        }
    }
    // These are looked for last, since `f` is a digit in hexadecimal.
    let digits = ["f32", "f64", "f"].iter().find_map(|suffix| digits.strip_suffix(suffix)).unwrap_or(digits);
    digits.parse().ok()
}

impl CodeFile<'_> {
    /// Each line that gives a name a value, with that value as it is written.
    pub(crate) fn assignments<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str)> {
        self.uses(name).filter_map(|(line, before, after)| Some((line, assigned_value(before, after)?)))
    }
}

/// The value that a line gives a name, from what is before and after the name on it.
fn assigned_value<'t>(before: &str, after: &'t str) -> Option<&'t str> {
    if is_comment(before) {
        return None;
    }
    let after = without_comment(after);
    // One of several on a line: `enum Color { Red = 1, Green = 2 }`.
    let is_member =
        before.trim_end().ends_with(['{', ',']) && (before.contains("enum ") || before.contains("= {"));
    let is_changed =
        ["+=", "-=", "*=", "++", "--"].iter().any(|operator| after.trim_start().starts_with(operator));
    // Go can have a type between the name and the sign.
    let is_typed = before.trim().is_empty() && after.split_whitespace().nth(1) == Some("=");
    if !(defines(before, after) || is_member || is_typed || is_changed) || after.starts_with('(') {
        return None;
    }
    let mut value = if is_changed {
        // The operator stays, so that `+= 1` is not taken for the literal 1.
        after
    } else if let Some((between, value)) = after.split_once('=')
        && !between.contains(['"', '\''])
    {
        value
    } else if before.contains("define") {
        after
    } else {
        after.trim_start().strip_prefix(':')?
    };
    let is_string = value.trim_start().starts_with(['"', '\'']);
    if is_member && !is_string {
        value = value.split([',', '}']).next()?;
    }
    Some(value.trim().trim_end_matches([';', ',']))
}
