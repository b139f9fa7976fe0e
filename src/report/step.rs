//! The steps of a counter-example.

use std::fmt;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One transition taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    /// The state before.
    pub from: Arc<str>,
    /// The event that fires. Empty for a transition that has none.
    pub event: Arc<str>,
    /// The state after.
    pub to: Arc<str>,
    /// Every variable, as it is after the step.
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Value>"))]
    pub vars: Vars,
}

/// The value of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Value {
    Boolean(bool),
    Integer(i64),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(flag) => flag.fmt(formatter),
            Self::Integer(number) => number.fmt(formatter),
        }
    }
}

/// Variables by name, written as a JSON object. It is kept as a list, which is smaller than a map, because a
/// counter-example can have a million steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vars(pub Vec<(Arc<str>, Value)>);

impl Vars {
    /// The value of one variable.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.0.iter().find(|(known, _)| **known == *name).map(|(_, value)| *value)
    }
}

/// Shows them as `a = 1, b = true`.
impl fmt::Display for Vars {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            write!(formatter, "{}{name} = {value}", if index > 0 { ", " } else { "" })?;
        }
        Ok(())
    }
}

impl Serialize for Vars {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Vars {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Vars::default())
    }
}

impl<'de> Visitor<'de> for Vars {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of variables")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
