//! What looks like a state machine, or like a part of one, and is not read.

use super::words::{lines, place};
use crate::report::{Code, Collector, Finding, Severity};
use crate::source::{ParseError, Source, Span};

pub(in crate::fsm) const MODEL_NOT_READ: Code = Code {
    code: "MODEL_NOT_READ",
    severity: Severity::Warning,
    title: "Something looks like a state machine, and is not checked",
    explanation: "A drawing, or a machine in a notation that is not read, gets a note and is listed as unchecked. \
        If its author meant it to be read, because it is a damaged diagram or model or has a `groundcheck:` comment, \
        this is a warning and rules out `pass`. So is a declaration that belongs to no machine.",
    example: "## State transitions

draft → sent → paid

groundcheck: never paid",
};

#[derive(Clone)]
pub(in crate::fsm) struct Unread {
    pub span: Span,
    /// Why it is not read.
    pub message: String,
    pub help: String,
    /// Its author meant it to be read, since it is damaged or has a declaration. So the input cannot pass.
    pub rules_out_pass: bool,
}

impl Unread {
    /// Where its first line with words is. `text` is the whole input.
    pub(in crate::fsm) fn first_line(&self, text: &str) -> Span {
        let first = lines(&text[self.span.range()]).find(|line| line.contains(char::is_alphanumeric));
        first.map_or(self.span, |line| place(text, line.trim()).into())
    }

    pub(in crate::fsm) fn report(&self, source: &Source, findings: &mut Collector) {
        let severity = if self.rules_out_pass { Severity::Warning } else { Severity::Info };
        findings.add_as(severity, &MODEL_NOT_READ, || {
            Finding::new(&MODEL_NOT_READ, &self.message, &self.help)
                .at(source, self.first_line(source.readable()))
        });
        if self.rules_out_pass {
            findings.leave_open();
        }
    }

    /// For an input that was given as a machine, and has nothing else.
    pub(super) fn as_error(&self, text: &str) -> ParseError {
        ParseError::new(self.first_line(text), &self.message, &self.help)
    }
}
