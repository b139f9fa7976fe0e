//! How a check ends: proved, violated or unknown.
//!
//! A check cannot make a proof itself. It hands [`Check::conclude`] a [`Coverage`], which has no default, so it
//! has to say what its answer rests on. That gives a proof only if no limit kept the check from seeing all of it.

use std::collections::BTreeSet;

use super::context::Cx;
use super::paths::Run;
use super::{Check, unknown_events};
use crate::fsm::details::Status;
use crate::fsm::engine::Limit;

#[must_use]
pub(super) enum Outcome {
    /// The check saw all that it needs, and found nothing that the model does not allow.
    Proved(Proof),
    /// The check has a finding. If it also met these limits, there may be more to find.
    Violated(BTreeSet<Limit>),
    /// The check has no finding, and these limits kept it from seeing all that it needs.
    Unknown(BTreeSet<Limit>),
}

/// Its field is private, so that only [`Check::conclude`] can make an [`Outcome::Proved`].
pub(super) struct Proof(());

impl Outcome {
    pub(super) fn status(&self) -> Status {
        match self {
            Self::Proved(_) => Status::Pass,
            Self::Violated(_) => Status::Fail,
            Self::Unknown(_) => Status::Inconclusive,
        }
    }

    /// Whether the check saw all that it needs. A report can pass only if every check did.
    pub(super) fn is_conclusive(&self) -> bool {
        match self {
            Self::Proved(_) => true,
            Self::Violated(limits) => limits.is_empty(),
            Self::Unknown(_) => false,
        }
    }

    pub(super) fn into_limits(self) -> BTreeSet<Limit> {
        match self {
            Self::Proved(_) => BTreeSet::new(),
            Self::Violated(limits) | Self::Unknown(limits) => limits,
        }
    }
}

impl Check {
    /// The outcome of this check, once it has reported all that it found.
    pub(super) fn conclude(&self, cx: Cx, mut coverage: Coverage) -> Outcome {
        if cx.is_approximated() {
            coverage.add_limit(Limit::Approximation);
        }
        if unknown_events::leave_open(cx, self) {
            coverage.add_limit(Limit::UnknownEvent);
        }
        if self.codes.iter().any(|code| cx.has_listed(code)) {
            Outcome::Violated(coverage.limits)
        } else if coverage.is_complete() {
            Outcome::Proved(Proof(()))
        } else {
            Outcome::Unknown(coverage.limits)
        }
    }
}

/// Whether some work saw all that its answer depends on, or else the limits that kept it from that.
/// Limits can be added and never removed.
#[must_use]
pub(super) struct Coverage {
    limits: BTreeSet<Limit>,
}

impl Coverage {
    /// For an answer that depends on every reachable configuration.
    pub(super) fn of_search(cx: Cx) -> Self {
        Self { limits: cx.search_limits() }
    }

    /// For an answer that depends on every reachable configuration of the baseline.
    pub(super) fn of_baseline_search(old: Cx) -> Self {
        Self::of_search(old).for_baseline(old)
    }

    /// For an answer that follows from the model's text alone, however the search ended.
    /// A check of a list of properties starts with this, and merges in the coverage of each.
    pub(super) fn without_search() -> Self {
        Self { limits: BTreeSet::new() }
    }

    /// For a property that a run refutes, which it does whatever the search has missed.
    pub(super) fn of_counterexample(_: &Run) -> Self {
        Self { limits: BTreeSet::new() }
    }

    /// For work that a limit stopped before it had an answer.
    pub(super) fn stopped_by(limit: Limit) -> Self {
        Self { limits: BTreeSet::from([limit]) }
    }

    /// For work that was done on the baseline. What ended that model's search becomes [`Limit::Baseline`], since
    /// the remedy is in that model.
    pub(super) fn for_baseline(self, old: Cx) -> Self {
        let of_search = old.search_limits();
        let renamed = |limit| if of_search.contains(&limit) { Limit::Baseline } else { limit };
        Self { limits: self.limits.into_iter().map(renamed).collect() }
    }

    pub(super) fn add_limit(&mut self, limit: Limit) {
        self.limits.insert(limit);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.limits.extend(other.limits);
    }

    pub(super) fn is_complete(&self) -> bool {
        self.limits.is_empty()
    }
}

/// A context whose search has every reachable configuration. To say that something never happens takes one.
#[derive(Clone, Copy)]
pub(super) struct CompleteSearch<'a>(Cx<'a>);

impl<'a> CompleteSearch<'a> {
    pub(super) fn of(cx: Cx<'a>) -> Option<Self> {
        cx.search_limits().is_empty().then_some(Self(cx))
    }

    pub(super) fn context(self) -> Cx<'a> {
        self.0
    }
}
