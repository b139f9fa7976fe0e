//! What is kept of a failure's output. Real tools are run in `tests/hosts/reproduction.test.ts`.

use groundcheck::repro::{Ending, Session, Signature};

fn signature(output: &str) -> String {
    Signature::of(Ending::Exited(1), output, "/home/me/app").unwrap().to_string()
}

#[test]
fn what_differs_by_chance_is_removed() {
    for (one, other) in [
        ("object at 0x7f3a2c001d90", "object at 0x7f11aa40be10"),
        ("<Foo ob...7f412e3b1f90> == 1", "<Foo ob...7f0a11c3be20> == 1"),
        ("<MagicMock id='140123456789012'>", "<MagicMock id='139987654321098'>"),
        ("after 0:00:00.781348", "after 0:00:01.002113"),
        ("(node:14967) Warning", "(node:15002) Warning"),
        ("took 12.5ms", "took 3 seconds"),
        ("no file '/tmp/a1x/out'", "no file '/tmp/b2y/out'"),
        ("at 2026-12-01T10:00:01Z, pid 4012", "at 2026-12-01T10:00:07Z, pid 77"),
        ("connect 127.0.0.1:40112", "connect 127.0.0.1:53007"),
        ("\u{1b}[31mred\u{1b}[0m", "red"),
    ] {
        let [one, other] = [one, other].map(|text| signature(&format!("error: {text}")));
        assert_eq!(one, other);
    }
}

#[test]
fn values_and_line_numbers_stay() {
    assert_ne!(signature("error: got 3"), signature("error: got 4"));
    assert_ne!(signature("error: id='12'"), signature("error: id='13'"));
    assert_ne!(signature("error: 'a...12345678'"), signature("error: 'a...12345679'"));
    assert_ne!(signature("error: got 0x1f"), signature("error: got 0x2f"));
    assert_eq!(
        signature("starting\n/home/me/app/src/a.c:12: fatal: no memory\ndone"),
        "RUNTIME_ERROR: the command exited with status 1: src/a.c:12: fatal: no memory at src/a.c:12"
    );
}

#[test]
fn what_ends_node_counts_and_not_what_it_logged() {
    let ended = |thrown: &str| {
        signature(&format!(
            "Error: retrying\n    at a (/home/me/app/a.js:1:9)\n/home/me/app/a.js:7\nthrow it;\n^\n{thrown}\n\nNode.js v20.1.0\n"
        ))
    };
    assert_eq!(
        ended("\nTypeError: no\n    at b (/home/me/app/a.js:7:1)"),
        "TYPE_ERROR: TypeError: no at b (a.js:7:1)"
    );
    assert_eq!(
        ended("late\n(Use `node --trace-uncaught ...` to show where)"),
        "RUNTIME_ERROR: uncaught late at a.js:7"
    );
}

#[test]
fn a_command_that_ran_nothing_is_warned_of() {
    let codes = |status, output: &str| {
        let now = groundcheck::Time::parse("2026-01-01T00:00:00Z").unwrap();
        let mut session = Session::new(vec!["t".to_owned()], "/".to_owned(), None, "sandbox", now).unwrap();
        (0..2).for_each(|_| _ = session.add(Ending::Exited(status), output));
        let report = groundcheck::repro::check(&groundcheck::Source::new("r.md", session.record(1).unwrap()));
        Vec::from_iter(report.findings.iter().map(|finding| finding.code.to_string()))
    };
    assert_eq!(codes(127, "sh: 1: pytset: not found"), ["REPRO_NOTHING_RAN"]);
    assert_eq!(codes(5, "=== no tests ran in 0.01s ==="), ["REPRO_NOTHING_RAN"]);
    assert!(codes(1, "error: user not found").is_empty());
}

#[test]
fn any_output_gives_a_signature_that_a_record_can_hold() {
    let pieces = [
        "\n",
        "\n",
        " ",
        "é",
        "😀",
        ":",
        "1",
        "a.go:1",
        "E ",
        "__ t __",
        "thread 'a' panicked at ",
        "--- FAIL: ",
        "panic: ",
        "goroutine ",
        "not ok ",
        "error:",
        "|",
        "at ",
        "TypeError: ",
        "Traceback (most recent call last)",
        "File \"",
        "# ",
        "\u{1b}[",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20_000 {
        let output: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let signature = Signature::of(Ending::Exited(2), &output, "/").unwrap();
        assert!(signature.assertion.chars().count() >= 5 && (1..=5).contains(&signature.stack_top.len()));
    }
}
