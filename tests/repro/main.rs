//! Reproductions, through the core's public functions.

mod check;
mod session;
mod signatures;
