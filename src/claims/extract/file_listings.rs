//! The names that are listed for a file: "| `cart.ts` | exports addItem, emptyCart |", "`cart.ts` - Cart, CartLine".

use super::Passage;
use super::attribution::tie_of;
use super::name_lists::{SORTS, list_from};
use crate::claims::document::Form;
use crate::claims::mention::{Mention, Symbol};
use crate::claims::reading::Relation;
use crate::claims::statement::{
    Assertion, Attribution, ContentClaim, Naming, Place, Spanned, Statement, Subject, Wording,
};
use crate::code::is_source;
use crate::util::identifier::{has_several_words, is_name};

/// After one of these, a verb with no subject of its own says something of the file that the passage opens with.
const CLAUSE_STARTS: &[&str] = &["", ",", ";", ":", "-", "—", "–", "--", "(", "|", "and", "it"];
/// Code with fewer bytes is in many files by chance.
const SHORTEST_CODE: usize = 8;

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| listed_after(passage, at)).flatten().collect()
}

fn listed_after(passage: &Passage, at: usize) -> Option<Vec<Statement>> {
    let sentence = passage.sentence;
    let relation = match sentence.word(at) {
        "exports" | "re-exports" => Relation::ExportedFrom,
        "imports" => Relation::ImportedIn,
        "defines" | "declares" => Relation::DefinedIn,
        _ => return None,
    };
    let before = sentence.skip_back(at, &["also", "now", "already", "currently"]);
    let file = match before {
        Some(before) if sentence.path(before).is_some() => sentence.path(before)?.clone(),
        Some(before) if !sentence.is_any(before, CLAUSE_STARTS) => return None,
        // In "`open` takes a lock and imports `fs`", the verb may be that of the symbol.
        _ if (0..at).skip(1).any(|earlier| sentence.path(earlier).is_some()) => return None,
        _ => passage.opening_file()?,
    };
    if !is_source(&file.path) || file.lines.is_some() {
        return None;
    }
    let list = list_from(passage, sentence.skip(at + 1, &[SORTS, &[":"]].concat()));
    let wording = passage.wording_of_clause(at);
    let mut statements = Vec::new();
    for listed in list.names {
        // The usual reading of a code span takes in its lines and the files that are named after it.
        let tie = tie_of(passage.site(listed.at))
            .filter(|tie| tie.attribution == Attribution::Explicit && sentence.is_code(listed.at));
        // In "`a.ts` imports `open` from `db.ts`", that reading is about the later file, and both are made.
        let is_of_later_file = relation == Relation::ImportedIn
            && tie.is_some_and(|tie| {
                tie.place > listed.at && sentence.path(tie.place).is_some_and(|path| path.lines.is_none())
            });
        let has_own_reading = tie.is_some() && !is_of_later_file;
        if has_own_reading {
            continue;
        }
        // A word in capitals, such as "API", is as often no name.
        let is_acronym = !sentence.is_code(listed.at)
            && listed.name.value.is_constant()
            && !listed.name.value.name.contains('_');
        let is_outright = listed.is_surely_code && !is_acronym;
        if !is_outright && !wording.is_asserted() {
            continue;
        }
        let span = listed.name.span;
        let subject = Spanned { value: Subject::Symbol(listed.name.value), span: span.clone() };
        let claim = claim_of(subject, relation, Place::of(file.clone()));
        // A task lists what the file is to have.
        let wording = if is_outright && wording != Wording::WorkItem { wording } else { Wording::Implied };
        let statement = passage.statement(&[listed.at], wording, Assertion::Content(claim));
        let mentions = if is_of_later_file { Vec::new() } else { vec![span.start] };
        statements.push(Statement { mentions, span, ..statement });
    }
    Some(statements)
}

fn claim_of(subject: Spanned<Subject>, relation: Relation, place: Place) -> ContentClaim {
    let place = Place { naming: Naming::Context, ..place };
    ContentClaim { subject, relation, place, attribution: Attribution::Explicit, rivals: Vec::new() }
}

/// Code and names that only stand in an item or a row about a file. They count if no other reading has an outcome.
pub(super) fn implied(passage: &Passage) -> Vec<Statement> {
    let Some(file) = passage.opening_file().filter(|file| is_source(&file.path)) else { return Vec::new() };
    let mut statements = Vec::new();
    for (at, token) in passage.sentence.tokens.iter().enumerate() {
        let value = match &token.mention {
            Mention::Snippet if token.text.len() >= SHORTEST_CODE => Subject::Code(token.text.to_string()),
            Mention::Symbol(symbol) if token.form == Form::Code || symbol.is_distinctive() => {
                Subject::Symbol(symbol.clone())
            }
            Mention::None
                if token.form == Form::Word && is_name(&token.text) && has_several_words(&token.text) =>
            {
                Subject::Symbol(Symbol::named(&token.text).into())
            }
            _ => continue,
        };
        if passage.wording(at).is_asserted() {
            let place = Place { lines: None, ..Place::of(file.clone()) };
            let claim = claim_of(Spanned { value, span: token.span.clone() }, Relation::OccursIn, place);
            statements.push(passage.statement(&[at], Wording::Implied, Assertion::Content(claim)));
        }
    }
    statements
}
