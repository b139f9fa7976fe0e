//! The trace report: an audit as a Markdown document with front matter.

use std::collections::HashMap;

use super::details::{Audit, Details, Failure, Hop, Mode, TraceVerdict, outline};
use crate::report::markdown::{code, fenced, finding_item, prose, rows};
use crate::report::{Report, Table, Verdict, json_line};
use crate::util::wording::{printable, quoted, quoted_path, quoted_up_to};

/// None if the report is of no audit.
pub(crate) fn trace_report(report: &Report) -> Option<String> {
    let details = Details::of(report).filter(|_| report.verdict != Verdict::Invalid)?;
    let (audit, outline) = (details.audit.as_ref()?, outline(report));
    let mut blocks = vec![
        front_matter(report, &details, audit),
        format!(
            "# Trace report{}",
            audit.task.as_deref().map(|task| format!(": {}", code(task))).unwrap_or_default()
        ),
        // It quotes what is false, so a check of this document is of its inputs alone.
        "<!-- groundcheck: ignore-start -->".to_owned(),
        format!("**Verdict:** {}; {}.", report.verdict.name(), prose(&outline.summary)),
    ];
    let mut section = |heading: String, parts: Vec<String>| {
        blocks.extend((!parts.is_empty()).then_some(heading).into_iter().chain(parts))
    };
    section("## Requirements".to_owned(), requirements(&details, audit).iter().map(rows).collect());
    let figures = [
        ("Statements", audit.coverage.statement),
        ("Branches", audit.coverage.branch),
        ("Mutants killed", audit.coverage.mutation),
    ];
    let figures: Vec<_> = figures
        .iter()
        .filter_map(|(name, share)| Some(format!("- {name}: {:.1}%", 100.0 * (*share)?)))
        .collect();
    let origin = if audit.coverage.measured { "measured" } else { "as declared" };
    section(
        format!("## Coverage, {origin}"),
        Vec::from_iter((!figures.is_empty()).then(|| figures.join("\n"))),
    );
    for (state, proof) in details.paths.iter().zip(&audit.proofs) {
        section(
            format!("## Failure of {}", code(&state.id)),
            proof.failure.iter().flat_map(failure).collect(),
        );
    }
    let findings: Vec<String> = report.findings.iter().map(finding_item).collect();
    let unlisted =
        report.omitted.iter().map(|(name, count)| format!("{count} more of {} are not listed.", code(name)));
    section(
        "## Findings".to_owned(),
        (!findings.is_empty()).then(|| findings.join("\n")).into_iter().chain(unlisted).collect(),
    );
    Some(blocks.join("\n\n") + "\n\n<!-- groundcheck: ignore-end -->\n")
}

/// A JSON string is a YAML string too.
fn yaml(text: &str) -> String {
    json_line(&printable(text))
}

fn front_matter(report: &Report, details: &Details, audit: &Audit) -> String {
    let or_null = |text: Option<&str>| text.map_or("null".to_owned(), yaml);
    let inputs = audit.inputs.iter().map(|input| {
        format!("\n  - path: {}\n    sha256_at_creation: {}", yaml(&input.path), yaml(&input.sha256))
    });
    let lines = [
        format!("artifact_type: {}", if details.mode == Mode::Real { "TRACE" } else { "V-TRACE" }),
        "producer: groundcheck".to_owned(),
        format!("state: {}", if audit.finished { "finished" } else { "unfinished" }),
        format!(
            "inputs_consumed:{}",
            if audit.inputs.is_empty() { " []".to_owned() } else { inputs.collect() }
        ),
        format!("fingerprint: {}", yaml(&audit.fingerprint)),
        format!(
            "tier: {}",
            audit
                .tier
                .as_deref()
                .and_then(|tier| Some(tier.parse::<u8>().ok()?.to_string()))
                .unwrap_or(or_null(audit.tier.as_deref()))
        ),
        format!(
            "targets_failure_modes: [{}]",
            audit.failure_modes.iter().map(|mode| yaml(mode)).collect::<Vec<_>>().join(", ")
        ),
        format!("verification:\n  verdict: {}", report.verdict.name()),
        format!("  computed: {}", details.computed.map_or("null", TraceVerdict::name)),
        format!("  declared: {}", or_null(details.declared.as_deref())),
    ];
    format!("---\n{}\n---", lines.join("\n"))
}

fn requirements(details: &Details, audit: &Audit) -> Option<Table> {
    let paths = || details.paths.iter().zip(&audit.proofs);
    let by_id: HashMap<&str, _> = paths().map(|path| (&*path.0.id, path)).collect();
    let row = |requirement: String, id: &str| {
        let Some((state, proof)) = by_id.get(id) else {
            return [requirement, "none".to_owned(), String::new(), "uncovered".to_owned(), String::new()]
                .into();
        };
        let description = proof
            .description
            .as_deref()
            .map(|text| format!(" {}", quoted_up_to(text, 200)))
            .unwrap_or_default();
        let category = proof.category.as_deref().map(quoted).unwrap_or_default()
            + if proof.killer { " (killer)" } else { "" };
        vec![requirement, quoted(id) + &description, category, proof.status(state), proof.cited()]
    };
    let of_requirements = audit.requirements.iter().flat_map(|requirement| {
        let ids = requirement.paths.iter().map(|id| &**id).chain(requirement.paths.is_empty().then_some(""));
        ids.map(|id| row(quoted(&requirement.id), id))
    });
    let others = paths()
        .filter(|(_, proof)| proof.requirements.is_empty())
        .map(|(state, _)| row("none".to_owned(), &state.id));
    Table::of(
        &["Requirement", "Path", "Category", "Status", "Evidence"],
        of_requirements.chain(others).collect(),
    )
}

fn failure(failure: &Failure) -> Vec<String> {
    let text = |text: &str| prose(&text.replace('`', "'").replace('\n', " "));
    let facts = [
        failure.location.as_deref().map(|place| format!("- **Where:** {}", code(place))),
        failure.reason.as_deref().map(|reason| format!("- **Why:** {}", text(reason))),
        failure.fix.as_deref().map(|fix| format!("- **Proposed fix:** {}", text(fix))),
    ];
    let hop = |(index, hop): (usize, &Hop)| {
        let valid = hop.valid.map_or("", |valid| if valid { "yes" } else { "no" });
        vec![
            (index + 1).to_string(),
            quoted_path(&hop.location),
            quoted(&hop.expected),
            quoted(&hop.actual),
            valid.to_owned(),
        ]
    };
    let hops = Table::of(
        &["Hop", "Place", "Expected", "Actual", "Valid"],
        failure.propagation.iter().enumerate().map(hop).collect(),
    );
    let facts =
        Some(facts.into_iter().flatten().collect::<Vec<_>>().join("\n")).filter(|facts| !facts.is_empty());
    [facts, failure.snippet.as_deref().map(fenced), hops.as_ref().map(rows)].into_iter().flatten().collect()
}
