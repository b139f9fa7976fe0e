//! Looks up each strong quote in its file, and decides the weight of each item of evidence.

use std::collections::HashMap;

use super::{Auditor, Case, fields, non_null, reading, text};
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

// Weights are positions in `WEIGHTS`, so a lower one is stronger.
/// `◆◆◆+`, which takes mutants that really ran and a property test.
const TOP: usize = 0;
/// `◆◆○`, the first weak weight. A quote that another path has used drops to it.
const REUSED: usize = 2;
/// `◆○○`. A quote that is not in its file drops to it.
const REFUTED: usize = 3;

pub(super) struct WeighedEvidence {
    pub shown: Evidence,
    /// The weight that the trace gives it.
    declared: usize,
    /// The weight that the audit leaves it.
    weight: usize,
    /// The file that has the quote.
    pub path: String,
    /// The lines of that file that are quoted.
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

/// The path that first used a quote, by its `shared_prefix_hash`, the file, and the lines that are quoted.
pub(super) type Reused = HashMap<(String, String, Vec<usize>), Name>;

pub(super) fn weigh(auditor: &mut Auditor, case: &mut Case, reused: &mut Reused) {
    let all = &case.path.evidence;
    let prefix = text(&case.declaration, "shared_prefix_hash");
    // After an interruption, an agent may log all its evidence anew, or go on from where it was.
    let stated = case.result.as_ref().and_then(|result| result.get("evidence_count")?.integer());
    let goes_on = case.path.before_last_start == all.len() || stated == Some(all.len() as i64);
    let current = if goes_on { &all[..] } else { &all[case.path.before_last_start..] };
    for item in current {
        let record = auditor.trace.node(item.span);
        let mut weighed = as_declared(auditor, item, &record);
        if weighed.is_strong() {
            verify_quote(auditor, &record, &mut weighed);
        }
        if let Some(prefix) = &prefix
            && weighed.shown.confirmed == Some(true)
        {
            let quote = (prefix.clone(), weighed.path.clone(), weighed.covered.clone());
            let first_user = *reused.entry(quote).or_insert(case.path.id);
            if first_user != case.path.id {
                weighed.weight = REUSED;
            }
        }
        if weighed.weight == TOP && !auditor.is_virtual {
            check_top_weight(auditor, case, record.span_at("weight"));
        }
        weighed.shown.weight = WEIGHTS[weighed.weight].to_owned();
        case.evidence.push(weighed);
    }
    check_counts(auditor, case);
}

/// An item as its record has it, before its quote is looked up.
fn as_declared(auditor: &Auditor, item: &EvidenceRecord, record: &Node) -> WeighedEvidence {
    let names = &auditor.trace.lines.names;
    let file = item.file.map_or("", |file| names.get(file));
    let path = auditor.files.normalize(file);
    let is_artifact = cites_artifact(record)
        || record.flag_at("anchored") == Some(false)
        || match auditor.trace.log.artifact {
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
        read: None,
        quote,
        actual: None,
    };
    WeighedEvidence { shown, declared, weight: declared, path, covered: Vec::new() }
}

fn cited(record: &Node) -> Lines {
    record.get(line_key(record)).and_then(line_range).expect("evidence has a line")
}

/// Why a quote is not where it is cited.
struct Refutation {
    code: &'static Code,
    /// The field of the record at which the finding points.
    field: &'static str,
    finding: Box<Finding>,
}

impl Refutation {
    fn new(code: &'static Code, field: &'static str, finding: Finding) -> Self {
        Self { code, field, finding: Box::new(finding) }
    }
}

/// Looks a strong item's quote up. It is then confirmed or refuted, unless its file has not been read.
fn verify_quote(auditor: &mut Auditor, record: &Node, item: &mut WeighedEvidence) {
    let outcome = match auditor.files.find(&item.shown.file) {
        _ if item.shown.file.is_empty() => {
            let message = "this evidence cites the artifact, and the header names none";
            let finding = Finding::new(&PATH_NOT_FOUND, message, "Add `artifact` to the header.");
            Err(Refutation::new(&PATH_NOT_FOUND, "source", finding))
        }
        _ if item.shown.quote.trim().is_empty() => {
            let help = "Copy the lines from the file into `quoted_code`.";
            let finding = Finding::new(&TRACE_SHORT_QUOTE, "this strong evidence quotes nothing", help);
            Err(Refutation::new(&TRACE_SHORT_QUOTE, "quoted_code", finding))
        }
        Lookup::Unread => return,
        Lookup::Missing => {
            let (folder, name) = split(&item.path);
            let near = auditor.files.project.files.near_paths(name, [folder].into_iter());
            Err(Refutation::new(&PATH_NOT_FOUND, "file", path_not_found(&item.shown.file, &near)))
        }
        Lookup::Files(files) => {
            // If the path matches several files, the quote is false only if it is false of all.
            let mut tries: Vec<_> =
                files.iter().map(|file| (file, find_in_file(file, record, &item.shown.quote))).collect();
            let best = tries.iter().position(|(_, outcome)| outcome.is_ok()).unwrap_or(0);
            let (file, outcome) = tries.swap_remove(best);
            let covered = outcome.as_deref().unwrap_or_default();
            item.shown.actual = actual_text(file, &item.shown, covered);
            item.path = file.code.path.to_owned();
            if outcome.is_ok() {
                check_length(auditor, record, file, covered.len());
            }
            outcome
        }
    };
    item.shown.confirmed = Some(outcome.is_ok());
    match outcome {
        Ok(covered) => {
            item.covered = covered;
            reading::check(auditor, item, record.span_at(line_key(record)));
        }
        Err(Refutation { code, field, finding }) => {
            item.weight = REFUTED;
            auditor.add(code, record.span_at(field), *finding);
        }
    }
}

/// What the file has where a quote was found, or else where it is cited. None if the file has no such line.
fn actual_text(file: &CitedFile, evidence: &Evidence, covered: &[usize]) -> Option<String> {
    let shown = match *covered {
        [first, .., last] => Lines { first: first as u64, last: last as u64 },
        _ => {
            let further_lines = evidence.quote.trim_end().lines().skip(1).count() as u64;
            Lines { first: evidence.line, last: evidence.line.saturating_add(further_lines) }
        }
    };
    let lines: Vec<&str> = file.code.cited_lines(shown).take(MAX_SHOWN_LINES).collect();
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}

/// A strong quote must have a few lines, unless its whole file is shorter.
fn check_length(auditor: &mut Auditor, record: &Node, file: &CitedFile, quoted_lines: usize) {
    if quoted_lines < LEAST_QUOTED_LINES.min(file.code.text.trim().lines().count()) {
        let message = format!(
            "this strong evidence quotes {}, and needs {LEAST_QUOTED_LINES}",
            counted(quoted_lines as u64, "line")
        );
        let help = "Quote the lines around it too, or give it a weak weight.";
        auditor.report(&TRACE_SHORT_QUOTE, record.span_at("quoted_code"), message, help);
    }
}

/// The lines of the file that the quote covers, if it is where it is cited.
fn find_in_file(file: &CitedFile, record: &Node, quote: &str) -> Result<Vec<usize>, Refutation> {
    let code = &file.code;
    let lines = [cited(record)];
    let found = code.find_quote(quote, &lines);
    if let Some(finding) = code.out_of_range(&lines) {
        let placement = found.err().unwrap_or(Placement::There);
        let finding = placement.with_real_line(finding, "The quoted code");
        return Err(Refutation::new(&LINE_OUT_OF_RANGE, line_key(record), finding));
    }
    if let Some(line) = found.as_ref().ok().and_then(|found| code.line_quoted_in_part(quote, *found)) {
        let message = format!(
            "the quoted code leaves out a part of line {line} of {}, which is {}",
            quoted_path(code.path),
            quoted(code.line(line).trim())
        );
        let finding =
            Finding::new(&CITATION_NOT_FOUND, message, "Quote whole lines, or mark the cut with `...`.");
        return Err(Refutation::new(&CITATION_NOT_FOUND, "quoted_code", finding.with("path", code.path)));
    }
    found.map(|found| code.quoted_lines(quote, found)).map_err(|placement| {
        let key = if matches!(placement, Placement::Moved(_)) { line_key(record) } else { "quoted_code" };
        let (kind, finding) = code
            .misplaced("the quoted code", placement, &lines, "Copy it from the file.")
            .expect("it is not there");
        Refutation::new(kind, key, finding)
    })
}

fn check_top_weight(auditor: &mut Auditor, case: &Case, span: Span) {
    let Some(result) = &case.result else { return };
    let lacking = if !auditor.has_live_mutants || !result.is_true("mutation_tested") {
        "no mutants really ran"
    } else if !result.is_true("pbt_passed") || result.flag_at("pbt_applied") == Some(false) {
        "no property test passed"
    } else {
        return;
    };
    auditor.report(
        &TRACE_WEIGHT_OVERSTATED,
        span,
        format!("this evidence has the weight `◆◆◆+`, but {lacking} for {}", case.id),
        "Give it `◆◆◆`.",
    );
}

/// The counts of evidence that a result states must be those of its records.
fn check_counts(auditor: &mut Auditor, case: &Case) {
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
