//! A short text is taken at its word. In a long document, an error needs evidence from the project.

use groundcheck::Workspace;

use crate::support::*;

const CART: &str = "import { round } from './money';

export const MAX_ITEMS = 20;

export function addItem(cart, item) {
  cart.items.push(item);
}

export function startAutosave(cart) {
  const timer = setInterval(() => {
    const snapshot = copy(cart);
    log('saving');
    log('still saving');
    store(snapshot, lastSaved);
  });
}
";

fn shop() -> Workspace {
    let cart = format!("{CART}{}export function emptyCart(cart) {{}}\n", "\n".repeat(83));
    project_with(&[
        ("src/cart.ts", &cart),
        ("src/money.ts", "export function roundPrice() {}\n"),
        ("packages/di/src/errors.ts", ""),
        ("RULES.md", "Write the test first, and only then write the code for it.\n"),
        ("plans/01-plan.md", "Create `src/refund.ts`. The summary goes in `plans/01-summary.md`.\n"),
    ])
}

fn lengthened(text: &str) -> String {
    format!("{text}\n\n## Background\n\n{}", "The shop sells things. ".repeat(100))
}

#[track_caller]
fn assert_at(path: &str, expected: &str, texts: &[&str]) {
    let files = shop();
    let found = texts.iter().map(|text| (text, outcome_at(&files, path, &lengthened(text)).0));
    let wrong: Vec<_> = found.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_in_review(expected: &str, texts: &[&str]) {
    assert_at("review.md", expected, texts);
}

/// Each is an error in a short text, and only a warning in a long one.
#[track_caller]
fn assert_needs_evidence(code: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(outcome_at(&shop(), "review.md", text).0, format!("error {code}"), "{text}");
    }
    assert_in_review(&format!("warning {code}"), texts);
}

#[test]
fn a_missing_path_must_be_the_projects_own() {
    assert_in_review(
        "error PATH_NOT_FOUND",
        &["See `src/basket.ts`.", "See `basket.ts:12`.", "See `carts.ts`.", "I generated `totals.json`."],
    );
    assert_needs_evidence(
        "PATH_NOT_FOUND",
        &[
            "The library does it in `wheel.py`.",
            "It is gated in `inputs/src/client.rs:185`.",
            "See `di/errors.ts`.",
            "See `Cart.ts:5`.",
            "The keys are read from `src/keys.json`.",
            "`src/basket.ts` was long, and is now five files.",
        ],
    );
}

#[test]
fn a_plan_names_what_is_still_to_come() {
    let in_plan = |text: &str| format!("Create `src/tax.ts`.\n\n## Notes\n\n{text}");
    assert_at("plans/02-plan.md", "error PATH_NOT_FOUND", &[&in_plan("Update `src/basket.ts`.")]);
    for text in
        ["The totals live in `src/basket.ts`.", "Update `tests/basket.test.ts`.", "Read `src/rules/`."]
    {
        assert_at("plans/02-plan.md", "warning PATH_NOT_FOUND", &[&in_plan(text)]);
    }
    assert_at("plans/02-plan.md", "", &["Update `src/refund.ts`.", "@plans/01-summary.md"]);
    assert_at("plans/02-plan.md", "warning DENIAL_WRONG", &[&in_plan("`src/cart.ts` is gone.")]);
}

#[test]
fn a_citation_is_wrong_if_the_file_shows_what_was_meant() {
    assert_in_review(
        "error CITATION_MOVED",
        &[
            "`emptyCart` (`cart.ts:5`) is slow.",
            "It reads `lastSaved` at `cart.ts:70`.",
            "From `cart.ts:60`:\n```ts\ncart.items.push(item);\n```",
        ],
    );
    assert_in_review("error CITATION_NOT_FOUND", &["`drainBasket` (`cart.ts:5`) is slow."]);
    assert_needs_evidence(
        "CITATION_MOVED",
        &[
            "`lastSaved` is read at `cart.ts:20`.",
            "From `cart.ts:9`:\n```ts\nstore(snapshot, lastSaved);\n```",
            "It has `emptyCart` (`cart.ts:5`, `cart.ts:100`).",
        ],
    );
    assert_needs_evidence(
        "CITATION_NOT_FOUND",
        &["Totals go through `roundPrice` (`cart.ts:5`).", "It is `total = price + tax` (`cart.ts:6`)."],
    );
}

#[test]
fn a_citation_may_be_of_the_block_around_its_subject() {
    assert_in_review(
        "",
        &["It passes `lastSaved` (`cart.ts:9`).", "The `setInterval` at `cart.ts:14` stores it."],
    );
}

#[test]
fn lines_past_the_end() {
    assert_in_review(
        "error LINE_OUT_OF_RANGE",
        &["See `cart.ts:140`.", "## `src/cart.ts`\n\nIt loops on line 140."],
    );
    assert_needs_evidence(
        "LINE_OUT_OF_RANGE",
        &["See `cart.ts:90-104`.", "See `quiz.ts:40`.", "See `money.ts:5000`."],
    );
    assert_in_review(
        "warning LINE_OUT_OF_RANGE",
        &["# `src/cart.ts`\n\n# `src/money.ts`\n\nIt loops on line 60."],
    );
    assert_in_review(
        "",
        &[
            "## `src/money.ts`\n\nIt is called from startAutosave at line 14.",
            "## `src/money.ts`\n\nThe test at line 60 covers it.",
            "## `src/money.ts`\n\nIt moved from line 37.",
            "## `src/money.ts`\n\nThe `:443` block is the same.",
        ],
    );
}

#[test]
fn names_values_and_quotations() {
    assert_in_review("error VALUE_WRONG", &["`MAX_ITEMS` is 30."]);
    assert_needs_evidence("VALUE_WRONG", &["`MAX_ITEMS = 10` is bumped here.", "It uses `MAX_ITEMS` (3)."]);
    assert_in_review("error NAME_NOT_FOUND", &["Ask the `scuot` agent."]);
    assert_needs_evidence("NAME_NOT_FOUND", &["Ask the `auditor` agent."]);
    assert_in_review(
        "error SYMBOL_NOT_FOUND",
        &["`drainBasket` in `cart.ts` is slow.", "It starts with `addItemEx`."],
    );
    assert_needs_evidence("SYMBOL_NOT_FOUND", &["The pattern of `roundPrice` (`src/cart.ts`) is good."]);
    assert_in_review("error QUOTATION_NOT_FOUND", &["`RULES.md` says \"Never push on a Friday evening\"."]);
    assert_needs_evidence(
        "QUOTATION_NOT_FOUND",
        &["`RULES.md` says \"Write the test first, and only then write all the code\"."],
    );
}

#[test]
fn an_archive_and_release_notes_are_of_another_time() {
    assert_at("plans/archive/review.md", "warning PATH_NOT_FOUND", &["See `src/basket.ts`."]);
    assert_at("plans/archive/review.md", "error PATH_NOT_FOUND", &["See [it](basket.md)."]);
    assert_in_review(
        "warning CITATION_MOVED",
        &["Line numbers may drift.\n\n`emptyCart` (`cart.ts:5`) is slow."],
    );
    for path in ["blog/launch.md", "docs/release-notes.md", "doc/release_notes/1.2.0.md", "MIGRATION.md"] {
        assert_at(path, "", &["See `src/basket.ts`."]);
    }
    assert_in_review("", &["## 1.2.0\n\nSee `src/basket.ts`.\n\n## 1.1.0\n\n## 1.0.0"]);
}
