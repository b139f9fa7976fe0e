//! The state-machine checker, through its public interface.

mod awkward;
mod cases;
mod checks;
mod differential;
mod ends;
mod forbidden_steps;
mod formats;
mod invalid;
mod limits;
mod outcomes;
mod pan;
mod properties;
mod random;
mod random_regions;
mod refactorings;
mod reference;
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
