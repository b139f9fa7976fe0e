//! The calls that a script of the `exec` tool makes. The model gets only what the script prints, so that is
//! shared out among them, unless the host has given its own account of each.

use std::collections::VecDeque;

use super::calls::{Calls, Started};
use super::output::{self, CommandResult};
use super::script;
use crate::conversation::output::is_cut;
use crate::conversation::timeline::{CallId, Timeline};
use crate::conversation::{Action, FileChange, Outcome, ToolCall};

#[derive(Default)]
pub(super) struct Script {
    /// If its calls cannot be told, one call stands for all of it.
    calls: Vec<Started>,
    /// Its patches, and its calls of servers, that the host has given no account of yet.
    patches: VecDeque<CallId>,
    server_calls: VecDeque<CallId>,
    /// What it has printed so far.
    blocks: Vec<String>,
    was_left_running: bool,
}

impl Calls {
    /// Adds the calls of a script, and gives the script's position.
    pub(super) fn start_script(&mut self, timeline: &mut Timeline, source: &str) -> usize {
        let mut script = Script::default();
        let calls = script::calls(source);
        if calls.as_ref().is_none_or(Vec::is_empty) {
            let action = if calls.is_some() {
                Action::Passive
            } else {
                Action::Other { arguments: source.to_owned() }
            };
            let call = timeline.call(ToolCall::started("exec", action, self.folder.as_deref()));
            script.calls.push(Started { call, polled: None });
        }
        let mut commands = Vec::new();
        for call in calls.into_iter().flatten() {
            let started = self.start(timeline, call.name, &call.given, call.arguments.as_ref());
            match &timeline.get(started.call).action {
                Action::Shell { line } => commands.push((line.clone(), started.call)),
                Action::Edit { .. } => script.patches.push_back(started.call),
                _ if call.name.starts_with("mcp__") => script.server_calls.push_back(started.call),
                _ => {}
            }
            script.calls.push(started);
        }
        // The first of a script's equal lines is to be taken first, from the end of the list.
        for (line, call) in commands.into_iter().rev() {
            self.script_commands.entry(line).or_default().push(call);
        }
        self.current_script = Some(self.scripts.len());
        self.scripts.push(script);
        self.scripts.len() - 1
    }

    /// The current script's next patch, if it is to one of these files.
    pub(super) fn patch_of_script(
        &mut self,
        timeline: &mut Timeline,
        reported: &[FileChange],
    ) -> Option<CallId> {
        let patches = &mut self.scripts[self.current_script?].patches;
        let Action::Edit { changes } = &timeline.get(*patches.front()?).action else { return None };
        let name = changes.first()?.path.rsplit(['/', '\\']).next()?;
        if reported.iter().any(|change| change.path.ends_with(name)) { patches.pop_front() } else { None }
    }

    /// The current script's call of a server, if it has only one that is still open.
    pub(super) fn server_call_of_script(&mut self) -> Option<CallId> {
        let calls = &mut self.scripts[self.current_script?].server_calls;
        if calls.len() == 1 { calls.pop_front() } else { None }
    }

    pub(super) fn read_script_output(&mut self, timeline: &mut Timeline, position: usize, blocks: &[&str]) {
        let first = blocks.first().copied().unwrap_or_default();
        let (header, printed) = match first.split_once("Output:\n") {
            Some(parts) if first.starts_with("Script ") => parts,
            _ => ("", first),
        };
        let script = &mut self.scripts[position];
        if !printed.is_empty() {
            script.blocks.push(printed.to_owned());
        }
        script.blocks.extend(blocks.iter().skip(1).map(|&block| block.to_owned()));
        if let Some(rest) = header.strip_prefix("Script running with cell ID ") {
            timeline.kept_bytes += blocks.iter().map(|block| block.len()).sum::<usize>();
            let cell = rest.split_whitespace().next().unwrap_or_default();
            self.cells.insert(cell.to_owned(), position);
            if !script.was_left_running {
                script.was_left_running = true;
                for started in script.calls.iter().filter(|started| !self.ended.contains(&started.call)) {
                    timeline.set_outcome(started.call, Outcome::Background);
                }
            }
            return;
        }
        let Script { calls, blocks, .. } = std::mem::take(script);
        let ending = if header.starts_with("Script completed") {
            Outcome::Succeeded
        } else if header.starts_with("Script failed") {
            Outcome::Failed
        } else if header.starts_with("Script terminated") {
            Outcome::Unfinished
        } else {
            output::read(printed).outcome
        };
        self.share_out(timeline, &calls, &blocks, ending);
    }

    /// `ending` is the outcome of the script itself. A command's failure does not fail it, but a patch's does.
    fn share_out(&mut self, timeline: &mut Timeline, calls: &[Started], blocks: &[String], ending: Outcome) {
        let mut printing = Vec::new();
        for &started in calls {
            let call = timeline.get(started.call);
            let is_silent = matches!(call.action, Action::Edit { .. }) || call.tool == "update_plan";
            if !is_silent {
                printing.push(started);
            } else if !self.ended.contains(&started.call) {
                let is_certain = calls.len() == 1 || ending != Outcome::Failed;
                let output = if calls.len() == 1 { blocks.join("\n") } else { String::new() };
                timeline.set_result(started.call, if is_certain { ending } else { Outcome::Unknown }, output);
            }
        }
        // The silent tools give an empty object.
        let blocks: Vec<&str> = blocks.iter().map(String::as_str).filter(|block| *block != "{}").collect();
        let results = results_in(&blocks, printing.len(), ending).unwrap_or_else(|| {
            if printing.iter().any(|started| !self.ended.contains(&started.call)) {
                timeline.notice(blocks.join("\n"));
            }
            printing.iter().map(|_| CommandResult { is_cut: true, ..CommandResult::unknown("") }).collect()
        });
        // A script that prints nothing of a command has not shown that the command printed nothing.
        let is_partial = blocks.is_empty() || blocks.iter().any(|block| is_cut(block));
        for (started, mut result) in printing.into_iter().zip(results) {
            if result.outcome == Outcome::Unknown {
                result.is_cut |= is_partial;
                if matches!(ending, Outcome::Unfinished | Outcome::Refused) {
                    result.outcome = ending;
                } else if matches!(timeline.get(started.call).action, Action::Shell { .. }) {
                    self.last_unsettled = Some(started.call);
                }
            }
            self.settle(timeline, started, result);
        }
    }
}

/// The results of so many calls, in order. None if it cannot be told what was printed of which.
fn results_in(blocks: &[&str], count: usize, ending: Outcome) -> Option<Vec<CommandResult>> {
    let found: Vec<Vec<CommandResult>> = blocks.iter().map(|block| output::printed_results(block)).collect();
    if found.iter().map(Vec::len).sum::<usize>() == count {
        let others = blocks.iter().zip(&found).filter(|(_, results)| results.is_empty());
        let others: Vec<&str> = others.map(|(block, _)| *block).collect();
        let mut results: Vec<CommandResult> = found.into_iter().flatten().collect();
        for result in results.iter_mut().filter(|result| result.output.is_empty()) {
            if count == 1 {
                result.output = others.join("\n");
            } else {
                result.is_cut |= !others.is_empty();
            }
        }
        Some(results)
    } else if count == 1 {
        Some(vec![CommandResult::unknown(&blocks.join("\n"))])
    } else if count == blocks.len() && ending == Outcome::Succeeded {
        let result = |(block, mut found): (&&str, Vec<CommandResult>)| {
            if found.len() == 1 { found.remove(0) } else { CommandResult::unknown(block) }
        };
        Some(blocks.iter().zip(found).map(result).collect())
    } else {
        None
    }
}
