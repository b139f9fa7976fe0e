//! Hand-off envelopes, through the core's public functions.

mod contracts;
mod gates;
mod integrity;
mod notes;
mod reasons;
mod seal;
mod support;
