//! The members of a type: "`Order` has the fields `id` and `total`", "`Size` enum (SMALL, LARGE)", a list under its name.

use std::rc::Rc;

use super::{Clause, claim_at, entity_at, statement_of};
use crate::claims::document::{Form, Sentence};
use crate::claims::extract::Passage;
use crate::claims::extract::name_lists::{ListedName, list_from, names_of_token};
use crate::claims::extract::quantity::quantity_at;
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{Entity, MemberKind, Predicate, Spanned, Statement, SymbolName};

const HAVING: &[&str] = &[
    "has", "have", "contains", "includes", "defines", "declares", "exposes", "provides", "carries", "holds",
    "offers", "supports", "with",
];
const MARKS: &[&str] = &["(", ":", "-", "—", "–", "|"];
const MEMBER_WORDS: &[&str] = &[
    "field", "fields", "property", "properties", "attribute", "attributes", "member", "members", "method",
    "methods", "variant", "variants", "value", "values", "case", "cases",
];
const FILLING: &[&str] = &[
    "the", "these", "following", "a", "an", "are", "is", "of", "one", "named", "called", "public", "exactly",
    "only",
];

/// This many of the other names of a list are enough to tell what it is a list of.
const MAX_COMPARED_NAMES: usize = 6;

fn is_type(symbol: &Symbol) -> bool {
    symbol.name.starts_with(char::is_uppercase) && symbol.arguments.is_none() && !symbol.is_constant()
}

fn member_kind(word: &str) -> Option<MemberKind> {
    match word {
        "fields" | "properties" => Some(MemberKind::Field),
        "methods" => Some(MemberKind::Method),
        "variants" | "values" | "cases" | "members" => Some(MemberKind::EnumMember),
        _ => None,
    }
}

pub(super) fn said_in(passage: &Passage, clause: &Clause) -> Vec<Statement> {
    let sentence = passage.sentence;
    // "`Size` is an enum with" says what "the `Size` enum with" does.
    let is_described = sentence.word(clause.verb) == "is"
        && sentence.is_any(clause.verb + 2, &["enum", "struct", "class", "interface"]);
    let verb = if is_described { clause.verb + 3 } else { clause.verb };
    let has_verb = sentence.is_any(verb, HAVING)
        || (is_described && sentence.word(verb) == "of")
        || sentence.is_any(verb, &["can", "is", "are"]);
    let is_enum = sentence.has_any_in(clause.subject_at.saturating_sub(1)..verb, &["enum", "variants"]);
    if !clause.symbol().is_some_and(|symbol| is_type(symbol) || is_enum)
        || !(has_verb || sentence.is_any(verb, MARKS))
    {
        return Vec::new();
    }
    let mut statements = Vec::new();
    let mut start = sentence.skip(verb + 1, &[FILLING, &["be"]].concat());
    if let Mention::Number(number) = sentence.mention(start) {
        if let Some(kind) = member_kind(sentence.word(start + 1)) {
            let predicate = Predicate::HasMemberCount(quantity_at(sentence, start, *number).0, kind);
            // "Has two methods for this" counts only some.
            let is_total = !sentence.word(start + 2).starts_with(char::is_alphabetic);
            statements.extend(clause.statement(passage, predicate, is_total));
        }
        start += 1;
    }
    let list = list_from(passage, sentence.skip(start, &[MEMBER_WORDS, MARKS].concat()));
    let names_members = sentence.has_any_in(clause.subject_at..list.end, MEMBER_WORDS);
    let is_plain_being = sentence.is_any(verb, &["can", "is", "are"]) && !names_members;
    let is_outright = (names_members || (is_enum && list.names.len() > 1)) && !is_plain_being;
    for listed in &list.names {
        // In "has a `Duration` field" and "has `string` values", the name is the member's type.
        let may_be_type =
            !is_enum && is_type(&listed.name.value) && sentence.is_any(listed.at + 1, MEMBER_WORDS);
        let may_be_faulted = listed.is_surely_code && !may_be_type && listed.name.value.owners.is_empty();
        let mut claim = clause.claim(passage, Predicate::HasMember(listed.name.clone()));
        if !is_outright {
            let others = list.names.iter().filter(|other| other.name.span != listed.name.span);
            claim.listed_with =
                others.map(|other| other.name.value.clone()).take(MAX_COMPARED_NAMES).collect();
        }
        statements.extend(clause.statement_of(
            passage,
            claim,
            may_be_faulted && (is_outright || list.names.len() > 1),
        ));
    }
    statements
}

/// "The `total` field of `Order`", "the `mode` parameter of `open()`", "`Order`'s `total` field".
pub(super) fn before_their_type(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let Mention::Symbol(member) = sentence.mention(at) else { return None };
    let is_parameter = sentence.is_any(at + 1, &["parameter", "argument", "param"]);
    if !is_parameter && !sentence.is_any(at + 1, &["field", "property", "method", "variant", "attribute"]) {
        return None;
    }
    let owner_at = if sentence.is_any(at + 2, &["of", "on", "in"]) {
        sentence.skip(at + 3, &["the"])
    } else if matches!(sentence.word_before(at, 1), "s" | "'s") {
        sentence.skip_back(at, &["s", "'s", "'", "’"])?
    } else {
        return None;
    };
    let owner = entity_at(sentence, owner_at)?;
    let Entity::Symbol(symbol) = &owner.value else { return None };
    // A method is also "called on" an object or "in" a class that only uses it.
    let is_outright = (is_parameter || is_type(symbol)) && sentence.word(at + 2) != "in" && !is_type(member);
    let name = Spanned { value: member.clone(), span: passage.span(at) };
    let predicate = if is_parameter { Predicate::HasParameter(name) } else { Predicate::HasMember(name) };
    let wording = match passage.wording(at) {
        wording if wording.is_asserted() => passage.wording_of_clause(at),
        other => other,
    };
    statement_of(passage, at, claim_at(passage, at, owner, predicate), wording, is_outright)
}

/// "`Size.java:1-4` - SMALL, MEDIUM, LARGE enum".
pub(super) fn of_enum_in_file(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let Some(file) = entity_at(sentence, 0).filter(|entity| matches!(entity.value, Entity::File(_))) else {
        return Vec::new();
    };
    let fillers = [MARKS, HAVING, &["an", "the", "enum", "values", "of"]].concat();
    let mut start = sentence.skip(1, &fillers);
    // The enum's own name may come first.
    if !sentence.is_code(start) && sentence.word(start + 1) == "enum" {
        start = sentence.skip(start + 1, &fillers);
    }
    let list = list_from(passage, start);
    if list.names.len() < 2 || !sentence.has_any_in(1..list.end, &["enum"]) {
        return Vec::new();
    }
    let wording = passage.wording(0);
    let of_name = |listed: ListedName| {
        // With lower-case letters, it may be the name of an enum, and not of its value.
        let is_outright = listed.name.value.is_constant();
        let claim = claim_at(passage, 0, file.clone(), Predicate::HasMember(listed.name));
        statement_of(passage, 0, claim, wording, is_outright)
    };
    list.names.into_iter().filter_map(of_name).collect()
}

/// The type that a heading is about, as "`Config`", "Config" and "The Config struct" are.
pub(super) fn type_in_heading(heading: &Sentence) -> Option<SymbolName> {
    const MAX_TOKENS: usize = 4;
    let at = heading.skip(0, &["the", "class", "struct", "enum", "interface", "type"]);
    let token = heading.tokens.get(at).filter(|token| matches!(token.form, Form::Word | Form::Code))?;
    let symbol = Symbol::parse(&token.text).filter(is_type)?;
    if heading.len() > MAX_TOKENS {
        return None;
    }
    Some(Spanned { value: Rc::new(symbol), span: token.span.clone() })
}

/// The type that the items under a sentence are about: the only one that it names.
fn type_in_lead_in(lead_in: &Sentence) -> Option<SymbolName> {
    let mut types = lead_in.tokens.iter().filter_map(|token| match &token.mention {
        Mention::Symbol(symbol) if is_type(symbol) => {
            Some(Spanned { value: symbol.clone(), span: token.span.clone() })
        }
        _ => None,
    });
    let first = types.next()?;
    if types.next().is_some() { None } else { Some(first) }
}

/// An item or a row that opens with a name, under words that name a type.
pub(super) fn in_item(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let opens_item = passage.earlier.is_empty() && passage.surroundings.list.is_some();
    let is_term = sentence.len() == 1 || sentence.is_any(1, MARKS) || sentence.word(1) == ",";
    if !opens_item || !is_term || sentence.tokens[0].form != Form::Code {
        return Vec::new();
    }
    let in_lead_in = passage.lead_in.and_then(type_in_lead_in);
    let is_announced = in_lead_in.is_some() && passage.lead_in.is_some_and(announces_members);
    let Some(owner) = in_lead_in.or_else(|| type_in_heading(passage.heading?)) else { return Vec::new() };
    let subject = Spanned { value: Entity::Symbol(owner.value), span: owner.span };
    let mut statements = Vec::new();
    for name in names_of_token(passage.document.source, &sentence.tokens[0]) {
        let is_outright = is_announced && name.value.owners.is_empty();
        let claim = claim_at(passage, 0, subject.clone(), Predicate::HasMember(name));
        statements.extend(statement_of(passage, 0, claim, passage.wording(0), is_outright));
    }
    statements
}

/// "`Order` has these fields:", "Methods of `Db`:". Any other word, such as "add", may change what the list is.
fn announces_members(lead_in: &Sentence) -> bool {
    const OTHERS: &[&str] = &[
        "enum", "struct", "class", "interface", "type", "trait", "on", "in", ")", "currently", "'s", "s", "'",
    ];
    let is_expected = |at: usize| {
        !matches!(lead_in.mention(at), Mention::None)
            || [HAVING, MARKS, MEMBER_WORDS, FILLING, OTHERS].iter().any(|words| lead_in.is_any(at, words))
    };
    (lead_in.has_any(MEMBER_WORDS) || lead_in.has_any(&["enum"])) && (0..lead_in.len()).all(is_expected)
}
