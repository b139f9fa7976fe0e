//! The rows and columns with what a state does when it is entered or left.

use std::collections::HashMap;

use super::Table;
use crate::fsm::notation::action::Action;
use crate::fsm::notation::cell::{Cell, cell};
use crate::fsm::notation::chart::NodeId;
use crate::fsm::notation::descriptions::{is_entry, is_exit};
use crate::fsm::notation::grid::{Column, plain};
use crate::fsm::notation::label::{Label, is_nothing};
use crate::fsm::notation::remarks::inferred;
use crate::fsm::notation::words::place;
use crate::util::sort::Sort;
use crate::util::wording::quoted;

impl<'a> Table<'a> {
    /// Takes a row whose event is `entry` or `exit` as what its states then do, and tells whether it is one.
    pub(super) fn add_entry_or_exit(&mut self, label: &Label, states: &[NodeId]) -> bool {
        let event = label.event.as_deref().unwrap_or_default();
        let has_update = label.actions.iter().any(|action| action.update.is_some());
        if !(is_entry(event) || is_exit(event)) || !has_update || label.guard.is_some() || states.is_empty() {
            return false;
        }
        for &id in states {
            let node = &mut self.chart.nodes[id];
            let actions = if is_entry(event) { &mut node.entry } else { &mut node.exit };
            actions.extend(label.actions.iter().cloned());
        }
        true
    }

    pub(super) fn add_entry_and_exit_columns(&mut self) {
        let grid = self.grid;
        for at in (0..grid.columns.len()).filter(|&at| grid.columns[at] == Column::EntryOrExit) {
            let heading = grid.head.cells[at];
            let lower = heading.to_lowercase();
            let (is_entry, is_exit) = (lower.contains("ent"), lower.contains("exit"));
            // Entry actions that follow the next state are those of that state.
            let is_of_target = is_entry && grid.position(Column::To).is_some_and(|to| to < at);
            let owner = if is_of_target { Column::To } else { Column::From };
            let actions = |cell: &str| Action::list(&plain(cell), place(self.text, cell).into());
            let cells = if is_entry != is_exit { self.cell_of_each_state(at, owner) } else { None };
            let Some(cells) = cells else {
                let all = grid.rows.iter().filter_map(|row| row.cells.get(at));
                self.chart.loose_actions.extend(all.flat_map(|cell| actions(cell)));
                continue;
            };
            let mut has_update = false;
            for (id, cell) in cells {
                let node = &mut self.chart.nodes[id];
                let own = if is_entry { &mut node.entry } else { &mut node.exit };
                own.extend(actions(cell).into_iter().map(|action| Action { is_aside: true, ..action }));
                has_update |= own.iter().any(|action| action.update.is_some());
            }
            if has_update {
                let state = quoted(&plain(grid.cell_of(&grid.head, owner)));
                let message = format!(
                    "what stands under {} is taken to be done by the state under {state}",
                    quoted(&plain(heading))
                );
                let help = "To say it yourself, give the state a row with the event `entry` or `exit`.";
                self.chart.remarks.push(inferred(place(self.text, heading).into(), message, help));
            }
        }
    }

    /// What a column has for each state under `owner`. `None` if two rows disagree, so that it is not the state's.
    fn cell_of_each_state(&self, at: usize, owner: Column) -> Option<Vec<(NodeId, &'a str)>> {
        let mut cells = HashMap::<NodeId, &str>::new();
        for row in self.grid.rows.iter().filter(|row| !row.is_forbidden) {
            let text = row.cells.get(at).copied().unwrap_or(&row.line[..0]);
            // An empty cell repeats the one above, and a dash says that there is nothing.
            if text.is_empty() && owner == Column::From {
                continue;
            }
            let states = match cell(self.grid.cell_of(row, owner)) {
                Cell::States(states) => states,
                _ if is_nothing(text) => continue,
                _ => return None,
            };
            for (state, _) in states {
                let known = *cells.entry(*self.ids.get(&state)?).or_insert(text);
                if plain(known) != plain(text) && !(is_nothing(known) && is_nothing(text)) {
                    return None;
                }
            }
        }
        let mut cells = Vec::from_iter(cells);
        cells.order_by_key(|&(id, _)| id);
        Some(cells)
    }
}
