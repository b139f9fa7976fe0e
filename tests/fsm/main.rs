//! The state-machine checker, through its public interface.

mod arrow_lists;
mod awkward;
mod cases;
mod checks;
mod diagrams;
mod differential;
mod ends;
mod forbidden_steps;
mod formats;
mod invalid;
mod limits;
mod outcomes;
mod pan;
mod properties;
mod quantities;
mod random;
mod random_quantities;
mod random_regions;
mod refactorings;
mod reference;
mod replay;
mod replay_logs;
mod replay_random;
mod round_trips;
mod sketch_labels;
mod sketches;
mod small;
mod spin;
mod support;
mod system_sketches;
mod tables;
mod tla;
mod tlc;
#[cfg(feature = "claims")]
mod unread;
mod xstate;
