//! A transition table as a chart.

use std::collections::{HashMap, HashSet};

use super::action::{Action, is_assignment};
use super::cell::{BREAKS, Cell, ENDING, STARTING, cell};
use super::chart::{Arrow, Chart, NodeId, ROOT, START};
use super::condition::Condition;
use super::descriptions::{Origin, describe, is_entry, is_exit};
use super::grid::{Column, Grid, Row, plain};
use super::label::Label;
use super::messages::Declared;
use super::remarks::inferred;
use super::words::{is_among, place, split};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::{counted, listed, quoted, thousands};

/// The most next states in one row. Each gets a guard that names all those before it, so their number is bounded.
const MAX_TARGETS: usize = 100;
/// How many transitions the rows may imply in all, beyond one for each row.
const MAX_IMPLIED: usize = 100_000;

/// `ok, cancel` is two events, unless its row has it in quotes.
fn for_each_event(label: Label, row: &str) -> Vec<Label> {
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

struct Table<'a> {
    text: &'a str,
    grid: &'a Grid<'a>,
    declared: &'a Declared,
    errors: &'a mut ParseErrors,
    chart: Chart,
    ids: HashMap<String, NodeId>,
    has_row: HashSet<NodeId>,
    /// The arrows from any state, each with the states that are excepted.
    from_any: Vec<(Vec<String>, Arrow)>,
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
        from_any: Vec::new(),
        implied: 0,
        has_noted_staying: false,
    };
    for column in [Column::From, Column::To] {
        if let Some((second, _)) =
            grid.head.cells.iter().zip(&grid.columns).filter(|(_, known)| **known == column).nth(1)
        {
            this.add_error(
                second,
                format!("{} is a second column of its kind", quoted(second)),
                "Keep one column for the state before, and one for the state after.",
            );
        }
    }
    let first_event = grid.position(Column::Event);
    let is_unread = |&(at, column): &(usize, &Column)| {
        *column == Column::Unknown || (*column == Column::Event && Some(at) != first_event)
    };
    let unread = Vec::from_iter(
        grid.columns.iter().enumerate().filter(is_unread).map(|(at, _)| quoted(&plain(grid.head.cells[at]))),
    );
    if !unread.is_empty() {
        let message = format!("what stands under {} is taken as a note", listed(unread, "and"));
        this.chart.remarks.push(inferred(
            head,
            message,
            "If it decides or changes something, head it Guard or Action.",
        ));
    }
    let mut above = "";
    for row in &grid.rows {
        this.row(row, &mut above);
    }
    if this.spend(this.from_any.len().saturating_mul(this.chart.nodes.len()), grid.head.line).is_none() {
        this.from_any.clear();
    }
    for (excepted, arrow) in this.from_any {
        for (id, node) in this.chart.nodes.iter_mut().enumerate().skip(1) {
            let is_own = |own: &Arrow| {
                own.label.event.is_some()
                    && own.label.event == arrow.label.event
                    && own.label.guard.is_none()
                    && !own.reenters
            };
            let is_left_out =
                node.is_terminal || terminal.contains(&node.name) || excepted.contains(&node.name);
            // A state with no row of its own is where the machine ends, unless the arrow leads on from there.
            let is_end = !this.has_row.contains(&id)
                && arrow.targets.iter().all(|target| !this.has_row.contains(target));
            if !is_left_out && !is_end && !node.arrows.iter().any(is_own) {
                node.arrows.push(arrow.clone());
            }
        }
    }
    this.chart.link();
    this.chart
}

impl<'a> Table<'a> {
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
        let id = *self.ids.entry(name.clone()).or_insert_with(|| self.chart.add(name.clone(), ROOT, span));
        self.chart.nodes[id].is_terminal |= is_among(remark, ENDING);
        describe(&mut self.chart, None, &[(remark, span)], Origin::Note);
        if is_among(remark, &STARTING[..2]) {
            self.chart.nodes[ROOT].initial.get_or_insert(id);
        }
        id
    }

    fn label(&mut self, row: &Row) -> Label {
        let cells = |wanted| {
            row.cells
                .iter()
                .zip(&self.grid.columns)
                .filter(move |(_, column)| **column == wanted)
                .map(|(cell, _)| *cell)
        };
        let words =
            |cell: &str| BREAKS.iter().fold(plain(cell), |text, line_end| text.replace(line_end, " "));
        let span = |part: &str| Span::from(place(self.text, part));
        let event = cells(Column::Event).next().unwrap_or(&row.line[..0]);
        let mut label = Label::parse(&words(event), span(event), self.declared, self.errors);
        for cell in cells(Column::Guard) {
            label.add_guard(&words(cell), span(cell), self.errors);
        }
        for cell in cells(Column::Action) {
            label.add_actions(&plain(cell), span(cell));
        }
        // Such a column may be about the state before or the state after, so its actions cannot be run.
        for cell in cells(Column::EntryOrExit) {
            self.chart.loose_actions.extend(Action::list(&plain(cell), span(cell)));
        }
        for cell in cells(Column::Note) {
            describe(&mut self.chart, None, &[(&plain(cell), span(cell))], Origin::Note);
        }
        for cell in cells(Column::Unknown).chain(cells(Column::Event).skip(1)) {
            describe(&mut self.chart, None, &[(&plain(cell), span(cell))], Origin::Description);
        }
        Label { guard_span: if label.guard.is_some() { label.guard_span } else { span(row.line) }, ..label }
    }

    /// `above` is the last cell under From that was not empty, which an empty one repeats.
    fn row(&mut self, row: &Row<'a>, above: &mut &'a str) {
        let width = self.grid.columns.len();
        let [from, to] = [Column::From, Column::To]
            .map(|column| self.grid.position(column).and_then(|at| row.cells.get(at).copied()));
        if row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1 && row.cells[0].starts_with("**") {
            return; // A heading for the rows under it.
        }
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
        if !from.is_empty() {
            *above = from;
        }
        let label = self.label(row);
        let span = place(self.text, row.line).into();
        let source = if above.is_empty() { Cell::Empty } else { cell(above) };
        let sources = if let Cell::States(states) = &source {
            Vec::from_iter(states.iter().map(|state| self.state(state, above)))
        } else {
            Vec::new()
        };
        let is_bare = label.is_bare();
        let says_end = label
            .event
            .as_deref()
            .is_some_and(|event| is_among(event.trim_matches(['(', ')']), &ENDING[..2]));
        let targets = match cell(to) {
            Cell::Empty | Cell::Nothing if self.add_entry_or_exit(&label, &sources) => return,
            Cell::Empty | Cell::Nothing | Cell::Edge if says_end => {
                return self.mark_terminal(&sources);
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
            Cell::Any(_) => {
                return self.add_error(
                    to,
                    format!("{} does not say which state comes next", quoted(to)),
                    "Name the states, with commas between them.",
                );
            }
            Cell::Empty | Cell::Nothing if is_bare => return,
            Cell::Empty | Cell::Nothing if !self.has_noted_staying => {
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
                        self.chart.nodes[id].span = place(self.text, above).into();
                    }
                    self.chart.nodes[id].arrows.extend(arrows.clone());
                }
            }
            Cell::Any(excepted) => self.from_any.extend(
                arrows.into_iter().map(|arrow| (excepted.clone(), Arrow { reenters: true, ..arrow })),
            ),
            Cell::Nothing | Cell::Edge if !targets.is_empty() => self.start(arrows),
            _ => self.add_error(
                row.line,
                "this row does not say which state it leaves".to_owned(),
                "Name the state, or write `any`.",
            ),
        }
    }

    /// Takes a row whose event is `entry` or `exit` as what its states then do, and tells whether it is one.
    fn add_entry_or_exit(&mut self, label: &Label, states: &[NodeId]) -> bool {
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

    fn mark_terminal(&mut self, states: &[NodeId]) {
        for &id in states {
            self.chart.nodes[id].is_terminal = true;
        }
    }

    /// An arrow for each target. If an event has several, guards on made-up inputs stand for what decides
    /// between them.
    fn arrows(&self, label: &Label, targets: &[NodeId], span: Span) -> Vec<Arrow> {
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
