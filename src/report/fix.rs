//! Changes to the input that would remove a finding. They are offered, and never applied here.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::source::{Location, Source};

/// One way to remove a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as one line of plain text.
    pub title: String,
    /// Whether it can be applied without a look.
    pub safety: Safety,
    /// To be applied together. They are in the order of the text and do not overlap, and their locations are in the
    /// input as it was checked.
    pub edits: Vec<TextEdit>,
}

/// How sure it is that a fix gives what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// The files leave only this correction.
    Safe,
    /// It is a guess, or one of several corrections.
    Unsafe,
}

/// A stretch of the input, and the text to put in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TextEdit {
    /// What is replaced.
    pub location: Location,
    /// What replaces it.
    pub new_text: String,
}

/// A fix whose edits are still ranges of bytes. Only those of listed findings get lines and columns.
pub(crate) struct DraftFix {
    pub title: String,
    pub safety: Safety,
    /// In the order of the text.
    pub edits: Vec<(Range<usize>, String)>,
}

impl DraftFix {
    pub(crate) fn locate(self, source: &Source) -> Fix {
        let mut edits = Vec::new();
        for (span, new_text) in self.edits {
            edits.push(TextEdit { location: source.locate(span.into()), new_text });
        }
        Fix { title: self.title, safety: self.safety, edits }
    }
}
