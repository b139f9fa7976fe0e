//! How much a graph looks like a machine, for when the text around it leaves that open.

use super::names::{first_line, is_short};
use crate::fsm::state_words::sounds_like_state;
use crate::source::drawn_graph::{DrawnGraph, Shape};

/// What the boxes of a graph are like, apart from its decisions.
#[derive(Default)]
pub(in crate::fsm::notation) struct Likeness {
    pub boxes: usize,
    /// Those with a short name, such as states have.
    pub like_states: usize,
    /// Those that are drawn as a database or named as a file.
    pub like_components: usize,
}

pub(in crate::fsm::notation) fn likeness(graph: &DrawnGraph) -> Likeness {
    let mut likeness = Likeness::default();
    for vertex in &graph.vertices {
        if vertex.is_subgraph || matches!(vertex.shape, Shape::Diamond | Shape::Point | Shape::Note) {
            continue;
        }
        let name = first_line(vertex);
        let has_ending = name.rsplit_once('.').is_some_and(|(_, ending)| {
            (2..=4).contains(&ending.len()) && ending.bytes().all(|mark| mark.is_ascii_lowercase())
        });
        likeness.boxes += 1;
        if vertex.shape == Shape::Store || has_ending {
            likeness.like_components += 1;
        } else if is_short(&name) && name.is_ascii() && name.len() > 2 && sounds_like_state(&name) {
            likeness.like_states += 1;
        }
    }
    likeness
}
