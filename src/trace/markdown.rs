//! The trace report: an audit as a Markdown document with front matter.

use std::collections::HashMap;

use super::details::{Audit, Coverage, Details, Failure, Hop, Mode, TraceVerdict};
use super::outline::{evidence_cell, outline, status_cell};
use crate::report::markdown::{code, fenced, finding_item, prose, rows};
use crate::report::{Report, Table, Verdict, json_line};
use crate::util::wording::{printable, quoted, quoted_path, quoted_up_to};

/// None if the report is not that of an audit, or is `invalid`.
pub(crate) fn trace_report(report: &Report) -> Option<String> {
    if report.verdict == Verdict::Invalid {
        return None;
    }
    let details = Details::of(report)?;
    let audit = details.audit.as_ref()?;
    let task = audit.task.as_deref().map(|task| format!(": {}", code(task))).unwrap_or_default();
    let mut blocks = vec![
        front_matter(report, &details, audit),
        format!("# Trace report{task}"),
        // The report quotes false citations, so a check of this document must look only at its front matter.
        "<!-- groundcheck: ignore-start -->".to_owned(),
        format!("**Verdict:** {}; {}.", report.verdict.name(), prose(&outline(report).summary)),
    ];
    if let Some(table) = requirements_table(&details, audit) {
        push_section(&mut blocks, "Requirements", vec![rows(&table)]);
    }
    let origin = if audit.coverage.measured { "measured" } else { "as declared" };
    push_section(&mut blocks, &format!("Coverage, {origin}"), coverage_blocks(&audit.coverage));
    for (state, proof) in details.paths.iter().zip(&audit.proofs) {
        if let Some(failure) = &proof.failure {
            push_section(&mut blocks, &format!("Failure of {}", code(&state.id)), failure_blocks(failure));
        }
    }
    push_section(&mut blocks, "Findings", finding_blocks(report));
    Some(blocks.join("\n\n") + "\n\n<!-- groundcheck: ignore-end -->\n")
}

/// A section with an empty body is left out.
fn push_section(blocks: &mut Vec<String>, heading: &str, body: Vec<String>) {
    if !body.is_empty() {
        blocks.push(format!("## {heading}"));
        blocks.extend(body);
    }
}

/// The items of a list as one block, or no block if there are none.
fn list_block(items: Vec<String>) -> Vec<String> {
    if items.is_empty() { Vec::new() } else { vec![items.join("\n")] }
}

fn coverage_blocks(coverage: &Coverage) -> Vec<String> {
    let figures = [
        ("Statements", coverage.statement),
        ("Branches", coverage.branch),
        ("Mutants killed", coverage.mutation),
    ];
    let mut items = Vec::new();
    for (name, fraction) in figures {
        if let Some(fraction) = fraction {
            items.push(format!("- {name}: {:.1}%", 100.0 * fraction));
        }
    }
    list_block(items)
}

fn finding_blocks(report: &Report) -> Vec<String> {
    let mut blocks = list_block(report.findings.iter().map(finding_item).collect());
    for (name, count) in &report.omitted {
        blocks.push(format!("{count} more of {} are not listed.", code(name)));
    }
    blocks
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
    let tier = match audit.tier.as_deref().map(str::parse::<u8>) {
        Some(Ok(number)) => number.to_string(),
        _ => or_null(audit.tier.as_deref()),
    };
    let lines = [
        format!("artifact_type: {}", if details.mode == Mode::Real { "TRACE" } else { "V-TRACE" }),
        "producer: groundcheck".to_owned(),
        format!("state: {}", if audit.finished { "finished" } else { "unfinished" }),
        format!(
            "inputs_consumed:{}",
            if audit.inputs.is_empty() { " []".to_owned() } else { inputs.collect() }
        ),
        format!("fingerprint: {}", yaml(&audit.fingerprint)),
        format!("tier: {tier}"),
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

/// A row for each path of each requirement, and then for each path that has no requirement.
fn requirements_table(details: &Details, audit: &Audit) -> Option<Table> {
    let paths = || details.paths.iter().zip(&audit.proofs);
    let by_id: HashMap<&str, _> = paths().map(|path| (&*path.0.id, path)).collect();
    let row = |requirement: String, id: &str| {
        let Some((state, proof)) = by_id.get(id) else { return uncovered_row(requirement) };
        let description = proof
            .description
            .as_deref()
            .map(|text| format!(" {}", quoted_up_to(text, 200)))
            .unwrap_or_default();
        let category = proof.category.as_deref().map(quoted).unwrap_or_default()
            + if proof.killer { " (killer)" } else { "" };
        vec![
            requirement,
            quoted(id) + &description,
            category,
            status_cell(state, proof),
            evidence_cell(proof),
        ]
    };
    let mut all = Vec::new();
    for requirement in &audit.requirements {
        if requirement.paths.is_empty() {
            all.push(uncovered_row(quoted(&requirement.id)));
        }
        for id in &requirement.paths {
            all.push(row(quoted(&requirement.id), id));
        }
    }
    for (state, proof) in paths() {
        if proof.requirements.is_empty() {
            all.push(row("none".to_owned(), &state.id));
        }
    }
    Table::of(&["Requirement", "Path", "Category", "Status", "Evidence"], all)
}

fn uncovered_row(requirement: String) -> Vec<String> {
    vec![requirement, "none".to_owned(), String::new(), "uncovered".to_owned(), String::new()]
}

fn failure_blocks(failure: &Failure) -> Vec<String> {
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
    let mut blocks = list_block(facts.into_iter().flatten().collect());
    if let Some(snippet) = &failure.snippet {
        blocks.push(fenced(snippet));
    }
    if let Some(hops) = &hops {
        blocks.push(rows(hops));
    }
    blocks
}
