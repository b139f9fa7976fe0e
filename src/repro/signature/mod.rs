//! What a failure is, apart from all that differs between two runs of it.

mod cargo;
mod go;
mod node;
mod python;
mod scrub;

use std::fmt;

pub(super) use scrub::without_escapes;
use scrub::{Paths, scrub};

const MAX_FRAMES: usize = 5;
const MAX_ASSERTION_CHARS: usize = 300;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With this status.
    Exited(i32),
    /// By this signal.
    Killed(i32),
    /// It was stopped after this many seconds.
    TimedOut(u64),
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::Killed(signal) => write!(formatter, "was killed by signal {signal}"),
            Self::TimedOut(seconds) => write!(formatter, "did not end within {seconds} s"),
        }
    }
}

/// Two failures are the same if their signatures are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// One of VIGIL's classes, such as `LOGIC_ERROR`.
    pub error_class: &'static str,
    /// The message, with no absolute path, address or timing.
    pub assertion: String,
    /// One to five places, innermost first.
    pub stack_top: Vec<String>,
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} at {}", self.error_class, self.assertion, self.stack_top.join(", "))
    }
}

/// A failure as a tool printed it.
struct Failure {
    class: &'static str,
    message: String,
    frames: Vec<String>,
}

impl Signature {
    /// The signature of a run in `folder`; none if it succeeded.
    pub fn of(ending: Ending, output: &str, folder: &str) -> Option<Self> {
        let output = without_escapes(output);
        let lines: Vec<&str> = output.lines().collect();
        let tools = [python::pytest, cargo::failure, go::failure, python::traceback, node::failure];
        let found = match ending {
            Ending::Exited(0) => return None,
            // How far a run got before it was stopped is chance.
            Ending::TimedOut(_) => {
                return Some(Self {
                    error_class: "RUNTIME_ERROR",
                    assertion: format!("the command {ending}"),
                    ..Self::none()
                });
            }
            _ => tools
                .iter()
                .find_map(|tool| tool(&lines))
                .or_else(|| nothing_ran(&lines, ending))
                .unwrap_or_else(|| generic_failure(&lines, ending)),
        };
        let message: String =
            scrub(&found.message, folder, Paths::Hide).chars().take(MAX_ASSERTION_CHARS).collect();
        let mut stack_top: Vec<String> =
            found.frames.iter().map(|frame| scrub(frame, folder, Paths::KeepName)).collect();
        stack_top.dedup();
        stack_top.truncate(MAX_FRAMES);
        if stack_top.is_empty() {
            stack_top = Self::none().stack_top;
        }
        let assertion = if message.chars().count() < 5 { format!("failed: {message}") } else { message };
        Some(Self { error_class: found.class, assertion, stack_top })
    }

    /// A record needs a signature even if nothing failed.
    pub(super) fn none() -> Self {
        Self {
            error_class: "HEISENBUG",
            assertion: "no failure was observed".to_owned(),
            stack_top: vec!["(no frame)".to_owned()],
        }
    }
}

/// Starts the assertion of a command that failed before it ran any test. Records hold this text, so it must
/// not change.
pub(super) const NOTHING_RAN: &str = "nothing ran: ";

/// A shell that finds no such program, or a test runner that finds no test.
fn nothing_ran(lines: &[&str], ending: Ending) -> Option<Failure> {
    let signs: &[&str] = match ending {
        Ending::Exited(126 | 127) => &["not found", "no such file", "permission denied"],
        _ => &[
            "error: file or directory not found",
            "error: not found:",
            "no tests ran",
            "collected 0 items",
            " deselected in ",
            "no tests found",
            "no test files found",
            "missing script",
        ],
    };
    let says = |sign: &&str| {
        lines.iter().find(|line| line.to_lowercase().contains(sign) && !line.contains(" failed"))
    };
    let line = signs.iter().find_map(says)?.trim_matches(['=', ' ']);
    Some(Failure { class: "ENVIRONMENT_ERROR", message: format!("{NOTHING_RAN}{line}"), frames: Vec::new() })
}

/// For any other tool: the first line that speaks of a failure, else the last.
fn generic_failure(lines: &[&str], ending: Ending) -> Failure {
    let speaks_of_failure = |line: &&&str| {
        let lower = line.to_lowercase();
        ["error", "fail", "fatal", "panic", "exception", "assert", "not ok"]
            .iter()
            .any(|word| lower.contains(word))
    };
    let line = lines.iter().find(speaks_of_failure).or(lines.iter().rfind(|line| !line.trim().is_empty()));
    let said = line.map(|line| format!(": {}", line.trim())).unwrap_or_default();
    let frames = line
        .into_iter()
        .flat_map(|line| line.split_whitespace())
        .filter_map(leading_location)
        .map(str::to_owned)
        .collect();
    Failure { class: "RUNTIME_ERROR", message: format!("the command {ending}{said}"), frames }
}

/// The `file.ext:12` that a word starts with.
fn leading_location(word: &str) -> Option<&str> {
    let (file, rest) = word.split_once(':')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let has_extension = file.rsplit_once('.').is_some_and(|(_, ending)| {
        !ending.is_empty() && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
    });
    (digits > 0 && has_extension).then(|| &word[..file.len() + 1 + digits])
}

/// The class for a message that starts with the name of an exception.
fn class_of_exception(message: &str) -> &'static str {
    match message.split([':', ' ']).next().and_then(|name| name.rsplit('.').next()).unwrap_or_default() {
        "AssertionError" | "assert" | "Failed" => "LOGIC_ERROR",
        "TypeError" => "TYPE_ERROR",
        "SyntaxError" | "IndentationError" => "BUILD_ERROR",
        "ModuleNotFoundError" | "ImportError" => "ENVIRONMENT_ERROR",
        _ if message.contains("Cannot find module") || message.contains("Cannot find package") => {
            "ENVIRONMENT_ERROR"
        }
        _ => "RUNTIME_ERROR",
    }
}

/// The first six lines that are not blank, as one line.
fn joined<'a>(lines: impl Iterator<Item = &'a &'a str>) -> String {
    lines.map(|line| line.trim()).filter(|line| !line.is_empty()).take(6).collect::<Vec<_>>().join(" ")
}
