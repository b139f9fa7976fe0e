//! A run over many files as Markdown that is short enough for a pull request's comment.

use super::statistics::findings_to_show;
use super::summary::Summary;
use crate::report::markdown::{prose, rows};
use crate::report::{Report, Table};
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted, quoted_path};

const MAX_ROWS: usize = 20;

/// The verdict, the totals, and the first findings. If there are more, it adds how many each code has.
pub fn markdown_summary(reports: &[Report], summary: &Summary) -> String {
    let verdict = summary.verdict.map_or("nothing checked", |verdict| verdict.name());
    let mut blocks = vec![format!("## groundcheck: {verdict}"), format!("{}.", prose(&summary.found()))];
    let item = |(label, text): (&str, String)| match label {
        "" => format!("  - {}", prose(&text)),
        _ => format!("- **{label}:** {}", prose(&text)),
    };
    blocks.push(Vec::from_iter(summary.lines(false).into_iter().map(item)).join("\n"));

    let mut findings = Vec::new();
    for report in reports {
        findings.extend(findings_to_show(report).into_iter().map(|index| (report, &report.findings[index])));
    }
    findings.order_by_key(|(_, finding)| finding.severity);
    let mut body = Vec::new();
    for (report, finding) in findings.iter().take(MAX_ROWS) {
        let place = match &finding.location {
            Some(location) => format!("{}:{}", location.file, location.line),
            None => report.file.clone().unwrap_or_default(),
        };
        let severity = finding.severity.name().to_owned();
        body.push(vec![quoted_path(&place), severity, quoted(&finding.code), finding.message.clone()]);
    }
    blocks.extend(Table::of(&["place", "severity", "code", "finding"], body).as_ref().map(rows));
    if findings.len() > MAX_ROWS {
        let more = counted((findings.len() - MAX_ROWS) as u64, "more finding");
        blocks.push(format!("And {more}. All of them, by code:"));
        blocks.extend(summary.statistics().as_ref().map(rows));
    }
    blocks.join("\n\n")
}
