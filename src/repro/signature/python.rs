//! Failures of pytest, and Python's tracebacks.

use super::{Failure, class_of_exception, leading_location};

/// The first failure that pytest reports.
pub(super) fn pytest(lines: &[&str]) -> Option<Failure> {
    let is_heading = |line: &&str| line.starts_with("__") && line.ends_with("__") && line.contains(' ');
    let summary = || {
        let (test, message) =
            lines.iter().find_map(|line| line.strip_prefix("FAILED ")?.split_once(" - "))?;
        Some(Failure {
            class: class_of_exception(message),
            message: message.to_owned(),
            frames: vec![test.to_owned()],
        })
    };
    let Some(start) = lines.iter().position(is_heading) else { return summary() };
    let ends_section = |line: &&&str| is_heading(line) || line.starts_with("===") || line.starts_with("---");
    let section: Vec<&str> =
        lines[start + 1..].iter().take_while(|line| !ends_section(line)).copied().collect();
    let marked = || section.iter().filter_map(|line| line.strip_prefix("E ")).map(str::trim);
    let message = marked()
        .find(|line| line.split(':').next().is_some_and(|name| name.ends_with("Error")))
        .or(marked().next());
    let Some(message) = message else { return summary() };
    let frames = section
        .iter()
        .rev()
        .filter_map(|line| leading_location(line.split(' ').next()?))
        .map(str::to_owned)
        .collect();
    Some(Failure { class: class_of_exception(message), message: message.to_owned(), frames })
}

/// The last traceback, which is that of the exception that was not caught.
pub(super) fn traceback(lines: &[&str]) -> Option<Failure> {
    let start = lines.iter().rposition(|line| line.starts_with("Traceback (most recent call last)"))?;
    let depth = lines[start + 1..].iter().take_while(|line| line.starts_with(' ')).count();
    let frame = |line: &&str| {
        let (file, rest) = line.trim().strip_prefix("File \"")?.split_once("\", line ")?;
        Some(format!("{file}:{}", rest.replace(", in", " in")))
    };
    let message = *lines.get(start + 1 + depth)?;
    let frames = lines[start + 1..][..depth].iter().rev().filter_map(frame).collect();
    Some(Failure { class: class_of_exception(message), message: message.to_owned(), frames })
}
