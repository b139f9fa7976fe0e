//! Input text with positions, and the documents read from it.

mod canonical;
mod decode;
mod escapes;
mod fence;
mod fields;
pub(crate) mod file_type;
mod json;
pub(crate) mod markdown;
pub(crate) mod mermaid;
pub(crate) mod plain_text;
pub(crate) mod recognition;
pub(crate) mod shape;
pub(crate) mod skim;
#[cfg(feature = "claims")]
mod toml;
mod tree;
mod yaml;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

#[cfg(feature = "claims")]
pub(crate) use self::toml::parse_toml;
pub(crate) use canonical::{canonical_sha256, canonical_sha256_without};
pub(crate) use decode::is_utf16;
pub(crate) use fields::{Field, Fields, ParseErrors};
pub(crate) use json::{Unwanted, parse_json, parse_json_without};
pub(crate) use tree::{Node, Value};
pub(crate) use yaml::parse_yaml;

/// What a location calls an input that was given no name.
pub const UNNAMED: &str = "<input>";

/// Columns are counted from a checkpoint this often, so a very long line costs no more than a short one.
const CHECKPOINT_BYTES: usize = 4096;

/// A place in a file. Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// Something that stops an input from being read.
#[derive(Clone, Debug)]
pub(crate) struct ParseError {
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl ParseError {
    pub(crate) fn new(span: impl Into<Span>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span: span.into(), message: message.into(), help: help.into() }
    }
}

/// A named input, decoded to text.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    undecodable: Option<ParseError>,
    is_utf16: bool,
    index: OnceCell<Index>,
}

/// What turns byte offsets into lines and columns. It is built when the first location is asked for.
#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    units_before_checkpoint: Vec<u32>,
}

impl Source {
    /// Decodes UTF-8, or UTF-16 with a byte order mark. If that fails, a check of this source says why.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        let bytes = content.into();
        let is_utf16 = is_utf16(&bytes);
        let (text, undecodable) = decode::decode(bytes);
        Self { name: name.into(), text, undecodable, is_utf16, index: OnceCell::new() }
    }

    /// What locations call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of a line, counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<&str> {
        let starts = &self.index().line_starts;
        let start = *starts.get((number as usize).checked_sub(1)?)? as usize;
        let end = starts.get(number as usize).map_or(self.text.len(), |&next| next as usize);
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    /// The text, or why it could not be decoded.
    pub(crate) fn text(&self) -> Result<&str, ParseError> {
        match &self.undecodable {
            Some(error) => Err(error.clone()),
            None => Ok(&self.text),
        }
    }

    pub(crate) fn is_utf16(&self) -> bool {
        self.is_utf16
    }

    /// As much of the text as could be decoded, with U+FFFD for bytes that are not UTF-8.
    #[doc(hidden)]
    pub fn readable(&self) -> &str {
        &self.text
    }

    /// The text of a file that is only searched, in which a bad byte need not hide the rest.
    pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
        if is_utf16(bytes) {
            return decode::decode(bytes.to_vec()).0.into();
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
    }

    pub(crate) fn line_span(&self, number: u32) -> Span {
        let start = self.index().line_starts[number as usize - 1] as usize;
        (start..start + self.line(number).map_or(0, str::len)).into()
    }

    /// The JSON document in this source, on its own or in the Markdown fence that mentions `key`.
    pub(crate) fn json_document(&self, key: &str, errors: &mut ParseErrors) -> Option<Node<'_>> {
        match self.json_range(key) {
            Ok(range) => parse_json(&self.text, range, errors),
            Err(error) => {
                errors.add(|| error);
                None
            }
        }
    }

    pub(crate) fn json_range(&self, key: &str) -> Result<Range<usize>, ParseError> {
        fence::find_json(self.text()?, key)
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let (line, column) = self.position(span.start);
        let (end_line, end_column) = self.position(span.end);
        Location { file: self.name.clone(), line, column, end_line, end_column }
    }

    pub(crate) fn line_at(&self, offset: u32) -> u32 {
        self.index().line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of the text that a location covers. None if the text has no such place.
    pub(crate) fn range_of(&self, location: &Location) -> Option<Range<usize>> {
        Some(
            self.offset(location.line, location.column)?
                ..self.offset(location.end_line, location.end_column)?,
        )
    }

    fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let mut offset = *self.index().line_starts.get((line as usize).checked_sub(1)?)? as usize;
        let mut characters = self.text[offset..].chars();
        let mut units = 1;
        while units < column as usize {
            let character = characters.next()?;
            units += character.len_utf16();
            offset += character.len_utf8();
        }
        Some(offset)
    }

    /// The line and the column of a byte offset.
    fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_at(offset);
        let start = self.index().line_starts[line as usize - 1];
        let units = if (offset - start) as usize <= CHECKPOINT_BYTES {
            utf16_units(&self.text.as_bytes()[start as usize..offset as usize])
        } else {
            self.units_before(offset) - self.units_before(start)
        };
        (line, 1 + units)
    }

    fn units_before(&self, offset: u32) -> u32 {
        let checkpoint = offset as usize / CHECKPOINT_BYTES;
        let rest = &self.text.as_bytes()[checkpoint * CHECKPOINT_BYTES..offset as usize];
        self.index().units_before_checkpoint[checkpoint] + utf16_units(rest)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            let later_lines = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
            let totals = bytes.chunks(CHECKPOINT_BYTES).scan(0, |total, chunk| {
                *total += utf16_units(chunk);
                Some(*total)
            });
            Index {
                line_starts: [0].into_iter().chain(later_lines).collect(),
                units_before_checkpoint: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

/// How many UTF-16 units the bytes stand for. It counts lead bytes, so the slice may start or end inside a
/// character.
fn utf16_units(utf8: &[u8]) -> u32 {
    utf8.iter().map(|&byte| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of_x(text: &str) -> (u32, u32) {
        Source::new("f", text).position(text.find('x').unwrap() as u32)
    }

    #[test]
    fn columns_count_utf16_units() {
        assert_eq!(position_of_x("é日😀x"), (1, 5));
        assert_eq!(position_of_x(&format!("a\n{}x", "日😀".repeat(3000))), (2, 9001));
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        assert_eq!(position_of_x("a\r\nb\rc\n x"), (4, 2));
        let source = Source::new("f", "a\r\nb\r");
        assert_eq!(
            [0, 1, 2, 3, 4].map(|line| source.line(line)),
            [None, Some("a"), Some("b"), Some(""), None]
        );
    }
}
