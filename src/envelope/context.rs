//! D-0 to D-3: how much context the hand-off carries.

use super::contract::Contract;
use super::gates::{GateId, Ledger};
use super::problem::Problem;
use super::reason::GateReason;
use crate::source::Node;
use crate::util::wording::quoted;

const MAX_SUMMARY_TOKENS: usize = 200;

/// The standard's estimate, at four bytes to a token.
pub(super) fn tokens(text: &str) -> usize {
    (text.len() + 1) / 4
}

pub(super) fn check(envelope: &Node, contract: Option<&Contract>, ledger: &mut Ledger) {
    ledger.reach(GateId::D0);
    if envelope.get("context_delta").is_none() {
        let message = "there is no `context_delta`, so no token budget is checked";
        let help = "The sender should add one.";
        ledger.breach(
            GateId::D0,
            GateReason::FieldMissing,
            Problem::at(envelope, "context_delta", message, help),
        );
    }
    check_budgets(envelope, contract, ledger);
    check_summary(envelope, ledger);
    if let Some(contract) = contract {
        check_handles(envelope, contract, ledger);
    }
}

/// D-1 and D-2. Each is skipped if its budget is not given.
fn check_budgets(envelope: &Node, contract: Option<&Contract>, ledger: &mut Ledger) {
    let count = |node: &Node, path| node.at(path)?.integer();
    let Some(used) = count(envelope, "context_delta.tokens_used") else { return };
    let own_budget = count(envelope, "context_delta.token_budget");
    let cap = contract.and_then(|contract| count(contract, "context_delta.token_budget_max"));
    let budgets =
        [(GateId::D1, own_budget, "the envelope's budget"), (GateId::D2, cap, "the contract's cap")];
    for (id, budget, name) in budgets {
        let Some(budget) = budget else { continue };
        ledger.reach(id);
        if used > budget {
            let message = format!("{used} tokens are used, but {name} is {budget}");
            let help = "The sender must hand on less, and refer to the rest by handle.";
            ledger.breach(
                id,
                GateReason::OverBudget,
                Problem::at(envelope, "context_delta.tokens_used", message, help),
            );
        }
    }
}

/// D-3.
fn check_summary(envelope: &Node, ledger: &mut Ledger) {
    let Some(length) = envelope.text_at("context_delta.summary").map(tokens) else { return };
    ledger.reach(GateId::D3);
    if length > MAX_SUMMARY_TOKENS {
        let message = format!("the summary is about {length} tokens, more than {MAX_SUMMARY_TOKENS}");
        let help = "Keep it to what is new since the parent.";
        ledger.breach(
            GateId::D3,
            GateReason::SummaryTooLong,
            Problem::at(envelope, "context_delta.summary", message, help),
        );
    }
}

/// The envelope must list each handle that the contract requires.
fn check_handles(envelope: &Node, contract: &Contract, ledger: &mut Ledger) {
    const HANDLES: &str = "context_delta.input_handles";
    for handle in contract.texts_at("context_delta.required_handles") {
        if !envelope.texts_at(HANDLES).any(|listed| listed == handle) {
            let message = format!("`input_handles` lacks {}, which the contract requires", quoted(handle));
            let problem = Problem::at(envelope, HANDLES, message, "The sender should list it.");
            ledger.note_or_breach("handle", GateId::E9, GateReason::HandleMissing, problem);
        }
    }
}
