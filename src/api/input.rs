//! An input of a request.

use std::rc::Rc;

use serde::Deserialize;

use crate::source::Source;

/// Text, or a file that the core is to read. As JSON it is `{"text": "…"}` or `{"path": "…"}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RequestInput"))]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// What locations call it, and its path among the files. Default: `path`. A name such as `<stdin>` is no path.
    pub(super) name: Option<String>,
    /// The input itself.
    pub(super) text: Option<String>,
    /// The file that has it, in place of `text`.
    pub(super) path: Option<String>,
    /// A folder that `path` must not lead out of through a link.
    pub(super) within: Option<String>,

    /// Its position among the bytes that a host hands over beside the JSON, which spares escaping them.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub(super) attachment: Option<u32>,
    /// It is a log that the host gives in pieces, as the run asks for them.
    #[cfg_attr(feature = "schema", schemars(skip))]
    #[serde(default)]
    pub(super) streamed: bool,
    #[serde(skip)]
    pub(super) bytes: Option<Vec<u8>>,
    /// It has been read already, to find out its kind.
    #[serde(skip)]
    pub(super) source: Option<Rc<Source>>,
}

impl Input {
    /// Text, or the bytes of a file.
    pub fn bytes(content: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Some(content.into()), ..Self::default() }
    }

    /// A file that the core is to read.
    pub fn path(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }

    /// Says what locations call it, which is also its path among the files.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(super) fn of_source(source: Rc<Source>) -> Self {
        Self { source: Some(source), ..Self::default() }
    }

    pub(super) fn given_name(&self) -> Option<&str> {
        self.name.as_deref().or(self.path.as_deref()).or(self.source.as_deref().map(Source::name))
    }
}

/// Whether a name such as `<stdin>` stands in for an input that is in no file.
pub(super) fn is_placeholder(name: &str) -> bool {
    name.starts_with('<') && name.ends_with('>')
}
