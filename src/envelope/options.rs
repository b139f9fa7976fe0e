//! What a receiver can set.

use serde::Deserialize;

use super::schema::{is_slug, version};
use crate::util::time::Time;
use crate::util::wording::quoted;

/// Options for verifying an envelope. The key is not among them, so that no message about them can show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "EnvelopeOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The folder of contracts. With it, an edge that has none is undeclared, and none is built in.
    #[cfg_attr(feature = "schema", schemars(extend("format" = "path")))]
    pub contracts: Option<String>,
    /// The agent that the envelope must be addressed to. Only its known edges are then allowed.
    pub receiver: Option<String>,
    /// Fail what would otherwise be only a note, where the standard or the contract requires it.
    pub strict: Option<bool>,
    /// Fail an envelope that has only a plain digest, which anyone can recompute.
    pub require_hmac: Option<bool>,
    /// Fail an envelope older than this version, such as `2.1`.
    pub min_version: Option<String>,
    /// The time, as RFC 3339 or a date. A host with a clock fills it in.
    pub now: Option<String>,
    /// The project's folder, from which `artifact.path` is also tried.
    pub root: Option<String>,
    /// The path of the payload that the envelope must be for.
    pub for_payload: Option<String>,
}

pub(super) struct Settings {
    pub now: Time,
    pub min_version: Option<(u8, u8)>,
}

impl Options {
    /// The error is a message.
    pub(super) fn resolve(&self) -> Result<Settings, String> {
        if let Some(receiver) = self.receiver.as_deref().filter(|receiver| !is_slug(receiver)) {
            return Err(format!("the receiver {} is not a name such as `vigil`", quoted(receiver)));
        }
        let min_version = self.min_version.as_deref().map(|least| {
            version(least).ok_or_else(|| format!("{} is not a version from 1.0 to 2.1", quoted(least)))
        });
        Ok(Settings { now: Time::from_option(self.now.as_deref())?, min_version: min_version.transpose()? })
    }
}
