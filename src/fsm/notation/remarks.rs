//! What a reader of another notation tells the author about the model that it made.

use serde_json::json;

use crate::fsm::model::Remark;
use crate::report::{Code, Severity};
use crate::source::Span;

pub(in crate::fsm) const MODEL_NEVER_WRITTEN: Code = Code {
    code: "MODEL_NEVER_WRITTEN",
    severity: Severity::Warning,
    title: "A guard reads a variable that nothing changes",
    explanation: "In a table or a diagram, such a variable is taken as an input, which may have any value at each \
        step. If it is meant to count retries, nothing counts, and the loop may never end. Add the update, or \
        declare it with `groundcheck: input NAME`.",
    example: "State   | Event   | Next State | Guard
DIALING | timeout | DIALING    | tries < 3
DIALING | timeout | IDLE       | tries >= 3
IDLE    | dial    | DIALING    | -",
};

pub(in crate::fsm) const MODEL_INFERRED: Code = Code {
    code: "MODEL_INFERRED",
    severity: Severity::Info,
    title: "Something was not declared, and is inferred",
    explanation: "A table, a diagram or an XState machine leaves something open that a model must say, such as a \
        variable's kind and first value. The note says what was assumed. `groundcheck fsm convert --to table` shows \
        the whole model as it was understood.",
    example: "stateDiagram-v2
    [*] --> Draft
    Draft --> Live : publish [user is an editor]
    Live --> [*]",
};

pub(in crate::fsm) const MODEL_NOT_HELD: Code = Code {
    code: "MODEL_NOT_HELD",
    severity: Severity::Warning,
    title: "The notation says something that the model cannot hold",
    explanation: "The machine is checked with a looser meaning in its place, which the finding names. So it cannot \
        pass, and a run that is shown may be one that the real machine does not have.",
    example: "stateDiagram-v2
    [*] --> Waiting
    Waiting --> Waiting : timeout [delay < 60] / delay = backoff(delay)
    Waiting --> [*] : reply",
};

pub(in crate::fsm) const MODEL_ASSUMED_CONSTANT: Code = Code {
    code: "MODEL_ASSUMED_CONSTANT",
    severity: Severity::Warning,
    title: "A constant is not declared, and small values are assumed",
    explanation: "A variable meets a name that nothing writes and that looks like a constant. The machine is checked \
        with 1, 2 and 3 for it, each the same throughout, and the report is that of the worst. It says nothing of \
        larger values. Declare the real one with `groundcheck: const NAME = 5`, or give it with `--set NAME=5`.",
    example: "stateDiagram-v2
    [*] --> Sending
    Sending --> Sending : timeout [tries < MAX_RETRIES] / tries++
    Sending --> [*] : timeout [tries >= MAX_RETRIES]",
};

pub(in crate::fsm) const MODEL_DRAWN_DIFFERENTLY: Code = Code {
    code: "MODEL_DRAWN_DIFFERENTLY",
    severity: Severity::Warning,
    title: "Mermaid draws something other than what was checked",
    explanation: "What the line means is plain, and the machine is checked with that meaning. But Mermaid refuses the \
        line, or makes something else of it, so those who read the picture do not see this machine. Only the first line \
        with each kind of slip is reported.",
    example: "stateDiagram-v2
    [*] --> In Progress
    In Progress --> [*] : finish",
};

pub(super) fn remark(code: &'static Code, span: Span, message: String, help: &str) -> Remark {
    Remark { code, span, message, help: help.to_owned(), evidence: json!({}) }
}

pub(super) fn inferred(span: Span, message: String, help: &str) -> Remark {
    remark(&MODEL_INFERRED, span, message, help)
}

pub(super) fn not_held(span: Span, message: String, help: &str) -> Remark {
    remark(&MODEL_NOT_HELD, span, message, help)
}
