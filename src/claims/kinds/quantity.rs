//! A number with the words that loosen it: "about 180", "over 100", "~6".

use crate::claims::document::Sentence;
use crate::claims::mention::{Mention, Number};

const ROUGHLY: &[&str] = &[
    "about", "around", "roughly", "approximately", "approx", "nearly", "almost", "some", "circa", "ca", "~",
    "≈", "close to", "just under", "just over", "a little over", "on the order of",
];
const AT_LEAST: &[&str] = &["well over", "over", "more than", "at least", "above", "upwards of", "exceeds"];
const AT_MOST: &[&str] =
    &["no more than", "well under", "under", "less than", "fewer than", "at most", "up to", "below"];

pub(super) struct Quantity {
    pub number: Number,
    /// The position of its first word.
    pub start: usize,
    /// As a message shows it.
    pub text: String,
}

impl Quantity {
    pub(super) fn at(sentence: &Sentence, at: usize) -> Option<Self> {
        match sentence.mention(at) {
            Mention::Number(number) => Some(Self::of(*number, &sentence.tokens[at].text, sentence, at)),
            _ => None,
        }
    }

    pub(super) fn of(mut number: Number, text: &str, sentence: &Sentence, at: usize) -> Self {
        let leading = |phrases: &[&'static str]| {
            phrases.iter().copied().find(|phrase| {
                sentence.says(at.wrapping_sub(phrase.split(' ').count()).min(usize::MAX / 2), phrase)
            })
        };
        let phrase = leading(ROUGHLY).or(leading(AT_MOST)).or(leading(AT_LEAST));
        match phrase {
            Some(phrase) if ROUGHLY.contains(&phrase) => number.is_rough = true,
            Some(phrase) if AT_MOST.contains(&phrase) => number.low = 0.0,
            Some(_) => number.high = f64::INFINITY,
            None => {}
        }
        number.is_rough |= (2..=3).any(|distance| sentence.says(at + distance - 1, "or so"));
        let start = at - phrase.map_or(0, |phrase| phrase.split(' ').count());
        Self { number, start, text: phrase.map_or(text.to_owned(), |phrase| format!("{phrase} {text}")) }
    }

    /// A rough number may be off by 15%, or by `least_slack`.
    pub(super) fn admits(&self, actual: usize, least_slack: f64) -> bool {
        let (Number { low, high, is_rough }, actual) = (self.number, actual as f64);
        let slack = |stated: f64| if is_rough { (0.15 * stated.max(actual)).max(least_slack) } else { 0.0 };
        low - slack(low) <= actual && actual <= high + slack(high)
    }
}
