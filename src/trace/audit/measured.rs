//! Figures that a tool has measured, in place of those that the trace declares.

use std::collections::BTreeMap;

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

#[derive(Default)]
pub(super) struct Measured {
    /// Of statements and of branches, in the files that the trace is about.
    coverage: [Option<f64>; 2],
    pub mutants: Option<Vec<Mutants>>,
}

impl Measured {
    pub(super) fn read(trace: &Trace, files: &Files, given: Measurements, findings: &mut Collector) -> Self {
        let (mut measured, root) = (Self::default(), files.project.root);
        let log = &trace.log;
        let cited =
            || log.files_of(&log.paths.iter().flat_map(|path| &path.evidence).copied().collect::<Vec<_>>());
        let names = if log.targets.is_empty() { cited() } else { log.targets.clone() };
        let targets: Vec<String> =
            names.iter().map(|&name| files.normalize(trace.lines.names.get(name))).collect();
        if let Some(source) = given.lcov {
            match lcov::read(source, root).and_then(|all| coverage(&all, &targets, files, source)) {
                Ok((coverage, unmeasured)) => {
                    measured.coverage = coverage;
                    if !unmeasured.is_empty() {
                        let message = format!("the coverage has no line of {}", listed(unmeasured, "or"));
                        let help =
                            "Measure it too, or take it out of `target_files` if it has no code that runs.";
                        findings.add(&TRACE_NOT_MEASURED, || {
                            Finding::new(&TRACE_NOT_MEASURED, message, help).at(source, source.line_span(1))
                        });
                        findings.leave_open();
                    }
                }
                Err(error) => findings.add_invalid(
                    &MEASUREMENT_INVALID,
                    Finding::of_parse_error(&MEASUREMENT_INVALID, error, source),
                ),
            }
        }
        let mutants = |source| {
            stryker::read(source, root)
                .map_err(|errors| findings.add_parse_errors(&MEASUREMENT_INVALID, errors, Some(source)))
                .ok()
        };
        measured.mutants = given.mutation_report.and_then(mutants);
        measured
    }
}

/// The figures, and the source files among the targets that they say nothing of.
fn coverage(
    all: &BTreeMap<String, FileCoverage>,
    targets: &[String],
    files: &Files,
    source: &Source,
) -> Result<([Option<f64>; 2], Vec<String>), ParseError> {
    let is_in = |path: &str, target: &str| {
        files.is_same_file(path, target)
            || path.strip_prefix(target).is_some_and(|rest| rest.starts_with('/'))
    };
    let own = || {
        all.iter()
            .filter(|(path, _)| targets.is_empty() || targets.iter().any(|target| is_in(path, target)))
            .map(|(_, file)| file)
    };
    let rate = |hits: Vec<&bool>| {
        (!hits.is_empty()).then(|| hits.iter().filter(|is_hit| ***is_hit).count() as f64 / hits.len() as f64)
    };
    let figures = [
        rate(own().flat_map(|file| file.lines.values()).collect()),
        rate(own().flat_map(|file| file.branches.values()).collect()),
    ];
    let message = || {
        format!("the coverage has no line of {}", listed(targets.iter().map(|path| quoted_path(path)), "or"))
    };
    let unmeasured =
        targets.iter().filter(|target| is_source(target) && !all.keys().any(|path| is_in(path, target)));
    figures[0].map(|_| (figures, unmeasured.map(|path| quoted_path(path)).collect())).ok_or_else(|| {
        ParseError::new(source.line_span(1), message(), "Measure the files that the trace is about.")
    })
}

impl Auditor<'_> {
    /// The figures that count.
    pub(super) fn coverage(&mut self) -> Coverage {
        let (record, measured) =
            (self.trace.log.coverage.map(|span| self.trace.node(span)), self.measured.coverage);
        let [statement, branch] =
            [("statement", measured[0]), ("branch", measured[1])].map(|(key, measured)| {
                let node = record.as_ref().and_then(|record| non_null(record, key));
                let declared = node.and_then(fraction);
                self.compare(
                    &format!("{key} coverage"),
                    declared,
                    measured,
                    node.map(|node| node.span).unwrap_or_default(),
                );
                measured.or(declared)
            });
        let mutation = self.measured.mutants.as_ref().and_then(|all| kill_rate(all.iter()));
        Coverage { statement, branch, measured: measured[0].is_some(), mutation }
    }

    /// That of the files which a path's result rests on.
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

    fn compare(&mut self, what: &str, declared: Option<f64>, measured: Option<f64>, span: Span) {
        let Some((declared, measured)) =
            declared.zip(measured).filter(|(one, other)| (one - other).abs() > ROUNDING)
        else {
            return;
        };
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
