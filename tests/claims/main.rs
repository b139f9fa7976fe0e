//! Claims in prose, through the core's public functions.

mod context;
mod evidence;
mod exemptions;
mod fixes;
mod issue;
mod kinds;
mod links;
mod long_documents;
mod plans;
mod reading;
mod registry;
mod support;
mod typed;
