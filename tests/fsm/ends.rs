//! Ends that a sketch does not declare, and loops that are no traps.

use groundcheck::fsm::Target;
use groundcheck::{Report, Severity};
use serde_json::json;

use crate::support::*;

/// `arrows` has `;` between the lines. The machine starts in its first state.
fn diagram(arrows: &str) -> String {
    let first = arrows.split(' ').next().unwrap();
    format!("```mermaid\nstateDiagram-v2\n[*] --> {first}\n{}\n```\n", arrows.replace("; ", "\n"))
}

fn dead_ends(report: &Report) -> Vec<&str> {
    assert!(!codes(report).contains(&"MODEL_INVALID"), "{:?}", report.findings);
    let found = report.findings.iter().filter(|finding| finding.code == "S2_NO_TRANSITIONS");
    found.map(|finding| finding.evidence["state"].as_str().unwrap()).collect()
}

fn severities(text: &str, code: &str) -> Vec<Severity> {
    let report = check_bytes(text);
    report.findings.iter().filter(|finding| finding.code == code).map(|finding| finding.severity).collect()
}

#[test]
fn leaves_with_the_usual_names_end_a_sketch_that_completes() {
    for (leaves, dead) in [
        ("Completed Cancelled Failed", ""),
        ("done PAYMENT_FAILED timedOut dead_letter NotFound404 rolled_back", ""),
        ("ORDER_DELIVERED CompletedWithErrors cancelled_by_user", ""),
        ("archived", ""),
        ("expired revoked", ""),
        ("已完成 已取消", ""),
        ("Done parked Stuck Orphaned on_hold Suspended", "parked Stuck Orphaned on_hold Suspended"),
        ("Done refund_pending ready_for_review not_done", "refund_pending ready_for_review not_done"),
        ("Done ErrorHandling Unresolved Incomplete", "ErrorHandling Unresolved Incomplete"),
        ("FAILED", "FAILED"),
        ("Failed Cancelled", "Failed Cancelled"),
    ] {
        let arrows = Vec::from_iter(leaves.split(' ').map(|leaf| format!("Work --> {leaf}")));
        assert_eq!(dead_ends(&check_bytes(diagram(&arrows.join("; ")))).join(" "), dead);
    }
    let reopened = diagram("Work --> Done; Done --> Work; Work --> Cancelled; Work --> Failed");
    assert_eq!(dead_ends(&check_bytes(reopened)), ["Failed"]);
}

#[test]
fn names_decide_nothing_beside_a_declared_end() {
    for declared in ["Done --> [*]", "%% groundcheck: terminal Done"] {
        let report = check_bytes(diagram(&format!("Work --> Done; Work --> Cancelled; {declared}")));
        assert_eq!(dead_ends(&report), ["Cancelled"]);
    }
    for declared in ["terminal -", "sketch false"] {
        let report = check_bytes(diagram(&format!("Work --> Done; %% groundcheck: {declared}")));
        assert_eq!(dead_ends(&report), ["Done"]);
    }
    let xstate = "createMachine({ initial: 'a', states: { a: { on: { GO: 'done' } }, done: {} } })";
    assert_eq!(dead_ends(&check_bytes(xstate)), ["done"]);
}

const TWO_LEAVES: &str = "Work --> in_vault : store; Work --> Parked : park";

#[test]
fn the_text_beside_a_sketch_names_its_ends() {
    for text in [
        "Terminal states: `in_vault`, `Parked`",
        "**Final states** (no way back): In Vault and PARKED.",
        "The end states are `IN_VAULT` (kept for a year), Shredded and `parked`.",
        "Once in a terminal state (`in_vault` or `Parked`), it stays.",
        "`in_vault` and `Parked` are both final.",
        "In-vault is terminal, and the Parked state is a final state.",
        "There are no transitions out of `in_vault` or `Parked`.",
        "`in_vault` and `Parked` have no outgoing transitions.",
        "- **in_vault**: kept for good (terminal)\n- **Parked** — Left alone. Terminal state.",
        "### Terminal states\n\n- `in_vault`: kept\n- `Parked`: left alone",
        "Terminal:\n1. in_vault\n2. Parked",
        "### States\n\n#### in_vault\n\nThis is a terminal state.\n\n#### Parked\n\n- Terminal: yes\n\n### Diagram",
        "| State | Terminal? |\n|---|---|\n| Work | No |\n| `in_vault` | Yes |\n| Parked | ✅ |",
        "| State | Meaning |\n|---|---|\n| in_vault | Kept; final |\n| Parked | Terminal, after Work |",
    ] {
        let sketch = diagram(TWO_LEAVES);
        for document in [format!("## Box\n\n{sketch}\n{text}\n"), format!("## Box\n\n{text}\n\n{sketch}")] {
            let report = check_bytes(document.clone());
            assert_eq!(dead_ends(&report), [""; 0], "{document}");
            assert!(codes(&report).contains(&"MODEL_INFERRED"));
        }
    }
    let notes = "in_vault : kept (terminal); note right of Parked; Final state; end note";
    assert_eq!(dead_ends(&check_bytes(diagram(&format!("{TWO_LEAVES}; {notes}")))), [""; 0]);
}

#[test]
fn the_note_is_at_the_sentence() {
    let report = check_bytes(diagram("Work --> Parked") + "\n`Parked` is terminal.\n");
    let note = only_finding(&report, "MODEL_INFERRED");
    assert_eq!(json!(note)["location"]["line"], 7);
}

#[test]
fn other_sentences_leave_a_dead_end_an_error() {
    for text in [
        "`Parked` is not terminal.",
        "`Parked` isn't final, and is non-terminal.",
        "Neither `Work` nor `Parked` is terminal.",
        "Is `Parked` terminal? We must decide whether `Parked` is final.",
        "Non-terminal states: Work, Parked",
        "Terminal states: in_vault. Parked waits for a person.",
        "Terminal states: in_vault, but not Parked",
        "Terminal states:\n- in_vault\n\nWaiting states:\n- Parked",
        "Work leads to Parked, and in_vault is final.",
        "There is no transition from `Parked` to `in_vault`.",
        "There is no way out of `Parked`.",
        "Bug: Parked has no outgoing transitions.",
        "- **Parked**: waits for the final review, and then goes to a terminal state",
        "- **Parked**: shown in the terminal (not final)",
        "### Parked\n\n- Terminal: no",
        "| State | Terminal |\n|---|---|\n| Parked | No |",
        "## Car\n\n`Parked` is terminal.",
    ] {
        let report = check_bytes(format!("## Box\n\n{}\n{text}\n", diagram(TWO_LEAVES)));
        assert!(dead_ends(&report).contains(&"Parked"), "{text}");
    }
}

#[test]
fn each_machine_has_its_own_text() {
    let sketch = diagram("Work --> Parked");
    for document in [
        format!("## Car\n\n{sketch}\nParked is terminal.\n\n## Job\n\n{sketch}"),
        format!("## Car\n\n{sketch}\n## Job\n\nParked is terminal.\n\n{sketch}"),
        format!("{sketch}\nParked is terminal.\n\nA job is like it:\n\n{sketch}"),
    ] {
        assert_eq!(dead_ends(&check_bytes(document.clone())), ["Parked"], "{document}");
    }
}

#[test]
fn only_a_list_of_all_ends_rules_out_the_usual_names() {
    let sketch = diagram("Work --> Done; Work --> Expired; Work --> Failed");
    assert_eq!(dead_ends(&check_bytes(format!("{sketch}Done is terminal."))), [""; 0]);
    assert_eq!(dead_ends(&check_bytes(format!("{sketch}Terminal states: Done, Expired"))), ["Failed"]);
}

#[test]
fn a_loop_is_a_trap_only_if_it_is_not_meant() {
    use Severity::{Error, Warning};
    for (arrows, text, expected) in [
        ("Boot --> Load; Load --> Menu; Menu --> Play; Play --> Menu", "", &[][..]),
        ("Boot --> Run; Run --> Run : tick", "", &[]),
        ("Idle --> Retry; Retry --> Wait; Wait --> Retry", "", &[Warning]),
        ("Idle --> Busy; Busy --> Idle; Busy --> A; A --> B; B --> A", "", &[Warning]),
        ("Boot --> A; A --> B; B --> A; Boot --> C; C --> D; D --> C", "", &[Warning, Warning]),
        ("Boot --> Bricked; Boot --> Menu; Menu --> Play; Play --> Menu", "Bricked is terminal.", &[]),
        ("Idle --> Busy; Busy --> Idle", "Busy is terminal.", &[]),
        ("Work --> Done; Work --> A; A --> B; B --> A", "", &[Error]),
        ("Work --> Done; Work --> A; A --> B; B --> A", "Done is terminal.", &[Error]),
        ("Draft --> Deleted; Draft --> Published; Published --> Hidden; Hidden --> Published", "", &[]),
        ("Draft --> [*]; Draft --> Closed; Closed --> Archived; Archived --> Closed", "", &[Warning]),
        ("New --> Paid; Paid --> Paid : again; New --> Failed; Failed --> Failed : again", "", &[]),
        ("New --> Paid; New --> Failed; Failed --> Failed : retry", "", &[Error]),
    ] {
        assert_eq!(severities(&(diagram(arrows) + text), "S3_CLOSED_SCC"), expected, "{arrows}");
    }
}

#[test]
fn arrows_may_share_a_label_in_words() {
    for (label, expected) in [
        ("the reviewer decides", Severity::Warning),
        ("admin", Severity::Warning),
        ("reply", Severity::Error),
    ] {
        let sketch = diagram(&format!("Open --> Approved : {label}; Open --> Rejected : {label}"));
        assert_eq!(severities(&sketch, "S4_AMBIGUOUS_DEFAULT"), [expected]);
    }
}

#[test]
fn a_conversion_neither_loses_nor_gains_an_end() {
    let inferred =
        diagram("Boot --> Bricked; Boot --> Menu; Menu --> Play; Play --> Menu") + "Bricked is final.";
    let without_end = machine(&["Work finish Done"], json!({ "sketch": true })).to_string();
    let system = json!({ "schemaVersion": 2, "sketch": true, "machines": [{ "name": "Job", "init": "Work",
        "states": [{ "id": "Work" }, { "id": "Done" }], "transitions": [{ "from": "Work", "to": "Done" }] }] });
    for model in [inferred, without_end, system.to_string()] {
        let normal = convert(&model, Target::Json);
        for target in [Target::Table, Target::Mermaid] {
            assert_eq!(convert(&convert(&model, target), Target::Json), normal);
        }
    }
}

#[test]
fn a_list_of_arrows_with_no_known_end_may_stop_somewhere() {
    use Severity::{Error, Warning};
    for (leaves, expected) in [
        (&["notarised"][..], &[Warning][..]),
        (&["notarised", "failed"], &[Warning, Warning]),
        (&["failed"], &[Error]),
        (&["notarised", "parked"], &[Error, Warning]),
        (&["notarised", "done"], &[Error]),
    ] {
        let arrows = String::from_iter(leaves.iter().map(|leaf| format!("signing → {leaf}\n")));
        let text = format!("## State transitions\n\n```\ndraft → signing\nsigning → draft\n{arrows}```\n");
        assert_eq!(severities(&text, "S2_NO_TRANSITIONS"), expected, "{leaves:?}");
    }
}
