//! Go.

use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader, short_copy};
use crate::code::outline::syntax::{Escape, Quote, Syntax};
use crate::code::outline::tokens::{TokenRange, Tokens};
use crate::code::outline::{DeclaredParameter, DefinitionKind, Language, Visibility};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Go),
    quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::BACKTICK.escaping(Escape::None)],
    line_ends_statement: true,
    keywords: &[
        "func", "if", "for", "switch", "case", "return", "range", "go", "defer", "import", "const", "var",
        "type", "chan", "map",
    ],
    read,
    ..Syntax::C_LIKE
};

fn read(reader: &mut Reader) {
    reader.walk(statement, other_block);
    let mut exported = Vec::new();
    for definition in &reader.outline.definitions {
        // The methods of an interface are written in their owner, and others start a line with `func`.
        let is_declared_at_top = definition.owner.is_none()
            || reader.tokens.source[definition.extent.start..].starts_with("func ");
        if is_declared_at_top && definition.visibility == Visibility::Public {
            exported.push((definition.name.clone(), definition.name_start));
        }
    }
    for (name, start) in exported {
        reader.export_as(&name, start);
    }
}

fn other_block(reader: &mut Reader, open: usize) -> Block {
    if reader.tokens.is(open, "{") && matches!(reader.tokens.text_before(open, 1), "struct" | "interface") {
        return reader.block.anonymous(Content::Opaque);
    }
    reader.local_block(open)
}

fn head(tokens: &Tokens, start: usize, name: usize) -> Head {
    let is_exported = tokens.text(name).starts_with(char::is_uppercase);
    Head {
        visibility: Some(if is_exported { Visibility::Public } else { Visibility::Restricted }),
        ..Head::empty(start)
    }
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    if reader.block.content == Content::Members {
        let end = line_end(tokens, start);
        member(reader, start..end);
        return end;
    }
    match tokens.text(start) {
        "func" if !reader.block.is_local => function(reader, start),
        keyword @ ("import" | "const" | "var" | "type") if tokens.is(start + 1, "(") => {
            group(reader, keyword, start + 1);
            tokens.next(start + 1)
        }
        keyword @ ("import" | "const" | "var" | "type") => {
            let end = line_end(tokens, start);
            specification(reader, keyword, start, start + 1..end);
            end
        }
        "if" | "for" | "switch" | "else" => start + 1,
        "case" | "default" => tokens.skip(tokens.end_of(start + 1, &[":"]), ":"),
        _ => {
            let end = tokens.statement_end(start, &["{"]);
            let names_end = names_end(tokens, start);
            if tokens.is(names_end, ":=") {
                let is_header = matches!(tokens.text_before(start, 1), "if" | "for" | "switch");
                let end = if is_header { end } else { tokens.end_of(end, &[]) };
                values(reader, start, start..end, DefinitionKind::Variable);
                return end;
            }
            tokens.skip(end, "{")
        }
    }
}

/// The lines in the brackets of `const ( … )` and its like.
fn group(reader: &mut Reader, keyword: &str, open: usize) {
    let tokens = reader.tokens;
    let mut repeated_type = None;
    let mut at = open + 1;
    while !tokens.is_end(at) {
        let end = line_end(tokens, at);
        specification(reader, keyword, at, at..end);
        // A constant that is only a name repeats the one before it, and so has its type.
        if keyword == "const" && end == at + 1 && tokens.is_name(at) && !tokens.is(at, "_") {
            if let Some(constant) = reader.outline.definitions.last_mut() {
                constant.declared_type.clone_from(&repeated_type);
            }
        } else if end > at + 1 {
            repeated_type = tokens.span(at + 1..tokens.find(at..end, &["=", ","]));
        }
        at = tokens.skip(end, ";");
    }
}

fn line_end(tokens: &Tokens, start: usize) -> usize {
    tokens.statement_end(start, &[])
}

/// The end of `a, b, c`.
fn names_end(tokens: &Tokens, start: usize) -> usize {
    let mut at = start + 1;
    while tokens.is(at, ",") && tokens.is_name(at + 1) {
        at += 2;
    }
    at
}

/// One line of an `import`, `const`, `var` or `type`. The definition's extent begins at `start`.
fn specification(reader: &mut Reader, keyword: &str, start: usize, line: TokenRange) {
    let tokens = reader.tokens;
    match keyword {
        _ if line.is_empty() => {}
        "import" => {
            let module = tokens.unquoted(line.end - 1);
            let import = reader.import(module, start..line.end);
            import.is_wildcard = tokens.is(line.start, ".");
            import.names.extend(module.rsplit('/').next().map(str::to_owned));
            if tokens.is_name(line.start) && !tokens.is(line.start, "_") {
                import.names.push(tokens.text(line.start).to_owned());
            }
        }
        _ if !tokens.is_name(line.start) => {}
        "type" => define_type(reader, start, line),
        "const" => values(reader, start, line, DefinitionKind::Constant),
        _ => values(reader, start, line, DefinitionKind::Variable),
    }
}

fn define_type(reader: &mut Reader, start: usize, line: TokenRange) {
    let tokens = reader.tokens;
    let name = line.start;
    // `[T any]` are type parameters, and `[4]` or `[N]` is the length of an array.
    let is_generic =
        tokens.is(name + 1, "[") && tokens.is_name(name + 2) && !matches!(tokens.text(name + 3), "]" | ".");
    let written = tokens.skip(if is_generic { tokens.next(name + 1) } else { name + 1 }, "=");
    let kind = match tokens.text(written) {
        "struct" => DefinitionKind::Struct,
        "interface" => DefinitionKind::Interface,
        _ => DefinitionKind::TypeAlias,
    };
    let definition = reader.define(&mut head(tokens, start, name), name, kind, line.end);
    if kind == DefinitionKind::TypeAlias {
        definition.declared_type = tokens.span(written..line.end);
    } else {
        reader.announce_body(written + 1, Content::Members);
    }
}

/// `a, b Type = 1, 2`, where the type or the values may be missing.
fn values(reader: &mut Reader, start: usize, line: TokenRange, kind: DefinitionKind) {
    let tokens = reader.tokens;
    let names_end = names_end(tokens, line.start).min(line.end);
    let equals = tokens.find(names_end..line.end, &["=", ":="]);
    let has_tag = kind == DefinitionKind::Field && tokens.is_string(line.end - 1);
    let declared_type = names_end..if has_tag { line.end - 1 } else { equals };
    let names = (line.start..names_end).step_by(2);
    let mut values = Vec::from_iter(tokens.items(equals + 1..line.end));
    if values.len() != names.len() {
        values.clear();
    }
    for (position, name) in
        names.enumerate().filter(|&(_, name)| !tokens.is(name, "_") && tokens.is_name(name))
    {
        let definition = reader.define(&mut head(tokens, start, name), name, kind, line.end);
        definition.declared_type = tokens.span(declared_type.clone());
        if has_tag {
            definition.annotations.extend(tokens.span(line.end - 1..line.end));
        }
        if let Some(value) = values.get(position) {
            definition.value = tokens.span(value.clone());
            if tokens.is(value.start, "func") && tokens.is(value.end - 1, "}") {
                definition.kind = DefinitionKind::Function;
                definition.parameters = Some(parameters(tokens, value.start + 1));
            }
        }
    }
    let body = tokens.previous(declared_type.end);
    if kind == DefinitionKind::Field
        && !declared_type.is_empty()
        && tokens.text_before(body, 1) == "struct"
        && !tokens.is(names_end - 1, "_")
    {
        reader.announce_body(body, Content::Members);
    }
}

/// A line of a struct or an interface.
fn member(reader: &mut Reader, line: TokenRange) {
    let tokens = reader.tokens;
    let first = tokens.skip(line.start, "*");
    let after_type = tokens.skip(tokens.path_end(first), "[");
    if after_type >= line.end || tokens.is_string(after_type) {
        if let Some(owner) = reader.owner() {
            owner.supertypes.extend(tokens.last_name(first).map(str::to_owned));
        }
    } else if reader.owner_kind() != Some(DefinitionKind::Interface) {
        values(reader, line.start, line, DefinitionKind::Field);
    } else if tokens.is_name(first) && tokens.is(first + 1, "(") {
        define_function(reader, first, first, line.end);
    }
}

fn function(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let name = tokens.skip(start + 1, "(");
    let end = line_end(tokens, start);
    if name >= end || !tokens.is_name(name) {
        return end;
    }
    define_function(reader, start, name, end);
    if name > start + 1
        && let Some(method) = reader.outline.definitions.last_mut()
    {
        let receiver = tokens.outermost(tokens.inside(start + 1)).filter(|&at| tokens.is_name(at)).last();
        method.owner = receiver.map(|at| short_copy(tokens.text(at)));
    }
    end
}

fn define_function(reader: &mut Reader, start: usize, name: usize, end: usize) {
    let tokens = reader.tokens;
    let open = tokens.skip(name + 1, "[");
    let last = tokens.previous(end);
    let has_body = tokens.is(last, "{") && !matches!(tokens.text_before(last, 1), "struct" | "interface");
    let definition = reader.define(&mut head(tokens, start, name), name, DefinitionKind::Function, end);
    definition.parameters = Some(parameters(tokens, open));
    definition.declared_type = tokens.span(tokens.next(open)..if has_body { last } else { end });
    if has_body {
        reader.announce_body(last, Content::Statements);
    }
}

/// In `(a, b int)` a name has the type of the next, and in `(int, error)` there are no names.
fn parameters(tokens: &Tokens, open: usize) -> Vec<DeclaredParameter> {
    let items = Vec::from_iter(tokens.items(tokens.inside(open)));
    let has_name = |item: &TokenRange| {
        tokens.is_name(item.start)
            && !tokens.is_keyword(item.start)
            && tokens.skip(tokens.path_end(item.start), "[") < item.end
    };
    let have_names = items.iter().any(has_name);
    let mut parameters = Vec::with_capacity(items.len());
    let mut written = 0..0;
    for item in items.into_iter().rev() {
        if !have_names {
            written = item.clone();
        } else if item.len() > 1 {
            written = item.start + 1..item.end;
        }
        parameters.push(DeclaredParameter {
            name: if have_names { tokens.text(item.start).to_owned() } else { String::new() },
            label: None,
            declared_type: tokens.span(written.clone()),
            default: None,
            is_optional: tokens.is(written.start, "..."),
        });
    }
    parameters.reverse();
    parameters
}
