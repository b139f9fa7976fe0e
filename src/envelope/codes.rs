//! The finding codes of envelopes.

use crate::report::{Code, Severity};

pub(super) const SCHEMA_INVALID: Code = Code {
    code: "SCHEMA_INVALID",
    severity: Severity::Error,
    title: "The envelope is malformed",
    explanation: "The sidecar is not one JSON object, or a field is missing, unknown or of the wrong form. \
        Every such fault is listed, and `evidence.gate` names its gate. The hand-off goes to a person.",
    example: r#""performative": "inform""#,
};

pub(super) const UNDECLARED_EDGE: Code = Code {
    code: "UNDECLARED_EDGE",
    severity: Severity::Error,
    title: "No contract allows this hand-off",
    explanation: "None of the contracts is for this sender and addressee, or the envelope is addressed to \
        another than the receiver. Add a contract if the edge is meant to exist.",
    example: r#""from": { "eidolon": "stranger", "version": "1.0.0" }"#,
};

pub(super) const PERFORMATIVE_NOT_ALLOWED: Code = Code {
    code: "PERFORMATIVE_NOT_ALLOWED",
    severity: Severity::Error,
    title: "The contract does not allow this performative",
    explanation: "The performative is not under `performatives_allowed` in the edge's contract.",
    example: r#""performative": "DECIDE""#,
};

pub(super) const ARTIFACT_KIND_NOT_ALLOWED: Code = Code {
    code: "ARTIFACT_KIND_NOT_ALLOWED",
    severity: Severity::Error,
    title: "The contract does not allow this kind of payload",
    explanation: "`artifact.kind` is not under `artifacts` in the edge's contract.",
    example: r#""kind": "change-summary""#,
};

pub(super) const INTEGRITY_MISMATCH: Code = Code {
    code: "INTEGRITY_MISMATCH",
    severity: Severity::Error,
    title: "The payload cannot be shown to be the one that was sealed",
    explanation: "The payload is missing or its bytes do not give the declared digest, an HMAC has no key to \
        check it with, or HMAC is required and was not used. Do not use the payload. The hand-off goes back \
        to its sender.",
    example: "echo 'one more line' >> report.md; groundcheck envelope verify report.md",
};

pub(super) const CONTEXT_OVER_BUDGET: Code = Code {
    code: "CONTEXT_OVER_BUDGET",
    severity: Severity::Error,
    title: "The hand-off uses more tokens than it may",
    explanation: "`tokens_used` is above the envelope's own `token_budget`, or above the contract's cap.",
    example: r#""token_budget": 4000, "tokens_used": 4001"#,
};

pub(super) const MISSING_REQUIRED_SECTION: Code = Code {
    code: "MISSING_REQUIRED_SECTION",
    severity: Severity::Error,
    title: "The payload lacks a section that the contract requires",
    explanation: "No Markdown heading of the payload matches a name under `required_sections`. Letter case and \
        punctuation do not count, and a heading may go on after the name. Only strict mode fails for this; \
        otherwise it is a note.",
    example: "groundcheck envelope verify report.md --strict",
};

/// A report's one `failureCode` is the first of these that it has.
pub(super) const BY_PRIORITY: [&Code; 7] = [
    &SCHEMA_INVALID,
    &UNDECLARED_EDGE,
    &PERFORMATIVE_NOT_ALLOWED,
    &ARTIFACT_KIND_NOT_ALLOWED,
    &INTEGRITY_MISMATCH,
    &CONTEXT_OVER_BUDGET,
    &MISSING_REQUIRED_SECTION,
];

pub(super) const ENVELOPE_WARNING: Code = Code {
    code: "ENVELOPE_WARNING",
    severity: Severity::Warning,
    title: "A gate that should hold does not",
    explanation: "The envelope breaks a SHOULD of the standard. `evidence.gate` names the gate.",
    example: r#""size_bytes": 1"#,
};

pub(super) const ENVELOPE_NOTE: Code = Code {
    code: "ENVELOPE_NOTE",
    severity: Severity::Info,
    title: "The envelope breaks a rule that has no gate",
    explanation: "The standard or the contract asks for something that its own checker does not enforce, and \
        that real senders often leave out. `evidence.topic` says what. Strict mode fails most of these.",
    example: r#""message_id": "msg-17""#,
};

pub(super) const ENVELOPE_NOT_FOUND: Code = Code {
    code: "ENVELOPE_NOT_FOUND",
    severity: Severity::Warning,
    title: "There is no envelope to verify",
    explanation: "The payload has no sidecar, or the folder holds none. Envelopes are optional, so this is no \
        failure, but nothing was verified: the verdict is inconclusive.",
    example: "groundcheck envelope verify README.md",
};

pub(super) const CONTRACT_NOT_GIVEN: Code = Code {
    code: "CONTRACT_NOT_GIVEN",
    severity: Severity::Warning,
    title: "The edge cannot be judged without its contract",
    explanation: "No contracts were given, and the edge is not built in, so it is not known whether this \
        hand-off is allowed. The other gates still run. Give the folder of contracts with `--contracts`.",
    example: r#""from": { "eidolon": "atlas", "version": "1.0.0" }"#,
};

pub(super) const CONTRACT_INVALID: Code = Code {
    code: "CONTRACT_INVALID",
    severity: Severity::Error,
    title: "The contracts cannot be used",
    explanation: "A contract is malformed, two are for the same edge, or the folder holds none. That is a fault \
        of the receiver's set-up and not of the envelope, so the verdict is invalid and nothing is logged.",
    example: "contract_version: 1.0",
};

pub(crate) const CODES: &[&Code] = &[
    &SCHEMA_INVALID,
    &UNDECLARED_EDGE,
    &PERFORMATIVE_NOT_ALLOWED,
    &ARTIFACT_KIND_NOT_ALLOWED,
    &INTEGRITY_MISMATCH,
    &CONTEXT_OVER_BUDGET,
    &MISSING_REQUIRED_SECTION,
    &ENVELOPE_WARNING,
    &ENVELOPE_NOTE,
    &ENVELOPE_NOT_FOUND,
    &CONTRACT_NOT_GIVEN,
    &CONTRACT_INVALID,
];
