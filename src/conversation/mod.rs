//! Agents' session logs.

mod activity;
mod reads;

pub(crate) use activity::*;
pub(crate) use reads::{Reading, Reads};
