//! Tables as plans write them: their cells, their layouts, and which of them are machines.

use std::collections::BTreeSet;

use groundcheck::fsm::Target;
use groundcheck::{Report, Verdict};
use serde_json::{Value, json};

use crate::support::*;

/// A Markdown table. `rows` has `;;` between its lines, the first of which has the headings.
pub(crate) fn table(rows: &str) -> String {
    let mut lines = Vec::from_iter(rows.split(" ;; ").map(|row| format!("| {row} |\n")));
    lines.insert(1, "|---|---|\n".to_owned());
    lines.concat()
}

/// Each transition as `FROM event TO`, with `;` between them.
pub(crate) fn steps(text: &str) -> String {
    let model: Value = convert(text, Target::Json).parse().unwrap();
    let step = |step: &Value| {
        let parts = ["from", "event", "to"].map(|key| step[key].as_str().unwrap_or("-"));
        parts.join(" ") + if step.get("guard").is_some() { " ?" } else { "" }
    };
    Vec::from_iter(model["transitions"].as_array().unwrap().iter().map(step)).join("; ")
}

fn is_stuck(report: &Report) -> bool {
    codes(report).contains(&"S2_NO_TRANSITIONS")
}

/// Whether a table is read as a machine in a long document, under a heading.
fn is_read(heading: &str, rows: &str) -> bool {
    let prose = "Some words of a plan, which go on for a while.\n\n".repeat(30);
    let report = check_bytes(format!("# Plan\n\n{prose}## {heading}\n\n{}\n{prose}", table(rows)));
    report.verdict != Verdict::Invalid
}

#[test]
fn a_cell_may_say_that_its_state_is_an_end() {
    let with = |cell: &str| {
        table(&format!(
            "From | Valid transitions ;; Open | Filed, Gone ;; Gone | (terminal) ;; Filed | {cell}"
        ))
    };
    for cell in [
        "(none, this is final)",
        "_(none — terminal)_",
        "*(terminal state)*",
        "None (final)",
        "none, terminal",
        "— (terminal state, no further transitions)",
        "N/A - final state",
        "No transitions (terminal)",
        "(no further transitions)",
        "Terminal",
        "Terminal — kept for audits",
        "Final state",
        "[terminal]",
    ] {
        assert_eq!(steps(&with(cell)), "Open - Filed; Open - Gone", "{cell}");
        assert!(!is_stuck(&check_bytes(with(cell))), "{cell}");
    }
    for cell in ["-", "none", "(not final)", "— (non-terminal)", "(awaits final review)"] {
        assert!(is_stuck(&check_bytes(with(cell))), "{cell}");
    }
    let without_ends =
        |leaf: &str| check_bytes(table(&format!("State | Next ;; Open | {leaf} ;; {leaf} | none")));
    assert!(!is_stuck(&without_ends("Filed")));
    assert!(is_stuck(&without_ends("Parked")));
}

#[test]
fn no_line_between_rows_hides_those_after_it() {
    for between in [
        "<!-- error paths -->",
        "\n<!-- error\n| RUN | old | GONE |\npaths -->\n",
        "<!-- | RUN | old | GONE | -->",
        "Error paths:",
        "\n### Errors\n",
        "// errors",
        "| **Errors** | | |",
        "| *Errors* |",
        "| Error paths |",
        "| State | Event | Next State |",
        "|---|---|---|",
    ] {
        let text =
            table("State | Event | Next State ;; IDLE | go | RUN") + between + "\n| RUN | error | FAILED |\n";
        assert_eq!(steps(&text), "IDLE go RUN; RUN error FAILED", "{between}");
    }
    let grouped = table("State | Event | Next ;; **IDLE** | | ;; | go | RUN ;; **RUN** | | ;; | stop | IDLE");
    assert_eq!(steps(&grouped), "IDLE go RUN; RUN stop IDLE");
    let short = table("State | Event | Next ;; IDLE | go | IDLE") + "\n| IDLE | error |\n";
    assert!(only_finding(&check_bytes(short), "MODEL_INVALID").message.contains("this row has 2 cells"));
}

#[test]
fn tables_may_be_drawn_or_aligned() {
    let boxed = "┌───────┬───────┬──────┐\n│ State │ Event │ Next │\n├───────┼───────┼──────┤\n\
        │ Idle  │ go    │ Busy │\n│       │ nap   │ Idle │\n│ Busy  │ stop  │ Idle │\n└───────┴───────┴──────┘\n";
    let grid = "+-------+-------+------+\n| State | Event | Next |\n+=======+=======+======+\n| Idle  | go    | Busy |\n\
        +-------+-------+------+\n| Idle  | nap   | Idle |\n+-------+-------+------+\n| Busy  | stop  | Idle |\n+-------+-------+------+\n";
    let simple = "  =====  =====  ====\n  State  Event  Next\n  =====  =====  ====\n  Idle   go     Busy\n         nap    Idle\n  \
        Busy   stop   Idle\n  =====  =====  ====\n\nMore words.\n";
    let underlined = "State  Event  Next\n-----  -----  ----\nIdle   go     Busy\nIdle   nap    Idle\nBusy   stop   Idle\n";
    for text in [boxed, grid, simple, underlined, &format!("```\n{boxed}```\n")] {
        assert_eq!(steps(text), "Idle go Busy; Idle nap Idle; Busy stop Idle", "{text}");
    }
    let wrapped =
        grid.replace("| Busy  | stop  | Idle |", "| Busy  | stop  | Idle |\n|       | [n>1] |      |");
    assert!(only_finding(&check_bytes(wrapped), "MODEL_INVALID").message.contains("the row above"));
}

#[test]
fn a_matrix_has_a_cell_for_each_state_and_event() {
    let expected = "Idle start Busy; Busy next Done; Busy stop Idle";
    for rows in [
        "State \\ Event | start | next | stop ;; Idle | Busy | - | - ;; Busy | | Done | Idle ;; Done | — | — | —",
        "State | start | next | stop ;; **Idle** | → `Busy` | - | n/a ;; **Busy** | ❌ | Done / log | go to Idle",
        " | start | next | stop | Notes ;; Idle | Busy | - | - | at rest ;; Busy | - | Done | beep / Idle | at work",
    ] {
        assert_eq!(steps(&table(rows)), expected, "{rows}");
    }
    let turned = "Event / State | Idle | Busy ;; start | Busy | - ;; next | - | Done ;; stop | - | Idle";
    assert_eq!(steps(&table(turned)), expected);

    let counting =
        "State \\ Event | go | fail ;; A | B / n = 0 | ignore ;; B | stay | [n < 2] B / n++<br>[else] A";
    assert_eq!(steps(&table(counting)), "A go B; A fail A; B go B; B fail B ?; B fail A");
    let counted = check_bytes(table(counting) + "<!-- groundcheck: always n < 2 -->");
    assert!(codes(&counted).contains(&"S7_INVARIANT_VIOLATION"));
    assert!(is_stuck(&check_bytes(table("State \\ Event | go | stop ;; A | B | - ;; B | ignore | ignore"))));
    let prose =
        table("State \\ Event | go | stop ;; A | B | - ;; B | A, if it can be done | it depends on the day");
    assert!(codes(&check_bytes(prose)).contains(&"MODEL_INVALID"));
}

#[test]
fn a_matrix_has_a_cell_for_each_pair_of_states() {
    for rows in [
        "From \\ To | new | open | done ;; new | — | ✅ | ❌ ;; open | ✅ admin | — | ✅ ;; done | ❌ | ❌ | —",
        "From ↓ / To → | new | open | done ;; new | | X | ;; open | X | | X",
        "To \\ From | new | open | done ;; new | - | yes | no ;; open | yes | - | no ;; done | no | yes | -",
        " | → new | → open | → done ;; new | | ✓ | x ;; open | ✓ | | ✓",
    ] {
        let found = steps(&table(rows));
        assert_eq!(
            BTreeSet::from_iter(found.split("; ")),
            ["new - open", "open - new", "open - done"].into()
        );
        assert_eq!(check_bytes(table(rows)).verdict, Verdict::Pass, "{rows}");
    }
    let events = "From \\ To | new | open | done ;; new | - | take | - ;; open | drop | - | finish";
    assert_eq!(steps(&table(events)), "new take open; open drop new; open finish done");
}

#[test]
fn a_state_may_have_arguments_and_any_state_may_be_narrowed() {
    let arguments = table("From | Event | To ;; idle | go | busy(mode) ;; busy | stop | idle");
    assert_eq!(steps(&arguments), "idle go busy; busy stop idle");
    for any in ["non-terminal", "any active state", "Any (non-final)"] {
        let rows =
            format!("From | Event | To ;; a | ok | done ;; failed | retry | a ;; {any} | crash | failed");
        assert_eq!(steps(&table(&rows)), "a ok done; failed retry a; a crash failed; failed crash failed");
    }
}

#[test]
fn a_column_may_have_entry_or_exit_actions() {
    let verdict = |rows: &str| {
        check_bytes(table(rows) + "<!-- groundcheck: var n 0..1 = 0; always n == 0 || in(B) -->").verdict
    };
    assert_eq!(
        verdict("State | Event | Next | On entry ;; A | go | B | n = 1 ;; B | back | A | n = 0"),
        Verdict::Pass
    );
    assert_eq!(
        verdict("State | On entry | Event | Next ;; A | n = 1 | go | B ;; B | n = 0 | back | A"),
        Verdict::Fail
    );
    assert_eq!(
        verdict("State | Event | Next | Exit action ;; A | go | B | n = 1 ;; B | back | A | n = 0"),
        Verdict::Pass
    );
    let disagreeing =
        "State | Event | Next | On entry ;; A | go | B | n = 1 ;; A | run | B | - ;; B | back | A | -";
    assert_eq!(verdict(disagreeing), Verdict::Inconclusive);
}

#[test]
fn other_tables_of_a_document_are_no_machines() {
    for (heading, rows) in [
        (
            "Key links",
            "From | To | Via | Status ;; cart | checkout | import | WIRED ;; checkout | payment | HTTP | WIRED",
        ),
        ("State of the wiring", "From | To | Via ;; cart | checkout | import ;; checkout | payment | HTTP"),
        (
            "Gaps",
            "Area | Current State | Target State ;; Tests | none yet | a full suite ;; Docs | thin | a manual",
        ),
        ("Layers", "From \\ To | core | api ;; core | - | ✗ ;; api | ✓ | -"),
        ("State transitions", "From \\ To | sunny | raining ;; sunny | 0.9 | 0.1 ;; raining | 0.5 | 0.5"),
        ("Tests", "Starting State | Event | Result ;; Boot | ok | PASS ;; Menu | play | PASS"),
        ("New transitions", "State | Event | Next ;; running | pause | paused ;; paused | resume | waiting"),
        ("Transitions", "State | Event | Next ;; running | pause | paused"),
    ] {
        assert!(!is_read(heading, rows), "{rows}");
    }
    for (heading, rows) in [
        ("Order states", "From | To | Via ;; pending | paid | checkout ;; paid | shipped | dispatch"),
        ("Transitions", "From | To | Status ;; pending | paid | built ;; paid | shipped | planned"),
        ("Allowed transitions", "From \\ To | new | done ;; new | - | ✓ ;; done | ✓ | -"),
    ] {
        assert!(is_read(heading, rows), "{rows}");
    }
}

#[test]
fn a_state_may_be_named_like_what_a_cell_says() {
    for name in [
        "invalid", "Forbidden", "terminal", "final state", "non-terminal", "anything", "error 409", "nothing",
    ] {
        let model = json!({ "schemaVersion": 1, "init": "a", "states": [{ "id": "a" }, { "id": name }],
            "transitions": [{ "from": "a", "event": "go", "to": "a" }, { "from": "a", "event": "go", "to": name }, { "from": "a", "to": name }] });
        let normal = convert(&model.to_string(), Target::Json);
        assert_eq!(convert(&convert(&normal, Target::Table), Target::Json), normal, "{name}");
    }
}
