//! Interval iteration: a lower bound rises from 0 and an upper one falls from 1, each rounded outward.

use super::chain::Chain;
use super::settled::Settled;
use crate::fsm::engine::NodeId;
use crate::fsm::engine::memory::{Limit, Memory};
use crate::util::job::Pace;

/// More than is lost where a product of a weight and a chance is too small for floating point.
const UNDERFLOW: f64 = 1e-200;
/// Bounds that are this close, for their size, are not narrowed further.
const PRECISION: f64 = 1e-14;

pub(super) struct Bounds<'a> {
    chain: &'a Chain<'a>,
    /// The nodes whose chance is to be found, each after those that it leads to as far as cycles allow.
    order: &'a [NodeId],
    /// For each node, the least and the greatest that its chance can be.
    of_node: Vec<(f64, f64)>,
    /// How many edges have been looked at.
    spent: u64,
    /// The last round changed nothing, so no later one will.
    is_stable: bool,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(
        chain: &'a Chain<'a>,
        settled: &Settled,
        order: &'a [NodeId],
        memory: &mut Memory,
    ) -> Result<Self, Limit> {
        let mut of_node = memory.with_capacity(settled.is_one.len())?;
        for (&is_zero, &is_one) in settled.is_zero.iter().zip(&settled.is_one) {
            of_node.push((if is_one { 1.0 } else { 0.0 }, if is_zero { 0.0 } else { 1.0 }));
        }
        Ok(Self { chain, order, of_node, spent: 0, is_stable: false })
    }

    pub(super) fn at_start(&self) -> (f64, f64) {
        self.of_node[0]
    }

    /// Goes over the nodes up to `rounds` times, while the work so far is within `effort`.
    pub(super) async fn narrow(&mut self, rounds: u64, effort: u64, pace: &Pace) {
        for _ in 0..rounds {
            let (low, high) = self.at_start();
            if self.is_stable || self.spent > effort || high - low <= PRECISION * high {
                return;
            }
            self.is_stable = true;
            for &node in self.order {
                let work = self.update(node);
                self.spent += work as u64;
                pace.spend(work).await;
            }
        }
    }

    /// Takes the worst and the best case of the inputs, and tells how much work that was.
    fn update(&mut self, node: NodeId) -> usize {
        let (chain, edges) = (self.chain, self.chain.edges);
        let (mut least, mut greatest) = (1.0f64, 0.0f64);
        let cases = chain.cases_at(node).count_ones();
        for case in 0..cases {
            let (mut total, mut low, mut high) = (0.0, 0.0, 0.0);
            for edge in edges.leaving(node) {
                // A step that changes nothing only has the draw repeated.
                if chain.cases[edge] & (1 << case) != 0 && edges.targets[edge] != node {
                    let (weight, after) = (chain.weights[edge], self.of_node[edges.targets[edge] as usize]);
                    total += weight;
                    low += weight * after.0;
                    high += weight * after.1;
                }
            }
            if total == 0.0 {
                least = 0.0;
            } else {
                least = least.min(low / total);
                greatest = greatest.max(high / total);
            }
        }
        // Nothing is subtracted, so each operation, and each decimal that was read, is off by at most half an epsilon
        // of the result. This is more than all of them together.
        let error = f64::EPSILON * (edges.leaving(node).len() + 2 * chain.most_factors + 4) as f64;
        let before = self.of_node[node as usize];
        let after = (
            before.0.max(least * (1.0 - error) - UNDERFLOW),
            before.1.min(greatest * (1.0 + error) + UNDERFLOW),
        );
        self.of_node[node as usize] = after;
        self.is_stable &= after == before;
        1 + cases as usize * edges.leaving(node).len()
    }
}
