//! Hand-off envelopes.

use std::cell::RefCell;
use std::sync::Arc;

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::FoundInputs;
use crate::api::context::Context;
use crate::api::present::Format;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input};
use crate::envelope::{self, ContractCache, Target};
use crate::report::{Kind, Report};
use crate::source::UNNAMED;
use crate::workspace::{File, ProjectFiles, Workspace, join, split};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[ReportKind::new::<envelope::Details>(Kind::Envelope, envelope::outline).written_by(write)],
    codes: || envelope::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("envelope-options", schema::of::<envelope::Options>),
    ("envelope-details", schema::of::<envelope::Details>),
    ("seal-options", schema::of::<envelope::SealOptions>),
    ("seal-details", schema::of::<envelope::SealDetails>),
];

/// The folder in which contracts that are given directly are put.
const GIVEN_CONTRACTS: &str = "<contracts>";

thread_local! {
    /// A receiver holds many envelopes against the same contracts.
    static CONTRACTS: RefCell<ContractCache> = RefCell::default();
}

fn write(report: &Report, format: Format, name: Option<&str>) -> Option<String> {
    if format != Format::Ecl {
        return None;
    }
    Some(envelope::format_ecl(std::slice::from_ref(report), name.unwrap_or(UNNAMED)).0)
}

/// Verifies a sidecar against its payload and the contract of its edge.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyEnvelope {
    /// The sidecar. Its payload is looked for from its name.
    pub input: Input,
    /// The payload, for a caller that has it and no files.
    pub payload: Option<Input>,
    /// The key of the HMAC. It never appears in a report.
    pub hmac_key: Option<Input>,
    /// The contracts themselves, in place of a folder that has them.
    pub given_contracts: Option<Vec<Input>>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: envelope::Options,
}

impl Verb for VerifyEnvelope {
    const KIND: Kind = Kind::Envelope;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let files = &*context.files;
        let source = context.source(self.input).await?;
        let payload = context.optional_bytes(self.payload).await?;
        let key = context.optional_bytes(self.hmac_key).await?;
        let mut options = self.options;
        if files.is_snapshot() {
            options.root.get_or_insert_default();
        }
        let mut snapshot = if let Some(contracts) = self.given_contracts {
            options.contracts = Some(GIVEN_CONTRACTS.to_owned());
            given_contracts(contracts, context).await?
        } else {
            contracts_in(options.contracts.as_deref(), files)?
        };
        let contracts = Vec::from_iter(snapshot.paths().map(str::to_owned));
        // A contract is the receiver's own file, so it may be a link to anywhere.
        let tree = &files.working_tree;
        let read_contract = |path: &str| Arc::new(tree.keep(path, || tree.read(path)).clone());
        context.fill(&mut snapshot, &contracts, &read_contract).await;

        let read = |path: &str| read_payload(path, source.name(), options.root.as_deref(), files);
        let mut verify = |files: &Workspace| {
            let inputs = envelope::Inputs { files, payload: payload.as_deref(), hmac_key: key.as_deref() };
            CONTRACTS.with_borrow_mut(|cache| envelope::verify(&source, inputs, &options, cache))
        };
        // If the host has foreseen the payload, one round is enough.
        tree.fill_with_provided(&mut snapshot);
        let report = context.check_snapshot(&mut snapshot, &read, &mut verify).await;
        Ok(Answer::new(report, source))
    }
}

async fn given_contracts(contracts: Vec<Input>, context: &Context<'_>) -> Result<Workspace, Rejection> {
    let mut snapshot = Workspace::partial();
    for (position, contract) in contracts.into_iter().enumerate() {
        let name =
            contract.given_name().map_or_else(|| position.to_string(), |name| name.replace(['/', '\\'], "-"));
        let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(&name);
        let content = File::Content(context.bytes(contract).await?);
        snapshot.set(&format!("{GIVEN_CONTRACTS}/{stem}.yaml"), content).map_err(Rejection::of_listing)?;
    }
    Ok(snapshot)
}

/// With nothing read. For a folder that cannot be listed, the checker says that it has no contracts.
fn contracts_in(folder: Option<&str>, files: &ProjectFiles) -> Result<Workspace, Rejection> {
    let mut snapshot = Workspace::partial();
    let Some(folder) = folder else { return Ok(snapshot) };
    for (name, _) in files.working_tree.host.list(folder).unwrap_or_default() {
        if envelope::is_contract(&name) {
            snapshot.set(&join(folder, &name), File::Unread).map_err(Rejection::of_listing)?;
        }
    }
    Ok(snapshot)
}

/// The sidecar chooses the path, so it must stay in the sidecar's folder, or in the root if one was given.
fn read_payload(path: &str, sidecar: &str, root: Option<&str>, files: &ProjectFiles) -> Arc<File> {
    if files.is_at_commit() {
        let outside =
            || File::Refused("is outside the project, so the commit does not have it".to_owned()).into();
        return files.path_from_root(path, None).map_or_else(outside, |path| files.read_cited(&path));
    }
    let tree = &files.working_tree;
    let folders = [Some(split(sidecar).0), root].into_iter().flatten();
    let allowed = Vec::from_iter(folders.filter_map(|folder| tree.host.real_path(folder).ok()));
    tree.read_within(path, &Vec::from_iter(allowed.iter().map(String::as_str)))
}

/// Lists the sidecars that a path stands for. None means that nothing can be verified.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FindEnvelopes {
    /// A sidecar, a payload or a folder.
    pub path: String,
}

impl Verb for FindEnvelopes {
    const KIND: Kind = Kind::Inputs;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let target =
            context.with_files(|| envelope::target_of(&self.path, &context.files.working_tree)).await;
        let path = self.path.clone();
        let found = match target.map_err(|error| Rejection::of_file(&self.path, error))? {
            Target::Sidecar => {
                FoundInputs { paths: vec![path], within: None, payload: None, skipped: Vec::new() }
            }
            Target::Folder(paths) => {
                FoundInputs { paths, within: Some(path), payload: None, skipped: Vec::new() }
            }
            Target::Payload(paths) => FoundInputs {
                paths,
                within: Some(split(&self.path).0.to_owned()),
                payload: Some(path),
                skipped: Vec::new(),
            },
        };
        Ok(found.answer(&self.path, context))
    }
}

/// Makes an envelope for a payload, which is `details.envelope`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SealEnvelope {
    /// The payload. Its name is the default of the option `file`.
    pub input: Input,
    /// The envelope that this one replies to.
    pub parent: Option<Input>,
    /// The key for an HMAC. It never appears in a report.
    pub hmac_key: Option<Input>,
    /// Ten fresh random bytes, for the id.
    pub random: Vec<u8>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: envelope::SealOptions,
}

impl Verb for SealEnvelope {
    const KIND: Kind = Kind::Envelope;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let Ok(random) = self.random.try_into() else {
            return Err(Rejection::of_option("`random` must be ten bytes", "Correct the option."));
        };
        let mut options = self.options;
        if options.file.is_none() {
            options.file = self.input.given_name().map(str::to_owned);
        }
        if let Some(parent) = context.further_source(self.parent, "<parent>").await? {
            options.parent = Some(parent.readable().to_owned());
        }
        let payload = context.bytes(self.input).await?;
        let key = context.optional_bytes(self.hmac_key).await?;
        Ok(envelope::seal(&payload, &options, key.as_deref(), random).into())
    }
}
