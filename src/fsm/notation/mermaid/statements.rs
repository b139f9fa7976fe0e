//! The statements of a state diagram: states, arrows and braces.

use std::ops::Range;

use super::slips::Slip;
use super::{Reader, ends_in_entity, has_bare_semicolon, split_label};
use crate::fsm::notation::chart::NodeId;
use crate::fsm::notation::descriptions::Origin;
use crate::fsm::notation::diagram::{ENDS, Mention, Role};
use crate::fsm::notation::words::{after_word, place};
use crate::source::mermaid::decoded;
use crate::util::wording::quoted;

/// How many states may stand at one end of an arrow, as in `A, B --> C`.
const MAX_LISTED: usize = 16;

/// Where the first arrow is: `-->`, or one that other notations have.
fn find_arrow(text: &str) -> Option<Range<usize>> {
    text.match_indices(['>', '→']).find_map(|(at, head)| {
        let start = text[..at].trim_end_matches(['-', '=', '.']).len();
        let is_arrow = head == "→" || text[..at].ends_with(['-', '=']);
        if is_arrow { Some(start..at + head.len()) } else { None }
    })
}

/// Whether any statement of a line is an arrow.
pub(super) fn has_arrow(line: &str) -> bool {
    line.split(';').any(|part| find_arrow(split_label(part).0).is_some())
}

/// A line's statements. A semicolon ends one only before an arrow or after a brace, since labels have them too.
fn split_statements(line: &str) -> Vec<&str> {
    let (mut statements, mut start) = (Vec::new(), 0);
    let title_end =
        super::title_onwards(line).and_then(|title| Some(place(line, title).start + title.find('"')?));
    let mut has_label = false;
    for part in line.split(';') {
        let at = place(line, part).start;
        let is_end = at > title_end.unwrap_or(0) && !ends_in_entity(&line[..at - 1]);
        if is_end && (!has_label || part.trim().is_empty() || split_label(part).0.contains("-->")) {
            statements.push(line[start..at - 1].trim());
            (start, has_label) = (at, false);
        }
        has_label |= !split_label(part).1.is_empty();
    }
    statements.push(line[start..].trim());
    statements
}

/// An id without its `:::class`.
fn without_class(written: &str) -> &str {
    written.split(":::").next().unwrap_or(written).trim()
}

/// Whether a text can be meant as one state's id. Mermaid takes any marks in one, but no space.
fn can_be_id(id: &str) -> bool {
    let is_quoted = id.len() > 1 && id.starts_with('"') && id.ends_with('"');
    let is_stroke = |word: &str| word.chars().all(|mark| "-=.~".contains(mark));
    is_quoted
        || !(id.contains(['<', '>', '{', '}', '←', '↔', '⇒'])
            || id.contains("--")
            || id.starts_with("```")
            || id.split_whitespace().any(is_stroke))
}

impl<'a> Reader<'_, 'a, '_> {
    pub(super) fn statements(&mut self, line: &'a str) {
        let after_title = line.rsplit('"').next().unwrap_or(line);
        if has_bare_semicolon(if super::title_onwards(line).is_some() { after_title } else { line }) {
            self.warn(Slip::Semicolon, line);
        }
        // A state that opens on this line may close on it, even after a label.
        let mut opened = 0;
        for statement in split_statements(line) {
            let mut rest = statement;
            while !rest.is_empty() {
                rest = self.statement(rest, &mut opened).trim_start();
            }
        }
    }

    /// Reads up to a brace, or that brace. Returns what is left.
    fn statement(&mut self, text: &'a str, opened: &mut usize) -> &'a str {
        if let Some(rest) = text.strip_prefix('{') {
            match self.last.take() {
                Some(state) => self.diagram.open_brace(state, &text[..1]),
                None => self.diagram.add_stray_brace(&text[..1]),
            }
            *opened += 1;
            return rest;
        }
        if let Some(rest) = text.strip_prefix('}') {
            self.diagram.close_brace(&text[..1]);
            *opened = opened.saturating_sub(1);
            return rest;
        }
        if let Some(declared) = after_word(text, "state")
            && !declared.is_empty()
            && !declared.starts_with(':')
        {
            let title_end =
                declared.strip_prefix('"').and_then(|title| title.find('"')).map_or(0, |at| at + 2);
            let end = declared[title_end..].find(['{', '}', ':']).map_or(declared.len(), |at| title_end + at);
            if find_arrow(&declared[title_end..end]).is_none() {
                let end = declared[end..].find(['{', '}']).map_or(declared.len(), |at| end + at);
                self.declaration(declared[..end].trim_end(), declared[end..].starts_with('{'));
                return &declared[end..];
            }
        }
        let end = match text.find([':', '}']) {
            Some(at) if text[at..].starts_with('}') => at,
            Some(at) if *opened > 0 => text[at..].find('}').map_or(text.len(), |length| at + length),
            _ => text.len(),
        };
        self.plain_statement(text[..end].trim_end());
        &text[end..]
    }

    /// An arrow, a state with any description, or the line between regions.
    fn plain_statement(&mut self, line: &'a str) {
        let (head, label) = split_label(line);
        let id = without_class(head);
        self.check_label(line, head, label);
        if line.len() > 1 && line.bytes().all(|mark| mark == b'-') {
            self.diagram.next_region(line);
        } else if find_arrow(head).is_some() {
            self.arrows(line, head, label);
        } else if id == ENDS {
            self.diagram.describe(None, label, label, Origin::Description);
        } else if !can_be_id(id)
            || (id.contains(char::is_whitespace) && (label.is_empty() || id.contains(['(', '['])))
        {
            self.add_unknown(line);
        } else {
            let state = self.state(head, if label.is_empty() { Mention::Source } else { Mention::Aside });
            self.diagram.describe(state, label, label, Origin::Description);
        }
    }

    fn add_unknown(&mut self, line: &str) {
        let help = "Write an arrow as `From --> To : event`, and start a comment with `%%`.";
        self.diagram.add_error(line, "this is no state, arrow or note", help);
    }

    fn state(&mut self, written: &str, mention: Mention) -> Option<NodeId> {
        let id = without_class(written);
        self.check_id(id);
        self.diagram.state(id.trim_matches('"'), written, mention)
    }

    /// Reads what follows the word `state`, up to any brace.
    fn declaration(&mut self, text: &'a str, has_brace: bool) {
        let after_title = text.rfind('"').map_or(0, |at| at + 1);
        let head = if text.starts_with('"') {
            after_word(text[after_title..].trim(), "as").unwrap_or(text)
        } else {
            text.split(" as ").next().unwrap_or(text)
        };
        let is_reversed = !text.starts_with('"') && head.len() < text.len();
        let (head, description) = split_label(head);
        let (id, kind) = head.split_at(head.find("<<").or(head.find("[[")).unwrap_or(head.len()));
        let state = self.state(id.trim(), if has_brace { Mention::Placed } else { Mention::Aside });
        let Some(state) = state else { return };
        self.last = Some(state);
        self.diagram.describe(Some(state), description, description, Origin::Description);
        if let Some(title) = text.split('"').nth(1) {
            self.diagram.set_title(state, title, title);
        }
        let stereotype = kind.trim_matches(['<', '>', '[', ']', ' ']).to_lowercase();
        let is_drawn = ["choice", "fork", "join"].contains(&&*stereotype) && after_title == 0;
        if is_reversed || (!kind.is_empty() && !is_drawn) {
            self.warn(Slip::Declaration, text);
        }
        match Role::of_stereotype(&stereotype) {
            Some(role) => self.diagram.set_role(state, role, self.diagram.span(text)),
            None if kind.is_empty() => {}
            None => self.diagram.add_error(
                kind,
                &format!("a {} state is not supported", quoted(kind)),
                "Draw it with plain states and `<<choice>>`.",
            ),
        }
    }

    /// Reads `A --> B : label`, and what is written as in a flowchart: `A -->|label| B`, `A -- label --> B` and chains.
    fn arrows(&mut self, line: &'a str, head: &'a str, last_label: &'a str) {
        let Some(first) = find_arrow(head) else { return };
        let (mut from, mut rest) = (&head[..first.start], &head[first.start..]);
        while let Some(arrow) = find_arrow(rest) {
            if &rest[arrow.clone()] != "-->" {
                self.warn(Slip::Arrow, line);
            }
            let after = rest[arrow.end..].trim_start();
            let mut labels = Vec::new();
            if let Some((source, label)) = from.split_once("--") {
                from = source;
                labels.push(label);
            }
            let after = match after.strip_prefix('|').and_then(|inner| inner.split_once('|')) {
                Some((label, target)) => {
                    labels.push(label);
                    target
                }
                None => after,
            };
            let next;
            (next, rest) = after.split_at(find_arrow(after).map_or(after.len(), |arrow| arrow.start));
            let mut to = next.split("--").next().unwrap_or(next).trim();
            if rest.is_empty()
                && let Some(at) = to.find(" [").or(to.find(" ("))
                && from.trim() != ENDS
                && last_label.is_empty()
            {
                labels.push(&to[at..]);
                to = &to[..at];
            }
            if !labels.is_empty() {
                self.warn(Slip::Label, line);
            }
            if !rest.is_empty() {
                self.warn(Slip::SeveralArrows, line);
            } else if !last_label.is_empty() {
                labels.push(last_label);
            }
            // In `A --> B C --> D`, Mermaid sees two arrows, and the author may mean a state `B C`.
            let is_unclear = if rest.is_empty() { next.contains("--") } else { to.contains(' ') };
            if is_unclear || labels.len() > 1 {
                return self.add_unknown(line);
            }
            self.arrow(from.trim(), to, labels.first().map_or("", |label| label.trim()), line);
            from = next;
        }
    }

    fn arrow(&mut self, from: &'a str, to: &'a str, label: &'a str, line: &'a str) {
        let [sources, targets] = [from, to].map(listed_ids);
        let is_clear = |ids: &[&str]| ids.len() <= MAX_LISTED && ids.iter().all(|id| can_be_id(id));
        if !is_clear(&sources) || !is_clear(&targets) {
            return self.add_unknown(line);
        }
        if sources.len() + targets.len() > 2 {
            self.warn(Slip::SeveralArrows, line);
        }
        let span = self.diagram.span(line);
        let label_span = if label.is_empty() { span } else { self.diagram.span(label) };
        let label = self.diagram.label(&decoded(label), label_span);
        for from in sources {
            for &to in &targets {
                let ends = [(from, Mention::Source), (to, Mention::of_target(without_class(from)))];
                let ends = ends.map(|(written, mention)| {
                    let id = without_class(written);
                    self.check_id(id);
                    self.diagram.endpoint(id.trim_matches('"'), written, mention)
                });
                if let [Some(source), Some(target)] = ends {
                    self.diagram.connect(source, target, label.clone(), span);
                }
            }
        }
    }
}

/// The ids in `A, B`, `A & B` or `A | B`. Most often there is one.
fn listed_ids(text: &str) -> Vec<&str> {
    if text.starts_with('"') || !text.contains(' ') {
        return vec![text];
    }
    text.split([',', '&', '|']).map(str::trim).collect()
}
