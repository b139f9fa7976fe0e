//! A list of names, however it is written: "`a`, `b` and `c`", "addItem, emptyCart", `{ a, b }`, "red/green/blue".

use std::ops::Range;
use std::rc::Rc;

use super::Passage;
use crate::claims::document::{Form, Sentence, Token};
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{Spanned, SymbolName};
use crate::util::identifier::{has_several_words, is_name};

const JOINS: &[&str] = &[",", "and", "&", "+", "/", "or", "plus", "then"];
/// These stand before a name, and are not one.
const LEADING: &[&str] = &["the", "a", "an", "both", "optional", "required", "only", "{", "[", "\"", "'"];
/// These say what sort of thing the name before them is.
pub(super) const SORTS: &[&str] = &[
    "function", "functions", "method", "methods", "class", "classes", "struct", "enum", "trait", "interface",
    "interfaces", "type", "types", "constant", "constants", "field", "fields", "property", "properties",
    "helper", "helpers", "variant", "variants", "hook", "hooks", "component", "components", "dataclass",
    "model", "protocol", "record", "value", "values", "member", "members", "attribute", "attributes",
    "parameter", "parameters", "param", "params", "argument", "arguments", "option", "options", "prop",
    "props", "getter", "getters", "handler", "constructor",
];
/// A remark in brackets with more tokens than this ends the list.
const MAX_REMARK_TOKENS: usize = 12;

pub(super) struct ListedName {
    pub name: SymbolName,
    /// The position of its token.
    pub at: usize,
    /// It is marked as code, or is spelt as no ordinary word is.
    pub is_surely_code: bool,
}

pub(super) struct NameList {
    pub names: Vec<ListedName>,
    /// The position after it.
    pub end: usize,
}

/// The list that starts at a position. It may be empty.
pub(super) fn list_from(passage: &Passage, start: usize) -> NameList {
    let sentence = passage.sentence;
    let mut list = NameList { names: Vec::new(), end: start };
    let mut at = sentence.skip(start, LEADING);
    while let Some(token) = sentence.tokens.get(at) {
        let names = names_of_token(passage.document.source, token);
        let end = after_remark(sentence, sentence.skip(at + 1, &[SORTS, &["}", "]", "\"", "'"]].concat()));
        let is_plain_word =
            token.form == Form::Word && !names.iter().any(|name| is_spelt_as_code(&name.value));
        // In "`a`, and runs `b`", a new clause has begun.
        let starts_clause = is_plain_word
            && sentence.word(end).starts_with(char::is_alphabetic)
            && !sentence.is_any(end, JOINS);
        if names.is_empty() || starts_clause || (is_plain_word && sentence.is_named(end)) {
            break;
        }
        // In "WordPress constants", the first word is no name of code.
        let is_attribute = matches!(token.mention, Mention::None)
            && sentence.is_any(at + 1, SORTS)
            && sentence.word(at + 1).ends_with('s');
        for name in names {
            let is_surely_code = token.form == Form::Code || (is_spelt_as_code(&name.value) && !is_attribute);
            list.names.push(ListedName { name, at, is_surely_code });
        }
        list.end = end;
        let next = sentence.skip(end, JOINS);
        if next == end {
            break;
        }
        at = sentence.skip(next, LEADING);
    }
    list
}

fn is_spelt_as_code(symbol: &Symbol) -> bool {
    symbol.arguments.is_some() || has_several_words(&symbol.name) || symbol.is_constant()
}

/// The position after the remark in brackets that starts at a position, if one does.
pub(super) fn after_remark(sentence: &Sentence, at: usize) -> usize {
    if sentence.word(at) != "(" {
        return at;
    }
    (at..at + MAX_REMARK_TOKENS).find(|&end| sentence.word(end) == ")").map_or(at, |end| end + 1)
}

/// Empty unless the token has nothing but names.
pub(super) fn names_of_token(source: &str, token: &Token) -> Vec<SymbolName> {
    if let Mention::Symbol(symbol) = &token.mention {
        return vec![Spanned { value: symbol.clone(), span: token.span.clone() }];
    }
    if !matches!(token.form, Form::Word | Form::Code) {
        return Vec::new();
    }
    let written = &source[token.span.clone()];
    let mut names = Vec::new();
    let mut start = token.span.start;
    for part in written.split([',', '/', '|']) {
        match name_in_part(part) {
            Some((name, within)) => {
                let span = start + within.start..start + within.end;
                names.push(Spanned { value: name, span });
            }
            None => return Vec::new(),
        }
        start += part.len() + 1;
    }
    names
}

/// The name of `name`, `'name'` or `name?: string`, and where it is in the text.
fn name_in_part(part: &str) -> Option<(Rc<Symbol>, Range<usize>)> {
    const AROUND: [char; 9] = [' ', '`', '{', '}', '"', '\'', '?', '\\', '*'];
    let before_type = part.split(": ").next()?;
    let name = before_type.trim_matches(AROUND);
    if !is_name(name.trim_end_matches("()")) {
        return None;
    }
    let start = before_type.len() - before_type.trim_start_matches(AROUND).len();
    Some((Rc::new(Symbol::parse(name)?), start..start + name.len()))
}
