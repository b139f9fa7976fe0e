//! Tells regular expressions from divisions and JSX from comparisons, and finds the scripts of a component.

use crate::code::outline::Call;
use crate::code::outline::lexer::{Lexer, is_name_byte};
use crate::code::outline::tokens::TokenKind;

pub(super) fn lex_special(lexer: &mut Lexer) -> bool {
    match lexer.rest() {
        [b'/', b'/' | b'*', ..] => false,
        [b'/', ..] => expects_operand(lexer) && lexer.lex_regular_expression(),
        &[b'#', first, ..] if is_name_byte(first) => {
            lexer.push(TokenKind::Name, lexer.name_end(lexer.at + 1));
            true
        }
        &[b'<', first, ..]
            if (first == b'>' || first.is_ascii_alphabetic() || first == b'_')
                && expects_operand(lexer)
                && !starts_type_parameters(lexer) =>
        {
            lexer.lex_jsx();
            true
        }
        _ => false,
    }
}

fn expects_operand(lexer: &Lexer) -> bool {
    match lexer.last_token(0) {
        (TokenKind::Open, _) => true,
        (TokenKind::Close, bracket) => (bracket == "}" && lexer.starts_line) || follows_condition(lexer),
        // After an operand, `!` says that it is not null.
        (TokenKind::Operator, "!") => {
            !matches!(lexer.last_token(1).0, TokenKind::Name | TokenKind::Close)
                || lexer.last_token(1).1 == "return"
        }
        (TokenKind::Operator, operator) => !matches!(operator, "++" | "--"),
        (TokenKind::Name, name) => {
            name != "function" && lexer.syntax.keywords.contains(&name) && lexer.last_token(1).1 != "."
        }
        _ => false,
    }
}

/// Whether the last token closes the condition of an `if`.
fn follows_condition(lexer: &Lexer) -> bool {
    lexer.tokens.last().is_some_and(|close| lexer.last_token(close.distance as usize + 1).1 == "if")
}

/// Whether a `<` starts the `<T,>`, `<T extends U>` or `<T>(` of a generic function.
fn starts_type_parameters(lexer: &Lexer) -> bool {
    /// `<T>(` is an element if its closing tag comes within this many bytes.
    const MAX_ELEMENT_BYTES: usize = 400;
    let name_end = lexer.name_end(lexer.at + 1);
    let name = &lexer.bytes[lexer.at + 1..name_end];
    let after = lexer.bytes_from(name_end);
    if after.starts_with(b">(") && name.first().is_some_and(u8::is_ascii_uppercase) {
        let near = &after[..after.len().min(MAX_ELEMENT_BYTES)];
        return memchr::memmem::find(near, &[b"</", name].concat()).is_none();
    }
    name == b"const" || [&b","[..], b" extends ", b" = ", b": "].iter().any(|mark| after.starts_with(mark))
}

/// Lexes the `<script>` elements and Astro's front matter as code. In the markup only comments and calls are found.
pub(super) fn lex_component(lexer: &mut Lexer) {
    let start = lexer.text.len() - lexer.text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).len();
    if lexer.bytes_from(start).starts_with(b"---") {
        lex_script(lexer, start + "---".len(), b"\n---");
    }
    while let Some(&byte) = lexer.rest().first() {
        let rest = lexer.rest();
        if rest.starts_with(b"<!--") {
            lexer.lex_block_comment(b"<!--", b"-->");
        } else if rest.starts_with(b"<script") {
            let content = tag_end(lexer);
            if lexer.bytes[..content].ends_with(b"/>") {
                lexer.at = content;
            } else {
                lex_script(lexer, content, b"</script");
            }
        } else if rest.starts_with(b"<style") {
            lexer.at = lexer.find(lexer.at, b"</style").unwrap_or(lexer.bytes.len());
        } else if byte == b'<' {
            lexer.at += 1;
            lexer.lex_tag_name();
        } else if is_name_byte(byte) {
            let name = lexer.at..lexer.name_end(lexer.at);
            lexer.at = name.end;
            if lexer.peek(0) == b'(' {
                lexer.outline.calls.push(Call { name, receiver: None });
            }
        } else {
            lexer.at += 1;
        }
    }
}

/// The end of the tag that starts here. An attribute may have a `>` in its quotes.
fn tag_end(lexer: &Lexer) -> usize {
    let mut is_quoted = false;
    let length = lexer.rest().iter().position(|&byte| {
        is_quoted ^= byte == b'"';
        byte == b'>' && !is_quoted
    });
    length.map_or(lexer.bytes.len(), |length| lexer.at + length + 1)
}

fn lex_script(lexer: &mut Lexer, start: usize, close: &[u8]) {
    let whole = lexer.bytes;
    let end = lexer.find(start, close).unwrap_or(whole.len());
    lexer.bytes = &whole[..end];
    lexer.at = start;
    lexer.starts_line = true;
    lexer.lex_code();
    lexer.bytes = whole;
    lexer.at = end;
}
