//! Tables with a cell for each state and event, or for each pair of states, as rows of one step each.

use std::collections::HashSet;

use super::headings::{names_events, names_states};
use super::matrix_cell::{Entry, States, key};
use super::{Column, Grid, Row, plain};
use crate::fsm::notation::label::is_nothing;
use crate::fsm::notation::verdicts::is_allowed;
use crate::fsm::notation::words::{after_word, lower_words};

const COLUMNS: [Column; 6] =
    [Column::From, Column::Event, Column::Guard, Column::To, Column::Action, Column::Note];
const UNREADABLE: &str = "does not say which state comes next";

/// A matrix with a row for each state that is left.
struct Matrix<'a> {
    headings: Vec<&'a str>,
    /// The state, and a cell for each heading.
    rows: Vec<(&'a str, Vec<&'a str>)>,
}

impl<'a> Matrix<'a> {
    fn of(grid: &Grid<'a>) -> Self {
        let headings = grid.head.cells[1..].to_vec();
        let row = |row: &Row<'a>| {
            let mut cells = row.cells[1..].to_vec();
            cells.resize(headings.len(), &row.line[..0]);
            (row.cells[0], cells)
        };
        Self { rows: grid.rows.iter().map(row).collect(), headings }
    }

    fn transposed(&self) -> Self {
        let column = |(at, &heading): (usize, &&'a str)| {
            (heading, self.rows.iter().map(|(_, cells)| cells[at]).collect())
        };
        Self {
            headings: self.rows.iter().map(|&(label, _)| label).collect(),
            rows: self.headings.iter().enumerate().map(column).collect(),
        }
    }

    fn states(&self) -> States {
        States::of(self.rows.iter().map(|&(state, _)| state))
    }

    /// For each column, whether a cell of it leads to a state that has a row.
    fn leads_to_rows(&self) -> Vec<bool> {
        let states = self.states();
        (0..self.headings.len())
            .map(|at| self.rows.iter().any(|(_, cells)| states.is_target_of(cells[at])))
            .collect()
    }
}

/// A column's heading without the "→" or "To" before its state.
fn target_in(heading: &str) -> &str {
    let is_state = key(heading) == "todo";
    let after_to = after_word(heading, "to").filter(|state| !state.is_empty() && !is_state);
    after_to.unwrap_or(heading).trim_start_matches([':', '→', ' '])
}

impl<'a> Grid<'a> {
    /// If the table is a matrix, gives it a row for each step. Tells whether it is.
    pub(super) fn read_as_matrix(&mut self) -> bool {
        let corner = self.head.cells[0];
        let words = lower_words(corner);
        let position = |word: &str| words.iter().position(|other| other == word);
        let is_two_part = (names_states(corner) && names_events(corner)) || corner.contains('\\');
        let is_likely = words.is_empty()
            || is_two_part
            || position("from").is_some()
            || position("current").is_some()
            || names_states(corner)
            || names_events(corner);
        let cells: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        let is_full = 2 * cells > self.rows.len() * self.columns.len();
        if !is_likely
            || !is_full
            || self.columns.len() < 3
            || self.rows.iter().any(|row| row.cells.is_empty())
        {
            return false;
        }
        let matrix = Matrix::of(self);
        let states = matrix.states();
        let shared = matrix.headings.iter().filter(|heading| states.has(target_in(heading))).count();
        let has_both = position("from").is_some() && position("to").is_some();
        let is_by_state = (shared > 0 && has_both)
            || (shared > 1
                && 2 * shared >= matrix.headings.len()
                && !names_events(corner)
                && !matrix.leads_to_rows().contains(&true));
        let rows = if is_by_state {
            // "To \ From" has the targets down the side, unless arrows say otherwise.
            let is_turned = has_both
                && position("to") < position("from")
                && !corner.trim_end_matches(['*', ' ']).ends_with('↓');
            self.state_by_state(&if is_turned { matrix.transposed() } else { matrix })
        } else if let Some(matrix) = self.by_event(matrix, is_two_part) {
            self.state_by_event(&matrix, is_two_part)
        } else {
            return false;
        };
        for row in self.rows.iter().filter(|row| row.cells.len() > self.columns.len()) {
            self.faults.push((row.line, "has more cells than the table has headings"));
        }
        (self.rows, self.columns, self.is_matrix) = (rows, COLUMNS.to_vec(), true);
        true
    }

    /// The matrix with its states down the side, if its cells have the next states.
    fn by_event(&self, matrix: Matrix<'a>, is_two_part: bool) -> Option<Matrix<'a>> {
        let is_usual = |at: usize| {
            let heading = plain(self.head.cells[at]).to_lowercase();
            (self.columns[at] == Column::Event
                && !heading.starts_with("on ")
                && (names_events(&heading) || self.has_both_ends()))
                || self.columns[at] == Column::Forbidden
                || (self.columns[at] == Column::To && names_states(&heading))
                || ["from", "previous", "after", "before"]
                    .iter()
                    .any(|word| heading.contains(word) && self.has_both_ends())
        };
        if !is_two_part && (1..self.columns.len()).any(is_usual) {
            return None;
        }
        let enough = if is_two_part { 1 } else { 2 };
        let count = |matrix: &Matrix| matrix.leads_to_rows().into_iter().filter(|&leads| leads).count();
        let turned = matrix.transposed();
        let (straight_count, turned_count) = (count(&matrix), count(&turned));
        if straight_count.max(turned_count) < enough {
            // One event may lead to the states with rows, and all others to ends.
            let is_sparse = matrix.rows.iter().all(|(_, cells)| cells.iter().any(|cell| is_nothing(cell)));
            let is_plain = straight_count == 1 && is_sparse && !self.has_both_ends();
            return if is_plain { Some(matrix) } else { None };
        }
        Some(if straight_count >= turned_count { matrix } else { turned })
    }

    fn state_by_event(&mut self, matrix: &Matrix<'a>, is_two_part: bool) -> Vec<Row<'a>> {
        let (states, leads_to_rows) = (matrix.states(), matrix.leads_to_rows());
        let is_note = |at: usize| {
            let is_named_so =
                matches!(super::headings::column(matrix.headings[at]), Column::Note | Column::Actor)
                    || lower_words(matrix.headings[at])
                        .iter()
                        .any(|word| word == "terminal" || word == "final");
            let has_gap =
                matrix.rows.iter().any(|(_, cells)| is_nothing(cells[at]) || states.is_staying(cells[at]));
            !leads_to_rows[at] && (is_named_so || !(has_gap || is_two_part))
        };
        let is_note = Vec::from_iter((0..matrix.headings.len()).map(is_note));
        let mut all = Vec::new();
        for (state, cells) in &matrix.rows {
            let (mut moves, mut stays) = (Vec::new(), Vec::new());
            for (at, &cell) in cells.iter().enumerate() {
                let (event, none) = (matrix.headings[at], &cell[..0]);
                let row = |cells: [&'a str; 6], is_forbidden| Row {
                    line: cell,
                    cells: cells.to_vec(),
                    is_forbidden,
                };
                if is_note[at] {
                    all.push(row([state, none, none, none, none, cell], false));
                    continue;
                }
                for entry in states.entries(cell, state) {
                    match entry {
                        Entry::Step { guard, to, action } => {
                            moves.push(row([state, event, guard, to, action, none], false))
                        }
                        Entry::Ignored => stays.push(row([state, event, none, none, none, none], false)),
                        Entry::Forbidden => all.push(row([state, event, none, none, none, none], true)),
                        Entry::End => all.push(row([state, none, none, cell, none, none], false)),
                        Entry::Unreadable => self.faults.push((cell, UNREADABLE)),
                    }
                }
            }
            all.push(mention(state));
            // A state that ignores every event has no way out.
            if !moves.is_empty() {
                all.extend(moves.into_iter().chain(stays));
            }
        }
        all
    }

    fn state_by_state(&mut self, matrix: &Matrix<'a>) -> Vec<Row<'a>> {
        let cells = || matrix.rows.iter().flat_map(|(_, cells)| cells);
        // An X allows a step, unless something else does.
        let is_cross = |cell: &str| plain(cell).eq_ignore_ascii_case("x");
        let has_ticks = cells().any(|cell| is_allowed(cell) == Some(true) || ["o", "O"].contains(cell));
        let states = matrix.states();
        let mut all = Vec::new();
        for (state, cells) in &matrix.rows {
            all.push(mention(state));
            let mut events = HashSet::new();
            let repeated =
                HashSet::<&str>::from_iter(cells.iter().copied().filter(|cell| !events.insert(*cell)));
            for (&heading, &cell) in matrix.headings.iter().zip(cells) {
                let (to, none, text) = (target_in(heading), &cell[..0], plain(cell));
                let mut add = |[event, to, note]: [&'a str; 3], is_forbidden| {
                    all.push(Row {
                        line: cell,
                        cells: vec![state, event, none, to, none, note],
                        is_forbidden,
                    });
                };
                let is_staying = key(state) == key(to);
                let is_note = !states.has(to) && super::headings::column(heading) == Column::Note;
                match is_allowed(cell) {
                    _ if is_note => add([none, none, cell], false),
                    _ if is_nothing(text.trim_end_matches('*')) || ["·", ".", "0"].contains(&&*text) => {}
                    _ if is_cross(cell) => add([none, to, none], has_ticks),
                    Some(false) if is_staying => {}
                    Some(allows) => add([none, to, cell], !allows),
                    None if matches!(&*key(cell), "terminal" | "final") => add([none, cell, none], false),
                    None if is_staying && states.is_staying(cell) => {}
                    None if ["o", "O", "1"].contains(&&*text) => add([none, to, none], false),
                    None if !text.contains(char::is_alphabetic) => {
                        self.faults.push((cell, "is neither a mark nor an event"))
                    }
                    // A word such as `admin` that stands in several cells of a row says who may, and is no event.
                    None if repeated.contains(cell) => add([none, to, cell], false),
                    None => add([cell, to, none], false),
                }
            }
        }
        all
    }
}

/// A row that says only that there is such a state.
fn mention(state: &str) -> Row<'_> {
    let mut cells = vec![&state[..0]; COLUMNS.len()];
    cells[0] = state;
    Row { line: state, cells, is_forbidden: false }
}
