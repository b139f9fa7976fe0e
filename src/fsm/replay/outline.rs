//! Arranges the report on a log for people.

use super::Details;
use super::codes::REPLAY_NEVER_TAKEN;
use super::instances::REMEMBERED;
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::report::{Outline, Report, Table};
use crate::util::wording::{counted, listed, quoted, thousands};

/// The transitions that were never taken are one table, in place of a finding each.
pub(crate) fn outline(report: &Report) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let shown = (0..report.findings.len()).filter(|&at| report.findings[at].code != REPLAY_NEVER_TAKEN.code);
    let mut outline = Outline::new(report, shown.collect(), Vec::new(), &scope(&details));
    let rows = details.untaken.iter().take(MAX_FINDINGS_PER_CODE).map(|transition| {
        let event = if transition.event.is_empty() { String::new() } else { quoted(&transition.event) };
        vec![quoted(&transition.from), event, quoted(&transition.to), transition.line.to_string()]
    });
    outline.table = Table::of(&["Never taken: from", "Event", "To", "Line of the model"], rows.collect());
    if details.untaken.len() > MAX_FINDINGS_PER_CODE {
        let more = (details.untaken.len() - MAX_FINDINGS_PER_CODE) as u64;
        outline.notes.push(format!("{} never taken, and not listed.", counted(more, "more transition")));
    }
    if details.events > 0 {
        outline.notes.push(fields(&details));
    }
    if details.unchecked > 0 {
        let lines = counted(details.unchecked, "line");
        outline.notes.push(format!("Not checked: {lines} of instances that had failed or met a limit."));
    }
    if details.forgotten > 0 {
        let most = thousands(REMEMBERED as u64);
        outline.notes.push(format!("An id counts as a new instance once {most} others have ended after it."));
    }
    outline
}

fn fields(Details { fields, .. }: &Details) -> String {
    let roles = [
        (&fields.event, "the event"),
        (&fields.from, "the state before"),
        (&fields.state, "the state after"),
        (&fields.instance, "the instance"),
    ];
    let read =
        roles.iter().filter_map(|(field, role)| Some(format!("{} as {role}", quoted(field.as_ref()?))));
    let whole = if fields.instance.is_none() { " All lines are one instance." } else { "" };
    format!("Read {}.{whole}", listed(read, "and"))
}

fn scope(details: &Details) -> String {
    if details.events == 0 {
        return "nothing was checked".to_owned();
    }
    format!(
        "{} of {} took {} of {}",
        counted(details.events, "event"),
        counted(details.instances, "instance"),
        thousands(details.transitions - details.untaken.len() as u64),
        counted(details.transitions, "transition"),
    )
}
