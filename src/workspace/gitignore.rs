//! The patterns of a `.gitignore` file, read as git reads them.
//!
//! The libraries for this either take `{a,b}` for a choice, which git does not, or bring file-system crates with them.
//! `tests/api/git.rs` holds this file against git itself.

/// The rules of one file, in order.
pub(crate) struct IgnoreRules(Vec<Rule>);

struct Rule {
    parts: Vec<Part>,
    /// It starts with `!`, and brings back what an earlier rule ignores.
    is_negated: bool,
    /// It ends with `/`.
    is_for_folders: bool,
    /// It has a `/` before its end, so it is matched against the whole path and not only the last name.
    is_anchored: bool,
}

/// What stands between two slashes.
enum Part {
    /// `**`
    AnyFolders,
    Name(Vec<Token>),
}

/// Git matches bytes, not characters.
#[derive(Clone)]
enum Token {
    Byte(u8),
    /// `?` or `[a-z]`: for each byte, whether it matches.
    OneOf(Box<[bool; 256]>),
    /// `*`
    AnyBytes,
}

impl IgnoreRules {
    /// As git does, it passes over a pattern that makes no sense.
    pub(crate) fn new(text: &str) -> Self {
        Self(text.lines().filter_map(Rule::parse).collect())
    }

    /// What the last rule that matches says of a path from the file's folder.
    pub(crate) fn ignores(&self, path: &str, is_folder: bool) -> Option<bool> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let rule = self.0.iter().rev().find(|rule| rule.matches(path, name, is_folder))?;
        Some(!rule.is_negated)
    }
}

impl Rule {
    fn parse(line: &str) -> Option<Self> {
        if line.starts_with('#') {
            return None;
        }
        let line = without_trailing_spaces(line);
        let pattern = line.strip_prefix('!').unwrap_or(line);
        let body = pattern.strip_suffix('/').unwrap_or(pattern);
        let is_anchored = body.contains('/');
        let mut parts = Vec::new();
        let all = tokens(body.strip_prefix('/').unwrap_or(body).as_bytes())?;
        for part in all.split(|token| matches!(token, Token::Byte(b'/'))) {
            if is_anchored && part.len() >= 2 && part.iter().all(|token| matches!(token, Token::AnyBytes)) {
                parts.push(Part::AnyFolders);
            } else {
                parts.push(Part::Name(part.to_vec()));
            }
        }
        // `a/**` matches what is in `a`, and not `a` itself.
        if matches!(parts.last(), Some(Part::AnyFolders)) {
            parts.push(Part::Name(vec![Token::AnyBytes]));
        }
        Some(Self {
            parts,
            is_negated: line.starts_with('!'),
            is_for_folders: pattern.ends_with('/'),
            is_anchored,
        })
    }

    fn matches(&self, path: &str, name: &str, is_folder: bool) -> bool {
        if self.is_for_folders && !is_folder {
            return false;
        }
        let is_wildcard = |part: &Part| matches!(part, Part::AnyFolders);
        if self.is_anchored {
            matches_with_wildcards(&self.parts, path.split('/'), is_wildcard, Part::matches)
        } else {
            self.parts[0].matches(name)
        }
    }
}

impl Part {
    fn matches(&self, name: &str) -> bool {
        let Self::Name(tokens) = self else { return true };
        // Most rules can be passed over by the last byte alone, as `*.log` is for `main.rs`.
        if let Some(Token::Byte(last)) = tokens.last()
            && name.as_bytes().last() != Some(last)
        {
            return false;
        }
        let is_wildcard = |token: &Token| matches!(token, Token::AnyBytes);
        matches_with_wildcards(tokens, name.bytes(), is_wildcard, |token, byte| match token {
            Token::Byte(wanted) => *wanted == byte,
            Token::OneOf(allowed) => allowed[usize::from(byte)],
            Token::AnyBytes => true,
        })
    }
}

/// A wildcard stands for any number of items. Only the latest wildcard is ever tried again with one item more,
/// which is enough to find a match and keeps the time from growing exponentially.
fn matches_with_wildcards<P, Items: Iterator + Clone>(
    pattern: &[P],
    mut items: Items,
    is_wildcard: impl Fn(&P) -> bool,
    matches: impl Fn(&P, Items::Item) -> bool,
) -> bool {
    let mut at = 0;
    let mut after_wildcard = None;
    loop {
        if pattern.get(at).is_some_and(&is_wildcard) {
            at += 1;
            after_wildcard = Some((at, items.clone()));
            continue;
        }
        let Some(item) = items.next() else { return at == pattern.len() };
        if pattern.get(at).is_some_and(|wanted| matches(wanted, item)) {
            at += 1;
            continue;
        }
        let Some((retry_at, rest)) = &mut after_wildcard else { return false };
        rest.next();
        at = *retry_at;
        items = rest.clone();
    }
}

/// A space that is escaped stays.
fn without_trailing_spaces(line: &str) -> &str {
    let trimmed = line.trim_end_matches(' ');
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    if backslashes % 2 == 1 && trimmed.len() < line.len() { &line[..=trimmed.len()] } else { trimmed }
}

fn tokens(mut rest: &[u8]) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        tokens.push(match byte {
            b'*' => Token::AnyBytes,
            b'?' => Token::OneOf(Box::new([true; 256])),
            b'[' => Token::OneOf(bracket(&mut rest)?.into()),
            b'\\' => Token::Byte(*rest.split_off_first()?),
            _ => Token::Byte(byte),
        });
    }
    Some(tokens)
}

/// Reads what follows a `[`, up to its `]`.
fn bracket(rest: &mut &[u8]) -> Option<[bool; 256]> {
    let is_negated = matches!(rest.first(), Some(b'!' | b'^'));
    *rest = &rest[usize::from(is_negated)..];
    let mut allowed = [false; 256];
    let mut is_first = true;
    // A `]` in the first place stands for itself.
    while std::mem::take(&mut is_first) || *rest.first()? != b']' {
        if let Some((class, after)) = named_class(rest) {
            for byte in (0..=u8::MAX).filter(class) {
                allowed[usize::from(byte)] = true;
            }
            *rest = after;
            continue;
        }
        let first = escaped_byte(rest)?;
        let mut last = first;
        if matches!(**rest, [b'-', next, ..] if next != b']') {
            *rest = &rest[1..];
            last = escaped_byte(rest)?.max(first);
        }
        allowed[usize::from(first)..=usize::from(last)].fill(true);
    }
    *rest = &rest[1..];
    Some(allowed.map(|is_listed| is_listed != is_negated))
}

fn escaped_byte(rest: &mut &[u8]) -> Option<u8> {
    match *rest.split_off_first()? {
        b'\\' => rest.split_off_first().copied(),
        byte => Some(byte),
    }
}

type ByteClass = fn(&u8) -> bool;

/// A class such as `[:digit:]` at the start, and what follows it.
fn named_class(text: &[u8]) -> Option<(ByteClass, &[u8])> {
    const CLASSES: [(&str, ByteClass); 12] = [
        ("[:alnum:]", u8::is_ascii_alphanumeric),
        ("[:alpha:]", u8::is_ascii_alphabetic),
        ("[:blank:]", |byte| matches!(byte, b' ' | b'\t')),
        ("[:cntrl:]", u8::is_ascii_control),
        ("[:digit:]", u8::is_ascii_digit),
        ("[:graph:]", u8::is_ascii_graphic),
        ("[:lower:]", u8::is_ascii_lowercase),
        ("[:print:]", |byte| matches!(byte, b' '..=b'~')),
        ("[:punct:]", u8::is_ascii_punctuation),
        ("[:space:]", u8::is_ascii_whitespace),
        ("[:upper:]", u8::is_ascii_uppercase),
        ("[:xdigit:]", u8::is_ascii_hexdigit),
    ];
    CLASSES.iter().find_map(|(name, class)| Some((*class, text.strip_prefix(name.as_bytes())?)))
}
