//! Tells PlantUML's state diagrams from its other kinds, which no keyword does.

use super::arrows;
use super::lines::{Line, first_word, lines};
use crate::fsm::notation::diagram::ENDS;
use crate::fsm::notation::words::{after_word, is_among};

/// The first words of lines that only other kinds of diagram have.
const OF_OTHER_KINDS: &[&str] = &[
    "participant", "actor", "activate", "autonumber", "boundary", "control", "class", "abstract",
    "interface", "enum", "entity", "struct", "object", "component", "node", "database", "queue", "cloud",
    "rectangle", "usecase", "start", "robust", "concise", "alt", "loop",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm::notation) enum Kind {
    States,
    /// It has nothing but arrows, which PlantUML takes for messages or for relations of classes.
    OnlyArrows,
    Other,
}

/// The kind of a diagram, and the lines of its title.
pub(in crate::fsm::notation) fn kind_of(diagram: &str) -> (Kind, Vec<&str>) {
    let (mut has_ends, mut has_state, mut has_arrow) = (false, false, false);
    let (mut is_other_kind, mut has_unknown) = (false, false);
    let mut titles = Vec::new();
    for line in lines(diagram) {
        match line {
            Line::Title(title) => titles.push(title),
            Line::Statement(statement) => {
                let first = first_word(statement);
                let is_description = statement[first.len()..].trim_start().starts_with(':');
                if let Some(arrow) = arrows::parse(statement) {
                    has_arrow = true;
                    has_ends |= arrow.from == ENDS || arrow.to == ENDS;
                } else if after_word(statement, "state").is_some() && !is_description {
                    has_state = true;
                } else {
                    has_ends |= statement.starts_with(ENDS) || statement.ends_with("> [*]");
                    is_other_kind |= is_among(first, OF_OTHER_KINDS) && !is_description;
                    has_unknown |= !is_description || first.is_empty();
                }
            }
            _ => {}
        }
    }
    let kind = if has_ends || (has_state && !is_other_kind) {
        Kind::States
    } else if has_arrow && !has_unknown {
        Kind::OnlyArrows
    } else {
        Kind::Other
    };
    (kind, titles)
}
