//! Failures of Node: uncaught errors, and its test runner in TAP or as a list.

use super::{Failure, class_of_exception, joined};

pub(super) fn failure(lines: &[&str]) -> Option<Failure> {
    // When a test file fails to load, TAP shows its output as comments.
    let plain: Vec<&str> = lines.iter().map(|line| line.trim_start_matches("# ").trim()).collect();
    uncaught(&plain).or_else(|| tap(lines)).or_else(|| thrown(&plain))
}

/// What ended the process, and not an error that it logged before. Node prints its place, the source line, a caret,
/// what was thrown, and its own version.
fn uncaught(lines: &[&str]) -> Option<Failure> {
    let end = lines.iter().position(|line| line.starts_with("Node.js v"))?;
    let opens = |three: &[&str]| {
        three[0].rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok())
            && !three[2].is_empty()
            && three[2].bytes().all(|mark| mark == b'^')
    };
    let start = lines[..end].windows(3).rposition(opens)?;
    let value = &lines[start + 3..end];
    thrown(value).or_else(|| {
        let said =
            value.iter().take_while(|line| !line.starts_with("(Use `node") && !line.starts_with("at "));
        let frames = if is_own_frame(&lines[start]) { vec![lines[start].to_owned()] } else { Vec::new() };
        Some(Failure { class: "RUNTIME_ERROR", message: format!("uncaught {}", joined(said)), frames })
    })
}

fn is_own_frame(frame: &&str) -> bool {
    frame.contains(':') && !frame.contains("node:") && !frame.contains("node_modules")
}

/// `TypeError: ...`, and `at ...` lines below it.
fn thrown(lines: &[&str]) -> Option<Failure> {
    let names_error = |line: &str| {
        line.split([':', ' ']).next().is_some_and(|name| name.ends_with("Error")) && line.contains(':')
    };
    let first_frame = lines.iter().position(|line| line.starts_with("at ") && line.contains(':'))?;
    let start = lines[..first_frame].iter().rposition(|line| names_error(line))?;
    let message = joined(lines[start..first_frame].iter());
    let stack = lines[first_frame..]
        .iter()
        .map_while(|line| line.strip_prefix("at "))
        .map(|frame| frame.trim_end_matches(" {"));
    Some(Failure {
        class: class_of_exception(&message),
        frames: stack.filter(is_own_frame).map(str::to_owned).collect(),
        message,
    })
}

/// The first test that is `not ok`, with the YAML that follows it.
fn tap(lines: &[&str]) -> Option<Failure> {
    let start =
        lines.iter().position(|line| line.trim_start().starts_with("not ok ") && !line.contains("# TODO"))?;
    let block: Vec<&str> =
        lines[start + 1..].iter().take_while(|line| line.trim() != "...").copied().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let value = |key: &str| {
        let at = block.iter().position(|line| line.trim_start().starts_with(key))?;
        let below = block[at + 1..]
            .iter()
            .take_while(|line| line.trim().is_empty() || indent(line) > indent(block[at]));
        let inline = block[at].trim()[key.len()..].trim().trim_matches(['\'', '"']);
        Some(if inline.starts_with('|') { below.map(|line| line.trim()).collect() } else { vec![inline] })
    };
    let message = format!(
        "{}: {}",
        value("name:").map_or("Error".to_owned(), |name| name.concat()),
        joined(value("error:")?.iter())
    );
    let frames = value("stack:")
        .or_else(|| value("location:"))
        .unwrap_or_default()
        .into_iter()
        .filter(is_own_frame)
        .map(str::to_owned)
        .collect();
    Some(Failure { class: class_of_exception(&message), message, frames })
}
