//! What one line does to the candidates of an instance. Logs repeat themselves, so the answers are kept.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::candidates::{Candidate, Candidates};
use super::coverage::{Coverage, Origin};
use super::names::{Names, StateName};
use super::runs::{Node, Rules, Runs, Steps, TooMany};
use crate::fsm::step::{Configuration, Taken};
use crate::util::sort::Sort;

/// For the instances and their candidates together.
pub(super) const MAX_BYTES: u64 = 1 << 30;
/// Past this size, all answers are forgotten.
const MAX_CACHE_BYTES: u64 = 8 << 20;
/// After so many more misses than hits, only one in so many of the answers that are quick to find is kept.
const TRIAL_MISSES: u64 = 10_000;
const KEPT_ONE_IN: u64 = 64;
/// With more candidates than this, a transition counts as taken even if a later line rules out the run that has it.
const MAX_TRACED: usize = 16;
/// How many steps may be tried for each configuration that is allowed, and besides for each line.
const WORK_PER_CANDIDATE: u64 = 2000;
const WORK_PER_LINE: u64 = 100;

/// What a line says, in the model's terms.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Observation {
    pub event: Option<u32>,
    pub before: Option<StateName>,
    pub after: Option<StateName>,
}

#[derive(Clone)]
pub(super) struct Advance {
    pub candidates: Rc<Candidates>,
    /// One for each candidate. `None` if what led here is already counted as taken.
    pub origins: Option<Rc<[Origin]>>,
}

/// Why no run fits a line.
#[derive(Clone)]
pub(super) enum Mismatch {
    StateBefore,
    Step,
    /// With where the event leads.
    StateAfter(Rc<[Configuration]>),
    Escape(Rc<Taken>),
    TooMany,
}

impl From<TooMany> for Mismatch {
    fn from(_: TooMany) -> Self {
        Self::TooMany
    }
}

pub(super) type Outcome = Result<Advance, Mismatch>;

pub(super) struct Tracker {
    pub rules: Rules,
    pub names: Names,
    pub coverage: Coverage,
    runs: Runs,
    cache: HashMap<(Rc<Candidates>, Observation), Outcome, FixedState>,
    /// Equal sets of several candidates are made one, since comparing them would take long.
    shared: HashSet<Rc<Candidates>, FixedState>,
    cache_bytes: u64,
    hits: u64,
    misses: u64,
    total_bytes: Rc<Cell<u64>>,
}

impl Tracker {
    pub(super) fn new(rules: Rules, names: Names) -> Self {
        let mut runs = Runs::default();
        runs.max_work = rules.max_candidates.max(10_000).saturating_mul(WORK_PER_CANDIDATE);
        Self {
            coverage: Coverage::new(&rules.model),
            rules,
            names,
            runs,
            cache: HashMap::default(),
            shared: HashSet::default(),
            cache_bytes: 0,
            hits: 0,
            misses: 0,
            total_bytes: Rc::default(),
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.runs.work
    }

    /// The size of all sets of candidates.
    pub(super) fn bytes(&self) -> u64 {
        self.total_bytes.get()
    }

    /// Where a new instance is: at the start, or with `is_anywhere` in any configuration that can be reached.
    pub(super) fn start(&mut self, is_anywhere: bool) -> Result<Rc<Candidates>, TooMany> {
        let initial =
            Candidate { configuration: Configuration::initial(&self.rules.model), memories: Vec::new() };
        // With no memories, no monitor follows these steps.
        self.runs.start(&[initial]);
        if is_anywhere {
            self.runs.close(&self.rules, Steps::Any)?;
        }
        let mut all = Vec::from_iter(self.runs.current_layer().map(|node| self.runs.candidate(node).clone()));
        for Candidate { configuration, memories } in &mut all {
            let monitors = self.rules.monitors.iter();
            memories.extend(monitors.map(|monitor| monitor.at(monitor.start(is_anywhere), configuration)));
        }
        all.order_by(Ord::cmp);
        Ok(self.set_of(all))
    }

    pub(super) fn advance(&mut self, from: &Rc<Candidates>, line: Observation) -> Outcome {
        self.runs.max_work = self.runs.max_work.max(self.runs.work).saturating_add(WORK_PER_LINE);
        let key = (from.clone(), line);
        if let Some(known) = self.cache.get(&key) {
            self.hits += 1;
            return known.clone();
        }
        self.misses += 1;
        if let Some(advance) = self.only_step(from, line) {
            // Where few answers are asked for again, as with a large counter, keeping them costs more than it saves.
            if self.misses < TRIAL_MISSES + self.hits || self.misses.is_multiple_of(KEPT_ONE_IN) {
                self.keep(key, Ok(advance.clone()));
            }
            return Ok(advance);
        }
        if self.bytes() > MAX_BYTES {
            return Err(Mismatch::TooMany);
        }
        self.runs.start(&from.all);
        let outcome = self.fitting_nodes(line).map(|ends| self.advance_to(ends, from));
        // A lack of time passes, since each line brings more.
        if self.runs.work <= self.runs.max_work {
            self.keep(key, outcome.clone());
        }
        outcome
    }

    fn keep(&mut self, key: (Rc<Candidates>, Observation), outcome: Outcome) {
        if self.cache_bytes > MAX_CACHE_BYTES {
            self.cache.clear();
            self.shared.clear();
            self.cache_bytes = 0;
        }
        self.cache_bytes += key.0.bytes();
        self.cache_bytes += match &outcome {
            Ok(advance) => advance.candidates.bytes(),
            Err(Mismatch::StateAfter(reached)) => reached.iter().map(Configuration::bytes).sum(),
            Err(_) => 0,
        };
        self.cache.insert(key, outcome);
    }

    /// The usual case needs no graph: there is one candidate, with one step for the event, and that fits.
    fn only_step(&mut self, from: &Candidates, line: Observation) -> Option<Advance> {
        let ([before], Some(event)) = (&from.all[..], line.event) else { return None };
        let Rules { model, visibility, .. } = &self.rules;
        let is_in = |state: Option<StateName>, at: &Configuration| {
            state.is_none_or(|state| self.names.holds(state, model, &at.values))
        };
        if visibility.may_move_silently(model, &before.configuration)
            || !is_in(line.before, &before.configuration)
        {
            return None;
        }
        let has_event = |step| model.has_event(step, Some(event as usize));
        let mut steps = before.configuration.steps(model, &has_event);
        let (Some(taken), None) = (steps.next(), steps.next()) else { return None };
        drop(steps);
        let may_go_on = line.after.is_some() && visibility.may_move_silently(model, &taken.after);
        if may_go_on || taken.after.is_outside(model) || !is_in(line.after, &taken.after) {
            return None;
        }
        for transition in taken.commands.iter().flat_map(|&command| model.commands[command].transitions()) {
            self.coverage.mark(transition);
        }
        let after = self.rules.successor(before, taken);
        Some(Advance { candidates: self.set_of(vec![after]), origins: None })
    }

    /// Where an instance may be after silent steps, if its state is `state`. It is for messages, so a limit only shortens it.
    pub(super) fn surroundings(&mut self, from: &Candidates, state: Option<StateName>) -> Vec<Configuration> {
        self.runs.start(&from.all);
        let _ = self.runs.close(&self.rules, Steps::Silent);
        self.configurations(&self.nodes_in(state))
    }

    /// Whether a line would fit if one line before it were lost.
    pub(super) fn fits_after_one_step(&mut self, from: &Candidates, line: Observation) -> bool {
        let mut try_it = || {
            self.runs.start(&from.all);
            self.runs.close(&self.rules, Steps::Silent)?;
            let sources = self.runs.current_layer();
            self.runs.begin_layer();
            for node in sources {
                self.runs.step_from(node, &self.rules, Steps::Any)?;
            }
            self.fitting_nodes(line)
        };
        try_it().is_ok()
    }

    /// It goes on from the current layer.
    fn fitting_nodes(&mut self, line: Observation) -> Result<Vec<Node>, Mismatch> {
        let logs_events = self.rules.visibility.logs_events;
        self.runs.close(&self.rules, Steps::Silent)?;
        let mut sources = self.nodes_in(line.before);
        if sources.is_empty() {
            return Err(Mismatch::StateBefore);
        }
        if line.event.is_none() && line.before.is_some() {
            self.runs.begin_layer();
            sources.iter().for_each(|&node| self.runs.carry_over(node));
            self.runs.close(&self.rules, Steps::Silent)?;
            sources = self.runs.current_layer().collect();
        }
        self.runs.begin_layer();
        for node in sources {
            if let Some(event) = line.event {
                self.runs.step_from(node, &self.rules, Steps::WithEvent(event as usize))?;
                continue;
            }
            // A log may say again what state an instance is in.
            self.runs.carry_over(node);
            if !logs_events && line.after.is_some() {
                self.runs.step_from(node, &self.rules, Steps::Any)?;
            }
        }
        if line.event.is_some() && line.after.is_some() {
            self.runs.close(&self.rules, Steps::Silent)?;
        }
        let ends = self.nodes_in(line.after);
        if ends.is_empty() { Err(self.mismatch(line)) } else { Ok(ends) }
    }

    fn mismatch(&self, line: Observation) -> Mismatch {
        let reached = self.nodes_in(None);
        let would_fit = |taken: &&Taken| {
            let is_named = line
                .after
                .is_none_or(|state| self.names.holds(state, &self.rules.model, &taken.after.values));
            is_named || reached.is_empty()
        };
        match self.runs.escapes.iter().find(would_fit) {
            Some(taken) => Mismatch::Escape(taken.clone().into()),
            None if reached.is_empty() || !self.rules.visibility.logs_events => Mismatch::Step,
            None => Mismatch::StateAfter(self.configurations(&reached).into()),
        }
    }

    fn nodes_in(&self, state: Option<StateName>) -> Vec<Node> {
        let is_in_state = |&node: &Node| {
            let values = &self.runs.candidate(node).configuration.values;
            state.is_none_or(|state| self.names.holds(state, &self.rules.model, values))
        };
        self.runs.current_layer().filter(is_in_state).collect()
    }

    fn configurations(&self, nodes: &[Node]) -> Vec<Configuration> {
        nodes.iter().map(|&node| self.runs.candidate(node).configuration.clone()).collect()
    }

    fn advance_to(&mut self, mut ends: Vec<Node>, from: &Candidates) -> Advance {
        ends.order_by(|&one, &other| self.runs.candidate(one).cmp(self.runs.candidate(other)));
        let mut origins = None;
        if ends.len() > MAX_TRACED || from.all.len() > MAX_TRACED {
            self.runs.ways_to(&ends).0.into_iter().for_each(|transition| self.coverage.mark(transition));
        } else {
            let origin = |&end: &Node| {
                let (transitions, mut sources) = self.runs.ways_to(&[end]);
                sources.retain(|&node| node < from.all.len());
                Origin { sources, transitions }
            };
            origins = Some(ends.iter().map(origin).collect());
        }
        let all = ends.iter().map(|&node| self.runs.candidate(node).clone()).collect();
        Advance { candidates: self.set_of(all), origins }
    }

    fn set_of(&mut self, all: Vec<Candidate>) -> Rc<Candidates> {
        let Rules { model, visibility, .. } = &self.rules;
        let has_ended = all.iter().all(|candidate| visibility.has_ended(model, &candidate.configuration));
        let set = Rc::new(Candidates::new(all, has_ended, &self.total_bytes));
        if set.all.len() == 1 {
            return set;
        }
        if let Some(known) = self.shared.get(&set) {
            return known.clone();
        }
        self.shared.insert(set.clone());
        set
    }
}
