//! `groundcheck envelope seal`.

use std::path::Path;

use groundcheck::Kind;
use groundcheck::envelope::{self, SealDetails, SealOptions};
use serde_json::Value;

use crate::Failure;
use crate::args::{OutputFormat, Seal};
use crate::input::{MOST_BYTES, Unreadable, name_of, read_bytes, read_source};
use crate::output::{Output, write_line};
use crate::places::folder_of;
use crate::system::{Stream, System};

pub(crate) fn seal(arguments: &Seal, system: &dyn System) -> Result<u8, Failure> {
    if arguments.common.format == OutputFormat::Ecl || arguments.payload == Path::new("-") {
        return Err(Failure("`seal` takes a payload that has a name, and no `--format ecl`".to_owned()));
    }
    let mut output = Output::new(Kind::Envelope, &arguments.common, system)?;
    let mut random = [0; 10];
    system.random(&mut random).map_err(Failure::of("no id can be made"))?;
    let now = crate::now(arguments.trace.now.as_ref(), system)?;
    let report = match inputs(arguments, now, system) {
        Ok((payload, options)) => {
            envelope::seal(&payload, &options, super::hmac_key(system).as_deref(), random)
        }
        Err(unreadable) => unreadable.report(Kind::Envelope),
    };
    let Some(SealDetails { envelope: Some(sealed), sidecar: Some(name), event, trace_file, .. }) =
        SealDetails::of(&report)
    else {
        output.add(report, &arguments.payload, None, system)?;
        return output.finish(system);
    };
    let (sealed, path) = (
        Value::Object(sealed),
        arguments.output.clone().unwrap_or_else(|| arguments.payload.with_file_name(name)),
    );
    let is_printed = path == Path::new("-");
    if is_printed {
        write_line(system, Stream::Out, &format!("{sealed:#}"))?;
    } else {
        refuse_to_lose(&path, &sealed, arguments, system)?;
        system
            .replace_file(&path, &format!("{sealed:#}\n"))
            .map_err(Failure::of(format!("`{}` cannot be written", path.display())))?;
        let [own, payloads] = [&path, &arguments.payload].map(|it| system.resolve(&folder_of(it)).ok());
        if own != payloads {
            let note = "note: the envelope is not beside its payload. Hand on both in one folder, or verify it with `--root`.";
            write_line(system, Stream::Err, note)?;
        }
    }
    if arguments.trace.log {
        super::log(&output.root, trace_file, event, system)?;
    }
    if is_printed {
        return Ok(0);
    }
    output.add(report, &path, None, system)?;
    output.finish(system)
}

/// Sealing a payload again replaces its envelope to the same addressee, and nothing else.
fn refuse_to_lose(path: &Path, sealed: &Value, arguments: &Seal, system: &dyn System) -> Result<(), Failure> {
    let Ok(real) = system.resolve(path) else { return Ok(()) };
    if system.resolve(&arguments.payload).is_ok_and(|payload| payload == real) {
        return Err(Failure(
            "the envelope would replace its own payload. Name another file with `--output`.".to_owned(),
        ));
    }
    let old: Value = system
        .read_file(path, MOST_BYTES)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let is_same =
        ["/artifact/path", "/to/eidolon"].iter().all(|field| old.pointer(field) == sealed.pointer(field));
    if arguments.force || is_same {
        return Ok(());
    }
    Err(Failure(format!(
        "`{}` is there, and is not this payload's envelope to this addressee. Name another file with `--output`, or replace it with `--force`.",
        path.display()
    )))
}

fn inputs(arguments: &Seal, now: String, system: &dyn System) -> Result<(Vec<u8>, SealOptions), Unreadable> {
    let mut options = SealOptions::default();
    if let Some(path) = &arguments.parent {
        let parent = read_source(path, system)?;
        options.parent = Some((1..).map_while(|number| parent.line(number)).collect::<Vec<_>>().join("\n"));
    }
    options.file = Some(name_of(&arguments.payload));
    options.now = Some(now);
    options.token_budget = arguments.token_budget;
    options.handles.clone_from(&arguments.handles);
    options.assumptions.clone_from(&arguments.assumptions);
    let texts = [
        (&mut options.from, &arguments.from),
        (&mut options.to, &arguments.to),
        (&mut options.performative, &arguments.performative),
        (&mut options.objective, &arguments.objective),
        (&mut options.kind, &arguments.kind),
        (&mut options.method, &arguments.method),
        (&mut options.trust_level, &arguments.trust_level),
        (&mut options.grade, &arguments.grade),
        (&mut options.edge_origin, &arguments.edge_origin),
        (&mut options.summary, &arguments.summary),
        (&mut options.expect, &arguments.expect),
        (&mut options.host, &arguments.host),
        (&mut options.model, &arguments.model),
    ];
    texts.into_iter().for_each(|(option, argument)| option.clone_from(argument));
    Ok((read_bytes(&arguments.payload, system)?, options))
}
