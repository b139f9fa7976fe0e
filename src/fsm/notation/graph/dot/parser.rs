//! Reads the statements of a graph.

use std::collections::HashSet;
use std::ops::Range;

use super::attributes::Attributes;
use super::tokens::{Tokens, is_id, shown, unquoted};
use super::{Header, header};
use crate::fsm::notation::label::too_deep;
use crate::fsm::notation::words::{is_among, place};
use crate::limits::MAX_NESTING;
use crate::source::drawn_graph::{DrawnGraph, Link, Shape};
use crate::source::{ParseError, Span};
use crate::util::wording::quoted;

const KEYWORDS: &[&str] = &["node", "edge", "graph", "digraph", "subgraph", "strict"];

/// The attributes that new nodes and edges start with.
#[derive(Clone, Copy, Default)]
struct Defaults<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
}

struct Parser<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    /// The token that comes next, and the one before it.
    next: &'a str,
    previous: &'a str,
    is_directed: bool,
    graph: DrawnGraph,
    /// Those of each vertex, and of each link.
    of_vertices: Vec<Attributes<'a>>,
    of_links: Vec<Attributes<'a>>,
    /// The clusters whose closing brace has not come yet.
    clusters: Vec<usize>,
    depth: usize,
}

/// The graph in `text[range]`, and its label.
pub(in crate::fsm::notation) fn parse(
    text: &str,
    range: Range<usize>,
) -> Result<(DrawnGraph, String), ParseError> {
    let mut tokens = Tokens { rest: &text[range.clone()] };
    let first = tokens.clone().take();
    let Some(Header { keyword, .. }) = header(&mut tokens) else {
        let help = "Start it with `digraph name {`. A name of several words needs quotation marks.";
        return Err(ParseError::new(
            place(text, first),
            "this graph has no opening brace after its name",
            help,
        ));
    };
    let mut parser = Parser {
        text,
        next: tokens.take(),
        previous: keyword,
        tokens,
        is_directed: keyword.eq_ignore_ascii_case("digraph"),
        graph: DrawnGraph::for_text(range.len()),
        of_vertices: Vec::new(),
        of_links: Vec::new(),
        clusters: Vec::new(),
        depth: 0,
    };
    let (_, label) = parser.body(Defaults::default())?;
    parser.eat(";");
    if !parser.next.is_empty() {
        return Err(parser.error("the end of the graph"));
    }
    Ok((parser.finish()?, shown(label, false)))
}

/// Clusters have names of their own, which nodes may have too.
fn cluster_key(name: &str) -> String {
    format!("\0{}", unquoted(name))
}

impl<'a> Parser<'a> {
    fn span(&self, token: &str) -> Span {
        place(self.text, token).into()
    }

    fn advance(&mut self) -> &'a str {
        self.previous = std::mem::replace(&mut self.next, self.tokens.take());
        self.previous
    }

    /// Moves past a mark or a keyword if it comes next. Tells whether it did.
    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.next.eq_ignore_ascii_case(token);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn error(&self, wanted: &str) -> ParseError {
        let (token, found) = match self.next {
            "" => (self.previous, "the graph ends".to_owned()),
            "\"" | "<" => (self.next, format!("this {} is never closed", quoted(self.next))),
            token => (token, format!("found {}", quoted(token))),
        };
        let help = "Write an edge such as `idle -> \"in use\" [label=\"take\"]`.";
        ParseError::new(self.span(token), format!("expected {wanted}, but {found}"), help)
    }

    fn id(&mut self, wanted: &str) -> Result<&'a str, ParseError> {
        if is_id(self.next) { Ok(self.advance()) } else { Err(self.error(wanted)) }
    }

    /// Reads statements up to a closing brace. Returns the nodes in them, and the label that they give their graph.
    fn body(&mut self, mut defaults: Defaults<'a>) -> Result<(Vec<usize>, &'a str), ParseError> {
        let (mut nodes, mut own) = (Vec::new(), Attributes::default());
        while !self.eat("}") {
            if self.next.is_empty() {
                return Err(self.error("a closing `}`"));
            } else if self.eat("node") {
                self.attribute_lists(&mut defaults.node)?;
            } else if self.eat("edge") {
                self.attribute_lists(&mut defaults.edge)?;
            } else if self.eat("graph") {
                self.attribute_lists(&mut own)?;
            } else if self.tokens.clone().take() == "=" {
                self.attribute(&mut own)?;
            } else if !self.eat(";") {
                self.chain(&defaults, &mut nodes)?;
            }
        }
        Ok((nodes, own.get("label")))
    }

    fn attribute(&mut self, attributes: &mut Attributes<'a>) -> Result<(), ParseError> {
        let name = self.id("an attribute")?;
        if !self.eat("=") {
            return Err(self.error("`=`"));
        }
        attributes.set(name, self.id("a value")?);
        Ok(())
    }

    fn attribute_lists(&mut self, attributes: &mut Attributes<'a>) -> Result<(), ParseError> {
        while self.eat("[") {
            while !self.eat("]") {
                if !self.eat(",") && !self.eat(";") {
                    self.attribute(attributes)?;
                }
            }
        }
        Ok(())
    }

    /// Reads a statement such as `a [shape=box]` or `a -> {b c} -> d [label=go]`, and adds its nodes to `nodes`.
    fn chain(&mut self, defaults: &Defaults<'a>, nodes: &mut Vec<usize>) -> Result<(), ParseError> {
        let start = self.span(self.next).start;
        let is_subgraph = is_among(self.next, &["{", "subgraph"]);
        let mut operands = vec![self.operand(defaults)?];
        while self.eat("->") || self.eat("--") {
            if self.previous == "--" && self.is_directed {
                let message = "an edge of a `digraph` needs an arrowhead";
                return Err(ParseError::new(self.span(self.previous), message, "Write `->`."));
            }
            // In a `graph`, Graphviz refuses `->`, whose meaning is plain.
            self.is_directed |= self.previous == "->";
            operands.push(self.operand(defaults)?);
        }
        nodes.extend(operands.iter().flatten());
        let mut attributes = if operands.len() > 1 { defaults.edge } else { Attributes::default() };
        self.attribute_lists(&mut attributes)?;
        let span = Span { start, end: self.span(self.previous).end };
        if operands.len() == 1 && !is_subgraph {
            for &node in &operands[0] {
                self.of_vertices[node].take_over(&attributes);
            }
        }
        for pair in operands.windows(2) {
            for &first in &pair[0] {
                for &second in &pair[1] {
                    self.graph.spend(attributes.size(), span)?;
                    let direction = attributes.direction(self.is_directed);
                    let label = attributes.edge_label();
                    self.graph.links.push(Link { from: first, to: second, label, direction, span });
                    self.of_links.push(attributes);
                }
            }
        }
        Ok(())
    }

    /// Reads what stands at one end of an edge: a subgraph, or nodes with commas between them.
    fn operand(&mut self, defaults: &Defaults<'a>) -> Result<Vec<usize>, ParseError> {
        if is_among(self.next, &["{", "subgraph"]) {
            return self.subgraph(defaults);
        }
        let mut nodes = Vec::new();
        loop {
            if is_among(self.next, KEYWORDS) {
                return Err(self.error("a node"));
            }
            let id = self.id("a node")?;
            nodes.push(self.mention(&unquoted(id), id, defaults.node));
            // A port says only where on the node an edge is attached.
            while self.eat(":") {
                self.id("a port")?;
            }
            if !self.eat(",") {
                return Ok(nodes);
            }
        }
    }

    fn mention(&mut self, key: &str, token: &str, defaults: Attributes<'a>) -> usize {
        let vertex = self.graph.mention(key, self.span(token), &self.clusters);
        self.of_vertices.resize(self.graph.vertices.len(), defaults);
        vertex
    }

    fn subgraph(&mut self, defaults: &Defaults<'a>) -> Result<Vec<usize>, ParseError> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.span(self.next)));
        }
        let name = if self.eat("subgraph") && is_id(self.next) { self.advance() } else { "" };
        if !self.eat("{") {
            return Err(self.error("`{`"));
        }
        let is_cluster = name.trim_start_matches('"').to_lowercase().starts_with("cluster");
        if is_cluster {
            let cluster = self.mention(&cluster_key(name), name, Attributes::default());
            let vertex = &mut self.graph.vertices[cluster];
            (vertex.id, vertex.is_subgraph) = (unquoted(name), true);
            self.clusters.push(cluster);
        }
        self.depth += 1;
        let (mut nodes, label) = self.body(*defaults)?;
        self.depth -= 1;
        if is_cluster && let Some(cluster) = self.clusters.pop() {
            self.of_vertices[cluster].set("label", label);
        }
        let mut seen = HashSet::new();
        nodes.retain(|&node| seen.insert(node));
        Ok(nodes)
    }

    /// Gives the vertices their shapes and labels, and the links the ends at which they are drawn.
    fn finish(mut self) -> Result<DrawnGraph, ParseError> {
        let graph = &mut self.graph;
        for (position, attributes) in self.of_vertices.iter().enumerate() {
            graph.spend(attributes.size(), graph.vertices[position].span)?;
            let vertex = &mut graph.vertices[position];
            vertex.label = attributes.node_label();
            if !vertex.is_subgraph {
                vertex.shape = attributes.shape(&vertex.id);
            }
        }
        for (link, attributes) in graph.links.iter_mut().zip(&self.of_links) {
            let mut ends = [(link.from, attributes.get("ltail")), (link.to, attributes.get("lhead"))];
            if attributes.is_reversed() {
                ends.reverse();
            }
            let [(from, tail), (to, head)] = ends;
            link.from = graph.positions.get(&cluster_key(tail)).copied().unwrap_or(from);
            // An edge into a cluster leads to its node, unless that is only there to hold the edge.
            let is_anchor = graph.vertices[to].shape == Shape::Point;
            link.to = match graph.positions.get(&cluster_key(head)) {
                Some(&cluster) if is_anchor => cluster,
                _ => to,
            };
        }
        Ok(self.graph)
    }
}
