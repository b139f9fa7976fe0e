//! Contracts: what may be handed from one agent to another.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::codes::CONTRACT_INVALID;
use super::schema::CONTRACT;
use crate::report::{Collector, Finding, Verdict};
use crate::source::shape::violations;
use crate::source::{Node, ParseError, ParseErrors, Source, parse_yaml};
use crate::util::wording::quoted;
use crate::workspace::{File, Workspace};

/// The one contract that is known when no folder of contracts is given.
const BUILT_IN: &str = "
contract_version: '1.0'
from: apivr
to: vigil
edge_origin: roster
trust_level: high
performatives_allowed: [ESCALATE, REQUEST, ACKNOWLEDGE]
context_delta: { token_budget_max: 4000 }
artifacts:
  - kind: repair-failed-report
    schema_ref: repair-failed-report.v1.json
    required_sections: [failing_tests, reflect_attempts, last_known_state, sandbox_authority]
    evidence_anchor_required: true
";

const MAX_CACHED_BYTES: usize = 256 << 10;

/// A contract that is known to have the right form.
pub(super) type Contract = Node<'static>;

/// Contracts that were read before, by their bytes. It changes no result, only the time that one takes.
#[derive(Default)]
pub struct ContractCache {
    contracts: BTreeMap<Vec<u8>, Rc<Contract>>,
    bytes: usize,
}

/// The contracts that a verification holds the envelope against.
pub(super) enum Contracts {
    BuiltIn(Rc<Contract>),
    Given(Vec<Rc<Contract>>),
    /// The folder has contracts that the host has yet to read.
    Unread,
}

/// The sender and the receiver that a contract is for.
/// Whether a file in the folder of contracts is one.
pub(crate) fn is_contract(path: &str) -> bool {
    let ending = crate::code::extension(path);
    ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml")
}

pub(super) fn edge_of(contract: &Contract) -> [Option<&str>; 2] {
    ["from", "to"].map(|key| contract.text_at(key))
}

/// Reads the contracts in a folder. None if they cannot be used, in which case `findings` says why.
pub(super) fn load(
    folder: Option<&str>,
    files: &Workspace,
    cache: &mut ContractCache,
    findings: &mut Collector,
) -> Option<Contracts> {
    let Some(folder) = folder else {
        return cache.read("built-in", BUILT_IN.as_bytes(), findings).map(Contracts::BuiltIn);
    };
    let refuse = |findings: &mut Collector, message: String, help: &str| {
        findings.add_invalid(&CONTRACT_INVALID, Finding::new(&CONTRACT_INVALID, message, help))
    };
    let mut contracts: Vec<(&str, Rc<Contract>)> = Vec::new();
    let mut has_unread = false;
    let paths: Vec<&str> = files.directly_in(folder).filter(|path| is_contract(path)).collect();
    if paths.is_empty() {
        refuse(
            findings,
            format!("there is no `*.yaml` contract in {}", quoted(folder)),
            "Name the folder that holds the contracts.",
        );
    }
    for path in paths {
        match files.get(path) {
            File::Content(bytes) => {
                if let Some(contract) = cache.read(path, bytes, findings) {
                    contracts.push((path, contract));
                }
            }
            File::Refused(cause) => refuse(
                findings,
                format!("the contract {} {cause}", quoted(path)),
                "Mend it, or move it away.",
            ),
            File::Outside => {}
            File::Unread | File::Missing => {
                has_unread = true;
                findings.need(path);
            }
        }
    }
    let mut by_edge = BTreeMap::new();
    for (path, contract) in &contracts {
        if let Some(other) = by_edge.insert(edge_of(contract), path) {
            refuse(
                findings,
                format!("{} and {} are contracts for the same edge", quoted(other), quoted(path)),
                "Keep one of them.",
            );
        }
    }
    if findings.verdict() == Verdict::Invalid {
        None
    } else if has_unread {
        Some(Contracts::Unread)
    } else {
        Some(Contracts::Given(contracts.into_iter().map(|(_, contract)| contract).collect()))
    }
}

impl ContractCache {
    fn read(&mut self, path: &str, bytes: &[u8], findings: &mut Collector) -> Option<Rc<Contract>> {
        if let Some(known) = self.contracts.get(bytes) {
            return Some(known.clone());
        }
        let source = Source::new(path, bytes);
        let contract = match parse(&source) {
            Ok(contract) => Rc::new(contract),
            Err(errors) => {
                findings.add_parse_errors(&CONTRACT_INVALID, errors, Some(&source));
                return None;
            }
        };
        if self.bytes + bytes.len() > MAX_CACHED_BYTES {
            *self = Self::default();
        }
        self.bytes += bytes.len();
        self.contracts.insert(bytes.to_vec(), contract.clone());
        Some(contract)
    }
}

fn parse(source: &Source) -> Result<Contract, ParseErrors> {
    let text = source.text()?;
    let mut errors = ParseErrors::default();
    let Some(contract) = parse_yaml(text, 0..text.len(), &mut errors) else { return Err(errors) };
    validate(&contract, &mut errors);
    errors.finish(contract)
}

fn validate(contract: &Contract, errors: &mut ParseErrors) {
    violations(contract, &CONTRACT, &mut |violation| errors.add(|| violation.fault));
    if contract.text_at("edge_origin") == Some("implicit") && contract.get("notes").is_none() {
        errors.add(|| {
            ParseError::new(
                contract.span_at("edge_origin"),
                "an implicit edge needs `notes`",
                "Say there why the edge exists.",
            )
        });
    }
    let mut seen = std::collections::BTreeSet::new();
    for item in contract.items_at("performatives_allowed") {
        if !seen.insert(item.text()) {
            errors.add(|| {
                ParseError::new(item.span, format!("{} is listed twice", item.describe()), "Remove one.")
            });
        }
    }
}
