//! The `details` of a record's report, and how they are shown.

use serde::{Deserialize, Serialize};

use super::context::{Authority, Context, FieldDef, KnownRecord, State, WorkItem};
use super::reasons::{ClosedReason, Reason, UnitReason};
use super::shape::is_adoptable;
use crate::report::{Kind, Outline, Report, Table, Verdict};
use crate::util::wording::{counted, listed, quoted, quoted_up_to};

/// What a record's report says besides its findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RecordDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// The whole record is turned down, and nothing changes.
    pub refused: bool,
    /// The store has it now.
    pub saved: bool,
    /// The verdict on each unit. None if the record is refused.
    pub units: Vec<UnitOutcome>,
    /// What became of each work item.
    pub work: Vec<WorkOutcome>,
    /// The saved records that it supersedes or withdraws.
    pub closed: Vec<KnownRecord>,
    /// The keys of all records that a conflict keeps from being shown unasked.
    pub held_back: Vec<String>,
    /// The quotes of its field definitions.
    pub definition_quotes: Vec<FoundQuote>,
    /// The ids of the messages with a found quote.
    pub traced: Vec<String>,
    /// How many messages it was held against.
    pub messages: u64,
    /// The state afterwards, which the next check can be given as its context.
    pub context: Saved,
}

impl Default for Details {
    /// The details of a record that was not accepted.
    fn default() -> Self {
        Self {
            refused: true,
            saved: false,
            units: Vec::new(),
            work: Vec::new(),
            closed: Vec::new(),
            held_back: Vec::new(),
            definition_quotes: Vec::new(),
            traced: Vec::new(),
            messages: 0,
            context: Saved::default(),
        }
    }
}

/// What is saved, with the keys that a context has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SavedContext"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Saved {
    pub records: Vec<KnownRecord>,
    pub work: Vec<WorkItem>,
    pub field_defs: Vec<FieldDef>,
}

impl Saved {
    pub(super) fn of(context: &Context) -> Self {
        Self {
            records: context.records.clone(),
            work: context.work.clone(),
            field_defs: context.field_defs.clone(),
        }
    }
}

/// The verdict on one unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UnitOutcome {
    /// As the record has it.
    pub key: String,
    /// The key by which later records name it.
    pub saved_key: String,
    /// Such as `decision`.
    pub kind: String,
    /// `active`, `candidate` or `quarantined`.
    pub state: State,
    /// Who adopted it.
    pub authority: Authority,
    /// Why it is not active.
    pub reasons: Vec<String>,
    /// The code of each of `reasons`, in the same order.
    #[serde(default)]
    pub reason_codes: Vec<UnitReason>,
    /// A conflict keeps it from being shown unasked.
    pub held_back: bool,
    /// Its quotes that were found and count.
    pub quotes: Vec<FoundQuote>,
}

impl UnitOutcome {
    pub(super) fn add_reason(&mut self, reason: Reason) {
        self.reasons.push(reason.text);
        self.reason_codes.push(reason.code);
    }
}

/// Where a quote stands in its message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FoundQuote {
    /// Its place in the unit, such as `evidence[0]`.
    pub path: String,
    /// The message's id.
    pub source: String,
    /// In UTF-8 bytes of the message's text.
    pub start: usize,
    /// Where it ends, in the same bytes. The end is exclusive.
    pub end: usize,
    /// For an adoption, the line that it stands in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

/// What became of a work item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WorkOutcome {
    /// Its key.
    pub key: String,
    /// `created`, `updated`, `confirmed`, `unchanged`, or `skipped` since a later session has written it.
    pub outcome: String,
}

impl Details {
    /// The details of a report, if it is about a record.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Record).then(|| report.details.typed())?
    }
}

/// Whose decision a record is, if it is one.
pub(super) fn whose(kind: &str, authority: Authority) -> Option<&'static str> {
    is_adoptable(kind).then_some(match authority {
        Authority::Owner => "the owner's decision",
        Authority::Agent => "decided by an AI",
        Authority::None => "adopted by no one",
    })
}

pub(crate) fn outline(report: &Report) -> Outline {
    let details = &report.details;
    if details.get("refused") != Some(&false.into()) {
        if report.verdict == Verdict::Fail {
            let lead = Some("Refused: nothing changes.".to_owned());
            return Outline { lead, ..Outline::in_full(report, "the record is refused", []) };
        }
        return Outline { lead: None, ..Outline::in_full(report, "nothing was checked", []) };
    }
    let details: Details = details.typed().unwrap_or_default();
    let becomes = |state: State| match (state, details.saved) {
        (State::Candidate, false) => "would stay a candidate".to_owned(),
        (_, false) => format!("would be {}", state.name()),
        (_, true) => state.name().to_owned(),
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    for unit in &details.units {
        let lines = unit.quotes.iter().filter_map(|quote| {
            Some(format!("in `{}`: {}", quote.source, quoted_up_to(quote.line.as_ref()?, 200)))
        });
        let adopted = whose(&unit.kind, unit.authority)
            .map(|whose| format!("{whose}, {}", lines.collect::<Vec<_>>().join(", and ")));
        let why = if unit.reasons.is_empty() { adopted.unwrap_or_default() } else { unit.reasons.join("; ") };
        rows.push(vec![
            quoted(&unit.key),
            becomes(unit.state) + if unit.held_back { ", held back" } else { "" },
            why,
        ]);
    }
    let reason = |record: &KnownRecord| {
        // By the state, since a report of an earlier release has no `reasonCode`.
        let prefix = ClosedReason::of(record.state)?.prefix();
        let key = record.reason.as_ref()?.strip_prefix(prefix)?;
        Some(format!("{prefix}{}", quoted(key)))
    };
    rows.extend(
        details.closed.iter().map(|record| {
            vec![quoted(&record.key), becomes(record.state), reason(record).unwrap_or_default()]
        }),
    );
    let tense = if details.saved { "" } else { "would be " };
    rows.extend(
        details
            .work
            .iter()
            .map(|work| vec![quoted(&work.key), format!("{tense}{}", work.outcome), "work".to_owned()]),
    );
    let counts = [State::Active, State::Candidate, State::Quarantined].into_iter().filter_map(|state| {
        let count = details.units.iter().filter(|unit| unit.state == state).count();
        (count > 0).then(|| format!("{count} {}", becomes(state)))
    });
    let mut counts = listed(counts, "and");
    if counts.is_empty() {
        counts = "no units".to_owned();
    }
    let scope = format!(
        "{} held against {}",
        counted(details.units.len() as u64, "unit"),
        counted(details.messages, "message")
    );
    Outline {
        lead: Some(format!("{}: {counts}.", if details.saved { "Accepted and saved" } else { "Accepted" })),
        table: Table::of(&["key", "outcome", "why"], rows),
        ..Outline::in_full(report, &scope, [])
    }
}
