//! Systems of machines, through the public interface.

#[path = "../fsm/awkward.rs"]
mod awkward;
mod checks;
mod comparisons;
mod differential;
mod invalid;
#[path = "../fsm/pan.rs"]
mod pan;
mod random;
mod reference;
mod renaming;
mod replay;
mod round_trips;
mod spin;
mod steps;
mod support;
mod tla;
#[path = "../fsm/tlc.rs"]
mod tlc;
mod written;
