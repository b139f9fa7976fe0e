//! What every check is given, and how it reports.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::bounds::{Escape, find_escapes};
use super::faults::{FoundFault, find_faults};
use super::paths::{PathBudget, Run};
use super::violation::Counterexample;
use crate::fsm::baseline_model::Baseline;
use crate::fsm::engine::{Edges, Limit, NodeId, Space};
use crate::fsm::model::{Model, StateId};
use crate::fsm::notation::MODEL_NOT_HELD;
use crate::fsm::options::Settings;
use crate::fsm::question::{Answer, Question, Witness};
use crate::report::{Code, Collector, Finding, Severity};
use crate::source::{Source, Span};
use crate::util::job::Pace;

pub(super) type Cx<'a> = &'a Context<'a>;

pub(super) struct Context<'a> {
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub space: &'a Space<'a>,
    pub pace: &'a Pace,
    /// The ways in which variables leave their domains.
    pub escapes: Vec<Escape>,
    /// The steps and conditions that have faults.
    pub faults: Vec<FoundFault>,
    /// For each safety invariant, its position and its counterexample. S7 and A7 share them, so they are looked for once.
    pub invariants: OnceCell<Vec<(usize, Counterexample)>>,
    edges: OnceCell<Result<Edges, Limit>>,
    /// The context of the model that this one is compared with.
    baseline: Option<Cx<'a>>,
    source: &'a Source,
    findings: RefCell<Collector>,
    allowed: RefCell<BTreeMap<String, u64>>,

    paths: PathBudget,
}

/// A finding before it is placed in the source and its runs are written out.
pub(super) struct Draft {
    pub span: Span,
    pub message: String,
    pub help: String,
    /// A JSON object.
    pub evidence: serde_json::Value,
    pub run: Option<Run>,
}

impl<'a> Context<'a> {
    pub(super) async fn new(
        source: &'a Source,
        model: &'a Model,
        settings: &'a Settings,
        space: &'a Space<'a>,
        baseline: Option<Cx<'a>>,
        pace: &'a Pace,
    ) -> Self {
        Self {
            model,
            settings,
            space,
            pace,
            escapes: find_escapes(model, space, pace).await,
            faults: find_faults(model, space, pace).await,
            invariants: OnceCell::new(),
            edges: OnceCell::new(),
            baseline,
            source,
            findings: RefCell::default(),
            allowed: RefCell::default(),

            paths: PathBudget::new(model),
        }
    }

    /// Lists a finding, or only counts it if it is allowed or has no room. `draft` is called only if it is listed.
    pub(super) fn report(&self, code: &Code, draft: impl FnOnce() -> Draft) {
        self.report_run_of(self.model, code, draft);
    }

    /// Like [`Self::report`], for a finding whose run is one of `model`, which may be the baseline.
    pub(super) fn report_run_of(&self, model: &Model, code: &Code, draft: impl FnOnce() -> Draft) {
        if self.room_for(code) == 0 {
            return self.count_unlisted(code, 1);
        }
        self.write(model, code, code.severity, draft(), None);
    }

    /// Lists a finding for which there is room, with the run that follows its path for ever, if there is one.
    pub(super) fn list(&self, code: &Code, severity: Severity, draft: Draft, cycle: Option<Run>) {
        self.write(self.model, code, severity, draft, cycle);
    }

    fn write(&self, model: &Model, code: &Code, severity: Severity, draft: Draft, cycle: Option<Run>) {
        let mut finding = Finding::new(code, draft.message, draft.help);
        finding.location = Some(self.model.locate(self.source, draft.span));
        if let serde_json::Value::Object(evidence) = draft.evidence {
            finding.evidence = evidence;
        }
        self.paths.attach(model, &mut finding, draft.run, cycle);
        self.findings.borrow_mut().add_as(severity, code, || finding);
    }

    pub(super) fn allows(&self, code: &Code) -> bool {
        self.model.allowed.contains(&code.code)
    }

    /// The model that this one is compared with, and the context of that model's own search.
    pub(super) fn baseline(&self) -> Option<(&'a Baseline, Cx<'a>)> {
        self.model.baseline.as_deref().zip(self.baseline)
    }

    /// How many more findings of this code would be listed.
    pub(super) fn room_for(&self, code: &Code) -> usize {
        if self.allows(code) { 0 } else { self.findings.borrow().room_for(code) }
    }

    pub(super) fn has_listed(&self, code: &Code) -> bool {
        self.findings.borrow().has_listed(code)
    }

    /// Counts findings that are not listed: as allowed if the model allows their code, and otherwise as omitted.
    pub(super) fn count_unlisted(&self, code: &Code, count: u64) {
        if !self.allows(code) {
            self.findings.borrow_mut().omit(code, count);
        } else if count > 0 {
            *self.allowed.borrow_mut().entry(code.code.to_owned()).or_default() += count;
        }
    }

    /// Why there may be reachable configurations that the search does not have.
    pub(super) fn search_limits(&self) -> BTreeSet<Limit> {
        let unknown =
            self.escapes.iter().map(Escape::limit).chain(self.faults.iter().map(|fault| fault.limit));
        self.space.truncated_by.into_iter().chain(unknown).collect()
    }

    /// Whether the model is looser than what its notation says, so that nothing can be proved of the real machine.
    pub(super) fn is_approximated(&self) -> bool {
        self.has_listed(&MODEL_NOT_HELD)
    }

    /// The run that answers a question. `Ok(None)` says only that the search has none, so whoever goes on to conclude
    /// something needs the search's coverage too.
    pub(super) async fn ask(&self, question: Question<'_>) -> Result<Option<Witness>, Limit> {
        match self.space.answer(question, self.pace).await {
            Answer::Run(witness) => Ok(Some(witness)),
            Answer::Proof | Answer::Limit(Limit::Search) => Ok(None),
            Answer::Limit(limit) => Err(limit),
        }
    }

    /// The steps between all configurations. They are stored on first use, since few models need them.
    pub(super) async fn edges(&self) -> Result<&Edges, Limit> {
        let edges = match self.edges.get() {
            Some(edges) => edges,
            None => {
                let stored = Edges::of(self.space, self.pace).await;
                self.edges.get_or_init(|| stored)
            }
        };
        edges.as_ref().map_err(|limit| *limit)
    }

    pub(super) fn run_to(&self, node: NodeId) -> Run {
        Run::from_start(self.model, self.space.run_to(node))
    }

    pub(super) fn state_name(&self, state: StateId) -> &str {
        &self.model.states[state].name
    }

    /// The findings, and how many of each code the model allows.
    pub(super) fn finish(self) -> (Collector, BTreeMap<String, u64>) {
        (self.findings.into_inner(), self.allowed.into_inner())
    }
}
