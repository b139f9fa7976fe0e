//! A transition table as a chart.

mod entry_exit;
mod forbidden;
mod labels;

use std::collections::{HashMap, HashSet};

pub(super) use self::forbidden::{add_forbidden_rows, is_drawn};
use self::labels::{for_each_event, words_in};
use super::cell::{Cell, ENDING, STARTING, cell, says_end, says_none};
use super::chart::{Arrow, Chart, NodeId, ROOT, START};
use super::descriptions::{Origin, describe};
use super::grid::{Column, Grid, Row, plain};
use super::label::Label;
use super::messages::Declared;
use super::remarks::inferred;
use super::words::{is_among, place};
use crate::fsm::state_words::ending;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::{counted, quoted, thousands};

/// The most next states in one row. Each gets a guard that names all those before it, so their number is bounded.
const MAX_TARGETS: usize = 100;
/// How many transitions the rows may imply in all, beyond one for each row.
const MAX_IMPLIED: usize = 100_000;

const FAULT_HELP: &str =
    "Write each row on one line, and a cell of a matrix as `STATE [guard] / action`, with `-` for none.";

/// An arrow of a row for any state.
struct FromAny {
    excepted: Vec<String>,
    /// The row says "any active state", or the like.
    is_narrowed: bool,
    arrow: Arrow,
}

struct Table<'a> {
    text: &'a str,
    grid: &'a Grid<'a>,
    declared: &'a Declared,
    errors: &'a mut ParseErrors,
    chart: Chart,
    ids: HashMap<String, NodeId>,
    has_row: HashSet<NodeId>,
    /// The names that stand under From.
    sources: HashSet<String>,
    from_any: Vec<FromAny>,
    implied: usize,
    has_noted_staying: bool,
}

/// `terminal` has the states that are declared so, which a row for any state leaves out.
pub(super) fn read(
    text: &str,
    grid: &Grid,
    terminal: &[String],
    declared: &Declared,
    errors: &mut ParseErrors,
) -> Chart {
    let head: Span = place(text, grid.head.line).into();
    let mut this = Table {
        text,
        grid,
        declared,
        errors,
        chart: Chart::new(head),
        ids: HashMap::new(),
        has_row: HashSet::new(),
        sources: grid.states_under(Column::From),
        from_any: Vec::new(),
        implied: 0,
        has_noted_staying: false,
    };
    if !grid.is_matrix {
        this.check_headings();
    }
    for &(part, fault) in &grid.faults {
        this.add_error(part, format!("{} {fault}", quoted(part)), FAULT_HELP);
    }
    for row in grid.rows.iter().filter(|row| !row.is_forbidden) {
        this.row(row);
    }
    this.add_entry_and_exit_columns();
    this.add_arrows_from_any(terminal);
    add_forbidden_rows(text, grid, &mut this.chart, declared, this.errors);
    this.chart.link();
    this.chart
}

impl<'a> Table<'a> {
    fn add_arrows_from_any(&mut self, terminal: &[String]) {
        if self
            .spend(self.from_any.len().saturating_mul(self.chart.nodes.len()), self.grid.head.line)
            .is_none()
        {
            return;
        }
        for FromAny { excepted, is_narrowed, arrow } in &self.from_any {
            let leads_on = arrow.targets.iter().any(|target| self.has_row.contains(target));
            for (id, node) in self.chart.nodes.iter_mut().enumerate().skip(1) {
                let is_own = |own: &Arrow| {
                    own.label.event.is_some()
                        && own.label.event == arrow.label.event
                        && own.label.guard.is_none()
                        && !own.reenters
                };
                let is_left_out =
                    node.is_terminal || terminal.contains(&node.name) || excepted.contains(&node.name);
                // A state with no row of its own is where the machine ends, unless the arrow leads on from there.
                // "Any active state" leaves out those that are named as ends, and no others.
                let is_end = !self.has_row.contains(&id)
                    && if *is_narrowed {
                        ending(&node.name).is_some() || arrow.targets == [id]
                    } else {
                        !leads_on
                    };
                if !is_left_out && !is_end && !node.arrows.iter().any(is_own) {
                    node.arrows.push(arrow.clone());
                }
            }
        }
    }

    /// Counts transitions that have no row of their own. `None` past the limit.
    fn spend(&mut self, transitions: usize, part: &str) -> Option<()> {
        let was_within = self.implied <= MAX_IMPLIED;
        self.implied = self.implied.saturating_add(transitions);
        if was_within && self.implied > MAX_IMPLIED {
            let limit = thousands(MAX_IMPLIED as u64);
            let message =
                format!("the rows for several states stand for more than the limit of {limit} transitions");
            self.add_error(part, message, "Split the machine, or give it as JSON.");
        }
        (self.implied <= MAX_IMPLIED).then_some(())
    }

    fn add_error(&mut self, part: &str, message: String, help: &str) {
        self.errors.add(|| ParseError::new(place(self.text, part), message, help));
    }

    fn state(&mut self, (name, remark): &(String, String), written: &str) -> NodeId {
        let span = place(self.text, written).into();
        // `recording(mode)` is the state `recording`, if that has rows.
        let bare = name.split_once('(').map(|(bare, _)| bare).filter(|bare| self.sources.contains(*bare));
        let name = if written.contains('"') { name } else { bare.unwrap_or(name) };
        let id =
            *self.ids.entry(name.to_owned()).or_insert_with(|| self.chart.add(name.to_owned(), ROOT, span));
        self.chart.nodes[id].is_terminal |= says_end(remark);
        describe(&mut self.chart, None, &[(remark, span)], Origin::Note);
        if is_among(remark, &STARTING[..2]) {
            self.chart.nodes[ROOT].initial.get_or_insert(id);
        }
        id
    }

    fn row(&mut self, row: &Row<'a>) {
        let width = self.grid.columns.len();
        let [from, to] = [Column::From, Column::To]
            .map(|column| self.grid.position(column).and_then(|at| row.cells.get(at).copied()));
        let ends = if row.cells.len() <= width { from.zip(to) } else { None };
        let Some((from, to)) = ends else {
            let message = format!(
                "this row has {}, and the table has {}",
                counted(row.cells.len() as u64, "cell"),
                counted(width as u64, "heading")
            );
            return self.add_error(
                row.line,
                message,
                "Give each heading a cell, with `-` for none. Write a pipe inside a cell as `\\|`.",
            );
        };
        let label = self.label(row);
        let span = place(self.text, row.line).into();
        let source = cell(from);
        let sources = if let Cell::States(states) = &source {
            Vec::from_iter(states.iter().map(|state| self.state(state, from)))
        } else {
            Vec::new()
        };
        let is_bare = label.is_bare();
        let is_end_row = label.event.as_deref().is_some_and(|event| {
            is_among(event, &ENDING[..2]) || (event.starts_with('(') && says_end(event))
        });
        let is_only_a_term =
            is_bare && plain(to).eq_ignore_ascii_case("terminal") && !self.sources.contains(&plain(to));
        let targets = match cell(to) {
            Cell::Empty | Cell::Nothing if self.add_entry_or_exit(&label, &sources) => return,
            Cell::Empty | Cell::Nothing | Cell::Edge if is_end_row => return self.mark_terminal(&sources),
            _ if is_only_a_term => return self.mark_terminal(&sources),
            Cell::Nothing | Cell::Edge if is_bare && says_none(to) && to.contains('(') => {
                return self.mark_terminal(&sources);
            }
            Cell::Nothing if is_bare && says_none(to) => {
                return sources.iter().for_each(|&id| self.chart.nodes[id].said_to_have_no_exit = Some(span));
            }
            Cell::States(states) if states.len() > MAX_TARGETS => {
                let message = format!("this row has more than the limit of {MAX_TARGETS} next states");
                return self.add_error(to, message, "Give each a row, with the guard that leads there.");
            }
            Cell::States(states) => states.iter().map(|state| self.state(state, to)).collect(),
            Cell::Edge if is_bare => {
                return self.mark_terminal(&sources);
            }
            Cell::Edge => vec![self.state(&("[*]".to_owned(), ENDING[0].to_owned()), to)],
            Cell::Any(..) => {
                return self.add_error(
                    to,
                    format!("{} does not say which state comes next", quoted(to)),
                    "Name the states, with commas between them.",
                );
            }
            Cell::Empty | Cell::Nothing if is_bare => return,
            Cell::Empty | Cell::Nothing if !self.has_noted_staying && !self.grid.is_matrix => {
                self.has_noted_staying = true;
                let message = "a row with no next state is taken to stay where it is".to_owned();
                let help = "If the machine ends there, write `(terminal)` as the next state.";
                self.chart.remarks.push(inferred(span, message, help));
                Vec::new()
            }
            _ => Vec::new(),
        };
        let labels = for_each_event(label, row.line);
        let count = [labels.len(), sources.len(), targets.len()]
            .into_iter()
            .fold(1_usize, |all, count| all.saturating_mul(count.max(1)));
        let Some(()) = self.spend(count - 1, row.line) else { return };
        let arrows = Vec::from_iter(labels.iter().flat_map(|label| self.arrows(label, &targets, span)));
        match source {
            Cell::States(_) => {
                for &id in &sources {
                    if self.has_row.insert(id) {
                        self.chart.nodes[id].span = place(self.text, from).into();
                    }
                    self.chart.nodes[id].arrows.extend(arrows.clone());
                }
            }
            Cell::Any(excepted, kind) => self.from_any.extend(arrows.into_iter().map(|arrow| FromAny {
                excepted: excepted.clone(),
                is_narrowed: kind.iter().any(|word| is_among(word, &["non", "active", "open", "live"])),
                arrow: Arrow { reenters: true, ..arrow },
            })),
            Cell::Nothing | Cell::Edge if !targets.is_empty() => self.start(arrows),
            _ => self.add_error(
                row.line,
                "this row does not say which state it leaves".to_owned(),
                "Name the state, or write `any`.",
            ),
        }
    }

    fn mark_terminal(&mut self, states: &[NodeId]) {
        for &id in states {
            self.chart.nodes[id].is_terminal = true;
        }
    }

    /// Takes the arrows of a row that leaves no state, which say where the machine starts.
    fn start(&mut self, arrows: Vec<Arrow>) {
        let (start, span) = (START.to_owned(), arrows[0].span);
        if self.chart.nodes[ROOT].initial.is_none() && arrows.len() == 1 && arrows[0].label.is_bare() {
            self.chart.nodes[ROOT].initial = Some(arrows[0].targets[0]);
            return;
        }
        let id = self.state(&(start, String::new()), &self.text[span.range()]);
        if let Some(first) = self.chart.nodes[ROOT].initial.replace(id).filter(|&first| first != id) {
            self.chart.nodes[id].arrows.push(Arrow::new(Label::default(), first, span));
        }
        self.chart.nodes[id].arrows.extend(arrows);
    }
}
