//! Tells what kind of input a file is.

use super::checkers::report_kind;
use super::rejection::Rejection;
use crate::code::extension;
use crate::report::{Code, Collector, Finding, Kind, Report, Severity};
use crate::source::recognition::{is_session_log, is_sidecar, is_trace};
use crate::source::{ParseErrors, Source, UNNAMED, markdown};
use crate::util::wording::quoted_path;

pub(crate) const KIND_UNKNOWN: Code = Code {
    code: "KIND_UNKNOWN",
    severity: Severity::Error,
    title: "A file is of no kind that can be checked",
    explanation: "`check` takes Markdown and plain text, state machines, envelopes, reproductions, decision records, \
        traces and session logs. In a folder, session logs and other files are passed over.",
    example: "groundcheck check package.json",
};

pub(crate) const CONVERSATION_NOT_GIVEN: Code = Code {
    code: "CONVERSATION_NOT_GIVEN",
    severity: Severity::Warning,
    title: "A record was given without its conversation",
    explanation: "A decision record can be checked only against the messages that it quotes, so it is inconclusive.",
    example: "groundcheck check record.json",
};

/// Whether a file of this name in a folder is worth reading to find out its kind.
pub(super) fn may_be_checkable(path: &str) -> bool {
    matches!(
        &*extension(path).to_lowercase(),
        "md" | "markdown" | "mdx" | "json" | "jsonl" | "yaml" | "yml" | "mmd" | "mermaid"
    )
}

/// The kind of check for an input, from its content and else its name. A damaged one still has its kind.
pub fn detect(source: &Source) -> Kind {
    let (text, ending) = (source.readable(), extension(source.name()).to_lowercase());
    if is_session_log(text) {
        return Kind::Session;
    }
    if is_trace(text) {
        return Kind::Trace;
    }
    let is_json = ending == "json" || text.trim_start().starts_with('{');
    let is_fenced = text.trim_start().starts_with("```")
        && text.trim_end().ends_with("```")
        && text.matches("```").count() == 2;
    let root =
        (is_json || is_fenced).then(|| source.json_document("", &mut ParseErrors::default())).flatten();
    let has = |key: &str| {
        root.as_ref()
            .map_or_else(|| is_json && text.contains(&format!("\"{key}\"")), |root| root.get(key).is_some())
    };
    let is_prose =
        matches!(&*ending, "md" | "markdown" | "mdx" | "txt" | "text" | "") || source.name() == UNNAMED;
    let is_code = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"].contains(&&*ending)
        || (ending.is_empty() && text.contains("createMachine") && !text.contains('`'));
    let are_units = root.as_ref().is_none_or(|root| {
        root.items_at("units").iter().any(|unit| unit.get("kind").is_some()) || root.members().count() == 1
    });
    // Other files have a list of `machines` too, so one of them must look like a state machine.
    let is_system = root.as_ref().is_some_and(|root| {
        root.items_at("machines").iter().any(|machine| {
            ["init", "states", "transitions"].iter().filter(|key| machine.get(key).is_some()).count() >= 2
        })
    });
    let is_yaml = matches!(&*ending, "yaml" | "yml");
    if is_sidecar(source.name()) || has("envelope_version") {
        Kind::Envelope
    } else if is_system || (has("states") && has("transitions")) || (has("schemaVersion") && has("init")) {
        Kind::Fsm
    } else if has("units") && are_units {
        Kind::Record
    } else if has("reproduction_evidence") || is_yaml_reproduction(text) {
        Kind::Repro
    } else if !is_yaml && is_machine(text, is_json || is_code) {
        Kind::Fsm
    } else if is_prose && root.is_none() && !text.contains('\0') {
        Kind::Claims
    } else {
        Kind::Unknown
    }
}

/// Whether the text holds a reproduction record as YAML. Any two of its three telling keys will do, so that a
/// record with one key misspelt is refused, and not passed as prose.
fn is_yaml_reproduction(text: &str) -> bool {
    let has_evidence = |yaml: &str| has_yaml_key(yaml, "reproduction_evidence");
    let has_verdict = |yaml: &str| has_yaml_key(yaml, "determinism_verdict");
    if has_yaml_key(text, "mission_id") {
        return has_evidence(text) || has_verdict(text);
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
    text.split(['\n', '\r']).any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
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

/// The report for an input that is of no kind, is a record with no conversation, or has no checker in this build.
pub(super) fn not_checkable(source: &Source, kind: Kind) -> Report {
    let name = quoted_path(source.name());
    if kind == Kind::Record && cfg!(feature = "record") {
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
