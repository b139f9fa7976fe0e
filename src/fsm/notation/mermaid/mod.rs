//! Mermaid's `stateDiagram` as a chart. This file finds its comments, notes and statements.

mod slips;
mod statements;

use std::ops::Range;

use self::slips::Slip;
use super::chart::{Chart, NodeId};
use super::descriptions::Origin;
use super::diagram::{self, Diagram};
use super::messages::Declared;
use super::words::{after_word, beside, is_among, is_margin, place, split_line};
use crate::source::mermaid::{diagram_start, is_meant_as_state_diagram};
use crate::source::{ParseError, ParseErrors};
use crate::util::wording::quoted;

/// The first words of lines that say only how the diagram looks.
pub(in crate::fsm) const LOOKS: &[&str] =
    &["direction", "classDef", "class", "style", "accTitle", "accDescr", "title", "scale", "hide", "click"];
const DIRECTIONS: &[&str] = &["TB", "BT", "LR", "RL"];
const END_NOTE: &str = "end note";

struct Reader<'d, 'a, 'e> {
    diagram: &'d mut Diagram<'a, 'e>,
    /// The state that was declared last, for a brace on a line of its own.
    last: Option<NodeId>,
    /// The slips that have had their warning.
    reported: Vec<Slip>,
}

pub(super) fn read(text: &str, block: Range<usize>, declared: &Declared, errors: &mut ParseErrors) -> Chart {
    let (first_word, end) = diagram_start(text, block.clone()).unwrap_or(("", block.start));
    let keyword = &text[end - first_word.len()..end];
    let span = end - keyword.len()..end;
    let has_keyword = keyword.to_lowercase().starts_with("statediagram");
    // Under another tag than `mermaid`, it is not meant to be drawn, and needs no keyword.
    let opening = text[..block.start].trim_end_matches(is_margin).rsplit('\n').next().unwrap_or_default();
    let is_drawn = opening.is_empty() || opening.to_lowercase().contains("mermaid");
    if !has_keyword && (is_drawn || is_meant_as_state_diagram(keyword)) {
        errors.add(|| keyword_error(keyword, span.clone()));
    }
    let body = if has_keyword || is_meant_as_state_diagram(keyword) { end } else { span.start }..block.end;
    diagram::build(text, (body.clone(), span.into()), declared, errors, &|diagram| {
        let mut reader = Reader { diagram, last: None, reported: Vec::new() };
        let mut rest = &text[body.clone()];
        if has_keyword {
            rest = reader.after_keyword(keyword, rest);
        }
        while !rest.is_empty() {
            rest = reader.line(rest);
        }
    })
}

fn keyword_error(first_word: &str, span: Range<usize>) -> ParseError {
    if is_meant_as_state_diagram(first_word) {
        let message = format!("{} is not a kind of diagram", quoted(first_word));
        return ParseError::new(span, message, "Did you mean `stateDiagram-v2`?");
    }
    let message = format!("this state diagram starts with {}, and not with its keyword", quoted(first_word));
    ParseError::new(span, message, "Start it with a line `stateDiagram-v2`.")
}

/// What comes before the first colon that is not of a `:::class` or a `Kind::Name`, and what follows it.
fn split_label(text: &str) -> (&str, &str) {
    let is_alone = |&(at, _): &(usize, &str)| !text[at..].starts_with("::") && !text[..at].ends_with(':');
    match text.match_indices([':', '：']).find(is_alone) {
        Some((at, colon)) => (text[..at].trim(), text[at + colon.len()..].trim()),
        None => (text.trim(), &text[text.len()..]),
    }
}

/// The text after the opening quotation mark of `state "Title"` or `note "Text"`.
fn title_onwards(line: &str) -> Option<&str> {
    after_word(line, "state").or(after_word(line, "note"))?.strip_prefix('"')
}

/// A line up to its comment. `%%` starts one anywhere, and `#` where a word starts before the label.
fn without_comment(line: &str) -> &str {
    let after_title =
        title_onwards(line).and_then(|rest| rest.split_once('"')).map_or(line, |(_, rest)| rest);
    let start = line.len() - after_title.len();
    let code = after_title.split("%%").next().unwrap_or_default();
    let head = &code[..place(code, split_label(code).0).end];
    let starts_word = |&at: &usize| at == 0 || head[..at].ends_with(char::is_whitespace);
    let hash = head.match_indices('#').map(|(at, _)| at).find(starts_word);
    line[..start + hash.unwrap_or(code.len())].trim_end()
}

/// If a line starts with settings or a description in braces, what ends them.
fn closer_of_block(line: &str) -> Option<&'static str> {
    let after_keyword = match line.split_at_checked("accDescr".len()) {
        Some((keyword, rest)) if keyword.eq_ignore_ascii_case("accDescr") => rest.trim_start(),
        _ => "",
    };
    if after_keyword.starts_with('{') {
        Some("}")
    } else if line.starts_with("%%{") {
        Some("%%")
    } else {
        None
    }
}

impl<'a> Reader<'_, 'a, '_> {
    /// Passes over what flowcharts have after their keyword, as in `stateDiagram LR`.
    fn after_keyword(&mut self, keyword: &'a str, body: &'a str) -> &'a str {
        if !["stateDiagram", "stateDiagram-v2"].contains(&keyword) {
            self.warn(Slip::Keyword, keyword);
        }
        let (line, below) = split_line(body);
        if is_among(line, DIRECTIONS) || is_among(line, &["TD", "v2"]) {
            self.warn(Slip::AfterKeyword, line);
            return below;
        }
        body
    }

    /// Reads the line with which `rest` starts, and any that belong to it. Returns what is left.
    fn line(&mut self, rest: &'a str) -> &'a str {
        let rest = rest.trim_start_matches(is_margin);
        if let Some(closer) = closer_of_block(rest) {
            return match rest[2..].split_once(closer) {
                // The mark of a later comment does not close the settings.
                Some((inner, after)) if closer == "}" || inner.trim_end().ends_with('}') => after,
                _ => self.never_closed(split_line(rest).0, closer),
            };
        }
        let (mut line, mut below) = split_line(rest);
        if title_onwards(line).is_some_and(|title| !title.contains('"')) {
            // With anything but `as` after it, the next quotation mark is that of another title.
            let is_closing = |&at: &usize| after_word(below[at + 1..].trim_start(), "as").is_some();
            let Some(closing) = below.find('"').filter(is_closing) else {
                return self.never_closed(line, "\"");
            };
            below = split_line(&below[closing..]).1;
            line = rest[..rest.len() - below.len()].trim_end();
        }
        let line = without_comment(line);
        if line.starts_with('%') || line.starts_with("//") {
            self.warn(Slip::Comment, line);
        } else if let Some(note) = after_word(line, "note")
            && is_note(note)
        {
            return self.note(line, note, below);
        } else if self.is_about_looks(line) {
            // Some give a style in braces, as CSS does.
            if line.ends_with('{') {
                return below
                    .split_once('}')
                    .map_or_else(|| self.never_closed(line, "}"), |(_, after)| after);
            }
        } else {
            self.statements(line);
            self.diagram.mark_scope(line);
        }
        below
    }

    /// Adds the error, and returns what is left to read: nothing.
    fn never_closed(&mut self, opening: &'a str, closer: &str) -> &'a str {
        self.diagram.add_error(opening, "this is never closed", &format!("End it with `{closer}`."));
        ""
    }

    /// Whether a line only styles or describes the diagram. Its first word may also be the id of a state.
    fn is_about_looks(&mut self, line: &'a str) -> bool {
        let first = line.split(|mark: char| mark.is_whitespace() || mark == ':').next().unwrap_or(line);
        let after = line[first.len()..].trim_start();
        if !is_among(first, LOOKS) || after.is_empty() || after.starts_with(":::") {
            return false;
        }
        if after.starts_with(':') && is_among(first, &["accTitle", "accDescr"]) {
            return true;
        }
        if statements::has_arrow(line) {
            return false;
        }
        if first == "title" && self.diagram.known(first).is_none() {
            self.warn(Slip::Title, line);
            // It may yet turn out to be a state, whose actions must not be lost.
            self.diagram.describe(None, split_label(line).1, line, Origin::Title);
            return true;
        }
        // `Title Screen : text` and `Click : text` describe states.
        let is_description = after.starts_with(':') || (!LOOKS.contains(&first) && after.contains(" : "));
        !is_description && first != "Title"
    }

    /// Reads a note, of which `rest` follows the word `note`. Returns what is left of `below`.
    fn note(&mut self, line: &'a str, rest: &'a str, mut below: &'a str) -> &'a str {
        let (position, text) = split_label(rest);
        let state = beside(position).unwrap_or_default();
        let mut lines = vec![text];
        if ["left", "right"].iter().all(|side| after_word(rest, side).is_none()) && !rest.starts_with('"') {
            self.warn(Slip::Note, line);
        }
        if has_bare_semicolon(text) {
            self.warn(Slip::Semicolon, line);
        }
        if !rest.contains([':', '"']) {
            loop {
                let start = below.trim_start_matches(is_margin);
                if let Some(after) = after_end_note(start) {
                    below = after;
                    break;
                }
                let (next, after) = split_line(start);
                // With another note inside it, the arrows between the two would be lost as its text.
                let starts_note = after_word(next, "note").and_then(beside).is_some();
                if start.is_empty() || starts_note {
                    return self.never_closed(line, END_NOTE);
                }
                lines.push(next.split("%%").next().unwrap_or(next));
                below = after;
            }
        }
        self.diagram.notes.push((state, lines));
        below
    }
}

/// Whether what follows the word `note` makes it one, and not the id of a state.
fn is_note(rest: &str) -> bool {
    rest.starts_with('"')
        || !(rest.is_empty() || rest.starts_with(':') || statements::has_arrow(split_label(rest).0))
}

fn after_end_note(text: &str) -> Option<&str> {
    let starts_with =
        |text: &str, word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if !starts_with(text, "end") {
        return None;
    }
    let rest = text["end".len()..].trim_start_matches([' ', '\t', '\u{a0}']);
    if starts_with(rest, "note") && !rest["note".len()..].starts_with(char::is_alphanumeric) {
        Some(&rest["note".len()..])
    } else {
        None
    }
}

/// Whether the semicolon that follows this text ends an entity, such as `#59;` or `&lt;`.
fn ends_in_entity(before: &str) -> bool {
    let lead = before.trim_end_matches(|mark: char| mark.is_ascii_alphanumeric());
    lead.len() < before.len() && lead.ends_with(['#', '&'])
}

fn has_bare_semicolon(text: &str) -> bool {
    text.match_indices(';').any(|(at, _)| !ends_in_entity(&text[..at]))
}
