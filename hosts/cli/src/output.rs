//! Writes the reports of one run in the chosen format, and keeps the verdict that stands for all of them.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use groundcheck::api::Answer;
use groundcheck::{Format, Kind, Report, Source, Verdict, format_report, format_sarif};

use crate::Failure;
use crate::args::{Common, OutputFormat};
use crate::human::Human;
use crate::input::name_of;
use crate::places::root;
use crate::system::{Entry, Stream, System};

pub(crate) struct Output {
    format: OutputFormat,
    human: Human,
    pub root: PathBuf,
    /// What ECL's format calls the run.
    pub target: String,
    /// What to call the subject of the report in place of its input, when several files are checked as one.
    pub subject: Option<String>,
    /// Whether each report has to say which input it is about.
    pub has_several: bool,
    /// SARIF and ECL have one document for the whole run, so their reports wait for the end.
    held: Vec<Report>,
    verdict: Option<Verdict>,
    stream: Stream,
}

impl Output {
    pub(crate) fn new(kind: Kind, common: &Common, system: &dyn System) -> Result<Self, Failure> {
        let of_other_tool =
            [(OutputFormat::Logicprobe, Format::Logicprobe), (OutputFormat::Ecl, Format::Ecl)];
        if of_other_tool.iter().any(|(chosen, format)| *chosen == common.format && !format.suits(kind)) {
            return Err(Failure(format!(
                "that format is not for `{}`. Use human, json, markdown or sarif.",
                kind.name()
            )));
        }
        let root = root(common.root.as_deref(), system)?;
        let human = Human { color: wants_color(system), verbose: common.verbose, omits_table: false };
        Ok(Self {
            format: common.format,
            human,
            root,
            target: String::new(),
            subject: None,
            has_several: false,
            held: Vec::new(),
            verdict: None,
            stream: Stream::Out,
        })
    }

    /// For a command that takes any number of inputs.
    pub(crate) fn of_inputs(
        kind: Kind,
        inputs: &[PathBuf],
        common: &Common,
        system: &dyn System,
    ) -> Result<Self, Failure> {
        let is_folder = |path: &PathBuf| system.resolved_kind(path).is_ok_and(|kind| kind == Entry::Folder);
        Ok(Self {
            has_several: inputs.len() > 1 || inputs.iter().any(is_folder),
            ..Self::new(kind, common, system)?
        })
    }

    /// For a command that has its own result on standard output: findings and the verdict go to standard error.
    pub(crate) fn aside(&mut self) {
        (self.stream, self.human) = (Stream::Err, Human { omits_table: true, ..Human::default() });
    }

    pub(crate) fn add(
        &mut self,
        mut report: Report,
        path: &Path,
        sources: &[Rc<Source>],
        system: &dyn System,
    ) -> Result<(), Failure> {
        let gap = if self.verdict.is_some() { "\n" } else { "" };
        self.verdict = Some(self.verdict.map_or(report.verdict, |verdict| verdict.min(report.verdict)));
        let name = self.subject.clone().unwrap_or_else(|| name_of(path));
        report.file = self.has_several.then(|| name.clone());
        let text = match self.format {
            OutputFormat::Human => gap.to_owned() + &self.human.render(&report, &name, sources),
            OutputFormat::Markdown => {
                gap.to_owned() + format_report(&report, Format::Markdown, Some(&name)).trim_end()
            }
            OutputFormat::Json => format_report(&report, Format::Json, None),
            OutputFormat::Logicprobe => format_report(&report, Format::Logicprobe, None),
            OutputFormat::Ecl => {
                // That format has no place for what is not a gate.
                if matches!(report.verdict, Verdict::Invalid | Verdict::Inconclusive) {
                    write_line(system, Stream::Err, &Human::default().render(&report, &name, sources))?;
                }
                self.held.push(report);
                return Ok(());
            }
            OutputFormat::Sarif => {
                for location in report.findings.iter_mut().filter_map(|finding| finding.location.as_mut()) {
                    let resolved = system.resolve(Path::new(&location.file)).ok();
                    if let Some(relative) =
                        resolved.as_ref().and_then(|path| path.strip_prefix(&self.root).ok())
                    {
                        location.file = relative.display().to_string();
                    }
                }
                self.held.push(report);
                return Ok(());
            }
        };
        Ok(write_line(system, self.stream, &text)?)
    }

    pub(crate) fn add_answer(
        &mut self,
        answer: Answer,
        path: &Path,
        system: &dyn System,
    ) -> Result<(), Failure> {
        // Only these formats show the source, and hiding a record's secrets in it takes time.
        let shows_source = matches!(self.format, OutputFormat::Human | OutputFormat::Ecl);
        let sources = if shows_source { answer.sources() } else { Vec::new() };
        self.add(answer.report, path, &sources, system)
    }

    /// Gives the exit status.
    pub(crate) fn finish(self, system: &dyn System) -> Result<u8, Failure> {
        if self.format == OutputFormat::Ecl {
            let (json, status) = groundcheck::envelope::format_ecl(&self.held, &self.target);
            write_line(system, Stream::Out, &json)?;
            return Ok(status);
        }
        if self.format == OutputFormat::Sarif {
            write_line(system, Stream::Out, &format_sarif(&self.held))?;
        }
        self.verdict.map(Verdict::exit_code).ok_or_else(|| Failure("there was nothing to check".to_owned()))
    }
}

/// A reader that has seen enough, as `head` does, is no fault: the status still tells the verdict.
pub(crate) fn write_line(system: &dyn System, stream: Stream, text: &str) -> io::Result<()> {
    match system.write(stream, text).and_then(|()| system.write(stream, "\n")) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub(crate) fn wants_color(system: &dyn System) -> bool {
    let is_forced = system.variable("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    system.variable("NO_COLOR").is_none() && (is_forced || is_capable_terminal(system, Stream::Out))
}

pub(crate) fn is_capable_terminal(system: &dyn System, stream: Stream) -> bool {
    system.is_terminal(stream) && system.variable("TERM").is_none_or(|term| term != "dumb")
}
