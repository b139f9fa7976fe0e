//! The brackets in expressions, which may hold statements, a class or an object.

use super::{functions, modules};
use crate::code::outline::Visibility;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::tokens::{TokenKind, Tokens};

/// A bracket in an expression.
pub(super) fn other_block(reader: &mut Reader, open: usize) -> Block {
    let tokens = reader.tokens;
    let before = tokens.text_before(open, 1);
    let content = match tokens.text(open) {
        "{" if is_class_body(tokens, open) => Content::Members,
        "{" if is_object(tokens, open) => Content::Keys,
        "{" => Content::Statements,
        "(" => {
            modules::import_call(reader, open);
            functions::named_function_expression(reader, open);
            Content::Expression
        }
        _ => Content::Expression,
    };
    let mut block = Block { visibility: Visibility::Public, ..reader.block.anonymous(content) };
    block.is_local |= before == "=>";
    if matches!(content, Content::Members | Content::Keys) {
        block.enclosing_type = None;
    }
    block
}

fn is_object(tokens: &Tokens, open: usize) -> bool {
    let before = open.wrapping_sub(1);
    match tokens.text(before) {
        "=>" | ">" | ";" | "{" => false,
        ":" => {
            !matches!(tokens.text_before(open, 2), "default")
                && tokens.text_before(open, 3) != "case"
                && tokens.text_before(open, 5) != "case"
        }
        "return" | "default" | "yield" | "as" | "satisfies" | "extends" => true,
        _ => matches!(tokens.kind(before), TokenKind::Operator | TokenKind::Open),
    }
}

/// Whether a brace follows `class`, `class Name` or `class extends Base` in an expression.
fn is_class_body(tokens: &Tokens, open: usize) -> bool {
    const MAX_HEAD_TOKENS: usize = 6;
    let mut head = (1..=MAX_HEAD_TOKENS.min(open))
        .map(|back| open - back)
        .take_while(|&at| tokens.is_name(at) || tokens.is(at, "."));
    head.any(|at| tokens.is(at, "class"))
}
