//! What checks ask about the runs of a model, and what an engine answers.
//!
//! A question is data, and names nothing of how configurations are stored. So any engine may answer it.

use super::commands::Move;
use super::engine::Limit;
use super::fairness::Fairness;
use super::guard::Guard;
use super::model::{EventId, MachineId, StepPattern};

/// Each asks whether there is a run of some kind.
#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    /// Does a run get to a configuration in which the condition holds? An overflow configuration counts.
    Reach(&'a Guard),
    /// Does a run get to a configuration, within all bounds, in which the condition has a fault?
    Fail(&'a Guard),
    /// Does a run get to the target before this event has fired? With no event, does any run?
    ReachBefore { target: Target<'a>, event: Option<EventId> },
    /// Does a run take such a step?
    Take(&'a StepPattern),
    /// Does a run get to a configuration where `from` holds, and from which no run gets to the target?
    /// With `is_endless`, only one counts from which some run goes on for ever.
    LoseWayTo { from: &'a Guard, target: Target<'a>, is_endless: bool },
    /// Does a run get to where `from` holds, and then end, or loop fairly for ever, without `to` ever holding?
    Avoid { from: &'a Guard, to: &'a Guard, fairness: &'a [Fairness] },
}

/// What a run may get to.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    /// A configuration in which this holds.
    Condition(&'a Guard),
    /// A step with this event.
    Event(EventId),
    /// A step that moves this machine.
    MoveOf(MachineId),
}

#[must_use]
pub(super) enum Answer {
    /// There is no such run.
    Proof,
    /// A shortest such run.
    Run(Witness),
    /// None was found, and this kept the engine from ruling it out.
    Limit(Limit),
}

pub(super) struct Witness {
    /// From the initial configuration.
    pub steps: Vec<Move>,
    pub ending: Ending,
}

pub(super) enum Ending {
    /// The run shows all that was asked for.
    Finite,
    /// A loop follows for ever. Its steps are `None` if there was no memory to find them.
    Loop(Option<Vec<Move>>),
}
