//! I-5 and S-3: what high trust calls for, and what the envelope lets its receiver do.

use super::contract::Contract;
use super::details::{Authorization, Details, Level};
use super::gates::{GateId, Ledger};
use super::schema::TRUST_LEVELS;
use super::version;
use crate::source::{Node, ParseError};

const TRUST: &str = "constraints.trust_level";

pub(super) fn check(
    envelope: &Node,
    contract: Option<&Contract>,
    ledger: &mut Ledger,
    details: &mut Details,
) {
    let fault = |path, message: &str, help: &str| ParseError::new(envelope.span_at(path), message, help);
    let rank = |level: &str| TRUST_LEVELS.iter().position(|known| *known == level);
    let own = envelope.text_at(TRUST).unwrap_or("standard");
    let higher = contract
        .and_then(|contract| contract.text_at("trust_level"))
        .filter(|&of_edge| rank(of_edge) > rank(own) && rank(own).is_some());
    if let Some(of_edge) = higher {
        let message = format!("the envelope's trust level is `{own}`, below the contract's `{of_edge}`");
        ledger.note("trust", fault(TRUST, &message, "Strict mode holds it to the contract's level."));
    }
    let is_high = higher.filter(|_| ledger.is_strict).unwrap_or(own) == "high";
    let level = if version(envelope) == Some((2, 1)) { Level::Must } else { Level::Should };

    if ledger.holds(GateId::I2) {
        ledger.gate(GateId::I5).level = level;
        let plain = || {
            fault(
                "integrity.method",
                "a high-trust envelope has only a plain digest, which anyone can recompute",
                "The sender should use `hmac-sha256`.",
            )
        };
        ledger.judge(
            GateId::I5,
            (is_high && envelope.text_at("integrity.method") == Some("sha256")).then(plain),
        );
    }
    ledger.gate(GateId::S3).level = level;
    let lacks_ise = is_high && envelope.get("ise").is_none() && version(envelope) >= Some((2, 0));
    ledger.judge(
        GateId::S3,
        lacks_ise.then(|| {
            fault(
                TRUST,
                "a high-trust envelope has no `ise` block",
                "The sender should say there how its claims were checked.",
            )
        }),
    );
    grade(envelope, is_high, ledger);

    // The receiver must not follow a low-trust payload, whatever the contract says.
    details.trust_level = rank(own).map(|_| own.to_owned());
    let flag = |name: &str, default| {
        envelope.at("ise.receiver_authorization").and_then(|flags| flags.flag_at(name)).unwrap_or(default)
    };
    details.authorization = Some(Authorization {
        auto_route: flag("auto_route", true),
        auto_merge: flag("auto_merge", false),
        auto_deploy: flag("auto_deploy", false),
    });
}

/// The standard's two recommendations that have no gate.
fn grade(envelope: &Node, is_high: bool, ledger: &mut Ledger) {
    let (Some(grade), span) =
        (envelope.text_at("ise.assertion_grade"), envelope.span_at("ise.assertion_grade"))
    else {
        return;
    };
    if is_high
        && matches!(envelope.text_at("performative"), Some("PROPOSE" | "DECIDE"))
        && matches!(grade, "unverified" | "self-attested")
    {
        ledger.note(
            "grade",
            ParseError::new(
                span,
                format!("a high-trust proposal or decision is only `{grade}`"),
                "It should be `validated` or `human-reviewed`.",
            ),
        );
    }
    let is_independent = envelope.flag_at("ise.verification.fresh_context") == Some(true)
        && envelope.text_at("ise.verification.checker") != envelope.text_at("from.eidolon");
    if grade == "validated" && version(envelope) == Some((2, 1)) && !is_independent {
        let message = "the payload is graded `validated`, but no other agent checked it in a fresh context";
        ledger.note("grade", ParseError::new(span, message, "Treat it as `self-attested`."));
    }
}
