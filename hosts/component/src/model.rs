//! State machines.

use groundcheck::{Report, Source, fsm};

use crate::{bytes, source, wit};

pub(crate) fn check(input: wit::Input, given: Option<wit::ModelOptions>) -> Report {
    let mut options = fsm::Options::default();
    let Some(given) = given else { return fsm::check(source(input, None), options) };
    options.max_states = given.max_states;
    options.max_memory = given.max_memory;
    options.max_permutation_events = given.max_permutation_events;
    options.only = given.only;
    options.skip = given.skip;
    options.machine = given.machine;
    let before_file = given.before_file.unwrap_or_else(|| "<before>".to_owned());
    options.before = given.before.map(|before| Source::new(before_file, bytes(before)).into());
    options.state_mapping = given.state_mapping.map(FromIterator::from_iter);
    options.removed_events = given.removed_events;
    options.claims_simpler = given.claims_simpler;
    fsm::check(source(input, given.file), options)
}

pub(crate) fn convert(input: wit::Input, given: wit::ConvertOptions) -> Report {
    let mut options = fsm::ConvertOptions::new(match given.to {
        wit::ConvertTarget::Json => fsm::Target::Json,
        wit::ConvertTarget::Table => fsm::Target::Table,
        wit::ConvertTarget::Mermaid => fsm::Target::Mermaid,
        wit::ConvertTarget::Promela => fsm::Target::Promela,
    });
    options.machine = given.machine;
    fsm::convert(&source(input, given.file), &options)
}
