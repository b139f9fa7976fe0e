//! Failures of go test and of Go programs.

use super::{Failure, leading_location};

pub(super) fn failure(lines: &[&str]) -> Option<Failure> {
    panic(lines).or_else(|| failed_test(lines)).or_else(|| build_error(lines))
}

/// The `file.go:12` that a line starts with, and the rest of it.
fn split_location(line: &str) -> Option<(&str, &str)> {
    let place =
        leading_location(line.trim_start()).filter(|place| place.contains(".go:") && !place.contains(' '))?;
    Some((
        place,
        line.trim_start()[place.len()..]
            .trim_start_matches(|character: char| character == ':' || character.is_ascii_digit())
            .trim(),
    ))
}

fn panic(lines: &[&str]) -> Option<Failure> {
    let start =
        lines.iter().position(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))?;
    let stack = lines[start..]
        .iter()
        .skip_while(|line| !line.starts_with("goroutine "))
        .take_while(|line| !line.is_empty());
    let is_own = |place: &&str| !place.contains("/src/runtime/") && !place.contains("/src/testing/");
    let frames: Vec<String> =
        stack.filter_map(|line| leading_location(line.trim())).filter(is_own).map(str::to_owned).collect();
    let message = lines[start].split(" [recovered").next()?.to_owned();
    if !lines[start..].iter().any(|line| line.starts_with("goroutine ")) {
        return None;
    }
    Some(Failure { class: "RUNTIME_ERROR", message, frames })
}

/// Parallel tests report in any order, so the first by name is taken.
fn failed_test(lines: &[&str]) -> Option<Failure> {
    let failed = lines.iter().enumerate().filter_map(|(index, line)| {
        Some((line.trim().strip_prefix("--- FAIL: ")?.split(' ').next()?, index))
    });
    let (test, index) = failed.min()?;
    // Its messages follow that line, but with `-v` they come before, after a line that names it or a subtest.
    let after = lines[index + 1..].iter().take_while(|line| line.starts_with(' '));
    let names_it =
        |line: &str| line.split_whitespace().nth(2).is_some_and(|name| name.split('/').next() == Some(test));
    let mut is_its_output = false;
    let mut before = Vec::new();
    for line in &lines[..index] {
        if line.starts_with("=== ") {
            is_its_output = names_it(line);
        }
        if is_its_output {
            before.push(line);
        }
    }
    let (place, message) = before
        .into_iter()
        .chain(after)
        .filter_map(|line| split_location(line))
        .last()
        .unwrap_or((test, "the test failed"));
    Some(Failure {
        class: "LOGIC_ERROR",
        message: message.to_owned(),
        frames: vec![format!("{place} in {test}")],
    })
}

fn build_error(lines: &[&str]) -> Option<Failure> {
    let start = lines.iter().position(|line| line.starts_with("# "))?;
    let (place, message) = lines[start..].iter().find_map(|line| split_location(line))?;
    Some(Failure { class: "BUILD_ERROR", message: message.to_owned(), frames: vec![place.to_owned()] })
}
