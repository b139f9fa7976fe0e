//! The declarations in a diagram's own comments.

use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::words::{is_margin, place, split_line};

/// How the comments of Mermaid, PlantUML and Graphviz open and close. Each counts in all three, since a declaration
/// under the wrong mark must not be lost. Of two that end alike, the longer comes first.
const COMMENTS: [(&str, &str); 9] = [
    ("%%", "\n"),
    ("%", "\n"),
    ("/'", "'/"),
    ("'", "\n"),
    ("//", "\n"),
    ("#", "\n"),
    ("/**", "*/"),
    ("/*", "*/"),
    ("*", "\n"),
];

/// What closes the comment that `before` opens. `before` is the part of a line that comes before the word
/// `groundcheck`.
fn closer(before: &str) -> Option<&'static str> {
    // A later line of a comment over several.
    if before.is_empty() {
        return Some("\n");
    }
    let (lead, closer) =
        COMMENTS.iter().find_map(|(opener, closer)| Some((before.strip_suffix(opener)?, *closer)))?;
    // A declaration inside another comment is switched off.
    let is_switched_off =
        lead.contains("%% ") || ["' ", "// ", "# "].iter().any(|opener| lead.starts_with(opener));
    if is_switched_off { None } else { Some(closer) }
}

pub(super) fn declarations<'a>(text: &'a str, diagram: &'a str) -> Vec<Declaration<'a>> {
    let (mut all, mut rest) = (Vec::new(), diagram);
    while !rest.is_empty() {
        rest = rest.trim_start_matches(is_margin);
        let (line, mut below) = split_line(rest);
        let lower = line.to_ascii_lowercase();
        let opened =
            lower.match_indices("groundcheck").find_map(|(at, _)| Some((at, closer(line[..at].trim_end())?)));
        if let Some((at, closer)) = opened {
            let mut comment = &line[at..];
            if closer == "\n" {
                comment = comment.trim_end_matches("*/").trim_end_matches("'/");
            } else {
                comment = rest[at..].split(closer).next().unwrap_or(comment);
                below = &rest[place(rest, comment).end..];
            }
            let declared = in_comment(text, comment);
            // With no mark before it, it may be a state of that name, or a line of a note.
            if at > 0 || declared.first().is_some_and(Declaration::is_known) {
                all.extend(declared);
            }
        }
        rest = below;
    }
    all
}
