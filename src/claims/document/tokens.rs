//! Text to words and marks, and those to sentences.

use std::borrow::Cow;
use std::ops::Range;

use super::{Form, Token};
use crate::claims::mention::Mention;
use crate::claims::written::{Syntax, Written};

const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "approx", "ca", "cf", "est"];
/// Stands for a line break after which a new sentence starts.
pub(super) const BREAK: &str = "\n";

pub(super) fn token<'a>(form: Form, text: impl Into<Cow<'a, str>>, span: Range<usize>) -> Token<'a> {
    let text: Cow<str> = text.into();
    let word = match form {
        Form::Code | Form::Link => "".into(),
        _ if text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) => {
            text.to_lowercase().replace('’', "'").into()
        }
        _ => text.clone(),
    };
    let mut mention = Mention::of(form, &text);
    let written = |syntax| vec![Written { syntax, span: span.clone() }];
    match (&mut mention, form) {
        (Mention::Path(path), Form::Word) => path.written = written(Syntax::Prose),
        (Mention::Path(path), Form::Code) => path.written = written(Syntax::CodeSpan),
        (Mention::Lines(_, stretches), _) => *stretches = written(Syntax::Lines),
        // A link's span has its text too, so the reader of blocks looks for the destination.
        _ => {}
    }
    Token { form, mention, text, word, span, column: None }
}

/// From the source and not from what Markdown makes of it, which would take `__init__.py` for bold.
pub(super) fn split<'a>(source: &'a str, range: Range<usize>, tokens: &mut Vec<Token<'a>>) {
    let is_apart = |character: char| {
        matches!(character, '—' | '→' | '\u{3001}'..='\u{303f}' | '（' | '）' | '，' | '：')
    };
    let is_kana = |character: char| matches!(character, '\u{3040}'..='\u{309f}');
    let mut start = range.start;
    for piece in source[range].split_inclusive(|character: char| {
        character.is_whitespace() || is_apart(character) || is_kana(character)
    }) {
        let chunk = piece.trim_end_matches(|character: char| {
            character.is_whitespace() || is_apart(character) || is_kana(character)
        });
        peel(source, start..start + chunk.len(), tokens);
        if piece.ends_with(is_apart) {
            tokens.push(token(Form::Mark, &piece[chunk.len()..], start + chunk.len()..start + piece.len()));
        }
        start += piece.len();
    }
}

/// A stretch without spaces, as a word and the marks around it.
fn peel<'a>(source: &'a str, Range { mut start, mut end }: Range<usize>, tokens: &mut Vec<Token<'a>>) {
    /// No word has more marks around it, and counting brackets for each would cost the square.
    const MAX_MARKS: usize = 12;
    let mark = |span: Range<usize>| {
        (!matches!(&source[span.clone()], "*" | "_")).then(|| token(Form::Mark, &source[span.clone()], span))
    };
    let mut closing = Vec::new();
    for _ in 0..MAX_MARKS {
        let text = &source[start..end];
        let (Some(first), Some(last)) = (text.chars().next(), text.chars().next_back()) else { break };
        let is_unpaired = |open: char, close: char| text.matches(open).count() < text.matches(close).count();
        let is_underlined = first == '_' && last == '_' && !text.starts_with("__")
            || text.len() > 4 && first == '_' && last == '_' && text.contains(['.', '/']);
        if "([\"'“‘«".contains(first)
            || (first == '*' && !text.starts_with("*.") && !text.starts_with("**/"))
            || is_underlined
        {
            tokens.extend(mark(start..start + first.len_utf8()));
            start += first.len_utf8();
            end -= usize::from(is_underlined && start < end);
        } else if (".,;:!?\"'”’»".contains(last) && !text.ends_with(".."))
            || (last == '*' && !text.ends_with("/*") && !text.ends_with("/**"))
            || (last == ')' && is_unpaired('(', ')'))
            || (last == ']' && is_unpaired('[', ']'))
        {
            closing.extend(mark(end - last.len_utf8()..end));
            end -= last.len_utf8();
        } else if let Some(owner) =
            text.strip_suffix("'s").or(text.strip_suffix("’s")).filter(|owner| owner.contains('.'))
        {
            closing.push(token(Form::Word, "s", end - 1..end));
            closing.extend(mark(start + owner.len()..end - 1));
            end = start + owner.len();
        } else {
            break;
        }
    }
    let text = &source[start..end];
    if !text.is_empty() {
        let form = if text.contains(char::is_alphanumeric) { Form::Word } else { Form::Mark };
        let is_escaped =
            text.contains("\\_") && (text.contains('/') || !text.replace("\\_", "").contains('\\'));
        tokens.push(token(
            form,
            if is_escaped { Cow::Owned(text.replace("\\_", "_")) } else { text.into() },
            start..end,
        ));
    }
    tokens.extend(closing.into_iter().rev());
}

/// The rules look along a sentence, so text with no full stops is cut to keep their time linear.
pub(super) const MAX_TOKENS: usize = 200;

pub(super) fn sentences(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let mut all: Vec<Vec<Token>> = vec![Vec::new()];
    for token in tokens {
        let sentence = all.last_mut().expect("there is always one");
        let is_abbreviation = sentence.last().is_some_and(|last| ABBREVIATIONS.contains(&&*last.word));
        let ends = token.form == Form::Mark
            && matches!(&*token.word, "." | "!" | "?" | "。" | BREAK)
            && (token.word != "." || !is_abbreviation);
        if token.word != BREAK && (token.word != "." || ends) {
            sentence.push(token);
        }
        if !sentence.is_empty() && (ends || sentence.len() >= MAX_TOKENS) {
            all.push(Vec::new());
        }
    }
    all.retain(|sentence| !sentence.is_empty());
    all
}
