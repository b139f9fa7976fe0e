//! Fields that the rules cannot read, and would otherwise pass over as if they had not been given.

use super::verdict::is_short_of_passing;
use super::{Auditor, Case, fraction, non_null};
use crate::code::{PATH_NOT_FOUND, extension, path_not_found};
use crate::report::{Finding, Severity};
use crate::source::{Node, Value};
use crate::trace::codes::TRACE_FIELD_INVALID;
use crate::trace::files::Lookup;
use crate::trace::record::{named, names_at};
use crate::util::wording::quoted;
use crate::workspace::split;

/// A number, which may be written as a string.
pub(super) fn count(node: &Node) -> Option<f64> {
    node.number().or_else(|| node.text()?.trim().parse().ok())
}

fn says_nothing(node: &Node) -> bool {
    let is_blank = |text: &str| matches!(&*text.trim().to_ascii_lowercase(), "" | "n/a" | "none" | "null");
    node.text().is_some_and(is_blank)
}

/// Reports a field that is not what it must be, unless it only says that there is nothing to give.
fn unreadable(auditor: &mut Auditor, severity: Severity, key: &str, node: &Node, wanted: &str) {
    if !says_nothing(node) {
        let message = format!("{} must be {wanted}, but has {}", quoted(key), node.describe());
        auditor.report_as(
            severity,
            &TRACE_FIELD_INVALID,
            node.span,
            message,
            "Log the record again, corrected.",
        );
    }
}

pub(super) fn check_headers(auditor: &mut Auditor) {
    let trace = auditor.trace;
    for key in ["requirements", "target_files"] {
        let Some(header) = trace.header_with(key) else { continue };
        let all = non_null(&header, key).into_iter().flat_map(|node| match node.value {
            Value::List(_) => node.items(),
            _ => std::slice::from_ref(node),
        });
        for node in all.filter(|node| named(node).is_none()) {
            unreadable(auditor, Severity::Error, key, node, "a list of names");
        }
    }
    // A plan's targets need not be there yet.
    if !auditor.is_virtual
        && let Some(header) = trace.header_with("target_files")
    {
        check_targets_exist(auditor, &header);
    }
}

fn check_targets_exist(auditor: &mut Auditor, header: &Node) {
    let workspace = auditor.files.project.files;
    for target in names_at(header, "target_files") {
        let is_one_file = !extension(&target).is_empty() && !target.contains(['*', '{', ':']);
        if is_one_file && matches!(auditor.files.find(&target), Lookup::Missing) {
            let (folder, name) = split(&target);
            let finding = path_not_found(&target, &workspace.near_paths(name, [folder].into_iter()));
            // The change that is traced may have deleted it.
            let warning = Finding { severity: Severity::Warning, ..finding };
            auditor.add(&PATH_NOT_FOUND, header.span_at("target_files"), warning);
        }
    }
}

pub(super) fn check_pass(auditor: &mut Auditor, case: &Case) {
    let Some(result) = &case.result else { return };
    let mut require = |severity, keys: &[&str], wanted, is_read: fn(&Node) -> bool| {
        for key in keys {
            if let Some(node) = non_null(result, key).filter(|node| !is_read(node)) {
                unreadable(auditor, severity, key, node, wanted);
            }
        }
    };
    let is_flag = |node: &Node| matches!(node.value, Value::Bool(_));
    require(Severity::Error, &["pbt_applied", "pbt_passed"], "`true` or `false`", is_flag);
    // The evidence itself is checked, whatever is said of its amount.
    let counts = ["evidence_count", "strong_evidence", "anchored_count", "synthetic_count"];
    require(Severity::Warning, &counts, "a number", |node| count(node).is_some());
    require(Severity::Warning, &["mutation_kill_rate"], "a fraction or a percentage", |node| {
        fraction(node).is_some()
    });
    if let Some(verdict) = result.text_at("verdict").filter(|verdict| is_short_of_passing(verdict)) {
        let message = format!("{} has the status of a pass, but the verdict {}", case.id, quoted(verdict));
        auditor.report(
            &TRACE_FIELD_INVALID,
            result.span_at("verdict"),
            message,
            "Log the result again, with the one that holds.",
        );
    }
}
