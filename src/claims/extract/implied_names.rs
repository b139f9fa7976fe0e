//! Names whose words take them for the project's own without saying so: "raise a `LockError`", "the `lifespan` option".
//!
//! The same words may name a library's thing or the reader's, so such a name is listed only if the project has it.

use std::rc::Rc;

use super::Passage;
use super::attribution::tie_of;
use super::name_lists::SORTS;
use super::wording::takes_name_for_granted;
use crate::claims::document::Form;
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{Assertion, Attribution, Spanned, Statement, SymbolName, Wording};
use crate::code::{is_prose, is_source};
use crate::util::identifier::{has_several_words, is_name};

const OTHER_SORTS: &[&str] = &[
    "setting", "settings", "key", "macro", "module", "namespace", "annotation", "decorator", "callback",
    "event", "tool", "directive", "rule", "variable", "object", "instance", "operator", "exception",
    "filter",
];
/// Every language has these, and some projects define them too.
const BUILT_IN: &[&str] = &[
    "true", "false", "null", "none", "nil", "undefined", "string", "number", "boolean", "bool", "int",
    "float", "object", "array", "list", "dict", "any", "void", "self", "this", "error", "result", "option",
    "promise", "map", "set", "get", "post", "put", "patch", "delete", "head",
];
const SHORTEST_NAME: usize = 3;

/// Those that come before the other readings of their mention, since those would take them for plans or examples.
pub(super) fn in_spite_of_wording(passage: &Passage) -> Vec<Statement> {
    statements_where(passage, |at| {
        let site = passage.site(at);
        takes_name_for_granted(site) && tie_of(site).is_none_or(|tie| tie.attribution < Attribution::Explicit)
    })
}

/// Those that count only if no other reading of their mention has an outcome.
pub(super) fn as_last_reading(passage: &Passage) -> Vec<Statement> {
    statements_where(passage, |at| passage.wording(at).is_asserted())
}

fn statements_where(passage: &Passage, is_wanted: impl Fn(usize) -> bool) -> Vec<Statement> {
    let mut statements = Vec::new();
    for at in 0..passage.sentence.len() {
        if let Some(name) = name_at(passage, at)
            && is_wanted(at)
        {
            // If the arguments are the author's own, the name is still there.
            let alone = without_arguments(passage.document.source, &name);
            for name in [Some(name), alone].into_iter().flatten() {
                let span = name.span.clone();
                statements.push(Statement {
                    span,
                    ..passage.statement(&[at], Wording::Implied, Assertion::Symbol(name))
                });
            }
        }
    }
    statements
}

fn without_arguments(source: &str, name: &SymbolName) -> Option<SymbolName> {
    if !name.value.has_parameters() {
        return None;
    }
    let end = name.span.start
        + source[name.span.clone()].find(&format!("{}(", name.value.name))?
        + name.value.name.len();
    let symbol = Symbol { arguments: None, keyword: None, ..(*name.value).clone() };
    Some(Spanned { value: Rc::new(symbol), span: name.span.start..end })
}

fn name_at(passage: &Passage, at: usize) -> Option<SymbolName> {
    let sentence = passage.sentence;
    let token = &sentence.tokens[at];
    let is_term = at == 0 && (sentence.len() == 1 || sentence.is_any(1, &[":", "-", "—", "–", "|", "("]));
    let is_spelt_as_code = matches!(token.mention, Mention::Symbol(_))
        || (token.form == Form::Word && is_term && is_name(&token.text) && has_several_words(&token.text));
    if token.form != Form::Code && !is_spelt_as_code {
        return None;
    }
    let span_of = |part: &str| {
        let start = token.span.start + passage.document.source[token.span.clone()].find(part)?;
        Some(start..start + part.len())
    };
    let (symbol, span) = match &token.mention {
        // Of `Box<T>`, only the name is checked.
        Mention::Symbol(symbol) if symbol.has_type_arguments && symbol.arguments.is_none() => {
            (symbol.clone(), span_of(&symbol.name)?)
        }
        Mention::Symbol(symbol) => (symbol.clone(), token.span.clone()),
        Mention::Snippet | Mention::None => {
            let written = name_in_snippet(&token.text)?;
            // `LIMIT = 5` is read as a value.
            (Rc::new(symbol_of(written).filter(|symbol| !symbol.is_constant())?), span_of(written)?)
        }
        // Go names a function with the path of its package: `internal/store.Open`.
        Mention::Path(_) => {
            let written = token.text.rsplit('/').next().filter(|last| !is_source(last) && !is_prose(last))?;
            let is_exported =
                |symbol: &Symbol| !symbol.owners.is_empty() && symbol.name.starts_with(char::is_uppercase);
            (Rc::new(Symbol::parse(written).filter(is_exported)?), span_of(written)?)
        }
        _ => return None,
    };
    let is_link_text = [1, 2].iter().any(|distance| {
        sentence
            .tokens
            .get(at + distance)
            .is_some_and(|next| next.form == Form::Link && next.span.contains(&token.span.start))
    });
    let is_sort = |at: usize| sentence.is_any(at, SORTS) || sentence.is_any(at, OTHER_SORTS);
    let series = passage.site(at).series();
    let has_sort = is_sort(series.end() + 1) || series.start().checked_sub(1).is_some_and(is_sort);
    let is_capitalised = symbol.name.starts_with(char::is_uppercase) && !symbol.is_constant();
    let is_written_as_name =
        symbol.is_distinctive() || symbol.arguments.is_some() || !symbol.owners.is_empty() || is_capitalised;
    let is_built_in = symbol.owners.is_empty() && BUILT_IN.contains(&&*symbol.name.to_lowercase());
    if symbol.name.len() < SHORTEST_NAME
        || is_built_in
        || !(is_written_as_name || has_sort || is_term || is_link_text)
    {
        return None;
    }
    Some(Spanned { value: symbol, span })
}

/// The name in `@Cached`, `<Button />`, `#[cached]`, `:cached`, `$cached`, `by cached()` or `max_size: 5`.
fn name_in_snippet(code: &str) -> Option<&str> {
    let code =
        ["new ", "use ", "by ", "await "].iter().find_map(|word| code.strip_prefix(word)).unwrap_or(code);
    if let Some(element) = code.strip_prefix('<') {
        // An element in lower case is one of HTML, or a placeholder.
        return element.split([' ', '/', '>']).next().filter(|name| name.starts_with(char::is_uppercase));
    }
    let code = code.trim_start_matches(['@', ':', '$', '#', '[']).trim_end_matches([']', ':', '?', '!']);
    match code.split_once(['=', ' ']) {
        None => Some(code),
        Some((key, _)) if code[key.len()..].trim_start().starts_with('=') => Some(key),
        Some((key, _)) => key.strip_suffix(':'),
    }
}

/// Besides symbols, it reads PHP's `App\Models\User`, Elixir's `Db.open/2` and a key such as `max-size`.
fn symbol_of(written: &str) -> Option<Symbol> {
    if written.contains('-') && written.split('-').all(is_name) {
        return Some(Symbol::named(written));
    }
    // DocC and Go put a path before a function: `SwiftUI/View/sheet(item:)`.
    let written = if written.ends_with(')') { written.rsplit('/').next()? } else { written };
    let without_arity = written.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let written = without_arity.strip_suffix('/').unwrap_or(written);
    Symbol::parse(&written.trim_start_matches('\\').replace('\\', "::").replace("->", "."))
}
