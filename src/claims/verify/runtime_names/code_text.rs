//! The strings of a file, the calls that they are in, and the ways to spell one name.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;

use crate::code::{CodeFile, extension, is_source};
use crate::workspace::split;

/// How far from a string its call is looked at. Without a limit, a minified file would take quadratic time.
const MAX_CONTEXT_BYTES: usize = 400;

/// A string in source code.
pub(super) struct Text<'f> {
    /// Without its quotation marks.
    pub content: &'f str,
    pub span: Range<usize>,
}

/// The innermost bracket that is open at some place, and what leads to it.
pub(super) struct Bracket<'f> {
    /// Where it opens.
    pub start: usize,
    /// The name before it: `get` in `app.get(`. It may be empty.
    pub callee: &'f str,
    /// What stands before that name on its line: `app.`.
    pub lead: &'f str,
}

pub(super) fn strings<'f>(file: &'f CodeFile) -> impl Iterator<Item = Text<'f>> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    file.outline().strings.iter().filter_map(|span| {
        let written = file.text.get(span.clone())?;
        // Letters before the first mark tell the kind of string, as in `r"…"`.
        let from_mark =
            written.trim_start_matches(|mark: char| mark.is_ascii_alphabetic() || "#@$".contains(mark));
        let content = if from_mark.starts_with(QUOTES) {
            from_mark.trim_end_matches('#').trim_matches(QUOTES)
        } else {
            written
        };
        Some(Text { content, span: span.clone() })
    })
}

fn covers(spans: &[Range<usize>], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
}

pub(super) fn is_in_string(file: &CodeFile, at: usize) -> bool {
    covers(&file.outline().strings, at)
}

pub(super) fn is_in_comment(file: &CodeFile, at: usize) -> bool {
    if is_source(file.path) || extension(file.path) == "sql" {
        return covers(&file.outline().comments, at);
    }
    let before = line_before(&file.text, at);
    before.contains(" # ")
        || ["#", "//", ";", "<!--"].iter().any(|mark| before.trim_start().starts_with(mark))
}

/// Where a text stands outside comments, and is no part of a longer word.
pub(super) fn places_in_code<'f>(file: &'f CodeFile, text: &'f str) -> impl Iterator<Item = usize> + 'f {
    places(&file.text, text).filter(|&at| !is_in_comment(file, at))
}

pub(super) fn has_in_code(file: &CodeFile, text: &str) -> bool {
    places_in_code(file, text).next().is_some()
}

/// Where a text is no part of a longer word. A `$` may come before it, unlike before a symbol's name.
pub(super) fn places<'t>(whole: &'t str, text: &'t str) -> impl Iterator<Item = usize> + 't {
    memmem::find_iter(whole.as_bytes(), text).filter(|&at| {
        !whole[..at].ends_with(is_word_character) && !whole[at + text.len()..].starts_with(is_word_character)
    })
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(super) fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word_character).len()]
}

pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_character).len()..]
}

pub(super) fn text_before(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(MAX_CONTEXT_BYTES))..at]
}

pub(super) fn text_after(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + MAX_CONTEXT_BYTES)]
}

pub(super) fn line_before(text: &str, at: usize) -> &str {
    text_before(text, at).rsplit('\n').next().unwrap_or_default()
}

pub(super) fn line_after(text: &str, at: usize) -> &str {
    text_after(text, at).lines().next().unwrap_or_default()
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub(super) fn bracket_around<'f>(file: &'f CodeFile, at: usize) -> Option<Bracket<'f>> {
    let before = text_before(&file.text, at);
    let mut depth = 0;
    for (offset, mark) in before.rmatch_indices(['(', '[', '{', ')', ']', '}']) {
        let start = at - before.len() + offset;
        if is_in_string(file, start) || is_in_comment(file, start) {
            continue;
        }
        if matches!(mark, ")" | "]" | "}") {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            let mut line = line_before(&file.text, start).trim_end();
            // `get<Order>(` has type arguments.
            if line.ends_with('>') && !line.ends_with("=>") {
                line = line.split_once('<').map_or(line, |(head, _)| head);
            }
            let callee = last_word(line);
            return Some(Bracket { start, callee, lead: &line[..line.len() - callee.len()] });
        }
    }
    None
}

/// What is inside the bracket that opens at the start of a text, as far as the text goes.
pub(super) fn inside_bracket(text: &str) -> &str {
    let mut depth = 0;
    for (at, mark) in text.match_indices(['(', '[', '{', ')', ']', '}']) {
        depth += if matches!(mark, "(" | "[" | "{") { 1 } else { -1 };
        if depth <= 0 {
            return text.get(1..at).unwrap_or_default();
        }
    }
    text.get(1..).unwrap_or_default()
}

/// What is between the first pair of quotation marks.
pub(super) fn first_quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// The string or the Ruby symbol that some arguments start with: `orders` for `("orders", …)` and for ` :orders`.
pub(super) fn first_name(arguments: &str) -> Option<&str> {
    let first = arguments.trim_start().trim_start_matches('(').trim_start();
    match first.strip_prefix(':') {
        Some(symbol) => Some(first_word(symbol)),
        None if first.starts_with(['"', '\'']) => first_quoted(first),
        None => None,
    }
}

pub(super) fn contains_any(bytes: &[u8], texts: &[&str]) -> bool {
    texts.iter().any(|text| memmem::find(bytes, text.as_bytes()).is_some())
}

/// The words of `dry-run`, `dry_run`, `dryRun` or `DRY_RUN`, in lower case.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut parted = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && parted.ends_with(char::is_lowercase) {
            parted.push('_');
        }
        parted.push(letter);
    }
    let words = parted.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// A name as each convention writes it.
pub(super) fn spellings(name: &str) -> Vec<String> {
    let words = words_of(name);
    let capitalised = |word: &String| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    let later_words: String = words.iter().skip(1).map(capitalised).collect();
    let Some(first) = words.first() else { return Vec::new() };
    let mut all = vec![words.join("_"), words.join("-"), format!("{first}{later_words}")];
    all.extend([capitalised(first) + &later_words, words.join("_").to_uppercase(), name.to_owned()]);
    let mut seen = HashSet::new();
    all.retain(|spelling| seen.insert(spelling.clone()));
    all
}

pub(super) fn has_any_spelling(file: &CodeFile, name: &str) -> bool {
    spellings(name).iter().any(|spelling| has_in_code(file, spelling))
}

/// Whether a file is a test, a sample or another project's. What it declares is not the project's own interface.
pub(super) fn is_test_or_sample(path: &str) -> bool {
    const FOLDERS: &[&str] = &[
        "test", "tests", "spec", "e2e", "testdata", "fixtures", "mocks", "example", "examples", "samples",
        "vendor", "node_modules",
    ];
    const NAMES: &[&str] = &[".test.", ".spec.", "_test.", "_spec.", "Test.", "Tests.", ".min."];
    let (folders, name) = split(path);
    // Java's packages are often called `com.example`.
    folders.replace("com/example", "").split('/').any(|folder| FOLDERS.contains(&folder.trim_matches('_')))
        || name.starts_with("test_")
        || NAMES.iter().any(|part| name.contains(part))
}
