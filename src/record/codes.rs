//! The finding codes of records and conversations.

use crate::report::{Code, Severity};

pub(super) const RECORD_INVALID: Code = Code {
    code: "RECORD_INVALID",
    severity: Severity::Error,
    title: "The record is not JSON",
    explanation: "The record cannot be read as one JSON document, on its own or in a Markdown fence, or it has a \
        key twice. Nothing is checked.",
    example: r#""units": [,]"#,
};

pub(super) const RECORD_SHAPE: Code = Code {
    code: "RECORD_SHAPE",
    severity: Severity::Error,
    title: "The record has the wrong form",
    explanation: "A member is unknown, missing, null, of the wrong type or over its limit. The record is refused, \
        and no quote is looked at until its form is right. `evidence.path` has the place.",
    example: r#""confidence": "high""#,
};

pub(super) const RECORD_REFUSED: Code = Code {
    code: "RECORD_REFUSED",
    severity: Severity::Error,
    title: "The record breaks a rule, and is refused",
    explanation: "A key is used twice, a source or a link names nothing, or a stance, a role, a field or a work \
        item is not allowed as it is. Nothing changes until all of these are mended. `evidence.rule` \
        names the rule.",
    example: r#""supersedes": "trace:7c1e/no-such-record""#,
};

pub(super) const RECORD_QUOTE_NOT_FOUND: Code = Code {
    code: "RECORD_QUOTE_NOT_FOUND",
    severity: Severity::Error,
    title: "A quote is not in its message",
    explanation: "A quote must be one exact stretch of the message that it names; only CRLF and LF are alike. A \
        miss in evidence or an adoption quarantines the unit, and any other refuses the record. \
        `evidence.nearest` has the nearest passage, and `evidence.foundIn` another message that has the \
        words.",
    example: r#""source": "s1", "quote": "Use PNG ... everywhere""#,
};

pub(super) const RECORD_NO_EVIDENCE: Code = Code {
    code: "RECORD_NO_EVIDENCE",
    severity: Severity::Error,
    title: "A unit has no evidence",
    explanation: "Every unit needs a quote in its own `evidence`. Without one it is quarantined, whatever its \
        options cite.",
    example: r#""evidence": []"#,
};

pub(super) const RECORD_CANDIDATE: Code = Code {
    code: "RECORD_CANDIDATE",
    severity: Severity::Warning,
    title: "A unit is kept, but is not in force",
    explanation: "Its quotes are true, but no one adopted the decision, no edit or commit shows the \
        implementation, or it cannot replace the record that it names.",
    example: r#""kind": "decision", "adoption": []"#,
};

pub(super) const RECORD_ADOPTION_LEFT_OUT: Code = Code {
    code: "RECORD_ADOPTION_LEFT_OUT",
    severity: Severity::Warning,
    title: "An adoption does not count",
    explanation: "The words are pasted or quoted and not their author's own, the unit is of a kind that is not \
        adopted, the message was taken back or written by the agent's host, or the AI may not decide this by \
        itself. `evidence.rule` says which.",
    example: r#""adoption": [{ "source": "s3", "quote": "> Let us use Redis." }]"#,
};

pub(super) const RECORD_ADOPTION_STALE: Code = Code {
    code: "RECORD_ADOPTION_STALE",
    severity: Severity::Warning,
    title: "The adoption is older than the proposal",
    explanation: "The owner agreed before the latest message that proposes it, so what they agreed to may have \
        been something else.",
    example: r#""evidence": [{ "source": "s4", "role": "proposes", ... }], "adoption": [{ "source": "s3", ... }]"#,
};

pub(super) const RECORD_NEGATION_LEFT_OUT: Code = Code {
    code: "RECORD_NEGATION_LEFT_OUT",
    severity: Severity::Warning,
    title: "A quote starts right after a negation",
    explanation: "The words are there, but in the message an English negation such as \"not\", \"never\" or \
        \"don't\" comes right before them.",
    example: r#""quote": "use tabs", of the message "Don't use tabs.""#,
};

pub(super) const RECORD_ANCHOR: Code = Code {
    code: "RECORD_ANCHOR",
    severity: Severity::Warning,
    title: "An anchor is wrong, or was cut down",
    explanation: "Its path is not plain, is missing or is a folder, its symbol is not in the file or may be a \
        secret, or its commit is not known to have the file. `evidence.rule` says which.",
    example: r#""path": "../src/queue.rs""#,
};

pub(super) const RECORD_COMMAND_LEFT_OUT: Code = Code {
    code: "RECORD_COMMAND_LEFT_OUT",
    severity: Severity::Warning,
    title: "A command is left out",
    explanation: "A command belongs to a dead end, and is one plain command of 3 to 200 characters: several words, \
        with no quotation mark, `;`, `|`, `&`, secret or placeholder.",
    example: r#""commands": ["make && make install"]"#,
};

pub(super) const RECORD_ALIAS_LEFT_OUT: Code = Code {
    code: "RECORD_ALIAS_LEFT_OUT",
    severity: Severity::Warning,
    title: "An alias is left out",
    explanation: "An alias has 1 to 40 characters, and none that cannot be seen.",
    example: r#""aliases": [""]"#,
};

pub(super) const RECORD_SECRET: Code = Code {
    code: "RECORD_SECRET",
    severity: Severity::Warning,
    title: "The record holds what looks like a secret",
    explanation: "Secrets are known by their shape alone. Messages show `[redacted]` in their place, and so does \
        the store.",
    example: r#""text": "Deploy with DEPLOY_TOKEN=abc123""#,
};

pub(super) const RECORD_QUESTION_NOT_CLOSED: Code = Code {
    code: "RECORD_QUESTION_NOT_CLOSED",
    severity: Severity::Warning,
    title: "An answer does not close its question",
    explanation: "The question is closed already, or the unit is not active, or it is a decision that is not the \
        owner's.",
    example: r#""kind": "decision", "adoption": [], "answers": ["trace:7c1e/ttl"]"#,
};

pub(super) const RECORD_CONFLICT: Code = Code {
    code: "RECORD_CONFLICT",
    severity: Severity::Info,
    title: "Two records contradict each other",
    explanation: "Both keep their state, but are held back from being shown unasked until one is superseded. The \
        owner's decision is held back only by another of the owner's.",
    example: r#""conflicts": ["trace:7c1e/png-only"]"#,
};

pub(super) const RECORD_CONTEXT_INVALID: Code = Code {
    code: "RECORD_CONTEXT_INVALID",
    severity: Severity::Error,
    title: "The context cannot be read",
    explanation: "It is not JSON, or a fact in it is unknown or of the wrong form. Ignoring it could change a \
        verdict, so nothing is checked.",
    example: r#""interactive": "yes""#,
};

pub(super) const RECORD_STORE_INVALID: Code = Code {
    code: "RECORD_STORE_INVALID",
    severity: Severity::Error,
    title: "The store cannot be used",
    explanation: "It is damaged, or a newer groundcheck wrote it. It is left exactly as it is, and nothing is \
        checked or saved.",
    example: r#""schema": "groundcheck/records/v2""#,
};

pub(super) const CONVERSATION_INVALID: Code = Code {
    code: "CONVERSATION_INVALID",
    severity: Severity::Error,
    title: "The conversation cannot be read",
    explanation: "It has none of the known forms, two messages have one id, or a session log has no message from \
        the owner.",
    example: "groundcheck record messages README.md",
};

pub(super) const CONVERSATION_NOTE: Code = Code {
    code: "CONVERSATION_NOTE",
    severity: Severity::Warning,
    title: "The conversation was read with a reservation",
    explanation: "Lines of a log could not be read, its run was headless, it has input that the user did not type, \
        or a print-out lacks pages or is out of order. `evidence.topic` says which.",
    example: "head -c 5000 session.jsonl | groundcheck record messages -",
};

pub(crate) const CODES: &[&Code] = &[
    &RECORD_INVALID,
    &RECORD_SHAPE,
    &RECORD_REFUSED,
    &RECORD_QUOTE_NOT_FOUND,
    &RECORD_NO_EVIDENCE,
    &RECORD_CANDIDATE,
    &RECORD_ADOPTION_LEFT_OUT,
    &RECORD_ADOPTION_STALE,
    &RECORD_NEGATION_LEFT_OUT,
    &RECORD_ANCHOR,
    &RECORD_COMMAND_LEFT_OUT,
    &RECORD_ALIAS_LEFT_OUT,
    &RECORD_SECRET,
    &RECORD_QUESTION_NOT_CLOSED,
    &RECORD_CONFLICT,
    &RECORD_CONTEXT_INVALID,
    &RECORD_STORE_INVALID,
    &CONVERSATION_INVALID,
    &CONVERSATION_NOTE,
];
