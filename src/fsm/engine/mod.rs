//! The search over packed configurations, and the passes that the checks run over its result.
//!
//! The model is compiled once ([`ranges`], [`layout`], [`program`]). One breadth-first [`search`]
//! stores each configuration and its parent ([`store`], [`seen`]). No edge is stored: a later pass
//! ([`scan`], [`walk`], [`reachability`], [`fair_loops`], [`inclusion`]) works out a configuration's successors again
//! ([`moves`], [`graph`]). [`answers`] puts those passes together for each [`Question`](super::question::Question).
//! Only [`totals`] and [`mod@chance`] go over the graph so often that they have its [`edges`] stored.

mod answers;
mod batch;
mod chance;
mod condition;
mod edges;
mod fair_loops;
mod folding;
mod graph;
mod inclusion;
mod layout;
mod memory;
mod moves;
mod program;
mod ranges;
mod reachability;
mod scan;
mod search;
mod seen;
mod steps;
mod store;
mod totals;
mod walk;

pub(super) use chance::{Chance, chance};
pub(super) use condition::Predicate;
pub(super) use edges::Edges;
pub(super) use graph::Graph;
pub(super) use inclusion::{Inclusion, Side};
pub(super) use memory::{Limit, host_can_give};
pub(super) use ranges::{ValueRange, value_ranges};
pub(super) use reachability::{Goal, Reachability};
pub(super) use search::Space;
pub(super) use steps::{concerns, named_machines};
pub(super) use totals::Totals;
pub(super) use walk::{Edge, Turn, Walk};

/// A configuration's position in the order of the search: a lower one is never farther from the start.
pub(super) type NodeId = u32;

/// How many configurations a pass handles between two chances to give way.
const STRIDE: usize = 4096;
