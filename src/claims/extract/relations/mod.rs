//! What is said of how code is declared and how it stands to other code: "`open()` calls `lock()`".
//!
//! These statements add to the others. A sentence that relates two names also says that both are there.

mod declarations;
mod members;
mod test_counts;
mod usage;
mod verbs;

use std::rc::Rc;

use super::Passage;
use super::name_lists::SORTS;
use crate::claims::document::Sentence;
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{
    Assertion, Entity, Place, Predicate, RelationClaim, Spanned, Statement, Wording,
};
use crate::util::identifier::{has_several_words, is_name};

const ADVERBS: &[&str] = &[
    "also", "already", "currently", "now", "still", "then", "first", "directly", "always", "just", "simply",
    "internally", "correctly", "itself", "which", "that",
];
/// Of the symbols around a parameter or a field, no more than these are tried as its owner.
const MAX_POSSIBLE_OWNERS: usize = 6;

/// The subject of a clause, and the position of its verb.
struct Clause {
    subject: Spanned<Entity>,
    subject_at: usize,
    /// The position of the file in "`open` in `db.ts` calls".
    file_at: Option<usize>,
    verb: usize,
}

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let mut statements = Vec::new();
    for at in 0..passage.sentence.len() {
        if let Some(clause) = clause_at(passage, at) {
            let said = [verbs::said_in, members::said_in, declarations::said_in, usage::said_in];
            statements.extend(said.iter().flat_map(|said_in| said_in(passage, &clause)));
        }
        statements.extend(verbs::in_class_head(passage, at));
        statements.extend(usage::before_name(passage, at));
        statements.extend(members::before_their_type(passage, at));
        statements.extend(declarations::default_at(passage, at));
        statements.extend(test_counts::statement_at(passage, at));
    }
    statements.extend(members::of_enum_in_file(passage));
    statements.extend(members::in_item(passage));
    statements.extend(declarations::in_row_or_item(passage));
    statements
}

fn entity_at(sentence: &Sentence, at: usize) -> Option<Spanned<Entity>> {
    let value = match sentence.mention(at) {
        Mention::Symbol(symbol) => Entity::Symbol(symbol.clone()),
        Mention::Path(path) => match &path.symbol {
            Some(symbol) => Entity::Symbol(Rc::new(symbol.clone())),
            None => Entity::File(path.clone()),
        },
        // Outside code marks, a name such as "JobQueue" is taken for one only by what is said of it.
        Mention::None if sentence.is_any(at + 1, &["extends", "implements"]) => {
            let word = &sentence.tokens[at].text;
            if !is_name(word) || !has_several_words(word) {
                return None;
            }
            Entity::Symbol(Rc::new(Symbol::named(word)))
        }
        _ => return None,
    };
    Some(Spanned { value, span: sentence.tokens[at].span.clone() })
}

fn clause_at(passage: &Passage, at: usize) -> Option<Clause> {
    let sentence = passage.sentence;
    let subject = entity_at(sentence, at)?;
    let mut verb = sentence.skip(at + 1, SORTS);
    // "The `mode` parameter of `open()` is".
    if verb > at + 1 && sentence.word(verb) == "of" && sentence.is_code(verb + 1) {
        verb += 2;
    }
    let mut file_at = None;
    // A place may come between the two, and so may a second one, as in "in `db.ts` (line 4)".
    while sentence.is_any(verb, &["in", "(", "at", "from"])
        && (sentence.path(verb + 1).is_some() || sentence.has_lines(verb + 1))
    {
        if sentence.path(verb + 1).is_some() {
            file_at = Some(verb + 1);
        }
        verb = sentence.skip(verb + 2, &[")"]);
    }
    if sentence.says(verb, ", which") {
        verb += 1;
    }
    let is_relative_clause = sentence.is_any(verb, &["which", "that"]);
    // In "the loop in `open` calls `lock`", the verb is not that of `open`.
    let is_object = matches!(
        sentence.word_skipping_back(at, &["the"]),
        "in" | "of" | "on" | "to" | "for" | "with" | "from" | "by" | "via" | "inside" | "without"
    );
    if is_object && !is_relative_clause {
        return None;
    }
    Some(Clause { subject, subject_at: at, file_at, verb: sentence.skip(verb, ADVERBS) })
}

impl Clause {
    fn symbol(&self) -> Option<&Rc<Symbol>> {
        match &self.subject.value {
            Entity::Symbol(symbol) => Some(symbol),
            Entity::File(_) => None,
        }
    }

    /// `is_outright` is false if the same words may well say something else.
    fn statement(&self, passage: &Passage, predicate: Predicate, is_outright: bool) -> Option<Statement> {
        // In "`open` takes `lock` and then calls", the name before the verb is the object of an earlier one.
        let previous = passage.sentence.word_skipping_back(self.subject_at, &[SORTS, &["the"]].concat());
        let may_be_object = previous.len() > 4 && (previous.ends_with('s') || previous.ends_with("ing"));
        self.statement_of(passage, self.claim(passage, predicate), is_outright && !may_be_object)
    }

    fn claim(&self, passage: &Passage, predicate: Predicate) -> RelationClaim {
        let mut claim = claim_at(passage, self.subject_at, self.subject.clone(), predicate);
        if let Some(file) = passage.sentence.path(self.file_at.unwrap_or(self.subject_at)) {
            claim.place = Place::of(file.clone());
        }
        claim
    }

    fn statement_of(&self, passage: &Passage, claim: RelationClaim, is_outright: bool) -> Option<Statement> {
        let wording = match passage.wording(self.subject_at) {
            wording if wording.is_asserted() => passage.wording_of_clause(self.subject_at),
            _ => return None,
        };
        statement_of(passage, self.subject_at, claim, wording, is_outright)
    }
}

/// The claim that is made at a position of the sentence. Its subject may be named before the sentence.
fn claim_at(passage: &Passage, at: usize, subject: Spanned<Entity>, predicate: Predicate) -> RelationClaim {
    let around = [Some(passage.sentence), passage.earlier.first(), passage.lead_in, passage.heading];
    let mut possible_owners = Vec::new();
    for token in around.into_iter().flatten().flat_map(|sentence| &sentence.tokens) {
        if let Mention::Symbol(symbol) = &token.mention
            && token.span != subject.span
        {
            possible_owners.push(symbol.clone());
        }
    }
    possible_owners.extend(passage.heading.and_then(members::type_in_heading).map(|name| name.value));
    possible_owners.truncate(MAX_POSSIBLE_OWNERS);
    RelationClaim {
        subject,
        predicate,
        place: passage.context.place_at(passage.site(at), None),
        possible_owners,
        listed_with: Vec::new(),
    }
}

/// None for what is not asserted, since the statements about the names themselves already list that.
fn statement_of(
    passage: &Passage,
    at: usize,
    claim: RelationClaim,
    wording: Wording,
    is_outright: bool,
) -> Option<Statement> {
    if !wording.is_asserted() {
        return None;
    }
    let (subject, said) = (claim.subject.span.clone(), claim.predicate.span().cloned());
    let sentence = passage.sentence.span();
    let span = match said {
        Some(said) if sentence.contains(&subject.start) && sentence.contains(&said.start) => {
            subject.start.min(said.start)..subject.end.max(said.end)
        }
        Some(said) => said,
        None => subject,
    };
    // If the value of a constant has been checked, its default need not be.
    let mentions = match &claim.predicate {
        Predicate::HasDefault(value) => vec![value.span.start],
        _ => Vec::new(),
    };
    let wording = if is_outright { wording } else { Wording::Implied };
    Some(Statement { span, mentions, ..passage.statement(&[at], wording, Assertion::Relation(claim)) })
}
