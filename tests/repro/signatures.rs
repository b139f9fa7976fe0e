//! What is kept of a failure's output. Real tools are run in `tests/hosts/reproduction.test.ts`.

use groundcheck::Verdict;
use groundcheck::repro::{Ending, Session, Signature};

fn signature(output: &str) -> String {
    Signature::of(Ending::Exited(1), output, "/home/me/app").unwrap().to_string()
}

fn are_the_same(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|output| Signature::of(Ending::Exited(1), output, "/home/me/app"));
    one == other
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
        ("GET http://localhost:40112/a", "GET http://localhost:53007/a"),
        ("in use :::40112 or [::1]:40113, port 40114", "in use :::53007 or [::1]:53008, port 53009"),
        ("with seed 59860", "with seed 12"),
        ("shop.Cart@1b6d3586 and #<Cart:0x000055d0c0a1>", "shop.Cart@4554617c and #<Cart:0x00007f11aa40>"),
        ("open '/home/me/app/tmp-qwerty/a.json'", "open '/home/me/app/tmp-Xk29aB/a.json'"),
        ("open tmpk2_9abq0.json", "open tmp_abcdefg.json"),
        ("open out/cart-Xk29aB/a", "open out/cart-p0Qzzz/a"),
        ("open .tmp/first/a", "open .tmp/second/a"),
        ("open runs/run_1767225600000/a", "open runs/run_1767225600417/a"),
        ("\u{1b}[31mred\u{1b}[0m", "red"),
    ] {
        let [one, other] = [one, other].map(|text| format!("error: {text}"));
        assert_eq!(signature(&one), signature(&other));
        assert!(are_the_same(&one, &other), "{one}");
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
fn names_that_people_chose_stay() {
    for (one, other) in [
        ("templates/a", "temperature/a"),
        ("tmp_directory/a", "tmp_workspace/a"),
        ("cases/case-000017/a", "cases/case-000018/a"),
        ("user-service2/a", "user-service3/a"),
        ("localhost:3000", "localhost:5432"),
    ] {
        assert_ne!(signature(&format!("error: {one}")), signature(&format!("error: {other}")));
    }
    let failed =
        |case: &str| format!("___ test_get[{case}] ___\nE   assert 404 == 200\na.py:3: AssertionError");
    assert!(!are_the_same(&failed("/users/1"), &failed("/orders/1")));
    assert!(!are_the_same(&failed("5ms"), &failed("10ms")));
    assert!(are_the_same(&failed("/tmp/tmpk2_9abq0/a"), &failed("/tmp/tmpzz81hd_c/a")));
}

#[test]
fn under_the_banner_of_an_unknown_runner_another_test_is_another_failure() {
    for form in [
        "Failures:\n\nCart NAME\nwanted 2\n\n1 of 7 tests failed",
        "FAIL test/cart.t\n  - NAME",
        "Something has gone wrong, and the build failed:\nNAME",
        "Cart NAME\n  Error: wanted 2",
        "NAME: wanted 2\n1 test failed",
        "✗ NAME\nfinished",
        "NAME is wrong\nfinished",
        "✗ NAME\nTraceback (most recent call last):\n  File \"run.py\", line 9, in main\nAssertionError: 1 test failed",
        "1/1 Test #1: unit ...***Failed 0.01 sec\na\nb\nc\nd\ne\nf\n[  FAILED  ] Cart.NAME",
        "Error: retrying\n    at a (/home/me/app/a.js:1:9)\nFAILED NAME",
    ] {
        let [adds, saves] = ["adds", "saves"].map(|name| form.replace("NAME", name));
        assert!(!are_the_same(&adds, &saves), "{form}");
    }
    assert!(signature("Failures:\n\n  Cart adds").contains("Cart adds"));
}

#[test]
fn an_unknown_runner_s_order_timings_and_logs_do_not_count() {
    assert!(are_the_same(
        "seed 12\n.F.F\nFailures:\n1) adds (3 ms)\n2) saves (4 ms)\n✓ counts\n2 failed in 0.3s, 20480 kB",
        "seed 977\nFF..\n✓ counts\nFailures:\n1) saves (9 ms)\n2) adds (1 ms)\n2 failed in 0.8s, 20480 kB",
    ));
    assert!(are_the_same("picked apple\nerror: no a\nerror: no b", "picked pear\nerror: no b\nerror: no a"));
}

#[test]
fn a_command_that_ran_nothing_never_passes() {
    let verdict = |status, output: &str| {
        let now = groundcheck::Time::parse("2026-01-01T00:00:00Z").unwrap();
        let mut session = Session::new(vec!["t".to_owned()], "/".to_owned(), None, "sandbox", now).unwrap();
        (0..2).for_each(|_| _ = session.add(Ending::Exited(status), output));
        let report = groundcheck::repro::check(&groundcheck::Source::new("r.md", session.record(1).unwrap()));
        assert_eq!(
            report.findings.iter().any(|found| found.code == "REPRO_NOTHING_RAN"),
            report.verdict != Verdict::Pass
        );
        let determinism = groundcheck::repro::Details::of(&report).unwrap().determinism;
        assert_eq!(determinism.is_some(), report.verdict == Verdict::Pass);
        report.verdict
    };
    assert_eq!(verdict(127, "sh: 1: pytset: not found"), Verdict::Inconclusive);
    assert_eq!(verdict(5, "=== no tests ran in 0.01s ==="), Verdict::Inconclusive);
    assert_eq!(verdict(2, "make: *** No rule to make target 'tset'.  Stop."), Verdict::Inconclusive);
    assert_eq!(verdict(1, "/usr/bin/python3: No module named pytestt"), Verdict::Inconclusive);
    for output in [
        "error: user not found",
        "make: *** No rule to make target 'a.h', needed by 'a.o'.  Stop.",
        "ModuleNotFoundError: No module named 'absent'",
        "Error: Cannot find module 'absent'\nRequire stack:\n- /a.js\n  requireStack: [ '/a.js' ]",
        "3 passed in 0.1s\nno tests found in docs",
    ] {
        assert_eq!(verdict(1, output), Verdict::Pass, "{output}");
    }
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
