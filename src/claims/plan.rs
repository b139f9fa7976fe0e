//! What a plan has in it, and how deep a review that calls for.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::document::{Document, Sentence};
use super::machines::EmbeddedMachine;
use super::mention::{Mention, Shape};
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

/// The absolute word or phrase that a sentence has.
fn absolute_phrase(sentence: &Sentence) -> Option<&'static str> {
    let phrase_at = |at: usize| ABSOLUTES.iter().copied().find(|phrase| sentence.says(at, phrase));
    (0..sentence.len()).filter(|&at| sentence.word(at).len() > 2).find_map(phrase_at)
}

/// The sentences that make an absolute claim.
pub(super) fn absolute_claims(document: &Document) -> impl Iterator<Item = Range<usize>> {
    heeded_sentences(document).filter(|sentence| absolute_phrase(sentence).is_some()).map(Sentence::span)
}

fn heeded_sentences<'d>(document: &'d Document) -> impl Iterator<Item = &'d Sentence<'d>> {
    document.sentences.iter().filter(|sentence| !document.ignored.covers(sentence.span().start))
}

impl Plan {
    pub(super) fn of(document: &Document, machines: &[EmbeddedMachine]) -> Self {
        let state_machines = machines.iter().filter(|machine| !machine.is_unread).count() as u64;
        let mut plan = Self { state_machines, ..Self::default() };
        let mut seen = HashSet::new();
        for sentence in heeded_sentences(document) {
            for (at, token) in sentence.tokens.iter().enumerate() {
                match &token.mention {
                    Mention::Path(file)
                        if file.shape == Shape::Path
                            && !extension(&file.path).is_empty()
                            && seen.insert(&file.path) =>
                    {
                        plan.files.push(file.path.clone());
                    }
                    Mention::Symbol(symbol)
                        if is_changed_function(sentence, at) && seen.insert(&symbol.name) =>
                    {
                        plan.functions.push(symbol.name.clone());
                    }
                    _ => {}
                }
            }
            if absolute_phrase(sentence).is_some() || sentence.has_any(BEHAVING) {
                plan.behavioural_claims += 1;
            }
        }
        let (escalating, standard) = (reasons_to_escalate(document, machines), plan.reasons_for_standard());
        if !escalating.is_empty() {
            (plan.depth, plan.reasons) = (Depth::Escalated, escalating);
        } else if !standard.is_empty() {
            (plan.depth, plan.reasons) = (Depth::Standard, standard);
        }
        plan
    }

    fn reasons_for_standard(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        if self.files.len() > 1 {
            reasons.push(format!("it names {}", counted(self.files.len() as u64, "file")));
        }
        if !self.functions.is_empty() {
            reasons.push(format!("it adds or changes {}", counted(self.functions.len() as u64, "function")));
        }
        if self.behavioural_claims > 0 {
            reasons.push(format!("it makes {} about behaviour", counted(self.behavioural_claims, "claim")));
        }
        reasons
    }
}

fn is_changed_function(sentence: &Sentence, at: usize) -> bool {
    let is_function = matches!(sentence.mention(at), Mention::Symbol(symbol) if symbol.arguments.is_some())
        || sentence.has_any_in(at.saturating_sub(1)..at + 2, &["function", "method"])
        || sentence.has_any(&["signature", "parameter", "argument"]);
    is_function && sentence.has_any(CHANGING)
}

fn reasons_to_escalate(document: &Document, machines: &[EmbeddedMachine]) -> Vec<String> {
    let mut words: HashSet<&str> = HashSet::new();
    for token in heeded_sentences(document).flat_map(|sentence| &sentence.tokens) {
        match &token.mention {
            Mention::Symbol(symbol) => _ = words.insert(&symbol.name),
            // No word that is looked for below is shorter or longer.
            _ => words.extend(token.word.split('/').filter(|word| (4..=10).contains(&word.len()))),
        }
    }
    let changes_machine = |sentence: &Sentence| {
        let is_of_machine = words.contains("machine") || !machines.is_empty() || sentence.has_any(&["fsm"]);
        is_of_machine && sentence.has_any(CHANGING) && sentence.has_any(&["state", "states", "transitions"])
    };
    let mut reasons = Vec::new();
    if let Some(phrase) = heeded_sentences(document).find_map(absolute_phrase) {
        reasons.push(format!("it says {}", quoted(phrase)));
    }
    reasons.extend(machines.iter().find_map(EmbeddedMachine::intricacy));
    if heeded_sentences(document).any(changes_machine) {
        reasons.push("it changes a machine's states or transitions".to_owned());
    }
    if let Some(word) = SEQUENCES.iter().find(|word| words.contains(*word)) {
        reasons.push(format!("it has a sequence with {}", quoted(word)));
    }
    if let Some([open, close]) = PAIRS.iter().find(|pair| pair.iter().all(|word| words.contains(word))) {
        reasons.push(format!("it pairs `{open}` with `{close}`"));
    }
    reasons
}
