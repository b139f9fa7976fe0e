//! What combines the checkers.

pub(crate) mod detect;
pub(crate) mod document;
pub(crate) mod explain;
pub(crate) mod present;
#[cfg(feature = "schema")]
pub(crate) mod schema;
pub(crate) mod unreadable;
