//! `groundcheck fsm check`, `convert` and `replay`.

use groundcheck::{Kind, fsm};
use serde_json::json;

use crate::args::{FsmCheck, FsmConvert, FsmReplay, OutputFormat};
use crate::output::{Output, write_line};
use crate::project::Project;
use crate::system::{Stream, System};
use crate::{Failure, input};

pub(crate) fn check(arguments: &FsmCheck, system: &dyn System) -> Result<u8, Failure> {
    // Composed models are one request, which the first file stands for.
    let (inputs, composed) =
        arguments.files.split_at(if arguments.compose { 1 } else { arguments.files.len() });
    let mut output = Output::of_inputs(Kind::Fsm, inputs, &arguments.common, system)?;
    let mut request =
        json!({ "verb": "checkModel", "before": input::maybe_at(&arguments.before), "options": arguments });
    if arguments.compose {
        request["compose"] = composed.iter().map(|path| input::at(path)).collect();
        output.subject =
            Some(Vec::from_iter(arguments.files.iter().map(|path| input::name_of(path))).join(" + "));
    }
    Project::open(&output.root, None, system)?.check_each(inputs, request, output)
}

pub(crate) fn convert(arguments: &FsmConvert, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Convert, &arguments.common, system)?;
    let request =
        json!({ "verb": "convertModel", "input": input::at(&arguments.file), "options": arguments });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    if arguments.common.format == OutputFormat::Human {
        output.aside();
        if let Some(text) = fsm::ConvertDetails::of(&answer.report).and_then(|details| details.text) {
            write_line(system, Stream::Out, text.trim_end())?;
            if answer.report.findings.is_empty() {
                return Ok(0);
            }
        }
    }
    output.add_answer(answer, &arguments.file, system)?;
    output.finish(system)
}

pub(crate) fn replay(arguments: &FsmReplay, system: &dyn System) -> Result<u8, Failure> {
    input::refuse_stdin_twice([&arguments.model, &arguments.log].into_iter())?;
    let mut output = Output::new(Kind::Replay, &arguments.common, system)?;
    let request = json!({
        "verb": "replayLog",
        "input": input::at(&arguments.model),
        "log": input::at(&arguments.log),
        "options": arguments,
    });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    output.add_answer(answer, &arguments.log, system)?;
    output.finish(system)
}
