//! The tables, and the rows, that look like those of a machine and are not read.

use super::Survey;
use super::tables::{is_whole_input, titles};
use super::topic::{self, Topic};
use crate::fsm::details::Notation;
use crate::fsm::notation::arrows::may_have_arrow;
use crate::fsm::notation::grid::{Column, Grid, Row, plain};
use crate::fsm::notation::table_detection::Setting;
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, lower_words, place};
use crate::fsm::state_words::{is_listed, sounds_like_state};
use crate::util::wording::quoted;

/// How far below a table a row may be taken for one of its own, and how much of the table it is compared with.
const MAX_ROW_DISTANCE: usize = 4000;
/// How much of a table in HTML is searched for its headings.
const MARKUP_BYTES: usize = 300;

impl Survey {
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

    /// Notes a row with no headings that is like those of the last machine, and starts with one of its states.
    pub(super) fn note_row_apart(&mut self, text: &str, row: &str) {
        let Some(first) = row.trim().strip_prefix('|').and_then(|cells| cells.split('|').next()) else {
            return;
        };
        let Some(last) = self.machines.last().filter(|last| last.notation == Notation::Table) else { return };
        let Some(between) = text.get(last.range.end..place(text, row).start) else { return };
        if between.len() > MAX_ROW_DISTANCE || between.rfind("<!--") > between.rfind("-->") {
            return;
        }
        let end = text.floor_char_boundary(last.range.end.min(last.range.start + MAX_ROW_DISTANCE));
        let mut rows = lines(&text[last.range.start..end]);
        let is_as_wide =
            rows.next().is_some_and(|head| head.matches('|').count() == row.matches('|').count());
        let is_known = rows.flat_map(|row| row.split('|')).any(|cell| cell.trim() == first.trim());
        if is_as_wide && is_known && first.contains(char::is_alphabetic) {
            let message = "this row stands apart from the table of its machine, and is not read";
            self.add_unread_table(text, row.trim(), message, "Move it into that table.", true);
        }
    }

    /// Notes the lines in a table, or right under it, that start with a state and lack the marks between cells.
    pub(super) fn note_undivided_rows(&mut self, text: &str, grid: &Grid, table: &[&str]) {
        const MARKS: [char; 3] = ['|', '│', '\t'];
        let is_candidate = |line: &&&str| {
            let words = lower_words(line);
            !line.contains(MARKS)
                && (2..=8).contains(&words.len())
                && !line.trim_end().ends_with(['.', ':'])
                && !words.iter().any(|word| is_listed(word, "is are terminal final"))
        };
        let candidates = Vec::from_iter(table.iter().filter(is_candidate));
        if candidates.is_empty() || !grid.head.line.contains(MARKS) {
            return;
        }
        let [from, to] = [Column::From, Column::To].map(|column| grid.states_under(column));
        for line in candidates {
            let first = plain(line.split_whitespace().next().unwrap_or_default());
            if from.contains(&first) || to.contains(&first) {
                let message = "this line looks like a row of the table, and is not divided into cells";
                self.add_unread_table(text, line.trim(), message, "Divide it as the other rows are.", true);
            }
        }
    }

    /// Notes a transition table that is written in HTML, or as a directive of reStructuredText.
    pub(super) fn note_table_in_markup(&mut self, text: &str, line: &str) {
        let line = line.trim();
        if !["<table", ".. list-table::", ".. csv-table::"].iter().any(|opening| line.starts_with(opening)) {
            return;
        }
        let start = place(text, line).start;
        let words = lower_words(&text[start..text.floor_char_boundary(start + MARKUP_BYTES)]);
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
pub(super) fn names_a_change(title: &str) -> bool {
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
pub(super) fn why_unread(grid: &Grid, setting: Setting, is_machine: bool) -> Option<String> {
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

/// Whether a table has a row for each state, and tells of the ways out in words, as in "on a timeout → IDLE".
pub(super) fn has_arrows_in_notes(grid: &Grid) -> bool {
    let has_arrow_in_note =
        |row: &&Row| may_have_arrow(row.line) && !may_have_arrow(grid.cell_of(row, Column::From));
    grid.position(Column::From) == Some(0) && grid.rows.iter().filter(has_arrow_in_note).count() > 1
}
