//! PHP's heredocs and attributes, and the HTML around its code.

use crate::code::outline::lexer::Lexer;
use crate::code::outline::syntax::{Ending, Escape, Quote};
use crate::code::outline::tokens::TokenKind;

pub(super) const INTERPOLATING: Quote = Quote::DOUBLE.multiline().interpolating("{$").with_variables();

pub(super) fn lex_file(lexer: &mut Lexer) {
    lex_html(lexer);
    lexer.lex_code();
}

/// Goes on after the next tag that opens code.
fn lex_html(lexer: &mut Lexer) {
    let mut tag = lexer.find(lexer.at, b"<?");
    while let Some(at) = tag
        && lexer.bytes_from(at).starts_with(b"<?xml")
    {
        tag = lexer.find(at + 1, b"<?");
    }
    let end = tag.unwrap_or(lexer.bytes.len());
    if !lexer.text.get(lexer.at..end).unwrap_or("").trim_matches(['\u{feff}', ' ', '\r', '\n']).is_empty() {
        lexer.outline.strings.push(lexer.at..end);
    }
    lexer.at = if tag.is_some() { lexer.name_end(end + "<?".len()) } else { end };
}

pub(super) fn lex_special(lexer: &mut Lexer) -> bool {
    match lexer.rest() {
        [b'?', b'>', ..] => {
            lexer.push(TokenKind::Operator, lexer.at + 2);
            lex_html(lexer);
        }
        [b'?', b'-', b'>', ..] => lexer.at += 1,
        [b'#', b'[', ..] => lexer.push(TokenKind::Operator, lexer.at + 1),
        // A line comment ends with the code.
        [b'#', ..] | [b'/', b'/', ..] => {
            let rest = lexer.rest();
            let is_end = |&at: &usize| matches!(rest[at..], [b'\r' | b'\n', ..] | [b'?', b'>', ..]);
            let length = memchr::memchr3_iter(b'\r', b'\n', b'?', rest).find(is_end);
            lexer.push_comment(lexer.at + length.unwrap_or(rest.len()));
        }
        [b'<', b'<', b'<', ..] => {
            let after = lexer.at + 3;
            let Some((tag, mark, end)) =
                lexer.heredoc_tag(after + lexer.count_from(after, |byte| byte == b' '))
            else {
                return false;
            };
            let quote = if mark == b'\'' { Quote::SINGLE.escaping(Escape::None) } else { INTERPOLATING };
            lexer
                .lex_prefixed_string(end, Quote { open: "", close: tag, ending: Ending::LineStart, ..quote });
        }
        _ => return false,
    }
    true
}
