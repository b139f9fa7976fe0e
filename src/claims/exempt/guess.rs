//! What the author declares to be a guess.

use super::MentionSite;
use crate::claims::document::Sentence;

/// These declare a guess in a sentence, and also as a heading or a label such as "ASSUMPTION:".
const LABEL_WORDS: &[&str] =
    &["estimated", "estimate", "est", "unverified", "unconfirmed", "assumption", "assumptions"];
/// These declare a guess only in the sentence that has them.
const SENTENCE_WORDS: &[&str] = &["assuming", "assume", "assumed", "guess", "iirc", "hypothetical"];
const PHRASES: &[&str] = &[
    "from memory", "not verified", "not checked", "not confirmed", "haven't checked", "haven't verified",
    "i recall", "i remember",
];
/// These are a guess about a place only right before it: "probably in `a.ts`", but not "`a.ts` is probably wrong".
const HEDGES: &[&str] =
    &["presumably", "probably", "likely", "perhaps", "maybe", "possibly", "think", "believe", "might", "may"];

pub(in crate::claims) fn is_guess(site: MentionSite) -> bool {
    let sentence = site.sentence;
    // In "the estimated delivery date", the word is part of what the code is about.
    let is_attribute = |at: usize| {
        matches!(sentence.before(at, 1), "the" | "its" | "of" | "for")
            && sentence.word(at + 1).starts_with(char::is_alphabetic)
            && !matches!(
                sentence.word(at + 1),
                "size" | "length" | "location" | "line" | "count" | "number" | "path" | "is" | "that"
            )
    };
    let is_placed = (1..=3).any(|back| {
        matches!(
            sentence.before(site.at, back),
            "in" | "at" | "under" | "around" | "about" | "called" | "named"
        )
    });
    (0..sentence.tokens.len()).any(|at| {
        let word = sentence.word(at);
        ((LABEL_WORDS.contains(&word) || SENTENCE_WORDS.contains(&word)) && !is_attribute(at))
            || PHRASES.iter().any(|phrase| sentence.says(at, phrase))
    }) || site.preceding().take(if is_placed { 7 } else { 1 }).any(|at| {
        HEDGES.contains(&sentence.word(at))
            && (is_placed || sentence.word(at).ends_with(['y', 'e', 's']) && sentence.before(at, 1) != "i")
    }) || site.labels().any(|label| {
        label.words.len() <= 6
            && (label.has(LABEL_WORDS) || label.words.ends_with(&["from".to_owned(), "memory".to_owned()]))
    })
}

/// "ASSUMPTION:" covers the rest of its paragraph.
pub(in crate::claims) fn opens_guesses(sentence: &Sentence) -> bool {
    LABEL_WORDS.contains(&sentence.word(0)) && sentence.word(1) == ":"
}
