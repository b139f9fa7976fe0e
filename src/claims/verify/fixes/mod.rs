//! The edits that would remove a finding.

mod certainty;
mod guesses;
mod lines;
mod near_paths;
mod references;
mod renamed_links;
mod renamed_paths;
mod spelling;

use std::ops::Range;

pub(super) use self::certainty::is_line_meant;
pub(super) use self::guesses::guessed_fix;
pub(super) use self::lines::{line_fix, reconcile_shared_lines};
pub(super) use self::near_paths::path_fix;
pub(super) use self::references::References;
pub(super) use self::renamed_links::forge_rename_fix;
pub(super) use self::renamed_paths::rename_fix;
use crate::report::{DraftFix, Safety};
use crate::util::sort::Sort;

/// A stretch of the document, and the text to put in its place.
type Edit = (Range<usize>, String);

/// None if nothing would change.
fn draft(source: &str, title: String, safety: Safety, mut edits: Vec<Edit>) -> Option<DraftFix> {
    edits.retain(|(span, text)| source[span.clone()] != *text);
    if edits.is_empty() {
        return None;
    }
    edits.order_by_key(|(span, _)| span.start);
    edits.dedup();
    Some(DraftFix { title, safety, edits })
}
