//! Ranks lines by how much more the failing tests reach them than the passing ones (Ochiai).

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::codes::MEASUREMENT_INVALID;
use super::lcov;
use crate::report::{Collector, Finding, Kind, OPTION_INVALID, Outline, Report, Table};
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

/// Ranks the lines that failing tests reach.
pub fn rank_lines(tests: &[TestRun], options: &RankOptions) -> Report {
    let mut findings = Collector::default();
    let passing = tests.iter().filter(|test| test.passed).count() as u64;
    let mut details =
        RankDetails { failing: tests.len() as u64 - passing, passing, ..RankDetails::default() };
    let mut reached = BTreeMap::<String, HashMap<u32, [u64; 2]>>::new();
    let mut is_sound = details.failing > 0;
    for test in tests {
        let files = lcov::read(&test.lcov, options.root.as_deref()).unwrap_or_else(|error| {
            is_sound = false;
            findings.add_invalid(
                &MEASUREMENT_INVALID,
                Finding::of_parse_error(&MEASUREMENT_INVALID, error, &test.lcov),
            );
            BTreeMap::new()
        });
        for (path, file) in files {
            let counts = reached.entry(path).or_default();
            for (line, _) in file.lines.into_iter().filter(|(_, is_hit)| *is_hit) {
                counts.entry(line).or_default()[usize::from(test.passed)] += 1;
            }
        }
    }
    if details.failing == 0 {
        findings.add_invalid(
            &OPTION_INVALID,
            Finding::new(
                &OPTION_INVALID,
                "no test failed, so no line is suspicious",
                "Give the coverage of a failing test.",
            ),
        );
    }
    let all = reached
        .iter()
        .flat_map(|(file, lines)| lines.iter().map(move |(line, counts)| (file, *line, *counts)));
    let mut suspects: Vec<_> = all.filter(|(.., [failing, _])| is_sound && *failing > 0).collect();
    // In whole numbers, so that equal scores tie exactly.
    let by_score = |[ef, ep]: [u64; 2], [other_ef, other_ep]: [u64; 2]| {
        (other_ef.pow(2) * (ef + ep)).cmp(&(ef.pow(2) * (other_ef + other_ep)))
    };
    suspects.order_by(|one, other| by_score(one.2, other.2).then(one.cmp(other)));
    details.suspects = suspects.len() as u64;
    for &(file, line, counts @ [failing, passing]) in
        suspects.iter().take(options.top.unwrap_or(DEFAULT_TOP).try_into().unwrap_or(usize::MAX))
    {
        let rank = 1 + suspects.partition_point(|other| by_score(other.2, counts).is_lt()) as u64;
        let score = failing as f64 / ((details.failing * (failing + passing)) as f64).sqrt();
        details.lines.push(RankedLine { rank, file: file.clone(), line, score, failing, passing });
    }
    findings.finish(Kind::Rank, &details)
}

pub(crate) fn rank_outline(report: &Report) -> Outline {
    let details: RankDetails = report.details.typed().unwrap_or_default();
    let row = |it: &RankedLine| {
        let (failing, passing) = (
            format!("{} of {}", it.failing, details.failing),
            format!("{} of {}", it.passing, details.passing),
        );
        vec![
            it.rank.to_string(),
            format!("{:.3}", it.score),
            quoted_path(&format!("{}:{}", it.file, it.line)),
            failing,
            passing,
        ]
    };
    let more = (details.suspects > details.lines.len() as u64)
        .then(|| format!("The first {} are shown. `--top` shows more.", details.lines.len()));
    let scope = format!("failing tests reach {}", counted(details.suspects, "line"));
    let table =
        Table::of(&["Rank", "Score", "Line", "Failing", "Passing"], details.lines.iter().map(row).collect());
    Outline { table, ..Outline::in_full(report, &scope, more) }
}
