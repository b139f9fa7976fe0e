//! The declarations in a diagram's own comments.

use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::words::is_margin;

/// How many bytes of a line before a declaration are looked at.
const LOOK_BEHIND: usize = 200;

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
    let (mut all, mut read_up_to) = (Vec::new(), 0);
    let (mut scanned_up_to, mut is_quoted) = (0, false);
    for (at, _) in diagram.to_ascii_lowercase().match_indices("groundcheck") {
        for mark in diagram[scanned_up_to..at].bytes() {
            is_quoted = mark != b'\n' && is_quoted != (mark == b'"');
        }
        scanned_up_to = at;
        let before = &diagram[diagram.floor_char_boundary(at.saturating_sub(LOOK_BEHIND))..at];
        let before = before.rsplit('\n').next().unwrap_or(before).trim_start_matches(is_margin).trim_end();
        let Some(closer) = closer(before) else { continue };
        // In quotation marks it is a name, but `%%` starts a comment even after a stray one.
        if at < read_up_to || (is_quoted && !before.ends_with("%%")) {
            continue;
        }
        let comment = diagram[at..].split(closer).next().unwrap_or_default();
        read_up_to = at + comment.len();
        let declared = in_comment(text, comment.trim_end().trim_end_matches("*/").trim_end_matches("'/"));
        // With no mark before it, it may be a state of that name, or a line of a note.
        if !before.is_empty() || declared.first().is_some_and(Declaration::is_known) {
            all.extend(declared);
        }
    }
    all
}
