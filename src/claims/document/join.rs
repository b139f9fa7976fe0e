//! Joins the tokens that together name one place.

use super::tokens::token;
use super::{Form, Sentence, Token};
use crate::claims::exempt::not_path::Likeness;
use crate::claims::mention::{Mention, PathRef, line_ranges};
use crate::claims::written::{Syntax, Written};
use crate::code::Lines;

/// Makes one mention of "lines 40 to 52", and of a file with the lines that stand next to it.
pub(super) fn join_mentions(sentence: &mut Sentence) {
    let mut at = 0;
    while at < sentence.tokens.len() {
        join_thousands(sentence, at);
        if let Some((lines, written, end)) = spelt_lines(sentence, at) {
            let last = sentence.tokens.drain(at + 1..end).next_back();
            let token = &mut sentence.tokens[at];
            (token.mention, token.word, token.span.end) = (
                Mention::Lines(lines, written),
                "".into(),
                last.map_or(token.span.end, |last| last.span.end),
            );
        }
        at += 1;
    }
    for at in (0..sentence.tokens.len()).rev() {
        let Mention::Lines(lines, written) = sentence.mention(at).clone() else { continue };
        let is_bare_file =
            |at: &usize| matches!(sentence.mention(*at), Mention::Path(path) if path.may_have_lines());
        let linked = sentence.skip(at + 1, &[")", ","]);
        let after = Some(sentence.skip(linked + 1, &["the", "file"]))
            .filter(|_| matches!(sentence.word(linked), "of" | "in" | "from" | "|"));
        let before = sentence.skip_back(
            at,
            &[
                "(", ",", ":", "|", "at", "on", "around", "near", "about", "-", "—", "–", "@", "see",
                "starting", "~",
            ],
        );
        // In a row, a symbol's cell can stand between the two.
        let in_row = (0..at).rev().find(is_bare_file).filter(|_| sentence.before(at, 1) == "|");
        let Some(file) = after.filter(is_bare_file).or(Some(before).filter(is_bare_file)).or(in_row) else {
            // "In `a.rs`, `open` (line 20)": the one file that the sentence has named is the one meant.
            let mut files = (0..sentence.tokens.len()).filter(|&other| matches!(sentence.mention(other), Mention::Path(path) if path.likeness > Likeness::IfThere));
            if let Some(Mention::Path(path)) = files
                .next()
                .filter(|file| *file < at && is_bare_file(file) && files.next().is_none())
                .map(|file| sentence.mention(file))
            {
                let is_of_other = matches!(sentence.word(linked), "of" | "in");
                let own = PathRef { lines, written, likeness: Likeness::IfThere, ..(**path).clone() };
                sentence.tokens[at].mention = if is_of_other { continue } else { Mention::Path(own.into()) };
            }
            continue;
        };
        let span = sentence.tokens[at].span.clone();
        let token = &mut sentence.tokens[file];
        token.span = token.span.start.min(span.start)..token.span.end.max(span.end);
        if let Mention::Path(path) = &mut token.mention {
            (path.lines, path.likeness) = (lines, Likeness::File);
            path.written.extend(written);
        }
        // The words that joined them are used up, and "`a` on line 4 of `b`" then reads as "`a` on `b`".
        let is_bracketed = sentence.before(at, 1) == "(" && sentence.word(at + 1) == ")";
        let used = if file > at {
            at..file
        } else if file == before {
            file + 1..at + 1 + usize::from(is_bracketed)
        } else {
            at..at + 1
        };
        sentence.tokens.drain(used);
    }
}

/// Makes one number of "30 000".
fn join_thousands(sentence: &mut Sentence, at: usize) {
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let (first, next) = (sentence.word(at), sentence.word(at + 1));
    if first.len() <= 3 && next.len() == 3 && is_digits(first) && is_digits(next) {
        let text = format!("{first}{next}");
        let end = sentence.tokens.remove(at + 1).span.end;
        let old = &mut sentence.tokens[at];
        *old = Token { column: old.column.take(), ..token(Form::Word, text, old.span.start..end) };
    }
}

/// Gives the file of "File: `a.rs`" the lines of a "Line: 40" that comes next.
pub(super) fn join_fields(sentences: &mut [Sentence]) {
    for at in 1..sentences.len() {
        let [file, line] = &mut sentences[at - 1..=at] else { continue };
        let is_line = (line.says(0, "line :") || line.says(0, "line(s) :") || line.says(0, "lines :"))
            && line.tokens.len() == 3;
        // "Lines: 180" is more likely its length.
        let lines = line
            .tokens
            .get(2)
            .filter(|_| is_line)
            .and_then(|token| line_ranges(&token.text))
            .filter(|lines| line.word(0) != "lines" || lines[0].first < lines[0].last);
        if file.says(0, "file :")
            && let Some(lines) = lines
            && let [_, _, Token { mention: Mention::Path(path), .. }] = &mut file.tokens[..]
            && path.may_have_lines()
        {
            (path.lines, path.likeness, line.tokens[2].mention) = (lines, Likeness::File, Mention::None);
            path.written.push(Written { syntax: Syntax::Lines, span: line.tokens[2].span.clone() });
        }
    }
}

/// The lines of "line 3", "lines 3, 9 and 12" or "lines 3 to 9" at a position, where their numbers are
/// written, and the position after them.
pub(super) fn spelt_lines(sentence: &Sentence, at: usize) -> Option<(Vec<Lines>, Vec<Written>, usize)> {
    let is_plural = sentence.word(at) == "lines";
    let ranges = |at: usize| line_ranges(&sentence.tokens.get(at)?.text);
    let is_count = matches!(sentence.mention(at.wrapping_sub(1)), Mention::Number(_));
    let (mut lines, mut end) =
        (ranges(at + 1).filter(|_| (is_plural || sentence.word(at) == "line") && !is_count)?, at + 2);
    let stretch = |syntax, at: usize| Written { syntax, span: sentence.tokens[at].span.clone() };
    let mut written = vec![stretch(Syntax::Lines, at + 1)];
    loop {
        let next = sentence.skip(end, &[",", "and", "&"]);
        match (sentence.word(end), ranges(end + 1), ranges(next)) {
            ("to" | "through" | "-" | "–", Some(to), _) if is_plural => {
                lines.last_mut()?.last = to[0].last.max(lines.last()?.first);
                written.push(stretch(Syntax::RangeEnd, end + 1));
                end += 2;
            }
            (_, _, Some(more)) if is_plural && next > end => {
                lines.extend(more);
                written.push(stretch(Syntax::Lines, next));
                end = next + 1;
            }
            _ => return Some((lines, written, end)),
        }
    }
}
