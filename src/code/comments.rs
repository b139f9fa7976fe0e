//! Tells comments and strings from code: in a whole file by its outline, and in a quoted line by that line alone.

use super::CodeFile;
use super::outline::{Span, comments_and_strings};

/// A line of the file at `path` without the comment that ends it. The lines around it are not known, as in a quote.
pub(crate) fn without_comment<'l>(path: &str, line: &'l str) -> &'l str {
    if is_whole_line_comment(line) {
        return "";
    }
    // Most lines have no mark that could start a comment, and need not be lexed.
    if !line.contains(['/', '#', '-']) {
        return line.trim_end();
    }
    let (comments, _) = comments_and_strings(path, line);
    line[..comments.first().map_or(line.len(), |comment| comment.start)].trim_end()
}

/// The inside of a block comment counts, and so does a remark that a quote has in another language's style.
fn is_whole_line_comment(line: &str) -> bool {
    let line = line.trim();
    // `* 3;` ends a product that was broken over lines.
    let is_inside_block =
        line == "*" || line.starts_with("*/") || (line.starts_with("* ") && !line.ends_with(';'));
    is_inside_block || line.starts_with("//") || line.starts_with("# ")
}

/// `spans` are in the order of the text.
fn covers(spans: &[Span], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(&offset))
}

impl CodeFile<'_> {
    pub(crate) fn is_in_comment(&self, offset: usize) -> bool {
        covers(&self.outline().comments, offset)
    }

    pub(crate) fn is_in_string(&self, offset: usize) -> bool {
        covers(&self.outline().strings, offset)
    }

    /// Whether a line has anything besides white space and comments.
    pub(crate) fn has_code_on(&self, line: usize) -> bool {
        let Some(&start) = self.line_starts().get(line - 1) else { return false };
        self.line(line)
            .char_indices()
            .any(|(at, mark)| !mark.is_whitespace() && !self.is_in_comment(start + at))
    }
}
