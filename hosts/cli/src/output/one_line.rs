//! The formats that have one line for each finding. `name` is the input's, for a finding that has no location.

use groundcheck::wording::printable;
use groundcheck::{Finding, Severity};

use crate::human::Human;

/// `FILE:LINE:COLUMN: SEVERITY[CODE]: MESSAGE`, which editors and `grep` know.
pub(super) fn concise(findings: &[&Finding], name: &str, human: &Human) -> String {
    let line = |finding: &&Finding| {
        let place = match &finding.location {
            Some(at) => format!("{}:{}:{}", at.file, at.line, at.column),
            None => format!("{name}:1:1"),
        };
        format!("{}: {}: {}", printable(&place), human.label(finding), printable(&finding.message))
    };
    Vec::from_iter(findings.iter().map(line)).join("\n")
}

/// Workflow commands, which GitHub Actions shows on a pull request's lines.
pub(super) fn github(findings: &[&Finding], name: &str) -> String {
    Vec::from_iter(findings.iter().map(|finding| annotation(finding, name))).join("\n")
}

fn annotation(finding: &Finding, name: &str) -> String {
    let level = if finding.severity == Severity::Info { "notice" } else { finding.severity.name() };
    let (file, line) = finding.location.as_ref().map_or((name, 1), |at| (&at.file, at.line));
    let mut properties = format!("title=groundcheck ({}),file={},line={line}", finding.code, property(file));
    if let Some(at) = &finding.location {
        properties += &format!(",endLine={}", at.end_line);
        // GitHub drops an annotation that has columns and spans lines.
        if at.end_line == at.line {
            properties += &format!(",col={},endColumn={}", at.column, at.end_column);
        }
    }
    // The log shows only the message, so that has the place too.
    format!(
        "::{level} {properties}::{}",
        data(&format!("{file}:{line}: {}. {}", finding.message, finding.help))
    )
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
