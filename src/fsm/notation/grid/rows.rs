//! What the lines of a table are to each other, and which rows are marked as forbidden.

use std::collections::HashSet;

use super::layout::Line;
use super::{Column, Grid, Row, plain};
use crate::fsm::notation::cell::{Cell, cell};
use crate::fsm::notation::verdicts::{
    Forbids, answer, is_allowed, is_refusal, note_forbids, target_forbids, title_forbids,
};

fn is_struck(cell: &str) -> bool {
    let inner = cell.trim_matches(['*', '`']).strip_prefix("~~").and_then(|rest| rest.strip_suffix("~~"));
    inner.is_some_and(|inner| !inner.contains("~~"))
        || ["<s>", "<del>"].iter().any(|tag| cell.starts_with(tag) && cell.ends_with('>'))
}

impl<'a> Grid<'a> {
    pub(super) fn add_rows(&mut self, body: Vec<Line<'a>>) {
        // With a rule after each row, a row may take several lines.
        let has_rules_between = body.iter().filter(|line| matches!(line, Line::Rule)).count() > 2;
        let (mut is_forbidden, mut follows_row) = (false, false);
        let mut title_above = None;
        for line in body {
            let mut row = match line {
                Line::Row(row) => row,
                Line::Text(words) => {
                    is_forbidden =
                        title_forbids(words).unwrap_or(is_forbidden && !words.starts_with(['#', '*']));
                    continue;
                }
                Line::Rule => {
                    follows_row = false;
                    continue;
                }
            };
            self.last_line = row.line;
            let is_continuation = std::mem::replace(&mut follows_row, true) && has_rules_between;
            if row.cells == self.head.cells || (is_continuation && self.take_as_continuation(&row)) {
                continue;
            }
            if let Some(title) = self.sub_heading(&row) {
                is_forbidden = title_forbids(title).unwrap_or(false);
                title_above = Some(title);
                continue;
            }
            // A sub-heading may be the state of the rows under it.
            if let (Some(title), Some(first)) = (title_above.take(), row.cells.first_mut())
                && first.is_empty()
            {
                *first = title;
            }
            self.rows.push(Row { is_forbidden, ..row });
        }
    }

    /// An empty cell under From repeats the one above.
    pub(super) fn fill_down(&mut self, from: usize) {
        let mut above = None;
        for state in self.rows.iter_mut().filter_map(|row| row.cells.get_mut(from)) {
            if state.is_empty() {
                *state = above.unwrap_or(state);
            }
            above = Some(*state);
        }
    }

    /// The title of a row that only heads the rows under it.
    fn sub_heading(&self, row: &Row<'a>) -> Option<&'a str> {
        let (title, others) = row.cells.split_first()?;
        let is_emphasised =
            title.starts_with(['*', '_']) && title.ends_with(['*', '_', ':']) && title.len() > 2;
        let is_title = is_emphasised
            || title.starts_with("**")
            || title.ends_with(':')
            || title.starts_with("--")
            || (others.is_empty() && title.contains(' '));
        // A bold name with a remark, such as "(terminal)", says something of a state.
        let has_remark = matches!(cell(title), Cell::States(states) if states.iter().any(|(_, remark)| remark == "terminal" || remark == "final"));
        if others.iter().all(|cell| cell.is_empty()) && is_title && !has_remark { Some(title) } else { None }
    }

    /// Tells whether a line only goes on with the cells of the row above. That loses nothing but in a note.
    fn take_as_continuation(&mut self, row: &Row<'a>) -> bool {
        if ![Column::From, Column::To].iter().all(|&end| self.cell_of(row, end).is_empty())
            || row.cells.first().is_some_and(|first| !first.is_empty())
        {
            return false;
        }
        let is_lost = |(cell, column): (&&str, &Column)| {
            !cell.is_empty()
                && (cell.contains(['=', '+'])
                    || !matches!(column, Column::Note | Column::Actor | Column::Unknown))
        };
        if row.cells.iter().zip(&self.columns).any(is_lost) {
            self.faults.push((row.line, "goes on with the cells of the row above"));
        }
        true
    }

    /// Marks the rows that are forbidden, and adds one for each cell with states that may not come next.
    pub(super) fn mark_forbidden_rows(&mut self) {
        let written = std::mem::take(&mut self.rows);
        let has_targets = self.position(Column::To).is_some();
        if let (false, Some(at)) = (has_targets, self.position(Column::Forbidden)) {
            self.columns[at] = Column::To;
            self.rows = written.into_iter().map(|row| Row { is_forbidden: true, ..row }).collect();
            return;
        }
        let Some(to) = self.position(Column::To) else {
            self.rows = written;
            return;
        };
        let sources =
            HashSet::<String>::from_iter(written.iter().map(|row| plain(self.cell_of(row, Column::From))));
        let leads_to_state = |row: &&Row<'a>| target_forbids(self.cell_of(row, Column::To)) == Forbids::No;
        let working_events = HashSet::<String>::from_iter(
            written.iter().filter(leads_to_state).map(|row| plain(self.cell_of(row, Column::Event))),
        );
        for mut row in written {
            let [from, event, target] =
                [Column::From, Column::Event, Column::To].map(|column| plain(self.cell_of(&row, column)));
            let has_no_target = match target_forbids(self.cell_of(&row, Column::To)) {
                _ if sources.contains(&target) => false,
                // `invalid` is a state, unless it is written unlike one, or its event works in another state.
                Forbids::Maybe => {
                    !is_written_alike(&from, &target)
                        || (!event.is_empty()
                            && working_events.contains(&event)
                            && row.cells.len() > 2
                            && self.cell_of(&row, Column::Guard).len() <= 3)
                }
                forbids => forbids == Forbids::Yes,
            };
            if has_no_target {
                row.cells[to] = &row.line[..0];
            }
            row.is_forbidden |= has_no_target || self.is_marked_forbidden(&row);
            let mut listed = self.cells_of(&row, Column::Forbidden);
            listed.retain(|states| {
                answer(states).is_none() && matches!(cell(states), Cell::States(_) | Cell::Any(..))
            });
            for states in listed {
                let mut cells = vec![&states[..0]; self.columns.len()];
                cells[to] = states;
                cells[self.position(Column::From).unwrap_or_default()] = self.cell_of(&row, Column::From);
                self.rows.push(Row { line: states, cells, is_forbidden: true });
            }
            self.rows.push(row);
        }
    }

    fn is_marked_forbidden(&self, row: &Row<'a>) -> bool {
        let target = self.cell_of(row, Column::To);
        let stays = matches!(cell(target), Cell::Empty | Cell::Nothing);
        row.cells.iter().zip(&self.columns).any(|(&text, column)| match column {
            Column::From | Column::Event | Column::To => is_struck(text),
            Column::Allowed => is_allowed(text) == Some(false),
            Column::Forbidden => answer(text) == Some(true),
            Column::Guard => note_forbids(text) && (stays || text.contains(' ')),
            _ => {
                note_forbids(text) && !is_outcome(text, target)
                    || (stays && (is_refusal(text) || target_forbids(text) != Forbids::No))
            }
        })
    }
}

/// A note "Forbidden" beside a next state such as `Error403` tells what that state shows.
fn is_outcome(note: &str, target: &str) -> bool {
    let [note, target] = [note, target].map(str::to_lowercase);
    note.contains("forbidden")
        && ["forbidden", "403", "error", "denied"].iter().any(|word| target.contains(word))
}

/// Whether two names are both in capitals, both capitalised, or both in lower case.
pub(super) fn is_written_alike(one: &str, other: &str) -> bool {
    let style = |name: &str| (name.starts_with(char::is_lowercase), name.contains(char::is_lowercase));
    style(one) == style(other)
        || (one.chars().filter(|mark| mark.is_alphabetic()).count() == 1 && style(one).0 == style(other).0)
}
