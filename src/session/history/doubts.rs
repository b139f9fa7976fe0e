//! Whether something that is not known to be a run of a check could have been one.

use super::{History, Role, Step};
use crate::conversation::{Action, EventKind, Gap, Outcome};
use crate::session::Reason;
use crate::session::statement::Check;
use crate::shell::Invocation;
use crate::workspace::path::split;

/// Only so much of the start and the end of an output is looked through for signs.
const SAMPLE_BYTES: usize = 2000;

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
        Check::Tests => &["test", "spec", "passed", "passing", "✓"],
        Check::Build => &["build", "built", "compil"],
        Check::Lint => &["lint", "clippy", "ruff", "biome", "rubocop", "flake8"],
        Check::Types => &["tsc", "typecheck", "type-check", "types", "mypy", "pyright"],
    }
}

pub(super) fn has_sign_of(check: Check, text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let end = &text[text.floor_char_boundary(text.len().saturating_sub(SAMPLE_BYTES))..];
    let sample = format!("{start}\n{end}").to_ascii_lowercase().replace("latest", "");
    signs_of(check).iter().any(|sign| sample.contains(sign))
}

/// Whether a tool's name, such as `mcp__github__get_issue`, says that it neither runs a program nor writes a file.
fn is_harmless_tool(name: &str) -> bool {
    const HARMLESS: &[&str] = &[
        "get", "list", "read", "search", "fetch", "view", "query", "find", "resolve", "comment", "issue",
        "pull", "browser", "screenshot", "navigate", "docs",
    ];
    const ACTIVE: &[&str] = &[
        "run", "exec", "test", "check", "build", "diagnos", "log", "status", "write", "edit", "replace",
        "merge",
    ];
    let name = name.rsplit("__").next().unwrap_or(name).to_ascii_lowercase();
    HARMLESS.iter().any(|word| name.contains(word)) && !ACTIVE.iter().any(|word| name.contains(word))
}

/// Whether a program is the project's own, and not one that is installed.
fn is_own_script(invocation: &Invocation) -> bool {
    const RUNNERS: &[&str] =
        &["npm", "pnpm", "yarn", "bun", "make", "just", "task", "mise", "turbo", "nx", "rake", "go", "cargo"];
    invocation.is_script() || RUNNERS.contains(&&*invocation.program)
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
        // Long texts are instructions and documents, which speak of tests in general.
        let says_so = text.len() < SAMPLE_BYTES && SIGNS.iter().any(|sign| text.contains(sign));
        says_so || !self.test_output(event).summaries.is_empty()
    }

    /// For a step that is not known to run the check.
    pub(super) fn doubt_about(&self, event: usize, check: Check, step: &Step) -> Option<Doubt> {
        let invocation = &step.invocation;
        let output = self.text(event);
        let doubt = |reason, has_sign| Some(Doubt { event, reason, has_sign });
        match &step.role {
            Role::Runs(job) if job.may_run.contains(&check) => {
                doubt(Reason::UnknownCommand, job.runs.is_empty())
            }
            Role::Runs(job) if job.is_unresolved && check != Check::Tests && has_sign_of(check, output) => {
                doubt(Reason::UnknownCommand, false)
            }
            Role::Runs(_) => None,
            Role::Unknown => {
                let words = format!(
                    "{} {}",
                    invocation.program,
                    Vec::from_iter(invocation.operands().take(3)).join(" ")
                );
                let is_named_so = has_sign_of(check, &words)
                    || ["check", "verify", "ci"].iter().any(|word| words.contains(word));
                let says_little = output.lines().nth(2).is_none();
                if is_named_so || has_sign_of(check, output) {
                    doubt(Reason::UnknownCommand, true)
                } else if is_own_script(invocation) || invocation.is_conditional || says_little {
                    doubt(Reason::UnknownCommand, says_little && is_own_script(invocation))
                } else {
                    None
                }
            }
            Role::ShowsCi => doubt(Reason::RanElsewhere, true),
            Role::Chore if has_sign_of(check, output_of_hooks(invocation, output)) => {
                doubt(Reason::GitHook, true)
            }
            Role::Chore if is_viewer(invocation) && invocation.operands().any(is_log_file) => {
                doubt(Reason::OutputCut, has_sign_of(check, output))
            }
            Role::Chore if invocation.inline_script().is_some_and(|script| script.contains("assert")) => {
                doubt(Reason::UnknownCommand, false)
            }
            Role::Chore => None,
        }
    }
}

/// What `git commit` or `git push` printed before its own lines.
fn output_of_hooks<'o>(invocation: &Invocation, output: &'o str) -> &'o str {
    if !matches!(invocation.git_verb(), Some(("commit" | "push", _)))
        || invocation.has_option(&["--no-verify"])
    {
        return "";
    }
    let is_gits_own = |line: &str| {
        super::hash_of_new_commit(line).is_some()
            || ["To ", "remote:", "On branch", "## "].iter().any(|start| line.starts_with(start))
    };
    let length: usize =
        output.split_inclusive('\n').take_while(|line| !is_gits_own(line)).map(str::len).sum();
    &output[..length]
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
