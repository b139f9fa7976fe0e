//! A damaged or old trace as a new, valid one.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::Trace;
use super::record::Event;
use crate::report::{Kind, Outline, Report, Verdict};
use crate::source::Span;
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
        if report.kind == Kind::Repair { report.details.typed() } else { None }
    }
}

impl Trace {
    /// Numbers the whole records from 1, in the order in which they count. The findings say what is left out.
    pub fn repair(&self) -> Report {
        let mut findings = self.lines.damage.clone();
        if findings.verdict() == Verdict::Invalid {
            return findings.finish(Kind::Repair, &RepairDetails::default());
        }
        findings.mark_resolved("It is left as it is in the old file, and mended or left out in the new one.");
        let mut text = String::new();
        let mut records = 0;
        for entry in &self.lines.entries {
            let json = match entry.event {
                None => continue,
                Some(Event::Schema) => self.upgraded_schema(entry.span),
                Some(_) => self.text(entry.span).to_owned(),
            };
            records += 1;
            let _ = writeln!(text, "{records:04}:{json}");
        }
        findings.finish(Kind::Repair, &RepairDetails { records, text: Some(text) })
    }

    /// A `SCHEMA` record as it is written, except that it no longer declares the old format without numbers.
    fn upgraded_schema(&self, span: Span) -> String {
        let mut json = self.text(span).to_owned();
        if let Some(format) = self.node(span).get("resume_format")
            && format.text() == Some("marker")
        {
            let value = (format.span.start - span.start) as usize..(format.span.end - span.start) as usize;
            json.replace_range(value, "\"index-prefix\"");
        }
        json
    }
}

pub(crate) fn repair_outline(report: &Report) -> Outline {
    let details = RepairDetails::of(report).unwrap_or_default();
    let scope = if details.text.is_some() {
        format!("the new trace has {}", counted(details.records, "record"))
    } else {
        "nothing was written".to_owned()
    };
    Outline::in_full(report, &scope, [])
}
