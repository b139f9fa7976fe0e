//! Quotes that are not letter for letter: code that is reformatted or abridged, and words without their markup.

use memchr::memmem;

use super::citation::RealLine;
use super::quote::{has_cut, without_gutter};
use super::{CodeFile, Extent, Lines, Placement};
use crate::util::identifier::{is_name_character, letters_and_digits};

/// How a quote compares with the code at its cited lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// It differs only in braces, layout and annotations, or leaves out what it marks with `...`.
    Same,
    /// All of it is there in order, but it leaves out code without saying so.
    Abridged,
    Different,
}

impl CodeFile<'_> {
    pub(crate) fn likeness(&self, quote: &str, cited: Lines) -> Likeness {
        /// An abridged quote may stand for this many times its own lines.
        const MAX_SHORTENING: u64 = 3;
        let quoted_lines = without_gutter(quote);
        let quoted = self.tokens(quoted_lines.iter().copied());
        let reach = cited.first.saturating_add(MAX_SHORTENING * quoted_lines.len() as u64);
        let around = Lines {
            first: cited.first.saturating_sub(2).max(1),
            last: cited.last.max(reach).saturating_add(2),
        };
        let code = self.tokens(self.cited_lines(around));
        let mut rest = code.iter();
        if quoted.is_empty() || !quoted.iter().all(|token| rest.any(|other| other == token)) {
            Likeness::Different
        } else if has_cut(quote) || code.windows(quoted.len()).any(|window| window == quoted) {
            Likeness::Same
        } else {
            Likeness::Abridged
        }
    }

    /// The names, numbers and operators of some lines, but for those of comments and annotations.
    fn tokens<'l>(&self, lines: impl Iterator<Item = &'l str>) -> Vec<&'l str> {
        let is_annotation = |line: &&str| line.starts_with('@') || line.starts_with("#[");
        let is_operator = |character: char| "=<>&|+-*/%^".contains(character);
        let mut tokens = Vec::new();
        for line in lines.map(|line| self.code_of(line).trim()).filter(|line| !is_annotation(line)) {
            let mut rest = line;
            // A `!` stays with what follows it, so that leaving it out is a change and no abridgement.
            while let Some(start) =
                rest.find(|first| first == '!' || is_name_character(first) || is_operator(first))
            {
                let token = &rest[start..];
                let body = token.trim_start_matches('!');
                let belongs: &dyn Fn(char) -> bool =
                    if body.starts_with(is_name_character) { &is_name_character } else { &is_operator };
                rest = body.trim_start_matches(belongs);
                tokens.push(&token[..token.len() - rest.len()]);
            }
        }
        tokens
    }

    /// Where quoted words are. Only letters and digits are compared, and `...` stands for any text.
    pub(crate) fn place_words(&self, quotation: &str, cited: &[Lines]) -> Placement {
        let pieces: Vec<String> = quotation
            .split('…')
            .flat_map(|part| part.split("..."))
            .map(letters)
            .filter(|piece| !piece.is_empty())
            .collect();
        let Some((first, rest)) = pieces.split_first() else { return Placement::Nowhere(None) };
        let Letters { text, line_ends } = self.derived.letters.get_or_init(|| Letters::of(self));
        let line_at = |offset: usize| line_ends.partition_point(|&end| end <= offset) + 1;
        let mut found = Vec::new();
        for start in memmem::find_iter(text.as_bytes(), first).take(100) {
            let after = |end: usize, piece: &String| {
                Some(end + memmem::find(&text.as_bytes()[end..], piece.as_bytes())? + piece.len())
            };
            let Some(end) = rest.iter().try_fold(start + first.len(), after) else { break };
            found.push(Extent { first: line_at(start), last: line_at(end - 1) });
        }
        if found.iter().any(|found| cited.iter().any(|cited| cited.cites(*found))) {
            return Placement::There;
        }
        RealLine::nearest(cited, found.iter().map(|found| found.first))
            .map_or(Placement::Nowhere(None), Placement::Moved)
    }
}

/// A whole file, as [`letters`].
pub(super) struct Letters {
    text: String,
    /// The offset in `text` at which each line ends.
    line_ends: Vec<usize>,
}

impl Letters {
    fn of(file: &CodeFile) -> Self {
        let mut text = String::new();
        let mut line_ends = Vec::with_capacity(file.line_count());
        for number in 1..=file.line_count() {
            text += &letters(file.line(number));
            line_ends.push(text.len());
        }
        Self { text, line_ends }
    }
}

/// The letters and digits of a text in lower case, without the destinations of its Markdown links.
fn letters(text: &str) -> String {
    let mut parts = text.split("](");
    let first = parts.next().unwrap_or_default();
    let after_links = parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    [first].into_iter().chain(after_links).map(letters_and_digits).collect()
}
