//! How many tests there are: "`a_test.go` has 7 tests", "the 7 tests in `a_test.go`", "`a_test.go` (7 tests)".

use super::{claim_at, entity_at, statement_of};
use crate::claims::extract::Passage;
use crate::claims::extract::quantity::quantity_at;
use crate::claims::mention::Mention;
use crate::claims::statement::{Entity, Predicate, Spanned, Statement};

const HAVING: &[&str] = &["has", "have", "contains", "holds", "defines", "with"];
const BETWEEN: &[&str] = &[
    "(", ":", "-", "—", "–", "--", "|", ",", "file", "class", "suite", "module", "now", "currently",
    "already", "only", "a", "total", "of", "exactly", "which",
];
const ADJECTIVES: &[&str] = &["unit", "integration", "e2e", "passing", "existing", "total"];
/// After one of these, the tests are only some of the file's.
const NARROWING: &[&str] = &[
    "for", "that", "which", "added", "updated", "removed", "changed", "failed", "fail", "failing", "skipped",
    "to", "on", "of", "use", "using", "+", "plus", "per", "each", "more",
];

pub(super) fn statement_at(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let Mention::Number(number) = sentence.mention(at) else { return None };
    let noun = sentence.skip(at + 1, ADJECTIVES);
    let end = match (sentence.word(noun), sentence.word(noun + 1)) {
        ("test", "cases" | "functions" | "methods") => noun + 2,
        ("tests" | "specs", _) => noun + 1,
        ("test", next) if number.low == 1.0 && !next.starts_with(char::is_alphabetic) => noun + 1,
        _ => return None,
    };
    let (count, start) = quantity_at(sentence, at, *number);
    let before = sentence.skip_back(start, &[HAVING, BETWEEN].concat());
    let (subject, is_total) = if sentence.word(end) == "in" && sentence.is_named(end + 1) {
        let is_definite = matches!(sentence.word_before(start, 1), "the" | "all" | "are");
        let goes_on = sentence.is_any(end + 2, NARROWING);
        (entity_at(sentence, end + 1)?, is_definite && !goes_on)
    } else if let Some(before) = before.filter(|&before| sentence.is_named(before)) {
        // "Added to `a_test.go` (3 tests)" counts the new ones.
        let opens_passage = sentence.skip_back(before, &["the"]).is_none();
        let is_total = sentence.has_any_in(before..start, HAVING) || opens_passage;
        (entity_at(sentence, before)?, is_total && !sentence.has_lines(before))
    } else {
        let file = passage.opening_file()?;
        let is_total = before.is_none() && !sentence.word(end).starts_with(char::is_alphabetic);
        (Spanned { span: file.span.clone(), value: Entity::File(file) }, is_total)
    };
    let is_of_change = passage
        .site(at)
        .labels()
        .take(2)
        .any(|label| label.has_any(&["modified", "changed", "changes", "added", "updated"]));
    let is_outright = is_total
        && !is_of_change
        && !sentence.is_any(end, NARROWING)
        && !sentence.has_any_in(at..noun, &["passing"]);
    let claim = claim_at(passage, at, subject, Predicate::HasTests(count));
    statement_of(passage, at, claim, passage.wording_of_clause(at), is_outright)
}
