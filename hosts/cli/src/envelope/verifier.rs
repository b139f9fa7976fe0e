//! Verifies sidecars against the files that they need.

use std::path::{Path, PathBuf};

use groundcheck::envelope::{self, ContractCache, Details, Inputs, Options};
use groundcheck::{File, Report, Source, Workspace};

use crate::args::Common;
use crate::input::MOST_BYTES;
use crate::places::folder_of;
use crate::system::System;
use crate::{Failure, confined};

pub(crate) struct Verifier {
    pub options: Options,
    key: Option<Vec<u8>>,
    /// The contracts, and while an envelope is verified its payload.
    files: Workspace,
    cache: ContractCache,
}

impl Verifier {
    pub(crate) fn new(
        folder: Option<&str>,
        now: Option<&String>,
        common: &Common,
        system: &dyn System,
    ) -> Result<Self, Failure> {
        let mut options = Options::default();
        (options.contracts, options.now) = (folder.map(str::to_owned), Some(crate::now(now, system)?));
        // Only a root that is asked for, so that the result does not depend on where the command is run.
        options.root = common.root.as_ref().map(|root| root.display().to_string());
        Ok(Self {
            options,
            key: super::hmac_key(system),
            files: contracts(folder, system)?,
            cache: ContractCache::default(),
        })
    }

    pub(crate) fn verify(
        &mut self,
        source: &Source,
        path: &Path,
        root: &Path,
        system: &dyn System,
    ) -> Result<Report, Failure> {
        let root = self.options.root.is_some().then(|| root.to_owned());
        let allowed: Vec<PathBuf> = system.resolve(&folder_of(path)).into_iter().chain(root).collect();
        let mut payloads = Vec::new();
        let report = loop {
            let inputs = Inputs { files: &self.files, payload: None, hmac_key: self.key.as_deref() };
            let report = envelope::verify(source, inputs, &self.options, &mut self.cache);
            if report.needs.is_empty() {
                break report;
            }
            let sought = Details::of(&report).and_then(|details| details.payload);
            for need in report.needs {
                let file = if Some(&need) == sought.as_ref() {
                    payloads.push(need.clone());
                    confined::read(Path::new(&need), &allowed, system)
                } else {
                    // A contract is the receiver's own file, and may be a link to anywhere.
                    system
                        .read_file(Path::new(&need), MOST_BYTES)
                        .map_or_else(|error| File::Refused(format!("cannot be read: {error}")), File::Content)
                };
                self.files.set(&need, file).map_err(Failure)?;
            }
        };
        // The next sidecar may be allowed other folders.
        payloads.iter().try_for_each(|payload| self.files.set(payload, File::Unread)).map_err(Failure)?;
        Ok(report)
    }
}

fn contracts(folder: Option<&str>, system: &dyn System) -> Result<Workspace, Failure> {
    let mut files = Workspace::partial();
    let Some(folder) = folder.map(Path::new) else { return Ok(files) };
    let names = system
        .list(folder)
        .map_err(Failure::of(format!("the contracts in `{}` cannot be read", folder.display())))?;
    for path in names.into_iter().map(|(name, _)| folder.join(name)) {
        files.set(&path.to_string_lossy(), File::Unread).map_err(Failure)?;
    }
    Ok(files)
}
