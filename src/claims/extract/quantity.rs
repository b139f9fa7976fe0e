//! A number with the words that loosen it: "about 180", "over 100", "~6".

use crate::claims::document::Sentence;
use crate::claims::mention::Number;
use crate::claims::statement::Quantity;

const ROUGHLY: &[&str] = &[
    "about", "around", "roughly", "approximately", "approx", "nearly", "almost", "some", "circa", "ca", "~",
    "≈", "close to", "just under", "just over", "a little over", "on the order of",
];
const AT_LEAST: &[&str] = &["well over", "over", "more than", "at least", "above", "upwards of", "exceeds"];
const AT_MOST: &[&str] =
    &["no more than", "well under", "under", "less than", "fewer than", "at most", "up to", "below"];

/// The quantity whose number is at a position, and the position of its first word.
pub(super) fn quantity_at(sentence: &Sentence, at: usize, mut number: Number) -> (Quantity, usize) {
    let start_of = |phrases: &[&str]| {
        phrases.iter().find_map(|phrase| {
            at.checked_sub(phrase.split(' ').count()).filter(|&start| sentence.says(start, phrase))
        })
    };
    let mut start = at;
    if let Some(first) = start_of(ROUGHLY) {
        (start, number.is_approximate) = (first, true);
    } else if let Some(first) = start_of(AT_MOST) {
        (start, number.low) = (first, 0.0);
    } else if let Some(first) = start_of(AT_LEAST) {
        (start, number.high) = (first, f64::INFINITY);
    }
    // "180 or so lines", "180 lines or so".
    number.is_approximate |= sentence.says(at + 1, "or so") || sentence.says(at + 2, "or so");
    (Quantity { value: number, span: sentence.tokens[start].span.start..sentence.tokens[at].span.end }, start)
}
