//! The state machines in a text, be it one machine, a source file or a Markdown document.

mod surroundings;

use std::collections::HashSet;
use std::ops::Range;

use super::declarations::{Declaration, in_comment, in_lines};
use super::grid::{Column, Grid, plain};
use super::literal::{Js, without_comments};
use super::processes::read_process;
use super::versions::Version;
use super::words::{lines, place};
use crate::fsm::details::Notation;
use crate::source::markdown::fences;
use crate::source::mermaid::{diagram_start, is_meant_as_state_diagram};
use crate::source::{ParseError, Span};
use crate::util::identifier::whole_names;
use crate::util::wording::{listed, quoted};

/// How many tables may continue one machine. Each is compared with all rows so far, so their number is bounded.
const MAX_SEQUELS: usize = 20;
/// How far above a table the words are looked for that say what it is about.
const LEAD_BYTES: usize = 600;

pub(in crate::fsm) struct Found {
    pub notation: Notation,
    /// The machine's own text.
    pub range: Range<usize>,
    /// Later tables with more of the machine's rows.
    sequels: Vec<Range<usize>>,
    /// The later diagrams and tables of a system that starts with this one.
    pub(super) other_parts: Vec<Found>,
    /// The text of the comments around it that declare things.
    pub(super) comments: Vec<Range<usize>>,
    /// What the document calls it, if it is one of a pair.
    pub(in crate::fsm) version: Option<Version>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub machines: Vec<Found>,
    /// The error to give if there is no machine: why the first table or diagram is not one.
    pub other: Option<ParseError>,
}

impl Found {
    pub(super) fn new(notation: Notation, range: Range<usize>) -> Self {
        Self {
            notation,
            range,
            sequels: Vec::new(),
            other_parts: Vec::new(),
            comments: Vec::new(),
            version: None,
        }
    }

    /// The cells of a machine that is a table, with the rows of the tables that continue it.
    pub(super) fn grid<'a>(&self, text: &'a str) -> Option<Grid<'a>> {
        let at = |range: &Range<usize>| {
            let lines = table_lines(&text[range.clone()]);
            // With no row, a table still has the line that follows its headings.
            Grid::at(&lines).or_else(|| Grid::at(&[lines[0], "---"])).map(|(grid, _)| grid)
        };
        let mut grid = at(&self.range)?;
        grid.rows.extend(self.sequels.iter().filter_map(at).flat_map(|sequel| sequel.rows));
        Some(grid)
    }

    fn is_continued_by(&self, later: &Self, text: &str) -> bool {
        [self, later].iter().all(|found| found.notation == Notation::Table)
            && self.version == later.version
            && later.processes(text).is_empty()
            && self.sequels.len() < MAX_SEQUELS
            && self.grid(text).zip(later.grid(text)).is_some_and(|(own, other)| own.is_continued_by(&other))
    }

    /// The declarations in the comments around the machine.
    pub(super) fn declarations<'a>(&self, text: &'a str) -> Vec<Declaration<'a>> {
        self.comments.iter().flat_map(|comment| in_comment(text, &text[comment.clone()])).collect()
    }

    /// Those declarations, and the ones inside a diagram.
    pub(super) fn all_declarations<'a>(&self, text: &'a str) -> Vec<Declaration<'a>> {
        let mut all = self.declarations(text);
        if self.notation == Notation::Mermaid {
            all.extend(in_lines(text, &text[self.range.clone()], "%%"));
        }
        all
    }

    /// The names of the processes that a diagram or a table declares.
    fn processes(&self, text: &str) -> Vec<String> {
        if !matches!(self.notation, Notation::Mermaid | Notation::Table) {
            return Vec::new();
        }
        let declared =
            self.all_declarations(text).into_iter().filter(|declaration| declaration.is("process"));
        declared.filter_map(|declaration| read_process(&declaration)).map(|process| process.name).collect()
    }

    /// Where the machine's first line is.
    pub(in crate::fsm) fn span(&self, text: &str) -> Span {
        place(
            text,
            text[self.range.clone()].trim_start().split(['\n', '\r']).next().unwrap_or_default().trim_end(),
        )
        .into()
    }
}

/// `is_named` says that the text was given as a machine, so less proof is needed that something is one.
pub(super) fn survey(text: &str, is_named: bool) -> Survey {
    let mut survey = Survey::default();
    let blocks = if text.contains("```") || text.contains("~~~") { fences(text) } else { Vec::new() };
    if blocks.is_empty() && survey.diagram(text, 0..text.len(), false) {
        return survey;
    }
    if blocks.is_empty() && is_named {
        survey.code(text, 0..text.len(), true);
    }
    let mut prose_start = 0;
    for (language, block) in &blocks {
        survey.tables(text, prose_start..block.start, is_named);
        prose_start = block.end;
        let is_plain = ["", "text", "txt", "plain", "plaintext", "tsv", "table"].contains(&&**language);
        let is_example = ["md", "markdown", "mdx", "diff"].contains(&&**language);
        if !is_example && !survey.diagram(text, block.clone(), language == "mermaid") {
            survey.code(text, block.clone(), false);
        }
        if is_plain || (is_example && is_named) {
            survey.tables(text, block.clone(), is_named);
        }
    }
    if !blocks.is_empty() || survey.machines.is_empty() {
        survey.tables(text, prose_start..text.len(), is_named);
    }
    survey.read_surroundings(text, &blocks);
    survey.machines.dedup_by(|later, earlier| {
        let is_part = earlier.is_continued_by(later, text);
        if is_part {
            earlier.sequels.push(later.range.clone());
            earlier.comments.append(&mut later.comments);
        }
        is_part
    });
    survey.machines = joined_into_systems(survey.machines, text);
    survey
}

/// Makes one system of the machines that declare processes, until a name comes again or the version changes.
fn joined_into_systems(machines: Vec<Found>, text: &str) -> Vec<Found> {
    let mut joined = Vec::<Found>::new();
    // The position of the system that is being gathered, and the names of its processes.
    let mut system: Option<(usize, HashSet<String>)> = None;
    for machine in machines {
        let processes = machine.processes(text);
        if processes.is_empty() {
            joined.push(machine);
        } else if let Some((first, names)) = &mut system
            && joined[*first].version == machine.version
            && !processes.iter().any(|name| names.contains(name))
        {
            names.extend(processes);
            joined[*first].other_parts.push(machine);
        } else {
            system = Some((joined.len(), processes.into_iter().collect()));
            joined.push(machine);
        }
    }
    joined
}

fn table_lines(text: &str) -> Vec<&str> {
    lines(text).map(|line| line.trim_start_matches(['>', ' '])).collect()
}

impl Survey {
    fn add(&mut self, notation: Notation, range: Range<usize>) {
        self.machines.push(Found::new(notation, range));
    }

    /// Adds the block if it is a state diagram, and tells whether it is a diagram of any kind.
    fn diagram(&mut self, text: &str, block: Range<usize>, is_mermaid: bool) -> bool {
        let Some((keyword, end)) = diagram_start(text, block.clone()) else { return false };
        if keyword.to_lowercase().starts_with("statediagram") {
            self.add(Notation::Mermaid, block);
        } else if is_meant_as_state_diagram(keyword) {
            let message = format!("{} is not a kind of diagram", quoted(keyword));
            self.other.get_or_insert_with(|| {
                ParseError::new(end - keyword.len()..end, message, "Did you mean `stateDiagram-v2`?")
            });
            return is_mermaid;
        } else if is_mermaid
            || ["graph", "flowchart", "digraph", "@startuml"].contains(&keyword)
            || keyword.ends_with("Diagram")
        {
            let message =
                format!("this is a {} diagram, and not a state diagram of Mermaid", quoted(keyword));
            self.other.get_or_insert_with(|| {
                ParseError::new(end - keyword.len()..end, message, "Draw the machine as a `stateDiagram-v2`.")
            });
            return is_mermaid;
        }
        self.machines.last().is_some_and(|last| last.range.end >= end)
    }

    /// Adds what a block of code has: a model in JSON, an XState configuration on its own, or each call of
    /// `createMachine`.
    fn code(&mut self, text: &str, block: Range<usize>, is_whole: bool) {
        let code = &text[block.clone()];
        let has = |word| whole_names(code, word).next().is_some();
        let is_chart = has("states") && (has("initial") || has("parallel"));
        let object = Js { document: text, text: without_comments(code).trim_end().trim_end_matches(';') };
        if object.text.starts_with('{') {
            if code.contains("\"transitions\"")
                && code.contains("\"states\"")
                && (code.contains("\"init\"") || code.contains("\"schemaVersion\""))
            {
                self.add(Notation::Json, block);
            } else if is_chart && object.get("states").is_some_and(|states| states.members().is_some()) {
                self.add(Notation::Xstate, block);
            }
            return;
        }
        let mut end = block.start;
        for at in ["createMachine", "Machine"]
            .iter()
            .find(|name| has(name))
            .into_iter()
            .flat_map(|name| whole_names(code, name))
        {
            let line = code[..at].rsplit('\n').next().unwrap_or_default().trim_start();
            let is_comment = line.starts_with(['*', '#'])
                || line.contains("//")
                || line.contains('`')
                || line.matches('"').count() % 2 == 1;
            let call = code[at..].trim_start_matches(char::is_alphabetic);
            if is_comment || block.start + at < end {
                continue;
            }
            let Some(config) = config_of(text, code, call) else { continue };
            let is_written_out =
                config.text.starts_with('{') && whole_names(config.text, "states").next().is_some();
            if (is_chart && is_written_out) || (is_whole && code[at..].starts_with('c')) {
                self.add(Notation::Xstate, config.range());
                end = end.max(config.range().end);
            }
        }
    }

    fn tables(&mut self, text: &str, block: Range<usize>, is_named: bool) {
        let all = table_lines(&text[block]);
        let mut next = 0;
        while next < all.len() {
            let Some((grid, length)) = Grid::at(&all[next..]) else {
                next += 1;
                continue;
            };
            let start = grid.range(text).start;
            let above = &text[text.floor_char_boundary(start.saturating_sub(LEAD_BYTES))..start];
            let is_machine = grid.is_machine(is_named, above);
            if is_machine {
                self.add(Notation::Table, grid.range(text));
            } else if is_named {
                self.other.get_or_insert_with(|| no_transitions(text, &grid));
            }
            // A title that has a pipe or a tab in it may stand right above the headings.
            let has_title = !is_machine
                && all.get(next + 1).is_some_and(|line| {
                    Grid::at(&[line, line]).is_some_and(|(below, _)| below.has_both_ends())
                });
            next += if has_title { 1 } else { length };
        }
    }
}

/// The first argument of a call, or the object that the code gives that name. `call` starts after the
/// function's name.
fn config_of<'a>(text: &'a str, code: &'a str, call: &'a str) -> Option<Js<'a>> {
    let call = if call.starts_with('<') { &call[call.find(">(")? + 1..] } else { call.trim_start() };
    let arguments = Js { document: text, text: Some(call).filter(|call| call.starts_with('('))? };
    // An argument that is cut short is still a machine, whose reader says where it breaks off.
    let first = arguments
        .opening()
        .map_or(Some(Js { text: without_comments(&call[1..]), ..arguments }), |all| all.first().copied())?;
    let defined = |at: usize| {
        let (kind, value) = code[at + first.text.len()..].split_once('=')?;
        let is_definition = ["const", "let", "var"].iter().any(|word| code[..at].trim_end().ends_with(word))
            && !kind.contains(';');
        Some(Js { text: without_comments(value), ..first })
            .filter(|value| is_definition && value.text.starts_with('{'))?
            .closed()
            .ok()
    };
    first.name().and_then(|_| whole_names(code, first.text).find_map(defined)).or(Some(first))
}

fn no_transitions(text: &str, grid: &Grid) -> ParseError {
    let headings = listed(grid.head.cells.iter().map(|heading| quoted(&plain(heading))), "and");
    let lack = match (grid.position(Column::From), grid.position(Column::To)) {
        (None, _) => "no column has the state before",
        (_, None) => "no column has the next state",
        _ => "it has no events, and its rows do not lead to each other",
    };
    let help = "A transition table has a row for each transition, under State, Event and Next State.";
    ParseError::new(
        place(text, grid.head.line),
        format!("the table of {headings} is not a state machine: {lack}"),
        help,
    )
}
