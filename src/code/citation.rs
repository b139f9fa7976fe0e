//! Whether a symbol or quoted code is at the lines that are cited for it.

use super::definitions::indentation;
use super::quote::{has_cut, without_gutter};
use super::{CodeFile, Extent, Lines, is_prose};

/// How many lines off a citation may be and still be right.
const TOLERANCE: u64 = 2;

/// Where something is, compared with where it is cited.
#[derive(Clone)]
pub(crate) enum Placement {
    There,
    Moved(RealLine),
    /// For a quote, this has the first of its lines that the file lacks, if one is lacking.
    Nowhere(Option<String>),
}

/// Where something is that was cited at another line.
#[derive(Clone, Copy)]
pub(crate) struct RealLine {
    /// Of the lines that have it, the one nearest to the cited place.
    pub line: usize,
    /// No other line is as likely to be meant.
    pub is_only: bool,
}

impl RealLine {
    /// None if there are no lines.
    pub(super) fn nearest(cited: &[Lines], mut lines: impl Iterator<Item = usize>) -> Option<Self> {
        let distance = |line: usize| cited.iter().map(|cited| cited.first.abs_diff(line as u64)).min();
        let mut nearest = Self { line: lines.next()?, is_only: true };
        for line in lines {
            if line != nearest.line {
                nearest.is_only = false;
            }
            if distance(line) < distance(nearest.line) {
                nearest.line = line;
            }
        }
        Some(nearest)
    }
}

impl Lines {
    /// Whether a line is in this range, or within the tolerance of it.
    pub(crate) fn is_near(self, line: usize) -> bool {
        let line = line as u64;
        self.first <= line + TOLERANCE && line <= self.last.saturating_add(TOLERANCE)
    }

    /// Whether this range is right for a quote that was found at `found`.
    pub(super) fn cites(self, found: Extent) -> bool {
        let starts_alike = self.first.abs_diff(found.first as u64) <= TOLERANCE;
        let holds_quote = self.is_near(found.first) && self.is_near(found.last);
        let is_inside_quote = found.first as u64 <= self.first && self.last <= found.last as u64;
        starts_alike || holds_quote || is_inside_quote
    }
}

impl CodeFile<'_> {
    /// Whether the file has all of a range. That may end on the empty line which editors show after the last.
    pub(crate) fn has_lines(&self, lines: Lines) -> bool {
        let count = self.line_count() as u64;
        (1..=count).contains(&lines.first) && lines.last <= count + 1
    }

    /// A symbol is there if it is used near one of the ranges, or one of them starts inside its definition.
    pub(crate) fn place_symbol(&self, name: &str, cited: &[Lines]) -> Placement {
        let used_lines = || self.uses(name).map(|(line, ..)| line);
        if used_lines().any(|line| cited.iter().any(|cited| cited.is_near(line))) {
            return Placement::There;
        }
        let definitions = self.definitions(name);
        for &line in &definitions {
            let extent = self.extent(line);
            if cited.iter().any(|cited| (extent.first as u64..=extent.last as u64).contains(&cited.first)) {
                return Placement::There;
            }
        }
        // The least indented definitions are the likely ones: the others are fields and local names.
        let depth = |line: usize| indentation(self.line(line));
        let least_depth = definitions.iter().map(|&line| depth(line)).min();
        let outermost = definitions.into_iter().filter(|&line| Some(depth(line)) == least_depth);
        RealLine::nearest(cited, outermost)
            .or_else(|| RealLine::nearest(cited, used_lines()))
            .map_or(Placement::Nowhere(None), Placement::Moved)
    }

    pub(crate) fn place_quote(&self, quote: &str, cited: &[Lines]) -> Placement {
        self.find_quote(quote, cited).err().unwrap_or(Placement::There)
    }

    /// The lines that quoted code covers, if it starts near a range's start, lies in the range, or has the range in it.
    /// Otherwise, where it is instead.
    pub(crate) fn find_quote(&self, quote: &str, cited: &[Lines]) -> Result<Extent, Placement> {
        let quoted = without_gutter(quote);
        let is_cut = has_cut(quote);
        let best_cited = |found: &[Extent]| {
            let right = found.iter().filter(|found| cited.iter().any(|cited| cited.cites(**found)));
            right.min_by_key(|found| cited[0].first.abs_diff(found.first as u64)).copied()
        };
        let mut found = self.squeezed(true).matches(&self.pieces(&quoted, true), is_cut);
        if let Some(extent) = best_cited(&found) {
            return Ok(extent);
        }

        // People add remarks to what they quote and leave comments out, so the code alone is compared next.
        let code = self.squeezed(false);
        found.extend(code.matches(&self.pieces(&quoted, false), is_cut));
        if found.is_empty() && quoted.len() > 1 && is_cut {
            // A quote that marks one cut often has more that it does not mark, so any line may be followed by one.
            let pieces: Vec<String> = quoted.iter().flat_map(|line| self.pieces(&[line], false)).collect();
            found = code.matches(&pieces, is_cut);
        }
        if let Some(extent) = best_cited(&found) {
            return Ok(extent);
        }
        if let Some(real) = RealLine::nearest(cited, found.iter().map(|found| found.first)) {
            return Err(Placement::Moved(real));
        }
        let lacking = quoted
            .iter()
            .find(|line| self.pieces(&[line], false).iter().any(|piece| !code.text.contains(piece)));
        Err(Placement::Nowhere(lacking.map(|line| self.code_of(line).trim().to_owned())))
    }

    /// The number of the first or the last line of a quote of several, if the quote leaves out code there that can
    /// change what the line does: `return x` for `return x - 1`.
    pub(crate) fn line_quoted_in_part(&self, quote: &str, found: Extent) -> Option<usize> {
        if is_prose(self.path) {
            return None;
        }
        let [first, .., last] = without_gutter(quote)[..] else { return None };
        if let Some((part, whole)) = self.squeezed_pair(first, found.first)
            && whole.strip_suffix(&part).is_some_and(can_change_meaning)
        {
            return Some(found.first);
        }
        if let Some((part, whole)) = self.squeezed_pair(last, found.last)
            && whole.strip_prefix(&part).is_some_and(can_change_meaning)
        {
            return Some(found.last);
        }
        None
    }

    /// A quoted line and the line of the file that it was found on, both squeezed.
    /// None if the quoted one has no code, or says itself that it is cut.
    fn squeezed_pair(&self, quoted: &str, number: usize) -> Option<(String, String)> {
        let part = self.pieces(&[quoted], false).concat();
        if part.is_empty() || has_cut(quoted) {
            return None;
        }
        let line = self.line(number);
        let is_only_comment = self.code_of(line).trim().is_empty();
        Some((part, self.pieces(&[line], is_only_comment).concat()))
    }

    /// The lines of the place where a quote was found, but for those that its `...` stand for.
    pub(crate) fn quoted_lines(&self, quote: &str, found: Extent) -> Vec<usize> {
        let pieces = self.pieces(&without_gutter(quote), false);
        let is_quoted = |line: &usize| {
            let own = self.pieces(&[self.line(*line)], false);
            pieces.len() == 1
                || (!own.is_empty() && own.iter().all(|own| pieces.iter().any(|piece| piece.contains(own))))
        };
        // Blank lines at the ends of a quote are quoted too, although they are not compared.
        let is_blank = |line: &&str| line.trim().is_empty();
        let is_blank_in_file = |line: &usize| is_blank(&self.line(*line));
        let blank_before = quote.lines().take_while(is_blank).count();
        let blank_after = quote.lines().rev().take_while(is_blank).count();
        let mut lines: Vec<usize> =
            (1..found.first).rev().take(blank_before).take_while(is_blank_in_file).collect();
        lines.reverse();
        lines.extend((found.first..=found.last).filter(is_quoted));
        lines.extend((found.last + 1..=self.line_count()).take(blank_after).take_while(is_blank_in_file));
        lines
    }
}

/// Whether squeezed code that a quote leaves out is more than brackets and words such as `pub`.
fn can_change_meaning(left_out: &str) -> bool {
    const MODIFIERS: &[&str] =
        &["pub", "crate", "export", "default", "async", "public", "private", "protected", "static", "else"];
    let mut rest = left_out.to_owned();
    for word in MODIFIERS {
        rest = rest.replace(word, "");
    }
    rest.contains(|mark| !"(){}[]:\\".contains(mark))
}
