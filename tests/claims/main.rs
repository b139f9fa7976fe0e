//! Claims in prose, through the core's public functions.

mod exemptions;
mod fixes;
mod issue;
mod kinds;
mod plans;
mod reading;
mod registry;
mod support;
