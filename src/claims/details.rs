//! The `details` of a report on claims, and how they are shown.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::reason::ReasonCode;
use crate::report::{Kind, Outline, Report};
use crate::source::{Location, Source};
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
}

/// Why a claim has its status.
pub(super) enum Reason {
    Code(ReasonCode),
    /// The message of the claim's finding.
    Message(String),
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
}

impl ClaimKind {
    const ALL: [Self; 11] = [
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
    ];

    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        [
            "path", "line", "citation", "symbol", "value", "length", "count", "name", "input", "absolute",
            "machine",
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

    pub(super) fn add(
        &mut self,
        kind: ClaimKind,
        source: &Source,
        span: Range<usize>,
        (status, reason): (Status, Option<Reason>),
    ) {
        *[&mut self.confirmed, &mut self.refuted, &mut self.unchecked][status as usize] += 1;
        let location = source.locate(span.clone().into());
        let line = location.line;
        let words = source.readable()[span].split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let text = words.take(MAX_CLAIM_CHARS).collect::<String>().trim_end().to_owned();
        let (reason, reason_code) = match reason {
            Some(Reason::Code(code)) => (Some(code.text().to_owned()), Some(code)),
            Some(Reason::Message(message)) => (Some(message), None),
            None => (None, None),
        };
        self.claims.insert(
            self.claims.partition_point(|claim| claim.line <= line),
            Claim { kind, text, line, location, status, reason, reason_code },
        );
    }

    /// For each kind that occurs: its name, and how many are confirmed, refuted and unchecked.
    pub(super) fn by_kind(&self) -> Vec<Vec<String>> {
        let row = |kind: ClaimKind| {
            let count = |status| {
                self.claims.iter().filter(|claim| (claim.kind, claim.status) == (kind, status)).count()
            };
            let counts = [Status::Confirmed, Status::Refuted, Status::Unchecked].map(count);
            (counts != [0; 3]).then(|| {
                [kind.name().to_owned()].into_iter().chain(counts.map(|count| count.to_string())).collect()
            })
        };
        ClaimKind::ALL.into_iter().filter_map(row).collect()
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
    Outline { detail: details.unchecked_lines().collect(), ..Outline::new(report, shown, Vec::new(), &scope) }
}
