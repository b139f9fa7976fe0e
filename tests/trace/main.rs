//! Verification traces.

mod audit;
mod damage;
mod fields;
mod fixes;
mod large_numbers;
mod measured;
mod paths;
mod resume;
mod support;
mod writing;
