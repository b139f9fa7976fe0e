//! Ruby's literals, whose first marks are also operators, and its blocks that go to an `end`.

use crate::code::outline::lexer::{Lexer, is_name_byte};
use crate::code::outline::syntax::{Ending, Escape, Quote};
use crate::code::outline::tokens::TokenKind;

pub(super) const INTERPOLATING: Quote = Quote::DOUBLE.multiline().interpolating("#{");

pub(super) fn lex_file(lexer: &mut Lexer) {
    lexer.lex_code();
    pair_keywords(lexer);
}

pub(super) fn lex_special(lexer: &mut Lexer) -> bool {
    let at = lexer.at;
    let is_line_start = matches!(lexer.byte_before(), 0 | b'\n');
    match *lexer.rest() {
        [b'=', ..] if is_line_start && lexer.rest().starts_with(b"=begin") => {
            lexer.lex_block_comment(b"=begin", b"\n=end")
        }
        [b'_', ..] if is_line_start && lexer.rest().starts_with(b"__END__") => {
            lexer.push_comment(lexer.bytes.len())
        }
        // `$'` and `$"` are variables.
        [b'$', mark, ..] if mark.is_ascii_punctuation() && mark != b'_' => {
            lexer.push(TokenKind::Name, at + 2)
        }
        [b'_' | b'$' | b'@', ..] => {
            lexer.push(TokenKind::Name, lexer.name_end(at + lexer.count_from(at, |byte| byte == b'@')))
        }
        [b'?' | b'!', next, ..]
            if !lexer.attached_name().is_empty() && (next != b'=' || lexer.peek(2) == b'>') =>
        {
            lexer.take_back_token();
            lexer.push(TokenKind::Name, at + 1);
        }
        [b'?', mark, next, ..]
            if mark.is_ascii_graphic()
                && (!is_name_byte(next) || mark == b'\\')
                && next.is_ascii()
                && expects_operand(lexer) =>
        {
            lexer.push_string(at + if mark == b'\\' { 3 } else { 2 });
        }
        [b'=', b'~', ..] => lexer.push(TokenKind::Operator, at + 2),
        [b':', b':', ..] => return false,
        [b':', ..] => return lex_symbol(lexer),
        [b'`', ..] if matches!(lexer.last_token(0).1, "def" | ".") => lexer.push(TokenKind::Operator, at + 1),
        [b'/', ..] if expects_operand(lexer) => {
            lexer.lex_prefixed_string(at, Quote { open: "/", close: "/", ..INTERPOLATING })
        }
        [b'%', ..] if expects_operand(lexer) => return lex_percent_literal(lexer),
        [b'<', b'<', ..] => return lex_heredoc_start(lexer),
        _ => return false,
    }
    true
}

/// After a name, a mark with a space before it and none after starts an argument.
fn expects_operand(lexer: &Lexer) -> bool {
    match lexer.last_token(0) {
        _ if lexer.starts_line => true,
        (TokenKind::Open, _) => true,
        (TokenKind::Operator, operator) => operator != ".",
        (TokenKind::Name, "def" | "alias" | "undef") => false,
        (TokenKind::Name, name) => {
            lexer.syntax.keywords.contains(&name) && !matches!(name, "end" | "self")
                || (lexer.byte_before() == b' '
                    && !matches!(lexer.peek(1), b' ' | b'=' | b'\r' | b'\n')
                    && !name.starts_with('@'))
        }
        _ => false,
    }
}

fn lex_symbol(lexer: &mut Lexer) -> bool {
    // The colon of `key:value` and `a ? b:c` follows an operand.
    if is_name_byte(lexer.byte_before()) || matches!(lexer.byte_before(), b'"' | b'\'' | b')' | b']') {
        return false;
    }
    let start = lexer.at + 1;
    let name = start + lexer.count_from(start, |byte| byte == b'@');
    let mut end = lexer.name_end(name);
    if lexer.byte(name) == b'$' && lexer.byte(name + 1).is_ascii_punctuation() && end == name + 1 {
        end += 1;
    } else if end == name {
        end = start + lexer.count_from(start, |byte| b"+-*/%<=>!~^&|`".contains(&byte));
    } else if matches!(lexer.byte(end), b'?' | b'!' | b'=') && !matches!(lexer.byte(end + 1), b'>' | b'=') {
        end += 1;
    }
    if end > start {
        lexer.push(TokenKind::Literal, end);
    }
    end > start
}

/// `%w[a b]`, `%r{…}`, `%(…)` and their like.
fn lex_percent_literal(lexer: &mut Lexer) -> bool {
    let letter = lexer.peek(1);
    let mark = lexer.at + if b"qQwWiIrsx".contains(&letter) { 2 } else { 1 };
    if !lexer.byte(mark).is_ascii_punctuation() || lexer.byte(mark) == b'=' {
        return false;
    }
    let open = &lexer.text[mark..=mark];
    let close = match open {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        "<" => ">",
        _ => open,
    };
    let interpolation = if b"qwis".contains(&letter) { "" } else { INTERPOLATING.interpolation };
    lexer.lex_prefixed_string(
        mark,
        Quote { open, close, ending: Ending::Balanced(0), interpolation, ..INTERPOLATING },
    );
    true
}

fn lex_heredoc_start(lexer: &mut Lexer) -> bool {
    let is_indented = matches!(lexer.peek(2), b'~' | b'-');
    let start = lexer.at + if is_indented { 3 } else { 2 };
    let Some((tag, mark, end)) = lexer.heredoc_tag(start) else { return false };
    let is_shift = !is_indented
        && (!expects_operand(lexer)
            || lexer.last_token(0).1 == "class"
            || tag.starts_with(char::is_lowercase));
    if is_shift {
        return false;
    }
    let quote = if mark == b'\'' { Quote::SINGLE.escaping(Escape::None) } else { INTERPOLATING };
    lexer.heredocs.push_back(Quote { open: "", close: tag, ending: Ending::OwnLine, ..quote });
    lexer.push(TokenKind::Literal, end);
    true
}

/// Makes each keyword that opens a block and its `end` a pair of brackets.
fn pair_keywords(lexer: &mut Lexer) {
    // The open keywords and brackets.
    let mut open: Vec<usize> = Vec::new();
    // The `do` on the line of a `while`, `until` or `for` opens nothing more.
    let mut is_in_loop_head = false;
    for at in 0..lexer.tokens.len() {
        let token = lexer.tokens[at];
        is_in_loop_head &=
            !token.starts_line || matches!(text(lexer, at.wrapping_sub(1)), "and" | "or" | "&&" | "||");
        match token.kind {
            TokenKind::Open => open.push(at),
            TokenKind::Close => {
                while open.pop().is_some_and(|opener| opener != at - token.distance as usize) {
                    lexer.outline.is_clean = false;
                }
            }
            TokenKind::Name => match text(lexer, at) {
                "end" if is_keyword(lexer, at) => {
                    match open.pop_if(|opener| lexer.tokens[*opener].kind == TokenKind::Name) {
                        Some(opener) => lexer.pair(opener, at),
                        None => lexer.outline.is_clean = false,
                    }
                }
                "do" if is_in_loop_head => is_in_loop_head = false,
                "def" if is_endless_method(lexer, at) => {}
                "def" | "class" | "module" | "case" | "begin" | "do" if is_keyword(lexer, at) => {
                    open.push(at)
                }
                word @ ("if" | "unless" | "while" | "until" | "for")
                    if is_keyword(lexer, at) && starts_expression(lexer, at) =>
                {
                    is_in_loop_head = !matches!(word, "if" | "unless");
                    open.push(at);
                }
                _ => {}
            },
            _ => {}
        }
    }
    lexer.outline.is_clean &= open.is_empty();
}

fn text<'a>(lexer: &Lexer<'a>, at: usize) -> &'a str {
    let token = lexer.tokens.get(at);
    token.and_then(|token| lexer.text.get(token.start as usize..token.end as usize)).unwrap_or("")
}

/// The same word is a name in `a.end`, `def end` and `end: 1`.
fn is_keyword(lexer: &Lexer, at: usize) -> bool {
    let end = lexer.tokens[at].end as usize;
    let is_label = lexer.byte(end) == b':' && lexer.byte(end + 1) != b':';
    !is_label && !matches!(text(lexer, at.wrapping_sub(1)), "." | "::" | "def")
}

/// Whether an `if` opens a block, and does not modify the statement before it.
fn starts_expression(lexer: &Lexer, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    lexer.tokens[at].starts_line
        || lexer
            .tokens
            .get(before)
            .is_none_or(|token| matches!(token.kind, TokenKind::Operator | TokenKind::Open))
        || matches!(text(lexer, before), "then" | "else" | "do" | "begin" | "and" | "or" | "not")
}

/// `def name(a) = a`. The `=` of a setter has no space before it.
fn is_endless_method(lexer: &Lexer, keyword: usize) -> bool {
    let has_receiver =
        matches!(text(lexer, keyword + 2), "." | "::") && !lexer.tokens[keyword + 2].starts_line;
    let mut after = if has_receiver { keyword + 4 } else { keyword + 2 };
    if text(lexer, after) == "(" {
        after += lexer.tokens[after].distance as usize + 1;
    } else if lexer.tokens.get(after).is_some_and(|token| token.start == lexer.tokens[after - 1].end) {
        return false;
    }
    text(lexer, after) == "="
}
