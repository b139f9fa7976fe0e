//! Identifiers in source code and prose.

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

/// Whether a text is one name and nothing else.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_character)
}

/// Whether a name is written as `open_pool`, `openPool` or `OpenPool` are.
pub(crate) fn has_several_words(name: &str) -> bool {
    let has_inner_capital = name.chars().skip(1).any(char::is_uppercase);
    name.trim_matches('_').contains('_') || (has_inner_capital && name.contains(char::is_lowercase))
}

/// The names, keywords and numbers in a text.
pub(crate) fn names_in(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|character| !is_name_character(character)).filter(|word| !word.is_empty())
}

/// Where `name` stands in a text, and is not part of a longer name.
pub(crate) fn whole_names<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole = |&at: &usize| {
        !name.is_empty()
            && !text[..at].ends_with(is_name_character)
            && !text[at + name.len()..].starts_with(is_name_character)
    };
    memchr::memmem::find_iter(text.as_bytes(), name).filter(is_whole)
}

/// The letters and digits of a text in lower case, which `max_size`, `maxSize` and "Max size" have in common.
pub(crate) fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
