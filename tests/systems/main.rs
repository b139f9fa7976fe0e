//! Systems of machines, through the public interface.

mod checks;
mod comparisons;
mod differential;
mod invalid;
mod random;
mod reference;
mod replay;
mod spin;
mod steps;
mod support;
mod written;
