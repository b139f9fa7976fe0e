//! What the report on a log says about the model: how it was read, and what the log leaves untried.

use super::codes::{REPLAY_NEVER_TAKEN, REPLAY_NOT_SETTLED};
use super::follower::Judge;
use super::runs::Rules;
use super::{Options, UntakenTransition};
use crate::fsm::checks::MODEL_UNKNOWN_EVENT;
use crate::fsm::model::{Invariant, NO_EVENT, Rule};
use crate::fsm::notation::{MODEL_NEVER_WRITTEN, MODEL_NOT_HELD};
use crate::report::{Code, Finding};
use crate::source::Span;
use crate::util::wording::quoted;

pub(super) fn add(judge: &mut Judge, options: &Options) {
    let Judge { tracker, findings, details, .. } = judge;
    let (model, source, collector) = (&tracker.rules.model, &findings.source, &mut findings.collector);
    let mut add = |code: &Code, span: Span, finding: Finding| {
        if !model.allowed.contains(&code.code) {
            collector.add(code, || finding.at(source, span));
        }
    };
    // These two make the model allow more than its author wrote. `fsm check` has the other remarks.
    let loosening = [MODEL_NOT_HELD.code, MODEL_NEVER_WRITTEN.code];
    for remark in model.remarks.iter().filter(|remark| loosening.contains(&remark.code.code)) {
        add(remark.code, remark.span, Finding::new(remark.code, &remark.message, &remark.help));
    }
    let named = model.invariants.iter().flat_map(|invariant| invariant.rule.events());
    let ticks = model.machines.iter().flat_map(|machine| &*machine.tick_events);
    for event in named.chain(ticks).filter(|event| event.id.is_none()) {
        let message = format!("no transition has the event {}", quoted(&event.name));
        let finding =
            Finding::new(&MODEL_UNKNOWN_EVENT, message, "It is checked as an event that never fires.");
        add(&MODEL_UNKNOWN_EVENT, event.span, finding);
    }
    for (name, span, why) in unsettled(&tracker.rules, options) {
        let message = format!("the log does not settle {}, {why}", quoted(&name));
        let finding =
            Finding::new(&REPLAY_NOT_SETTLED, message, "`groundcheck fsm check` settles it for the model.");
        add(&REPLAY_NOT_SETTLED, span, finding.with("invariant", &*name));
        details.unsettled.push(name);
    }
    let (count, untaken) = tracker.coverage.untaken(model);
    details.transitions = count;
    for transition in untaken.into_iter().map(|id| &model.transitions[id]) {
        let [from, to] = [transition.from, transition.to].map(|state| model.written_name(state).to_string());
        let event = model.event_name(transition.event).to_owned();
        let step = if transition.event == NO_EVENT { "the step".to_owned() } else { quoted(&event) };
        let message = format!("no checked line takes {step} from {} to {}", quoted(&from), quoted(&to));
        let finding =
            Finding::new(&REPLAY_NEVER_TAKEN, message, "Try it in a test, or see whether the code has it.");
        add(
            &REPLAY_NEVER_TAKEN,
            transition.span,
            finding.with("state", &*from).with("event", &*event).with("to", &*to),
        );
        details.untaken.push(UntakenTransition {
            from,
            event,
            to,
            line: source.line_at(transition.span.start),
        });
    }
    if collector.has_listed(&MODEL_NOT_HELD) || collector.has_listed(&MODEL_UNKNOWN_EVENT) {
        collector.leave_open();
    }
}

/// Each property that is not checked, or only in part: its name, its place and the reason.
fn unsettled(Rules { model, monitors, .. }: &Rules, options: &Options) -> Vec<(String, Span, &'static str)> {
    let mut all = Vec::new();
    for invariant in model.invariants.chunk_by(Invariant::is_written_with).map(|copies| &copies[0]) {
        let why = match invariant.rule {
            Rule::LeadsTo { .. } | Rule::CanReach { .. } => "since an unfinished run is no fault",
            Rule::Probability { .. } => "since a run says nothing of a probability",
            _ => continue,
        };
        all.push((invariant.id.clone(), invariant.span, why));
    }
    if options.any_start == Some(true) {
        for monitor in monitors.iter().filter(|monitor| monitor.depends_on_past()) {
            all.push((monitor.id.clone(), monitor.span, "since what came before the log is not known"));
        }
    }
    let mut monotonic = model.variables.iter().filter(|variable| variable.monotonic.is_some());
    let of_the_model = [
        ("resourcePairs", model.resource_pairs.first().map(|pair| pair.span)),
        ("concurrentPairs", model.concurrent_pairs.first().map(|pair| pair.span)),
        ("independentEvents", model.independent_events.first().map(|(_, span)| *span)),
        ("idempotentEvents", model.idempotent_events.first().map(|event| event.span)),
        ("monotonic", monotonic.next().map(|variable| variable.span)),
    ];
    for (name, span) in of_the_model {
        all.extend(span.map(|span| (name.to_owned(), span, "which is checked on the model alone")));
    }
    all.dedup();
    all
}
