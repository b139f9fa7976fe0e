//! Tables, diagrams and XState machines: what they mean, and what is said of them.

use groundcheck::fsm::Target;
use groundcheck::{Severity, Verdict};
use serde_json::Value;

use crate::support::*;

const DIALER: &str = "State   | Event   | Next State | Guard?
IDLE    | connect | DIALING    | -
DIALING | answer  | IDLE       | -
DIALING | timeout | BACKOFF    | tries==0
DIALING | timeout | FAILED     | tries>=1
BACKOFF | elapsed | DIALING    | -
";

/// Each finding that is not routine and not a note, as its code, its severity's initial and its line.
fn said(text: &str) -> Vec<String> {
    let report = check_bytes(text);
    let findings = report.findings.iter().filter(|finding| {
        finding.severity != Severity::Info
            && !["S5", "A1_", "A3", "A7"].iter().any(|id| finding.code.starts_with(id))
    });
    findings
        .map(|finding| {
            format!(
                "{} {} {}",
                finding.code,
                &finding.severity.name()[..1],
                finding.location.as_ref().unwrap().line
            )
        })
        .collect()
}

/// A diagram that starts in `A`, with `; ` between its lines and `@` for the start of a declaration.
pub(crate) fn diagram(lines: &str) -> String {
    let lines = lines.replace("; ", "\n").replace("&lt\n", "&lt;").replace('@', "%% groundcheck: ");
    format!("stateDiagram-v2\n[*] --> A\n{lines}")
}

/// `pass`, or else the verdict and each code that decides it.
pub(crate) fn outcome(text: &str) -> String {
    let report = check_bytes(text);
    let deciding = report
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error || finding.code == "MODEL_NOT_HELD");
    let mut words = vec![format!("{:?}", report.verdict).to_lowercase()];
    words.extend(deciding.map(|finding| finding.code.clone()));
    words.dedup();
    words.join(" ")
}

/// Fails with all the texts whose [`outcome`] is not the one beside them.
#[track_caller]
pub(crate) fn assert_outcomes<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) {
    let wrong = cases.into_iter().filter(|(text, wanted)| outcome(text) != *wanted).map(|(text, wanted)| {
        let report = check_bytes(text.clone());
        let messages = Vec::from_iter(report.findings.iter().take(3).map(|finding| &finding.message));
        format!("{text}\nis {}, not {wanted}: {messages:?}\n\n", outcome(&text))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

fn arrows(text: &str) -> Vec<String> {
    let model: Value = convert(text, Target::Json).parse().unwrap();
    let arrow =
        |arrow: &Value| ["from", "event", "to"].map(|key| arrow[key].as_str().unwrap_or("-")).join(" ");
    model["transitions"].as_array().unwrap().iter().map(arrow).collect()
}

#[test]
fn a_table_with_no_way_out_and_a_counter_that_never_counts() {
    assert_eq!(said(DIALER), ["S2_NO_TRANSITIONS e 5", "MODEL_NEVER_WRITTEN w 4"]);
    assert!(
        only_finding(&check_bytes(DIALER), "S2_NO_TRANSITIONS")
            .help
            .contains("<!-- groundcheck: terminal FAILED -->")
    );
    assert_eq!(
        check_bytes(format!("{DIALER}\n<!-- groundcheck: terminal FAILED -->")).verdict,
        Verdict::Pass
    );
}

#[test]
fn cells_and_comments_as_people_write_them() {
    let table = "State | Event | Next\nA | ok, cancel | B\nB | x | N/A\n";
    assert_eq!(arrows(table), ["A ok B", "A cancel B", "B x B"]);
    for comment in ["<!-- groundcheck never B -->", "# groundcheck: never B", "// groundcheck: never B"] {
        assert!(
            said(&format!("{table}\n{comment}")).contains(&"S7_INVARIANT_VIOLATION e 5".to_owned()),
            "{comment}"
        );
    }
    assert_eq!(arrows(&format!("\n# groundcheck: a report\n\n{table}")), arrows(table));
    assert_eq!(
        arrows("- a list\n  ```mermaid\n  ---\n  title: t\n  ---\n  stateDiagram\n  A --> B\n  ```"),
        ["A - B"]
    );
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    let boxed = |line: &str| format!("| {line} |\n");
    let (head, rows) = DIALER.split_once('\n').unwrap();
    let markdown = format!(
        "# Dialer\n\n{}|---|---|---|---|\n{}\nNotes.",
        boxed(head),
        String::from_iter(rows.lines().map(boxed))
    );
    let reordered =
        String::from_iter(DIALER.lines().map(|line| Vec::from_iter(line.rsplit('|')).join("|") + "\n"));
    for text in [
        markdown.replace("IDLE", "`IDLE`").replace("FAILED", "**FAILED**"),
        markdown.replace('\n', "\r\n"),
        format!("\u{feff}\n\n{}", DIALER.replace('\n', "\r")),
        format!("```\n{DIALER}```"),
        DIALER.replace('|', "\t"),
        DIALER.replace(head, "FROM | trigger | target | Condition").replace("| -", "|"),
        reordered,
        DIALER.replace(head, "Current call | Event | New call | Guard"),
        DIALER.replace(head, "State | Event | Transition | Guard"),
    ] {
        assert_eq!(convert(&text, Target::Json), convert(DIALER, Target::Json), "{text}");
    }
}

#[test]
fn a_sketch_is_not_held_to_what_it_leaves_open() {
    for (lines, wanted) in [
        ("A --> B; A --> C; B --> [*]; C --> [*]", &[][..]),
        ("state A {; [*] --> X; X --> [*]; }", &[]),
        (
            "%% groundcheck: var n 0..3 = 0; %% groundcheck var MAX = 3; A --> A : go [n &lt;  MAX] / n++; A --> [*] : go [n >= MAX]",
            &[],
        ),
        ("A --> B : go [user is admin]; B --> [*]", &[]),
        ("A --> B : go [ok]; A --> A : go [!ok]; B --> [*]", &[]),
        ("A --> B : go [n < MAX]; A --> A : go [n >= MAX]; B --> [*]", &[]),
        ("A --> B : go [paid]; A --> A : go [else]; B --> [*]", &[]),
        (
            "A --> B : go [is admin]; A --> A : go [is guest]; B --> [*]",
            &["S4_NONDETERMINISTIC_GUARDS w 4", "S6_INCOMPLETE_GUARD w 3"],
        ),
        ("A --> Stuck : boot; Stuck --> Stuck : tick", &["S3_CLOSED_SCC w 3"]),
        ("A --> B : boot; B --> B : tick; A --> [*]", &["S3_CLOSED_SCC e 3"]),
        (
            "A --> A : go [n < 2] / n++; A --> B : go [n > 2]; A --> B : quit; B --> [*]",
            &["S6_INCOMPLETE_GUARD e 3", "S1_DEAD_TRANSITION w 4"],
        ),
        ("A --> A : go [n < 2] / n++; A --> B : go [n == 2]; B --> [*]", &["S6_INCOMPLETE_GUARD w 3"]),
        ("A --> A : go [n < 2] / n++", &["S2_GUARDED_DEADLOCK e 2"]),
        ("A --> B : go; A --> A : go; B --> [*]", &["S4_AMBIGUOUS_DEFAULT e 4"]),
        (
            "A --> B : go [x && !x]; B --> [*]",
            &["S2_GUARDED_DEADLOCK e 2", "S1_UNREACHABLE_STATE w 3", "S1_DEAD_TRANSITION w 3"],
        ),
        ("state C <<choice>>; A --> C : go; C --> A : if busy; C --> [*] : else", &[]),
        (
            "state A {; [*] --> X; X --> Y : a; Y --> X : b; }; A --> [*] : stop; A --> A : stop",
            &["S4_AMBIGUOUS_DEFAULT e 9"],
        ),
    ] {
        assert_eq!(said(&diagram(lines)), wanted, "{lines}");
    }
}

#[test]
fn what_a_model_cannot_hold_rules_out_a_pass() {
    for text in [ diagram("A --> A : go [n < 9] / n = twice(n); A --> [*] : stop"),
diagram("%% groundcheck: var n 0..3 = 0; %% groundcheck: always n <= 1; A --> [*] : go / n = m"),
diagram("%% groundcheck: always n <= 1; A --> B : go / n++; B --> [*] : go / n *= factor"),
"setup({ actions: { kick: raise({ type: 'GO' }) } }).createMachine({ initial: 'a', states: { a: { entry: 'kick', on: { GO: 'a' } } } })".to_owned(),
"createMachine({ on: { GO: {} } }) /* groundcheck: var n = 0 */".to_owned(),
        diagram("state F <<fork>>; A --> F; F --> B; F --> C; B --> [*]; C --> [*]"),
        "createMachine({ initial: 'a', states: { a: { entry: raise({ type: 'GO' }), on: { GO: 'a' } } } })"
            .to_owned(),
    ] {
        let report = check_bytes(text.clone());
        assert_eq!((report.verdict, report.count_of("MODEL_NOT_HELD")), (Verdict::Inconclusive, 1), "{text}");
    }
}

#[test]
fn nested_states_are_made_flat() {
    let nested = "state A {; [*] --> X; X --> [*] : a; }; A --> B; A --> B : stop; note right of B; A --> Z; end note; B --> [*]";
    assert_eq!(arrows(&diagram(nested)), ["X a A.[*]", "A.[*] - B", "X stop B", "A.[*] stop B"]);
    let fetcher = "export const m = setup({ guards: { ok: () => true } }).createMachine({
      id: 'm', initial: 'idle', context: { n: 0 },
      states: {
        idle: { on: { GO: [{ target: 'load', guard: 'ok' }, { target: '#m.end' }] } }, // a comment, with }
        load: { invoke: { src: 'fetch', onDone: 'end', onError: { target: 'idle', actions: assign({ n: ({ context }) => context.n + 1 }) } }, after: { 500: 'idle' } },
        end: { type: 'final' },
      },
    });";
    assert_eq!(
        arrows(fetcher),
        [
            "idle GO load",
            "idle GO end",
            "load done fetch end",
            "load error fetch idle",
            "load after 500 idle"
        ]
    );
    assert_eq!(said(fetcher), [""; 0]);
    assert_eq!(arrows("createMachine({ on: { ADD: { actions: 'add' } } })"), ["(machine) ADD (machine)"]);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("# Prices\n\n| Item | Price |\n|---|---|\n| tea | 3 |", 3, "not a state machine"),
        ("flowchart TD\nA --> B", 1, "`flowchart` diagram"),
        ("Dear reader,", 1, "no state machine"),
        (&diagram("state B {; A --> C"), 3, "never closed"),
        (&diagram("A -> B"), 3, "no state, arrow or note"),
        (&diagram("A --> B; %% groundcheck: terminal C"), 4, "no state `C`"),
        (&diagram("A --> B; %% groundcheck: termnal B"), 4, "`termnal`"),
        (&format!("{DIALER}IDLE | a | IDLE | - | more"), 7, "5 cells"),
        ("createMachine({ initial: 'a',\nstates: { a: { on: { GO: 'b' } } } })", 2, "no state `b`"),
        ("createMachine({ initial: 'a', states: {\na: { type: 'history' } } })", 2, "history"),
        ("createMachine({ initial: 'a', states: { a: {},\n...more } })", 2, "`...more`"),
    ] {
        let report = groundcheck::fsm::check(groundcheck::Source::new("notes", text), Default::default());
        let finding = only_finding(&report, "MODEL_INVALID");
        assert!(
            finding.location.as_ref().unwrap().line == line && finding.message.contains(cause),
            "{text}: {finding:?}"
        );
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let examples = [
        include_str!("../../examples/fsm/dialer.md"),
        include_str!("../../examples/fsm/order.mmd"),
        include_str!("../../examples/fsm/player.xstate.js"),
        include_str!("../../examples/fsm/refactoring.md"),
        include_str!("../../examples/protocols/peterson.mmd"),
        include_str!("../../examples/protocols/tcp-opening.mmd"),
    ];
    let marks = [
        "{", "}", "[", "]", "(", ")", "\"", "'", "`", "|", ":", "\n", "--", "-->", "[*]", "é", "/", "\\",
        ",", ";", "<", "%%", "#", ".", "\t", " ", "?", "!", "=",
    ];
    let mut refused = 0;
    for seed in seeds(6000) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut text = Vec::from_iter(examples[rng.usize(..examples.len())].chars());
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..text.len());
            let end = text.len().min(at + rng.usize(..12));
            text.splice(at..end, marks[rng.usize(..marks.len())].chars());
        }
        let report = check_bytes(String::from_iter(&text));
        assert!(report.findings.iter().all(|finding| finding.location.is_some()), "seed {seed}");
        refused += u32::from(report.verdict == Verdict::Invalid);
    }
    assert!(refused > 1000);
}

#[test]
fn a_declaration_is_never_dropped_in_silence() {
    let chart = "createMachine({ initial: 'A', states: { A: { on: { go: 'B' } }, B: { type: 'final' } } })";
    for comment in [
        "/** groundcheck: never B */",
        "/*\n * A note.\n * groundcheck: never B\n */",
        "// Groundcheck: never B",
    ] {
        assert_eq!(
            check_bytes(format!("{comment}\n{chart}")).count_of("S7_INVARIANT_VIOLATION"),
            1,
            "{comment}"
        );
    }
    let model = machine(&["A go B!"], serde_json::json!({}));
    assert_eq!(
        check_bytes(format!("<!-- groundcheck: never B -->\n```json\n{model}\n```")).verdict,
        Verdict::Invalid
    );
}

#[test]
fn an_update_that_is_not_held_rules_out_a_pass_however_it_is_written() {
    for action in ["n++", "increment n", "n += 1"] {
        let text = diagram(&format!(
            "A --> B : go; B : entry / {action}; B --> [*]; %% groundcheck: var n 0..3 = 0; %% groundcheck: always n == 0"
        ));
        assert_ne!(check_bytes(text).verdict, Verdict::Pass, "{action}");
    }
}

#[test]
fn a_comparison_is_as_loose_as_its_earlier_model() {
    let with = |action| diagram(&format!("A --> B : go [n < 9] / {action}; B --> [*]; A --> B : go [else]"));
    let report = compare(with("n = twice(n)"), with("n = 1"), serde_json::json!({}));
    assert_eq!((report.verdict, report.count_of("MODEL_NOT_HELD")), (Verdict::Inconclusive, 1));
}

#[test]
fn only_a_machine_that_is_replaced_is_excused() {
    let fenced = |lines| format!("```mermaid\n{}\n```\n", diagram(lines));
    let (stuck, sound) = (fenced("A --> X : hang"), fenced("A --> B : go; B --> [*]"));
    assert_eq!(
        check_bytes(format!("## Current\n{stuck}\n{sound}\n## Proposed\n{sound}")).verdict,
        Verdict::Fail
    );
}

#[test]
fn tables_that_stand_for_much_more_than_they_say() {
    let table = |rows: String| check_bytes(format!("State | Event | Next State\n{rows}"));
    let targets =
        |count| format!("A | go | {}\n", Vec::from_iter((0..count).map(|n| format!("S{n}"))).join(", "));
    assert_ne!(table(targets(100)).verdict, Verdict::Invalid);
    assert!(table(targets(101)).findings[0].message.contains("limit of 100 next states"));
    let from_any = (0..400).map(|n| format!("S{n} | go | S{}\nany | e{n} | S0\n", n + 1));
    assert!(table(from_any.collect()).findings[0].message.contains("limit of 100,000 transitions"));
    let wide = format!("State|Event|Next State{}\nA|go|A{}\n", "|if".repeat(20_000), "|a".repeat(20_000));
    assert_ne!(check_bytes(wide).verdict, Verdict::Invalid);
}

#[test]
fn an_error_after_a_hundred_warnings_of_its_code_still_fails() {
    let fenced = |lines: String| format!("```mermaid\n{}\n```\n", diagram(&lines));
    let stuck = Vec::from_iter((0..100).map(|n| format!("A --> S{n} : e{n}"))).join("; ");
    let report = check_bytes(format!("## Before\n{}## After\n{}", fenced(stuck.clone()), fenced(stuck)));
    let listed = report.findings.iter().filter(|finding| finding.code == "S2_NO_TRANSITIONS");
    assert_eq!(
        (report.verdict, listed.count(), report.count_of("S2_NO_TRANSITIONS")),
        (Verdict::Fail, 101, 200)
    );
}

#[test]
fn a_hole_that_a_run_gets_to_is_found_after_hundreds_that_none_does() {
    let arrows =
        |event: &str, low: u32| format!("A --> A : {event} [n == {low}]; A --> A : {event} [n == 9]");
    let harmless = Vec::from_iter((0..250).map(|n| arrows(&format!("e{n}"), 0))).join("; ");
    let report = check_bytes(diagram(&format!(
        "{harmless}; {}; A --> A : reset / n = 0; %% groundcheck: var n 0..9 = 0",
        arrows("last", 1)
    )));
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    assert_eq!(
        Vec::from_iter(errors.map(|finding| &finding.evidence["assignment"])),
        [&serde_json::json!({ "n": 0 })]
    );
}

#[test]
fn no_check_passes_on_a_model_that_is_looser_than_its_sketch() {
    let report = check_bytes(diagram("A --> A : wait [n < 9] / n = twice(n); A --> [*] : reply"));
    assert_eq!(status(&report, "S2"), groundcheck::fsm::Status::Inconclusive);
}

#[test]
fn a_counter_that_is_changed_by_a_call_or_in_a_note_is_not_taken_to_stand_still() {
    let verdict = |lines: &str| {
        let around = "%% groundcheck: var tries 0..9 = 0; %% groundcheck: always tries <= 1; A --> [*]";
        check_bytes(diagram(&format!("{around}; {lines}"))).verdict
    };
    assert_eq!(verdict("A --> A : fail [tries < 3] / incrementTries()"), Verdict::Fail);
    assert_eq!(verdict("A --> A : fail [tries < 1] / increment_tries"), Verdict::Pass);
    assert_eq!(
        verdict("A --> A : fail [tries < 1] / tries++; A --> A : odd / doubleTries()"),
        Verdict::Inconclusive
    );
    assert_eq!(verdict("A --> A : fail [tries < 1] / tries++, logTries()"), Verdict::Pass);
    for note in ["note right of A : entry / tries++", "note right of A; entry / tries++; end note"] {
        assert_eq!(verdict(&format!("A --> A : fail; {note}")), Verdict::Fail, "{note}");
    }
}

#[test]
fn a_guard_with_two_bounds() {
    let model = |guard: &str| convert(&diagram(&format!("A --> A : go [{guard}] / n++")), Target::Json);
    assert_eq!(model("0 <= n < 3"), model("n >= 0 && n < 3"));
}

#[test]
fn a_row_can_say_that_the_machine_ends() {
    assert_eq!(arrows("State | Event | Next\nA | go | B\nB | (terminal) | -\n"), ["A go B"]);
    assert_eq!(check_bytes("State | Event | Next\nA | go | B\nB | (terminal) | -\n").verdict, Verdict::Pass);
}

#[test]
#[cfg(feature = "claims")]
fn tables_in_a_document() {
    let table = |head: &str, rows: &str| {
        format!("\n\nAnd:\n\n| {head} |\n|---|---|---|\n| {} |\n", rows.replace("; ", " |\n| "))
    };
    let machines = |text: String| {
        let report = groundcheck::check_document(
            &groundcheck::Source::new("a.md", text),
            Some(&Default::default()),
            None,
        );
        let claims =
            report.details["claims"].as_array().unwrap().iter().filter(|claim| claim["kind"] == "machine");
        Vec::from_iter(claims.map(|claim| claim["status"].as_str().unwrap().to_owned())).join(" ")
    };
    let routes = table("Event | Source | Target", "order | web | api; charge | api | ledger");
    assert_eq!(machines(routes.clone()), "");
    assert_eq!(machines(format!("## Transitions{routes}")), "refuted");
    assert_eq!(machines(table("From | Event | To", "idle | go | running; running | x | stuck")), "refuted");

    let part = |rows| table("State | Event | Next", rows);
    let main = part("Idle | go | Busy; Busy | ok | Idle; Busy | fail | Failed");
    assert_eq!(machines(main.clone() + &part("Failed | reset | Idle")), "confirmed");
    assert_eq!(machines(main.clone() + &part("Failed | give up | Lost")), "refuted");
    assert_eq!(machines(main.clone() + &part("Shut | open | Ajar; Ajar | push | Shut")), "refuted confirmed");
    assert_eq!(machines(main + &part("Idle | go | Failed; Failed | reset | Idle")), "refuted confirmed");
}

#[test]
fn a_brace_too_many_on_the_line_of_a_state_is_named() {
    assert_eq!(check_bytes(diagram("state A { B }; A --> [*]")).count_of("MODEL_INVALID"), 0);
    let report = check_bytes(diagram("state A { } }; A --> [*]"));
    assert_eq!(only_finding(&report, "MODEL_INVALID").message, "this brace belongs to no state");
}

#[test]
#[cfg(feature = "claims")]
fn a_table_of_test_results_is_no_machine() {
    let document = "# Checks\n\n| Command | Result | Status |\n|---|---|---|\n| `npm test` | 3 passed | PASS |\n| `npm run lint` | OK | PASS |\n";
    let report = groundcheck::check_document(&groundcheck::Source::new("checks.md", document), None, None);
    assert!(report.findings.iter().all(|finding| !finding.code.starts_with("S2")), "{:?}", report.findings);
}
