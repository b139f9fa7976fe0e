//! What holds of every report, whatever the input.

use groundcheck::wording::is_unprintable;
use groundcheck::{Format, Report, Severity, Verdict, explain, format_report};

pub(crate) fn hold(report: &Report) {
    let has_error = report.count(Severity::Error) > 0;
    assert_eq!(has_error, matches!(report.verdict, Verdict::Fail | Verdict::Invalid), "{report:?}");
    assert!(report.verdict != Verdict::Pass || report.needs.is_empty(), "{report:?}");
    assert!(report.verdict == Verdict::Pass || !report.findings.is_empty(), "{report:?}");
    for finding in &report.findings {
        assert!(explain(&finding.code).is_some(), "{finding:?}");
        assert!(!finding.message.is_empty() && !finding.help.is_empty(), "{finding:?}");
        assert!(
            ![&finding.message, &finding.help].iter().any(|text| text.contains(is_unprintable)),
            "{finding:?}"
        );
        if let Some(at) = &finding.location {
            assert!(at.line > 0 && at.column > 0, "{finding:?}");
            assert!((at.line, at.column) <= (at.end_line, at.end_column), "{finding:?}");
        }
    }
    let json = format_report(report, Format::Json, None);
    let read: Report = serde_json::from_str(&json).expect("a report reads back");
    assert!(!format_report(&read, Format::Markdown, None).contains('\x1b'), "{report:?}");
    for format in [Format::Sarif, Format::Logicprobe, Format::Ecl] {
        if format.suits(read.kind) {
            let text = format_report(&read, format, None);
            serde_json::from_str::<serde::de::IgnoredAny>(&text).expect("the format is JSON");
        }
    }
}
