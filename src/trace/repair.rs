//! A damaged or old trace as a new, valid one.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::Trace;
use super::record::Event;
use crate::report::{Kind, Outline, Report, Verdict};
use crate::util::wording::counted;

/// What the report on a repair says besides its findings, which are the damage that the old trace has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RepairDetails {
    /// How many records the new trace has.
    pub records: u64,
    /// The new trace. Null if the old one cannot be read at all.
    pub text: Option<String>,
}

impl RepairDetails {
    /// The details of a report, if it is about a repair.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Repair).then(|| report.details.typed())?
    }
}

impl Trace {
    /// Numbers the whole records from 1, in the order in which they count. The findings say what is left out.
    pub fn repair(&self) -> Report {
        let (mut findings, mut details) = (self.lines.damage.clone(), RepairDetails::default());
        if findings.verdict() != Verdict::Invalid {
            findings
                .mark_resolved("It is left as it is in the old file, and mended or left out in the new one.");
            let text = details.text.insert(String::new());
            for (span, event) in
                self.lines.entries.iter().filter_map(|entry| Some((entry.span, entry.event?)))
            {
                let mut json = self.text(span).to_owned();
                let schema = matches!(event, Event::Schema).then(|| self.node(span));
                if let Some(old) = schema
                    .as_ref()
                    .and_then(|it| it.get("resume_format"))
                    .filter(|it| it.text() == Some("marker"))
                {
                    json.replace_range(
                        (old.span.start - span.start) as usize..(old.span.end - span.start) as usize,
                        "\"index-prefix\"",
                    );
                }
                details.records += 1;
                let _ = writeln!(text, "{:04}:{json}", details.records);
            }
        }
        findings.finish(Kind::Repair, &details)
    }
}

pub(crate) fn repair_outline(report: &Report) -> Outline {
    let details = RepairDetails::of(report).unwrap_or_default();
    let scope = details.text.map_or("nothing was written".to_owned(), |_| {
        format!("the new trace has {}", counted(details.records, "record"))
    });
    Outline::in_full(report, &scope, [])
}
