//! `groundcheck envelope seal`.

use std::path::Path;

use groundcheck::Kind;
use groundcheck::envelope::SealDetails;
use serde_json::{Value, json};

use crate::args::{OutputFormat, Seal};
use crate::input::{self, MOST_BYTES};
use crate::output::{Output, write_line};
use crate::places::folder_of;
use crate::project::Project;
use crate::system::{Stream, System};
use crate::{Failure, with_time};

pub(crate) fn seal(arguments: &Seal, system: &dyn System) -> Result<u8, Failure> {
    if arguments.common.format == OutputFormat::Ecl || arguments.payload == Path::new("-") {
        return Err(Failure("`seal` takes a payload that has a name, and no `--format ecl`".to_owned()));
    }
    let mut output = Output::new(Kind::Envelope, &arguments.common, system)?;
    let mut random = [0; 10];
    system.random(&mut random).map_err(Failure::of("no id can be made"))?;
    let mut request = json!({
        "verb": "sealEnvelope",
        "input": input::at(&arguments.payload),
        "parent": input::maybe_at(&arguments.parent),
        "random": random,
        "options": with_time(json!(arguments), system)?,
    });
    let key = super::add_key(&mut request, system);
    let report = Project::open(&output.root, None, system)?.ask_with(request, key)?.report;
    let Some(SealDetails { envelope: Some(sealed), sidecar: Some(name), event, trace_file, .. }) =
        SealDetails::of(&report)
    else {
        output.add(report, &arguments.payload, &[], system)?;
        return output.finish(system);
    };
    let sealed = Value::Object(sealed);
    let path = arguments.output.clone().unwrap_or_else(|| arguments.payload.with_file_name(name));
    let is_printed = path == Path::new("-");
    if is_printed {
        write_line(system, Stream::Out, &format!("{sealed:#}"))?;
    } else {
        refuse_to_lose(&path, &sealed, arguments, system)?;
        system
            .replace_file(&path, format!("{sealed:#}\n").as_bytes())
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
    output.add(report, &path, &[], system)?;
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
