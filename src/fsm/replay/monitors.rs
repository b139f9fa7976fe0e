//! The safety properties of a model, each as a monitor that follows one run step by step.

use std::collections::BTreeSet;

use crate::fsm::guard::Guard;
use crate::fsm::model::{Cost, EventName, Invariant, MachineId, Model, NO_EVENT, Rule, StepPattern};
use crate::fsm::step::{Configuration, Taken};
use crate::source::Span;
use crate::util::wording::{listed, quoted};

/// What a monitor remembers of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Memory {
    /// How many of the awaited events have fired, or ticks have passed. For a transaction, 1 while it is open.
    Count(u64),
    Spent(Cost),
    Broken,
}

pub(super) struct Monitor {
    /// What evidence calls it.
    pub id: String,
    /// What a run that breaks it does, as in "breaks the invariant `x`: it …".
    pub fault: String,
    pub span: Span,
    property: Property,
}

enum Property {
    Always(Guard),
    EventBefore(EventName, Guard),
    /// With the machines that it names.
    NeverStep(StepPattern, BTreeSet<MachineId>),
    Sequence(Vec<EventName>),
    Atomicity {
        events: Vec<EventName>,
        closing: Vec<EventName>,
    },
    Budget(Cost, Option<MachineId>),
    Deadlines(MachineId),
}

/// One for each invariant that a finite run can break, and one for each machine that has deadlines.
pub(super) fn monitors(model: &Model) -> Vec<Monitor> {
    let mut all =
        Vec::from_iter(model.invariants.iter().filter_map(|invariant| Monitor::of(model, invariant)));
    for (id, machine) in model.machines.iter().enumerate() {
        if let Some(state) =
            model.states[machine.states.clone()].iter().find(|state| state.max_ticks.is_some())
        {
            let owner = if machine.name.is_empty() {
                String::new()
            } else {
                format!(" of {}", quoted(&machine.name))
            };
            all.push(Monitor {
                id: "maxTicks".to_owned(),
                fault: format!("misses a deadline{owner}: it stays in a state for more than its `maxTicks`"),
                span: state.span,
                property: Property::Deadlines(id),
            });
        }
    }
    all
}

impl Monitor {
    fn of(model: &Model, invariant: &Invariant) -> Option<Self> {
        let names = |events: &[EventName], word| listed(events.iter().map(|event| quoted(&event.name)), word);
        let (property, how) = match &invariant.rule {
            Rule::NeverStates(states) => (
                Property::Always(model.in_any(states.iter().copied()).negated()),
                format!("it enters {}", listed(states.iter().map(|&state| model.quote_state(state)), "or")),
            ),
            rule @ &Rule::InRange { variable, .. } => (
                Property::Always(rule.range_condition()?),
                format!("{} is outside the range", quoted(&model.variables[variable].name)),
            ),
            Rule::Always(guard) => (Property::Always(guard.clone()), "its condition is false".to_owned()),
            Rule::EventBeforeState { event, state } => (
                Property::EventBefore(event.clone(), state.guard.clone()),
                format!("it gets to {} before {}", state.quoted, quoted(&event.name)),
            ),
            Rule::NeverStep(pattern) => (
                Property::NeverStep(pattern.clone(), pattern.named_machines(model)),
                "it takes the forbidden step".to_owned(),
            ),
            Rule::Sequence(events) => (
                Property::Sequence(events.clone()),
                format!("{} do not come in that order", names(events, "and")),
            ),
            Rule::Atomicity { events, closing } => (
                Property::Atomicity { events: events.clone(), closing: closing.clone() },
                format!("it goes on or ends while the transaction waits for {}", names(closing, "or")),
            ),
            &Rule::Budget { budget, machine } => {
                (Property::Budget(budget, machine), format!("its run costs more than {budget}"))
            }
            Rule::LeadsTo { .. } | Rule::CanReach { .. } | Rule::Probability { .. } => return None,
        };
        let copy = invariant.copy.map(|copy| format!(" for {}", quoted(&model.machines[copy].name)));
        let fault =
            format!("breaks the invariant {}{}: {how}", quoted(&invariant.id), copy.unwrap_or_default());
        Some(Self { id: invariant.id.clone(), fault, span: invariant.span, property })
    }

    /// Of a run that began before the log did, the most lenient past is assumed.
    pub(super) fn start(&self, has_unknown_past: bool) -> Memory {
        match self.property {
            Property::Budget(..) => Memory::Spent(Cost::ZERO),
            Property::EventBefore(..) | Property::Sequence(_) if has_unknown_past => Memory::Count(u64::MAX),
            _ => Memory::Count(0),
        }
    }

    pub(super) fn depends_on_past(&self) -> bool {
        !matches!(self.property, Property::Always(_) | Property::NeverStep(..))
    }

    /// What it makes of being in a configuration.
    pub(super) fn at(&self, memory: Memory, configuration: &Configuration) -> Memory {
        let values = &configuration.values[..];
        let is_broken = match &self.property {
            Property::Always(guard) => !matches!(guard.evaluate(values), Ok(true)),
            Property::EventBefore(_, state) => memory == Memory::Count(0) && state.holds(values),
            _ => false,
        };
        if is_broken { Memory::Broken } else { memory }
    }

    /// What it makes of a step, and of where that leads.
    pub(super) fn after(
        &self,
        memory: Memory,
        model: &Model,
        before: &Configuration,
        taken: &Taken,
    ) -> Memory {
        let fires = |event: &EventName| model.has_event(taken.step, event.id);
        let next =
            match (&self.property, memory) {
                (Property::EventBefore(event, _), Memory::Count(0)) if fires(event) => Memory::Count(1),
                (Property::NeverStep(pattern, machines), _) => {
                    let is_theirs =
                        taken.commands.iter().any(|&id| model.commands[id].concerns(model, machines));
                    if is_theirs && fits(pattern, model, before, taken) { Memory::Broken } else { memory }
                }
                (Property::Sequence(events), Memory::Count(fired)) => {
                    let awaited = &events[fired.min(events.len() as u64) as usize..];
                    // Two machines can fire two events in one step.
                    let in_order = awaited.iter().take_while(|event| fires(event)).count();
                    let is_early = awaited[in_order..].iter().any(fires);
                    if is_early { Memory::Broken } else { Memory::Count(fired + in_order as u64) }
                }
                (Property::Atomicity { events, closing }, Memory::Count(was_open)) => {
                    let is_open = !closing.iter().any(fires) && (was_open == 1 || events.iter().any(fires));
                    let is_listed = |id| id == NO_EVENT || events.iter().any(|event| event.id == Some(id));
                    let is_foreign = !model.events_of(taken.step).into_iter().all(is_listed);
                    let is_interrupted = is_open && (is_foreign || model.is_at_end(&taken.after.values[..]));
                    if is_interrupted { Memory::Broken } else { Memory::Count(is_open.into()) }
                }
                (&Property::Budget(budget, machine), Memory::Spent(spent)) => {
                    let total = spent.plus(model.cost_of(taken.transitions(model), machine));
                    if total > budget { Memory::Broken } else { Memory::Spent(total) }
                }
                (&Property::Deadlines(machine), Memory::Count(ticks)) => {
                    let [from, to] = [before, &taken.after].map(|at| model.state_at(machine, &at.values[..]));
                    match model.states[to].max_ticks {
                        _ if from != to => Memory::Count(0),
                        Some(most) if model.machines[machine].tick_events.iter().any(fires) => {
                            if ticks < most { Memory::Count(ticks + 1) } else { Memory::Broken }
                        }
                        _ => memory,
                    }
                }
                _ => memory,
            };
        self.at(next, &taken.after)
    }
}

fn fits(pattern: &StepPattern, model: &Model, before: &Configuration, taken: &Taken) -> bool {
    let (before, after) = (&before.values[..], &taken.after.values[..]);
    let [from, to] = [&pattern.from, &pattern.to].map(|side| side.as_ref().map(|side| &side.guard));
    from.is_none_or(|from| from.holds(before))
        && to.is_none_or(|to| to.holds(after))
        && match (&pattern.event, from, to) {
            (Some(event), ..) => model.has_event(taken.step, event.id),
            (None, Some(from), None) => !from.holds(after),
            (None, None, Some(to)) => !to.holds(before),
            _ => true,
        }
}
