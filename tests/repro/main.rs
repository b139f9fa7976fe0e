//! Reproductions, through the core's public functions.

mod check;
mod runners;
mod session;
mod signatures;
