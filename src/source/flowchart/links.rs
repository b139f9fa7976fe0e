//! The links of a flowchart: `-->`, `-.->`, `==>`, `---`, `<-->`, `-- text -->`, `-->|text|` and the like.

use super::nodes::id_length;
use super::{Parser, is_blank};
use crate::source::ParseError;
use crate::source::drawn_graph::Direction;
use crate::source::mermaid::shown;

const STROKES: [&str; 5] = ["--", "==", "-.", ".-", "~~~"];
const STROKES_BEFORE_TEXT: [&str; 3] = ["--", "==", "-."];

pub(super) fn starts_link(text: &str) -> bool {
    let text = text.strip_prefix('<').unwrap_or(text);
    STROKES.iter().any(|stroke| text.starts_with(stroke))
}

fn is_stroke(mark: char) -> bool {
    matches!(mark, '-' | '=' | '.' | '~')
}

impl Parser<'_> {
    /// Reads a link, and returns its label and its direction.
    pub(super) fn link(&mut self) -> Result<(Option<String>, Direction), ParseError> {
        let id = &self.rest()[..id_length(self.rest())];
        if self.rest()[id.len()..].starts_with('@') {
            self.link_ids.insert(id);
            self.at += id.len() + 1;
        }
        let start = self.at;
        let has_tail = ["<", "x", "o"].iter().any(|tail| self.eat(tail));
        let stroke = self.skip(is_stroke);
        if stroke.len() < 2 {
            self.at = start;
            return Err(self.error("an arrow"));
        }
        let mut label = None;
        let mut has_head = !stroke.starts_with('~') && self.eat_head(stroke);
        if !has_head && STROKES_BEFORE_TEXT.contains(&stroke) {
            label =
                Some(shown(self.until(if stroke == "-." { ".-" } else { stroke })?.trim_end_matches('.')));
            self.skip(is_stroke);
            has_head = self.eat_head("");
        }
        if self.eat("|") {
            label = Some(shown(self.until("|")?));
        }
        self.skip(is_blank);
        let direction = match (has_tail, has_head) {
            _ if stroke.starts_with('~') => Direction::Invisible,
            (true, true) => Direction::Both,
            (false, true) => Direction::Forward,
            (_, false) => Direction::Undirected,
        };
        Ok((label.filter(|label| !label.is_empty()), direction))
    }

    /// Moves past the head of an arrow: `>`, `o` or `x`. Tells whether there was one.
    fn eat_head(&mut self, stroke: &str) -> bool {
        if let Some(after) = self.rest().strip_prefix(['o', 'x'])
            && after.starts_with(|next: char| next.is_lowercase() || next.is_ascii_digit())
        {
            // Mermaid takes the first letter of `A---ok` or `A--open-->B` for a head too, which no author means.
            let starts_text = || after.split_once(stroke).is_some_and(|(text, _)| !text.contains('\n'));
            if !STROKES_BEFORE_TEXT.contains(&stroke) || starts_text() {
                self.note_refused(id_length(self.rest()));
                return false;
            }
        }
        let is_there = self.rest().starts_with(['>', 'o', 'x']);
        if is_there {
            self.at += 1;
        }
        is_there
    }
}
