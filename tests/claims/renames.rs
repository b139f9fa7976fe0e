//! Paths that git saw renamed: that they are errors, and what their fixes write.

use std::cell::Cell;
use std::rc::Rc;

use groundcheck::api::Run;
use groundcheck::{Entry, FileError, FileSystem, ProjectFiles, Removal, Report, Safety, Severity, Workspace};
use serde_json::json;

use crate::fixes::{applied, before_and_after, fixes};
use crate::support::*;

const FILES: &[(&str, &str)] = &[
    ("package.json", r#"{ "name": "shop", "repository": "https://github.com/acme/shop" }"#),
    (".gitignore", "/settings.json\n"),
    ("settings.example.json", ""),
    ("src/store.ts", "export function open() {}\n\nexport const LIMIT = 3;\n"),
    ("src/pool/index.ts", ""),
    ("src/net/socket.ts", ""),
    ("web/socket.ts", ""),
    ("core/text/wrap.ts", ""),
    ("core/text/trim.ts", ""),
    ("scripts/publish.sh", ""),
    ("tools/make_docs.py", ""),
    ("docs/setup/install.md", "# Install\n\n## Linux\n"),
    ("docs/setup/Read Me.md", ""),
    ("groundcheck.json", r#"{ "overrides": [{ "files": "about-src.md", "base": "src" }] }"#),
];
/// The newest first. A commit's removals are parted by commas, and several new paths by `|`.
const HISTORY: &[&str] = &[
    "src/database.ts > src/store.ts",
    "src/db.ts > src/database.ts, src/pool.ts > src/pool/index.ts, src/net/wire.ts > src/net/socket.ts",
    "lib/text/wrap.ts > core/text/wrap.ts, lib/text/trim.ts > core/text/trim.ts",
    "scripts/release.sh > scripts/publish.sh, tools/gen.py > tools/make_docs.py, bin/ship.sh > scripts/publish.sh",
    "docs/start.md > docs/setup/install.md, docs/intro.md > docs/setup/Read Me.md",
    "settings.json > settings.example.json",
];

struct Repository {
    files: Workspace,
    history: Vec<Vec<Removal>>,
    questions: Rc<Cell<usize>>,
}

impl FileSystem for Repository {
    fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.files.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Entry)>, FileError> {
        self.files.list(folder)
    }

    fn entry(&self, path: &str) -> Result<Entry, FileError> {
        self.files.entry(path)
    }

    fn real_path(&self, path: &str) -> Result<String, FileError> {
        self.files.real_path(path)
    }

    fn removals(&self) -> Vec<Vec<Removal>> {
        self.questions.set(self.questions.get() + 1);
        self.history.clone()
    }
}

/// `a`, `a > b`, `a > b|c` or, with a percentage of likeness, `a > b @60`.
fn removal(text: &str) -> Removal {
    let Some((old, new)) = text.split_once(" > ") else { return Removal::deleted(text.to_owned()) };
    let (new, similarity) = new.split_once(" @").unwrap_or((new, "100"));
    Removal::renamed(old.to_owned(), new.split('|').map(str::to_owned).collect(), similarity.parse().unwrap())
}

/// The report, and how often git was asked.
fn check_after(history: &[&str], path: &str, text: &str) -> (Report, usize) {
    let questions = Rc::new(Cell::new(0));
    let repository = Repository {
        files: workspace(FILES.iter().copied().chain([(path, text)])),
        history: history.iter().map(|commit| commit.split(", ").map(removal).collect()).collect(),
        questions: questions.clone(),
    };
    let request = json!({ "verb": "checkClaims", "input": { "path": path } });
    let report = Run::from_json(&request.to_string(), ProjectFiles::on_disk(repository, "")).finish().report;
    (report, questions.get())
}

/// Each case has errors, and after the safe fix of its first one it has none and a confirmed claim.
#[track_caller]
fn assert_followed(path: &str, cases: &[&str]) {
    let filler = "The shop sells things to people who want them. ".repeat(50);
    let mut wrong = Vec::new();
    for case in cases {
        for case in [case.to_string(), format!("é😀 {filler}\n\n{case}\n").replace('\n', "\r\n")] {
            let (before, after) = before_and_after(&case);
            let (report, _) = check_after(HISTORY, path, &before);
            let first = fixes(&report).first().map(|fix| (fix.safety, applied(&before, fix)));
            let (mended, _) = check_after(HISTORY, path, &after);
            let is_right = report.count(Severity::Error) > 0
                && first == Some((Safety::Safe, after))
                && codes(&mended).is_empty()
                && mended.details["confirmed"] != 0;
            if !is_right {
                let shown = format!("{case:?}\n    {:?} {first:?} {:?}", codes(&report), codes(&mended));
                wrong.push(shown.replace(&filler, "…"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Where the first finding says that the file went, and how safe its first fix is.
fn verdict(history: &[&str], path: &str, text: &str) -> (Option<String>, Option<Safety>) {
    let (report, _) = check_after(history, path, text);
    let new_path = report.findings.first().and_then(|finding| finding.evidence.get("renamedTo"));
    (new_path.map(|path| path.as_str().unwrap().to_owned()), fixes(&report).first().map(|fix| fix.safety))
}

#[test]
fn a_directive_keeps_its_path_from_the_document() {
    assert_followed(
        "docs/plan.rst",
        &[".. literalinclude:: «../src/db.ts=>../src/store.ts»", "See :file:`«src/db.ts=>src/store.ts»`."],
    );
}

#[test]
fn a_path_keeps_its_style() {
    assert_followed(
        "AGENTS.md",
        &[
            "If it is not fast, see `«src/db.ts=>src/store.ts»`.",
            "See «src/db.ts=>src/store.ts».",
            "See `«./src/db.ts=>./src/store.ts»`.",
            "See `«src\\db.ts=>src\\store.ts»`.",
            "`LIMIT` (`«src/db.ts=>src/store.ts»:3`)",
            "See `«src/db.ts=>src/store.ts»::open`.",
            "See `«src/db=>src/store»`.",
            "See `«db.ts=>store.ts»`.",
            "See `«pool.ts=>pool/index.ts»`.",
            "See `«net/wire.ts=>net/socket.ts»`.",
            "See `«wire.ts=>src/net/socket.ts»`.",
            "See `«lib/text/wrap.ts=>core/text/wrap.ts»`.",
            "See `«lib/text/=>core/text/»`.",
            "See `«lib/text=>core/text»`.",
            "See `«bin/ship.sh=>scripts/publish.sh»`.",
            "«@docs/start.md=>@docs/setup/install.md»",
            "```sh\n«./scripts/release.sh=>./scripts/publish.sh» --now\n```",
            "```sh\ncd tools\npython «gen.py=>make_docs.py»\n```",
            "```\nshop/\n├── src/\n│   └── «db.ts=>store.ts»  # the data\n└── docs/\n```",
            "```\nshop/\n├── «lib/=>core/»\n│   └── text/\n└── docs/\n```",
        ],
    );
}

#[test]
fn a_link_keeps_its_start_its_anchor_and_its_text() {
    assert_followed(
        "docs/guide/use.md",
        &[
            "[it](«../start.md=>../setup/install.md»#linux)",
            "It was [here](«../start.md=>../setup/install.md»).",
            "[it](«/docs/start.md=>/docs/setup/install.md»)",
            "[it](«../intro.md=>../setup/Read%20Me.md»)",
            "[`«src/db.ts=>src/store.ts»:3`](«../../src/db.ts=>../../src/store.ts»#L3)",
            "[«db.ts=>store.ts»](«../../src/db.ts=>../../src/store.ts»)",
            "[it](«../../lib/text/=>../../core/text/»)",
            "<a href=\"«../start.md=>../setup/install.md»\">it</a>",
            "[it][a] and [«start.md=>install.md»][a]\n\n[a]: «../start.md=>../setup/install.md»#linux \"Title\"",
            "[«start.md=>install.md»]«=>[start.md]»\n\n[start.md]: «../start.md=>../setup/install.md»",
            "[`«src/db.ts=>src/store.ts»`](https://github.com/acme/shop/blob/main/«src/db.ts=>src/store.ts»#L3)",
            "See https://github.com/acme/shop/tree/main/«lib/text=>core/text».",
            "[it][a]\n\n[a]: https://github.com/acme/shop/blob/main/«src/db.ts=>src/store.ts»",
        ],
    );
    assert_followed("docs/index.md", &["[it](«./start.md=>./setup/install.md»)"]);
    assert_followed("CHANGELOG.md", &["[it](«docs/start.md=>docs/setup/install.md»)"]);
}

#[test]
fn a_path_from_a_base_stays_one() {
    assert_followed(
        "about-src.md",
        &[
            "See `«wire.ts=>socket.ts»`.",
            "See `«./net/wire.ts=>./net/socket.ts»`.",
            "See `«src/db.ts=>src/store.ts»`.",
        ],
    );
}

#[test]
fn sphinx_gets_its_own_spelling() {
    assert_followed(
        "docs/index.rst",
        &[
            ".. toctree::\n\n   «start=>setup/install»",
            ".. literalinclude:: «../src/db.ts=>../src/store.ts»",
            "See ``«src/db.ts=>src/store.ts»``.",
        ],
    );
}

#[test]
fn other_words_excuse_the_old_path_in_a_plan_but_not_in_a_rule_file() {
    let text = "Create `src/db.ts`.\n\nSee `src/db.ts`.";
    assert_eq!(verdict(HISTORY, "plan.md", text), (None, None));
    assert_eq!(verdict(HISTORY, "AGENTS.md", text).1, Some(Safety::Safe));
}

#[test]
fn a_guide_is_held_only_to_whole_paths() {
    assert_followed("docs/guide/use.md", &["See `«lib/text/wrap.ts=>core/text/wrap.ts»`."]);
    assert_eq!(verdict(HISTORY, "docs/guide/use.md", "Open `db.ts`."), (None, None));
}

#[test]
fn the_finding_names_the_last_path_of_a_chain() {
    let (report, _) = check_after(HISTORY, "AGENTS.md", "See `src/db.ts:9`.");
    assert_eq!(report.findings[0].message, "`src/db.ts` was renamed to `src/store.ts`");
    assert_eq!(report.findings[0].evidence["renamedTo"], "src/store.ts");
    let mended = applied("See `src/db.ts:9`.", fixes(&report)[0]);
    assert_eq!(codes(&check_after(HISTORY, "AGENTS.md", &mended).0), ["LINE_OUT_OF_RANGE"]);
}

#[test]
fn a_rename_in_doubt_has_no_safe_fix() {
    let after = |history: &[&str]| verdict(history, "AGENTS.md", "See `src/db.ts`.");
    let store = || Some("src/store.ts".to_owned());
    assert_eq!(after(&["src/db.ts > src/store.ts @90"]), (store(), Some(Safety::Safe)));
    assert_eq!(after(&["src/db.ts > src/store.ts @89"]), (store(), Some(Safety::Unsafe)));
    assert_eq!(after(&["src/db.ts > src/store.ts|web/socket.ts"]), (store(), Some(Safety::Unsafe)));
    // Another file has taken the name since.
    assert_eq!(after(&["src/store.ts", "src/db.ts > src/store.ts"]), (store(), Some(Safety::Unsafe)));
    assert_eq!(after(&["src/gone.ts", "src/db.ts > src/gone.ts"]), (None, None));
    assert_eq!(after(&["src/db.ts", "src/x.ts > src/db.ts", "src/db.ts > src/store.ts"]), (None, None));
    // Two files had the old path in turn.
    let reused = ["src/db.ts > src/store.ts", "src/db.ts > web/socket.ts"];
    assert_eq!(after(&reused), (store(), Some(Safety::Unsafe)));
    // What had the new name before the rename is another file.
    assert_eq!(
        after(&["src/db.ts > src/store.ts", "src/store.ts > web/socket.ts"]),
        (store(), Some(Safety::Safe))
    );
    let there_and_back = ["src/x.ts > src/store.ts", "src/store.ts > src/x.ts", "src/db.ts > src/store.ts"];
    assert_eq!(after(&there_and_back), (store(), Some(Safety::Safe)));
}

#[test]
fn a_folder_went_where_most_of_its_files_did() {
    let after = |commit: &str| verdict(&[commit], "AGENTS.md", "See `src/text/`.");
    let moved = "src/text/wrap.ts > core/text/wrap.ts, src/text/trim.ts > core/text/trim.ts";
    assert_eq!(after(moved), (Some("core/text".to_owned()), Some(Safety::Safe)));
    assert_eq!(after(&format!("{moved}, src/text/a.ts > web/socket.ts")).1, Some(Safety::Unsafe));
    assert_eq!(after("src/text/wrap.ts > core/text/wrap.ts, src/text/socket.ts > web/socket.ts").0, None);
    assert_eq!(after("src/text/store.ts > src/store.ts").0, None);
}

#[test]
fn words_about_the_past_or_the_move_are_left_alone() {
    for (path, text) in [
        ("AGENTS.md", "The data was in `src/db.ts` at first."),
        ("AGENTS.md", "We renamed `src/db.ts` last year."),
        ("AGENTS.md", "`src/db.ts` → `src/store.ts`"),
        ("AGENTS.md", "| Before | After |\n|---|---|\n| `src/db.ts` | `store.ts` |"),
        ("AGENTS.md", "## Files to move\n\n- `src/db.ts`"),
        ("AGENTS.md", "I edited `src/db.ts`."),
        ("AGENTS.md", "```sh\ngit mv src/db.ts src/store.ts\n```"),
        ("AGENTS.md", "Put your key in `settings.json`."),
        ("CHANGELOG.md", "See `src/db.ts`."),
        ("archive/notes.md", &format!("{}\n\nSee `src/db.ts`.", "Words. ".repeat(400))),
    ] {
        assert_ne!(verdict(HISTORY, path, text).1, Some(Safety::Safe), "{text}");
    }
    assert_eq!(verdict(HISTORY, "AGENTS.md", "`src/db.ts` and `src/store.ts` are alike.").1, None);
}

#[test]
fn git_is_asked_once_and_only_for_what_is_missing() {
    assert_eq!(check_after(HISTORY, "AGENTS.md", "See `src/store.ts` and/or Node.js.").1, 0);
    assert_eq!(check_after(HISTORY, "AGENTS.md", "See `src/db.ts`, `src/a.ts` and `lib/text/`.").1, 1);
}
