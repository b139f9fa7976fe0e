//! A verb between two names: "calls", "is called by", "extends", "implements", "imports from", "takes".

use std::rc::Rc;

use super::{Clause, claim_at, entity_at, statement_of};
use crate::claims::document::Form;
use crate::claims::extract::Passage;
use crate::claims::extract::name_lists::{ListedName, list_from};
use crate::claims::mention::Symbol;
use crate::claims::statement::{Entity, Predicate, Spanned, Statement, SymbolName};
use crate::util::identifier::{names_in, whole_names};

type MakePredicate = fn(SymbolName) -> Predicate;

/// Each phrase, what it says of the names after it, and whether it can mean only that.
const PHRASES: &[(&str, MakePredicate, bool)] = &[
    ("calls into", Predicate::Calls, true),
    ("calls", Predicate::Calls, true),
    ("invokes", Predicate::Calls, true),
    ("delegates to", Predicate::Calls, false),
    ("wraps", Predicate::Calls, false),
    ("uses", Predicate::Calls, false),
    ("renders", Predicate::Calls, false),
    ("extends", Predicate::Extends, true),
    ("subclasses", Predicate::Extends, true),
    ("inherits from", Predicate::Extends, true),
    ("inherits", Predicate::Extends, false),
    ("derives from", Predicate::Extends, true),
    ("is derived from", Predicate::Extends, false),
    ("is a subclass of", Predicate::Extends, true),
    ("is a subtype of", Predicate::Extends, true),
    ("embeds", Predicate::Extends, false),
    ("implements", Predicate::Implements, true),
    ("conforms to", Predicate::Implements, true),
    ("derives", Predicate::Implements, false),
    ("is an implementation of", Predicate::Implements, true),
];
const PARAMETER_WORDS: &[&str] = &["parameter", "parameters", "param", "params", "argument", "arguments"];

pub(super) fn said_in(passage: &Passage, clause: &Clause) -> Vec<Statement> {
    if clause.symbol().is_none() {
        return Vec::from_iter(imported_module(passage, clause));
    }
    let mut statements = Vec::from_iter(called_by(passage, clause));
    statements.extend(parameters(passage, clause));
    // A second verb can follow the first list: "extends `Base` and implements `Closeable`".
    let mut verb = clause.verb;
    while let Some((phrase, predicate, is_outright)) =
        PHRASES.iter().find(|(phrase, ..)| passage.sentence.says(verb, phrase))
    {
        let list = list_from(passage, verb + phrase.split(' ').count());
        for ListedName { name, at, is_surely_code } in list.names {
            // "`open` calls API" has an acronym.
            let is_acronym = name.value.is_constant() && !passage.sentence.is_code(at);
            let is_outright =
                *is_outright && is_surely_code && !is_acronym && !starts_own_clause(passage, at, verb);
            statements.extend(clause.statement(passage, predicate(name), is_outright));
        }
        verb = passage.sentence.skip(list.end, &[",", "and"]);
    }
    statements
}

/// In "`a` calls `b`, and `c` returns", the last name only seems to be in the list.
fn starts_own_clause(passage: &Passage, at: usize, verb: usize) -> bool {
    let sentence = passage.sentence;
    let is_later_name = (verb..at).any(|earlier| sentence.is_named(earlier));
    let next = sentence.word(at + 1);
    (is_later_name && next.starts_with(char::is_alphabetic) && next != "and") || next == "'" || next == "'s"
}

/// The head of a class in one code span: `Pool extends Db`, `class Pool(Db)`, `class Pool : Db`, `class Pool < Db`.
pub(super) fn in_class_head(passage: &Passage, at: usize) -> Option<Statement> {
    let token = passage.sentence.tokens.get(at).filter(|token| token.form == Form::Code)?;
    let written = &passage.document.source[token.span.clone()];
    let (class, supertype, predicate): (_, _, MakePredicate) = match names_in(written).collect::<Vec<_>>()[..]
    {
        [.., class, "extends", supertype] => (class, supertype, Predicate::Extends),
        [.., class, "implements", supertype] | ["impl", supertype, "for", class] => {
            (class, supertype, Predicate::Implements)
        }
        // In `class Box<T>`, the second name is a parameter.
        ["class", class, supertype] if !written.contains(['>', '[']) => {
            (class, supertype, Predicate::Extends)
        }
        _ => return None,
    };
    let spanned = |name: &str| {
        let start = token.span.start + whole_names(written, name).next()?;
        Some(Spanned { value: Rc::new(Symbol::named(name)), span: start..start + name.len() })
    };
    let class = spanned(class)?;
    let subject = Spanned { value: Entity::Symbol(class.value), span: class.span };
    let claim = claim_at(passage, at, subject, predicate(spanned(supertype)?));
    statement_of(passage, at, claim, passage.wording(at), true)
}

/// "`lock()` is called by `open()`".
fn called_by(passage: &Passage, clause: &Clause) -> Option<Statement> {
    let sentence = passage.sentence;
    let participle = sentence.skip(clause.verb, &["is", "are", "gets", "also", "(", ","]);
    if !sentence.is_any(participle, &["called", "invoked"])
        || !sentence.is_any(participle + 1, &["by", "from", "in", "inside", "within"])
    {
        return None;
    }
    let caller_at = sentence.skip(participle + 2, &["the"]);
    let caller = entity_at(sentence, caller_at).filter(|caller| matches!(caller.value, Entity::Symbol(_)))?;
    let callee = Spanned { value: clause.symbol()?.clone(), span: clause.subject.span.clone() };
    let claim = claim_at(passage, caller_at, caller, Predicate::Calls(callee));
    statement_of(passage, caller_at, claim, passage.wording_of_clause(clause.subject_at), true)
}

/// "`open()` takes a `mode` parameter", "`open()` accepts `path` and `mode`".
fn parameters(passage: &Passage, clause: &Clause) -> Vec<Statement> {
    let sentence = passage.sentence;
    if !sentence.is_any(clause.verb, &["takes", "accepts", "has", "receives", "expects"]) {
        return Vec::new();
    }
    let list = list_from(passage, sentence.skip(clause.verb + 1, &[PARAMETER_WORDS, &["the", ":"]].concat()));
    let is_outright = sentence.has_any_in(clause.verb..list.end, PARAMETER_WORDS);
    let in_code_marks = list.names.into_iter().filter(|listed| sentence.is_code(listed.at));
    in_code_marks
        .filter_map(|listed| {
            // A name with a capital is the parameter's type.
            let is_name = !listed.name.value.name.starts_with(char::is_uppercase);
            clause.statement(passage, Predicate::HasParameter(listed.name), is_outright && is_name)
        })
        .collect()
}

/// "`a.ts` imports `b.ts`", "`a.ts` imports from `./b`".
fn imported_module(passage: &Passage, clause: &Clause) -> Option<Statement> {
    let sentence = passage.sentence;
    if !sentence.is_any(clause.verb, &["imports", "includes", "requires"]) {
        return None;
    }
    let at = sentence.skip(clause.verb + 1, &["from", "directly", "the"]);
    let module = match sentence.path(at) {
        Some(file) => file.path.clone(),
        None if sentence.is_code(at) && sentence.word_before(at, 1) == "from" => {
            sentence.tokens[at].text.to_string()
        }
        None => return None,
    };
    let predicate = Predicate::Imports(Spanned { value: module, span: passage.span(at) });
    clause.statement(passage, predicate, sentence.word(clause.verb) == "imports")
}
