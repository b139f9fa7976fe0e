//! The links of a flowchart: `-->`, `-.->`, `==>`, `---`, `<-->`, `-- text -->`, `-->|text|` and the like.

use super::nodes::id_length;
use super::{Parser, is_blank};
use crate::source::ParseError;
use crate::source::drawn_graph::Direction;
use crate::source::mermaid::shown;

const STROKES: [&str; 5] = ["--", "==", "-.", ".-", "~~~"];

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
        let mut has_head = self.eat_head();
        if !has_head && matches!(stroke, "--" | "==" | "-.") {
            label =
                Some(shown(self.until(if stroke == "-." { ".-" } else { stroke })?.trim_end_matches('.')));
            self.skip(is_stroke);
            has_head = self.eat_head();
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

    /// Moves past the head of an arrow: `>`, `o` or `x`. Tells whether there was one. Mermaid takes the first letter
    /// of `A---ok` for a head too, which no author means.
    fn eat_head(&mut self) -> bool {
        let is_there = match self.rest().strip_prefix(['o', 'x']) {
            Some(rest) => !rest.starts_with(char::is_lowercase),
            None => self.rest().starts_with('>'),
        };
        if is_there {
            self.at += 1;
        }
        is_there
    }
}
