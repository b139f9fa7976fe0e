//! Splits text into words and marks, and groups those into sentences.

use std::borrow::Cow;
use std::ops::Range;

use super::{Form, Token};
use crate::claims::mention::Mention;

/// The rules look along a sentence, so text with no full stops is cut to keep their time linear.
pub(super) const MAX_SENTENCE_TOKENS: usize = 200;
/// The word of a token that stands for a line break after which a new sentence starts.
pub(super) const SENTENCE_BREAK: &str = "\n";

impl<'a> Token<'a> {
    pub(super) fn new(form: Form, text: impl Into<Cow<'a, str>>, span: Range<usize>) -> Self {
        let text: Cow<str> = text.into();
        let word = if matches!(form, Form::Code | Form::Link) {
            "".into()
        } else if text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
            text.to_lowercase().replace('’', "'").into()
        } else {
            text.clone()
        };
        Self { form, mention: Mention::of(form, &text, &span), text, word, span, column: None }
    }
}

pub(super) fn is_quotation_mark(word: &str) -> bool {
    matches!(word, "\"" | "“" | "”")
}

/// Marks that end a word although no space follows them.
fn is_separating_mark(character: char) -> bool {
    matches!(character, '—' | '→' | '\u{3001}'..='\u{303f}' | '（' | '）' | '，' | '：')
}

/// Japanese has no spaces, and what follows a path there is usually in hiragana.
fn ends_word(character: char) -> bool {
    character.is_whitespace() || is_separating_mark(character) || matches!(character, '\u{3040}'..='\u{309f}')
}

/// Reads from the source and not from what Markdown makes of it, which would take `__init__.py` for bold.
pub(super) fn split<'a>(source: &'a str, range: Range<usize>, tokens: &mut Vec<Token<'a>>) {
    let mut start = range.start;
    for piece in source[range].split_inclusive(ends_word) {
        let word_end = start + piece.trim_end_matches(ends_word).len();
        let piece_end = start + piece.len();
        split_off_marks(source, start..word_end, tokens);
        if piece.ends_with(is_separating_mark) {
            tokens.push(Token::new(Form::Mark, &source[word_end..piece_end], word_end..piece_end));
        }
        start = piece_end;
    }
}

/// Makes a word and the marks around it of a stretch without spaces.
fn split_off_marks<'a>(
    source: &'a str,
    Range { mut start, mut end }: Range<usize>,
    tokens: &mut Vec<Token<'a>>,
) {
    /// No word has more marks around it, and counting brackets for each would take quadratic time.
    const MAX_MARKS: usize = 12;
    let mark = |span: Range<usize>| Token::new(Form::Mark, &source[span.clone()], span);
    let mut closing = Vec::new();
    for _ in 0..MAX_MARKS {
        let text = &source[start..end];
        let (Some(first), Some(last)) = (text.chars().next(), text.chars().next_back()) else { break };
        if is_emphasised_by_underscores(text) {
            start += 1;
            end = start.max(end - 1);
        } else if first == '*' && !text.starts_with("*.") && !text.starts_with("**/") {
            start += 1;
        } else if "([\"'“‘«".contains(first) {
            tokens.push(mark(start..start + first.len_utf8()));
            start += first.len_utf8();
        } else if last == '*' && !text.ends_with("/*") && !text.ends_with("/**") {
            end -= 1;
        } else if ends_in_mark(text, last) {
            closing.push(mark(end - last.len_utf8()..end));
            end -= last.len_utf8();
        } else if let Some(owner) = text.strip_suffix("'s").or(text.strip_suffix("’s"))
            && owner.contains('.')
        {
            closing.push(Token::new(Form::Word, "s", end - 1..end));
            closing.push(mark(start + owner.len()..end - 1));
            end = start + owner.len();
        } else {
            break;
        }
    }
    let text = &source[start..end];
    if !text.is_empty() {
        let form = if text.contains(char::is_alphanumeric) { Form::Word } else { Form::Mark };
        tokens.push(Token::new(form, unescaped(text), start..end));
    }
    tokens.extend(closing.into_iter().rev());
}

/// `_word_` and `__a/b.py__` are emphasised, and `__init__` is a name.
fn is_emphasised_by_underscores(text: &str) -> bool {
    text.starts_with('_') && text.ends_with('_') && (!text.starts_with("__") || text.contains(['.', '/']))
}

/// A bracket that the word itself has opened, as in `open()`, is part of it.
fn ends_in_mark(text: &str, last: char) -> bool {
    let is_unpaired = |open: char| text.matches(open).count() < text.matches(last).count();
    match last {
        ')' => is_unpaired('('),
        ']' => is_unpaired('['),
        _ => ".,;:!?\"'”’»".contains(last) && !text.ends_with(".."),
    }
}

/// Markdown writes `a\_b` for `a_b`. With other backslashes and no slash, it is a path on Windows.
fn unescaped(text: &str) -> Cow<'_, str> {
    if text.contains("\\_") && (text.contains('/') || !text.replace("\\_", "").contains('\\')) {
        text.replace("\\_", "_").into()
    } else {
        text.into()
    }
}

pub(super) fn into_sentences(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "approx", "ca", "cf", "est"];
    // A full stop in a quotation ends no sentence, unless the marks are unpaired and so cannot be trusted.
    let has_paired_marks = tokens.iter().filter(|token| is_quotation_mark(&token.word)).count() % 2 == 0;
    let mut is_in_quotation = false;
    let mut sentences = Vec::new();
    let mut open: Vec<Token> = Vec::new();
    for token in tokens {
        let previous = open.last().map_or("", |last| &last.word);
        if token.word == "." && ABBREVIATIONS.contains(&previous) {
            continue;
        }
        let mut ends = matches!(&*token.word, "." | "!" | "?" | "。") && !is_in_quotation;
        if has_paired_marks && is_quotation_mark(&token.word) {
            is_in_quotation = !is_in_quotation;
            ends = !is_in_quotation && matches!(previous, "." | "!" | "?");
        }
        if token.word == SENTENCE_BREAK {
            ends = true;
        } else {
            open.push(token);
        }
        if !open.is_empty() && (ends || open.len() >= MAX_SENTENCE_TOKENS) {
            sentences.push(std::mem::take(&mut open));
        }
    }
    if !open.is_empty() {
        sentences.push(open);
    }
    sentences
}
