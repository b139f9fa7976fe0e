//! The tables of steps that cannot happen, which stand beside a machine in any notation.

use std::collections::HashSet;

use super::tables::{grid_at, titles};
use super::topic::{self, Topic};
use super::{Found, Survey};
use crate::fsm::notation::grid::{Column, Grid};
use crate::fsm::notation::verdicts::title_forbids;
use crate::fsm::notation::words::lower_words;

/// Whether a table stands under a title such as "Invalid transitions", and does not judge its rows itself.
pub(super) fn is_titled_forbidden(text: &str, grid: &Grid) -> bool {
    grid.position(Column::Allowed).is_none()
        && !grid.is_matrix
        && titles(text, grid.range(text).start).into_iter().find_map(title_forbids) == Some(true)
}

impl Found {
    pub(in crate::fsm::notation) fn forbidding_grids<'a>(&self, text: &'a str) -> Vec<Grid<'a>> {
        let mut grids =
            Vec::from_iter(self.forbidding_tables.iter().filter_map(|range| grid_at(text, range)));
        for row in grids.iter_mut().filter(|grid| !grid.is_matrix).flat_map(|grid| &mut grid.rows) {
            row.is_forbidden = true;
        }
        grids
    }
}

impl Survey {
    /// Gives each such table to the machine above it or the one below it, whichever has more of its words.
    pub(super) fn share_out_forbidding_tables(&mut self, text: &str) {
        if self.forbidding_tables.is_empty() {
            return;
        }
        let words_of = |found: &Found| {
            let ranges = [&found.range].into_iter().chain(&found.sequels);
            HashSet::<String>::from_iter(ranges.flat_map(|range| lower_words(&text[range.clone()])))
        };
        let words = Vec::from_iter(self.machines.iter().map(words_of));
        for range in std::mem::take(&mut self.forbidding_tables) {
            let Some(grid) = grid_at(text, &range) else { continue };
            let ends =
                grid.rows.iter().flat_map(|row| [Column::From, Column::To].map(|end| grid.cell_of(row, end)));
            let mut named = Vec::from_iter(ends.flat_map(lower_words));
            named.retain(|word| !["any", "state", "to", "from"].contains(&&**word));
            let shared =
                |position: usize| named.iter().filter(|word| words[position].contains(*word)).count();
            let next = self.machines.partition_point(|machine| machine.range.start < range.start);
            // Of two that are as good, the last one wins, which is the one above.
            let neighbours = (next.saturating_sub(1)..self.machines.len().min(next + 1)).rev();
            match neighbours.max_by_key(|&position| shared(position)) {
                Some(position) if 3 * shared(position) >= named.len() => {
                    self.machines[position].forbidding_tables.push(range);
                }
                _ if topic::of_block(text, range) >= Topic::Machine => {
                    let message =
                        "this table forbids steps of a machine that is not beside it, and is not checked";
                    self.add_unread_table(text, grid.head.line, message, "Put it after its machine.", false);
                }
                _ => {}
            }
        }
    }
}
