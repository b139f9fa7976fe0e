//! JSON lines.

use std::borrow::Cow;

use super::fields::{Fields, Survey};
use super::lines::{Line, MAX_LINE_BYTES};
use super::{Damage, Entry, Read};
use crate::source::{Scanned, scan_object};
use crate::util::wording::quoted;

pub(in crate::fsm::replay) struct JsonLines {
    fields: Fields<String>,
    ignores_text: bool,
    /// Buffers that are used again for each line.
    path: String,
    mended: String,
}

/// Whether some line is an object with a field. A program may print other lines before its first.
pub(super) fn is_json(sample: &[Line]) -> bool {
    let mut lines = sample.iter().map(|line| line.bytes.trim_ascii()).filter(|line| !line.is_empty());
    let is_object = |line: &[u8]| {
        let mut has_field = false;
        let text = String::from_utf8_lossy(line);
        scan_object(&text, &mut String::new(), &mut |_, _| has_field = true).is_ok() && has_field
    };
    lines.next().is_some_and(|first| first.starts_with(b"{")) || lines.any(is_object)
}

pub(super) fn survey(sample: &[Line], survey: &mut Survey) {
    for line in sample {
        let text = String::from_utf8_lossy(line.bytes);
        // A damaged line is reported when it is replayed, and the fields before the damage still count here.
        let _ = scan_object(text.trim(), &mut String::new(), &mut |name, value| match value {
            Scanned::Text(text) => survey.add(name, text.as_bytes()),
            Scanned::Null => survey.add(name, b""),
            Scanned::Nested => {}
        });
    }
}

impl JsonLines {
    pub(super) fn new(fields: Fields<String>, ignores_text: bool) -> Self {
        Self { fields, ignores_text, path: String::new(), mended: String::new() }
    }

    pub(super) fn read<'a>(&'a mut self, line: Line<'a>) -> Read<'a> {
        let damaged = |cause| Read::Damaged(Damage { line: line.number, cause });
        if line.bytes.len() > MAX_LINE_BYTES {
            return Read::Damaged(Damage::too_long(line.number));
        }
        let (text, is_mended) = match str::from_utf8(line.bytes) {
            Ok(text) => (text.trim(), false),
            Err(_) => {
                self.mended = String::from_utf8_lossy(line.bytes).into_owned();
                (self.mended.trim(), true)
            }
        };
        if text.is_empty() || line.is_blank() {
            return Read::Nothing;
        }
        if !text.starts_with('{') {
            return if self.ignores_text { Read::Text } else { damaged("it is no JSON object".to_owned()) };
        }
        let mut values: Fields<Cow<[u8]>> = Fields::default();
        let mut unusable = None;
        let scanned = scan_object(text, &mut self.path, &mut |name, value| {
            let Some(role) = self.fields.iter().position(|field| field.as_deref() == Some(name)) else {
                return;
            };
            let problem = match value {
                _ if values[role].is_some() => "appears twice",
                Scanned::Nested => "is an object or a list",
                // Two ids that differ only in such bytes would be taken for one.
                Scanned::Text(text) if is_mended && text.contains(char::REPLACEMENT_CHARACTER) => {
                    "is not UTF-8"
                }
                Scanned::Text(text) => return values[role] = as_bytes(text),
                Scanned::Null => return,
            };
            unusable = Some(format!("its field {} {problem}", quoted(name)));
        });
        match (scanned, unusable) {
            (Err(_), _) if !line.has_end => Read::Damaged(Damage::cut_short(line.number)),
            (Err(error), _) => damaged(error.message),
            (Ok(()), Some(cause)) => damaged(cause),
            (Ok(()), None) => Read::Entry(Entry { line: line.number, values, may_be_cut: None }),
        }
    }
}

/// An empty string is no value.
fn as_bytes(text: Cow<'_, str>) -> Option<Cow<'_, [u8]>> {
    match text {
        _ if text.is_empty() => None,
        Cow::Borrowed(text) => Some(text.as_bytes().into()),
        Cow::Owned(text) => Some(text.into_bytes().into()),
    }
}
