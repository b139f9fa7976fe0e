//! The ways in which people type an arrow.

use crate::fsm::notation::words::inside;

/// The longest label that is looked for between the two halves of an arrow.
const MAX_LABEL_BYTES: usize = 160;

const RIGHT_HEADS: &str = "→⟶➔➜➝➞➡⇒⟹⇢►▶▸⟼↦";
const LEFT_HEADS: &str = "←⟵⇐◄◀";
const TWO_HEADS: &str = "↔⟷⇄⇆⇌⇔";
const SHAFTS: &str = "-=─━═—–╌┄┬";
/// What a branch starts with when it comes down from a line above.
const CORNERS: &str = "└├╰┗┣╚╠\\+|";
const BENT_ARROWS: &str = "↘↳⤷⮑";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
    Both,
    /// It is crossed out, as in `a -x-> b`.
    Forbidden,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ArrowMark<'a> {
    pub direction: Direction,
    /// It starts with a corner, as `└─→` does.
    pub is_branch: bool,
    /// For an arrow such as `──┬──►`, how many characters are before the place where a line goes down from it.
    pub fork: Option<usize>,
    /// What is written on it, as in `--pay-->`.
    pub label: &'a str,
    /// In bytes.
    pub length: usize,
}

/// A quick test that spares most texts all further work.
pub(in crate::fsm::notation) fn may_have_arrow(text: &str) -> bool {
    let is_head = |mark: char| {
        mark >= '←' && [RIGHT_HEADS, TWO_HEADS, BENT_ARROWS, "↓▼↛"].iter().any(|heads| heads.contains(mark))
    };
    ["->", "=>", "─>", "—>", "–>"].iter().any(|arrow| text.contains(arrow)) || text.contains(is_head)
}

fn is_shaft(mark: char) -> bool {
    SHAFTS.contains(mark)
}

/// The arrow with which a text starts.
pub(super) fn arrow_at(text: &str) -> Option<ArrowMark<'_>> {
    let first = text.chars().next()?;
    let after_first = &text[first.len_utf8()..];
    let mark = |direction, is_branch, label, rest: &str| {
        let length = text.len() - rest.len();
        let fork = text[..length].chars().position(|mark| mark == '┬');
        Some(ArrowMark { direction, is_branch, fork, label, length })
    };
    if TWO_HEADS.contains(first) {
        return mark(Direction::Both, false, "", after_first);
    }
    if first == '↛' {
        return mark(Direction::Forbidden, false, "", after_first);
    }
    if BENT_ARROWS.contains(first) {
        return mark(Direction::Forward, true, "", after_first);
    }
    if LEFT_HEADS.contains(first) || (first == '<' && after_first.starts_with(['-', '─'])) {
        return match pointing_right(after_first, false) {
            Some((label, rest)) => mark(Direction::Both, false, label, rest),
            None => mark(Direction::Backward, false, "", after_first.trim_start_matches(is_shaft)),
        };
    }
    let is_branch = CORNERS.contains(first);
    let (label, rest) = pointing_right(if is_branch { after_first } else { text }, is_branch)?;
    if ["x", "X", "/", "✗", "❌"].contains(&label) {
        return mark(Direction::Forbidden, is_branch, "", rest);
    }
    mark(Direction::Forward, is_branch, label, rest)
}

/// The label of the shaft and head with which a text starts, and what follows them.
fn pointing_right(text: &str, is_branch: bool) -> Option<(&str, &str)> {
    let after_shaft = text.trim_start_matches(is_shaft);
    let shaft = &text[..text.len() - after_shaft.len()];
    if let Some(rest) = after_head(after_shaft, !shaft.is_empty()) {
        // Mermaid's way to label an arrow, which people also use outside it.
        let piped = rest.strip_prefix('|').and_then(|rest| near_start(rest).find('|').map(|at| (rest, at)));
        return Some(piped.map_or(("", rest), |(rest, at)| (&rest[..at], &rest[at + 1..])));
    }
    // A lone dash before a space is punctuation.
    let is_dash = ["-", "–", "—"].contains(&shaft) && after_shaft.starts_with(' ');
    if shaft.is_empty() || shaft.starts_with('=') || is_dash {
        return None;
    }
    let (at, _) = near_start(after_shaft).char_indices().find(|&(at, mark)| {
        RIGHT_HEADS.contains(mark) || (mark == '>' && after_shaft[..at].ends_with(is_shaft))
    })?;
    let label = after_shaft[..at].trim_end_matches(is_shaft);
    // In `a -- note → b`, the second half of the arrow is missing.
    if label.ends_with(' ') && label.len() == at && !is_branch {
        return None;
    }
    if label.contains(['│', '┐', '┘', '┬', '┴', '┼', '└', '├', '┤', '┌']) || label.starts_with('+')
    {
        return None;
    }
    // On an arrow, square brackets hold an event as often as a guard.
    let label = label.trim();
    let event =
        inside(label, ['[', ']']).filter(|inner| !inner.contains(['<', '>', '=', '!']) && *inner != "else");
    Some((event.unwrap_or(label), after_head(&after_shaft[at..], true)?))
}

/// What follows the head with which a text starts. `>` is one only after a shaft.
fn after_head(text: &str, has_shaft: bool) -> Option<&str> {
    let is_head = |mark: char| RIGHT_HEADS.contains(mark) || (has_shaft && mark == '>');
    // U+FE0F asks for an arrow to be shown as an emoji.
    Some(text.strip_prefix(is_head)?.trim_start_matches('\u{fe0f}'))
}

fn near_start(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LABEL_BYTES)]
}
