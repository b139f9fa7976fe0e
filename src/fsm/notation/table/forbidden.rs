//! The rows that say that a step cannot happen.

use std::collections::HashMap;

use super::{MAX_TARGETS, for_each_event, words_in};
use crate::fsm::notation::cell::{Cell, cell};
use crate::fsm::notation::chart::{Chart, ForbiddenStep, ROOT, START};
use crate::fsm::notation::grid::{Column, Grid, Row, plain};
use crate::fsm::notation::label::{Label, is_nothing};
use crate::fsm::notation::messages::Declared;
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::words::{is_among, place};
use crate::source::{ParseErrors, Span};
use crate::util::identifier::letters_and_digits;

/// The states that a cell of a forbidden row stands for. `None` among them is any.
fn states(written: &str, chart: &Chart) -> Vec<Option<String>> {
    let named = |is_meant: &dyn Fn(usize) -> bool| {
        let ids = (1..chart.nodes.len()).filter(|&id| chart.nodes[id].name != START && is_meant(id));
        ids.take(MAX_TARGETS + 1).map(|id| Some(chart.nodes[id].name.clone())).collect()
    };
    let is_leaf = |id: usize| chart.nodes[id].is_terminal || chart.nodes[id].arrows.is_empty();
    match cell(written) {
        // No state has such a name, so the row is reported as not checked.
        Cell::States(_) if written.trim_matches(['→', ' ']).contains('→') => vec![Some(plain(written))],
        Cell::States(states) => states.into_iter().map(|(state, _)| Some(state)).collect(),
        Cell::Any(excepted, kind) if kind.is_empty() || kind == ["other"] || !excepted.is_empty() => {
            if excepted.is_empty() {
                return vec![None];
            }
            let excepted =
                Vec::from_iter(excepted.iter().take(MAX_TARGETS).map(|state| letters_and_digits(state)));
            named(&|id| !excepted.contains(&letters_and_digits(&chart.nodes[id].name)))
        }
        Cell::Any(_, kind) if kind == ["terminal"] || kind == ["final"] => named(&is_leaf),
        Cell::Any(_, kind) if kind == ["non", "terminal"] => named(&|id| !is_leaf(id)),
        Cell::Any(..) => vec![Some(plain(written))],
        Cell::Empty | Cell::Nothing | Cell::Edge | Cell::Same => vec![None],
    }
}

/// The case in which a row holds: its guard, and who takes the step.
fn case_of<'a>(grid: &Grid<'a>, row: &Row<'a>) -> String {
    let cells = [Column::Guard, Column::Actor].map(|column| plain(grid.cell_of(row, column)));
    let mut case = String::from_iter(
        cells.into_iter().filter(|cell| !is_nothing(cell) && !is_among(cell, &["any", "always", "anyone"])),
    );
    if let Some((_, guard)) = grid.cell_of(row, Column::Event).split_once('[') {
        case += guard;
    }
    case
}

/// Adds the steps that these rows forbid to a chart that has all its states and arrows.
pub(in crate::fsm::notation) fn add_forbidden_rows(
    text: &str,
    grid: &Grid,
    chart: &mut Chart,
    declared: &Declared,
    errors: &mut ParseErrors,
) {
    let ids = HashMap::<String, usize>::from_iter(
        (1..chart.nodes.len()).map(|id| (letters_and_digits(&chart.nodes[id].name), id)),
    );
    for row in grid.rows.iter().filter(|row| row.is_forbidden) {
        let span: Span = place(text, row.line).into();
        let [from, event, to] =
            [Column::From, Column::Event, Column::To].map(|column| grid.cell_of(row, column));
        let (sources, mut targets) = (states(from, chart), states(to, chart));
        // A row from `[*]` says that the machine does not start in its next state.
        if cell(from) == Cell::Edge {
            let initial = chart.first_child(ROOT).map(|id| letters_and_digits(&chart.nodes[id].name));
            if targets.iter().flatten().any(|to| Some(letters_and_digits(to)) == initial) {
                let message = "this row forbids the state in which the machine is taken to start".to_owned();
                chart.remarks.push(not_held(span, message, "Declare `groundcheck: init STATE`."));
            }
            continue;
        }
        let is_any_event = is_among(&plain(event), &["any", "*", "all", "any event"]);
        let label =
            Label::parse(&if is_any_event { String::new() } else { words_in(event) }, span, declared, errors);
        let events = Vec::from_iter(for_each_event(label, row.line).into_iter().map(|label| label.event));
        // "Anything else" is what the other rows do not allow, which is how a table is read anyway.
        let is_the_rest = |cell: &str| {
            ["other", "others", "anythingelse", "allothers", "everythingelse", "anyother"]
                .contains(&&*letters_and_digits(cell))
        };
        let leaves = |source: &Option<String>| {
            let id = source.as_ref().and_then(|source| ids.get(&letters_and_digits(source)));
            id.is_none_or(|&id| !chart.nodes[id].arrows.is_empty())
        };
        if is_the_rest(from) || is_the_rest(event) || (is_the_rest(to) && sources.iter().any(leaves)) {
            continue;
        } else if is_the_rest(to) {
            targets = vec![None];
        }
        if sources.len().saturating_mul(targets.len()).saturating_mul(events.len()) > MAX_TARGETS {
            let message =
                format!("this row forbids more than the limit of {MAX_TARGETS} steps, so it is not checked");
            chart.remarks.push(not_held(span, message, "Split the row."));
            continue;
        }
        let has_case = !case_of(grid, row).is_empty();
        for from in &sources {
            for (to, event) in targets.iter().flat_map(|to| events.iter().map(move |event| (to, event))) {
                let step = ForbiddenStep { from: from.clone(), event: event.clone(), to: to.clone(), span };
                if has_case && is_drawn(&step, chart, &ids) {
                    let message = "this step is forbidden only in some cases, and it is not checked that it happens only in the others";
                    let help = "Give the row that allows the step a guard, and declare what must hold with `always`.";
                    chart.remarks.push(not_held(span, message.to_owned(), help));
                } else if step.from.is_some() || step.event.is_some() || step.to.is_some() {
                    chart.forbidden.push(step);
                }
            }
        }
    }
}

/// Whether some arrow may be such a step.
pub(in crate::fsm::notation) fn is_drawn(
    step: &ForbiddenStep,
    chart: &Chart,
    ids: &HashMap<String, usize>,
) -> bool {
    let id = |state: &String| ids.get(&letters_and_digits(state)).copied();
    let Some(from) = &step.from else { return true };
    let arrows = id(from).map_or(&[][..], |from| &chart.nodes[from].arrows);
    let (to, event) = (step.to.as_ref().map(id), step.event.as_deref().map(letters_and_digits));
    arrows.iter().any(|arrow| {
        to.is_none_or(|to| to.is_some_and(|to| arrow.targets.contains(&to)))
            && (event.is_none() || event == arrow.label.event.as_deref().map(letters_and_digits))
    })
}
