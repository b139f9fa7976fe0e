//! Applies a report's fixes to its document.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::report::{Finding, Fix, Kind, Report, Safety};
use crate::source::Source;

/// A document after one round of fixes.
pub struct Fixed {
    /// With the line ends that it had.
    pub text: String,
    /// How many fixes were applied.
    pub count: u64,
}

/// The fix that `--fix` would choose for a finding of a report.
///
/// Only documents are fixed. A trace or a record tells what was seen, and must not be made to agree afterwards.
pub fn fix_to_apply<'f>(finding: &'f Finding, report: &Report) -> Option<&'f Fix> {
    if report.kind == Kind::Claims { finding.fixes.first() } else { None }
}

/// `checked` is the text that the report is about. None if there is nothing to apply.
///
/// A fix that overlaps an earlier one is left for the next round, after the document has been checked again.
pub fn apply_fixes(report: &Report, checked: &Source, allows_unsafe: bool) -> Option<Fixed> {
    let text = checked.text().ok()?;
    let fixes = report.findings.iter().filter_map(|finding| fix_to_apply(finding, report));
    let mut edits = Edits::default();
    let mut count = 0;
    for fix in fixes.filter(|fix| allows_unsafe || fix.safety == Safety::Safe) {
        if edits.add_whole(fix, checked) {
            count += 1;
        }
    }
    if count == 0 {
        return None;
    }
    Some(Fixed { text: edits.apply_to(text), count })
}

/// Replacements that do not overlap: by where each starts, its end and its new text.
#[derive(Default)]
struct Edits<'f>(BTreeMap<usize, (usize, &'f str)>);

impl<'f> Edits<'f> {
    /// Adds all of a fix's edits, or none.
    fn add_whole(&mut self, fix: &'f Fix, source: &Source) -> bool {
        let mut ranges = Vec::new();
        for edit in &fix.edits {
            match source.range_of(&edit.location) {
                Some(range) if edit.location.file == source.name() && !self.touches(&range) => {
                    ranges.push(range)
                }
                _ => return false,
            }
        }
        for (range, edit) in ranges.into_iter().zip(&fix.edits) {
            self.0.insert(range.start, (range.end, &edit.new_text));
        }
        true
    }

    fn touches(&self, range: &Range<usize>) -> bool {
        self.0.range(..=range.end).next_back().is_some_and(|(_, (end, _))| *end >= range.start)
    }

    fn apply_to(&self, text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut copied = 0;
        for (&start, &(end, new_text)) in &self.0 {
            edited += &text[copied..start];
            edited += new_text;
            copied = end;
        }
        edited + &text[copied..]
    }
}

/// `new_text` in the encoding of `old_bytes`, and with their byte order mark. `old_text` is what they decode to.
pub fn encode_like(old_bytes: &[u8], old_text: &str, new_text: &str) -> Vec<u8> {
    let units = || [0xfeff].into_iter().chain(new_text.encode_utf16());
    match old_bytes {
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        _ => [&old_bytes[..old_bytes.len() - old_text.len()], new_text.as_bytes()].concat(),
    }
}
