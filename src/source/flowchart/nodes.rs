//! The nodes of a flowchart, with their outlines and labels.

use super::{LOOKS, Parser};
use crate::source::ParseError;
use crate::source::drawn_graph::Shape;
use crate::source::mermaid::shown;

/// The brackets around a node's label. Of two that start alike, the longer comes first.
const BRACKETS: &[(&str, &str, Shape)] = &[
    ("(((", ")))", Shape::End),
    ("((", "))", Shape::Round),
    ("([", "])", Shape::Round),
    ("[[", "]]", Shape::Plain),
    ("[(", ")]", Shape::Store),
    ("{{", "}}", Shape::Plain),
    ("[", "]", Shape::Plain),
    ("(", ")", Shape::Plain),
    ("{", "}", Shape::Diamond),
    (">", "]", Shape::Plain),
];

/// The outline for a name in `A@{ shape: name }`.
fn named_shape(name: &str) -> Shape {
    match name {
        "circle" | "circ" | "stadium" | "pill" | "terminal" => Shape::Round,
        "sm-circ" | "small-circle" | "start" | "f-circ" | "filled-circle" | "junction" => Shape::Point,
        "dbl-circ" | "double-circle" | "fr-circ" | "framed-circle" | "stop" => Shape::End,
        "diam" | "diamond" | "decision" | "question" => Shape::Diamond,
        "fork" | "join" => Shape::Bar,
        "brace" | "brace-l" | "brace-r" | "braces" | "comment" => Shape::Note,
        "cyl" | "cylinder" | "database" | "db" => Shape::Store,
        _ => Shape::Plain,
    }
}

/// The length of the id with which a text starts.
pub(super) fn id_length(text: &str) -> usize {
    for (at, mark) in text.char_indices() {
        let after = &text[at + mark.len_utf8()..];
        let is_in_id = match mark {
            '-' | ':' => at > 0 && after.starts_with(|next: char| next.is_alphanumeric() || next == '_'),
            '.' => !after.starts_with(['-', '.']),
            '_' | '/' | '\\' | '!' | '#' | '$' | '\'' | '*' | '+' | '?' => true,
            _ => mark.is_alphanumeric() || !(mark.is_ascii() || mark.is_whitespace() || mark == '→'),
        };
        if !is_in_id {
            return at;
        }
    }
    text.len()
}

/// The value of a key in `shape: circle, label: "Done"`.
fn property<'a>(properties: &'a str, key: &str) -> Option<&'a str> {
    let mut after_keys = properties.match_indices(key).map(|(at, _)| &properties[at + key.len()..]);
    let value = after_keys.find_map(|rest| rest.trim_start().strip_prefix(':'))?.trim_start();
    match value.strip_prefix(['"', '\'']) {
        Some(inner) => inner.split(&value[..1]).next(),
        None => value.split([',', '\n']).next().map(str::trim),
    }
}

impl Parser<'_> {
    /// Reads one node, or several that are joined by `&`.
    pub(super) fn group(&mut self) -> Result<Vec<usize>, ParseError> {
        let mut nodes = Vec::new();
        loop {
            nodes.extend(self.node()?);
            if !self.eat("&") {
                return Ok(nodes);
            }
        }
    }

    /// `None` if it only styles a link, as `e1@{ animate: true }` does.
    fn node(&mut self) -> Result<Option<usize>, ParseError> {
        self.skip(char::is_whitespace);
        let id = &self.rest()[..id_length(self.rest())];
        if id.is_empty() {
            return Err(self.error("a node"));
        }
        let span = (self.at..self.at + id.len()).into();
        if id == "end" || (id != "direction" && LOOKS.contains(&id)) {
            self.note_refused(id.len());
        }
        self.at += id.len();
        if self.link_ids.contains(id) && self.eat("@{") {
            self.until("}")?;
            return Ok(None);
        }
        let node = self.graph.mention(id, span, &self.open);
        if let Some(&(_, close, shape)) = BRACKETS.iter().find(|(open, ..)| self.eat(open)) {
            let label = shown(without_slants(self.until(close)?));
            let vertex = &mut self.graph.vertices[node];
            (vertex.label, vertex.shape) = (Some(label), shape);
        }
        if self.eat(":::") {
            self.at += id_length(self.rest());
        }
        if self.eat("@{") {
            let properties = self.until("}")?;
            let vertex = &mut self.graph.vertices[node];
            if let Some(label) = property(properties, "label") {
                vertex.label = Some(shown(label));
            }
            if let Some(shape) = property(properties, "shape") {
                vertex.shape = named_shape(shape);
            }
        }
        Ok(Some(node))
    }
}

/// The label of a slanted box, such as `[/Input/]`.
fn without_slants(label: &str) -> &str {
    label.strip_prefix(['/', '\\']).and_then(|rest| rest.strip_suffix(['/', '\\'])).unwrap_or(label)
}
