//! What is read, and what happens when it cannot be.

use groundcheck::{File, Kind, Source, Verdict, Workspace, detect};

use crate::support::*;

#[test]
fn only_what_claims_need_is_asked_for() {
    let (whole, mut files) = (project_with(&[]), Workspace::default());
    whole.paths().for_each(|path| files.set(path, File::Unread).unwrap());
    // It says which files are the project's, so every claim needs it.
    assert_eq!(check_in(&files, "`src/db.ts`").needs, [".gitignore"]);
    files.set(".gitignore", whole.get(".gitignore").clone()).unwrap();
    assert_eq!(check_in(&files, "`src/db.ts` and the `deploy` skill").verdict, Verdict::Pass);
    let report = check_in(&files, "`open` (`db.ts:9`), and `guide.md` is 100 lines. See `color.rs`.");
    assert_eq!(
        (report.verdict, &report.details["fingerprint"]),
        (Verdict::Inconclusive, &serde_json::Value::Null)
    );
    assert_eq!(report.needs, ["docs/guide.md", "src/db.ts"]);
}

#[test]
fn a_pass_says_what_it_rests_on() {
    for files in [None, Some(&Workspace::partial())] {
        let report = groundcheck::check_document(&Source::new("a", "`src/a.ts`"), files, None);
        assert_eq!((report.verdict, &report.details["unchecked"]), (Verdict::Inconclusive, &1.into()));
    }
    let report = check("Create `src/a.ts`.");
    assert_eq!((report.verdict, &*report.findings[0].code), (Verdict::Pass, "CLAIMS_NONE_CHECKED"));
    assert_eq!(check("`src/db.ts`").findings, []);
}

#[test]
fn ordinary_variations_read_alike() {
    let text = "---\nfile: src/gone.ts\n---\n# É\n\n> `close` at\n> `db.ts:5`\n\n`db.ts:13`:\n```ts\nif (!guard) {\n  throw new Error('locked');\n```\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(codes(&check(text)), ["CITATION_MOVED"]);
    for bytes in [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16,
    ] {
        let report =
            groundcheck::check_document(&Source::new("docs/plan.md", bytes), Some(&project_with(&[])), None);
        assert_eq!(
            (&report.findings, &report.details["claims"]),
            (&check(text).findings, &check(text).details["claims"])
        );
    }
    let windows = workspace([("a.py", "\u{feff}LIMIT = 1\r\n\r\ndef run():\r\n    pass\r\n")]);
    assert_eq!(
        check_in(&windows, "`LIMIT` is 1. `run` (`a.py:3`). `a.py` is 4 lines.").details["confirmed"],
        3
    );
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = "`|`| | | |\n|\n\n|```|db.ts|src/|color.rs:|:|-|#L|9|0|18446744073709551615|é|😀|line|lines|is|in|(|)|*|_|open|MAX_RETRIES|=|::|Color|├── |[a](|skill|~|\"|.|...|files|6|a|the|<!-- groundcheck: ignore -->|\t|\\|%|@|/|の|İ|- |> |,|'s";
    let pieces: Vec<&str> = pieces.split('|').chain(["|", "|\n|-|\n|"]).collect();
    let (files, mut random) = (project_with(&[]), fastrand::Rng::with_seed(5));
    let refuted = (0..30_000).filter(|_| {
        let text: String = (0..random.usize(..20))
            .flat_map(|_| [pieces[random.usize(..pieces.len())], if random.u8(..3) == 0 { " " } else { "" }])
            .collect();
        std::panic::catch_unwind(|| check_in(&files, &text).verdict == Verdict::Fail)
            .unwrap_or_else(|_| panic!("{text:?}"))
    });
    assert!(refuted.count() > 100);
}

#[test]
fn the_kind_of_an_input() {
    let model = include_str!("../../examples/fsm/upload.json");
    for (name, text, kind) in [
        ("a.json", model, Kind::Fsm),
        ("a.json", &model[..model.len() - 9], Kind::Fsm),
        ("a.md", &format!("```json\n{model}```\n"), Kind::Fsm),
        ("a.md", &format!("# Plan\n```json\n{model}```\n"), Kind::Claims),
        ("a.envelope.json", "", Kind::Envelope),
        ("<stdin>", include_str!("../../examples/envelope/findings.envelope.json"), Kind::Envelope),
        ("a.md", include_str!("../../examples/repro/flaky.md"), Kind::Repro),
        ("a.json", include_str!("../../examples/record/record.json"), Kind::Record),
        ("NOTES", "Hello", Kind::Claims),
        ("a.json", r#"{ "name": "a", "units": ["px"] }"#, Kind::Unknown),
        ("a.rs", "fn main() {}", Kind::Unknown),
    ] {
        assert_eq!(detect(&Source::new(name, text)), kind, "{name} {text}");
    }
}

#[test]
fn text_in_blocks_of_html() {
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "<details><summary>Notes</summary>\nSee `src/cache.ts`.\n</details>",
            "<table><tr><td><code>src/cache.ts</code></td></tr></table>",
            "<div>\n- Create `src/store.ts`\n- `src/cache.ts` evicts\n</div>",
        ],
    );
    assert_quiet(&[
        "<!--\nSee `src/cache.ts`.\n-->",
        "<pre>src/cache.ts</pre>",
        "<p><img\nalt=\"src/cache.ts\"></p>",
        "<details><summary>New files</summary>\n\n- `src/cache.ts`\n</details>",
        "<div>`é<",
    ]);
}

#[test]
fn places_and_numbers_written_otherwise() {
    assert_false("LINE_OUT_OF_RANGE", &["`src/db.ts:20~400`", "**File:** `src/db.ts`\n**Line:** 300"]);
    assert_true("line", &["- **File**: `src/db.ts`\n- **Lines**: 3-5"]);
    assert_true("value", &["`TIMEOUT_MS` is 5 000."]);
    assert_quiet(&["`db.ts` and `guide.md` (124 lines total)", "File: `src/db.ts`\nLines: 300"]);
}

#[test]
fn an_absolute_path_into_the_project_is_checked() {
    let mut files = project_with(&[]);
    files.set_root("/home/a/shop");
    let text = "`/home/a/shop/src/db.ts:400`, `/home/a/shop/src/gone.ts`, `/home/a/shopping/src/gone.ts`";
    assert_eq!(codes(&check_in(&files, text)), ["LINE_OUT_OF_RANGE", "PATH_NOT_FOUND"]);
}

#[test]
fn what_the_host_will_not_give_rules_out_a_pass_if_a_claim_needs_it() {
    let mut files = project_with(&[]);
    for path in ["src/locked.ts", "src/shut"] {
        files.set(path, groundcheck::File::Refused("cannot be read".to_owned())).unwrap();
    }
    let texts = ["`src/locked.ts:4`", "`src/shut/a.ts`", "`src/locked.ts`", "`Color::Red`"];
    let verdicts = texts.map(|text| check_in(&files, text).verdict.name());
    assert_eq!(verdicts, ["inconclusive", "inconclusive", "pass", "pass"]);
}
