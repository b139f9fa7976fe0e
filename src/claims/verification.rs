//! The `## Plan Verification` block, which can be appended to the plan that it is about.

use super::details::Details;
use crate::report::markdown::{code, finding_item, prose, rows};
use crate::report::{Outline, Report, Table};

const MAX_UNCHECKED_LISTED: usize = 30;

pub(crate) fn verification_block(report: &Report, outline: &Outline, name: Option<&str>) -> String {
    let details = Details::of(report).unwrap_or_default();
    let of_input = name.map(|name| format!(" for {}", code(name))).unwrap_or_default();
    let reasons = Some(details.plan.reasons.join("; "))
        .filter(|reasons| !reasons.is_empty())
        .map(|reasons| format!(" ({})", prose(&reasons)));
    let facts = [
        Some(format!("- **Verdict{of_input}:** {}; {}", report.verdict.name(), prose(&outline.summary))),
        Some(format!("- **Depth:** {}{}", details.plan.depth.name(), reasons.unwrap_or_default())),
        details.fingerprint.as_ref().map(|digest| format!("- **Fingerprint:** {}", code(digest))),
    ];
    // It quotes what is false, so the next check of the plan must pass over it.
    let mut blocks = vec!["## Plan Verification".to_owned(), "<!-- groundcheck: ignore-start -->".to_owned()];
    blocks.push(facts.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    blocks.extend(
        Table::of(&["Kind", "Confirmed", "Refuted", "Unchecked"], details.by_kind()).as_ref().map(rows),
    );
    let findings = outline.findings.iter().map(|&index| finding_item(&report.findings[index]));
    let more = outline
        .detail
        .len()
        .checked_sub(MAX_UNCHECKED_LISTED)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more"));
    let unchecked = outline
        .detail
        .iter()
        .take(MAX_UNCHECKED_LISTED)
        .chain(&more)
        .map(|line| format!("- {}", prose(line)));
    for (heading, items) in
        [("### Findings", findings.collect::<Vec<_>>()), ("### Not checked", unchecked.collect())]
    {
        blocks.extend((!items.is_empty()).then(|| format!("{heading}\n\n{}", items.join("\n"))));
    }
    blocks.extend(outline.notes.iter().map(|note| prose(note)));
    blocks.join("\n\n") + "\n\n<!-- groundcheck: ignore-end -->\n"
}
