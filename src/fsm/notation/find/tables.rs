//! The tables that are state machines.

use std::ops::Range;

use super::Survey;
use super::forbidding_tables::is_titled_forbidden;
use super::topic::{self, Topic, heading_level, is_fence};
use crate::fsm::details::Notation;
use crate::fsm::notation::grid::{Column, Grid, is_rule, plain};
use crate::fsm::notation::table_detection::Setting;
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, lower_words, outside_comments, place};
use crate::fsm::state_words::{is_listed, sounds_like_state};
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

fn is_whole_input(text: &str, table: &Range<usize>) -> bool {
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
                next += 1;
                continue;
            };
            let has_rule = all.get(next + 1).is_some_and(|line| is_rule(line));
            let is_taken = self.table(text, &grid, has_rule, is_named);
            // A title that has a pipe or a tab in it may stand right above the headings.
            let has_title = !is_taken
                && all.get(next + 1).is_some_and(|line| {
                    Grid::at(&[line, line]).is_some_and(|(below, _)| below.has_both_ends())
                });
            next += if has_title { 1 } else { length };
        }
    }

    /// Takes a table as a machine or as its forbidden steps, and tells whether it is either.
    fn table(&mut self, text: &str, grid: &Grid, has_rule: bool, is_named: bool) -> bool {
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
        } else if !has_rule && self.follows_its_table(text, grid) {
            let message = "these rows stand apart from the table of their machine, and are not read";
            self.add_unread_table(text, grid.head.line, message, "Move them into that table.", true);
        }
        if is_named {
            self.other.get_or_insert_with(|| no_transitions(text, grid));
        }
        false
    }

    pub(super) fn add_unread_table(
        &mut self,
        text: &str,
        line: &str,
        message: &str,
        help: &str,
        rules_out_pass: bool,
    ) {
        let span = place(text, line).into();
        self.add_unread(Unread { span, message: message.to_owned(), help: help.to_owned(), rules_out_pass });
    }

    /// Whether rows without headings are like those of the last machine, and start with one of its states.
    fn follows_its_table(&self, text: &str, rows: &Grid) -> bool {
        const MAX_DISTANCE: usize = 4000;
        let Some(last) = self.machines.last().filter(|last| last.notation == Notation::Table) else {
            return false;
        };
        let end = text.floor_char_boundary(last.range.end.min(last.range.start + MAX_DISTANCE));
        let table = &text[last.range.start..end];
        let first = rows.head.cells[0];
        rows.range(text).start < last.range.end + MAX_DISTANCE
            && first.contains(char::is_alphabetic)
            && lines(table)
                .next()
                .is_some_and(|head| head.matches('|').count() == rows.head.line.matches('|').count())
            && table.split(['|', '\n']).any(|cell| cell.trim() == first)
    }

    /// Notes a transition table that is written in HTML, or as a directive of reStructuredText.
    fn note_table_in_markup(&mut self, text: &str, line: &str) {
        let line = line.trim();
        if !["<table", ".. list-table::", ".. csv-table::"].iter().any(|opening| line.starts_with(opening)) {
            return;
        }
        let start = place(text, line).start;
        let words = lower_words(&text[start..text.floor_char_boundary(start + LEAD_BYTES / 2)]);
        let has = |list: &str| words.iter().any(|word| is_listed(word, list));
        if has("from current")
            && has("to next")
            && has("state event trigger")
            && topic::of_block(text, start..start) >= Topic::Hinted
        {
            let message = "this table looks like a state machine, and its markup is not read";
            self.add_unread_table(text, line, message, "Write it with `|` between its cells.", false);
        }
    }

    /// A table with only some of a machine's transitions would seem full of dead ends.
    pub(super) fn leave_out_fragments(&mut self, text: &str, is_named: bool) {
        for machine in std::mem::take(&mut self.machines) {
            let is_meant = !machine.comments.is_empty() || (is_named && is_whole_input(text, &machine.range));
            let grid =
                if machine.notation == Notation::Table && !is_meant { machine.grid(text) } else { None };
            let is_called_so = || titles(text, machine.range.start).into_iter().any(names_a_change);
            match grid {
                Some(grid) if grid.is_fragment(is_called_so()) => {
                    let message =
                        "this table seems to have only some of a machine's transitions, and is not checked";
                    let help = "Give the whole machine. If this is all of it, declare `<!-- groundcheck: init STATE -->`.";
                    self.add_unread_table(text, grid.head.line, message, help, false);
                }
                _ => self.machines.push(machine),
            }
        }
    }
}

/// Whether a title is like "New transitions", "Transitions to add" or "Changes to the state machine".
fn names_a_change(title: &str) -> bool {
    let words = lower_words(title);
    let has = |list: &str| words.iter().any(|word| is_listed(word, list));
    let is_new =
        has("new") && !has("machine table diagram model") && has("transitions transition rows edges");
    is_new
        || has("added adds add additional additions changed modified affected extra excerpt delta relevant")
        || words.windows(2).any(|pair| pair[0] == "changes" && pair[1] == "to")
        || words.windows(2).any(|pair| is_listed(&pair[0], "transition machine") && pair[1] == "changes")
}

/// Why a table that looks like a machine is not read. `None` if it does not look like one.
fn why_unread(grid: &Grid, setting: Setting, is_machine: bool) -> Option<String> {
    if let (true, Some((part, fault))) = (is_machine, grid.faults.first()) {
        return Some(format!("looks like a state machine, and is not read: {} {fault}", quoted(part)));
    }
    let sources = grid.states_under(Column::From);
    let are_states =
        2 * sources.iter().filter(|name| name.len() < 40 && sounds_like_state(name)).count() > sources.len();
    if setting >= Setting::SaysMachine && are_states {
        return Some(
            "looks like a state machine, and is not read: its rows do not lead to each other".to_owned(),
        );
    }
    None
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
