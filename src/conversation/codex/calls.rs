//! Ties each of Codex's calls to its output, and to the polls that follow it.

use std::collections::{HashMap, HashSet};

use super::output::{self, CommandResult};
use super::script_calls::Script;
use super::{arguments, call_id, embedded_json, output_blocks, patch, tools};
use crate::conversation::timeline::{CallId, Timeline};
use crate::conversation::{Action, Gap, Outcome, ToolCall};
use crate::source::Node;

/// A call, and where its result goes.
#[derive(Clone, Copy)]
pub(super) struct Started {
    pub call: CallId,
    /// The command that it polls, which gets its output.
    pub polled: Option<CallId>,
}

enum Awaited {
    Call(Started),
    /// The script at this position, or a wait for it.
    Script(usize),
}

#[derive(Default)]
pub(super) struct Calls {
    /// The working folder of the turn.
    pub folder: Option<String>,
    pub has_delegated: bool,
    /// The calls whose output has not come yet, by id.
    awaited: HashMap<String, Awaited>,
    /// Every call by its id, since the host's account of its end may come turns later.
    pub(super) by_id: HashMap<String, CallId>,
    /// The calls that are known only from that account so far, by id.
    pub(super) unclaimed: HashSet<String>,
    /// The calls that have their result from that account, which the model may have got only a part of.
    pub(super) ended: HashSet<CallId>,
    /// The commands that were left running, by the id of their process.
    pub(super) processes: HashMap<i64, CallId>,
    pub(super) scripts: Vec<Script>,
    /// The scripts that were left running, by the id of their cell.
    pub(super) cells: HashMap<String, usize>,
    /// The commands of scripts that the host has given no account of, by their line.
    pub(super) script_commands: HashMap<String, Vec<CallId>>,
    /// The last command of which a script printed only the output, and no status.
    pub(super) last_unsettled: Option<CallId>,
    /// The script that was last started or waited for.
    pub(super) current_script: Option<usize>,
}

impl Calls {
    pub(super) fn read_call(&mut self, timeline: &mut Timeline, item: &Node) {
        let id = call_id(item);
        let given = arguments(item);
        let parsed = embedded_json(given);
        let arguments = parsed.as_ref().or(item.get("action")).or(item.get("arguments"));
        let name = item.text_at("name").unwrap_or("local_shell");
        let cell = arguments.and_then(|arguments| arguments.text_at("cell_id"));
        let awaited = if self.unclaimed.remove(id) {
            Awaited::Call(Started { call: self.by_id[id], polled: None })
        } else if let Some(server) =
            item.text_at("namespace").filter(|namespace| namespace.starts_with("mcp"))
        {
            let name = format!("{}__{name}", server.trim_end_matches('_'));
            Awaited::Call(self.start(timeline, &name, given, arguments))
        } else if name == "exec" && parsed.is_none() {
            Awaited::Script(self.start_script(timeline, given))
        } else if let Some(&script) = cell.and_then(|cell| self.cells.get(cell)) {
            self.current_script = Some(script);
            Awaited::Script(script)
        } else {
            Awaited::Call(self.start(timeline, name, given, arguments))
        };
        if let Awaited::Call(started) = &awaited {
            self.by_id.insert(id.to_owned(), started.call);
        }
        self.awaited.insert(id.to_owned(), awaited);
    }

    pub(super) fn start(
        &mut self,
        timeline: &mut Timeline,
        name: &str,
        given: &str,
        arguments: Option<&Node>,
    ) -> Started {
        let mut call = tools::started(name, given, arguments, self.folder.as_deref());
        let mut polled = None;
        if name == "write_stdin"
            && let Some(arguments) = arguments
        {
            polled = self.polled_command(timeline, arguments);
            // Other keys could be a command for a shell that was left open.
            let only_polls = matches!(arguments.text_at("chars"), None | Some("" | "\u{3}"));
            if polled.is_some() && only_polls {
                call.action = Action::Passive;
            }
        }
        self.has_delegated |= matches!(call.action, Action::Subagent);
        Started { call: timeline.call(call), polled }
    }

    fn polled_command(&mut self, timeline: &mut Timeline, arguments: &Node) -> Option<CallId> {
        let id = arguments.get("session_id")?;
        let process = id.integer().or_else(|| id.text()?.parse().ok())?;
        if !self.processes.contains_key(&process) {
            // A script may print the id in words of its own.
            let command = self.last_unsettled.take()?;
            if timeline.get(command).output.contains(&process.to_string()) {
                self.processes.insert(process, command);
            }
        }
        self.processes.get(&process).copied()
    }

    pub(super) fn read_output(&mut self, timeline: &mut Timeline, item: &Node) {
        let blocks: Vec<&str> = output_blocks(item).collect();
        match self.awaited.remove(call_id(item)) {
            Some(Awaited::Script(script)) => self.read_script_output(timeline, script, &blocks),
            Some(Awaited::Call(started)) => {
                let result = if let [text] = blocks[..] {
                    output::read(text)
                } else {
                    output::read(&blocks.join("\n"))
                };
                self.settle(timeline, started, result);
            }
            // A script may send more after its result, and a call may be known from the host's account alone.
            None if self.by_id.contains_key(call_id(item)) => {}
            None => {
                timeline.gap(Gap::Damage);
                timeline.notice(blocks.join("\n"));
            }
        }
    }

    /// Gives a call the result that the model got.
    pub(super) fn settle(&mut self, timeline: &mut Timeline, started: Started, result: CommandResult) {
        let CommandResult { mut outcome, output, is_cut, process } = result;
        if let Some(command) = started.polled {
            self.add_poll(timeline, command, outcome, &output, is_cut);
        }
        let id = started.call;
        let call = timeline.get(id);
        match call.action {
            Action::Passive if started.polled.is_some() => {
                return timeline.set_outcome(id, Outcome::Succeeded);
            }
            Action::Edit { .. } if outcome == Outcome::Unknown && output.contains(patch::SUCCESS) => {
                outcome = Outcome::Succeeded;
            }
            Action::Passive | Action::Read { .. } | Action::Search { .. } if outcome == Outcome::Unknown => {
                outcome = Outcome::Succeeded;
            }
            _ => {}
        }
        if let Some(process) = process
            && started.polled.is_none()
        {
            self.processes.insert(process, id);
        }
        if self.ended.contains(&id) {
            let ended_as = call.outcome;
            if ended_as == Outcome::Unfinished && process.is_some() {
                // Some versions give an account of a command that still runs.
                self.ended.remove(&id);
            } else if !call.output.is_empty() {
                return;
            } else if ended_as != Outcome::Unknown && outcome != Outcome::Refused {
                outcome = ended_as;
            }
        }
        timeline.set_result(id, outcome, output);
        timeline.get(id).is_output_cut |= is_cut;
    }

    fn add_poll(
        &mut self,
        timeline: &mut Timeline,
        command: CallId,
        outcome: Outcome,
        output: &str,
        is_cut: bool,
    ) {
        if self.ended.contains(&command) {
            return;
        }
        let known = timeline.get(command).outcome;
        let has_ended = matches!(known, Outcome::Succeeded | Outcome::Failed);
        if output.starts_with("write_stdin failed") || (has_ended && outcome == Outcome::Unknown) {
            return;
        }
        // A poll that is refused or aborted leaves the command running.
        let is_stopped_poll = outcome == Outcome::Refused || output.contains("aborted by user");
        timeline.add_result(command, if is_stopped_poll { known } else { outcome }, output);
        timeline.get(command).is_output_cut |= is_cut;
    }

    /// Adds a call that only the host's account tells of.
    pub(super) fn add_unclaimed(&mut self, timeline: &mut Timeline, id: &str, call: ToolCall) -> CallId {
        let call = timeline.call(call);
        if !id.is_empty() {
            self.by_id.insert(id.to_owned(), call);
            self.unclaimed.insert(id.to_owned());
        }
        call
    }
}
