//! A control-flow graph as a Mermaid flowchart.

use std::ops::Range;

use super::graph::{Edge, Graph, MAX_EDGES};
use crate::source::drawn_graph::Direction;
use crate::source::markdown::fences;
use crate::source::{ParseError, flowchart};
use crate::util::wording::quoted;

/// Where the statements of a flowchart are: in the text itself, or in its first fenced block that is one.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    flowchart::statements(text, 0..text.len())
        .or_else(|| fences(text).into_iter().find_map(|(_, block)| flowchart::statements(text, block)))
}

pub(super) fn read(text: &str, range: Range<usize>) -> Result<Graph, ParseError> {
    // One edge over the limit is enough for the graph to be refused.
    let drawn = flowchart::parse(text, range, MAX_EDGES)?;
    let on_one_line = |label: &Option<String>| label.as_ref().map(|label| label.replace('\n', " "));
    let mut graph = Graph::default();
    for vertex in drawn.vertices.iter().filter(|vertex| !vertex.is_subgraph) {
        let node = graph.node(&vertex.id);
        graph.nodes[node].label = on_one_line(&vertex.label);
    }
    for link in drawn.links.iter().filter(|link| link.direction != Direction::Invisible) {
        let ends = [link.from, link.to].map(|end| &drawn.vertices[end]);
        // An edge of a whole subgraph does not say which node it means.
        if let Some(subgraph) = ends.iter().find(|end| end.is_subgraph) {
            let message = format!("{} is a subgraph, and no step", quoted(&subgraph.id));
            return Err(ParseError::new(link.span, message, "Draw the edge to or from a node in it."));
        }
        let [from, to] = ends.map(|end| graph.node(&end.id));
        let edge =
            |from, to| Edge { from, to, label: on_one_line(&link.label), place: None, span: link.span };
        graph.edges.push(edge(from, to));
        if link.direction == Direction::Both {
            graph.edges.push(edge(to, from));
        }
    }
    Ok(graph)
}
