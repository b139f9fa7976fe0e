//! Whether a table is a state machine, and whether two tables are parts of one.

use std::collections::HashSet;

use super::cell::{Cell, cell};
use super::grid::{Column, Grid, plain};
use super::words::{is_among, lower_words};
use crate::fsm::state_words::sounds_like_state;

/// Words by which the text above a table says that it is about states.
const TOPICS: &[&str] = &[
    "state", "states", "status", "statuses", "transition", "transitions", "machine", "fsm", "lifecycle",
    "phase", "phases", "stage", "stages", "mode", "modes", "workflow", "groundcheck",
];

impl Grid<'_> {
    fn cells(&self, column: Column) -> impl Iterator<Item = Cell> {
        let at = self.position(column);
        self.rows.iter().filter_map(move |row| Some(cell(row.cells.get(at?)?)))
    }

    /// The states under From, and those under To.
    fn ends(&self) -> [HashSet<String>; 2] {
        [Column::From, Column::To].map(|column| {
            let states = self
                .cells(column)
                .flat_map(|cell| if let Cell::States(states) = cell { states } else { Vec::new() });
            states.map(|(state, _)| state).collect()
        })
    }

    /// Whether a later table goes on where this one leaves off, as one of errors does after that of the main course.
    pub(super) fn is_continued_by(&self, later: &Self) -> bool {
        let ([from, to], [later_from, later_to]) = (self.ends(), later.ends());
        let causes = |grid: &Self| {
            let columns = [Column::From, Column::Event, Column::Guard].map(|column| grid.position(column));
            let cause =
                |cells: &[&str]| columns.map(|at| at.and_then(|at| cells.get(at)).map(|cell| plain(cell)));
            HashSet::<_>::from_iter(grid.rows.iter().map(|row| cause(&row.cells)))
        };
        let leads_on = to.difference(&from).any(|state| later_from.contains(state))
            || later_to
                .difference(&later_from)
                .any(|state| from.contains(state) && !to.is_disjoint(&later_from));
        // Two machines each have their own first state, and a changed one repeats rows of the old.
        let first = self.cells(Column::From).next();
        self.columns == later.columns
            && leads_on
            && (first != later.cells(Column::From).next() || later_from.is_subset(&(&from | &to)))
            && causes(self).is_disjoint(&causes(later))
    }

    pub(super) fn has_both_ends(&self) -> bool {
        self.position(Column::From).is_some() && self.position(Column::To).is_some()
    }

    /// Tables of renamed files and of figures have such headings too, so in a document the rows must also chain.
    /// Those of messages between services chain as well, so it or the text `above` must speak of states.
    pub(super) fn is_machine(&self, is_named: bool, above: &str) -> bool {
        let has_cause = self.position(Column::Event).or(self.position(Column::Guard)).is_some();
        if !self.has_both_ends() || !(has_cause || self.names_states() || is_named) {
            return false;
        }
        let [from, to] = self.ends();
        // "Command | Result | Status" is a table of test results, whose last column has few different words.
        if self.position(Column::From) > self.position(Column::To) && from.len() <= 3 && !is_named {
            return false;
        }
        let is_name = |state: &String| {
            let is_file = state.rsplit_once('.').is_some_and(|(_, ending)| (1..=4).contains(&ending.len()));
            state.split(' ').count() <= 5
                && (self.names_states() || (!is_file && state.contains(char::is_alphabetic)))
        };
        let chains = 3 * to.intersection(&from).count() >= to.len().max(1);
        let are_states = !to.is_disjoint(&from) || to.iter().all(|state| state.split(' ').count() <= 2);
        let is_usual = self.names_states() && self.position(Column::Event).is_some() && are_states;
        let names = from.union(&to).filter(|state| is_name(state)).count();
        let is_of_states = || {
            self.names_states()
                || 3 * from.union(&to).filter(|name| sounds_like_state(name)).count()
                    > from.union(&to).count()
                || lower_words(above).iter().any(|word| is_among(word, TOPICS))
        };
        let is_like = (is_usual || (chains && (has_cause || from.len() > 1) && is_of_states()))
            && 4 * names > 3 * from.union(&to).count();
        is_like || (is_named && (has_cause || self.names_states() || chains))
    }
}
