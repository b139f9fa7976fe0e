//! Small helpers that know nothing of any checker.

pub(crate) mod digest;
pub(crate) mod first_load;
pub(crate) mod glob;
pub(crate) mod identifier;
pub(crate) mod job;
pub(crate) mod memo;
pub(crate) mod secrets;
pub(crate) mod sort;
pub(crate) mod suggest;
pub(crate) mod time;
pub(crate) mod vocabulary;
#[doc(hidden)]
pub mod wording;
