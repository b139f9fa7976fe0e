//! Each kind of claim, true and false, in the ways that it is phrased.

use serde_json::json;

use crate::support::*;

/// Each wording with `@` replaced.
fn worded(wordings: &[&str], with: &str, assert: impl Fn(&[&str])) {
    let texts: Vec<String> = wordings.iter().map(|wording| wording.replace('@', with)).collect();
    assert(&texts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[track_caller]
fn both_ways(kind: &str, code: &str, [right, wrong]: [&str; 2], wordings: &[&str]) {
    worded(wordings, right, |texts| assert_true(kind, texts));
    worded(wordings, wrong, |texts| assert_false(code, texts));
}

#[test]
fn paths() {
    let wordings = [
        "See `src/@.ts`.",
        "It is in src/@.ts, at the top.",
        "(**src/@.ts**)",
        "[it](../src/@.ts#top)",
        "`src\\@.ts`",
        "Run `node src/@.ts`.",
        "| a |\n|---|\n| `./src/@.ts` |",
        "`@.ts` opens it",
        "src/@.tsを見て",
        "Most of the time goes to `src/@.ts`.",
        "```\nproject/\n├── src/\n│   ├── @.ts  # it\n│   └── color.rs\n└── docs/\n```",
    ];
    both_ways("path", "PATH_NOT_FOUND", ["db", "dbs"], &wordings);
    assert_true(
        "path",
        &[
            "@src/db.ts",
            "`routes/quiz.ts`",
            "[a](guide.md)",
            "[a](guide)",
            "[a](My%20Notes.md)",
            "`docs/My Notes.md`",
            "src/jobs/__init__.py",
            "`.claude/agents/`",
            "`src/db`",
            "`plan.md`",
        ],
    );
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "@src/dbs.ts",
            "`outes/quiz.ts`",
            "[a](gide.md)",
            "`docs/Our Notes.md`",
            "`src/Db.ts`",
            "`src/db.js`",
            "`src/cache/`",
            "`src/cache`",
            "`.claude/agents/spy.md`",
            "`src/gone.ts:4`",
            "```\nsrc/jobs/\n└── gone.py\n```",
            "`open` in `src/gone.ts`",
        ],
    );
    for (written, near) in [
        ("lib/color.rs", "src/color.rs"),
        ("src/DB.ts", "src/db.ts"),
        ("src/db.tsx", "src/db.ts"),
        ("src/jobs/qeue.py", "src/jobs/queue.py"),
    ] {
        assert_eq!(check(&format!("`{written}`")).findings[0].evidence["near"], json!([near]));
    }
}

#[test]
fn lines() {
    let wordings = [
        "`color.rs:@`",
        "color.rs:2-@",
        "`color.rs:@:7`",
        "`color.rs:3,@`",
        "`color.rs#L2-L@`",
        "line @ of `color.rs`",
        "lines 2 to @ in `src/color.rs`",
        "`color.rs` (lines 2–@)",
        "`color.rs`, lines 1, 2 and @",
        "`color.rs` L@",
        "[`color.rs:@`](../src/color.rs)",
        "[here](../src/color.rs#L@)",
        "| File | Line |\n|---|---|\n| `color.rs` | @ |",
    ];
    both_ways("line", "LINE_OUT_OF_RANGE", ["12", "14"], &wordings);
    assert_false(
        "LINE_OUT_OF_RANGE",
        &["`color.rs:13`", "`color.rs:0`", "`routes/quiz.ts:5`", "`color.rs:99999999999`"],
    );
    assert_true("line", &["`routes/quiz.ts:4`", "`color.rs:2-13`"]);
}

#[test]
fn a_line_number_may_have_any_size() {
    for (cited, said) in [
        ("4294967297", "line 4294967297 is"),
        ("2-4294967299", "lines 2-4294967299 are"),
        ("18446744073709551617", "line 18446744073709551615 or later is"),
        ("2-99999999999999999999999", "lines 2-18446744073709551615 or later are"),
    ] {
        for wording in ["`color.rs:@`", "lines @ of `color.rs`", "`Color` (`color.rs:@`)"] {
            let report = check(&wording.replace('@', cited));
            assert_eq!(codes(&report), ["LINE_OUT_OF_RANGE"], "{wording} {cited}");
            assert_eq!(report.findings[0].message, format!("{said} cited, but `src/color.rs` has 12 lines"));
        }
    }
    assert_true("line", &["`color.rs:2:18446744073709551617`"]);
    assert_true("citation", &["`color.rs:2`:\n```rust\n4294967297: Red = 1,\n4294967298: Green = 2,\n```"]);
}

#[test]
fn citations() {
    let wordings = [
        "`close()` (`db.ts:@`)",
        "The `close` function at `db.ts:@` flushes.",
        "`close` is defined on line @ of `db.ts`.",
        "`close` in `db.ts` (line @)",
        "- `db.ts:@` - `close()` flushes",
        "At `db.ts:@`, `close` flushes.",
        "`db.ts:@` calls `db.flush();`",
        "[`close`](../src/db.ts#L@)",
        "| Function | Location |\n|---|---|\n| `close` | `db.ts:@` |",
        "close() at db.ts:@",
        "In `db.ts`, `close` (line @) flushes.",
        "Add logging to `close` (`db.ts:@`).",
    ];
    both_ways("citation", "CITATION_MOVED", ["22", "5"], &wordings);
    assert_true(
        "citation",
        &[
            "`close` (`db.ts:20`)",
            "`open` (`db.ts:17`)",
            "`close` (`db.ts:22-25`)",
            "`Queue.push` (`queue.py:4`)",
            "`(*Queue).push` (`queue.py:5`)",
        ],
    );
    assert_false("CITATION_MOVED", &["`close` (`db.ts:19`)", "`open` (`db.ts:22-24`)"]);
    assert_false("CITATION_NOT_FOUND", &["`drain()` (`db.ts:9`)", "`db.ts:23` calls `db.flush(true);`"]);
    assert_quiet(&["`open` never reaches `close` (`db.ts:14`).", "`db.ts:14` - unlike `close`, it throws"]);
    assert_eq!(check("`close` (`db.ts:5`)").findings[0].evidence["line"], 22);
    assert_eq!(check("`close` (`db.ts:50`)").findings[0].evidence["line"], 22);
}

#[test]
fn quoted_blocks() {
    let blocks = [
        "From `db.ts:@`:\n```ts\nif (!guard) {\nthrow new Error('locked');\n}\n```",
        "**Location**: `db.ts:@`\n\n```\n13 | if (!guard) {\n14 |   throw new Error('locked'); // <- here\n```",
        "- `db.ts:@`:\n  ```ts\n  if (!guard) {\n    // ...\n  }\n  return new Db(path, mode);\n  ```",
        "```ts\n// src/db.ts:@\nif (!guard) { ... }\n```",
        "```ts title=\"db.ts:@\"\nif (!guard) {\n```",
    ];
    both_ways("citation", "CITATION_MOVED", ["13-15", "3-5"], &blocks);
    let altered: Vec<String> =
        blocks.iter().map(|block| block.replace("!guard", "guard").replace('@', "13-15")).collect();
    assert_false("CITATION_NOT_FOUND", &altered.iter().map(String::as_str).collect::<Vec<_>>());
    assert_false(
        "CITATION_NOT_FOUND",
        &["`queue.py:1`:\n```\nLIMIT = 1\n```", "`queue.py:1`:\n```\nLIMIT = 10 // 2\n```"],
    );
    assert_true("citation", &["```22:24:src/db.ts\nexport function close(db: Db): void {\n```"]);
}

#[test]
fn symbols() {
    let wordings = [
        "`@` in `db.ts`",
        "the `@()` function (`src/db.ts`)",
        "`db.ts::@`",
        "`db.ts` exports `close` and `@`",
        "`close` and `@` are defined in `db.ts`",
        "In `db.ts`, `@` takes a lock.",
        "`db.ts`'s `@`",
        "| File | Exports |\n|---|---|\n| `db.ts` | `@` |",
    ];
    both_ways("symbol", "SYMBOL_NOT_FOUND", ["open", "opn"], &wordings);
    assert_true(
        "symbol",
        &[
            "`Color::Green`",
            "`Color::mix()`",
            "`Shade::Teal`",
            "`Queue.push()`",
            "`open(path)` in `db.ts`",
            "`push(job, delay)` in `queue.py`",
            "`lock(path)` in `db.ts`",
        ],
    );
    assert_false(
        "SYMBOL_NOT_FOUND",
        &["`Color::Teal`", "`Color::blend`", "`Queue.pop()`", "`Db` in `color.rs`"],
    );
    assert_false(
        "SIGNATURE_DIFFERS",
        &["`open(path, mode, flags)` in `db.ts`", "`fn mix(&self, with: Color)`", "`Queue.push(task)`"],
    );
    let evidence = &check("`close` in `color.rs`, and `opne` in `db.ts`").findings;
    assert_eq!(
        (&evidence[0].evidence["files"], &evidence[1].evidence["near"]),
        (&json!(["src/db.ts"]), &json!(["open"]))
    );
}

#[test]
fn values() {
    let wordings = [
        "`MAX_RETRIES` is @.",
        "`MAX_RETRIES` is @, which is too few and should be raised.",
        "`MAX_RETRIES = @`",
        "Raise `MAX_RETRIES` from @ to 9.",
        "It gives up after `MAX_RETRIES` (@).",
        "MAX_RETRIES defaults to @",
        "`MAX_RETRIES` (@) caps it",
        "`MAX_RETRIES` in `db.ts` is currently set to `@`",
        "`db.ts` sets `MAX_RETRIES` to @.",
        "| Name | Value |\n|---|---|\n| `MAX_RETRIES` | @ |",
        "`const MAX_RETRIES: number = @;`",
        "With `MAX_RETRIES = @` as it stands, it is slow.",
        "See `MAX_RETRIES`, whose value is @.",
    ];
    both_ways("value", "VALUE_WRONG", ["3", "5"], &wordings);
    assert_true(
        "value",
        &[
            "`TIMEOUT_MS` is 5,000",
            "`TIMEOUT_MS` is 5 seconds",
            "`DRIVER` is \"sqlite\"",
            "`Color::Green` is 2",
            "`LIMIT` is ten",
        ],
    );
    assert_false(
        "VALUE_WRONG",
        &["`TIMEOUT_MS` is 3s", "`DRIVER = 'postgres'`", "`Color::Green = 1`", "`LIMIT` is 20"],
    );
    assert_quiet(&[
        "`PAGE` is 9",
        "Raise `MAX_RETRIES` to 5.",
        "`MAX_RETRIES` should be 5",
        "If `MAX_RETRIES` is 0, it gives up.",
        "Set `MAX_RETRIES = 5`.",
        "`HOME_DIR` is 5",
        "`MAX_RETRIES` (2 callers)",
        "`MAX_RETRIES` is 1 of the settings",
    ]);
}

#[test]
fn lengths() {
    let wordings = [
        "`guide.md` is @ lines",
        "`docs/guide.md` (@ lines)",
        "the @-line `guide.md`",
        "```\ndocs/\n└── guide.md (@ lines)\n```",
        "guide.md has @ lines.",
        "`guide.md` — @ LOC",
        "`guide.md` currently runs to @ lines",
        "Look at `guide.md`. It is @ lines long.",
        "The `deploy` skill is @ lines",
        "| File | Lines |\n|---|---|\n| `guide.md` | @ |",
    ];
    both_ways("length", "LINE_COUNT_WRONG", ["100", "101"], &wordings);
    both_ways(
        "length",
        "LINE_COUNT_WRONG",
        ["86", "80"],
        &[
            "`guide.md` (~@ lines)",
            "`guide.md` is about @ lines",
            "`guide.md` (~@ lines) should be split.",
            "`guide.md` is @ lines or so",
        ],
    );
    assert_true(
        "length",
        &[
            "`color.rs` is ~17 lines",
            "`guide.md` is over 90 lines",
            "`guide.md` (50+ lines)",
            "`guide.md` is 90-110 lines",
        ],
    );
    assert_false("LINE_COUNT_WRONG", &["`color.rs` is ~18 lines", "`guide.md` is under 90 lines"]);
    assert_quiet(&[
        "`guide.md` (+20 lines)",
        "`guide.md`: 20 lines changed",
        "`open` in `db.ts` is 10 lines",
        "Modify `guide.md` (~20 lines)",
        "`guide.md`: one-line fix",
        "Cut `guide.md` to 50 lines",
    ]);
    assert_eq!(check("`guide.md` is 7 lines").findings[0].evidence["actual"], 100);
}

#[test]
fn counts() {
    let wordings = [
        "@ skills in `plugin/skills/`",
        "There are @ skills under `plugin/skills`.",
        "`plugin/skills/` (@ skills)",
        "The plugin ships @ skills.",
        "```\nplugin/\n└── skills/  # @ skills\n```",
        "`tests/` has @ test files",
        "`src/jobs/` contains @ Python files",
        "| Folder | Files |\n|---|---|\n| `src/jobs/` | @ |",
    ];
    both_ways("count", "COUNT_WRONG", ["2", "six"], &wordings);
    assert_true("count", &["`tests/` has 3 files", "`tests/` has 2 files", "`src/` has about 5 files"]);
    assert_false("COUNT_WRONG", &["`tests/` has 1 file", "9 files in `tests/` are slow"]);
    assert_quiet(&[
        "3 files in `src/` import it",
        "I changed 3 files in `src/`.",
        "`tests/` has 40 tests",
        "Add 5 files in `tests/`.",
    ]);
}

#[test]
fn names() {
    both_ways(
        "name",
        "NAME_NOT_FOUND",
        ["deploy", "deplyo"],
        &[
            "the `@` skill",
            "skill `@`",
            "Use the `@` skill.",
            "Add an example to the `@` skill.",
            "the `review-code` and `@` skills",
            "the \"@\" skill",
            "| Skill |\n|---|\n| `@` |",
        ],
    );
    both_ways(
        "name",
        "NAME_NOT_FOUND",
        ["scan", "scam"],
        &["the `/@` command", "the /@ slash command", "Run `/@` first."],
    );
    both_ways("name", "NAME_NOT_FOUND", ["scout", "spy"], &["the `@` agent"]);
    assert_false("KIND_MISMATCH", &["the `scan` skill", "the `/deploy` command", "`scout` is a skill"]);
    assert_quiet(&[
        "the `cargo` command",
        "the `/help` command",
        "the right skill",
        "the `other:thing` skill",
        "\"Invoke a skill\" first",
    ]);
}

#[test]
fn a_unit_converts_only_within_its_kind() {
    assert_true("value", &["`TIMEOUT_MS` is 5 seconds.", "`TIMEOUT_MS` is 5s."]);
    assert_false(
        "VALUE_WRONG",
        &["`TIMEOUT_MS` is 5 minutes.", "`TIMEOUT_MS` is 5 days.", "`MAX_RETRIES` is 180 hours."],
    );
    assert_quiet(&["`MAX_RETRIES` is l’héros.", "`MAX_RETRIES` is İ’İs."]);
}

#[test]
fn a_refutation_does_not_depend_on_earlier_claims() {
    let earlier = "`NO_SUCH` is 1.\n\n".repeat(40);
    assert!(codes(&check(&format!("{earlier}We have MAX_RETRIES=5 here."))).contains(&"VALUE_WRONG"));
}

#[test]
fn a_claim_that_is_half_right_is_not_confirmed() {
    let verdicts = ["9-4000", "9-45", "9-44", "14-44"].map(|lines| {
        let report = check(&format!("`open()` (`src/db.ts:{lines}`)"));
        assert_eq!(codes(&report), ["LINE_OUT_OF_RANGE"]);
        report.verdict.name()
    });
    assert_eq!(verdicts, ["fail", "fail", "pass", "fail"]);
    let statuses = |text| {
        Vec::from_iter(
            check(text).details["claims"].as_array().unwrap().iter().map(|claim| claim["status"].clone()),
        )
    };
    assert!(statuses("`Nope::mix` is defined in `src/color.rs`.").contains(&"unchecked".into()));
    assert_eq!(
        statuses("<!-- groundcheck: ignore-start -->\n\n```\nx\n```\n\nSee `src/gone.ts`."),
        ["unchecked"]
    );
}

#[test]
fn a_line_that_only_looks_like_a_comment_is_compared() {
    let files =
        project_with(&[("src/area.c", "int area = 2\n  * 3;\n"), ("docs/list.md", "Steps:\n* build\n")]);
    for (place, quote, right, wrong) in [
        ("src/area.c:1-2", "int area = 2\n  * ", "3;", "999;"),
        ("docs/list.md:1-2", "Steps:\n* ", "build", "ship"),
    ] {
        let fails =
            |end| !codes(&check_in(&files, &format!("From `{place}`:\n\n```\n{quote}{end}\n```"))).is_empty();
        assert_eq!([fails(right), fails(wrong)], [false, true], "{place}");
    }
}

#[test]
fn a_length_may_open_its_sentence() {
    assert_false("LINE_COUNT_WRONG", &["180-line `src/db.ts` is long."]);
}

#[test]
fn a_quote_must_lie_where_it_is_cited_and_may_be_cut_anywhere() {
    let from = |lines: &str, code: &str| format!("From `db.ts:{lines}`:\n```ts\n{code}\n```");
    let whole = "export function open(path: string, mode = 'r'): Db {\n...\nreturn new Db(path, mode);";
    let cut_often = "export function open(path: string, mode = 'r'): Db {\n...\nif (!guard) {\nreturn new Db(path, mode);";
    assert_true("citation", &[&from("13-14", whole), &from("9-17", cut_often)]);
    assert_false("CITATION_MOVED", &[&from("16-23", whole), &from("1-12", whole)]);
    assert_false("CITATION_NOT_FOUND", &[&from("13-17", "if (!guard) {\nreturn new Db(path, mode);")]);
    let commented = project_with(&[("src/a.c", "/*\n * Old words.\n */\nint a;\n")]);
    let reworded = "From `src/a.c:1-4`:\n```\n/*\n * New words.\n */\nint a;\n```";
    assert_eq!(codes(&check_in(&commented, reworded)), [""; 0]);
}

#[test]
fn paths_with_spaces() {
    let files = project_with(&[("User Guide/first steps.md", "one\ntwo\n"), ("Änderungen 2026.md", "one\n")]);
    let outcome = |text: &str| {
        let report = check_in(&files, text);
        (report.details["confirmed"].as_u64().unwrap(), codes(&report).join(" "))
    };
    for text in [
        "See `User Guide/first steps.md`.",
        "See `User Guide\\first steps.md:2`.",
        "It is in User Guide/first steps.md:2, at the end.",
        "See line 1 of \"Änderungen 2026.md\".",
        "`first steps.md` is 2 lines.",
    ] {
        assert_eq!(outcome(text), (1, String::new()), "{text}");
    }
    for (text, code) in [
        ("See `User Guide/first steps.md:40`.", "LINE_OUT_OF_RANGE"),
        ("It is in Änderungen 2026.md:40.", "LINE_OUT_OF_RANGE"),
        ("`User Guide/first steps.md` is 90 lines.", "LINE_COUNT_WRONG"),
        ("See `User Guide/setup.md`.", "PATH_NOT_FOUND"),
        ("See `User Guide/last steps.md`.", "PATH_NOT_FOUND"),
    ] {
        assert_eq!(outcome(text), (0, code.to_owned()), "{text}");
    }
    for command in
        ["Run `open User Guide/setup.md`.", "Run `vim notes.md`.", "Run `cp User Guide/a.md b.md`."]
    {
        assert_eq!(outcome(command), (0, String::new()), "{command}");
    }
}
