//! The edits that correct the line or the path in a record's field.
//!
//! All are unsafe: a trace tells what was seen, and its author should look again rather than have it agree.

use std::ops::Range;

use crate::code::{Lines, PATH_NOT_FOUND, line_fix_title, parse_line_number, path_fix_title};
use crate::report::{DraftFix, Finding, Safety};
use crate::source::{Source, Span};
use crate::trace::files::{Files, Lookup};

/// Adds its fixes to a finding about the field whose value stands at `span`.
pub(super) fn with_fixes(mut finding: Finding, source: &Source, span: Span, files: &Files) -> Finding {
    let Some(path) = finding.evidence.get("path").and_then(|path| path.as_str()) else { return finding };
    let Some(value) = source.readable().get(span.range()) else { return finding };
    let mut drafts = Vec::new();
    if finding.code == PATH_NOT_FOUND.code {
        let near = finding.evidence.get("near").and_then(|near| near.as_array());
        for near in near.into_iter().flatten().filter_map(|near| near.as_str()) {
            drafts.extend(path_fix(value, path, near));
        }
    } else if let Some(line) = finding.evidence.get("line").and_then(|line| line.as_u64()) {
        drafts.extend(line_fix(value, path, line, files));
    }
    for mut draft in drafts {
        for (range, _) in &mut draft.edits {
            *range = span.range().start + range.start..span.range().start + range.end;
        }
        finding.fixes.push(draft.locate(source));
    }
    finding
}

/// For a value such as `12`, `"12"` or `"12-15"`. The edits count from its start.
fn line_fix(value: &str, path: &str, line: u64, files: &Files) -> Option<DraftFix> {
    // Other fields have digits too, and so has an escape such as `\u2013`.
    if !value.chars().all(|mark| mark.is_ascii_digit() || "\"-– ".contains(mark)) {
        return None;
    }
    let digits_from = |from: usize| -> Option<Range<usize>> {
        let start = from + value[from..].find(|mark: char| mark.is_ascii_digit())?;
        Some(start..start + value[start..].bytes().take_while(u8::is_ascii_digit).count())
    };
    let first_span = digits_from(0)?;
    let last_span = digits_from(first_span.end);
    let first = parse_line_number(&value[first_span.clone()])?;
    let last = parse_line_number(&value[last_span.clone().unwrap_or(first_span.clone())])?;
    let Lookup::Files(found) = files.find(path) else { return None };
    let file = found.iter().find(|file| file.code.path == path)?;
    let corrected = file.code.range_from(line, Lines { first, last: last.max(first) });
    let mut edits = vec![(first_span, corrected.first.to_string())];
    if let Some(span) = last_span {
        edits.push((span, corrected.last.to_string()));
    }
    Some(DraftFix { title: line_fix_title(corrected), safety: Safety::Unsafe, edits })
}

/// For a value that is the path, or a list that has it. The edit counts from the value's start.
fn path_fix(value: &str, path: &str, near: &str) -> Option<DraftFix> {
    let as_json = |text: &str| serde_json::Value::from(text).to_string();
    let old = as_json(path);
    let start = value.find(&old)?;
    let edits = vec![(start..start + old.len(), as_json(near))];
    Some(DraftFix { title: path_fix_title(near), safety: Safety::Unsafe, edits })
}
