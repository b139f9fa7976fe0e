//! Whether a table is a state machine, and whether two tables are parts of one.

use std::collections::HashSet;

use super::cell::{Cell, cell};
use super::grid::{Column, Grid, Row, plain};
use super::words::lower_words;
use crate::fsm::state_words::{ending, sounds_like_state};

/// What the text around a table says that it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Setting {
    Other,
    SpeaksOfStates,
    /// Its heading or lead-in says "state machine", or the like.
    SaysMachine,
    /// It has a declaration, or is all of an input that was given as a machine.
    Given,
}

impl Grid<'_> {
    fn cells(&self, column: Column) -> impl Iterator<Item = Cell> {
        let at = self.position(column);
        self.rows
            .iter()
            .filter(|row| !row.is_forbidden)
            .filter_map(move |row| Some(cell(row.cells.get(at?)?)))
    }

    pub(super) fn states_under(&self, column: Column) -> HashSet<String> {
        let states = self
            .cells(column)
            .flat_map(|cell| if let Cell::States(states) = cell { states } else { Vec::new() });
        states.map(|(state, _)| state).collect()
    }

    /// The states under From, and those under To.
    fn ends(&self) -> [HashSet<String>; 2] {
        [Column::From, Column::To].map(|column| self.states_under(column))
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

    /// Whether it has rows, and each says that a step cannot happen.
    pub(super) fn only_forbids(&self) -> bool {
        let says_nothing = |row: &Row| self.is_matrix && row.cells[1..].iter().all(|cell| cell.is_empty());
        self.rows.iter().any(|row| row.is_forbidden)
            && self.rows.iter().all(|row| row.is_forbidden || says_nothing(row))
    }

    fn has_cause(&self) -> bool {
        [Column::Event, Column::Guard].iter().any(|&column| {
            self.position(column).is_some()
                && (!self.is_matrix || self.rows.iter().any(|row| !self.cell_of(row, column).is_empty()))
        })
    }

    /// Whether it says how parts are connected, as `From | To | Via` does.
    fn is_wiring(&self) -> bool {
        let heading = lower_words(self.cell_of(&self.head, Column::Event));
        let says_wired =
            |row: &Row| row.cells.iter().any(|cell| plain(cell).to_lowercase().ends_with("wired"));
        !self.names_states() && !self.is_matrix && (heading == ["via"] || self.rows.iter().any(says_wired))
    }

    /// Tables of renamed files and of figures have such headings too, so in a document the rows must also chain.
    /// Those of messages between services chain as well, so it or the text above must speak of states.
    pub(super) fn is_machine(&self, setting: Setting) -> bool {
        let (has_cause, names_states) = (self.has_cause(), self.names_states());
        let says_machine = setting >= Setting::SaysMachine;
        if !self.has_both_ends() || !(has_cause || names_states || setting >= Setting::SpeaksOfStates) {
            return false;
        }
        let [from, to] = self.ends();
        let chains = 3 * to.intersection(&from).count() >= to.len().max(1);
        if setting == Setting::Given {
            return has_cause || names_states || chains || self.is_matrix;
        }
        // "Command | Result | Status" is a table of test results, whose last column has few different words.
        if self.position(Column::From) > self.position(Column::To) && from.len() <= 3 {
            return false;
        }
        let all = Vec::from_iter(from.union(&to));
        let is_name = |state: &&&String| {
            let is_file = state.rsplit_once('.').is_some_and(|(_, ending)| {
                !ending.is_empty() && !ending.contains(' ') && (ending.len() <= 4 || !has_cause)
            });
            state.split(' ').count() <= 5
                && !state.contains('→')
                && !state.contains("->")
                && (names_states || (!is_file && state.contains(char::is_alphabetic)))
        };
        let sound_like_states = 3 * all.iter().filter(|name| sounds_like_state(name)).count() > all.len();
        let is_of_states = if self.is_wiring() {
            sound_like_states && setting >= Setting::SpeaksOfStates
        } else if has_cause && !self.is_matrix {
            sound_like_states || setting >= Setting::SpeaksOfStates
        } else {
            says_machine || (sound_like_states && setting >= Setting::SpeaksOfStates)
        };
        let are_states = !to.is_disjoint(&from)
            || (from.len() == 1 && to.iter().all(|state| state.split(' ').count() <= 2));
        let is_usual = (names_states && has_cause && are_states)
            || ((says_machine || (has_cause && is_of_states)) && sound_like_states && !to.is_disjoint(&from));
        (is_usual || (chains && (has_cause || from.len() > 1) && (names_states || is_of_states)))
            && 4 * all.iter().filter(is_name).count() > 3 * all.len()
    }

    /// Whether its rows are only some of a machine's. `is_called_so` says that its title speaks of added or
    /// changed transitions.
    pub(super) fn is_fragment(&self, is_called_so: bool) -> bool {
        let [from, to] = self.ends();
        let has_start_or_any =
            self.cells(Column::From).any(|cell| matches!(cell, Cell::Any(..) | Cell::Edge | Cell::Nothing));
        let steps = self.cells(Column::To).filter(|cell| matches!(cell, Cell::States(_))).count();
        let never_entered = from.difference(&to).count();
        if is_called_so {
            return steps <= 3
                || never_entered > 1
                || to.difference(&from).any(|leaf| ending(leaf).is_none());
        }
        // A machine has one state that nothing leads to, or two if it has that fault.
        !has_start_or_any
            && ((steps == 1 && to.len() == 1) || (never_entered > 2 && 2 * never_entered > from.len()))
    }
}
