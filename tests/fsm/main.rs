//! The state-machine checker, through its public interface.

mod cases;
mod checks;
mod differential;
mod formats;
mod invalid;
mod limits;
mod outcomes;
mod pan;
mod properties;
mod random;
mod refactorings;
mod reference;
mod round_trips;
mod sketches;
mod small;
mod spin;
mod support;
