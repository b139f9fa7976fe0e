//! The tables that are state machines.

use std::ops::Range;

use super::Survey;
use super::forbidding_tables::is_titled_forbidden;
use super::topic::{self, Topic, heading_level, is_fence};
use super::unread_tables::{has_arrows_in_notes, why_unread};
use crate::fsm::details::Notation;
use crate::fsm::notation::grid::{Column, Grid, is_rule, plain};
use crate::fsm::notation::table_detection::Setting;
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, lower_words, outside_comments, place};
use crate::fsm::state_words::is_listed;
use crate::source::ParseError;
use crate::util::first_load::needs_whole_module;
use crate::util::wording::{listed, quoted};

/// How far above a table the words are looked for that say what it is about.
const LEAD_BYTES: usize = 600;
/// With no more text than this around it, a table is what its input is about.
const MAX_BYTES_AROUND: usize = 600;
const TOPICS: &str = "state states status statuses transition transitions machine fsm lifecycle phase phases stage \
    stages mode modes workflow groundcheck";
const TABLE_HELP: &str =
    "A transition table has a row for each transition, under State, Event and Next State.";

/// The lines of a block, without the marks of a quotation.
fn table_lines(text: &str) -> Vec<&str> {
    let quote_length = |line: &str| {
        let margin = &line[..line.len() - line.trim_start_matches(['>', ' ']).len()];
        margin.rfind('>').map_or(0, |at| at + 1)
    };
    lines(text).map(|line| &line[quote_length(line)..]).collect()
}

/// The table that was found at a place.
pub(super) fn grid_at<'a>(text: &'a str, range: &Range<usize>) -> Option<Grid<'a>> {
    needs_whole_module();
    let lines = table_lines(&text[range.clone()]);
    // With no row, a table still has the line that follows its headings.
    Grid::at(&lines).or_else(|| Grid::at(&[lines.first()?, "---"])).map(|(grid, _)| grid)
}

fn above(text: &str, start: usize) -> &str {
    &text[text.floor_char_boundary(start.saturating_sub(LEAD_BYTES))..start]
}

/// The lines that may name the table that starts at a place, nearest first: its lead-in, and its heading.
pub(super) fn titles(text: &str, start: usize) -> Vec<&str> {
    let mut titles = Vec::new();
    let has_words =
        |line: &&str| line.contains(char::is_alphabetic) && !is_fence(line) && !line.contains("<!--");
    for line in above(text, start).lines().rev().map(str::trim).filter(has_words) {
        let is_heading = heading_level(line).is_some();
        let is_label =
            line.trim_end_matches(['*', '_']).ends_with(':') || line.ends_with("**") || !line.ends_with('.');
        if line.contains('|') {
            break;
        } else if is_heading || (is_label && titles.is_empty() && line.split_whitespace().count() <= 10) {
            titles.push(line);
        }
        if is_heading {
            break;
        }
    }
    titles
}

pub(super) fn is_whole_input(text: &str, table: &Range<usize>) -> bool {
    // A conversion may put many declarations beside its table, and more than these bytes need not be looked at.
    let near =
        |start: usize, end: usize| &text[text.floor_char_boundary(start)..text.floor_char_boundary(end)];
    let around = [
        near(table.start.saturating_sub(LEAD_BYTES * 4), table.start),
        near(table.end, table.end + LEAD_BYTES * 4),
    ];
    around.into_iter().flat_map(outside_comments).map(|part| part.trim().len()).sum::<usize>()
        <= MAX_BYTES_AROUND
}

fn setting(text: &str, table: Range<usize>, is_named: bool) -> Setting {
    if is_named && is_whole_input(text, &table) {
        return Setting::Given;
    }
    match topic::of_block(text, table.clone()) {
        Topic::Declared => Setting::Given,
        Topic::Machine => Setting::SaysMachine,
        Topic::Hinted => Setting::SpeaksOfStates,
        Topic::Other if lower_words(above(text, table.start)).iter().any(|word| is_listed(word, TOPICS)) => {
            Setting::SpeaksOfStates
        }
        Topic::Other => Setting::Other,
    }
}

impl Survey {
    pub(super) fn tables(&mut self, text: &str, block: Range<usize>, is_named: bool) {
        let all = table_lines(&text[block]);
        let mut next = 0;
        while next < all.len() {
            let Some((grid, length)) = Grid::at(&all[next..]) else {
                self.note_table_in_markup(text, all[next]);
                self.note_row_apart(text, all[next]);
                next += 1;
                continue;
            };
            let is_taken = self.table(text, &grid, is_named);
            if is_taken {
                self.note_undivided_rows(text, &grid, &all[next..all.len().min(next + length + 1)]);
            } else if !all.get(next + 1).is_some_and(|line| is_rule(line)) {
                self.note_row_apart(text, all[next]);
            }
            // A title that has a pipe or a tab in it may stand right above the headings.
            let has_title = !is_taken
                && all.get(next + 1).is_some_and(|line| {
                    Grid::at(&[line, line]).is_some_and(|(below, _)| below.has_both_ends())
                });
            next += if has_title { 1 } else { length };
        }
    }

    /// Takes a table as a machine or as its forbidden steps, and tells whether it is either.
    fn table(&mut self, text: &str, grid: &Grid, is_named: bool) -> bool {
        let range = grid.range(text);
        let has_steps = grid.position(Column::From).is_some()
            && grid.position(Column::To).or(grid.position(Column::Event)).is_some();
        if has_steps && (grid.only_forbids() || is_titled_forbidden(text, grid)) {
            self.forbidding_tables.push(range);
            return true;
        }
        if grid.has_both_ends() {
            let setting = setting(text, range.clone(), is_named);
            let is_machine = grid.is_machine(setting);
            // A matrix whose cells are prose is no damaged machine, and so does not rule out a pass.
            if is_machine && !(grid.is_matrix && !grid.faults.is_empty() && setting != Setting::Given) {
                self.add(Notation::Table, range);
                return true;
            }
            if let Some(reason) = why_unread(grid, setting, is_machine) {
                self.add_unread_table(
                    text,
                    grid.head.line,
                    &format!("this table {reason}"),
                    TABLE_HELP,
                    false,
                );
            }
        } else if has_arrows_in_notes(grid) && setting(text, range.clone(), is_named) >= Setting::SaysMachine
        {
            self.add_unread(Unread {
                span: range.into(),
                message: "this table looks like a state machine, and has no column for the next state"
                    .to_owned(),
                help: TABLE_HELP.to_owned(),
                rules_out_pass: false,
            });
        }
        if is_named {
            self.other.get_or_insert_with(|| no_transitions(text, grid));
        }
        false
    }
}

fn no_transitions(text: &str, grid: &Grid) -> ParseError {
    let headings = listed(grid.head.cells.iter().map(|heading| quoted(&plain(heading))), "and");
    let lack = match (grid.position(Column::From), grid.position(Column::To)) {
        (None, _) => "no column has the state before",
        (_, None) => "no column has the next state",
        _ => "it has no events, and its rows do not lead to each other",
    };
    ParseError::new(
        place(text, grid.head.line),
        format!("the table of {headings} is not a state machine: {lack}"),
        TABLE_HELP,
    )
}
