//! A small project, and what a document about it comes to.

use groundcheck::claims::{Details, Status};
use groundcheck::{File, Report, Severity, Source, Workspace};

const DB: &str = "import { lock } from './lock';

export const MAX_RETRIES = 3;
export const TIMEOUT_MS = 5_000; // five seconds
export const DRIVER = 'sqlite';
export const PAGE = 4 * 1024;

/** Opens it. */
export function open(path: string, mode = 'r'): Db {
  const guard = lock(path);
  const text = `
left`;
  if (!guard) {
    throw new Error('locked');
  }
  // The caller closes it.
  return new Db(path, mode);
}



export function close(db: Db): void {
  db.flush();
}
";

const COLOR: &str = "pub enum Color {
    Red = 1,
    Green = 2,
}

pub enum Shade { Teal, Pale }

impl Color {
    pub fn mix(&self, other: Color) -> Color {
        other
    }
}
";

const JOBS: &str = "LIMIT = 10\nNAMES = {\n    LIMIT: 'limit' }\nclass Queue:\n    def push(self, job, delay=0):\n        pass\n";

pub(crate) fn workspace<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Workspace {
    let mut workspace = Workspace::default();
    for (path, text) in files {
        workspace
            .set(path, if path.ends_with('/') { File::Outside } else { File::Content(text.into()) })
            .unwrap();
    }
    workspace
}

pub(crate) fn project_with(more: &[(&str, &str)]) -> Workspace {
    let guide = "line\n".repeat(100);
    let files = [
        ("src/db.ts", DB),
        ("src/color.rs", COLOR),
        ("src/jobs/__init__.py", ""),
        ("src/jobs/queue.py", JOBS),
        ("server/src/routes/quiz.ts", "export const quiz = 1;\n"),
        ("web/routes/quiz.ts", "\n\n\nexport const view = 1;\n"),
        ("docs/guide.md", &guide),
        ("docs/My Notes.md", ""),
        ("tests/a.test.ts", ""),
        ("tests/b.test.ts", ""),
        ("tests/data/c.json", ""),
        ("plugin/skills/deploy/SKILL.md", &guide),
        ("plugin/skills/review-code/SKILL.md", ""),
        (".claude/commands/scan.md", ""),
        (".claude/agents/scout.md", ""),
        (".gitignore", "*.local.ts\n/src/gen/\n!keep.local.ts\n"),
        ("third/engine/", ""),
    ];
    workspace(files.into_iter().chain(more.iter().copied()))
}

pub(crate) fn check_in(files: &Workspace, text: &str) -> Report {
    groundcheck::check_document(&Source::new("docs/plan.md", text), Some(files), None)
}

pub(crate) fn check(text: &str) -> Report {
    check_in(&project_with(&[]), text)
}

pub(crate) fn codes(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Info)
        .map(|finding| &*finding.code)
        .collect()
}

#[track_caller]
fn assert_all(texts: &[&str], holds: impl Fn(&Report) -> bool) {
    let wrong = texts.iter().map(|text| (text, check(text))).filter(|(_, report)| !holds(report));
    let wrong: Vec<String> = wrong
        .map(|(text, report)| format!("{text}\n    {:?} {}", codes(&report), report.details["claims"]))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each has one finding, of this code.
#[track_caller]
pub(crate) fn assert_false(code: &str, texts: &[&str]) {
    assert_all(texts, |report| codes(report) == [code]);
}

/// Each has no finding, and a confirmed claim of this kind.
#[track_caller]
pub(crate) fn assert_true(kind: &str, texts: &[&str]) {
    let confirms = |report: &Report| {
        Details::of(report)
            .unwrap()
            .claims
            .iter()
            .any(|claim| (claim.kind.name(), claim.status) == (kind, Status::Confirmed))
    };
    assert_all(texts, |report| codes(report).is_empty() && confirms(report));
}

#[track_caller]
pub(crate) fn assert_quiet(texts: &[&str]) {
    assert_all(texts, |report| codes(report).is_empty());
}

/// What a document at a path comes to: its findings as "error CODE" or "warning CODE", and how much it confirms.
pub(crate) fn outcome_at(files: &Workspace, path: &str, text: &str) -> (String, u64) {
    let report = groundcheck::check_document(&Source::new(path, text), Some(files), None);
    let findings = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let findings: Vec<String> = findings.map(|it| format!("{} {}", it.severity.name(), it.code)).collect();
    (findings.join(", "), Details::of(&report).unwrap().confirmed)
}

/// Each text, as `docs/plan.md` of the small project, has just these findings.
#[track_caller]
pub(crate) fn assert_findings(expected: &str, texts: &[&str]) {
    let files = project_with(&[]);
    let wrong = texts.iter().map(|text| (text, outcome_at(&files, "docs/plan.md", text).0));
    let wrong: Vec<_> = wrong.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// None of the texts has a claim that is confirmed.
#[track_caller]
pub(crate) fn assert_unconfirmed(texts: &[&str]) {
    assert_all(texts, |report| report.details["confirmed"] == 0);
}
