//! The outer keys of a JSON object, found in one pass and in bounded memory. It tells an input's kind without parsing
//! data that may be huge, and goes on past damage, since a damaged input still has its kind.

use memchr::{memchr, memchr3, memmem};

/// None of our formats has nearly as many keys on one level.
const MAX_KEYS: usize = 100;

#[derive(Default)]
pub(crate) struct Skim<'a> {
    /// The first members of the outermost object.
    pub members: Vec<Member<'a>>,
    /// Whether the object is closed, with nothing after it.
    pub is_whole: bool,
}

pub(crate) struct Member<'a> {
    /// As it is written, with any escapes.
    pub key: &'a str,
    pub value: Outer<'a>,
    /// The distinct keys of the objects that the value holds, as its items or its members.
    pub inner_keys: Vec<&'a str>,
    /// Whether the value holds a list or an object.
    pub is_nested: bool,
    /// Whether the value is a list with no items.
    pub is_empty: bool,
}

/// What is known of a value from its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outer<'a> {
    Text(&'a str),
    List,
    Object,
    Other,
}

impl<'a> Skim<'a> {
    /// It has no members unless the text starts with an object.
    pub(crate) fn of(text: &'a str) -> Self {
        let text = text.trim();
        let mut skim = Self::default();
        if !text.starts_with('{') {
            return skim;
        }
        let bytes = text.as_bytes();
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'{' | b'[' => {
                    skim.open(depth, &bytes[at - 1..]);
                    depth += 1;
                }
                b'}' | b']' if depth == 1 => {
                    skim.is_whole = at == bytes.len();
                    break;
                }
                b'}' | b']' => depth -= 1,
                b'/' => at += comment_length(&bytes[at..]),
                b'"' => {
                    let Some(end) = string_end(bytes, at) else { break };
                    let is_key = bytes[end + 1..].trim_ascii_start().starts_with(b":");
                    if !skim.add_string(depth, &text[at..end], is_key) {
                        break;
                    }
                    at = end + 1;
                }
                _ => {}
            }
        }
        skim
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Member<'a>> {
        self.members.iter().find(|member| member.key == key)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(crate) fn text_at(&self, key: &str) -> Option<&'a str> {
        match self.get(key)?.value {
            Outer::Text(text) => Some(text),
            _ => None,
        }
    }

    /// `rest` starts with the opening bracket.
    fn open(&mut self, depth: usize, rest: &[u8]) {
        match (depth, self.members.last_mut()) {
            (1, Some(member)) => {
                member.value = if rest[0] == b'{' { Outer::Object } else { Outer::List };
                member.is_empty = rest[1..].trim_ascii_start().starts_with(b"]");
            }
            (2, Some(member)) => member.is_nested = true,
            _ => {}
        }
    }

    /// Tells whether there is room for more.
    fn add_string(&mut self, depth: usize, text: &'a str, is_key: bool) -> bool {
        match (depth, self.members.last_mut()) {
            (1, _) if is_key => self.members.push(Member {
                key: text,
                value: Outer::Other,
                inner_keys: Vec::new(),
                is_nested: false,
                is_empty: false,
            }),
            (1, Some(member)) if member.value == Outer::Other => member.value = Outer::Text(text),
            (3, Some(member))
                if is_key && member.inner_keys.len() < MAX_KEYS && !member.inner_keys.contains(&text) =>
            {
                member.inner_keys.push(text);
            }
            _ => {}
        }
        self.members.len() < MAX_KEYS
    }
}

/// Where the string that starts at `start` has its closing mark. One that lacks it ends with its line.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        at += memchr3(b'"', b'\\', b'\n', bytes.get(at..)?)?;
        if bytes[at] != b'\\' {
            return Some(at);
        }
        at += 2;
    }
}

/// `rest` follows a slash. JSON has no comments, but many files that are named so do.
fn comment_length(rest: &[u8]) -> usize {
    match rest.first() {
        Some(b'/') => memchr(b'\n', rest).unwrap_or(rest.len()),
        Some(b'*') => memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
        _ => 0,
    }
}
