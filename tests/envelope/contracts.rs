//! Contracts: which apply, and how they are read.

use groundcheck::File;

use crate::support::*;

#[test]
fn an_edge_that_was_not_checked_never_passes() {
    let outcome_of = |from: &str, to: &str, receiver: Option<&str>| {
        let hand_off = hand_off().set("from.eidolon", from).set("to.eidolon", to);
        let hand_off = hand_off.set("performative", "REQUEST").set("artifact.kind", "repair-failed-report");
        outcome(
            &hand_off
                .with(|options| (options.contracts, options.receiver) = (None, receiver.map(Into::into)))
                .verify(),
        )
    };
    assert_eq!(outcome_of("apivr", "vigil", None), "pass");
    assert_eq!(outcome_of("apivr", "vigil", Some("vigil")), "pass");
    assert_eq!(outcome_of("scout", "vigil", None), "inconclusive");
    assert_eq!(outcome_of("scout", "builder", Some("builder")), "inconclusive");
    assert_eq!(outcome_of("scout", "vigil", Some("vigil")), "UNDECLARED_EDGE");
    assert_eq!(outcome_of("apivr", "forge", Some("vigil")), "UNDECLARED_EDGE");
}

#[test]
fn a_contract_that_is_not_read_is_asked_for() {
    let report = hand_off().known("contracts/other.yaml", File::Unread).verify();
    assert_eq!((&*outcome(&report), &*report.needs[0]), ("inconclusive", "contracts/other.yaml"));
    assert_eq!(details(&report).event, None);
}

#[test]
fn ordinary_variations_of_a_contract_read_alike() {
    let utf16: Vec<u8> = format!("\u{feff}{CONTRACT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        CONTRACT.replace('\n', "\r\n"),
        format!("\u{feff}# é😀\n---\n{CONTRACT}notes: >\n  folded\n  text\n...\n"),
        CONTRACT.replace("[INFORM, PROPOSE]", "\n  - 'INFORM'\n  - \"PROPOSE\" # the usual one"),
        CONTRACT.replace("from: scout", "from: &who scout") + "notes: *who",
    ];
    for text in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(hand_off().file("contracts/edge.yaml", text).verify(), hand_off().verify());
    }
}

#[test]
fn a_bad_contract_is_the_receiver_s_fault_and_is_named_by_place() {
    let laughs: String =
        (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9))).collect();
    let texts = [
        CONTRACT.replace("\"1.0\"", "1.0"),
        CONTRACT.replace("roster", "implicit"),
        CONTRACT.replace("PROPOSE", "INFORM"),
        CONTRACT.replace("required_sections", "required_section"),
        format!("# é😀\r\n{}to: other", CONTRACT.replace('\n', "\r\n")),
        format!("{CONTRACT}---\n{CONTRACT}"),
        CONTRACT.replace("PROPOSE]", "PROPOSE"),
        format!("k0: &k0 a\n{laughs}"),
        "- ".repeat(5000) + "a",
        String::new(),
    ];
    let lines = texts.map(|text| {
        let report = hand_off().file("contracts/edge.yaml", text).verify();
        assert_eq!((&*outcome(&report), &*report.findings[0].code), ("invalid", "CONTRACT_INVALID"));
        let place = report.findings[0].location.as_ref().unwrap();
        format!("{}:{}:{} {}", place.file, place.line, place.column, report.findings[0].message)
    });
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn two_contracts_for_one_edge_or_none_at_all_check_nothing() {
    assert_eq!(outcome(&hand_off().file("contracts/again.yaml", CONTRACT).verify()), "invalid");
    assert_eq!(outcome(&hand_off().file("contracts/old/again.yaml", CONTRACT).verify()), "pass");
    assert_eq!(outcome(&hand_off().known("contracts/edge.yaml", File::Missing).verify()), "invalid");
}
