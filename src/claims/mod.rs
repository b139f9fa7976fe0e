//! Claims in prose: what a plan, a review or an issue says of files, lines, symbols and counts.
//!
//! Each claim is confirmed, refuted or unchecked. It is refuted only if the words leave no doubt that it is one.

mod codes;
mod details;
mod document;
mod exempt;
mod facts;
mod fixes;
mod judge;
mod kinds;
mod machines;
mod mention;
mod plan;
mod reason;
mod registry;
mod search;
mod verification;
mod written;

use std::ops::Range;

pub(crate) use codes::CODES;
pub(crate) use details::outline;
pub use details::{Claim, ClaimKind, Details, Status};
pub(crate) use machines::EmbeddedMachine;
use machines::MachineChecker;
pub use plan::{Depth, Plan};
pub use reason::ReasonCode;
pub use registry::{Field, FileKind, RegisteredFile, RegistryDetails, RegistryOptions, list_files};
pub(crate) use registry::{list_project, registry_outline};
use sha2::{Digest, Sha256};
pub(crate) use verification::verification_block;

use self::codes::{CLAIMS_NO_WORKSPACE, CLAIMS_NONE_CHECKED};
use self::details::Reason;
use self::document::Document;
use self::facts::ProjectFacts;
use self::judge::{Judge, Outcome};
use crate::report::{Code, Collector, Finding, INPUT_UNREADABLE, Kind, Report, Severity, Verdict};
use crate::source::Source;
use crate::util::digest::hex;
use crate::util::sort::Sort;
use crate::workspace::settings::Settings;
use crate::workspace::{File, ProjectFiles, Workspace, normalized};

/// Options for checking a document.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimsOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The project's folder, for a document that names files by absolute paths.
    pub root: Option<String>,
    /// The most configurations to search in each of the document's state machines. Default: 200,000.
    pub max_states: Option<u64>,
}

/// `read` gives a file that the workspace has not read.
pub(crate) fn check<'a>(
    source: &Source,
    files: Option<&Workspace>,
    read: &dyn Fn(&str) -> &'a File,
    path: Option<&str>,
    check_machines: MachineChecker,
) -> Report {
    // Only a whole listing can show that something is not there.
    let (mut findings, files) = (Collector::default(), files.filter(|files| files.is_whole()));
    let unreadable = |fault: crate::source::ParseError| {
        findings.add_invalid(&INPUT_UNREADABLE, Finding::of_parse_error(&INPUT_UNREADABLE, fault, source))
    };
    let text = source.text().map_err(unreadable).ok();
    let Some((text, settings)) = text.zip(load_settings(files, &mut findings)) else {
        return findings.finish(Kind::Claims, &Details::default());
    };
    // The Markdown parser does not take a lone CR for a line end everywhere.
    let with_lf = (!text.contains('\n')).then(|| text.replace('\r', "\n"));
    let (none, path) = (Workspace::default(), normalized(path.unwrap_or(source.name())));
    // Wrapped, so that what it gives need live no longer than the rest.
    let read = |path: &str| read(path);
    let facts = ProjectFacts::new(
        files.unwrap_or(&none),
        &read,
        &settings,
        Some(&*path).filter(|path| !path.starts_with('/') && !path.starts_with("../")),
    );
    let mut document =
        document::read(with_lf.as_deref().unwrap_or(text), &|path| !facts.resolve(path).is_empty());
    document.shorten_paths(facts.files);
    let mut judge = Judge::new(&facts, &document);
    kinds::judge_all(&mut judge);

    let ignored = Ignored::of(&document);
    let machines = check_machines(source, &|at| !ignored.covers(at) && !exempt::elsewhere::is_history(&path));
    let (plan, absolutes) = plan::survey(&document, &machines, |at| !ignored.covers(at));
    judge.claims.extend(
        absolutes
            .into_iter()
            .map(|span| (ClaimKind::Absolute, span, Outcome::Unchecked(ReasonCode::NoModel))),
    );
    judge.claims.order_by_key(|(_, span, _)| span.start);
    let mut details = Details { plan, ..Details::default() };
    for (kind, span, outcome) in std::mem::take(&mut judge.claims) {
        let outcome = match outcome {
            _ if files.is_none() => Outcome::Unchecked(ReasonCode::NoWorkspace),
            _ if ignored.is_in_section(span.start) => continue,
            _ if ignored.covers(span.start) => Outcome::Unchecked(ReasonCode::MarkedIgnored),
            Outcome::Refuted(..) | Outcome::Warning(..) if exempt::elsewhere::is_history(&path) => {
                Outcome::Unchecked(ReasonCode::Changelog)
            }
            outcome => outcome,
        };
        details.add(
            kind,
            source,
            span.clone(),
            report_outcome(outcome, &span, source, &settings, &mut findings),
        );
    }
    for machine in machines {
        details.add(ClaimKind::Machine, source, machine.span.clone(), machine.status());
        findings.absorb(machine.findings);
    }
    facts.needs.borrow().iter().for_each(|path| findings.need(path));
    facts.refused.borrow().iter().for_each(|(path, cause)| findings.cannot_read(path, cause));
    details.fingerprint = facts.needs.borrow().is_empty().then(|| fingerprint(text, &judge));
    if files.is_none() {
        findings.leave_open();
        let help = "Give the project's files.";
        findings.add(&CLAIMS_NO_WORKSPACE, || {
            Finding::new(&CLAIMS_NO_WORKSPACE, "there is no workspace to hold the claims against", help)
        });
    } else if let Some(severity) = settings
        .severity(&CLAIMS_NONE_CHECKED)
        .filter(|_| findings.verdict() == Verdict::Pass && details.confirmed == 0)
    {
        let help = "This pass does not say that anything in it is true.";
        findings.add(&CLAIMS_NONE_CHECKED, || Finding {
            severity,
            ..Finding::new(&CLAIMS_NONE_CHECKED, "no claim could be confirmed", help)
        });
    }
    findings.finish(Kind::Claims, &details)
}

/// The codes whose severity the settings can set.
fn settable_codes() -> Vec<&'static Code> {
    let all = crate::code::CODES.iter().chain(CODES).copied();
    all.filter(|code| code.code != CLAIMS_NO_WORKSPACE.code).collect()
}

fn load_settings(files: Option<&Workspace>, findings: &mut Collector) -> Option<Settings> {
    Settings::load(files, &settable_codes(), findings)
}

/// The project's settings, unless they are unread or cannot be used.
pub(crate) fn settings(files: &ProjectFiles) -> Option<Settings> {
    load_settings(Some(&files.with_settings(Workspace::default())), &mut Collector::default())
}

/// Reports an outcome's finding, and gives the claim's status and reason.
fn report_outcome(
    outcome: Outcome,
    span: &Range<usize>,
    source: &Source,
    settings: &Settings,
    findings: &mut Collector,
) -> (Status, Option<Reason>) {
    let (status, code, finding, fixes) = match outcome {
        Outcome::Confirmed => return (Status::Confirmed, None),
        Outcome::Unchecked(reason) => return (Status::Unchecked, Some(Reason::Code(reason))),
        Outcome::Warning(code, finding, fixes) => (Status::Confirmed, code, finding, fixes),
        Outcome::Refuted(code, finding, fixes) => (Status::Refuted, code, finding, fixes),
    };
    let reason = Reason::Message(finding.message.clone());
    if let Some(severity) = settings.severity(code) {
        let is_forgiven = status == Status::Confirmed && code.severity == Severity::Error;
        let severity = if is_forgiven { severity.max(Severity::Warning) } else { severity };
        findings.add(code, || {
            let fixes = fixes.into_iter().map(|fix| fix.locate(source)).collect();
            Finding { severity, fixes, ..finding }.at(source, span.clone().into())
        });
    }
    (status, Some(reason))
}

fn fingerprint(text: &str, judge: &Judge) -> String {
    let mut digest = Sha256::new().chain_update(text);
    for (file, lines) in judge.cited.values().flatten() {
        for line in file.cited_lines(*lines) {
            digest.update([line, "\n"].concat());
        }
    }
    hex(&digest.finalize())
}

/// What the document asks to have passed over.
struct Ignored<'a>(&'a Document<'a>, Vec<Range<usize>>);

impl<'a> Ignored<'a> {
    /// A mark above a code block covers all of it.
    fn of(document: &'a Document) -> Self {
        let widened = |line: &Range<usize>| {
            let fence =
                document.fences.get(document.fences.partition_point(|fence| fence.span.start < line.start));
            line.start
                ..fence
                    .filter(|fence| fence.span.start < line.end)
                    .map_or(line.end, |fence| fence.span.end.max(line.end))
        };
        Self(document, document.ignored_lines.iter().map(widened).collect())
    }

    fn is_in_section(&self, at: usize) -> bool {
        is_within(&self.0.ignored_sections, at)
    }

    fn covers(&self, at: usize) -> bool {
        is_within(&self.1, at) || self.is_in_section(at)
    }
}

/// The ranges are in order.
fn is_within(ranges: &[Range<usize>], at: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
}
