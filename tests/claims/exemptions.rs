//! Each rule for what is not false, beside a fault that it must not hide.

use groundcheck::Source;

use crate::support::*;

#[test]
fn intent() {
    assert_quiet(&[
        "Create `src/cache.ts`.",
        "We will add `src/cache.ts` and `src/store.ts`.",
        "Move `src/db.ts` to `src/store/db.ts`.",
        "Rename `open` in `db.ts` to `openDb`, then call `openDb` in `db.ts`.",
        "`src/cache.ts` (new)",
        "`src/cache.ts` will be created later.",
        "## New files\n\n- `src/cache.ts`",
        "Create:\n- `src/cache.ts`",
        "| File | Action |\n|---|---|\n| `src/cache.ts` | Create |",
        "Add `drain()` in `db.ts`.",
        "| File | Action |\n|---|---|\n| `docs/cache.md` | Create (user docs) |",
        "## Implementation Requirements\n\n- An LRU in `src/cache.ts`",
        "Create `lib/a.ts`.\n\n## Phase 2\n\n**File**: `lib/db.ts`",
        "Consider using `AbortController` in `db.ts`.",
        "`docs/deploy.md` still needs writing.",
        "`db.ts:23`:\n```suggestion\ndb.sync();\n```",
        "Add a variant `Color::Blue`.",
        "Add tests to `tests/cache.test.ts`.",
        "Create `src/cache/`.\n\n# Later\n\n`src/cache/lru.ts` evicts.",
        "Write `src/cache.ts`.\n\n# Later\n\n`cache.ts:40` evicts.",
        "Add a `rollback` skill. The `rollback` skill undoes it.",
        "Replace `db.ts:22-24` with:\n```ts\nexport function shut() {}\n```",
        "```\nsrc/\n├── db.ts\n└── cache.ts  # new\n```",
        "## Step 1: Create the cache\n\n**File**: `src/cache.ts`",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "Created `src/cache.ts`.",
            "Update `src/cache.ts`.",
            "Move `src/cache.ts` to `src/store.ts`.",
            "Create `src/store.ts`, which calls `src/cache.ts`.",
            "Create `src/store.ts`. It is like the one in `src/cache.ts`.",
            "Add a check to `src/cache.ts`.",
            "## New files\n\n- `src/store.ts`\n\n## Context\n\n- `src/cache.ts`",
            "The new check in `src/cache.ts` is slow.",
        ],
    );
    assert_false(
        "SYMBOL_NOT_FOUND",
        &[
            "Added `drain()` in `db.ts`.",
            "Consider using `drain()` from `db.ts`.",
            "Add logging to the existing `drain()` in `db.ts`.",
        ],
    );
    assert_false(
        "CITATION_NOT_FOUND",
        &["`db.ts:22-24` currently reads:\n```ts\nexport function shut() {}\n```"],
    );
}

#[test]
fn steps_that_bring_a_name_into_a_file() {
    assert_quiet(&[
        "1. Call `drain()` in `db.ts`.",
        "Then wire up `drain` in `db.ts`.",
        "Re-export `drain` from `db.ts`.",
        "Change `open` to `openDb` in `db.ts`.",
        "Extend `Color` with `Color::Blue`.",
        "Add a call to `drain()` at `db.ts:22`.",
        "**Files:**\n- Create: `src/cache.ts`\n- Test: `tests/cache.test.ts`",
        "## Files to create/modify\n\n- `src/cache.ts`",
        "Document this in `docs/cache.md`.",
        "Set up `src/cache.ts`.",
        "Cover it with `tests/cache.test.ts`.",
        "Change it so that `MAX_RETRIES = 5`.",
    ]);
    assert_false(
        "SYMBOL_NOT_FOUND",
        &[
            "It calls `drain()` in `db.ts`.",
            "Use the existing `drain()` in `db.ts`.",
            "Change `drain` in `db.ts` to be slow.",
        ],
    );
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "Call `open()` in `src/cache.ts`.",
            "Test: `tests/cache.test.ts`",
            "Document the code in `src/cache.ts`.",
            "Create `src/store.ts`, modelled on `src/cache.ts`.",
            "Sessions are created in `src/cache.ts`.",
            "Your change in `src/cache.ts` is slow.",
            "```\nsrc/\n├── db.ts\n└── cache.ts  # creates new connections\n```",
        ],
    );
    assert_false("VALUE_WRONG", &["It gives up, so `MAX_RETRIES = 5`."]);
}

#[test]
fn a_label_is_about_the_files_only_if_it_names_nothing_else() {
    assert_quiet(&[
        "## Missing files\n\n- `src/cache.ts`",
        "## Remove the legacy cache\n\n- `src/cache.ts`",
        "## Removed in v2\n\nThe cache in `src/cache.ts`.",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "### Missing validation\n\n`src/cache.ts` takes any key.",
            "### Missing validation\n\n- `src/cache.ts`",
            "## Remove dead branch\n\nIt is in `src/cache.ts`.",
            "| Issue | Place |\n|---|---|\n| Missing null check | `src/cache.ts:4` |",
        ],
    );
}

#[test]
fn absence() {
    assert_quiet(&[
        "`src/cache.ts` was removed.",
        "`src/cache.ts` and `src/store.ts` have\nboth been deleted.",
        "There is no `src/cache.ts`.",
        "| Original path | Now |\n|---|---|\n| `src/cache.ts` | `src/db.ts` |",
        "It does not use any cache (`src/cache/`).",
        "I looked for `src/cache.ts` but couldn't find it.",
        "`src/cache.ts`, which the old ticket keeps on pointing at, no\nlonger exists.",
        "`src/cache.ts` does not exist.",
        "Delete the unused `src/cache.ts`.",
        "`src/cache.ts` is missing.",
        "It was renamed from `src/cache.ts`.",
        "`db.ts` does not export `drain`.",
        "`drain` in `db.ts` no longer exists.",
        "~~`src/cache.ts`~~",
        "Removed files:\n- `src/cache.ts`",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "It was removed. See `src/cache.ts`.",
            "`src/cache.ts` handles missing values.",
            "`src/cache.ts` is missing a test.",
            "Remove the check from `src/cache.ts`.",
            "`src/store.ts` was removed, but `src/cache.ts` stays.",
            "`src/cache.ts` does not evict.",
            "I read `src/cache.ts` but couldn't find the bug.",
        ],
    );
}

#[test]
fn declared_guesses() {
    assert_quiet(&[
        "`guide.md` is 20 lines (estimated).",
        "From memory, it is in `src/cache.ts`.",
        "`src/cache.ts` (unverified)",
        "It is probably in `src/cache.ts`.",
        "ASSUMPTION: there is a cache. It is in `src/cache.ts`.",
        "`src/cache.ts` <!-- groundcheck: ignore -->",
        "<!-- groundcheck: ignore -->\n`src/cache.ts`",
        "<!-- groundcheck: ignore -->\n```\nsrc/\n├── db.ts\n└── cache.ts\n```",
        "<!-- groundcheck: ignore-start -->\n\n`src/a.ts`\n\n`src/b.ts`\n\n<!-- groundcheck: ignore-end -->",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "The cost is estimated. See `src/cache.ts`.",
            "The estimated date comes from `src/cache.ts`.",
            "I think `src/cache.ts` is probably wrong.",
            "ASSUMPTION: it is fast.\n\nSee `src/cache.ts`.",
            "<!-- groundcheck: ignore -->\n`src/store.ts`\n`src/cache.ts`",
            "`src/store.ts` <!-- groundcheck: ignore -->\n`src/cache.ts`",
        ],
    );
}

#[test]
fn what_is_no_path() {
    let others = "https://example.com/src/a.ts github.com/a/b/c.md Node.js and/or CI/CD read/write/exec owner/repo @scope/pkg application/json 10.0.0.0/8 2026/12/01 v1.2.3 /api/users/:id feature/login src/**/*.ts src/<name>.ts src/{id}.ts docs/NNNN-title.md $HOME/a.ts path/to/a.ts src/.../a.ts TypeScript/Node.js console.log localhost:3000 e.g.";
    for other in others.split(' ') {
        assert_quiet(&[&format!("See {other} here."), &format!("See `{other}` here.")]);
    }
    assert_quiet(&[
        "the branch `docs/update`",
        "[`src/cache.ts`](https://example.com/a)",
        "in src/test code",
        "Built with Tauri/Next.js.",
        "It does caching/scoring (lines 20-30).",
        "`routes/quiz`",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &["the folder `docs/update`", "`src/node.js`", "`docs/0001-title.md`", "`web/v1.2.3/a.ts`"],
    );
}

#[test]
fn outside_the_workspace() {
    assert_quiet(&[
        "`~/src/a.ts`",
        "`/etc/app/a.json`",
        "`C:\\src\\a.ts`",
        "`../../a.ts`",
        "`src/a.local.ts`",
        "`src/gen/a.ts`",
        "`dist/db.js`",
        "`third/engine/a.rs:9`",
        "`app/models/user.rb`",
        "The Go version (`color.go`)",
        "`Vec::with_room`",
        "`serde::Value::Nul`",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "`/src/a.ts`",
            "`../src/a.ts`",
            "`src/keep.local.ts`",
            "`web/src/gen/a.ts`",
            "`third/other/a.rs`",
            "`src/db.rb`",
        ],
    );
    let modules =
        project_with(&[(".gitmodules", "[submodule \"x\"]\n\tpath = ext/x\n"), ("build/real.ts", "")]);
    assert_eq!(codes(&check_in(&modules, "`ext/x/a.ts` and `build/b.ts`")), ["PATH_NOT_FOUND"]);
}

#[test]
fn examples_and_other_projects() {
    assert_quiet(&[
        "e.g. `src/cache.ts`",
        "files such as `src/cache.ts`",
        "your `src/cache.ts`",
        "`src/cache.ts`, if it exists",
        "Say \"open `src/cache.ts` for me\".",
        "a `setup.py`",
        "It reads `.claude/rules/`.",
        "Its record is a `guides.md`.",
        "`index.ts`",
        "`state.json`",
    ]);
    assert_false(
        "PATH_NOT_FOUND",
        &[
            "It has a `src/cache.ts`.",
            "See \"`src/cache.ts`\".",
            "`src/index.ts`",
            "`lru-cache.ts`",
            "See `roadmap.md`.",
        ],
    );
    let in_file = |name: &str, text: &str| {
        groundcheck::check_document(&Source::new(name, text), Some(&project_with(&[])), None).verdict.name()
    };
    assert_eq!(
        [in_file("CHANGELOG.md", "Fixed `src/cache.ts`."), in_file("NOTES.md", "Fixed `src/cache.ts`.")],
        ["pass", "fail"]
    );
    let skill = "plugin/skills/deploy/SKILL.md";
    assert_eq!(
        ["Read `app/main/cache.ts`.", "Read [this](steps.md)."].map(|text| in_file(skill, text)),
        ["pass", "fail"]
    );
}

#[test]
fn a_reason_has_a_code_beside_its_words() {
    for (text, code, words) in [
        ("Create `src/cache.ts`.", "planned", "it is still to be made"),
        ("`src/cache.ts` was removed.", "saidAbsent", "it is said not to be there"),
        ("From memory, it is in `src/cache.ts`.", "guess", "it is declared a guess"),
        ("See `src/cache.local.ts`.", "gitIgnored", "git ignores it"),
        ("See line 40.", "noFileNamed", "no file is named next to it"),
    ] {
        let report = check(text);
        let claim = &report.details["claims"][0];
        assert_eq!((&claim["reasonCode"], &claim["reason"]), (&code.into(), &words.into()), "{text}");
        let typed = groundcheck::claims::Details::of(&report).unwrap();
        assert_eq!(typed.claims[0].is_guess(), code == "guess", "{text}");
    }
    for text in ["See `src/db.ts`.", "See `src/cache.ts`."] {
        assert_eq!(check(text).details["claims"][0].get("reasonCode"), None, "{text}");
    }
}

#[test]
fn a_report_without_reason_codes_is_read() {
    let mut json = serde_json::to_value(check("Create `src/cache.ts`.")).unwrap();
    json["details"]["claims"][0].as_object_mut().unwrap().remove("reasonCode").unwrap();
    let report = serde_json::from_str(&json.to_string()).unwrap();
    let claim = &groundcheck::claims::Details::of(&report).unwrap().claims[0];
    assert_eq!((claim.reason.as_deref(), claim.reason_code), (Some("it is still to be made"), None));
}
