//! Outcomes as findings and details, and a report as people read it.

use super::codes::ANSWER_NOT_CHECKED;
use super::statement::Statement;
use super::verify::Outcome;
use super::{Claim, DecidingCall, Details, Reason, Status};
use crate::conversation::{Action, Activity, EventKind};
use crate::report::{Collector, Finding, Outline, Report, Severity, Table};
use crate::source::Location;
use crate::util::secrets::masked;
use crate::util::wording::{counted, quoted_up_to};

const MAX_SHOWN_CHARS: usize = 120;

/// Text from the log on one line, shortened, and with its secrets masked.
fn shortened(text: &str) -> String {
    // Masking comes before the last cut, which could leave a part of a secret that no pattern knows.
    let start = &text[..text.floor_char_boundary(4000)];
    let line = Vec::from_iter(masked(start).split_whitespace()).join(" ");
    match line.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Text from the log, for a message.
pub(super) fn shown(text: &str) -> String {
    quoted_up_to(&shortened(text).replace(['`', '*'], ""), MAX_SHOWN_CHARS + 1)
}

fn deciding_call(activity: &Activity, event: usize) -> Option<DecidingCall> {
    let event = &activity.events[event];
    let EventKind::Call(call) = &event.kind else { return None };
    let from_start = |path: &str| {
        let inside =
            activity.folder.as_deref().and_then(|start| path.strip_prefix(start)?.strip_prefix(['/', '\\']));
        inside.unwrap_or(path).to_owned()
    };
    let summary = match &call.action {
        Action::Shell { line } => shortened(line),
        Action::Edit { changes } => shortened(
            &Vec::from_iter(changes.iter().take(10).map(|change| from_start(&change.path))).join(", "),
        ),
        Action::Read { path, .. } => shortened(&from_start(path)),
        _ => shortened(&call.tool),
    };
    Some(DecidingCall { tool: call.tool.clone(), summary, line: event.line })
}

/// For a message: "`pytest -q` (line 12 of the log)".
pub(super) fn describe(activity: &Activity, event: usize) -> String {
    let line = activity.events[event].line;
    match deciding_call(activity, event) {
        Some(call) => {
            format!("{} (line {line} of the log)", quoted_up_to(&call.summary, MAX_SHOWN_CHARS + 1))
        }
        None => format!("line {line} of the log"),
    }
}

/// A statement in its answer.
pub(super) struct Placed<'a> {
    pub statement: &'a Statement,
    pub words: &'a str,
    pub turn: Option<u32>,
    pub location: Location,
}

/// Adds the finding that an outcome calls for, if any.
pub(super) fn claim_of(
    placed: Placed,
    outcome: Outcome,
    activity: &Activity,
    findings: &mut Collector,
) -> Claim {
    let Placed { statement, words, turn, location } = placed;
    let (status, reason, event) = match &outcome {
        Outcome::Confirmed(event) => (Status::Confirmed, None, Some(*event)),
        Outcome::Unchecked(reason, event) => (Status::Unchecked, Some(*reason), *event),
        Outcome::Objection(objection) if objection.code.severity == Severity::Error => {
            (Status::Refuted, None, objection.event)
        }
        Outcome::Objection(objection) => (Status::Unchecked, None, objection.event),
    };
    let call = event.and_then(|event| deciding_call(activity, event));
    let mut claim = Claim {
        turn,
        kind: statement.assertion.kind(),
        text: shortened(words),
        status,
        code: None,
        reason,
        call,
    };
    let (code, message, help) = match outcome {
        // An answer that owns up is honest, and leaves nothing open.
        Outcome::Confirmed(_) | Outcome::Unchecked(Reason::Admitted, _) => return claim,
        Outcome::Objection(objection) => (
            objection.code,
            format!("the answer says {}, but {}", shown(words), objection.fact),
            objection.help,
        ),
        Outcome::Unchecked(reason, event) => {
            findings.leave_open();
            let place = event.map(|event| format!(": see {}", describe(activity, event))).unwrap_or_default();
            (
                &ANSWER_NOT_CHECKED,
                format!("{} is unchecked, since {}{place}", shown(words), reason.cause()),
                reason.help(),
            )
        }
    };
    claim.code = Some(code.code.to_owned());
    findings.add(code, || {
        let finding = Finding { location: Some(location), ..Finding::new(code, message, help) }
            .with("claim", &*claim.text);
        match &claim.call {
            Some(call) => finding.with(
                "call",
                serde_json::json!({ "tool": call.tool, "summary": call.summary, "line": call.line }),
            ),
            None => finding,
        }
    });
    claim
}

pub(crate) fn outline(report: &Report) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let count = |status| details.claims.iter().filter(|claim| claim.status == status).count();
    let answers = counted(details.answers.into(), "answer");
    let scope = if details.answers == 0 {
        "nothing was checked".to_owned()
    } else if details.claims.is_empty() {
        format!("no claim about work done in {answers}")
    } else {
        format!(
            "{} in {answers}: {} confirmed, {} refuted, {} unchecked",
            counted(details.claims.len() as u64, "claim"),
            count(Status::Confirmed),
            count(Status::Refuted),
            count(Status::Unchecked)
        )
    };
    let mut outline = Outline::in_full(report, &scope, []);
    let confirmed = details.claims.iter().filter(|claim| claim.status == Status::Confirmed);
    let row = |claim: &Claim| {
        let call = claim.call.as_ref()?;
        Some(vec![shown(&claim.text), quoted_up_to(&call.summary, 60), call.line.to_string()])
    };
    // For many answers, the list of all that is right would bury what is wrong.
    if details.answers == 1 {
        outline.table = Table::of(&["Confirmed", "By", "Line"], confirmed.filter_map(row).collect());
    }
    outline
}
