//! The attributes of DOT's nodes and edges that say something about a machine.

use super::tokens::{shown, unquoted};
use crate::source::drawn_graph::{Direction, Shape};

/// `ltail` and `lhead` name the clusters at whose borders an edge starts and ends.
const NAMES: [&str; 11] = [
    "label", "xlabel", "taillabel", "headlabel", "shape", "style", "peripheries", "dir", "arrowhead",
    "ltail", "lhead",
];

/// For each of [`NAMES`], a token as it is written. It is empty if the attribute is not set.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a>([&'a str; NAMES.len()]);

impl<'a> Attributes<'a> {
    pub(super) fn get(&self, name: &str) -> &'a str {
        NAMES.iter().position(|known| *known == name).map_or("", |position| self.0[position])
    }

    pub(super) fn set(&mut self, name: &str, value: &'a str) {
        if let Some(position) = NAMES.iter().position(|known| *known == name.trim_matches('"')) {
            self.0[position] = value;
        }
    }

    /// Sets all that `later` sets.
    pub(super) fn take_over(&mut self, later: &Self) {
        for (own, value) in self.0.iter_mut().zip(later.0) {
            if !value.is_empty() {
                *own = value;
            }
        }
    }

    /// How many bytes it takes to read them all.
    pub(super) fn size(&self) -> usize {
        self.0.iter().map(|value| value.len()).sum()
    }

    /// `\N` stands for the node's id.
    pub(super) fn node_label(&self) -> Option<String> {
        if self.get("label").is_empty() || self.get("label").contains("\\N") {
            return None;
        }
        Some(shown(self.get("label"), self.get("shape").contains("record")))
    }

    pub(super) fn edge_label(&self) -> Option<String> {
        ["label", "xlabel", "taillabel", "headlabel"]
            .into_iter()
            .map(|name| shown(self.get(name), false))
            .find(|label| !label.is_empty())
    }

    pub(super) fn shape(&self, id: &str) -> Shape {
        let shape = unquoted(self.get("shape")).to_lowercase();
        let is_blank = self.node_label().as_deref().unwrap_or(id).trim().is_empty();
        match &*shape {
            _ if self.get("style").contains("invis") => Shape::Point,
            "doublecircle" | "doubleoctagon" | "tripleoctagon" | "msquare" => Shape::End,
            _ if unquoted(self.get("peripheries")).parse::<u8>().is_ok_and(|count| count > 1) => Shape::End,
            "mdiamond" => Shape::Start,
            "diamond" => Shape::Diamond,
            "point" => Shape::Point,
            _ if is_blank => Shape::Point,
            "note" => Shape::Note,
            "plaintext" | "plain" | "none" => Shape::Text,
            "cylinder" | "folder" | "component" | "box3d" => Shape::Store,
            _ => Shape::Plain,
        }
    }

    /// Whether an edge is drawn from its second node to its first.
    pub(super) fn is_reversed(&self) -> bool {
        self.get("dir").trim_matches('"') == "back"
    }

    pub(super) fn direction(&self, is_directed: bool) -> Direction {
        match self.get("dir").trim_matches('"') {
            _ if self.get("style").contains("invis") => Direction::Invisible,
            "back" => Direction::Forward,
            "both" => Direction::Both,
            "none" => Direction::Undirected,
            _ if self.get("arrowhead").trim_matches('"') == "none" => Direction::Undirected,
            "forward" => Direction::Forward,
            _ if is_directed => Direction::Forward,
            _ => Direction::Undirected,
        }
    }
}
