//! The compilers, linters and test runners that are known by name.

use super::Job;
use super::selection::selection_of;
use crate::session::statement::Check::{self, Build, Lint, Tests, Types};
use crate::shell::Invocation;

/// The files that a tool is about, by their endings. A change to any other leaves its result as it is.
pub(in crate::session) type Language = &'static [&'static str];
const ANY: Language = &[];
pub(super) const JAVASCRIPT: Language =
    &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte", "astro"];
const PYTHON: Language = &["py", "pyi"];
const RUST: Language = &["rs"];
const GO: Language = &["go"];
const JVM: Language = &["java", "kt", "kts", "scala"];
const RUBY: Language = &["rb"];

/// A program with its verb, if it needs one.
struct Tool {
    names: &'static [&'static str],
    runs: Check,
    /// What passes if it does, since it compiles the code.
    implies: &'static [Check],
    language: Language,
}

const fn tool(
    names: &'static [&'static str],
    runs: Check,
    implies: &'static [Check],
    language: Language,
) -> Tool {
    Tool { names, runs, implies, language }
}

const COMPILES: &[Check] = &[Build, Types];
const TOOLS: &[Tool] = &[
    tool(&["pytest", "py.test", "unittest", "nose2"], Tests, &[], PYTHON),
    tool(&["ruff check", "flake8", "pylint"], Lint, &[], PYTHON),
    tool(&["mypy", "pyright", "basedpyright", "ty check"], Types, &[], PYTHON),
    tool(
        &[
            "jest", "vitest", "mocha", "ava", "playwright test", "cypress run", "bun test", "deno test",
            "ng test",
        ],
        Tests,
        &[],
        JAVASCRIPT,
    ),
    tool(
        &["eslint", "oxlint", "biome check", "biome lint", "biome ci", "next lint", "deno lint"],
        Lint,
        &[],
        JAVASCRIPT,
    ),
    tool(&["tsc", "tsgo", "vue-tsc", "svelte-check", "deno check", "astro check"], Types, &[], JAVASCRIPT),
    tool(
        &[
            "vite build", "next build", "astro build", "nuxt build", "ng build", "bun build", "webpack",
            "tsup", "esbuild",
        ],
        Build,
        &[],
        JAVASCRIPT,
    ),
    tool(
        &["cargo test", "cargo nextest", "cargo t", "cargo test-sbf", "cargo llvm-cov"],
        Tests,
        COMPILES,
        RUST,
    ),
    tool(&["cargo build", "cargo check", "cargo b", "rustc"], Build, COMPILES, RUST),
    tool(&["cargo clippy"], Lint, COMPILES, RUST),
    tool(&["go test", "gotestsum"], Tests, COMPILES, GO),
    tool(&["go build", "go install"], Build, COMPILES, GO),
    tool(&["go vet", "golangci-lint run", "staticcheck"], Lint, COMPILES, GO),
    tool(&["javac"], Build, COMPILES, JVM),
    tool(&["dotnet test"], Tests, COMPILES, &["cs"]),
    tool(&["dotnet build"], Build, COMPILES, &["cs"]),
    tool(&["swift test"], Tests, COMPILES, &["swift"]),
    tool(&["swift build", "xcodebuild"], Build, COMPILES, &["swift"]),
    tool(&["rspec", "rails test"], Tests, &[], RUBY),
    tool(&["rubocop", "standardrb"], Lint, &[], RUBY),
    tool(&["phpunit", "pest"], Tests, &[], &["php"]),
    tool(&["mix test"], Tests, COMPILES, &["ex", "exs"]),
    tool(&["mix compile"], Build, &[], &["ex", "exs"]),
    tool(&["flutter test", "dart test"], Tests, &[], &["dart"]),
    tool(&["flutter analyze", "dart analyze"], Lint, &[Types], &["dart"]),
    tool(&["ctest", "bats"], Tests, &[], ANY),
    tool(
        &["gcc", "g++", "clang", "clang++", "ninja"],
        Build,
        COMPILES,
        &["c", "h", "cc", "cpp", "cxx", "hpp"],
    ),
    tool(&["markdownlint", "markdownlint-cli2"], Lint, &[], &["md"]),
    tool(&["shellcheck"], Lint, &[], &["sh", "bash"]),
];

/// They run no check, though they may write files.
pub(super) const CHORES: &[&str] = &[
    "npm install", "npm i", "npm ci", "npm ls", "npm view", "npm audit", "npm outdated", "npm uninstall",
    "pnpm install", "pnpm add", "pnpm remove", "pnpm why", "pnpm list", "yarn install", "yarn add",
    "bun install", "bun add", "bun remove", "pip", "pip3", "uv sync", "uv add", "uv pip", "uv lock",
    "uv venv", "venv", "poetry install", "poetry add", "cargo add", "cargo update", "cargo tree",
    "cargo metadata", "cargo clean", "go mod", "go get", "go list", "go doc", "go env", "go version",
    "bundle install", "brew", "apt", "apt-get", "docker ps", "docker logs", "psql", "sqlite3", "json.tool",
    "mise tasks", "mise which", "mise install", "mise trust", "go run", "cargo run", "dotnet run",
    "dotnet restore", "dotnet add",
];
/// Scripts whose names start so are for other work.
pub(super) const CHORE_SCRIPTS: &[&str] =
    &["db", "migrate", "seed", "dev", "start", "serve", "generate", "gen", "clean", "install", "changeset"];
/// Formatters, and what runs them before a commit. People call their work linting too.
pub(super) const FORMATTERS: &[&str] = &[
    "prettier", "black", "isort", "ruff format", "cargo fmt", "rustfmt", "gofmt", "go fmt", "goimports",
    "biome format", "dprint", "pre-commit", "prek", "lint-staged",
];

/// Of some names such as `pytest` and `cargo test`, the one that an invocation starts with.
pub(super) fn named(invocation: &Invocation, names: &[&'static str]) -> Option<&'static str> {
    names.iter().copied().find(|name| match name.split_once(' ') {
        Some((program, verb)) => invocation.program == program && invocation.operands().next() == Some(verb),
        None => invocation.program == *name,
    })
}

pub(super) fn job_of_tool(invocation: &Invocation) -> Option<Job> {
    const NODE_TEST: Tool = tool(&["node --test"], Tests, &[], JAVASCRIPT);
    let (tool, name) =
        if ["node", "tsx"].contains(&&*invocation.program) && invocation.has_option(&["--test"]) {
            (&NODE_TEST, "node")
        } else {
            TOOLS.iter().find_map(|tool| Some((tool, named(invocation, tool.names)?)))?
        };
    let mut job = Job {
        name: name.to_owned(),
        runs: vec![tool.runs],
        implies: tool.implies.to_vec(),
        selection: selection_of(&invocation.arguments, name),
        language: tool.language,
        ..Job::default()
    };
    if name == "xcodebuild" {
        // Its options have many values, and none of them chooses files.
        job.selection = Vec::from_iter(
            invocation.arguments.iter().filter(|word| word.starts_with("-only-testing")).cloned(),
        );
        if invocation.operands().any(|word| word == "test") {
            job.runs = vec![Tests];
        }
    }
    if invocation.has_option(&["--no-run"]) {
        job.runs = vec![Build];
    }
    // TypeScript's compiler is the build of many projects, and a bundler may check types and lint on its way.
    if tool.language == JAVASCRIPT && tool.runs == Types {
        let emits = name == "tsc" && !invocation.has_option(&["--noEmit"]);
        if emits { job.runs.push(Build) } else { job.may_run.push(Build) }
    } else if tool.runs == Build {
        job.may_run = vec![Types];
    }
    Some(job)
}

/// Maven and Gradle, whose goals say what they do.
pub(super) fn job_of_build_system(invocation: &Invocation) -> Option<Job> {
    if !["mvn", "mvnw", "gradle", "gradlew"].contains(&&*invocation.program) {
        return None;
    }
    let goals = Vec::from_iter(
        invocation.operands().map(|goal| goal.rsplit(':').next().unwrap_or(goal).to_lowercase()),
    );
    let has_goal =
        |starts: &[&str]| goals.iter().any(|goal| starts.iter().any(|start| goal.starts_with(start)));
    let skips_tests = invocation.has_option(&["-DskipTests", "-Dmaven.test.skip", "-x"]);
    let mut runs = Vec::new();
    if has_goal(&["build", "assemble", "compile", "package", "install", "verify"]) {
        runs.push(Build);
    }
    if has_goal(&["test", "check", "build", "package", "install", "verify"]) && !skips_tests {
        runs.push(Tests);
    }
    if runs.is_empty() {
        return None;
    }
    let selection =
        invocation.option_value(&["-Dtest", "--tests", "-pl"]).map(str::to_owned).into_iter().collect();
    let name = invocation.program.clone();
    Some(Job {
        name,
        runs,
        implies: COMPILES.to_vec(),
        may_run: vec![Lint],
        selection,
        language: JVM,
        ..Job::default()
    })
}
