//! What their tables cannot describe.

use crate::code::outline::lexer::Lexer;
use crate::code::outline::syntax::{Ending, Quote};
use crate::code::outline::tokens::TokenKind;

/// Makes the `?` of `valid?` part of the name.
pub(super) fn lex_name_suffix(lexer: &mut Lexer) -> bool {
    let end = lexer.at + 1;
    let is_suffix =
        matches!(lexer.peek(0), b'?' | b'!') && lexer.peek(1) != b'=' && !lexer.attached_name().is_empty();
    if is_suffix {
        lexer.take_back_token();
        lexer.push(TokenKind::Name, end);
    }
    is_suffix
}

/// An escaped character, or the start of a heredoc.
pub(super) fn lex_shell(lexer: &mut Lexer) -> bool {
    match *lexer.rest() {
        [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => {
            lexer.push(TokenKind::Literal, lexer.at + 2)
        }
        [b'<', b'<', b'<', ..] => lexer.push(TokenKind::Operator, lexer.at + 3),
        [b'<', b'<', ..] => {
            let start = lexer.at + 2 + lexer.count_from(lexer.at + 2, |byte| matches!(byte, b'-' | b' '));
            let Some((tag, _, end)) = lexer.heredoc_tag(start) else { return false };
            lexer.heredocs.push_back(Quote {
                open: "",
                ending: Ending::OwnLine,
                ..Quote::new(tag).with_variables()
            });
            lexer.push(TokenKind::Literal, end);
        }
        _ => return false,
    }
    true
}
