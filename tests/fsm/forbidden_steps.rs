//! Steps that a table, a declaration or a model says cannot happen.

use fastrand::Rng;
use groundcheck::Verdict;
use groundcheck::fsm::Target;
use serde_json::{Value, json};

use crate::support::*;
use crate::tables::{steps, table};

const BROKEN: &str = "S7_INVARIANT_VIOLATION";

fn is_broken(text: &str) -> bool {
    let report = check_bytes(text);
    assert_ne!(report.verdict, Verdict::Invalid, "{:?} in\n{text}", report.findings);
    codes(&report).contains(&BROKEN)
}

#[test]
fn a_forbidden_row_is_a_claim_and_no_transition() {
    for (column, row) in [
        ("Allowed", "DRAFT | pay | PAID | ❌"),
        ("Valid?", "DRAFT | pay | PAID | No (not issued)"),
        ("Legal", "DRAFT | pay | PAID | **NEVER**"),
        ("Forbidden", "DRAFT | pay | PAID | yes"),
        ("Notes", "DRAFT | pay | PAID | Not allowed: it is not issued"),
        ("Status", "DRAFT | pay | PAID | 🚫 forbidden"),
        ("Notes", "DRAFT | pay | — | 409 Conflict"),
        ("Notes", "DRAFT | pay | ❌ | "),
        ("Notes", "DRAFT | pay | *(invalid)* | "),
        ("Notes", "DRAFT | pay | forbidden | "),
        ("Notes", "DRAFT | pay | INVALID | "),
        ("Notes", "DRAFT | pay | error 409 | "),
        ("Notes", "~~DRAFT~~ | ~~pay~~ | ~~PAID~~ | "),
        ("Notes", "**Invalid transitions** | | | ;; DRAFT | pay | PAID | "),
        ("Cannot go to", "DRAFT | issue | ISSUED | PAID, ISSUED_TWICE"),
    ] {
        let with = |first: &str| {
            table(&format!(
                "From | Event | To | {column} ;; DRAFT | issue | ISSUED | ;; {first} | pay | PAID | ;; {row}"
            ))
        };
        assert!(!steps(&with("ISSUED")).contains("DRAFT pay"), "{row}");
        assert!(!is_broken(&with("ISSUED")), "{row}");
        assert!(is_broken(&with("any")), "{row}");
    }
}

#[test]
fn other_rows_stay_transitions() {
    for (column, target, cell) in [
        ("Allowed", "PAID", "No, unless an admin forces it"),
        ("Tested", "PAID", "❌"),
        ("Notes", "PAID", "Forbidden for guests"),
        ("Notes", "PAID", "Invalid cards are retried"),
        ("Notes", "CONFLICT", "409 Conflict"),
        ("Notes", "INVALID", ""),
        ("Notes", "FORBIDDEN", "Forbidden"),
        ("Notes", "ERROR_409", ""),
        ("Notes", "Forbidden403", ""),
    ] {
        let text = table(&format!("From | Event | To | {column} ;; DRAFT | pay | {target} | {cell}"));
        assert_eq!(steps(&text), format!("DRAFT pay {target}"));
    }
}

const DIAGRAM: &str = "```mermaid\nstateDiagram-v2\n[*] --> Draft\nDraft --> InReview : submit\nInReview --> Draft : reject\n\
    InReview --> InReview : comment\nInReview --> Live : approve\nLive --> [*]\n```\n";

#[test]
fn a_table_of_invalid_transitions_is_about_the_machine_beside_it() {
    let with = |title: &str, rows: &str| {
        format!("{DIAGRAM}\n{title}\n\n{}", table(&format!("From | To | Why ;; {rows}")))
    };
    for title in ["### Invalid transitions", "**Not allowed:**", "These transitions are forbidden:"] {
        let holds = with(title, "Draft | Live | unreviewed ;; Live | anything | final");
        assert_eq!(check_bytes(holds).verdict, Verdict::Pass);
        for rows in
            ["`in_review` | DRAFT | x", "any | Draft | x", "Draft | any | x", "any except Draft | Live | x"]
        {
            assert!(is_broken(&with(title, rows)), "{rows}");
        }
    }
    for rows in ["Draft | Lve | a slip", "Draft | any later state | words"] {
        let report = check_bytes(with("### Invalid transitions", &format!("Live | Draft | x ;; {rows}")));
        assert_eq!(report.verdict, Verdict::Inconclusive, "{rows}");
    }
    let allowed = table("From | Event | To ;; a | go | b ;; b | back | a");
    for title in [
        "## Valid and invalid transitions",
        "Invalid transitions return 409.",
        "Any other transition is invalid:",
    ] {
        assert_eq!(steps(&format!("{title}\n\n{allowed}")), "a go b; b back a");
    }
}

#[test]
fn a_step_that_is_forbidden_only_in_some_cases_rules_out_pass() {
    let rows = "From | Event | To | Role | Allowed ;; Open | close | Done | admin | ✅ ;; Open | close | Done | guest | ❌";
    assert_eq!(check_bytes(table(rows)).verdict, Verdict::Inconclusive);
}

#[test]
fn a_declaration_forbids_a_step() {
    let with = |step: &str| format!("{DIAGRAM}<!-- groundcheck: forbid {step} -->");
    for step in [
        "InReview -> Live",
        "InReview -> InReview",
        "InReview on comment",
        "* -> Draft",
        "Draft -> *",
        "* on approve",
    ] {
        assert!(is_broken(&with(step)), "{step}");
    }
    for step in ["Draft -> Live", "InReview -> Live on reject", "Draft on approve", "Live -> *"] {
        assert_eq!(check_bytes(with(step)).verdict, Verdict::Pass, "{step}");
    }
    assert_eq!(events(only_finding(&check_bytes(with("* -> Draft")), BROKEN)), ["submit", "reject"]);
    assert_eq!(check_bytes(with("Draft on aprove")).verdict, Verdict::Inconclusive);
    for step in ["Draft -> Lve", "* -> *", ""] {
        assert_eq!(check_bytes(with(step)).verdict, Verdict::Invalid, "{step}");
    }
}

#[test]
fn in_a_system_only_the_steps_of_the_named_machine_count() {
    let with = |step: &str| {
        format!(
            "stateDiagram-v2\nstate S {{\n[*] --> A\nA --> B : go\nB --> A : back\n--\n[*] --> X\nX --> X : back\n}}\n%% groundcheck: forbid {step}"
        )
    };
    assert!(is_broken(&with("B on back")));
    assert!(!is_broken(&with("A on back")));
    assert!(!is_broken(&with("A -> A")));
}

#[test]
fn the_claim_survives_conversions_and_refactorings() {
    let rows = "From | Event | To | Allowed ;; A | go | B | ✅ ;; any | end | Done | ✅ ;; B | back | A | ✅ ;; A | end | Done | ❌";
    for text in [table(rows), table(rows) + "<!-- groundcheck: process Job -->"] {
        let normal = convert(&text, Target::Json);
        for target in [Target::Json, Target::Table, Target::Mermaid] {
            assert!(is_broken(&convert(&text, target)));
            assert_eq!(convert(&convert(&text, target), Target::Json), normal);
        }
    }
    let report = compare(
        table(&rows.replace("any", "B")),
        table(&rows.replace("❌", "✅").replace("any", "B")),
        json!({}),
    );
    assert!(codes(&report).contains(&"D2_INVARIANT_LOST"));
}

#[test]
fn the_check_agrees_with_a_search_of_the_transitions() {
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let mut random_step = || (rng.usize(..4), rng.usize(..2), rng.usize(..4));
        let all = Vec::from_iter((0..6).map(|_| random_step()));
        let (forbidden, parts) = (random_step(), seed % 7 + 1);
        let [has_from, has_event, has_to] = [1, 2, 4].map(|bit| parts & bit != 0);
        let json_of = |(from, event, to)| json!({ "from": format!("S{from}"), "event": format!("e{event}"), "to": format!("S{to}") });
        let mut invariant = json_of(forbidden);
        invariant.as_object_mut().unwrap().retain(|key, _| {
            [("from", has_from), ("event", has_event), ("to", has_to)].contains(&(key, true))
        });
        invariant["kind"] = "never-step".into();
        let model = json!({ "schemaVersion": 1, "init": "S0", "invariants": [invariant],
            "states": Value::from_iter((0..4).map(|id| json!({ "id": format!("S{id}") }))),
            "transitions": Value::from_iter(all.iter().copied().map(json_of)) });

        let fits = |&(from, event, to): &(usize, usize, usize)| {
            (!has_from || from == forbidden.0)
                && (!has_event || event == forbidden.1)
                && (!has_to || to == forbidden.2)
                && (from != to || has_event || (has_from && has_to))
        };
        let mut reached = vec![0];
        let shortest = (1..=4).find(|_| {
            let taken = Vec::from_iter(all.iter().filter(|step| reached.contains(&step.0)));
            reached.extend(taken.iter().map(|step| step.2));
            taken.into_iter().any(fits)
        });
        let report = check(&model);
        let found = report.findings.iter().find(|finding| finding.code == BROKEN);
        assert_eq!(found.map(|finding| events(finding).len()), shortest, "seed {seed}");
    }
}
