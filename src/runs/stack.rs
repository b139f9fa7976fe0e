//! Errors with their stack traces, as each language prints them. Runners and plain programs print them alike.

use super::lines::{Line, after_digits, joined, texts};

/// An error's message on one line, and its frames, innermost first.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    pub(super) message: String,
    pub(super) frames: Vec<String>,
}

/// The `file.ext:12` that a word starts with.
pub(crate) fn leading_location(word: &str) -> Option<&str> {
    let (file, rest) = word.split_once(':')?;
    let after_line = after_digits(rest)?;
    let has_extension = file.rsplit_once('.').is_some_and(|(_, ending)| {
        !ending.is_empty() && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
    });
    has_extension.then(|| &word[..word.len() - after_line.len()])
}

/// The last traceback, which is that of the exception that was not caught, and the lines after its message.
pub(super) fn python_traceback<'s, 'a>(lines: &'s [Line<'a>]) -> Option<(Trace, &'s [Line<'a>])> {
    let start = lines.iter().rposition(|line| line.text.starts_with("Traceback (most recent call last)"))?;
    let below = &lines[start + 1..];
    let depth = below.iter().take_while(|line| line.indent > lines[start].indent).count();
    let frame = |line: &str| {
        let (file, rest) = line.strip_prefix("File \"")?.split_once("\", line ")?;
        Some(format!("{file}:{}", rest.replace(", in", " in")))
    };
    let message = below.get(depth)?.text.to_owned();
    let frames = texts(&below[..depth]).rev().filter_map(frame).collect();
    Some((Trace { message, frames }, &below[depth + 1..]))
}

/// The thread and the place of `thread 'name' panicked at place:`.
pub(super) fn rust_panic_heading(line: &str) -> Option<(&str, &str)> {
    // With `--nocapture` it follows `test name ... ` on the same line.
    let line =
        line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... ")).map_or(line, |(_, rest)| rest);
    let (thread, place) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
    Some((thread.split('\'').next()?, place.trim_end_matches(':')))
}

/// `below` are the lines after the heading.
pub(super) fn rust_panic(thread: &str, place: &str, below: &[Line<'_>]) -> Trace {
    const ENDS: [&str; 4] = ["note: ", "stack backtrace", "test ", "FAILED"];
    let is_message = |line: &&str| !line.is_empty() && !ENDS.iter().any(|end| line.starts_with(end));
    Trace {
        message: joined(texts(below).take_while(is_message)),
        frames: vec![format!("{place} in {thread}")],
    }
}

/// The `file.go:12` that a line starts with, and the words after it.
pub(super) fn split_go_location(line: &str) -> Option<(&str, &str)> {
    let place = leading_location(line).filter(|place| place.contains(".go:") && !place.contains(' '))?;
    let words = line[place.len()..]
        .trim_start_matches(|character: char| character == ':' || character.is_ascii_digit());
    Some((place, words.trim()))
}

/// The first panic of a Go program, and the number of its line.
pub(super) fn go_panic(lines: &[Line<'_>]) -> Option<(Trace, usize)> {
    let is_heading = |line: &Line<'_>| {
        line.indent == 0 && (line.text.starts_with("panic: ") || line.text.starts_with("fatal error: "))
    };
    let start = lines.iter().position(is_heading)?;
    let goroutine = start + texts(&lines[start..]).position(|line| line.starts_with("goroutine "))?;
    let is_own = |place: &&str| !place.contains("/src/runtime/") && !place.contains("/src/testing/");
    let stack = texts(&lines[goroutine..]).take_while(|line| !line.is_empty());
    let frames = stack.filter_map(leading_location).filter(is_own).map(str::to_owned).collect();
    let message = lines[start].text.split(" [recovered").next()?.to_owned();
    Some((Trace { message, frames }, lines[start].number))
}

/// Whether a JavaScript frame is in the project, and not in Node or a dependency.
pub(super) fn is_own_js_frame(frame: &str) -> bool {
    frame.contains(':') && !frame.contains("node:") && !frame.contains("node_modules")
}

/// What follows `at ` in a frame of JavaScript, Java or .NET.
fn after_at(line: &str) -> Option<&str> {
    line.strip_prefix("at ").filter(|frame| frame.contains([':', '(']))
}

/// The project's own frames of the first JavaScript stack in the lines.
fn js_frames(lines: &[Line<'_>]) -> Vec<String> {
    let stack =
        texts(lines).skip_while(|line| after_at(line).is_none()).map_while(|line| line.strip_prefix("at "));
    stack
        .map(|frame| frame.trim_end_matches(" {"))
        .filter(|frame| is_own_js_frame(frame))
        .map(str::to_owned)
        .collect()
}

/// Whether a line is a part of an excerpt of source code, such as `> 12 | code` or `| ^`.
pub(super) fn is_excerpt(line: &str) -> bool {
    let line = line.trim_start_matches(['>', ' ']);
    after_digits(line).unwrap_or(line).trim_start().starts_with(['|', '^'])
}

/// A JavaScript runner's report of one failure: a message, perhaps an excerpt, and a stack.
pub(super) fn js_report(lines: &[Line<'_>]) -> Trace {
    let message = texts(lines).take_while(|line| after_at(line).is_none() && !is_excerpt(line));
    Trace { message: joined(message), frames: js_frames(lines) }
}

/// The first `TypeError: ...` with a stack under it, among any other lines.
pub(super) fn js_error(lines: &[Line<'_>]) -> Option<Trace> {
    let names_error = |line: &Line<'_>| {
        line.text.split([':', ' ']).next().is_some_and(|name| name.ends_with("Error"))
            && line.text.contains(':')
    };
    let stack = texts(lines).position(|line| line.starts_with("at ") && line.contains(':'))?;
    let start = lines[..stack].iter().rposition(names_error)?;
    Some(Trace { message: joined(texts(&lines[start..stack])), frames: js_frames(&lines[stack..]) })
}

/// What ended a Node process, and not an error that it logged before. Node prints the place, the source line, a
/// caret, what was thrown, and its own version.
pub(super) fn node_uncaught(lines: &[Line<'_>]) -> Option<Trace> {
    let end = texts(lines).position(|line| line.starts_with("Node.js v"))?;
    let opens = |three: &[Line<'_>]| {
        three[0].text.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok())
            && !three[2].text.is_empty()
            && three[2].text.bytes().all(|mark| mark == b'^')
    };
    let start = lines[..end].windows(3).rposition(opens)?;
    let (place, thrown) = (lines[start].text, &lines[start + 3..end]);
    js_error(thrown).or_else(|| {
        let value =
            texts(thrown).take_while(|line| !line.starts_with("(Use `node") && !line.starts_with("at "));
        let frames = if is_own_js_frame(place) { vec![place.to_owned()] } else { Vec::new() };
        Some(Trace { message: format!("uncaught {}", joined(value)), frames })
    })
}

/// An exception on the JVM, with the frames that are not of the platform or the test framework.
pub(super) fn jvm_exception(lines: &[Line<'_>]) -> Trace {
    const FOREIGN: [&str; 9] = [
        "java.", "jdk.", "sun.", "junit.", "org.junit.", "org.apache.maven.", "org.gradle.", "org.hamcrest.",
        "org.assertj.",
    ];
    let is_own = |frame: &&str| !FOREIGN.iter().any(|package| frame.starts_with(package));
    let frames =
        texts(lines).filter_map(after_at).map(|frame| frame.trim_start_matches("app//")).filter(is_own);
    Trace {
        message: joined(texts(lines).take_while(|line| after_at(line).is_none())),
        frames: frames.map(str::to_owned).collect(),
    }
}
