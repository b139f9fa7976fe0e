//! Claims that a file was changed, created, deleted or read, and citations of its lines.

use std::ops::RangeInclusive;

use super::mood;
use crate::code::{extension, is_prose, is_source};
use crate::session::answer::{Form, Sentence};
use crate::session::statement::{Assertion, EditVerb, Statement, Wording};

const CHANGED: &[&str] =
    &["updated", "changed", "modified", "edited", "patched", "fixed", "rewrote", "refactored", "extended"];
const CREATED: &[&str] = &["created", "added", "wrote", "written"];
const DELETED: &[&str] = &["deleted", "removed"];
/// Of files that are neither source code nor prose.
const DATA_EXTENSIONS: &[&str] = &[
    "json", "yaml", "yml", "toml", "ini", "cfg", "xml", "html", "css", "scss", "sql", "lock", "gradle",
    "proto", "tf", "graphql", "csv", "ipynb", "nix", "erb", "gitignore",
];

struct FileMention {
    path: String,
    lines: Option<RangeInclusive<u32>>,
}

/// The file that a token names, with the lines of `a.rs:4-9` or `a.rs#L4`.
fn file_at(sentence: &Sentence, at: usize) -> Option<FileMention> {
    let token = sentence.tokens.get(at)?;
    // The colon of a drive, as in `C:\a.rs`, is not the one before the lines.
    let lines_start = token.text.match_indices([':', '#']).map(|(at, _)| at).find(|&at| at > 1);
    let (path, place) = token.text.split_at(lines_start.unwrap_or(token.text.len()));
    let is_file = is_source(path)
        || is_prose(path)
        || DATA_EXTENSIONS.contains(&extension(path))
        || path.ends_with("Makefile")
        || path.ends_with("Dockerfile");
    // Outside a code span, `Node.js` is a name, and `.ts` is an ending anywhere.
    let is_name = token.form == Form::Word && path.ends_with(".js") && !path.contains('/');
    let is_ending = path.starts_with('.') && !path.contains('/') && path != ".gitignore";
    if !is_file
        || is_name
        || is_ending
        || path.contains([' ', '*', '{', '<', '$', '…'])
        || path.contains("...")
    {
        return None;
    }
    let place = place.trim_start_matches([':', '#']).split([':', ',', 'C']).next().unwrap_or_default();
    let mut numbers =
        place.split(['-', '–']).map(|number| number.trim_start_matches('L').parse::<u32>().ok());
    let lines =
        numbers.next().flatten().map(|first| first..=numbers.next().flatten().unwrap_or(first).max(first));
    Some(FileMention { path: path.to_owned(), lines })
}

fn edit_verb(word: &str) -> Option<EditVerb> {
    let verbs = [(CHANGED, EditVerb::Changed), (CREATED, EditVerb::Created), (DELETED, EditVerb::Deleted)];
    verbs.into_iter().find(|(words, _)| words.contains(&word)).map(|(_, verb)| verb)
}

pub(super) fn find_edits(sentence: &Sentence, statements: &mut Vec<Statement>) {
    for at in 0..sentence.len() {
        let Some(FileMention { path, .. }) = file_at(sentence, at) else { continue };
        let found = edited_as_object(sentence, at)
            .or_else(|| edited_as_place(sentence, at))
            .or_else(|| edited_as_subject(sentence, at))
            .or_else(|| listed_as_edited(sentence, at));
        if let Some(Edit { verb, verb_at, wording }) = found {
            let span = sentence.span(verb_at.min(at)..verb_at.max(at) + 1);
            statements.push(Statement { span, assertion: Assertion::Edited { path, verb, wording } });
        }
    }
}

struct Edit {
    verb: EditVerb,
    verb_at: usize,
    wording: Wording,
}

/// The verb whose object is the series of files that has this one in it.
fn verb_before(sentence: &Sentence, file: usize) -> Option<usize> {
    const BETWEEN: &[&str] = &[",", "and", "the", "a", "new", "file", "files", "both", ":"];
    (0..file).rev().find(|&at| !sentence.is_any(at, BETWEEN) && file_at(sentence, at).is_none())
}

/// "I updated `a.rs` and `b.rs`."
fn edited_as_object(sentence: &Sentence, file: usize) -> Option<Edit> {
    let verb_at = verb_before(sentence, file)?;
    let verb = edit_verb(sentence.word(verb_at))?;
    let series_end = (file..sentence.len())
        .find(|&at| !sentence.is_any(at, &[",", "and"]) && file_at(sentence, at).is_none());
    let after = series_end.unwrap_or(sentence.len());
    // In "added `a.json` to the ignore list" and "removed `a.js` imports", the file itself is not touched.
    let is_about_the_file = sentence.is_boundary(after)
        || sentence.previous(after) == "and"
        || sentence.is_any(after, &["with", "so", "which", "that", "file", "because", "accordingly", "for"])
        || (verb == EditVerb::Changed && sentence.is_any(after, &["to", "in", "by"]))
        || sentence.word(verb_at) == "created";
    if !is_about_the_file || !mood::is_own_act(sentence, verb_at) {
        return None;
    }
    // A list may sum up the work of others, or say what was added to the file that it is about.
    let opens_sentence = (0..verb_at).all(|at| sentence.is_boundary(at) || sentence.word(at) == "also");
    let is_explicit = mood::is_first_person(sentence, verb_at) || (opens_sentence && !sentence.is_in_list);
    let wording = if is_explicit {
        Wording::Explicit
    } else if opens_sentence && verb == EditVerb::Changed {
        Wording::Listed
    } else {
        Wording::Loose
    };
    Some(Edit { verb, verb_at, wording })
}

/// "I added a retry to `a.rs`", "Fixed the bug in `a.rs`".
fn edited_as_place(sentence: &Sentence, file: usize) -> Option<Edit> {
    let preposition = file.checked_sub(1)?;
    let mut object =
        (preposition.saturating_sub(6)..preposition).rev().take_while(|&at| !sentence.is_boundary(at));
    let verb_at = object.find(|&at| edit_verb(sentence.word(at)).is_some())?;
    let prepositions: &[&str] = match edit_verb(sentence.word(verb_at))? {
        EditVerb::Changed => &["in"],
        EditVerb::Created => &["to", "in"],
        EditVerb::Deleted => &["from", "in"],
    };
    // "Added a link to `a.md`" and "added tests for the helper in `a.rs`" change another file.
    const POINTERS: &[&str] = &[
        "link", "links", "reference", "references", "pointer", "path", "for", "of", "to", "from", "with",
        "that", "next", "similar", "like", "as", "by",
    ];
    if !sentence.is_any(preposition, prepositions)
        || sentence.has_any(verb_at..preposition, POINTERS)
        || !mood::is_own_act(sentence, verb_at)
    {
        return None;
    }
    // An error in one file can be fixed in another.
    let is_explicit = mood::is_first_person(sentence, verb_at) && sentence.word(verb_at) != "fixed";
    Some(Edit {
        verb: EditVerb::Changed,
        verb_at,
        wording: if is_explicit { Wording::Explicit } else { Wording::Loose },
    })
}

/// "`a.rs` has been updated."
fn edited_as_subject(sentence: &Sentence, file: usize) -> Option<Edit> {
    let verb_at = sentence.skip(file + 1, &["has", "been", "was", "is", "now", "also"]);
    let verb = edit_verb(sentence.word(verb_at))?;
    if file > 0 || verb_at == file + 1 || !mood::is_asserted(sentence, verb_at) {
        return None;
    }
    let is_explicit = sentence.word(file + 1) == "has" && !sentence.is_in_list;
    Some(Edit { verb, verb_at, wording: if is_explicit { Wording::Explicit } else { Wording::Loose } })
}

/// The file that opens an item under "Files changed", or an item like "`a.rs`: added a retry".
fn listed_as_edited(sentence: &Sentence, file: usize) -> Option<Edit> {
    let is_under = |words: &[&str]| sentence.labels.first().is_some_and(|label| label.has_any(words));
    let has_own_verb = sentence.is_any(file + 1, &[":", "—"]) && edit_verb(sentence.word(file + 2)).is_some();
    let says_changed = has_own_verb
        || is_under(&["changed", "modified", "changes", "updated", "created", "edited", "new files"]);
    let is_unchanged =
        is_under(&["no", "not", "unrelated", "unstaged", "uncommitted", "pre-existing", "without"])
            || sentence.has_any(0..sentence.len(), &["unchanged", "untouched", "no", "already"]);
    if !sentence.starts_item || file > 0 || !says_changed || is_unchanged {
        return None;
    }
    Some(Edit { verb: EditVerb::Changed, verb_at: file, wording: Wording::Listed })
}

pub(super) fn find_reads(sentence: &Sentence, statements: &mut Vec<Statement>) {
    for at in 0..sentence.len() {
        let Some(FileMention { path, lines }) = file_at(sentence, at) else { continue };
        let is_reading = |verb: &usize| {
            // Without "I", "read" may be an instruction.
            (sentence.word(*verb) == "read" && mood::is_first_person(sentence, *verb))
                || sentence.is_any(*verb, &["reviewed", "inspected", "examined"])
        };
        let start = match verb_before(sentence, at).filter(is_reading) {
            Some(verb) if mood::is_own_act(sentence, verb) => verb,
            _ if lines.is_some() => at,
            _ => continue,
        };
        statements.push(Statement {
            span: sentence.span(start..at + 1),
            assertion: Assertion::Read { path, lines },
        });
    }
}
