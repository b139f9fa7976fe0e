//! D-0 to D-3: how much context the hand-off carries.

use super::contract::Contract;
use super::gates::{GateId, Ledger};
use crate::source::{Node, ParseError};
use crate::util::wording::quoted;

const MAX_SUMMARY_TOKENS: usize = 200;

/// The standard's estimate, at four bytes to a token.
pub(super) fn tokens(text: &str) -> usize {
    (text.len() + 1) / 4
}

pub(super) fn check(envelope: &Node, contract: Option<&Contract>, ledger: &mut Ledger) {
    let fault = |path, message: String, help: &str| ParseError::new(envelope.span_at(path), message, help);
    let absent = || {
        fault(
            "context_delta",
            "there is no `context_delta`, so no token budget is checked".to_owned(),
            "The sender should add one.",
        )
    };
    ledger.judge(GateId::D0, envelope.get("context_delta").is_none().then(absent));

    let count = |node: &Node, path| node.at(path)?.integer();
    let budgets = [
        (GateId::D1, count(envelope, "context_delta.token_budget"), "the envelope's budget"),
        (
            GateId::D2,
            contract.and_then(|contract| count(contract, "context_delta.token_budget_max")),
            "the contract's cap",
        ),
    ];
    for (id, budget, name) in budgets {
        if let Some((used, budget)) = count(envelope, "context_delta.tokens_used").zip(budget) {
            let over = || {
                fault(
                    "context_delta.tokens_used",
                    format!("{used} tokens are used, but {name} is {budget}"),
                    "The sender must hand on less, and refer to the rest by handle.",
                )
            };
            ledger.judge(id, (used > budget).then(over));
        }
    }
    if let Some(length) = envelope.text_at("context_delta.summary").map(tokens) {
        let long = || {
            fault(
                "context_delta.summary",
                format!("the summary is about {length} tokens, more than {MAX_SUMMARY_TOKENS}"),
                "Keep it to what is new since the parent.",
            )
        };
        ledger.judge(GateId::D3, (length > MAX_SUMMARY_TOKENS).then(long));
    }
    let required =
        contract.into_iter().flat_map(|contract| contract.texts_at("context_delta.required_handles"));
    for handle in required
        .filter(|&handle| !envelope.texts_at("context_delta.input_handles").any(|given| given == handle))
    {
        let message = format!("`input_handles` lacks {}, which the contract requires", quoted(handle));
        ledger.note_or_fail(
            "handle",
            GateId::E9,
            fault("context_delta.input_handles", message, "The sender should list it."),
        );
    }
}
