//! Divides one line of an arrow list into arrows, words and punctuation, each with its column.

use super::marks::{ArrowMark, arrow_at};

/// The longest text that is looked for between two brackets.
const MAX_BRACKET_BYTES: usize = 400;
const TAB_WIDTH: usize = 4;
const BRACKETS: [(char, char); 6] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('（', '）'), ('【', '】'), ('<', '>')];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    Arrow(ArrowMark<'a>),
    /// `│`: a line that passes down through this one.
    Stem,
    /// `↓` or `v`.
    Down,
    /// `↑` or `^`.
    Up,
    /// Any other part of a picture, such as the corner of a box.
    Picture,
    /// Words with single spaces between them.
    Words,
    /// A pair of brackets, with the one that opens and what is between them.
    Brackets(char, &'a str),
    /// A backtick, a quotation mark, `**` or an emoji. It ends a name, and has no meaning.
    Markup,
    /// `,`, `/`, `|` or `or`.
    Or,
    /// A colon, a dash or the start of a comment.
    Colon,
    /// The end of a sentence, or `;`.
    Stop,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a str,
    /// Where it starts and ends, as the line looks in a font of fixed width.
    pub column: usize,
    pub end_column: usize,
}

impl Token<'_> {
    pub(super) fn is_arrow(&self) -> bool {
        matches!(self.kind, Kind::Arrow(_))
    }

    pub(super) fn is_vertical(&self) -> bool {
        matches!(self.kind, Kind::Stem | Kind::Down | Kind::Up)
    }
}

/// The column after a text that starts in `column`. Chinese, Japanese and Korean letters are two columns wide.
fn column_after(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, mark| match mark {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        '\u{2e80}'..='\u{d7a3}' | '\u{ff00}'..='\u{ff60}' => column + 2,
        _ => column + 1,
    })
}

/// The tokens of `line[start..]`.
pub(super) fn tokens(line: &str, start: usize) -> Vec<Token<'_>> {
    let mut all = Vec::<Token>::new();
    let (mut rest, mut column) = (&line[start..], column_after(0, &line[..start]));
    let mut has_arrow = false;
    loop {
        let text = rest.trim_start();
        if text.is_empty() {
            return all;
        }
        let start_column = column_after(column, &rest[..rest.len() - text.len()]);
        let follows_name = all.last().is_some_and(|last| {
            matches!(last.kind, Kind::Words | Kind::Brackets(..) | Kind::Markup) && start_column - column <= 2
        });
        let is_in_text = follows_name && (has_arrow || !all[0].is_vertical());
        let (mut kind, length) = next_token(text, is_in_text, has_arrow);
        // In `done      ← the last one`, the arrow only points at what the remark is about.
        if text.starts_with('←') && length == '←'.len_utf8() && start_column > column + 1 && !all.is_empty()
        {
            kind = Kind::Colon;
        }
        has_arrow |= matches!(kind, Kind::Arrow(_));
        column = column_after(start_column, &text[..length]);
        all.push(Token { kind, text: &text[..length], column: start_column, end_column: column });
        rest = &text[length..];
    }
}

/// The kind and the length of the token with which a text starts. `is_in_text` says that a name is right before it.
fn next_token(text: &str, is_in_text: bool, has_arrow: bool) -> (Kind<'_>, usize) {
    if let Some(arrow) = arrow_at(text) {
        return (Kind::Arrow(arrow), arrow.length);
    }
    let first = text.chars().next().unwrap_or_default();
    let rest = &text[first.len_utf8()..];
    let stands_alone = rest.is_empty() || rest.starts_with(char::is_whitespace);
    if let Some(inner) = in_brackets(text) {
        let closer = text[first.len_utf8() + inner.len()..].chars().next().unwrap_or_default();
        return (Kind::Brackets(first, inner.trim()), first.len_utf8() + inner.len() + closer.len_utf8());
    }
    for (mark, kind) in [("**", Kind::Markup), ("//", Kind::Colon), ("\\|", Kind::Or)] {
        if text.starts_with(mark) {
            return (kind, mark.len());
        }
    }
    let line = &text[..text.len() - text.trim_start_matches(['-', '=', '_', '─', '+']).len()];
    if line == "--" && is_in_text {
        return (Kind::Colon, line.len());
    }
    if line.len() >= 2 && (line != "__" || !rest[1..].starts_with(char::is_alphanumeric)) {
        return (Kind::Picture, line.len());
    }
    if is_in_text && starts_with_or(text) {
        return (Kind::Or, "or".len());
    }
    let kind = match first {
        '|' if is_in_text && !rest.trim_start().is_empty() => Kind::Or,
        '|' | '│' | '┃' | '║' => Kind::Stem,
        '↓' | '▼' | '⬇' | '⇓' => Kind::Down,
        '↑' | '▲' | '⬆' | '^' => Kind::Up,
        'v' | 'V' if stands_alone && !has_arrow && !is_in_text => Kind::Down,
        '/' | '\\' | '+' if !is_in_text && !has_arrow && stands_alone => Kind::Picture,
        ',' | '/' | '、' | '，' | '｜' | '／' | '或' => Kind::Or,
        ':' | '：' | '—' | '–' | '#' => Kind::Colon,
        '-' if stands_alone => Kind::Colon,
        ';' | '；' | '。' => Kind::Stop,
        '.' if stands_alone || rest.starts_with(['*', '`']) => Kind::Stop,
        '*' if !is_in_text && !rest.starts_with(char::is_alphanumeric) => Kind::Words,
        '∅' | '●' | '◉' | '…' => Kind::Words,
        '←'..='⇿' | '─'..='╿' => Kind::Picture,
        _ if is_markup(first) => Kind::Markup,
        _ => return (Kind::Words, words_length(text)),
    };
    (kind, first.len_utf8())
}

fn starts_with_or(text: &str) -> bool {
    text.starts_with("or ") || text.starts_with("OR ")
}

fn is_markup(mark: char) -> bool {
    "`\"'*~".contains(mark) || (!mark.is_ascii() && !mark.is_alphanumeric() && mark >= '\u{2000}')
}

/// What is between the bracket with which a text starts and the one that closes it.
fn in_brackets(text: &str) -> Option<&str> {
    let &(open, close) = BRACKETS.iter().find(|(open, _)| text.starts_with(*open))?;
    let inner = &text[open.len_utf8()..text.floor_char_boundary(MAX_BRACKET_BYTES)];
    if open == '<' && !inner.starts_with(char::is_alphabetic) {
        return None;
    }
    let mut depth = 1;
    for (at, mark) in inner.char_indices() {
        depth += i32::from(mark == open) - i32::from(mark == close);
        if depth == 0 {
            return Some(&inner[..at]);
        }
    }
    None
}

/// The length of the words with which a text starts. It is at least one character.
fn words_length(text: &str) -> usize {
    let mut previous = ' ';
    for (at, mark) in text.char_indices() {
        let rest = &text[at + mark.len_utf8()..];
        let is_inside_word = previous.is_alphanumeric() && rest.starts_with(char::is_alphanumeric);
        let ends = match mark {
            _ if at == 0 => false,
            // As in `merge:queued`, `Status.Open`, `in-progress` and `user's`.
            ':' | '.' | '-' | '\'' if is_inside_word => false,
            '(' if rest.starts_with(')') => false,
            ' ' | '\u{a0}' => {
                rest.starts_with(char::is_whitespace) || starts_with_or(rest) || rest.starts_with(['#', '-'])
            }
            '_' => rest.starts_with("__"),
            '-' | '=' | '+' | '\\' => arrow_at(&text[at..]).is_some() || rest.starts_with(['-', '|']),
            _ => "([{<|/,:;.\t或（，：；｜／".contains(mark) || is_markup(mark),
        };
        if ends {
            return text[..at].trim_end().len();
        }
        previous = mark;
    }
    text.trim_end().len()
}

/// The words that stand right before and right after each arrow of a text: the nearest one, and the nearest two.
pub(super) fn words_beside_arrows(text: &str) -> Vec<&str> {
    let is_word = |mark: char| mark.is_alphanumeric() || mark == '_';
    let mut beside = Vec::new();
    let mut next = 0;
    for (at, _) in text.char_indices() {
        let Some(arrow) = (if at < next { None } else { arrow_at(&text[at..]) }) else { continue };
        next = at + arrow.length;
        let before = text[text.floor_char_boundary(at.saturating_sub(MAX_BRACKET_BYTES))..at]
            .trim_end_matches(|mark| !is_word(mark));
        let after = text[next..text.floor_char_boundary(next + MAX_BRACKET_BYTES)]
            .trim_start_matches(|mark| !is_word(mark));
        let starts = before.rmatch_indices(|mark| !is_word(mark)).map(|(at, mark)| at + mark.len());
        beside.extend(starts.chain([0]).take(2).map(|start| &before[start..]));
        let ends = after.match_indices(|mark| !is_word(mark)).map(|(at, _)| at);
        beside.extend(ends.chain([after.len()]).take(2).map(|end| &after[..end]));
    }
    beside
}
