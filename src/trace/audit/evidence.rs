//! Reads strong evidence again, and settles the weight of each item.

use std::collections::HashMap;

use super::{Auditor, Case, fields, non_null, text};
use crate::code::{
    CITATION_NOT_FOUND, LINE_OUT_OF_RANGE, Lines, PATH_NOT_FOUND, Placement, is_prose, path_not_found,
};
use crate::report::{Code, Finding};
use crate::source::{Node, Span};
use crate::trace::codes::{TRACE_COUNT_MISMATCH, TRACE_SHORT_QUOTE, TRACE_WEIGHT_OVERSTATED};
use crate::trace::details::Evidence;
use crate::trace::files::{CitedFile, Lookup, is_same_file};
use crate::trace::log::EvidenceRecord;
use crate::trace::record::{Name, WEIGHTS, cites_artifact, line_key, line_range, weight};
use crate::util::wording::{counted, quoted, quoted_path};
use crate::workspace::split;

const LEAST_QUOTED_LINES: usize = 3;
const MAX_SHOWN_LINES: usize = 50;
/// Positions in `WEIGHTS`.
const TOP: usize = 0;
const REUSED: usize = 2;
const REFUTED: usize = 3;

pub(super) struct WeighedEvidence {
    pub shown: Evidence,
    declared: usize,
    weight: usize,
    /// The file that has the quote, and the lines of it that are quoted.
    pub path: String,
    pub covered: Vec<usize>,
}

impl WeighedEvidence {
    pub(super) fn is_strong(&self) -> bool {
        self.weight < REUSED
    }

    pub(super) fn is_reused(&self) -> bool {
        self.weight == REUSED && self.declared < REUSED
    }

    pub(super) fn is_refuted(&self) -> bool {
        self.shown.confirmed == Some(false)
    }
}

/// The path that first quoted these lines of this file, among those with this `shared_prefix_hash`.
pub(super) type Reused = HashMap<(String, String, Vec<usize>), Name>;

pub(super) fn weigh(auditor: &mut Auditor, case: &mut Case, reused: &mut Reused) {
    let (all, prefix) = (&case.path.evidence, text(&case.declaration, "shared_prefix_hash"));
    // After an interruption, an agent may log all its evidence anew, or go on from where it was.
    let stated = case.result.as_ref().and_then(|result| result.get("evidence_count")?.integer());
    let goes_on = case.path.before_last_start == all.len() || stated == Some(all.len() as i64);
    for item in &all[if goes_on { 0 } else { case.path.before_last_start }..] {
        let record = auditor.trace.node(item.span);
        let mut weighed = as_declared(auditor, item, &record);
        if weighed.is_strong() {
            read_again(auditor, &record, &mut weighed);
        }
        let key = prefix
            .clone()
            .filter(|_| weighed.shown.confirmed == Some(true))
            .map(|prefix| (prefix, weighed.path.clone(), weighed.covered.clone()));
        if key.is_some_and(|key| *reused.entry(key).or_insert(case.path.id) != case.path.id) {
            weighed.weight = REUSED;
        }
        if weighed.weight == TOP && !auditor.is_virtual {
            top_weight(auditor, case, record.span_at("weight"));
        }
        weighed.shown.weight = WEIGHTS[weighed.weight].to_owned();
        case.evidence.push(weighed);
    }
    counts(auditor, case);
}

fn as_declared(auditor: &Auditor, item: &EvidenceRecord, record: &Node) -> WeighedEvidence {
    let (names, artifact) = (&auditor.trace.lines.names, auditor.trace.log.artifact);
    let file = item.file.map_or("", |file| names.get(file));
    let path = auditor.files.normalize(file);
    let is_artifact = cites_artifact(record)
        || record.flag_at("anchored") == Some(false)
        || match artifact {
            Some(artifact) => is_same_file(&auditor.files.normalize(names.get(artifact)), &path),
            // The plan is not named, so any document may be it.
            None => auditor.is_virtual && is_prose(&path),
        };
    let declared = record.get("weight").and_then(weight).unwrap_or(REFUTED);
    let quote = record
        .text_at("quoted_code")
        .map_or_else(|| record.texts_at("quoted_code").collect::<Vec<_>>().join("\n"), str::to_owned);
    let shown = Evidence {
        file: file.to_owned(),
        line: cited(record).first,
        declared_weight: WEIGHTS[declared].to_owned(),
        weight: String::new(),
        anchored: !is_artifact,
        confirmed: None,
        quote,
        actual: None,
    };
    WeighedEvidence { shown, declared, weight: declared, path, covered: Vec::new() }
}

fn cited(record: &Node) -> Lines {
    record.get(line_key(record)).and_then(line_range).expect("evidence has a line")
}

fn read_again(auditor: &mut Auditor, record: &Node, item: &mut WeighedEvidence) {
    let (lines, quote) = (cited(record), &item.shown.quote);
    let found = match auditor.files.find(&item.shown.file) {
        _ if item.shown.file.is_empty() => {
            let finding = Finding::new(
                &PATH_NOT_FOUND,
                "this evidence cites the artifact, and the header names none",
                "Add `artifact` to the header.",
            );
            Err((&PATH_NOT_FOUND, "source", finding.into()))
        }
        _ if quote.trim().is_empty() => {
            let finding = Finding::new(
                &TRACE_SHORT_QUOTE,
                "this strong evidence quotes nothing",
                "Copy the lines from the file into `quoted_code`.",
            );
            Err((&TRACE_SHORT_QUOTE, "quoted_code", finding.into()))
        }
        Lookup::Unread => return,
        Lookup::Missing => {
            let (folder, name) = split(&item.path);
            Err((
                &PATH_NOT_FOUND,
                "file",
                path_not_found(
                    &item.shown.file,
                    &auditor.files.project.files.near_paths(name, [folder].into_iter()),
                )
                .into(),
            ))
        }
        Lookup::Files(files) => {
            // With several files, it is false only if it is false of all.
            let mut judged: Vec<_> = files.iter().map(|file| (file, in_file(file, record, quote))).collect();
            let (file, found) =
                judged.swap_remove(judged.iter().position(|(_, found)| found.is_ok()).unwrap_or(0));
            let (first, last) = match found.as_deref() {
                Ok([first, .., last]) => (*first as u64, *last as u64),
                _ => (lines.first, lines.first.saturating_add(quote.trim_end().lines().count() as u64 - 1)),
            };
            let actual = file.code.cited_lines(Lines { first, last }).take(MAX_SHOWN_LINES);
            item.shown.actual = Some(actual.collect::<Vec<_>>())
                .filter(|lines| !lines.is_empty())
                .map(|lines| lines.join("\n"));
            item.path = file.code.path.to_owned();
            found.map(|covered| (file.code.text.trim().lines().count(), covered))
        }
    };
    item.shown.confirmed = Some(found.is_ok());
    match found {
        Ok((whole, covered)) => {
            if covered.len() < LEAST_QUOTED_LINES.min(whole) {
                let message = format!(
                    "this strong evidence quotes {}, and needs {LEAST_QUOTED_LINES}",
                    counted(covered.len() as u64, "line")
                );
                auditor.report(
                    &TRACE_SHORT_QUOTE,
                    record.span_at("quoted_code"),
                    message,
                    "Quote the lines around it too, or give it a weak weight.",
                );
            }
            item.covered = covered;
        }
        Err((code, key, finding)) => {
            item.weight = REFUTED;
            auditor.add(code, record.span_at(key), *finding);
        }
    }
}

/// A finding, with the field that it is about.
type Flaw = (&'static Code, &'static str, Box<Finding>);

/// The lines that the quote covers.
fn in_file(file: &CitedFile, record: &Node, quote: &str) -> Result<Vec<usize>, Flaw> {
    let (code, lines) = (&file.code, [cited(record)]);
    let found = code.find_quote(quote, &lines);
    if let Some(finding) = code.out_of_range(&lines) {
        let placement = found.err().unwrap_or(Placement::There);
        return Err((
            &LINE_OUT_OF_RANGE,
            line_key(record),
            placement.with_real_line(finding, "The quoted code").into(),
        ));
    }
    if let Some(line) = found.as_ref().ok().and_then(|found| code.line_quoted_in_part(quote, *found)) {
        let message = format!(
            "the quoted code leaves out a part of line {line} of {}, which is {}",
            quoted_path(code.path),
            quoted(code.line(line).trim())
        );
        let finding =
            Finding::new(&CITATION_NOT_FOUND, message, "Quote whole lines, or mark the cut with `...`.");
        return Err((&CITATION_NOT_FOUND, "quoted_code", finding.with("path", code.path).into()));
    }
    found.map(|found| code.quoted_lines(quote, found)).map_err(|placement| {
        let key = if matches!(placement, Placement::Moved(_)) { line_key(record) } else { "quoted_code" };
        let (kind, finding) = code
            .misplaced("the quoted code", placement, &lines, "Copy it from the file.")
            .expect("it is not there");
        (kind, key, finding.into())
    })
}

fn top_weight(auditor: &mut Auditor, case: &Case, span: Span) {
    let Some(result) = &case.result else { return };
    let lacking = match () {
        _ if !auditor.has_live_mutants || !result.is_true("mutation_tested") => "no mutants really ran",
        _ if !result.is_true("pbt_passed") || result.flag_at("pbt_applied") == Some(false) => {
            "no property test passed"
        }
        _ => return,
    };
    auditor.report(
        &TRACE_WEIGHT_OVERSTATED,
        span,
        format!("this evidence has the weight `◆◆◆+`, but {lacking} for {}", case.id),
        "Give it `◆◆◆`.",
    );
}

fn counts(auditor: &mut Auditor, case: &Case) {
    let Some(result) = &case.result else { return };
    let count =
        |test: &dyn Fn(&WeighedEvidence) -> bool| case.evidence.iter().filter(|item| test(item)).count();
    let of_kind = |anchored: bool| {
        [
            count(&|it| it.shown.anchored == anchored),
            count(&|it| it.shown.anchored == anchored && it.declared < REUSED),
        ]
    };
    // Each may count the records as they were written, or only the strong ones among them.
    let counts = [
        ("evidence_count", [case.evidence.len(); 2]),
        (
            "strong_evidence",
            [count(&|it| it.declared < REUSED), count(&|it| it.declared < REUSED && !it.is_reused())],
        ),
        ("anchored_count", of_kind(true)),
        ("synthetic_count", of_kind(false)),
    ];
    for (key, actual) in counts {
        let Some(node) = non_null(result, key) else { continue };
        let stated = fields::count(node);
        if let Some(stated) = stated.filter(|stated| actual.iter().all(|&count| count as f64 != *stated)) {
            let message =
                format!("{} is {stated} for {}, but its records give {}", quoted(key), case.id, actual[0]);
            let finding =
                Finding::new(&TRACE_COUNT_MISMATCH, message, "Log the evidence, or correct the count.");
            auditor.add(&TRACE_COUNT_MISMATCH, node.span, finding.with("actual", actual[0]));
        }
    }
}
