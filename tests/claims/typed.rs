//! What a sentence is taken to claim, and that `confirmed` means all of it.

use groundcheck::claims::Details;
use serde_json::json;

use crate::support::*;

/// The first claim's reading, with the text that each part's location covers in the place of that part.
fn reading(text: &str) -> serde_json::Value {
    let mut reading = check(text).details["claims"][0]["reading"].clone();
    for (_, part) in reading.as_object_mut().unwrap().iter_mut().filter(|(_, part)| part.is_object()) {
        let number = |key: &str| part["location"][key].as_u64().unwrap() as usize - 1;
        let line = text.lines().nth(number("line")).unwrap();
        *part = line[number("column")..number("endColumn")].into();
    }
    reading
}

#[test]
fn a_reading_has_the_span_of_each_part() {
    assert_eq!(
        reading("`close` is defined at `db.ts:22-24`."),
        json!({ "subject": "`close`", "relation": "definedIn", "place": "`db.ts:22-24`", "lines": "22-24", "stance": "asserted" })
    );
    assert_eq!(
        reading("`MAX_RETRIES = 3`"),
        json!({ "subject": "`MAX_RETRIES = 3`", "relation": "hasValue", "expected": "3", "stance": "asserted" })
    );
    assert_eq!(
        reading("See `db.ts:9`."),
        json!({ "subject": "`db.ts:9`", "relation": "hasLines", "lines": "9", "stance": "asserted" })
    );
    for (text, stance) in [
        ("Create `src/db.ts`.", "proposed"),
        ("I deleted `src/db.ts`.", "denied"),
        ("Delete `src/db.ts`.", "dismissed"),
        ("Files such as `src/db.ts`.", "example"),
        ("From memory, it is in `src/db.ts`.", "guessed"),
    ] {
        assert_eq!(reading(text)["stance"], stance, "{text}");
    }
}

#[test]
fn the_detail_says_what_each_claim_was_taken_for() {
    let report = check("`close` (`db.ts:22`) and `db.ts:9`. Create `src/a.ts`. `MAX_RETRIES` is 5.");
    assert_eq!(
        groundcheck::outline(&report).detail,
        [
            "line 1: `close` occurs in `db.ts` at line 22: confirmed",
            "line 1: `db.ts` reaches line 9: confirmed",
            "line 1: `src/a.ts` exists (proposed): unchecked, since it is still to be made",
            "line 1: `MAX_RETRIES` is set to `5`: refuted",
        ]
    );
    assert_eq!(Details::of(&report).unwrap().claims[0].confirmed_by.as_deref(), Some("src/db.ts"));
}

#[test]
fn what_is_not_asserted_is_not_confirmed() {
    assert_unconfirmed(&["Create `src/db.ts`.", "Files such as `src/db.ts`.", "Set `MAX_RETRIES = 3`."]);
}

#[test]
fn denials() {
    assert_findings(
        "error DENIAL_WRONG",
        &[
            "I deleted `src/db.ts`.",
            "We have removed the unused `src/db.ts` and updated the rest.",
            "`src/db.ts` does not exist.",
            "`src/db.ts` has been deleted.",
            "There is no `src/db.ts`.",
            "`db.ts` does not define `close`.",
            "I removed `close` from `db.ts`.",
        ],
    );
    let open_to_doubt = [
        "I deleted `src/cache.ts`.",
        "Delete `src/db.ts`.",
        "I removed `src/db.ts` from the list.",
        "If `src/db.ts` does not exist, stop.",
        "- [ ] `src/db.ts` no longer exists",
        "There is no `db.ts`.",
    ];
    assert_quiet(&open_to_doubt);
    assert_unconfirmed(&open_to_doubt);
}

#[test]
fn the_verb_is_part_of_the_claim() {
    assert_true("symbol", &["`db.ts` defines `close`.", "`db.ts` calls `lock`."]);
    assert_findings("error RELATION_WRONG", &["`db.ts` defines `lock`."]);
    assert_findings("warning RELATION_WRONG", &["`db.ts` calls `close`."]);
    assert_findings("error SYMBOL_NOT_FOUND", &["`caller` is defined in `db.ts`.", "`caller()` in `db.ts`"]);
}

#[test]
fn a_right_value_does_not_hide_a_wrong_line() {
    for wording in ["`db.ts:@` has `export const MAX_RETRIES = 3;`", "`MAX_RETRIES` (`db.ts:@`) is 3."] {
        assert_true("value", &[&wording.replace('@', "3")]);
        assert_findings("error CITATION_MOVED", &[&wording.replace('@', "22")]);
        assert_unconfirmed(&[&wording.replace('@', "22")]);
    }
}

#[test]
fn a_claim_with_a_warning_is_not_confirmed() {
    let texts =
        ["`open(path, mode, flags)` in `db.ts`", "`guide.md` is 101 lines", "`db.ts` has `lock(7, 8)`."];
    assert_unconfirmed(&texts);
    for (text, code) in texts.iter().zip(["SIGNATURE_DIFFERS", "LINE_COUNT_WRONG", "CITATION_NOT_FOUND"]) {
        assert_findings(&format!("warning {code}"), &[text]);
    }
}

#[test]
fn a_folder_has_one_count_of_what_it_is_named_after() {
    let paths: Vec<String> = (0..10).map(|index| format!("widgets/w{index}.ts")).collect();
    let files = workspace(
        paths.iter().map(|path| (&**path, "")).chain([("widgets/index.ts", ""), ("widgets/w0.css", "")]),
    );
    let outcome = |count| outcome_at(&files, "a.md", &format!("`widgets/` has {count} widgets."));
    assert_eq!([outcome(10), outcome(5)], [(String::new(), 1), ("error COUNT_WRONG".to_owned(), 0)]);
}

#[test]
fn a_name_with_no_file() {
    let files = project_with(&[("src/pool.ts", "export function openPool() {}\n// closePool is gone\n")]);
    let outcome = |text| outcome_at(&files, "review.md", text);
    assert_eq!(outcome("It starts with `openPool`."), (String::new(), 1));
    assert_eq!(outcome("It starts with `openPoolEx`."), ("error SYMBOL_NOT_FOUND".to_owned(), 0));
    assert_eq!(outcome("It starts with `drainQueue`."), ("warning SYMBOL_NOT_FOUND".to_owned(), 0));
    assert_eq!(outcome("It starts with `openPool<Size>`."), (String::new(), 0));
    let variants = project_with(&[("src/state.rs", "enum State { NotFound }")]);
    assert_eq!(outcome_at(&variants, "review.md", "It gives `notFound`."), (String::new(), 0));
    assert_eq!(outcome("It ends with `closePool`."), (String::new(), 0));
    assert_eq!(outcome("Create `src/queue.ts`. It starts with `drainQueue`."), (String::new(), 0));
}

#[test]
fn the_plugin_is_part_of_a_name() {
    assert_true("name", &["Use the `plugin:deploy` skill."]);
    assert_unconfirmed(&["Use the `ghost:deploy` skill."]);
}

#[test]
fn all_parts_of_a_symbol_are_compared() {
    let code =
        "export function openPool(size: number): Pool {}\n\n\n\n\n// openPool is slow\nconst other = 1;\n";
    let files = project_with(&[("src/pool.ts", code)]);
    let confirmed = |text: &str| {
        let details = Details::of(&check_in(&files, text)).unwrap();
        details.claims.iter().any(|claim| claim.confirmed_by.is_some() && claim.kind.name() != "line")
    };
    for (wording, right, wrong) in [
        ("It calls `@.openPool()`.", "pool", "ghost"),
        ("It has `@ openPool`.", "function", "class"),
        ("It has `openPool(size: number): @`.", "Pool", "Promise<Pool>"),
        ("It has `openPool(size: @)`.", "number", "Ghost"),
        ("`openPool` (`pool.ts:@`)", "1", "7"),
    ] {
        assert!(confirmed(&wording.replace('@', right)), "{wording}");
        assert!(!confirmed(&wording.replace('@', wrong)), "{wording}");
    }
}
