//! Whether a symbol or quoted code is at the lines that are cited for it.

use memchr::memmem;

use super::definitions::{indentation, is_comment};
use super::{CodeFile, Extent, Lines, before_comment, extension, is_prose, parse_line_number};
use crate::util::identifier::is_name_character;

/// How far off a citation may be.
const TOLERANCE: u64 = 2;
const MAX_MATCHES: usize = 1000;

pub(crate) enum Placement {
    There,
    Moved(RealLine),
    /// For a quote, the first of its lines that the file lacks, if one is lacking.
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

impl Lines {
    fn is_near(self, line: usize) -> bool {
        let line = line as u64;
        self.first <= line + TOLERANCE && line <= self.last.saturating_add(TOLERANCE)
    }

    fn nearest(cited: &[Self], mut lines: impl Iterator<Item = usize>) -> Option<RealLine> {
        let distance = |line: usize| cited.iter().map(|cited| cited.first.abs_diff(line as u64)).min();
        let mut nearest = RealLine { line: lines.next()?, is_only: true };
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

impl CodeFile<'_> {
    /// The range may end on the empty line that editors show after the last.
    pub(crate) fn has_lines(&self, lines: Lines) -> bool {
        let count = self.line_count() as u64;
        (1..=count).contains(&lines.first) && lines.last <= count + 1
    }

    /// A symbol is there if it is used near one of the ranges, or one starts inside its definition.
    pub(crate) fn place_symbol(&self, name: &str, cited: &[Lines]) -> Placement {
        let definitions = self.definitions(name);
        let starts_inside = |&line: &usize| {
            let extent = self.extent(line);
            cited.iter().any(|cited| (extent.first as u64..=extent.last as u64).contains(&cited.first))
        };
        let used = || self.uses(name).map(|(line, ..)| line);
        if used().any(|line| cited.iter().any(|cited| cited.is_near(line)))
            || definitions.iter().any(starts_inside)
        {
            return Placement::There;
        }
        // A definition further left is the more likely one: the others are fields and local names.
        let depth = |line: &usize| indentation(self.line(*line));
        let outermost =
            definitions.iter().filter(|line| Some(depth(line)) == definitions.iter().map(depth).min());
        Lines::nearest(cited, outermost.copied())
            .or_else(|| Lines::nearest(cited, used()))
            .map_or(Placement::Nowhere(None), Placement::Moved)
    }

    pub(crate) fn place_quote(&self, quote: &str, cited: &[Lines]) -> Placement {
        self.find_quote(quote, cited).err().unwrap_or(Placement::There)
    }

    /// Quoted code is there if it starts near a range's start, lies in the range, or has the range in it.
    pub(crate) fn find_quote(&self, quote: &str, cited: &[Lines]) -> Result<Extent, Placement> {
        let quoted = without_gutter(quote);
        let is_cut = has_cut(quote);
        let mut found: Vec<Extent> = Vec::new();
        // People add remarks to what they quote, and leave comments out.
        for keeps_comments in [true, false] {
            let file =
                self.squeezed[usize::from(keeps_comments)].get_or_init(|| Squeezed::of(self, keeps_comments));
            found.extend(file.matches(&self.pieces(&quoted, keeps_comments), is_cut));
            // A quote that marks one cut has often more.
            if !keeps_comments && found.is_empty() && quoted.len() > 1 && is_cut {
                found.extend(file.matches(
                    &quoted.iter().flat_map(|line| self.pieces(&[line], false)).collect::<Vec<_>>(),
                    is_cut,
                ));
            }
            let is_at = |found: &Extent, cited: &Lines| {
                let (first, last) = (found.first as u64, found.last as u64);
                first.abs_diff(cited.first) <= TOLERANCE
                    || (cited.is_near(found.first) && cited.is_near(found.last))
                    || (first <= cited.first && cited.last <= last)
            };
            let there = found.iter().filter(|found| cited.iter().any(|cited| is_at(found, cited)));
            if let Some(found) = there.min_by_key(|found| cited[0].first.abs_diff(found.first as u64)) {
                return Ok(*found);
            }
            if !keeps_comments && found.is_empty() {
                let lacking = quoted
                    .iter()
                    .find(|line| self.pieces(&[line], false).iter().any(|piece| !file.text.contains(piece)));
                return Err(Placement::Nowhere(lacking.map(|line| self.code_of(line).trim().to_owned())));
            }
        }
        Err(Lines::nearest(cited, found.iter().map(|found| found.first))
            .map_or(Placement::Nowhere(None), Placement::Moved))
    }

    /// The first or the last line of a quote of several, if it leaves out code that can change what the line does:
    /// `return x` for `return x - 1`.
    pub(crate) fn line_quoted_in_part(&self, quote: &str, found: Extent) -> Option<usize> {
        const MODIFIERS: &[&str] = &[
            "pub", "crate", "export", "default", "async", "public", "private", "protected", "static", "else",
        ];
        let quoted = without_gutter(quote);
        let [first, .., last] = quoted[..] else { return None };
        let squeezed = |line: &str, keeps_comments| self.pieces(&[line], keeps_comments).concat();
        let matters = |left_out: &str| {
            let rest = MODIFIERS.iter().fold(left_out.to_owned(), |rest, word| rest.replace(word, ""));
            rest.contains(|mark| !"(){}[]:\\".contains(mark))
        };
        type Strip = for<'l> fn(&'l str, &str) -> Option<&'l str>;
        let ends: [(_, _, Strip); 2] = [
            (first, found.first, |own, part| own.strip_suffix(part)),
            (last, found.last, |own, part| own.strip_prefix(part)),
        ];
        let is_in_part = |(line, number, strip): &(&str, usize, Strip)| {
            let (part, own) = (squeezed(line, false), self.line(*number));
            let own = squeezed(own, self.code_of(own).trim().is_empty());
            !part.is_empty() && !has_cut(line) && strip(&own, &part).is_some_and(matters)
        };
        ends.into_iter().find(is_in_part).map(|(_, number, _)| number).filter(|_| !is_prose(self.path))
    }

    /// The lines of the place where a quote was found, but for those that its `...` stand for.
    pub(crate) fn quoted_lines(&self, quote: &str, found: Extent) -> Vec<usize> {
        let parts = self.pieces(&without_gutter(quote), false);
        let is_quoted = |line: &usize| {
            let own = self.pieces(&[self.line(*line)], false);
            parts.len() == 1
                || (!own.is_empty() && own.iter().all(|own| parts.iter().any(|part| part.contains(own))))
        };
        // Blank lines at the ends of a quote are quoted too, although they are not compared.
        let is_blank = |line: &&str| line.trim().is_empty();
        let before = (1..found.first).rev().take(quote.lines().take_while(is_blank).count());
        let after =
            (found.last + 1..=self.line_count()).take(quote.lines().rev().take_while(is_blank).count());
        let mut lines: Vec<usize> = before.take_while(|line| is_blank(&self.line(*line))).collect();
        lines.reverse();
        lines.extend(
            (found.first..=found.last)
                .filter(is_quoted)
                .chain(after.take_while(|line| is_blank(&self.line(*line)))),
        );
        lines
    }
}

impl CodeFile<'_> {
    /// A line of this file's language without its comment.
    fn code_of<'l>(&self, line: &'l str) -> &'l str {
        if is_prose(self.path) {
            line.trim_end()
        } else if is_comment(line) && !is_product(line) {
            ""
        } else {
            before_comment(line, !matches!(extension(self.path), "py" | "pyi"))
        }
    }

    /// Adds a line without what a formatter or a remark can change.
    fn squeeze(&self, line: &str, keeps_comments: bool, into: &mut String, mut note_gap: impl FnMut(usize)) {
        let code = if keeps_comments { line } else { self.code_of(line) };
        let parts = code.split(|character: char| character.is_whitespace() || matches!(character, ',' | ';'));
        for part in parts.filter(|part| !part.is_empty()) {
            if part.starts_with(is_name_character) && into.ends_with(is_name_character) {
                note_gap(into.len());
            }
            into.extend(part.chars().map(|character| if character == '\'' { '"' } else { character }));
        }
    }

    /// The stretches of a quote between its `...`.
    fn pieces(&self, lines: &[&str], keeps_comments: bool) -> Vec<String> {
        let mut text = String::new();
        for line in lines {
            let remark = &line[self.code_of(line).len()..];
            if has_cut(remark) {
                self.squeeze(line, false, &mut text, drop);
                text += "...";
            } else {
                self.squeeze(line.split('←').next().unwrap_or(line), keeps_comments, &mut text, drop);
            }
        }
        text.split('…')
            .flat_map(|part| part.split("..."))
            .filter(|piece| !piece.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

fn has_cut(text: &str) -> bool {
    text.contains("...") || text.contains('…')
}

/// `* 3;` ends a product that was broken over lines, and is not the middle of a comment.
fn is_product(line: &str) -> bool {
    line.trim_start().starts_with("* ") && line.trim_end().ends_with(';')
}

/// Without the line numbers that a tool put before each line, if all lines have one and they rise.
fn without_gutter(quote: &str) -> Vec<&str> {
    let lines = || quote.lines().filter(|line| !line.trim().is_empty());
    fn split(line: &str) -> Option<(u64, &str)> {
        let line = line.trim_start_matches([' ', '\t', '>', 'L']);
        let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let number = parse_line_number(&line[..line.len() - rest.len()])?;
        let code = rest
            .trim_start_matches(' ')
            .strip_prefix([':', '|', '│', '→', '\t'])
            .or(rest.strip_prefix([' ', '-']));
        Some((number, code.or(rest.is_empty().then_some(""))?))
    }
    let is_gap = |line: &str| matches!(line.trim(), "..." | "…");
    let numbers: Option<Vec<u64>> =
        lines().filter(|line| !is_gap(line)).map(|line| Some(split(line)?.0)).collect();
    let has_gutter = numbers.is_some_and(|numbers| numbers.is_sorted_by(|one, next| one < next));
    lines().map(|line| split(line).filter(|_| has_gutter).map_or(line, |(_, code)| code)).collect()
}

pub(super) struct Squeezed {
    text: String,
    /// Where each line ends in it.
    ends: Vec<usize>,
    /// Where white space was taken out between two names, in order.
    gaps: Vec<usize>,
}

impl Squeezed {
    fn of(file: &CodeFile, keeps_comments: bool) -> Self {
        let (mut text, mut gaps) = (String::with_capacity(file.text.len()), Vec::new());
        let ends = (1..=file.line_count()).map(|number| {
            file.squeeze(file.line(number), keeps_comments, &mut text, |gap| gaps.push(gap));
            text.len()
        });
        Self { ends: ends.collect(), text, gaps }
    }

    /// Each place at which the pieces stand in their order. Unless the quote is cut, `n > 1` is not found in `n > 10`.
    fn matches(&self, pieces: &[String], is_cut: bool) -> Vec<Extent> {
        let Some((first, rest)) = pieces.split_first() else { return Vec::new() };
        let (text, line_at) =
            (self.text.as_bytes(), |offset| self.ends.partition_point(|&end| end <= offset) + 1);
        let place = |start: usize| {
            let end = rest.iter().try_fold(start + first.len(), |at, piece| {
                Some(at + memmem::find(&text[at..], piece.as_bytes())? + piece.len())
            })?;
            let is_whole = is_cut || !(self.is_inside_name(start) || self.is_inside_name(end));
            Some(is_whole.then(|| Extent { first: line_at(start), last: line_at(end - 1) }))
        };
        memmem::find_iter(text, first).take(MAX_MATCHES).map_while(place).flatten().collect()
    }

    fn is_inside_name(&self, at: usize) -> bool {
        self.text[..at].ends_with(is_name_character)
            && self.text[at..].starts_with(is_name_character)
            && self.gaps.binary_search(&at).is_err()
    }
}
