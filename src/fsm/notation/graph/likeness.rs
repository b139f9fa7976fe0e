//! How much a graph looks like a machine, for when the text around it leaves that open.

use super::names::{first_line, is_short};
use crate::fsm::state_graph::follows_a_cycle;
use crate::fsm::state_words::sounds_like_state;
use crate::source::drawn_graph::{DrawnGraph, Shape};

/// What the boxes of a graph are like, apart from its decisions.
#[derive(Default)]
pub(in crate::fsm::notation) struct Likeness {
    boxes: usize,
    with_short_name: usize,
    /// Those whose name has three words or more.
    with_phrase: usize,
    /// Those that arrows leave and none enters.
    sources: usize,
    decisions: usize,
    /// Those with a short name of the kind that states have.
    like_states: usize,
    /// Those that are drawn as a database or named as a file.
    like_components: usize,
    has_cycle: bool,
    has_links: bool,
}

fn is_file_name(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    (2..=4).contains(&ending.len()) && ending.bytes().all(|mark| mark.is_ascii_lowercase())
}

impl Likeness {
    pub(in crate::fsm::notation) fn of(graph: &DrawnGraph) -> Self {
        let mut successors = vec![Vec::new(); graph.vertices.len()];
        let mut is_entered = vec![false; graph.vertices.len()];
        for link in &graph.links {
            is_entered[link.to] = true;
            successors[link.from].push(link.to);
        }
        let has_cycle = follows_a_cycle(&successors).contains(&true);
        let mut likeness = Self { has_cycle, has_links: !graph.links.is_empty(), ..Self::default() };
        for (position, vertex) in graph.vertices.iter().enumerate() {
            likeness.decisions += usize::from(vertex.shape == Shape::Diamond);
            if vertex.is_subgraph || matches!(vertex.shape, Shape::Diamond | Shape::Point | Shape::Note) {
                continue;
            }
            let name = first_line(vertex);
            likeness.boxes += 1;
            likeness.with_phrase += usize::from(name.split(' ').count() >= 3);
            likeness.sources += usize::from(!is_entered[position] && !successors[position].is_empty());
            if vertex.shape == Shape::Store || is_file_name(&name) {
                likeness.like_components += 1;
            } else if is_short(&name) {
                likeness.with_short_name += 1;
                likeness.like_states +=
                    usize::from(name.is_ascii() && name.len() > 2 && sounds_like_state(&name));
            }
        }
        likeness
    }

    fn has_state_names(&self) -> bool {
        3 * self.like_states >= self.boxes
    }

    /// Whether it is unlike an architecture, and unlike a procedure whose steps are told in sentences.
    pub(in crate::fsm::notation) fn may_be_machine(&self) -> bool {
        let is_procedure = !self.has_cycle && 2 * self.with_phrase > self.boxes;
        let is_architecture = self.like_components > self.like_states || self.sources >= 3;
        self.has_links && (self.has_state_names() || !(is_procedure || is_architecture))
    }

    /// Whether its boxes have short names, and it loops, or else some sound like states and it is no tree of decisions.
    pub(in crate::fsm::notation) fn is_likely_machine(&self) -> bool {
        let has_short_names = 4 * self.with_short_name >= 3 * self.boxes;
        self.has_links
            && self.like_components == 0
            && has_short_names
            && (self.has_cycle || (self.has_state_names() && self.decisions <= 1))
    }

    /// Whether most of its boxes sound like states.
    pub(in crate::fsm::notation) fn is_plainly_machine(&self) -> bool {
        self.is_likely_machine() && self.boxes >= 3 && 3 * self.like_states >= 2 * self.boxes
    }
}
