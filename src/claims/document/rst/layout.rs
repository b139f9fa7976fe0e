//! The lines whose length is part of the markup.

use std::ops::Range;

use super::lines;
use super::tables::{is_grid_border, is_simple_border};

/// The rows of drawn tables, and titles, in the order of the text.
pub(in crate::claims::document) fn aligned_lines(source: &str) -> Vec<Range<usize>> {
    let lines = lines::split(source);
    let text = |at: usize| lines.get(at).map_or("", |line| &source[line.start..line.end]);
    let mut aligned = Vec::new();
    let (mut is_in_grid, mut is_in_simple_table) = (false, false);
    for (at, line) in lines.iter().enumerate() {
        is_in_grid = is_grid_border(text(at)) || (is_in_grid && !text(at).is_empty());
        if is_simple_border(text(at)) {
            // Only the last border has an empty line after it.
            is_in_simple_table = !text(at + 1).is_empty();
        }
        if is_in_grid || is_in_simple_table || is_underline(text(at + 1)) {
            aligned.push(line.start..line.end);
        }
    }
    aligned
}

fn is_underline(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() > 2 && bytes[0].is_ascii_punctuation() && bytes.iter().all(|&byte| byte == bytes[0])
}
