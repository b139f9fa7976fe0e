//! Claims about environment variables, flags, routes, tables and columns.

mod database;
mod environment;
mod flags;
mod routes;

use groundcheck::claims::{Details, Status};
use groundcheck::{Report, Severity, Source};

use crate::support::workspace;

const KINDS: &[&str] = &["environment", "flag", "route", "table", "column"];

/// The files of a project, each with its text.
#[derive(Clone, Copy)]
struct Project<'a>(&'a [(&'a str, &'a str)]);

impl Project<'_> {
    fn check_at(self, path: &str, text: &str) -> Report {
        groundcheck::check_document(&Source::new(path, text), Some(&workspace(self.0.iter().copied())), None)
    }

    /// The severity of each finding, and "confirmed" if one of these names is.
    fn outcome_at(self, path: &str, text: &str) -> String {
        let report = self.check_at(path, text);
        let findings = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
        let mut outcome: Vec<&str> = findings.map(|finding| finding.severity.name()).collect();
        let claims = Details::of(&report).unwrap().claims;
        if claims.iter().any(|claim| KINDS.contains(&claim.kind.name()) && claim.status == Status::Confirmed)
        {
            outcome.push("confirmed");
        }
        outcome.join(", ")
    }

    #[track_caller]
    fn assert_each(self, expected: &str, texts: &[&str]) -> Self {
        let outcomes = texts.iter().map(|text| (text, self.outcome_at("notes.md", text)));
        let wrong: Vec<_> = outcomes.filter(|(_, outcome)| outcome != expected).collect();
        assert!(wrong.is_empty(), "expected {expected:?} in {:?}: {wrong:#?}", self.0[0].0);
        self
    }

    #[track_caller]
    fn confirms(self, texts: &[&str]) -> Self {
        self.assert_each("confirmed", texts)
    }

    #[track_caller]
    fn warns_of(self, texts: &[&str]) -> Self {
        self.assert_each("warning", texts)
    }

    #[track_caller]
    fn leaves_open(self, texts: &[&str]) -> Self {
        self.assert_each("", texts)
    }
}

/// The same text in a document that is too long to be taken at its word.
fn long(text: &str) -> String {
    format!("{text}\n\n# More\n\n{}", "Nothing here is a claim of any kind.\n\n".repeat(60))
}

const MAILER: Project = Project(&[(
    "app/mailer.py",
    "import os\nPORT = os.environ['MAILER_PORT']\nHOST = os.environ['MAILER_HOST']\n",
)]);

#[test]
fn a_warning_has_its_code_and_a_near_name() {
    let report = MAILER.check_at("notes.md", "The `MAILER_PROT` environment variable sets the port.");
    let finding = &report.findings[0];
    assert_eq!(finding.code, "ENVIRONMENT_VARIABLE_NOT_FOUND");
    assert_eq!(finding.evidence["near"][0], "MAILER_PORT");
}

#[test]
fn what_is_planned_or_gone_is_no_fault() {
    MAILER.leaves_open(&[
        "Add a `MAILER_TIMEOUT` environment variable.",
        "Add a `MAILER_TIMEOUT` env var.\n\nThe `MAILER_TIMEOUT` env var is in seconds.",
        "- [ ] The `MAILER_TIMEOUT` env var is in seconds",
        "There is no `MAILER_TIMEOUT` environment variable.",
        "Remove the `MAILER_TIMEOUT` environment variable.",
    ]);
    assert_eq!(MAILER.outcome_at("CHANGELOG.md", "The `MAILER_TIMEOUT` env var is in seconds."), "");
}

#[test]
fn a_long_document_needs_something_that_ties_the_name_to_the_project() {
    MAILER
        .warns_of(&[&long("The `MAILER_TIMEOUT` environment variable is in seconds.")])
        .leaves_open(&[&long("The `ACME_TIMEOUT` environment variable is in seconds.")])
        .assert_each(
            "warning, confirmed",
            &[&long("# Environment variables\n\n- `MAILER_PORT`\n- `MAILER_HOST`\n- `ACME_TIMEOUT`")],
        )
        .leaves_open(&[&long("# Environment variables\n\n- `MAILER_ONE`\n- `MAILER_TWO`\n- `MAILER_SIX`")]);
}

#[test]
fn a_cited_line_and_a_value_are_still_checked() {
    let text = format!("{}TIMEOUT = 30\nPORT = env('MAILER_PORT')\n", "pass\n".repeat(40));
    Project(&[("app/mailer.py", &text)]).assert_each(
        "error",
        &["The `MAILER_PORT` variable (`app/mailer.py:3`) is read once.", "The env var `TIMEOUT` is 60."],
    );
}

#[test]
fn cut_and_unusual_text_is_read_without_a_panic() {
    let source = "é('--é', \"/é\") app.get('/é/:é', é) CREATE TABLE é (é, \\é '); create_table :é\n @é(é";
    let text = "The `--ab` flag, `GET /é/a`, the `ab` table, the `AB_CD` env var.\n\n```\né --ab é\\\n```";
    for path in ["a.ts", "a.py", "a.sql", "routes.rb", "a.go", "a.rs", "a.sh", "a.prisma", "A.java"] {
        for (end, _) in source.char_indices() {
            assert!(!Project(&[(path, &source[..end])]).outcome_at("notes.md", text).contains("error"));
        }
    }
}
