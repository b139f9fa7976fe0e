//! Tables in text: their rows and cells, and what their headings say that they hold.

mod headings;
mod layout;
mod matrix;
mod matrix_cell;
mod rows;

use std::ops::Range;

use self::layout::Layout;
pub(super) use self::layout::is_rule;
use super::words::place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    From,
    Event,
    Guard,
    To,
    Action,
    /// What is done on entering or leaving a state.
    EntryOrExit,
    /// Whether the row's step may happen.
    Allowed,
    /// Whether it may not, or else the states that may not come next.
    Forbidden,
    /// Who takes the step.
    Actor,
    Cost,
    Weight,
    /// Words for the reader.
    Note,
    Unknown,
}

pub(super) struct Grid<'a> {
    pub head: Row<'a>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row<'a>>,
    /// The table is written as a matrix. `columns` and `rows` then have one step to a row, as if it were not.
    pub is_matrix: bool,
    /// The parts that cannot be read, each with the reason.
    pub faults: Vec<(&'a str, &'static str)>,
    last_line: &'a str,
}

#[derive(Clone)]
pub(super) struct Row<'a> {
    /// In a matrix, the cell.
    pub line: &'a str,
    pub cells: Vec<&'a str>,
    /// It says that its step cannot happen.
    pub is_forbidden: bool,
}

impl<'a> Grid<'a> {
    /// The table whose headings are the first of these lines, and how many lines it takes.
    pub(super) fn at(lines: &[&'a str]) -> Option<(Self, usize)> {
        let (layout, head) = Layout::of(lines)?;
        let (body, length) = layout.body(lines);
        if length == 1 {
            return None;
        }
        let columns = headings::columns(&head.cells);
        let mut grid = Self {
            last_line: head.line,
            head,
            columns,
            rows: Vec::new(),
            is_matrix: false,
            faults: Vec::new(),
        };
        grid.add_rows(body);
        if !grid.read_as_matrix()
            && let Some(from) = grid.position(Column::From)
        {
            grid.fill_down(from);
            grid.mark_forbidden_rows();
        }
        Some((grid, length))
    }

    pub(super) fn position(&self, wanted: Column) -> Option<usize> {
        self.columns.iter().position(|column| *column == wanted)
    }

    /// A row's cell in the first column of a kind. It is empty if there is none.
    pub(super) fn cell_of(&self, row: &Row<'a>, column: Column) -> &'a str {
        self.position(column).and_then(|at| row.cells.get(at).copied()).unwrap_or(&row.line[..0])
    }

    /// A row's cells in all columns of a kind.
    pub(super) fn cells_of(&self, row: &Row<'a>, wanted: Column) -> Vec<&'a str> {
        let cells = row.cells.iter().zip(&self.columns);
        cells.filter(|(_, column)| **column == wanted).map(|(cell, _)| *cell).collect()
    }

    /// Whether the heading of the state before, or of the state after, has a word such as "state".
    pub(super) fn names_states(&self) -> bool {
        if self.is_matrix {
            return headings::names_states(self.head.cells[0]);
        }
        let ends = [Column::From, Column::To].map(|column| self.cell_of(&self.head, column));
        ends.into_iter().any(headings::names_states)
    }

    pub(super) fn range(&self, text: &str) -> Range<usize> {
        // Where columns are aligned with spaces, the first line's indentation counts.
        let start = place(text, self.head.line).start;
        text[..start].trim_end_matches(' ').len()..place(text, self.last_line).end
    }
}

/// A cell's text without Markdown's emphasis, code marks and escapes.
pub(super) fn plain(cell: &str) -> String {
    if !cell.contains(['*', '`', '~', '<', '_', '\\', '&']) {
        return cell.trim().to_owned();
    }
    if cell.starts_with('"') && cell.ends_with('"') && !cell.contains("\\|") {
        return cell.to_owned();
    }
    // Of a cell that is struck through in part, only the rest counts.
    let kept = String::from_iter(cell.split("~~").step_by(2));
    let cell = if cell.matches("~~").count().is_multiple_of(2) && kept.contains(char::is_alphanumeric) {
        &kept
    } else {
        cell
    };
    let marks = ["**", "`", "~~", "<s>", "</s>", "<del>", "</del>"];
    let text = marks.iter().fold(cell.to_owned(), |text, mark| text.replace(mark, ""));
    let emphasised = ['*', '_'].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark));
    let escapes = [
        ("\\|", "|"),
        ("\\_", "_"),
        ("\\*", "*"),
        ("\\[", "["),
        ("\\]", "]"),
        ("\\<", "<"),
        ("\\>", ">"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
        ("&#124;", "|"),
        ("&nbsp;", " "),
    ];
    let text = escapes
        .iter()
        .fold(emphasised.unwrap_or(&text).to_owned(), |text, (escape, mark)| text.replace(escape, mark));
    text.trim().to_owned()
}
