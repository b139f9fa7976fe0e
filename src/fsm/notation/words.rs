//! Names and punctuation, as all notations write them.

/// Words that a cell, a label or a guard reads as something other than a name.
const RESERVED: &[&str] = &[
    "all", "always", "and", "any", "boolean", "default", "either", "else", "false", "if", "in", "no", "none",
    "not", "or", "otherwise", "same", "self", "set", "stay", "true", "unchanged", "unconditional", "when",
    "yes", "ε",
];

fn is_reserved(word: &str) -> bool {
    is_among(word, RESERVED)
}

pub(super) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The words of a text, in lower case.
pub(super) fn lower_words(text: &str) -> Vec<String> {
    text.split(|mark: char| !mark.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !text.ends_with('.')
        && text.chars().all(|character| is_word_character(character) || character == '.')
        && !is_reserved(text)
}

/// The name in a JSON string.
pub(super) fn unquoted(text: &str) -> Option<String> {
    text.starts_with('"').then(|| serde_json::from_str(text).ok())?.filter(|name: &String| !name.is_empty())
}

/// The name of a state or an event: a JSON string, or else the text with single spaces.
pub(super) fn name(text: &str) -> String {
    unquoted(text.trim()).unwrap_or_else(|| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The name of a variable: one word, or a JSON string.
pub(super) fn variable(text: &str) -> Option<String> {
    let text = text.trim();
    unquoted(text).or_else(|| is_identifier(text).then(|| text.to_owned()))
}

/// Markdown would read an underscore at either end as emphasis.
fn is_plain_word(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && word.ends_with(char::is_alphanumeric)
        && word.chars().all(|character| is_word_character(character) || matches!(character, '-' | '.'))
        && !word.contains("--")
        && !is_reserved(word)
}

/// A state or an event, so that it reads back and is only text to Markdown and Mermaid.
pub(in crate::fsm) fn written(name: &str) -> String {
    if name.split(' ').all(is_plain_word) && super::cell::reads_as_state(name) {
        name.to_owned()
    } else {
        json_string(name)
    }
}

pub(in crate::fsm) fn written_variable(name: &str) -> String {
    if is_identifier(name) && is_plain_word(name) { name.to_owned() } else { json_string(name) }
}

/// A JSON string with nothing in it that Markdown, Mermaid or a terminal acts on.
pub(in crate::fsm) fn json_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        // What stands between spaces, and the name of a diagram's end, are safe and better read as they are.
        let is_spaced =
            "&<>".contains(character) && quoted.ends_with(' ') && text[at + 1..].starts_with([' ', '=']);
        if is_spaced || (text.ends_with("[*]") && at + 3 >= text.len()) {
            quoted.push(character);
            continue;
        }
        let is_hidden = crate::util::wording::is_unprintable(character)
            || (character.is_whitespace() && character != ' ');
        if is_hidden
            || "\"\\|`*<>[]{}&#%:;~$".contains(character)
            || (character == '_' && quoted.ends_with([' ', '"']))
        {
            for unit in character.encode_utf16(&mut [0; 2]) {
                quoted += &format!("\\u{unit:04x}");
            }
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

/// The position of each byte that is outside all quotes and brackets. The brackets that open and close count.
pub(super) fn outside(text: &str) -> impl Iterator<Item = usize> {
    let (bytes, last_quote) = (text.as_bytes(), text.rfind('"').unwrap_or(0));
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    (0..bytes.len()).filter(move |&at| {
        let was_outside = depth == 0 && !is_quoted;
        match bytes[at] {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_quoted => is_escaped = true,
            b'"' => is_quoted = !is_quoted && at < last_quote,
            b'(' | b'[' | b'{' if !is_quoted => depth += 1,
            b')' | b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside || (depth == 0 && !is_quoted)
    })
}

/// The first of some ASCII marks outside quotes and brackets, in any letter case, and what is on its two sides.
pub(super) fn split_once<'a, 'm>(text: &'a str, marks: &[&'m str]) -> Option<(&'a str, &'m str, &'a str)> {
    outside(text).find_map(|at| {
        let mark = mark_at(text, at, marks)?;
        Some((&text[..at], mark, &text[at + mark.len()..]))
    })
}

/// The trimmed parts between the marks that are outside quotes and brackets.
pub(super) fn split<'a>(text: &'a str, marks: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in outside(text) {
        if let Some(mark) = mark_at(text, at, marks)
            && at >= start
        {
            parts.push(text[start..at].trim());
            start = at + mark.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

fn mark_at<'m>(text: &str, at: usize, marks: &[&'m str]) -> Option<&'m str> {
    // A declaration that was pasted from a web page may have these for its spaces.
    const NO_BREAK_SPACE: &str = "\u{a0}";
    let rest = &text.as_bytes()[at..];
    if rest.starts_with(NO_BREAK_SPACE.as_bytes()) && marks.contains(&" ") {
        return Some(NO_BREAK_SPACE);
    }
    marks
        .iter()
        .copied()
        .find(|mark| rest.get(..mark.len()).is_some_and(|here| here.eq_ignore_ascii_case(mark.as_bytes())))
}

/// What is inside the brackets, if one pair holds the whole text.
pub(super) fn inside(text: &str, [open, close]: [char; 2]) -> Option<&str> {
    let inner = text.strip_prefix(open)?.strip_suffix(close)?;
    (outside(text).nth(1) == Some(text.len() - 1)).then(|| inner.trim())
}

/// The rest of a text that starts with a word, in any letter case.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    (first.eq_ignore_ascii_case(word)
        && (rest.is_empty() || rest.starts_with([' ', '\t', '(', '"', ':', '['])))
    .then(|| rest.trim())
}

/// Each line of a text, without its end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').map(|line| line.trim_end_matches(['\r', '\n']))
}

/// Where a slice of the text lies in it.
pub(super) fn place(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

/// The stretches of Markdown between its comments.
pub(super) fn outside_comments(text: &str) -> impl Iterator<Item = &str> {
    text.split("<!--").map(|part| part.rsplit("-->").next().unwrap_or(part))
}
