//! Budgets, probabilities, deadlines, entry and exit actions, and ranges with a scope.

use groundcheck::api::Run;
use groundcheck::fsm::{self, Status, Target};
use groundcheck::{ProjectFiles, Report, Source, Verdict};
use serde_json::{Value, json};

use crate::support::{
    bounded, check, check_text_with, check_with, codes, compare, convert, details, events, machine,
    only_finding, status,
};

/// A diagram with these lines and declarations, each divided by `;`.
fn diagram(lines: &str, declarations: &str) -> String {
    format!("stateDiagram-v2\n%% groundcheck: {declarations}\n{}\n", lines.replace(';', "\n"))
}

fn sketch(lines: &str, declarations: &str) -> Report {
    check_text_with(&diagram(lines, declarations), json!({}))
}

/// The codes of a report, without those that most healthy machines have.
fn notable(report: &Report) -> Vec<&str> {
    let is_routine = |code: &&str| {
        ["S5_", "A1_", "A3_", "A7_", "MODEL_INFERRED"].iter().any(|start| code.starts_with(start))
    };
    codes(report).into_iter().filter(|code| !is_routine(code)).collect()
}

fn composed(models: [&Value; 2], rendezvous: Value) -> Report {
    let [first, second] =
        [0, 1].map(|at| json!({ "name": (["a.json", "b.json"][at]), "text": models[at].to_string() }));
    let request = json!({ "verb": "checkModel", "input": first, "compose": [second], "options": { "rendezvous": rendezvous } });
    Run::from_json(&request.to_string(), ProjectFiles::none()).finish().report
}

const ROUTES: &str =
    "[*] --> Depot; Depot --> Hub : air; Depot --> Hub : road; Hub --> Door : van; Door --> [*]";
const COIN: &str = "[*] --> Toss; Toss --> Won : heads; Toss --> Lost : tails; Won --> [*]; Lost --> [*]";

#[test]
fn the_dearest_run_counts_and_decimals_add_up_exactly() {
    let report = sketch(ROUTES, "cost road = 8; cost van = 5; budget 10");
    let finding = only_finding(&report, "A12_BUDGET_OVER");
    assert_eq!((events(finding), &finding.evidence["totalCost"]), (vec!["road", "van"], &json!(13)));
    assert_eq!(sketch(ROUTES, "cost air, road = 0.1; cost van = 0.2; budget 0.3").verdict, Verdict::Pass);
    assert_eq!(
        sketch(ROUTES, "cost air, road = 0.1; cost van = 0.2; budget 0.29999999999999993").verdict,
        Verdict::Fail
    );
    assert_eq!(notable(&sketch(ROUTES, "cost van = 5")), ["A12_COST_WITHOUT_BUDGET"]);
    assert_eq!(sketch(ROUTES, "budget 1; allow A12").verdict, Verdict::Pass);
}

#[test]
fn the_cost_of_an_arrow_counts_over_that_of_its_event() {
    let lines = "[*] --> A; A --> B : go; B --> C : go; C --> D : go / cost 100; D --> [*]";
    let report = sketch(lines, "cost go = 1000; cost B -> C = 10; budget 0");
    assert_eq!(only_finding(&report, "A12_BUDGET_OVER").evidence["totalCost"], 1110);
}

#[test]
fn an_amount_that_is_not_read_rules_out_pass() {
    for label in ["road (cost 8)", "road [cost: 8]", "road / cost = 8", "road / cost 1,000"] {
        let report = sketch(&format!("[*] --> A; A --> B : {label}; B --> [*]"), "budget 5");
        assert_ne!(report.verdict, Verdict::Pass, "{label}");
    }
    assert_eq!(
        sketch("[*] --> A; A --> B : go / cost = 8; B --> [*]", "var cost 0..9; budget 5").verdict,
        Verdict::Pass
    );
    for label in ["drop 90%", "drop (p=0.9)"] {
        let report = sketch(&COIN.replace("tails", label), "probability Won >= 0.5");
        assert_eq!(notable(&report), ["MODEL_NOT_HELD"], "{label}");
    }
}

#[test]
fn a_table_has_its_costs_and_weights_in_columns() {
    let table = "From | Event | To | Cost (ms) | Probability\nA | ok | B | 2 | 90%\nA | slow | C | 7.5 | 10%\n\n\
        <!-- groundcheck: terminal B, C; budget 7; probability B > 0.9 -->";
    let report = check_text_with(table, json!({}));
    assert_eq!(only_finding(&report, "A12_BUDGET_OVER").evidence["totalCost"], 7.5);
    assert_eq!(only_finding(&report, "A13_PROBABILITY_VIOLATION").evidence["computed"], 0.9);
    let unread = check_text_with(&table.replace("Cost (ms)", "Time"), json!({}));
    assert!(
        unread
            .findings
            .iter()
            .any(|finding| finding.message == "no arrow has a cost, so each has the cost 1")
    );
}

#[test]
fn a_label_is_read_for_amounts_only_where_they_are_checked() {
    let hash = |label: &str| {
        details(&sketch(&format!("[*] --> A; A --> B : {label}; B --> [*]"), "allow S5")).model_hash
    };
    assert_eq!(hash("go / cost 8, weight 2, lock"), hash("go"));
}

#[test]
fn a_declaration_that_names_nothing_or_is_damaged_is_invalid() {
    for declaration in [
        "cost raod = 1",
        "cost Depot -> Door = 1",
        "cost Depot -> Hub #3 = 1",
        "cost Depot -> Hub #0 = 1",
        "cost road",
        "cost road = dear",
        "cost road = -1",
        "cost road = 1; cost road = 2",
        "cost = 1",
        "weight road = 1e-200",
        "budget",
        "budget 1e-30",
        "probability Door",
        "probability Dor > 0.5",
        "probability Door > 2",
        "deadline Hub = 1.5",
        "deadline Hbu = 1",
        "deadline = 1",
        "deadline Hub = 1; deadline Hub = 2",
        "ticks",
        "entry Hbu = lock",
        "entry Hub =",
        "range n 0..1",
        "range when Hub",
    ] {
        assert_eq!(sketch(ROUTES, declaration).verdict, Verdict::Invalid, "{declaration}");
    }
}

#[test]
fn regions_that_step_together_add_their_costs_and_multiply_their_weights() {
    let lines =
        "[*] --> Both; state Both {; [*] --> A; A --> B : go; A --> X : stop; --; [*] --> C; C --> D : go; }";
    let declarations = "terminal Both; cost A -> B = 0.5; budget 1; weight A -> B = 0.1; weight C -> D = 30; probability B > 0.75";
    let text = diagram(lines, declarations);
    for form in [convert(&text, Target::Json), text] {
        let report = check_text_with(&form, json!({}));
        assert_eq!(only_finding(&report, "A12_BUDGET_OVER").evidence["totalCost"], 2);
        assert_eq!(only_finding(&report, "A13_PROBABILITY_VIOLATION").evidence["computed"], 0.75);
    }
}

#[test]
fn a_chance_that_equals_p_is_decided_exactly() {
    for (claim, verdict) in [
        (">= 0.5", Verdict::Pass),
        ("> 0.5", Verdict::Fail),
        ("<= 50%", Verdict::Pass),
        ("< 0.5", Verdict::Fail),
    ] {
        assert_eq!(sketch(COIN, &format!("probability Won {claim}")).verdict, verdict, "{claim}");
    }
    assert_eq!(sketch(COIN, "weight tails = 2; probability Won > 0.3333333333333333").verdict, Verdict::Pass);
    assert_eq!(sketch(COIN, "weight tails = 0; probability Won >= 1").verdict, Verdict::Pass);
    let report = sketch(COIN, "weight tails = 1e-90; probability Won >= 1");
    assert!(only_finding(&report, "A13_PROBABILITY_VIOLATION").message.ends_with("is just below 1"));
}

#[test]
fn a_chain_that_converges_slowly_is_solved_exactly() {
    let lines = "[*] --> A; A --> B : on; B --> A : back; A --> Won : win; A --> Lost : lose; Won --> [*]; Lost --> [*]";
    let report = sketch(
        lines,
        "weight win = 3e-30; weight lose = 1e-30; probability Won > 0.75; probability Won >= 0.75",
    );
    assert_eq!(only_finding(&report, "A13_PROBABILITY_VIOLATION").evidence["computed"], 0.75);

    let walk =
        "[*] --> On; On --> On : up [n > 0 && n < 400] / n++; On --> On : down [n > 0 && n < 400] / n--";
    let report = sketch(walk, "var n 0..400 = 200; probability n == 400 >= 0.5; probability n == 0 < 0.5");
    assert!(
        only_finding(&report, "A13_PROBABILITY_VIOLATION").message.ends_with("is 0.5, which is not < 0.5")
    );
    assert!(!codes(&report).contains(&"A13_NO_CONVERGENCE"));
}

#[test]
fn a_chance_is_bounded_over_all_inputs() {
    let lines = "[*] --> A; A --> Won : win; A --> Lost : lose; A --> Won : bonus [is lucky]; Won --> [*]; Lost --> [*]";
    let with = |claim: &str| sketch(lines, &format!("probability Won {claim}"));
    assert_eq!([">= 0.49", "< 0.67", "> 0", "< 1"].map(|claim| with(claim).verdict), [Verdict::Pass; 4]);
    assert_eq!([">= 0.67", "< 0.49"].map(|claim| with(claim).verdict), [Verdict::Fail; 2]);
    let report = with(">= 0.6");
    assert_eq!((report.verdict, status(&report, "A13")), (Verdict::Inconclusive, Status::Inconclusive));
    assert!(only_finding(&report, "A13_NO_CONVERGENCE").message.ends_with("between 0.499999 and 0.666667"));
    assert_eq!(sketch(lines, "probability Won >= 0.6; allow A13").verdict, Verdict::Inconclusive);
}

#[test]
fn a_lossy_channel_has_no_chance_of_its_own() {
    let system = |is_lossy: bool| {
        let ends = json!([{ "id": "A" }, { "id": "B", "terminal": true }]);
        json!({ "schemaVersion": 2, "channels": [{ "name": "c", "capacity": 1, "lossy": is_lossy }], "machines": [
            { "name": "S", "init": "A", "states": ends, "transitions": [{ "from": "A", "to": "B", "updates": ["c!"] }] },
            { "name": "R", "init": "A", "states": ends, "transitions": [{ "from": "A", "to": "B", "receive": "c?" }] }],
            "invariants": [{ "kind": "probability", "target": "R.B", "op": ">=", "p": 0.4 }] })
    };
    assert_eq!(
        [false, true].map(|is_lossy| status(&check(&system(is_lossy)), "A13")),
        [Status::Pass, Status::Inconclusive]
    );
}

#[test]
fn nothing_passes_beyond_an_overflow_or_without_memory() {
    let invariants = json!([{ "kind": "budget", "budget": 9 }, { "kind": "probability", "target": "B!", "op": ">", "p": 0.9 }]);
    let mut model =
        machine(&["A up A / n += 1", "A stop B!"], json!({ "invariants": invariants, "tickEvents": ["up"] }));
    model["variables"] = json!([bounded("n", 1)]);
    model["states"][0]["maxTicks"] = json!(5);
    for options in [json!({}), json!({ "maxMemory": 100 })] {
        let report = check_with(&model, options);
        assert_eq!(["A12", "A13", "A14"].map(|id| status(&report, id)), [Status::Inconclusive; 3]);
    }
}

const HOT: &str =
    "[*] --> Hot; Hot --> Hot : second [n < 2] / n++; Hot --> Safe : second [n >= 2]; Safe --> [*]";

#[test]
fn a_tick_that_leaves_is_in_time() {
    assert_eq!(sketch(HOT, "ticks second; deadline Hot = 2").verdict, Verdict::Pass);
    let report = sketch(HOT, "ticks second; deadline Hot = 1");
    assert_eq!(
        json!(only_finding(&report, "A14_DEADLINE_MISS").evidence),
        json!({ "state": "Hot", "maxTicks": 1, "ticks": 2 })
    );
}

#[test]
fn a_deadline_that_counts_nothing_rules_out_pass() {
    for (declarations, code) in [
        ("deadline Hot = 1", "A14_NO_TICK_EVENTS"),
        ("deadline Hot = 1; ticks secnod", "MODEL_UNKNOWN_EVENT"),
    ] {
        let report = sketch(HOT, declarations);
        assert_eq!((report.verdict, notable(&report)), (Verdict::Inconclusive, vec![code]));
    }
    let nested = "[*] --> On; state On {; [*] --> A; A --> B : second; B --> A : second; }";
    assert_eq!(sketch(nested, "ticks second; deadline On = 1").verdict, Verdict::Invalid);
}

#[test]
fn a_long_deadline_is_missed_by_a_loop_or_by_a_long_path() {
    let report = sketch("[*] --> A; A --> A : second", "ticks second; deadline A = 9000000000000000");
    assert_eq!(only_finding(&report, "A14_DEADLINE_MISS").evidence["loop"][0]["event"], "second");
    let report = sketch(&HOT.replace('2', "3000"), "ticks second; deadline Hot = 2000");
    assert_eq!(events(only_finding(&report, "A14_DEADLINE_MISS")).len(), 2001);
}

#[test]
fn a_step_runs_the_exit_list_its_event_and_the_entry_list() {
    let with = |lines: &[&str], actions: Value| {
        let pairs = json!([{ "resource": "bus", "acquireEvent": "claim", "releaseEvent": "free" }]);
        let mut model = machine(lines, json!({ "resourcePairs": pairs }));
        model["states"][0].as_object_mut().unwrap().extend(actions.as_object().unwrap().clone());
        notable(&check(&model)).join(" ")
    };
    let both = json!({ "onEntry": ["claim"], "onExit": ["free"] });
    assert_eq!(with(&["A again A", "A end B!"], both.clone()), "");
    assert_eq!(with(&["A claim B!"], both), "A4_TERMINAL_WITH_RESOURCE A4_NO_RELEASE_REACHABLE");
    assert_eq!(
        with(&["A again A", "A free B!"], json!({ "onEntry": ["claim"] })),
        "A4_REACQUIRE_WITHOUT_RELEASE"
    );
    assert_eq!(
        with(&["A end B!"], json!({ "onExit": ["free", "claim", "free"] })),
        "A4_RELEASE_WITHOUT_ACQUIRE"
    );
    assert_eq!(with(&["A end B!"], json!({ "onExit": ["claim"] })), "A4_NO_RELEASE_EVENT");
}

#[test]
fn the_actions_of_a_sketch_acquire_and_release() {
    let found = |lines: &str| notable(&sketch(lines, "resource bus -> claim, free")).join(" ");
    let talk = "Talk : entry / claim(); Talk : exit / free()";
    assert_eq!(found(&format!("[*] --> Idle; Idle --> Talk : call; Talk --> [*]; {talk}")), "");
    let nested = "[*] --> Talk; state Talk {; [*] --> A; A --> B : next; }";
    assert_eq!(found(&format!("{nested}; B --> Off : end; Off --> [*]; {talk}")), "");
    assert!(
        found(&format!("{nested}; A --> Off : end; Off --> [*]; B --> B : next; {talk}"))
            .contains("A4_NO_RELEASE_REACHABLE")
    );
    let arrows = "[*] --> A; A --> B : open / claim; B --> C : close / free; C --> [*]";
    assert_eq!(found(arrows), "");
    assert!(found(&format!("{arrows}; B --> C : fail")).contains("A4_TERMINAL_WITH_RESOURCE"));
    assert_eq!(found(&format!("{arrows}; C : do / claim")), "MODEL_NOT_HELD");
}

#[test]
fn a_range_holds_where_its_scope_does() {
    let lines = "[*] --> Still; Still --> Spin : start / rpm = 9; Spin --> Open : unlock; Open --> [*]";
    let with = |range: &str| sketch(lines, &format!("range rpm {range}"));
    assert_eq!(events(only_finding(&with("..0 when Open"), "S7_INVARIANT_VIOLATION")), ["start", "unlock"]);
    assert_eq!(
        ["..0 when Still", "9..9 when rpm > 0", "0..9"].map(|range| with(range).verdict),
        [Verdict::Pass; 3]
    );
    // The scope's constant keeps the counter from being folded below it.
    let counting = sketch("[*] --> A; A --> A : up / n++, m = 1", "range m ..0 when n == 7");
    assert_eq!(events(only_finding(&counting, "S7_INVARIANT_VIOLATION")).len(), 7);
}

fn workers() -> Value {
    json!({ "schemaVersion": 2, "constants": { "N": 2 }, "tickEvents": ["work"], "machines": [{
        "name": "W", "copies": "N", "init": "Idle", "variables": [bounded("n", 1)],
        "states": [{ "id": "Idle", "maxTicks": "N - 1", "onExit": ["claim"] }, { "id": "Done", "terminal": true, "onEntry": ["free"] }],
        "transitions": [{ "from": "Idle", "event": "work", "to": "Done", "updates": ["n = 1"], "cost": "N + 1", "weight": 0.5 }],
        "invariants": [{ "kind": "budget", "budget": 3 }] }],
        "resourcePairs": [{ "resource": "bus", "acquireEvent": "claim", "releaseEvent": "free" }],
        "invariants": [
            { "kind": "budget", "budget": 6 },
            { "kind": "var-in-range", "variable": "W.n", "max": 0, "when": { "state": "W.Idle" } },
            { "kind": "probability", "target": "in(W[0].Done) && in(W[1].Idle)", "op": "<=", "p": 0.5 }] })
}

#[test]
fn a_system_has_them_all_in_every_notation() {
    let text = workers().to_string();
    for form in
        [convert(&text, Target::Json), convert(&text, Target::Mermaid), convert(&text, Target::Table), text]
    {
        assert_eq!(notable(&check_text_with(&form, json!({}))), [""; 0], "{form}");
        let report = check_text_with(&form, json!({ "set": { "N": 3 } }));
        assert_eq!(notable(&report), ["A12_BUDGET_OVER"; 2], "{form}");
    }
}

#[test]
fn promela_names_what_it_leaves_out() {
    let report = fsm::convert(
        &Source::new("model", workers().to_string()),
        &fsm::ConvertOptions::new(Target::Promela),
    );
    assert_eq!(codes(&report), ["CONVERT_LEFT_OUT"; 5]);
    assert!(report.findings.iter().any(|finding| finding.message.contains("the deadline of `W.Idle`")));
}

#[test]
fn each_model_of_a_composition_keeps_its_own_budget_ticks_and_actions() {
    let pairs = json!([{ "resource": "bus", "acquireEvent": "claim", "releaseEvent": "free" }]);
    let rest = json!({ "invariants": [{ "kind": "budget", "budget": 2 }], "tickEvents": ["tick"], "resourcePairs": pairs });
    let mut model = machine(&["A tick B", "B meet C!"], rest);
    model["states"][1] = json!({ "id": "B", "maxTicks": 0, "onEntry": ["claim"], "onExit": ["free"] });
    assert_eq!(notable(&composed([&model, &model], json!(["meet"]))), [""; 0]);
    let mut dearer = model.clone();
    dearer["transitions"][1]["cost"] = json!(1.5);
    assert_eq!(
        only_finding(&composed([&model, &dearer], json!(["meet"])), "A12_BUDGET_OVER").evidence["totalCost"],
        2.5
    );
}

#[test]
fn a_rendezvous_with_no_partner_is_reported() {
    let [asking, deaf] = ["A req B!", "A request B!"].map(|line| machine(&[line], json!({})));
    assert_eq!(notable(&composed([&asking, &deaf], json!(["req"]))), ["C2_RENDEZVOUS_NEVER_FIRES"]);
}

#[test]
fn a_refactoring_is_held_to_what_the_earlier_model_declared() {
    for (lines, before, after) in [
        (ROUTES, "budget 2", diagram(ROUTES, "cost van = 2")),
        (COIN, "probability Won >= 0.5", diagram(COIN, "weight tails = 2")),
        (
            HOT,
            "ticks second; deadline Hot = 2",
            diagram(&HOT.replace('2', "3").replace("Hot", "Warm"), "map Hot -> Warm"),
        ),
        (HOT, "range n ..2 when Safe", diagram(&HOT.replace('2', "3"), "allow S5")),
    ] {
        let only_d2 = json!({ "only": ["D2"] });
        assert_eq!(
            notable(&compare(diagram(lines, before), after, only_d2.clone())),
            ["D2_INVARIANT_LOST"],
            "{before}"
        );
        assert_eq!(
            compare(diagram(lines, before), diagram(lines, "allow S5"), only_d2).verdict,
            Verdict::Pass,
            "{before}"
        );
    }
    let renamed = compare(
        diagram(HOT, "ticks second; deadline Hot = 2"),
        diagram(&HOT.replace("Hot", "Warm"), "allow S5"),
        json!({}),
    );
    assert!(codes(&renamed).contains(&"D2_INVARIANT_UNMAPPED"));
}

#[test]
fn a_model_without_quantities_lists_no_check_for_them() {
    let report = check(&machine(&["A go B!"], json!({})));
    assert!(details(&report).checks.iter().all(|check| !["A12", "A13", "A14"].contains(&&*check.id)));
}
