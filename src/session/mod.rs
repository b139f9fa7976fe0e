//! Sessions: what an agent said that it did, held against the tool calls and results in its log.

mod answer;
mod codes;
mod details;
mod extract;
mod history;
mod reason;
mod report;
mod statement;
mod verify;

use codes::SESSION_INVALID;
pub(crate) use codes::{ANSWER_NOT_CHECKED, CODES};
pub use details::{Claim, ClaimKind, DecidingCall, Details, Status};
use extract::{Extracted, extract};
use history::History;
pub use reason::Reason;
use report::Placed;
pub(crate) use report::outline;
use serde::Deserialize;
use verify::Verifier;

use crate::conversation::{Activity, EventKind, Gap};
use crate::report::{Collector, Finding, Kind, OPTION_INVALID, Report};
use crate::source::{Location, Source};
use crate::util::wording::{counted, quoted, thousands};
use crate::workspace::ProjectFiles;

/// No agent writes an answer with more. The rest are left open, so that a report stays small.
const MAX_CLAIMS_PER_ANSWER: usize = 1000;

/// Options for checking a session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Check the answer of this turn, from 1. Default: the last turn's.
    pub turn: Option<u32>,
    /// Check the answer of every turn.
    pub all: Option<bool>,
    /// Leave out citations, which can give no error and take a pass over the whole log.
    #[serde(skip)]
    pub(crate) skips_citations: bool,
}

/// Checks the log's own answers, or `answer` against the whole log. `log` is an error if it could not be read: a message
/// and its help. `files` are only asked what the project's scripts run.
pub(crate) fn check(
    log: Result<&Activity, (String, String)>,
    answer: Option<&Source>,
    options: &Options,
    files: &ProjectFiles,
) -> Report {
    let mut findings = Collector::default();
    let activity = match log {
        Ok(activity) => activity,
        Err((message, help)) => {
            findings.add_invalid(&SESSION_INVALID, Finding::new(&SESSION_INVALID, message, help));
            return findings.finish(Kind::Session, &Details::default());
        }
    };
    let turns = activity.events.last().map_or(0, |last| last.turn);
    let details = Details { turns, ..Details::default() };
    let mut session = Session {
        history: History::new(activity, files),
        findings,
        details,
        skips_citations: options.skips_citations,
    };
    if let Some(finding) = misused_option(options, answer.is_some(), turns) {
        session.findings.add_invalid(&OPTION_INVALID, finding);
    } else if let Some(answer) = answer {
        session.check_text_given_apart(answer);
    } else {
        session.check_own_answers(options);
    }
    session.findings.finish(Kind::Session, &session.details)
}

/// Whether a text has a claim that some log could refute.
pub(crate) fn claims_work(text: &str) -> bool {
    extract(text).statements.iter().any(|statement| statement.assertion.kind() != ClaimKind::Citation)
}

/// Whether a text is the hook's refusal of an answer, which quotes that answer's false claims.
fn is_refusal(text: &str) -> bool {
    text[..text.floor_char_boundary(500)].contains("unverified_claims")
}

fn misused_option(options: &Options, has_answer: bool, turns: u32) -> Option<Finding> {
    let choices = [options.turn.is_some(), options.all == Some(true), has_answer];
    if choices.iter().filter(|is_chosen| **is_chosen).count() > 1 {
        let message = "`turn`, `all` and `answer` each choose what to check";
        return Some(Finding::new(&OPTION_INVALID, message, "Give only one of them."));
    }
    let turn = options.turn.filter(|turn| !(1..=turns).contains(turn))?;
    let message = format!("there is no turn {turn}: the log has {}", counted(turns.into(), "turn"));
    Some(Finding::new(&OPTION_INVALID, message, "Turns are numbered from 1."))
}

struct Session<'a> {
    history: History<'a>,
    findings: Collector,
    details: Details,
    skips_citations: bool,
}

impl Session<'_> {
    fn check_own_answers(&mut self, options: &Options) {
        let activity = self.history.activity;
        let mut answers = Vec::new();
        for (position, event) in activity.events.iter().enumerate() {
            if let EventKind::Answer(text) = &event.kind
                && options.turn.is_none_or(|turn| turn == event.turn)
            {
                answers.push((position, event.line, text));
            }
        }
        if options.all != Some(true) {
            // A log often ends with a turn such as `/exit`, in which nothing was done or said.
            let last_work = activity
                .events
                .iter()
                .rfind(|event| matches!(event.kind, EventKind::Call(_) | EventKind::Gap(Gap::Damage)));
            let has_gone_on =
                |position: usize| last_work.is_some_and(|work| work.turn > activity.events[position].turn);
            answers = Vec::from_iter(
                answers.pop().filter(|(position, ..)| options.turn.is_some() || !has_gone_on(*position)),
            );
        }
        if answers.is_empty() {
            let place = match options.turn {
                Some(turn) => format!("turn {turn}"),
                None if options.all == Some(true) => "the log".to_owned(),
                None => "the last turn".to_owned(),
            };
            let help =
                "It may have been interrupted, or may still be running. Choose another turn, or check all.";
            let damage =
                activity.events.iter().rfind(|event| matches!(event.kind, EventKind::Gap(Gap::Damage)));
            let cause = damage
                .map(|event| format!("; line {} of the log cannot be used", event.line))
                .unwrap_or_default();
            self.leave_open(format!("{place} has no final answer, so nothing was checked{cause}"), help);
        }
        for (position, line, text) in answers {
            let location =
                Location { file: activity.name.clone(), line, column: 1, end_line: line, end_column: 1 };
            self.check_answer(text, position, &|_| location.clone());
        }
    }

    fn check_text_given_apart(&mut self, source: &Source) {
        match source.text() {
            Ok(text) if text.trim().is_empty() => {
                self.leave_open(
                    format!("{} is empty, so nothing was checked", quoted(source.name())),
                    "Give the answer's text.",
                );
            }
            Ok(text) => self
                .check_answer(text, self.history.activity.events.len(), &|span| source.locate(span.into())),
            Err(error) => self
                .findings
                .add_invalid(&SESSION_INVALID, Finding::of_parse_error(&SESSION_INVALID, error, source)),
        }
    }

    /// `end` is the position of the answer's own event, or is past the last event.
    fn check_answer(&mut self, text: &str, end: usize, locate: &dyn Fn(std::ops::Range<usize>) -> Location) {
        let Extracted { mut statements, admissions } = extract(text);
        if self.skips_citations {
            statements.retain(|statement| statement.assertion.kind() != ClaimKind::Citation);
        }
        if statements.len() > MAX_CLAIMS_PER_ANSWER {
            let limit = thousands(MAX_CLAIMS_PER_ANSWER as u64);
            self.leave_open(
                format!("an answer has more than {limit} claims, and the rest were not checked"),
                "Check it in parts.",
            );
        }
        let activity = self.history.activity;
        let turn = activity.events.get(end).map(|event| event.turn);
        let verifier = Verifier {
            history: &self.history,
            end,
            answer: text,
            admissions: &admissions,
            is_apart: turn.is_none(),
        };
        let mut is_false = false;
        for statement in statements.iter().take(MAX_CLAIMS_PER_ANSWER) {
            let Some(outcome) = verifier.verify(&statement.assertion) else { continue };
            let placed = Placed {
                statement,
                words: statement.words(text),
                turn,
                location: locate(statement.span.clone()),
            };
            let claim = report::claim_of(placed, outcome, activity, &mut self.findings);
            is_false |= claim.status == Status::Refuted;
            self.details.claims.push(claim);
        }
        self.details.answers += 1;
        self.details.false_answers += u32::from(is_false);
    }

    fn leave_open(&mut self, message: String, help: &str) {
        self.findings.add(&ANSWER_NOT_CHECKED, || Finding::new(&ANSWER_NOT_CHECKED, message, help));
        self.findings.leave_open();
    }
}
