//! Finds quoted code in a file, in spite of what people and tools change when they quote.
//!
//! Both texts are *squeezed*: white space, commas and semicolons are taken out, and all quote marks become `"`.
//! A quote may have *cuts*, written `...` or `…`, which stand for any code. The *pieces* are what lies between them.

use memchr::memmem;

use super::{CodeFile, Extent, is_prose, parse_line_number, without_comment};
use crate::util::identifier::is_name_character;

/// A quote as short as `}` matches all over a file, and more places than these are not tried.
const MAX_MATCHES: usize = 1000;

impl CodeFile<'_> {
    pub(super) fn squeezed(&self, keeps_comments: bool) -> &Squeezed {
        let cell = if keeps_comments {
            &self.derived.squeezed_with_comments
        } else {
            &self.derived.squeezed_without_comments
        };
        cell.get_or_init(|| Squeezed::of(self, keeps_comments))
    }

    /// A line in this file's language, without its comment.
    pub(crate) fn code_of<'l>(&self, line: &'l str) -> &'l str {
        if is_prose(self.path) { line.trim_end() } else { without_comment(self.path, line) }
    }

    /// Appends a squeezed line. `note_gap` is told each offset at which that joins two names.
    fn squeeze(&self, line: &str, keeps_comments: bool, into: &mut String, mut note_gap: impl FnMut(usize)) {
        let code = if keeps_comments { line } else { self.code_of(line) };
        let parts = code.split(|character: char| character.is_whitespace() || matches!(character, ',' | ';'));
        for part in parts.filter(|part| !part.is_empty()) {
            if part.starts_with(is_name_character) && into.ends_with(is_name_character) {
                note_gap(into.len());
            }
            into.extend(part.chars().map(|character| if character == '\'' { '"' } else { character }));
        }
    }

    /// The squeezed pieces of some quoted lines.
    pub(super) fn pieces(&self, lines: &[&str], keeps_comments: bool) -> Vec<String> {
        let mut text = String::new();
        for line in lines {
            let line = &*line.replace("/* ... */", "...");
            let comment = &line[self.code_of(line).len()..];
            if has_cut(comment) {
                // A comment such as `// ...` stands for code that was left out.
                self.squeeze(line, false, &mut text, |_| {});
                text += "...";
            } else {
                // What follows an arrow is the remark of whoever quotes.
                let before_arrow = line.split('←').next().unwrap_or(line);
                self.squeeze(before_arrow, keeps_comments, &mut text, |_| {});
            }
        }
        text.split('…')
            .flat_map(|part| part.split("..."))
            .filter(|piece| !piece.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

pub(super) fn has_cut(text: &str) -> bool {
    text.contains("...") || text.contains('…')
}

/// The lines of a quote that are not blank. If all start with a line number and the numbers rise, a tool has put
/// them there, and they are taken off.
pub(super) fn without_gutter(quote: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = quote.lines().filter(|line| !line.trim().is_empty()).collect();
    let numbers: Option<Vec<u64>> = lines
        .iter()
        .filter(|line| !matches!(line.trim(), "..." | "…"))
        .map(|line| Some(split_gutter(line)?.0))
        .collect();
    if numbers.is_some_and(|numbers| numbers.is_sorted_by(|one, next| one < next)) {
        for line in &mut lines {
            if let Some((_, code)) = split_gutter(line) {
                *line = code;
            }
        }
    }
    lines
}

/// The number and the code of a line such as `12: code`, `> 12 | code` or `L12 code`.
fn split_gutter(line: &str) -> Option<(u64, &str)> {
    let line = line.trim_start_matches([' ', '\t', '>', 'L']);
    let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number = parse_line_number(&line[..line.len() - rest.len()])?;
    if rest.is_empty() {
        return Some((number, ""));
    }
    let after_bar = rest.trim_start_matches(' ').strip_prefix([':', '|', '│', '→', '\t']);
    Some((number, after_bar.or(rest.strip_prefix([' ', '-']))?))
}

/// A whole file, squeezed.
pub(super) struct Squeezed {
    pub text: String,
    /// The offset in `text` at which each line ends.
    line_ends: Vec<usize>,
    /// The offsets at which two names were joined, in order.
    gaps: Vec<usize>,
}

impl Squeezed {
    fn of(file: &CodeFile, keeps_comments: bool) -> Self {
        let mut text = String::with_capacity(file.text.len());
        let mut line_ends = Vec::with_capacity(file.line_count());
        let mut gaps = Vec::new();
        for number in 1..=file.line_count() {
            file.squeeze(file.line(number), keeps_comments, &mut text, |gap| gaps.push(gap));
            line_ends.push(text.len());
        }
        Self { text, line_ends, gaps }
    }

    /// Each place at which the pieces stand in their order. Unless the quote is cut, `n > 1` is not found in `n > 10`.
    pub(super) fn matches(&self, pieces: &[String], is_cut: bool) -> Vec<Extent> {
        let mut found = Vec::new();
        let Some((first, rest)) = pieces.split_first() else { return found };
        let text = self.text.as_bytes();
        for start in memmem::find_iter(text, first).take(MAX_MATCHES) {
            let mut end = start + first.len();
            for piece in rest {
                // A piece that does not follow this start follows no later one either.
                let Some(skipped) = memmem::find(&text[end..], piece.as_bytes()) else { return found };
                end += skipped + piece.len();
            }
            if is_cut || !(self.is_inside_name(start) || self.is_inside_name(end)) {
                found.push(Extent { first: self.line_at(start), last: self.line_at(end - 1) });
            }
        }
        found
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end <= offset) + 1
    }

    fn is_inside_name(&self, at: usize) -> bool {
        self.text[..at].ends_with(is_name_character)
            && self.text[at..].starts_with(is_name_character)
            && self.gaps.binary_search(&at).is_err()
    }
}
