//! What is left to do, and what a change of the files does to earlier results.

use groundcheck::trace::Details;
use groundcheck::{Format, Report, Verdict, Workspace, format_report};
use serde_json::{Value, json};

use crate::support::*;

/// The state of one path with a result, after its file has changed.
fn after_change(status: &str, path: &str, before: &str, after: &str) -> String {
    let records = [
        json!({ "type": "HEADER", "target_files": [path] }),
        json!({ "type": "PATH_RESULT", "path_id": "P", "status": status }),
    ];
    let text = records
        .iter()
        .fold(String::new(), |text, record| appended(&text, record, &workspace(&[(path, before)])));
    let report = read(text).resume(project(&workspace(&[(path, after)])));
    format!("{} {}", &states(&report)[0][2..], codes(&report)).trim().to_owned()
}

#[test]
fn each_row_of_the_table() {
    let state = |status, after| after_change(status, "a.js", "f(1);\n", after);
    assert_eq!(
        ["f(1);\n", "  f(1); \r\n\r\n", "f(2);\n"].map(|after| state("PASS", after)),
        ["PASS skip", "PASS skip STALE?", "DECAY_QUEUED traverse"]
    );
    assert_eq!(["f(1);\n", "f(2);\n"].map(|after| state("FAIL", after)), ["FAIL skip", "FAIL recheck"]);
    assert_eq!(state("V_INCONCLUSIVE", "f(1);\n"), "V_INCONCLUSIVE traverse");
    assert_eq!(states(&read(HONEST).resume(project(&workspace(&[]))))[0], "P1 DECAY_QUEUED traverse");
    let unread = read(HONEST).resume(project(&Workspace::partial()));
    assert_eq!(
        (unread.verdict, &*unread.needs[0], &*states(&unread)[0]),
        (Verdict::Inconclusive, "src/refund.py", "P1 PASS traverse")
    );
}

#[test]
fn what_is_white_space() {
    let is_white_space = |path: &str, text: &str| {
        after_change("PASS", path, &text.replace('§', ""), &text.replace('§', " ")) == "PASS skip STALE?"
    };
    let respaced = [
        ("a.py", "if a:§\n§\n    b = 'it''s' # don't§\n"),
        ("a.ts", "// it's `odd\n§f(`${`a`}`, \"`\");§\n/* ' */\n§g();"),
        ("a.rs", "fn f<'a>(c: &'a u8) {\n§'\"'; r#\"\"\"#;\n§}"),
        ("a.go", "a := `\\`\n§b()"),
        ("a.yaml", "a: |\n  b\nc: 1§\n"),
        ("a.sh", "cat <<EOF\nx\nEOF\n§echo $#§"),
        ("a.md", "§It's `here§\n"),
    ];
    let changed = [
        ("a.py", "if a:\n  b()\n §c()"),
        ("a.py", "a = \"\"\"\nb§\n\"\"\""),
        ("a.yml", "a:\n §b: 1"),
        ("a.yaml", "a: |\n  b§\nc: 1"),
        ("Makefile", "a:\n§\tb"),
        ("a.ts", "f('a §b')"),
        ("a.ts", "f(`a\n§b`)"),
        ("a.ts", "f(`${g(`a\n§b`)}`)"),
        ("a.ts", "/`/.test(`a\n§b`)"),
        ("a.rs", "f(\"a\n§b\")"),
        ("a.rs", "f(r#\"a\"\n§b\"#)"),
        ("a.java", "f(\"\"\"\n§b\"\"\")"),
        ("a.c", "f(\"a\\\n§b\")"),
        ("a.sh", "cat <<'EOF'\n§x\nEOF"),
    ];
    assert_eq!(respaced.into_iter().find(|(path, text)| !is_white_space(path, text)), None);
    assert_eq!(changed.into_iter().find(|(path, text)| is_white_space(path, text)), None);
    assert_eq!(after_change("PASS", "a.py", "'''\na\n'''", "'''\na\n\n'''"), "DECAY_QUEUED traverse");
}

#[test]
fn hashes_of_other_tools() {
    let full = honest().0[8]["pass_file_hash"].as_str().unwrap().to_owned();
    let action = |hash: Value| {
        states(&resume(
            honest().set("PATH_RESULT P1", json!({ "pass_file_hash": hash, "pass_files": null })).text(),
        ))
        .remove(0)
    };
    for hash in [&full[7..], &full.to_uppercase(), &full[..19], &full[7..19]] {
        assert_eq!(action(json!(hash)), "P1 PASS skip");
    }
    for hash in [json!(&full[..18]), json!("0123456789abcdef"), json!(null), json!(5)] {
        assert_eq!(action(hash), "P1 DECAY_QUEUED traverse");
    }
}

#[test]
fn a_path_s_last_record_decides_and_the_queue_is_in_order() {
    let path = |id: &str, category: &str| json!({ "type": "PATH", "id": id, "category": category, "killer": id == "K", "status": "PASS" });
    let mut records = honest();
    records.0.extend([path("B", "BLAST_RADIUS"), path("E", "EDGE"), path("H", "HAPPY"), path("K", "HAPPY")]);
    records.0.extend([
        json!({ "type": "PATH_START", "path_id": "P3" }),
        json!({ "type": "PATH", "id": "P2", "status": "DECAY_QUEUED" }),
    ]);
    let report = resume(records.text());
    assert_eq!(
        states(&report)[..5],
        [
            "P1 PASS skip",
            "P2 DECAY_QUEUED traverse",
            "P3 INTERRUPTED traverse",
            "P4 PASS skip",
            "B PENDING traverse"
        ]
    );
    assert_eq!(
        (report.verdict, &report.details["queue"]),
        (Verdict::Pass, &json!(["K", "P2", "H", "P3", "E", "B"]))
    );
}

#[test]
fn a_change_voids_only_the_paths_that_cite_the_file() {
    let report =
        read(VIRTUAL.to_owned()).resume(project(&workspace(&[("src/refund.py", CODE), ("plan.md", "new")])));
    assert_eq!(report.details["paths"][0]["reason"], "`plan.md` changed");
    let files = workspace(&[("src/refund.py", CODE), ("b.py", "")]);
    let again = [
        json!({ "type": "PATH_EVIDENCE", "path_id": "P2", "file": "b.py", "line": 1, "weight": "◆○○" }),
        json!({ "type": "PATH_RESULT", "path_id": "P2", "status": "PASS" }),
    ];
    let text = again.iter().fold(HONEST.to_owned(), |text, record| appended(&text, record, &files));
    assert_eq!(
        read(text).resume(project(&workspace(&[("src/refund.py", ""), ("b.py", "")]))).details["queue"],
        json!(["P1", "P3", "P4"])
    );
}

#[test]
fn each_result_is_held_against_its_own_hash_and_files() {
    let actions = |records: Records| {
        let files = workspace(&[("src/refund.py", CODE), ("src/other.py", "a = 1")]);
        let states = states(&read(records.text()).resume(project(&files)));
        Vec::from_iter(states.iter().map(|state| state.rsplit(' ').next().unwrap().to_owned())).join(" ")
    };
    let bare = ["P1", "P2", "P3", "P4"].iter().fold(honest(), |records, id| {
        records.set(&format!("PATH_RESULT {id}"), json!({ "pass_files": null }))
    });
    let another = json!({ "pass_file_hash": format!("sha256:{}", "0".repeat(64)) });
    assert_eq!(actions(bare.clone().set("PATH_RESULT P2", another)), "skip traverse skip skip");
    assert_eq!(
        actions(bare.set("PATH_EVIDENCE P3", json!({ "file": "src/other.py" }))),
        "skip skip traverse skip"
    );
}

#[test]
fn the_files_to_read_first_are_those_that_results_rest_on() {
    let mut files = Workspace::default();
    files.set("src/refund.py", groundcheck::File::Unread).unwrap();
    assert_eq!(read(HONEST).needs(project(&files)), ["src/refund.py"]);
    assert_eq!(read(&HONEST[..HONEST.find("0009:").unwrap()]).needs(project(&files)), [""; 0]);
}

#[test]
fn each_reason_has_a_code_beside_its_words() {
    let reason = |records: Records, files: Workspace| {
        let report = read(records.text()).resume(project(&files));
        ["reasonCode", "reason"].map(|key| report.details["paths"][0][key].as_str().unwrap()).join(": ")
    };
    let after = |record: Value| reason(honest().before("FOOTER", record), with_code(CODE));
    let given = |files: Workspace| reason(honest(), files);
    let no_hash = honest().set("PATH_RESULT P1", json!({ "pass_file_hash": null }));
    let reasons = [
        after(json!({ "type": "PATH", "id": "P1", "status": "PENDING" })),
        after(json!({ "type": "PATH_START", "path_id": "P1" })),
        after(json!({ "type": "PATH_DEFERRED", "path_id": "P1" })),
        after(json!({ "type": "PATH", "id": "P1", "status": "FAIL" })),
        after(json!({ "type": "PATH_RESULT", "path_id": "P1", "status": "V_INCONCLUSIVE" })),
        given(with_code(CODE)),
        given(with_code(&format!("{CODE}\n"))),
        given(with_code("")),
        given(workspace(&[])),
        reason(no_hash, with_code(CODE)),
        given(Workspace::partial()),
    ];
    let expected = [
        "notStarted: it has not been started",
        "interrupted: it was started, and has no result",
        "deferred: it was deferred",
        "voided: its pass was voided",
        "inconclusive: its result is inconclusive",
        "unchanged: its files are unchanged",
        "whitespaceChanged: `src/refund.py` changed in white space only",
        "changed: `src/refund.py` changed",
        "gone: `src/refund.py` is gone",
        "noHash: its result has no hash of its files",
        "unread: its files have not been read",
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn a_saved_report_without_reason_codes_is_still_read() {
    let report = audit(HONEST);
    let mut saved = json!(report);
    for path in saved["details"]["paths"].as_array_mut().unwrap() {
        path.as_object_mut().unwrap().remove("reasonCode").unwrap();
    }
    let old: Report = serde_json::from_value(saved).unwrap();
    assert_eq!(Details::of(&old).unwrap().paths[0].reason_code, None);
    assert_eq!(format_report(&old, Format::Markdown, None), format_report(&report, Format::Markdown, None));
}
