//! The chance of ever entering a target, where each step that can fire is drawn by its weight.
//!
//! The configurations become a [`chain`]. Its graph settles where the chance is 0 or 1 ([`settled`]). The rest is
//! bounded from both sides in floating point ([`bounds`]), and where that does not decide it is worked out as a
//! fraction ([`exact`], on [`natural`] numbers).
//!
//! An input has no distribution, and nothing is known of what lies past the search. The bounds hold whatever those do.

mod bounds;
mod chain;
mod exact;
mod natural;
mod settled;

use std::cmp::Ordering;

use self::bounds::Bounds;
use self::chain::Chain;
use self::settled::Settled;
use super::edges::{Components, Edges};
use super::{Limit, NodeId, Space};
use crate::fsm::commands::Move;
use crate::fsm::guard::{Guard, Op};
use crate::util::job::Pace;

/// Most chains need no more rounds than this. For the others, exact arithmetic is tried before any more.
const FIRST_ROUNDS: u64 = 200;

/// What is known of the chance, and of how it compares with `p`.
pub(in crate::fsm) struct Chance {
    pub low: f64,
    pub high: f64,
    /// `None` if the bounds do not decide.
    pub holds: Option<bool>,
    /// Some inputs give other steps to draw from than others do.
    pub depends_on_inputs: bool,
    /// A run meets steps that have no known chance, such as the loss of a message.
    pub meets_unknown: bool,
    /// If it does not hold, a shortest run of the kind that is too likely: one that enters the target, or one that
    /// no longer can.
    pub example: Option<Vec<Move>>,
}

impl Chance {
    /// Whether the bounds have met, but for rounding.
    pub(in crate::fsm) fn has_converged(&self) -> bool {
        self.high - self.low <= 1e-9 * self.high
    }

    /// The number with the fewest decimals between the bounds, or their middle if they are far apart.
    pub(in crate::fsm) fn estimate(&self) -> f64 {
        let (middle, mut scale) = ((self.low + self.high) / 2.0, 1.0);
        while self.has_converged() && scale <= 1e22 {
            let rounded = (middle * scale).round() / scale;
            if (self.low..=self.high).contains(&rounded) {
                return rounded;
            }
            scale *= 10.0;
        }
        middle
    }
}

/// Compares the chance of ever being in `target` with `p`. `effort` bounds the work on each of the two methods.
pub(in crate::fsm) async fn chance(
    space: &Space<'_>,
    edges: &Edges,
    (target, op, p): (&Guard, Op, f64),
    effort: u64,
    pace: &Pace,
) -> Result<Chance, Limit> {
    let mut memory = edges.memory;
    let chain = Chain::of(space, edges, target, &mut memory, pace).await?;
    let settled = Settled::of(&chain, &mut memory, pace).await?;
    let is_unsettled = |node: NodeId| !settled.is_zero[node as usize] && !settled.is_one[node as usize];
    let follows = |node, edge| is_unsettled(node) && chain.is_drawn(edge);
    let mut order = Components::of(edges, 0..1, &follows, &mut memory, pace).await?.order;
    let meets_unknown = order.iter().any(|&node| chain.is_unknown[node as usize]);
    order.retain(|&node| is_unsettled(node) && !chain.is_unknown[node as usize]);
    let depends_on_inputs = order.iter().any(|&node| chain.cases_at(node).count_ones() > 1);

    let mut bounds = Bounds::new(&chain, &settled, &order, &mut memory)?;
    let judge = |(low, high): (f64, f64)| {
        let holds = decide(op, settled.compare((low, high), p));
        Chance { low, high, holds, depends_on_inputs, meets_unknown, example: None }
    };
    bounds.narrow(FIRST_ROUNDS, effort, pace).await;
    let mut chance = judge(bounds.at_start());
    if chance.holds.is_none() || !chance.has_converged() {
        let mut fraction = None;
        if !depends_on_inputs && !meets_unknown {
            fraction = exact::solve(space, &chain, &settled, &order, (effort, memory), pace).await;
        }
        if let Some(fraction) = fraction {
            let ordering = fraction.compare(p);
            chance = Chance { holds: decide(op, [ordering; 2]), ..judge(fraction.bounds()) };
        } else {
            bounds.narrow(u64::MAX, effort, pace).await;
            chance = judge(bounds.at_start());
        }
    }
    if chance.holds == Some(false) {
        let is_too_low = matches!(op, Op::AtLeast | Op::Greater);
        let goal = if is_too_low { &settled.is_zero } else { &chain.is_target };
        let (is_goal, is_drawn) = (|node: NodeId| goal[node as usize], |_, edge| chain.is_drawn(edge));
        let found = edges.shortest(0, &is_goal, &is_drawn, memory, pace).await;
        chance.example = found.ok().flatten().map(|(steps, _)| steps);
    }
    Ok(chance)
}

/// Takes how the least and the greatest possible chance compare with `p`.
fn decide(op: Op, orderings: [Ordering; 2]) -> Option<bool> {
    let [of_least, of_greatest] = orderings.map(|ordering| op.holds(ordering, Ordering::Equal));
    if of_least == of_greatest { Some(of_least) } else { None }
}
