//! The results of Claude Code's tools. `details` is always an entry's `toolUseResult`, which a subagent's log
//! may lack.

use std::ops::RangeInclusive;

use super::tools::STOPPING_TOOLS;
use super::work::Work;
use crate::conversation::injected::{element, starts_with_any, whole_text};
use crate::conversation::output::{leading_number, line_number, outcome_of_status};
use crate::conversation::timeline::CallId;
use crate::conversation::{Action, Outcome};
use crate::source::Node;

/// How many lines `Read` shows of a file unless it is asked for others.
const DEFAULT_READ_LINES: u32 = 2000;

/// How an error starts if the call never ran.
const REFUSALS: &[&str] = &[
    "The user doesn't want to",
    "User rejected",
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions",
    "This command requires approval",
    "This Bash command contains multiple operations",
    "PreToolUse:",
    "Hook PreToolUse",
    "Blocked",
    "Not started:",
    "[Tool call skipped",
];

/// How an error starts if the call was stopped on its way.
const INTERRUPTIONS: &[&str] = &[
    "[Request interrupted",
    "[Tool call ",
    "Interrupted by user",
    "Command timed out",
    "Command was aborted",
    "Command killed",
    "Sibling tool call errored",
    "Cancelled: parallel tool call",
];

/// What comes before the id of a job, in the result of a shell line that goes on in the background.
const JOB_LEADS: &[&str] =
    &["running in background with ID: ", "backgrounded by user with ID: ", "moved to the background (ID: "];

impl Work {
    pub(super) fn read_result(&mut self, id: CallId, node: &Node, result: &Node, details: Option<&Node>) {
        let text = whole_text(result.get("content"));
        let call = self.timeline.get(id);
        let is_shell = matches!(call.action, Action::Shell { .. });
        let is_skill = matches!(&*call.tool, "Skill" | "SlashCommand");
        let is_task_output = call.tool == "TaskOutput";
        if result.is_true("is_error") {
            if (is_skill || is_task_output) && text.starts_with("<tool_use_error>") {
                call.action = Action::Passive;
            }
            let (outcome, output) = failure(node, &text, is_shell);
            return self.timeline.set_result(id, outcome, output.to_owned());
        }
        if is_shell {
            return self.read_shell_result(id, text, details);
        }
        let mut outcome = Outcome::Succeeded;
        match &mut call.action {
            Action::Read { lines, .. } => {
                *lines = match details.and_then(|details| details.get("file")) {
                    Some(file) if file.get("numLines").is_some() => lines_of_file(file),
                    _ => numbered_lines(&text, lines.take()),
                };
            }
            Action::Other { .. } if is_task_output && element(&text, "task_type") == Some("local_agent") => {
                call.action = Action::Subagent;
            }
            Action::Subagent if is_skill && text.starts_with("Launching ") => call.action = Action::Passive,
            Action::Subagent if starts_with_any(&text, &["Async agent launched", "Spawned successfully"]) => {
                outcome = Outcome::Background;
            }
            _ => {}
        }
        self.timeline.set_result(id, outcome, text);
    }

    fn read_shell_result(&mut self, id: CallId, mut text: String, details: Option<&Node>) {
        let detail = |key| details?.text_at(key);
        let has_streams = detail("stdout").is_some();
        let job = if has_streams { detail("backgroundTaskId") } else { job_named_in(&text) };
        let mut is_cut = text.starts_with("<persisted-output>") || detail("persistedOutputPath").is_some();
        let outcome = if let Some(job) = job {
            self.jobs.insert(job.to_owned(), id);
            is_cut = true;
            Outcome::Background
        } else if details.is_some_and(|details| details.is_true("interrupted")) {
            Outcome::Unfinished
        } else if detail("returnCodeInterpretation").is_some() {
            // The status was not 0, and the host does not take it for an error, as when `grep` finds nothing.
            Outcome::Unknown
        } else {
            Outcome::Succeeded
        };
        if is_cut && has_streams {
            text = streams(details);
        } else if text.ends_with(" completed with no output)") && !text.contains('\n') {
            text.clear();
        }
        self.timeline.set_result(id, outcome, text);
        self.timeline.get(id).is_output_cut |= is_cut;
    }

    /// Adds to a job in the background what a later call has learned of it.
    pub(super) fn read_poll(&mut self, poll: CallId, job: CallId, details: Option<&Node>) {
        let known = self.timeline.get(job).outcome;
        let poll = self.timeline.get(poll);
        if STOPPING_TOOLS.contains(&&*poll.tool) {
            if known == Outcome::Background {
                self.timeline.set_outcome(job, Outcome::Unfinished);
            }
            return;
        }
        if let Action::Read { lines, .. } = &poll.action {
            let is_whole = lines.is_none();
            let text = without_line_numbers(&poll.output);
            return self.read_output_file(job, known, text, is_whole);
        }
        // It is kept once, as the output of the job.
        let text = std::mem::take(&mut poll.output);
        let is_incremental = poll.tool == "BashOutput";
        let head =
            text.split("<output>").next().and_then(|head| head.split("<stdout>").next()).unwrap_or(&text);
        let status = element(head, "exit_code").and_then(leading_number);
        let outcome = outcome_of_job(element(head, "status"), status).unwrap_or(known);
        if is_incremental {
            let parts = ["stdout", "stderr"].into_iter().filter_map(|name| element(&text, name));
            let output: String = parts.flat_map(|part| [part, "\n"]).collect();
            let call = self.timeline.get(job);
            if call.output.is_empty() {
                call.is_output_cut = false;
            }
            self.timeline.add_result(job, outcome, &output);
        } else if let Some(output) =
            details.and_then(|details| details.text_at("task.output")).or(element(&text, "output"))
        {
            self.timeline.set_result(job, outcome, output.to_owned());
        } else {
            self.timeline.set_outcome(job, outcome);
        }
    }

    fn read_output_file(&mut self, job: CallId, known: Outcome, text: String, is_whole: bool) {
        let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
        let status = last_line.strip_prefix("[exited with code ").and_then(leading_number);
        let outcome = status.map_or(known, outcome_of_status);
        if is_whole {
            self.timeline.set_result(job, outcome, text);
            // The job may print more, which no later entry need show.
            self.timeline.get(job).is_output_cut |= outcome == Outcome::Background;
        } else {
            self.timeline.add_result(job, outcome, &text);
        }
    }
}

/// How a job in the background ended, by the host's word for it and its exit status. None if it has not.
pub(super) fn outcome_of_job(word: Option<&str>, status: Option<i64>) -> Option<Outcome> {
    match word? {
        "completed" => Some(status.map_or(Outcome::Unknown, outcome_of_status)),
        "failed" => Some(status.map_or(Outcome::Failed, outcome_of_status)),
        "killed" | "stopped" => Some(Outcome::Unfinished),
        _ => None,
    }
}

/// The outcome and the output of a result that is marked as an error.
fn failure<'a>(node: &Node, text: &'a str, is_shell: bool) -> (Outcome, &'a str) {
    if let Some(status) = text.strip_prefix("Exit code ").and_then(leading_number) {
        let output = text.split_once('\n').map_or("", |(_, output)| output);
        let was_stopped = starts_with_any(output, INTERRUPTIONS) || status == 0;
        return (if was_stopped { Outcome::Unfinished } else { outcome_of_status(status) }, output);
    }
    let own_error = text.strip_prefix("<tool_use_error>");
    let message = own_error.unwrap_or(text);
    let outcome = if starts_with_any(message, INTERRUPTIONS) && !starts_with_any(message, REFUSALS) {
        Outcome::Unfinished
    } else if node.is_true("toolDenialAfterRun") {
        Outcome::Unknown
    } else if node.text_at("toolDenialKind").is_some()
        || starts_with_any(message, REFUSALS)
        || message.lines().next().is_some_and(|line| line.contains(" operation blocked by hook"))
        || (is_shell && own_error.is_some())
    {
        Outcome::Refused
    } else {
        Outcome::Failed
    };
    (outcome, text)
}

fn streams(details: Option<&Node>) -> String {
    let streams = ["stdout", "stderr"].into_iter().filter_map(|name| details?.text_at(name));
    streams.filter(|stream| !stream.is_empty()).collect::<Vec<_>>().join("\n")
}

fn job_named_in(text: &str) -> Option<&str> {
    let line = text.lines().rfind(|line| line.starts_with("Command "))?;
    let rest = JOB_LEADS.iter().find_map(|lead| Some(line.split_once(lead)?.1))?;
    rest.split(['.', ')', ' ']).next()
}

/// The lines that the host says it showed of a file. None for all of it.
pub(super) fn lines_of_file(file: &Node) -> Option<RangeInclusive<u32>> {
    let first = line_number(file.get("startLine")).unwrap_or(1).max(1);
    let count = line_number(file.get("numLines"))?;
    if first == 1 && line_number(file.get("totalLines")).is_none_or(|total| count >= total) {
        return None;
    }
    Some(first..=(first - 1).saturating_add(count))
}

/// A line of a file as `Read` shows it: its number, and its text.
fn numbered_line(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches(' ');
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest.strip_prefix(['→', '\t'])?))
}

/// The lines that the text of a result shows. If it has no numbers, they are those that were asked for.
fn numbered_lines(text: &str, asked: Option<RangeInclusive<u32>>) -> Option<RangeInclusive<u32>> {
    let first = text.lines().find_map(numbered_line);
    let Some(((first, _), (last, _))) = first.zip(text.lines().rev().find_map(numbered_line)) else {
        return asked;
    };
    let may_go_on = last >= asked.map_or(DEFAULT_READ_LINES, |asked| *asked.end());
    if first == 1 && !may_go_on { None } else { Some(first..=last) }
}

fn without_line_numbers(text: &str) -> String {
    text.lines().filter_map(numbered_line).flat_map(|(_, line)| [line, "\n"]).collect()
}
