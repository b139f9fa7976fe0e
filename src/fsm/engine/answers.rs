//! How the explicit engine answers each question.

use super::fair_loops::FairLoops;
use super::memory::Limit;
use super::{Edge, Goal, NodeId, Reachability, Space, Turn, Walk};
use crate::fsm::commands::Move;
use crate::fsm::fairness::Fairness;
use crate::fsm::guard::{Guard, Op};
use crate::fsm::model::{EventId, StateId};
use crate::fsm::question::{Answer, Ending, Question, Target, Witness};
use crate::util::job::Pace;

/// `Ok(None)` says only that there is no such run among the configurations that the search has.
type Found = Result<Option<Witness>, Limit>;

/// Whether a step, given the packed configurations before and after it, gets to a target.
type Arrival<'a> = Box<dyn Fn(Move, &[u64], &[u64]) -> bool + 'a>;

fn finite(steps: Vec<Move>) -> Witness {
    Witness { steps, ending: Ending::Finite }
}

impl Space<'_> {
    pub(in crate::fsm) async fn answer(&self, question: Question<'_>, pace: &Pace) -> Answer {
        let found = match question {
            Question::Reach(condition) => {
                Ok(self.nearest(condition, pace).await.map(|node| finite(self.run_to(node))))
            }
            Question::Fail(condition) => {
                Ok(self.nearest_fault(condition, pace).await.map(|node| finite(self.run_to(node))))
            }
            Question::ReachBefore { target, event } => self.reach_before(target, event, pace).await,
            Question::Take(pattern) => self.run_to_step(pattern, pace).await.map(|run| run.map(finite)),
            Question::LoseWayTo { from, target, is_endless } => {
                self.lose_way(from, target, is_endless, pace).await
            }
            Question::Avoid { from, to, fairness } => self.avoid(from, to, fairness, pace).await,
        };
        match found {
            Ok(Some(witness)) => Answer::Run(witness),
            Ok(None) if self.is_complete() => Answer::Proof,
            Ok(None) => Answer::Limit(Limit::Search),
            Err(limit) => Answer::Limit(limit),
        }
    }

    async fn nearest(&self, condition: &Guard, pace: &Pace) -> Option<NodeId> {
        // The search has noted the nearest configuration in each state.
        if let Some(states) = self.states_asked_for(condition) {
            return states.into_iter().filter_map(|state| self.first_in(state)).min();
        }
        let predicate = self.program.predicate(condition);
        self.first(|packed| predicate.holds(packed), 1 + condition.size() / 4, pace).await
    }

    /// The states, if a condition says no more than that a machine is in one of them.
    pub(super) fn states_asked_for(&self, condition: &Guard) -> Option<Vec<StateId>> {
        match condition {
            Guard::Compare(comparison) if comparison.op == Op::Equal => {
                Some(vec![self.program.model.state_compared(*comparison)?])
            }
            Guard::Any(parts) => Some(
                parts.iter().map(|part| self.states_asked_for(part)).collect::<Option<Vec<_>>>()?.concat(),
            ),
            _ => None,
        }
    }

    async fn nearest_fault(&self, condition: &Guard, pace: &Pace) -> Option<NodeId> {
        let predicate = self.program.predicate(condition);
        let fails = |packed: &[u64]| predicate.truth(packed).is_none() && !self.program.is_outside(packed);
        self.first(fails, 1 + condition.size() / 4, pace).await
    }

    fn arrival(&self, target: Target) -> Arrival<'_> {
        let (program, model) = (&self.program, self.program.model);
        match target {
            Target::Condition(condition) => {
                let predicate = program.predicate(condition);
                Box::new(move |_, _, after| predicate.may_hold(after))
            }
            Target::Event(event) => Box::new(move |step, _, _| model.has_event(step, Some(event))),
            Target::MoveOf(machine) => {
                let moves = Vec::from_iter(
                    model
                        .commands
                        .iter()
                        .map(|command| command.moved_machines(model).any(|moved| moved == machine)),
                );
                Box::new(move |step, before, _| {
                    program.commands_of(step, before).any(|command| moves[command])
                })
            }
        }
    }

    async fn reach_before(&self, target: Target<'_>, event: Option<EventId>, pace: &Pace) -> Found {
        let mut arrives = self.arrival(target);
        if let Target::Condition(condition) = target {
            match self.nearest(condition, pace).await {
                None => return Ok(None),
                Some(0) => return Ok(Some(finite(Vec::new()))),
                Some(_) => {}
            }
            // This run is a counterexample, so the condition must really hold at its end.
            let predicate = self.program.predicate(condition);
            arrives = Box::new(move |_, _, after| predicate.holds(after));
        }
        let mut decide = |Edge { step, before, after, .. }: Edge| {
            if self.program.model.has_event(step, event) {
                Turn::Skip
            } else if arrives(step, before, after) {
                Turn::Stop
            } else {
                Turn::Take(false)
            }
        };
        let walk = Walk::run(&mut self.graph(pace).await?, (0, false), &mut decide, pace).await;
        walk.truncated_by.map_or_else(|| Ok(walk.run_to_stop().map(finite)), Err)
    }

    async fn lose_way(&self, from: &Guard, target: Target<'_>, is_endless: bool, pace: &Pace) -> Found {
        let (program, from, arrives) = (&self.program, self.program.predicate(from), self.arrival(target));
        let condition =
            if let Target::Condition(condition) = target { Some(program.predicate(condition)) } else { None };
        // Most configurations of a healthy system are settled by this alone, with no look at their successors.
        let is_there = |packed: &[u64]| match target {
            Target::MoveOf(machine) => program.is_outside(packed) || program.can_start_step(machine, packed),
            _ => condition.as_ref().is_some_and(|condition| condition.may_hold(packed)),
        };
        let is_asked = |&node: &NodeId| from.holds(self.packed(node)) && !is_there(self.packed(node));
        let is_met_by = |step, before: &[u64], after: &[u64]| {
            is_there(after) || (condition.is_none() && arrives(step, before, after))
        };
        let mut graph = self.graph(pace).await?;
        let mut reach = Reachability::new(&graph, None)?;
        let goal = Goal { is_met_by: &is_met_by, dead_ends: false, avoid_goal: false };
        let nodes = 0..self.len() as NodeId;
        reach
            .classify(&mut graph, goal, &mut nodes.clone().rev().filter(is_asked), &mut |_, _| {}, pace)
            .await?;
        let is_lost = |&node: &NodeId| {
            if is_endless { reach.can_miss_for_ever(node) } else { reach.is_known_not_to_reach(node) }
        };
        Ok(nodes.filter(is_lost).find(is_asked).map(|node| finite(self.run_to(node))))
    }

    async fn avoid(&self, from: &Guard, to: &Guard, fairness: &[Fairness], pace: &Pace) -> Found {
        if from == to || self.nearest(from, pace).await.is_none() {
            return Ok(None);
        }
        let [from, to] = [from, to].map(|condition| self.program.predicate(condition));
        // The flag is on from `from` until `to`.
        let is_waiting =
            |was_waiting: bool, packed: &[u64]| (was_waiting || from.holds(packed)) && !to.may_hold(packed);
        let mut graph = self.graph(pace).await?;
        let mut decide = |edge: Edge| Turn::Take(is_waiting(edge.flag, edge.after));
        let walk = Walk::run(&mut graph, (0, is_waiting(false, self.packed(0))), &mut decide, pace).await;
        let loops = FairLoops::find(&mut graph, &walk, &to, fairness, pace).await?;
        let Some((position, node)) =
            walk.flagged().find(|&(_, node)| loops.has(node) || self.program.is_dead_end(self.packed(node)))
        else {
            return walk.truncated_by.map_or(Ok(None), Err);
        };
        let steps = walk.run_to(position, None);
        // The walks round the loop need its memory.
        drop(walk);
        let ending = if loops.has(node) {
            Ending::Loop(loops.through(&mut graph, node, pace).await)
        } else {
            Ending::Finite
        };
        Ok(Some(Witness { steps, ending }))
    }
}
