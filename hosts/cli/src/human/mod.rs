//! A report for a person at a terminal.

mod snippet;
mod steps;
mod story;
mod summary;
mod table;

use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use groundcheck::wording::{counted, printable};
use groundcheck::{Finding, Kind, Report, Routine, Severity, Source, Verdict, outline};

const WRAP_AT: usize = 100;
/// For a folder of logs the sum matters most, so only a few of its findings are shown as examples.
const EXAMPLES_SHOWN: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Human {
    pub color: bool,
    pub verbose: bool,
    /// The command has shown the table's content in a way of its own.
    pub omits_table: bool,
}

impl Human {
    pub(crate) fn render(&self, report: &Report, name: &str, sources: &[Rc<Source>]) -> String {
        let outline = outline(report);
        let mut blocks = Vec::from_iter(
            outline.lead.as_deref().map(|lead| self.paint(Style::new().bold(), &printable(lead))),
        );
        let mut shown = &outline.findings[..];
        if report.kind == Kind::Sessions && !self.verbose {
            shown = &shown[..shown.len().min(EXAMPLES_SHOWN)];
        }
        blocks.extend(shown.iter().map(|&index| self.finding(&report.findings[index], None, sources)));
        if shown.len() < outline.findings.len() {
            let more = counted((outline.findings.len() - shown.len()) as u64, "more finding");
            blocks.push(self.paint(Style::new().dimmed(), &format!("`--verbose` shows {more}.")));
        }
        if let Some(table) = &outline.table
            && !self.omits_table
        {
            blocks.push(table::render(table));
        }
        if self.verbose && !outline.detail.is_empty() {
            let lines = outline.detail.iter().map(|line| self.paint(Style::new().dimmed(), &printable(line)));
            blocks.push(Vec::from_iter(lines).join("\n"));
        }
        if !outline.routine.is_empty() {
            let mut lines: Vec<String> =
                outline.routine.iter().flat_map(|routine| self.routine(routine)).collect();
            if !self.verbose {
                lines.push(self.paint(
                    Style::new().dimmed(),
                    "Most healthy machines have these. `--verbose` shows them in full.",
                ));
            }
            blocks.push(lines.join("\n"));
        }
        let verdict = self.verdict(report.verdict);
        let mut closing: Vec<String> = outline.notes.iter().map(|note| printable(note)).collect();
        closing.push(format!("{verdict} {}: {}", printable(name), outline.summary));
        blocks.push(closing.join("\n"));
        blocks.join("\n\n")
    }

    /// Some findings of a report, with no verdict.
    pub(crate) fn findings(
        &self,
        report: &Report,
        shown: &[&Finding],
        name: &str,
        sources: &[Rc<Source>],
    ) -> String {
        let mut blocks =
            Vec::from_iter(shown.iter().map(|finding| self.finding(finding, Some(name), sources)));
        for (code, &count) in &report.omitted {
            if shown.iter().any(|finding| finding.code == *code) {
                blocks.push(format!(
                    "{} of `{code}` in {} not listed.",
                    counted(count, "more finding"),
                    printable(name)
                ));
            }
        }
        blocks.join("\n\n")
    }

    /// Such as `error[PATH_NOT_FOUND]`.
    pub(crate) fn label(&self, finding: &Finding) -> String {
        let color = if finding.severity == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow };
        self.paint(color.on_default().bold(), &format!("{}[{}]", finding.severity.name(), finding.code))
    }

    fn verdict(&self, verdict: Verdict) -> String {
        let color = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Inconclusive => AnsiColor::Yellow,
            Verdict::Fail | Verdict::Invalid => AnsiColor::Red,
        };
        self.paint(color.on_default().bold(), &verdict.name().to_uppercase())
    }

    /// `input` is named if the finding has no location.
    fn finding(&self, finding: &Finding, input: Option<&str>, sources: &[Rc<Source>]) -> String {
        let file = finding.location.as_ref().map(|location| &*location.file);
        let source = sources.iter().find(|source| Some(source.name()) == file);
        let mut lines = vec![snippet::render(finding, source.map(Rc::as_ref), self.color)];
        if let (None, Some(input)) = (file, input) {
            lines.push(format!(" --> {}", printable(input)));
        }
        let label = |text: &str| self.paint(Style::new().bold(), text);
        let path = finding.path.as_deref().unwrap_or_default();
        if !path.is_empty() {
            lines.push(format!(
                "  {}",
                label(&format!("shortest run, {}:", counted(path.len() as u64, "step")))
            ));
            lines.extend(match finding.story() {
                Some(story) => story::table(&story, self.verbose),
                None => steps::table(path, None, self.verbose),
            });
        }
        if let Some(cycle) = finding.cycle() {
            lines.push(format!("  {}", label(if path.is_empty() { "for ever:" } else { "then, for ever:" })));
            lines.extend(match finding.cycle_story() {
                Some(story) => story::table(&story, self.verbose),
                None => steps::table(&cycle, path.last(), self.verbose),
            });
        }
        let help = wrap(&printable(&finding.help)).replace('\n', "\n        ");
        lines.push(format!("  {} {help}", self.paint(AnsiColor::Cyan.on_default().bold(), "help:")));
        lines.join("\n")
    }

    fn routine(&self, routine: &Routine) -> Vec<String> {
        let label = self.paint(AnsiColor::Yellow.on_default().bold(), &format!("warning[{}]", routine.code));
        let mut lines = vec![format!("{label}: {}", printable(&routine.headline))];
        if self.verbose {
            lines.extend(routine.lines.iter().map(|line| {
                let place = line.location.as_ref().map(|at| snippet::place(at) + ": ");
                printable(&format!("  {}{}", place.unwrap_or_default(), line.text))
            }));
        }
        lines
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

/// Breaks a paragraph at spaces.
pub(crate) fn wrap(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WRAP_AT) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
