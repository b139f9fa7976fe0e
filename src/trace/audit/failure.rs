//! What a failure must give, so that someone can act on it.

use super::{Auditor, Case, non_null, text};
use crate::code::Lines;
use crate::report::{Severity, json_line};
use crate::source::{Node, Span};
use crate::trace::codes::{TRACE_FAIL_INCOMPLETE, TRACE_PATH_FAILED};
use crate::trace::details::{Failure, Hop};
use crate::trace::files::Lookup;
use crate::trace::record::{line_range, split_place};
use crate::util::wording::{counted, listed, quoted, quoted_path, quoted_up_to};

const SNIPPET_LINES: std::ops::RangeInclusive<usize> = 5..=15;
const MAX_HOPS: usize = 8;

/// Reports a path's failure, and whatever its result lacks.
pub(super) fn check(auditor: &mut Auditor, case: &Case) -> Option<Failure> {
    let result = case.result.as_ref()?;
    let id = &case.id;
    // A virtual trace has its own names for two fields, and may use the usual ones too.
    let key = |usual: &'static str, virtual_key: &'static str| {
        if auditor.is_virtual && non_null(result, usual).is_none() { virtual_key } else { usual }
    };
    let snippet_key = key("repro_snippet", "repro_snippet_pseudocode");
    let fix_key = key("fix_proposal", "fix_proposal_to_artifact");
    let failure = Failure {
        location: non_null(result, "failure_location").and_then(place),
        reason: prose(result, "failure_reason"),
        snippet: prose(result, snippet_key),
        fix: prose(result, fix_key),
        propagation: result.items_at("propagation").iter().map(hop).collect(),
    };
    let at =
        failure.location.as_deref().map(|place| format!(" at {}", quoted_path(place))).unwrap_or_default();
    let why = failure
        .reason
        .as_deref()
        .map(|reason| format!(": {}", quoted_up_to(reason, 300)))
        .unwrap_or_default();
    let help = failure.fix.as_deref().map_or("Mend it, and resume the trace.".to_owned(), |fix| {
        format!("The trace proposes {}.", quoted_up_to(fix, 300))
    });
    auditor.report(&TRACE_PATH_FAILED, result.span_at("status"), format!("{id} failed{at}{why}"), &help);

    let parts =
        [("failure_location", &failure.location), (snippet_key, &failure.snippet), (fix_key, &failure.fix)];
    let lacking = listed(parts.iter().filter(|(_, part)| part.is_none()).map(|(key, _)| quoted(key)), "or");
    if !lacking.is_empty() {
        auditor.report(
            &TRACE_FAIL_INCOMPLETE,
            result.span,
            format!("the failure of {id} has no {lacking}"),
            "Log the result again, in full.",
        );
    }
    // A virtual failure can be in code that is still to be written.
    if !auditor.is_virtual
        && let Some((file, lines, _)) = failure.location.as_deref().and_then(split_place)
    {
        let span = result.span_at("failure_location");
        check_place(auditor, Some((file, lines)), span, &format!("the failure of {id}"));
    }
    let lines = failure.snippet.as_deref().map(|snippet| snippet.lines().count());
    if let Some(lines) = lines.filter(|lines| !SNIPPET_LINES.contains(lines)) {
        let message = format!("the snippet of {id} has {}", counted(lines as u64, "line"));
        auditor.report_as(
            Severity::Warning,
            &TRACE_FAIL_INCOMPLETE,
            result.span_at(snippet_key),
            message,
            "Give 5 to 15 lines that show the failure by themselves.",
        );
    }
    check_propagation(auditor, id, result);
    Some(failure)
}

fn check_propagation(auditor: &mut Auditor, id: &str, result: &Node) {
    let hops = result.items_at("propagation");
    let span = result.span_at("propagation");
    if hops.is_empty() {
        let help =
            "Add one, from the failure back to its cause: `[{hop, file, line, expected, actual, valid}]`.";
        auditor.report_as(
            Severity::Warning,
            &TRACE_FAIL_INCOMPLETE,
            span,
            format!("the failure of {id} has no `propagation` table"),
            help,
        );
    } else if hops.len() > MAX_HOPS {
        let message = format!("the propagation of {id} has {} hops, and may have {MAX_HOPS}", hops.len());
        auditor.report(&TRACE_FAIL_INCOMPLETE, span, message, "Keep those at which the value goes wrong.");
    }
    for (number, hop) in (1..).zip(hops) {
        let location = hop.text_at("file").zip(hop.get("line").and_then(line_range));
        check_place(auditor, location, hop.span, &format!("hop {number} of {id}"));
    }
}

/// The place of a failure, or of a hop, must be given and must exist.
fn check_place(auditor: &mut Auditor, location: Option<(&str, Lines)>, span: Span, what: &str) {
    let problem = match location.map(|(file, lines)| (quoted_path(file), lines, auditor.files.find(file))) {
        None => "has no `file` and `line`".to_owned(),
        Some((file, _, Lookup::Missing)) => format!("is in {file}, which does not exist"),
        Some((file, lines, Lookup::Files(all))) if !all.iter().any(|it| it.code.has_lines(lines)) => {
            format!("is at {lines} of {file}, which has {}", counted(all[0].code.line_count() as u64, "line"))
        }
        Some(_) => return,
    };
    auditor.report(&TRACE_FAIL_INCOMPLETE, span, format!("{what} {problem}"), "Look the place up again.");
}

/// A place as `file:line`, whether it is written as `"pay.py:12"` or as `{"file": "pay.py", "line": 12}`.
fn place(node: &Node) -> Option<String> {
    let of_object = || Some(format!("{}:{}", text(node, "file")?, text(node, "line")?));
    node.text().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned).or_else(of_object)
}

/// A field as text: a string as it is, a list of strings as lines, and any other value as JSON. None if it is empty.
fn prose(record: &Node, key: &str) -> Option<String> {
    let node = non_null(record, key)?;
    let lines: Option<Vec<&str>> = node.items().iter().map(Node::text).collect();
    let text = match (node.text(), lines) {
        (Some(text), _) => text.to_owned(),
        (None, Some(lines)) if !lines.is_empty() => lines.join("\n"),
        (None, _) => json_line(&node.to_json()),
    };
    match text.trim_matches(['\n', '\r']).trim_end() {
        "" | "[]" | "{}" => None,
        text => Some(text.to_owned()),
    }
}

fn hop(node: &Node) -> Hop {
    let value = |key| prose(node, key).unwrap_or_default();
    Hop {
        location: place(node).unwrap_or_default(),
        expected: value("expected"),
        actual: value("actual"),
        valid: node.flag_at("valid"),
    }
}
