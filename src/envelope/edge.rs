//! C-1 to C-5: the hand-off against the contract of its edge.

use super::codes::CONTRACT_NOT_GIVEN;
use super::contract::{Contract, Contracts, edge_of};
use super::gates::{GateId, Ledger};
use crate::source::ParseErrors;
use crate::source::shape::{FILLED, Shape, open, violations};
use crate::source::{Node, ParseError, Source, markdown, parse_yaml};
use crate::util::wording::{listed, quoted};

const ANYTHING: Shape = Shape::Other(|_| true, "any value");

/// The one payload schema that is built in: the front matter of what `apivr` escalates.
const REPAIR_FAILED_REPORT: Shape = open(
    &[
        ("eidolon", Shape::Choice(&["apivr"])),
        ("version", ANYTHING),
        ("kind", FILLED),
        ("status", FILLED),
        ("created_at", FILLED),
        ("failure_category", FILLED),
        ("attempts", Shape::Integer(3)),
        ("last_test_command", FILLED),
    ],
    &[],
);

/// Gives the edge's contract, if there is one.
pub(super) fn check<'a>(
    envelope: &Node,
    contracts: &'a Contracts,
    receiver: Option<&str>,
    payload: Option<&[u8]>,
    ledger: &mut Ledger,
) -> Option<&'a Contract> {
    let contract = find(envelope, contracts, receiver, ledger)?;
    let unless_allowed = |path: &str, allowed: Vec<&str>| {
        let value = envelope.text_at(path)?;
        Some((!allowed.contains(&value)).then(|| {
            let message = format!(
                "the contract allows {}, not {}",
                listed(allowed.iter().map(|word| quoted(word)), "or"),
                quoted(value)
            );
            ParseError::new(
                envelope.span_at(path),
                message,
                "Send what the contract allows, or have the contract changed.",
            )
        }))
    };
    let artifacts = contract.items_at("artifacts");
    let gates = [
        (GateId::C2, unless_allowed("performative", contract.texts_at("performatives_allowed").collect())),
        (
            GateId::C3,
            unless_allowed(
                "artifact.kind",
                artifacts.iter().filter_map(|artifact| artifact.text_at("kind")).collect(),
            ),
        ),
        (
            GateId::C4,
            unless_allowed("edge_origin", contract.text_at("edge_origin").into_iter().collect())
                .or(Some(None)),
        ),
    ];
    for (id, fault) in gates.into_iter().filter_map(|(id, judged)| Some((id, judged?))) {
        ledger.judge(id, fault);
    }
    let artifact =
        artifacts.iter().find(|artifact| artifact.text_at("kind") == envelope.text_at("artifact.kind"));
    // A payload that does not match its digest is not to be used, so it is not read either.
    if let Some((artifact, payload)) = artifact.zip(payload).filter(|_| ledger.holds(GateId::I3)) {
        content(envelope, artifact, payload, ledger);
    }
    Some(contract)
}

fn find<'a>(
    envelope: &Node,
    contracts: &'a Contracts,
    receiver: Option<&str>,
    ledger: &mut Ledger,
) -> Option<&'a Contract> {
    let edge @ [Some(from), Some(to)] = ["from.eidolon", "to.eidolon"].map(|path| envelope.text_at(path))
    else {
        return None;
    };
    let named = format!("from {} to {}", quoted(from), quoted(to));
    let fault =
        |message: String, help: &str| ParseError::new(envelope.span_at("from.eidolon"), message, help);
    if let Some(receiver) = receiver.filter(|&receiver| receiver != to) {
        let message = format!("the envelope is addressed to {}, not to {}", quoted(to), quoted(receiver));
        ledger.judge(
            GateId::C1,
            Some(ParseError::new(
                envelope.span_at("to.eidolon"),
                message,
                "It was misdelivered. Do not act on it.",
            )),
        );
        return None;
    }
    let (known, is_complete) = match contracts {
        Contracts::Given(given) => (&given[..], true),
        Contracts::BuiltIn(built_in) => (std::slice::from_ref(built_in), receiver == edge_of(built_in)[1]),
        Contracts::Unread => {
            ledger.leave_open(GateId::C1, "the contracts have not been read");
            return None;
        }
    };
    let contract = known.iter().find(|contract| edge_of(contract) == edge);
    if contract.is_none() && !is_complete {
        ledger.leave_open(GateId::C1, "no contracts were given");
        let help = "Give the folder of contracts with `--contracts`.";
        ledger.add(
            &CONTRACT_NOT_GIVEN,
            fault(format!("no contract was given for the edge {named}"), help),
            "gate",
            "C-1",
        );
        return None;
    }
    let undeclared = || {
        let senders: Vec<String> = known
            .iter()
            .map(|contract| edge_of(contract))
            .filter(|other| other[1] == Some(to))
            .filter_map(|other| other[0].map(quoted))
            .collect();
        let known = if senders.is_empty() { "no one".to_owned() } else { listed(senders, "and") };
        fault(
            format!("there is no contract for the edge {named}"),
            &format!("{} receives from {known}. Add a contract if this edge is meant to exist.", quoted(to)),
        )
    };
    ledger.judge(GateId::C1, contract.is_none().then(undeclared));
    contract.map(|contract| &**contract)
}

/// What the contract asks of the payload itself.
fn content(envelope: &Node, artifact: &Node, payload: &[u8], ledger: &mut Ledger) {
    let text = Source::lossy(payload);
    let fault =
        |message: String, help: &str| ParseError::new(envelope.span_at("artifact.path"), message, help);
    if ledger.is_strict {
        ledger.gate(GateId::C5);
    }
    for section in missing_sections(artifact, &text) {
        let message = format!("the payload has no section {}, which the contract requires", quoted(section));
        ledger.note_or_fail(
            "section",
            GateId::C5,
            fault(message, "The sender should add a heading of that name."),
        );
    }
    if artifact.flag_at("evidence_anchor_required") == Some(true) && !has_anchor(&text) {
        let message =
            "the contract requires claims to cite `path:line`, and the payload cites none".to_owned();
        ledger.note("anchor", fault(message, "Treat its claims as unsupported."));
    }
    if envelope.text_at("from.eidolon") == Some("apivr")
        && artifact.text_at("kind") == Some("repair-failed-report")
    {
        let mut note = |cause: &str| {
            ledger.note(
                "frontMatter",
                fault(format!("in the payload's front matter, {cause}"), "The sender should complete it."),
            )
        };
        match markdown::front_matter(&text)
            .and_then(|(range, _)| parse_yaml(&text, range, &mut ParseErrors::default()))
        {
            Some(fields) => {
                violations(&fields, &REPAIR_FAILED_REPORT, &mut |violation| note(&violation.fault.message))
            }
            None => note("no YAML can be read"),
        }
    }
}

fn missing_sections<'a>(artifact: &'a Node, text: &str) -> Vec<&'a str> {
    let mut missing: Vec<&str> = artifact.texts_at("required_sections").collect();
    let mut headings = (!missing.is_empty()).then(|| markdown::headings(text)).into_iter().flatten();
    while let Some(heading) = headings.next().filter(|_| !missing.is_empty()) {
        let heading = section_name(&heading);
        missing.retain(|section| {
            !heading
                .strip_prefix(&section_name(section))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        });
    }
    missing
}

/// `Reflect attempts (3)` as `reflect_attempts_3`.
fn section_name(heading: &str) -> String {
    let lower = heading.to_lowercase();
    lower
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// Whether something like `src/a.rs:40` or `a.rs#L40` is there. Times and URLs are not.
fn has_anchor(text: &str) -> bool {
    text.split(|character: char| character.is_whitespace() || "`()[]<>\"'".contains(character)).any(|word| {
        let (path, line) = word.split_once("#L").or(word.split_once(':')).unwrap_or_default();
        path.contains(['.', '/'])
            && path.contains(char::is_alphabetic)
            && line.starts_with(|first: char| first.is_ascii_digit())
    })
}
