//! An issue that an agent wrote from memory, about a project with names of its own.

use groundcheck::{Report, Verdict};

use crate::support::*;

const SETTINGS: &str = r#"{ "names": [{ "pattern": "acme_[a-z-]+", "path": "plugin/skills/{name}" }] }"#;

const ISSUE: &str = "# Trim the planning skills

There are 6 skills in `plugin/skills/`, and three of them overlap:

- `acme_plan` (~180 lines) repeats half of `acme_design-review`.
- acme_ship-it has its own checklist.
- The `acme_scan` skill runs before both.
";

fn check_issue(text: &str, settings: &str) -> Report {
    let skills = ["plan", "build", "test", "review", "ship", "debug", "docs", "triage"]
        .map(|name| format!("plugin/skills/acme_{name}/SKILL.md"));
    let long = "line\n".repeat(292);
    let files = skills
        .iter()
        .map(|path| (&**path, &*long))
        .chain([("plugin/commands/acme_scan.md", ""), ("groundcheck.json", settings)]);
    check_in(&workspace(files), text)
}

#[test]
fn each_false_statement_has_one_finding_and_the_corrected_text_has_none() {
    let report = check_issue(ISSUE, SETTINGS);
    let lines = report
        .findings
        .iter()
        .map(|it| format!("{} {}: {}. {}", it.location.as_ref().unwrap().line, it.code, it.message, it.help));
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
    let corrections = [
        ("6", "8"),
        ("180", "290"),
        ("design-review", "review"),
        ("ship-it", "ship"),
        ("` skill", "` command"),
    ];
    let report = check_issue(
        &corrections.iter().fold(ISSUE.to_owned(), |text, (from, to)| text.replace(from, to)),
        SETTINGS,
    );
    assert_eq!(
        (report.verdict, &report.details["confirmed"], report.findings),
        (Verdict::Pass, &5.into(), vec![])
    );
}

#[test]
fn settings_ignore_paths_and_change_severities() {
    let text = "`plugin/a.md` and `plugin/commands/acme_scan.md:9`";
    let outcome = |settings| {
        check_issue(text, settings)
            .findings
            .iter()
            .map(|it| format!("{} {}", it.severity.name(), it.code))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(outcome("{}"), "error PATH_NOT_FOUND, error LINE_OUT_OF_RANGE");
    assert_eq!(outcome(r#"{ "version": 1, "ignore": ["plugin/*.md"] }"#), "error LINE_OUT_OF_RANGE");
    assert_eq!(
        outcome(r#"{ "severity": { "PATH_NOT_FOUND": "warning", "LINE_OUT_OF_RANGE": "off" } }"#),
        "warning PATH_NOT_FOUND, info CLAIMS_NONE_CHECKED"
    );
    for settings in [
        "{",
        r#"{ "version": 3 }"#,
        r#"{ "ignores": [] }"#,
        r#"{ "severity": { "PATH": "off" } }"#,
        r#"{ "names": [{ "pattern": "a)(", "path": "{name}" }] }"#,
    ] {
        assert_eq!(outcome(settings), "error SETTINGS_INVALID", "{settings}");
    }
}
