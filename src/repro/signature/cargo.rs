//! Failures of cargo test and of Rust programs.

use super::{Failure, joined};

pub(super) fn failure(lines: &[&str]) -> Option<Failure> {
    panic(lines).or_else(|| returned_error(lines)).or_else(|| compile_error(lines))
}

/// Tests run in parallel and report in any order, so the first by name is taken.
fn panic(lines: &[&str]) -> Option<Failure> {
    let panics = lines.iter().enumerate().filter_map(|(index, line)| {
        let (thread, place) = line.split_once("thread '")?.1.split_once(" panicked at ")?;
        Some((thread.split('\'').next()?, place.trim_end_matches(':'), index))
    });
    // A test that is meant to panic prints its panic too, when output is not captured.
    let has_passed = |name: &str| {
        lines.iter().any(|line| {
            line.strip_prefix("test ")
                .is_some_and(|rest| rest.starts_with(&format!("{name} ")) && rest.ends_with("... ok"))
        })
    };
    let (thread, place, index) = panics.take(200).filter(|(thread, ..)| !has_passed(thread)).min()?;
    let is_message = |line: &&&str| {
        !(line.is_empty()
            || ["note: ", "stack backtrace", "test ", "FAILED"].iter().any(|start| line.starts_with(start)))
    };
    let message = joined(lines[index + 1..].iter().take_while(is_message));
    let class = if message.starts_with("assertion") { "LOGIC_ERROR" } else { "RUNTIME_ERROR" };
    Some(Failure { class, message, frames: vec![format!("{place} in {thread}")] })
}

/// A test that returns `Err`.
fn returned_error(lines: &[&str]) -> Option<Failure> {
    let reports = lines
        .windows(2)
        .filter_map(|pair| Some((pair[0].strip_prefix("---- ")?.strip_suffix(" stdout ----")?, pair[1])));
    let (test, message) = reports.min()?;
    Some(Failure { class: "RUNTIME_ERROR", message: message.to_owned(), frames: vec![test.to_owned()] })
}

fn compile_error(lines: &[&str]) -> Option<Failure> {
    lines.windows(2).find_map(|pair| {
        if !pair[0].starts_with("error") {
            return None;
        }
        let place = pair[1].trim().strip_prefix("--> ")?;
        Some(Failure { class: "BUILD_ERROR", message: pair[0].to_owned(), frames: vec![place.to_owned()] })
    })
}
