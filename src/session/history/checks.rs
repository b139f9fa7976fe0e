//! Whether a program, or a script of the project, runs tests, a build, a linter or a type checker.

use super::scripts::{Script, Scripts};
use super::tools::{
    CHORE_SCRIPTS, CHORES, FORMATTERS, JAVASCRIPT, Language, job_of_build_system, job_of_tool, named,
};
use crate::session::statement::Check::{self, Build, Lint, Tests, Types};
use crate::shell::{Effect, Invocation, invocations};

/// How deep a script that calls another is followed, and how many commands of one are read.
const MAX_SCRIPT_DEPTH: u32 = 3;
const MAX_SCRIPT_COMMANDS: usize = 12;

/// What a program means for the checks.
pub(in crate::session) enum Role {
    Runs(Job),
    /// It runs none.
    Chore,
    /// It shows how checks went in CI.
    ShowsCi,
    Unknown,
}

/// A program that runs checks.
#[derive(Default)]
pub(in crate::session) struct Job {
    /// Such as `cargo test` or `npm test:unit`.
    pub name: String,
    pub runs: Vec<Check>,
    /// What passes if it does. Its failure says nothing of these.
    pub implies: Vec<Check>,
    /// What it may run besides, for all that the log tells.
    pub may_run: Vec<Check>,
    /// The files, packages and filters that it is limited to.
    pub selection: Vec<String>,
    pub language: Language,
    /// It is a script of the project's, and not a tool itself.
    pub is_script: bool,
    /// The check that a script's name stands for. If the script fails, that check has not passed.
    pub named_check: Option<Check>,
    /// It is a script whose commands are not all known.
    pub is_unresolved: bool,
}

/// The checks that a command in an answer stands for, by its words alone.
pub(in crate::session) fn checks_named_by(command: &str) -> Vec<Check> {
    let roles =
        invocations(command, "").into_iter().map(|invocation| role_of(&invocation, &Scripts::none(), ""));
    roles.flat_map(|role| if let Role::Runs(job) = role { job.runs } else { Vec::new() }).collect()
}

/// `output` is that of the whole call, in which a package manager repeats the script that it runs.
pub(super) fn role_of(invocation: &Invocation, scripts: &Scripts, output: &str) -> Role {
    role_at_depth(invocation, scripts, output, 0)
}

fn role_at_depth(invocation: &Invocation, scripts: &Scripts, output: &str, depth: u32) -> Role {
    // The program that is being written may itself be a runner of tests.
    let is_asked_to_test = invocation.operands().any(|word| word == "test");
    if invocation.effect() != Effect::Unknown || (named(invocation, CHORES).is_some() && !is_asked_to_test) {
        return Role::Chore;
    }
    if invocation.has_option(&[
        "--collect-only", "--co", "--list", "--listTests", "--help", "--dry-run", "--showConfig",
    ]) {
        return Role::Chore;
    }
    if invocation.program == "make" && invocation.has_option(&["-n"]) {
        return Role::Chore;
    }
    if let Some(name) = named(invocation, FORMATTERS) {
        return Role::Runs(Job { name: name.to_owned(), may_run: vec![Lint], ..Job::default() });
    }
    if invocation.program == "gh" {
        let shows_checks = |word: &String| {
            ["checks", "run"].contains(&&**word)
                || word.to_lowercase().contains("check-runs")
                || word.contains("CheckRollup")
        };
        return if invocation.arguments.iter().any(shows_checks) { Role::ShowsCi } else { Role::Chore };
    }
    if let Some(job) = job_of_tool(invocation).or_else(|| job_of_build_system(invocation)) {
        return Role::Runs(job);
    }
    match Script::called_by(invocation) {
        // It succeeds where there is no such script.
        Some(_) if invocation.has_option(&["--if-present"]) => Role::Unknown,
        Some(script) if depth < MAX_SCRIPT_DEPTH => role_of_script(&script, scripts, output, depth),
        _ => Role::Unknown,
    }
}

fn role_of_script(script: &Script, scripts: &Scripts, output: &str, depth: u32) -> Role {
    let mut job =
        Job { name: script.title(), selection: script.selection.clone(), is_script: true, ..Job::default() };
    let by_name = checks_in_name(&script.name);
    job.named_check = by_name.first().copied();
    let Some(body) = scripts.body(script, output) else {
        // `pnpm vitest` starts a tool where there is no such script.
        if let Some(tool) = script.as_tool().as_ref().and_then(job_of_tool) {
            return Role::Runs(Job { selection: [script.packages.clone(), tool.selection].concat(), ..tool });
        }
        if script.as_tool().is_some_and(|tool| named(&tool, FORMATTERS).is_some()) {
            job.may_run.push(Lint);
            return Role::Runs(job);
        }
        return role_by_name(job, script, by_name);
    };
    let mut languages = Vec::new();
    let inner = invocations(&body, &script.folder);
    let mut is_understood = inner.len() <= MAX_SCRIPT_COMMANDS;
    for invocation in inner.iter().take(MAX_SCRIPT_COMMANDS) {
        match role_at_depth(invocation, scripts, "", depth + 1) {
            Role::Runs(part) => {
                languages.push(part.language);
                job.runs.extend(part.runs);
                job.implies.extend(part.implies);
                job.may_run.extend(part.may_run);
                job.is_unresolved |= part.is_unresolved;
            }
            Role::Chore => {}
            Role::ShowsCi | Role::Unknown => is_understood = false,
        }
    }
    if !is_understood && by_name.is_empty() && !job.runs.is_empty() {
        job.may_run = Check::ALL.to_vec();
        return Role::Runs(job);
    }
    if !is_understood {
        return role_by_name(job, script, by_name);
    }
    // A script that only prints "no tests yet" runs none, whatever it is called.
    if languages.is_empty() && !by_name.contains(&Build) {
        return Role::Chore;
    }
    job.runs.extend(by_name);
    languages.dedup();
    if let [language] = languages[..] {
        job.language = language;
    }
    Role::Runs(job)
}

/// For a script whose commands are not known.
fn role_by_name(mut job: Job, script: &Script, by_name: Vec<Check>) -> Role {
    let is_formatter = ["format", "fmt", "prettier"].iter().any(|name| script.name.starts_with(name));
    if by_name.is_empty() && !is_formatter {
        let first_part = script.name.split([':', '-', '_']).next().unwrap_or_default();
        // Such as `test:db:down`, which stops what the tests need.
        let stops_services = script.name.ends_with(":down");
        return if CHORE_SCRIPTS.contains(&first_part) || stops_services {
            Role::Chore
        } else {
            Role::Unknown
        };
    }
    if is_formatter {
        job.may_run.push(Lint);
    }
    if by_name == [Build] {
        job.may_run.push(Types);
    }
    job.is_unresolved = true;
    job.runs.extend(by_name);
    if script.is_of_a_package() {
        job.language = JAVASCRIPT;
    }
    Role::Runs(job)
}

/// What a script's name, such as `test:unit` or `check-types`, says that it runs.
fn checks_in_name(name: &str) -> Vec<Check> {
    let name = name.to_lowercase();
    let parts = Vec::from_iter(name.split([':', '-', '_', '/']));
    let has = |words: &[&str]| parts.iter().any(|part| words.contains(part));
    let is_chore =
        has(&["generate", "gen", "setup", "install", "db", "clean", "server"]) && parts[0] != "test";
    if is_chore || has(&["watch", "setup", "up", "down"]) {
        Vec::new()
    } else if has(&["typecheck", "tsc", "mypy"])
        || (has(&["type", "types"]) && has(&["check", "test", "lint"]))
    {
        vec![Types]
    } else if has(&["lint", "eslint", "clippy", "vet"]) {
        vec![Lint]
    } else if has(&["build", "compile"]) {
        vec![Build]
    } else if has(&["test", "tests", "e2e", "spec"]) {
        vec![Tests]
    } else {
        Vec::new()
    }
}
