//! Scripts and targets that commands run.

use groundcheck::claims::{Details, Status};
use groundcheck::{Source, Workspace};

use crate::support::{outcome_at, workspace};

const MISSING: &str = "error SCRIPT_NOT_FOUND";
const DOUBTFUL: &str = "warning SCRIPT_NOT_FOUND";

const MAKEFILE: &str = "APP := shop
include $(CURDIR)/mk/*.mk
-include .env
.PHONY: all \\
\tcheck
all check: deps ## note: not a target
\tfake: inside a recipe
run-$(APP):
FLAGS := a:b
image-%:
";

const JUSTFILE: &str = "set dotenv-load := true
import 'ci.just'
mod db
alias t := test
version := \"1\"
# comment: no recipe
@test:
    fake: inside a recipe
serve port='80':
";

fn project() -> Workspace {
    workspace([
        (
            "package.json",
            r#"{"name":"shop","scripts":{"build":"tsc","test":"vitest","db:seed":"x"},"devDependencies":{"eslint":"9"}}"#,
        ),
        ("apps/web/package.json", r#"{"name":"@shop/site","scripts":{"dev":"vite"}}"#),
        ("composer.json", r#"{"scripts":{"test:unit":"phpunit"}}"#),
        ("deno.json", r#"{"tasks":{"bundle":"x"}}"#),
        ("Makefile", MAKEFILE),
        ("mk/docs.mk", "manual:\n"),
        ("tools/Makefile", "generate:\n"),
        ("justfile", JUSTFILE),
        ("ci.just", "lint:\n"),
        ("db/mod.just", "reset:\n"),
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\n"),
        ("Cargo.lock", "[[package]]\nname = \"serde\"\nversion = \"1.0.1\"\n"),
        (".cargo/config.toml", "[alias]\nxtask = 'run -p xtask --'\n"),
        (
            "crates/cli/Cargo.toml",
            "[package]\nname = 'shop-cli'\n[[bin]]\nname = 'shop'\npath = 'src/main.rs'\n[features]\nfast = []\n\
             [dependencies]\nrayon = { version = '1', optional = true }\n",
        ),
        ("crates/cli/src/main.rs", ""),
        ("crates/cli/src/bin/admin.rs", ""),
        ("crates/cli/tests/api/main.rs", ""),
        ("crates/core/Cargo.toml", "[package]\nname = 'shop-core'\n"),
        ("crates/core/examples/hello.rs", ""),
        ("scripts/release.sh", ""),
        ("tools/report.py", ""),
        ("tests/test_cart.py", ""),
        ("apps/web/scripts/icons.js", ""),
        ("cmd/server/main.go", ""),
    ])
}

fn in_fence(commands: &str) -> String {
    format!("```sh\n{commands}\n```\n")
}

fn long(text: &str) -> String {
    format!("{}\n\n{text}", "The shop sells things. ".repeat(100))
}

/// Each command gives these findings and so many confirmed claims in a rule file, inline and in a fence.
#[track_caller]
fn assert_commands(findings: &str, confirmed: u64, commands: &[&str]) {
    for command in commands {
        for text in [format!("Run `{command}`."), in_fence(command)] {
            assert_eq!(
                outcome_at(&project(), "AGENTS.md", &text),
                (findings.to_owned(), confirmed),
                "{text}"
            );
        }
    }
}

#[track_caller]
fn assert_at(path: &str, text: &str, findings: &str) {
    assert_eq!(outcome_at(&project(), path, text).0, findings, "{text}");
}

#[test]
fn a_package_managers_script_is_looked_up() {
    assert_commands(
        "",
        1,
        &[
            "npm run build",
            "npm test -- --watch",
            "CI=1 pnpm db:seed | tail -3",
            "yarn build",
            "bun run build",
            "npm run --silent build",
            "cd apps/web && npm run dev",
            "npm --prefix apps/web run dev",
            "pnpm -C apps/web dev",
            "yarn --cwd=apps/web dev",
            "pnpm -r dev",
            "pnpm --filter './apps/*' dev",
            "composer test:unit",
            "deno task bundle",
            "pnpm build --filter nothing",
        ],
    );
    assert_commands(
        MISSING,
        0,
        &[
            "npm run lint",
            "npm start",
            "pnpm typecheck",
            "yarn db:fill",
            "bun run biuld",
            "npm run eslint",
            "cd apps/web && npm run build",
            "pnpm -r lint",
            "composer test:e2e",
            "deno task serve",
        ],
    );
}

#[test]
fn built_in_commands_programs_and_placeholders_are_no_scripts() {
    assert_commands(
        "",
        0,
        &[
            "npm install",
            "pnpm add zod",
            "pnpm eslint .",
            "yarn tsc",
            "bun test",
            "npm run lint --if-present",
            "npm run <script>",
            "npm run test:<name>",
            "npm run test:*",
            "npm run $TASK",
            "cargo audit",
            "just --list",
            "make sure it works",
            "docker run app npm run lint",
            "echo 'npm run lint'",
            "cd $APP && npm run lint",
        ],
    );
}

#[test]
fn a_workspaces_package_is_found_by_name_or_folder() {
    assert_commands(
        "",
        2,
        &[
            "npm run dev -w apps/web",
            "npm run dev --workspace=@shop/site",
            "pnpm --filter site dev",
            "yarn workspace @shop/site dev",
        ],
    );
    assert_commands(MISSING, 1, &["pnpm --filter @shop/site build"]);
    assert_commands(MISSING, 0, &["pnpm --filter @shop/admin dev"]);
}

#[test]
fn make_has_the_targets_of_its_makefile_and_what_that_includes() {
    assert_commands(
        "",
        1,
        &[
            "make check V=1",
            "make -j 4 manual",
            "make run-shop",
            "make -C tools generate",
            "make -f mk/docs.mk manual",
        ],
    );
    assert_commands(MISSING, 1, &["make all fake"]);
    assert_commands(MISSING, 0, &["make run-cart", "make -C tools all", "make note"]);
    assert_commands("", 0, &["make image-web", "make out/app.o", "cd build && make install"]);
}

#[test]
fn just_has_recipes_aliases_imports_and_modules() {
    assert_commands("", 1, &["just test", "just t", "just lint", "just db::reset", "just serve quickly"]);
    assert_commands("", 2, &["just db reset", "just test lint"]);
    assert_commands(MISSING, 0, &["just version", "just fake", "just db::drop"]);
    assert_commands(MISSING, 1, &["just db drop", "just test deploy"]);
}

#[test]
fn cargo_has_the_targets_that_are_listed_and_those_that_it_finds() {
    assert_commands(
        "",
        1,
        &[
            "cargo test -p shop-core",
            "cargo run --bin shop",
            "cargo +nightly run --bin admin",
            "cargo test --test api",
            "cargo run --example hello -- --bin x",
            "cargo xtask dist",
        ],
    );
    assert_commands("", 3, &["cargo build -p shop-cli --features fast,rayon,serde/std"]);
    assert_commands(
        MISSING,
        0,
        &[
            "cargo test -p shop-db",
            "cargo run --bin shop-cli",
            "cargo bench --bench load",
            "cargo build --features slow",
        ],
    );
    assert_commands(MISSING, 1, &["cargo run -p shop-cli --example hello"]);
    assert_commands("", 0, &["cargo build -p serde", "cargo install tool --features extra"]);
}

#[test]
fn a_script_that_is_run_by_its_path_is_a_path() {
    assert_commands(
        "",
        1,
        &[
            "./scripts/release.sh --dry",
            "bash scripts/release.sh",
            "uv run python tools/report.py out.py",
            "pytest -k cart tests/test_cart.py::test_sum",
            "go run ./cmd/server",
            "cd apps/web && node scripts/icons.js",
        ],
    );
    assert_commands(
        "error PATH_NOT_FOUND",
        0,
        &[
            "./scripts/logs.sh --today",
            "python3 tools/stats.py",
            "pytest tests/test_orders.py -q",
            "go run ./cmd/worker",
        ],
    );
    assert_commands(
        "",
        0,
        &["./bin/server --port 80", "node dist/index.js", "curl -o scripts/get.sh $URL && sh scripts/get.sh"],
    );
}

#[test]
fn a_file_that_a_task_lists_and_runs_is_one_claim() {
    let task = |file| format!("## Task 1\n\n- Test: `{file}`\n\nRun: `pytest tests/test_orders.py`");
    assert_at("plan.md", &task("tests/test_cart.py"), "error PATH_NOT_FOUND");
    assert_at("plan.md", &task("tests/test_orders.py"), "error PATH_NOT_FOUND");
}

#[test]
fn only_the_commands_of_a_block_are_read() {
    for quiet in [
        "```console\n$ npm run build\nnpm run lint failed\n```",
        "```sh\n# npm run lint\nnpm run build # not npm run lint\n```",
        "```sh\ncat > ci.sh <<'END'\nnpm run lint\nEND\nnpm run build\n```",
        "```sh\ngit commit -m \"Tidy\n\nmake lint\"\nnpm run \\\n  build\n```",
        "```yaml\nnpm run lint\n```\n\n`npm test`",
        "```sh\r\ncd apps/web\r\nnpm run \\\r\n  dev\r\n```",
    ] {
        assert_eq!(outcome_at(&project(), "AGENTS.md", quiet), (String::new(), 1), "{quiet}");
    }
    assert_at("AGENTS.md", "> ```\n> $ npm ci && \\\n>   npm run lint\n> ```", MISSING);
}

#[test]
fn each_line_of_a_list_may_start_where_the_first_did() {
    let text = in_fence("cd apps/web && npm run dev\nnpm run build\ncd tools && make generate");
    assert_eq!(outcome_at(&project(), "AGENTS.md", &text), (String::new(), 3));
    assert_at("AGENTS.md", &in_fence("cd apps/web\nnpm run build"), MISSING);
}

#[test]
fn commands_after_a_clone_are_this_projects_only_if_the_clone_is() {
    let after = |start: &str| in_fence(&format!("{start}\nnpm run lint"));
    assert_at("AGENTS.md", &after("git clone https://example.com/a/shop\ncd shop"), MISSING);
    assert_at("AGENTS.md", &after("git clone https://example.com/a/blog\ncd blog"), "");
    assert_at("AGENTS.md", &after("npm create vite@latest ."), "");
    assert_eq!(outcome_at(&project(), "AGENTS.md", "`cd /home/me/shop/apps/web && npm run dev`").1, 1);
}

#[test]
fn commands_with_no_markup_and_scripts_in_prose_are_read() {
    for (start, end) in [
        ("<verify>npm run ", " passes</verify>"),
        ("<verify>\n  <automated>cd apps &amp;&amp; pnpm ", "</automated>\n</verify>"),
        ("Run: yarn ", ""),
        ("Then npm run ", ", and look."),
        ("The `", "` script in package.json does it."),
        ("Use the npm script `", "`."),
    ] {
        assert_eq!(outcome_at(&project(), "notes.md", &format!("{start}db:seed{end}")).0, "", "{start}");
        assert_at("notes.md", &format!("{start}db:fill{end}"), MISSING);
    }
    assert_at("notes.md", "Use the `justfile` recipes. The `release` script edits package.json.", "");
    assert_at("notes.md", "The `deploy` target in the Makefile does it.", MISSING);
    assert_at(
        "notes.md",
        "Add a `lint` script to package.json. There is no `fmt` script in package.json.",
        "",
    );
}

#[test]
fn the_kind_of_document_tells_whose_script_it_is() {
    let stale = long("Before you push, run `npm run lint`.");
    assert_at("CONTRIBUTING.md", &stale, MISSING);
    assert_at("reviews/cart.md", &long("Run `npm run lint`."), MISSING);
    assert_at("USAGE.md", &long("Run `npm run lint`."), DOUBTFUL);
    assert_at("README.md", &stale, DOUBTFUL);
    assert_at("website/start.md", &stale, "");
    assert_at("CHANGELOG.md", &stale, "");
    assert_at("README.md", &long("## Development\n\nRun `npm run lint`."), MISSING);
    assert_at("AGENTS.md", &long("Run `make up`, `make down` and `make logs`."), &[DOUBTFUL; 3].join(", "));
    assert_eq!(outcome_at(&project(), "website/start.md", "Run `npm run build`.").1, 0);
}

#[test]
fn a_script_of_another_folder_is_no_error() {
    assert_at("AGENTS.md", "Run `npm run dev`.", DOUBTFUL);
    assert_at("AGENTS.md", "Go to the web app. Run `npm run dev`.", "");
    assert_eq!(outcome_at(&project(), "apps/web/AGENTS.md", "Run `npm run dev`."), (String::new(), 1));
}

#[test]
fn with_no_manifest_at_the_top_any_may_be_meant() {
    let files = workspace([("web/package.json", r#"{"scripts":{"dev":"vite"}}"#)]);
    assert_eq!(outcome_at(&files, "AGENTS.md", "`npm run dev`, `npm run lint`"), (MISSING.to_owned(), 1));
    assert_eq!(outcome_at(&files, "AGENTS.md", &long("`npm run lint`")).0, DOUBTFUL);
    assert_eq!(outcome_at(&files, "notes.md", &long("`npm run lint`")).0, "");
}

#[test]
fn a_plan_may_add_the_script() {
    assert_at("plan.md", "```json\n{ \"lint\": \"eslint\" }\n```\n\nRun `npm run lint`.", "");
    assert_at("plan.md", "Add `lint` to the scripts. Then run `npm run lint`.", "");
    assert_at(
        "plan.md",
        "Create a migration with `make migration`. Use `npm run lint`.",
        &[MISSING; 2].join(", "),
    );
    let plan = "Create `src/a.ts`. Run `npm run lint`.";
    let beside = |sibling| workspace([("package.json", "{}"), ("plans/1.md", sibling)]);
    assert_eq!(outcome_at(&beside("Add `\"lint\": \"eslint\"`."), "plans/2.md", plan).0, "");
    assert_eq!(outcome_at(&beside("Add a page."), "plans/2.md", plan).0, MISSING);
}

#[test]
fn nothing_is_refuted_from_a_file_that_cannot_be_read_in_full() {
    let outcome = |file, content, text| outcome_at(&workspace([(file, content)]), "AGENTS.md", text).0;
    assert_eq!(outcome("package.json", "{\"scripts\":{,}}", "`npm run lint`"), "");
    assert_eq!(outcome("package.json", "\u{feff}{\r\n\"scripts\":{}}", "`npm run lint`"), MISSING);
    assert_eq!(outcome("Makefile", "include $(SDK)/rules.mk\nall:\n", "`make lint`"), "");
    assert_eq!(outcome("Makefile", "include Makefile\nall:\n", "`make lint`"), MISSING);
    assert_eq!(outcome("go.mod", "", "`npm run lint`"), "");
}

#[test]
fn the_finding_is_at_the_name_and_suggests_a_near_one() {
    let source = Source::new("AGENTS.md", in_fence("npm ci && npm run db:fill"));
    let report = groundcheck::check_document(&source, Some(&project()), None);
    assert_eq!(report.findings[0].message, "`package.json` has no script `db:fill`");
    assert_eq!(report.findings[0].help, "Did you mean `db:seed`?");
    let claim = &Details::of(&report).unwrap().claims[0];
    assert_eq!((&*claim.text, claim.line, claim.status), ("db:fill", 2, Status::Refuted));
}
