//! C3: a machine that can never move again, while others go on.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use super::waiting::waiting;
use crate::fsm::model::MachineId;
use crate::fsm::notation::written;
use crate::fsm::question::{Question, Target};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const C3: Check = Check {
    id: "C3",
    name: "Stuck Machines",
    codes: &[&C3_MACHINE_STUCK],
    declared_by: Some(|model| model.machines.len() > 1),
    run: |cx| Box::pin(run(cx)),
};

pub(in crate::fsm) const C3_MACHINE_STUCK: Code = Code {
    code: "C3_MACHINE_STUCK",
    severity: Severity::Error,
    title: "A machine can never move again",
    explanation: "A run leaves one machine of a system in a state that is not terminal, and no run from there moves it \
        again. The others can go on for ever, so the system as a whole shows no deadlock. The finding says what the \
        machine waits for. Give it that, or mark the state terminal if the machine is meant to end there.",
    example: "stateDiagram-v2
  [*] --> Running
  state Running {
    [*] --> Polling
    Polling --> Polling : poll
    --
    [*] --> Writing
    Writing --> Writing : write
    Writing --> Wedged : disk_full
  }",
};

async fn run(cx: Cx<'_>) -> Outcome {
    let (model, mut coverage) = (cx.model, Coverage::of_search(cx));
    let machines = Vec::from_iter(0..model.machines.len());
    for copies in machines
        .chunk_by(|&one, &other| model.machines[one].written_name == model.machines[other].written_name)
    {
        for &machine in copies {
            let unfinished = model.in_any(model.machines[machine].states.clone().filter(|&state| {
                model.states[state].is_unfinished() && !model.states[state].is_end_of_region()
            }));
            match cx
                .ask(Question::LoseWayTo {
                    from: &unfinished,
                    target: Target::MoveOf(machine),
                    is_endless: true,
                })
                .await
            {
                Ok(Some(witness)) => {
                    cx.report(&C3_MACHINE_STUCK, || {
                        draft(cx, machine, Run::from_start(model, witness.steps))
                    });
                    // The other copies would only say the same.
                    break;
                }
                Ok(None) => {}
                Err(limit) => coverage.add_limit(limit),
            }
        }
    }
    C3.conclude(cx, coverage)
}

fn draft(cx: Cx, machine: MachineId, run: Run) -> Draft {
    let (model, name) = (cx.model, &cx.model.machines[machine].name);
    let state = model.state_at(machine, &run.end.values[..]);
    let waiting = waiting(model, state, &run.end.values);
    Draft {
        span: model.states[state].span,
        message: format!(
            "{} can never move again {}, while others go on: {}",
            quoted(name),
            run.when(),
            waiting.clause(model)
        ),
        help: format!(
            "Give it a way to go on, or keep it from getting here. If it is meant to end here, declare {}.",
            model.how_to("\"terminal\": true", &format!("terminal {}", written(&model.written_name(state))))
        ),
        evidence: json!({ "machine": name, "state": cx.state_name(state), "waitsFor": waiting.needs }),
        run: Some(run),
    }
}
