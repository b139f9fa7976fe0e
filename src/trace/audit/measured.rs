//! Figures that a tool has measured, in place of those that the trace declares.

use super::{Auditor, Case, fraction, non_null, percent};
use crate::code::is_source;
use crate::report::{Collector, Finding, Severity};
use crate::source::{Node, ParseError, Source, Span};
use crate::trace::codes::{MEASUREMENT_INVALID, TRACE_FIGURE_DIFFERS, TRACE_NOT_MEASURED};
use crate::trace::details::Coverage;
use crate::trace::files::Files;
use crate::trace::lcov::FileCoverage;
use crate::trace::stryker::{Mutants, kill_rate};
use crate::trace::{Trace, lcov, stryker};
use crate::util::wording::{listed, quoted_path};

/// A declared figure may be rounded to a whole percentage.
const ROUNDING: f64 = 0.01 + 1e-9;

/// What tools have measured.
#[derive(Clone, Copy, Default)]
pub struct Measurements<'a> {
    /// Coverage, as LCOV.
    pub lcov: Option<&'a Source>,
    /// A mutation report in Stryker's JSON schema.
    pub mutation_report: Option<&'a Source>,
}

/// Fractions that are covered. Each is None if there is nothing of its kind to count.
#[derive(Clone, Copy, Default)]
struct Figures {
    statement: Option<f64>,
    branch: Option<f64>,
}

/// What the [`Measurements`] say, once they are read.
#[derive(Default)]
pub(super) struct Measured {
    /// The coverage of the files that the trace is about.
    coverage: Figures,
    pub mutants: Option<Vec<Mutants>>,
}

impl Measured {
    pub(super) fn read(trace: &Trace, files: &Files, given: Measurements, findings: &mut Collector) -> Self {
        let mut measured = Self::default();
        if let Some(source) = given.lcov {
            match read_coverage(source, &targets(trace, files), files, findings) {
                Ok(coverage) => measured.coverage = coverage,
                Err(error) => findings.add_invalid(
                    &MEASUREMENT_INVALID,
                    Finding::of_parse_error(&MEASUREMENT_INVALID, error, source),
                ),
            }
        }
        if let Some(source) = given.mutation_report {
            match stryker::read(source, files.project.root) {
                Ok(mutants) => measured.mutants = Some(mutants),
                Err(errors) => findings.add_parse_errors(&MEASUREMENT_INVALID, errors, Some(source)),
            }
        }
        measured
    }
}

/// The files that the trace is about: its `target_files`, or else all that its evidence cites.
fn targets(trace: &Trace, files: &Files) -> Vec<String> {
    let log = &trace.log;
    let names = if log.targets.is_empty() {
        let evidence: Vec<_> = log.paths.iter().flat_map(|path| &path.evidence).copied().collect();
        log.files_of(&evidence)
    } else {
        log.targets.clone()
    };
    names.iter().map(|&name| files.normalize(trace.lines.names.get(name))).collect()
}

/// The coverage of the targets in an LCOV file. A source file that it leaves out rules out `pass`, and it is an error
/// if it has no line of any target.
fn read_coverage(
    source: &Source,
    targets: &[String],
    files: &Files,
    findings: &mut Collector,
) -> Result<Figures, ParseError> {
    let all = lcov::read(source, files.project.root)?;
    // A target may be a folder.
    let is_in = |path: &str, target: &str| {
        files.is_same_file(path, target)
            || path.strip_prefix(target).is_some_and(|rest| rest.starts_with('/'))
    };
    let of_targets: Vec<&FileCoverage> = all
        .iter()
        .filter(|(path, _)| targets.is_empty() || targets.iter().any(|target| is_in(path, target)))
        .map(|(_, file)| file)
        .collect();
    let figures = Figures {
        statement: hit_rate(of_targets.iter().flat_map(|file| file.lines.values())),
        branch: hit_rate(of_targets.iter().flat_map(|file| file.branches.values())),
    };
    if figures.statement.is_none() {
        let message = format!(
            "the coverage has no line of {}",
            listed(targets.iter().map(|path| quoted_path(path)), "or")
        );
        return Err(ParseError::new(
            source.line_span(1),
            message,
            "Measure the files that the trace is about.",
        ));
    }

    let unmeasured: Vec<String> = targets
        .iter()
        .filter(|target| is_source(target) && !all.keys().any(|path| is_in(path, target)))
        .map(|target| quoted_path(target))
        .collect();
    if !unmeasured.is_empty() {
        let message = format!("the coverage has no line of {}", listed(unmeasured, "or"));
        let help = "Measure it too, or take it out of `target_files` if it has no code that runs.";
        findings.add(&TRACE_NOT_MEASURED, || {
            Finding::new(&TRACE_NOT_MEASURED, message, help).at(source, source.line_span(1))
        });
        findings.leave_open();
    }
    Ok(figures)
}

/// The fraction of lines, or of branches, that were hit. None if there are none.
fn hit_rate<'a>(items: impl Iterator<Item = &'a bool>) -> Option<f64> {
    let (mut hit, mut all) = (0_u64, 0_u64);
    for &is_hit in items {
        hit += u64::from(is_hit);
        all += 1;
    }
    if all > 0 { Some(hit as f64 / all as f64) } else { None }
}

impl Auditor<'_> {
    /// The figures that count: the measured ones, or else those of the `COVERAGE` record.
    pub(super) fn coverage(&mut self) -> Coverage {
        let record = self.trace.log.coverage.map(|span| self.trace.node(span));
        let measured = self.measured.coverage;
        let mut figure = |key: &str, measured: Option<f64>| {
            let node = record.as_ref().and_then(|record| non_null(record, key));
            let declared = node.and_then(fraction);
            let span = node.map(|node| node.span).unwrap_or_default();
            self.compare(&format!("{key} coverage"), declared, measured, span);
            measured.or(declared)
        };
        let statement = figure("statement", measured.statement);
        let branch = figure("branch", measured.branch);
        let mutation = self.measured.mutants.as_ref().and_then(|all| kill_rate(all.iter()));
        Coverage { statement, branch, measured: measured.statement.is_some(), mutation }
    }

    /// The measured kill rate in the files that a path's result rests on. It is also compared with the `declared` one.
    pub(super) fn kill_rate(&mut self, case: &Case, result: &Node, declared: Option<f64>) -> Option<f64> {
        let names = self.trace.log.files_of(&case.path.evidence);
        let files: Vec<String> =
            names.iter().map(|&name| self.files.normalize(self.trace.lines.names.get(name))).collect();
        let measured = kill_rate(
            self.measured
                .mutants
                .iter()
                .flatten()
                .filter(|it| files.iter().any(|file| self.files.is_same_file(file, &it.path))),
        );
        self.compare(
            &format!("the kill rate of {}", case.id),
            declared,
            measured,
            result.span_at("mutation_kill_rate"),
        );
        measured
    }

    /// Reports a declared figure that is not the measured one: as an error if it is too high, and else as a warning.
    fn compare(&mut self, what: &str, declared: Option<f64>, measured: Option<f64>, span: Span) {
        let (Some(declared), Some(measured)) = (declared, measured) else { return };
        if (declared - measured).abs() <= ROUNDING {
            return;
        }
        let message =
            format!("{what} is declared as {}, but measures {}", percent(declared), percent(measured));
        let finding = Finding::new(
            &TRACE_FIGURE_DIFFERS,
            message,
            "Log the measured figure, which is the one that counts.",
        );
        let severity = if declared > measured { Severity::Error } else { Severity::Warning };
        self.add(
            &TRACE_FIGURE_DIFFERS,
            span,
            Finding { severity, ..finding }.with("declared", declared).with("actual", measured),
        );
    }
}
