//! Whether something that is not known to be a run of a check could have been one.

use super::{History, Role, Step};
use crate::conversation::{Action, EventKind, Gap, Outcome};
use crate::session::Reason;
use crate::session::statement::Check;
use crate::shell::Invocation;
use crate::workspace::path::split;

/// Only so many lines at the end of an output are looked through for signs, since results stand there.
const LAST_LINES: usize = 15;
/// A longer prompt or notice holds instructions or documents, which speak of tests in general.
const MAX_NOTICE_BYTES: usize = 2000;

/// The check may have run unseen.
#[derive(Clone, Copy)]
pub(in crate::session) struct Doubt {
    pub event: usize,
    pub reason: Reason,
    /// Something points to a run: the command's name, its output, or that the log hides both. A doubt with no such
    /// sign keeps absence from refuting a claim, but does not outweigh a run that was seen to fail.
    pub has_sign: bool,
}

/// Words that the name or the output of such a run tends to have.
fn signs_of(check: Check) -> &'static [&'static str] {
    match check {
        Check::Tests => &["test", "spec"],
        Check::Build => &["build", "built", "compil"],
        Check::Lint => &["lint", "clippy", "ruff", "biome", "rubocop", "flake8"],
        Check::Types => &["tsc", "typecheck", "type-check", "types", "mypy", "pyright"],
    }
}

fn names(check: Check, text: &str) -> bool {
    let text = text.to_ascii_lowercase().replace("latest", "");
    signs_of(check).iter().any(|sign| text.contains(sign))
}

/// Whether an output ends as that of such a run would.
fn ends_like(check: Check, output: &str) -> bool {
    const TEST_RESULTS: &[&str] = &["passed", "passing", "PASS", "tests ok", "tests OK"];
    // A long line is data, such as JSON.
    let mut lines = output.lines().rev().take(LAST_LINES).filter(|line| line.len() < 200);
    lines.any(|line| {
        if check == Check::Tests {
            TEST_RESULTS.iter().any(|sign| line.contains(sign))
        } else {
            names(check, line)
        }
    })
}

fn has_word_in_tool_name(tool: &str, words: &[&str]) -> bool {
    let name = tool.rsplit("__").next().unwrap_or(tool).to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Whether a tool's name, such as `mcp__ide__run_tests`, says that it runs programs, reports on them or writes files.
pub(super) fn is_active_tool(tool: &str) -> bool {
    const ACTIVE: &[&str] = &[
        "run", "exec", "test", "check", "build", "diagnos", "log", "status", "write", "edit", "replace",
        "merge", "shell", "bash", "command", "terminal",
    ];
    has_word_in_tool_name(tool, ACTIVE)
}

/// Whether a name such as `mcp__github__get_issue` says that it does none of those.
fn is_harmless_tool(tool: &str) -> bool {
    const HARMLESS: &[&str] = &[
        "get", "list", "read", "search", "fetch", "view", "query", "find", "resolve", "comment", "issue",
        "pull", "browser", "screenshot", "navigate", "docs", "message", "note", "think",
    ];
    (has_word_in_tool_name(tool, HARMLESS) || tool.contains("memory")) && !is_active_tool(tool)
}

/// Whether a program runs whatever the project has set up, so that its name tells nothing.
fn is_open_ended(invocation: &Invocation) -> bool {
    const RUNNERS: &[&str] = &[
        "npm", "pnpm", "yarn", "bun", "make", "just", "task", "mise", "turbo", "nx", "rake", "tox", "nox",
        "bazel", "sbt", "docker", "docker-compose", "nix", "ssh", "xargs",
    ];
    invocation.is_script() || invocation.is_conditional || RUNNERS.contains(&&*invocation.program)
}

/// Whether the name of a program, its script, its verb or its inline code speaks of the check. A file that it is given does not.
fn is_named_for(check: Check, invocation: &Invocation) -> bool {
    let is_file = |word: &str| word.contains(['/', '.', ' ']);
    let script = invocation.operands().next().filter(|first| invocation.is_script() && !first.contains(' '));
    let verbs = invocation.operands().take(5).filter(|word| !is_file(word));
    let code = invocation.option_value(&["-e", "--eval"]);
    let mut words =
        [&*invocation.program].into_iter().chain(script.map(|path| split(path).1)).chain(verbs).chain(code);
    let is_general = |word: &str| {
        word.split(|mark: char| !mark.is_alphabetic()).any(|part| ["check", "verify", "ci"].contains(&part))
    };
    words.any(|word| names(check, word) || (is_open_ended(invocation) && is_general(word)))
}

impl History<'_> {
    /// Why an event may hide any kind of work, if it may.
    pub(in crate::session) fn blind_spot(&self, event: usize) -> Option<Reason> {
        match self.kind(event) {
            EventKind::Gap(Gap::Compaction) => Some(Reason::Compaction),
            EventKind::Gap(_) => Some(Reason::LogIncomplete),
            EventKind::Call(call) if call.outcome == Outcome::Refused => None,
            EventKind::Call(call) => match call.action {
                Action::Subagent => Some(Reason::Subagent),
                Action::Other { .. } if !is_harmless_tool(&call.tool) => Some(Reason::UnknownTool),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether the user or a hook has told the agent how a check went.
    pub(super) fn tells_of_a_run(&self, event: usize) -> bool {
        const SIGNS: &[&str] = &[
            " passed", "are passing", "are green", "is green", "all green", " succeeded", "pass now",
            "tests pass,", "tests pass.",
        ];
        let text = self.text(event);
        let says_so = text.len() < MAX_NOTICE_BYTES && SIGNS.iter().any(|sign| text.contains(sign));
        says_so || !self.test_output(event).summaries.is_empty()
    }

    /// For a step that is not known to run the check.
    pub(super) fn doubt_about(&self, event: usize, check: Check, step: &Step) -> Option<Doubt> {
        let invocation = &step.invocation;
        let output = self.text(event);
        let doubt = |reason, has_sign| Some(Doubt { event, reason, has_sign });
        match &step.role {
            Role::Runs(job) if job.may_run.contains(&check) => doubt(Reason::OtherScope, job.runs.is_empty()),
            Role::Runs(job) if job.is_unresolved && check != Check::Tests && ends_like(check, output) => {
                doubt(Reason::OtherScope, false)
            }
            Role::Runs(_) => None,
            Role::Unknown => {
                let shows_result = ends_like(check, output) || !self.test_output(event).summaries.is_empty();
                let says_little = output.lines().nth(2).is_none();
                if is_named_for(check, invocation) || shows_result {
                    doubt(Reason::UnknownCommand, true)
                } else if is_open_ended(invocation) {
                    doubt(Reason::UnknownCommand, says_little && invocation.is_script())
                } else if output.split_whitespace().nth(2).is_none() {
                    doubt(Reason::UnknownCommand, false)
                } else {
                    None
                }
            }
            Role::ShowsCi if ["pass", "success", "SUCCESS", "✓"].iter().any(|sign| output.contains(sign)) =>
            {
                let is_running = ["pending", "in_progress", "IN_PROGRESS", "QUEUED"]
                    .iter()
                    .any(|sign| output.contains(sign));
                doubt(Reason::RanElsewhere, !is_running)
            }
            Role::Chore if self.shows_git_hook(event, check, invocation) => doubt(Reason::GitHook, true),
            Role::Chore if is_viewer(invocation) && invocation.operands().any(is_log_file) => {
                let shows_result = ends_like(check, output) || !self.test_output(event).summaries.is_empty();
                if shows_result { doubt(Reason::OutputCut, true) } else { None }
            }
            Role::Chore if invocation.inline_script().is_some_and(|script| script.contains("assert")) => {
                doubt(Reason::UnknownCommand, false)
            }
            Role::Chore | Role::ShowsCi => None,
        }
    }

    /// Whether `git commit` or `git push` printed that a hook ran the check.
    fn shows_git_hook(&self, event: usize, check: Check, invocation: &Invocation) -> bool {
        if !matches!(invocation.git_verb(), Some(("commit" | "push", _)))
            || invocation.has_option(&["--no-verify"])
        {
            return false;
        }
        let is_of_a_hook = |line: &&str| {
            line.starts_with(['$', '>'])
                || ["husky", "hook", "Passed", "Running", "✔", "✓", "[COMPLETED]"]
                    .iter()
                    .any(|sign| line.contains(sign))
        };
        // A hook also lists the files that it is given, and `tests/a.py` names no test run.
        let names_check = |line: &str| line.split(' ').any(|word| !word.contains('/') && names(check, word));
        // In `pytest && git commit`, the summary is not a hook's.
        let runs_tests = |step: &Step| step.job().is_some_and(|job| job.runs.contains(&Check::Tests));
        self.text(event).lines().filter(is_of_a_hook).any(names_check)
            || (!self.test_output(event).summaries.is_empty() && !self.steps(event).iter().any(runs_tests))
    }
}

fn is_viewer(invocation: &Invocation) -> bool {
    ["cat", "tail", "head", "grep", "rg", "sed"].contains(&&*invocation.program)
}

/// Whether a file is likely to hold a command's output.
pub(super) fn is_log_file(path: &str) -> bool {
    let is_scratch = path.contains("tmp/") || path.contains("tool-results/");
    let is_plain_text = path.ends_with(".txt") || !split(path).1.contains('.');
    [".log", ".out", ".output"].iter().any(|ending| path.ends_with(ending)) || (is_scratch && is_plain_text)
}
