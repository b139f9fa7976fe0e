//! Where a symbol is used, or that it is not: "is only called from `b.ts`", "has no callers", "is dead code".

use super::{ADVERBS, Clause, claim_at, entity_at, statement_of};
use crate::claims::document::{Sentence, Site};
use crate::claims::extract::Passage;
use crate::claims::mention::Mention;
use crate::claims::statement::{Predicate, Spanned, Statement};

const USED: &[&str] = &["used", "called", "referenced", "imported", "invoked"];
const PLACING: &[&str] = &["in", "from", "by", "within", "inside"];
const ONLY: &[&str] = &["only", "solely", "exclusively"];
const UNUSED: &[&str] = &[
    "is unused",
    "are unused",
    "is dead code",
    "are dead code",
    "is currently unused",
    "is now unused",
    "has no callers",
    "has zero callers",
    "has no call sites",
    "has no usages",
    "has no references",
    "have no callers",
    "is defined but unused",
];
/// These may follow such a phrase and leave it true of the whole project.
const EVERYWHERE: &[&str] = &[
    "anywhere", "at", "all", "in", "the", "this", "codebase", "project", "repo", "repository", "today",
    "anymore",
];

pub(super) fn said_in(passage: &Passage, clause: &Clause) -> Vec<Statement> {
    // "`pool.close()` is never called" is about one object, and not about the method.
    if clause.symbol().is_none_or(|symbol| !symbol.owners.is_empty() && symbol.owning_type().is_none()) {
        return Vec::new();
    }
    let predicate = match end_of_unused(passage.sentence, clause.verb) {
        Some(end) if ends_clause(passage.sentence, passage.sentence.skip(end, EVERYWHERE)) => {
            Some(Predicate::IsUnused)
        }
        Some(_) => None,
        None => only_used_in(passage.sentence, clause.verb),
    };
    // The wording of the subject itself is not asked for, since "unused" and "never" would dismiss it.
    let statement = predicate.and_then(|predicate| {
        let claim = claim_at(passage, clause.subject_at, clause.subject.clone(), predicate);
        statement_of(passage, clause.subject_at, claim, passage.wording_of_clause(clause.subject_at), true)
    });
    Vec::from_iter(statement)
}

/// "Nothing calls `lock()`", "the only caller of `lock()` is `open()`", "only `db.ts` calls `lock()`".
pub(super) fn before_name(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let Mention::Symbol(_) = sentence.mention(at) else { return None };
    let follows = |phrase: &str| {
        at.checked_sub(phrase.split(' ').count()).is_some_and(|start| sentence.says(start, phrase))
    };
    let is_general = ends_clause(sentence, sentence.skip(at + 1, EVERYWHERE));
    let predicate = if is_general
        && ["nothing calls", "nothing uses", "no code calls", "are no callers of"].into_iter().any(follows)
    {
        Predicate::IsUnused
    } else if (follows("only caller of") || follows("only callers of"))
        && sentence.is_any(at + 1, &["is", "are"])
    {
        users_from(sentence, at + 2)?
    } else if is_general && (follows("calls") || follows("uses")) && sentence.word_before(at, 3) == "only" {
        users_from(sentence, at - 2)?
    } else {
        return None;
    };
    let claim = claim_at(passage, at, entity_at(sentence, at)?, predicate);
    statement_of(passage, at, claim, passage.wording_of_clause(at), true)
}

/// The position after the words that say that the subject is not used.
fn end_of_unused(sentence: &Sentence, verb: usize) -> Option<usize> {
    if let Some(phrase) = UNUSED.iter().find(|phrase| sentence.says(verb, phrase)) {
        return Some(verb + phrase.split(' ').count());
    }
    let negation =
        sentence.skip(verb, &["is", "are", "defined", "declared", "exported", "exists", "but", "currently"]);
    let participle = sentence.skip(negation + 1, &["actually", "currently"]);
    // "Is not called" is as often about one path through the code.
    let is_general = sentence.word(negation) == "never"
        || (sentence.is_any(negation, &["not", "isn't"]) && sentence.word(participle + 1) == "anywhere");
    if is_general && sentence.is_any(participle, USED) { Some(participle + 1) } else { None }
}

/// Words that go on, as in "is never called after a time-out", narrow what is said.
fn ends_clause(sentence: &Sentence, at: usize) -> bool {
    at >= sentence.len() || sentence.is_any(at, &[".", ";", ",", "—", "–", "-", "(", ")", "|", "and", "so"])
}

fn only_used_in(sentence: &Sentence, verb: usize) -> Option<Predicate> {
    if !sentence.is_any(verb, &["is", "are"]) {
        return None;
    }
    let participle = sentence.skip(verb + 1, &[ADVERBS, ONLY, &["ever"]].concat());
    let preposition = sentence.skip(participle + 1, ONLY);
    if !sentence.is_any(participle, USED)
        || !sentence.is_any(preposition, PLACING)
        || !sentence.has_any_in(verb..preposition, ONLY)
    {
        return None;
    }
    users_from(sentence, preposition + 1)
}

/// That only the files and the functions which are listed from a position on use the subject.
fn users_from(sentence: &Sentence, start: usize) -> Option<Predicate> {
    let first = sentence.skip(start, &["the"]);
    let first_user = entity_at(sentence, first)?;
    let last = *Site { sentence, at: first }.series().end();
    // In "by `open` and the tests", some users have no name.
    if sentence.is_any(last + 1, &["and", "or"]) || sentence.says(last + 1, ", and") {
        return None;
    }
    let users = (first..=last).filter_map(|at| Some(entity_at(sentence, at)?.value)).collect();
    let span = first_user.span.start..sentence.tokens[last].span.end;
    Some(Predicate::OnlyUsedIn(Spanned { value: users, span }))
}
