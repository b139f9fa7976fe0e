//! The least flow through an acyclic network in which some arcs must carry a given amount.
//!
//! It starts from any flow that is enough, and sends back as much of that as it can.

use std::collections::VecDeque;

pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;

pub(super) struct NetworkArc {
    pub from: usize,
    pub to: usize,
    /// The lower bound on its flow. There is no upper bound.
    pub least: usize,
}

/// How a search came to a node.
#[derive(Clone, Copy)]
struct Arrival {
    arc: usize,
    previous: usize,
    /// Whether the arc was taken in its own direction.
    is_forward: bool,
}

struct Network<'a> {
    arcs: &'a [NetworkArc],
    /// For each node, the arcs that enter or leave it.
    touching: Vec<Vec<usize>>,
    /// For each arc, what it carries.
    flow: Vec<usize>,
}

/// One route for each unit of the least flow, as the positions of its arcs. Each arc with a lower bound must lie
/// on some way from the source to the sink.
pub(super) fn routes(nodes: usize, arcs: &[NetworkArc]) -> impl Iterator<Item = Vec<usize>> {
    let mut network = Network { arcs, touching: vec![Vec::new(); nodes], flow: vec![0; arcs.len()] };
    for (at, arc) in arcs.iter().enumerate() {
        network.touching[arc.from].push(at);
        network.touching[arc.to].push(at);
    }
    network.meet_lower_bounds();
    network.minimize();
    let mut used_up = vec![0; nodes];
    std::iter::from_fn(move || network.take_route(&mut used_up))
}

impl Network<'_> {
    /// Searches breadth first, and returns how each node was reached. `may_take` is given an arc, and whether it
    /// would be taken forward.
    fn search(&self, start: usize, may_take: &dyn Fn(usize, bool) -> bool) -> Vec<Option<Arrival>> {
        let mut arrivals = vec![None; self.touching.len()];
        let mut open = VecDeque::from([start]);
        while let Some(node) = open.pop_front() {
            for &arc in &self.touching[node] {
                let is_forward = self.arcs[arc].from == node;
                let next = if is_forward { self.arcs[arc].to } else { self.arcs[arc].from };
                if next != start && arrivals[next].is_none() && may_take(arc, is_forward) {
                    arrivals[next] = Some(Arrival { arc, previous: node, is_forward });
                    open.push_back(next);
                }
            }
        }
        arrivals
    }

    /// Sends what each arc lacks from the source to it, and on from it to the sink. Where it can, that flow goes
    /// through other arcs that lack some. Otherwise a row of n choices would start with n routes instead of two.
    fn meet_lower_bounds(&mut self) {
        let arcs = self.arcs;
        // For the way back to the source and the way on to the sink: whether it is the latter, the shortest such way
        // from each node, and the arcs of each node that have not been tried.
        let mut sides = [
            (false, self.search(SOURCE, &|_, is_forward| is_forward), self.touching.clone()),
            (true, self.search(SINK, &|_, is_forward| !is_forward), self.touching.clone()),
        ];
        for (at, arc) in arcs.iter().enumerate() {
            let lacking = arc.least.saturating_sub(self.flow[at]);
            if lacking == 0 {
                continue;
            }
            self.flow[at] += lacking;
            for (is_onward, shortest, untried) in &mut sides {
                let near_end = |arc: &NetworkArc| if *is_onward { arc.from } else { arc.to };
                let far_end = |arc: &NetworkArc| if *is_onward { arc.to } else { arc.from };
                let mut node = far_end(arc);
                while let Some(towards_end) = shortest[node] {
                    let step = std::iter::from_fn(|| untried[node].pop())
                        .find(|&next| near_end(&arcs[next]) == node && self.flow[next] < arcs[next].least)
                        .unwrap_or(towards_end.arc);
                    self.flow[step] += lacking;
                    node = far_end(&arcs[step]);
                }
            }
        }
    }

    /// Sends flow back from the sink to the source until no more can be. What is left is the least.
    fn minimize(&mut self) {
        loop {
            let spare_of = |arc: usize| self.flow[arc] - self.arcs[arc].least;
            let arrivals = self.search(SINK, &|arc, is_forward| is_forward || spare_of(arc) > 0);
            let steps: Vec<Arrival> =
                std::iter::successors(arrivals[SOURCE], |step| arrivals[step.previous]).collect();
            let backward = steps.iter().filter(|step| !step.is_forward);
            let Some(spare) = backward.map(|step| spare_of(step.arc)).min() else { return };
            for step in steps {
                if step.is_forward {
                    self.flow[step.arc] += spare;
                } else {
                    self.flow[step.arc] -= spare;
                }
            }
        }
    }

    /// Takes one unit out of the flow, and returns its arcs. None once there is no flow left.
    ///
    /// `used_up` has, for each node, how many of its first arcs are known to lead no more flow out of it.
    fn take_route(&mut self, used_up: &mut [usize]) -> Option<Vec<usize>> {
        let mut route = Vec::new();
        let mut node = SOURCE;
        while node != SINK {
            let leads_out = |&arc: &usize| self.arcs[arc].from == node && self.flow[arc] > 0;
            used_up[node] += self.touching[node][used_up[node]..].iter().position(leads_out)?;
            let arc = self.touching[node][used_up[node]];
            self.flow[arc] -= 1;
            route.push(arc);
            node = self.arcs[arc].to;
        }
        Some(route)
    }
}
