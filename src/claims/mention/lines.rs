//! Line numbers as documents write them: `40`, `40-52`, `40:7`, `3,9`, `L40-L52`, `40C2-L52C9`.

use std::ops::Range;

use super::{Syntax, Written};
use crate::code::{Lines, parse_line_number};

#[derive(Clone)]
pub(in crate::claims) struct LineMention {
    /// At least one.
    pub ranges: Vec<Lines>,
    /// Where the document has them. Empty if that is not known, and then there is no fix.
    pub written: Vec<Written>,
    /// As in `~40` or "around line 40".
    pub is_approximate: bool,
}

impl LineMention {
    pub(in crate::claims) fn parse(text: &str, written: Written) -> Option<Self> {
        Some(Self {
            ranges: parse_ranges(text)?,
            written: vec![written],
            is_approximate: text.starts_with('~'),
        })
    }

    /// Lines that are marked as such without the word "line": `L40`, `#L40` or `:40`.
    pub(super) fn parse_marked(text: &str, span: &Range<usize>) -> Option<Self> {
        // `L1` and `L2` are more often levels.
        if text.starts_with('L') && text.len() <= 2 {
            return None;
        }
        let numbers = text.strip_prefix(['L', ':']).or(text.strip_prefix("#L"))?;
        Self::parse(numbers, Written { syntax: Syntax::Lines, span: span.clone() })
    }
}

pub(in crate::claims) fn parse_ranges(text: &str) -> Option<Vec<Lines>> {
    let parse_range = |(first, last): (&str, Option<&str>)| {
        let last = parse_line_number(last.unwrap_or(first))?;
        let first = parse_line_number(first)?;
        Some(Lines { first, last: last.max(first) })
    };
    split_ranges(text)?.into_iter().map(parse_range).collect()
}

/// For each range in a text, the digits of its first line, and of its last if that is given.
pub(super) fn split_ranges(text: &str) -> Option<Vec<(&str, Option<&str>)>> {
    text.split([',', '/']).map(split_range).collect()
}

fn split_range(text: &str) -> Option<(&str, Option<&str>)> {
    let ends = text
        .split_once(['-', '–'])
        .or(text.split_once(".."))
        .or(text.split_once('~').filter(|(first, _)| !first.trim().is_empty()));
    match ends {
        // In `40:7-12`, the range is of columns.
        Some((first, last)) if first.contains(':') && !last.contains(':') => {
            Some((line_digits(first)?, None))
        }
        // `40-` goes on from that line.
        Some((first, "")) => Some((line_digits(first)?, None)),
        Some((first, last)) => Some((line_digits(first)?, Some(line_digits(last)?))),
        None => Some((line_digits(text)?, None)),
    }
}

/// The 40 of `40`, `L40`, `~40`, `40+`, `40:7` or `40C7`.
fn line_digits(text: &str) -> Option<&str> {
    let mut parts = text.trim().trim_start_matches(['L', '~']).trim_end_matches('+').split([':', 'C']);
    if parts.clone().all(|part| parse_line_number(part).is_some()) { parts.next() } else { None }
}
