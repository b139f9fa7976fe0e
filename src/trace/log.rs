//! The state of a trace, found by replaying its records in their order.

use super::codes::TRACE_ORPHAN_RECORD;
use super::details::{Mode, Status};
use super::lines::{Entry, ScannedLines};
use super::record::{Category, Event, Name, names_at, non_null};
use crate::report::Finding;
use crate::source::{Node, ParseErrors, Source, Span, parse_json};

/// A `PATH_EVIDENCE` record.
#[derive(Clone, Copy)]
pub(super) struct EvidenceRecord {
    pub span: Span,
    /// None if it cites the artifact, and the header names none.
    pub file: Option<Name>,
}

/// A `PATH_RESULT` record.
#[derive(Clone, Copy)]
pub(super) struct ResultRecord {
    pub span: Span,
    /// The place of its `pass_file_hash`. Empty if it has none.
    pub hash: Span,
    /// The place of its `pass_files`. Empty if it has none.
    pub files: Span,
}

/// One path through the code, as the records so far leave it.
#[derive(Default)]
pub(super) struct TracedPath {
    pub id: Name,
    /// Its last `PATH` record, or else the first record that names it.
    pub span: Span,
    pub category: Category,
    pub is_killer: bool,
    pub status: Status,
    pub result: Option<ResultRecord>,
    /// The evidence that the last result rests on, and then any that has been logged since.
    pub evidence: Vec<EvidenceRecord>,
    /// How many items of `evidence` came before the path's last `PATH_START`.
    pub before_last_start: usize,
    /// How many items of `evidence` came before the path's last result.
    before_last_result: usize,
}

impl TracedPath {
    /// A key to sort by: the killer is run first, and then the categories in their order.
    pub(super) fn run_order(&self) -> (bool, Category) {
        (!self.is_killer, self.category)
    }

    /// The evidence that a result written now would rest on: what is new since the last result, or else the same.
    pub(super) fn open_evidence(&self) -> &[EvidenceRecord] {
        let new = &self.evidence[self.before_last_result..];
        if new.is_empty() { &self.evidence } else { new }
    }

    /// Takes in a result, and drops the evidence that only earlier results rested on.
    fn conclude(&mut self, status: Status, result: ResultRecord) {
        let earlier = self.evidence.len() - self.open_evidence().len();
        self.evidence.drain(..earlier);
        self.before_last_start = self.before_last_start.saturating_sub(earlier);
        self.before_last_result = self.evidence.len();
        self.status = status;
        self.result = Some(result);
    }

    /// Takes in a `PATH` record.
    fn declare(&mut self, span: Span, category: Category, is_killer: bool, status: Option<Status>) {
        // A record that only sets the status leaves the rest as it was declared.
        if category != Category::Other || self.category == Category::Other {
            self.span = span;
            self.category = category;
            self.is_killer = is_killer;
        }
        let Some(status) = status else { return };
        if !status.is_result() {
            self.status = status;
        } else if self.status.is_pass() && !status.is_pass() {
            // Only a `PATH_RESULT` can give a path a result, but this record can take a pass back.
            self.status = Status::DecayQueued;
        }
    }
}

#[derive(Default)]
pub(super) struct Log {
    pub mode: Mode,
    /// In the order in which they are first named.
    pub paths: Vec<TracedPath>,
    /// For each name, the position of the path that has it as its id.
    positions: Vec<Option<u32>>,
    /// A later schema or header changes only the fields that it gives, so all are kept.
    pub schemas: Vec<Span>,
    pub headers: Vec<Span>,
    pub coverage: Option<Span>,
    /// The last footer, unless the work has been resumed since.
    pub footer: Option<Span>,
    pub drifts: Vec<Span>,
    /// The header's `target_files`.
    pub targets: Vec<Name>,
    /// The plan that a virtual trace is about.
    pub artifact: Option<Name>,
}

impl Log {
    pub(super) fn position(&self, id: Name) -> Option<usize> {
        self.positions.get(id as usize)?.map(|position| position as usize)
    }

    /// The path with this id. If it is new, it is added, with the record at `span` as its declaration.
    fn path(&mut self, id: Name, span: Span) -> &mut TracedPath {
        let position = self.position(id).unwrap_or_else(|| {
            self.positions[id as usize] = Some(self.paths.len() as u32);
            self.paths.push(TracedPath { id, span, ..TracedPath::default() });
            self.paths.len() - 1
        });
        &mut self.paths[position]
    }

    /// The files that a result depends on: those that its evidence cites, or else the targets. Each is listed once,
    /// in the order in which they are first cited.
    pub(super) fn files_of(&self, evidence: &[EvidenceRecord]) -> Vec<Name> {
        let mut files: Vec<Name> = evidence.iter().filter_map(|item| item.file).collect();
        files.dedup();
        if files.is_empty() {
            files.clone_from(&self.targets);
        }
        if files.len() > 1 {
            let mut seen = std::collections::HashSet::new();
            files.retain(|file| seen.insert(*file));
        }
        files
    }
}

pub(super) fn replay(source: &Source, lines: &mut ScannedLines) -> Log {
    let mut log = preamble(source, lines);
    // Evidence that names no path belongs to the one that was started last.
    let mut started = None;
    for &Entry { span, event, .. } in &lines.entries {
        let mut orphan = |message: &'static str| {
            let finding =
                || Finding::new(&TRACE_ORPHAN_RECORD, message, "Give it a `path_id`.").at(source, span);
            lines.damage.add(&TRACE_ORPHAN_RECORD, finding);
        };
        match event.unwrap_or(Event::Other) {
            Event::Path { id, category, is_killer, status } => {
                log.path(id, span).declare(span, category, is_killer, status)
            }
            Event::Start(Some(id)) => {
                let path = log.path(id, span);
                path.status = Status::Interrupted;
                path.before_last_start = path.evidence.len();
                started = Some(id);
            }
            Event::Deferred(Some(id)) => log.path(id, span).status = Status::Deferred,
            Event::Start(None) | Event::Deferred(None) => {
                started = None;
                orphan("this record names no path, and does not count");
            }
            Event::Evidence { id, file } => match id.or(started) {
                Some(id) => {
                    let file = file.or(log.artifact);
                    log.path(id, span).evidence.push(EvidenceRecord { span, file });
                }
                None => orphan("this evidence names no path and none has been started, so it does not count"),
            },
            Event::Result { id, status, hash, files } => {
                log.path(id, span).conclude(status, ResultRecord { span, hash, files })
            }
            Event::Coverage => log.coverage = Some(span),
            Event::Footer => log.footer = Some(span),
            Event::Resume => log.footer = None,
            Event::Drift => log.drifts.push(span),
            Event::Schema | Event::Header | Event::Other => {}
        }
    }
    log
}

/// The last of these records that has a field.
pub(super) fn last_record_with<'s>(source: &'s Source, records: &[Span], key: &str) -> Option<Node<'s>> {
    let mut parsed = records
        .iter()
        .rev()
        .filter_map(|span| parse_json(source.readable(), span.range(), &mut ParseErrors::mending()));
    parsed.find(|record| non_null(record, key).is_some())
}

/// A log with only what the schemas and the headers say. That holds for all records, wherever it stands.
fn preamble(source: &Source, lines: &mut ScannedLines) -> Log {
    let mut log = Log::default();
    for entry in &lines.entries {
        match entry.event {
            Some(Event::Schema) => log.schemas.push(entry.span),
            Some(Event::Header) => log.headers.push(entry.span),
            _ => {}
        }
    }
    let stated = last_record_with(source, &log.schemas, "mode")
        .and_then(|schema| Some(schema.text_at("mode")?.trim().to_ascii_uppercase()));
    let is_virtual = stated.map_or(lines.has_virtual_records, |mode| mode == "VIRTUAL");
    log.mode = if is_virtual { Mode::Virtual } else { Mode::Real };
    let [targets, artifact] = ["target_files", "artifact"].map(|key| {
        let files = last_record_with(source, &log.headers, key).map(|header| names_at(&header, key));
        Vec::from_iter(files.iter().flatten().map(|file| lines.names.add(file)))
    });
    log.targets = targets;
    log.artifact = artifact.first().copied();
    log.positions = vec![None; lines.names.all.len()];
    log
}
