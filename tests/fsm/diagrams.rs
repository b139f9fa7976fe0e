//! Mermaid's state diagrams, PlantUML, flowcharts and Graphviz: what is read from them, and where they are found.

use groundcheck::fsm::{self, Target};
use groundcheck::{Kind, Report, Source, Verdict};
use serde_json::Value;

use crate::support::{codes, convert, only_finding};

const SLIP: &str = "MODEL_DRAWN_DIFFERENTLY";

fn check(text: &str) -> Report {
    fsm::check(Source::new("notes", text), fsm::Options::default())
}

/// The machine in short: `>` before the initial state, each transition as `from event to`, and `!` after each end.
#[track_caller]
fn outline(text: &str) -> String {
    let model: Value = serde_json::from_str(&convert(text, Target::Json)).unwrap();
    let word = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let mut parts = vec![format!(">{}", word(&model["init"]))];
    for step in model["transitions"].as_array().unwrap() {
        parts.push(["from", "event", "to"].map(|key| word(&step[key])).join(" "));
    }
    for end in model["states"].as_array().unwrap().iter().filter(|state| state["terminal"] == true) {
        parts.push(format!("{}!", word(&end["id"])));
    }
    parts.join(", ")
}

fn mermaid(lines: &str) -> String {
    format!("stateDiagram-v2\n[*] --> A\n{lines}\n")
}

fn plantuml(lines: &str) -> String {
    format!("@startuml\n[*] --> A\n{lines}\n@enduml\n")
}

fn fenced(heading: &str, tag: &str, block: &str) -> String {
    format!("# Notes\n\n## {heading}\n\n```{tag}\n{block}\n```\n")
}

#[test]
fn mermaid_lines_are_read_as_mermaid_reads_them() {
    for (lines, expected) in [
        ("A --> title\ntitle:::hot --> B : jam", ">A, A - title, title jam B"),
        ("A --> hide\nhide --> direction\ndirection-->B", ">A, A - hide, hide - direction, direction - B"),
        ("# A --> C\nA --> B # or C", ">A, A - B"),
        ("A --> B#1 : see #2", ">A, A see #2 B#1"),
        ("state \"Two\nlines; 50%% off\" as B\nA --> B", ">A, A - B"),
        ("accDescr {x\nA --> C\n} A --> B", ">A, A - B"),
        ("accTitle: A --> C\nA --> B", ">A, A - B"),
        ("%%{init: {\n\"theme\": \"dark\"\n}}%%\nA --> B", ">A, A - B"),
        ("note left of A\nthe end note\nA --> C\nend note\nA --> B", ">A, A - B"),
        ("CLASSDEF hot fill:#f00\nDirection LR\nA --> B", ">A, A - B"),
        ("A --> P\nstate P { state Q { B --> C } }", ">A, A - B, B - C"),
    ] {
        assert_eq!(outline(&mermaid(lines)), expected, "{lines}");
        assert!(!codes(&check(&mermaid(lines))).contains(&SLIP), "{lines}");
    }
}

#[test]
fn a_plain_meaning_is_read_with_a_warning_where_mermaid_draws_another() {
    for (lines, expected, said) in [
        ("A --> In Progress", ">A, A - In Progress", "a state for each of its words"),
        (
            "A --> Style Review\nStyle Review --> B",
            ">A, A - Style Review, Style Review - B",
            "each of its words",
        ),
        ("A --> note\nnote --> B", ">A, A - note, note - B", "for an id"),
        ("A --> Job::Open\nJob::Open --> B", ">A, A - Job::Open, Job::Open - B", "for an id"),
        ("A -> B : go", ">A, A go B", "no arrow but"),
        ("A → B : go", ">A, A go B", "no arrow but"),
        ("A -->|go| B", ">A, A go B", "after a colon"),
        ("A -- go --> B", ">A, A go B", "after a colon"),
        ("A --> B --> C : go", ">A, A - B, B go C", "one state at each end"),
        ("A --> B\nA, B --> C", ">A, A - B, A - C, B - C", "one state at each end"),
        ("A : waits; A --> B", ">A, A - B", "semicolon"),
        ("A --> B：go", ">A, A go B", "colons"),
        ("A --> B : set direction LR", ">A, A set direction LR B", "leaves it out"),
        ("// A --> C\nA --> B", ">A, A - B", "comment"),
        ("title My machine\nA --> B", ">A, A - B", "as states"),
    ] {
        assert_eq!(outline(&mermaid(lines)), expected, "{lines}");
        let report = check(&mermaid(lines));
        assert!(only_finding(&report, SLIP).message.contains(said), "{lines}: {:?}", report.findings);
    }
}

#[test]
fn what_might_hide_an_arrow_is_refused_at_its_line() {
    for (text, line) in [
        (mermaid("A <--> B"), 3),
        (mermaid("A --> B C --> D"), 3),
        (mermaid("A - B : go"), 3),
        (mermaid("note left of A\nA --> B\nnote left of B\nend note"), 3),
        (mermaid("state \"Waiting as B\nA --> B"), 3),
        (mermaid("state \"Waiting as B\nA --> B\nstate \"Busy\" as C"), 3),
        (mermaid("%%{ old\nA --> B\n%% why"), 3),
        (plantuml("page load --> B"), 3),
        (plantuml("note taken --> B : go"), 3),
        ("flowchart LR\nA[\"Open] --> B\nB --> C[\"Shut\"]".to_owned(), 2),
        (plantuml("A --> B --> C"), 3),
        (plantuml("A:x --> B"), 3),
        (plantuml("note left of A\nA --> B"), 3),
        (plantuml("/' A --> B"), 3),
        ("flowchart LR\nA[open --> B\nB --> C[Shut]".to_owned(), 2),
        ("flowchart LR\nstyle guide --> B".to_owned(), 2),
        ("digraph {\na -> b [label=\"go]\n}".to_owned(), 2),
        ("digraph {\na -> b\n}\nb -> c".to_owned(), 4),
    ] {
        let report = check(&text);
        assert_eq!(only_finding(&report, "MODEL_INVALID").location.as_ref().unwrap().line, line, "{text}");
    }
}

#[test]
fn plantuml_has_many_ways_to_draw_one_arrow() {
    for line in [
        "A -> B : go",
        "A-down->B:go",
        "A -[#red,dashed]l-> B : <b>go</b>",
        "A x--[bold]->o B <<new>> : **go**",
        "B <-up- A : go",
        "A --> B : \\\ngo",
        "A --> B : go /' why '/",
        "state \"Busy\" as B #red;line:blue : works\nA --> B : go",
        "state B as \"Busy\" <<warm>>\nA --> B : go\nB -[hidden]-> C",
        "' A --> C\n/'\nA --> C\n'/\nA --> B : go",
        "note on link\nA --> C\nend note\nnote \"x\" as N\nN --> A\nA --> B : go",
        "legend right\nA --> C\nendlegend\ntitle A --> C\nskinparam state {\nFontSize 9\n}\nA --> B : go",
        "!theme plain\n!define HOT #f00\nleft to right direction\nhide empty description\nA -[HOT]-> B : go",
        "state A {\nA : one\n--\nA : two\n}\nframe F {\nA --> B : go\n}",
    ] {
        assert_eq!(outline(&plantuml(line)), ">A, A go B", "{line}");
    }
}

#[test]
fn plantuml_and_mermaid_agree_on_nested_states_regions_and_choices() {
    let body = "A --> P : go\nstate P {\n[*] --> B\nB --> [*] : b\n--\n[*] --> C\nC --> [*] : c\n}\n\
        state D <<choice>>\nP --> D\nD --> A : [n < 2] / n++\nD --> [*] : else\nA : entry / seen = true";
    let [of_plantuml, of_mermaid] = [plantuml(body), mermaid(body)].map(|text| convert(&text, Target::Json));
    assert_eq!(of_plantuml, of_mermaid);
    assert_eq!(convert(&plantuml(&body.replace("\n--\n", "\n||\n")), Target::Json), of_mermaid);
}

#[test]
fn plantuml_stereotypes_and_paths() {
    let ends = "@startuml\nA --> E : stop\nS --> A\nstate S <<start>>\nstate E <<end>>\n@enduml";
    assert_eq!(outline(ends), ">S, A stop E, S - A, E!");
    let points = "state P {\nstate In <<entryPoint>>\nIn --> B\nB --> Out\nstate Out <<exitPoint>>\n}\nA --> In\nOut --> P.B";
    assert_eq!(outline(&plantuml(points)), ">A, In - B, B - Out, A - In, Out - B");
}

#[test]
fn what_plantuml_says_and_the_model_cannot_hold_rules_out_pass() {
    assert_eq!(check(&plantuml("A --> [*]")).verdict, Verdict::Pass);
    for lines in [
        "!include more.iuml",
        "!define STEP go\nA --> A : STEP",
        "!procedure $fail($from)\n$from --> Broken\n!endprocedure\n$fail(A)",
        "!if %true()\nA --> A : go\n!endif",
        "state P {\n[*] --> B\n}\nA --> P[H] : resume\nP --> A : pause",
        "A --> ==bar==\n==bar== --> A",
        "remove A",
    ] {
        let report = check(&plantuml(&format!("A --> [*]\n{lines}")));
        assert_eq!(report.verdict, Verdict::Inconclusive, "{lines}: {:?}", report.findings);
        only_finding(&report, "MODEL_NOT_HELD");
    }
}

#[test]
fn each_state_diagram_of_a_plantuml_file_is_checked() {
    let file =
        [plantuml("A --> [*]"), "@startuml\nAlice -> Bob : hi\n@enduml\n".into(), plantuml("A --> Stuck")];
    let report = check(&file.concat());
    assert_eq!(only_finding(&report, "S2_NO_TRANSITIONS").location.as_ref().unwrap().line, 10);
}

#[test]
fn flowcharts_by_their_links_and_outlines() {
    for (lines, expected) in [
        ("A -->|go| B -- on --> C -. off .-> D ==> A", ">A, A go B, B on C, C off D, D - A"),
        ("A & B --> C\nA <--> B\nC ~~~ A", ">A, A - C, B - C, A - B, B - A"),
        ("B[Busy<br/>for now] --> I[\"💤 Idle\"]\nS(( )) --> I --> B", ">Idle, Busy - Idle, Idle - Busy"),
        ("B --> E([Over])\nS([Off]) --> B", ">Off, B - Over, Off - B, Over!"),
        ("A([One]) --> B([Two]) --> C([Three])", ">One, One - Two, Two - Three"),
        ("A --> B(((Kept))) --> C[End]", ">A, A - Kept, Kept - End, Kept!, End!"),
        ("A[Wait] --> B[Wait]", ">Wait (A), Wait (A) - Wait (B)"),
        ("A e1@--> B@{ shape: dbl-circ, label: \"Out\" }\ne1@{ animate: true }", ">A, A - Out, Out!"),
        ("A --> P\nsubgraph P\nB --> C\nend\nP -->|stop| A", ">A, A - B, B - C, B stop A, C stop A"),
        ("A --> B\nsubgraph Legend\nX --> Y\nend\nB -.- N[Takes a while]", ">A, A - B"),
        ("A --> B --> A\nAny[Any state] -->|drop| C\nB -->|drop| A", ">A, A - B, B - A, A drop C, B drop A"),
    ] {
        assert_eq!(outline(&format!("flowchart LR\n{lines}")), expected, "{lines}");
    }
}

#[test]
fn a_diamond_guards_its_arrows_with_its_question() {
    let chart = "flowchart TD\n%% groundcheck: var tries 0..LIMIT\nSend -->|timeout / tries++| D{tries < 3?}\n\
        D -->|Yes| Send\nD -->|No| End";
    assert_eq!(check(&chart.replace("LIMIT", "3")).verdict, Verdict::Pass);
    only_finding(&check(&chart.replace("LIMIT", "2")), "A5_OVERFLOW");
    // Other answers do not say which way the question went.
    let unclear = chart.replace("0..LIMIT", "0..").replace("Yes", "again").replace("No", "give up");
    assert!(codes(&check(&unclear)).contains(&"MODEL_NOT_HELD"));
}

#[test]
fn graphviz_by_its_grammar_and_attributes() {
    for (body, expected) in [
        ("a -> b -> c [label=go] c -> {a; b}", ">a, a go b, b go c, c - a, c - b"),
        ("node [shape=doublecircle] b; node [shape=circle] a -> b -> c", ">a, a - b, b - c, b!"),
        ("b -> a; s [shape=point]; s -> a; a -> e; e [style=invis]", ">a, b - a, a!"),
        ("\"\" [shape=none]; b -> a; \"\" -> a", ">a, b - a"),
        ("a:out:s -> \"b \" + \"c\":in [label=<<b>go</b>>]", ">a, a go b c"),
        ("/* a -> x */ a -> b // b -> x\n# a -> x\nb -> c [style=invis]; b -> a", ">a, a - b, b - a"),
        (
            "edge [label=go] b -> a [dir=back]; subgraph { edge [label=on] b -> c } c -> a",
            ">a, a go b, b on c, c go a",
        ),
        ("s0 [shape=record label=\"{<p>Idle|waits}\"] s0 -> s1 [xlabel=go]", ">Idle, Idle go s1"),
        (
            "a -> b; subgraph cluster_0 { b -> c } c -> a [ltail=cluster_0 label=stop]",
            ">a, a - b, b - c, b stop a, c stop a",
        ),
        ("a -> p [arrowhead=none label=go]; p [shape=point]; p -> b", ">a, a go p, p - b"),
    ] {
        assert_eq!(outline(&format!("digraph {{\n{body}\n}}")), expected, "{body}");
    }
}

#[test]
fn a_line_with_no_arrowhead_rules_out_pass() {
    for text in ["flowchart LR\nA --> B --> A\nA --- B", "graph { a -- b -- a }"] {
        assert_eq!(check(text).verdict, Verdict::Inconclusive, "{text}");
    }
}

#[test]
fn each_notation_has_declarations_in_its_own_comments() {
    for text in [
        "stateDiagram-v2\n[*] --> A\nA --> Kept\n# groundcheck: DECLARATION",
        "' groundcheck: DECLARATION\n@startuml\n[*] --> A\nA --> Kept\n@enduml",
        "@startuml\n[*] --> A\nA --> Kept : go ' groundcheck: DECLARATION\n@enduml",
        "@startuml\n[*] --> A\n/' groundcheck: DECLARATION '/\nA --> Kept\n@enduml",
        "flowchart LR\nA --> K[Kept] %% groundcheck: DECLARATION",
        "flowchart LR\nA --> Kept[In store]\n%% groundcheck: DECLARATION",
        "digraph {\nA -> Kept // groundcheck: DECLARATION\n}",
        "/* groundcheck: DECLARATION */ digraph { A -> Kept }",
    ] {
        for text in [text.to_owned(), fenced("Job", "", text)] {
            let with = |declaration| check(&text.replace("DECLARATION", declaration));
            assert_eq!(with("terminal Kept").verdict, Verdict::Pass, "{text}");
            only_finding(&with("terminal Kept; never Kept"), "S7_INVARIANT_VIOLATION");
        }
    }
}

#[test]
fn diagrams_of_all_notations_form_one_system() {
    let document = [
        fenced(
            "One",
            "plantuml",
            "' groundcheck: process P; rendezvous a, b\n[*] --> A\nA --> B : a\nB --> A : b",
        ),
        fenced("Two", "dot", "digraph {\n// groundcheck: process Q\nC -> D [label=a]\nD -> C [label=b]\n}"),
        fenced("Three", "mermaid", "graph LR\n%% groundcheck: process R\nE -->|a| F -->|b| E"),
    ]
    .concat();
    assert_eq!(check(&document).verdict, Verdict::Pass);
    assert_eq!(check(&document.replace("E -->|a| F -->|b| E", "E -->|b| F -->|a| E")).verdict, Verdict::Fail);
}

#[test]
fn a_graph_in_a_document_is_a_machine_where_the_text_says_so() {
    let sound = fenced("Sound", "mermaid", &mermaid("A --> [*]"));
    let states = "flowchart LR\nQueued --> Running --> Orphaned";
    let steps = "flowchart LR\nA[The user picks a file] --> B[The server checks its size]";
    for (heading, block, is_machine) in [
        ("State machine", states, true),
        ("Job lifecycle", states, true),
        ("Overview", states, false),
        ("Pipeline", states, false),
        ("Request lifecycle", "flowchart LR\nClient --> Router --> Handler", false),
        ("State machine", steps, false),
        ("Status transitions", "flowchart LR\nAgent & Hook & GitHub --> Server", false),
        (
            "Upload lifecycle",
            "flowchart LR\nPicked --> A{big?} --> Refused\nA --> B{odd?} --> Dropped",
            false,
        ),
        ("State machine", "flowchart LR\nengine.ts --> Store[(Redis)]", false),
        ("Overview", "---\ntitle: Order state machine\n---\nflowchart LR\nA --> B", true),
        ("Overview", "digraph OrderFSM { a -> b }", true),
        ("Overview", "digraph { label=\"Order states\"; a -> b }", true),
        ("Overview", "digraph deps { a -> b }", false),
        (
            "State machine",
            "@startuml\nclass Job {\nstate String\nparts Part[*]\n}\nJob --> Part\n@enduml",
            false,
        ),
    ] {
        let report = check(&(fenced(heading, "", block) + &sound));
        assert_eq!(codes(&report).contains(&"S2_NO_TRANSITIONS"), is_machine, "{heading}: {block}");
    }
    // Given to the checker by itself, a document needs less proof.
    only_finding(&check(&fenced("Overview", "mermaid", states)), "S2_NO_TRANSITIONS");
    assert_eq!(codes(&check(&fenced("Pipeline", "mermaid", states))), ["MODEL_INVALID"]);
}

#[test]
fn a_file_of_diagrams_is_checked_only_if_it_has_a_machine() {
    for (name, text, kind) in [
        ("a.puml", "@startuml\n[*] -> A\n@enduml", Kind::Fsm),
        ("a.wsd", "[*] -down-> A", Kind::Fsm),
        ("part.iuml", "state A\nA --> B", Kind::Unknown),
        ("states.puml", "@startuml\nactor U\nU -> S : ask\n@enduml", Kind::Unknown),
        ("a.pu", "@startuml\n(*) --> Work\nWork --> (*)\n@enduml", Kind::Unknown),
        ("a.gv", "digraph finite_state_machine { a -> b }", Kind::Fsm),
        ("door_fsm.dot", "digraph G { a -> b }", Kind::Fsm),
        ("deps.dot", "digraph G { a -> b }", Kind::Unknown),
        ("state-machine.mmd", "graph TD; A --> B", Kind::Fsm),
        ("a.mmd", "graph TD; A --> B", Kind::Unknown),
    ] {
        assert_eq!(groundcheck::detect(&Source::new(name, text)), kind, "{name}");
    }
}

#[test]
fn a_damaged_or_unfenced_state_diagram_is_seen() {
    let sound = fenced("Sound", "mermaid", &mermaid("A --> [*]"));
    for (text, code) in [
        ("```mermaid\nstateDigram-v2\nA --> B\n```", "MODEL_INVALID"),
        ("```mermaid\nstate diagram\nA --> B\n```", "MODEL_INVALID"),
        ("```mermaid\nA --> B : go\n```", "MODEL_INVALID"),
        ("```mermaid\nflowchart LR\n[*] --> A\n```", "MODEL_INVALID"),
        ("```mermaid\nstateDiagram-v2\n[*] --> A\nA --> [*]\n\nThe rest is prose.", "MODEL_INVALID"),
        ("```\n[*] --> A\n```", "S2_NO_TRANSITIONS"),
        ("```js\nstateDiagram-v2\n[*] --> A\n```", "S2_NO_TRANSITIONS"),
        ("```sh\nmake\n\n```mermaid\nstateDiagram-v2\n[*] --> A\n```", "S2_NO_TRANSITIONS"),
        ("``mermaid\nstateDiagram-v2\n[*] --> A\n```", "S2_NO_TRANSITIONS"),
        ("<div class=\"mermaid\">\nstateDiagram-v2\n[*] --> A\n</div>", "S2_NO_TRANSITIONS"),
        ("Thus:\n\n    stateDiagram-v2\n    [*] --> A\n\nAnd so on.", "S2_NO_TRANSITIONS"),
        ("@startuml\n[*] --> A\n@enduml", "S2_NO_TRANSITIONS"),
    ] {
        let report = check(&format!("{sound}\n{text}\n"));
        assert!(codes(&report).contains(&code), "{text}: {:?}", report.findings);
    }
    let example = "````markdown\n```mermaid\nstateDiagram-v2\n[*] --> A\n```\n````";
    assert_eq!(check(&format!("{sound}\n{example}\n")).verdict, Verdict::Pass);
}

#[test]
fn a_diagram_reads_the_same_in_a_quotation_or_a_list() {
    for block in [
        "---\ntitle: T\n---\n%% why\nstateDiagram-v2\n[*] --> A\nnote left of A\nx\nend note\nA --> B : go",
        "@startuml\n[*] --> A\nnote left of A\nx\nend note\nA --> B : go\n@enduml",
        "flowchart LR\n%% groundcheck: init A\nA -->|go| B",
        "digraph fsm {\n// why\nA -> B\n[label=go]\n}",
    ] {
        for (margin, line_end) in [("> ", "\n"), ("  ", "\r\n"), ("  \u{a0}\t", " \n")] {
            let lines = Vec::from_iter(block.lines().map(|line| format!("{margin}{line}{line_end}")));
            let fence = format!("{}```\n", &margin[..2]);
            let text = format!("- An item\n\n{fence}{}{fence}", lines.concat());
            assert_eq!(outline(&text), ">A, A go B", "{text}");
        }
    }
}

#[test]
fn no_break_spaces_are_spaces() {
    let lines = "state \"Busy\" as B\nnote left of B\nWorks\nend note\nA --> B : go";
    for text in [mermaid(lines), plantuml(lines)] {
        assert_eq!(convert(&text.replace(' ', "\u{a0}"), Target::Json), convert(&text, Target::Json));
    }
}

#[test]
fn a_short_text_cannot_stand_for_millions_of_arrows() {
    let many = |joint: &str| Vec::from_iter((0..2000).map(|number| format!("s{number}"))).join(joint);
    for text in [
        format!("graph TD\n{0} --> {0}", many(" & ")),
        format!("digraph {{ {{{0}}} -> {{{0}}} }}", many(" ")),
    ] {
        assert!(only_finding(&check(&text), "MODEL_INVALID").message.contains("far more arrows"));
    }
}
