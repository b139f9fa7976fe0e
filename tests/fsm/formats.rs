//! The ways to write a report.

use groundcheck::{Format, Report, format_report, outline};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::*;

fn as_json(report: &Report, format: Format) -> Value {
    format_report(report, format, None).parse().unwrap()
}

fn trap() -> Report {
    check_bytes(include_str!("../../examples/fsm/poll-trap.json"))
}

#[test]
fn json_reads_back_to_the_same_report() {
    let text = format_report(&trap(), Format::Json, None);
    assert_eq!(serde_json::from_str::<Report>(&text).unwrap(), trap());
}

#[test]
fn markdown() {
    insta::assert_snapshot!(format_report(&trap(), Format::Markdown, Some("poll.json")));
}

#[test]
fn names_stay_text_in_markdown() {
    let name = "<img/src=x>|`a`*b*[c](d)\n#e\u{1b}";
    let lines = [format!("{name} {name} {name}2 / {name} += 1"), format!("{name}2 x {name}2")];
    let report = check(&machine(&[&lines[0], &lines[1]], json!({ "variables": [unbounded(name)] })));
    let markdown = format_report(&report, Format::Markdown, Some(name));
    assert!(markdown.contains("<img") && !markdown.contains('\u{1b}'));
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        let is_markup = matches!(
            event,
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis)
        );
        assert!(!is_markup && !matches!(&event, Event::Text(text) if text.contains("img")), "{event:?}");
    }
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let run = &as_json(&trap(), Format::Sarif)["runs"][0];
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for result in run["results"].as_array().unwrap() {
        assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
        assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "model.json");
    }
    assert_eq!(
        (&run["results"][0]["level"], &run["results"][0]["ruleId"]),
        (&json!("error"), &json!("S3_CLOSED_SCC"))
    );
    let of_invalid = &as_json(&check_bytes(""), Format::Sarif)["runs"][0]["invocations"][0];
    assert_eq!(of_invalid["executionSuccessful"], true);
    assert_eq!(of_invalid["toolExecutionNotifications"][0]["level"], "warning");
}

#[test]
fn logicprobe_has_each_finding_under_its_check() {
    let output = as_json(&trap(), Format::Logicprobe);
    assert_eq!(output["ok"], true);
    assert_eq!(
        output["summary"],
        json!({ "states": 4, "transitions": 4, "errors": 1, "warnings": 15, "checksRun": 14, "truncated": false })
    );
    let liveness = &output["checks"][2];
    assert_eq!(
        [&liveness["id"], &liveness["status"], &liveness["findings"][0]["code"]],
        ["S3", "fail", "S3_CLOSED_SCC"]
    );
    assert_eq!(liveness["findings"][0]["path"][0]["event"], "submit");
}

#[test]
fn logicprobe_has_a_verdict_and_a_hash_without_notes() {
    let plain = machine(&["A go B!"], json!({}));
    let mut noted = plain.clone();
    noted["states"][0]["_why"] = json!("it starts here");
    let [of_plain, of_noted] = [&plain, &noted].map(check);
    assert_ne!(details(&of_plain).model_hash, details(&of_noted).model_hash);
    assert_eq!(as_json(&of_noted, Format::Logicprobe)["modelHash"], json!(details(&of_plain).model_hash));

    let warned = check(&machine(&["A go B", "B stop C!"], json!({})));
    let reports =
        [of_plain, warned, trap(), check_bytes("[]"), check_with(&plain, json!({ "maxStates": 1 }))];
    let verdicts = reports.map(|report| as_json(&report, Format::Logicprobe)["verdict"].clone());
    assert_eq!(verdicts, ["pass", "pass_with_findings", "fail", "fail", "inconclusive"]);
}

#[test]
fn logicprobe_shows_an_invalid_model_and_a_cut_search() {
    let invalid = as_json(&check_bytes("[]"), Format::Logicprobe);
    assert_eq!(
        [&invalid["ok"], &invalid["modelHash"], &invalid["checks"][0]["id"]],
        [&json!(false), &json!(""), &json!("MODEL")]
    );
    let cut = as_json(
        &check_with(&machine(&["A go B!"], json!({})), json!({ "maxStates": 1 })),
        Format::Logicprobe,
    );
    assert_eq!(
        [&cut["summary"]["truncated"], &cut["checks"][1]["status"]],
        [&json!(true), &json!("inconclusive")]
    );
}

#[test]
fn the_outline_shows_repeats_once_and_folds_what_is_routine() {
    let mut model = machine(
        &["A go B", "B stop C!"],
        json!({ "invariants": [{ "kind": "never-states", "states": ["B"] }] }),
    );
    let shown = |report: &Report| {
        Vec::from_iter(outline(report).findings.into_iter().map(|index| report.findings[index].code.clone()))
    };
    let report = check(&model);
    assert_eq!(shown(&report), ["S7_INVARIANT_VIOLATION"]);
    let texts: Vec<_> = outline(&report).routine[0].lines.iter().map(|line| line.text.clone()).collect();
    assert_eq!(texts, ["`A` has no transition for `stop`", "`B` has no transition for `go`"]);

    model["independentEvents"] = json!(["go", "stop"]);
    assert_eq!(
        shown(&check_with(&model, json!({ "skip": ["S7"] }))),
        ["A3_ORDER_DEPENDENT", "A7_SHORTEST_COUNTEREXAMPLE"]
    );
}
