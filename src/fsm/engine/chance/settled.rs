//! What the graph alone says of the chance: where it is 0 or 1, and where it is neither. No number is rounded here.

use std::cmp::Ordering;

use super::chain::{Cases, Chain};
use crate::fsm::engine::NodeId;
use crate::fsm::engine::edges::EdgeId;
use crate::fsm::engine::memory::{Limit, Memory};
use crate::util::job::Pace;

/// Each of these holds for all inputs, and whatever follows where the chain is unknown.
pub(super) struct Settled {
    /// For each node, whether the chance from there is 0.
    pub is_zero: Vec<bool>,
    pub is_one: Vec<bool>,
    /// Whether the chance from the start is above 0.
    is_above_zero: bool,
    is_below_one: bool,
}

/// In which cases of its inputs a node must lead to a set, to be added to it.
#[derive(Clone, Copy)]
enum InCases {
    Some,
    All,
}

/// The chain's edges by the node that they enter.
struct Backwards<'a> {
    chain: &'a Chain<'a>,
    starts: Vec<usize>,
    entering: Vec<(NodeId, EdgeId)>,
    memory: Memory,
}

impl Settled {
    pub(super) async fn of(chain: &Chain<'_>, kept: &mut Memory, pace: &Pace) -> Result<Self, Limit> {
        let count = chain.is_target.len();
        let (mut is_zero, mut is_one) = (kept.filled(count, false)?, kept.filled(count, false)?);
        let backwards = Backwards::of(chain, *kept, pace).await?;
        let may_be_target = |node| chain.is_target[node] || chain.is_unknown[node];
        let may_reach = backwards.leading_to(&may_be_target, InCases::Some, pace).await?;
        let is_above_zero = backwards.leading_to(&|node| chain.is_target[node], InCases::All, pace).await?;
        let may_miss = backwards.leading_to(&|node| !is_above_zero[node], InCases::Some, pace).await?;
        let is_below_one = backwards.leading_to(&|node| !may_reach[node], InCases::All, pace).await?;
        for node in 0..count {
            (is_zero[node], is_one[node]) = (!may_reach[node], !may_miss[node]);
        }
        Ok(Self { is_zero, is_one, is_above_zero: is_above_zero[0], is_below_one: is_below_one[0] })
    }

    /// How the least and the greatest chance from the start that the bounds allow compare with `p`.
    pub(super) fn compare(&self, (low, high): (f64, f64), p: f64) -> [Ordering; 2] {
        if self.is_zero[0] || self.is_one[0] {
            return [low.total_cmp(&p); 2];
        }
        // `p` stands for a decimal, which may lie on either side of it. So a bound that equals it decides nothing.
        let mut least = if low > p { Ordering::Greater } else { Ordering::Less };
        let mut greatest = if high < p { Ordering::Less } else { Ordering::Greater };
        if p == 0.0 {
            least = if self.is_above_zero { Ordering::Greater } else { Ordering::Equal };
        } else if p == 1.0 {
            greatest = if self.is_below_one || high < p { Ordering::Less } else { Ordering::Equal };
        }
        [least, greatest]
    }
}

impl<'a> Backwards<'a> {
    async fn of(chain: &'a Chain<'a>, mut memory: Memory, pace: &Pace) -> Result<Self, Limit> {
        let edges = chain.edges;
        // Each node's entry first holds where its edges end, and moves down as they are filled in.
        let mut starts = memory.filled(edges.nodes().len() + 1, 0)?;
        for &target in &edges.targets {
            starts[target as usize] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut entering = memory.filled(edges.targets.len(), (0, 0))?;
        for node in edges.nodes() {
            for edge in edges.leaving(node) {
                let start = &mut starts[edges.targets[edge] as usize];
                *start -= 1;
                entering[*start] = (node, edge);
            }
            pace.spend(4 * (1 + edges.leaving(node).len())).await;
        }
        Ok(Self { chain, starts, entering, memory })
    }

    /// For each node, whether it is a goal or has a chance of getting to one.
    async fn leading_to(
        &self,
        is_goal: &dyn Fn(usize) -> bool,
        in_cases: InCases,
        pace: &Pace,
    ) -> Result<Vec<bool>, Limit> {
        let (chain, mut memory) = (self.chain, self.memory);
        let count = chain.is_target.len();
        let mut leads = memory.filled(count, false)?;
        // For each node, the cases in which it is not yet known to lead there.
        let mut lacking: Vec<Cases> = memory.with_capacity(count)?;
        let mut pending = memory.with_capacity(count)?;
        for node in chain.edges.nodes() {
            lacking.push(chain.cases_at(node));
            if is_goal(node as usize) {
                leads[node as usize] = true;
                pending.push(node);
            }
        }
        while let Some(node) = pending.pop() {
            let entering = &self.entering[self.starts[node as usize]..self.starts[node as usize + 1]];
            for &(source, edge) in entering.iter().filter(|(_, edge)| chain.is_drawn(*edge)) {
                let lacking = &mut lacking[source as usize];
                *lacking &= !chain.cases[edge];
                let is_enough = matches!(in_cases, InCases::Some) || *lacking == 0;
                if is_enough && !std::mem::replace(&mut leads[source as usize], true) {
                    pending.push(source);
                }
            }
            pace.spend(4 * (1 + entering.len())).await;
        }
        Ok(leads)
    }
}
