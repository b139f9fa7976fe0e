//! What became of one statement.

use crate::claims::reason::ReasonCode;
use crate::report::{Code, DraftFix, Finding, Safety};

pub(in crate::claims) enum Outcome<'a> {
    /// All of it was verified, by this file or folder if by one in particular.
    Confirmed(Option<&'a str>),
    Refuted(Fault),
    /// The evidence is mixed. The claim is left unchecked, with a warning.
    Warning(Fault),
    Unchecked(ReasonCode),
}

/// What is wrong with a claim. Its finding has no place yet.
pub(in crate::claims) struct Fault {
    pub code: &'static Code,
    pub finding: Box<Finding>,
    pub fixes: Vec<DraftFix>,
}

/// Content is needed that has not been read. The project has noted which.
pub(super) struct Unread;

/// None if, now that the project's files are known, the words turn out to make no such claim.
pub(super) type Checked<'a> = Result<Option<Outcome<'a>>, Unread>;

impl Fault {
    pub(super) fn new(code: &'static Code, message: String, help: impl Into<String>) -> Self {
        Self::of(code, Finding::new(code, message, help))
    }

    pub(super) fn of(code: &'static Code, finding: Finding) -> Self {
        Self { code, finding: finding.into(), fixes: Vec::new() }
    }

    /// What may be no mistake is not to be changed without a look.
    pub(super) fn without_safe_fixes(mut self) -> Self {
        for fix in &mut self.fixes {
            fix.safety = Safety::Unsafe;
        }
        self
    }

    pub(super) fn with(self, key: &str, fact: impl Into<serde_json::Value>) -> Self {
        Self { finding: self.finding.with(key, fact).into(), ..self }
    }
}

impl Outcome<'_> {
    /// A claim that may be about several files is refuted only if it is false of all.
    pub(super) fn best(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().min_by_key(|outcome| match outcome {
            Self::Confirmed(_) => 0,
            Self::Warning(_) => 1,
            Self::Unchecked(_) => 2,
            // The file in which the subject was found at another line is more likely the one meant.
            Self::Refuted(fault) if fault.finding.evidence.contains_key("line") => 3,
            Self::Refuted(_) => 4,
        })
    }

    pub(super) fn is_confirmed(&self) -> bool {
        matches!(self, Self::Confirmed(_))
    }

    pub(super) fn has_fault(&self) -> bool {
        matches!(self, Self::Refuted(_) | Self::Warning(_))
    }

    /// The same outcome, but unchecked for this reason if it has a fault.
    pub(super) fn excused(self, reason: ReasonCode) -> Self {
        if self.has_fault() { Self::Unchecked(reason) } else { self }
    }

    /// The same outcome, but with a warning in the place of an error.
    pub(super) fn at_most_warning(self) -> Self {
        match self {
            Self::Refuted(fault) => Self::Warning(fault.without_safe_fixes()),
            other => other,
        }
    }
}
