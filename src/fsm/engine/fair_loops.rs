//! The fair loops that keep away from a goal.
//!
//! A strongly connected component has a loop through all of its steps, so it has a fair loop if that one is fair.
//! If it neglects something that is enabled all along it, so does each smaller loop, and it is dropped. Otherwise the
//! configurations or steps that owe what is never done are taken out, and what is left is split into components again.
//! This is the usual emptiness check for Streett automata.

use std::collections::BTreeMap;

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::{Edge, Goal, Graph, NodeId, Predicate, Reachability, Space, Turn, Walk};
use crate::fsm::commands::Move;
use crate::fsm::fairness::{Fairness, Tally};
use crate::util::job::Pace;

const NONE: u32 = u32::MAX;

pub(super) struct FairLoops<'a> {
    space: &'a Space<'a>,
    goal: &'a Predicate<'a>,
    fairness: &'a [Fairness],
    reach: Reachability,
    /// For each configuration on a fair loop, the number of its component. Empty if there is no fairness.
    component_of: Vec<u32>,
    /// For the components that have any, the positions in `fairness` of the channel uses that a fair loop must avoid.
    banned: BTreeMap<u32, Vec<usize>>,
}

/// The components that are still to be looked at, as a stack.
struct Pending {
    nodes: Vec<NodeId>,
    /// Where each starts in `nodes`, and the position in `bans` of what it must avoid.
    components: Vec<(u32, u32)>,
    bans: Vec<Vec<usize>>,
    memory: Memory,
    stopped_by: Option<Limit>,
}

impl Pending {
    /// Adds a component under the last ban.
    fn push(&mut self, nodes: &[NodeId]) {
        let entry = (self.nodes.len() as u32, self.bans.len() as u32 - 1);
        let pushed = self.memory.push(&mut self.components, entry);
        let pushed =
            pushed.and_then(|()| nodes.iter().try_for_each(|&node| self.memory.push(&mut self.nodes, node)));
        self.stopped_by = self.stopped_by.or(pushed.err());
    }
}

impl<'a> FairLoops<'a> {
    /// Looks among the configurations that the walk has flagged.
    pub(super) async fn find(
        graph: &mut Graph<'a>,
        walk: &Walk,
        goal: &'a Predicate<'a>,
        fairness: &'a [Fairness],
        pace: &Pace,
    ) -> Result<Self, Limit> {
        let (space, reach) = (graph.space, Reachability::new(graph, Some(walk))?);
        let mut this =
            Self { space, goal, fairness, reach, component_of: Vec::new(), banned: BTreeMap::new() };
        let roots = &mut walk.flagged().map(|(_, node)| node);
        if fairness.is_empty() {
            this.split(graph, roots, &[], &mut |_, _| {}, pace).await?;
            return Ok(this);
        }
        this.component_of = this.reach.memory.filled(space.len(), NONE)?;
        let memory = this.reach.memory.split_off();
        let mut pending = Pending {
            nodes: Vec::new(),
            components: Vec::new(),
            bans: vec![Vec::new()],
            memory,
            stopped_by: None,
        };
        this.split(graph, roots, &[], &mut |nodes, _| pending.push(nodes), pace).await?;
        let mut tally = Tally::new(space.program.model, fairness);
        let mut number = 0;
        while pending.stopped_by.is_none()
            && let Some((start, ban)) = pending.components.pop()
        {
            let mut members = pending.memory.with_capacity(pending.nodes.len() - start as usize)?;
            members.extend(pending.nodes.drain(start as usize..));
            let bytes = 4 * members.len() as u64;
            // The bans above this one were for components that are done.
            pending.bans.truncate(ban as usize + 1);
            this.refine(graph, (number, members), &mut tally, &mut pending, pace).await?;
            pending.memory.give_back(bytes);
            number += 1;
        }
        pending.stopped_by.map_or(Ok(this), Err)
    }

    /// Whether a fair loop goes through a configuration.
    pub(super) fn has(&self, node: NodeId) -> bool {
        match self.component_of.get(node as usize) {
            Some(&component) => component != NONE,
            None => self.reach.is_on_cycle(node),
        }
    }

    /// Finds the components among some roots and all that they lead to, without the goal and the banned steps.
    async fn split(
        &mut self,
        graph: &mut Graph<'_>,
        roots: &mut dyn Iterator<Item = NodeId>,
        banned: &[usize],
        on_cycle: &mut dyn FnMut(&[NodeId], bool),
        pace: &Pace,
    ) -> Result<(), Limit> {
        let (space, goal, fairness) = (self.space, self.goal, self.fairness);
        let is_met_by = |step, before: &[u64], after: &[u64]| {
            goal.may_hold(after) || concerns_any(space, fairness, banned, step, before)
        };
        let goal = Goal { is_met_by: &is_met_by, dead_ends: false, avoid_goal: true };
        self.reach.classify(graph, goal, roots, on_cycle, pace).await
    }

    /// Keeps a component if it is fair, and else adds those parts of it to `pending` that may be.
    async fn refine(
        &mut self,
        graph: &mut Graph<'_>,
        (number, mut members): (u32, Vec<NodeId>),
        tally: &mut Tally<'_>,
        pending: &mut Pending,
        pace: &Pace,
    ) -> Result<(), Limit> {
        let (space, fairness) = (self.space, self.fairness);
        let mut banned = pending.bans.last().cloned().unwrap_or_default();
        for &node in &members {
            self.component_of[node as usize] = number;
        }
        tally.clear();
        let mut commands = Vec::new();
        for &node in &members {
            let (packed, mut cursor) = (space.packed(node), Cursor::default());
            tally.add_configuration();
            while let Some(step) = graph.next_move(packed, &mut cursor) {
                let stays = graph.follow().is_some_and(|next| self.component_of[next as usize] == number);
                commands.clear();
                commands.extend(space.program.commands_of(step, packed));
                tally.add_step(&commands, stays && !concerns_any(space, fairness, &banned, step, packed));
            }
            pace.spend(8 * space.program.candidates(packed) + fairness.len() / 8).await;
        }
        let unmet = tally.unmet();
        if unmet.is_empty() {
            if !banned.is_empty() {
                self.banned.insert(number, banned);
            }
            return Ok(());
        }
        for &node in &members {
            self.component_of[node as usize] = NONE;
        }
        let (channels, others): (Vec<_>, Vec<_>) =
            unmet.into_iter().partition(|&position| fairness[position].subject.is_channel());
        if others.iter().any(|&position| !fairness[position].is_strong) {
            return Ok(());
        }
        members.retain(|&node| !is_any_enabled(space, fairness, &others, space.packed(node)));
        for &node in &members {
            self.reach.reopen(node);
        }
        banned.extend(channels);
        pending.bans.push(banned.clone());
        self.split(graph, &mut members.into_iter(), &banned, &mut |nodes, _| pending.push(nodes), pace).await
    }

    /// A fair loop through a configuration that has one: a shortest loop if that is fair, and else one round for each
    /// thing that is owed. `None` if memory runs out.
    pub(super) async fn through(
        mut self,
        graph: &mut Graph<'_>,
        node: NodeId,
        pace: &Pace,
    ) -> Option<Vec<Move>> {
        self.reach.release();
        let (model, start) = (self.space.program.model, self.space.unpacked(node));
        let shortest = self.round(graph, node, None, pace).await?;
        if self.fairness.is_empty() {
            return Some(shortest);
        }
        let mut tally = Tally::new(model, self.fairness);
        tally.add_run(&start, &shortest);
        let Some(&(mut owed)) = tally.unmet().first() else { return Some(shortest) };
        tally.clear();
        let mut steps = Vec::new();
        loop {
            let round = self.round(graph, node, Some(owed), pace).await?;
            tally.add_run(&start, &round);
            steps.extend(round);
            match tally.unmet().first() {
                Some(&next) => owed = next,
                None => return Some(steps),
            }
        }
    }

    /// A shortest loop through a configuration, within its component, that does what is owed.
    async fn round(
        &self,
        graph: &mut Graph<'_>,
        node: NodeId,
        owed: Option<usize>,
        pace: &Pace,
    ) -> Option<Vec<Move>> {
        let (space, fairness, model) = (self.space, self.fairness, self.space.program.model);
        let component_of = |node: NodeId| self.component_of.get(node as usize);
        let banned =
            component_of(node).and_then(|number| self.banned.get(number)).map_or(&[][..], Vec::as_slice);
        let settles = |edge: &Edge, owed: usize| {
            let Fairness { subject, is_strong, .. } = &fairness[owed];
            let mut commands = space.program.commands_of(edge.step, edge.before);
            commands.any(|command| subject.is_served_by(model, &model.commands[command]) == Some(true))
                || (!is_strong
                    && !subject.is_channel()
                    && !is_any_enabled(space, fairness, &[owed], edge.after))
        };
        // The flag is on once what is owed has been done.
        let mut decide = |edge: Edge| {
            let leaves = self.goal.may_hold(edge.after)
                || edge.to.is_none_or(|next| component_of(next) != component_of(node));
            if leaves || concerns_any(space, fairness, banned, edge.step, edge.before) {
                return Turn::Skip;
            }
            let is_done = edge.flag || owed.is_some_and(|owed| settles(&edge, owed));
            if is_done && edge.to == Some(node) { Turn::Stop } else { Turn::Take(is_done) }
        };
        Walk::run(graph, (node, owed.is_none()), &mut decide, pace).await.run_to_stop()
    }
}

/// Whether a step has to do with any of these positions in `fairness`.
fn concerns_any(
    space: &Space,
    fairness: &[Fairness],
    positions: &[usize],
    step: Move,
    before: &[u64],
) -> bool {
    let model = space.program.model;
    positions.iter().any(|&position| {
        let mut commands = space.program.commands_of(step, before);
        commands
            .any(|command| fairness[position].subject.is_served_by(model, &model.commands[command]).is_some())
    })
}

fn is_any_enabled(space: &Space, fairness: &[Fairness], positions: &[usize], packed: &[u64]) -> bool {
    let (mut cursor, mut successor) = (Cursor::default(), vec![0; packed.len()]);
    let mut steps = std::iter::from_fn(|| space.program.next_move(packed, &mut cursor, &mut successor));
    !positions.is_empty() && steps.any(|step| concerns_any(space, fairness, positions, step, packed))
}
