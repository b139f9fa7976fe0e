//! A quote that starts right after a negation, and so may say the opposite of its message.

const NEGATIONS: &[&str] = &[
    "not", "never", "no", "nor", "neither", "cannot", "without", "dont", "doesnt", "cant", "wont", "shouldnt",
];
/// These can stand between a negation and what it denies.
const FILLERS: &[&str] =
    &["ever", "even", "really", "actually", "yet", "to", "longer", "be", "want", "need", "again"];
const PREFIXES: &[&str] = &["dis", "un", "non", "in", "im", "ir", "il", "mis", "de", "anti"];
const LOOKED_BACK_BYTES: usize = 80;

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "'’-".contains(character)
}

fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word) || word.ends_with("n't")
}

/// Where the negation starts, if `before` ends on one or the quote starts inside one: "agree" in "disagree".
pub(super) fn negation_before(before: &str, quote: &str) -> Option<usize> {
    let from = before.ceil_char_boundary(before.len().saturating_sub(LOOKED_BACK_BYTES));
    let mut rest = &before[from..];
    let earlier = rest.trim_end_matches(is_in_word);
    // The two halves of the word that the quote starts in. The first is empty if it starts on a whole word.
    let start = rest[earlier.len()..].to_lowercase();
    let end = quote.split(|character| !is_in_word(character)).next()?;
    let whole = format!("{start}{}", end.to_lowercase()).replace('’', "'");
    if !start.is_empty()
        && !end.is_empty()
        && (PREFIXES.contains(&start.trim_end_matches('-')) || is_negation(&whole))
    {
        return Some(from + earlier.len());
    }
    loop {
        let (word, earlier) = last_word(rest)?;
        rest = earlier;
        if FILLERS.contains(&&*word) {
            continue;
        }
        // "Why not use it" and "or not" deny nothing.
        let is_idiom =
            word == "not" && last_word(rest).is_some_and(|(word, _)| word == "why" || word == "or");
        return (is_negation(&word) && !is_idiom).then_some(from + rest.len());
    }
}

/// The last word in lower case, and the text before it. `None` if punctuation or a paragraph's end follows
/// it.
fn last_word(text: &str) -> Option<(String, &str)> {
    let end =
        text.trim_end_matches(|character: char| character.is_whitespace() || "*_`\"“".contains(character));
    let earlier = end.trim_end_matches(is_in_word);
    let is_same_paragraph = text[end.len()..].matches('\n').count() < 2;
    (earlier.len() < end.len() && is_same_paragraph)
        .then(|| (end[earlier.len()..].to_lowercase().replace('’', "'"), earlier))
}
