//! Types and defaults: "`total` is a `Decimal` field", "`open()` returns `Db`", "`mode` defaults to `r`", and columns of them.

use std::rc::Rc;

use super::{Clause, claim_at, entity_at, statement_of};
use crate::claims::document::{Form, Sentence, Token};
use crate::claims::extract::Passage;
use crate::claims::extract::name_lists::names_of_token;
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{Entity, Predicate, Spanned, Statement};
use crate::claims::unit::Unit;
use crate::code::Literal;
use crate::util::identifier::is_name;

/// Each phrase before a type, and whether it can mean only that.
const BEFORE_TYPE: &[(&str, bool)] = &[
    ("is of type", true),
    ("has type", true),
    ("has the type", true),
    ("has return type", true),
    ("is typed as", true),
    ("is typed", true),
    ("is declared as", true),
    ("of type", true),
    ("returns", true),
    ("is", false),
    ("(", false),
    (":", false),
];
const BEFORE_VALUE: &[&str] =
    &["(", "to", "is", "value", "of", ":", "=", "it", "set", "will", "be", "\"", "“", "'"];

pub(super) fn said_in(passage: &Passage, clause: &Clause) -> Vec<Statement> {
    Vec::from_iter(type_in(passage, clause))
}

fn type_in(passage: &Passage, clause: &Clause) -> Option<Statement> {
    let sentence = passage.sentence;
    let symbol = clause.symbol()?;
    let (phrase, is_outright) = BEFORE_TYPE.iter().find(|(phrase, _)| sentence.says(clause.verb, phrase))?;
    let after_phrase = clause.verb + phrase.split(' ').count();
    let at = sentence.skip(after_phrase, &["a", "an"]);
    let is_plain_type = at > after_phrase
        && sentence.is_any(at, &["string", "boolean", "bool", "integer", "int", "float", "number"]);
    let token = sentence
        .tokens
        .get(at)
        .filter(|token| is_plain_type || (token.form == Form::Code && may_be_type(&token.text)))?;
    let is_of_field = sentence.is_any(at + 1, &["field", "property", "parameter", "variable"])
        || (at > after_phrase
            && symbol.arguments.is_none()
            && (symbol.owning_type().is_some()
                || sentence.is_any(clause.subject_at + 1, &["field", "property", "parameter"])));
    // "Returns `Db` objects" and "is a `Db` wrapper" give only a part of the type.
    let goes_on = sentence.word(at + 1).starts_with(char::is_alphabetic)
        && !sentence.is_any(at + 1, &["field", "property", "parameter", "variable", "and", "with"]);
    let predicate = Predicate::HasType(Spanned { value: token.text.to_string(), span: token.span.clone() });
    clause.statement(passage, predicate, (*is_outright || is_of_field) && !goes_on)
}

/// A literal, a call and a member of an enum are values.
fn may_be_type(code: &str) -> bool {
    Literal::parse(code).is_none() && !code.contains('=') && code.contains(char::is_alphabetic)
}

/// A value at a position: a code span, a number, a word in quotation marks, or "true".
fn value_at(sentence: &Sentence, at: usize) -> Option<Spanned<String>> {
    let token = sentence.tokens.get(at)?;
    let is_quoted =
        sentence.has_any_before(at, 1, &["\"", "“", "'"]) && sentence.is_any(at + 1, &["\"", "”", "'"]);
    if let (Mention::Number(_), Some(_)) = (&token.mention, Unit::named(sentence.word(at + 1))) {
        let unit = &sentence.tokens[at + 1];
        return Some(Spanned {
            value: format!("{} {}", token.text, unit.word),
            span: token.span.start..unit.span.end,
        });
    }
    // With other words after it, a number is not what the code has.
    let stands_alone = !sentence.word(at + 1).starts_with(char::is_alphabetic);
    let is_literal = token.form == Form::Word && Literal::parse(&token.text).is_some() && stands_alone;
    if token.form == Form::Code || is_quoted || is_literal {
        Some(Spanned { value: token.text.to_string(), span: token.span.clone() })
    } else {
        None
    }
}

/// The claim around the word "default" at a position.
pub(super) fn default_at(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    if !sentence.is_any(at, &["default", "defaults", "defaulting"]) {
        return None;
    }
    let wording = passage.wording_of_clause(at);
    // "`verbose=True` is the default", "`open()` defaults to `mode='r'`".
    let before = sentence.skip_back(at, &["is", "the", "by", "("]);
    let after = sentence.skip(at + 1, BEFORE_VALUE);
    for position in [before, Some(after)].into_iter().flatten() {
        if let Some((name, value)) =
            sentence.tokens.get(position).and_then(|token| name_and_value(passage, token, "="))
        {
            let claim = claim_at(passage, at, name, Predicate::HasDefault(value));
            return statement_of(passage, at, claim, wording, true);
        }
    }
    if sentence.word_before(at, 1) == "by" {
        // "`mode` is `r` by default".
        let value = before?;
        let name =
            sentence.skip_back(value, &["is", "set", "to", "which", "(", ",", "option", "parameter"])?;
        let claim = claim_at(
            passage,
            at,
            entity_at(sentence, name)?,
            Predicate::HasDefault(value_at(sentence, value)?),
        );
        return statement_of(passage, at, claim, wording, sentence.has_any_in(name..value, &["is"]));
    }
    if let Some((name, value)) = name_and_value_after(sentence, at) {
        return statement_of(
            passage,
            at,
            claim_at(passage, at, name, Predicate::HasDefault(value)),
            wording,
            true,
        );
    }
    let value = value_at(sentence, after)?;
    // "Defaults to `5` in tests" is only one case.
    let is_in_function =
        sentence.word(after + 1) == "in" && matches!(sentence.mention(after + 2), Mention::Symbol(_));
    let is_unconditional =
        is_in_function || !sentence.is_any(after + 1, &["if", "when", "for", "in", "on", "unless", "or"]);
    let between: &[&str] = &[
        "(", ",", "which", "has", "a", "the", "option", "parameter", "field", "property", "argument",
        "setting", "now",
    ];
    let mut name_at = sentence.skip_back(at, between);
    // In "the `mode` parameter of `open()` defaults to", the nearer name is the owner.
    if let Some(owner) = name_at.filter(|&owner| sentence.word_before(owner, 1) == "of") {
        name_at = sentence.skip_back(owner - 1, between);
    }
    let in_sentence = name_at.and_then(|name| entity_at(sentence, name));
    let is_outright = in_sentence.is_some() && is_unconditional;
    let name = in_sentence.or_else(|| term_of_passage(passage))?;
    statement_of(passage, at, claim_at(passage, at, name, Predicate::HasDefault(value)), wording, is_outright)
}

/// "The default `mode` is `r`", "a default timeout of 60", "the default `mode` of `open()` is `r`".
fn name_and_value_after(sentence: &Sentence, default: usize) -> Option<(Spanned<Entity>, Spanned<String>)> {
    let at = sentence.skip(default + 1, &["value", "for", "of", "the"]);
    let token = sentence.tokens.get(at)?;
    let has_owner = sentence.is_any(at + 1, &["of", "for", "in"])
        && sentence.is_code(at + 2)
        && sentence.word(at + 3) == "is";
    let verb = if has_owner { at + 3 } else { at + 1 };
    if !sentence.is_any(verb, &["is", "of"]) {
        return None;
    }
    // A plain word is a parameter's name only beside a function.
    let is_function =
        |at: usize| matches!(sentence.mention(at), Mention::Symbol(symbol) if symbol.arguments.is_some());
    let name = match entity_at(sentence, at) {
        Some(name) => name,
        None if is_name(&token.text) && (0..sentence.len()).any(is_function) => {
            Spanned { value: Entity::Symbol(Rc::new(Symbol::named(&token.text))), span: token.span.clone() }
        }
        None => return None,
    };
    Some((name, value_at(sentence, sentence.skip(verb, BEFORE_VALUE))?))
}

/// The two sides of a code span such as `verbose=True` or `total: Decimal`.
fn name_and_value(
    passage: &Passage,
    token: &Token,
    sign: &str,
) -> Option<(Spanned<Entity>, Spanned<String>)> {
    let written = &passage.document.source[token.span.clone()];
    let (left, right) = written.split_once(sign)?;
    let name = left.trim_matches(['`', ' ', '?', '$']);
    let value = right.trim_matches(['`', ' ', ';']);
    if token.form != Form::Code || !name.split('.').all(is_name) || value.is_empty() {
        return None;
    }
    let name_start = token.span.start + left.find(name)?;
    let value_start = token.span.end - right.len() + right.find(value)?;
    Some((
        Spanned {
            value: Entity::Symbol(Rc::new(Symbol::parse(name)?)),
            span: name_start..name_start + name.len(),
        },
        Spanned { value: value.to_owned(), span: value_start..value_start + value.len() },
    ))
}

/// The name that an item, a row or a section of a reference explains: the one that it opens with.
fn term_of_passage(passage: &Passage) -> Option<Spanned<Entity>> {
    let first_in_block = passage
        .block
        .iter()
        .flat_map(|sentence| sentence.tokens.first())
        .min_by_key(|token| token.span.start);
    let only_in_heading = passage
        .heading
        .filter(|heading| heading.len() == 1 || heading.is_code(0))
        .and_then(|heading| heading.tokens.first());
    let in_lead_in = passage.lead_in.and_then(|lead_in| lead_in.tokens.first());
    let is_term = |token: &&Token| {
        token.form == Form::Code || token.column.is_some() || matches!(token.mention, Mention::Symbol(_))
    };
    let token = first_in_block.filter(is_term).or(in_lead_in.filter(is_term)).or(only_in_heading)?;
    let [name] = <[_; 1]>::try_from(names_of_token(passage.document.source, token)).ok()?;
    Some(Spanned { value: Entity::Symbol(name.value), span: name.span })
}

/// What stands in a column "Type" or "Default", after "Type:", or in a code span such as `total: Decimal`.
pub(super) fn in_row_or_item(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let mut statements = Vec::new();
    for (at, token) in sentence.tokens.iter().enumerate() {
        if let Some((name, declared)) = name_and_value(passage, token, ": ")
            && may_be_type(&declared.value)
        {
            // Without its owner, it may as well be a key with its value.
            let has_owner = matches!(&name.value, Entity::Symbol(symbol) if symbol.owning_type().is_some());
            let claim = claim_at(passage, at, name, Predicate::HasType(declared));
            statements.extend(statement_of(passage, at, claim, passage.wording(at), has_owner));
        }
        let is_whole_cell =
            matches!(sentence.word_before(at, 1), "" | "|") && matches!(sentence.word(at + 1), "" | "|");
        let is_under = |title: &str| {
            is_whole_cell
                && token
                    .column
                    .as_ref()
                    .is_some_and(|column| column.words.first().is_some_and(|word| word == title))
        };
        let text = Spanned { value: token.text.to_string(), span: token.span.clone() };
        let is_after_label = at == 2 && sentence.says(0, "type :");
        let predicate =
            if (is_under("type") || is_under("returns") || is_after_label) && may_be_type(&token.text) {
                Predicate::HasType(text)
            } else if is_under("default") && token.form != Form::Mark {
                Predicate::HasDefault(text)
            } else {
                continue;
            };
        let Some(name) = term_of_passage(passage).filter(|name| name.span != token.span) else { continue };
        let claim = claim_at(passage, at, name, predicate);
        statements.extend(statement_of(passage, at, claim, passage.wording(at), token.form == Form::Code));
    }
    statements
}
