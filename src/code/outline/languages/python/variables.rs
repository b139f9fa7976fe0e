//! Python's variables and fields, which an assignment defines.

use super::head;
use crate::code::outline::head::Head;
use crate::code::outline::languages::{bound_names, is_upper_case, value_kind};
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::TokenRange;
use crate::code::outline::{DefinitionKind, parameters};

/// The variables of `for a, b in …` and `with … as c` in a function.
pub(super) fn loop_variables(reader: &mut Reader, line: TokenRange) {
    let tokens = reader.tokens;
    if !reader.block.is_local {
        return;
    }
    let names = match tokens.text(line.start) {
        "for" => bound_names(tokens, line.start + 1..tokens.find(line.clone(), &["in"])),
        "with" | "except" => {
            (line.start + 1..line.end).filter(|&at| tokens.is(at - 1, "as") && tokens.is_name(at)).collect()
        }
        _ => return,
    };
    for name in names {
        if reader.is_first_assignment(reader.block.function, name) {
            reader.define(&mut Head::empty(name), name, DefinitionKind::Variable, name + 1);
        }
    }
}

/// `a = b = 1`, `a, b = c`, `a: int = 1` and `self.a = 1`.
pub(super) fn assignment(reader: &mut Reader, statement: TokenRange) {
    let tokens = reader.tokens;
    let first_end = tokens.find(statement.clone(), &["=", ":", "lambda"]);
    if first_end + 1 >= statement.end || tokens.is(first_end, "lambda") {
        return;
    }
    let first_target = statement.start..first_end;
    let mut targets = vec![first_target];
    let mut equals = tokens.find(first_end..statement.end, &["="]);
    let declared_type = first_end + 1..equals;
    loop {
        let next = tokens.find(equals + 1..statement.end, &["=", "lambda"]);
        if next >= statement.end || !tokens.is(next, "=") {
            break;
        }
        targets.push(equals + 1..next);
        equals = next;
    }
    for target in targets {
        let is_bracketed =
            matches!(tokens.text(target.start), "(" | "[") && tokens.next(target.start) == target.end;
        let list = if is_bracketed { tokens.inside(target.start) } else { target.clone() };
        for item in tokens.items(list) {
            let value = if item == target { equals + 1..statement.end } else { 0..0 };
            define_target(
                reader,
                tokens.skip(item.start, "*")..item.end,
                &statement,
                declared_type.clone(),
                value,
            );
        }
    }
}

fn define_target(
    reader: &mut Reader,
    target: TokenRange,
    statement: &TokenRange,
    declared_type: TokenRange,
    value: TokenRange,
) {
    let tokens = reader.tokens;
    let name = target.end - 1;
    if !tokens.is_name(name) {
        return;
    }
    let mut head = head(tokens, statement.start, name);
    let block = reader.block;
    let is_member = block.content == Content::Members;
    let definition = if target.len() == 3 && matches!(tokens.text(target.start), "self" | "cls") {
        if block.enclosing_type.is_none() || !reader.is_first_assignment(block.enclosing_type, name) {
            return;
        }
        reader.define_field_of_type(&mut head, name, statement.end)
    } else if target.len() == 1 {
        // Outside a function each assignment is kept, since each may be the one that gives the value.
        let scope = block.owner.or(block.function);
        if scope.is_some() && !reader.is_first_assignment(scope, name) && !is_member {
            return;
        }
        let is_case = reader.owner_kind() == Some(DefinitionKind::Enum)
            && !tokens.text(name).starts_with('_')
            && declared_type.is_empty();
        let kind = if is_case {
            DefinitionKind::EnumMember
        } else {
            value_kind(is_member, is_upper_case(tokens.text(name)))
        };
        reader.define(&mut head, name, kind, statement.end)
    } else {
        return;
    };
    definition.declared_type = tokens.span(declared_type.clone());
    definition.value = tokens.span(value.clone());
    if !value.is_empty() && tokens.is(value.start, "lambda") {
        definition.kind = DefinitionKind::Function;
        definition.parameters =
            Some(parameters::name_first(tokens, value.start + 1..tokens.find(value, &[":"])));
    } else if tokens.text_of(declared_type).ends_with("TypeAlias") {
        definition.kind = DefinitionKind::TypeAlias;
        definition.declared_type.clone_from(&definition.value);
    }
}
