//! Whether the text around a list or a diagram says that it is about states.

use std::ops::Range;

use crate::fsm::notation::words::{is_among, lower_words};

const TOPICS: &[&str] = &["state", "states", "status", "transitions", "fsm", "lifecycle", "groundcheck"];

/// Whether the heading, the lead-in or a declaration of `text[block]` speaks of states.
pub(super) fn speaks_of_states(text: &str, block: Range<usize>) -> bool {
    let above = &text[text.floor_char_boundary(block.start.saturating_sub(300))..block.start];
    lower_words(above).iter().any(|word| is_among(word, TOPICS)) || text[block].contains("groundcheck:")
}
