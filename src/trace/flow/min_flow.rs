//! The least flow through an acyclic network in which each arc must carry some.

use std::collections::VecDeque;

pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;

pub(super) struct NetworkArc {
    pub from: usize,
    pub to: usize,
    pub least: usize,
}

/// One route for each unit of the least flow, as the positions of its arcs. Every arc that must carry some lies
/// between the source and the sink.
pub(super) fn routes(nodes: usize, arcs: &[NetworkArc]) -> impl Iterator<Item = Vec<usize>> {
    let mut touching = vec![Vec::new(); nodes];
    for (at, arc) in arcs.iter().enumerate() {
        touching[arc.from].push(at);
        touching[arc.to].push(at);
    }
    let search = |start: usize, may_take: &dyn Fn(usize, bool) -> bool| {
        let (mut came_by, mut open) = (vec![None; nodes], VecDeque::from([start]));
        while let Some(node) = open.pop_front() {
            for &at in &touching[node] {
                let is_forward = arcs[at].from == node;
                let next = if is_forward { arcs[at].to } else { arcs[at].from };
                if next != start && came_by[next].is_none() && may_take(at, is_forward) {
                    came_by[next] = Some((at, node, is_forward));
                    open.push_back(next);
                }
            }
        }
        came_by
    };
    let way_back = |tree: &[Option<(usize, usize, bool)>], node: usize| -> Vec<_> {
        std::iter::successors(tree[node], |&(_, earlier, _)| tree[earlier]).collect()
    };

    // Any flow that is enough: what an arc lacks is sent to it from the source, and on to the sink. It goes through
    // other arcs that lack where it can, or a row of n choices would start with n routes instead of two.
    let mut flow = vec![0; arcs.len()];
    let mut sides = [false, true].map(|is_onward| {
        let shortest =
            search(if is_onward { SINK } else { SOURCE }, &|_, is_forward| is_forward != is_onward);
        (is_onward, shortest, touching.clone())
    });
    for (at, arc) in arcs.iter().enumerate() {
        let lacking = arc.least.saturating_sub(flow[at]);
        if lacking == 0 {
            continue;
        }
        flow[at] += lacking;
        for (is_onward, shortest, untried) in &mut sides {
            let ends = |arc: &NetworkArc| if *is_onward { (arc.from, arc.to) } else { (arc.to, arc.from) };
            let mut node = ends(arc).1;
            while let Some((towards_end, ..)) = shortest[node] {
                let step = std::iter::from_fn(|| untried[node].pop())
                    .find(|&next| ends(&arcs[next]).0 == node && flow[next] < arcs[next].least)
                    .unwrap_or(towards_end);
                flow[step] += lacking;
                node = ends(&arcs[step]).1;
            }
        }
    }
    // Then as much as possible is sent back. When no more can be, the flow is the least.
    loop {
        let steps =
            way_back(&search(SINK, &|at, is_forward| is_forward || flow[at] > arcs[at].least), SOURCE);
        let spare =
            steps.iter().filter(|(.., is_forward)| !is_forward).map(|&(at, ..)| flow[at] - arcs[at].least);
        let Some(spare) = spare.min() else { break };
        for (at, _, is_forward) in steps {
            flow[at] = if is_forward { flow[at] + spare } else { flow[at] - spare };
        }
    }

    let mut spent = vec![0; nodes];
    std::iter::from_fn(move || {
        let (mut route, mut node) = (Vec::new(), SOURCE);
        while node != SINK {
            let is_open = |&at: &usize| arcs[at].from == node && flow[at] > 0;
            spent[node] += touching[node][spent[node]..].iter().position(is_open)?;
            let at = touching[node][spent[node]];
            flow[at] -= 1;
            route.push(at);
            node = arcs[at].to;
        }
        Some(route)
    })
}
