//! The `## Plan Verification` block, which can be appended to the plan that it is about.

use super::details::Details;
use crate::report::markdown::{code, finding_item, prose, rows};
use crate::report::{Outline, Report, Table};

const MAX_UNCHECKED_LISTED: usize = 30;

pub(crate) fn verification_block(report: &Report, outline: &Outline, name: Option<&str>) -> String {
    let details = Details::of(report).unwrap_or_default();
    // It quotes what is false, so the next check of the plan must pass over it.
    let mut blocks = vec!["## Plan Verification".to_owned(), "<!-- groundcheck: ignore-start -->".to_owned()];
    blocks.push(summary(report, outline, &details, name));
    if let Some(table) = Table::of(&["Kind", "Confirmed", "Refuted", "Unchecked"], details.by_kind()) {
        blocks.push(rows(&table));
    }
    let findings = outline.findings.iter().map(|&index| finding_item(&report.findings[index])).collect();
    for (heading, items) in [("### Findings", findings), ("### Not checked", unchecked_items(&details))] {
        if !items.is_empty() {
            blocks.push(format!("{heading}\n\n{}", items.join("\n")));
        }
    }
    blocks.extend(outline.notes.iter().map(|note| prose(note)));
    blocks.join("\n\n") + "\n\n<!-- groundcheck: ignore-end -->\n"
}

fn summary(report: &Report, outline: &Outline, details: &Details, name: Option<&str>) -> String {
    let of_input = name.map(|name| format!(" for {}", code(name))).unwrap_or_default();
    let mut summary =
        format!("- **Verdict{of_input}:** {}; {}", report.verdict.name(), prose(&outline.summary));
    summary += &format!("\n- **Depth:** {}", details.plan.depth.name());
    if !details.plan.reasons.is_empty() {
        summary += &format!(" ({})", prose(&details.plan.reasons.join("; ")));
    }
    if let Some(digest) = &details.fingerprint {
        summary += &format!("\n- **Fingerprint:** {}", code(digest));
    }
    summary
}

fn unchecked_items(details: &Details) -> Vec<String> {
    let listed = details.unchecked_lines().take(MAX_UNCHECKED_LISTED);
    let mut items: Vec<String> = listed.map(|line| format!("- {}", prose(&line))).collect();
    let more = details.unchecked - items.len() as u64;
    if more > 0 {
        items.push(format!("- and {more} more"));
    }
    items
}
