//! What a finding's code means.

use serde::Serialize;

use super::Severity;

/// The documentation of a finding code.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Code {
    /// The stable name.
    pub code: &'static str,
    /// The severity of its findings.
    pub severity: Severity,
    /// What it finds, in a few words.
    pub title: &'static str,
    /// What it finds, why that matters, and how to mend it.
    pub explanation: &'static str,
    /// An input that has this finding.
    pub example: &'static str,
}

pub(crate) const OPTION_INVALID: Code = Code {
    code: "OPTION_INVALID",
    severity: Severity::Error,
    title: "An option cannot be used",
    explanation: "An option is unknown, has a value outside its range, or leaves nothing to check. \
        Ignoring it could turn a misspelt request into a pass, so nothing is checked.",
    example: "groundcheck fsm check model.json --only S22",
};

pub(crate) const INPUT_UNREADABLE: Code = Code {
    code: "INPUT_UNREADABLE",
    severity: Severity::Error,
    title: "An input cannot be read",
    explanation: "The host could not hand an input over: the file is missing, is a folder or may not be \
        read, or the value is not one that can be checked. Other inputs of the same run are still checked.",
    example: "groundcheck fsm check no-such-file.json",
};

pub(crate) const FILE_NOT_READ: Code = Code {
    code: "FILE_NOT_READ",
    severity: Severity::Warning,
    title: "The check needs a file that it was not given",
    explanation: "The check cannot be finished without the content of some files, which `needs` lists. Give \
        it under `files`, or use a workspace with a reader, and check again.",
    example: "await verifyEnvelope(sidecar, { files: { 'report.md': null } })",
};

/// The codes that any checker can report.
pub(crate) const GENERAL_CODES: &[&Code] = &[&OPTION_INVALID, &INPUT_UNREADABLE, &FILE_NOT_READ];
