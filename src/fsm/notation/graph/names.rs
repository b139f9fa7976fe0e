//! What the states of a graph are called, in reports and in declarations.

use std::collections::{HashMap, HashSet};

use super::parts::Parts;
use crate::fsm::notation::declarations::Declaration;
use crate::fsm::notation::words::{is_among, is_word_character};
use crate::source::drawn_graph::{DrawnGraph, Vertex};

/// The most words in the name of a state. A longer label describes it, or tells of a step.
const MAX_NAME_WORDS: usize = 3;
const TAGS: &[&str] = &["(terminal)", "(final)", "(end)", "(initial)", "(start)"];

pub(super) fn is_short(name: &str) -> bool {
    name.split(' ').count() <= MAX_NAME_WORDS
}

/// The first line of what a vertex shows, without icons and without a tag such as `(terminal)`.
pub(super) fn first_line(vertex: &Vertex) -> String {
    let is_icon = |word: &&str| {
        word.starts_with("fa:") || word.chars().all(|mark| mark >= '\u{2300}' && !mark.is_alphanumeric())
    };
    let line = vertex.label.as_deref().unwrap_or(&vertex.id).lines().next().unwrap_or_default();
    let words = line.split_whitespace().filter(|word| !is_icon(word) && !is_among(word, TAGS));
    Vec::from_iter(words).join(" ")
}

/// Whether an id such as `A`, `s3` or `node12` says nothing by itself.
fn is_placeholder(id: &str) -> bool {
    id.chars().count() <= 3 || id.ends_with(|mark: char| mark.is_ascii_digit()) || id.starts_with("cluster")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark| !is_word_character(mark)).filter(|word| !word.is_empty())
}

pub(super) struct Names<'a> {
    /// The words of all declarations.
    declared_words: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(super) fn new(declarations: &[Declaration<'a>]) -> Self {
        Self { declared_words: declarations.iter().flat_map(|declaration| words(declaration.rest)).collect() }
    }

    /// Whether the declarations may speak of this name.
    pub(super) fn is_declared(&self, name: &str) -> bool {
        words(name).next().is_some() && words(name).all(|word| self.declared_words.contains(word))
    }

    /// The name that a vertex would best have: its label, unless its id is the better name or the one that is declared.
    fn preferred(&self, vertex: &Vertex) -> String {
        let label = first_line(vertex);
        let is_label_better =
            !self.is_declared(&vertex.id) && (is_short(&label) || is_placeholder(&vertex.id));
        if !label.is_empty() && (self.is_declared(&label) || is_label_better) {
            label
        } else {
            vertex.id.clone()
        }
    }

    /// Each vertex that is a state, with a name that no other has.
    pub(super) fn of_vertices(&self, graph: &DrawnGraph, parts: &Parts) -> Vec<(usize, String)> {
        let states = graph.vertices.iter().enumerate().filter(|&(position, _)| parts[position].is_state());
        let mut names = Vec::from_iter(states.map(|(position, vertex)| (position, self.preferred(vertex))));
        let mut counts = HashMap::<String, usize>::new();
        for (_, name) in &names {
            *counts.entry(name.clone()).or_default() += 1;
        }
        for (position, name) in &mut names {
            let id = &graph.vertices[*position].id;
            if name.is_empty() || (counts[name] > 1 && name != id) {
                *name = format!("{name} ({id})");
            }
        }
        names
    }
}
