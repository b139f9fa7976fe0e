//! What a caller can set for one check of a model.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;

use super::checks::{CHECKS, Check};
use super::guard::Interval;
use super::model::{MAX_PERMUTED_EVENTS, Refactoring};
use crate::limits::MAX_EXACT_INTEGER;
use crate::source::{ParseError, ParseErrors, Source, Span};
use crate::util::suggest::suggest;
use crate::util::wording::{quoted, thousands};

const DEFAULT_MAX_STATES: u64 = 5_000_000;
/// For each machine in a document, which may be checked on every keystroke.
const BRIEF_MAX_STATES: usize = 200_000;
const DEFAULT_MAX_MEMORY: u64 = 1 << 30;
const DEFAULT_PERMUTED_EVENTS: u64 = 5;

/// Enough that a small `max_states` does not leave the guards of an ordinary model undecided.
const LEAST_EFFORT: u64 = 2_000_000;

/// Configurations are numbered in 32 bits, with room to tell each apart with a resource held and free.
const MOST_STATES: u64 = 2_000_000_000;

/// Options for checking a model. Each has a default.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The most configurations to search. Default: 5,000,000.
    pub max_states: Option<u64>,
    /// The most bytes for the search to hold. Default: 1 GiB.
    pub max_memory: Option<u64>,
    /// How many events A3 reorders if the model names no `independentEvents`. Default: 5; at most 12.
    pub max_permutation_events: Option<u64>,
    /// Run only these checks, such as `S2`.
    pub only: Option<Vec<String>>,
    /// Do not run these checks.
    pub skip: Option<Vec<String>>,
    /// Check only this one of a document's machines, counted from 1.
    pub machine: Option<u64>,
    /// The model before a refactoring, to compare with.
    #[serde(skip)]
    pub before: Option<Rc<Source>>,
    /// For each renamed or merged state, its earlier id and its later one.
    pub state_mapping: Option<BTreeMap<String, String>>,
    /// Events of the earlier model that are meant to go.
    pub removed_events: Option<Vec<String>>,
    /// The refactoring is claimed to make the model simpler.
    pub claims_simpler: Option<bool>,
    /// Values for the model's constants, such as `{ "N": 5 }`, which count over its own.
    pub set: Option<BTreeMap<String, i64>>,
    /// Further version 1 models, to check together with the input as one system.
    #[serde(skip)]
    pub compose: Option<Vec<Rc<Source>>>,
    /// The events that the composed models take together.
    pub rendezvous: Option<Vec<String>>,
}

/// Options that are known to be usable, with the defaults filled in.
pub(super) struct Settings {
    pub max_states: usize,
    pub max_memory: u64,
    pub permuted_events: usize,
    pub machine: Option<u64>,
    pub before: Option<Rc<Source>>,
    pub refactoring: Refactoring,
    pub constants: BTreeMap<String, i64>,
    pub composed: Option<Vec<Rc<Source>>>,
    pub rendezvous: Vec<String>,
    /// Leave out the findings that most healthy machines have.
    pub is_brief: bool,
    only: Option<Vec<&'static str>>,
    skip: Vec<&'static str>,
}

impl Settings {
    /// For the machines of a document that is checked for its claims.
    pub(super) fn brief(max_states: Option<u64>) -> Self {
        Self {
            max_states: max_states.map_or(BRIEF_MAX_STATES, |given| given.min(MOST_STATES) as usize),
            max_memory: DEFAULT_MAX_MEMORY,
            permuted_events: DEFAULT_PERMUTED_EVENTS as usize,
            machine: None,
            before: None,
            refactoring: Refactoring::default(),
            constants: BTreeMap::new(),
            composed: None,
            rendezvous: Vec::new(),
            is_brief: true,
            only: None,
            skip: Vec::new(),
        }
    }

    /// Whether something was asked for that means nothing without an earlier model.
    pub(super) fn needs_baseline(&self) -> bool {
        let Refactoring { state_mapping, removed_events, claims_simpler } = &self.refactoring;
        *claims_simpler
            || !state_mapping.is_empty()
            || !removed_events.is_empty()
            || self.only.iter().flatten().any(|id| id.starts_with('D'))
    }

    pub(super) fn names(&self, check: &Check) -> bool {
        self.only.as_ref().is_some_and(|only| only.contains(&check.id))
    }

    /// How much work one question about guards, or about orders of events, may take.
    pub(super) fn effort(&self) -> u64 {
        (10 * self.max_states as u64).max(LEAST_EFFORT)
    }

    pub(super) fn selects(&self, check: &Check) -> bool {
        (self.only.is_none() || self.names(check)) && !self.skip.contains(&check.id)
    }
}

/// Every host must hold each value of `set` exactly.
pub(super) fn check_constants(constants: &BTreeMap<String, i64>) -> Result<(), ParseError> {
    let Some((name, _)) = constants.iter().find(|(_, value)| !Interval::EXACT.contains(**value)) else {
        return Ok(());
    };
    let help = format!("Keep it within ±{}.", thousands(MAX_EXACT_INTEGER as u64));
    Err(ParseError::new(Span::default(), format!("the value for {} is too large", quoted(name)), help))
}

impl Options {
    pub(super) fn resolve(self) -> Result<Settings, ParseErrors> {
        let mut errors = ParseErrors::default();
        let mut add_error =
            |message: String, help: &str| errors.add(|| ParseError::new(Span::default(), message, help));
        let max_states = self.max_states.unwrap_or(DEFAULT_MAX_STATES);
        let max_memory = self.max_memory.unwrap_or(DEFAULT_MAX_MEMORY);
        for (value, what) in [(max_states, "configurations"), (max_memory, "memory")] {
            if value == 0 {
                add_error(format!("the limit on {what} is 0"), "Give at least 1, or leave the option out.");
            }
        }
        let permuted_events = self.max_permutation_events.unwrap_or(DEFAULT_PERMUTED_EVENTS);
        if !(2..=MAX_PERMUTED_EVENTS as u64).contains(&permuted_events) {
            let message =
                format!("A3 reorders from 2 to {MAX_PERMUTED_EVENTS} events, not {permuted_events}");
            add_error(message, "Give a number in that range, or skip A3.");
        }
        let rendezvous = Vec::from_iter(BTreeSet::from_iter(
            self.rendezvous.into_iter().flatten().map(|event| event.trim().to_owned()),
        ));
        if !rendezvous.is_empty() && self.compose.is_none() {
            add_error(
                "`rendezvous` is about models that are composed, and there are none".to_owned(),
                "Add `--compose` (`compose`). A system lists its own under `rendezvous`.",
            );
        }
        let constants = self.set.unwrap_or_default();
        if let Err(error) = check_constants(&constants) {
            add_error(error.message, &error.help);
        }
        let ids = || CHECKS.iter().map(|check| check.id);
        let [only, skip] = [self.only, self.skip].map(|names| {
            let known = names?.into_iter().filter_map(|name| {
                let id = ids().find(|id| id.eq_ignore_ascii_case(name.trim()));
                if id.is_none() {
                    add_error(format!("there is no check {}", quoted(&name)), &suggest(&name, ids()));
                }
                id
            });
            Some(known.collect())
        });
        let settings = Settings {
            max_states: max_states.min(MOST_STATES) as usize,
            max_memory,
            permuted_events: permuted_events as usize,
            machine: self.machine,
            before: self.before,
            refactoring: Refactoring {
                state_mapping: self
                    .state_mapping
                    .into_iter()
                    .flatten()
                    .map(|(old, new)| (old, new, Span::default()))
                    .collect(),
                removed_events: self
                    .removed_events
                    .into_iter()
                    .flatten()
                    .map(|event| (event, Span::default()))
                    .collect(),
                claims_simpler: self.claims_simpler == Some(true),
            },
            constants,
            composed: self.compose,
            rendezvous,
            is_brief: false,
            only,
            skip: skip.unwrap_or_default(),
        };
        let always_runs = |check: &Check| check.declared_by.is_none() || settings.names(check);
        if errors.listed.is_empty()
            && !CHECKS.iter().any(|check| settings.selects(check) && always_runs(check))
        {
            let help = "Name at least one check under `only` that is not under `skip`.";
            errors.add(|| ParseError::new(Span::default(), "`only` and `skip` leave no check to run", help));
        }
        errors.finish(settings)
    }
}
