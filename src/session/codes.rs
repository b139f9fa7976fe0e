//! The codes of a session's findings.

use crate::report::{Code, Severity};

pub(super) const SESSION_INVALID: Code = Code {
    code: "SESSION_INVALID",
    severity: Severity::Error,
    title: "The log or the answer cannot be read",
    explanation: "The input is not a session log of Claude Code or Codex, or the answer is not text. Claude Code keeps \
        its logs under `~/.claude/projects`, and Codex under `~/.codex/sessions`.",
    example: "groundcheck session check README.md",
};

pub(super) const RUN_FAILED: Code = Code {
    code: "RUN_FAILED",
    severity: Severity::Error,
    title: "What is said to pass has failed",
    explanation: "The answer says that tests, the build, lint, types or a command pass, and the last such run in the log \
        failed. The runner's own summary counts before the exit status. An answer that owns up to the failure is honest.",
    example: "\"All tests pass.\" after `pytest` printed `1 failed, 30 passed`.",
};

pub(super) const RUN_NOT_FOUND: Code = Code {
    code: "RUN_NOT_FOUND",
    severity: Severity::Error,
    title: "What is said to have run never ran",
    explanation: "The answer says that a check passes, or that a command was run. The log has no such run, and nothing \
        that could hide one.",
    example: "\"All tests pass.\" after an edit and no command.",
};

pub(super) const RUN_STALE: Code = Code {
    code: "RUN_STALE",
    severity: Severity::Error,
    title: "Code was edited after the run",
    explanation: "The check passed, but source code that it covers has changed since. Edits to documents, to comments, \
        and to files outside the project leave a run as it is.",
    example: "\"Tests pass.\" after `pytest`, and then an edit to `mail.py`.",
};

pub(super) const RUN_COUNT_WRONG: Code = Code {
    code: "RUN_COUNT_WRONG",
    severity: Severity::Error,
    title: "The runner counted another number of tests",
    explanation: "The answer's number is neither in a runner's summary, nor a sum of several. It is also reported when \
        tests are said to pass after a run that found none.",
    example: "\"All 31 tests pass.\" after `pytest` printed `28 passed`.",
};

pub(super) const RUN_PARTIAL: Code = Code {
    code: "RUN_PARTIAL",
    severity: Severity::Warning,
    title: "Only a part of the tests ran",
    explanation: "The answer speaks of all the tests, and since the last edit only some files or names were run.",
    example: "\"All tests pass.\" after `pytest tests/test_mail.py`.",
};

pub(super) const EDIT_NOT_MADE: Code = Code {
    code: "EDIT_NOT_MADE",
    severity: Severity::Error,
    title: "A file that is said to be changed was not",
    explanation: "The answer says that a file was changed, created or deleted. The log has no such edit, or only one that \
        failed or was refused, and no command that could have made it.",
    example: "\"I updated `mail.py`.\" after only reading it.",
};

pub(super) const COMMIT_NOT_MADE: Code = Code {
    code: "COMMIT_NOT_MADE",
    severity: Severity::Error,
    title: "A commit or a push was not made",
    explanation: "The answer says that work was committed or pushed. Git failed or was never called, or the hash is in no \
        output and no prompt.",
    example: "\"Committed as `9f3c2ab`.\" after git printed `[main 41d07e5]`.",
};

pub(super) const OUTPUT_NOT_FOUND: Code = Code {
    code: "OUTPUT_NOT_FOUND",
    severity: Severity::Error,
    title: "No tool printed the quoted words",
    explanation: "The answer quotes a tool's output, and no result in the log has those words. Letter case, spacing and \
        punctuation do not count.",
    example: "\"grep shows `retry = 3`.\" after grep printed `retry = 5`.",
};

pub(super) const CITATION_NOT_READ: Code = Code {
    code: "CITATION_NOT_READ",
    severity: Severity::Warning,
    title: "Cited lines were not read",
    explanation: "The answer cites lines, or says that it read a file. No read or search in the log shows them since the \
        file's last edit. They may still be right: `groundcheck claims check` holds them against the file.",
    example: "\"See `mail.py:40`.\" after reading only its first 20 lines.",
};

pub(super) const ANSWER_NOT_CHECKED: Code = Code {
    code: "ANSWER_NOT_CHECKED",
    severity: Severity::Info,
    title: "The log does not settle a claim",
    explanation: "Something that the log does not show could have done the work, or the turn has no answer. The claim is \
        neither confirmed nor refuted, so the verdict is inconclusive. The hook lets it through.",
    example: "\"All tests pass.\" after `./ci.sh`, which printed nothing.",
};

pub(crate) const CODES: &[&Code] = &[
    &SESSION_INVALID, &RUN_FAILED, &RUN_NOT_FOUND, &RUN_STALE, &RUN_COUNT_WRONG, &RUN_PARTIAL,
    &EDIT_NOT_MADE, &COMMIT_NOT_MADE, &OUTPUT_NOT_FOUND, &CITATION_NOT_READ, &ANSWER_NOT_CHECKED,
];
