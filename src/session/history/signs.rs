//! The lines by which compilers, linters and package managers tell how they ended.

use crate::session::statement::Check;

/// A line with one of these says that the check failed.
const BUILD_FAILURES: &[&str] = &[
    "error: could not compile",
    "error[E",
    "BUILD FAILED",
    "BUILD FAILURE",
    "Build FAILED",
    "Failed to compile",
    "error during build",
    "Build failed",
    "The following build commands failed",
    "[build failed]",
    ": error CS",
    "error TS",
];
const TYPE_FAILURES: &[&str] = &["error TS", "error[E", "Type error:"];
const LINT_FAILURES: &[&str] = &["error: could not compile"];
/// A package manager or make says so when its script fails.
const SCRIPT_FAILURES: &[&str] = &[
    "ELIFECYCLE",
    "npm ERR!",
    "npm error",
    "make: ***",
    "\" exited with code",
    "ERROR  run failed",
    "\nFailed:    ",
    "ERR_PNPM_",
];

const BUILD_SUCCESSES: &[&str] = &[
    "Finished `",
    "Finished dev",
    "Finished release",
    "BUILD SUCCESS",
    "Build succeeded",
    "BUILD SUCCEEDED",
    " 0 Error(s)",
    "Build complete",
    "✓ built in",
    "Compiled successfully",
    "compiled successfully",
];
const TYPE_SUCCESSES: &[&str] = &["Success: no issues", "0 errors, ", "found 0 errors"];
const LINT_SUCCESSES: &[&str] = &[
    "All checks passed",
    "No ESLint warnings or errors",
    "no offenses detected",
    "0 issues.",
    "No fixes applied",
];

/// With `has_other_jobs`, a line that any tool could have printed is not put down to this check.
pub(super) fn failure_line(check: Check, output: &str, has_other_jobs: bool) -> Option<&str> {
    let own: &[&str] = match check {
        Check::Tests | Check::Build => BUILD_FAILURES,
        Check::Types => TYPE_FAILURES,
        Check::Lint if has_other_jobs => &[],
        Check::Lint => LINT_FAILURES,
    };
    let general: &[&[&str]] = if has_other_jobs { &[] } else { &[SCRIPT_FAILURES, TYPE_FAILURES] };
    let mut signs = own.iter().chain(general.iter().copied().flatten());
    if let Some(at) = signs.find_map(|sign| output.find(sign)) {
        let line_start = output[..=at].rfind('\n').map_or(0, |end| end + 1);
        return output[line_start..].lines().next();
    }
    if check == Check::Tests {
        return None;
    }
    let is_lint = check == Check::Lint;
    let tells_of_failure = |line: &&str| {
        if counts_errors(line) {
            // Only ESLint speaks of problems.
            return !has_other_jobs || (is_lint && line.contains("problem"));
        }
        if is_compiler_error(line) {
            return check == Check::Build;
        }
        is_go_diagnostic(line) && (!has_other_jobs || line.ends_with(')') == is_lint)
    };
    output.lines().rev().take(30).find(tells_of_failure)
}

/// As `a.c:12:3: error: …`, from gcc, clang, javac or swiftc.
fn is_compiler_error(line: &str) -> bool {
    line.split_once(": error: ").is_some_and(|(place, _)| place.ends_with(|last: char| last.is_ascii_digit()))
}

/// Go's compiler and linters print only what is wrong, as `a.go:12:3: undefined: x`. A linter adds its name in brackets.
fn is_go_diagnostic(line: &str) -> bool {
    let Some((file, rest)) = line.split_once(".go:") else { return false };
    let place = rest.split(": ").next().unwrap_or_default();
    !file.contains(' ')
        && place
            .split_once(':')
            .is_some_and(|(line, column)| line.parse::<u32>().is_ok() && column.parse::<u32>().is_ok())
}

/// As "Found 2 errors." or "✖ 3 problems (2 errors, 1 warning)". Ruff may go on with "(2 fixed, 0 remaining)".
fn counts_errors(line: &str) -> bool {
    let words = Vec::from_iter(line.split([' ', '(']));
    let is_count =
        |pair: &[&str]| pair[1].starts_with("error") && pair[0].parse().is_ok_and(|count: u64| count > 0);
    (line.contains("Found ") || line.contains(" problem"))
        && !line.contains(" 0 remaining")
        && !line.contains("fixable")
        && words.windows(2).any(is_count)
}

pub(super) fn has_success_line(check: Check, output: &str) -> bool {
    let signs = match check {
        Check::Tests => &[],
        Check::Build => BUILD_SUCCESSES,
        Check::Types => TYPE_SUCCESSES,
        Check::Lint => LINT_SUCCESSES,
    };
    // Turborepo ends with "Tasks: 8 successful, 8 total".
    let tasks = output
        .lines()
        .rev()
        .take(10)
        .find_map(|line| line.trim().strip_prefix("Tasks:")?.trim().split_once(" successful, "));
    let has_done_all_tasks =
        tasks.is_some_and(|(done, total)| done != "0" && total.strip_suffix(" total") == Some(done));
    has_done_all_tasks || signs.iter().any(|sign| output.contains(sign))
}
