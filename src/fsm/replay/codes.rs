//! The finding codes of a replay. Each example is a model, an empty line, and a log.

use crate::report::{Code, Severity};

pub(crate) const CODES: &[&Code] = &[
    &REPLAY_NOT_ALLOWED,
    &REPLAY_UNKNOWN_EVENT,
    &REPLAY_WRONG_STATE,
    &REPLAY_OUT_OF_BOUNDS,
    &REPLAY_INVARIANT_VIOLATION,
    &REPLAY_INVARIANT_IN_DOUBT,
    &REPLAY_LOG_INVALID,
    &REPLAY_LINE_DAMAGED,
    &REPLAY_INCOMPLETE,
    &REPLAY_LINES_SKIPPED,
    &REPLAY_NOT_SETTLED,
    &REPLAY_NEVER_TAKEN,
];

pub(super) const REPLAY_NOT_ALLOWED: Code = Code {
    code: "REPLAY_NOT_ALLOWED",
    severity: Severity::Error,
    title: "The log has a step that the model does not allow",
    explanation: "No run of the model fits this instance's lines up to this one. The finding says where the instance \
        was, and what was allowed there. Either the code has a fault, or the model lacks a transition. The instance's \
        later lines are not checked.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> Paid : pay
  Paid --> [*] : ship

{"id": 7, "event": "ship"}"#,
};

pub(super) const REPLAY_UNKNOWN_EVENT: Code = Code {
    code: "REPLAY_UNKNOWN_EVENT",
    severity: Severity::Error,
    title: "The log has an event that the model lacks",
    explanation: "No transition has this event. Add it to the model, or if the model is not about it, skip it with \
        `--ignore-events` or `--ignore-unknown`. The instance's later lines are not checked.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> [*] : pay

{"id": 7, "event": "refund"}"#,
};

pub(super) const REPLAY_WRONG_STATE: Code = Code {
    code: "REPLAY_WRONG_STATE",
    severity: Severity::Error,
    title: "The log has another state than the model",
    explanation: "The line names a state that the model does not have, or that it cannot be in here. The state field \
        is read as the state after the event; for the state before it, use `--from-field`. The instance's later \
        lines are not checked.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> Paid : pay
  Paid --> [*] : ship

{"id": 7, "event": "pay", "state": "Open"}"#,
};

pub(super) const REPLAY_OUT_OF_BOUNDS: Code = Code {
    code: "REPLAY_OUT_OF_BOUNDS",
    severity: Severity::Error,
    title: "The log takes a variable out of its bounds",
    explanation: "The only steps that fit this line leave a variable outside its `min` or `max`, index outside an \
        array, or divide by zero. The model does not say what follows, so the instance's later lines are not checked.",
    example: "stateDiagram-v2
  %% groundcheck: var tries 0..1 = 0
  [*] --> Sending
  Sending --> Sending : retry / tries++

event
retry
retry",
};

pub(super) const REPLAY_INVARIANT_VIOLATION: Code = Code {
    code: "REPLAY_INVARIANT_VIOLATION",
    severity: Severity::Error,
    title: "The log breaks an invariant",
    explanation: "The model allows these steps, but every run that fits them breaks an invariant or misses a \
        deadline. It is reported once for each instance, at the first line that makes it certain.",
    example: "stateDiagram-v2
  %% groundcheck: before pay -> Shipped
  [*] --> Open
  Open --> Open : pay
  Open --> Shipped : ship

case,event
7,ship",
};

pub(super) const REPLAY_INVARIANT_IN_DOUBT: Code = Code {
    code: "REPLAY_INVARIANT_IN_DOUBT",
    severity: Severity::Warning,
    title: "The log may break an invariant",
    explanation: "Several runs fit the instance's lines, and some of them break an invariant. The log does not tell \
        which one happened, so there is no `pass`. Log the state too, or mend the model: `fsm check` shows such a run.",
    example: "stateDiagram-v2
  %% groundcheck: never Lost
  [*] --> Open
  Open --> Sent : send [address is known]
  Open --> Lost : send [else]

event
send",
};

pub(super) const REPLAY_LOG_INVALID: Code = Code {
    code: "REPLAY_LOG_INVALID",
    severity: Severity::Error,
    title: "The log has nothing to check",
    explanation: "The log is empty, is neither JSON lines nor CSV with a header, lacks a field that an option names, \
        or has no line with an event or a state. The finding lists the fields that it does have.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> [*] : pay

{"order": 7, "what": "pay"}"#,
};

pub(super) const REPLAY_LINE_DAMAGED: Code = Code {
    code: "REPLAY_LINE_DAMAGED",
    severity: Severity::Warning,
    title: "A line of the log cannot be read",
    explanation: "It may have been an event, so there is no `pass`. The other lines are still checked. If one lost \
        step would explain a later line that is not allowed, that finding is only a warning.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> Paid : pay
  Paid --> [*] : ship

{"id": 7, "event": "pay"}
{"id": 7, "eve"#,
};

pub(super) const REPLAY_INCOMPLETE: Code = Code {
    code: "REPLAY_INCOMPLETE",
    severity: Severity::Warning,
    title: "An instance could not be followed to its end",
    explanation: "More configurations fit its lines than `--max-states` allows, or the live instances fill the \
        memory for them. Its later lines are not checked, so there is no `pass`. Log more of what happens, bound the \
        variables that steps with no event change, or raise the limit.",
    example: "stateDiagram-v2
  %% groundcheck: var load 0..1000000 = 0
  [*] --> Up
  Up --> Up : / load++
  Up --> [*] : stop

event
stop",
};

pub(super) const REPLAY_LINES_SKIPPED: Code = Code {
    code: "REPLAY_LINES_SKIPPED",
    severity: Severity::Info,
    title: "Some lines are no events of the model",
    explanation: "They have neither an event nor a state, or an option says to skip them. The finding counts them, \
        and is at the first.",
    example: r#"stateDiagram-v2
  [*] --> Open
  Open --> [*] : pay

{"level": "info", "message": "listening"}
{"id": 7, "event": "pay"}"#,
};

pub(super) const REPLAY_NOT_SETTLED: Code = Code {
    code: "REPLAY_NOT_SETTLED",
    severity: Severity::Info,
    title: "A log does not settle this property",
    explanation: "An unfinished run is no fault, so a log cannot break `leads-to` or `can-reach`, and one run says \
        nothing of a probability. Resources, monotonic variables and the orders of events are about the model, and \
        `fsm check` settles them all. With `--any-start`, what came before the log is not known either.",
    example: "stateDiagram-v2
  %% groundcheck: leads-to Open -> Paid
  [*] --> Open
  Open --> Paid : pay

event
pay",
};

pub(super) const REPLAY_NEVER_TAKEN: Code = Code {
    code: "REPLAY_NEVER_TAKEN",
    severity: Severity::Info,
    title: "The log never takes a transition",
    explanation: "No run that fits the log has this transition. The code may lack it, or what the log comes from \
        never tried it. The log says nothing of whether it works.",
    example: "stateDiagram-v2
  [*] --> Open
  Open --> Paid : pay
  Open --> Cancelled : cancel

event
pay",
};
