//! The next line of a trace.

use serde::{Deserialize, Serialize};

use super::codes::{TRACE_INVALID, TRACE_NO_HASH, TRACE_RECORD_INVALID};
use super::files::Files;
use super::freshness::{Freshness, Snapshot};
use super::record::{self, Event, Names};
use super::{Project, Trace};
use crate::report::{Collector, Finding, Kind, Outline, Report, Verdict, json_line};
use crate::source::{Node, ParseErrors, Source};
use crate::util::digest::hex_digest;

const HASH_KEYS: [&str; 2] = ["pass_file_hash", "pass_files"];

/// What the report on a new record says besides its findings. All is null unless the verdict is `pass`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AppendDetails {
    /// The record's number.
    pub seq: Option<u64>,
    /// Its line, without an end.
    pub line: Option<String>,
    /// What to add to the file: the line and its end, after an end for the last line if that has none.
    pub text: Option<String>,
}

impl AppendDetails {
    /// The details of a report, if it is about a new record.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Append).then(|| report.details.typed())?
    }
}

impl Trace {
    /// Checks a record's shape, numbers it, and fills in the hashes of a result. The host writes `details.text`,
    /// and keeps other writers out from reading the trace until then.
    pub fn append(&self, record: &Source, project: Project) -> Report {
        let mut findings = Collector::default();
        let line = match self.lines.damage.verdict() {
            Verdict::Invalid => {
                return self.lines.damage.clone().finish(Kind::Append, &AppendDetails::default());
            }
            _ if self.source.is_utf16() || self.lines.is_markdown => {
                let message = match self.lines.is_markdown {
                    true => "the trace is inside a Markdown document, and a line at its end would not count",
                    false => "the trace is in UTF-16, and lines are added in UTF-8",
                };
                let help = "`groundcheck trace repair` writes it to a new file that can be added to.";
                findings.add_invalid(&TRACE_INVALID, Finding::new(&TRACE_INVALID, message, help));
                None
            }
            _ => self.next_line(record, project, &mut findings),
        };
        let line = line.filter(|_| findings.verdict() == Verdict::Pass);
        let old = self.source.readable();
        let first_line = &old[..old.find('\n').unwrap_or(0)];
        let end = if first_line.ends_with('\r') { "\r\n" } else { "\n" };
        let start = if old.is_empty() || old.ends_with('\n') { "" } else { end };
        let text = line.as_ref().map(|line| format!("{start}{line}{end}"));
        findings.finish(
            Kind::Append,
            &AppendDetails { seq: line.as_ref().map(|_| self.lines.next_number), line, text },
        )
    }

    fn next_line(&self, source: &Source, project: Project, findings: &mut Collector) -> Option<String> {
        let (mut errors, mut names) = (ParseErrors::default(), Names::default());
        let record = source.json_document("type", &mut errors);
        let event = record
            .as_ref()
            .and_then(|record| record::read(record, &mut names).map_err(|error| errors.add(|| error)).ok());
        let is_sound = errors.listed.is_empty();
        findings.add_parse_errors(&TRACE_RECORD_INVALID, errors, Some(source));
        let (record, (event, _)) = record.zip(event).filter(|_| is_sound)?;
        let hashes = match event {
            Event::Result { id, .. } => self.hashes(names.get(id), &record, source, project, findings),
            _ => None,
        };
        let kept = record.members().filter(|(key, _)| hashes.is_none() || !HASH_KEYS.contains(key));
        let members = kept.map(|(key, node)| (key, compact(&source.readable()[node.span.range()])));
        let added = HASH_KEYS.into_iter().zip(hashes.iter().flatten().map(json_line));
        let members: Vec<String> =
            members.chain(added).map(|(key, value)| format!("{}:{value}", json_line(&key))).collect();
        Some(format!("{:04}:{{{}}}", self.lines.next_number, members.join(",")))
    }

    fn hashes(
        &self,
        id: &str,
        result: &Node,
        source: &Source,
        project: Project,
        findings: &mut Collector,
    ) -> Option<[serde_json::Value; 2]> {
        let path =
            self.lines.names.find(id).and_then(|id| self.log.position(id)).map(|at| &self.log.paths[at]);
        let files = Files::new(project);
        let snapshot =
            Snapshot::take(self, &files, &self.log.files_of(path.map_or(&[], |path| path.open_evidence())));
        files.report_unread(findings);
        let given = result.text_at(HASH_KEYS[0]).and_then(hex_digest);
        let cause = match snapshot {
            Ok(snapshot) if given.is_none_or(|hash| snapshot.has_hash(hash)) => {
                return Some(snapshot.fields());
            }
            // The writer may have seen the files before they changed, so its hash is the one to keep.
            Ok(_) => "its own `pass_file_hash` is not that of the files".to_owned(),
            Err(Freshness::Gone(path)) => format!("{path} does not exist"),
            Err(Freshness::Unread) => return None,
            Err(_) => "the path cites no file, and the header has no `target_files`".to_owned(),
        };
        findings.add(&TRACE_NO_HASH, || {
            let help = "It is written as it is. On a resume, this path will be worked on again.";
            Finding::new(&TRACE_NO_HASH, format!("the result gets no hash, since {cause}"), help)
                .at(source, result.span_at(HASH_KEYS[0]))
        });
        None
    }
}

/// JSON without the space between its tokens. Parsing and writing it again would round numbers and sort keys.
fn compact(json: &str) -> String {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let is_kept = |character: &char| {
        is_in_string ^= *character == '"' && !is_escaped;
        is_escaped = *character == '\\' && !is_escaped;
        is_in_string || !character.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

pub(crate) fn append_outline(report: &Report) -> Outline {
    let seq = AppendDetails::of(report).unwrap_or_default().seq;
    Outline::in_full(
        report,
        &seq.map_or("nothing was added".to_owned(), |seq| format!("added record {seq:04}")),
        [],
    )
}
