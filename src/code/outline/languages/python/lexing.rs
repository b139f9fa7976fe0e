//! Python's strings with prefixes, and its docstrings.

use crate::code::outline::lexer::Lexer;
use crate::code::outline::syntax::Ending;

pub(super) fn lex_special(lexer: &mut Lexer) -> bool {
    if lexer.peek(0) == b':' {
        return lexer.lex_format();
    }
    let Some(mut quote) = lexer.quote_here() else { return false };
    let mark = lexer.at;
    let prefix = lexer.attached_name();
    if matches!(prefix.len(), 1 | 2) && prefix.bytes().all(|letter| b"rbuftRBUFT".contains(&letter)) {
        lexer.take_back_token();
        if prefix.contains(['f', 'F', 't', 'T']) {
            quote = quote.interpolating("{");
        }
    }
    let may_be_docstring = lexer.starts_line
        && !lexer.is_in_brackets()
        && quote.ending == Ending::AnyLine
        && quote.interpolation.is_empty();
    lexer.lex_prefixed_string(mark, quote);
    if may_be_docstring {
        let after = lexer.peek(lexer.count_from(lexer.at, |byte| matches!(byte, b' ' | b'\t')));
        if matches!(after, 0 | b'\r' | b'\n' | b'#') {
            let docstring = lexer.outline.strings.pop();
            lexer.outline.comments.extend(docstring);
        }
    }
    true
}
