//! Failures that belong to no test: compile errors, panics and uncaught exceptions.

use std::collections::HashSet;

use super::lines::{self, Line, sections, texts, without_escapes};
use super::stack::{self, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CrashKind {
    CompileError,
    Panic,
    /// It ended the program.
    UncaughtException,
    /// It was printed, and the program may have gone on to fail for another reason.
    PrintedException,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Crash {
    pub kind: CrashKind,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<String>,
}

/// The crash of a program in Rust, Go, Python or JavaScript that an output shows.
pub(crate) fn read_crash(output: &str) -> Option<Crash> {
    let output = without_escapes(output);
    let lines = lines::split(&output);
    let (kind, Trace { message, frames }) = panic(&lines)
        .map(|trace| (CrashKind::Panic, trace))
        .or_else(|| Some((CrashKind::CompileError, compile_error(&lines)?)))
        .or_else(|| exception(&lines))?;
    Some(Crash { kind, message, frames })
}

fn panic(lines: &[Line<'_>]) -> Option<Trace> {
    // Threads panic in any order, so the first by name is taken.
    let panics = sections(lines, |line| stack::rust_panic_heading(line.text), |line| line.text.is_empty());
    // A test that is meant to panic prints its panic too, when output is not captured.
    let passed: HashSet<&str> = texts(lines)
        .filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok")?.split(' ').next())
        .collect();
    match panics.filter(|panic| !passed.contains(panic.title.0)).min_by_key(|panic| panic.title) {
        Some(panic) => Some(stack::rust_panic(panic.title.0, panic.title.1, panic.body)),
        None => stack::go_panic(lines).map(|(trace, _)| trace),
    }
}

fn compile_error(lines: &[Line<'_>]) -> Option<Trace> {
    let of_rust = |pair: &[Line<'_>]| {
        let place = pair[1].text.strip_prefix("--> ")?;
        let trace = Trace { message: pair[0].text.to_owned(), frames: vec![place.to_owned()] };
        trace.message.starts_with("error").then_some(trace)
    };
    lines.windows(2).find_map(of_rust).or_else(|| {
        let mut under_package = texts(lines).skip_while(|line| !line.starts_with("# "));
        let (place, message) = under_package.find_map(stack::split_go_location)?;
        Some(Trace { message: message.to_owned(), frames: vec![place.to_owned()] })
    })
}

fn exception(lines: &[Line<'_>]) -> Option<(CrashKind, Trace)> {
    if let Some((trace, after)) = stack::python_traceback(lines) {
        let is_last = texts(after).all(str::is_empty);
        return Some((
            if is_last { CrashKind::UncaughtException } else { CrashKind::PrintedException },
            trace,
        ));
    }
    match stack::node_uncaught(lines) {
        Some(trace) => Some((CrashKind::UncaughtException, trace)),
        None => Some((CrashKind::PrintedException, stack::js_error(lines)?)),
    }
}
