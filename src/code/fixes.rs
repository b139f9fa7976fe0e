//! What a wrong citation should say instead, whatever kind of input it stands in.

use super::{CodeFile, Lines};
use crate::util::wording::printable;

impl CodeFile<'_> {
    /// A range as long as the cited one that starts at `line`, cut off at the end of the file.
    pub(crate) fn range_from(&self, line: u64, cited: Lines) -> Lines {
        let last = line.saturating_add(cited.last - cited.first);
        Lines { first: line, last: last.min(self.line_count() as u64) }
    }
}

pub(crate) fn line_fix_title(corrected: Lines) -> String {
    format!("Cite {corrected}")
}

pub(crate) fn path_fix_title(corrected: &str) -> String {
    format!("Change to {}", printable(corrected))
}
