//! Claims that were confirmed before a change, and are left unchecked after it.
//!
//! A path that is not there may be the reader's, and a name a library's, so by themselves they are not refuted. That the
//! project had them one commit ago settles whose they are.

use std::collections::{HashMap, HashSet};

use super::codes::{CLAIM_NO_LONGER_CONFIRMED, PATHS_MOSTLY_MISSING};
use super::verify::is_archive;
use super::{Claim, Details, ReasonCode, Stance, Status};
use crate::code::{PATH_NOT_FOUND, path_not_found};
use crate::report::{Finding, Report};
use crate::source::{Location, Source};
use crate::util::identifier::whole_names;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::settings::Settings;
use crate::workspace::{File, ProjectFiles, Workspace, split};

/// With these, the document or the settings have chosen to leave a claim alone, or the file is merely not looked at.
const LEFT_ALONE: &[ReasonCode] = &[
    ReasonCode::Planned,
    ReasonCode::SaidAbsent,
    ReasonCode::Changelog,
    ReasonCode::TestData,
    ReasonCode::MarkedIgnored,
    ReasonCode::SettingsIgnored,
    ReasonCode::GitIgnored,
    ReasonCode::BuildOutput,
    ReasonCode::UncheckedFolder,
    ReasonCode::Submodule,
    ReasonCode::FileNotRead,
];

/// A document before and after a change.
#[doc(hidden)]
#[allow(missing_docs)]
pub struct LostClaims<'a> {
    pub report_before: &'a Report,
    pub text_before: &'a Source,
    pub text: &'a Source,
    /// Its path from the root.
    pub document: &'a str,
    pub settings: &'a Settings,
}

impl LostClaims<'_> {
    /// Adds a finding for each to the document's report. `files` are those after the change.
    pub fn add_to(&self, report: &mut Report, files: &ProjectFiles) {
        let (Some(before), Some(now), Ok(Some(listing))) =
            (Details::of(self.report_before), Details::of(report), files.listing())
        else {
            return;
        };
        if is_archive(split(self.document).0) {
            return;
        }
        let mut findings = std::mem::take(&mut report.findings);
        let groups = Vec::from_iter(
            findings
                .iter()
                .filter(|finding| finding.code == PATHS_MOSTLY_MISSING.code)
                .map(|finding| finding.message.clone()),
        );
        let lines = same_lines(self.text_before, self.text);
        let mut seen = HashSet::new();
        for old in before.claims.iter().filter(|claim| claim.status == Status::Confirmed) {
            let Some(reading) = &old.reading else { continue };
            let Some(location) = self.moved(&reading.subject.location, &lines) else { continue };
            // One warning for a name is enough, while each path is to be corrected.
            if !old.is_about_a_path() && !seen.insert(&reading.subject.text) {
                continue;
            }
            let new = now.claim_around(&location);
            let is_in_group = new.is_some_and(|new| {
                new.reason_code == Some(ReasonCode::AmongMissingPaths)
                    || new.reason.as_ref().is_some_and(|reason| groups.contains(reason))
            });
            if is_in_group || (is_left_in_doubt(new) && has_lost_its_ground(old, &listing, files)) {
                findings.extend(self.finding(old, is_in_group, location, &listing));
            }
        }
        report.replace_findings(findings);
    }

    /// Where some words are now. None if their line has been edited.
    fn moved(&self, old: &Location, lines: &HashMap<u32, u32>) -> Option<Location> {
        let (line, end_line) = (*lines.get(&old.line)?, *lines.get(&old.end_line)?);
        if end_line < line {
            return None;
        }
        Some(Location { file: self.text.name().to_owned(), line, end_line, ..old.clone() })
    }

    /// None if the settings turn its code off.
    fn finding(
        &self,
        old: &Claim,
        is_in_group: bool,
        location: Location,
        listing: &Workspace,
    ) -> Option<Finding> {
        let subject = &old.reading.as_ref()?.subject.text;
        // A bare name, such as `package.json` in a guide, may have matched a file of the project by chance.
        let is_certain = old.is_about_a_path()
            && (is_in_group || (subject.trim_end_matches('/').contains('/') && is_gone(old, listing)));
        let source =
            old.confirmed_by.as_deref().map(|path| format!(" by {}", quoted_path(path))).unwrap_or_default();
        let help =
            format!("Before the change it was confirmed{source}. Correct the document if it is out of date.");
        let (code, finding) = if is_certain {
            (&PATH_NOT_FOUND, Finding { help, ..path_not_found(subject, &[]) })
        } else {
            let message = format!("what is said of {} can no longer be confirmed", quoted(subject));
            (
                &CLAIM_NO_LONGER_CONFIRMED,
                Finding::new(&CLAIM_NO_LONGER_CONFIRMED, message, help).with("claim", &**subject),
            )
        };
        let severity = self.settings.severity(code, Some(self.document))?;
        Some(Finding { severity, location: Some(location), ..finding })
    }
}

fn is_gone(old: &Claim, listing: &Workspace) -> bool {
    old.confirmed_by.as_deref().is_some_and(|path| listing.listed(path).is_none())
}

/// `new` is the claim that the same words make now. A name that only counts if the project has it makes none.
fn is_left_in_doubt(new: Option<&Claim>) -> bool {
    let Some(new) = new else { return true };
    // Without a reason code it is confirmed, or has a finding of its own.
    let is_left_alone = new.reason_code.is_none_or(|reason| LEFT_ALONE.contains(&reason));
    !is_left_alone && new.reading.as_ref().is_some_and(|reading| reading.stance == Stance::Asserted)
}

/// Whether the file that confirmed a claim is gone, or no longer has the name. If not, the doubt has another cause,
/// such as a second thing of that name.
fn has_lost_its_ground(old: &Claim, listing: &Workspace, files: &ProjectFiles) -> bool {
    if is_gone(old, listing) {
        return true;
    }
    let (Some(path), Some(reading)) = (&old.confirmed_by, &old.reading) else { return false };
    if old.is_about_a_path() {
        return false;
    }
    let File::Content(bytes) = files.read_listed(path) else { return false };
    // Of `Pool::open(size)`, it is `open`.
    let name = reading.subject.text.split('(').next().unwrap_or_default().rsplit(['.', ':', '#', ' ']).next();
    name.is_some_and(|name| !name.is_empty() && whole_names(&Source::lossy(bytes), name).next().is_none())
}

/// The number that each line of the old text has in the new one. Equal lines are paired in their order.
fn same_lines(old: &Source, new: &Source) -> HashMap<u32, u32> {
    let mut numbers: HashMap<&str, Vec<u32>> = HashMap::new();
    for (number, line) in numbered_lines(new).into_iter().rev() {
        numbers.entry(line).or_default().push(number);
    }
    numbered_lines(old)
        .into_iter()
        .filter_map(|(number, line)| Some((number, numbers.get_mut(line)?.pop()?)))
        .collect()
}

fn numbered_lines(source: &Source) -> Vec<(u32, &str)> {
    (1..).map_while(|number| Some((number, source.line(number)?))).collect()
}
