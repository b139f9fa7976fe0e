//! The `details` of a report on claims, and how they are shown.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::reading::Reading;
use super::reason::ReasonCode;
use crate::report::{Finding, Kind, Outline, Report};
use crate::source::{Location, Source};
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted};

const MAX_CLAIM_CHARS: usize = 200;

/// What a report on claims says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimsDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// How many claims the workspace bears out.
    pub confirmed: u64,
    /// How many it contradicts.
    pub refuted: u64,
    /// How many were not settled.
    pub unchecked: u64,
    /// All of them, in the order of the document.
    pub claims: Vec<Claim>,
    /// What the document has that calls for a deeper review.
    pub plan: Plan,
    /// The SHA-256 of the document followed by the lines that it cites, as they are now. Null if some are unread.
    pub fingerprint: Option<String>,
}

/// One thing that the document says of the workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Claim {
    /// What it is about.
    pub kind: ClaimKind,
    /// Its words in the document.
    pub text: String,
    /// The line on which they start.
    pub line: u32,
    /// Where they stand.
    pub location: Location,
    /// What became of it.
    pub status: Status,
    /// Why it is unchecked, or what is really there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The same for programs. Absent if `reason` is the message of a finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "ReasonCode"))]
    pub reason_code: Option<ReasonCode>,
    /// What its words were taken to say. An absolute claim and a state machine have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Reading"))]
    pub reading: Option<Reading>,
    /// The path of the file or folder that bears out a confirmed claim, if there is one in particular.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub confirmed_by: Option<String>,
}

/// What a claim is about. An `absolute` one ("never") is only ever listed as unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ClaimKind {
    Path,
    Line,
    Citation,
    Symbol,
    Value,
    Length,
    Count,
    Name,
    Input,
    Absolute,
    Machine,
    Anchor,
    Quotation,
    Relation,
    Script,
    Dependency,
    Commit,
    Environment,
    Flag,
    Route,
    Table,
    Column,
}

impl ClaimKind {
    const ALL: [Self; 22] = [
        Self::Path,
        Self::Line,
        Self::Citation,
        Self::Symbol,
        Self::Value,
        Self::Length,
        Self::Count,
        Self::Name,
        Self::Input,
        Self::Absolute,
        Self::Machine,
        Self::Anchor,
        Self::Quotation,
        Self::Relation,
        Self::Script,
        Self::Dependency,
        Self::Commit,
        Self::Environment,
        Self::Flag,
        Self::Route,
        Self::Table,
        Self::Column,
    ];

    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        [
            "path", "line", "citation", "symbol", "value", "length", "count", "name", "input", "absolute",
            "machine", "anchor", "quotation", "relation", "script", "dependency", "commit", "environment",
            "flag", "route", "table", "column",
        ][self as usize]
    }
}

/// What became of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimStatus"))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Status {
    Confirmed,
    Refuted,
    Unchecked,
}

impl Claim {
    /// `reason_code` gives the claim its `reason` too.
    pub(super) fn new(
        kind: ClaimKind,
        source: &Source,
        span: Range<usize>,
        status: Status,
        reason_code: Option<ReasonCode>,
    ) -> Self {
        let location = source.locate(span.clone().into());
        let words = source.readable()[span].split_whitespace().flat_map(|word| word.chars().chain([' ']));
        Self {
            kind,
            text: words.take(MAX_CLAIM_CHARS).collect::<String>().trim_end().to_owned(),
            line: location.line,
            location,
            status,
            reason: reason_code.map(|code| code.text().to_owned()),
            reason_code,
            reading: None,
            confirmed_by: None,
        }
    }

    /// Whether it says no more than that a file, a folder or some lines are there.
    pub(super) fn is_about_a_path(&self) -> bool {
        matches!(self.kind, ClaimKind::Path | ClaimKind::Line)
    }

    /// Whether it is unchecked only because its author calls it a guess.
    pub fn is_guess(&self) -> bool {
        self.reason_code == Some(ReasonCode::Guess)
    }
}

impl Details {
    /// The details of a report, if it is about claims.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Claims).then(|| report.details.typed())?
    }

    /// The claims that start at a place.
    fn claims_at(&self, location: &Location) -> impl Iterator<Item = &Claim> {
        let start = (location.line, location.column);
        let first = self.claims.partition_point(|claim| (claim.line, claim.location.column) < start);
        self.claims[first..].iter().take_while(move |claim| (claim.line, claim.location.column) == start)
    }

    /// The last claim that starts at or before a place, if it reaches that place.
    pub(crate) fn claim_around(&self, location: &Location) -> Option<&Claim> {
        let start = (location.line, location.column);
        let after = self.claims.partition_point(|claim| (claim.line, claim.location.column) <= start);
        self.claims[..after]
            .last()
            .filter(|claim| start < (claim.location.end_line, claim.location.end_column))
    }

    /// What the words were taken to say that a finding is about. Those of a state machine have no reading.
    pub(crate) fn reading_of(&self, finding: &Finding) -> Option<&Reading> {
        let mut claims = self.claims_at(finding.location.as_ref()?);
        // The message of drift has gained the commit at its end.
        let is_its_own =
            |claim: &&Claim| claim.reason.as_ref().is_some_and(|reason| finding.message.starts_with(reason));
        claims.find(is_its_own)?.reading.as_ref()
    }

    /// Adds the claims, and puts them in the order of the document.
    pub(super) fn set_claims(&mut self, mut claims: Vec<Claim>) {
        claims.order_by_key(|claim| (claim.line, claim.location.column));
        let count = |status| claims.iter().filter(|claim| claim.status == status).count() as u64;
        self.confirmed = count(Status::Confirmed);
        self.refuted = count(Status::Refuted);
        self.unchecked = count(Status::Unchecked);
        self.claims = claims;
    }

    /// For each kind that occurs: its name, and how many are confirmed, refuted and unchecked.
    pub(super) fn by_kind(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for kind in ClaimKind::ALL {
            let count = |status| {
                self.claims.iter().filter(|claim| claim.kind == kind && claim.status == status).count()
            };
            let counts = [Status::Confirmed, Status::Refuted, Status::Unchecked].map(count);
            if counts != [0; 3] {
                rows.push(
                    [kind.name().to_owned()]
                        .into_iter()
                        .chain(counts.map(|count| count.to_string()))
                        .collect(),
                );
            }
        }
        rows
    }

    /// One line for each claim: what it was taken to say, and what became of it.
    fn reading_lines(&self) -> impl Iterator<Item = String> {
        self.claims.iter().map(|claim| {
            let said = claim
                .reading
                .as_ref()
                .map_or_else(|| quoted(&claim.text.replace('`', "")), Reading::in_words);
            let status = match (claim.status, &claim.reason) {
                (Status::Confirmed, _) => "confirmed".to_owned(),
                (Status::Refuted, _) => "refuted".to_owned(),
                (Status::Unchecked, reason) => {
                    format!("unchecked, since {}", reason.as_deref().unwrap_or_default())
                }
            };
            format!("line {}: {said}: {status}", claim.line)
        })
    }

    /// One line for each unchecked claim.
    pub fn unchecked_lines(&self) -> impl Iterator<Item = String> {
        let unchecked = self.claims.iter().filter(|claim| claim.status == Status::Unchecked);
        unchecked.map(|claim| {
            format!(
                "line {}: {} is unchecked, since {}",
                claim.line,
                quoted(&claim.text.replace('`', "")),
                claim.reason.as_deref().unwrap_or_default()
            )
        })
    }
}

/// `shown` has the positions of the findings to show.
pub(crate) fn outline(report: &Report, shown: Vec<usize>) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let scope = format!(
        "{} confirmed, {} refuted, {} unchecked",
        counted(details.confirmed, "claim"),
        details.refuted,
        details.unchecked
    );
    Outline { detail: details.reading_lines().collect(), ..Outline::new(report, shown, Vec::new(), &scope) }
}
