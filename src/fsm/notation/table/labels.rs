//! What the cells of a row say besides its two states.

use super::Table;
use crate::fsm::notation::action::{Action, is_assignment};
use crate::fsm::notation::cell::BREAKS;
use crate::fsm::notation::chart::{Arrow, NodeId, ROOT};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::descriptions::{Origin, describe};
use crate::fsm::notation::grid::{Column, Row, plain};
use crate::fsm::notation::label::{Label, is_nothing};
use crate::fsm::notation::remarks::inferred;
use crate::fsm::notation::words::{place, split};
use crate::source::Span;
use crate::util::wording::{listed, quoted};

/// A cell's text on one line.
pub(super) fn words_in(cell: &str) -> String {
    BREAKS.iter().fold(plain(cell), |text, line_end| text.replace(line_end, " "))
}

/// `ok, cancel` is two events, unless its row has it in quotes.
pub(super) fn for_each_event(label: Label, row: &str) -> Vec<Label> {
    let events = split(label.event.as_deref().unwrap_or_default(), &[","]);
    if events.len() == 1
        || row.contains('"')
        || events.iter().any(|event| is_assignment(event))
        || events.iter().any(|event| event.is_empty() || event.contains(' '))
    {
        return vec![label];
    }
    events.into_iter().map(|event| Label { event: Some(event.to_owned()), ..label.clone() }).collect()
}

impl<'a> Table<'a> {
    /// Refuses a second column for an end, and notes the columns that are not understood.
    pub(super) fn check_headings(&mut self) {
        let grid = self.grid;
        for column in [Column::From, Column::To] {
            if let Some(second) = grid.cells_of(&grid.head, column).get(1) {
                self.add_error(
                    second,
                    format!("{} is a second column of its kind", quoted(second)),
                    "Keep one column for the state before, and one for the state after.",
                );
            }
        }
        let first_event = grid.position(Column::Event);
        let is_unread = |&at: &usize| match grid.columns[at] {
            Column::Unknown | Column::Actor => true,
            Column::Event => Some(at) != first_event,
            _ => false,
        };
        let unread = Vec::from_iter(
            (0..grid.columns.len()).filter(is_unread).map(|at| quoted(&plain(grid.head.cells[at]))),
        );
        if !unread.is_empty() {
            let message = format!("what stands under {} is taken as a note", listed(unread, "and"));
            let help = "If it decides or changes something, head it Guard or Action.";
            self.chart.remarks.push(inferred(place(self.text, grid.head.line).into(), message, help));
        }
    }

    pub(super) fn label(&mut self, row: &Row<'a>) -> Label {
        let cells = |wanted| self.grid.cells_of(row, wanted).into_iter();
        let span = |part: &str| Span::from(place(self.text, part));
        let event = cells(Column::Event).next().unwrap_or(&row.line[..0]);
        let mut label = Label::parse(&words_in(event), span(event), self.declared, self.errors);
        for cell in cells(Column::Guard) {
            label.add_guard(&words_in(cell), span(cell), self.errors);
        }
        for cell in cells(Column::Action) {
            label.add_actions(&plain(cell), span(cell));
        }
        // These count only where the sketch declares a budget or a probability.
        for (column, word) in [(Column::Cost, "cost"), (Column::Weight, "weight")] {
            for cell in cells(column).filter(|cell| !is_nothing(cell)) {
                let actions = Action::list(&format!("{word} {}", plain(cell)), span(cell));
                label.actions.extend(actions.into_iter().map(|action| Action { is_aside: true, ..action }));
            }
        }
        for cell in cells(Column::Note).chain(cells(Column::Allowed)) {
            describe(&mut self.chart, None, &[(&plain(cell), span(cell))], Origin::Note);
        }
        for cell in cells(Column::Unknown).chain(cells(Column::Actor)).chain(cells(Column::Event).skip(1)) {
            describe(&mut self.chart, None, &[(&plain(cell), span(cell))], Origin::Description);
        }
        Label { guard_span: if label.guard.is_some() { label.guard_span } else { span(row.line) }, ..label }
    }

    /// An arrow for each target. If an event has several, guards on made-up inputs stand for what decides
    /// between them.
    pub(super) fn arrows(&self, label: &Label, targets: &[NodeId], span: Span) -> Vec<Arrow> {
        let goes_to = |at: usize, truth| {
            Condition::Flag(format!("goes to {}", self.chart.nodes[targets[at]].name), truth)
        };
        let arrow = |at: usize| {
            let mut label = label.clone();
            if targets.len() > 1 && label.event.is_some() {
                let mut parts = Vec::from_iter(label.guard.take());
                parts.extend((0..at).map(|earlier| goes_to(earlier, false)));
                if at + 1 < targets.len() {
                    parts.push(goes_to(at, true));
                }
                label.guard = Some(Condition::All(parts));
            }
            Arrow {
                targets: Vec::from_iter(targets.get(at).copied()),
                reenters: false,
                ..Arrow::new(label, ROOT, span)
            }
        };
        (0..targets.len().max(1)).map(arrow).collect()
    }
}
