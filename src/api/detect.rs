//! Tells what kind of input a file is.

use memchr::memmem;

use super::checkers::report_kind;
use super::detect_json::{is_trace_opening, kind_of_json};
use super::rejection::Rejection;
use crate::report::{Code, Collector, Finding, Kind, Report, Severity};
use crate::source::file_type::{FileType, lower_case_name};
use crate::source::mermaid::{diagram_start, is_meant_as_state_diagram};
use crate::source::recognition::{is_fence, is_session_log, is_sidecar, is_trace, split_number};
use crate::source::{ParseErrors, Source, markdown};
use crate::util::wording::quoted_path;

pub(crate) const KIND_UNKNOWN: Code = Code {
    code: "KIND_UNKNOWN",
    severity: Severity::Error,
    title: "A file is of no kind that can be checked",
    explanation: "`check` takes Markdown, reStructuredText and plain text, state machines, envelopes, reproductions, \
        decision records, traces and session logs. In a folder, session logs and other files are counted as skipped.",
    example: "groundcheck check package.json",
};

pub(crate) const CONVERSATION_NOT_GIVEN: Code = Code {
    code: "CONVERSATION_NOT_GIVEN",
    severity: Severity::Warning,
    title: "A record was given without its conversation",
    explanation: "A decision record can be checked only against the messages that it quotes, so it is inconclusive.",
    example: "groundcheck check record.json",
};

/// The kind of check for an input, from its content and else its name. A damaged one still has its kind.
pub fn detect(source: &Source) -> Kind {
    let (text, name) = (source.readable(), lower_case_name(source.name()));
    let file_type = FileType::of(source.name());
    let is_data = matches!(file_type, FileType::Json | FileType::JsonLines | FileType::Yaml);
    if is_session_log(text) {
        return Kind::Session;
    }
    let starts_as_trace = if is_data { is_trace_among_data(text) } else { is_trace(text) };
    if starts_as_trace {
        return Kind::Trace;
    }
    if is_sidecar(&name) {
        return Kind::Envelope;
    }
    let json = json_part(source, file_type);
    if let Some(kind) = json.and_then(kind_of_json).or_else(|| kind_by_name(&name, text)) {
        return kind;
    }
    if is_yaml_reproduction(text, &name) {
        return Kind::Repro;
    }
    if is_data {
        return Kind::Unknown;
    }
    if is_state_diagram(text, file_type) {
        return Kind::Fsm;
    }
    if matches!(file_type, FileType::Mermaid | FileType::Plantuml | FileType::Graphviz) && has_diagram(source)
    {
        return Kind::Fsm;
    }
    let starts_as_json = text.trim_start().starts_with('{');
    let has_no_ending = !name.contains('.');
    let is_code = file_type == FileType::Script
        || (has_no_ending && text.contains("createMachine") && !text.contains('`'));
    if is_machine(text, starts_as_json || is_code) {
        return Kind::Fsm;
    }
    let is_prose = has_no_ending
        || matches!(file_type, FileType::Markdown | FileType::ReStructuredText | FileType::PlainText);
    if !is_prose || (json.is_some() && source.json_document("", &mut ParseErrors::default()).is_some()) {
        return Kind::Unknown;
    }
    if starts_as_json && let Some(kind) = kind_of_broken_json(text) {
        return kind;
    }
    if text.contains('\0') { Kind::Unknown } else { Kind::Claims }
}

/// The part of an input that may be a JSON object: all of it, or the one fenced block that it consists of.
fn json_part(source: &Source, file_type: FileType) -> Option<&str> {
    let text = source.readable().trim();
    if text.starts_with('{') {
        return Some(text);
    }
    let is_fenced = text.starts_with("```") && text.ends_with("```") && text.matches("```").count() == 2;
    if is_fenced || (file_type == FileType::Json && !text.starts_with('[')) {
        let json = &source.readable()[source.json_range("").ok()?];
        // A comment or an agent's remark may come first.
        return Some(&json[json.find('{')?..]);
    }
    None
}

/// The kind of a file whose content does not show it. `name` is in lower case.
fn kind_by_name(name: &str, text: &str) -> Option<Kind> {
    let names = [("fsm.json", Kind::Fsm), ("record.json", Kind::Record), ("trace.jsonl", Kind::Trace)];
    let (ending, kind) = names.into_iter().find(|(ending, _)| name.ends_with(ending))?;
    let is_ours = match &name[..name.len() - ending.len()] {
        // Other programs write files of these bare names too, but not empty ones.
        "" => text.trim().is_empty(),
        stem => stem.ends_with('.'),
    };
    if is_ours { Some(kind) } else { None }
}

/// Broken JSON must not pass as prose, so there one telling key is enough.
fn kind_of_broken_json(text: &str) -> Option<Kind> {
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    if has("envelope_version") {
        Some(Kind::Envelope)
    } else if (has("states") && has("transitions")) || (has("schemaVersion") && has("init")) {
        Some(Kind::Fsm)
    } else if has("units") {
        Some(Kind::Record)
    } else if has("reproduction_evidence") {
        Some(Kind::Repro)
    } else {
        None
    }
}

/// Other data has the words `SCHEMA` and `HEADER` too. A trace whose first line is damaged is known by the next.
fn is_trace_among_data(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_fence(line));
    lines.take(2).any(|line| match split_number(line) {
        Some((_, digits)) => is_trace(line) && line[digits..].contains("\"type\""),
        None => is_trace_opening(line),
    })
}

/// Whether the text is a state diagram of Mermaid that its checker might not find: its keyword is misspelt or lost.
fn is_state_diagram(text: &str, file_type: FileType) -> bool {
    let Some((keyword, _)) = diagram_start(text, 0..text.len()) else { return false };
    if file_type != FileType::Mermaid {
        return is_meant_as_state_diagram(keyword) && text.contains("-->") && !text.contains("```");
    }
    is_meant_as_state_diagram(keyword) || text.lines().any(|line| line.trim_start().starts_with("[*] -->"))
}

/// Whether the text holds a reproduction record as YAML. Any two of its three telling keys will do, so that a
/// record with one key misspelt is refused, and not passed as prose.
fn is_yaml_reproduction(text: &str, name: &str) -> bool {
    let has_evidence = |yaml: &str| has_yaml_key(yaml, "reproduction_evidence");
    let has_verdict = |yaml: &str| has_yaml_key(yaml, "determinism_verdict");
    if has_yaml_key(text, "mission_id") {
        // One that is cut short has only its first keys.
        let is_cut_short = name.starts_with("reproduction.") && has_yaml_key(text, "failure_signature");
        return has_evidence(text) || has_verdict(text) || is_cut_short;
    }
    if !has_evidence(text) || !has_verdict(text) {
        return false;
    }
    // A record keeps its keys together. A document that shows them in separate examples is prose.
    markdown::fences(text).into_iter().all(|(_, range)| {
        let block = &text[range];
        has_evidence(block) == has_verdict(block)
    })
}

fn has_yaml_key(text: &str, key: &str) -> bool {
    memmem::find_iter(text.as_bytes(), key)
        .any(|at| (at == 0 || text[..at].ends_with(['\n', '\r'])) && text[at + key.len()..].starts_with(':'))
}

/// Only their checker can read the notations of machines, so a build without it finds none.
#[cfg(feature = "fsm")]
fn is_machine(text: &str, is_code: bool) -> bool {
    let text = crate::fsm::Text::new(text);
    if is_code { text.has_xstate() } else { text.is_only_a_machine() }
}

#[cfg(not(feature = "fsm"))]
fn is_machine(_: &str, _: bool) -> bool {
    false
}

#[cfg(feature = "fsm")]
fn has_diagram(source: &Source) -> bool {
    crate::fsm::Text::new(source.readable()).has_diagram(source)
}

#[cfg(not(feature = "fsm"))]
fn has_diagram(_: &Source) -> bool {
    false
}

/// The report for an input that is of no kind, is a record with no conversation, or has no checker in this build.
pub(super) fn not_checkable(source: &Source, kind: Kind) -> Report {
    let name = quoted_path(source.name());
    #[cfg(feature = "record")]
    if kind == Kind::Record {
        if let Some(report) = crate::record::report_if_malformed(source) {
            return report;
        }
        let message = format!("{name} is a decision record, and there is no conversation");
        let help = "Give the messages that it quotes with `--conversation`.";
        let mut findings = Collector::default();
        findings.add(&CONVERSATION_NOT_GIVEN, || Finding::new(&CONVERSATION_NOT_GIVEN, message, help));
        findings.leave_open();
        return (report_kind(kind).without_details)(findings, kind);
    }
    let (message, help) = if kind == Kind::Unknown {
        (
            "is of no kind that can be checked".to_owned(),
            "Name its checker, as in `groundcheck claims check FILE`.",
        )
    } else {
        (
            format!("needs the checker `{}`, which this build leaves out", kind.name()),
            "Use a build that has it.",
        )
    };
    Rejection::Invalid(&KIND_UNKNOWN, format!("{name} {message}"), help.to_owned()).report(Kind::Unknown)
}
