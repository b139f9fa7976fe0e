//! The members of classes, interfaces, object types, enums and objects.

use super::define_value;
use super::functions::Signature;
use crate::code::outline::head::Head;
use crate::code::outline::languages::set_type_and_value;
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::{TokenKind, TokenRange};
use crate::code::outline::{DefinitionKind, Visibility};

/// Reads one member, and returns where the next may start.
pub(super) fn member(reader: &mut Reader, mut head: Head) -> usize {
    let tokens = reader.tokens;
    let content = reader.block.content;
    let name = tokens.skip(head.rest, "*");
    if tokens.is(name, ",") || tokens.is_end(name) {
        return name + 1;
    }
    if tokens.is(name, "static") && tokens.is(name + 1, "{") {
        return tokens.next(name + 1);
    }
    if tokens.text(name).starts_with('#') {
        head.visibility = Some(Visibility::Private);
    }
    let is_call_signature = matches!(tokens.text(name), "(" | "<");
    let after_name =
        if is_call_signature { name } else { tokens.skip(tokens.skip(tokens.next(name), "?"), "!") };

    let is_named = matches!(tokens.kind(name), TokenKind::Name | TokenKind::String | TokenKind::Literal);
    if matches!(tokens.text(name), "..." | "[") {
        reader.note_generated_names();
    }
    if !tokens.is(name, "...")
        && let Some(signature) = Signature::after_name(tokens, after_name)
    {
        let is_construct_signature = tokens.is(name, "new") && !tokens.is(signature.body, "{");
        if !is_named || is_construct_signature {
            return tokens.skip(signature.body, "{");
        }
        let end = signature.define(reader, &mut head, name);
        if tokens.is(name, "constructor") {
            parameter_properties(reader, signature.parameters);
        }
        return end;
    }
    if !is_named {
        return tokens.statement_end(name, &[","]);
    }
    let equals = if content == Content::Keys { after_name } else { tokens.end_of(after_name, &["=", ","]) };
    let end = tokens.end_of(equals, &[","]);
    let value = end.min(equals + 1)..end;
    // A key follows a brace or a comma. Anything else is the rest of a value, or a member of a type.
    let is_member = content != Content::Keys || matches!(tokens.text_before(head.start, 1), "{" | ",");
    // Of an object that has no name, only the functions are definitions.
    let is_wanted = reader.block.owner.is_some() || Signature::of_value(tokens, value.clone()).is_some();
    if content == Content::Cases {
        reader.define(&mut head, name, DefinitionKind::EnumMember, end).value = tokens.span(value);
    } else if is_member && is_wanted {
        if content == Content::Members {
            reader.is_first_assignment(reader.block.owner, name);
        }
        define_value(reader, &mut head, name, DefinitionKind::Field, after_name + 1..equals, value);
    }
    end
}

/// A constructor's parameter with a modifier is also a field.
fn parameter_properties(reader: &mut Reader, list: TokenRange) {
    let tokens = reader.tokens;
    for item in tokens.items(list) {
        let mut head = Head::read(tokens, item.start);
        if head.visibility.is_some() || head.has(tokens, "readonly") {
            let name = head.rest;
            let field = reader.define(&mut head, name, DefinitionKind::Field, item.end);
            set_type_and_value(field, tokens, tokens.skip(name + 1, "?")..item.end);
        }
    }
}

/// Makes the members of each `{ … }` in a type those of the last definition.
pub(super) fn announce_object_types(reader: &mut Reader, written: TokenRange) {
    let tokens = reader.tokens;
    for open in tokens.outermost(written).filter(|&at| tokens.is(at, "{")) {
        reader.announce_body(open, Content::Members).visibility = Visibility::Public;
    }
}
