//! Rust's lifetimes, raw strings and raw names.

use crate::code::outline::lexer::Lexer;
use crate::code::outline::tokens::TokenKind;

pub(super) fn lex_special(lexer: &mut Lexer) -> bool {
    match lexer.peek(0) {
        b'\'' => {
            if !lexer.lex_character() {
                lexer.push(TokenKind::Literal, lexer.name_end(lexer.at + 1));
            }
            true
        }
        b'"' | b'#' if matches!(lexer.attached_name(), "r" | "br" | "cr") => {
            let hashes = lexer.count_from(lexer.at, |byte| byte == b'#');
            let after = lexer.at + hashes;
            lexer.take_back_token();
            if lexer.byte(after) == b'"' {
                lexer.lex_raw_string(after + 1, format!("\"{}", "#".repeat(hashes)).as_bytes());
            } else {
                lexer.push(TokenKind::Name, lexer.name_end(after));
            }
            true
        }
        _ => false,
    }
}
