//! A path with what follows it: `src/db.ts`, `db.ts:40`, `db.ts#L40`, `db.ts::open`.

use std::ops::Range;

use super::path_shape::{Shape, shape_of, shape_of_link};
use super::{LineMention, Symbol, Syntax, Written};
use crate::code::{extension, is_source};

#[derive(Clone)]
pub(in crate::claims) struct PathMention {
    /// With `/` between its parts, and otherwise as it is written.
    pub path: String,
    pub shape: Shape,
    pub role: Role,
    pub lines: Option<LineMention>,
    /// As in `db.ts::open`.
    pub symbol: Option<Symbol>,
    /// Where the document has it.
    pub span: Range<usize>,
    /// Each place where the path is spelt out. Empty if that is not known, and then there is no fix.
    pub written: Vec<Written>,
}

/// What a path is for. A program follows a link or an include, so those must lead somewhere whatever the words say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Role {
    /// It is named in running text, with no markup.
    Word,
    /// It is named in a code span or a code block.
    Code,
    Link,
    /// A site generator or an agent's host copies the file in.
    Include,
}

/// The parts of `db.ts:40`, `db.ts#L40` or `db.ts::open`.
pub(super) struct Parts<'t> {
    pub path: &'t str,
    /// The marks after the path, and all that follows them.
    rest: &'t str,
    /// What follows those marks: lines, a symbol or a heading's anchor.
    pub place: &'t str,
}

pub(super) fn split_place(text: &str, syntax: Syntax) -> Parts<'_> {
    let drive_length = if matches!(text.as_bytes(), [_, b':', b'\\' | b'/', ..]) { 2 } else { 0 };
    let ends_path = |mark| mark == ':' || mark == '#' || (mark == '?' && syntax == Syntax::Destination);
    let end = text[drive_length..].find(ends_path).map_or(text.len(), |length| drive_length + length);
    let (path, rest) = text.split_at(end);
    let place = rest.rsplit_once('#').map_or(rest.trim_start_matches(':'), |(_, fragment)| fragment);
    Parts { path, rest, place }
}

impl PathMention {
    pub(in crate::claims) fn parse(text: &str, written: Written) -> Option<Self> {
        let role = match written.syntax {
            Syntax::Prose => Role::Word,
            Syntax::Destination => Role::Link,
            _ => Role::Code,
        };
        let Parts { path, rest, place } = split_place(text, written.syntax);
        // PHP writes a namespace with backslashes: `App\Models\User`.
        if path.contains('\\') && path.starts_with(char::is_uppercase) && !path.contains(['.', ':']) {
            return None;
        }
        let path =
            if role == Role::Link { percent_decoded(path) } else { path.to_owned() }.replace('\\', "/");
        // After `#`, lines need an `L`. A number alone is that of an issue or a heading.
        let may_be_lines = !rest.contains('#') || place.starts_with('L');
        let lines = if may_be_lines {
            LineMention::parse(place.trim_end_matches(':'), written.clone())
        } else {
            None
        };
        let may_be_symbol =
            lines.is_none() && is_source(&path) && role != Role::Link && !place.starts_with(' ');
        let symbol = if may_be_symbol { Symbol::parse(place.split('[').next()?) } else { None };
        // In `db.ts:N`, the letter stands for any line.
        let symbol = symbol.filter(|symbol| symbol.name.len() > 1);
        if rest.starts_with("://") || (rest.starts_with(':') && lines.is_none() && symbol.is_none()) {
            return None;
        }
        let shape =
            if role == Role::Link { shape_of_link(&path)? } else { shape_of(&path, role, lines.is_some())? };
        Some(Self { path, shape, role, lines, symbol, span: written.span.clone(), written: vec![written] })
    }

    /// `link` is the whole link. Where its destination is written is noted later.
    pub(in crate::claims) fn of_link(destination: &str, link: Range<usize>) -> Option<Self> {
        Self::parse(destination, Written { syntax: Syntax::Destination, span: link })
    }

    /// A path where nothing can be quoted: in a drawn tree, a command, or a code block's opening line or comment.
    pub(in crate::claims) fn bare(text: &str, span: Range<usize>) -> Option<Self> {
        Self::parse(text, Written { syntax: Syntax::Bare, span })
    }

    /// A text such as `User Guide/setup.md` as one path. Only the project's files can tell it from a command.
    pub(in crate::claims) fn with_spaces(text: &str, written: Written) -> Option<Self> {
        let unspaced = Self::parse(&text.replace(' ', "+"), written)?;
        let path = text.get(..unspaced.path.len())?.replace('\\', "/");
        // With a second dot, it may be two arguments of a command.
        let has_one_dot = path.rsplit('/').next()?.matches('.').count() == 1;
        if !path.contains(' ') || path.contains("/ ") || !has_one_dot || unspaced.shape != Shape::Path {
            return None;
        }
        let shape = if path.contains('/') { Shape::Possible } else { Shape::Doubtful };
        Some(Self { path, shape, ..unspaced })
    }

    /// Whether lines that stand next to it are its own. Those after "caching/scoring" are not.
    pub(in crate::claims) fn can_take_lines(&self) -> bool {
        let is_word_list =
            self.role == Role::Word && self.shape == Shape::Doubtful && !self.path.contains('.');
        let is_tag = self.path.starts_with('<');
        self.lines.is_none() && !self.path.ends_with('/') && !is_word_list && !is_tag
    }

    pub(in crate::claims) fn set_lines(&mut self, lines: LineMention) {
        self.lines = Some(lines);
        if !self.path.contains(' ') {
            self.shape = Shape::Path;
        }
    }

    /// The text of such a link says what the page is about, and not what is written on it.
    pub(in crate::claims) fn is_link_to_page(&self) -> bool {
        self.role == Role::Link
            && self.lines.is_none()
            && matches!(extension(&self.path), "" | "md" | "mdx" | "html")
    }

    /// Its last part.
    pub(in crate::claims) fn name(&self) -> &str {
        self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().trim_start_matches('@')
    }

    /// Whether it is a name alone, with no folder.
    pub(in crate::claims) fn is_bare_name(&self) -> bool {
        !self.path.trim_start_matches("./").trim_end_matches('/').contains('/')
    }
}

pub(in crate::claims) fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
