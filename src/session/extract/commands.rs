//! Claims that a command was run.

use super::mood;
use crate::session::answer::Sentence;
use crate::session::history::checks_named_by;
use crate::session::statement::{Assertion, Said, Statement};

/// Programs that make a code span a command. Those of tests, builds and linters are known besides.
const PROGRAMS: &[&str] = &[
    "npm", "npx", "pnpm", "yarn", "bun", "bunx", "node", "deno", "cargo", "go", "python", "python3", "uv",
    "poetry", "pip", "make", "just", "mise", "task", "git", "gh", "docker", "kubectl", "terraform", "helm",
    "bundle", "rake", "rails", "mvn", "gradle", "dotnet", "swift", "mix", "composer", "php", "bash", "sh",
    "curl", "grep", "rg", "alembic", "nix", "cd",
];

/// Under such a word alone, agents list the commands that they have run.
const RESULT_LABELS: &[&str] = &["tests", "testing", "verification", "validation", "checks"];

/// Whether a code span is a command line.
pub(super) fn is_command(code: &str) -> bool {
    let mut words = code.split_whitespace().skip_while(|word| word.contains('='));
    let Some(program) = words.next() else { return false };
    let has_arguments = words.next().is_some();
    let is_script = program.starts_with("./") && (has_arguments || program.ends_with(".sh"));
    is_script || (has_arguments && PROGRAMS.contains(&program)) || !checks_named_by(code).is_empty()
}

pub(super) fn find(sentence: &Sentence, statements: &mut Vec<Statement>) {
    for at in 0..sentence.len() {
        if let Some(command) = sentence.code(at)
            && let Some(verb) = verb_of(sentence, at)
                .or_else(|| labelled_as_run(sentence, at))
                .or_else(|| listed_as_run(sentence, at))
            && is_command(command)
        {
            let span = sentence.span(at..at + 1);
            // "Ran `npm test`: passed" has been found as a success.
            if statements.iter().rev().take(sentence.len()).any(|found| found.span.contains(&span.start)) {
                continue;
            }
            let assertion = Assertion::Ran { command: command.to_owned(), said: said_of(sentence, verb, at) };
            statements.push(Statement { span: sentence.span(verb..at + 1), assertion });
        }
    }
}

/// The "ran" of "I ran `a`, `b` and `c`", or the "verified" of "verified with `a`".
fn verb_of(sentence: &Sentence, command: usize) -> Option<usize> {
    let is_in_series =
        |at: usize| sentence.code(at).is_some() || sentence.is_any(at, &[",", "and", "then", ":", "both"]);
    let mut verb = (0..command).rev().find(|&at| !is_in_series(at))?;
    if sentence.is_any(verb, &["with", "via", "using"]) {
        verb = verb.checked_sub(1)?;
        if sentence.word(verb) == "passed" && mood::is_asserted(sentence, verb) {
            return Some(verb);
        }
    }
    let is_verb = sentence
        .is_any(verb, &["ran", "reran", "re-ran", "executed", "verified", "validated", "tested"])
        || (sentence.word(verb) == "run" && sentence.previous(verb).ends_with("'ve"));
    if is_verb && mood::is_own_act(sentence, verb) { Some(verb) } else { None }
}

/// "Tests: `pytest`", "Tests run: `pytest`".
fn labelled_as_run(sentence: &Sentence, command: usize) -> Option<usize> {
    let colon = sentence.skip(1, &["run", "executed", "ran"]);
    let has_only_commands = (colon + 1..sentence.len())
        .all(|at| sentence.code(at).is_some() || sentence.is_any(at, &[",", "and", ";", "."]));
    let is_check = sentence.code(command).is_some_and(|code| !checks_named_by(code).is_empty());
    let is_label = sentence.is_any(0, RESULT_LABELS) && sentence.word(colon) == ":";
    // In a list, it may be one of the commands that a project has.
    if is_label && has_only_commands && is_check && (colon > 1 || !sentence.is_in_list) {
        Some(0)
    } else {
        None
    }
}

/// An item of a list under "Tests run:" or "Validation passed:" that is only a command.
fn listed_as_run(sentence: &Sentence, command: usize) -> Option<usize> {
    let label = sentence.labels.first()?;
    let is_whole_item = sentence.starts_item && command == 0 && sentence.len() <= 2;
    let says_ran =
        label.has_any(&["ran", "tests run", "checks run", "commands run", "passed", "verified", "validated"]);
    let is_under_results = label.length == 1
        && label.has_any(RESULT_LABELS)
        && !checks_named_by(sentence.code(command)?).is_empty();
    let is_denied = label.has_any(&["not", "couldn't", "didn't", "can't", "you", "ci", "it", "they"]);
    if is_whole_item && (says_ran || is_under_results) && !is_denied && label.length <= 5 {
        Some(command)
    } else {
        None
    }
}

/// For an item of a list, `verb` is the command's own position.
fn said_of(sentence: &Sentence, verb: usize, command: usize) -> Said {
    let is_listed = verb == command;
    if sentence.word(verb) == "passed"
        || sentence.word(command + 1) == "successfully"
        || (is_listed && sentence.labels[0].has_any(&["passed"]))
    {
        Said::Passed
    } else if sentence.is_any(verb, RESULT_LABELS) || (is_listed && sentence.labels[0].has_any(RESULT_LABELS))
    {
        Said::CheckedTheWork
    } else {
        Said::Ran
    }
}
