//! Turns one report into text. It needs nothing of the other reports, so any thread can do it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use groundcheck::api::Answer;
use groundcheck::batch::{Summary, findings_to_show};
use groundcheck::{Finding, Format, Report, Severity, Source, Verdict, format_report};

use super::one_line;
use crate::args::OutputFormat;
use crate::disk::as_text;
use crate::human::Human;
use crate::system::System;

/// How much people are shown of each report. The formats for programs always have all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    WholeReport,
    /// Its errors and warnings.
    Findings,
    /// Its errors, or else what keeps it from passing.
    Errors,
    /// Nothing, and in the end how many findings each code has.
    Statistics,
    /// Nothing.
    SummaryOnly,
}

#[derive(Clone)]
pub(crate) struct Renderer {
    pub format: OutputFormat,
    pub human: Human,
    pub root: PathBuf,
    /// Whether each report has to say which input it is about.
    pub has_several: bool,
    pub detail: Detail,
}

/// What one file adds to the output.
#[derive(Default)]
pub(crate) struct Rendered {
    /// To be written at once, unless it is empty.
    pub text: String,
    /// For a format that is written at the end.
    pub held: Option<Report>,
    pub summary: Summary,
}

impl Renderer {
    /// Only some formats show the source, and hiding a record's secrets in it takes time.
    pub(crate) fn sources_of(&self, answer: &Answer) -> Vec<Rc<Source>> {
        if matches!(self.format, OutputFormat::Human | OutputFormat::Ecl) {
            answer.sources()
        } else {
            Vec::new()
        }
    }

    /// A report that is written whole has a limit on the findings of one code. A list of findings, and their totals, have all.
    pub(crate) fn limits_findings(&self) -> bool {
        self.format == OutputFormat::Json || self.detail == Detail::WholeReport
    }

    pub(crate) fn render(
        &self,
        mut report: Report,
        name: &str,
        sources: &[Rc<Source>],
        system: &dyn System,
    ) -> Rendered {
        let mut rendered = Rendered { summary: Summary::of(&report, name), ..Rendered::default() };
        if self.has_several {
            report.file = Some(name.to_owned());
        }
        let is_whole = self.detail == Detail::WholeReport;
        match self.format {
            OutputFormat::Human if is_whole => rendered.text = self.human.render(&report, name, sources),
            OutputFormat::Human => {
                rendered.text = self.human.findings(&report, &self.shown(&report), name, sources)
            }
            OutputFormat::Concise => {
                rendered.text = one_line::concise(&self.shown(&report), name, &self.human)
            }
            OutputFormat::Github => {
                let name = self.with_paths_from_root(&mut report, name, system);
                rendered.text = one_line::github(&self.shown(&report), &name);
            }
            OutputFormat::Markdown if is_whole => {
                rendered.text = format_report(&report, Format::Markdown, Some(name)).trim_end().to_owned();
            }
            OutputFormat::Markdown if report.findings.is_empty() => {}
            OutputFormat::Markdown => {
                report.file = Some(name.to_owned());
                rendered.held = Some(report);
            }
            OutputFormat::Json => rendered.text = format_report(&report, Format::Json, None),
            OutputFormat::Logicprobe => rendered.text = format_report(&report, Format::Logicprobe, None),
            OutputFormat::Ecl => {
                if matches!(report.verdict, Verdict::Invalid | Verdict::Inconclusive) {
                    rendered.text = Human::default().render(&report, name, sources);
                }
                rendered.held = Some(report);
            }
            OutputFormat::Sarif => {
                report.file = Some(self.with_paths_from_root(&mut report, name, system));
                rendered.held = Some(report);
            }
        }
        rendered
    }

    fn shown<'r>(&self, report: &'r Report) -> Vec<&'r Finding> {
        if matches!(self.detail, Detail::Statistics | Detail::SummaryOnly) {
            return Vec::new();
        }
        let mut findings =
            Vec::from_iter(findings_to_show(report).into_iter().map(|index| &report.findings[index]));
        if self.detail == Detail::Errors && report.verdict != Verdict::Inconclusive {
            findings.retain(|finding| finding.severity == Severity::Error);
        }
        // In the order of the text, as someone who goes through the file meets them.
        findings.sort_by_key(|finding| finding.location.as_ref().map(|at| (&at.file, at.line, at.column)));
        findings
    }

    /// A forge knows files by their paths from the root, wherever the command was run. Gives the input's own.
    fn with_paths_from_root(&self, report: &mut Report, name: &str, system: &dyn System) -> String {
        let from_root = |file: &str| {
            let resolved = system.resolve(Path::new(file)).unwrap_or_default();
            resolved.strip_prefix(&self.root).map_or_else(|_| file.to_owned(), as_text)
        };
        let own = from_root(name);
        for finding in &mut report.findings {
            let of_fixes =
                finding.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.location);
            for location in finding.location.iter_mut().chain(of_fixes) {
                location.file = if location.file == name { own.clone() } else { from_root(&location.file) };
            }
        }
        own
    }
}
