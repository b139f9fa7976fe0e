//! How a table's lines are divided into cells, and which lines belong to it.

use super::headings::column;
use super::{Column, Row};
use crate::fsm::notation::words::place;

/// How many lines of other text may stand between two rows of one table.
const MAX_STRAY_LINES: usize = 6;
const BARS: [char; 4] = ['|', '│', '┃', '║'];

enum Divider {
    Mark(char),
    /// The columns are aligned, as in reStructuredText. Each starts after so many characters.
    Aligned(Vec<usize>),
}

pub(super) struct Layout {
    divider: Divider,
    width: usize,
    /// Each row starts with the mark.
    is_boxed: bool,
}

pub(super) enum Line<'a> {
    Row(Row<'a>),
    Rule,
    /// A comment or other text between the rows.
    Text(&'a str),
}

fn is_drawing(mark: char) -> bool {
    ('─'..='╿').contains(&mark)
}

/// Whether a line only divides rows, as `|---|---|` does.
pub(in crate::fsm::notation) fn is_rule(line: &str) -> bool {
    let line = line.trim();
    let is_ascii_rule = line.contains("--") || line.contains("==");
    let has_dashes_in_cells = line.contains("- | -") && !line.contains("---");
    let is_drawn = line.contains(['─', '━', '═']) && line.chars().all(|mark| is_drawing(mark) || mark == ' ');
    (is_ascii_rule && line.bytes().all(|mark| b"-:|+= \t".contains(&mark)) && !has_dashes_in_cells)
        || (!line.is_empty() && line.bytes().all(|mark| b"-:|+=".contains(&mark)))
        || is_drawn
}

/// Where the runs start in a line such as `=====  =====`, if it has several.
fn aligned_columns(rule: &str) -> Option<Vec<usize>> {
    let mark = rule.trim_start().chars().next().filter(|mark| "=-".contains(*mark))?;
    let runs = || rule.trim_end().split(' ').filter(|run| !run.is_empty());
    if !runs().all(|run| run.len() > 1 && run.chars().all(|other| other == mark)) || runs().count() < 2 {
        return None;
    }
    Some(runs().map(|run| place(rule, run).start).collect())
}

/// In a row with too many cells, a `||` is part of a guard. `width` is 0 for the headings.
fn marked_cells(line: &str, mark: char, width: usize) -> Vec<&str> {
    let line = if mark == '\t' { line.trim_matches(' ') } else { line.trim() };
    let is_boxed = mark != '\t' && line.starts_with(BARS);
    let mut inner = line;
    if is_boxed {
        inner = &line[line.ceil_char_boundary(1)..];
        // A box may have a heavier frame than the lines inside it.
        inner = inner.strip_suffix(|last| last != mark && BARS[1..].contains(&last)).unwrap_or(inner);
    }
    let cut = |keeps_pairs: bool| {
        let divides = |&at: &usize| {
            mark != '|' || {
                let is_paired = inner[..at].ends_with('|') || inner[at + 1..].starts_with('|');
                !(inner[..at].ends_with('\\') || (keeps_pairs && is_paired))
            }
        };
        let (mut cells, mut start) = (Vec::new(), 0);
        for end in inner.match_indices(mark).map(|(at, _)| at).filter(divides).chain([inner.len()]) {
            cells.push(inner[start..end].trim());
            start = end + mark.len_utf8();
        }
        if cells.last() == Some(&"") && (is_boxed || cells.len() > width) {
            cells.pop();
        }
        cells
    };
    let cells = cut(false);
    if cells.len() <= width { cells } else { cut(width > 0) }
}

/// A word that runs past the end of its column stays in it.
fn aligned_cells<'a>(line: &'a str, starts: &[usize]) -> Vec<&'a str> {
    let (mut cells, mut start, mut follows_space) = (Vec::new(), 0, true);
    for (position, (at, character)) in line.char_indices().enumerate() {
        let is_due = starts.get(cells.len() + 1).is_some_and(|&next| position >= next);
        if is_due && (follows_space || character.is_whitespace()) {
            cells.push(line[start..at].trim());
            start = at;
        }
        follows_space = character.is_whitespace();
    }
    cells.push(line[start..].trim());
    cells.resize(starts.len(), &line[line.len()..]);
    cells
}

impl Layout {
    /// The layout of a table whose headings are the first of these lines, and those headings.
    pub(super) fn of<'a>(lines: &[&'a str]) -> Option<(Self, Row<'a>)> {
        let first = lines[0].trim();
        if is_rule(first) || first.starts_with("<!--") {
            return None;
        }
        let divider = match BARS.into_iter().chain(['\t']).find(|&mark| first.contains(mark)) {
            Some(mark) => Divider::Mark(mark),
            None if first.is_empty() => return None,
            None => Divider::Aligned(aligned_columns(lines.get(1)?)?),
        };
        let mut layout = Self { divider, width: 0, is_boxed: first.starts_with(BARS) };
        let head = layout.split(lines[0]);
        layout.width = head.cells.len();
        if layout.width > 1 { Some((layout, head)) } else { None }
    }

    fn split<'a>(&self, line: &'a str) -> Row<'a> {
        let cells = match &self.divider {
            Divider::Aligned(starts) => aligned_cells(line, starts),
            // The headings of a box may have heavier lines than its rows.
            Divider::Mark('┃' | '║') if line.contains('│') => marked_cells(line, '│', self.width),
            Divider::Mark(mark) => marked_cells(line, *mark, self.width),
        };
        Row { line: line.trim(), cells, is_forbidden: false }
    }

    fn is_row(&self, line: &str) -> bool {
        match self.divider {
            Divider::Mark('\t') => line.contains('\t') && !line.trim().is_empty(),
            Divider::Mark('|') => line.contains('|'),
            Divider::Mark(_) => line.contains(&BARS[1..]),
            Divider::Aligned(_) => !line.trim().is_empty(),
        }
    }

    /// Whether a row that follows other lines is one more of this table, and not the start of another.
    fn goes_on(&self, lines: &[&str], after_text: bool) -> bool {
        let row = self.split(lines[0]);
        let is_known = |cell: &&&str| matches!(column(cell), Column::From | Column::To | Column::Event);
        let is_head = row.cells.iter().filter(is_known).count() >= self.width.min(3);
        let is_ruled = lines.get(1).is_some_and(|line| is_rule(line) && line.trim() != "|");
        let fits = match self.divider {
            Divider::Aligned(_) => !after_text && row.line.contains("  "),
            _ if self.is_boxed && row.line.starts_with(BARS) => true,
            _ => row.cells.len() == self.width && (!after_text || (self.width > 2 && !self.is_boxed)),
        };
        fits && !is_head && !is_ruled
    }

    /// The lines under the headings, and how many lines the table takes in all.
    pub(super) fn body<'a>(&self, lines: &[&'a str]) -> (Vec<Line<'a>>, usize) {
        let (mut body, mut length) = (Vec::new(), 1);
        // What has come since the last row. It is part of the table only if another row follows.
        let (mut between, mut stray_lines, mut is_in_comment) = (Vec::new(), 0, false);
        for (at, line) in lines.iter().enumerate().skip(1) {
            let words = line.trim();
            let is_adjacent = at == length;
            if is_in_comment || words.starts_with("<!--") {
                is_in_comment = !words.contains("-->");
                between.push(Line::Text(words));
                // A comment that is never closed must not be read again for each table above it.
                if is_in_comment && at > length + 100 {
                    break;
                }
                continue;
            }
            if words.is_empty() {
                continue;
            }
            if is_rule(words)
                && (is_adjacent || (stray_lines == 0 && !words.starts_with(['+', '┌', '╔', '┏', '╭', '='])))
            {
                body.append(&mut between);
                body.push(Line::Rule);
                length = at + 1;
                if matches!(self.divider, Divider::Aligned(_)) && at > 1 && words.starts_with('=') {
                    break;
                }
            } else if !self.is_row(line) || is_rule(words) || words.starts_with("//") {
                stray_lines += 1;
                between.push(Line::Text(words));
                if stray_lines > MAX_STRAY_LINES || length == 1 {
                    break;
                }
            } else if is_adjacent || self.goes_on(&lines[at..], stray_lines > 0) {
                body.append(&mut between);
                body.push(Line::Row(self.split(line)));
                (length, stray_lines) = (at + 1, 0);
            } else {
                break;
            }
        }
        (body, length)
    }
}
