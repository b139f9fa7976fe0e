//! The lines whose meaning is plain, and which Mermaid refuses or draws as something else.

use super::{DIRECTIONS, Reader};
use crate::fsm::notation::diagram::ENDS;
use crate::fsm::notation::remarks::{MODEL_DRAWN_DIFFERENTLY, remark};
use crate::fsm::notation::words::is_among;
use crate::util::wording::quoted;

/// The words that Mermaid does not take as the id of a state, in any letter case.
const KEYWORDS: &[&str] =
    &["click", "href", "default", "class", "classDef", "style", "scale", "state", "note", "stateDiagram"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    Keyword,
    AfterKeyword,
    Comment,
    Title,
    Note,
    Semicolon,
    Direction,
    Colon,
    Arrow,
    Label,
    SeveralArrows,
    Declaration,
    SpaceInId,
    RefusedId,
}

impl Slip {
    /// What Mermaid does with the text, and how to mend it.
    fn wording(self) -> (&'static str, &'static str) {
        const ALIAS: &str = "Use one plain word as the id. `state \"Any title\" as id` keeps the title.";
        const ARROW: &str = "Write each arrow on a line of its own, as `From --> To : event`.";
        match self {
            Self::Keyword => ("does not know this keyword", "Write `stateDiagram-v2`."),
            Self::AfterKeyword => ("draws it as a state", "Leave it out, or write a line `direction LR`."),
            Self::Comment => ("does not take it for a comment", "Start a comment with `%%`."),
            Self::Title => {
                ("draws it as states", "Put `title: …` between two lines `---` above the keyword.")
            }
            Self::Note => ("has notes only beside a state", "Write `note right of Idle : text`."),
            Self::Semicolon => (
                "takes a semicolon for a state, or for a part of one's id",
                "End a statement with its line, and divide actions with commas. `#59;` shows a semicolon.",
            ),
            Self::Direction => {
                ("takes the whole line for a `direction`, and leaves it out", "Use other words in the label.")
            }
            Self::Colon => {
                ("does not read its colons so", "Start the label with `:`, and have no `::` in it.")
            }
            Self::Arrow => ("knows no arrow but `-->`", ARROW),
            Self::Label => ("takes a label only after a colon", ARROW),
            Self::SeveralArrows => ("takes only one state at each end of one arrow", ARROW),
            Self::Declaration => {
                ("does not know this form", "Write `state \"Title\" as id`, or `state id <<choice>>`.")
            }
            Self::SpaceInId => ("draws a state for each of its words", ALIAS),
            Self::RefusedId => ("does not take it for an id", ALIAS),
        }
    }
}

impl Reader<'_, '_, '_> {
    /// Only the first slip of each kind gets a warning, since they come in dozens.
    pub(super) fn warn(&mut self, slip: Slip, part: &str) {
        if self.reported.contains(&slip) {
            return;
        }
        self.reported.push(slip);
        let (what, help) = slip.wording();
        let meant = if slip == Slip::SpaceInId { "as one state" } else { "as it is plainly meant" };
        let message = format!("{} is read {meant}, but Mermaid {what}", quoted(part));
        let span = self.diagram.span(part);
        self.diagram.chart.remarks.push(remark(&MODEL_DRAWN_DIFFERENTLY, span, message, help));
    }

    /// `id` is as it is written, without its `:::class`.
    pub(super) fn check_id(&mut self, id: &str) {
        if id.starts_with('"') || id.contains(['-', ':']) || is_among(id, KEYWORDS) {
            self.warn(Slip::RefusedId, id);
        } else if id != ENDS && id.contains(char::is_whitespace) {
            self.warn(Slip::SpaceInId, id);
        }
    }

    /// `head` is what comes before the label's colon.
    pub(super) fn check_label(&mut self, statement: &str, head: &str, label: &str) {
        let colon = statement[head.len()..].trim_start();
        if colon.starts_with('：') || colon == ":" || label.contains("::") || label.ends_with(':') {
            self.warn(Slip::Colon, statement);
        }
        let sets_direction = |(at, word): (usize, &str)| {
            let after = &label[at + word.len()..];
            let next = after.trim_start().get(..2).unwrap_or_default();
            after.starts_with(char::is_whitespace) && is_among(next, DIRECTIONS)
        };
        if label.match_indices("direction").any(sets_direction) {
            self.warn(Slip::Direction, statement);
        }
    }
}
