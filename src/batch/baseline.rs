//! The file of findings that a project has accepted for now.

use std::collections::BTreeMap;

use super::known::{Count, Key, KnownFindings};
use crate::report::{Code, Collector, Facts, Kind, Report, Severity, json_line};
use crate::source::shape::{FILLED, Shape, TEXT, closed, violations};
use crate::source::{Node, ParseError, ParseErrors, Source};

/// Where the baseline is, from the root, unless the settings name another place.
pub const BASELINE_PATH: &str = "groundcheck-baseline.json";

pub(super) const BASELINE_INVALID: Code = Code {
    code: "BASELINE_INVALID",
    severity: Severity::Error,
    title: "The baseline cannot be used",
    explanation: "The baseline is not JSON, has the marks of a merge conflict or an unknown key, or is for a newer \
        version. Going on without it would change the verdict, so nothing is checked. Mend it, or delete it and run \
        `groundcheck check --write-baseline`.",
    example: "groundcheck check --baseline package.json",
};

const VERSION: Shape =
    Shape::Other(|node| node.integer() == Some(1), "1, the only version that this groundcheck reads");
const ENTRY: Shape =
    closed(&[("document", FILLED), ("code", FILLED), ("subject", TEXT)], &[("count", Shape::Integer(1))]);
pub(crate) const BASELINE: Shape =
    closed(&[("version", VERSION), ("findings", Shape::List(&ENTRY, 0, usize::MAX))], &[("$schema", TEXT)]);

/// The accepted findings of each file, by its path from the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<String, KnownFindings>);

/// One line of a baseline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct BaselineEntry {
    pub document: String,
    pub code: String,
    pub subject: String,
    pub count: u64,
}

impl Baseline {
    /// The error is the report that says why it cannot be used.
    pub fn read(source: &Source) -> Result<Self, Box<Report>> {
        let mut errors = ParseErrors::default();
        let mut baseline = Self::default();
        if let Some(start) = source.readable().find("\n<<<<<<<") {
            let help = "Take either side, as with `git checkout --ours`, and then run `groundcheck check --write-baseline`.";
            errors.add(|| ParseError::new(start + 1..start + 8, "the baseline has a merge conflict", help));
        } else if let Some(root) = source.json_document("findings", &mut errors) {
            violations(&root, &BASELINE, &mut |violation| errors.add(|| violation.fault));
            for entry in root.items_at("findings") {
                let text = |key| entry.text_at(key).unwrap_or_default().to_owned();
                let count = entry.get("count").and_then(Node::integer).map_or(1, i64::unsigned_abs);
                // A finding stays accepted if its severity changes.
                let count = Count { all: count, errors: count };
                let key = Key { code: text("code"), subject: text("subject") };
                baseline.0.entry(text("document")).or_default().add(key, count);
            }
        }
        if errors.listed.is_empty() {
            return Ok(baseline);
        }
        let findings = Collector::of_parse_errors(&BASELINE_INVALID, errors, Some(source));
        Err(findings.finish(Kind::Unknown, &Facts::new()).into())
    }

    /// The text of the file. Each entry has a line, and their order is fixed, so that a diff shows what came and went.
    pub fn write(&self) -> String {
        let mut lines = Vec::new();
        for BaselineEntry { document, code, subject, count } in self.entries() {
            let [document, code, subject] = [document, code, subject].map(|text| json_line(&text));
            let count = if count == 1 { String::new() } else { format!(r#", "count": {count}"#) };
            lines.push(format!(
                r#"    {{ "document": {document}, "code": {code}, "subject": {subject}{count} }}"#
            ));
        }
        let findings = if lines.is_empty() { String::new() } else { format!("\n{}\n  ", lines.join(",\n")) };
        format!("{{\n  \"version\": 1,\n  \"findings\": [{findings}]\n}}\n")
    }

    fn entries(&self) -> impl Iterator<Item = BaselineEntry> {
        self.0
            .iter()
            .flat_map(|(document, known)| known.0.iter().map(|(key, count)| entry(document, key, count.all)))
    }

    /// The paths of the files that it has findings of.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// What it accepts in one file.
    pub fn accepted_in(&self, document: &str) -> Option<&KnownFindings> {
        self.0.get(document)
    }

    /// Accepts exactly these findings in a file.
    pub fn accept(&mut self, document: &str, found: KnownFindings) {
        self.0.insert(document.to_owned(), found);
    }

    /// The entries of a file that accept more than is `found` in it now. Each has the count that is too many.
    pub fn stale_entries(&self, document: &str, found: &KnownFindings) -> Vec<BaselineEntry> {
        let mut stale = Vec::new();
        for (key, accepted) in self.0.get(document).iter().flat_map(|known| &known.0) {
            let surplus = accepted.all.saturating_sub(found.count(key).all);
            if surplus > 0 {
                stale.push(entry(document, key, surplus));
            }
        }
        stale
    }

    /// How many findings it accepts that an earlier baseline did not, and how many it no longer accepts.
    pub fn difference_from(&self, earlier: &Self) -> (u64, u64) {
        (self.count_beyond(earlier), earlier.count_beyond(self))
    }

    fn count_beyond(&self, other: &Self) -> u64 {
        let none = KnownFindings::default();
        let beyond = self
            .documents()
            .flat_map(|document| self.stale_entries(document, other.0.get(document).unwrap_or(&none)));
        beyond.map(|entry| entry.count).fold(0, u64::saturating_add)
    }

    /// Takes out what is stale, and accepts nothing new.
    pub fn prune(&mut self, document: &str, found: &KnownFindings) {
        let Some(known) = self.0.get_mut(document) else { return };
        known.0.retain(|key, accepted| {
            accepted.all = accepted.all.min(found.count(key).all);
            accepted.all > 0
        });
    }
}

fn entry(document: &str, key: &Key, count: u64) -> BaselineEntry {
    BaselineEntry {
        document: document.to_owned(),
        code: key.code.clone(),
        subject: key.subject.clone(),
        count,
    }
}
