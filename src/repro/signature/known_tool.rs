//! The failure of a test runner or a language whose output [`crate::runs`] reads.

use super::Failure;
use super::scrub::{Part, scrub};
use super::unknown_tool::is_banner;
use crate::runs::{Crash, CrashKind, FailedTest, leading_location};

/// Words with which the runners' own assertions start.
const ASSERTIONS: &[&str] =
    &["expect(", "Error: expect(", "error: expect(", "expected", "Expected", "Assert", "Failed asserting"];

/// The test that a signature is about. Tests may run in any order, so it is not the first that is reported.
pub(super) fn main_failed_test<'a>(tests: &'a [FailedTest], folder: &str) -> Option<&'a FailedTest> {
    tests.iter().min_by_key(|test| {
        // Cargo and Go list tests by name. The others follow the source, unless they are told to shuffle.
        let place = match test.runner {
            "cargo test" | "go test" => None,
            _ => test.frames.last().and_then(|frame| file_and_line(&scrub(frame, folder, Part::Frame))),
        };
        (!is_go_panic(test), test.message.is_empty(), place, scrub(&test.name, folder, Part::TestName))
    })
}

fn file_and_line(frame: &str) -> Option<(String, u64)> {
    let (file, line) = frame.split([' ', '(']).find_map(leading_location)?.rsplit_once(':')?;
    Some((file.to_owned(), line.parse().ok()?))
}

/// A panic ends the whole test program, which makes it the failure that matters.
fn is_go_panic(test: &FailedTest) -> bool {
    test.runner == "go test"
        && (test.message.starts_with("panic: ") || test.message.starts_with("fatal error: "))
}

pub(super) fn failure_of_test(test: &FailedTest) -> Failure {
    let class = match test.runner {
        "cargo test" => class_of_panic(&test.message),
        "go test" if is_go_panic(test) => "RUNTIME_ERROR",
        "go test" => "LOGIC_ERROR",
        _ => class_of_exception(&test.message),
    };
    let message = if test.message.is_empty() { "the test failed" } else { &test.message };
    let frames = if test.frames.is_empty() { vec![test.name.clone()] } else { test.frames.clone() };
    Failure { class, message: message.to_owned(), frames }
}

/// False for an exception that the program lived through, and for one that only passes on another failure, such as
/// "2 tests failed" or "Command failed".
pub(super) fn is_the_cause(crash: &Crash) -> bool {
    let words = crash.message.split_once(": ").map_or(&*crash.message, |(_, words)| words);
    let passes_on = crash.message.contains("CalledProcessError")
        || words.starts_with("Command failed")
        || is_banner(words);
    crash.kind != CrashKind::PrintedException && !passes_on
}

pub(super) fn failure_of_crash(crash: Crash) -> Failure {
    let class = match crash.kind {
        CrashKind::CompileError => "BUILD_ERROR",
        CrashKind::Panic => class_of_panic(&crash.message),
        CrashKind::UncaughtException | CrashKind::PrintedException => class_of_exception(&crash.message),
    };
    Failure { class, message: crash.message, frames: crash.frames }
}

fn class_of_panic(message: &str) -> &'static str {
    if message.starts_with("assertion") { "LOGIC_ERROR" } else { "RUNTIME_ERROR" }
}

/// The class for a message that starts with the name of an exception, or with an assertion.
fn class_of_exception(message: &str) -> &'static str {
    match message.split([':', ' ']).next().and_then(|name| name.rsplit('.').next()).unwrap_or_default() {
        "AssertionError" | "AssertionFailedError" | "ComparisonFailure" | "assert" | "Failed" => {
            "LOGIC_ERROR"
        }
        "TypeError" => "TYPE_ERROR",
        "SyntaxError" | "IndentationError" => "BUILD_ERROR",
        "ModuleNotFoundError" | "ImportError" | "LoadError" => "ENVIRONMENT_ERROR",
        _ if message.contains("Cannot find module") || message.contains("Cannot find package") => {
            "ENVIRONMENT_ERROR"
        }
        _ if ASSERTIONS.iter().any(|start| message.starts_with(start)) => "LOGIC_ERROR",
        _ => "RUNTIME_ERROR",
    }
}
