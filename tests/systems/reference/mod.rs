//! The meaning of a system and of each check, written the plainest way. It shares no code with the engine.
//!
//! It reads the same JSON as the product, and panics on a model that is not valid.

mod actions;
mod checks;
mod evaluate;
mod fairness;
mod graph;
mod guards;
mod invariants;
mod offers;
mod regions;
mod steps;
mod syntax;
mod system;

pub(crate) use actions::Fate;
pub(crate) use fairness::Fairness;
pub(crate) use graph::{Edge, Graph};
pub(crate) use invariants::Invariant;
pub(crate) use system::{Channel, Configuration, System, list, text};
