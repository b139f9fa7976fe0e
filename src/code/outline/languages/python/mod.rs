//! Python, whose blocks go by indentation.

mod lexing;
mod modules;
mod variables;

use self::variables::{assignment, loop_variables};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::{TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, Language, Span, Visibility, parameters};

const SYNTAX: Syntax = Syntax {
    language: Some(Language::Python),
    line_comments: &["#"],
    quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::TRIPLE_DOUBLE, Quote::TRIPLE_SINGLE],
    special_marks: ":",
    lex_special: lexing::lex_special,
    keywords: &[
        "if", "elif", "else", "for", "while", "in", "is", "not", "and", "or", "return", "yield", "await",
        "raise", "assert", "del", "with", "as", "except", "import", "from", "lambda", "case",
    ],
    read,
    ..Syntax::PLAIN
};

pub(super) static MODULE: Syntax = SYNTAX;
/// An `__init__.py`, which passes on what it imports.
pub(super) static PACKAGE: Syntax = SYNTAX;

/// A function or a class whose end has not been reached.
struct Suite {
    indentation: usize,
    definition: usize,
    outer_block: Block,
}

#[derive(Default)]
struct State {
    suites: Vec<Suite>,
    /// Those for the next definition.
    decorators: Vec<Span>,
    has_export_list: bool,
    /// The tokens of imported names that other modules may take from this one.
    passed_on: Vec<usize>,
}

fn read(reader: &mut Reader) {
    let tokens = reader.tokens;
    let mut state = State::default();
    let mut at = 0;
    while at < tokens.list.len() {
        let indentation = tokens.indentation(at);
        close_suites(reader, &mut state.suites, indentation, at);
        let mut line_end = tokens.next(at);
        while !tokens.starts_line(line_end) {
            line_end = tokens.next(line_end);
        }
        while at < line_end {
            at = statement(reader, &mut state, at..line_end, indentation);
        }
        at = line_end;
    }
    close_suites(reader, &mut state.suites, 0, at);
    if !state.has_export_list {
        modules::export_unlisted(reader, &state.passed_on);
    }
}

/// Ends the definitions that a line with this indentation is outside of.
fn close_suites(reader: &mut Reader, suites: &mut Vec<Suite>, indentation: usize, line: usize) {
    while let Some(suite) = suites.pop_if(|suite| suite.indentation >= indentation) {
        reader.outline.definitions[suite.definition].extent.end = reader.tokens.end(line - 1);
        reader.block = suite.outer_block;
    }
}

/// Reads the first statement in the rest of a line, and returns where the next starts.
fn statement(reader: &mut Reader, state: &mut State, line: TokenRange, indentation: usize) -> usize {
    let tokens = reader.tokens;
    let at = tokens.skip(line.start, "async");
    let keyword = tokens.text(at);
    if keyword == "@" {
        state.decorators.extend(tokens.span(line.clone()));
        return line.end;
    }
    if matches!(
        keyword,
        "def" | "class" | "if" | "elif" | "else" | "try" | "except" | "finally" | "while" | "for" | "with"
    ) {
        let colon = tokens.find(at..line.end, &[":"]);
        if matches!(keyword, "def" | "class") && at + 1 < colon {
            state.suites.push(Suite {
                indentation,
                definition: reader.outline.definitions.len(),
                outer_block: reader.block,
            });
            define_suite(reader, std::mem::take(&mut state.decorators), line.start..colon);
        } else {
            loop_variables(reader, at..colon);
        }
        return colon + 1;
    }
    let end = tokens.find(at..line.end, &[";"]);
    match keyword {
        "import" => modules::import(reader, at..end),
        "from" => {
            let passed_on = modules::import_from(reader, at..end);
            if state.suites.is_empty() {
                state.passed_on.extend(passed_on);
            }
        }
        "global" | "nonlocal" => {
            for name in at + 1..end {
                reader.is_first_assignment(reader.block.function, name);
            }
        }
        "type" if at + 1 < end && tokens.is_name(at + 1) => {
            let equals = tokens.find(at..end, &["="]);
            reader
                .define(&mut head(tokens, at, at + 1), at + 1, DefinitionKind::TypeAlias, end)
                .declared_type = tokens.span(equals + 1..end);
        }
        "globals" | "locals" | "vars" | "exec" if tokens.is(at + 1, "(") => {
            reader.outline.may_generate_names = true
        }
        "setattr" => note_set_attribute(reader, at + 2),
        "self" if tokens.is(at + 2, "__dict__") => note_set_attribute(reader, at),
        _ => {
            if keyword == "__all__" && state.suites.is_empty() {
                state.has_export_list = true;
                modules::export_listed(reader, at..end);
            }
            assignment(reader, at..end);
        }
    }
    end + 1
}

/// Notes that code adds attributes to the object that starts at `target`.
fn note_set_attribute(reader: &mut Reader, target: usize) {
    match (reader.tokens.text(target), reader.block.enclosing_type) {
        ("self" | "cls", Some(class)) => reader.outline.definitions[class].may_generate_members = true,
        ("sys", _) => reader.outline.may_generate_names = true,
        _ => reader.note_generated_names(),
    }
}

fn head(tokens: &Tokens, start: usize, name: usize) -> Head {
    let text = tokens.text(name);
    let is_private = text.starts_with('_') && !text.ends_with("__");
    Head {
        visibility: Some(if is_private { Visibility::Private } else { Visibility::Public }),
        ..Head::empty(start)
    }
}

/// Defines the function or class of a line up to its colon, and enters its body.
fn define_suite(reader: &mut Reader, decorators: Vec<Span>, line: TokenRange) {
    let tokens = reader.tokens;
    let name = tokens.skip(line.start, "async") + 1;
    let is_class = tokens.is(name - 1, "class");
    let open = tokens.skip(name + 1, "[");
    let list = if open < line.end && tokens.is(open, "(") { tokens.inside(open) } else { open..open };
    let is_member = reader.block.content == Content::Members;
    if matches!(tokens.text(name), "__getattr__" | "__getattribute__") {
        reader.note_generated_names();
    }
    if is_member {
        reader.is_first_assignment(reader.block.owner, name);
    }
    let kind = if is_class { DefinitionKind::Class } else { DefinitionKind::Function };
    let definition = reader.define(&mut head(tokens, line.start, name), name, kind, line.end);
    if let Some(first) = decorators.first() {
        definition.extent.start = first.start;
    }
    if is_class {
        for base in tokens.items(list) {
            let after_name = tokens.text(tokens.path_end(base.start));
            definition.may_generate_members |= matches!(after_name, "(" | "*")
                || (tokens.is(base.start, "metaclass") && !tokens.is(base.end - 1, "ABCMeta"));
            if after_name != "=" {
                definition.supertypes.extend(tokens.last_name(base.start).map(str::to_owned));
            }
        }
        if definition.supertypes.iter().any(|base| {
            base.ends_with("Enum")
                || matches!(base.as_str(), "Flag" | "IntFlag" | "TextChoices" | "IntegerChoices")
        }) {
            definition.kind = DefinitionKind::Enum;
        }
    } else {
        let is_static = decorators.iter().any(|span| &tokens.source[span.clone()] == "@staticmethod");
        let has_receiver = is_member && !is_static && tokens.is_name(list.start);
        let mut parameters = parameters::name_first(tokens, list);
        if has_receiver && !parameters.is_empty() {
            parameters.remove(0);
        }
        definition.parameters = Some(parameters);
        definition.declared_type = tokens.span(tokens.next(open) + 1..line.end);
    }
    definition.annotations = decorators;
    reader.block = reader.body(if is_class { Content::Members } else { Content::Statements });
}
