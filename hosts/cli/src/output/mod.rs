//! Writes the reports of one run in the chosen format, and keeps the totals that stand for all of them.

mod one_line;
mod render;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use groundcheck::api::Answer;
use groundcheck::batch::{Summary, markdown_summary};
use groundcheck::{Format, Kind, Report, Source, Verdict, format_sarif_with_notes};
pub(crate) use render::{Detail, Rendered, Renderer};

use crate::Failure;
use crate::args::{Common, OutputFormat};
use crate::human::Human;
use crate::input::name_of;
use crate::places::{is_folder, root};
use crate::system::{Stream, System};

pub(crate) struct Output {
    pub renderer: Renderer,
    pub root: PathBuf,
    /// What ECL's format calls the run.
    pub target: String,
    /// What to call the subject of the report in place of its input, when several files are checked as one.
    pub subject: Option<String>,
    pub summary: Summary,
    /// Some formats have one document for the whole run, so their reports wait for the end.
    held: Vec<Report>,
    has_written: bool,
    stream: Stream,
}

impl Output {
    pub(crate) fn new(kind: Kind, common: &Common, system: &dyn System) -> Result<Self, Failure> {
        let of_other_tool =
            [(OutputFormat::Logicprobe, Format::Logicprobe), (OutputFormat::Ecl, Format::Ecl)];
        if of_other_tool.iter().any(|(chosen, format)| *chosen == common.format && !format.suits(kind)) {
            let message = "`--format logicprobe` is only for `fsm check`, and `--format ecl` only for `envelope verify`";
            return Err(Failure(message.to_owned()));
        }
        let root = root(common.root.as_deref(), system)?;
        let renderer = Renderer {
            format: common.format,
            human: Human { color: wants_color(system), verbose: common.verbose, omits_table: false },
            root: root.clone(),
            has_several: false,
            detail: Detail::WholeReport,
        };
        Ok(Self {
            renderer,
            root,
            target: String::new(),
            subject: None,
            summary: Summary::default(),
            held: Vec::new(),
            has_written: false,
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
        let mut output = Self::new(kind, common, system)?;
        if inputs.len() > 1 || inputs.iter().any(|path| is_folder(path, system)) {
            output.expect_several();
        }
        Ok(output)
    }

    /// Each report then says which input it is about, and people are shown only its findings.
    pub(crate) fn expect_several(&mut self) {
        self.renderer.has_several = true;
        if !self.renderer.human.verbose {
            self.renderer.detail = Detail::Findings;
        }
    }

    /// For a command that has its own result on standard output: findings and the verdict go to standard error.
    pub(crate) fn aside(&mut self) {
        self.stream = Stream::Err;
        self.renderer.human = Human { omits_table: true, ..Human::default() };
    }

    pub(crate) fn add(
        &mut self,
        report: Report,
        path: &Path,
        sources: &[Rc<Source>],
        system: &dyn System,
    ) -> Result<(), Failure> {
        let name = self.subject.clone().unwrap_or_else(|| name_of(path));
        self.add_rendered(self.renderer.render(report, &name, sources, system), system)
    }

    pub(crate) fn add_answer(
        &mut self,
        answer: Answer,
        path: &Path,
        system: &dyn System,
    ) -> Result<(), Failure> {
        let sources = self.renderer.sources_of(&answer);
        self.add(answer.report, path, &sources, system)
    }

    pub(crate) fn add_rendered(&mut self, rendered: Rendered, system: &dyn System) -> Result<(), Failure> {
        self.summary.add(rendered.summary);
        self.held.extend(rendered.held);
        if rendered.text.is_empty() {
            return Ok(());
        }
        match self.renderer.format {
            OutputFormat::Human | OutputFormat::Markdown => self.write_block(&rendered.text, system),
            // That format has no place for what is not a gate.
            OutputFormat::Ecl => Ok(write_line(system, Stream::Err, &rendered.text)?),
            _ => {
                self.has_written = true;
                Ok(write_line(system, self.stream, &rendered.text)?)
            }
        }
    }

    /// With an empty line between it and what came before.
    fn write_block(&mut self, text: &str, system: &dyn System) -> Result<(), Failure> {
        let gap = if std::mem::replace(&mut self.has_written, true) { "\n" } else { "" };
        Ok(write_line(system, self.stream, &format!("{gap}{text}"))?)
    }

    /// Gives the exit status.
    pub(crate) fn finish(mut self, system: &dyn System) -> Result<u8, Failure> {
        self.write_end(system)
    }

    /// The same, for a caller that still needs the totals.
    pub(crate) fn write_end(&mut self, system: &dyn System) -> Result<u8, Failure> {
        let Renderer { format, detail, .. } = self.renderer;
        let is_summed_up =
            detail != Detail::WholeReport || self.summary.checked + self.summary.skipped() != 1;
        match format {
            OutputFormat::Ecl => {
                let (json, status) = groundcheck::envelope::format_ecl(&self.held, &self.target);
                write_line(system, Stream::Out, &json)?;
                return Ok(status);
            }
            OutputFormat::Sarif => {
                let notes =
                    Vec::from_iter(self.summary.lines(false).iter().map(|(label, text)| match *label {
                        "" => text.clone(),
                        _ => format!("{label}: {text}"),
                    }));
                let notes = if is_summed_up { &notes[..] } else { &[] };
                write_line(system, Stream::Out, &format_sarif_with_notes(&self.held, notes))?;
                self.write_summary_aside(system)?;
            }
            OutputFormat::Markdown if is_summed_up => {
                self.write_block(&markdown_summary(&self.held, &self.summary), system)?
            }
            OutputFormat::Human if is_summed_up => self.write_summary(system)?,
            OutputFormat::Concise | OutputFormat::Github => self.write_summary(system)?,
            _ => self.write_summary_aside(system)?,
        }
        // Skipping every file is no pass, and the summary says so. It is what was asked for, so it is no failure either.
        Ok(self.summary.verdict.map_or(0, Verdict::exit_code))
    }

    fn write_summary(&mut self, system: &dyn System) -> Result<(), Failure> {
        let Renderer { format, detail, human, .. } = &self.renderer;
        let text = match detail {
            Detail::Errors if matches!(self.summary.verdict, Some(Verdict::Pass) | None) => return Ok(()),
            Detail::Errors => human.closing_line(&self.summary),
            _ => human.summary(&self.summary, *detail == Detail::Statistics),
        };
        // The runner takes `##[` anywhere in a line for the start of a command, and a file's name may have it.
        let text = if *format == OutputFormat::Github { text.replace("##[", "## [") } else { text };
        self.write_block(&text, system)
    }

    /// Where the output has no place for what was skipped or is stale, standard error tells of it.
    fn write_summary_aside(&self, system: &dyn System) -> Result<(), Failure> {
        let Renderer { detail, human, .. } = &self.renderer;
        if *detail == Detail::Statistics
            || (*detail != Detail::Errors && self.summary.has_more_than_reports())
        {
            let plain = Human { verbose: human.verbose, ..Human::default() };
            write_line(system, Stream::Err, &plain.summary(&self.summary, *detail == Detail::Statistics))?;
        }
        Ok(())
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
