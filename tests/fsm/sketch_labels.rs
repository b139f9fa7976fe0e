//! What the labels of a sketch do with its variables, and that what is not understood gives no pass.

use groundcheck::Verdict;
use groundcheck::fsm::Target;
use serde_json::{Value, json};

use crate::sketches::{assert_outcomes, diagram};
use crate::support::*;

const BROKEN: &str = "fail S7_INVARIANT_VIOLATION";
const OPEN: &str = "inconclusive MODEL_NOT_HELD";

fn model(lines: &str) -> Value {
    convert(&diagram(lines), Target::Json).parse().unwrap()
}

#[test]
fn an_update_in_any_spelling_runs() {
    let spellings = [
        "tries ← tries + 1",
        "tries <- tries + 1",
        "tries := tries + 1",
        "tries' = tries + 1",
        "tries = 1 + tries",
        "tries = (tries + 1) % 4",
        "tries = min(tries + 1, 3)",
        "tries = Math.min(tries + 1, 3)",
        "ctx.tries++",
        "this.tries = this.tries + 1",
        "context.tries += 1",
        "set tries to 1",
        "increase tries by 1",
        "add 1 to tries",
        "increment(tries)",
        "tries = tries == 0 ? 1 : 2",
        "tries = (tries + 4) / 4",
        "log()<br>, tries += 2 - 1",
        "other = 0<br>tries++",
        "tries++ and notify",
    ];
    let with = |action: &str, value: u8| {
        diagram(&format!(
            "@var tries 0..3 = 0; @always in(A) || tries == {value}; A --> B : go / {action}; B --> [*]"
        ))
    };
    assert_outcomes(
        spellings.iter().flat_map(|action| [(with(action, 1), "pass"), (with(action, 0), BROKEN)]),
    );
}

#[test]
fn a_flag_that_is_turned_round() {
    let with = |declared: &str, action: &str| {
        diagram(&format!(
            "{declared}; @never Fired; A --> A : press / {action}; A --> Fired : pull [armed]; A --> [*]; Fired --> [*]"
        ))
    };
    let actions = ["armed = !armed", "armed = not armed", "armed := ¬armed", "toggle armed", "toggleArmed()"];
    assert_outcomes(
        actions
            .iter()
            .flat_map(|action| ["", "@var armed boolean"].map(|declared| (with(declared, action), BROKEN))),
    );
    assert_outcomes([(with("", "armed = armed && armed"), "pass")]);
}

#[test]
fn a_guard_over_two_variables_is_no_unknown() {
    let with = |label: &str| {
        diagram(&format!(
            "@var packed 0..2 = 0; @var ordered 0..5 = 5; A --> A : add [packed < 2] / packed++; A --> B : {label}; B --> [*]"
        ))
    };
    let labels = [
        "send [packed >= ordered]",
        "send [ordered ≤ packed]",
        "send [packed - ordered >= 0]",
        "send [packed = ordered]",
        "send [not packed < ordered]",
        "send [2 * packed > ordered]",
        "send [ctx.packed === ordered]",
        "packed >= ordered",
        "send, packed >= ordered",
        "send (packed >= ordered)",
        "send if packed >= ordered",
        "send<br>packed >= ordered",
        "[packed >= ordered] send",
        "send [packed is ordered]",
        "send [ordered / 2 < packed]",
        "send, ordered / 2 < packed",
        "send [packed >= ordered and user is admin]",
        "send [packed >= ordered?]",
    ];
    for label in labels {
        let report = check_bytes(with(label));
        assert_eq!(report.verdict, Verdict::Fail, "{label}");
        assert!(codes(&report).iter().any(|code| code.starts_with("S2_")), "{label}");
    }
}

#[test]
fn what_names_a_variable_and_is_not_understood_gives_no_pass() {
    let with = |label: &str| {
        diagram(&format!(
            "@var retryCount 0..3 = 0; @var tries 0..3 = 0; @always tries <= 3; A --> B : {label}; A --> [*]; B --> [*]"
        ))
    };
    let doubted = [
        "go [too many tries]",
        "go [Tries exhausted]",
        "go [isEven(tries)]",
        "go [hasTriesLeft()]",
        "go [tries < budgetLeft() ]",
        "go [tries < elapsed]",
        "go [retry count is high]",
        "go [tries > 1.5]",
        "go [tries + > 2]",
        "go [in(Nowhere)]",
        "go if tries remain",
        "go / tries+1",
        "go / double tries",
        "go / tries = f(tries)",
        "go / tries = userInput",
        "go / swap(tries, x)",
        "go / log and raise tries",
        "go / Tries++",
        "go / job.tries++",
        "go / retry_count++",
        "go / delay = backoff(tries)",
        "fail, tries++",
        "fail (tries++)",
        "fail\\ntries++",
        "fail<br>tries += 1",
        "tries++",
        "fail: tries ← 2",
        "fail, increment tries",
        "fail, tries = 0",
        "tries++ on failure",
        "fail (tries+1)",
        "fail (tries incremented)",
        "fail/increment tries",
        "fail /halve tries",
        "\"fail / tries++\"",
        "go {tries++}",
        "go (while tries < 3 or so)",
    ];
    let harmless = [
        "retry",
        "tries exhausted",
        "go [user is admin]",
        "go [load < LIMIT]",
        "go [entries left]",
        "go / log(tries)",
        "go / notify the owner",
        "go / delay = 2 * tries",
        "go / status = SENT",
        "reset tries / tries = 0",
        "\"tries++\"",
        "valid?",
        "go, tries == 0",
        "read/write",
    ];
    assert_outcomes(
        doubted
            .map(|label| (with(label), OPEN))
            .into_iter()
            .chain(harmless.map(|label| (with(label), "pass"))),
    );
}

#[test]
fn updates_outside_the_labels_give_no_pass() {
    let around = "@var n 0..3 = 0; @always n == 0; A --> B : go; B --> [*]";
    let table = |column: &str| {
        format!(
            "State | Event | Next | {column}\nA | go | B | n++\n\n<!-- groundcheck: var n 0..3 = 0; always n == 0; terminal B -->"
        )
    };
    assert_outcomes(
        ["B : do / n++", "B : n++", "note left of B : n++", "B : tick / n += 1"]
            .map(|line| (diagram(&format!("{around}; {line}")), OPEN)),
    );
    assert_outcomes(["Entry/exit action", "Counter", "Notes"].map(|column| (table(column), OPEN)));
    assert_outcomes([
        (diagram(&format!("{around}; note right of B : n = 0 here")), "pass"),
        (table("Notes").replace("B | n++", "B (n++) | -"), OPEN),
        (diagram("@var n 0..1 = 0; @always n == 0; A : exit / n = 1; A --> [*]"), BROKEN),
        (diagram("@input load; A --> A : go [n < 3 && load > n] / n++; A --> [*]"), OPEN),
        (diagram("@input load; @const MOST = 3; A --> [*] : go [load > MOST]"), "pass"),
        (diagram("A --> A : go [n < m] / n = 1, m = f(); A --> [*]"), OPEN),
        (diagram("A --> B : ping!; B --> A : ping?; B --> [*]"), OPEN),
        (diagram("A --> A : [n < MAX] again, n++; A --> B : fail (n >= MAX); B --> [*]"), OPEN),
    ]);
}

#[test]
fn symbols_that_are_assigned_and_compared_make_an_enum() {
    let with = |high: &str, low: &str| {
        diagram(&format!(
            "@never Slow; A --> B : pick / gear = {high}; B --> Fast : go [gear == {high}]; B --> Slow : go [gear == {low}]; Fast --> [*]; Slow --> [*]"
        ))
    };
    let pairs = [
        ["HIGH", "LOW"],
        ["High", "Low"],
        ["high", "low"],
        ["'top gear'", "'low'"],
        ["\"x\"", "\"y\""],
        ["Gear.HIGH", "Gear.LOW"],
        ["Fast", "Slow"],
    ];
    assert_outcomes(pairs.map(|[high, low]| (with(high, low), "pass")));
    let ends = "B --> [*]; A --> [*]";
    assert_outcomes([
        (
            diagram(&format!(
                "@never B; A --> B : go [mode == ON]; A --> C : set / mode = ON; C --> [*]; {ends}"
            )),
            "pass",
        ),
        (diagram(&format!("@never B; @var mode {{ON, OFF}}; A --> B : go [mode == ON]; {ends}")), BROKEN),
        (
            diagram(&format!("@never B; @var mode {{ON, OFF}} = OFF; A --> B : go [mode != OFF]; {ends}")),
            "pass",
        ),
        (diagram(&format!("@always mode != BAD; A --> B : go / mode = BAD; {ends}")), BROKEN),
        (diagram(&format!("A --> A : set / mode = userInput; A --> B : go [mode == ON]; {ends}")), OPEN),
        (diagram(&format!("@var mode {{ON, OFF}}; A --> B : go [mode == AUTO]; {ends}")), OPEN),
        (diagram(&format!("@var mode {{ON, OFF}}; A --> B : go [mode == ON or OFF]; {ends}")), OPEN),
    ]);
}

#[test]
fn a_constant_that_is_not_declared_gets_a_few_values() {
    let retrying = |declared: &str, again: &str, stop: &str| {
        diagram(&format!(
            "{declared}; A --> A : timeout [{again}] / tries++; A --> B : timeout [{stop}]; B --> [*]"
        ))
    };
    for name in ["MAX_RETRIES", "maxRetries", "retry_limit", "config.retries", "N"] {
        let report = check_bytes(retrying("", &format!("tries < {name}"), &format!("{name} <= tries")));
        assert_eq!(report.verdict, Verdict::Pass, "{name}");
        assert!(only_finding(&report, "MODEL_ASSUMED_CONSTANT").help.contains(&format!("const {name} = 3")));
    }
    let stuck = check_bytes(retrying("", "tries < MAX", "tries > MAX"));
    let deadlock = only_finding(&stuck, "S2_GUARDED_DEADLOCK");
    assert!(deadlock.message.ends_with("with `MAX` = 1"), "{}", deadlock.message);
    let only_at_three = check_bytes(retrying("@always tries <= 2", "tries < MAX", "else"));
    assert_eq!(
        only_finding(&only_at_three, "S7_INVARIANT_VIOLATION").evidence["assumed"],
        json!({ "MAX": 3 })
    );
    let narrow = check_bytes(retrying("@var tries 0..2 = 0", "tries < MAX", "else"));
    assert!(
        only_finding(&narrow, "MODEL_ASSUMED_CONSTANT").message.contains("with `MAX` = 3 a variable leaves")
    );
    assert_eq!(narrow.verdict, Verdict::Pass);
    assert_outcomes([
        (retrying("@var tries 0..MAX; @always tries <= MAX", "tries < MAX", "else"), "pass"),
        (retrying("A : MAX = 5", "tries < MAX", "else"), "pass"),
        (retrying("@var tries 0..MAX", "tries <= MAX", "else"), "fail A5_OVERFLOW"),
        (retrying("", "tries < A1 && tries < B1 && tries < C1 && tries < D1", "else"), OPEN),
        (diagram("@var n 0..3 = 0; @never n == 0 && in(B); A --> B : fill / n = LIMIT; B --> [*]"), "pass"),
    ]);
    let given = |value: i64| {
        let text = retrying("@always tries <= 4", "tries < MAX", "else");
        check_text_with(&text, json!({ "set": { "MAX": value } }))
    };
    assert_eq!(
        (given(4).verdict, given(4).count_of("MODEL_ASSUMED_CONSTANT"), given(5).verdict),
        (Verdict::Pass, 0, Verdict::Fail)
    );
}

#[test]
fn entry_and_exit_actions_run_in_their_order() {
    // Each action appends its digit to `log`.
    let digits = |lines: &str, wanted: u32| {
        let lines = (1..=6).fold(lines.to_owned(), |lines, digit| {
            lines.replace(&format!("#{digit}"), &format!("log = log * 10 + {digit}"))
        });
        (
            diagram(&format!(
                "@var log 0..999999 = 0; @always !in(Z) || log == {wanted}; @can-reach Z; Z --> [*]; {lines}"
            )),
            "pass",
        )
    };
    assert_outcomes([
        digits("A --> Z : go / #2; A : exit / #1; Z : entry / #3, #4", 1234),
        digits(
            "A --> Z; note left of Z; entry /; - #2; #3; end note; state \"Start<br>exit / #1\" as A",
            123,
        ),
        digits("A --> Z; A : entry / #1<br>exit / #2; note left of Z : On Entry: #3", 123),
        digits(
            "A --> P; state P {; [*] --> X; X : entry / #2; X : exit / #3; }; P : entry / #1; P : exit / #4; P --> Z : out",
            1234,
        ),
        digits("A --> A : again [log == 0] / #1; A --> Z : [log > 0]; A : exit / log = log * 2", 2),
        digits(
            "A --> P; state P {; [*] --> X; X : entry / #2; --; [*] --> Y; Y : entry / #3; Y : exit / #4; }; P : entry / #1; P --> Z : out",
            1234,
        ),
        digits(
            "A --> P; state P {; [*] --> X; X --> Y : on; X : exit / #1; Y : exit / #2; --; [*] --> W; }; P --> Z : out [in(Y)]",
            12,
        ),
    ]);
    let first = model("@var n 0..3 = 0; A : entry / n = 2; A --> A : go [n == 2]");
    assert_eq!((&first["init"], &first["variables"][0]["init"]), (&json!("A"), &json!(2)));
    let table = "State | Event | Next | Action\nA | go | B | -\nB | entry | - | n++\n\n<!-- groundcheck: always n == 0; terminal B -->";
    assert_outcomes([(table.to_owned(), BROKEN)]);
}

#[test]
fn properties_take_conditions_and_nested_states() {
    let with = |property: &str| {
        diagram(&format!(
            "@var n 0..2 = 0; @{property}; A --> P : go / n++; state P {{; [*] --> X; X --> Y : on; }}; Y --> Won : win; Y --> Lost : lose / n++; Won --> [*]; Lost --> [*]"
        ))
    };
    assert_outcomes([
        (with("leads-to P -> Won, Lost"), "pass"),
        (with("leads-to A -> P"), "pass"),
        (with("leads-to A -> {Won, Lost}"), "pass"),
        (with("leads-to A -> Won | Lost"), "pass"),
        (with("leads-to n == 1 -> Won or n == 2"), "pass"),
        (with("leads-to X -> Won"), "fail A9_LEADS_TO_VIOLATION"),
        (with("can-reach P -> Lost && n == 2"), "pass"),
        (with("can-reach n == 2"), "fail A9_CANNOT_REACH"),
        (with("before go -> P"), "pass"),
        (with("never Won and n != 1"), "pass"),
        (with("never n > 1"), BROKEN),
        (with("always n + 1 < 3"), BROKEN),
        (with("never Wn"), "invalid MODEL_INVALID"),
        (with("leads-to A -> m > 1"), "invalid MODEL_INVALID"),
        (with("always n <"), "invalid MODEL_INVALID"),
    ]);
}
