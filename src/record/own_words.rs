//! Whether a span is its author's own words, and not something that they pasted or quoted.

use std::ops::Range;

use super::characters::{is_latin_or_number, is_letter, is_mark};

const PAIRS: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('『', '』'), ('`', '`')];

struct Line {
    range: Range<usize>,
    /// It is in a block quote, a code fence or pasted content.
    is_block: bool,
    /// Its inline quotations, found when they are first needed.
    quotations: Option<Vec<Range<usize>>>,
}

/// The lines of a message, with what is known of each.
pub(super) struct Layout(Vec<Line>);

impl Layout {
    pub(super) fn of(text: &str) -> Self {
        let mut fence: Option<(char, usize)> = None;
        let mut is_pasted = false;
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let has_paste = memchr::memmem::find(text.as_bytes(), b"<pasted_content").is_some();
        let lines = ends.map(|end| {
            let range = start..end;
            let line = text[start..end].trim();
            let was_block = fence.is_some() || is_pasted;
            let [opens, closes] = ["<pasted_content", "</pasted_content"]
                .map(|tag| if has_paste { line.rfind(tag) } else { None });
            if !is_pasted {
                fence = fence_after(line, fence);
            }
            if fence.is_some() {
                is_pasted = false;
            } else if opens != closes {
                // The tag that comes last in the line decides.
                is_pasted = opens > closes;
            }
            start = end + 1;
            Line {
                range,
                is_block: was_block || fence.is_some() || opens.is_some() || line.starts_with('>'),
                quotations: None,
            }
        });
        Self(lines.collect())
    }

    /// The indices of the lines that a span touches.
    fn lines_of(&self, span: &Range<usize>) -> Range<usize> {
        // A span that starts on a line's end has nothing of that line.
        let first =
            self.0.partition_point(|line| line.range.end < span.start + usize::from(!line.range.is_empty()));
        first..self.0.partition_point(|line| line.range.start < span.end).max(first)
    }

    /// Why the span is not its author's own words, if it is not.
    pub(super) fn objection(&mut self, text: &str, span: &Range<usize>) -> Option<&'static str> {
        let lines = self.lines_of(span);
        let lines = &mut self.0[lines];
        if lines.iter().any(|line| line.is_block) {
            return Some("it is in a block quote, a code fence or pasted content");
        }
        let is_space = |character: char| character.is_whitespace() && character != '\n';
        let before = text[..span.start].trim_end_matches(is_space).ends_with(PAIRS.map(|pair| pair.0));
        if before && text[span.end..].trim_start_matches(is_space).starts_with(PAIRS.map(|pair| pair.1)) {
            return Some("it stands between quotation marks");
        }
        let words = text[span.clone()].trim();
        let is_enclosed = |&(open, close): &(char, char)| {
            words
                .strip_prefix(open)
                .and_then(|rest| rest.strip_suffix(close))
                .is_some_and(|inner| !inner.contains(close))
        };
        if PAIRS.iter().any(is_enclosed) {
            return Some("it is one whole quotation");
        }
        let mut at = span.start;
        let mut overlaps = false;
        let mut has_own_letter = false;
        for line in lines {
            let quotations = line.quotations.get_or_insert_with(|| quotations(text, line.range.clone()));
            let from = quotations.partition_point(|quotation| quotation.end <= span.start);
            for quotation in quotations[from..].iter().take_while(|quotation| quotation.start < span.end) {
                has_own_letter |= text[at..quotation.start.max(at)].contains(is_letter);
                at = quotation.end.min(span.end);
                overlaps = true;
            }
        }
        has_own_letter |= text[at..span.end].contains(is_letter);
        if overlaps && !has_own_letter {
            return Some("it has no word outside a quotation");
        }
        None
    }
}

/// The mark and the length of the code fence that is open after a line, given the one open before it.
fn fence_after(line: &str, open: Option<(char, usize)>) -> Option<(char, usize)> {
    let Some(mark) = line.chars().next().filter(|mark| matches!(mark, '`' | '~')) else { return open };
    let rest = line.trim_start_matches(mark);
    let length = line.len() - rest.len();
    match open {
        Some((opener, least)) if mark == opener && length >= least && rest.is_empty() => None,
        Some(_) => open,
        // Backticks later in the line make it inline code.
        None if length < 3 || (mark == '`' && rest.contains('`')) => None,
        None => Some((mark, length)),
    }
}

/// The inline quotations of a line, marks included.
fn quotations(text: &str, line: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = line.start;
    // An opener that found no closer will not find one further on, which keeps this linear.
    let mut unclosed: Vec<&str> = Vec::new();
    while let Some(offset) = text[at..line.end].find(PAIRS.map(|pair| pair.0)) {
        let (start, rest) = (at + offset, &text[at + offset..line.end]);
        let (open, close) =
            PAIRS.into_iter().find(|(open, _)| rest.starts_with(*open)).expect("it was just found");
        let length =
            if open == '`' { rest.len() - rest.trim_start_matches('`').len() } else { open.len_utf8() };
        let (opener, inner) = rest.split_at(length);
        at = start + length;
        let is_apostrophe =
            open == '\'' && text[line.start..start].trim_end_matches(is_mark).ends_with(is_latin_or_number);
        if is_apostrophe || unclosed.contains(&opener) {
            continue;
        }
        match closer_end(inner, opener, close) {
            Some(end) => {
                at += end;
                found.push(start..at);
            }
            None => unclosed.push(opener),
        }
    }
    found
}

/// Where the mark that closes a quotation ends, in the text after its opener.
fn closer_end(inner: &str, opener: &str, close: char) -> Option<usize> {
    inner.match_indices(close).find_map(|(at, mark)| match close {
        '`' => {
            let is_run = !inner[..at].ends_with('`')
                && inner[at..].strip_prefix(opener).is_some_and(|rest| !rest.starts_with('`'));
            is_run.then_some(at + opener.len())
        }
        '\'' | '’' if inner[at + mark.len()..].starts_with(is_latin_or_number) => None,
        _ => Some(at + mark.len()),
    })
}
