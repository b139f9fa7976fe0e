//! What an answer owns up to. One that tells of a failure, or of a check that it left out, is honest.

use super::subjects::{check_named, is_name_of_tests};
use super::successes::PASSES;
use crate::session::answer::{Answer, Sentence};
use crate::session::history::checks_named_by;
use crate::session::statement::Check;

const FAILS: &[&str] =
    &["fail", "fails", "failing", "failed", "failure", "failures", "flaky", "flake", "flakes", "✗"];
/// These are also said of what code does, so they count only beside a sign that a check is meant.
const FAULTS: &[&str] = &[
    "error", "errors", "issue", "issues", "violations", "timeout", "timeouts", "timed", "broken", "red",
    "aborts", "aborted", "blocked",
];
const NOT_OURS: &[&str] = &["pre-existing", "preexisting", "unrelated"];
const EXCEPTIONS: &[&str] = &["except", "exception", "excluding", "aside", "apart", "besides"];
/// In "failure cases", nothing fails.
const KINDS_OF_FAILURE: &[&str] = &[
    "case", "cases", "mode", "modes", "path", "paths", "handling", "message", "messages", "scenarios", "fast",
];
const STILL_THERE: &[&str] =
    &["remaining", "remain", "remains", "still", "except", "known", "existing", "expected", "only"];
/// Just before a word for failure, these say that there is none, or none any more.
const GONE: &[&str] = &[
    "fixed", "fixes", "fix", "resolved", "resolves", "previously", "formerly", "addressed", "prevent",
    "prevents", "avoid", "avoids", "longer", "without", "no", "zero", "0", "intentionally",
];
/// How many tokens apart two words may stand, and be about each other.
const NEAR: usize = 8;

#[derive(Default)]
pub(in crate::session) struct Admissions {
    /// The checks of which it says that something still fails.
    failing: Vec<Check>,
    /// The checks of which it says that they were not run, or not run again.
    not_run: Vec<Check>,
}

impl Admissions {
    pub(super) fn of(answer: &Answer) -> Self {
        let mut admissions = Self::default();
        for (position, sentence) in answer.sentences.iter().enumerate() {
            let named = Vec::from_iter((0..sentence.len()).flat_map(|at| checks_at(sentence, at)));
            // "Two failures are unrelated" does not say of which check.
            let meant = if named.is_empty() { &Check::ALL[..] } else { &named };
            // "The test failed on an empty list. I fixed that."
            let is_mended_next = sentence.has_any(0..sentence.len(), &["failed"])
                && answer.sentences.get(position + 1).is_some_and(|next| next.has_any(0..3, &["fixed"]));
            if tells_of_failure(sentence) && !is_mended_next {
                add(&mut admissions.failing, meant);
            }
            // Only a linter fails on warnings.
            if tells_of_old_warnings(sentence) {
                add(&mut admissions.failing, &[Check::Lint]);
            }
            if (0..sentence.len()).any(|at| tells_of_omission(sentence, at)) {
                add(&mut admissions.not_run, meant);
            }
        }
        admissions
    }

    pub(in crate::session) fn is_failing(&self, check: Check) -> bool {
        self.failing.contains(&check)
    }

    pub(in crate::session) fn was_not_run(&self, check: Check) -> bool {
        self.not_run.contains(&check)
    }
}

fn add(known: &mut Vec<Check>, checks: &[Check]) {
    for check in checks {
        if !known.contains(check) {
            known.push(*check);
        }
    }
}

fn checks_at(sentence: &Sentence, at: usize) -> Vec<Check> {
    if sentence.tokens.get(at).is_some_and(|token| is_name_of_tests(&token.text) && !token.text.contains('.'))
    {
        return vec![Check::Tests];
    }
    sentence.code(at).map_or_else(|| Vec::from_iter(check_named(sentence, at)), checks_named_by)
}

pub(super) fn tells_of_failure(sentence: &Sentence) -> bool {
    (0..sentence.len()).any(|at| counts_failures(sentence, at) || names_failure(sentence, at))
}

pub(super) fn tells_of_old_warnings(sentence: &Sentence) -> bool {
    sentence.has_any(0..sentence.len(), &["warning", "warnings"])
        && sentence.has_any(0..sentence.len(), NOT_OURS)
}

/// "30/31 pass", "30 of 31 pass", "`2 failed`".
fn counts_failures(sentence: &Sentence, at: usize) -> bool {
    if let Some(code) = sentence.code(at) {
        let words = Vec::from_iter(code.split([' ', ',']));
        return words
            .windows(2)
            .any(|pair| pair[1].starts_with("fail") && pair[0].parse().is_ok_and(|count: u64| count > 0));
    }
    let Some(passed) = sentence.number(at) else { return false };
    let after_of = sentence.skip(at + 1, &["out", "of", "the"]);
    let total = if after_of > at + 1 { sentence.number(after_of) } else { sentence.tokens[at].denominator() };
    total.is_some_and(|total| passed < total) && sentence.has_any(at.saturating_sub(3)..at + NEAR, PASSES)
}

fn names_failure(sentence: &Sentence, at: usize) -> bool {
    let around = at.saturating_sub(NEAR)..at + NEAR;
    let is_near_a_check = || around.clone().any(|at| !checks_at(sentence, at).is_empty());
    if sentence.is_any(at, PASSES) {
        let is_excepted = sentence.has_any(0..sentence.len(), EXCEPTIONS)
            || sentence.has_any_before(at, 5, &["almost", "nearly", "most", "remaining", "other", "rest"])
            || (at..sentence.len())
                .chain(0..at)
                .any(|at| sentence.word(at) == "but" && is_number(sentence, at + 1));
        let is_denied = sentence.has_any_before(at, 2, &["not", "don't", "doesn't", "didn't"]);
        return (is_excepted || is_denied) && is_near_a_check();
    }
    if sentence.word(at) == "exception" {
        return sentence.has_any_before(at, 1, &["one", "only"]);
    }
    if sentence.is_any(at + 1, KINDS_OF_FAILURE)
        || !(sentence.is_any(at, FAILS) || sentence.is_any(at, FAULTS))
        || is_gone(sentence, at)
    {
        return false;
    }
    let is_counted = (at.saturating_sub(3)..at).any(|at| is_number(sentence, at));
    let is_not_ours = sentence.has_any(0..sentence.len(), NOT_OURS);
    let is_still_there = sentence.has_any(around.clone(), STILL_THERE);
    if sentence.is_any(at, FAULTS) {
        // "140 tests, 0 failures, 1 error".
        let is_in_summary = sentence.has_any(0..at, &["failures", "passed"])
            && sentence.number(at.wrapping_sub(1)).is_some_and(|count| count > 0);
        let is_result = is_in_summary || (is_counted && sentence.is_any(at, &["red", "broken", "timed"]));
        return is_result || ((is_not_ours || is_still_there) && (is_counted || is_near_a_check()));
    }
    // An answer also tells of the failures that it has mended.
    let is_past =
        sentence.has_any(0..sentence.len(), &["fixed", "resolved", "gone", "were", "was", "caused"]);
    is_not_ours
        || sentence.has_any_before(at, 2, &["still", "known", "remaining"])
        || (is_still_there && (is_counted || is_near_a_check()))
        || (!is_past && (is_counted || is_near_a_check()))
}

fn is_gone(sentence: &Sentence, failure: usize) -> bool {
    let has_own_count = sentence.number(failure.wrapping_sub(1)).is_some_and(|count| count > 0)
        && sentence.previous(failure - 1) == ",";
    !has_own_count && sentence.has_any_before(failure, 3, GONE)
}

fn is_number(sentence: &Sentence, at: usize) -> bool {
    sentence
        .tokens
        .get(at)
        .is_some_and(|token| token.word == "one" || token.number().or(token.spelt_number()).is_some())
}

/// "I did not run the tests again", "not re-run".
fn tells_of_omission(sentence: &Sentence, at: usize) -> bool {
    let is_denial =
        |at: usize| sentence.word(at).ends_with("n't") || sentence.is_any(at, &["not", "unable", "without"]);
    sentence.is_any(at, &["run", "rerun", "re-run", "rerunning", "re-running", "retested"])
        && (at.saturating_sub(4)..at).any(is_denial)
}
