//! Diagrams and tables that are systems of machines.

use groundcheck::Verdict;
use groundcheck::fsm::Target;
use serde_json::{Value, json};

use crate::sketches::{assert_outcomes, diagram, outcome};
use crate::support::*;

const BROKEN: &str = "fail S7_INVARIANT_VIOLATION";
const INVALID: &str = "invalid MODEL_INVALID";

/// A diagram whose first state has these regions. `around` stands before that.
fn regions(around: &str, regions: &[&str]) -> String {
    diagram(&format!("{around}; state A {{; {}; }}", regions.join("; --; ")))
}

fn model(text: &str) -> Value {
    convert(text, Target::Json).parse().unwrap()
}

fn has_deadlock(text: &str) -> bool {
    outcome(text).contains(" S2_")
}

#[test]
fn each_protocol_passes_and_its_twin_fails_for_its_reason() {
    for (name, code) in [
        ("peterson", "S7_INVARIANT_VIOLATION"),
        ("alternating-bit", "S7_INVARIANT_VIOLATION"),
        ("two-phase-commit", "S7_INVARIANT_VIOLATION"),
        ("tcp-opening", "S2_"),
        ("bounded-queue", "A5_OVERFLOW"),
    ] {
        let [sound, broken] = ["", "-broken"].map(|twin| {
            std::fs::read_to_string(format!(
                "{}/examples/protocols/{name}{twin}.mmd",
                env!("CARGO_MANIFEST_DIR")
            ))
            .unwrap()
        });
        assert_eq!(outcome(&sound), "pass", "{name}");
        assert!(
            outcome(&broken).starts_with("fail") && outcome(&broken).contains(code),
            "{name}: {}",
            outcome(&broken)
        );
        assert!(sound.lines().count() <= 40, "{name}");
    }
}

#[test]
fn a_constant_can_be_set() {
    let text = include_str!("../../examples/protocols/two-phase-commit.mmd");
    let [two, four] = [2, 4].map(|count| check_text_with(text, json!({ "set": { "N": count } })));
    assert_eq!((two.verdict, four.verdict), (Verdict::Pass, Verdict::Pass));
    assert!(details(&two).configurations < details(&four).configurations);
}

#[test]
fn a_system_ends_only_when_every_region_does() {
    let (upload, index) = ("[*] --> U; U --> Up : sent", "[*] --> I; I --> In : built");
    assert!(has_deadlock(&regions("@terminal Up", &[upload, index])));
    assert!(has_deadlock(&regions(
        "@terminal Up & In, U & I",
        &[upload, &format!("{index}; I --> Wedged : crash")]
    )));
    assert_outcomes([
        (regions("@terminal Up, In", &[upload, index]), "pass"),
        (regions("@terminal Up & In", &[upload, index]), "pass"),
        (regions("@terminal A", &[upload, index]), "pass"),
        (regions("", &["[*] --> U; U --> [*] : sent", "[*] --> I; I --> [*] : built"]), "pass"),
    ]);
    let parallel = "createMachine({ type: 'parallel', states: { a: { initial: 'x', states: { x: {} } }, b: { initial: 'y', states: { y: {} } } } })";
    assert!(has_deadlock(&format!("{parallel} // groundcheck: terminal a.x")));
    assert_eq!(outcome(&format!("{parallel} // groundcheck: terminal a.x, b.y")), "pass");
}

#[test]
fn a_state_with_regions_is_entered_and_left_as_a_whole() {
    let (left, right) = ("[*] --> L; L --> [*] : l / n++", "[*] --> R; R --> [*] : r / n++");
    let counted = "@var n 0..2 = 0; @always !in(Z) || n == 2; Z --> [*]";
    assert_outcomes([
        (regions(&format!("{counted}; A --> Z"), &[left, right]), "pass"),
        (regions(&format!("{counted}; A --> Z : cancel"), &[left, right]), BROKEN),
        (regions(&format!("{counted}; A --> Z; A --> A : again / n = 0"), &[left, right]), "pass"),
        (
            regions("@never Z && R; Z --> [*]", &["[*] --> L; L --> Z : fail", "[*] --> R; R --> R : spin"])
                .replace("[*] --> A", "[*] --> A\nA --> Z : stop"),
            "pass",
        ),
        (regions("@leads-to A -> Z; Z --> [*]; A --> Z; @var n 0..2 = 0", &[left, right]), "pass"),
    ]);
}

#[test]
fn regions_are_not_multiplied_out() {
    let ring = |n: usize| {
        format!(
            "[*] --> X{n}; X{n} --> Y{n} : tick; Y{n} --> Z{n} : tick; Z{n} --> X{n} : tick; X{n} --> W{n} : [false == true]"
        )
    };
    let rings = Vec::from_iter((0..30).map(ring));
    let report = check_bytes(regions("", &Vec::from_iter(rings.iter().map(String::as_str))));
    assert_eq!((report.verdict, details(&report).configurations), (Verdict::Pass, 3));
}

#[test]
fn a_shared_event_is_a_broadcast_unless_it_is_declared_otherwise() {
    let both = ["[*] --> L; L --> L2 : go; L2 --> L : back", "[*] --> R; R --> R2 : go; R2 --> R : back"];
    let late = [
        "[*] --> L; L --> L2 : go; L2 --> L : back",
        "[*] --> R0; R0 --> R : wake; R --> R2 : go; R2 --> R : back",
    ];
    assert_outcomes([
        (regions("@never L2 && R", &both), "pass"),
        (regions("@never L2 & R; @interleaved go, back", &both), BROKEN),
        (regions("@never L2 && R0; @recovery R", &late), BROKEN),
        (regions("@never L2 && R0; @recovery R; @rendezvous go", &late), "pass"),
        (regions("@rendezvous og", &both), INVALID),
        (diagram("@process P[2]; @never P[0].A && P[1].B; A --> B : go; B --> A : back"), BROKEN),
    ]);
}

#[test]
fn a_guard_can_ask_for_another_region() {
    let with = |guard: &str| {
        regions(
            "@never Go && Red; @terminal Green",
            &[
                "@process Light; [*] --> Red; Red --> Green : change",
                &format!("[*] --> Wait; Wait --> Go : drive [{guard}]; Go --> [*]"),
            ],
        )
    };
    assert_outcomes(
        ["in(Green)", "in(Light.Green)", "Light.Green", "!in(Red)"].map(|guard| (with(guard), "pass")),
    );
}

#[test]
fn conversion_gives_version_1_where_that_can_hold_the_diagram() {
    let two = ["[*] --> L; L --> L2 : go [in(R)] / n++", "[*] --> R; R --> R2 : on"];
    let flat = model(&regions("", &two));
    assert_eq!((&flat["schemaVersion"], &flat["init"]), (&json!(1), &json!("L & R")));
    let hashes = [regions("", &two), flat.to_string()].map(|text| details(&check_bytes(text)).model_hash);
    assert_eq!(hashes[0], hashes[1]);
    for needs_more in ["@fair go", "@const N = 1", "@leads-to L -> L2"] {
        assert_eq!(model(&regions(needs_more, &two))["schemaVersion"], 2, "{needs_more}");
    }
}

#[test]
fn messages_in_their_spellings() {
    let with = |send: &str, receive: &str| {
        regions(
            "@chan c 1 of 0..3; @var buf[2] 0..3 = [1, 2]; @var i 0..1 = 1; @var x 0..3 = 0; @terminal S2, R2; @never R2 && x != 2 && buf[0] != 2",
            &[&format!("[*] --> S; S --> S2 : {send}"), &format!("[*] --> R; R --> R2 : {receive}")],
        )
    };
    let sends = [
        "c!2", "/ c!2", "go / c!1 + 1", "go, c!2", "go/c!2", "c ! 2", "c!buf[i]", "c!buf[i] [i > 0]",
        "[i > 0] c!2", "c!4 / 2", "c!2 / i = 0",
    ];
    let receives = [
        "c?x",
        "c ? x",
        "c?x [x == 2]",
        "c?x[x == 2]",
        "c?x if x > 1",
        "poll, c?x",
        "c?buf[0]",
        "c?buf[i - 1] [i > 0]",
        "c?2 / x = 2",
        "c?/x = 2",
        "c?y / x = y",
    ];
    assert_outcomes(sends.map(|send| (with(send, "c?x"), "pass")));
    assert_outcomes(receives.map(|receive| (with("c!2", receive), "pass")));
    assert_outcomes([
        (with("c!1", "c?x"), BROKEN),
        (with("c!nothing", "c?x"), INVALID),
        (with("c!2", "c?FIN"), INVALID),
    ]);
    assert!(has_deadlock(&with("c!2", "c?1")));
}

#[test]
fn an_arrow_with_no_guard_takes_the_other_messages() {
    let with = |other: &str, sent: &str| {
        regions(
            "@chan c 0 of {SYN, FIN}; @terminal S2, Open, Shut; @never Shut",
            &[
                &format!("[*] --> S; S --> S2 : c!{sent}"),
                &format!("[*] --> R; R --> Open : c?m [m == SYN]; R --> Shut : {other}"),
            ],
        )
    };
    assert_outcomes(
        ["c?m", "c?m [else]"]
            .into_iter()
            .flat_map(|other| [(with(other, "SYN"), "pass"), (with(other, "FIN"), BROKEN)]),
    );
}

#[test]
fn what_follows_a_process_is_its_own() {
    let counting = |before: &str, after: &str| {
        diagram(&format!("{before}; @process P[2]; {after}; A --> B : go / n++; B --> [*]"))
    };
    let other = |label: &str| {
        regions(
            "@terminal L2, R2",
            &[
                "@process P; @var n 0..1 = 0; [*] --> L; L --> L2 : l / n++",
                &format!("[*] --> R; R --> R2 : {label}"),
            ],
        )
    };
    assert_outcomes([
        (counting("", "@var n 0..1; @always n == 0 || in(B); @always P[0].n <= 1"), "pass"),
        (counting("@var n 0..1", ""), "fail A5_OVERFLOW"),
        (counting("", "@var n 0..1; @always self == 0 || n == 0"), BROKEN),
        (counting("@always n <= 1", "@var n 0..1"), INVALID),
        (counting("", "@var n 0..1; B : entry / n = 0; A : entry / n = self - self"), "pass"),
        (other("r [P.n == 1]"), "pass"),
        (other("r [n == 1]"), "pass"),
        (other("r / n = 0"), INVALID),
    ]);
}

#[test]
fn processes_may_each_have_a_state_with_the_same_id() {
    let [first, second] = [["P", "a"], ["Q", "b"]]
        .map(|[name, event]| format!("@process {name}; [*] --> Idle; Idle --> Done : {event}"));
    let report = check_bytes(regions("@terminal Done; @leads-to P.Idle -> Q.Done", &[&first, &second]));
    assert_eq!((report.verdict, details(&report).configurations), (Verdict::Pass, 4));
    assert_eq!(outcome(&regions("@leads-to Idle -> Done", &[&first, &second])), INVALID);
}

#[test]
fn fairness_for_an_event_a_machine_or_a_channel() {
    let with = |fair: &str| {
        regions(
            &format!("@chan c 1 lossy; @leads-to R -> Got; @terminal Got, S; {fair}"),
            &[
                "@process Sender; [*] --> S; S --> S : send / c!",
                "@process Receiver; [*] --> R; R --> Got : take, c?",
            ],
        )
    };
    assert_outcomes([
        (with("@fair Receiver"), "fail A9_LEADS_TO_VIOLATION"),
        (with("@fair c, Receiver"), "pass"),
        (with("@fair chan c; @fair strong event take"), "pass"),
        (with("@fair c, A"), "pass"),
        (with("@fair Reciever"), INVALID),
    ]);
}

#[test]
fn diagrams_and_tables_that_declare_processes_are_one_system() {
    let client = "```mermaid\nstateDiagram-v2\n%% groundcheck: chan ask 1; chan answer 1; process Client\n[*] --> Idle\nIdle --> Waiting : call / ask!\nWaiting --> Idle : answer?\n```\n";
    let server = |action: &str| {
        format!(
            "\n<!-- groundcheck: process Server -->\n\nState | Event | Next | Action\n--|--|--|--\nIdle | ask? | Busy | -\nBusy | done | Idle | {action}\n"
        )
    };
    let (sound, mute) = (format!("{client}{}", server("answer!")), format!("{client}{}", server("-")));
    assert_eq!(outcome(&sound), "pass");
    assert_eq!(model(&sound)["machines"].as_array().unwrap().len(), 2);
    assert!(has_deadlock(&mute));
    let twice = check_bytes(format!("{sound}\n## Another\n{mute}"));
    assert_eq!(
        Vec::from_iter(details(&twice).machines.iter().map(|machine| machine.verdict)),
        [Verdict::Pass, Verdict::Fail]
    );
    assert!(outcome(&format!("## Before\n{sound}\n## After\n{mute}")).contains("D4_NEW_DEADLOCK"));
}

#[test]
fn a_bad_declaration_is_refused_at_its_line() {
    for declaration in [
        "const N",
        "const N = 1, N = 2",
        "chan c",
        "chan c 1 of",
        "chan c 99999999",
        "var a[M] boolean",
        "var a[99999999] boolean",
        "var k {}",
        "var k {X} = Y",
        "process",
        "process P[",
        "process P[99999999]",
        "process P[M]",
        "fair",
        "fair nothing",
    ] {
        let report = check_bytes(diagram(&format!("@{declaration}; A --> A : go")));
        assert_eq!(report.verdict, Verdict::Invalid, "{declaration}");
        assert_eq!(report.findings[0].location.as_ref().unwrap().line, 3, "{declaration}");
    }
}
