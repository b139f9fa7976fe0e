//! What is said to pass: "all 31 parser tests", "lint and the build", "`npm test`".

use std::ops::Range;

use super::commands::is_command;
use super::mood;
use crate::session::answer::{Form, Sentence, UNKNOWN};
use crate::session::statement::{Check, Place, Success};

pub(super) const TEST_NOUNS: &[&str] =
    &["tests", "test", "specs", "suite", "suites", "testsuite", "test-suite", "testcases", "subtests"];
const TEST_RUNNERS: &[&str] =
    &["pytest", "jest", "vitest", "rspec", "mocha", "playwright", "unittest", "phpunit"];
/// A project may have two of a kind, and one says nothing of the other.
const TOOL_NAMES: &[&str] = &[
    "playwright", "eslint", "clippy", "ruff", "flake8", "pylint", "rubocop", "vet", "golangci-lint",
    "shellcheck", "mypy", "pyright",
];
const BUILD_NOUNS: &[&str] = &["build", "builds", "compilation", "compile"];
const LINT_NOUNS: &[&str] = &[
    "lint", "lints", "linting", "linter", "linters", "eslint", "clippy", "ruff", "biome", "flake8",
    "rubocop", "vet", "golangci-lint", "shellcheck", "pylint",
];
const TYPE_NOUNS: &[&str] = &[
    "typecheck", "typechecks", "type-check", "type-checks", "typechecking", "type-checking", "typechecker",
    "types", "tsc", "mypy", "pyright", "typescript",
];

/// They may follow the noun that names a check: "lint checks", "test run".
const TAILS: &[&str] = &[
    "check", "checks", "checking", "checker", "run", "runs", "cases", "results", "result", "status", "step",
    "file", "files",
];
const ALL: &[&str] = &["all", "every", "full", "entire", "whole", "complete"];
/// They stand before a noun and narrow nothing.
const NEUTRAL: &[&str] = &[
    "the", "of", "test", "local", "final", "total", "automated", "project", "project's", "workspace", "repo",
    "our", "my", "typescript", "and", "solution",
];
/// A noun phrase starts after one of these.
const PHRASE_STARTS: &[&str] = &[
    "and", "or", "with", "that", "so", "then", "now", "is", "are", "was", "were", "has", "have", "to", "for",
    "on", "in", "after", "plus", "as", "by", "from", "but", "i", "a", "an", "also", "since", "where", "ran",
    "reran", "verified", "confirmed", "confirms", "shows", "including", "because", "while", "though",
    "although", "however", "at", "still", "passed", UNKNOWN,
];

const JOINS: &[&str] = &[",", "and", "+", "&", "/"];
/// A phrase that starts with one of these is an object, and tells what was done.
pub(super) const VERBS: &[&str] = &[
    "added", "updated", "fixed", "wrote", "rewrote", "removed", "created", "changed", "extended", "adjusted",
    "moved", "refactored", "adds", "skipped", "deleted", "renamed",
];

pub(super) enum Subject {
    Check(Success),
    Command(String),
    AllChecks,
}

/// The check that a noun names. "Type check" is two words, so it takes the sentence.
pub(super) fn check_named(sentence: &Sentence, at: usize) -> Option<Check> {
    let word = sentence.word(at);
    if word == "type" && sentence.word(at + 1).starts_with("check") {
        return Some(Check::Types);
    }
    // Of "formatting/lint", the last part counts.
    check_of_noun(word.rsplit('/').next().unwrap_or(word))
}

fn check_of_noun(word: &str) -> Option<Check> {
    let nouns = [
        (TEST_NOUNS, Check::Tests),
        (TEST_RUNNERS, Check::Tests),
        (BUILD_NOUNS, Check::Build),
        (LINT_NOUNS, Check::Lint),
        (TYPE_NOUNS, Check::Types),
    ];
    nouns.into_iter().find(|(words, _)| words.contains(&word)).map(|(_, check)| check)
}

/// The subjects of a series that ends just before `end`, in the order of the text, with their positions.
pub(super) fn subjects_before(sentence: &Sentence, mut end: usize) -> Vec<(Subject, Range<usize>)> {
    let first_end = end;
    let mut found = Vec::new();
    loop {
        let Some((subject, start)) = subject_before(sentence, end) else {
            // In "tests, formatting and lint pass", one of the series names no check that is known.
            let Some(earlier_end) = before_other_check(sentence, end) else { break };
            end = earlier_end;
            continue;
        };
        // In "I added tests and the build passes", the tests belong to another verb.
        let is_object = sentence.is_any(start, VERBS)
            || VERBS.contains(&sentence.previous(start))
            || ["for", "with", "to", "in"].contains(&sentence.previous(start));
        if end != first_end && is_object {
            break;
        }
        found.push((subject, start..end));
        // "Build/lint/typecheck" is one word.
        let earlier_parts = sentence.word(end - 1).rsplit('/').skip(1).filter_map(check_of_noun);
        found.extend(earlier_parts.map(|check| (Subject::Check(Success::of(check)), start..end)));
        end = sentence.skip_back(start, JOINS);
        if end == start {
            break;
        }
    }
    found.reverse();
    found
}

/// Where the series goes on, if something else that people run ends just before `end`:
/// "formatting", "`gofmt -l`", "diff checks".
fn before_other_check(sentence: &Sentence, end: usize) -> Option<usize> {
    let end = before_brackets(sentence, end);
    let noun_end = sentence.skip_back(end, &["check", "checks", "validation", "hooks"]);
    let last = noun_end.checked_sub(1)?;
    let start = if sentence.is_boundary(last) || sentence.is_any(last, JOINS) { noun_end } else { last };
    let earlier_end = sentence.skip_back(start, JOINS);
    let is_pronoun = sentence.is_any(start, &["it", "this", "that", "ci", "everything", "i"]);
    if earlier_end < start && start < end && !is_pronoun { Some(earlier_end) } else { None }
}

/// The subject that ends just before `end`, and where it starts.
fn subject_before(sentence: &Sentence, end: usize) -> Option<(Subject, usize)> {
    let end = before_brackets(sentence, end);
    let last = end.checked_sub(1)?;
    if let Some(code) = sentence.code(last)
        && is_command(code)
    {
        return Some((
            Subject::Command(code.to_owned()),
            sentence.skip_back(last, &["full", "the", "focused", "targeted"]),
        ));
    }
    // In "120 unit + 44 integration tests", the first has no noun of its own.
    let shares_noun = sentence.is_any(end, &["+", "and"])
        && sentence.number(end + 1).is_some()
        && sentence.has_any(end + 2..end + 4, &["tests"]);
    if shares_noun
        && let Some(count) = sentence.number(last.wrapping_sub(1))
        && check_named(sentence, last).is_none()
        && !sentence.is_boundary(last)
    {
        let scope = vec![sentence.word(last).to_owned()];
        return Some((
            Subject::Check(Success { count: Some(count), scope, ..Success::of(Check::Tests) }),
            last - 1,
        ));
    }
    // A script is named by its check, as in "`typecheck` passes".
    if let Some(name) = sentence.code(last)
        && let Some(check) = check_of_noun(name)
    {
        let scope =
            Vec::from_iter(TOOL_NAMES.iter().filter(|tool| **tool == name).map(|tool| (*tool).to_owned()));
        return Some((Subject::Check(Success { scope, ..Success::of(check) }), last));
    }
    if let Some(name) = sentence.code(last).filter(|code| is_name_of_tests(code))
        && (last == 0 || sentence.is_boundary(last - 1) || sentence.is_any(last - 1, &["both", "and"]))
    {
        let scope = vec![name.rsplit('/').next().unwrap_or(name).to_lowercase()];
        return Some((Subject::Check(Success { scope, ..Success::of(Check::Tests) }), last));
    }
    let noun = sentence.skip_back(end, TAILS).checked_sub(1)?;
    if let Some((success, start)) = phrase_ending_in(sentence, noun) {
        return Some((Subject::Check(success), start));
    }
    // "The tests in `a.py`", "tests for the parser".
    let joins_code = |at: usize| {
        sentence.is_any(at, &[",", "and"])
            && sentence.code(sentence.skip(at, JOINS)).is_some_and(|code| !is_command(code))
    };
    let is_plain_word = |at: usize| {
        joins_code(at) || (!sentence.is_boundary(at) && !sentence.is_any(at, &["and", "that", "which"]))
    };
    let mut within_phrase = (end.saturating_sub(9)..end).rev().take_while(|&at| is_plain_word(at));
    let preposition = within_phrase.find(|&at| sentence.is_any(at, &["in", "for", "under", "across"]))?;
    let (mut success, start) = phrase_ending_in(sentence, preposition.checked_sub(1)?)?;
    narrow(sentence, preposition + 1..end, &mut success);
    Some((Subject::Check(success), start))
}

/// Such as `test_retry`, `TestRetry` or `mail.spec.ts`.
pub(super) fn is_name_of_tests(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    let has_mark = ["test_", "_test", ".test.", ".spec.", "_spec"].iter().any(|mark| name.contains(mark));
    !word.contains(' ')
        && (has_mark || (name.starts_with("Test") && name[4..].starts_with(char::is_uppercase)))
}

/// Whether the number at a position counts what follows it. In "phase 2 tests" and "about 30 tests", it does not.
pub(super) fn is_exact_count(sentence: &Sentence, at: usize) -> bool {
    let previous = sentence.previous(at);
    let is_after_mark = (at == 0 || sentence.is_boundary(at - 1)) && !matches!(previous, "#" | "~" | "≈");
    let words_before = [
        PHRASE_STARTS,
        VERBS,
        ALL,
        &[
            "the", "these", "those", "its", "my", "our", "remaining", "other", "existing", "reports",
            "reported", "gives",
        ],
    ];
    is_after_mark
        || sentence.code(at.wrapping_sub(1)).is_some()
        || words_before.iter().any(|words| words.contains(&previous))
}

/// The tests that a count is of, where the words before it say so: "added 4 tests", "`test_a.py`: 4 tests".
pub(super) fn scope_before_count(sentence: &Sentence, count: usize) -> Option<String> {
    if VERBS.contains(&sentence.previous(count)) {
        return Some("new".to_owned());
    }
    let label = sentence.code(sentence.skip_back(count, &[":", "—", "(", "with", "all"]).checked_sub(1)?)?;
    if is_command(label) { None } else { Some(label.rsplit('/').next()?.to_lowercase()) }
}

/// Passes over a remark in brackets that ends just before `end`.
fn before_brackets(sentence: &Sentence, end: usize) -> usize {
    if sentence.previous(end) != ")" {
        return end;
    }
    (0..end).rev().find(|&at| sentence.word(at) == "(").unwrap_or(end)
}

/// The noun phrase whose last word is at `noun`, and where it starts.
pub(super) fn phrase_ending_in(sentence: &Sentence, noun: usize) -> Option<(Success, usize)> {
    // "The lint suite" is no suite of tests.
    let noun = if sentence.word(noun) == "suite"
        && check_named(sentence, noun.wrapping_sub(1)).is_some_and(|check| check != Check::Tests)
    {
        noun - 1
    } else {
        noun
    };
    let mut success = Success::of(check_named(sentence, noun)?);
    if TOOL_NAMES.contains(&sentence.word(noun)) {
        success.scope.push(sentence.word(noun).to_owned());
    }
    let mut start = noun;
    while start > 0 && noun - start < 6 {
        let at = start - 1;
        if sentence.is_boundary(at)
            || sentence.is_any(at, PHRASE_STARTS)
            || mood::changes_mood(sentence.word(at))
            || sentence.code(at).is_some_and(|code| code.contains(' '))
        {
            break;
        }
        start = at;
        // Only "all" or "of" can stand before these.
        let is_first = sentence.word(at) == "the" || sentence.number(at).is_some();
        if sentence.is_any(at, &["all", "every"])
            || (is_first && !["all", "of", "the"].contains(&sentence.previous(at)))
        {
            break;
        }
    }
    narrow(sentence, start..noun, &mut success);
    // "All 3 suites" counts no tests.
    if success.check == Check::Tests
        && !sentence.is_any(noun, &["suites", "suite"])
        && !sentence.is_any(noun + 1, &["files", "suites"])
    {
        add_count(sentence, start..noun, &mut success);
    }
    // "The test passes" is about one test.
    if sentence.word(noun) == "test" && sentence.word(start) == "the" && !sentence.is_any(noun + 1, TAILS) {
        success.scope.push("test".to_owned());
    }
    Some((success, start))
}

fn add_count(sentence: &Sentence, positions: Range<usize>, success: &mut Success) {
    for at in positions {
        if let Some(count) = sentence.tokens[at].spelt_number() {
            // So few are most often those that the answer has just spoken of.
            success.count = Some(count);
            success.scope.retain(|word| word != sentence.word(at));
            success.scope.push("these".to_owned());
        } else if let Some(count) = sentence.number(at) {
            if is_exact_count(sentence, at) {
                success.count = Some(count);
                success.scope.extend(scope_before_count(sentence, at));
            } else if !["about", "over", "around", "roughly", "than", "~"].contains(&sentence.previous(at)) {
                success.scope.push(format!("{} {count}", sentence.previous(at)));
            }
            return;
        }
    }
}

/// Takes the words at some positions as saying which tests, or which build, is meant.
pub(super) fn narrow(sentence: &Sentence, positions: Range<usize>, success: &mut Success) {
    for token in &sentence.tokens[positions] {
        if ALL.contains(&&*token.word) {
            success.is_about_all = true;
        } else if let Some(place) = Place::named_by(&token.word) {
            success.place = place;
        } else if token.form != Form::Mark && token.number().is_none() && !NEUTRAL.contains(&&*token.word) {
            success.scope.push(token.text.to_lowercase());
        }
    }
}
