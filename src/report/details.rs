//! A report's `details`.

use std::ops::Deref;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Facts, json_line};

/// A JSON object, which can be read as [`Facts`]. It is kept as text, since most hosts only pass it on.
#[derive(Clone, Debug)]
pub struct Details {
    json: String,
    parsed: OnceLock<Facts>,
}

impl Details {
    pub(crate) fn new(details: &impl Serialize) -> Self {
        Self { json: json_line(details), parsed: OnceLock::new() }
    }

    /// The object, on one line.
    pub fn json(&self) -> &str {
        &self.json
    }

    pub(crate) fn typed<T: DeserializeOwned>(&self) -> Option<T> {
        super::lean::read(&self.json.parse().ok()?).ok()
    }
}

impl Deref for Details {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        self.parsed.get_or_init(|| serde_json::from_str(&self.json).unwrap_or_default())
    }
}

impl PartialEq for Details {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Serialize for Details {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Details {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Facts::deserialize(deserializer).map(|facts| Self { json: json_line(&facts), parsed: facts.into() })
    }
}

impl FromStr for Details {
    type Err = serde_json::Error;

    /// Keeps the order of the keys, if the text is on one line.
    fn from_str(json: &str) -> Result<Self, Self::Err> {
        let read: Self = serde_json::from_str(json)?;
        Ok(if json.contains(['\n', '\r']) { read } else { Self { json: json.to_owned(), ..read } })
    }
}
