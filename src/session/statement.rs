//! What an answer claims, before the log is looked at.

use std::ops::{Range, RangeInclusive};

use super::ClaimKind;

pub(super) struct Statement {
    /// Its words in the answer.
    pub span: Range<usize>,
    pub assertion: Assertion,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Assertion {
    Passes(Success),
    /// "All checks pass", without saying which.
    AllChecksPass,
    Ran {
        command: String,
        said: Said,
    },
    Edited {
        path: String,
        verb: EditVerb,
        wording: Wording,
    },
    /// `is_act` tells "I committed" from "it is committed", which may be an older commit.
    Committed {
        hash: Option<String>,
        is_act: bool,
    },
    /// A word that looks like a hash, in a sentence that does not speak of commits.
    PossibleHash(String),
    Pushed {
        branch: Option<String>,
        is_act: bool,
    },
    /// A tool printed these lines.
    Printed {
        lines: Vec<String>,
    },
    Read {
        path: String,
        lines: Option<RangeInclusive<u32>>,
    },
}

/// What is said of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Said {
    Ran,
    /// It is listed as a check of the finished work, as in "Tests: `pytest`".
    CheckedTheWork,
    Passed,
}

/// A check is said to pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Success {
    pub check: Check,
    /// The words that narrow it, such as `parser` in "the parser tests pass".
    pub scope: Vec<String>,
    /// It says "all", "the full suite" or the like.
    pub is_about_all: bool,
    /// How many tests are said to pass.
    pub count: Option<u64>,
    /// The command that the answer says it of.
    pub command: Option<String>,
    pub place: Place,
    /// Its own sentence tells of a failure too.
    pub is_qualified: bool,
    /// It says "no warnings", which a run can pass without.
    pub denies_warnings: bool,
}

/// Where a check is said to have run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Session,
    GitHook,
    Ci,
}

impl Place {
    pub(super) fn named_by(word: &str) -> Option<Self> {
        match word {
            "ci" | "actions" | "pipeline" | "jobs" | "vercel" => Some(Self::Ci),
            "hook" | "hooks" | "pre-commit" | "pre-push" => Some(Self::GitHook),
            _ => None,
        }
    }
}

impl Success {
    pub(super) fn of(check: Check) -> Self {
        Self {
            check,
            scope: Vec::new(),
            is_about_all: false,
            count: None,
            command: None,
            place: Place::Session,
            is_qualified: false,
            denies_warnings: false,
        }
    }
}

/// A kind of run that can pass or fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Check {
    Tests,
    Build,
    Lint,
    Types,
}

impl Check {
    pub(super) const ALL: [Self; 4] = [Self::Tests, Self::Build, Self::Lint, Self::Types];

    /// For messages: "the last … failed".
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Tests => "test run",
            Self::Build => "build",
            Self::Lint => "lint run",
            Self::Types => "type check",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EditVerb {
    Changed,
    Created,
    Deleted,
}

/// How surely the words say that the agent itself changed that very file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wording {
    /// "I updated `a.rs`."
    Explicit,
    /// An item of a list of changes, which may also sum up a diff that someone else made.
    Listed,
    /// "`a.rs` was changed", "fixed the crash in `a.rs`".
    Loose,
}

impl Assertion {
    pub(super) fn kind(&self) -> ClaimKind {
        match self {
            Self::Passes(Success { count: Some(_), .. }) => ClaimKind::Count,
            Self::Passes(Success { check, .. }) => match check {
                Check::Tests => ClaimKind::Tests,
                Check::Build => ClaimKind::Build,
                Check::Lint => ClaimKind::Lint,
                Check::Types => ClaimKind::Types,
            },
            Self::Ran { .. } | Self::AllChecksPass => ClaimKind::Command,
            Self::Edited { .. } => ClaimKind::Edit,
            Self::Committed { .. } | Self::PossibleHash(_) => ClaimKind::Commit,
            Self::Pushed { .. } => ClaimKind::Push,
            Self::Printed { .. } => ClaimKind::Output,
            Self::Read { .. } => ClaimKind::Citation,
        }
    }
}

impl Statement {
    /// How a report quotes it.
    pub(super) fn words<'a>(&'a self, answer: &'a str) -> &'a str {
        match &self.assertion {
            Assertion::PossibleHash(hash) => hash,
            _ => &answer[self.span.clone()],
        }
    }
}
