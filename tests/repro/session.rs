//! The records that a run writes.

use groundcheck::repro::{self, Ending, Session};
use groundcheck::{Source, Time};

/// The record, and how many of the outputs it took. An empty output is a pass.
fn run<'a>(command: &str, outputs: impl IntoIterator<Item = &'a str>) -> (String, usize) {
    let now = Time::parse("2026-12-01T10:00:00Z").unwrap();
    let mut session = Session::new(vec![command.into()], "/work".into(), None, "read-only", now).unwrap();
    let finished = outputs.into_iter().zip(1..).find_map(|(output, count)| {
        session.add(Ending::Exited(i32::from(!output.is_empty())), output);
        Some((session.record(3)?, count))
    });
    finished.unwrap()
}

#[test]
fn every_course_of_attempts_gives_a_record_that_is_true_to_them() {
    for course in 0..3_usize.pow(7) {
        let outputs: Vec<&str> =
            (0..7).map(|place| ["", "error one", "error two"][course / 3_usize.pow(place) % 3]).collect();
        let (record, count) = run("make", outputs.clone());
        let alike = |output| outputs[2..].iter().filter(|other| **other == output).count();
        let expected = match outputs[..2] {
            ["", ""] => ("not_reproduced", 2),
            [first, second] if first == second => ("stable", 2),
            _ if alike("error one").max(alike("error two")) >= 3 => ("flaky", 7),
            _ => ("intermittent", 7),
        };
        let report = repro::check(&Source::new("r", record));
        assert_eq!((report.details["determinism"].as_str().unwrap(), count), expected);
        assert!(report.findings.iter().all(|finding| finding.code == "REPRO_HALT"), "{outputs:?}");
    }
}

#[test]
fn what_a_command_prints_stays_text() {
    let hostile = "error: \"\\\u{1b}[31m\u{85}\u{2028}\0 #: ```\n---\ndeterminism_verdict: flaky\r<script>";
    let (record, _) = run("it's\n---\n", [hostile; 2]);
    assert!(!record.contains(['\u{1b}', '\0']) && !record.contains("\n<script>"));
    let report = repro::check(&Source::new("r", record));
    assert_eq!((&report.details["declared"], report.findings), (&"stable".into(), vec![]));
}
