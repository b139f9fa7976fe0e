//! Prompts that keep their number and adopt nothing: those that were taken back, and those that a host wrote.

use groundcheck::record::{self, ConversationDetails};
use serde_json::{Value, json};

use crate::claude::{reply, text, user};
use crate::codex::{event, meta};
use crate::support::*;

/// Entries as `uuid`, `parentUuid` and text. Those of the assistant have a `uuid` that starts with `a`.
fn tree(entries: &[(&str, Option<&str>, &str)]) -> String {
    log(entries.iter().map(|&(uuid, parent, words)| {
        let mut entry = if uuid.starts_with('a') { reply(uuid, text(words)) } else { user(words) };
        entry["uuid"] = uuid.into();
        entry["parentUuid"] = parent.into();
        entry
    }))
}

fn claude_log(parent_of_last: Option<&str>) -> String {
    tree(&[
        ("u1", None, "It is slow."),
        ("a1", Some("u1"), "Drop it?"),
        ("u2", Some("a1"), "Yes, drop it."),
        ("a2", Some("u2"), "Dropped."),
        ("u3", parent_of_last, "Keep it."),
    ])
}

fn taken_back(log: &str) -> Vec<String> {
    let messages = ConversationDetails::of(&read(log)).unwrap().messages;
    messages.into_iter().filter(|message| message.taken_back).map(|message| message.id).collect()
}

#[test]
fn a_rewind_takes_back_the_dead_branch_and_nothing_else() {
    assert_eq!(taken_back(&claude_log(Some("a1"))), ["s3", "s4"]);
    assert_eq!(taken_back(&claude_log(None)), ["s1", "s2", "s3", "s4"]);
    // A fork below the last prompt is no rewind, and neither is a parent that the log lacks.
    for parent in ["a2", "u2", "gone"] {
        assert_eq!(taken_back(&claude_log(Some(parent))), [""; 0], "{parent}");
    }
    assert_eq!(taken_back(&tree(&[("u1", None, "One."), ("u2", None, "Two.")])), [""; 0]);
    let back_again = claude_log(Some("a1")) + &tree(&[("u4", Some("a2"), "Go on.")]);
    assert_eq!(taken_back(&back_again), ["s5"]);
}

#[test]
fn a_compaction_takes_nothing_back() {
    let boundary =
        json!({ "type": "system", "subtype": "compact_boundary", "uuid": "b", "parentUuid": null });
    let log = claude_log(Some("a2")) + &log([boundary]) + &tree(&[("u4", Some("b"), "Go on.")]);
    assert_eq!(taken_back(&log), [""; 0]);
}

/// A number stands for a rollback by so many prompts.
fn codex_log(steps: Value) -> String {
    let entries = steps.as_array().unwrap().iter().map(|step| match step {
        Value::Number(count) => event("thread_rolled_back", json!({ "num_turns": count })),
        prompt => event("user_message", json!({ "message": prompt })),
    });
    log([meta(json!({}))].into_iter().chain(entries))
}

#[test]
fn a_rollback_takes_back_the_last_prompts_that_stand() {
    assert_eq!(taken_back(&codex_log(json!(["a", "b", 1, "c"]))), ["s2"]);
    assert_eq!(taken_back(&codex_log(json!(["a", "b", "c", 1, "d", 2, "e"]))), ["s2", "s3", "s4"]);
    assert_eq!(taken_back(&codex_log(json!(["a", 9, "b"]))), ["s1"]);
    // The empty prompt is a picture.
    for steps in [json!(["a", 0]), json!([1, "a"]), json!(["a", "", 1])] {
        assert_eq!(taken_back(&codex_log(steps)), [""; 0]);
    }
}

#[test]
fn what_was_taken_back_adopts_nothing() {
    let rewound = claude_log(Some("a1"));
    let rolled_back = codex_log(json!(["Use Redis.", 1, "Use SQLite."]));
    let field =
        json!({ "name": "n", "type": "text", "label": "N", "description": "N", "quote": quote("s3", "Yes") });
    assert_outcomes([
        (adopted_in(&rewound, "s3", "Yes, drop it."), "candidate takenBack"),
        (adopted_in(&rewound, "s5", "Keep it."), "active"),
        (adopted_in(&claude_log(Some("a2")), "s3", "Yes, drop it."), "active"),
        (
            adopted_in(&rewound, "s4", "Dropped.").context(json!({ "interactive": true })),
            "candidate takenBack",
        ),
        (
            adopted_in(&rewound, "s5", "Keep it.").record(json!({ "field_defs": [field] })),
            "refused notOwnWords",
        ),
        (adopted_in(&rolled_back, "s1", "Use Redis."), "candidate takenBack"),
        (adopted_in(&rolled_back, "s2", "Use SQLite."), "active"),
    ]);
    let report = adopted_in(&rewound, "s3", "Yes, drop it.").check();
    let message = "this adoption is left out, since `s3` adopts nothing: the owner took the message back";
    assert!(report.findings.iter().any(|finding| finding.message == message));
    assert_eq!([untraced(&rewound, None), untraced(&claude_log(Some("a2")), None)], [3, 5]);
}

#[test]
fn a_canned_prompt_adopts_nothing() {
    let of_codex = |prompt: &str| adopted_in(&codex_log(json!([prompt])), "s1", prompt);
    assert_outcomes([
        (of_codex("Generate a file named AGENTS.md that is short."), "candidate canned"),
        (of_codex("Implement the plan."), "candidate canned"),
        (of_codex("Read the approved plan at /p/plan.md and implement it."), "candidate canned"),
        (of_codex("Implement the plan. Use SQLite."), "active"),
        (of_codex("Generate a file named NOTES.md."), "active"),
    ]);

    let prompt = "Implement the following plan:\n\nUse Redis.\n\nUser feedback on this plan: Be quick.";
    let approved = log([with(user(prompt), json!({ "planContent": "Use Redis." }))]);
    assert_outcomes([
        (adopted_in(&approved, "s1", "Use Redis."), "candidate canned"),
        (adopted_in(&approved, "s1.1", "Be quick."), "active"),
        (adopted_in(&log([user(prompt)]), "s1", "Use Redis."), "active"),
    ]);
    let comment_in_plan = json!({ "planContent": "Use Redis.\n\nUser feedback on this plan: Be quick." });
    assert_eq!(listed(&log([with(user(prompt), comment_in_plan)])).len(), 1);
}

#[test]
fn a_printout_keeps_the_marks() {
    let log = codex_log(json!(["Implement the plan.", "a", 2, "Implement the plan.", "b"]));
    let printout = record::printout(&ConversationDetails::of(&read(&log)).unwrap().messages);
    let expected = [
        "s1 owner taken back canned: Implement the plan.",
        "s2 owner taken back: a",
        "s3 owner canned: Implement the plan.",
        "s4 owner: b",
    ];
    assert_eq!([listed(&log), listed(&printout)], [expected, expected]);
}
