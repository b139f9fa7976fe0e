//! The fewest walks that cover every edge of a graph, and go round each loop zero, one and several times.
//!
//! Each outermost loop becomes one node that three walks must pass, which leaves a least flow in an acyclic graph.
//! The walk that goes round several times covers the loop's body, which is covered in the same way.

use std::collections::{HashMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::graph::Graph;
use super::min_flow::{NetworkArc, SINK, SOURCE, routes};
use crate::util::sort::Sort;
use crate::util::wording::thousands;

const MAX_LOOP_NESTING: usize = 32;
const MAX_STEPS: usize = 1_000_000;

pub(super) struct Walk {
    pub entry: usize,
    pub edges: Vec<usize>,
}

/// An edge of the graph. Inside a loop that has been opened up, `to` may be a node that the graph does not have.
#[derive(Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    edge: usize,
}

/// What an arc of the flow network stands for: an edge between two parts, or else an entry or an exit, which has
/// no edge and is both `from` and `to`.
#[derive(Clone, Copy)]
struct Crossing {
    from: usize,
    edge: Option<usize>,
    to: usize,
}

/// A strongly connected part of the graph. It is a real loop only if it has links.
#[derive(Default)]
struct Loop {
    links: Vec<Link>,
    /// The node at which the first walk came in.
    head: Option<usize>,
    /// The rounds from the head back to it that are still to be taken: one, and then several.
    rounds: Vec<Vec<usize>>,
}

/// The walks that cover the usable edges. The error is a message that names the limit which was passed.
pub(super) fn cover(graph: &Graph, is_usable: &[bool]) -> Result<Vec<Walk>, String> {
    let links = graph.edges.iter().zip(0..).filter(|(_, edge)| is_usable[*edge]);
    let links: Vec<Link> = links.map(|(it, edge)| Link { from: it.from, to: it.to, edge }).collect();
    if links.is_empty() {
        let entry = graph.entries.iter().find(|entry| graph.exits.contains(entry));
        return Ok(Vec::from_iter(entry.map(|&entry| Walk { entry, edges: Vec::new() })));
    }
    walks(&links, &graph.entries, &graph.exits, 0, &mut 0)
}

/// Covers `links`, which are the whole graph or the body of a loop `depth` levels deep.
/// `steps` counts the edges of all walks so far, at every depth.
fn walks(
    links: &[Link],
    entries: &[usize],
    exits: &[usize],
    depth: usize,
    steps: &mut usize,
) -> Result<Vec<Walk>, String> {
    if depth > MAX_LOOP_NESTING {
        return Err(format!("loops are nested deeper than the limit of {MAX_LOOP_NESTING}"));
    }
    let (part_of, parts) = strongly_connected(links);
    // After the source and the sink, the network has two nodes for each part: its way in and its way out.
    let way_in = |node| 2 + 2 * part_of[&node];
    let way_out = |node| 3 + 2 * part_of[&node];
    let mut loops: Vec<Loop> = std::iter::repeat_with(Loop::default).take(parts).collect();
    let mut arcs = Vec::new();
    let mut crossings = Vec::new();
    for &entry in entries.iter().filter(|entry| part_of.contains_key(entry)) {
        arcs.push(NetworkArc { from: SOURCE, to: way_in(entry), least: 0 });
        crossings.push(Crossing { from: entry, edge: None, to: entry });
    }
    for &link in links {
        if part_of[&link.from] == part_of[&link.to] {
            loops[part_of[&link.from]].links.push(link);
        } else {
            arcs.push(NetworkArc { from: way_out(link.from), to: way_in(link.to), least: 1 });
            crossings.push(Crossing { from: link.from, edge: Some(link.edge), to: link.to });
        }
    }
    for &exit in exits.iter().filter(|exit| part_of.contains_key(exit)) {
        arcs.push(NetworkArc { from: way_out(exit), to: SINK, least: 0 });
        crossings.push(Crossing { from: exit, edge: None, to: exit });
    }
    // The arcs through the parts come last, and have no crossing. Three walks must pass through a loop.
    for (index, part) in loops.iter().enumerate() {
        let least = if part.links.is_empty() { 0 } else { 3 };
        arcs.push(NetworkArc { from: 2 + 2 * index, to: 3 + 2 * index, least });
    }

    let mut all = Vec::new();
    for route in routes(2 + 2 * parts, &arcs) {
        let hops: Vec<Crossing> = route.iter().filter_map(|&arc| crossings.get(arc).copied()).collect();
        let mut edges = Vec::new();
        for pair in hops.windows(2) {
            let (arrival, departure) = (pair[0].to, pair[1].from);
            edges.extend(loops[part_of[&arrival]].walk_through(arrival, departure, depth, steps)?);
            edges.extend(pair[1].edge);
        }
        *steps += edges.len();
        if *steps > MAX_STEPS {
            return Err(format!(
                "the paths have more than the limit of {} steps",
                thousands(MAX_STEPS as u64)
            ));
        }
        all.push(Walk { entry: hops[0].from, edges });
    }
    all.order_by_key(|walk| walk.edges.len());
    Ok(all)
}

/// The part that each node is in, and how many there are.
fn strongly_connected(links: &[Link]) -> (HashMap<usize, usize>, usize) {
    let mut graph = DiGraph::<usize, ()>::new();
    let mut positions = HashMap::new();
    for link in links {
        let [from, to] =
            [link.from, link.to].map(|node| *positions.entry(node).or_insert_with(|| graph.add_node(node)));
        graph.add_edge(from, to, ());
    }
    let parts = kosaraju_scc(&graph);
    let members =
        parts.iter().zip(0..).flat_map(|(part, number)| part.iter().map(move |&node| (node, number)));
    (members.map(|(node, number)| (graph[node], number)).collect(), parts.len())
}

impl Loop {
    /// The edges of one walk through it. The first goes round several times, the second once, and the others never.
    fn walk_through(
        &mut self,
        arrival: usize,
        departure: usize,
        depth: usize,
        steps: &mut usize,
    ) -> Result<Vec<usize>, String> {
        if self.links.is_empty() {
            return Ok(Vec::new());
        }
        if self.head.is_none() {
            self.head = Some(arrival);
            // The edges back to the head lead to a node of their own, which opens the loop up.
            let end = usize::MAX - depth;
            let body: Vec<Link> = self
                .links
                .iter()
                .map(|link| Link { to: if link.to == arrival { end } else { link.to }, ..*link })
                .collect();
            let rounds: Vec<Vec<usize>> = walks(&body, &[arrival], &[end], depth + 1, steps)?
                .into_iter()
                .map(|walk| walk.edges)
                .collect();
            let once = rounds[rounds.len() / 2].clone();
            let several = if rounds.len() == 1 { rounds[0].repeat(2) } else { rounds.concat() };
            self.rounds = vec![once, several];
        }
        Ok(match self.head.zip(self.rounds.pop()) {
            Some((head, round)) => {
                [self.shortest(arrival, head), round, self.shortest(head, departure)].concat()
            }
            None => self.shortest(arrival, departure),
        })
    }

    /// The edges of the shortest way between two nodes of the loop, by breadth-first search.
    fn shortest(&self, from: usize, to: usize) -> Vec<usize> {
        if from == to {
            return Vec::new();
        }
        let mut leaving: HashMap<usize, Vec<&Link>> = HashMap::new();
        for link in &self.links {
            leaving.entry(link.from).or_default().push(link);
        }
        let mut came_by = HashMap::new();
        let mut open = VecDeque::from([from]);
        while let Some(node) = open.pop_front().filter(|&node| node != to) {
            for link in leaving.remove(&node).unwrap_or_default().into_iter().filter(|link| link.to != from) {
                came_by.entry(link.to).or_insert(link);
                open.push_back(link.to);
            }
        }
        let mut edges: Vec<usize> = std::iter::successors(came_by.get(&to), |link| came_by.get(&link.from))
            .map(|link| link.edge)
            .collect();
        edges.reverse();
        edges
    }
}
