//! What a plan has in it, and how deep a review that calls for.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::document::{Document, Sentence};
use super::machines::EmbeddedMachine;
use super::mention::Mention;
use crate::code::extension;
use crate::util::wording::{counted, quoted};

const ABSOLUTES: &[&str] = &[
    "always", "never", "guaranteed", "guarantees", "cannot", "can't", "impossible", "all paths", "every path",
];
const CHANGING: &[&str] = &[
    "add", "adds", "adding", "create", "introduce", "implement", "change", "changes", "modify", "update",
    "rename", "extend", "refactor", "new", "replace", "remove", "becomes",
];
const BEHAVING: &[&str] = &[
    "behaviour", "behavior", "behavioural", "behavioral", "behaves", "returns", "throws", "raises", "panics",
    "ensures", "prevents", "handles", "rejects", "thread-safe", "idempotent", "compatible", "side-effect",
    "no-op", "atomic", "semantics",
];
const SEQUENCES: &[&str] =
    &["handshake", "handshakes", "retry", "retries", "retried", "backoff", "timeout", "timeouts", "time-out"];
const PAIRS: &[[&str; 2]] = &[
    ["lock", "unlock"],
    ["alloc", "free"],
    ["malloc", "free"],
    ["allocate", "free"],
    ["acquire", "release"],
    ["start", "stop"],
];

/// How deep a review a plan calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PlanDepth"))]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs)]
pub enum Depth {
    #[default]
    Lightweight,
    Standard,
    Escalated,
}

impl Depth {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        ["LIGHTWEIGHT", "STANDARD", "ESCALATED"][self as usize]
    }
}

/// The features of a plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// What they call for.
    pub depth: Depth,
    /// Which of them call for that.
    pub reasons: Vec<String>,
    /// The files that it names.
    pub files: Vec<String>,
    /// The functions that it adds or changes.
    pub functions: Vec<String>,
    /// How many of its sentences claim something about behaviour.
    pub behavioural_claims: u64,
    /// How many state machines it has.
    pub state_machines: u64,
}

fn absolute(sentence: &Sentence) -> Option<&'static str> {
    let at = |at: usize| {
        ABSOLUTES
            .iter()
            .copied()
            .find(|phrase| phrase.starts_with(sentence.word(at)) && sentence.says(at, phrase))
    };
    (0..sentence.tokens.len()).filter(|&at| sentence.word(at).len() > 2).find_map(at)
}

/// The plan, and the sentences that make an absolute claim. `is_read` leaves out what is ignored.
pub(super) fn survey(
    document: &Document,
    machines: &[EmbeddedMachine],
    is_read: impl Fn(usize) -> bool,
) -> (Plan, Vec<Range<usize>>) {
    let sentences = || document.sentences.iter().filter(|sentence| is_read(sentence.tokens[0].span.start));
    let (mut plan, mut absolutes, mut seen) = (Plan::default(), Vec::new(), HashSet::new());
    let mut words: HashSet<&str> = HashSet::new();
    let mut escalating = Vec::new();
    for sentence in sentences() {
        let is_change = sentence.has(CHANGING);
        for (at, token) in sentence.tokens.iter().enumerate() {
            match &token.mention {
                Mention::Path(path)
                    if !extension(&path.path).is_empty()
                        && path.likeness == super::exempt::not_path::Likeness::File =>
                {
                    plan.files.extend(seen.insert(&path.path).then(|| path.path.clone()));
                }
                Mention::Symbol(symbol) => {
                    let is_function = symbol.arguments.is_some()
                        || [sentence.word(at + 1), sentence.before(at, 1)]
                            .iter()
                            .any(|word| matches!(*word, "function" | "method"))
                        || sentence.has(&["signature", "parameter", "argument"]);
                    plan.functions.extend(
                        (is_change && is_function && seen.insert(&symbol.name)).then(|| symbol.name.clone()),
                    );
                    words.insert(&symbol.name);
                }
                _ => words.extend(token.word.split('/').filter(|word| (4..=10).contains(&word.len()))),
            }
        }
        let claim = absolute(sentence);
        plan.behavioural_claims += u64::from(claim.is_some() || sentence.has(BEHAVING));
        escalating
            .extend(claim.filter(|_| absolutes.is_empty()).map(|word| format!("it says {}", quoted(word))));
        absolutes.extend(
            claim.map(|_| sentence.tokens[0].span.start..sentence.tokens[sentence.tokens.len() - 1].span.end),
        );
    }
    plan.state_machines = machines.len() as u64;
    let changes_machine = |sentence: &Sentence| {
        let is_of_machine = words.contains("machine") || !machines.is_empty() || sentence.has(&["fsm"]);
        is_of_machine && sentence.has(CHANGING) && sentence.has(&["state", "states", "transitions"])
    };
    escalating.extend(machines.iter().find_map(EmbeddedMachine::intricacy));
    escalating.extend(
        sentences().any(changes_machine).then(|| "it changes a machine's states or transitions".to_owned()),
    );
    escalating.extend(
        SEQUENCES
            .iter()
            .find(|word| words.contains(*word))
            .map(|word| format!("it has a sequence with {}", quoted(word))),
    );
    escalating.extend(
        PAIRS
            .iter()
            .find(|pair| pair.iter().all(|word| words.contains(word)))
            .map(|[open, close]| format!("it pairs `{open}` with `{close}`")),
    );
    let standard = [
        (plan.files.len() > 1).then(|| format!("it names {}", counted(plan.files.len() as u64, "file"))),
        (!plan.functions.is_empty())
            .then(|| format!("it adds or changes {}", counted(plan.functions.len() as u64, "function"))),
        (plan.behavioural_claims > 0)
            .then(|| format!("it makes {} about behaviour", counted(plan.behavioural_claims, "claim"))),
    ];
    let standard: Vec<String> = standard.into_iter().flatten().collect();
    (plan.depth, plan.reasons) = match () {
        _ if !escalating.is_empty() => (Depth::Escalated, escalating),
        _ => (if standard.is_empty() { Depth::Lightweight } else { Depth::Standard }, standard),
    };
    (plan, absolutes)
}
