//! The strings and directives of C#, and the raw strings of Dart.

use crate::code::outline::lexer::Lexer;
use crate::code::outline::syntax::{Escape, Quote};
use crate::code::outline::tokens::TokenKind;

pub(super) fn lex_c_sharp(lexer: &mut Lexer) -> bool {
    match lexer.peek(0) {
        b'#' => return lexer.lex_directive(),
        b':' => return lexer.lex_format(),
        _ => {}
    }
    let mark = lexer.at + lexer.count_from(lexer.at, |byte| matches!(byte, b'$' | b'@'));
    let prefix = &lexer.bytes[lexer.at..mark];
    let quotes = lexer.count_from(mark, |byte| byte == b'"');
    if quotes == 0 {
        // `@class` is a name.
        if !prefix.is_empty() {
            lexer.push(TokenKind::Name, lexer.name_end(mark));
        }
        return !prefix.is_empty();
    }
    let mut quote = Quote::DOUBLE;
    if prefix.contains(&b'@') {
        quote = quote.multiline().escaping(Escape::Doubling);
    } else if quotes == 3 && prefix == b"$" {
        quote = Quote::TRIPLE_DOUBLE.escaping(Escape::None);
    } else if quotes >= 3 {
        lexer.lex_raw_string(mark + quotes, &lexer.bytes[mark..mark + quotes]);
        return true;
    }
    lexer.lex_prefixed_string(mark, if prefix.contains(&b'$') { quote.interpolating("{") } else { quote });
    true
}

pub(super) fn lex_dart(lexer: &mut Lexer) -> bool {
    let Some(quote) = lexer.quote_here() else { return false };
    if lexer.attached_name() != "r" {
        return false;
    }
    let inside = lexer.at + quote.open.len();
    lexer.take_back_token();
    lexer.lex_raw_string(inside, quote.close.as_bytes());
    true
}
