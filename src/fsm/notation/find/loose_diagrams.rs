//! The state diagrams of a document that have no fence of their own: in HTML, a shortcode or an indented block, or
//! behind another fence that is never closed.

use std::ops::Range;

use super::topic::is_fence;
use super::{EXAMPLES, Survey};
use crate::fsm::details::Notation;
use crate::fsm::notation::words::{is_margin, place, split_line};

/// What may close the element, shortcode or fence around a diagram.
const CLOSERS: &[&str] = &[
    "</div", "</pre", "</code", "</mermaid", "</Mermaid", ":::", "{{", "{%", "```", "~~~", "`}", "----",
    "....",
];

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(is_margin).len()
}

/// How long the Mermaid diagram is with whose first line a text starts.
fn mermaid_length(text: &str) -> usize {
    let (depth, mut follows_blank) = (indentation(text), false);
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches(is_margin);
        let is_outdented = follows_blank && indentation(line) < depth;
        let is_heading = follows_blank && line.starts_with('#');
        if !content.is_empty()
            && (is_outdented || is_heading || CLOSERS.iter().any(|closer| content.starts_with(closer)))
        {
            break;
        }
        follows_blank = content.is_empty();
        end += line.len();
    }
    end
}

/// How long the PlantUML diagram is with whose first line a text starts.
fn plantuml_length(text: &str) -> usize {
    let is_last = |line: &&str| line.contains("@enduml") || is_fence(line);
    match text.split_inclusive('\n').find(is_last) {
        Some(line) if is_fence(line) => place(text, line).start,
        Some(line) => place(text, line).end,
        None => text.len(),
    }
}

impl Survey {
    pub(super) fn loose_diagrams(&mut self, text: &str, blocks: &[(String, Range<usize>)]) {
        if !text.contains("stateDiagram") && !text.contains("@startuml") {
            return;
        }
        let (mut at, mut previous, mut is_in_comment) = (0, "", false);
        while at < text.len() {
            let (line, below) = split_line(&text[at..]);
            let line = line.trim_start_matches(is_margin);
            let mut next = text.len() - below.len() + 1;
            let is_mermaid = ["stateDiagram", "stateDiagram-v2"].contains(&line);
            if (is_mermaid || line.starts_with("@startuml")) && !is_in_comment {
                let following = blocks.get(blocks.partition_point(|(_, block)| block.end <= at));
                let end = following
                    .map_or(text.len(), |(_, block)| if block.start <= at { block.end } else { block.start });
                let around = following.filter(|(_, block)| block.start <= at);
                // In a fenced block, it is read with that block or is only an example, unless a fence was left open.
                let is_swallowed = around.is_some_and(|(language, block)| {
                    is_fence(previous)
                        && place(text, previous).start >= block.start
                        && !EXAMPLES.contains(&&**language)
                });
                if around.is_none() || is_swallowed {
                    let length = if is_mermaid {
                        mermaid_length(&text[at..end])
                    } else {
                        plantuml_length(&text[at..end])
                    };
                    let is_example = is_swallowed && at + length < end;
                    if !is_example && text[at..at + length].contains("->") {
                        self.loose_diagram(text, at..at + length, is_mermaid);
                    }
                    next = next.max(at + length);
                }
            }
            if line.starts_with("<!--") || line.contains("-->") {
                is_in_comment = !line.contains("-->");
            }
            if !line.is_empty() {
                previous = line;
            }
            at = next;
        }
    }

    fn loose_diagram(&mut self, text: &str, range: Range<usize>, is_mermaid: bool) {
        if is_mermaid {
            self.add(Notation::Mermaid, range);
        } else {
            self.plantuml_diagrams(text, range);
        }
    }
}
