//! The chance as an exact fraction, by eliminating one node of the chain after another.
//!
//! A node is a row of whole weights, one for each place that it leads to. To eliminate a place from a row is to
//! share its weight out as that place's own row says. What leads back to the node itself is dropped, since it only has
//! the draw repeated. In the end the start leads to success and failure alone.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::chain::Chain;
use super::natural::Natural;
use super::settled::Settled;
use crate::fsm::engine::memory::Memory;
use crate::fsm::engine::{NodeId, Space};
use crate::fsm::model::decimal;
use crate::util::job::Pace;

/// A place is a position in the order of elimination, or one of these two.
const SUCCESS: usize = usize::MAX;
const FAILURE: usize = usize::MAX - 1;

/// The longest number that is worked with, so that no one operation takes long.
const MAX_LIMBS: usize = 256;
/// About what an entry of a row takes besides its digits.
const BYTES_PER_ENTRY: usize = 128;

type Row = BTreeMap<usize, Natural>;

pub(super) struct Fraction {
    numerator: Natural,
    denominator: Natural,
}

impl Fraction {
    /// Compares it with the decimal that `number` was written as.
    pub(super) fn compare(&self, number: f64) -> Ordering {
        let (digits, exponent) = decimal(number);
        let left = self.numerator.times_power_of_ten(-exponent.min(0));
        left.cmp(&self.denominator.times(&Natural::from(digits)).times_power_of_ten(exponent.max(0)))
    }

    /// Two numbers close to it, one on each side.
    pub(super) fn bounds(&self) -> (f64, f64) {
        let (near, error) = (self.numerator.ratio_to(&self.denominator), 4.0 * f64::EPSILON);
        (near * (1.0 - error), (near * (1.0 + error)).clamp(f64::MIN_POSITIVE, 1.0))
    }
}

/// `order` has the nodes that are not settled, and the start last. `None` if it takes too much work or memory.
pub(super) async fn solve(
    space: &Space<'_>,
    chain: &Chain<'_>,
    settled: &Settled,
    order: &[NodeId],
    (mut effort, mut memory): (u64, Memory),
    pace: &Pace,
) -> Option<Fraction> {
    let mut places = memory.with_capacity(settled.is_one.len()).ok()?;
    places.extend(settled.is_one.iter().map(|&is_one| if is_one { SUCCESS } else { FAILURE }));
    for (place, &node) in order.iter().enumerate() {
        places[node as usize] = place;
    }
    let mut rows: Vec<Row> = memory.with_capacity(order.len()).ok()?;
    for (own, &node) in order.iter().enumerate() {
        let mut row = first_row(space, chain, node, &places);
        loop {
            row.remove(&own);
            let longest = row.values().map(Natural::limbs).max()?;
            let work = row.len() * (16 + 8 * longest * longest);
            effort = effort.checked_sub(work as u64)?;
            if longest > MAX_LIMBS {
                return None;
            }
            reduce(&mut row);
            pace.spend(4 * work).await;
            match row.first_entry() {
                Some(first) if *first.key() < own => {
                    let (place, weight) = first.remove_entry();
                    share_out(&weight, &rows[place], &mut row);
                }
                _ => break,
            }
        }
        let bytes: usize = row.values().map(|weight| BYTES_PER_ENTRY + 4 * weight.limbs()).sum();
        memory.charge(bytes as u64).ok()?;
        rows.push(row);
    }
    let mut start = rows.pop()?;
    Some(Fraction { denominator: total(&start), numerator: start.remove(&SUCCESS).unwrap_or_default() })
}

/// The weights as they were written, all multiplied by the power of ten that makes them whole.
fn first_row(space: &Space, chain: &Chain, node: NodeId, places: &[usize]) -> Row {
    let (model, edges) = (space.program.model, chain.edges);
    let mut weights = Vec::new();
    for edge in edges.leaving(node).filter(|&edge| chain.is_drawn(edge)) {
        let (mut digits, mut exponent) = (Natural::from(1), 0);
        for id in space.transitions_of(node, edges.steps[edge]) {
            let factor = decimal(model.transitions[id].weight());
            (digits, exponent) = (digits.times(&Natural::from(factor.0)), exponent + factor.1);
        }
        weights.push((places[edges.targets[edge] as usize], digits, exponent));
    }
    let least = weights.iter().map(|(_, _, exponent)| *exponent).min().unwrap_or_default();
    let mut row = Row::new();
    for (place, digits, exponent) in weights {
        row.entry(place).or_default().add(&digits.times_power_of_ten(exponent - least));
    }
    row
}

fn total(row: &Row) -> Natural {
    let mut total = Natural::default();
    for weight in row.values() {
        total.add(weight);
    }
    total
}

/// Adds a weight to a row in the given shares. The row is scaled so that nothing has to be divided.
fn share_out(weight: &Natural, shares: &Row, row: &mut Row) {
    let scale = total(shares);
    for own in row.values_mut() {
        *own = own.times(&scale);
    }
    for (&place, share) in shares {
        row.entry(place).or_default().add(&weight.times(share));
    }
}

/// Divides a row by its greatest common divisor, without which its numbers would double in length at each step.
fn reduce(row: &mut Row) {
    let mut divisor = Natural::default();
    for weight in row.values() {
        divisor = Natural::gcd(divisor, weight.clone());
        if divisor == Natural::from(1) {
            return;
        }
    }
    for weight in row.values_mut() {
        *weight = weight.divided_by(&divisor);
    }
}
