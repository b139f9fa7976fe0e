//! The example traces, as records that a test can change.

use groundcheck::trace::{AppendDetails, Measurements, Project, Trace};
use groundcheck::{File, Report, Source, Workspace};
use serde_json::Value;

pub(crate) const CODE: &str = include_str!("../../examples/trace/src/refund.py");
pub(crate) const PLAN: &str = include_str!("../../examples/trace/plan.md");
pub(crate) const HONEST: &str = include_str!("../../examples/trace/honest.jsonl");
pub(crate) const VIRTUAL: &str = include_str!("../../examples/trace/virtual.jsonl");

pub(crate) fn workspace(files: &[(&str, &str)]) -> Workspace {
    let mut workspace = Workspace::default();
    files.iter().for_each(|(path, text)| workspace.set(path, File::Content((*text).into())).unwrap());
    workspace
}

pub(crate) fn with_code(code: &str) -> Workspace {
    workspace(&[("src/refund.py", code), ("plan.md", PLAN)])
}

pub(crate) fn project(files: &Workspace) -> Project<'_> {
    Project { files, trace: None, root: Some("/home/a/shop") }
}

pub(crate) fn read(text: impl Into<Vec<u8>>) -> Trace {
    Trace::read(Source::new("trace.jsonl", text))
}

pub(crate) fn resume(text: impl Into<Vec<u8>>) -> Report {
    read(text).resume(project(&with_code(CODE)))
}

pub(crate) fn audit(text: &str) -> Report {
    read(text).audit(project(&with_code(CODE)), Measurements::default())
}

/// The trace with one more record.
pub(crate) fn appended(trace: &str, record: &Value, files: &Workspace) -> String {
    let report = read(trace).append(&Source::new("record", record.to_string()), project(files));
    trace.to_owned() + &AppendDetails::of(&report).unwrap().text.unwrap()
}

/// Lines of the example's code.
pub(crate) fn quote(first: usize, last: usize) -> String {
    CODE.lines().take(last).skip(first - 1).collect::<Vec<_>>().join("\n")
}

/// Each code once, with `?` after a warning and `~` after a note.
pub(crate) fn codes(report: &Report) -> String {
    let short = |finding: &groundcheck::Finding| {
        finding.code.trim_start_matches("TRACE_").to_owned() + ["", "?", "~"][finding.severity as usize]
    };
    // A [`modest`] footer brings this note with every pass.
    let telling = report.findings.iter().filter(|finding| finding.code != "TRACE_VERDICT_UNDERSTATED");
    let mut codes: Vec<String> = telling.map(short).collect();
    codes.dedup();
    codes.join(" ")
}

/// `id status action`, for each path.
pub(crate) fn states(report: &Report) -> Vec<String> {
    let state = |path: &Value| ["id", "status", "action"].map(|key| path[key].as_str().unwrap()).join(" ");
    report.details["paths"].as_array().unwrap().iter().map(state).collect()
}

#[derive(Clone)]
pub(crate) struct Records(pub Vec<Value>);

impl Records {
    pub(crate) fn of(trace: &str) -> Self {
        Self(trace.lines().map(|line| serde_json::from_str(&line[5..]).unwrap()).collect())
    }

    /// `what` is a type, and maybe a space and a path's id.
    fn position(&self, what: &str) -> usize {
        let (kind, id) = what.split_once(' ').unwrap_or((what, ""));
        self.0
            .iter()
            .position(|it| it["type"] == kind && (id.is_empty() || it["id"] == id || it["path_id"] == id))
            .expect(what)
    }

    /// Sets fields. Null takes one away.
    pub(crate) fn set(mut self, what: &str, fields: Value) -> Self {
        let at = self.position(what);
        let record = self.0[at].as_object_mut().unwrap();
        record.extend(fields.as_object().unwrap().clone());
        record.retain(|_, value| !value.is_null());
        self
    }

    pub(crate) fn without(mut self, what: &str) -> Self {
        self.0.remove(self.position(what));
        self
    }

    pub(crate) fn before(mut self, what: &str, record: Value) -> Self {
        self.0.insert(self.position(what), record);
        self
    }

    pub(crate) fn text(&self) -> String {
        self.0.iter().zip(1..).map(|(record, number)| format!("{number:04}:{record}\n")).collect()
    }

    /// Holds the audit against its verdict, the computed one and the codes, all on one line.
    #[track_caller]
    pub(crate) fn gives(&self, expected: &str) {
        assert_eq!(outcome(&audit(&self.text())), expected);
    }
}

pub(crate) fn outcome(report: &Report) -> String {
    format!(
        "{} {} {}",
        report.verdict.name(),
        report.details["computed"].as_str().unwrap_or("none"),
        codes(report)
    )
    .trim()
    .to_owned()
}

pub(crate) fn honest() -> Records {
    Records::of(HONEST)
}

/// With a footer that no finding can make overstated.
pub(crate) fn modest() -> Records {
    honest().set("FOOTER", serde_json::json!({ "status": "FAIL_FAST" }))
}
