//! What both hosts' tools have in common: exit statuses, numbers, and marks where output was left out.

use memchr::memmem;

use super::Outcome;
use crate::source::Node;

/// The words around `truncated` or `omitted` in the hosts' marks: what stands before it, and after it.
const TRUNCATION_MARKS: &[(&str, &str)] = &[
    ("characters ", "]"),
    ("lines ", "]"),
    ("tokens ", "…"),
    ("chars ", "…"),
    ("bytes ", "…"),
    ("Warning: ", " output"),
    ("Output ", ""),
    ("output ", ""),
    ("Results are ", ""),
    ("[", ""),
    ("[... ", ""),
    ("bytes ", " ..."),
];

/// Whether the host left out a part of this output.
pub(super) fn is_cut(output: &str) -> bool {
    // One search finds both words, and outputs are most of a log.
    memmem::find_iter(output.as_bytes(), "ted").any(|at| {
        let (start, after) = output.split_at(at + "ted".len());
        let Some(before) = start.strip_suffix("truncated").or(start.strip_suffix("omitted")) else {
            return false;
        };
        TRUNCATION_MARKS.iter().any(|mark| before.ends_with(mark.0) && after.starts_with(mark.1))
    })
}

pub(super) fn outcome_of_status(status: i64) -> Outcome {
    match status {
        0 => Outcome::Succeeded,
        // The statuses of a timeout, and of a process that was interrupted or killed.
        -1 | 124 | 130 | 137 | 143 | 144 => Outcome::Unfinished,
        _ => Outcome::Failed,
    }
}

/// The whole number that a text starts with.
pub(super) fn leading_number(text: &str) -> Option<i64> {
    let sign = usize::from(text.starts_with('-'));
    let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
    text[..sign + digits].parse().ok()
}

/// A line's number or a count of lines, which a model may give as a string.
pub(super) fn line_number(node: Option<&Node>) -> Option<u32> {
    let node = node?;
    node.integer().or_else(|| node.text()?.parse().ok())?.try_into().ok()
}
