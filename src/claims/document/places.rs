//! Joins the tokens that together name one place, such as "lines 40 to 52 of `db.ts`".

use std::rc::Rc;

use super::{Form, Sentence, Token};
use crate::claims::mention::{LineMention, Mention, Syntax, Written, parse_ranges};

/// What can stand between a file and the lines that follow it.
const BEFORE_LINES: &[&str] =
    &["(", ",", ":", "|", "at", "on", "around", "near", "about", "-", "—", "–", "@", "see", "starting", "~"];
const APPROXIMATELY: &[&str] =
    &["around", "near", "about", "~", "approx", "approximately", "roughly", "after", "before"];

pub(super) fn join_tokens(sentence: &mut Sentence) {
    let mut at = 0;
    while at < sentence.len() {
        join_thousands(sentence, at);
        if let Some((lines, end)) = spelt_lines(sentence, at) {
            let span_end = sentence.tokens[end - 1].span.end;
            sentence.tokens.drain(at + 1..end);
            let token = &mut sentence.tokens[at];
            token.mention = Mention::Lines(lines.into());
            token.word = "".into();
            token.span.end = span_end;
        }
        at += 1;
    }
    // From the end, since joining removes tokens.
    for at in (0..sentence.len()).rev() {
        join_lines_to_file(sentence, at);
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
        *old = Token { column: old.column.take(), ..Token::new(Form::Word, text, old.span.start..end) };
    }
}

/// The lines of "line 3", "lines 3, 9 and 12" or "lines 3 to 9" at a position, and the position after them.
pub(super) fn spelt_lines(sentence: &Sentence, at: usize) -> Option<(LineMention, usize)> {
    let word = sentence.word(at).trim_start_matches('~');
    let follows_number = at > 0 && matches!(sentence.mention(at - 1), Mention::Number(_));
    if !matches!(word, "line" | "lines") || follows_number {
        return None;
    }
    let ranges_at = |at: usize| parse_ranges(&sentence.tokens.get(at)?.text);
    let written = |syntax, at: usize| Written { syntax, span: sentence.tokens[at].span.clone() };
    let mut lines = LineMention {
        ranges: ranges_at(at + 1)?,
        written: vec![written(Syntax::Lines, at + 1)],
        is_approximate: sentence.word(at).starts_with('~')
            || sentence.word(at + 1).starts_with('~')
            || APPROXIMATELY.contains(&sentence.word_before(at, 1)),
    };
    let mut end = at + 2;
    if word == "line" {
        return Some((lines, end));
    }
    loop {
        let next = sentence.skip(end, &[",", "and", "&"]);
        if sentence.is_any(end, &["to", "through", "-", "–"])
            && let Some(range_end) = ranges_at(end + 1)
        {
            let open = lines.ranges.last_mut()?;
            open.last = open.first.max(range_end[0].last);
            lines.written.push(written(Syntax::RangeEnd, end + 1));
            end += 2;
        } else if next > end
            && let Some(more) = ranges_at(next)
        {
            lines.ranges.extend(more);
            lines.written.push(written(Syntax::Lines, next));
            end = next + 1;
        } else {
            break;
        }
    }
    Some((lines, end))
}

/// Gives lines to the file that stands right before or after them. "`a` on line 4 of `b`" then reads as "`a` on `b`".
fn join_lines_to_file(sentence: &mut Sentence, at: usize) {
    let Mention::Lines(lines) = sentence.mention(at).clone() else { return };
    let takes_lines = |at: &usize| sentence.path(*at).is_some_and(|path| path.can_take_lines());
    let preposition = sentence.skip(at + 1, &[")", ","]);
    let after = sentence.skip(preposition + 1, &["the", "file", "current", "existing"]);
    // In a row, the lines are of the file in a later cell only if no earlier cell has one.
    let leads_to_file = sentence.is_any(preposition, &["of", "in", "from"])
        || (sentence.word(preposition) == "|" && !(0..at).any(|earlier| takes_lines(&earlier)));
    let (file, used) = if leads_to_file && takes_lines(&after) {
        (after, at..after)
    } else if let Some(before) = sentence.skip_back(at, BEFORE_LINES).filter(takes_lines) {
        let is_in_brackets = sentence.word_before(at, 1) == "(" && sentence.word(at + 1) == ")";
        (before, before + 1..if is_in_brackets { at + 2 } else { at + 1 })
    } else if sentence.word_before(at, 1) == "|"
        && let Some(in_row) = (0..at).rev().find(takes_lines)
    {
        (in_row, at..at + 1)
    } else {
        return;
    };
    let span = sentence.tokens[at].span.clone();
    let token = &mut sentence.tokens[file];
    token.span = token.span.start.min(span.start)..token.span.end.max(span.end);
    if let Mention::Path(path) = &mut token.mention {
        Rc::make_mut(path).set_lines(Rc::unwrap_or_clone(lines));
    }
    sentence.tokens.drain(used);
}

/// Gives the file of "File: `a.rs`" the lines of a "Line: 40" that comes next.
pub(super) fn join_fields(sentences: &mut [Sentence]) {
    for at in 1..sentences.len() {
        let [file, line] = &mut sentences[at - 1..=at] else { continue };
        if file.says(0, "file :")
            && let Some(lines) = line_field(line)
            && let [_, _, Token { mention: Mention::Path(path), .. }] = &mut file.tokens[..]
            && path.can_take_lines()
        {
            Rc::make_mut(path).set_lines(lines);
            line.tokens[2].mention = Mention::None;
        }
    }
}

fn line_field(sentence: &Sentence) -> Option<LineMention> {
    let [name, colon, value] = &sentence.tokens[..] else { return None };
    let lines = LineMention::parse(&value.text, Written { syntax: Syntax::Lines, span: value.span.clone() })?;
    let is_place = match &*name.word {
        "line" | "line(s)" => true,
        // "Lines: 180" is more likely the file's length.
        "lines" => lines.ranges[0].first < lines.ranges[0].last,
        _ => false,
    };
    if is_place && colon.word == ":" { Some(lines) } else { None }
}
