//! Records that others wrote.

use groundcheck::repro::{self, Details};
use groundcheck::{Report, Source, Verdict};

/// One letter for each attempt: `F` the failure, `p` a pass, `?` another that is not named, else its signature.
fn record(attempts: &str, verdict: &str, rest: &str) -> String {
    let attempt = |(index, letter): (usize, char)| {
        let result = match letter {
            'F' => "FAIL_MATCH".to_owned(),
            'p' => "PASS".to_owned(),
            '?' => "FAIL_DIFFERENT".to_owned(),
            other => format!("FAIL_DIFFERENT, observed_signature: {other}"),
        };
        format!("  - {{ attempt: {}, result: {result} }}\n", index + 1)
    };
    format!(
        "mission_id: VIGIL-20261201-001\nmethodology_version: '1.0'\nauthority: sandbox\n\
         failure_signature: {{ command: make, error_class: TEST_ASSERTION, assertion: 1 != 2, stack_top: ['a.c:1'] }}\n\
         reproduction_mode: {}\nreproduction_evidence:\n{}determinism_verdict: {verdict}\n\
         markers: [FLAKE, GAP, DISPUTED]\nstatistical_evidence: {rest}\n",
        if attempts.len() > 2 { "statistical" } else { "deterministic" },
        attempts.chars().enumerate().map(attempt).collect::<String>(),
    )
}

fn check(text: impl Into<Vec<u8>>) -> Report {
    repro::check(&Source::new("reproduction.md", text))
}

fn codes(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| &*finding.code).collect()
}

#[test]
fn only_the_verdict_that_the_attempts_give_is_accepted() {
    for (attempts, right) in [
        ("FF", "stable"),
        ("aa", "stable"),
        ("pp", "not_reproduced"),
        ("FpFFFpp", "flaky"),
        ("FpFFFFF", "flaky"),
        ("abpaaFa", "flaky"),
        ("FFFFp", "flaky"),
        ("FpFFppp", "intermittent"),
        ("Fpppppp", "intermittent"),
        ("FaFFaab", "intermittent"),
        ("FpFFFFFFpppp", "flaky"),
        ("FpFFFFFppppp", "intermittent"),
    ] {
        for stated in ["stable", "flaky", "intermittent", "not_reproduced"] {
            let report = check(record(attempts, stated, "null"));
            let goes_on = matches!(right, "stable" | "flaky");
            assert_eq!(report.details["determinism"], right, "{attempts}");
            assert_eq!(codes(&report).contains(&"REPRO_MISSTATED"), stated != right, "{attempts} {stated}");
            assert_eq!(report.verdict == Verdict::Pass, stated == right && goes_on);
            assert_eq!(report.details["gap"].as_str().is_some_and(|gap| gap.starts_with("[GAP]")), !goes_on);
        }
    }
}

#[test]
fn too_few_attempts_never_pass() {
    for attempts in ["Fp", "ab", "??", "FpFF", "Fp???pp"] {
        assert_eq!(check(record(attempts, "flaky", "null")).verdict, Verdict::Inconclusive, "{attempts}");
    }
    assert_eq!(check(record("Fp", "stable", "null")).verdict, Verdict::Fail);
}

#[test]
fn the_interval_is_wilson_s() {
    let intervals = [[0.0, 0.43], [0.04, 0.62], [0.12, 0.77], [0.23, 0.88], [0.38, 0.96], [0.57, 1.0]];
    for (failures, interval) in intervals.into_iter().enumerate() {
        let attempts = format!("Fp{}{}", "F".repeat(failures), "p".repeat(5 - failures));
        assert_eq!(Details::of(&check(record(&attempts, "flaky", "null"))).unwrap().ci95, Some(interval));
    }
}

#[test]
fn each_misstated_figure_fails() {
    let right =
        "{ runs: 5, failures: 4, failure_rate: 0.8, signature_consistency: 0.75, ci_95: [0.37, 0.97] }";
    assert_eq!(check(record("FpFFFap", "flaky", right)).findings, []);
    for (from, to) in [("5,", "7,"), ("4,", "5,"), ("0.8", "0.82"), ("0.75", "1"), ("0.97", "0.99")] {
        let report = check(record("FpFFFap", "flaky", &right.replacen(from, to, 1)));
        assert_eq!((report.verdict, codes(&report)), (Verdict::Fail, vec!["REPRO_MISSTATED"]), "{to}");
    }
    assert_eq!(codes(&check(record("FF", "stable", right))), ["REPRO_MISSTATED"]);
}

#[test]
fn markers_go_with_the_verdict() {
    let unmarked =
        |attempts, verdict| check(record(attempts, verdict, "null").replace("FLAKE, GAP, DISPUTED", ""));
    assert_eq!(codes(&unmarked("FF", "stable")), [""; 0]);
    assert_eq!(codes(&unmarked("FpFFFFa", "flaky")), ["REPRO_OMISSION"; 2]);
    assert_eq!(codes(&unmarked("pp", "not_reproduced")), ["REPRO_MISSTATED", "REPRO_HALT"]);
}

#[test]
fn the_data_is_found_in_front_matter_a_fence_or_the_whole_file() {
    let yaml = record("FF", "stable", "null");
    let indented: String = yaml.lines().map(|line| format!("  {line}\n")).collect();
    for text in [
        format!("---\n{yaml}---\n# Notes\n```yaml\nmission_id: other\n```\n"),
        format!("---\ntitle: x\n---\n```yaml\nother: 1\n```\n\n~~~YAML\n{yaml}~~~\n"),
        format!("- In a list:\n\n  ```yaml\n{indented}  ```\n"),
        format!("\u{feff}---\n{yaml}---\n").replace('\n', "\r\n"),
    ] {
        assert_eq!(check(text), check(yaml.clone()));
    }
    assert_eq!(check(yaml).details["errorClass"], "LOGIC_ERROR");
}

#[test]
fn a_record_of_the_wrong_form_is_invalid() {
    let yaml = record("FF", "stable", "null");
    for (from, to) in [
        ("'1.0'", "1.0"),
        ("-001", ""),
        ("attempt: 2", "attempt: 1"),
        ("sandbox", "root"),
        ("markers", "authority"),
    ] {
        let report = check(yaml.replace(from, to));
        assert_eq!((report.verdict, codes(&report)[0]), (Verdict::Invalid, "REPRO_INVALID"), "{to}");
    }
    for end in 0..yaml.find("determinism_verdict").unwrap() {
        assert_eq!(check(&yaml[..end]).verdict, Verdict::Invalid);
    }
}

#[test]
fn an_attempt_must_agree_with_itself() {
    let first = |more: &str| {
        check(record("FF", "stable", "null").replacen("FAIL_MATCH", &format!("FAIL_MATCH, {more}"), 1))
    };
    assert_eq!(codes(&first("signature_match: true")), [""; 0]);
    assert_eq!(codes(&first("signature_match: false")), ["REPRO_MISSTATED"]);
    let omissions = |attempts| check(record(attempts, "stable", "null")).count_of("REPRO_OMISSION");
    assert_eq!([omissions("aa"), omissions("??")], [0, 2]);
}

#[test]
fn another_marker_does_not_stand_for_the_one_that_is_needed() {
    let with =
        |markers| check(record("pp", "not_reproduced", "null").replace("FLAKE, GAP, DISPUTED", markers));
    let lacks = |markers| {
        with(markers).findings.iter().any(|finding| finding.message.contains("needs the marker `GAP`"))
    };
    assert_eq!([lacks("GAP"), lacks("FLAKE")], [false, true]);
}

#[test]
fn stated_counts_past_32_bits_are_not_cut() {
    // Cut to 32 bits, these would be 3 failures in 5 runs.
    let stating = |rate| {
        let figures = format!("{{ runs: 4294967301, failures: 4294967299, failure_rate: {rate} }}");
        check(record("Fp", "flaky", &figures))
    };
    assert_eq!(codes(&stating("1.0")), ["REPRO_INCOMPLETE"]);
    let misstated = stating("0.6");
    assert_eq!(
        misstated.findings[0].message,
        "`failure_rate` is given as 0.6, but the record's own counts give 1"
    );
}

#[test]
fn a_damaged_record_is_not_taken_for_prose() {
    let kind = |text: &str| groundcheck::detect(&groundcheck::Source::new("reproduction.md", text));
    let record = include_str!("../../examples/repro/misstated.md");
    assert_eq!(kind(&record.replace('\n', "\r")), groundcheck::Kind::Repro);
    assert_eq!(kind(&record.replace("mission_id:", "mission:")), groundcheck::Kind::Repro);
    assert_eq!(kind("# Notes\n\ndeterminism_verdict: what the attempts show\n"), groundcheck::Kind::Claims);
}

#[test]
fn a_document_with_examples_of_single_keys_is_prose() {
    let kind = |text: &str| groundcheck::detect(&groundcheck::Source::new("guide.md", text));
    let (evidence, verdict) = ("reproduction_evidence: []\n", "determinism_verdict: flaky\n");
    let apart = format!("# Guide\n\n```yaml\n{evidence}```\n\nThen:\n\n```yaml\n{verdict}```\n");
    assert_eq!(kind(&apart), groundcheck::Kind::Claims);
    let together = format!("# Record\n\n```yaml\n{evidence}{verdict}```\n");
    assert_eq!(kind(&together), groundcheck::Kind::Repro);
}
