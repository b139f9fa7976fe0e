//! How many things a folder has: "6 skills in `plugin/skills/`", "`tests/` has 12 files".

use super::Passage;
use super::quantity::quantity_at;
use super::wording::is_wanted;
use crate::claims::document::{Form, Sentence};
use crate::claims::mention::Mention;
use crate::claims::statement::{Assertion, CountClaim, Spanned, Statement, Wording};

const HAVING: &[&str] = &[
    "has", "have", "contains", "holds", "ships", "houses", "provides", "consists", "comprises", "defines",
    "comes", "keeps", "bundles", "count", "counted",
];
const LINKING: &[&str] = &["includes", "(", ":", "-", "—", "–", "|", "with", "are"];
const ADVERBS: &[&str] = &["currently", "now", "already", "only", "just", "exactly", "a", "total", "of"];

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| statement_at(passage, at)).collect()
}

fn statement_at(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let Mention::Number(number) = sentence.mention(at) else { return None };
    let (count, start) = quantity_at(sentence, at, *number);
    let first_word =
        sentence.skip(at + 1, &["existing", "separate", "different", "total", "slash", "top-level"]);
    let noun = (first_word..first_word + 2).find(|&at| is_noun(sentence, at))?;
    let sort = match sentence.tokens[first_word..noun].first() {
        Some(token) if token.form == Form::Code => token.text.to_string(),
        Some(token) => token.word.to_string(),
        None => String::new(),
    };
    let (folder, is_total) =
        match folder_after(sentence, start, noun).or_else(|| folder_before(sentence, start, noun)) {
            Some((folder, is_total)) => (Some(folder), is_total),
            None if sentence.word(noun) == "skills"
                && sort.is_empty()
                && says_how_many(sentence, start, noun) =>
            {
                (None, true)
            }
            None => return None,
        };
    let claim = CountClaim {
        folder: folder.and_then(|folder| sentence.path(folder).cloned()),
        count,
        sort,
        noun: Spanned { value: sentence.word(noun).to_owned(), span: passage.span(noun) },
        is_total,
    };
    let wording = if is_wanted(passage.site(at), at + 4) { Wording::Proposed } else { passage.wording(at) };
    let positions: Vec<usize> = [at, start, noun].into_iter().chain(folder).collect();
    Some(passage.statement(&positions, wording, Assertion::Count(claim)))
}

/// In "3 tests files", the noun is the second word.
fn is_noun(sentence: &Sentence, at: usize) -> bool {
    let word = sentence.word(at);
    let is_plural =
        word.len() > 3 && word.ends_with('s') && word != "lines" && sentence.word(at + 1) != "files";
    is_plural || matches!(word, "file" | "skill" | "command" | "agent")
}

/// Whether a word after the noun picks some of the things: "files that import it", "one file per table".
fn narrows(sentence: &Sentence, at: usize) -> bool {
    const NARROWING: &[&str] =
        &["that", "which", "with", "without", "for", "whose", "left", "to", "about", "on", "per", "each"];
    sentence.is_any(at, NARROWING) || sentence.word(at).ends_with("ed") || sentence.word(at).ends_with("ing")
}

/// "There are six", "it ships six".
fn says_how_many(sentence: &Sentence, start: usize, noun: usize) -> bool {
    let Some(verb) = sentence.skip_back(start, &[ADVERBS, &["with"]].concat()) else { return false };
    let is_there_are = sentence.word(verb) == "are" && sentence.word_before(verb, 1) == "there";
    (sentence.is_any(verb, HAVING) || is_there_are) && !narrows(sentence, noun + 1)
}

/// The folder in "6 skills in `skills/`", and whether the words say that these are all that it has.
fn folder_after(sentence: &Sentence, start: usize, noun: usize) -> Option<(usize, bool)> {
    const LYING: &[&str] =
        &["live", "sit", "exist", "are", "defined", "located", "stored", "found", "kept", "currently"];
    let preposition = sentence.skip(noun + 1, LYING);
    let folder = sentence.skip(preposition + 1, &["the", "folder", "directory"]);
    if !sentence.is_any(preposition, &["in", "under", "inside", "within", "(", "of"])
        || sentence.path(folder).is_none()
    {
        return None;
    }
    let end = sentence.skip(folder + 1, &["folder", "directory", ")", "today", "now"]);
    let is_definite = matches!(sentence.word_before(start, 1), "the" | "all" | "its" | "our");
    let stands_alone =
        sentence.skip_back(start, &["only", "just", "exactly", "(", ":", "currently", ",", "and"]).is_none()
            && (!sentence.word(end).starts_with(char::is_alphabetic) || sentence.word(end) == "and");
    let is_total =
        stands_alone || ((is_definite || says_how_many(sentence, start, noun)) && !narrows(sentence, end));
    Some((folder, is_total))
}

/// The folder in "`tests/` has 12 files", and whether the words say that these are all that it has.
fn folder_before(sentence: &Sentence, start: usize, noun: usize) -> Option<(usize, bool)> {
    const FILLING: &[&str] =
        &["folder", "directory", "dir", "which", "that", ",", "there", "all", "the", "its"];
    let folder = sentence.skip_back(start, &[HAVING, LINKING, ADVERBS, FILLING].concat())?;
    let says = |words: &[&str]| sentence.has_any_in(folder..start, words);
    if sentence.path(folder).is_none() || !(says(HAVING) || says(LINKING)) {
        return None;
    }
    Some((folder, !narrows(sentence, noun + 1) && !says(&["includes"])))
}
