//! Ruby.

mod lexing;

use super::type_names;
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::{TokenKind, TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Ruby),
    line_comments: &["#"],
    quotes: &[lexing::INTERPOLATING, Quote::SINGLE.multiline(), Quote::BACKTICK.interpolating("#{")],
    special_marks: "=_$@?!:/%<",
    lex_special: lexing::lex_special,
    lex_file: lexing::lex_file,
    keywords: &[
        "if", "elsif", "else", "unless", "while", "until", "case", "when", "in", "then", "and", "or", "not",
        "return", "yield", "super", "rescue", "ensure", "next", "break", "def", "defined?", "end", "self",
        "nil", "true", "false", "alias",
    ],
    read,
    ..Syntax::PLAIN
};

fn read(reader: &mut Reader) {
    reader.walk(statement, other_block);
    reader.export_definitions(|definition| definition.visibility == Visibility::Public);
}

/// What an `if` or a block defines belongs to the class around it, except for variables.
fn other_block(reader: &mut Reader, open: usize) -> Block {
    match reader.tokens.text(open) {
        "(" | "[" | "" => Block { content: Content::Expression, ..reader.block },
        "do" | "{" => Block { content: Content::Statements, ..reader.block },
        _ if reader.block.content == Content::Expression => {
            Block { content: Content::Statements, ..reader.block }
        }
        _ => reader.block,
    }
}

/// A statement goes on after a line that ends with an operator, and at a line that starts with a dot.
fn line_end(tokens: &Tokens, start: usize) -> usize {
    let mut at = start;
    while !tokens.is_end(at) && !tokens.is(at, ";") {
        if tokens.starts_line(at) && at > 0 {
            let is_unfinished = tokens.kind(at - 1) == TokenKind::Operator
                && !matches!(tokens.text(at - 1), "|" | ":" | ".." | "*");
            // `alias eql? ==` ends with an operator too.
            if tokens.is(at, "def")
                || tokens.text_before(start, 1) == "alias"
                || (!is_unfinished && !matches!(tokens.text(at), "." | "&"))
            {
                break;
            }
        }
        at = tokens.next(at);
    }
    at
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    // The parameters of a block.
    if tokens.is(start, "|") {
        return tokens.end_of(start + 1, &["|"]) + 1;
    }
    let end = line_end(tokens, tokens.next(start));
    let arguments = if tokens.is(start + 1, "(") { tokens.inside(start + 1) } else { start + 1..end };
    let mut head = Head::empty(start);
    match tokens.text(start) {
        "def" => method(reader, &mut head, start, end),
        "class" | "module" => define_type(reader, start),
        "private" | "protected" | "public" | "private_class_method" | "module_function" => {
            set_visibility(reader, start, arguments, end)
        }
        "include" | "extend" | "prepend" => {
            if let Some(owner) = reader.owner() {
                owner.supertypes.extend(type_names(tokens, arguments));
            }
        }
        "require" | "require_relative" | "load" if tokens.is_string(arguments.start) => {
            reader.import(tokens.unquoted(arguments.start), start..end).is_wildcard = true;
        }
        "attr_reader" | "attr_writer" | "attr_accessor" => attributes(reader, &mut head, arguments, end),
        "alias" if tokens.is_name(start + 1) => {
            reader.define(&mut head, start + 1, DefinitionKind::Function, end);
        }
        "alias" | "alias_method" | "define_method" | "scope"
            if reader.block.content == Content::Members && is_symbol(tokens, arguments.start) =>
        {
            reader.define(&mut head, arguments.start, DefinitionKind::Function, end);
        }
        _ if assignment(reader, start..end) => {}
        // Methods such as `memoize` may stand before it.
        _ if tokens.find(start..end, &["def"]) < end => {
            method(reader, &mut head, tokens.find(start..end, &["def"]), end)
        }
        // Any other call in the body of a class, such as `has_many`, may define methods.
        _ if reader.block.content == Content::Members && tokens.is_name(start) => {
            reader.note_generated_names()
        }
        "define_method" | "const_set" | "class_eval" | "module_eval" | "eval" => {
            reader.outline.may_generate_names = true;
            if let Some(class) = reader.block.enclosing_type {
                reader.outline.definitions[class].may_generate_members = true;
            }
        }
        _ => {}
    }
    end
}

fn is_symbol(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at) == TokenKind::Literal && tokens.text(at).starts_with(':')
}

fn set_visibility(reader: &mut Reader, start: usize, arguments: TokenRange, end: usize) {
    let tokens = reader.tokens;
    let visibility = match tokens.text(start) {
        "public" | "module_function" => Visibility::Public,
        "protected" => Visibility::Restricted,
        _ => Visibility::Private,
    };
    let mut head = Head { visibility: Some(visibility), ..Head::empty(start) };
    match tokens.text(arguments.start) {
        _ if arguments.is_empty() => reader.block.visibility = visibility,
        "def" => method(reader, &mut head, arguments.start, end),
        word if word.starts_with("attr_") => attributes(reader, &mut head, arguments.start + 1..end, end),
        _ => {
            /// `private :name` is taken to be about one of this many definitions before it.
            const MAX_DISTANCE: usize = 200;
            for item in tokens.items(arguments) {
                let name = tokens.bare_name(item.start).0;
                let mut earlier = reader.outline.definitions.iter_mut().rev().take(MAX_DISTANCE);
                if let Some(method) = earlier
                    .find(|definition| definition.name == name && definition.visibility != Visibility::Local)
                {
                    method.visibility = visibility;
                }
            }
        }
    }
}

fn attributes(reader: &mut Reader, head: &mut Head, arguments: TokenRange, end: usize) {
    let tokens = reader.tokens;
    for item in tokens.items(arguments) {
        if is_symbol(tokens, item.start) {
            reader.is_first_assignment(reader.block.owner, item.start);
            reader.define(head, item.start, DefinitionKind::Field, end);
        } else {
            reader.note_generated_names();
        }
    }
}

fn define_type(reader: &mut Reader, keyword: usize) {
    let tokens = reader.tokens;
    // `class << self` holds more methods of the class around it.
    if tokens.is(keyword + 1, "<<") {
        reader.announce(keyword, Block { visibility: Visibility::Public, ..reader.block }).next_statement =
            keyword + 3;
        return;
    }
    let after_name = tokens.path_end(keyword + 1);
    if after_name == keyword + 1 {
        return;
    }
    let kind = if tokens.is(keyword, "class") { DefinitionKind::Class } else { DefinitionKind::Module };
    let mut head = Head { visibility: Some(Visibility::Public), ..Head::empty(keyword) };
    let definition = reader.define(&mut head, after_name - 1, kind, tokens.next(keyword));
    if after_name > keyword + 3 {
        definition.owner = Some(tokens.text(after_name - 3).to_owned());
    }
    if tokens.is(after_name, "<") {
        let base_end = tokens.path_end(after_name + 1);
        let call = tokens.find(after_name..base_end, &["."]);
        definition.supertypes.extend(tokens.span(call - 1..call).map(|span| tokens.source[span].to_owned()));
        definition.may_generate_members = call < base_end || tokens.is(base_end, "(");
    }
    let body = reader.announce_body(keyword, Content::Members);
    body.visibility = Visibility::Public;
    body.next_statement = after_name;
}

/// A `def`, in a statement that ends at `end`.
fn method(reader: &mut Reader, head: &mut Head, keyword: usize, end: usize) {
    let tokens = reader.tokens;
    let has_receiver = matches!(tokens.text(keyword + 2), "." | "::") && tokens.is_attached(keyword + 2);
    let name = if has_receiver { keyword + 3 } else { keyword + 1 };
    if tokens.is_end(name) || (tokens.kind(name) == TokenKind::Open && tokens.next(name) > name + 2) {
        return;
    }
    // The name of a setter or an operator has several tokens.
    let mut after_name = tokens.next(name);
    while tokens.is_attached(after_name)
        && tokens.kind(after_name) == TokenKind::Operator
        && !tokens.is(after_name, ";")
    {
        after_name += 1;
    }
    let (list, body) = if tokens.is(after_name, "(") && !tokens.starts_line(after_name) {
        (tokens.inside(after_name), tokens.next(after_name))
    } else if tokens.starts_line(after_name) || tokens.is(after_name, "=") {
        (after_name..after_name, after_name)
    } else {
        let list_end = line_end(tokens, after_name);
        (after_name..list_end, list_end)
    };
    if has_receiver {
        head.visibility.get_or_insert(Visibility::Public);
    }
    if tokens.is(name, "method_missing") {
        reader.note_generated_names();
    }
    let has_block = tokens.kind(keyword) == TokenKind::Open;
    let definition = reader.define(
        head,
        name,
        DefinitionKind::Function,
        if has_block { tokens.next(keyword) } else { end },
    );
    if !tokens.is_name(name) {
        definition.name = tokens.text_of(name..after_name).to_owned();
        definition.name_start = tokens.start(name);
    }
    definition.parameters = Some(parameters::name_first(tokens, list));
    reader.announce_body(keyword, Content::Statements).next_statement = body;
}

/// Reads `A = 1`, `a, b = c` or `@a ||= 1`, and says whether the statement is such.
fn assignment(reader: &mut Reader, statement: TokenRange) -> bool {
    let tokens = reader.tokens;
    let mut equals = statement.start;
    while equals < statement.end
        && (tokens.is_name(equals) && !tokens.is_name(equals + 1)
            || matches!(tokens.text(equals), "," | "*" | "::" | "||"))
    {
        equals += 1;
    }
    if equals == statement.start || equals == statement.end || !tokens.is(equals, "=") {
        return false;
    }
    let value_end = tokens.find(equals..statement.end, &["if", "unless"]);
    let value = equals + 1..if value_end > equals + 1 { value_end } else { statement.end };
    let targets = Vec::from_iter(tokens.items(statement.start..equals));
    for target in &targets {
        let name = tokens.path_end(tokens.skip(target.start, "*")).max(target.start + 1) - 1;
        let written = tokens.text(name);
        let block = reader.block;
        let mut head = Head { visibility: Some(Visibility::Private), ..Head::empty(statement.start) };
        let definition = if written.starts_with(char::is_uppercase) {
            head.visibility = Some(Visibility::Public);
            reader.define(&mut head, name, DefinitionKind::Constant, statement.end)
        } else if written.starts_with('@') {
            if block.enclosing_type.is_none() || !reader.is_first_assignment(block.enclosing_type, name) {
                continue;
            }
            reader.define_field_of_type(&mut head, name, statement.end)
        } else if tokens.is_name(name) && reader.is_first_assignment(block.function, name) {
            reader.define_in(
                block.anonymous(Content::Statements),
                &mut head,
                name,
                DefinitionKind::Variable,
                statement.end,
            )
        } else {
            continue;
        };
        if targets.len() == 1 {
            definition.value = tokens.span(value.clone());
        }
    }
    true
}
