//! The part that each vertex of a graph has in its machine, going by its outline, its name and its links.

use std::ops::Index;

use super::names::{Names, first_line};
use crate::fsm::notation::words::{is_among, lower_words};
use crate::source::drawn_graph::{Direction, DrawnGraph, Link, Shape, Vertex};
use crate::util::identifier::letters_and_digits;

const STARTS: &[&str] = &["start", "begin", "开始", "開始", "시작", "inicio", "início"];
/// These name the start only if no arrow leads to them.
const BEGINNINGS: &[&str] = &["init", "initial", "initialstate", "entry", "new", "created"];
const ENDS: &[&str] = &["end", "stop", "finish", "exit", "结束", "結束", "終了", "종료", "fin", "fim"];
const ANY: &[&str] = &["any", "anystate", "anystatus", "all", "allstates", "fromanystate"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    State,
    Initial,
    Final,
    Choice,
    /// A fork or a join.
    Bar,
    /// A dot that stands for `[*]`.
    StartMark,
    EndMark,
    /// It stands for every state.
    Any,
    /// A note, or a part of a legend.
    Remark,
    /// A frame or a dot that no arrow touches.
    Layout,
}

impl Part {
    pub(super) fn is_state(self) -> bool {
        matches!(self, Self::State | Self::Initial | Self::Final | Self::Choice | Self::Bar)
    }
}

/// Which links touch a vertex.
#[derive(Clone, Copy, Default)]
struct Touches {
    is_entered: bool,
    is_left: bool,
    has_plain_line: bool,
}

impl Touches {
    fn has_arrow(self) -> bool {
        self.is_entered || self.is_left
    }

    fn is_passed_through(self) -> bool {
        self.is_entered && self.is_left
    }
}

pub(super) struct Parts {
    parts: Vec<Part>,
    touches: Vec<Touches>,
}

impl Index<usize> for Parts {
    type Output = Part;

    fn index(&self, vertex: usize) -> &Part {
        &self.parts[vertex]
    }
}

/// Whether it is not known which way a link leads. An arrow that bends at a dot has its head only on the last stretch.
pub(super) fn lacks_direction(graph: &DrawnGraph, link: &Link) -> bool {
    link.direction == Direction::Undirected && graph.vertices[link.to].shape != Shape::Point
}

/// Whether a vertex shows no more than a dot.
fn is_dot(vertex: &Vertex) -> bool {
    let is_in_dot = |mark: char| mark.is_whitespace() || "●◉⦿○◎•⚫⬤*[]".contains(mark);
    let shows_dot = vertex.label.as_ref().unwrap_or(&vertex.id).chars().all(is_in_dot);
    vertex.shape == Shape::Point || (shows_dot && vertex.shape != Shape::Diamond)
}

fn touches(graph: &DrawnGraph) -> Vec<Touches> {
    let mut touches = vec![Touches::default(); graph.vertices.len()];
    let has_arrows = graph.links.iter().any(|link| link.direction != Direction::Undirected);
    for link in &graph.links {
        // A line with an event on it is a step, though it has no arrowhead.
        if lacks_direction(graph, link) && has_arrows && link.label.is_none() {
            touches[link.from].has_plain_line = true;
            touches[link.to].has_plain_line = true;
            continue;
        }
        touches[link.from].is_left = true;
        touches[link.to].is_entered = true;
        if link.direction == Direction::Both {
            touches[link.to].is_left = true;
            touches[link.from].is_entered = true;
        }
    }
    touches
}

fn is_legend(vertex: &Vertex) -> bool {
    let names = [lower_words(&vertex.id), lower_words(&first_line(vertex))];
    names.iter().any(|words| {
        words.iter().any(|word| ["legend", "legende", "leyenda", "图例", "凡例"].contains(&&**word))
            || matches!(&words[..], [word] if is_among(word, &["key", "notes"]))
    })
}

/// Whether a vertex that is no step between two others is a note.
fn is_note(vertex: &Vertex, touches: Touches, is_outline_special: bool) -> bool {
    let id = vertex.id.trim_end_matches(|mark: char| mark.is_ascii_digit() || mark == '_');
    let is_named_so = is_among(id, &["note", "notes", "comment", "title"]) || is_legend(vertex);
    let is_prose = first_line(vertex).contains(' ') || vertex.shape == Shape::Text;
    (vertex.shape == Shape::Note && (is_outline_special || !touches.has_arrow()))
        || (is_named_so && (is_prose || !touches.has_arrow()))
        || (!touches.has_arrow() && (vertex.shape == Shape::Text || (touches.has_plain_line && is_prose)))
}

impl Parts {
    pub(super) fn of(graph: &DrawnGraph, names: &Names) -> Self {
        let touches = touches(graph);
        // An outline marks a start or an end only if the states in between have another.
        let is_special = |shape: Shape| {
            let mut in_between =
                graph.vertices.iter().zip(&touches).filter(|(_, touches)| touches.is_passed_through());
            in_between.clone().next().is_some() && in_between.all(|(vertex, _)| vertex.shape != shape)
        };
        let [is_round_special, is_text_special, is_note_special] =
            [Shape::Round, Shape::Text, Shape::Note].map(is_special);
        let legends =
            Vec::from_iter(graph.vertices.iter().map(|vertex| vertex.is_subgraph && is_legend(vertex)));
        let part = |(position, vertex): (usize, &Vertex)| {
            let own @ Touches { is_entered, is_left, .. } = touches[position];
            let label = first_line(vertex);
            let name = letters_and_digits(&label);
            let has_tag =
                |tag: &str| vertex.label.as_ref().is_some_and(|label| label.to_lowercase().contains(tag));
            let is_dot = is_dot(vertex);
            let is_marked = (vertex.shape == Shape::Round && is_round_special)
                || (vertex.shape == Shape::Text && is_text_special && !is_entered);
            let is_remark = graph.around(position).any(|subgraph| legends[subgraph])
                || (!own.is_passed_through() && !vertex.is_subgraph && is_note(vertex, own, is_note_special));
            match (is_entered, is_left) {
                _ if is_remark && !names.is_declared(&vertex.id) => Part::Remark,
                (false, false) if vertex.is_subgraph || is_dot => Part::Layout,
                _ if vertex.is_subgraph => Part::State,
                _ if vertex.shape == Shape::Bar => Part::Bar,
                (false, true) if is_among(&name, ANY) || (label == "*" && vertex.shape != Shape::Round) => {
                    Part::Any
                }
                (false, true) if is_dot => Part::StartMark,
                (true, false) if is_dot => Part::EndMark,
                // One box may stand for both ends, as it does in a state diagram.
                _ if label == "[*]" => Part::StartMark,
                (_, true) if vertex.shape == Shape::Diamond => Part::Choice,
                _ if vertex.shape == Shape::Start || has_tag("(initial") => Part::Initial,
                (false, true) if is_marked || is_among(&name, BEGINNINGS) => Part::Initial,
                (false, true) if is_among(&name, STARTS) || is_among(&vertex.id, STARTS) => Part::Initial,
                _ if vertex.shape == Shape::End => Part::Final,
                (true, true) if is_among(&name, STARTS) => Part::Initial,
                (true, false) if is_marked || is_among(&name, ENDS) || is_among(&vertex.id, ENDS) => {
                    Part::Final
                }
                _ => Part::State,
            }
        };
        Self { parts: graph.vertices.iter().enumerate().map(part).collect(), touches }
    }

    /// Whether a link is a step of the machine, and does not only attach a note or hold the layout together.
    pub(super) fn is_step(&self, link: &Link) -> bool {
        [link.from, link.to].iter().all(|&end| !matches!(self[end], Part::Remark | Part::Layout))
    }

    /// The states that an arrow from any state to `target` leaves. One with no arrow of its own is where the machine
    /// ends, unless the arrow leads on from there.
    pub(super) fn meant_by_any(&self, target: usize) -> Vec<usize> {
        let is_meant = |&vertex: &usize| {
            matches!(self[vertex], Part::State | Part::Initial)
                && vertex != target
                && (self.touches[vertex].is_left || self.touches[target].is_left)
        };
        (0..self.parts.len()).filter(is_meant).collect()
    }
}
