//! C-1 to C-5: the hand-off against the contract of its edge.

use std::rc::Rc;

use super::codes::CONTRACT_NOT_GIVEN;
use super::contract::{Contract, Contracts, edge_of};
use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use crate::source::shape::{FILLED, Shape, open, violations};
use crate::source::{Node, ParseErrors, Source, markdown, parse_yaml};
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

/// Runs the contract gates, and returns the contract of the envelope's edge if there is one.
pub(super) fn check<'a>(
    envelope: &Node,
    contracts: &'a Contracts,
    receiver: Option<&str>,
    payload: Option<&[u8]>,
    ledger: &mut Ledger,
) -> Option<&'a Contract> {
    let contract = find_contract(envelope, contracts, receiver, ledger)?;
    let artifacts = contract.items_at("artifacts");
    check_allowed(envelope, "performative", contract.texts_at("performatives_allowed"), GateId::C2, ledger);
    let kinds = artifacts.iter().filter_map(|artifact| artifact.text_at("kind"));
    check_allowed(envelope, "artifact.kind", kinds, GateId::C3, ledger);
    // C-4 holds for an envelope with no `edge_origin`, since E-7 reports that.
    ledger.reach(GateId::C4);
    check_allowed(envelope, "edge_origin", contract.text_at("edge_origin").into_iter(), GateId::C4, ledger);

    let kind = envelope.text_at("artifact.kind");
    // A payload that does not match its digest is not to be used, so it is not read either.
    if ledger.holds(GateId::I3)
        && let Some(payload) = payload
        && let Some(artifact) = artifacts.iter().find(|artifact| artifact.text_at("kind") == kind)
    {
        check_payload(envelope, artifact, payload, ledger);
    }
    Some(contract)
}

/// Breaks the gate if the field at `path` has a value that the contract does not allow.
/// The gate is skipped if the field is not there.
fn check_allowed<'a>(
    envelope: &Node,
    path: &str,
    allowed: impl Iterator<Item = &'a str> + Clone,
    id: GateId,
    ledger: &mut Ledger,
) {
    let Some(value) = envelope.text_at(path) else { return };
    ledger.reach(id);
    if !allowed.clone().any(|word| word == value) {
        let message =
            format!("the contract allows {}, not {}", listed(allowed.map(quoted), "or"), quoted(value));
        let help = "Send what the contract allows, or have the contract changed.";
        ledger.breach(id, GateReason::NotAllowed, Problem::at(envelope, path, message, help));
    }
}

/// C-1.
fn find_contract<'a>(
    envelope: &Node,
    contracts: &'a Contracts,
    receiver: Option<&str>,
    ledger: &mut Ledger,
) -> Option<&'a Contract> {
    let from = envelope.text_at("from.eidolon")?;
    let to = envelope.text_at("to.eidolon")?;
    if let Some(receiver) = receiver
        && receiver != to
    {
        let message = format!("the envelope is addressed to {}, not to {}", quoted(to), quoted(receiver));
        let help = "It was misdelivered. Do not act on it.";
        ledger.breach(
            GateId::C1,
            GateReason::WrongReceiver,
            Problem::at(envelope, "to.eidolon", message, help),
        );
        return None;
    }
    // An edge is undeclared only if all edges are known. The built-in contract is all that its own receiver has.
    let (known, are_all_known) = match contracts {
        Contracts::Given(given) => (&given[..], true),
        Contracts::BuiltIn(built_in) => (std::slice::from_ref(built_in), receiver == edge_of(built_in)[1]),
        Contracts::Unread => {
            ledger.leave_open(GateId::C1, GateReason::ContractsUnread, "the contracts have not been read");
            return None;
        }
    };
    if let Some(contract) = known.iter().find(|contract| edge_of(contract) == [Some(from), Some(to)]) {
        ledger.reach(GateId::C1);
        return Some(contract);
    }

    let edge = format!("from {} to {}", quoted(from), quoted(to));
    if are_all_known {
        let message = format!("there is no contract for the edge {edge}");
        let senders = senders_to(to, known);
        let help =
            format!("{} receives from {senders}. Add a contract if this edge is meant to exist.", quoted(to));
        ledger.breach(
            GateId::C1,
            GateReason::EdgeUndeclared,
            Problem::at(envelope, "from.eidolon", message, &help),
        );
    } else {
        ledger.leave_open(GateId::C1, GateReason::ContractsNotGiven, "no contracts were given");
        let message = format!("no contract was given for the edge {edge}");
        let help = "Give the folder of contracts with `--contracts`.";
        ledger.add_finding(
            &CONTRACT_NOT_GIVEN,
            Problem::at(envelope, "from.eidolon", message, help),
            "gate",
            "C-1",
        );
    }
    None
}

/// The agents that have a contract with a receiver, as a message lists them.
fn senders_to(receiver: &str, contracts: &[Rc<Contract>]) -> String {
    let mut senders = Vec::new();
    for contract in contracts {
        if let [Some(from), Some(to)] = edge_of(contract)
            && to == receiver
        {
            senders.push(quoted(from));
        }
    }
    if senders.is_empty() { "no one".to_owned() } else { listed(senders, "and") }
}

/// C-5, and what else the contract's entry for this kind of `artifact` asks of the payload's text.
fn check_payload(envelope: &Node, artifact: &Node, payload: &[u8], ledger: &mut Ledger) {
    let text = Source::lossy(payload);
    let problem = |message: &str, help: &str| Problem::at(envelope, "artifact.path", message, help);
    if ledger.is_strict {
        ledger.reach(GateId::C5);
    }
    for section in missing_sections(artifact, &text) {
        let message = format!("the payload has no section {}, which the contract requires", quoted(section));
        let help = "The sender should add a heading of that name.";
        ledger.note_or_breach("section", GateId::C5, GateReason::SectionMissing, problem(&message, help));
    }
    if artifact.is_true("evidence_anchor_required") && !has_anchor(&text) {
        let message = "the contract requires claims to cite `path:line`, and the payload cites none";
        ledger.note("anchor", problem(message, "Treat its claims as unsupported."));
    }
    if envelope.text_at("from.eidolon") == Some("apivr")
        && artifact.text_at("kind") == Some("repair-failed-report")
    {
        let mut note = |cause: &str| {
            let message = format!("in the payload's front matter, {cause}");
            ledger.note("frontMatter", problem(&message, "The sender should complete it."));
        };
        let front_matter = markdown::front_matter(&text)
            .and_then(|(range, _)| parse_yaml(&text, range, &mut ParseErrors::default()));
        match front_matter {
            Some(fields) => {
                violations(&fields, &REPAIR_FAILED_REPORT, &mut |violation| note(&violation.fault.message))
            }
            None => note("no YAML can be read"),
        }
    }
}

/// The required sections for which the text has no heading. A heading may go on after the section's name.
fn missing_sections<'a>(artifact: &'a Node, text: &str) -> Vec<&'a str> {
    let mut missing: Vec<&str> = artifact.texts_at("required_sections").collect();
    if missing.is_empty() {
        return missing;
    }
    for heading in markdown::headings(text) {
        let heading = section_name(&heading);
        missing.retain(|section| {
            !heading
                .strip_prefix(&section_name(section))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        });
        if missing.is_empty() {
            break;
        }
    }
    missing
}

/// Spells a heading as contracts do: `Reflect attempts (3)` becomes `reflect_attempts_3`.
fn section_name(heading: &str) -> String {
    let lower = heading.to_lowercase();
    lower
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// Whether the text cites a line, as in `src/a.rs:40` or `a.rs#L40`. Times and URLs do not count.
fn has_anchor(text: &str) -> bool {
    text.split(|character: char| character.is_whitespace() || "`()[]<>\"'".contains(character)).any(|word| {
        let (path, line) = word.split_once("#L").or(word.split_once(':')).unwrap_or_default();
        path.contains(['.', '/'])
            && path.contains(char::is_alphabetic)
            && line.starts_with(|first: char| first.is_ascii_digit())
    })
}
