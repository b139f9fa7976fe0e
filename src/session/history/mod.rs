//! What each tool call of a log did: which checks it ran, how they ended, and which files it changed.
//!
//! An answer is usually settled by the last few calls, so a call is looked into only when a claim asks about it.

mod checks;
mod doubts;
mod happenings;
mod results;
mod scripts;
mod selection;
mod signs;
mod status;
mod tools;

use std::cell::{Cell, OnceCell};

pub(super) use checks::{Job, Role, checks_named_by};
pub(super) use doubts::Doubt;
pub(super) use happenings::{CodeEdit, Happening, IsMeant};
pub(super) use results::{Run, RunResult};
use scripts::Scripts;
pub(super) use status::ExitStatus;

use crate::conversation::{Action, Activity, EventKind, Outcome, Reads, ToolCall};
use crate::runs::{self, Summary, TestOutput};
use crate::shell::{Effect, Invocation, invocations};
use crate::workspace::ProjectFiles;

/// A claim may have to look through the whole log. So that time grows no faster than the log, all claims together may
/// do so only this often, beyond a fixed allowance. A unit of work is an event, or so many bytes that are searched.
const PASSES_OVER_THE_LOG: u64 = 300;
const FIXED_ALLOWANCE: u64 = 5_000_000;
const BYTES_PER_UNIT: usize = 256;

/// One program of a shell line.
pub(super) struct Step {
    pub invocation: Invocation,
    pub role: Role,
}

#[derive(Default)]
struct Known {
    steps: OnceCell<Vec<Step>>,
    test_output: OnceCell<TestOutput>,
    informal_summaries: OnceCell<Vec<Summary>>,
}

pub(super) struct History<'a> {
    pub activity: &'a Activity,
    scripts: Scripts<'a>,
    /// For each event.
    known: Vec<Known>,
    reads: OnceCell<Reads>,
    work_left: Cell<u64>,
}

impl<'a> History<'a> {
    pub(super) fn new(activity: &'a Activity, files: &'a ProjectFiles<'a>) -> Self {
        let units = |kind: &EventKind| 1 + (text_given(kind).len() / BYTES_PER_UNIT) as u64;
        let size: u64 = activity.events.iter().map(|event| units(&event.kind)).sum();
        Self {
            activity,
            scripts: Scripts::new(activity, files),
            known: activity.events.iter().map(|_| Known::default()).collect(),
            reads: OnceCell::new(),
            work_left: Cell::new(FIXED_ALLOWANCE + PASSES_OVER_THE_LOG * size),
        }
    }

    /// The positions of the events before `end`, latest first. They stop early once the work is used up.
    pub(super) fn before(&self, end: usize) -> impl Iterator<Item = usize> {
        (0..end).rev().take_while(|_| self.spend(1))
    }

    fn spend(&self, work: usize) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work as u64));
        !self.is_exhausted()
    }

    /// Whether a look through the log may have stopped early.
    pub(super) fn is_exhausted(&self) -> bool {
        self.work_left.get() == 0
    }

    pub(super) fn kind(&self, event: usize) -> &'a EventKind {
        &self.activity.events[event].kind
    }

    pub(super) fn call(&self, event: usize) -> Option<&'a ToolCall> {
        match self.kind(event) {
            EventKind::Call(call) => Some(call),
            _ => None,
        }
    }

    pub(super) fn folder_of(&self, call: &'a ToolCall) -> &'a str {
        call.folder.as_deref().or(self.activity.folder.as_deref()).unwrap_or_default()
    }

    /// The line of a shell call that was started. Empty for any other event.
    pub(super) fn shell_line(&self, event: usize) -> &'a str {
        match self.call(event) {
            Some(ToolCall { action: Action::Shell { line }, outcome, .. })
                if *outcome != Outcome::Refused =>
            {
                line
            }
            _ => "",
        }
    }

    pub(super) fn steps(&self, event: usize) -> &[Step] {
        let Some(call) = self.call(event) else { return &[] };
        let steps = self.known[event].steps.get_or_init(|| {
            let all = invocations(self.shell_line(event), self.folder_of(call));
            // With several programs, a first line that names no script could be any one's.
            let has_several = all.iter().filter(|one| one.effect() == Effect::Unknown).count() > 1;
            let output = if has_several { call.output.trim_start_matches("$ ") } else { &call.output };
            let step =
                |invocation| Step { role: checks::role_of(&invocation, &self.scripts, output), invocation };
            all.into_iter().map(step).collect()
        });
        self.spend(steps.len());
        steps
    }

    /// What an event put before the agent: a prompt, a notice, or a tool's output. The caller is taken to search it.
    pub(super) fn text(&self, event: usize) -> &'a str {
        let text = text_given(self.kind(event));
        self.spend(text.len() / BYTES_PER_UNIT);
        text
    }

    /// The same for a caller that rewrites it, which takes much longer than a search.
    pub(super) fn text_to_rewrite(&self, event: usize) -> &'a str {
        let text = text_given(self.kind(event));
        self.spend(text.len() / 8);
        text
    }

    /// The latest event before `end` whose text has these words.
    pub(super) fn find_text(&self, words: &str, end: usize) -> Option<usize> {
        let finder = memchr::memmem::Finder::new(words);
        self.before(end).find(|&event| finder.find(self.text(event).as_bytes()).is_some())
    }

    pub(super) fn test_output(&self, event: usize) -> &TestOutput {
        self.known[event].test_output.get_or_init(|| runs::read(text_given(self.kind(event))))
    }

    /// Those of a known runner, or else those that a project's own test script prints.
    fn summaries(&self, event: usize, is_test_script: bool) -> &[Summary] {
        let known = &self.test_output(event).summaries;
        if !known.is_empty() || !is_test_script {
            return known;
        }
        self.known[event].informal_summaries.get_or_init(|| runs::read_informal(text_given(self.kind(event))))
    }

    pub(super) fn reads(&self) -> &Reads {
        self.reads.get_or_init(|| Reads::of(self.activity))
    }
}

fn text_given(kind: &EventKind) -> &str {
    match kind {
        // The hook's own refusal quotes the false claims, which must not make them true the next time.
        EventKind::Prompt(text) | EventKind::Notice(text) if super::is_refusal(text) => "",
        EventKind::Prompt(text) | EventKind::Notice(text) => text,
        EventKind::Call(call) if call.outcome != Outcome::Refused => &call.output,
        _ => "",
    }
}

/// The hash in the last line like `[main 41d07e5] Retry twice`.
pub(super) fn hash_of_new_commit(output: &str) -> Option<&str> {
    output.lines().rev().find_map(|line| {
        let (inside, _) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
        let (_branch, hash) = inside.rsplit_once(' ')?;
        super::extract::is_hash(hash).then_some(hash)
    })
}
