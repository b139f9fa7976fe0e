//! What some performatives must carry. The standard has no gate for these rules.

use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use crate::source::Node;

const MAX_ACKNOWLEDGEMENT_BYTES: usize = 256;

pub(super) fn check(envelope: &Node, payload: Option<&[u8]>, ledger: &mut Ledger) {
    if let Some(problem) = missing_assumption(envelope) {
        ledger.note_or_breach("performative", GateId::E9, GateReason::AssumptionMissing, problem);
    }
    if let Some(problem) = missing_expected_reply(envelope) {
        ledger.note_or_breach("performative", GateId::E9, GateReason::ExpectedReplyMissing, problem);
    }
    if envelope.text_at("performative") == Some("ACKNOWLEDGE")
        && payload.is_some_and(|payload| payload.len() > MAX_ACKNOWLEDGEMENT_BYTES)
    {
        let message =
            format!("an acknowledgement's payload is larger than {MAX_ACKNOWLEDGEMENT_BYTES} bytes");
        ledger.note(
            "performative",
            Problem::at(envelope, "performative", message, "Use `INFORM` to say more."),
        );
    }
}

/// An escalation or a refusal must give its cause among its `assumptions`.
pub(super) fn missing_assumption(envelope: &Node) -> Option<Problem> {
    let (message, help) = match envelope.text_at("performative")? {
        "ESCALATE" => ("an escalation does not name its trigger", "Add an assumption `trigger: ...`."),
        "REFUSE" => ("a refusal does not name what is refused", "Add an assumption `refused: ...`."),
        _ => return None,
    };
    if envelope.texts_at("assumptions").any(|assumption| !assumption.trim().is_empty()) {
        return None;
    }
    Some(Problem::at(envelope, "performative", message, help))
}

/// A refusal must ask for the work to be passed on, or for a decision.
pub(super) fn missing_expected_reply(envelope: &Node) -> Option<Problem> {
    if envelope.text_at("performative")? != "REFUSE"
        || matches!(envelope.text_at("expected_response.performative"), Some("DELEGATE" | "DECIDE"))
    {
        return None;
    }
    let message = "a refusal does not expect `DELEGATE` or `DECIDE` in reply";
    Some(Problem::at(envelope, "performative", message, "Put one of them in `expected_response`."))
}
