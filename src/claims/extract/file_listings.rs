//! The names that are listed for a file: "| `cart.ts` | exports addItem, emptyCart |", "`cart.ts` - Cart, CartLine".

use super::Passage;
use super::attribution::tie_of;
use super::name_lists::{SORTS, list_from};
use crate::claims::reading::Relation;
use crate::claims::statement::{
    Assertion, Attribution, ContentClaim, Naming, Place, Spanned, Statement, Subject, Wording,
};
use crate::code::is_source;

/// After one of these, a verb with no subject of its own says something of the file that the passage opens with.
const CLAUSE_STARTS: &[&str] = &["", ",", ";", ":", "-", "—", "–", "--", "(", "|", "and", "it"];
const DASHES: &[&str] = &["-", "—", "–", "--", ":"];

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| listed_after(passage, at)).flatten().collect()
}

fn listed_after(passage: &Passage, at: usize) -> Option<Vec<Statement>> {
    let sentence = passage.sentence;
    let relation = match sentence.word(at) {
        "exports" | "re-exports" => Relation::ExportedFrom,
        "imports" => Relation::ImportedIn,
        "defines" | "declares" => Relation::DefinedIn,
        word if at == 1 && DASHES.contains(&word) && sentence.path(0).is_some() => Relation::OccursIn,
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
        let has_own_reading = sentence.is_code(listed.at)
            && (relation == Relation::OccursIn
                || tie_of(passage.site(listed.at))
                    .is_some_and(|tie| tie.attribution == Attribution::Explicit));
        if has_own_reading || (relation == Relation::OccursIn && !listed.is_surely_code) {
            continue;
        }
        // A word in capitals, such as "API", is as often no name.
        let is_acronym = !sentence.is_code(listed.at)
            && listed.name.value.is_constant()
            && !listed.name.value.name.contains('_');
        let is_outright = relation != Relation::OccursIn && listed.is_surely_code && !is_acronym;
        if !is_outright && !wording.is_asserted() {
            continue;
        }
        let span = listed.name.span;
        let claim = ContentClaim {
            subject: Spanned { value: Subject::Symbol(listed.name.value), span: span.clone() },
            relation,
            place: Place { naming: Naming::Context, ..Place::of(file.clone()) },
            attribution: Attribution::Explicit,
            rivals: Vec::new(),
        };
        // A task lists what the file is to have.
        let wording = if is_outright && wording != Wording::WorkItem { wording } else { Wording::Implied };
        let statement = passage.statement(&[listed.at], wording, Assertion::Content(claim));
        statements.push(Statement { mentions: vec![span.start], span, ..statement });
    }
    Some(statements)
}
