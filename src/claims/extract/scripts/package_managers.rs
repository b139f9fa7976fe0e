//! The scripts that npm, pnpm, Yarn, Bun, Composer and Deno are told to run.

use super::arguments::{Arguments, Word, is_name};
use super::session::moved;
use crate::claims::statement::{Packages, ScriptClaim, ScriptKind, ScriptScope};
use crate::code::is_source;

/// The commands of pnpm, Yarn and Bun. Each has most of them, and any other word is a script's or a program's name.
const BUILT_IN: &[&str] = &[
    "add",
    "approve-builds",
    "audit",
    "autoclean",
    "bin",
    "c",
    "cache",
    "cat-file",
    "cat-index",
    "catalog",
    "ci",
    "completion",
    "config",
    "constraints",
    "create",
    "dedupe",
    "deploy",
    "dlx",
    "doctor",
    "env",
    "exec",
    "explain",
    "fetch",
    "find-hash",
    "get",
    "global",
    "help",
    "i",
    "ignored-builds",
    "import",
    "info",
    "init",
    "install",
    "install-test",
    "it",
    "la",
    "licenses",
    "link",
    "list",
    "ll",
    "ln",
    "login",
    "logout",
    "ls",
    "node",
    "npm",
    "outdated",
    "owner",
    "pack",
    "patch",
    "patch-commit",
    "patch-remove",
    "pkg",
    "plugin",
    "pm",
    "policies",
    "prune",
    "publish",
    "rb",
    "rebuild",
    "recursive",
    "remove",
    "repl",
    "rm",
    "root",
    "search",
    "self-update",
    "server",
    "set",
    "setup",
    "show",
    "stage",
    "store",
    "tag",
    "team",
    "un",
    "uninstall",
    "unlink",
    "unplug",
    "up",
    "update",
    "upgrade",
    "upgrade-interactive",
    "v",
    "version",
    "versions",
    "view",
    "whoami",
    "why",
    "workspace",
    "workspaces",
    "x",
];
const COMPOSER_BUILT_IN: &[&str] = &[
    "archive",
    "audit",
    "bump",
    "check-platform-reqs",
    "clear-cache",
    "config",
    "create-project",
    "depends",
    "diagnose",
    "dump-autoload",
    "dumpautoload",
    "exec",
    "global",
    "help",
    "i",
    "info",
    "init",
    "install",
    "licenses",
    "list",
    "outdated",
    "prohibits",
    "reinstall",
    "remove",
    "req",
    "require",
    "search",
    "self-update",
    "show",
    "status",
    "suggests",
    "u",
    "update",
    "upgrade",
    "validate",
    "why",
    "why-not",
];
const FOLDER_OPTIONS: &[&str] = &["--prefix", "-C", "--dir", "--cwd", "--working-dir"];
const FILTER_OPTIONS: &[&str] = &["--filter", "-F", "--workspace"];
const OTHER_OPTIONS_WITH_VALUE: &[&str] = &[
    "--loglevel",
    "--reporter",
    "--registry",
    "--config",
    "--env-file",
    "--workspace-concurrency",
    "--preload",
    "--script-shell",
    "--include",
    "--exclude",
    "--from",
    "-e",
    "-p",
];
/// With these, the script is of other packages than the nearest one.
const ALL_PACKAGES: &[&str] =
    &["--workspaces", "-ws", "--ws", "-r", "--recursive", "--parallel", "-w", "--workspace-root", "-T"];

/// The position of the script's name among the operands.
enum ScriptName {
    Surely(usize),
    OrProgram(usize),
}

pub(super) fn claims(program: &str, words: &[Word], scope: &ScriptScope) -> Vec<ScriptClaim> {
    let kind = match program {
        "npm" | "pnpm" | "yarn" | "bun" => ScriptKind::NpmScript,
        "composer" => ScriptKind::ComposerScript,
        "deno" => ScriptKind::DenoTask,
        _ => return Vec::new(),
    };
    // To pnpm, `-w` is the workspace's root.
    let filter_options = [FILTER_OPTIONS, if program == "npm" { &["-w"] } else { &[] }].concat();
    let mut arguments =
        Arguments::of(words, &[FOLDER_OPTIONS, &filter_options, OTHER_OPTIONS_WITH_VALUE].concat());
    let mut filters = Vec::new();
    let mut is_for_all = false;
    if program == "yarn" && arguments.operands.len() > 2 {
        match (arguments.operand(0), arguments.operand(1)) {
            ("workspace", _) => filters.push(arguments.operands[1].clone()),
            ("workspaces", "foreach" | "run") => is_for_all = true,
            _ => {}
        }
    }
    let start = if is_for_all || !filters.is_empty() { 2 } else { 0 };
    let (position, may_be_program) = match script_name(program, &arguments, start) {
        Some(ScriptName::Surely(position)) => (position, false),
        Some(ScriptName::OrProgram(position)) => (position, true),
        None => return Vec::new(),
    };
    if program != "npm" {
        arguments.end_options_at(position);
    }
    let Some(&name) = arguments.operands.get(position) else { return Vec::new() };
    let is_file = may_be_program && (is_source(&name.value) || name.value.contains('/'));
    if is_file || arguments.has(&["--if-present", "--config"]) {
        return Vec::new();
    }
    let mut scope =
        arguments.values(FOLDER_OPTIONS).iter().fold(scope.clone(), |scope, to| moved(&scope, &to.value));
    filters.extend(arguments.values(&filter_options).into_iter().cloned());
    let mut claims = Vec::new();
    match &filters[..] {
        [package] if is_name(&package.value) && kind == ScriptKind::NpmScript => {
            scope.packages = Packages::Any;
            claims.push(ScriptClaim::new(ScriptKind::NpmPackage, package.clone(), scope.clone()));
            scope.packages = Packages::Named(package.value.clone());
        }
        [] if !is_for_all && !arguments.has(ALL_PACKAGES) => {}
        _ => scope.packages = Packages::Any,
    }
    claims.insert(0, ScriptClaim { may_be_program, ..ScriptClaim::new(kind, name.clone(), scope) });
    claims
}

/// `start` is the position of the tool's own command.
fn script_name(program: &str, arguments: &Arguments, start: usize) -> Option<ScriptName> {
    match (program, arguments.operand(start)) {
        ("npm" | "pnpm", "run" | "run-script") if arguments.operand(start + 1) == "env" => None,
        ("npm" | "pnpm" | "composer", "run" | "run-script") | ("deno", "task") => {
            Some(ScriptName::Surely(start + 1))
        }
        ("yarn" | "bun", "run") => Some(ScriptName::OrProgram(start + 1)),
        ("npm" | "pnpm" | "yarn", "test" | "start" | "stop") => Some(ScriptName::Surely(start)),
        ("npm" | "deno", _) | ("bun", "test" | "build") | ("pnpm", "t") => None,
        ("composer", command) if COMPOSER_BUILT_IN.contains(&command) => None,
        ("pnpm" | "yarn" | "bun", command) if BUILT_IN.contains(&command) => None,
        _ => Some(ScriptName::OrProgram(start)),
    }
}
