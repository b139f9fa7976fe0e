//! A control-flow graph.

use std::collections::HashMap;

use super::{json, mermaid};
use crate::source::{ParseError, ParseErrors, Source, Span};
use crate::trace::record::split_place;
use crate::util::sort::Sort;
use crate::util::wording::thousands;

pub(super) const MAX_EDGES: usize = 10_000;

#[derive(Default)]
pub(super) struct Vertex {
    pub id: String,
    pub label: Option<String>,
    /// `file:line`.
    pub place: Option<String>,
    /// How many edges leave it, with leaving the graph as one.
    pub out_degree: usize,
}

impl Vertex {
    pub(super) fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }
}

pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<String>,
    pub place: Option<String>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Vertex>,
    pub positions: HashMap<String, usize>,
    pub edges: Vec<Edge>,
    pub entries: Vec<usize>,
    pub exits: Vec<usize>,
}

/// The first `file:line` in a label.
fn place_in(text: &str) -> Option<String> {
    let mut words = text.split(|mark: char| mark.is_whitespace() || "()<>,\"".contains(mark));
    words
        .find(|word| split_place(word).is_some_and(|(file, ..)| file.contains(['.', '/'])))
        .map(str::to_owned)
}

impl Graph {
    pub(super) fn read(source: &Source, errors: &mut ParseErrors) -> Option<Self> {
        let text = source.text().map_err(|error| errors.add(|| error)).ok()?;
        let mut graph = match mermaid::find(text) {
            Some(range) => mermaid::read(text, range).map_err(|error| errors.add(|| error)).ok()?,
            None => json::read(&source.json_document("edges", errors)?, errors)?,
        };
        graph.complete();
        let (message, help) = match () {
            _ if graph.nodes.is_empty() => ("the graph has no node".to_owned(), "Add its edges."),
            _ if graph.edges.len() > MAX_EDGES => (
                format!("the graph has more than the limit of {} edges", thousands(MAX_EDGES as u64)),
                "Trace its parts one by one.",
            ),
            _ if graph.exits.is_empty() => (
                "every node has an edge that leaves it, so there is no exit".to_owned(),
                "Add a node at which it ends, or name one in `exit`.",
            ),
            _ => return Some(graph),
        };
        errors.add(|| ParseError::new(source.line_span(1), message, help));
        None
    }

    /// The position of a node, which is added if it is new.
    pub(super) fn node(&mut self, id: &str) -> usize {
        *self.positions.entry(id.to_owned()).or_insert_with(|| {
            self.nodes.push(Vertex { id: id.to_owned(), ..Vertex::default() });
            self.nodes.len() - 1
        })
    }

    /// Fills in what the input has left to be worked out.
    fn complete(&mut self) {
        let mut is_entered = vec![false; self.nodes.len()];
        for edge in &mut self.edges {
            (is_entered[edge.to], self.nodes[edge.from].out_degree) =
                (true, self.nodes[edge.from].out_degree + 1);
            edge.place = edge.place.take().or_else(|| place_in(edge.label.as_deref()?));
        }
        for node in &mut self.nodes {
            node.place = node.place.take().or_else(|| place_in(node.title())).or_else(|| place_in(&node.id));
        }
        let all = || 0..self.nodes.len();
        if self.entries.is_empty() {
            self.entries =
                all().filter(|&node| !is_entered[node] && self.nodes[node].out_degree > 0).collect();
        }
        if self.entries.is_empty() {
            self.entries.extend(self.edges.first().map(|edge| edge.from).or(all().next()));
        }
        // Control ends at a node that nothing leaves, whether or not it is named as an exit.
        self.exits.extend(all().filter(|&node| self.nodes[node].out_degree == 0));
        for ends in [&mut self.entries, &mut self.exits] {
            ends.order_by(Ord::cmp);
            ends.dedup();
        }
        self.exits.iter().for_each(|&exit| self.nodes[exit].out_degree += 1);
    }

    pub(super) fn arrow(&self, edge: &Edge) -> String {
        format!("{}->{}", self.nodes[edge.from].id, self.nodes[edge.to].id)
    }

    /// Edges − nodes + 2, once all entries are joined in one node and all exits in another.
    pub(super) fn complexity(&self) -> u64 {
        (self.entries.len() + self.nodes.iter().map(|node| node.out_degree - 1).sum::<usize>()) as u64
    }

    /// For each edge, whether it lies between an entry and an exit.
    pub(super) fn usable_edges(&self) -> Vec<bool> {
        let reached = |starts: &[usize], ends: fn(&Edge) -> (usize, usize)| {
            let mut next = vec![Vec::new(); self.nodes.len()];
            self.edges.iter().map(ends).for_each(|(from, to)| next[from].push(to));
            let (mut is_reached, mut open) = (vec![false; self.nodes.len()], starts.to_vec());
            while let Some(node) = open.pop() {
                is_reached[node] = true;
                open.append(&mut next[node]);
            }
            is_reached
        };
        let (after_entry, before_exit) = (
            reached(&self.entries, |edge| (edge.from, edge.to)),
            reached(&self.exits, |edge| (edge.to, edge.from)),
        );
        self.edges.iter().map(|edge| after_entry[edge.from] && before_exit[edge.to]).collect()
    }
}
