//! Grid tables, simple tables and `list-table`.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Parser;
use crate::claims::mention::span_in;

/// The stretches of text in a cell, one for each of its lines.
type Cell = Vec<Range<usize>>;
type Row = Vec<Cell>;

pub(super) fn is_grid_border(text: &str) -> bool {
    text.starts_with("+-") || text.starts_with("+=")
}

/// `=====  =====`.
pub(super) fn is_simple_border(text: &str) -> bool {
    text.starts_with('=') && text.contains(' ') && text.bytes().all(|byte| matches!(byte, b'=' | b' '))
}

/// Adds the pieces of one line to the cells of a row.
fn add_line<'t>(row: &mut Row, source: &str, pieces: impl Iterator<Item = &'t str>) {
    for (column, piece) in pieces.enumerate() {
        if column == row.len() {
            row.push(Cell::new());
        }
        row[column].push(span_in(source, piece.trim()));
    }
}

/// A line in pieces that start at some columns, which are in order and count characters.
fn cut<'t>(mut line: &'t str, columns: &[usize]) -> Vec<&'t str> {
    let mut pieces = Vec::new();
    for pair in columns.windows(2) {
        let Some((length, _)) = line.char_indices().nth(pair[1] - pair[0]) else { break };
        // A cell that spans columns has no space at the border.
        if !line[..length].ends_with(' ') {
            break;
        }
        pieces.push(&line[..length]);
        line = &line[length..];
    }
    pieces.push(line);
    pieces
}

impl Parser<'_> {
    /// Reads the table that the lines start with, if they do, and tells where it ends.
    pub(super) fn table(&mut self, lines: &Range<usize>) -> Option<usize> {
        let first = self.text(lines.start);
        if is_grid_border(first) {
            Some(self.grid_table(lines.clone()))
        } else if is_simple_border(first) {
            Some(self.simple_table(lines.clone()))
        } else {
            None
        }
    }

    fn grid_table(&mut self, lines: Range<usize>) -> usize {
        let is_part = |&line: &usize| self.text(line).starts_with(['+', '|']);
        let end = lines.start + lines.clone().take_while(is_part).count();
        let (mut rows, mut has_head) = (Vec::<Row>::new(), false);
        for text in (lines.start..end).map(|line| self.text(line)) {
            if text.starts_with('+') {
                has_head |= text.starts_with("+=");
                rows.push(Row::new());
            } else if let Some(row) = rows.last_mut() {
                add_line(row, self.source, text[1..].split_terminator('|'));
            }
        }
        self.add_table(self.lines[lines.start].start, rows, has_head);
        end
    }

    fn simple_table(&mut self, lines: Range<usize>) -> usize {
        let top = self.lines[lines.start];
        let later_columns = self.text(lines.start).match_indices(" =").map(|(at, _)| at + 1);
        let columns: Vec<usize> = [0].into_iter().chain(later_columns).collect();
        let (mut rows, mut has_head) = (Vec::<Row>::new(), false);
        let mut end = lines.start + 1;
        while end < lines.end && (self.lines[end].is_blank() || self.lines[end].indent >= top.indent) {
            let (line, text) = (self.lines[end], self.text(end));
            end += 1;
            if is_simple_border(text) {
                if end == lines.end || self.lines[end].is_blank() {
                    break;
                }
                has_head = true;
            } else if text.contains(char::is_alphanumeric) {
                // A line whose first column is empty goes on with the row above.
                if line.indent == top.indent || rows.is_empty() {
                    rows.push(Row::new());
                }
                let from_first_column = line.start.saturating_sub(line.indent - top.indent).max(line.margin);
                let pieces = cut(&self.source[from_first_column..line.end], &columns);
                if let Some(row) = rows.last_mut() {
                    add_line(row, self.source, pieces.into_iter());
                }
            }
        }
        self.add_table(top.start, rows, has_head);
        end
    }

    /// The body is a list of rows, each of which is a list of cells.
    pub(super) fn list_table(&mut self, body: Range<usize>, has_head: bool) {
        if body.is_empty() {
            return;
        }
        let start = self.lines[body.start].start;
        let mut rows = Vec::new();
        for row in self.take_items(body) {
            let cells = self.take_items(row);
            rows.push(cells.iter().map(|cell| vec![self.span(cell)]).collect());
        }
        self.add_table(start, rows, has_head);
    }

    fn add_table(&mut self, start: usize, mut rows: Vec<Row>, has_head: bool) {
        rows.retain(|row| !row.is_empty());
        self.event(Event::Start(Tag::Table(Vec::new())), start..start);
        for (position, row) in rows.into_iter().enumerate() {
            for cell in row {
                for stretch in cell {
                    self.inline(stretch.clone());
                    // Text is taken from the source, where other cells lie between two lines of this one.
                    self.items.push(super::Item::Words(stretch.end..stretch.end));
                }
                self.event(Event::End(TagEnd::TableCell), start..start);
            }
            let end = if has_head && position == 0 { TagEnd::TableHead } else { TagEnd::TableRow };
            self.event(Event::End(end), start..start);
        }
        self.event(Event::End(TagEnd::Table), start..start);
    }
}
