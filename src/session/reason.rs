//! Why a claim is left unchecked.

use serde::{Deserialize, Serialize};

/// Why a claim is left unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionReason"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A command that is not understood, such as a project's own script, could have done the work.
    UnknownCommand,
}
