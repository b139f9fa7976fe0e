//! I-5 and S-3: what high trust calls for, and what the envelope lets its receiver do.

use super::contract::Contract;
use super::details::{Authorization, Details, Level};
use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use super::schema::TRUST_LEVELS;
use super::version;
use crate::source::Node;

const TRUST: &str = "constraints.trust_level";

pub(super) fn check(
    envelope: &Node,
    contract: Option<&Contract>,
    ledger: &mut Ledger,
    details: &mut Details,
) {
    let declared = envelope.text_at(TRUST).unwrap_or("standard");
    let is_high = effective_level(envelope, declared, contract, ledger) == "high";
    let gate_level = if version(envelope) == Some((2, 1)) { Level::Must } else { Level::Should };

    if ledger.holds(GateId::I2) {
        ledger.reach(GateId::I5).level = gate_level;
        if is_high && envelope.text_at("integrity.method") == Some("sha256") {
            let message = "a high-trust envelope has only a plain digest, which anyone can recompute";
            let help = "The sender should use `hmac-sha256`.";
            ledger.breach(
                GateId::I5,
                GateReason::HighTrustWithoutHmac,
                Problem::at(envelope, "integrity.method", message, help),
            );
        }
    }
    ledger.reach(GateId::S3).level = gate_level;
    if is_high && envelope.get("ise").is_none() && version(envelope) >= Some((2, 0)) {
        let message = "a high-trust envelope has no `ise` block";
        let help = "The sender should say there how its claims were checked.";
        ledger.breach(
            GateId::S3,
            GateReason::HighTrustWithoutIse,
            Problem::at(envelope, TRUST, message, help),
        );
    }
    check_grade(envelope, is_high, ledger);

    // The declared level is reported, since the receiver must not follow a low-trust payload whatever the contract says.
    if TRUST_LEVELS.contains(&declared) {
        details.trust_level = Some(declared.to_owned());
    }
    details.authorization = Some(authorization(envelope));
}

/// The trust level that the gates go by: the declared one, or in strict mode the contract's if that is higher.
fn effective_level<'a>(
    envelope: &Node,
    declared: &'a str,
    contract: Option<&'a Contract>,
    ledger: &mut Ledger,
) -> &'a str {
    let rank = |level: &str| TRUST_LEVELS.iter().position(|known| *known == level);
    if let Some(required) = contract.and_then(|contract| contract.text_at("trust_level"))
        && rank(declared).is_some()
        && rank(required) > rank(declared)
    {
        let message =
            format!("the envelope's trust level is `{declared}`, below the contract's `{required}`");
        let help = "Strict mode holds it to the contract's level.";
        ledger.note("trust", Problem::at(envelope, TRUST, message, help));
        if ledger.is_strict {
            return required;
        }
    }
    declared
}

fn authorization(envelope: &Node) -> Authorization {
    let flags = envelope.at("ise.receiver_authorization");
    let flag = |name: &str| flags?.flag_at(name);
    Authorization {
        auto_route: flag("auto_route").unwrap_or(true),
        auto_merge: flag("auto_merge").unwrap_or(false),
        auto_deploy: flag("auto_deploy").unwrap_or(false),
    }
}

/// The standard's two recommendations about `assertion_grade`, which have no gate.
fn check_grade(envelope: &Node, is_high: bool, ledger: &mut Ledger) {
    let Some(grade) = envelope.text_at("ise.assertion_grade") else { return };
    let span = envelope.span_at("ise.assertion_grade");
    if is_high
        && matches!(envelope.text_at("performative"), Some("PROPOSE" | "DECIDE"))
        && matches!(grade, "unverified" | "self-attested")
    {
        let message = format!("a high-trust proposal or decision is only `{grade}`");
        ledger.note("grade", Problem::new(span, message, "It should be `validated` or `human-reviewed`."));
    }
    let is_independent = envelope.is_true("ise.verification.fresh_context")
        && envelope.text_at("ise.verification.checker") != envelope.text_at("from.eidolon");
    if grade == "validated" && version(envelope) == Some((2, 1)) && !is_independent {
        let message = "the payload is graded `validated`, but no other agent checked it in a fresh context";
        ledger.note("grade", Problem::new(span, message, "Treat it as `self-attested`."));
    }
}
