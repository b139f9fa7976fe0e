//! Claims in prose, through the core's public functions.

mod commits;
mod context;
mod dependencies;
mod evidence;
mod exemptions;
mod fixes;
mod forge_links;
mod issue;
mod kinds;
mod links;
mod long_documents;
mod outlines;
mod plans;
mod reading;
mod registry;
mod relations;
mod renames;
mod rst;
mod runtime_names;
mod scripts;
mod settings;
mod support;
mod typed;
