//! A name from source code: `open`, `open(path)`, `Db::open`, `db.open()`, `pub fn open(path: &str) -> Db`.

use crate::util::identifier::{has_several_words, is_name_character};

const KEYWORDS: &[&str] = &[
    "pub", "pub(crate)", "export", "async", "fn", "def", "function", "func", "fun", "class", "struct",
    "enum", "trait", "interface", "type", "const", "static",
];

#[derive(Clone)]
pub(in crate::claims) struct Symbol {
    pub name: String,
    /// What stands before `::` or `.`, the outermost first.
    pub owners: Vec<String>,
    /// It is written with `::`.
    pub is_scoped: bool,
    /// What follows its opening bracket, with the closing one.
    pub arguments: Option<String>,
    /// The keyword right before it, such as `fn`.
    pub keyword: Option<&'static str>,
    /// It is written as `Box<T>` is.
    pub has_type_arguments: bool,
}

impl Symbol {
    /// A name with nothing around it.
    pub(in crate::claims) fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            owners: Vec::new(),
            is_scoped: false,
            arguments: None,
            keyword: None,
            has_type_arguments: false,
        }
    }

    pub(in crate::claims) fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let mut keyword = None;
        while let Some((first, after)) = rest.split_once(' ')
            && let Some(known) = KEYWORDS.iter().find(|known| **known == first)
        {
            keyword = Some(*known);
            rest = after;
        }
        let go_method = as_go_method(rest);
        let rest = go_method.as_deref().unwrap_or(rest);

        let chain_length = rest.find(|character| !is_name_character(character) && !":.#".contains(character));
        let (chain, tail) = rest.split_at(chain_length.unwrap_or(rest.len()));
        let has_type_arguments = tail.starts_with('<');
        let tail = without_type_arguments(tail).trim_start_matches('!');
        let arguments = tail.strip_prefix('(').filter(|list| ends_with_the_list(list));
        let mut names: Vec<&str> =
            chain.trim_start_matches('.').split("::").flat_map(|part| part.split(['.', '#'])).collect();
        let is_name =
            |part: &&str| part.starts_with(|first: char| !first.is_ascii_digit()) && !part.contains(':');
        // `.open()` is a method, and `.prettierrc` a file.
        let needs_call = !tail.is_empty() || chain.starts_with('.');
        if !names.iter().all(is_name) || (needs_call && arguments.is_none()) {
            return None;
        }
        Some(Self {
            name: names.pop()?.to_owned(),
            owners: names.into_iter().map(str::to_owned).collect(),
            is_scoped: chain.contains("::"),
            arguments: arguments.map(str::to_owned),
            keyword,
            has_type_arguments,
        })
    }

    /// Whether it is no ordinary word or brand name, even outside a code span.
    pub(in crate::claims) fn looks_like_code(&self) -> bool {
        let is_camel_case = self.name.starts_with(char::is_lowercase)
            && self.name.get(2..).is_some_and(|rest| rest.contains(char::is_uppercase))
            && !self.name.ends_with("OS");
        self.is_scoped
            || self.arguments.as_deref() == Some(")")
            || is_camel_case
            || self.name.trim_matches('_').contains('_')
    }

    /// Whether the name is made of several words or is called. A single word, such as `open`, is in many files by chance.
    pub(in crate::claims) fn is_distinctive(&self) -> bool {
        self.looks_like_code() || has_several_words(&self.name)
    }

    /// Whether it is written with something between its brackets.
    pub(in crate::claims) fn has_parameters(&self) -> bool {
        self.arguments.as_ref().is_some_and(|list| !list.trim_start_matches(['.', '…', ' ']).starts_with(')'))
    }

    /// What follows its list of parameters, if anything does.
    pub(in crate::claims) fn return_type(&self) -> Option<&str> {
        after_the_list(self.arguments.as_deref()?).filter(|rest| !rest.is_empty())
    }

    /// The type that it is written as a member of: the `Db` of `Db::open`.
    pub(in crate::claims) fn owning_type(&self) -> Option<&str> {
        self.owners.last().map(String::as_str).filter(|owner| owner.starts_with(char::is_uppercase))
    }

    /// Whether it is written as constants are: `MAX_RETRIES`.
    pub(in crate::claims) fn is_constant(&self) -> bool {
        self.name.len() > 1
            && self.name.starts_with(char::is_uppercase)
            && !self.name.contains(char::is_lowercase)
    }
}

/// `Db.Open` for Go's `(*Db).Open` or `(db *Db) Open`.
fn as_go_method(text: &str) -> Option<String> {
    let (receiver, method) = text.strip_prefix('(')?.split_once(')')?;
    Some(format!("{}.{}", receiver.rsplit([' ', '*']).next()?, method.strip_prefix(['.', ' '])?))
}

/// What follows the `<T>` that a text starts with.
fn without_type_arguments(text: &str) -> &str {
    let before_call = text.split('(').next().unwrap_or(text);
    match before_call.rfind('>') {
        Some(end) if text.starts_with('<') => &text[end + 1..],
        _ => text,
    }
}

/// Whether at most a return type follows the bracket that closes a list of arguments.
fn ends_with_the_list(list: &str) -> bool {
    after_the_list(list)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(':') || rest.starts_with("->"))
}

/// None if no bracket closes the list.
fn after_the_list(list: &str) -> Option<&str> {
    let mut depth = 1;
    for (at, byte) in list.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(list[at + 1..].trim());
        }
    }
    None
}
