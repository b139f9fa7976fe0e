//! The passage that a quote which is not there was most likely meant to be, and how the two differ.

use std::ops::Range;

use memchr::memmem;

use super::characters::{is_dash, is_invisible, is_mark, is_word_character, splits_word};
use crate::util::wording::listed;

/// Edit distance is quadratic, so of a longer quote only the start is matched.
const MAX_COMPARED_CHARS: usize = 600;
const MAX_HITS_PER_PIECE: usize = 64;

type Fold = fn(char) -> Option<char>;

/// What copying tends to change, each as a map of characters under which it does not show.
const FOLDS: [(&str, Fold); 5] = [
    ("letter case", |character| character.to_lowercase().next()),
    ("white space", |character| (!character.is_whitespace()).then_some(character)),
    ("quotation marks", |character| {
        Some(if "\"“”„‘’‚«»`´".contains(character) { '\'' } else { character })
    }),
    ("dashes", |character| Some(if !character.is_ascii() && is_dash(character) { '-' } else { character })),
    ("invisible characters", |character| {
        (character.is_ascii() || character.is_whitespace() || !is_invisible(character)).then_some(character)
    }),
];

/// Each character with its offset, after all of [`FOLDS`] but the one at the index `except`.
fn folded(text: &str, except: Option<usize>) -> impl Iterator<Item = (usize, char)> {
    let folds = move || FOLDS.iter().enumerate().filter(move |(index, _)| Some(*index) != except);
    text.char_indices().filter_map(move |(at, character)| {
        Some((at, folds().try_fold(character, |now, (_, fold)| fold.1(now))?))
    })
}

fn folded_chars(text: &str, except: Option<usize>) -> Vec<char> {
    folded(text, except).map(|(_, character)| character).collect()
}

pub(super) fn nearest_passage(text: &str, quote: &str) -> Option<Range<usize>> {
    let quote = quote.trim();
    elided_passage(text, quote).or_else(|| {
        let window = likely_window(text, quote)?;
        let span = closest_substring(&text[window.clone()], quote)?;
        let (mut start, mut end) = (window.start + span.start, window.start + span.end);
        while splits_word(text, start) && window.start + span.start - start < 40 {
            start = text.floor_char_boundary(start - 1);
        }
        while splits_word(text, end) && end - window.start - span.end < 40 {
            end = text.ceil_char_boundary(end + 1);
        }
        Some(start..end)
    })
}

/// From the first part to the last, if the quote is parts of the text with dots between.
fn elided_passage(text: &str, quote: &str) -> Option<Range<usize>> {
    let parts =
        quote.split('…').flat_map(|part| part.split("...")).map(|part| part.trim_matches([' ', '[', ']']));
    let mut parts = parts.filter(|part| !part.is_empty());
    let first = parts.next().filter(|first| first.len() < quote.len())?;
    let start = text.find(first)?;
    parts
        .try_fold(start + first.len(), |at, part| Some(at + text[at..].find(part)? + part.len()))
        .map(|end| start..end)
}

/// In a long text, the stretch that has the most pieces of the quote in their places.
fn likely_window(text: &str, quote: &str) -> Option<Range<usize>> {
    let slack = quote.len() / 2 + 24;
    if text.len() <= quote.len() + 4 * slack {
        return Some(0..text.len());
    }
    // Each piece of the quote that is found votes for where the quote would start.
    let vote = |text: &str, quote: &str, length: usize| {
        let starts = (0..quote.len().saturating_sub(length - 1)).step_by((quote.len() / 16).max(1));
        let mut guesses: Vec<usize> = Vec::new();
        for at in starts {
            let hits = memmem::find_iter(text.as_bytes(), &quote.as_bytes()[at..at + length]);
            guesses.extend(hits.take(MAX_HITS_PER_PIECE).map(|hit| hit.saturating_sub(at)));
        }
        guesses.sort_unstable();
        let near =
            |index: usize| guesses[index..].partition_point(|&other| other <= guesses[index] + slack / 2);
        (0..guesses.len()).rev().max_by_key(|&index| near(index)).map(|index| guesses[index])
    };
    let start = vote(text, quote, 16).or_else(|| {
        let (text, quote) = (text.to_ascii_lowercase(), quote.to_ascii_lowercase());
        [12, 6, 3].into_iter().find_map(|length| vote(&text, &quote, length))
    })?;
    Some(
        text.floor_char_boundary(start.saturating_sub(slack))
            ..text.ceil_char_boundary((start + quote.len() + slack).min(text.len())),
    )
}

/// The substring at the least edit distance (Sellers), unless half of the quote would have to change.
fn closest_substring(text: &str, quote: &str) -> Option<Range<usize>> {
    let mut wanted = folded_chars(quote, None);
    let beyond = wanted.len().saturating_sub(MAX_COMPARED_CHARS);
    wanted.truncate(MAX_COMPARED_CHARS);
    let given: Vec<(usize, char)> = folded(text, None).collect();
    // For each prefix of the quote: its distance from the best substring that ends here, and where that begins.
    let mut column: Vec<(usize, usize)> = (0..=wanted.len()).map(|length| (length, 0)).collect();
    let mut best = (wanted.len().div_ceil(2), None);
    for (index, &(_, character)) in given.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut column[0], (0, index + 1));
        for (row, &expected) in wanted.iter().enumerate() {
            let kept = (diagonal.0 + usize::from(expected != character), diagonal.1);
            let skipped = if column[row].0 < column[row + 1].0 { column[row] } else { column[row + 1] };
            diagonal = std::mem::replace(
                &mut column[row + 1],
                if kept.0 <= skipped.0 + 1 { kept } else { (skipped.0 + 1, skipped.1) },
            );
        }
        let (distance, start) = column[wanted.len()];
        // Of two equally near substrings with one start, the longer is taken, since it has the quote's last word.
        if distance < best.0 || (distance == best.0 && best.1.is_some_and(|(from, _)| from == start)) {
            best = (distance, Some((start, index)));
        }
    }
    let (start, last) = best.1?;
    let end = text.ceil_char_boundary(given[(last + beyond).min(given.len() - 1)].0 + 1);
    Some(given[start].0..end)
}

pub(super) enum Difference {
    /// They differ only in what this names, such as "letter case and dashes".
    Only(String),
    /// The passage has the first range where the quote has the second.
    Words(Range<usize>, Range<usize>),
}

pub(super) fn difference(passage: &str, quote: &str) -> Difference {
    let are_alike = |except| folded_chars(passage, except) == folded_chars(quote, except);
    if are_alike(None) {
        let names =
            (0..FOLDS.len()).filter(|&index| !are_alike(Some(index))).map(|index| FOLDS[index].0.to_owned());
        return Difference::Only(listed(names, "and"));
    }
    if is_recomposed(passage, quote) || is_recomposed(quote, passage) {
        return Difference::Only("how accents are encoded (Unicode normalisation)".to_owned());
    }
    let same_bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let start = same_bytes(&mut passage.chars().zip(quote.chars()));
    let is_mid_word = splits_word(passage, start) || splits_word(quote, start);
    let start = if is_mid_word { passage[..start].trim_end_matches(is_word_character).len() } else { start };
    let end = same_bytes(&mut passage[start..].chars().rev().zip(quote[start..].chars().rev()));
    let is_mid_word = splits_word(passage, passage.len() - end) || splits_word(quote, quote.len() - end);
    let end = if is_mid_word {
        passage[passage.len() - end..].trim_start_matches(is_word_character).len()
    } else {
        end
    };
    Difference::Words(start..passage.len() - end, start..quote.len() - end)
}

/// Whether `composed` has one character wherever `apart` has a letter and its marks. It is only a hint,
/// so it does without the tables that would tell whether that is the right character.
fn is_recomposed(composed: &str, apart: &str) -> bool {
    let is_attached = |&character: &char| is_mark(character) || matches!(character, '\u{1160}'..='\u{11ff}');
    let mut rest = apart.chars().peekable();
    let agree = composed.chars().all(|own| match rest.next() {
        Some(other) if other == own => true,
        Some(_) => !own.is_ascii() && std::iter::from_fn(|| rest.next_if(is_attached)).count() > 0,
        None => false,
    });
    agree && rest.next().is_none()
}
