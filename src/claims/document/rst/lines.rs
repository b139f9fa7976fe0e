//! Lines and their indentation, on which all of reStructuredText's structure rests.

use std::ops::Range;

use super::Parser;

const TAB_WIDTH: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Line {
    /// Where its indentation starts.
    pub margin: usize,
    /// Where its text starts and ends. They are the same for a blank line.
    pub start: usize,
    pub end: usize,
    /// Where the next line starts.
    pub next: usize,
    /// The column of its text, from 0.
    pub indent: usize,
}

impl Line {
    pub(super) fn is_blank(&self) -> bool {
        self.start == self.end
    }
}

pub(super) fn split(source: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut margin = 0;
    for line in source.split_inclusive('\n') {
        let written = line.trim_end();
        let space = &written[..written.len() - written.trim_start_matches([' ', '\t']).len()];
        let advance = |column: usize, byte| {
            if byte == b'\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 }
        };
        let (start, end, next) = (margin + space.len(), margin + written.len(), margin + line.len());
        lines.push(Line { margin, start, end, next, indent: space.bytes().fold(0, advance) });
        margin = next;
    }
    lines
}

impl Parser<'_> {
    /// The first of some lines that is not blank, or else their end.
    pub(super) fn skip_blank(&self, mut lines: Range<usize>) -> usize {
        let end = lines.end;
        lines.find(|&line| !self.lines[line].is_blank()).unwrap_or(end)
    }

    /// The first of some lines that is blank, or else their end.
    pub(super) fn next_blank(&self, mut lines: Range<usize>) -> usize {
        let end = lines.end;
        lines.find(|&line| self.lines[line].is_blank()).unwrap_or(end)
    }

    /// The first of some lines, as far as they are indented by more than `indent`, without blank lines at the end.
    pub(super) fn indented(&self, lines: Range<usize>, indent: usize) -> Range<usize> {
        let start = lines.start;
        let inner = lines.take_while(|&line| self.lines[line].is_blank() || self.lines[line].indent > indent);
        start..inner.filter(|&line| !self.lines[line].is_blank()).last().map_or(start, |last| last + 1)
    }

    /// Makes a line start after its first bytes, which are the marker of an item or a directive.
    pub(super) fn drop_marker(&mut self, line: usize, length: usize) {
        let text = self.text(line);
        let dropped = text.len() - text[length..].trim_start().len();
        self.lines[line].start += dropped;
        self.lines[line].indent += text[..dropped].chars().count();
    }
}
