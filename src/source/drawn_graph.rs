//! Boxes and the lines between them, as a Mermaid flowchart or Graphviz draws them.

use std::collections::HashMap;

use super::{ParseError, Span};

/// What a link or a vertex counts for in a graph's budget, beside its label.
const BYTES_PER_ITEM: usize = 32;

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
    /// Words with no outline.
    Text,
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

pub(crate) struct DrawnGraph {
    pub vertices: Vec<Vertex>,
    /// The position in `vertices` of each id. Links and parents refer to vertices by position.
    pub positions: HashMap<String, usize>,
    pub links: Vec<Link>,
    /// The first text whose meaning is plain, and which Mermaid refuses or reads in another way.
    pub first_refused: Option<Span>,
    /// How many more bytes may be spent. One short statement can link each of many vertices to each of many others.
    budget: usize,
}

impl DrawnGraph {
    /// An empty graph, for a text of this length.
    pub(crate) fn for_text(length: usize) -> Self {
        let budget = length.saturating_mul(4).saturating_add(4 << 20);
        Self {
            vertices: Vec::new(),
            positions: HashMap::new(),
            links: Vec::new(),
            first_refused: None,
            budget,
        }
    }

    /// To be called for each link or vertex that gets a copy of a label.
    pub(crate) fn spend(&mut self, label_bytes: usize, span: Span) -> Result<(), ParseError> {
        let message = "this stands for far more arrows or labels than are written";
        let too_many = || ParseError::new(span, message, "Draw fewer at once.");
        self.budget = self.budget.checked_sub(BYTES_PER_ITEM + label_bytes).ok_or_else(too_many)?;
        Ok(())
    }

    /// The subgraphs that a vertex is in, innermost first. Two may be in each other, and then there is no end.
    pub(crate) fn around(&self, vertex: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.vertices[vertex].parent, |&subgraph| self.vertices[subgraph].parent)
    }

    /// The position of a vertex, which is added if it is new. `open` has the subgraphs around the mention, innermost
    /// last. A vertex belongs to the first subgraph that mentions it, or to one inside that.
    pub(crate) fn mention(&mut self, id: &str, span: Span, open: &[usize]) -> usize {
        let position = self.positions.get(id).copied().unwrap_or_else(|| {
            self.positions.insert(id.to_owned(), self.vertices.len());
            self.vertices.push(Vertex { id: id.to_owned(), span, ..Vertex::default() });
            self.vertices.len() - 1
        });
        let vertex = &mut self.vertices[position];
        if vertex.parent.is_none_or(|parent| open.contains(&parent)) && !open.contains(&position) {
            vertex.parent = open.last().copied();
        }
        position
    }
}
