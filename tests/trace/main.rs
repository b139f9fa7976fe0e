//! Verification traces.

mod audit;
mod damage;
mod fields;
mod measured;
mod paths;
mod resume;
mod support;
mod writing;
