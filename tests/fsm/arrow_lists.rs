//! Arrow lists: what each way of writing one means, and what is no machine.

use groundcheck::fsm::Target;
use groundcheck::{Severity, Verdict};
use serde_json::Value;

use crate::support::*;

fn fenced(list: &str) -> String {
    format!("## State transitions\n\n```\n{list}\n```\n")
}

fn prose(list: &str) -> String {
    format!("## State transitions\n\n{list}\n")
}

/// Each transition as `from>to` or `from>to:event`, in the order of the alphabet.
fn steps(document: &str) -> String {
    let model: Value = serde_json::from_str(&convert(document, Target::Json)).unwrap();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let step =
        |step: &Value| format!("{}>{}:{}", text(&step["from"]), text(&step["to"]), text(&step["event"]));
    let all = model["transitions"].as_array().unwrap().iter().map(step);
    let mut all = Vec::from_iter(all.map(|step| step.trim_end_matches(':').to_owned()));
    all.sort();
    all.join(" ")
}

fn errors(document: &str) -> Vec<String> {
    let findings = check_bytes(document).findings.into_iter();
    findings.filter(|finding| finding.severity == Severity::Error).map(|finding| finding.message).collect()
}

#[test]
fn every_kind_of_arrow_is_a_step() {
    for arrow in ["→", "->", "-->", "=>", "──►", "──▶", "⟶", "➡️", "—>", "────→"]
    {
        assert_eq!(
            steps(&fenced(&format!("open {arrow} paid{arrow}closed"))),
            "open>paid paid>closed",
            "{arrow}"
        );
    }
    for arrow in ["↔", "<->", "⇄", "←→"] {
        assert_eq!(
            steps(&fenced(&format!("active {arrow} paused"))),
            "active>paused paused>active",
            "{arrow}"
        );
    }
    assert_eq!(steps(&fenced("open → failed → paid ← open")), "failed>paid open>failed open>paid");
}

#[test]
fn a_label_may_stand_in_many_places() {
    for line in [
        "open → paid (pay)",
        "open → paid: pay",
        "open → paid — pay",
        "open → paid   # pay",
        "open → paid on pay",
        "open --pay--> paid",
        "open --[pay]--> paid",
        "open ─(pay)→ paid",
        "open -->|pay| paid",
        "open → [pay] → paid",
        "open → (pay) paid",
        "open (pay) → paid",
        "pay: open → paid",
    ] {
        assert_eq!(steps(&fenced(&format!("{line}\npaid → closed"))), "open>paid:pay paid>closed", "{line}");
    }
    for line in [
        "- `open` → `paid`: pay",
        "1. **open → paid** (pay)",
        "* `open -> paid`（pay）",
        "| open → paid | pay |",
    ] {
        assert_eq!(steps(&prose(&format!("{line}\n- paid → closed"))), "open>paid:pay paid>closed", "{line}");
    }
}

#[test]
fn a_label_has_guards_and_updates() {
    let list = "sending → sending : timeout [tries < 2] / tries++\nsending → done : timeout [tries > 2]";
    assert_eq!(check_bytes(fenced(list)).count_of("S2_GUARDED_DEADLOCK"), 1);
    let rules = "<!-- groundcheck: var n 0..9; always n < 2; terminal done -->";
    let verdict = |step: &str| check_bytes(fenced(&format!("open → done\n{step}")) + rules).verdict;
    for step in [
        "open --fail--> open [n < 2] / n++",
        "open → open [n < 2]: fail / n++",
        "open → open (fail) [n < 2] / n++",
    ] {
        assert_eq!(verdict(step), Verdict::Fail, "{step}");
        assert_eq!(verdict(&step.replace('2', "1")), Verdict::Pass, "{step}");
    }
    assert_eq!(verdict("open → open (fail): n += 1"), Verdict::Inconclusive);
}

#[test]
fn several_states_may_stand_on_a_side() {
    for targets in [
        "paid | failed", "paid, failed", "paid/failed", "paid or failed", "{paid, failed}", "(paid | failed)",
    ] {
        assert_eq!(steps(&fenced(&format!("open → {targets}"))), "open>failed open>paid", "{targets}");
    }
    assert_eq!(steps(&fenced("open → paid\nopen/paid → void")), "open>paid open>void paid>void");
    assert_eq!(steps(&fenced("open → paid, paid → closed; open → void")), "open>paid open>void paid>closed");
    assert_eq!(steps(&fenced("open → paid, sends a mail")), "open>paid:sends a mail");
    assert_eq!(steps(&fenced("SENT → (DISPUTED) → PAID")), "DISPUTED>PAID SENT>DISPUTED SENT>PAID");
    assert_eq!(steps(&fenced("new → approved/rejected → live")), "approved>live new>approved new>rejected");
}

#[test]
fn spellings_of_one_name_are_one_state() {
    assert_eq!(steps(&fenced("Open → In Progress\nIN_PROGRESS → Done")), "In Progress>Done Open>In Progress");
    assert_eq!(
        steps(&fenced("packed → out for delivery → done")),
        "out for delivery>done packed>out for delivery"
    );
}

#[test]
fn an_arrow_with_no_state_before_it_goes_on_from_above() {
    let forked = "new>running running>done running>failed";
    for list in [
        "new → running → done\n              → failed",
        "new → running → done\n             → failed",
        "new → running → done\n          ↘ failed",
        "new → running → done\n        └──→ failed",
        "new → running → done\n         ↓\n      failed",
        "new → running → done\n         |\n         v\n      failed",
        "new → running ─┬─► done\n               └─► failed",
        "new\n └─→ running\n      ├─→ done\n      └─→ failed",
        "new\n  → running\n  → done\n  → failed",
        "new\n  → running\nrunning\n  → done\n  → failed",
        "new →\n  running → done | failed",
        "new: → running\nrunning: → done, failed",
    ] {
        assert_eq!(steps(&fenced(list)), forked, "\n{list}");
    }
    assert_eq!(steps(&prose("- new\n  - → running\n- running\n  - → done\n  - → failed")), forked);
    assert_eq!(
        steps(&fenced("new\n ↓ (start)\nrunning\n ↓ finish\ndone")),
        "new>running:start running>done:finish"
    );
    let back = "new → running → failed\n ↑                │\n └──── retry ─────┘";
    assert_eq!(steps(&fenced(back)), "failed>new:retry new>running running>failed");
}

#[test]
fn remarks_beside_a_list_are_no_states() {
    let side_by_side =
        "[Loading] ──► [Ready]\n    │ error      │ unload\n    ▼            ▼\n[Failed]     [Stopped]";
    assert_eq!(steps(&fenced(side_by_side)), "Loading>Failed:error Loading>Ready Ready>Stopped:unload");
    assert_eq!(steps(&fenced("open → paid     ← terminal\nopen → void")), "open>paid open>void");
    assert_eq!(steps(&fenced("pending → approve → approved")), "pending>approved:approve");
}

#[test]
fn any_state_and_the_outside() {
    let list = "(none) → open\nopen → held → closed\nany → cancelled\nclosed → (none)";
    assert_eq!(steps(&fenced(list)), "held>cancelled held>closed open>cancelled open>held");
    assert_eq!(steps(&fenced("open → paid | void\npaid →\nvoid → —")), "open>paid open>void");
    assert_eq!(steps(&fenced("a1 → a2 → a1\nany (except a2) → off")), "a1>a2 a1>off a2>a1");
}

#[test]
fn a_step_that_is_shown_twice_is_one_transition() {
    let document = fenced("open → paid → closed") + "\nTransitions:\n\n- open → paid: pay\n- open → void\n";
    assert_eq!(steps(&document), "open>paid:pay open>void paid>closed");
}

#[test]
fn a_later_section_adds_to_a_machine_unless_it_names_another() {
    let first = prose("- open → running → done");
    assert_eq!(
        steps(&format!("{first}\n## Retry cycle\n\n- running → open\n")),
        "open>running running>done running>open"
    );
    let two = check_bytes(format!("{first}\n## Import states\n\n- open → loaded → done\n"));
    assert_eq!(two.details["machines"].as_array().unwrap().len(), 2);
}

#[test]
fn titled_lines_are_machines_of_their_own() {
    let report =
        check_bytes(prose("- **Invoice**: draft → sent → paid\n- **Quote**: draft → sent → accepted"));
    assert_eq!(report.details["machines"].as_array().unwrap().len(), 2);
    let paths = prose("- Happy path: draft → sent → paid\n- On failure: draft → sent → void");
    assert_eq!(steps(&paths), "draft>sent sent>paid sent>void");
}

#[test]
fn dead_ends_are_errors_and_outcomes_are_not() {
    let parked = fenced("draft → sent → done\nsent → parked");
    assert_eq!(errors(&parked), ["`parked` has no transition and is not terminal"]);
    assert_eq!(errors(&fenced("seed → growing → bloomed")), [""; 0]);
    assert_eq!(errors(&fenced("idle → loading → available\nloading → error")), [""; 0]);
    assert_eq!(errors(&fenced("idle → loading → stuck")).len(), 1);
    let declared = fenced("seed → growing → bloomed") + "<!-- groundcheck: terminal seed -->";
    assert_eq!(errors(&declared).len(), 1);
}

#[test]
fn only_the_same_event_twice_is_ambiguous() {
    assert_eq!(errors(&fenced("open → approved (admin)\nopen → rejected (admin)")), [""; 0]);
    assert_eq!(errors(&fenced("open → approved | rejected : decide")), [""; 0]);
    assert_eq!(
        check_bytes(fenced("open → done : timeout\nopen → failed : timeout"))
            .count_of("S4_AMBIGUOUS_DEFAULT"),
        1
    );
}

#[test]
fn a_forbidden_step_is_checked_and_not_taken() {
    let machine = "- draft → sent → paid\n";
    for ban in ["- ❌ STEP", "- STEP (not allowed)", "- ~~STEP~~", "\n**Invalid transitions:**\n- STEP"] {
        let kept = prose(&format!("{machine}{}", ban.replace("STEP", "draft → paid")));
        assert_eq!(steps(&kept), "draft>sent sent>paid", "{ban}");
        assert_eq!(check_bytes(kept).verdict, Verdict::Pass, "{ban}");
        let broken = prose(&format!("{machine}{}", ban.replace("STEP", "sent → paid")));
        assert_eq!(check_bytes(broken).count_of("S7_INVARIANT_VIOLATION"), 1, "{ban}");
    }
    assert_eq!(
        steps(&prose(&format!("{machine}- paid → draft / sent (not allowed)"))),
        "draft>sent sent>paid"
    );
    let for_some = prose(&format!("{machine}\nForbidden:\n\n- `draft` → `sent` / `paid` by a guest"));
    assert_eq!(check_bytes(for_some).verdict, Verdict::Inconclusive);
    assert_eq!(steps(&fenced("open → failed (invalid token) ❌")), "open>failed:invalid token");
    let diagram = "```mermaid\nstateDiagram-v2\n[*] --> Draft\nDraft --> Paid\nPaid --> [*]\n```\n";
    let report = check_bytes(format!("{diagram}\nForbidden transitions:\n\n- draft → paid\n"));
    assert_eq!(report.count_of("S7_INVARIANT_VIOLATION"), 1);
}

#[test]
fn a_line_that_is_not_understood_rules_out_pass() {
    let report = check_bytes(prose(
        "- draft → sent → paid\n- sent → held\n- held → whatever the owner picks next time",
    ));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(only_finding(&report, "MODEL_NOT_HELD").location.as_ref().unwrap().line, 5);
    assert_eq!(check_bytes(prose("- draft → sent: File → Send\n- sent → paid")).verdict, Verdict::Pass);
}

#[test]
fn pipelines_dependencies_and_rules_are_no_machines() {
    for document in [
        "## Build\n\n```\nqueued → running → done\n```\n",
        "# Order state machine\n\n## Pipeline\n\n```\nparsed → checked → emitted\n```\n",
        "## State management\n\n```\ncomponent → store → api\n```\n",
        "## Request lifecycle\n\nrouter → controller → database\n",
        "## State transitions\n\n- User pauses → paused\n- User resumes → active\n- User leaves → deleted\n",
        "## Tasks\n\nThen check that the state transitions (idle → loading → done) show in the log.\n",
        "## State transitions\n\n```\nparse(a) → src/a.ts → emit()\n```\n",
    ] {
        assert_eq!(check_bytes(document).verdict, Verdict::Invalid, "{document}");
    }
}

#[test]
fn a_declaration_or_a_file_of_its_own_makes_any_list_a_machine() {
    assert_eq!(
        steps("# Plan\n\nred → green → red\n\n<!-- groundcheck: init red -->\n"),
        "green>red red>green"
    );
    assert_eq!(steps("red -> green\ngreen -> red\n"), "green>red red>green");
}

#[test]
fn a_list_reads_the_same_however_it_is_saved() {
    let clean = fenced("new → running → done\n              → failed (crash)");
    let quoted = Vec::from_iter(clean.lines().map(|line| format!("> {line}"))).join("\n");
    let spaced = clean.replace(" → ", "\u{a0}→\u{a0}");
    for saved in
        [clean.replace('\n', "\r\n"), clean.replace('\n', "  \n"), format!("\u{feff}{clean}"), quoted, spaced]
    {
        assert_eq!(steps(&saved), steps(&clean), "{saved}");
    }
}
