//! Source code as text: its lines, its definitions, and whether a citation of it is right.
//!
//! No language is parsed. The rules go by keywords, brackets and indentation, and lean towards "it is there".

mod citation;
mod definitions;
mod exports;
mod findings;
mod fixes;
mod literal;
mod signature;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;

pub(crate) use citation::Placement;
pub(crate) use exports::exported_symbols;
pub(crate) use findings::{CITATION_NOT_FOUND, CODES, LINE_OUT_OF_RANGE, PATH_NOT_FOUND, path_not_found};
pub(crate) use fixes::{line_fix_title, path_fix_title};
pub(crate) use literal::Literal;
pub(crate) use signature::{Parameter, parameters};

use crate::source::Source;
use crate::util::identifier::whole_names;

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

/// Lines that an input cites, counted from 1, with both ends included. No file need have them.
///
/// The numbers are not `usize`, which has 32 bits in WebAssembly: every host must read a citation alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lines {
    pub first: u64,
    pub last: u64,
}

impl Lines {
    /// All lines of any file.
    pub(crate) const ALL: Self = Self { first: 1, last: u64::MAX };

    /// Whether a line of a file is among them.
    pub(crate) fn contains(self, line: usize) -> bool {
        (self.first..=self.last).contains(&(line as u64))
    }
}

/// Reads a line number that has only digits. One that is too large becomes `u64::MAX`, which no file has either.
pub(crate) fn parse_line_number(digits: &str) -> Option<u64> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(digits.parse().unwrap_or(u64::MAX))
}

/// Lines that a file has, counted from 1, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub first: usize,
    pub last: usize,
}

impl fmt::Display for Lines {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(formatter, "line {}", self.first)?;
        } else {
            write!(formatter, "lines {}-{}", self.first, self.last)?;
        }
        // The input may have a larger number, which `parse_line_number` could not keep.
        if self.last == u64::MAX {
            formatter.write_str(" or later")?;
        }
        Ok(())
    }
}

/// A file whose content is at hand.
pub(crate) struct CodeFile<'a> {
    pub path: &'a str,
    pub text: Cow<'a, str>,
    starts: OnceCell<Vec<usize>>,
    /// Without comments, and with them.
    squeezed: [OnceCell<citation::Squeezed>; 2],
}

impl<'a> CodeFile<'a> {
    pub(crate) fn new(path: &'a str, bytes: &'a [u8]) -> Self {
        let text = Source::lossy(bytes);
        let has_only_cr = memchr::memchr(b'\n', text.as_bytes()).is_none() && text.contains('\r');
        Self {
            path,
            text: if has_only_cr { text.replace('\r', "\n").into() } else { text },
            starts: OnceCell::new(),
            squeezed: Default::default(),
        }
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
            [0].into_iter().chain(later).filter(|&start| start < self.text.len()).collect()
        })
    }

    /// A last line counts whether or not it is ended.
    pub(crate) fn line_count(&self) -> usize {
        self.starts().len()
    }

    /// Without its end. Empty if there is no such line.
    pub(crate) fn line(&self, number: usize) -> &str {
        let Some(&start) = self.starts().get(number.wrapping_sub(1)) else { return "" };
        self.text[start..self.starts().get(number).copied().unwrap_or(self.text.len())]
            .trim_end_matches(['\r', '\n'])
    }

    /// The text of the cited lines, as far as the file has them.
    pub(crate) fn cited_lines(&self, cited: Lines) -> impl Iterator<Item = &str> {
        let last = cited.last.min(self.line_count() as u64);
        // No number is above the line count, so the cast loses nothing.
        (cited.first..=last).map(|number| self.line(number as usize))
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.starts().partition_point(|&start| start <= offset)
    }

    /// The text from the start of a line on.
    fn onwards(&self, line: usize) -> &str {
        &self.text[self.starts().get(line - 1).copied().unwrap_or(self.text.len())..]
    }

    /// Each line on which a name stands whole, with the text before and after it there.
    pub(crate) fn uses<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str, &'s str)> {
        /// Enough for any declaration, and keeps a minified file from costing its square.
        const REACH: usize = 300;
        whole_names(&self.text, name).map(|at| {
            let (number, text) = (self.line_at(at), &*self.text);
            let (start, end) = (self.starts()[number - 1], at + name.len());
            let line_end = (start + self.line(number).len()).max(end);
            (
                number,
                &text[text.floor_char_boundary(start.max(at.saturating_sub(REACH)))..at],
                &text[end..text.floor_char_boundary(line_end.min(end + REACH))],
            )
        })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        whole_names(&self.text, name).next().is_some()
    }
}

/// A line without the comment that ends it. A mark inside a string is none.
pub(crate) fn without_comment(line: &str) -> &str {
    before_comment(line, true)
}

/// In Python, `//` divides.
fn before_comment(line: &str, has_slashes: bool) -> &str {
    let (bytes, mut quote, mut at) = (line.as_bytes(), None, 0);
    while let Some(&byte) = bytes.get(at) {
        let is_apart = at == 0 || matches!(bytes[at - 1], b' ' | b'\t' | b';');
        match (quote, byte, bytes.get(at + 1)) {
            (Some(_), b'\\', _) => at += 1,
            (Some(open), ..) if open == byte => quote = None,
            // A lone apostrophe is a lifetime.
            (None, b'"' | b'\'' | b'`', _)
                if bytes[at + 1..].iter().take(200).any(|&other| other == byte) =>
            {
                quote = Some(byte)
            }
            (None, b'/', Some(b'/' | b'*')) if is_apart && has_slashes => return line[..at].trim_end(),
            (None, b'#', None | Some(b' ')) if is_apart => return line[..at].trim_end(),
            _ => {}
        }
        at += 1;
    }
    line.trim_end()
}

pub(crate) fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "markdown" | "mdx" | "rst" | "txt")
}
