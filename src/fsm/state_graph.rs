//! Questions about the arrows between states, whatever their guards. A graph lists the successors of each state.

/// For each state, whether it is on a cycle or comes after one.
pub(super) fn follows_a_cycle(graph: &[Vec<usize>]) -> Vec<bool> {
    let mut arrows_into = vec![0_usize; graph.len()];
    for &target in graph.iter().flatten() {
        arrows_into[target] += 1;
    }
    let mut pending = Vec::from_iter((0..graph.len()).filter(|&state| arrows_into[state] == 0));
    while let Some(state) = pending.pop() {
        for &target in &graph[state] {
            arrows_into[target] -= 1;
            if arrows_into[target] == 0 {
                pending.push(target);
            }
        }
    }
    arrows_into.into_iter().map(|count| count > 0).collect()
}

/// For each state, whether arrows lead from it to one of the goals.
pub(super) fn leads_to(graph: &[Vec<usize>], goals: Vec<usize>) -> Vec<bool> {
    let mut sources = vec![Vec::new(); graph.len()];
    for (state, targets) in graph.iter().enumerate() {
        for &target in targets {
            sources[target].push(state);
        }
    }
    let (mut leads_there, mut pending) = (vec![false; graph.len()], goals);
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut leads_there[state], true) {
            pending.extend(&sources[state]);
        }
    }
    leads_there
}
