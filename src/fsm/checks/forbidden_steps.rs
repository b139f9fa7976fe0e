//! The part of S7 that looks for a step that the model forbids.

use super::context::Cx;
use super::paths::Run;
use super::violation::{Counterexample, Violation};
use crate::fsm::model::StepPattern;
use crate::fsm::question::Question;
use crate::util::wording::quoted;

pub(super) async fn never_step(cx: Cx<'_>, pattern: &StepPattern) -> Counterexample {
    let problem = |run: &Run| {
        let mut step = "the step".to_owned();
        if let Some(from) = &pattern.from {
            step += &format!(" from {}", from.quoted);
        }
        if let Some(event) = &pattern.event {
            step += &format!(" on {}", quoted(&event.name));
        }
        let to =
            pattern.to.as_ref().map_or_else(|| cx.model.quote_place(&run.end.values), |to| to.quoted.clone());
        format!("{step} to {to} can be taken")
    };
    let witness = cx.ask(Question::Take(pattern)).await?;
    Ok(witness.map(|witness| Violation {
        help: "Remove the transition that takes the last step, or stop forbidding it.".to_owned(),
        ..Violation::new(cx, witness.steps, problem)
    }))
}
