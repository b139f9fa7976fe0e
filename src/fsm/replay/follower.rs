//! Holds each line against the candidates of its instance, and reports what does not fit.

use std::rc::Rc;

use super::candidates::Candidates;
use super::codes::{REPLAY_INCOMPLETE, REPLAY_INVARIANT_IN_DOUBT, REPLAY_INVARIANT_VIOLATION};
use super::findings::Findings;
use super::instances::{Instance, Instances, Status};
use super::tracker::{Advance, MAX_BYTES, Mismatch, Observation, Tracker};
use super::wording::{self, Fault, subject};
use super::{Details, Options};
use crate::report::{Code, Finding, Severity};
use crate::util::sort::Sort;
use crate::util::wording::{bytes, thousands};

/// One line of a log, in the model's terms.
pub(super) struct Step<'a> {
    pub line: u64,
    /// Empty if all lines are one instance.
    pub id: &'a [u8],
    pub observation: Observation,
    /// A name on it that the model lacks.
    pub unknown: Option<Fault<'a>>,
}

pub(super) struct Follower {
    instances: Instances,
    /// No instance is added from then on: one whose first line was passed over would seem to have a fault.
    is_full: bool,
    pub judge: Judge,
}

/// All but the table of instances, so that it can work on one of them.
pub(super) struct Judge {
    pub tracker: Tracker,
    pub findings: Findings,
    pub details: Details,
    start: Rc<Candidates>,
    may_restart: bool,
    is_start_known: bool,
    /// Empty if an option has named the field.
    instance_advice: String,
}

impl Follower {
    pub(super) fn new(
        tracker: Tracker,
        start: Rc<Candidates>,
        findings: Findings,
        mut instance_advice: String,
        options: &Options,
    ) -> Self {
        let (may_restart, is_start_known) = (options.restart == Some(true), options.any_start != Some(true));
        if options.instance_field.is_some() {
            instance_advice.clear();
        }
        let judge = Judge {
            tracker,
            findings,
            details: Details::default(),
            start,
            may_restart,
            is_start_known,
            instance_advice,
        };
        Self { instances: Instances::default(), is_full: false, judge }
    }

    pub(super) fn follow(&mut self, step: Step) {
        let (id, judge) = (step.id, &mut self.judge);
        let has_room = self.instances.bytes + judge.tracker.bytes() <= MAX_BYTES;
        let instance = match self.instances.get_mut(id) {
            Some(known) => Some(known),
            None if has_room && !self.is_full => {
                judge.details.instances += 1;
                self.instances.add(id, Instance::new(judge.start.clone()))
            }
            None => None,
        };
        let Some(instance) = instance else {
            judge.details.unchecked += 1;
            if !std::mem::replace(&mut self.is_full, true) {
                judge.report_full(step.line);
            }
            return;
        };
        if matches!(instance.status, Status::Failed | Status::Abandoned) {
            judge.details.unchecked += 1;
            return;
        }
        judge.follow(instance, step);
        if matches!(instance.status, Status::Ended | Status::Failed) {
            self.instances.retire(id);
        }
    }

    /// Settles what was left open about the instances that are still live.
    pub(super) fn finish(mut self) -> Judge {
        let mut in_doubt = Vec::new();
        for (id, instance) in self.instances.live() {
            self.judge.tracker.coverage.confirm(&mut instance.tentative);
            if !instance.candidates.doubted.is_empty() {
                in_doubt.push((id, instance));
            }
        }
        in_doubt.order_by_key(|(_, instance)| instance.last_line());
        for (id, instance) in in_doubt {
            self.judge.report_doubts(id, instance);
        }
        self.judge.details.forgotten = self.instances.forgotten;
        self.judge
    }
}

impl Judge {
    fn follow(&mut self, instance: &mut Instance, mut step: Step) {
        self.details.events += 1;
        let mut outcome = match step.unknown.take() {
            Some(fault) => Err(fault),
            None => self.tracker.advance(&instance.candidates, step.observation).map_err(Fault::Mismatch),
        };
        if self.may_restart && instance.status == Status::Ended && matches!(outcome, Err(Fault::Mismatch(_)))
        {
            *instance = Instance::new(self.start.clone());
            self.details.instances += 1;
            outcome = self.tracker.advance(&instance.candidates, step.observation).map_err(Fault::Mismatch);
        }
        let was_live = instance.status == Status::Live;
        match outcome {
            Ok(advance) => self.accept(instance, &step, advance),
            Err(Fault::Mismatch(Mismatch::TooMany)) => self.abandon(instance, &step),
            Err(fault) => self.reject(instance, &step, &fault),
        }
        if instance.status == Status::Live {
            return;
        }
        self.details.ended += u64::from(was_live && instance.status == Status::Ended);
        self.tracker.coverage.confirm(&mut instance.tentative);
        let has_fitted = instance.last_line() > 0;
        if has_fitted && (was_live || instance.doubted_since == step.line) {
            self.report_doubts(step.id, instance);
        }
        if instance.status != Status::Ended {
            // Its own candidates are of no more use, and may be many.
            instance.candidates = self.start.clone();
        }
    }

    fn accept(&mut self, instance: &mut Instance, step: &Step, Advance { candidates, origins }: Advance) {
        self.tracker.coverage.follow(&mut instance.tentative, origins.as_deref());
        let before = std::mem::replace(&mut instance.candidates, candidates);
        let is_first = instance.last_line() == 0;
        for &monitor in &instance.candidates.broken {
            if is_first || !before.broken.contains(&monitor) {
                self.report_monitor(&REPLAY_INVARIANT_VIOLATION, monitor, step, instance);
            }
        }
        if is_first || before.doubted.is_empty() {
            instance.doubted_since = step.line;
        }
        instance.note(step.line, step.observation);
        if instance.candidates.has_ended {
            instance.status = Status::Ended;
        }
    }

    fn reject(&mut self, instance: &mut Instance, step: &Step, fault: &Fault) {
        let lost_line = self.lost_line(instance, step, fault);
        let severity = if lost_line.is_some() { Severity::Warning } else { Severity::Error };
        let advice = match lost_line {
            Some(line) => {
                format!("Line {} cannot be read, and may have the step that is missing.", thousands(line))
            }
            None => self.advice(instance, step, fault),
        };
        self.findings.add_as(severity, fault.code(), step.line, || {
            let mut finding =
                wording::of_fault(fault, step.id, instance, step.observation, &mut self.tracker);
            finding.help = format!("{} {advice}", finding.help).trim_end().to_owned();
            finding
        });
        instance.status = Status::Failed;
        self.details.failed += 1;
    }

    /// A damaged line since the instance's last, if one more step would make this line fit. Each explains only one fault.
    fn lost_line(&mut self, instance: &Instance, step: &Step, fault: &Fault) -> Option<u64> {
        let line = *self.findings.lost_lines.last()?;
        let is_explained = line > instance.last_line()
            && matches!(fault, Fault::Mismatch(_))
            && self.tracker.fits_after_one_step(&instance.candidates, step.observation);
        if is_explained { self.findings.lost_lines.pop() } else { None }
    }

    /// What else, in how the log was read, may be the cause.
    fn advice(&self, instance: &Instance, step: &Step, fault: &Fault) -> String {
        match fault {
            Fault::UnknownEvent(_) if step.observation.after.is_some() => {
                "To check only the states, give `--event-field=`.".to_owned()
            }
            Fault::UnknownEvent(_) | Fault::UnknownState(_) => String::new(),
            _ if instance.last_line() == 0 && self.is_start_known => {
                format!("If it began before the log did, give `--any-start`. {}", self.instance_advice)
            }
            _ if step.id.is_empty() && instance.status == Status::Live => self.instance_advice.clone(),
            _ if instance.status == Status::Ended => "If it may begin again, give `--restart`.".to_owned(),
            _ => String::new(),
        }
    }

    fn abandon(&mut self, instance: &mut Instance, step: &Step) {
        instance.status = Status::Abandoned;
        let most = thousands(self.tracker.rules.max_candidates);
        self.findings.leave_open(&REPLAY_INCOMPLETE, step.line, || {
            let message = format!("too many runs fit {} to follow them; the limit is {most} configurations", subject(step.id));
            let help = "Log more of what happens, bound the variables that unlogged steps change, or raise `--max-states` (`maxStates`).";
            let finding = Finding::new(&REPLAY_INCOMPLETE, message, help).with("limit", "maxStates");
            wording::with_history(finding, step.id, instance, step.observation, &self.tracker)
        });
    }

    fn report_full(&mut self, line: u64) {
        self.findings.leave_open(&REPLAY_INCOMPLETE, line, || {
            let message = format!(
                "the live instances fill the host's memory or the limit of {}, so no later one is checked",
                bytes(MAX_BYTES)
            );
            let help = "Check that `--instance-field` names the right field, or split the log by instance.";
            Finding::new(&REPLAY_INCOMPLETE, message, help).with("limit", "maxMemory")
        });
    }

    fn report_doubts(&mut self, id: &[u8], instance: &Instance) {
        let step =
            Step { line: instance.doubted_since, id, observation: Observation::default(), unknown: None };
        for &monitor in &instance.candidates.doubted {
            self.findings.collector.leave_open();
            self.report_monitor(
                &REPLAY_INVARIANT_IN_DOUBT,
                monitor,
                &step,
                &Instance::new(instance.candidates.clone()),
            );
        }
    }

    fn report_monitor(&mut self, code: &Code, monitor: usize, step: &Step, instance: &Instance) {
        let (rules, source) = (&self.tracker.rules, self.findings.source.clone());
        let monitor = &rules.monitors[monitor];
        self.findings.add_as(code.severity, code, step.line, || {
            let declared = source.line_at(monitor.span.start);
            let (message, help) = if code.severity == Severity::Error {
                let places = Vec::from_iter(instance.candidates.all.iter().map(|at| at.configuration.clone()));
                let place = wording::quote_places(rules, &places);
                (
                    format!("{} {}", subject(step.id), monitor.fault),
                    format!("It is then in {place}. Mend the code, or what line {declared} of the model requires."),
                )
            } else {
                (
                    format!("in some of the runs that fit, {} {}", subject(step.id), monitor.fault),
                    format!("Log the state too, or mend the model so that no run breaks what its line {declared} requires."),
                )
            };
            let finding = Finding::new(code, message, help).with("invariant", &*monitor.id);
            wording::with_history(finding, step.id, instance, step.observation, &self.tracker)
        });
    }
}
