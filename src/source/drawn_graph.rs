//! Boxes and the lines between them, as a Mermaid flowchart or Graphviz draws them.

use std::collections::HashMap;

use super::Span;

/// What the outline of a vertex says about it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Plain,
    /// A circle or a box with round ends, in which flowcharts have their start and their ends.
    Round,
    /// An outline that only a start has.
    Start,
    /// A double outline, which only an end has.
    End,
    Diamond,
    /// A dot, or nothing that can be seen.
    Point,
    /// The bar of a fork or a join.
    Bar,
    Note,
    /// A database, a folder or the like.
    Store,
}

#[derive(Default)]
pub(crate) struct Vertex {
    pub id: String,
    /// As it is shown, with a line feed between its lines.
    pub label: Option<String>,
    pub shape: Shape,
    /// It is a frame around other vertices.
    pub is_subgraph: bool,
    /// The subgraph that it is in.
    pub parent: Option<usize>,
    /// Where it is first mentioned.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Both,
    /// A line with no arrowhead.
    Undirected,
    /// It is only there for the layout.
    Invisible,
}

pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Option<String>,
    pub direction: Direction,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct DrawnGraph {
    pub vertices: Vec<Vertex>,
    /// The position in `vertices` of each id. Links and parents refer to vertices by position.
    pub positions: HashMap<String, usize>,
    pub links: Vec<Link>,
}

impl DrawnGraph {
    /// The position of a vertex, which is added if it is new.
    pub(crate) fn vertex(&mut self, id: &str, span: Span) -> usize {
        if let Some(&position) = self.positions.get(id) {
            return position;
        }
        self.positions.insert(id.to_owned(), self.vertices.len());
        self.vertices.push(Vertex { id: id.to_owned(), span, ..Vertex::default() });
        self.vertices.len() - 1
    }
}
