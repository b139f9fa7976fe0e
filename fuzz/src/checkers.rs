//! Each checker of the core, with every parser that leads to it.

use groundcheck::api::{Run, RunState};
use groundcheck::record::{Conversation, ConversationReader};
use groundcheck::repro::{Ending, Session};
use groundcheck::trace::{AppendDetails, Measurements, Project, RepairDetails, TestRun, Trace};
use groundcheck::{
    File, ProjectFiles, Source, Time, Verdict, Workspace, check_document, claims, detect, envelope, fsm,
    record, repro, trace,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::parts;
use crate::promises::hold;

pub(crate) const NOW: &str = "2026-12-01T10:00:00Z";

fn options<T: DeserializeOwned>(given: Value) -> T {
    serde_json::from_value(given).expect("these are its options")
}

fn given(name: &str, content: &[u8]) -> Option<Source> {
    (!content.is_empty()).then(|| Source::new(name, content))
}

fn workspace(files: &[(&str, &[u8])]) -> Workspace {
    let mut workspace = Workspace::default();
    for (path, content) in files.iter().filter(|(_, content)| !content.is_empty()) {
        workspace.set(path, File::Content(content.to_vec())).expect("there are few paths");
    }
    workspace
}

/// Any verb, in a project whose files depend on git's.
pub(crate) fn request(data: &[u8]) {
    let [request, ignore_rules, index] = parts(data);
    let files = workspace(&[
        (".gitignore", ignore_rules),
        (".git/index", index),
        ("plan.md", include_bytes!("../../examples/claims/plan.md")),
        ("src/pool.ts", include_bytes!("../../examples/claims/src/pool.ts")),
    ]);
    let mut run = Run::from_json(&String::from_utf8_lossy(request), ProjectFiles::in_snapshot(&files));
    // A request may ask for a long search, which is no fault.
    for _ in 0..20 {
        if let RunState::Done(answer) = run.step() {
            return hold(&answer.report);
        }
    }
}

pub(crate) fn model(data: &[u8]) {
    let [model, before] = parts(data);
    let mut options = fsm::Options::default();
    (options.max_states, options.before) = (Some(300), given("before", before).map(Into::into));
    hold(&fsm::check(Source::new("model", model), options));
}

pub(crate) fn notation(data: &[u8]) {
    let source = Source::new("machine", data);
    detect(&source);
    for target in
        [fsm::Target::Json, fsm::Target::Table, fsm::Target::Mermaid, fsm::Target::Promela, fsm::Target::Tla]
    {
        let report = fsm::convert(&source, &fsm::ConvertOptions::new(target));
        hold(&report);
        if target == fsm::Target::Json && report.verdict == Verdict::Invalid {
            return;
        }
    }
    model(data);
}

/// A table of transitions, one of forbidden steps and the words beside them, in a document about states.
pub(crate) fn table(data: &[u8]) {
    let [transitions, forbidden, prose] = parts(data);
    let titles: [&[u8]; 3] = [b"## State machine\n\n", b"\n\n### Invalid transitions\n\n", b"\n\n"];
    notation(&[titles[0], transitions, titles[1], forbidden, titles[2], prose].concat());
}

/// A guard, an update, a receive, a condition and a bound, in a system that has something of every kind to name.
pub(crate) fn expression(data: &[u8]) {
    let given = |text: &[u8], otherwise: &str| {
        if text.is_empty() { otherwise.to_owned() } else { String::from_utf8_lossy(text).into_owned() }
    };
    let [guard, update, receive, condition, bound] = parts(data);
    let condition = given(condition, "true");
    let system = json!({
        "schemaVersion": 2,
        "constants": { "N": 2 },
        "variables": [
            { "name": "n", "kind": "integer", "min": -2, "max": given(bound, "3"), "init": 0 },
            { "name": "free", "kind": "integer", "init": 0 },
            { "name": "level", "kind": "integer", "min": 0, "max": 3, "input": true },
            { "name": "seen", "kind": "boolean", "length": "N", "init": false },
            { "name": "kind", "kind": "enum", "values": ["SYN", "ACK"], "init": "SYN" },
        ],
        "channels": [
            { "name": "c", "capacity": 2, "min": 0, "max": 1, "lossy": true, "unordered": true },
            { "name": "hand", "capacity": 0, "values": ["ACK", "FIN"] },
        ],
        "machines": [{
            "name": "P", "copies": "N", "init": "A", "states": [{ "id": "A" }, { "id": "B" }],
            "variables": [{ "name": "x", "kind": "integer", "min": 0, "max": 2, "init": "self" }],
            "transitions": [
                { "from": "A", "event": "go", "to": "B", "guard": given(guard, "true"), "updates": [given(update, "c!0")] },
                { "from": "A", "event": "go", "to": "A", "guard": "n < x", "updates": ["hand!FIN", "n++"] },
                { "from": "B", "to": "A", "receive": given(receive, "c?x") },
            ],
        }],
        "invariants": [{ "kind": "always", "holds": condition }, { "kind": "leads-to", "from": "P.B", "to": condition }],
        "fair": [{ "machine": "P", "strong": true }, { "channel": "c" }],
    });
    notation(system.to_string().as_bytes());
}

pub(crate) fn envelope(data: &[u8]) {
    let [sidecar, contract, payload] = parts(data);
    let files = workspace(&[("findings.md", payload), ("contracts/edge.yaml", contract)]);
    let inputs = envelope::Inputs { files: &files, payload: None, hmac_key: Some(b"key") };
    let chosen = options(json!({ "now": NOW, "root": "", "contracts": "contracts" }));
    hold(&envelope::verify(
        &Source::new("a.envelope.json", sidecar),
        inputs,
        &chosen,
        &mut Default::default(),
    ));
    let parent = String::from_utf8_lossy(sidecar);
    let reply = json!({ "now": NOW, "file": "reply.md", "parent": parent, "performative": "INFORM", "objective": "a" });
    hold(&envelope::seal(payload, &options(reply), None, [7; 10]));
}

pub(crate) fn repro(data: &[u8]) {
    hold(&repro::check(&Source::new("reproduction.md", data)));
    let (output, now) = (String::from_utf8_lossy(data), Time::parse(NOW).expect("it is a time"));
    let mut session = Session::new(vec!["test".to_owned()], "/work".to_owned(), None, "read-only", now)
        .expect("these are valid");
    let written = loop {
        session.add(Ending::Exited(1), &output);
        if let Some(written) = session.record(1) {
            break written;
        }
    };
    let report = repro::check(&Source::new("written", &*written));
    assert_eq!(report.verdict, Verdict::Pass, "{written}\n{report:?}");
}

pub(crate) fn record(data: &[u8]) {
    let [log, units, context, store] = parts(data);
    let conversation = Conversation::read("log", log, Default::default());
    let mut reader = ConversationReader::new("log", Default::default());
    log.chunks(61).for_each(|piece| reader.push(piece));
    let (context, store) = (given("context", context), given("store", store));
    let files = workspace(&[("src/a.ts", b"const open = 1;\n")]);
    let inputs = record::Inputs {
        conversation: &conversation,
        context: context.as_ref(),
        store: store.as_ref(),
        files: Some(&files),
        commits: &[],
    };
    let units = Source::new("record", units);
    let (report, saved) = record::save(&units, inputs, &options(json!({ "now": NOW })));
    hold(&report);
    record::redacted(&units, &report);
    let saved = saved.map(|text| Source::new("store", text));
    let found = record::search("a", saved.as_ref().or(store.as_ref()), Some(&files), &Default::default());
    hold(&found);
    assert!(saved.is_none() || found.verdict != Verdict::Invalid, "a save damaged the store: {found:?}");
    let listed = record::messages(conversation, store.as_ref(), None);
    hold(&listed);
    assert_eq!(listed.verdict, record::messages(reader.finish(), store.as_ref(), None).verdict);
}

pub(crate) fn claims(data: &[u8]) {
    let [document, code, settings, ignored] = parts(data);
    let files = workspace(&[
        ("src/pool.ts", code),
        ("src/lib.rs", code),
        ("app/pool.py", code),
        ("cmd/main.go", code),
        ("skills/ship/SKILL.md", code),
        ("groundcheck.json", settings),
        (".gitignore", ignored),
    ]);
    hold(&check_document(&Source::new("docs/plan.md", document), Some(&files), None));
    hold(&claims::list_files(&files, &Default::default()));
}

/// One text as a file of each language. Every definition must lie in the file, and end no earlier than its name.
pub(crate) fn outline(data: &[u8]) {
    const PATHS: [&str; 15] = [
        "a.ts", "a.tsx", "a.js", "a.py", "a.rs", "a.go", "a.java", "a.kt", "a.cs", "a.h", "a.cpp", "a.rb",
        "a.php", "a.swift", "a.sh",
    ];
    let files = workspace(&PATHS.map(|path| (path, data)));
    let fields = json!({ "fields": ["lineCount", "exportedSymbols", "definitions"] });
    let report = claims::list_files(&files, &options(fields));
    hold(&report);
    let details: claims::RegistryDetails = options(json!(report.details));
    for file in details.files {
        for definition in file.definitions.iter().flatten() {
            let is_in_order = 1 <= definition.line && definition.line <= definition.end_line;
            assert!(
                is_in_order && Some(definition.end_line) <= file.line_count,
                "{}: {definition:?}",
                file.path
            );
        }
    }
}

pub(crate) fn trace(data: &[u8]) {
    let [lines, code, next, lcov, mutants] = parts(data);
    let files =
        workspace(&[("src/refund.py", code), ("plan.md", include_bytes!("../../examples/trace/plan.md"))]);
    let project = Project { files: &files, trace: None, root: Some("/work") };
    let (lcov, mutants) = (given("lcov", lcov), given("mutants", mutants));
    let trace = Trace::read(Source::new("trace", lines));
    hold(&trace.resume(project));
    hold(&trace.audit(project, Measurements { lcov: lcov.as_ref(), mutation_report: mutants.as_ref() }));
    let (appended, repaired) = (trace.append(&Source::new("record", next), project), trace.repair());
    hold(&appended);
    hold(&repaired);
    if let Some(text) = RepairDetails::of(&repaired).and_then(|details| details.text) {
        let again = Trace::read(Source::new("repaired", &*text)).repair();
        assert!(text.is_empty() || again.details["text"] == text, "a second repair changed it: {again:?}");
    }
    assert!(AppendDetails::of(&appended).is_some());
}

pub(crate) fn paths(data: &[u8]) {
    let [first, second] = parts(data);
    hold(&trace::plan_paths(&Source::new("graph", first), &Default::default()));
    let tests = [(first, false), (second, true)]
        .map(|(lcov, passed)| TestRun { lcov: Source::new("lcov", lcov), passed });
    hold(&trace::rank_lines(&tests, &Default::default()));
}
