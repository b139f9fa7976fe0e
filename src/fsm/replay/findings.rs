//! Collects findings that are at a line of the log, or at a place in the model.

use std::rc::Rc;

use super::codes::{REPLAY_LINE_DAMAGED, REPLAY_LOG_INVALID};
use super::log::Damage;
use crate::fsm::machines::InvalidInput;
use crate::report::{Code, Collector, Finding, Severity};
use crate::source::{Location, ParseError, Source};
use crate::util::wording::thousands;

const MAX_LOST_LINES: usize = 1000;

pub(super) struct Findings {
    pub collector: Collector,
    /// The model's.
    pub source: Rc<Source>,
    /// The damaged lines that have not yet explained a fault.
    pub lost_lines: Vec<u64>,
    log_name: String,
}

impl Findings {
    pub(super) fn new(source: Rc<Source>, log_name: &str) -> Self {
        Self {
            collector: Collector::default(),
            source,
            lost_lines: Vec::new(),
            log_name: log_name.to_owned(),
        }
    }

    /// Only the finding that the log cannot be checked.
    pub(super) fn invalid_log(&self, error: ParseError) -> InvalidInput {
        let finding = Finding::new(&REPLAY_LOG_INVALID, error.message, error.help);
        let mut invalid = Collector::default();
        invalid.add_invalid(
            &REPLAY_LOG_INVALID,
            Finding { location: Some(location(&self.log_name, 1)), ..finding },
        );
        invalid.into()
    }

    pub(super) fn add_as(
        &mut self,
        severity: Severity,
        code: &Code,
        line: u64,
        finding: impl FnOnce() -> Finding,
    ) {
        self.collector.add_as(severity, code, || Finding {
            location: Some(location(&self.log_name, line)),
            ..finding()
        });
    }

    /// Adds a finding that rules out `pass`.
    pub(super) fn leave_open(&mut self, code: &Code, line: u64, finding: impl FnOnce() -> Finding) {
        self.collector.leave_open();
        self.add_as(code.severity, code, line, finding);
    }

    pub(super) fn add_damage(&mut self, Damage { line, cause }: Damage) {
        if self.lost_lines.len() == MAX_LOST_LINES {
            self.lost_lines.drain(..MAX_LOST_LINES / 2);
        }
        self.lost_lines.push(line);
        self.leave_open(&REPLAY_LINE_DAMAGED, line, || {
            let help = "Mend or remove the line. Among JSON lines, `--ignore-plain` (`ignorePlain`) skips those that are plain text.";
            Finding::new(&REPLAY_LINE_DAMAGED, format!("line {} cannot be read: {cause}", thousands(line)), help)
        });
    }
}

fn location(file: &str, line: u64) -> Location {
    let line = u32::try_from(line).unwrap_or(u32::MAX);
    Location { file: file.to_owned(), line, column: 1, end_line: line, end_column: 1 }
}
