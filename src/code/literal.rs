//! The one literal that code sets a constant to.

use super::definitions::{defines, is_comment};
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
            if let Some(inner) = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) {
                return (!inner.contains([close, '\\']) && !inner.contains("${"))
                    .then(|| Self::Text(inner.to_owned()));
            }
        }
        if let Ok(flag) = text.to_ascii_lowercase().parse() {
            return Some(Self::Flag(flag));
        }
        let (sign, digits) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
        let digits = Some(digits.replace('_', "").to_ascii_lowercase())
            .filter(|digits| digits.starts_with(|first: char| first.is_ascii_digit()))?;
        let typed = [
            "usize", "isize", "u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "ull",
            "ul", "ll", "u", "l", "n",
        ];
        let digits = typed.iter().find_map(|suffix| digits.strip_suffix(suffix)).unwrap_or(&digits);
        let number = match [("0x", 16), ("0b", 2), ("0o", 8)]
            .iter()
            .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, *radix)))
        {
            Some((digits, radix)) => u64::from_str_radix(digits, radix).ok()? as f64,
            None => {
                ["f32", "f64", "f", ""].iter().find_map(|suffix| digits.strip_suffix(suffix))?.parse().ok()?
            }
        };
        Some(Self::Number(sign * number))
    }
}

impl CodeFile<'_> {
    /// Each line that gives a name a value, with that value as it is written.
    pub(crate) fn assignments<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str)> {
        self.uses(name).filter(|(_, before, _)| !is_comment(before)).filter_map(|(line, before, after)| {
            let after = without_comment(after);
            let is_member = before.trim_end().ends_with(['{', ','])
                && (before.contains("enum ") || before.contains("= {"));
            let is_changed = ["+=", "-=", "*=", "++", "--"]
                .iter()
                .any(|operator| after.trim_start().starts_with(operator));
            // Go can have a type between the name and the sign.
            let is_typed = before.trim().is_empty() && after.split_whitespace().nth(1) == Some("=");
            if !(defines(before, after) || is_member || is_typed || is_changed) || after.starts_with('(') {
                return None;
            }
            let value = match after.split_once('=') {
                _ if is_changed => after,
                Some((between, value)) if !between.contains(['"', '\'']) => value,
                _ if before.contains("define") => after,
                _ => after.trim_start().strip_prefix(':')?,
            };
            let is_string = value.trim_start().starts_with(['"', '\'']);
            let value = if is_member && !is_string { value.split([',', '}']).next()? } else { value };
            Some((line, value.trim().trim_end_matches([';', ','])))
        })
    }
}
