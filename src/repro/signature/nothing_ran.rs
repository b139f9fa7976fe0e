//! Recognises a command that failed before it ran anything: what it names is missing, or it found no test.

use super::{Ending, Failure};
use crate::runs::{FailedTest, Summary, TestOutput};

/// Starts the assertion of such a command. Records hold this text, so it must not change.
pub(in crate::repro) const NOTHING_RAN: &str = "nothing ran: ";

/// What a shell says, in lower case, as it exits with status 126 or 127.
const SHELL_SIGNS: &[&str] = &["not found", "no such file", "permission denied"];

/// What a line starts with and what else it has, in lower case. Each is a tool's own wording, since a program that
/// did run may also say that something was not found.
const SIGNS: &[(&str, &str)] = &[
    // Test runners
    ("error: file or directory not found", ""),
    ("error: not found:", ""),
    ("", "no tests ran"),
    ("collected 0 items", ""),
    ("error: no tests to run", ""),
    ("", " deselected in "),
    ("", "no tests found"),
    ("", "no test files found"),
    ("", "pytest: error: unrecognized arguments"),
    ("__main__.py: error: unrecognized arguments", ""),
    ("importerror: start directory is not importable", ""),
    ("error: could not find a config file based on provided values", ""),
    ("could not find '", ""),
    ("cannot open file \"", ".php"),
    ("test file \"", "not found"),
    ("error: test file \"", "does not exist"),
    // Interpreters
    ("", ": can't open file '"),
    ("", ": error while finding module specification for "),
    ("", "ruby: no such file or directory --"),
    ("could not open input file: ", ""),
    ("can't open perl script ", ""),
    ("sh: 0: ", "open "),
    ("no file named ", ""),
    ("error: could not find or load main class", ""),
    ("error: unable to access jarfile", ""),
    ("error: file not found: ", ".java"),
    ("error: module not found \"", ""),
    ("node: bad option", ""),
    // Package managers
    ("", "missing script"),
    ("sh: 1: ", ": not found"),
    ("sh: ", ": command not found"),
    ("err_pnpm_recursive_exec_first_fail", "not found"),
    ("npm ", "could not read package.json"),
    ("npm ", "could not determine executable to run"),
    ("npm ", "npx canceled due to missing packages"),
    ("error: no test specified", ""),
    ("", "err_pnpm_no_"),
    ("", "err_pnpm_recursive_run_no_script"),
    ("error command \"", "not found"),
    ("", "couldn't find a script named"),
    ("", "couldn't find a package.json"),
    ("error: script not found", ""),
    ("error: failed to spawn: ", ""),
    ("could not locate gemfile", ""),
    // Build tools
    ("make", "no targets specified and no makefile found"),
    ("make: *** [", "] error 127"),
    ("error: no justfile found", ""),
    ("error: justfile does not contain recipe", ""),
    ("don't know how to build task", ""),
    ("no rakefile found", ""),
    ("error: could not find `cargo.toml`", ""),
    ("error: no such command", ""),
    ("error: no ", " target named "),
    ("error: no library targets found", ""),
    ("error: package id specification", "did not match"),
    ("go: ", "go.mod file not found"),
    ("go: cannot find main module", ""),
    ("go: warning: ", "matched no packages"),
    ("pattern ", "does not contain main module"),
    ("stat ", ": directory not found"),
    ("stat ", ".go: no such file"),
    ("no go files in ", ""),
    ("[error] ", "there is no pom in this directory"),
    ("[error] unknown lifecycle phase", ""),
    ("task '", "not found in root project"),
    ("directory '", "does not contain a gradle build"),
    ("msbuild : error msb1003", ""),
    ("msbuild : error msb1009", ""),
    ("** (mix) could not find a mix.project", ""),
];

pub(super) fn failure(ending: Ending, output: &str, tests: &TestOutput) -> Option<Failure> {
    let has_run_tests = |summary: &Summary| summary.tests.is_some_and(|counts| counts.total() > 0);
    let cause = match &tests.failed_tests[..] {
        [] if tests.summaries.iter().any(has_run_tests) => return None,
        [] => {
            line_with_sign(ending, output).or_else(|| missing_entry(output)).or_else(|| empty_run(tests))?
        }
        [first, ..] if tests.failed_tests.iter().all(is_missing_test) => missing_test_cause(first),
        _ => return None,
    };
    let message = format!("{NOTHING_RAN}{}", cause.trim_matches(['=', ' ']));
    Some(Failure { class: "ENVIRONMENT_ERROR", message, frames: Vec::new() })
}

/// A runner that ends well when it finds no test did not cause the failure.
fn empty_run(tests: &TestOutput) -> Option<&str> {
    let empty = tests.summaries.iter().find(|summary| summary.is_empty && summary.has_failed)?;
    Some(&empty.line)
}

/// Some runners report a test or a file that does not exist as a failed test, with no frame in the project.
fn is_missing_test(test: &FailedTest) -> bool {
    let is_of_runner = |frame: &String| frame.contains("unittest") && frame.contains("loader.py:");
    let is_not_loaded =
        test.name.contains("unittest.loader._FailedTest") || test.message.starts_with("LoadError: ");
    is_not_loaded && test.frames.iter().all(is_of_runner)
}

fn missing_test_cause(test: &FailedTest) -> &str {
    if test.message.is_empty() { &test.name } else { &test.message }
}

fn line_with_sign(ending: Ending, output: &str) -> Option<&str> {
    let lines: Vec<(&str, String)> = output
        .lines()
        .filter(|line| !line.contains(" failed") || line.starts_with("error"))
        .map(|line| (line, line.trim().to_lowercase()))
        .collect();
    let find = |start: &str, part: &str| {
        lines
            .iter()
            .find(|(_, lower)| lower.starts_with(start) && lower.contains(part))
            .map(|(line, _)| *line)
    };
    if matches!(ending, Ending::Exited(126 | 127)) {
        return SHELL_SIGNS.iter().find_map(|sign| find("", sign));
    }
    SIGNS.iter().find_map(|(start, part)| find(start, part))
}

/// A missing file or module is a slip in the command only if the command names it. If the project's code asks for it,
/// that is a failure like any other.
fn missing_entry(output: &str) -> Option<&str> {
    let is_asked_by_command =
        output.contains("requireStack: []") || output.contains("requireStack: [ 'internal/preload' ]");
    output.lines().find(|line| {
        let line = line.trim_start_matches("# ");
        if line.starts_with("Error: Cannot find module '") {
            is_asked_by_command
        } else if line.starts_with("Error [ERR_MODULE_NOT_FOUND]") {
            // Node imports what `--import` names from the working folder, and not from a file.
            line.ends_with(['/', '\\'])
        } else if line.starts_with("make") && line.contains("No rule to make target") {
            !line.contains("needed by")
        } else if let Some((program, _)) = line.split_once(": No module named ") {
            // `python -m`. An exception has its class in that place.
            !program.ends_with("Error") && program.to_lowercase().contains("python")
        } else {
            false
        }
    })
}
