//! Before and after: what is said about a change, and documents that show one.

use groundcheck::fsm::Status;
use groundcheck::{Report, Verdict};
use serde_json::json;

use crate::support::*;

fn diagram(lines: &str) -> String {
    format!("stateDiagram-v2\n[*] --> A\n{}\n", lines.replace("; ", "\n"))
}

fn of_change(report: &Report) -> Vec<&str> {
    codes(report).into_iter().filter(|code| code.starts_with('D')).collect()
}

#[test]
fn names_matter_only_for_outcomes_and_invariants() {
    let old = diagram("A --> B : go; B --> Done : ok; Done --> [*]; %% groundcheck: before go -> B");
    let new = diagram("A --> Busy : go; Busy --> End : ok; End --> [*]");
    let unmapped = compare(&old, &new, json!({}));
    assert_eq!(
        (unmapped.verdict, of_change(&unmapped)),
        (Verdict::Inconclusive, vec!["D1_NO_COUNTERPART", "D2_INVARIANT_UNMAPPED"])
    );
    let mapped =
        compare(&old, &new, json!({ "stateMapping": { "B": "Busy", "Done": "End" }, "claimsSimpler": true }));
    assert_eq!((mapped.verdict, of_change(&mapped)), (Verdict::Pass, vec!["D3_NOT_SIMPLER"]));
    assert_eq!(
        mapped.details["comparison"]["added"],
        json!({ "states": [], "events": [], "transitions": [] })
    );
}

#[test]
fn what_cannot_be_meant_is_refused() {
    let model = diagram("A --> A : go");
    for options in [
        json!({ "stateMapping": { "A": "B" } }),
        json!({ "stateMapping": { "B": "A" } }),
        json!({ "removedEvents": ["og"] }),
    ] {
        assert_eq!(codes(&compare(&model, &model, options)), ["OPTION_INVALID"]);
    }
    for options in [json!({ "only": ["D1"] }), json!({ "claimsSimpler": true }), json!({ "machine": 2 })] {
        assert_eq!(codes(&check_with(&machine(&["A go A"], json!({})), options)), ["OPTION_INVALID"]);
    }
    assert_eq!(compare("{", &model, json!({})).findings[0].location.as_ref().unwrap().file, "before");
}

/// A plain subset construction would need 2^30 sets for "the 30th event from the end was `a`".
#[test]
fn antichains_keep_the_comparison_small() {
    let chain = (0..30).map(|at| format!("N{at} --> N{0} : a; N{at} --> N{0} : b; ", at + 1));
    let guessing = diagram(&format!("A --> A : a; A --> A : b; A --> N0 : a; {}", String::from_iter(chain)));
    let report =
        compare(diagram("A --> A : a; A --> A : b"), guessing, json!({ "only": ["D1"], "maxStates": 100 }));
    assert_eq!(report.verdict, Verdict::Pass);
}

#[test]
fn a_comparison_past_the_limit_is_inconclusive() {
    let ring = |size: u32| diagram(&format!("A --> A : t [n < {size}] / n++; A --> A : t [else] / n = 0"));
    let within = |limit: u32| status(&compare(ring(12), ring(10), json!({ "maxStates": limit })), "D1");
    assert_eq!([within(142), within(143)], [Status::Inconclusive, Status::Pass]);
}

#[test]
#[cfg(feature = "claims")]
fn a_document_has_its_claims_and_its_machines_checked_together() {
    use groundcheck::{Severity, Source, Workspace, check_document};

    let mut files = Workspace::default();
    files.set("src/main.rs", groundcheck::File::Unread).unwrap();
    let check = |text: &str| check_document(&Source::new("plan.md", text), Some(&files), None);
    let errors = |text: &str| {
        Vec::from_iter(
            check(text)
                .findings
                .into_iter()
                .filter(|finding| finding.severity == Severity::Error)
                .map(|finding| finding.code),
        )
    };
    let fenced = |label: &str, lines: &str| format!("## {label}\n\n```mermaid\n{}```\n\n", diagram(lines));
    let (sound, stuck) = ("A --> B : go; B --> A : back", "A --> B : go");
    assert_eq!(
        errors(&format!("See `src/lib.rs:3`.\n\n{}", fenced("Design", stuck))),
        ["PATH_NOT_FOUND", "S2_NO_TRANSITIONS"]
    );
    assert_eq!(
        errors(&(fenced("Before", sound) + &fenced("After", stuck))),
        ["S2_NO_TRANSITIONS", "D1_BEHAVIOR_LOST", "D4_NEW_DEADLOCK"]
    );
    assert_eq!(errors(&(fenced("Reader", sound) + &fenced("Writer", "A --> A : go"))), [""; 0]);
    assert_eq!(check(&(fenced("Before", stuck) + &fenced("After", sound))).verdict, Verdict::Pass);
    assert_eq!(check(&fenced("Design", "A -->")).verdict, Verdict::Inconclusive);
    let others = "| From | To |\n|---|---|\n| 1.0 | 2.0 |\n\n```mermaid\nflowchart TD\nA --> B\n```\n";
    assert_eq!(
        check(&format!("{others}\n<!-- groundcheck: ignore -->\n```mermaid\n{}```", diagram(stuck))).details
            ["plan"]["stateMachines"],
        0
    );
}

#[test]
fn a_pair_is_known_by_its_headings() {
    let [whole, part] = ["A --> A : go; A --> A : cancel", "A --> A : go"]
        .map(|lines| format!("\n\n```mermaid\n{}```\n\n", diagram(lines)));
    let is_compared = |text: String| check_bytes(text).count_of("D1_BEHAVIOR_LOST") > 0;
    for (before, after) in [
        ("## Before\n### State machine", "## After\n### State machine"),
        ("## Before the new design", "## After (simpler than before)"),
        ("## Current state machine", "## Proposed change to the current machine"),
        ("## Before and after\n**Before:**", "**After:**"),
        (&format!("## Before{whole}The same, drawn:"), "## After"),
    ] {
        assert!(is_compared(format!("{before}{whole}{after}{part}")), "{before} {after}");
    }
    assert!(is_compared(format!("## After{part}## Before{whole}")));
    assert!(!is_compared(format!("## Before payment{whole}## After payment{part}")));
}

#[test]
fn only_a_deadlock_or_a_trap_that_is_new_and_not_allowed_is_a_regression() {
    let sound = "A --> B : go; A --> C : spin; C --> C : spin; B --> Z : end; C --> Z : end; Z --> [*]";
    let stuck = "A --> B : go; A --> C : spin; C --> C : spin; A --> Z : end; Z --> [*]";
    let new_ones = |old: &str, new: &str, options| {
        let report = compare(diagram(old), diagram(new), options);
        ["D4_NEW_DEADLOCK", "D4_NEW_TRAP"].map(|code| report.count_of(code))
    };
    assert_eq!(new_ones(sound, stuck, json!({})), [1, 1]);
    assert_eq!(new_ones(stuck, stuck, json!({})), [0, 0]);
    assert_eq!(new_ones(sound, &format!("{stuck}; %% groundcheck: allow S2, S3"), json!({})), [0, 0]);
}

#[test]
fn machines_are_compared_only_if_it_is_clear_which_with_which() {
    let one = format!("```mermaid\n{}```\n\n", diagram("A --> B : go; B --> [*]"));
    let verdict = |old, new, options| compare(one.repeat(old), one.repeat(new), options).verdict;
    let (first, none) = (json!({ "machine": 1 }), json!({}));
    assert_eq!([verdict(2, 2, none.clone()), verdict(1, 2, first.clone())], [Verdict::Pass; 2]);
    assert_eq!(
        [verdict(1, 2, none.clone()), verdict(2, 1, none), verdict(3, 2, first)],
        [Verdict::Invalid; 3]
    );
}

#[test]
fn a_regression_is_shown_once_whatever_its_wording() {
    let old = diagram(
        "A --> B : go; A --> C : spin; A --> D : skip; B --> [*]; C --> [*]; D --> [*]; A --> Old : stop",
    );
    let new = diagram(
        "A --> B : go; A --> C : spin; C --> C : spin; D --> [*]; A --> Old : stop; A --> Z : end; Z --> [*]",
    );
    let mut report = compare(old, new, json!({ "only": ["S1", "S2", "S3", "D4"] }));
    for (position, finding) in report.findings.iter_mut().enumerate() {
        finding.message = format!("finding {position}");
    }
    let shown = groundcheck::outline(&report).findings;
    let shown = Vec::from_iter(shown.iter().map(|&position| report.findings[position].code.as_str()));
    // The deadlock that is left under S2 is the one that the earlier model had too.
    assert_eq!(shown, ["S2_NO_TRANSITIONS", "D4_NEW_DEADLOCK", "D4_NEW_TRAP", "D4_NEW_UNREACHABLE"]);
    assert_eq!(report.findings.len(), 7);
}
