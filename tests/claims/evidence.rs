//! What decides whether a missing path is an error, a warning or neither.

use crate::support::*;

fn findings_at(path: &str, text: &str) -> String {
    outcome_at(&project_with(&[]), path, text).0
}

#[test]
fn several_missing_paths_get_one_warning() {
    assert_findings(
        "warning PATHS_MOSTLY_MISSING",
        &[
            "See `app/cart.ts`, `app/shop.ts` and `src/till.ts`.",
            "`db.ts`, `color.rs`, `queue.py` and `guide.md` are ours.\n\n- `app/cart.ts`\n- `app/shop.ts`\n- `app/till.ts`",
            "```\nsrc/\n├── cart.ts\n├── shop.ts\n└── till.ts\n```",
        ],
    );
    assert_findings("error PATH_NOT_FOUND", &["See `app/cart.ts`."]);
    let among_real =
        "`db.ts`, `color.rs` and `queue.py` call `src/cart.ts`, `src/shop.ts` and `src/till.ts`.";
    assert_findings(&["error PATH_NOT_FOUND"; 3].join(", "), &[among_real]);
}

#[test]
fn paths_that_all_start_at_another_folder_get_one_warning() {
    let files = project_with(&[("site/a.md", ""), ("site/b.md", "")]);
    let findings = |text| outcome_at(&files, "notes.md", text).0;
    assert_eq!(findings("[a](a.md) and [b](b.md)"), "warning PATHS_MOSTLY_MISSING");
    assert_eq!(findings("[a](a.md)"), "error PATH_NOT_FOUND");
}

#[test]
fn the_kind_of_document_tells_whose_files_it_names() {
    let text = "The page waits for `heavy-chart.ts` and `app/chart.ts:9`.";
    assert_eq!(findings_at("docs/review.md", "The page waits for `heavy-chart.ts`."), "error PATH_NOT_FOUND");
    assert_eq!(findings_at("docs/guide/speed.md", "The page waits for `heavy-chart.ts`."), "");
    assert_eq!(findings_at("docs/guide/speed.md", "It is in `src/chart.ts`."), "warning PATH_NOT_FOUND");
    assert_eq!(findings_at("docs/speed.md", "It is in `src/chart.ts`."), "error PATH_NOT_FOUND");
    let with_site = project_with(&[("mkdocs.yml", "")]);
    assert_eq!(
        outcome_at(&with_site, "docs/speed.md", "It is in `src/chart.ts`.").0,
        "warning PATH_NOT_FOUND"
    );
    assert_eq!(findings_at("README.md", "Put it in your site as `src/chart.ts` and you are done."), "");
    for path in ["changelogs/1.3.md", "docs/upgrading.md", "tests/fixtures/a.md", "vendor/lib/README.md"] {
        assert_eq!(findings_at(path, text), "", "{path}");
    }
    assert_eq!(
        outcome_at(&project_with(&[]), "docs/guide/speed.md", "It reads `db.ts`."),
        (String::new(), 0)
    );
}

#[test]
fn front_matter_may_name_another_repository() {
    let files = project_with(&[("package.json", "{ \"name\": \"shop\" }")]);
    let findings = |name: &str, text: &str| {
        outcome_at(&files, "notes.md", &format!("---\nrepository: {name}\n---\n{text}")).0
    };
    assert_eq!(findings("billing", "`src/sign.ts:12` signs it."), "");
    assert_eq!(findings("acme/shop", "`src/sign.ts:12` signs it."), "error PATH_NOT_FOUND");
    // The project may go by a name that none of its files has.
    assert_eq!(
        findings("billing", "`src/sign.ts:12` calls on `db.ts` and `color.rs`."),
        "error PATH_NOT_FOUND"
    );
}

#[test]
fn mixed_evidence_gives_a_warning() {
    assert_findings(
        "warning PATH_NOT_FOUND",
        &["- [ ] An LRU in `src/cache.ts`", "The fixtures start at `first_batch.json`."],
    );
    assert_findings("error PATH_NOT_FOUND", &["- [ ] An LRU in `src/dbs.ts`", "I generated `totals.json`."]);
}

#[test]
fn the_words_show_that_it_is_no_file_of_this_project() {
    assert_quiet(&[
        "Read in the source of `tokio-1.40.0/src/time/wheel.rs:40`.",
        "The example below shows a project.\n\n```\nsrc/\n├── db.ts\n└── money.ts\n```",
        "For example, all of these are accepted:\n\n- `shop.config.ts`",
        "The tickets name wrong paths (`src/basket.ts`).",
        "Replace `src/basket.ts` references → `src/db.ts`",
        "Helpers are kept in the same `_test.ts` file, beside a `.d.ts` file.",
        "Run `src/stamp {TAG} >> docs/version.txt`.",
        "The API's schema is served at `/docs/schema.yaml`.",
        "`tests/cart.test.ts` (or equivalent)",
        "If someone committed `src/odd.ts`, the glob would skip it.",
        "It keeps its state in `docs/state.json`, which it creates when it starts.",
        "Publishing through `src/publish.ts` is the intended setup.",
        "The call graph lists it as `src/db.open`.",
        "It starts in `src/jobs.Queue.push`.",
        "Write to security@example.sh about it.",
        "![Changed old.ts](guide.md)",
        "Close it before the `</View>` at line 224.",
        "Should it be in `src/odd.ts`?",
        "No tests exist in `tests/odd/`.",
        "Extract `src/odd.ts` with the helpers.",
        "```\nsrc/\n└── (shop)/  # new\n    └── page.ts\n```",
    ]);
    let java = workspace([("src/com/example/Cart.java", "")]);
    assert_eq!(outcome_at(&java, "notes.md", "See `src/com/example/Totals.java`.").0, "error PATH_NOT_FOUND");
}
