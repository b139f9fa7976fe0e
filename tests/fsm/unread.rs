//! What looks like a machine, or like a rule for one, is never passed over in silence.

use groundcheck::{Report, Severity, Source, Verdict, Workspace, check_document};

use crate::support::*;

const DRAWING: &str = "## State machine

```
┌──────┐  start  ┌─────────┐
│ Idle │ ──────► │ Running │
└──────┘         └─────────┘
```
";
const DIAGRAM: &str = "```mermaid\nstateDiagram-v2\n[*] --> Open\nOpen --> Shipped : ship\nOpen --> Open : pay\nShipped --> [*]\n```\n";

fn checked(document: &str) -> Report {
    check_document(
        &Source::new("plan.md", format!("# Plan\n\n{document}")),
        Some(&Workspace::default()),
        None,
    )
}

#[test]
fn a_drawing_is_listed_as_unchecked() {
    let report = checked(DRAWING);
    assert_eq!(report.verdict, Verdict::Pass);
    assert_eq!(only_finding(&report, "MODEL_NOT_READ").severity, Severity::Info);
    let claim = &report.details["claims"][0];
    assert_eq!([&claim["kind"], &claim["status"]], ["machine", "unchecked"]);
    assert!(only_finding(&check_bytes(DRAWING), "MODEL_INVALID").message.contains("drawing"));
}

#[test]
fn other_drawings_and_ignored_ones_get_no_finding() {
    for document in [
        DRAWING.replace("State machine", "Architecture"),
        DRAWING.replacen("```", "<!-- groundcheck: ignore -->\n```", 1),
    ] {
        assert_eq!(checked(&document).count_of("MODEL_NOT_READ"), 0, "{document}");
    }
}

#[test]
fn a_declared_drawing_rules_out_pass_and_keeps_its_declaration() {
    let report = checked(&format!("{DIAGRAM}\n{DRAWING}\nA rule.\n\n<!-- groundcheck: never Running -->\n"));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(only_finding(&report, "MODEL_NOT_READ").severity, Severity::Warning);
    assert_eq!(report.count_of("MODEL_INVALID"), 0);
}

#[test]
fn a_declaration_beside_a_machine_is_read_in_any_comment() {
    for comment in [
        "%% groundcheck: RULE",
        "// groundcheck: RULE",
        "<!--\nRules:\ngroundcheck: RULE\n-->",
        "<!--\ngroundcheck: init Open\ngroundcheck: RULE\n-->",
    ] {
        let report = checked(&format!("{DIAGRAM}{}\n", comment.replace("RULE", "before pay -> Shipped")));
        assert_eq!(report.count_of("S7_INVARIANT_VIOLATION"), 1, "{comment}");
        assert_eq!(report.count_of("MODEL_NOT_READ"), 0, "{comment}");
    }
}

#[test]
fn a_stray_declaration_rules_out_pass() {
    for document in [
        "<!-- groundcheck: never Shipped -->".to_owned(),
        format!("{DIAGRAM}groundcheck: never Shipped"),
        format!("{DIAGRAM}- groundcheck: never Shipped"),
        format!("{DIAGRAM}<!-- groundchek: never Shipped -->"),
        format!("{DIAGRAM}[//]: # (groundcheck: never Shipped)"),
        format!("{DIAGRAM}```sh\n# groundcheck: never Shipped\n```"),
    ] {
        let report = checked(&document);
        assert_eq!(
            (report.verdict, report.count_of("MODEL_NOT_READ")),
            (Verdict::Inconclusive, 1),
            "{document}"
        );
    }
    assert_eq!(check_bytes(format!("{DIAGRAM}groundcheck: never Shipped")).verdict, Verdict::Inconclusive);
}

#[test]
fn a_declaration_that_is_only_shown_is_not_stray() {
    for document in [
        "Write `<!-- groundcheck: never Shipped -->` beside it.",
        "```markdown\n<!-- groundcheck: never Shipped -->\n```",
        "groundcheck: a checker of facts",
    ] {
        assert_eq!(checked(document).verdict, Verdict::Pass, "{document}");
    }
}

#[test]
fn a_damaged_model_rules_out_pass() {
    let model = r#"{ "schemaVersion": 1, "init": "A", "states": [{ "id": "A" }], "transitions": [] }"#;
    for (right, wrong) in [("transitions", "transition"), ("states", "nodes"), ("{ \"schema", "\"schema")] {
        let report = checked(&format!("```json\n{}\n```\n", model.replace(right, wrong)));
        assert_eq!(report.verdict, Verdict::Inconclusive, "{wrong}");
    }
    assert_eq!(
        checked("```json\n{ \"schemaVersion\": 1, \"init\": true, \"state\": 2 }\n```\n").verdict,
        Verdict::Pass
    );
}

#[test]
fn a_machine_in_other_code_is_listed_as_unchecked() {
    let code = "```python\nALLOWED_TRANSITIONS = {\n  'open': ['paid'],\n}\n```\n";
    assert_eq!(checked(&format!("## State machine\n\n{code}")).count_of("MODEL_NOT_READ"), 1);
    assert_eq!(checked(&format!("## Styles\n\n{code}")).count_of("MODEL_NOT_READ"), 0);
}
