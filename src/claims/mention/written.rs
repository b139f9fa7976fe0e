//! Where a document writes a path and its line numbers, so that a fix can replace exactly those.

use std::ops::Range;

use super::lines::split_ranges;
use super::path::split_place;

/// A stretch of the document that has a mention's path, its lines, or both.
#[derive(Clone)]
pub(in crate::claims) struct Written {
    pub syntax: Syntax,
    /// With the backticks or the `<code>` tags, if it has any.
    pub span: Range<usize>,
}

/// What a stretch has in it, and so what may be written in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Syntax {
    /// A path in running text, perhaps with lines: db.ts:40.
    Prose,
    /// The same in a code span.
    CodeSpan,
    /// The same where nothing can be quoted: in a drawn tree, a command, or a code block's opening line or comment.
    Bare,
    /// The destination of a link: `../db.ts#L40`.
    Destination,
    /// Lines without a path: `40-52`, `L40`.
    Lines,
    /// The end of the range that the stretch before it starts: the 9 of "lines 3 to 9".
    RangeEnd,
}

/// The digits of a cited line, or of both ends of a cited range.
pub(in crate::claims) struct WrittenRange {
    pub first: Range<usize>,
    pub last: Option<Range<usize>>,
}

impl Written {
    /// The first occurrence of a text within a part of the document. None if it is escaped there.
    pub(in crate::claims) fn find(
        syntax: Syntax,
        source: &str,
        within: &Range<usize>,
        text: &str,
    ) -> Option<Self> {
        let start = within.start + source.get(within.clone())?.find(text)?;
        Some(Self { syntax, span: start..start + text.len() })
    }

    /// Its text without the marks of a code span. None if it goes over several lines, which may each have the marks
    /// of a block quote before them.
    pub(in crate::claims) fn text<'s>(&self, source: &'s str) -> Option<&'s str> {
        let text = source.get(self.span.clone())?;
        if text.contains(['\n', '\r']) {
            return None;
        }
        let inner = match text.strip_prefix("<code>") {
            Some(rest) => rest.trim_end_matches("</code>"),
            None => text.trim_matches('`'),
        };
        Some(inner.trim())
    }

    /// Its path, as a part of `source`.
    pub(in crate::claims) fn path<'s>(&self, source: &'s str) -> Option<&'s str> {
        match self.syntax {
            Syntax::Lines | Syntax::RangeEnd => None,
            _ => Some(split_place(self.text(source)?, self.syntax).path),
        }
    }

    /// The part of it that has the lines, as a part of `source`.
    fn lines<'s>(&self, source: &'s str) -> Option<&'s str> {
        let text = self.text(source)?;
        match self.syntax {
            Syntax::Lines | Syntax::RangeEnd => Some(text.trim_start_matches([':', '#'])),
            _ => Some(split_place(text, self.syntax).place.trim_end_matches(':')),
        }
    }
}

/// Every range that the stretches of one mention have. A link can have the same one twice.
pub(in crate::claims) fn written_ranges(source: &str, all: &[Written]) -> Vec<WrittenRange> {
    let mut ranges: Vec<WrittenRange> = Vec::new();
    for written in all {
        let Some(found) = written.lines(source).and_then(split_ranges) else { continue };
        if written.syntax == Syntax::RangeEnd {
            if let (Some(open), Some(&(first, last))) = (ranges.last_mut(), found.first()) {
                open.last = Some(span_in(source, last.unwrap_or(first)));
            }
            continue;
        }
        for (first, last) in found {
            ranges.push(WrittenRange {
                first: span_in(source, first),
                last: last.map(|last| span_in(source, last)),
            });
        }
    }
    ranges
}

/// Where a slice of `source` lies in it.
pub(in crate::claims) fn span_in(source: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - source.as_ptr().addr();
    start..start + slice.len()
}
