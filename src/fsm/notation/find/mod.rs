//! The state machines in a text, be it one machine, a source file or a Markdown document.

mod arrow_lists;
mod code;
mod diagram_comments;
mod diagrams;
mod forbidding_tables;
mod graphs;
mod list_detection;
mod loose_diagrams;
mod other_blocks;
mod passages;
mod plantuml_blocks;
mod strays;
mod surroundings;
mod tables;
mod topic;
mod unread_tables;

use std::collections::HashSet;
use std::ops::Range;

pub(super) use self::graphs::is_named_as_machine;
pub(super) use self::plantuml_blocks::bare_plantuml;
use self::tables::grid_at;
use super::arrows::may_have_arrow;
use super::declarations::{Declaration, in_comment};
use super::grid::Grid;
use super::processes::read_process;
use super::unread::Unread;
use super::versions::Version;
use super::words::place;
use super::xstate::Call;
use crate::fsm::details::Notation;
use crate::source::markdown::fences;
use crate::source::{ParseError, Span};
use crate::util::first_load::needs_whole_module;
use crate::util::sort::Sort;

/// How many tables may continue one machine. Each is compared with all rows so far, so their number is bounded.
const MAX_SEQUELS: usize = 20;
/// The languages of the fenced blocks that show how something is written, and so have no machine of the document's own.
const EXAMPLES: &[&str] = &["md", "markdown", "mdx", "diff"];

pub(in crate::fsm) struct Found {
    pub notation: Notation,
    /// The machine's own text.
    pub range: Range<usize>,
    /// Later tables or lists with more of the machine's transitions.
    sequels: Vec<Range<usize>>,
    /// The tables beside it of steps that cannot happen.
    forbidding_tables: Vec<Range<usize>>,
    /// The arrow lists below it of such steps.
    pub(super) forbidding_lists: Vec<Range<usize>>,
    /// The later diagrams and tables of a system that starts with this one.
    pub(super) other_parts: Vec<Found>,
    /// The text of the comments around it that declare things.
    pub(super) comments: Vec<Range<usize>>,
    /// The stretch of the document that is about it.
    pub(super) text_beside: Range<usize>,
    /// What the document calls it, if it is one of a pair.
    pub(in crate::fsm) version: Option<Version>,
    /// The call of `createMachine` that makes it.
    pub(super) call: Option<Call>,
}

#[derive(Default)]
pub(in crate::fsm) struct Survey {
    pub machines: Vec<Found>,
    pub unread: Vec<Unread>,
    /// The flowcharts and graphs that are machines only if the text was given as one and has no other.
    unlabelled_graphs: Vec<Found>,
    /// The comments that declare things about what is not read.
    comments_of_unread: Vec<Range<usize>>,
    /// The tables of steps that cannot happen, until each is given to its machine.
    forbidding_tables: Vec<Range<usize>>,
    /// The error to give if there is no machine: why the first table or diagram is not one.
    pub other: Option<ParseError>,
}

impl Found {
    pub(super) fn new(notation: Notation, range: Range<usize>) -> Self {
        Self {
            notation,
            text_beside: range.clone(),
            range,
            sequels: Vec::new(),
            forbidding_tables: Vec::new(),
            forbidding_lists: Vec::new(),
            other_parts: Vec::new(),
            comments: Vec::new(),
            version: None,
            call: None,
        }
    }

    /// The cells of a machine that is a table, with the rows of the tables that continue it.
    pub(super) fn grid<'a>(&self, text: &'a str) -> Option<Grid<'a>> {
        let mut grid = grid_at(text, &self.range)?;
        for sequel in self.sequels.iter().filter_map(|range| grid_at(text, range)) {
            grid.rows.extend(sequel.rows);
            grid.faults.extend(sequel.faults);
        }
        Some(grid)
    }

    /// The stretches of the text that make up a machine that is an arrow list.
    pub(super) fn parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        [&self.range].into_iter().chain(&self.sequels).map(|range| &text[range.clone()]).collect()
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
        if self.is_diagram() {
            all.retain(|declaration| !self.range.contains(&(declaration.span.start as usize)));
            all.extend(diagram_comments::declarations(text, &text[self.range.clone()]));
        }
        all
    }

    /// The names of the processes that a diagram or a table declares.
    fn processes(&self, text: &str) -> Vec<String> {
        if !self.is_diagram() && self.notation != Notation::Table {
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
    let mut blocks = if text.contains("```") || text.contains("~~~") { fences(text) } else { Vec::new() };
    if is_named && code::has_fences_only_in_comments(text, &blocks) {
        blocks.clear();
    }
    if blocks.is_empty() && survey.diagram_file(text, is_named) {
        survey.note_stray_declarations(text, &[]);
        return survey;
    }
    needs_whole_module();
    survey.loose_diagrams(text, &blocks);
    if blocks.is_empty() && is_named {
        survey.code(text, 0..text.len(), true);
    }
    let mut prose_start = 0;
    for (language, block) in &blocks {
        survey.tables(text, prose_start..block.start, is_named);
        prose_start = block.end;
        let noted = survey.machines.len() + survey.unread.len();
        let is_plain = ["", "text", "txt", "plain", "plaintext", "tsv", "table"].contains(&&**language);
        let is_example = EXAMPLES.contains(&&**language);
        if !is_example && !survey.diagram(text, block.clone(), language, is_named) {
            survey.code(text, block.clone(), false);
        }
        if is_plain || (is_example && is_named) {
            survey.tables(text, block.clone(), is_named);
        }
        let has_list = is_plain && may_have_arrow(&text[block.clone()]);
        if !is_example && !has_list && noted == survey.machines.len() + survey.unread.len() {
            survey.other_block(text, block.clone());
        }
    }
    if !blocks.is_empty() || survey.machines.iter().all(Found::is_diagram) {
        survey.tables(text, prose_start..text.len(), is_named);
        survey.arrow_lists(text, &blocks, is_named);
    }
    survey.fall_back_on_graphs();
    let nested = survey.take_nested();
    survey.read_surroundings(text, &blocks);
    survey.machines.dedup_by(|later, earlier| {
        let is_part = earlier.is_continued_by(later, text);
        if is_part {
            earlier.sequels.push(later.range.clone());
            earlier.comments.append(&mut later.comments);
            earlier.forbidding_lists.append(&mut later.forbidding_lists);
        }
        is_part
    });
    survey.leave_out_fragments(text, is_named);
    survey.share_out_forbidding_tables(text);
    survey.share_out_text(text);
    survey.machines = joined_into_systems(survey.machines, text);
    let examples = blocks.into_iter().filter(|(language, _)| EXAMPLES.contains(&&**language));
    survey.note_stray_declarations(text, &Vec::from_iter(examples.map(|(_, block)| block)));
    survey.put_back_nested(nested);
    survey.unread.order_by_key(|unread| unread.span.start);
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

impl Survey {
    pub(super) fn of_one(machine: Found) -> Self {
        Self { machines: vec![machine], ..Self::default() }
    }

    /// Gives each machine the text that is about it.
    fn share_out_text(&mut self, text: &str) {
        let extent = |found: &Found| found.range.start..found.sequels.last().unwrap_or(&found.range).end;
        let stretches = super::ends::text_beside(text, &Vec::from_iter(self.machines.iter().map(extent)));
        for (machine, stretch) in self.machines.iter_mut().zip(stretches) {
            machine.text_beside = stretch;
        }
    }

    fn add(&mut self, notation: Notation, range: Range<usize>) {
        self.machines.push(Found::new(notation, range));
    }

    /// Notes something that looks like a machine, or like a part of one, and is not read.
    fn add_unread(&mut self, unread: Unread) {
        self.unread.push(unread);
    }
}
