//! How a report on a trace is shown to people.

use super::details::{Action, Audit, Details, Evidence, PathState, Proof, Status, TraceVerdict};
use crate::report::{Outline, Report, Table, Verdict};
use crate::util::wording::{counted, listed, quoted, quoted_path};

/// A table for people is of no use when it is longer.
const MAX_ROWS: usize = 200;

pub(crate) fn outline(report: &Report) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let mut notes = Vec::new();
    if details.paths.len() > MAX_ROWS {
        notes.push(format!("The first {MAX_ROWS} paths are shown. JSON has them all."));
    }
    if report.verdict == Verdict::Invalid {
        return Outline::in_full(report, "nothing was checked", notes);
    }
    match &details.audit {
        Some(audit) => audit_outline(report, &details, audit, notes),
        None => resume_outline(report, &details, notes),
    }
}

fn audit_outline(report: &Report, details: &Details, audit: &Audit, mut notes: Vec<String>) -> Outline {
    let paths = || details.paths.iter().zip(&audit.proofs);
    if paths().any(|(state, proof)| state.status == Status::DecayQueued && proof.stands) {
        let note = "A pass with no hash of its files stands on its quotes, but is DECAY_QUEUED for a resume.";
        notes.push(note.to_owned());
    }
    let row = |(state, proof): (&PathState, &Proof)| {
        vec![
            quoted(&state.id),
            listed(proof.requirements.iter().map(|id| quoted(id)), "and"),
            status_cell(state, proof),
            evidence_cell(proof),
        ]
    };
    let rows = paths().take(MAX_ROWS).map(row).collect();
    let table = Table::of(&["Path", "Requirement", "Status", "Evidence"], rows);

    let count = counted(details.paths.len() as u64, "path");
    let computed = details.computed.map_or("no verdict", TraceVerdict::name);
    let declared = details.declared.as_deref().map_or("none".to_owned(), quoted);
    let scope = format!("the records of {count} give {computed}, and {declared} is declared");
    Outline { table, ..Outline::in_full(report, &scope, notes) }
}

fn resume_outline(report: &Report, details: &Details, mut notes: Vec<String>) -> Outline {
    if !details.queue.is_empty() {
        notes.push(format!("Next: {}.", listed(details.queue.iter().map(|id| quoted(id)), "and")));
    }
    let row = |path: &PathState| {
        let action = match path.action {
            Action::Skip => "skip",
            Action::Traverse => "traverse",
            Action::Recheck => "recheck",
        };
        vec![quoted(&path.id), path.status.name().to_owned(), action.to_owned(), path.reason.to_string()]
    };
    let rows = details.paths.iter().take(MAX_ROWS).map(row).collect();
    let table = Table::of(&["Path", "Status", "Action", "Why"], rows);

    let count = counted(details.paths.len() as u64, "path");
    let scope =
        format!("{} of {count} to work on; the next record is {:04}", details.queue.len(), details.next_seq);
    Outline { table, ..Outline::in_full(report, &scope, notes) }
}

/// A path's status, marked if it is a pass that the audit does not uphold.
pub(super) fn status_cell(state: &PathState, proof: &Proof) -> String {
    let remark = if state.status.is_pass() && !proof.stands { ", not upheld" } else { "" };
    format!("{}{remark}", state.status.name())
}

/// The places that a path cites and their weights, on one line.
pub(super) fn evidence_cell(proof: &Proof) -> String {
    let citation = |item: &Evidence| {
        let place = quoted_path(&format!("{}:{}", item.file, item.line));
        if item.weight == item.declared_weight {
            format!("{place} {}", item.weight)
        } else {
            format!("{place} {} (declared {})", item.weight, item.declared_weight)
        }
    };
    proof.evidence.iter().map(citation).collect::<Vec<_>>().join(", ")
}
