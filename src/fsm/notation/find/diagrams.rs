//! The diagrams that are state machines.

use std::ops::Range;

use super::Survey;
use crate::fsm::details::Notation;
use crate::source::ParseError;
use crate::source::mermaid::{diagram_start, is_meant_as_state_diagram};
use crate::util::wording::quoted;

impl Survey {
    /// Adds the block if it is a state diagram, and tells whether it is a diagram of any kind.
    pub(super) fn diagram(&mut self, text: &str, block: Range<usize>, is_mermaid: bool) -> bool {
        let Some((keyword, end)) = diagram_start(text, block.clone()) else { return false };
        if keyword.to_lowercase().starts_with("statediagram") {
            self.add(Notation::Mermaid, block);
        } else if is_meant_as_state_diagram(keyword) {
            let message = format!("{} is not a kind of diagram", quoted(keyword));
            self.other.get_or_insert_with(|| {
                ParseError::new(end - keyword.len()..end, message, "Did you mean `stateDiagram-v2`?")
            });
            return is_mermaid;
        } else if is_mermaid
            || ["graph", "flowchart", "digraph", "@startuml"].contains(&keyword)
            || keyword.ends_with("Diagram")
        {
            let message =
                format!("this is a {} diagram, and not a state diagram of Mermaid", quoted(keyword));
            self.other.get_or_insert_with(|| {
                ParseError::new(end - keyword.len()..end, message, "Draw the machine as a `stateDiagram-v2`.")
            });
            return is_mermaid;
        }
        self.machines.last().is_some_and(|last| last.range.end >= end)
    }
}
