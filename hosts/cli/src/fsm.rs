//! `groundcheck fsm check` and `convert`.

use std::rc::Rc;

use groundcheck::{Kind, fsm};

use crate::Failure;
use crate::args::{FsmCheck, FsmConvert, OutputFormat, Target};
use crate::input::read_source;
use crate::output::{Output, write_line};
use crate::progress::run_with_progress;
use crate::system::{Stream, System};

pub(crate) fn check(arguments: &FsmCheck, system: &dyn System) -> Result<u8, Failure> {
    let mut options = fsm::Options::default();
    options.only.clone_from(&arguments.only);
    options.skip.clone_from(&arguments.skip);
    options.max_states = arguments.max_states;
    options.max_memory = arguments.max_memory;
    options.max_permutation_events = arguments.max_permutation_events;

    options.machine = arguments.machine;
    options.state_mapping = Some(arguments.state_mapping.iter().flat_map(Clone::clone).collect());
    options.removed_events.clone_from(&arguments.removed_events);
    options.claims_simpler = Some(arguments.claims_simpler);

    let mut output = Output::of_inputs(Kind::Fsm, &arguments.files, &arguments.common, system)?;
    if let Some(path) = &arguments.before {
        match read_source(path, system) {
            Ok(before) => options.before = Some(before.into()),
            Err(unreadable) => {
                output.add(unreadable.report(Kind::Fsm), path, None, system)?;
                return output.finish(system);
            }
        }
    }
    for path in &arguments.files {
        let source = read_source(path, system).map(Rc::new);
        let report = match &source {
            Ok(source) => run_with_progress(fsm::start(source.clone(), options.clone()), system),
            Err(unreadable) => unreadable.report(Kind::Fsm),
        };
        let place = report.findings.first().and_then(|finding| finding.location.as_ref());
        let faulty_before =
            options.before.as_deref().filter(|before| place.is_some_and(|place| place.file == before.name()));
        output.add(report, path, faulty_before.or(source.as_deref().ok()), system)?;
    }
    output.finish(system)
}

pub(crate) fn convert(arguments: &FsmConvert, system: &dyn System) -> Result<u8, Failure> {
    let mut options = fsm::ConvertOptions::new(match arguments.to {
        Target::Json => fsm::Target::Json,
        Target::Table => fsm::Target::Table,
        Target::Mermaid => fsm::Target::Mermaid,
        Target::Promela => fsm::Target::Promela,
    });
    options.machine = arguments.machine;
    let (mut output, source) =
        (Output::new(Kind::Convert, &arguments.common, system)?, read_source(&arguments.file, system));
    let report = source
        .as_ref()
        .map_or_else(|unreadable| unreadable.report(Kind::Convert), |source| fsm::convert(source, &options));
    if arguments.common.format == OutputFormat::Human {
        output.aside();
        if let Some(text) = fsm::ConvertDetails::of(&report).and_then(|details| details.text) {
            write_line(system, Stream::Out, text.trim_end())?;
            if report.findings.is_empty() {
                return Ok(0);
            }
        }
    }
    output.add(report, &arguments.file, source.as_ref().ok(), system)?;
    output.finish(system)
}
