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
    /// How many edges leave it. For an exit, leaving the graph counts as one more.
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
    /// The position in `nodes` of each id. Edges, entries and exits refer to nodes by position.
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
    /// Reads a Mermaid flowchart, or else JSON.
    pub(super) fn read(source: &Source) -> Result<Self, ParseErrors> {
        let text = source.text()?;
        let mut errors = ParseErrors::default();
        let graph = match mermaid::find(text) {
            Some(range) => Some(mermaid::read(text, range)?),
            None => {
                source.json_document("edges", &mut errors).and_then(|root| json::read(&root, &mut errors))
            }
        };
        let Some(mut graph) = graph else { return Err(errors) };
        graph.complete();
        let mut refuse =
            |message: &str, help| errors.add(|| ParseError::new(source.line_span(1), message, help));
        if graph.nodes.is_empty() {
            refuse("the graph has no node", "Add its edges.");
        } else if graph.edges.len() > MAX_EDGES {
            let message =
                format!("the graph has more than the limit of {} edges", thousands(MAX_EDGES as u64));
            refuse(&message, "Trace its parts one by one.");
        } else if graph.exits.is_empty() {
            let help = "Add a node at which it ends, or name one in `exit`.";
            refuse("every node has an edge that leaves it, so there is no exit", help);
        }
        errors.finish(graph)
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
            is_entered[edge.to] = true;
            self.nodes[edge.from].out_degree += 1;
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
            // Every node is in or after a loop, or there is no edge. The first that is written is the best guess.
            if let Some(first) = self.edges.first().map(|edge| edge.from).or(all().next()) {
                self.entries.push(first);
            }
        }
        // Control ends at a node that nothing leaves, whether or not it is named as an exit.
        self.exits.extend(all().filter(|&node| self.nodes[node].out_degree == 0));
        for ends in [&mut self.entries, &mut self.exits] {
            ends.order_by(Ord::cmp);
            ends.dedup();
        }
        for &exit in &self.exits {
            self.nodes[exit].out_degree += 1;
        }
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
            for (from, to) in self.edges.iter().map(ends) {
                next[from].push(to);
            }
            let mut is_reached = vec![false; self.nodes.len()];
            let mut open = starts.to_vec();
            while let Some(node) = open.pop() {
                is_reached[node] = true;
                open.append(&mut next[node]);
            }
            is_reached
        };
        let after_entry = reached(&self.entries, |edge| (edge.from, edge.to));
        let before_exit = reached(&self.exits, |edge| (edge.to, edge.from));
        self.edges.iter().map(|edge| after_entry[edge.from] && before_exit[edge.to]).collect()
    }
}
