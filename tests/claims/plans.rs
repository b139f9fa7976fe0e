//! Depth, the fingerprint, and the block for a plan.

use groundcheck::{Format, format_report};

use crate::support::*;

#[test]
fn depth() {
    let diagram = |arrows: &str| format!("```mermaid\nstateDiagram-v2\n[*] --> A\n{arrows}\n```");
    for (text, depth) in [
        ("Fix a typo in `db.ts`.", "LIGHTWEIGHT"),
        (&diagram("A --> B: go"), "LIGHTWEIGHT"),
        ("| From | To |\n|---|---|\n| a | b |\n| c | d |", "LIGHTWEIGHT"),
        ("Edit `db.ts` and `color.rs`.", "STANDARD"),
        ("Add `drain(force)`.", "STANDARD"),
        ("No behaviour change.", "STANDARD"),
        ("It never blocks.", "ESCALATED"),
        ("All paths close it.", "ESCALATED"),
        ("Retry after a pause.", "ESCALATED"),
        ("Call `lock()` and then `unlock()`.", "ESCALATED"),
        ("Add a state to the machine.", "ESCALATED"),
        (&diagram("A --> B\nB --> C"), "ESCALATED"),
        (&diagram("A --> B: go [ready]"), "ESCALATED"),
        (&diagram("A --> B\nB --> A\nA --> A\nB --> B"), "ESCALATED"),
        ("| State | Event | Next |\n|---|---|---|\n| a | x | b |\n| b | y | c |", "ESCALATED"),
        (&format!("```json\n{}```", include_str!("../../examples/fsm/upload.json")), "ESCALATED"),
    ] {
        assert_eq!(check(text).details["plan"]["depth"], depth, "{text}");
    }
    let claims = &check(&format!("It never blocks.\n\n{}", diagram("A --> B"))).details["claims"];
    assert_eq!(
        [0, 1].map(|index| [&claims[index]["kind"], &claims[index]["status"]]),
        [["absolute", "unchecked"], ["machine", "refuted"]]
    );
}

#[test]
fn the_fingerprint_follows_the_document_and_the_cited_lines_alone() {
    let fingerprint =
        |text, code| check_in(&workspace([("a.rs", code)]), text).details["fingerprint"].clone();
    // The SHA-256 of "`a.rs:2`b\n".
    assert_eq!(
        fingerprint("`a.rs:2`", "a\nb\n"),
        "b5cc77b67750c899edf9b0677cf34e6387eea1b7e9aedcb5d500673831e0be0e"
    );
    assert_eq!(fingerprint("`a.rs:2`", "a\nb\n"), fingerprint("`a.rs:2`", "x\r\nb\r\ny"));
    assert_ne!(fingerprint("`a.rs:2`", "a\nb\n"), fingerprint("`a.rs:2`", "a\nc\n"));
}

#[test]
fn the_block_can_be_appended_to_its_plan() {
    let plan = "`close` (`db.ts:5`) never fails. See `src/db.ts` and `src/<b>|.ts`.\n\nCreate `src/a.ts`, like `src/dbs.ts`.\n";
    let block = format_report(&check(plan), Format::Markdown, Some("plan.md"));
    insta::assert_snapshot!(block);
    let again = check(&format!("{plan}\n{block}"));
    assert_eq!(
        (&again.findings, &again.details["claims"]),
        (&check(plan).findings, &check(plan).details["claims"])
    );
}
