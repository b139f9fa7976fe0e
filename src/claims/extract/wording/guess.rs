//! What the author declares to be a guess.

use crate::claims::document::{Sentence, Site};

/// These declare a guess in a sentence, and also as a heading or a label such as "ASSUMPTION:".
const LABEL_WORDS: &[&str] =
    &["estimated", "estimate", "est", "unverified", "unconfirmed", "assumption", "assumptions"];
/// These declare a guess only in the sentence that has them.
const SENTENCE_WORDS: &[&str] = &["assuming", "assume", "assumed", "guess", "iirc", "hypothetical"];
const PHRASES: &[&str] = &[
    "from memory", "not verified", "not checked", "not confirmed", "haven't checked", "haven't verified",
    "i recall", "i remember",
];
const HEDGING_ADVERBS: &[&str] = &["presumably", "probably", "likely", "perhaps", "maybe", "possibly"];
const HEDGING_VERBS: &[&str] = &["think", "believe", "might", "may"];

pub(in crate::claims) fn is_guess(site: Site) -> bool {
    let sentence = site.sentence;
    let is_labelled = site.labels().any(|label| {
        let is_from_memory =
            matches!(&label.words[..], [.., from, memory] if from == "from" && memory == "memory");
        label.words.len() <= 6 && (label.has_any(LABEL_WORDS) || is_from_memory)
    });
    is_labelled || is_hedged(site) || (0..sentence.len()).any(|at| declares_guess(sentence, at))
}

fn declares_guess(sentence: &Sentence, at: usize) -> bool {
    const OF_A_CLAIM: &[&str] =
        &["size", "length", "location", "line", "count", "number", "path", "is", "that"];
    if !sentence.is_any(at, LABEL_WORDS) && !sentence.is_any(at, SENTENCE_WORDS) {
        return PHRASES.iter().any(|phrase| sentence.says(at, phrase));
    }
    // In "the estimated delivery date", the word is part of what the code is about.
    let is_attribute = matches!(sentence.word_before(at, 1), "the" | "its" | "of" | "for")
        && sentence.word(at + 1).starts_with(char::is_alphabetic)
        && !sentence.is_any(at + 1, OF_A_CLAIM);
    !is_attribute
}

/// A hedge is about a place only right before it: "probably in `a.ts`", but not "`a.ts` is probably wrong".
fn is_hedged(site: Site) -> bool {
    let sentence = site.sentence;
    let first = *site.series().start();
    if sentence.has_any_before(first, 3, &["in", "at", "under", "around", "about", "called", "named"]) {
        sentence.has_any_before(first, 7, HEDGING_ADVERBS) || sentence.has_any_before(first, 7, HEDGING_VERBS)
    } else {
        sentence.has_any_before(first, 1, HEDGING_ADVERBS)
    }
}

/// "ASSUMPTION:" covers the rest of its paragraph.
pub(in crate::claims) fn opens_guesses(sentence: &Sentence) -> bool {
    sentence.is_any(0, LABEL_WORDS) && sentence.word(1) == ":"
}
