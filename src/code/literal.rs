//! The one literal that code sets a constant to.

use super::CodeFile;
use super::outline::Definition;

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

/// A line that gives a name a value.
pub(crate) struct Assignment<'f> {
    pub line: usize,
    /// As it is written. The operator of `+= 1` stays, so that it is not taken for the literal 1.
    pub value: &'f str,
    /// None for a key of settings, and for a later change.
    pub definition: Option<&'f Definition>,
}

impl CodeFile<'_> {
    pub(crate) fn assignments<'s>(&'s self, name: &'s str) -> Vec<Assignment<'s>> {
        const MAX_ASSIGNMENTS: usize = 50;
        let of_definition = |definition: &'s Definition| {
            let value = self.text[definition.value.clone()?].trim();
            Some(Assignment {
                line: self.line_at(definition.name_start),
                value,
                definition: Some(definition),
            })
        };
        let mut all: Vec<_> =
            self.definitions_of(name).filter_map(of_definition).take(MAX_ASSIGNMENTS).collect();
        for (line, before, after) in self.uses_in_code(name) {
            if all.len() < MAX_ASSIGNMENTS
                && matches!(before.trim(), "" | "export")
                && all.iter().all(|known| known.line != line)
                && let Some(value) = assigned_value(self.code_of(after).trim())
            {
                all.push(Assignment { line, value, definition: None });
            }
        }
        all
    }
}

/// The value in what follows a name at the start of a line.
fn assigned_value(after: &str) -> Option<&str> {
    if ["+=", "-=", "*=", "++", "--"].iter().any(|operator| after.starts_with(operator)) {
        return Some(after);
    }
    let value = after.strip_prefix(['=', ':']).filter(|value| !value.starts_with(['=', ':', '>']))?;
    Some(value.trim().trim_end_matches([';', ',']))
}
