//! Own words, and the AI's own decisions.

use serde_json::json;

use crate::support::*;

fn adopting(message: &str, words: &str) -> Case {
    case([decision(json!({ "adoption": [quote("s3", words)] }))]).message(3, json!({ "text": message }))
}

#[test]
fn own_words_from_both_sides() {
    for (message, words, is_own) in [
        ("  > use it", "use it", false),
        ("a > use it", "use it", true),
        ("> said\nuse it", "\nuse it", true),
        ("    use it", "use it", true),
        ("```\n~~~\nuse it", "use it", false),
        ("```\n``` x\nuse it", "use it", false),
        ("```\n```` \nuse it", "use it", true),
        ("<pasted_content id=\"1\">\nuse it\n</pasted_content>", "use it", false),
        ("<pasted_content>\n```\n</pasted_content>\nuse it", "use it", true),
        ("「 use it ’", "use it", false),
        ("\"one\nuse it\ntwo\"", "use it", true),
        ("\"one\ntwo\"", "\"one\ntwo\"", false),
        ("\"one\" or \"two\"", "\"one\" or \"two\"", true),
        ("\"one\", \"two\" 2", "\"one\", \"two\" 2", false),
        ("run ``a ` use it now`` then", "use it", false),
        ("run ``a ` use it now` then", "then", true),
        ("the users' plan is 6' so use it now' ok", "use it", true),
        ("cafe\u{301}'s plan is use it now' ok", "use it", true),
        ("he said 'we can't use it now' ok", "use it", false),
        ("he said ‘we can’t use it now’ ok", "use it", false),
        ("’tis use it now’ ok", "use it", true),
        ("«use it»", "use it", true),
        ("\"a\" then 2", "2", true),
        ("> use it\nyes, use it", "use it", true),
        ("> use it\nwe reuse it", "use it", false),
    ] {
        assert_eq!(
            adopting(message, words).outcome(),
            if is_own { "active" } else { "candidate notOwnWords" },
            "{message}"
        );
    }
}

#[test]
fn an_adoption_comes_with_its_line_and_the_place_that_passed() {
    let report = adopting("> use it\r\nFine, use it then.\r\nBye", "use it").check();
    let expected = json!({ "path": "adoption[0]", "source": "s3", "start": 16, "end": 22, "line": "Fine, use it then." });
    assert_eq!(report.details["units"][0]["quotes"][1], expected);
}

#[test]
fn the_conditions_on_the_ai_s_own_decisions() {
    let ai = |changes| case([ai_decision(changes)]).context(json!({ "interactive": true }));
    let anchored = |path: &str, role: &str| ai(json!({ "anchors": [{ "path": path, "role": role }] }));
    let edit = |turn: &str| json!({ "edits": [{ "path": "./a.rs", "turn": turn }] });
    assert_outcomes([
        (ai(json!({})), "active"),
        (case([ai_decision(json!({}))]), "candidate notInteractive"),
        (ai(json!({ "adoption": [quote("s2", "I will not.")] })), "quarantined RECORD_QUOTE_NOT_FOUND"),
        (ai(json!({})).message(2, json!({ "text": format!("> {AI}") })), "candidate notOwnWords"),
        (ai(json!({ "evidence": evidence("s2", AI, "states") })), "candidate decides"),
        (ai(json!({ "evidence": evidence("s2", "I will", "decides") })), "candidate decides"),
        (ai(json!({})).message(2, json!({ "turn": null })), "candidate turn"),
        (ai(json!({})).context(json!({ "record_tool_turns": ["t1"] })), "candidate turn"),
        (anchored("a.rs", "applies_to").context(edit("t1")), "active"),
        (anchored("a.rs", "applies_to").context(edit("t2")), "candidate noEdit"),
        (case([finding(json!({ "adoption": [quote("s1", "not there")] }))]), "active kind"),
    ]);
    for path in [
        "a/.Claude/x",
        "x/skills/y.md",
        "docs/AGENTS.md",
        "a/.github/copilot-instructions.md",
        ".github",
        ".github/workflows/ci.yml",
    ] {
        assert_eq!(anchored(path, "evidence").outcome(), "candidate rulesPath", "{path}");
    }
    for path in ["skills.md", "my-claude.md", ".github/CODEOWNERS", "a/.github/workflows/ci.yml"] {
        assert_eq!(anchored(path, "evidence").outcome(), "active", "{path}");
    }
    let authority = |case: Case| case.check().details["units"][0]["authority"].clone();
    assert_eq!(
        [ai(json!({})), ai(json!({ "adoption": [quote("s2", AI), quote("s1", OWNER)] }))].map(authority),
        ["agent", "owner"]
    );
}

#[test]
fn an_adoption_is_stale_by_time_and_else_by_order() {
    let proposed = || case([decision(json!({ "evidence": evidence("s2", AI, "proposes") }))]);
    let timed =
        |first, second| proposed().message(1, json!({ "time": first })).message(2, json!({ "time": second }));
    assert_outcomes([
        (proposed(), "active stale"),
        (timed("2026-12-01T10:00:00Z", "2026-12-01T10:00:01Z"), "active stale"),
        (timed("2026-12-01T10:00:00Z", "2026-12-01T11:00:00+01:00"), "active"),
    ]);
}

#[test]
fn a_code_span_ends_at_a_run_as_long_as_its_first() {
    for (message, outcome) in
        [("`a` so use it now `b`", "active"), ("`a`` use it now`", "candidate notOwnWords")]
    {
        assert_eq!(adopting(message, "use it").outcome(), outcome, "{message}");
    }
}

#[test]
fn a_candidate_is_told_what_it_lacks() {
    let notes = |case: Case| case.check().count_of("RECORD_CANDIDATE");
    assert_eq!(
        [notes(case([decision(json!({ "adoption": [] }))])), notes(case([decision(json!({}))]))],
        [1, 0]
    );
}
