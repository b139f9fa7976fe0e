//! The blocks of code that no reader took, and that still are, or look like, a machine.

use std::ops::Range;

use super::Survey;
use super::topic::{self, Topic};
use crate::fsm::details::Notation;
use crate::fsm::notation::javascript::without_comments;
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::lines;
use crate::util::suggest::is_slip_for;

const MODEL_KEYS: [&str; 4] = ["schemaVersion", "init", "states", "transitions"];

impl Survey {
    pub(super) fn other_block(&mut self, text: &str, block: Range<usize>) {
        let code = &text[block.clone()];
        if is_damaged_model(code) {
            // Its reader says what is wrong with it.
            return self.add(Notation::Json, block);
        }
        if !lines(code).any(lists_transitions) {
            return;
        }
        let topic = topic::of_block(text, block.clone());
        if topic >= Topic::Machine {
            self.add_unread(Unread {
                span: block.into(),
                message: "this code seems to list a machine's transitions, and code of its kind is not read"
                    .to_owned(),
                help: "To have it checked, add a table of the transitions, or one to a line as `from → to`."
                    .to_owned(),
                rules_out_pass: topic == Topic::Declared,
            });
        }
    }
}

/// Whether JSON has all but one of a model's keys, perhaps misspelt, and one of those that only our models have.
fn is_damaged_model(code: &str) -> bool {
    if !without_comments(code).starts_with(['{', '"']) {
        return false;
    }
    let keys = code.split(':').filter_map(|before| before.trim_end().strip_suffix('"')?.rsplit('"').next());
    let mut has = [false; MODEL_KEYS.len()];
    for key in keys {
        for (has, known) in has.iter_mut().zip(MODEL_KEYS) {
            // Other programs' machines have `initial`, and nearly all data has a `state`.
            *has |=
                key == known || (!["initial", "state", "status"].contains(&key) && is_slip_for(key, known));
        }
    }
    has.iter().filter(|has| **has).count() >= MODEL_KEYS.len() - 1
}

/// Whether a line starts a map or a list of transitions, as `const ALLOWED_TRANSITIONS = {` and `transitions:` do.
fn lists_transitions(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with(['{', '[', ':', '('])
        && line.to_ascii_lowercase().split_once("transitions").is_some_and(|(before, after)| {
            let is_comment = before.trim_start().starts_with(['#', '/', '*']);
            !is_comment && after.trim_start_matches(['"', '\'', ' ']).starts_with([':', '='])
        })
}
