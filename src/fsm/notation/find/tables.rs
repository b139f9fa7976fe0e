//! The tables that are state machines.

use std::ops::Range;

use super::Survey;
use crate::fsm::details::Notation;
use crate::fsm::notation::grid::{Column, Grid, plain};
use crate::fsm::notation::words::{lines, place};
use crate::source::ParseError;
use crate::util::wording::{listed, quoted};

/// How far above a table the words are looked for that say what it is about.
const LEAD_BYTES: usize = 600;

pub(super) fn table_lines(text: &str) -> Vec<&str> {
    lines(text).map(|line| line.trim_start_matches(['>', ' '])).collect()
}

impl Survey {
    pub(super) fn tables(&mut self, text: &str, block: Range<usize>, is_named: bool) {
        let all = table_lines(&text[block]);
        let mut next = 0;
        while next < all.len() {
            let Some((grid, length)) = Grid::at(&all[next..]) else {
                next += 1;
                continue;
            };
            let start = grid.range(text).start;
            let above = &text[text.floor_char_boundary(start.saturating_sub(LEAD_BYTES))..start];
            let is_machine = grid.is_machine(is_named, above);
            if is_machine {
                self.add(Notation::Table, grid.range(text));
            } else if is_named {
                self.other.get_or_insert_with(|| no_transitions(text, &grid));
            }
            // A title that has a pipe or a tab in it may stand right above the headings.
            let has_title = !is_machine
                && all.get(next + 1).is_some_and(|line| {
                    Grid::at(&[line, line]).is_some_and(|(below, _)| below.has_both_ends())
                });
            next += if has_title { 1 } else { length };
        }
    }
}

fn no_transitions(text: &str, grid: &Grid) -> ParseError {
    let headings = listed(grid.head.cells.iter().map(|heading| quoted(&plain(heading))), "and");
    let lack = match (grid.position(Column::From), grid.position(Column::To)) {
        (None, _) => "no column has the state before",
        (_, None) => "no column has the next state",
        _ => "it has no events, and its rows do not lead to each other",
    };
    let help = "A transition table has a row for each transition, under State, Event and Next State.";
    ParseError::new(
        place(text, grid.head.line),
        format!("the table of {headings} is not a state machine: {lack}"),
        help,
    )
}
