//! The fixes that findings carry: what they write, and that the document is then right.

use std::time::Instant;

use groundcheck::{Fix, Report, Safety, Source, Workspace};
use pulldown_cmark::{Event, Options, Parser};

use crate::support::*;

/// The byte at a line and a column, which counts UTF-16 units.
fn offset(text: &str, line: u32, column: u32) -> usize {
    let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(column as usize - 1).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub(crate) fn applied(text: &str, fix: &Fix) -> String {
    let mut mended = String::new();
    let mut copied = 0;
    for edit in &fix.edits {
        let place = &edit.location;
        mended += &text[copied..offset(text, place.line, place.column)];
        mended += &edit.new_text;
        copied = offset(text, place.end_line, place.end_column);
    }
    mended + &text[copied..]
}

pub(crate) fn fixes(report: &Report) -> Vec<&Fix> {
    report.findings.iter().flat_map(|finding| &finding.fixes).collect()
}

/// `«old=>new»` marks what the first fix changes. Each case has one finding before, and none after any of its fixes.
#[track_caller]
fn assert_mended(files: &Workspace, safety: Safety, cases: &[&str]) {
    let mut wrong = Vec::new();
    for case in cases {
        let windows = format!("日本😀 é\n\n{case}\n").replace('\n', "\r\n");
        for case in [case.to_string(), windows] {
            let (before, after) = before_and_after(&case);
            let report = check_in(files, &before);
            let mended: Vec<String> = fixes(&report).iter().map(|fix| applied(&before, fix)).collect();
            let is_right = codes(&report).len() == 1
                && mended.first() == Some(&after)
                && fixes(&report).iter().all(|fix| fix.safety == safety)
                && mended.iter().all(|text| structure(text) == structure(&before))
                && mended
                    .iter()
                    .map(|text| check_in(files, text))
                    .all(|report| codes(&report).is_empty() && report.details["confirmed"] != 0);
            if !is_right {
                wrong.push(format!("{case:?}\n    {:?} {mended:?}", codes(&report)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// What Markdown makes of a text, without its words. A fix may put a path in a code span.
fn structure(text: &str) -> Vec<String> {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES);
    let ends = events.filter(|event| matches!(event, Event::End(_) | Event::Rule | Event::HardBreak));
    ends.map(|event| format!("{event:?}")).collect()
}

/// A case before and after its fix.
pub(crate) fn before_and_after(case: &str) -> (String, String) {
    let mut parts = case.split('«');
    let mut before = parts.next().unwrap().to_owned();
    let mut after = before.clone();
    for part in parts {
        let (change, rest) = part.split_once('»').unwrap();
        let (old, new) = change.split_once("=>").unwrap();
        before += &format!("{old}{rest}");
        after += &format!("{new}{rest}");
    }
    (before, after)
}

/// Each has one finding, which has no fix.
#[track_caller]
fn assert_no_fix(files: &Workspace, texts: &[&str]) {
    for text in texts {
        let report = check_in(files, text);
        assert_eq!((codes(&report).len(), fixes(&report)), (1, vec![]), "{text}");
    }
}

#[test]
fn a_moved_citation_in_each_way_that_lines_are_written() {
    assert_mended(
        &project_with(&[]),
        Safety::Safe,
        &[
            "😀 `close()` (`db.ts:«5=>22»`) waits 5 seconds.",
            "`close()` (`` db.ts:«4-5=>22-23» ``)",
            "`close()` (`db.ts:«1-6=>22-24»`)",
            "`close()` (`db.ts:«4–5=>22–23»`)",
            "`close()` (`db.ts:«4..5=>22..23»`)",
            "`close()` (`db.ts:«4~5=>22~23»`)",
            "`close()` (`db.ts:~«5=>22»+`)",
            "`close()` (`db.ts:«5=>22»:5`)",
            "`close()` (`db.ts:«5=>22»:5-9`)",
            "`close()` (`db.ts:«4=>22»:4-«5=>23»:5`)",
            "`close()` (`db.ts#L«4=>22»C4-L«5=>23»C5`)",
            "close() at src/db.ts:«5=>22».",
            "`close` (`db.ts` L«4=>22»-L«5=>23»)",
            "`close` in `db.ts` (`:«4-5=>22-23»`)",
            "`close` is defined on line «5=>22» of `db.ts`.",
            "`close` is defined on lines «4=>22» to «5=>23» of `db.ts`.",
            "`close` in `db.ts` (lines «4=>22» - «5=>23»)",
            "> `close` in\n> `db.ts` (line\n> «5=>22»)",
            "In `db.ts`, `close` (line «5=>22») flushes.",
            "`db.ts:«5=>23»` calls `db.flush();`",
            "[`close`](../src/db.ts#L«5=>22» \"line 5\")",
            "`close` ([db.ts:«4-5=>22-23»](../src/db.ts#L«4=>22»))",
            "`close` ([`db.ts:«5=>22»`](<../src/db.ts>))",
            "`close` ([`db.ts:«5=>22»`][db])\n\n[db]: ../src/db.ts",
            "| Function | Location |\n|---|---|\n| `close` | `db.ts:«5=>22»` |",
            "| Function | File | Line | Note |\n|---|---|---|---|\n| `close` | `db.ts` | «5=>22» | 😀 5 |",
            "<div><code>close</code> (<code>db.ts:«5=>22»</code>)</div>",
            "From `db.ts:«3-5=>13-15»`:\n```ts\nif (!guard) {\nthrow new Error('locked');\n}\n```",
            "File: `src/db.ts::close`\nLine: «3=>22»",
            "- In a list:\n  ```ts\n  // src/db.ts:«3-5=>13-15»\n  if (!guard) { ... }\n  ```",
            "> ```ts title=\"db.ts:«3=>13»\"\n> if (!guard) {\n> ```",
            "```«3:5=>22:24»:src/db.ts\nexport function close(db: Db): void {\n```",
        ],
    );
}

#[test]
fn a_range_past_the_end_is_fixed_if_the_real_line_is_known() {
    let files = project_with(&[]);
    assert_mended(
        &files,
        Safety::Safe,
        &[
            "`close` (`db.ts:«400=>22»`)",
            "`close` (`db.ts:«400-401=>22-23»`)",
            "`close` (`db.ts:22-«30=>24»`)",
            "`close` (`db.ts:22-«99999999999999999999999=>24»`)",
            "`close` (`db.ts:«4294967297=>22»`)",
            "```ts\n// src/db.ts:«400=>13»\nif (!guard) {\n```",
            "From `db.ts:«400-401=>13-14»`:\n```ts\nif (!guard) {\n```",
            "From `db.ts:22-«400=>24»`:\n```ts\nexport function close(db: Db): void {\n```",
        ],
    );
    assert_no_fix(
        &files,
        &["`db.ts:400`", "`db.ts:2-400`", "`drain()` (`db.ts:400`)", "`close` (`db.ts:22,400`)"],
    );
}

#[test]
fn a_choice_among_lines_is_unsafe() {
    let twice = format!("{}fn run() {{}}\n{}fn run() {{}}\n", "\n".repeat(9), "\n".repeat(9));
    let once = format!("{}fn run() {{}}\n", "\n".repeat(9));
    let files = project_with(&[("src/twice.rs", &twice), ("a/same.rs", &once), ("b/same.rs", &twice)]);
    assert_mended(
        &files,
        Safety::Unsafe,
        &[
            "`run` (`twice.rs:«1=>10»`)",
            "`run` (`same.rs:«1=>10»`)",
            "`close` (`db.ts:«3=>22»,5`)",
            "`close` is defined on lines «3=>22» and 5 of `db.ts`.",
        ],
    );
}

#[test]
fn a_range_that_is_much_longer_than_its_symbol_is_unsafe() {
    let gap = "\n".repeat(60);
    let code =
        format!("{gap}function short() {{}}\n{gap}function long() {{\n{}}}\n{gap}", "  step();\n".repeat(30));
    let files = project_with(&[("src/steps.ts", &code)]);
    assert_mended(&files, Safety::Unsafe, &["`short` (`steps.ts:«1-31=>61-91»`)"]);
    assert_mended(&files, Safety::Safe, &["`long` (`steps.ts:«1-31=>122-152»`)"]);
}

#[test]
fn a_line_that_may_not_be_the_one_meant_is_unsafe() {
    let gap = "\n".repeat(19);
    let called = format!("function drain() {{}}\n{gap}drain();\n{gap}");
    let left_behind = format!("import {{ drain }} from './called';\n{gap}");
    let files = project_with(&[("src/called.ts", &called), ("src/left.ts", &left_behind)]);
    assert_mended(&files, Safety::Unsafe, &["`drain` (`called.ts:«30=>1»`)", "`drain` (`left.ts:«15=>1»`)"]);
    assert_mended(
        &files,
        Safety::Safe,
        &["`drain` (`called.ts:«6=>1»`)", "`drain` is defined on line «30=>1» of `called.ts`."],
    );
    let archived = format!("{}\n\n`close` (`db.ts:5`)", "Words. ".repeat(400));
    let report = groundcheck::check_document(&Source::new("archive/a.md", archived), Some(&files), None);
    assert_eq!(fixes(&report)[0].safety, Safety::Unsafe);
}

fn project_with_manifest() -> Workspace {
    let manifest = r#"{ "name": "shop", "repository": "https://github.com/acme/shop",
        "scripts": { "test:unit": "" }, "dependencies": { "react": "^18.2.0", "left-pad": "1.3.0" } }"#;
    project_with(&[
        ("package.json", manifest),
        ("docs/setup.md", "# Setup\n\n## First steps\n\n## Größe\n"),
        ("src/env.ts", "export const port = process.env.MAILER_PORT;\nexport const IS_FAST = true;\n"),
        ("src/magic.py", "def __enter__():\n    pass\n"),
        ("tests/cart.test.ts", "test('a', () => {});\ntest('b', () => {});\ntest('c', () => {});\n"),
        ("src/long.ts", &"1;\n".repeat(1500)),
    ])
}

#[test]
fn a_near_name_of_each_kind() {
    assert_mended(
        &project_with_manifest(),
        Safety::Unsafe,
        &[
            "`«clse=>close»(db)` is defined in `db.ts`.",
            "See `src/db.ts::«clse=>close»`.",
            "`«__entre__=>__enter__»` is defined in `magic.py`.",
            "It is `Color::«Gren=>Green»`.",
            "`Color` has the variant `«Gren=>Green»`.",
            "Run `npm run «test:unti=>test:unit»`.",
            "```sh\nnpm run «test:unti=>test:unit» -- --watch\n```",
            "Use the `«deplyo=>deploy»` skill.",
            "Use the `/«scna=>scan»` command.",
            "`«left-pda=>left-pad»` is already a dependency.",
            "It reads the `«MAILER_PROT=>MAILER_PORT»` environment variable.",
            "[it](setup.md#«first-step=>first-steps»)",
            "[it](setup.md#«gröse=>größe»)",
            "[it][a]\n\n[a]: setup.md#«first-step=>first-steps»",
            "# Plan\n\n[it](#«plna=>plan»)",
            "[it](https://github.com/acme/shop/blob/main/docs/setup.md#«first-step=>first-steps»)",
            "[it](https://github.com/acme/shop/blob/main/«src/dbs.ts=>src/db.ts»)",
        ],
    );
}

#[test]
fn the_real_value_count_or_version() {
    let files = project_with_manifest();
    assert_mended(
        &files,
        Safety::Unsafe,
        &[
            "`MAX_RETRIES` is «5=>3».",
            "`MAX_RETRIES` is **«5=>3»**.",
            "It has `MAX_RETRIES = «5=>3»`.",
            "`DRIVER` is `'«mysql=>sqlite»'`.",
            "`IS_FAST` is `«false=>true»`.",
            "`db.ts` is «80=>24» lines.",
            "`db.ts` (~«80=>24» lines)",
            "`db.ts` is about «80=>24» lines.",
            "`db.ts` is «over 80=>24» lines.",
            "`db.ts` is «80-90=>24» lines.",
            "`long.ts` is «2,000=>1,500» lines.",
            "`src/jobs/` has «six=>2» files.",
            "`tests/cart.test.ts` has «9=>3» tests.",
            "We use React «17=>18».",
            "We use `react@^«17.0=>18.2»`.",
        ],
    );
    // The constant may be in another unit.
    assert_no_fix(&files, &["`TIMEOUT_MS` is 9 seconds."]);
}

#[test]
fn a_name_that_would_be_markup_is_not_written() {
    let files = project_with(&[("src/odd.ts", "export const MODE = 'a|*b*';\n")]);
    assert_no_fix(&files, &["`MODE` is `'fast'`.", "`MODE` is \"fast\"."]);
}

#[test]
fn a_place_is_not_taken_from_what_is_there() {
    let report = check("`close` (`db.ts:13`):\n```ts\nif (!guard) {\n```");
    assert_eq!((codes(&report), fixes(&report)), (vec!["CITATION_MOVED"], vec![]));
    let report = check("`open` and `close` (`db.ts:3`)");
    assert_eq!(Vec::from_iter(fixes(&report).iter().map(|fix| fix.safety)), [Safety::Unsafe; 2]);
}

#[test]
fn a_near_path_wherever_a_path_is_written() {
    let files = project_with(&[]);
    assert_mended(
        &files,
        Safety::Unsafe,
        &[
            "😀 See `«src/dbs.ts=>src/db.ts»`.",
            "See **«src/dbs.ts=>src/db.ts»**:",
            "See `«src\\dbs.ts=>src/db.ts»:9`.",
            "See «@src/dbs.ts=>@src/db.ts»",
            "See line 9 of `«src/dbs.ts=>src/db.ts»`.",
            "See `«lib/quiz.ts=>server/src/routes/quiz.ts»`.",
            "See `«src/job/=>src/jobs/»`.",
            "Run `node «src/dbs.ts=>src/db.ts» --fast`.",
            "| a | b |\n|---|---|\n| 😀 | `«src/dbs.ts=>src/db.ts»` |",
            "<table><tr><td><code>«src/dbs.ts=>src/db.ts»</code></td></tr></table>",
            "```\nproject/\n├── src/\n│   ├── «dbs.ts=>db.ts»  # it\n│   └── color.rs\n└── docs/\n```",
            "```ts\n// «src/dbs.ts=>src/db.ts»:13\nif (!guard) {\n```",
            "```13:13:«src/dbs.ts=>src/db.ts»\nif (!guard) {\n```",
        ],
    );
    // The file is in another folder than the tree draws it in.
    assert_no_fix(
        &files,
        &["```\nsrc/jobs/\n├── queue.py\n└── color.rs\n```", "See `src/nothing-like-it.ts`."],
    );
}

#[test]
fn a_link_leads_from_the_folder_of_its_document() {
    let files = project_with(&[]);
    assert_mended(
        &files,
        Safety::Unsafe,
        &[
            "[it](«../src/dbs.ts=>../src/db.ts»#L9 \"src/dbs.ts\")",
            "[«src/dbs.ts=>src/db.ts»](«src/dbs.ts=>../src/db.ts»)",
            "[`«dbs.ts=>db.ts»`](<«../src/dbs.ts=>../src/db.ts»>)",
            "[src/db.ts](«../src/dbs.ts=>../src/db.ts»)",
            "![it](«/src/dbs.ts=>/src/db.ts»)",
            "[it](«gide.md=>guide.md»)",
            "[it](«My%20Note.md=>My%20Notes.md»)",
        ],
    );
    assert_mended(
        &files,
        Safety::Unsafe,
        &["[«src/dbs.ts=>src/db.ts»][db]\n\n[db]: «../src/dbs.ts=>../src/db.ts»"],
    );
}

#[test]
fn awkward_file_names_stay_text() {
    let within = |folder: &str| workspace([("src/a.ts", ""), (&*format!("{folder}/pool.ts"), "1\n")]);
    for (folder, in_link) in [
        ("my lib", "my%20lib"),
        ("__lib__", "__lib__"),
        ("app/(shop)/[id]", "app/%28shop%29/%5Bid%5D"),
        ("é😀", "é%F0%9F%98%80"),
    ] {
        assert_mended(
            &within(folder),
            Safety::Unsafe,
            &[
                &format!("See `«src/pool.ts=>{folder}/pool.ts»`."),
                &format!("See «src/pool.ts:1=>`{folder}/pool.ts:1`»."),
                &format!("[it](«../src/pool.ts=>../{in_link}/pool.ts»)"),
            ],
        );
    }
    for (folder, in_link) in [
        ("a`b", "a%60b"),
        ("a|b", "a%7Cb"),
        ("<b>", "%3Cb%3E"),
        ("a\n\u{1b}b", "a%0A%1Bb"),
        ("a\u{202e}", "a%E2%80%AE"),
    ] {
        let files = within(folder);
        assert_no_fix(&files, &["See `src/pool.ts`.", "See src/pool.ts.", "```ts\n// src/pool.ts:1\n1\n```"]);
        assert_mended(&files, Safety::Unsafe, &[&format!("[it](«../src/pool.ts=>../{in_link}/pool.ts»)")]);
        let report = check_in(&files, "[it](../src/pool.ts)");
        assert!(!fixes(&report)[0].title.contains(['\n', '\u{1b}', '\u{202e}']));
    }
    assert_no_fix(&within("c#"), &["See `src/pool.ts`."]);
    assert_mended(&within("c#"), Safety::Unsafe, &["[it](«../src/pool.ts=>../c%23/pool.ts»)"]);
}

#[test]
fn fixes_in_json() {
    let report = check("`close` (`db.ts:4-5`), `db.ts:400`");
    let json = serde_json::to_value(&report).unwrap();
    let edit = |column: u32, text: &str| {
        let location = serde_json::json!({ "file": "docs/plan.md", "line": 1, "column": column, "endLine": 1, "endColumn": column + 1 });
        serde_json::json!({ "location": location, "newText": text })
    };
    assert_eq!(
        json["findings"][0]["fixes"],
        serde_json::json!([{ "title": "Cite lines 22-23", "safety": "safe", "edits": [edit(17, "22"), edit(19, "23")] }])
    );
    assert_eq!(json["findings"][1].get("fixes"), None);
    assert_eq!(serde_json::from_str::<Report>(&json.to_string()).unwrap().findings, report.findings);
}

#[test]
fn thousands_of_findings_take_linear_time() {
    let files = project_with(&[]);
    let seconds = |repeats: usize| {
        // On one line, where anything that goes back to the start of the line would cost the square.
        let text = "😀 `close` (`db.ts:5`) flushes. See [it](../src/dbs.ts). ".repeat(repeats);
        let run = |_| {
            let start = Instant::now();
            let report = check_in(&files, &text);
            assert_eq!(
                report.count_of("CITATION_MOVED") + report.count_of("PATH_NOT_FOUND"),
                2 * repeats as u64
            );
            assert!(report.findings.iter().all(|finding| finding.fixes.len() == 1));
            start.elapsed()
        };
        (0..3).map(run).min().unwrap().as_secs_f64()
    };
    let (few, many) = (seconds(250), seconds(4000));
    // Linear is 16 times as long, and the square 256 times. The rest is room for a busy machine.
    assert!(many < 100.0 * few, "{few} s, then {many} s");
}
