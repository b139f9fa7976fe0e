//! What some performatives must carry. The standard has no gate for these rules.

use super::gates::{GateId, Ledger};
use crate::source::{Node, ParseError};

const MAX_ACKNOWLEDGEMENT_BYTES: usize = 256;

pub(super) fn check(envelope: &Node, payload: Option<&[u8]>, ledger: &mut Ledger) {
    faults(envelope).into_iter().for_each(|fault| ledger.note_or_fail("performative", GateId::E9, fault));
    if envelope.text_at("performative") == Some("ACKNOWLEDGE")
        && payload.is_some_and(|payload| payload.len() > MAX_ACKNOWLEDGEMENT_BYTES)
    {
        let message =
            format!("an acknowledgement's payload is larger than {MAX_ACKNOWLEDGEMENT_BYTES} bytes");
        ledger.note(
            "performative",
            ParseError::new(envelope.span_at("performative"), message, "Use `INFORM` to say more."),
        );
    }
}

pub(super) fn faults(envelope: &Node) -> Vec<ParseError> {
    let fault = |message: &str, help: &str| ParseError::new(envelope.span_at("performative"), message, help);
    let lacks_assumption = envelope.texts_at("assumptions").all(|assumption| assumption.trim().is_empty());
    let mut faults = Vec::new();
    match envelope.text_at("performative") {
        Some("ESCALATE") if lacks_assumption => {
            faults.push(fault("an escalation does not name its trigger", "Add an assumption `trigger: ...`."))
        }
        Some("REFUSE") => {
            faults.extend(lacks_assumption.then(|| {
                fault("a refusal does not name what is refused", "Add an assumption `refused: ...`.")
            }));
            if !matches!(envelope.text_at("expected_response.performative"), Some("DELEGATE" | "DECIDE")) {
                faults.push(fault(
                    "a refusal does not expect `DELEGATE` or `DECIDE` in reply",
                    "Put one of them in `expected_response`.",
                ));
            }
        }
        _ => {}
    }
    faults
}
