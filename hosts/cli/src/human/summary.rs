//! The totals of a run over several files.

use anstyle::Style;
use groundcheck::batch::Summary;
use groundcheck::wording::printable;

use super::{Human, table};

const LABEL_WIDTH: usize = 10;

impl Human {
    /// It ends on the verdict, since the last line is the one that people read.
    pub(crate) fn summary(&self, summary: &Summary, has_statistics: bool) -> String {
        let mut lines = Vec::new();
        if has_statistics && let Some(statistics) = summary.statistics() {
            lines.push(table::render(&statistics) + "\n");
        }
        for (label, text) in summary.lines(self.verbose) {
            let label = if label.is_empty() {
                " ".repeat(LABEL_WIDTH + 2)
            } else {
                format!("{:<LABEL_WIDTH$}", format!("{label}:"))
            };
            lines.push(self.paint(Style::new().bold(), &label) + &printable(&text));
        }
        lines.push(self.closing_line(summary));
        lines.join("\n")
    }

    pub(crate) fn closing_line(&self, summary: &Summary) -> String {
        let verdict = summary.verdict.map_or("SKIPPED".to_owned(), |verdict| self.verdict(verdict));
        format!("{verdict}: {}", summary.found())
    }
}
