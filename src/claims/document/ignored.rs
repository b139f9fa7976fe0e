//! What a document asks to have passed over, with comments such as `<!-- groundcheck: ignore -->`.

use std::ops::Range;

use super::CodeBlock;

#[derive(Default)]
pub(in crate::claims) struct Ignored {
    /// What each `ignore` covers. Claims there are listed as unchecked.
    lines: Vec<Range<usize>>,
    /// What is between `ignore-start` and `ignore-end`. Claims there are not listed.
    sections: Vec<Range<usize>>,
    open_section: Option<usize>,
}

impl Ignored {
    pub(in crate::claims) fn covers(&self, offset: usize) -> bool {
        is_within(&self.lines, offset) || self.is_in_section(offset)
    }

    pub(in crate::claims) fn is_in_section(&self, offset: usize) -> bool {
        is_within(&self.sections, offset)
    }

    pub(super) fn read_comment(&mut self, source: &str, comment: Range<usize>) {
        let Some((_, rest)) = source[comment.clone()].split_once("groundcheck:") else { return };
        match rest.split("-->").next().and_then(|words| words.split_whitespace().next()) {
            Some("ignore") => self.lines.push(covered_lines(source, comment)),
            Some("ignore-start") => _ = self.open_section.get_or_insert(comment.start),
            Some("ignore-end") => {
                if let Some(start) = self.open_section.take() {
                    self.sections.push(start..comment.end);
                }
            }
            _ => {}
        }
    }

    pub(super) fn finish(&mut self, source: &str, code_blocks: &[CodeBlock]) {
        // A comment above a code block covers all of it.
        for lines in &mut self.lines {
            let next = code_blocks.get(code_blocks.partition_point(|block| block.span.start < lines.start));
            if let Some(block) = next.filter(|block| block.span.start < lines.end) {
                lines.end = lines.end.max(block.span.end);
            }
        }
        // A section that is never ended may be a slip, so its claims are at least listed as unchecked.
        if let Some(start) = self.open_section {
            self.lines.retain(|lines| lines.start < start);
            self.lines.push(start..source.len());
        }
    }
}

/// The comment's own line, and the next one too if the comment stands alone.
fn covered_lines(source: &str, comment: Range<usize>) -> Range<usize> {
    let line_length = |text: &str| text.find(['\n', '\r']).unwrap_or(text.len());
    let (before, after) = (&source[..comment.start], &source[comment.end..]);
    let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let ends_line = source[comment].ends_with('\n') || after[..line_length(after)].trim().is_empty();
    let is_alone = ends_line && !before[line_start..].contains(char::is_alphanumeric);
    let last_line = if is_alone { after.trim_start() } else { after };
    line_start..source.len() - last_line.len() + line_length(last_line)
}

/// The ranges are in order.
fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= offset));
    next.is_some_and(|range| range.start <= offset)
}
