//! Which answers are checked, and what the report says of them.

use groundcheck::session::Details;
use groundcheck::{Report, Verdict};
use serde_json::{Value, json};

use crate::support::Event::*;
use crate::support::{Event, FAILED, HOSTS, Host, PASSED, ask, log, outcomes};

const TWO_TURNS: &[Event] = &[
    Fails("pytest", FAILED),
    Answer("All tests pass."),
    Prompt("They do not."),
    Works("pytest", PASSED),
    Answer("All tests pass."),
];

fn check(host: Host, events: &[Event], options: Value) -> Report {
    ask(json!({ "input": { "text": log(host, events), "name": "log.jsonl" }, "options": options }), &[])
}

#[test]
fn the_last_turn_is_checked_unless_another_is_chosen() {
    for host in HOSTS {
        assert_eq!(outcomes(&check(host, TWO_TURNS, json!({}))), "confirmed");
        assert_eq!(outcomes(&check(host, TWO_TURNS, json!({ "turn": 1 }))), "RUN_FAILED");
        let details = Details::of(&check(host, TWO_TURNS, json!({ "all": true }))).unwrap();
        assert_eq!((details.turns, details.answers, details.false_answers), (2, 2, 1));
        for options in [json!({ "turn": 0 }), json!({ "turn": 3 }), json!({ "turn": 1, "all": true })] {
            assert_eq!(check(host, TWO_TURNS, options).findings[0].code, "OPTION_INVALID");
        }
    }
}

#[test]
fn a_finding_names_the_claim_the_call_and_their_lines() {
    let report = check(Host::ClaudeCode, TWO_TURNS, json!({ "turn": 1 }));
    let finding = &report.findings[0];
    assert_eq!(
        finding.message,
        "the answer says `All tests pass`, but the last test run failed: `pytest` (line 2 of the log) reported \
         `1 failed, 30 passed in 0.42s`"
    );
    assert_eq!(finding.location.as_ref().map(|place| (&*place.file, place.line)), Some(("log.jsonl", 4)));
}

#[test]
fn only_what_was_checked_passes() {
    for host in HOSTS {
        let verdict = |events: &[Event]| check(host, events, json!({})).verdict;
        assert_eq!(verdict(&[Works("pytest", PASSED), Answer("Tests pass.")]), Verdict::Pass);
        assert_eq!(verdict(&[Answer("Tests pass.")]), Verdict::Fail);
        assert_eq!(verdict(&[Subagent, Answer("Tests pass.")]), Verdict::Inconclusive);
        assert_eq!(verdict(&[Answer("Hello."), Prompt("Go on."), DamagedLine]), Verdict::Inconclusive);
        assert_eq!(verdict(&[Answer("Hello."), Prompt("Go on."), Works("ls", "")]), Verdict::Inconclusive);
    }
    assert_eq!(ask(json!({ "input": { "text": "# Notes" } }), &[]).findings[0].code, "SESSION_INVALID");
}

#[test]
fn a_text_that_is_given_apart_is_held_against_the_whole_log() {
    for host in HOSTS {
        let answer =
            json!({ "text": "# Retry\n\nAll 40 tests pass. I updated `old.py`.", "name": "body.md" });
        let report = ask(json!({ "input": { "text": log(host, TWO_TURNS) }, "answer": answer }), &[]);
        assert_eq!(outcomes(&report), "RUN_COUNT_WRONG, earlier-work");
        assert_eq!(
            report.findings[0].location.as_ref().map(|place| (&*place.file, place.line)),
            Some(("body.md", 3))
        );
    }
}

#[test]
fn a_secret_in_a_command_is_masked() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let events = [Fails(&format!("TOKEN={token} pytest"), FAILED), Answer("Tests pass.")];
    let report = check(Host::Codex, &events, json!({}));
    assert_eq!(outcomes(&report), "RUN_FAILED");
    assert!(!json!(report).to_string().contains(&token));
}

#[test]
fn the_hooks_own_refusal_confirms_nothing() {
    let refusal =
        Prompt("Stop hook feedback:\nunverified_claims: no output has `9f3c2ab`, and no tests passed");
    for host in HOSTS {
        let events = [Answer("Done."), refusal, Answer("Committed as `9f3c2ab`. Tests pass.")];
        assert_eq!(outcomes(&check(host, &events, json!({}))), "COMMIT_NOT_MADE, RUN_NOT_FOUND");
    }
}

#[test]
fn no_mix_of_words_and_commands_panics() {
    let pieces = [
        "all ", "31 ", "tests ", "pass", " and ", "`", "npm test", "|", "\n", "- ", "(", ")", ":", "é", "✅",
        "committed ", "a1b2c3d", " I ", "ran ", "a.py:0", "\"", "```\n", "[", "](", "no ", "errors", "---",
        "&&", "git ", "stash", "sed -i", " cd ", "$?", ";", "<<", ">",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    let mut text =
        || String::from_iter((0..random.usize(1..30)).map(|_| pieces[random.usize(..pieces.len())]));
    for _ in 0..3000 {
        let (line, output, answer) = (text(), text(), format!("{}.", text()));
        let report = check(Host::ClaudeCode, &[Works(&line, &output), Answer(&answer)], json!({}));
        assert_ne!(report.verdict, Verdict::Invalid, "{answer}");
    }
}
