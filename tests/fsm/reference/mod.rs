//! The meaning of a model and of each check, written the plainest way. It shares no code with the engine.

mod checks;
mod machine;
mod runs;

pub(crate) use checks::{Causes, expected};
pub(crate) use machine::{Configuration, Machine, distances, number};
pub(crate) use runs::{Runs, Set};
