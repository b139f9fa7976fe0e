//! Source code: its lines, its outline, and whether a citation of it is right.

mod citation;
mod comments;
mod definitions;
mod derived;
mod findings;
mod fixes;
mod lines;
mod literal;
mod loose_quote;
pub(crate) mod outline;
mod quote;
mod signature;
mod test_cases;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use citation::Placement;
pub(crate) use comments::without_comment;
pub(crate) use derived::Derived;
pub(crate) use findings::{CITATION_NOT_FOUND, CODES, LINE_OUT_OF_RANGE, PATH_NOT_FOUND, path_not_found};
pub(crate) use fixes::{line_fix_title, path_fix_title};
pub(crate) use lines::{Extent, Lines, parse_line_number};
pub(crate) use literal::{Assignment, Literal};
pub(crate) use loose_quote::Likeness;
pub(crate) use signature::{Parameter, parameters};

use self::outline::FileOutline;
use crate::source::Source;

const SOURCE_EXTENSIONS: &[&str] = &[
    "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "py", "pyi", "rs", "go", "java", "kt", "kts", "cs",
    "c", "h", "cc", "cpp", "cxx", "hpp", "rb", "php", "swift", "scala", "dart", "ex", "exs", "erl", "hs",
    "lua", "zig", "vue", "svelte", "astro", "sh", "bash", "ps1", "ml", "clj", "jl",
];

/// What follows the last dot of a path's last part.
pub(crate) fn extension(path: &str) -> &str {
    let name = &path[path.rfind('/').map_or(0, |slash| slash + 1)..];
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn is_source(path: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&extension(path))
}

pub(crate) fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "markdown" | "mdx" | "rst" | "txt")
}

/// A file whose content has been read. What is derived from its text is computed when it is first needed.
pub(crate) struct CodeFile<'a> {
    pub path: &'a str,
    pub text: Cow<'a, str>,
    derived: Arc<Derived>,
}

impl<'a> CodeFile<'a> {
    pub(crate) fn new(path: &'a str, bytes: &'a [u8]) -> Self {
        Self::sharing(path, bytes, Arc::default())
    }

    /// `derived` is new, or was used only with the same path and bytes.
    pub(crate) fn sharing(path: &'a str, bytes: &'a [u8], derived: Arc<Derived>) -> Self {
        let text = Source::lossy(bytes);
        let has_only_cr = memchr::memchr(b'\n', text.as_bytes()).is_none() && text.contains('\r');
        Self { path, text: if has_only_cr { text.replace('\r', "\n").into() } else { text }, derived }
    }

    pub(crate) fn outline(&self) -> &FileOutline {
        self.derived.outline.get_or_init(|| FileOutline::cached(self.path, &self.text))
    }

    /// The byte at which each line starts.
    fn line_starts(&self) -> &[usize] {
        self.derived.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
            [0].into_iter().chain(later).filter(|&start| start < self.text.len()).collect()
        })
    }

    /// The last line counts whether or not a line break follows it.
    pub(crate) fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The text of a line, counted from 1, without its line break. Empty if there is no such line.
    pub(crate) fn line(&self, number: usize) -> &str {
        let Some(&start) = self.line_starts().get(number.wrapping_sub(1)) else { return "" };
        self.text[start..self.line_starts().get(number).copied().unwrap_or(self.text.len())]
            .trim_end_matches(['\r', '\n'])
    }

    /// The text of the cited lines, as far as the file has them.
    pub(crate) fn cited_lines(&self, cited: Lines) -> impl Iterator<Item = &str> {
        let last = cited.last.min(self.line_count() as u64);
        // No number is above the line count, so the cast loses nothing.
        (cited.first..=last).map(|number| self.line(number as usize))
    }

    /// The number of the line that a byte is on.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Each use of a name as a whole word: its line, and the text before and after it on that line.
    pub(crate) fn uses<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str, &'s str)> {
        self.offsets_of(name).map(|at| self.use_at(at, name))
    }

    /// The same uses, but for those in comments.
    pub(crate) fn uses_in_code<'s>(
        &'s self,
        name: &'s str,
    ) -> impl Iterator<Item = (usize, &'s str, &'s str)> {
        self.offsets_in_code(name).map(|at| self.use_at(at, name))
    }

    fn offsets_in_code<'s>(&'s self, name: &'s str) -> impl Iterator<Item = usize> {
        self.offsets_of(name).filter(|&at| !self.is_in_comment(at))
    }

    fn use_at(&self, at: usize, name: &str) -> (usize, &str, &str) {
        /// The text on either side is cut to this. That is enough for any declaration, and without a limit the one
        /// line of a minified file would be scanned once for each use.
        const MAX_CONTEXT_BYTES: usize = 300;
        let text = &*self.text;
        let number = self.line_at(at);
        let name_end = at + name.len();
        let line_start = self.line_starts()[number - 1];
        let line_end = (line_start + self.line(number).len()).max(name_end);
        let from = text.floor_char_boundary(line_start.max(at.saturating_sub(MAX_CONTEXT_BYTES)));
        let to = text.floor_char_boundary(line_end.min(name_end + MAX_CONTEXT_BYTES));
        (number, &text[from..at], &text[name_end..to])
    }

    /// Whether a name occurs as a whole word, even if only in a comment or a string.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.offsets_of(name).next().is_some()
    }
}
