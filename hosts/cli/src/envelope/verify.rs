//! `groundcheck envelope verify`.

use std::path::Path;

use groundcheck::envelope::{self, Details};
use groundcheck::wording::quoted;
use groundcheck::{File, Kind, Source};

use super::Verifier;
use super::targets::{Target, identify};
use crate::args::Verify;
use crate::input::{Unreadable, name_of, read_source, unreadable};
use crate::output::Output;
use crate::places::folder_of;
use crate::system::System;
use crate::{Failure, confined};

struct Run<'a> {
    arguments: &'a Verify,
    verifier: Verifier,
    output: Output,
}

pub(crate) fn verify(arguments: &Verify, system: &dyn System) -> Result<u8, Failure> {
    let mut verifier = Verifier::new(
        arguments.contracts.as_deref(),
        arguments.trace.now.as_ref(),
        &arguments.common,
        system,
    )?;
    verifier.options.receiver.clone_from(&arguments.receiver);
    verifier.options.min_version.clone_from(&arguments.min_version);
    verifier.options.strict = Some(arguments.strict);
    verifier.options.require_hmac = Some(arguments.require_hmac);
    let mut run = Run {
        arguments,
        verifier,
        output: Output::of_inputs(Kind::Envelope, &arguments.paths, &arguments.common, system)?,
    };
    run.output.target = arguments.paths.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(" ");
    for path in &arguments.paths {
        run.target(path, system)?;
    }
    run.output.finish(system)
}

impl Run<'_> {
    fn target(&mut self, path: &Path, system: &dyn System) -> Result<(), Failure> {
        self.verifier.options.for_payload = None;
        let (sidecars, folder) = match identify(path, system) {
            Err(error) => return self.sidecar(path, Err(unreadable(path, &error)), system),
            Ok(Target::Sidecar) => return self.sidecar(path, read_source(path, system), system),
            Ok(Target::Folder(sidecars)) => (sidecars, path.to_owned()),
            Ok(Target::Payload(sidecars)) => {
                self.verifier.options.for_payload = Some(name_of(path));
                (sidecars, folder_of(path))
            }
        };
        if sidecars.is_empty() {
            return self.output.add(envelope::absent(&name_of(path)), path, None, system);
        }
        self.output.has_several |= sidecars.len() > 1;
        let allowed = Vec::from_iter(system.resolve(&folder));
        for name in sidecars {
            let refused = |cause: &str| Unreadable {
                message: format!("{} {cause}", quoted(&name)),
                help: "A sidecar must be a regular file.",
            };
            let source = match confined::read(Path::new(&name), &allowed, system) {
                File::Content(bytes) => Ok(Source::new(&name, bytes)),
                File::Refused(cause) => Err(refused(&cause)),
                File::Missing | File::Unread | File::Outside => Err(refused("is not a file")),
            };
            self.sidecar(Path::new(&name), source, system)?;
        }
        Ok(())
    }

    fn sidecar(
        &mut self,
        path: &Path,
        source: Result<Source, Unreadable>,
        system: &dyn System,
    ) -> Result<(), Failure> {
        let source = match source {
            Ok(source) => source,
            Err(unreadable) => return self.output.add(unreadable.report(Kind::Envelope), path, None, system),
        };
        let report = self.verifier.verify(&source, path, &self.output.root, system)?;
        let details = Details::of(&report).unwrap_or_default();
        self.output.add(report, path, Some(&source), system)?;
        if self.arguments.trace.log {
            super::log(&self.output.root, details.trace_file, details.event, system)?;
        }
        Ok(())
    }
}
