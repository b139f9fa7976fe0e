//! Ranks lines by how much more the failing tests reach them than the passing ones (Ochiai).

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::codes::MEASUREMENT_INVALID;
use super::lcov;
use crate::report::{Collector, Finding, Kind, OPTION_INVALID, Outline, Report, Table, Verdict};
use crate::source::Source;
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted_path};

const DEFAULT_TOP: u64 = 100;

/// The coverage of one test.
pub struct TestRun {
    /// Its LCOV file.
    pub lcov: Source,
    /// Whether it passed.
    pub passed: bool,
}

/// How to rank lines.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RankOptions {
    /// How many lines to list. Default: 100.
    pub top: Option<u64>,
    /// The project's folder, which is taken off absolute paths.
    pub root: Option<String>,
}

/// What a ranking says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RankDetails {
    /// How many tests failed.
    pub failing: u64,
    /// How many passed.
    pub passing: u64,
    /// How many lines a failing test reaches. All others score 0.
    pub suspects: u64,
    /// The first of those, the most suspicious first.
    pub lines: Vec<RankedLine>,
}

/// One line that a failing test reaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct RankedLine {
    /// Lines with the same score share one.
    pub rank: u64,
    pub file: String,
    pub line: u32,
    /// From 0 to 1.
    pub score: f64,
    /// How many failing tests reach it.
    pub failing: u64,
    /// How many passing tests do.
    pub passing: u64,
}

/// How many tests reach a line.
#[derive(Clone, Copy, Default)]
struct Hits {
    failing: u64,
    passing: u64,
}

impl Hits {
    /// Puts the higher Ochiai score first. The squares of the scores are compared as fractions of whole numbers,
    /// so that equal scores tie exactly.
    fn by_score(self, other: Self) -> Ordering {
        let own = self.failing.pow(2) * (other.failing + other.passing);
        let others = other.failing.pow(2) * (self.failing + self.passing);
        others.cmp(&own)
    }
}

/// A line that a failing test reaches.
struct Suspect<'a> {
    file: &'a str,
    line: u32,
    hits: Hits,
}

/// Ranks the lines that failing tests reach.
pub fn rank_lines(tests: &[TestRun], options: &RankOptions) -> Report {
    let mut findings = Collector::default();
    let passing = tests.iter().filter(|test| test.passed).count() as u64;
    let mut details =
        RankDetails { failing: tests.len() as u64 - passing, passing, ..RankDetails::default() };
    let hits_by_file = count_hits(tests, options.root.as_deref(), &mut findings);
    if details.failing == 0 {
        let message = "no test failed, so no line is suspicious";
        let help = "Give the coverage of a failing test.";
        findings.add_invalid(&OPTION_INVALID, Finding::new(&OPTION_INVALID, message, help));
    }
    if findings.verdict() == Verdict::Invalid {
        return findings.finish(Kind::Rank, &details);
    }

    let mut suspects = Vec::new();
    for (file, lines) in &hits_by_file {
        for (&line, &hits) in lines {
            if hits.failing > 0 {
                suspects.push(Suspect { file, line, hits });
            }
        }
    }
    suspects.order_by(|one, other| {
        one.hits.by_score(other.hits).then((one.file, one.line).cmp(&(other.file, other.line)))
    });
    details.suspects = suspects.len() as u64;
    let shown = options.top.unwrap_or(DEFAULT_TOP).min(details.suspects) as usize;
    for &Suspect { file, line, hits } in &suspects[..shown] {
        let rank = 1 + suspects.partition_point(|other| other.hits.by_score(hits).is_lt()) as u64;
        let Hits { failing, passing } = hits;
        let score = failing as f64 / ((details.failing * (failing + passing)) as f64).sqrt();
        details.lines.push(RankedLine { rank, file: file.to_owned(), line, score, failing, passing });
    }
    findings.finish(Kind::Rank, &details)
}

/// The hits of each line of each file. Coverage that cannot be read is reported, and left out.
fn count_hits(
    tests: &[TestRun],
    root: Option<&str>,
    findings: &mut Collector,
) -> BTreeMap<String, HashMap<u32, Hits>> {
    let mut hits_by_file = BTreeMap::<String, HashMap<u32, Hits>>::new();
    for test in tests {
        let files = match lcov::read(&test.lcov, root) {
            Ok(files) => files,
            Err(error) => {
                let finding = Finding::of_parse_error(&MEASUREMENT_INVALID, error, &test.lcov);
                findings.add_invalid(&MEASUREMENT_INVALID, finding);
                continue;
            }
        };
        for (path, file) in files {
            let lines = hits_by_file.entry(path).or_default();
            for (line, _) in file.lines.into_iter().filter(|(_, is_hit)| *is_hit) {
                let hits = lines.entry(line).or_default();
                if test.passed {
                    hits.passing += 1;
                } else {
                    hits.failing += 1;
                }
            }
        }
    }
    hits_by_file
}

pub(crate) fn rank_outline(report: &Report) -> Outline {
    let details: RankDetails = report.details.typed().unwrap_or_default();
    let row = |line: &RankedLine| {
        vec![
            line.rank.to_string(),
            format!("{:.3}", line.score),
            quoted_path(&format!("{}:{}", line.file, line.line)),
            format!("{} of {}", line.failing, details.failing),
            format!("{} of {}", line.passing, details.passing),
        ]
    };
    let mut notes = Vec::new();
    if details.suspects > details.lines.len() as u64 {
        notes.push(format!("The first {} are shown. `--top` shows more.", details.lines.len()));
    }
    let scope = format!("failing tests reach {}", counted(details.suspects, "line"));
    let table =
        Table::of(&["Rank", "Score", "Line", "Failing", "Passing"], details.lines.iter().map(row).collect());
    Outline { table, ..Outline::in_full(report, &scope, notes) }
}
