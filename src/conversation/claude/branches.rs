//! The tree of a log's entries. After `/rewind`, the next prompt hangs from an earlier entry, and the prompts
//! between them are left on a dead branch.
//!
//! Parallel tool calls fork the tree too, so only prompts count: each entry belongs to the nearest one above it.

use std::collections::HashMap;

use crate::conversation::dialogue::TakenBack;
use crate::source::{Node, Value};

/// A prompt's position in the log's prompts. None stands for the time before the first.
type PromptIndex = Option<usize>;

struct Seen {
    prompt: PromptIndex,
    has_message: bool,
    is_sidechain: bool,
}

#[derive(Default)]
pub(super) struct Branches {
    /// The entries so far, by `uuid`.
    seen: HashMap<String, Seen>,
    /// For each prompt, the one that it follows.
    parents: Vec<PromptIndex>,
    /// Each line from which on the entries belong to another prompt, and that prompt.
    stretches: Vec<(u32, PromptIndex)>,
    /// The session of the first prompt, if that is the root of the tree.
    root_session: Option<String>,
    /// Some entry names its parent, so one that names none means it.
    has_links: bool,
}

impl Branches {
    /// A log may repeat its entries when a session is resumed.
    pub(super) fn is_repeat(&self, entry: &Node, has_message: bool) -> bool {
        let earlier = entry.text_at("uuid").and_then(|uuid| self.seen.get(uuid));
        earlier.is_some_and(|earlier| {
            (earlier.has_message || !has_message) && earlier.is_sidechain == entry.is_true("isSidechain")
        })
    }

    /// Whether this is the first entry, and its parent is in another log.
    pub(super) fn starts_midway(&self, entry: &Node) -> bool {
        self.seen.is_empty() && entry.text_at("uuid").is_some() && entry.text_at("parentUuid").is_some()
    }

    pub(super) fn add(&mut self, entry: &Node, line: u32, has_message: bool, is_prompt: bool) {
        let Some(uuid) = entry.text_at("uuid") else { return };
        let current = self.stretches.last().and_then(|&(_, prompt)| prompt);
        let parent = entry.text_at("parentUuid").and_then(|parent| self.seen.get(parent));
        self.has_links |= parent.is_some();
        // Where the chain is broken, as by a compaction, the session is taken to go straight on.
        let mut prompt = parent.map_or(current, |parent| parent.prompt);
        if is_prompt {
            if matches!(entry.get("parentUuid"), Some(Node { value: Value::Null, .. })) {
                let session = entry.text_at("sessionId").unwrap_or_default();
                if self.parents.is_empty() {
                    self.root_session = Some(session.to_owned());
                } else if self.has_links && self.root_session.as_deref() == Some(session) {
                    prompt = None;
                }
            }
            self.parents.push(prompt);
            prompt = Some(self.parents.len() - 1);
        }
        if prompt != current {
            self.stretches.push((line, prompt));
        }
        let is_sidechain = entry.is_true("isSidechain");
        self.seen.insert(uuid.to_owned(), Seen { prompt, has_message, is_sidechain });
    }

    /// Starts the tree anew. The entries of the main session are still known if they are repeated.
    pub(super) fn forget_sidechains(&mut self) {
        let mut seen = std::mem::take(&mut self.seen);
        seen.retain(|_, entry| {
            entry.prompt = None;
            !entry.is_sidechain
        });
        *self = Self { seen, ..Self::default() };
    }

    /// The lines that belong to a prompt which the last prompt does not follow from.
    pub(super) fn taken_back(&self) -> TakenBack {
        let mut is_live = vec![false; self.parents.len()];
        let mut next = self.parents.len().checked_sub(1);
        while let Some(prompt) = next {
            is_live[prompt] = true;
            next = self.parents[prompt];
        }
        let mut taken_back = TakenBack::default();
        for (index, &(start, prompt)) in self.stretches.iter().enumerate() {
            if prompt.is_some_and(|prompt| !is_live[prompt]) {
                taken_back.add(start..self.stretches.get(index + 1).map_or(u32::MAX, |&(end, _)| end));
            }
        }
        taken_back
    }
}
