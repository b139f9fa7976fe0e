//! What a failure is, apart from all that differs between two runs of it.

mod known_tool;
mod nothing_ran;
mod scrub;
mod temporary;
mod unknown_tool;

use std::fmt;

pub(super) use nothing_ran::NOTHING_RAN;
use scrub::{Part, scrub};

use crate::runs;
use crate::util::wording::is_unprintable;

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
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// One of VIGIL's classes, such as `LOGIC_ERROR`.
    pub error_class: &'static str,
    /// The message, with no absolute path, address or timing.
    pub assertion: String,
    /// One to five places, innermost first.
    pub stack_top: Vec<String>,
    identity: Identity,
}

/// What tells two failures apart, where a record's three fields do not.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Identity {
    /// The three fields alone.
    Fields,
    /// The fields and this name, since tests that a loop or a table makes fail at one line with one message.
    Test(String),
    /// This digest of all the lines about failures, in place of the fields, which are only of the first.
    Lines(String),
}

impl PartialEq for Signature {
    fn eq(&self, other: &Self) -> bool {
        let has_same_fields = self.error_class == other.error_class
            && self.assertion == other.assertion
            && self.stack_top == other.stack_top;
        self.identity == other.identity && (has_same_fields || matches!(self.identity, Identity::Lines(_)))
    }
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
        match ending {
            Ending::Exited(0) => None,
            // How far a run got before it was stopped is chance.
            Ending::TimedOut(_) => Some(Self {
                error_class: "RUNTIME_ERROR",
                assertion: format!("the command {ending}"),
                ..Self::none()
            }),
            _ => {
                let (failure, identity) = read_failure(ending, &printable_output(output), folder);
                Some(Self::from_failure(&failure, identity, folder))
            }
        }
    }

    fn from_failure(failure: &Failure, identity: Identity, folder: &str) -> Self {
        let message: String =
            scrub(&failure.message, folder, Part::Message).chars().take(MAX_ASSERTION_CHARS).collect();
        let mut stack_top: Vec<String> =
            failure.frames.iter().map(|frame| scrub(frame, folder, Part::Frame)).collect();
        stack_top.dedup();
        stack_top.truncate(MAX_FRAMES);
        if stack_top.is_empty() {
            stack_top = Self::none().stack_top;
        }
        let assertion = if message.chars().count() < 5 { format!("failed: {message}") } else { message };
        Self { error_class: failure.class, assertion, stack_top, identity }
    }

    /// A record needs a signature even if nothing failed.
    pub(super) fn none() -> Self {
        Self {
            error_class: "HEISENBUG",
            assertion: "no failure was observed".to_owned(),
            stack_top: vec!["(no frame)".to_owned()],
            identity: Identity::Fields,
        }
    }

    /// A text that differs for any two signatures that differ, since a record's attempts are compared by their texts.
    pub(super) fn full_text(&self) -> String {
        match &self.identity {
            Identity::Fields => self.to_string(),
            Identity::Test(name) => format!("{self} (test: {name})"),
            Identity::Lines(digest) => format!("{self} (output: {digest})"),
        }
    }
}

/// Without colours and other control characters, and with `\n` for every line end.
pub(super) fn printable_output(output: &str) -> String {
    let is_kept = |character: &char| !is_unprintable(*character) || matches!(character, '\n' | '\t');
    runs::without_escapes(output).chars().filter(is_kept).collect()
}

fn read_failure(ending: Ending, output: &str, folder: &str) -> (Failure, Identity) {
    let tests = runs::read(output);
    if let Some(failure) = nothing_ran::failure(ending, output, &tests) {
        return (failure, Identity::Fields);
    }
    let lines = || Identity::Lines(unknown_tool::digest(ending, output, folder));
    if let Some(test) = known_tool::main_failed_test(&tests.failed_tests, folder) {
        // A test of CTest is a whole program, which often has many tests of its own.
        let tells_too_little = test.runner == "ctest" || test.message.is_empty();
        let identity = if tells_too_little {
            lines()
        } else {
            Identity::Test(scrub(&test.name, folder, Part::TestName))
        };
        return (known_tool::failure_of_test(test), identity);
    }

    let Some(crash) = runs::read_crash(output) else {
        return (unknown_tool::failure(ending, output), lines());
    };
    let identity = if known_tool::is_the_cause(&crash) { Identity::Fields } else { lines() };
    (known_tool::failure_of_crash(crash), identity)
}
