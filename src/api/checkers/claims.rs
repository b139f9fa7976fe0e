//! Documents, whose claims and state machines are checked together, and the registry of files.

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::input::is_placeholder;
use crate::api::present::Format;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input};
use crate::claims::{self, EmbeddedMachine, Occasion};
use crate::code::PATH_NOT_FOUND;
use crate::fsm;
use crate::report::{Kind, Outline, Report};
use crate::source::Source;
use crate::workspace::{ProjectFiles, Workspace};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[
        ReportKind::new::<claims::Details>(Kind::Claims, outline).written_by(write),
        ReportKind::new::<claims::RegistryDetails>(Kind::Registry, claims::registry_outline),
    ],
    codes: || [claims::CODES, crate::batch::CODES].concat(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("claims-options", schema::of::<claims::Options>),
    ("claims-details", schema::of::<claims::Details>),
    ("registry-options", schema::of::<claims::RegistryOptions>),
    ("registry-details", schema::of::<claims::RegistryDetails>),
];

pub(super) fn outline(report: &Report) -> Outline {
    claims::outline(report, fsm::distinct_findings(report))
}

fn write(report: &Report, format: Format, name: Option<&str>) -> Option<String> {
    if format == Format::Markdown {
        Some(claims::verification_block(report, &outline(report), name))
    } else {
        None
    }
}

/// Holds what a document says of files, lines, symbols and counts against the project's files.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckClaims {
    /// The Markdown or plain text.
    pub input: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: claims::Options,
}

impl Verb for CheckClaims {
    const KIND: Kind = Kind::Claims;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        if self.options.max_states == Some(0) {
            let help = "Give at least 1, or leave the option out.";
            return Err(Rejection::of_option("the limit on configurations is 0", help));
        }
        let files = &*context.files;
        let source = context.source(self.input).await?;
        let place = context.place_of(&source, self.options.root.as_deref());
        // First by itself, since which files the claims need depends on it.
        context.listing().await?;
        let lists_all = context.lists_all_findings.get();
        let check = || {
            Ok(check(
                &source,
                place.as_deref(),
                files,
                files.listing()?,
                &self.options,
                Occasion::Review,
                lists_all,
            ))
        };
        let mut report = context.with_files(check).await.map_err(Rejection::of_listing)?;
        if files.is_at_commit() {
            point_to_working_tree(&mut report, files);
        }
        Ok(Answer::new(report, source))
    }
}

/// `place` is the document's path from the root, if it is in the project.
pub(super) fn check(
    source: &Source,
    place: Option<&str>,
    files: &ProjectFiles,
    listing: Option<Workspace>,
    options: &claims::Options,
    occasion: Occasion,
    lists_all_findings: bool,
) -> Report {
    let mut listing = listing.map(|listing| files.with_settings(listing));
    if let (Some(listing), Some(root)) = (&mut listing, files.absolute_root(options.root.as_deref())) {
        listing.set_root(root);
    }
    let machines = |source: &Source, is_read: &dyn Fn(usize) -> bool| {
        fsm::in_document(source, is_read, options.max_states).into_iter().map(embedded).collect()
    };
    let inputs = claims::Inputs {
        listing: listing.as_ref(),
        files,
        path: place,
        occasion,
        lists_all_findings,
        check_machines: &machines,
    };
    claims::check(source, &inputs)
}

fn embedded(checked: fsm::Checked) -> EmbeddedMachine {
    let fsm::Size { states, transitions, guards } = checked.size.unwrap_or_default();
    EmbeddedMachine {
        span: checked.span.range(),
        states,
        transitions,
        guards,
        is_superseded: checked.is_superseded,
        is_unread: checked.is_unread,
        findings: checked.findings,
    }
}

/// Tells a file that came after the commit from one that was invented.
fn point_to_working_tree(report: &mut Report, files: &ProjectFiles) {
    let tree = &files.working_tree;
    for finding in report.findings.iter_mut().filter(|finding| finding.code == PATH_NOT_FOUND.code) {
        let Some(path) = finding.evidence["path"].as_str() else { continue };
        let stays_inside = !path.contains("..") && !path.contains(':');
        if stays_inside && tree.host.entry(&tree.in_root(path.trim_start_matches('/'))).is_ok() {
            finding.help =
                "The working tree has it, so it was made or committed after this commit.".to_owned();
        }
    }
}

/// Checks a document in Markdown or plain text. `path` is where it is in the workspace; by default, its name.
pub fn check_document(source: &Source, files: Option<&Workspace>, path: Option<&str>) -> Report {
    let files = files.map_or_else(ProjectFiles::none, ProjectFiles::in_snapshot);
    let path = path.unwrap_or(source.name());
    let place = if is_placeholder(path) { None } else { files.path_from_root(path, None) };
    let mut report = match files.listing() {
        Ok(listing) => check(
            source,
            place.as_deref(),
            &files,
            listing,
            &claims::Options::default(),
            Occasion::Review,
            false,
        ),
        Err(message) => Rejection::of_listing(message).report(Kind::Claims),
    };
    report.add_needs(&files.take_unread());
    report
}

/// Lists the project's files with their kind, length, digest, exported symbols and front matter.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ListFiles {
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: claims::RegistryOptions,
}

impl Verb for ListFiles {
    const KIND: Kind = Kind::Registry;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        if !context.files.is_given {
            return Err(Rejection::of_input("there are no files", "Give a map of paths, or a workspace."));
        }
        context.listing().await?;
        Ok(context.with_files(|| claims::list_project(&context.files, &self.options)).await.into())
    }
}
