//! How many tests are said to pass, where the number does not stand before "tests".

use std::ops::Range;

use super::subjects::{
    Subject, TEST_NOUNS, VERBS, is_exact_count, narrow, scope_before_count, subjects_before,
};
use super::successes::{PASSES, has_object};
use crate::session::answer::Sentence;
use crate::session::history::checks_named_by;
use crate::session::statement::{Check, Success};

/// The number of "tests pass (31)", "tests passed: 31/31" or "passes, 31 tests". `positions` grows to include it.
pub(super) fn count_after(sentence: &Sentence, verb: usize, positions: &mut Range<usize>) -> Option<u64> {
    const BETWEEN: &[&str] = &[
        "(", ")", ":", "—", "→", ",", "/", "with", "all", "now", "✓", "cleanly", "successfully", "from",
        "via",
    ];
    let mut at = verb + 1;
    // As in "(`npm test`: 50 files, 251 tests)".
    loop {
        let counts_other_things =
            sentence.number(at).is_some() && sentence.is_any(at + 1, &["files", "suites", "packages"]);
        if counts_other_things {
            at += 2;
        } else if sentence.is_any(at, BETWEEN) || sentence.code(at).is_some() {
            at += 1;
        } else {
            break;
        }
    }
    let count = sentence.number(at)?;
    let is_fraction = sentence.tokens[at].denominator().is_some();
    let has_noun = sentence.is_any(at + 1, &["tests", "total", "specs", "examples"]);
    // What has a verb of its own is found as a claim of its own.
    let stands_alone = sentence.is_boundary(at + 1) && (is_fraction || sentence.word(at + 1) == ")");
    if count == 0
        || !(stands_alone
            || (has_noun && !sentence.is_any(at + 2, &["added", "skipped", "failed", "ignored"])))
    {
        return None;
    }
    positions.end = at + 1 + usize::from(has_noun);
    Some(count)
}

/// A count that is given for a command, if that runs tests.
pub(super) fn of_command(command: &str, count: u64) -> Option<Success> {
    if !checks_named_by(command).contains(&Check::Tests) {
        return None;
    }
    Some(Success { count: Some(count), command: Some(command.to_owned()), ..Success::of(Check::Tests) })
}

/// "31 passed", "Tests: 31/31 passing", "`31 passed, 2 skipped`", "31 passing tests".
pub(super) fn said_of_a_number(sentence: &Sentence, at: usize) -> Option<Vec<(Subject, Range<usize>)>> {
    let (count, end) =
        count_with_verb(sentence, at).or_else(|| Some((count_in_code(sentence.code(at)?)?, at + 1)))?;
    // "Was 812 passing", "from 28 to 31 passing".
    let is_superseded = sentence.word(end) == "→"
        || (sentence.word(end), sentence.word(end + 1)) == ("—", ">")
        || sentence.is_any(end, &["before"]);
    let is_exact = sentence.code(at).is_some() || is_exact_count(sentence, at);
    if count == 0
        || is_superseded
        || !is_exact
        || sentence.has_any_before(at, 2, &["was", "were", "from", "had"])
    {
        return None;
    }
    let mut success = Success { count: Some(count), ..Success::of(Check::Tests) };
    success.is_about_all = sentence.previous(at) == "all";
    const LEAD_INS: &[&str] = &[
        ":", "—", "→", "(", "✓", ",", "all", "now", "with", "is", "at", "pass", "passes", "passed", "green",
        "=", ">", "gives", "successfully", "succeeded",
    ];
    let label_end = sentence.skip_back(at, LEAD_INS);
    let mut start = at;
    match subjects_before(sentence, label_end).pop() {
        Some((Subject::Command(command), positions)) => {
            (success, start) = (of_command(&command, count)?, positions.start);
        }
        Some((Subject::Check(named), positions)) if named.check == Check::Tests => {
            success.scope = named.scope;
            success.is_about_all |= named.is_about_all;
            start = positions.start;
        }
        // Packages and checks pass too, so a bare number needs a sign that it is of tests.
        _ if !is_about_tests(sentence, at) => return None,
        _ if matches!(sentence.word(label_end), ":" | "—" | "(") && !is_result_label(sentence, label_end) =>
        {
            narrow(sentence, label_end.saturating_sub(3)..label_end, &mut success);
        }
        _ => {}
    }
    success.scope.extend(scope_before_count(sentence, at));
    Some(vec![(Subject::Check(success), start..end)])
}

fn is_result_label(sentence: &Sentence, end: usize) -> bool {
    ["result", "results", "verification", "validation", "total", "summary", "status"]
        .contains(&sentence.previous(end))
}

/// The number at a position, and the end of "31 of 31 now pass".
fn count_with_verb(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    let count = sentence.number(at)?;
    if sentence.previous(at) == "of" || sentence.previous(at) == "#" {
        return None;
    }
    let mut verb = sentence.skip(at + 1, &["out", "of"]);
    if verb > at + 1 {
        verb += 1;
    }
    verb = sentence.skip(verb, &["now", "still", "are", "all"]);
    let has_noun = sentence.word(verb) == "passing" && sentence.is_any(verb + 1, TEST_NOUNS);
    // "Full suite: 31/31" needs no verb.
    let is_after_tests =
        matches!(sentence.previous(at), ":" | "(" | "—") && sentence.is_any(at.wrapping_sub(2), TEST_NOUNS);
    if is_after_tests && sentence.tokens[at].denominator() == Some(count) && sentence.is_boundary(at + 1) {
        return Some((count, at + 1));
    }
    // "31/31 parser tests" says that they pass, with no verb.
    if sentence.tokens[at].denominator() == Some(count)
        && let Some(noun) = (at + 1..at + 3).find(|&noun| sentence.word(noun) == "tests")
        && (sentence.is_boundary(noun + 1) || sentence.word(noun + 1) == "and")
        && !VERBS.contains(&sentence.previous(at))
    {
        return Some((count, noun + 1));
    }
    // "31 tests, 80 assertions, 0 failures", as many runners put it.
    if sentence.is_any(at + 1, &["tests", "runs", "examples", "specs"]) && sentence.word(at + 2) == "," {
        let zero = if sentence.word(at + 4) == "assertions" { at + 6 } else { at + 3 };
        if sentence.is_any(zero, &["0", "no", "zero"])
            && sentence.is_any(zero + 1, &["failures", "failed", "failing"])
        {
            return Some((count, zero + 2));
        }
    }
    // "3 passes" is a noun.
    if !sentence.is_any(verb, PASSES)
        || sentence.word(verb) == "passes"
        || (has_object(sentence, verb) && !has_noun)
    {
        return None;
    }
    Some((count, verb + 1 + usize::from(has_noun)))
}

/// The 31 of `31 passed` or `6 files / 31 tests passed`.
fn count_in_code(code: &str) -> Option<u64> {
    let words = Vec::from_iter(code.split([' ', ',', ';']).filter(|word| *word != "tests"));
    let pair = words.windows(2).rfind(|pair| PASSES.contains(&pair[1]))?;
    pair[0].parse().ok()
}

fn is_about_tests(sentence: &Sentence, at: usize) -> bool {
    const SIGNS: &[&str] = &[
        "tests", "test", "suite", "specs", "pytest", "jest", "vitest", "skipped", "failed", "fail",
        "failures",
    ];
    let opens_the_answer =
        sentence.labels.is_empty() && !sentence.is_in_list && sentence.skip(0, &["all"]) == at;
    sentence.has_any(0..sentence.len(), SIGNS)
        || sentence.is_under(SIGNS)
        || sentence.code(at).is_some()
        || opens_the_answer
}
