//! What a caller can set for one replay.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::log::Fields;
use crate::fsm::machines::{InvalidInput, bad_option};

/// Options for replaying a log. Each has a default.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReplayOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The field that names the event, such as `type` or `data.event`. Default: one with a usual name. Empty for none.
    pub event_field: Option<String>,
    /// The field that tells instances apart. Default: one with a usual name, or else all lines are one instance.
    pub instance_field: Option<String>,
    /// The field with the state after the event. Default: one with a usual name.
    pub state_field: Option<String>,
    /// The field with the state before the event. Default: one with a usual name.
    pub from_field: Option<String>,
    /// Read only the lines on which a field has a value, given as `FIELD=VALUE`.
    pub filter: Option<String>,
    /// Skip the lines with these events.
    pub ignore_events: Option<Vec<String>>,
    /// Skip every event that the model does not have.
    pub ignore_unknown: Option<bool>,
    /// Skip the lines of plain text among JSON lines.
    pub ignore_plain: Option<bool>,
    /// Events or states of the model that the log leaves out.
    pub unlogged: Option<Vec<String>>,
    /// Instances may have begun before the log did.
    pub any_start: Option<bool>,
    /// An instance that has ended may begin again under the same id.
    pub restart: Option<bool>,
    /// The most configurations that may fit one instance. Default: 10,000.
    pub max_states: Option<u64>,
    /// Which of a document's machines, counted from 1. Needed if it has several.
    pub machine: Option<u64>,
    /// Values for the model's constants, such as `{ "N": 5 }`, which count over its own.
    pub set: Option<BTreeMap<String, i64>>,
}

impl Options {
    pub(super) fn fields(&self) -> Fields<&str> {
        let [event, instance, state, from] =
            [&self.event_field, &self.instance_field, &self.state_field, &self.from_field]
                .map(Option::as_deref);
        [event, instance, state, from, self.filter().map(|(field, _)| field)]
    }

    /// The field and its value.
    pub(super) fn filter(&self) -> Option<(&str, &str)> {
        self.filter.as_ref()?.split_once('=').filter(|(field, _)| !field.is_empty())
    }

    pub(super) fn check(&self) -> Result<(), InvalidInput> {
        if self.max_states == Some(0) {
            let help = "Give at least 1, or leave the option out.";
            return Err(bad_option("the limit on configurations is 0".to_owned(), help));
        }
        if self.filter.is_some() && self.filter().is_none() {
            return Err(bad_option(
                "the filter names no field".to_owned(),
                "Write it like `service=orders`.",
            ));
        }
        Ok(())
    }
}
