//! Claims whose parts stand apart: a file that is named elsewhere, a symbol some words from its place, a quotation.

use crate::support::*;

#[track_caller]
fn assert_moves(kind: &str, [right, wrong]: [&str; 2], wordings: &[&str]) {
    for wording in wordings {
        assert_true(kind, &[&wording.replace('@', right)]);
        assert_findings("error CITATION_MOVED", &[&wording.replace('@', wrong)]);
    }
}

#[test]
fn lines_take_their_file_from_the_context() {
    assert_moves(
        "citation",
        ["22", "5"],
        &[
            "## `src/db.ts`\n\n`close` (line @) flushes.",
            "## `src/db.ts`\n\n### Details\n\n`close` (line @) flushes.",
            "**File**: `src/db.ts`\n\nSee also `color.rs`.\n\n- `close` (line @) flushes",
            "- `src/db.ts`\n  - `close` at line @\n- `src/color.rs`",
            "| File | Notes |\n|---|---|\n| `src/db.ts` | It is flushed by `close` on line @ as it should be |",
            "`src/db.ts` is small. It is flushed by `close` (`:@`).",
            "`src/db.ts` — `close()`, lines @",
            "See `src/db.ts — close(), line @`.",
            "**File**: `src/db.ts`\n\nCurrent code (lines @):\n```ts\nexport function close(db: Db): void {\n```",
        ],
    );
    assert_findings("error LINE_OUT_OF_RANGE", &["**File**: `src/color.rs`\n\nThe loop is on lines 40-44."]);
}

#[test]
fn an_unclear_file_refutes_nothing() {
    assert_quiet(&[
        "## `src/color.rs`\n\n## Other\n\nThe loop is on line 40.",
        "`guide.md` is long.\n\nIn `color.rs` it is short, unlike the part on line 40.",
        "**File**: `docs/guide.md`\n\n#### The part on color.rs (line ~60)",
        "**Files:**\n- Create: `src/cache.ts`\n- Modify: `src/color.rs`\n\nLook at line 40.",
        "`src/color.rs` serves it on `:8080`.",
        "| File | Lines | Change |\n|---|---|---|\n| `src/db.ts` | 4 | Guard it |",
    ]);
}

#[test]
fn a_subject_may_stand_some_words_from_its_place() {
    assert_moves("citation", ["3", "22"], &["The `MAX_RETRIES` upper bound (`db.ts:@`) is low."]);
    assert_findings(
        "error SYMBOL_NOT_FOUND",
        &[
            "The `drainPool` fast path (`db.ts:22`) is slow.",
            "- `db.ts:22` - Flushes with `db.drainPool()` at last",
        ],
    );
    assert_quiet(&[
        "The linter reports `MAX_RETRIES` at `db.ts:22`.",
        "`db.ts:22` (commit `c82bea9c`)",
        "The size is `size = max(rows) over all pages` (`db.ts:6`).",
        "Add it after `MAX_RETRIES` (`db.ts:9`).",
    ]);
}

#[test]
fn quotations() {
    let files = project_with(&[(
        "RULES.md",
        "# Rules\n\nWrite the **test**\nfirst. See [the guide](docs/guide.md) too.\n\n\n\n\nEnd.\n",
    )]);
    let outcome = |text: &str| outcome_at(&files, "answer.md", text);
    for wording in [
        "`RULES.md` says \"@\".",
        "According to RULES.md, “@”",
        "`RULES.md:3` reads: \"@\"",
        "`RULES.md` says:\n\n> @",
    ] {
        for words in ["Write the test first.", "write the ... first. See the guide"] {
            assert_eq!(outcome(&wording.replace('@', words)), (String::new(), 1), "{wording}");
        }
        let invented = outcome(&wording.replace('@', "Write the code first."));
        assert_eq!(invented, ("error QUOTATION_NOT_FOUND".to_owned(), 0), "{wording}");
    }
    assert_eq!(outcome("`RULES.md:9` reads: \"Write the test first.\"").0, "error CITATION_MOVED");
    assert_eq!(outcome("`RULES.md` should say \"Write the code first\".").0, "");
}

#[test]
fn a_quote_may_be_reformatted_or_followed_by_its_replacement() {
    let from = |code: &str| format!("From `db.ts:13-17`:\n```ts\n{code}\n```");
    assert_true(
        "citation",
        &[
            &from("if (!guard) throw new Error('locked');"),
            &from("// Today:\nif (!guard) {\n// Should be:\nif (guard.failed) {"),
        ],
    );
    assert_findings("warning CITATION_NOT_FOUND", &[&from("if (!guard) {\nreturn new Db(path, mode);")]);
    assert_findings("error CITATION_NOT_FOUND", &[&from("if (guard) throw new Error('locked');")]);
}

#[test]
fn a_step_needs_the_file_that_it_edits_but_not_the_one_that_it_moves_code_into() {
    assert_findings(
        "error PATH_NOT_FOUND",
        &[
            "### Changes\n\n#### 1. Rework `open`\n**File**: `src/cache.ts`",
            "- [ ] Update `src/cache.ts` to close it",
            "1. Move `open` from `src/cache.ts` into `src/db.ts`.",
        ],
    );
    assert_quiet(&[
        "1. Move `open` from `src/db.ts` into `src/cache.ts`.",
        "Phase 3 will provide `src/cache.ts`.",
        "- [ ] T4 Create the cache review page in `src/cache.ts`",
        "### Task 2\n\n- Produces: `Queue.set_timeout(seconds)`",
    ]);
}
