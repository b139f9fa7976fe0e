//! Systems of machines: how they are recognised, and how their runs are written.

use groundcheck::api::Run;
use groundcheck::{Format, Kind, ProjectFiles, Report, Source, Verdict, detect, format_report};
use serde_json::{Value, json};

use crate::support::*;

/// `Door` can refuse for ever, and then `Guest` never gets in. Its names are markup in Markdown and in SARIF.
const VISIT: &str = r#"{ "schemaVersion": 2,
  "variables": [{ "name": "mood", "kind": "enum", "values": ["CALM", "CROSS"], "init": "CALM" }],
  "channels": [{ "name": "bell", "capacity": 0 }],
  "machines": [
    { "name": "Guest", "init": "Away", "states": [{ "id": "Away" }, { "id": "Waiting" }, { "id": "In", "terminal": true }],
      "transitions": [{ "from": "Away", "to": "Waiting", "updates": ["bell!", "mood = CROSS"] },
                      { "from": "Waiting", "to": "In", "event": "enter" }] },
    { "name": "Door", "init": "Shut", "states": [{ "id": "Shut" }, { "id": "[a|b]" }],
      "transitions": [{ "from": "Shut", "to": "[a|b]", "receive": "bell?" },
                      { "from": "[a|b]", "to": "[a|b]", "event": "`no`" }] }],
  "invariants": [{ "id": "served", "kind": "leads-to", "from": "Guest.Waiting", "to": "Guest.In" }] }"#;

fn visit() -> Report {
    let request = json!({ "verb": "checkModel", "input": { "text": VISIT }, "options": { "only": ["A9"] } });
    ask(request, ProjectFiles::none())
}

#[test]
fn a_story_has_the_steps_of_the_path_and_of_the_loop() {
    let finding = &visit().findings[0];
    let (story, cycle) = (finding.story().unwrap(), finding.cycle_story().unwrap());
    assert_eq!(json!(story), finding.evidence["steps"]);
    assert_eq!(json!(cycle), finding.evidence["loopSteps"]);
    assert_eq!((story.len(), cycle.len()), (1, 1));
}

#[test]
fn markdown_has_a_row_for_each_machine_that_moves() {
    let markdown = format_report(&visit(), Format::Markdown, None);
    let tables = "\
| Step | Machine | Move | Messages | Changes |
| --: | --- | --- | --- | --- |
| 1 | `Guest` | `Away` → `Waiting` | `bell!` | `mood = CROSS` |
|  | `Door` | `Shut` → `[a\\|b]` |  |  |

Then, for ever:

| Step | Machine | Move | Event |
| --: | --- | --- | --- |
| 1 | `Door` | stays in `[a\\|b]` | `\\u{60}no\\u{60}` |
";
    assert!(markdown.contains(tables), "{markdown}");
}

#[test]
fn a_sarif_flow_has_the_loop_too() {
    let log: Value = format_report(&visit(), Format::Sarif, None).parse().unwrap();
    let flow =
        log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(flow.iter().map(|step| &step["location"]["message"]["text"])),
        [
            r"1. Guest: Away → Waiting & Door: Shut → \[a|b\] on bell!; mood = CROSS",
            r"2. (for ever) Door: stays in \[a|b\] on `no`"
        ]
    );
}

#[test]
fn a_system_in_a_document_is_checked_and_its_run_fits_one_line() {
    let document = format!("# Plan\n\nA guest rings.\n\n```json\n{VISIT}\n```\n");
    let request = json!({ "verb": "check", "input": { "text": document } });
    let report = ask(request, ProjectFiles::in_snapshot(&workspace(&[])));
    assert_eq!((report.kind, report.verdict), (Kind::Claims, Verdict::Fail));
    let markdown = format_report(&report, Format::Markdown, None);
    let run = r"Shortest run: `Guest & Door: bell!`. Then, for ever: `Door: \u{60}no\u{60}`.";
    assert!(markdown.contains(run), "{markdown}");
}

#[test]
fn a_system_is_told_from_other_lists_of_machines() {
    let kind = |text: &str| detect(&Source::new("a.json", text));
    assert_eq!(kind(VISIT), Kind::Fsm);
    assert_eq!(kind(&VISIT[..VISIT.len() - 9]), Kind::Fsm);
    assert_eq!(kind(&format!("```json\n{VISIT}\n```")), Kind::Fsm);
    assert_eq!(
        kind(r#"{ "schemaVersion": 2, "machines": [{ "name": "web", "init": "systemd" }] }"#),
        Kind::Unknown
    );
}

#[test]
fn an_answer_has_the_source_of_each_composed_model() {
    let model = |name| json!({ "name": name, "text": "stateDiagram\n[*] --> A\nA --> B : go" });
    let request = json!({ "verb": "checkModel", "input": model("a.mmd"), "compose": [model("b.mmd")] });
    let answer = Run::from_json(&request.to_string(), ProjectFiles::none()).finish();
    assert_eq!(Vec::from_iter(answer.sources().iter().map(|source| source.name())), ["a.mmd", "b.mmd"]);
}
