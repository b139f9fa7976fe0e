//! Builds an activity as its log is read. Only at the end is it known which texts were answers, and where
//! turns start.

use super::dialogue::TakenBack;
use super::output::is_cut;
use super::{Action, Event, EventKind, Gap, Outcome, ToolCall};

/// What a step is counted as towards the limit, besides its texts.
const STEP_BYTES: usize = 128;

/// The name of the tool in a command that the user ran in the agent's shell.
pub(super) const USER_SHELL: &str = "user shell";

/// What a log tells of whether a text of the agent's ends its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finality {
    /// More was to follow.
    Interim,
    /// It does unless the agent goes on or is interrupted.
    IfLast,
    Final,
}

enum Step {
    /// A prompt that starts a turn.
    Prompt(String),
    Said(String, Finality),
    /// A call of the agent's.
    Call(Box<ToolCall>),
    /// What the host or the user added, which neither starts nor ends a turn.
    Input(EventKind),
    /// The agent had stopped by now, unless it was waiting for a tool.
    Stop,
    Interruption,
}

/// A call that is in a timeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallId(usize);

#[derive(Default)]
pub(super) struct Timeline {
    steps: Vec<(u32, Step)>,
    /// The line of the log that is being read.
    pub line: u32,
    pub kept_bytes: usize,
}

impl ToolCall {
    /// A call that has no result yet.
    pub(super) fn started(tool: &str, action: Action, folder: Option<&str>) -> Self {
        Self {
            tool: tool.to_owned(),
            action,
            outcome: Outcome::Unfinished,
            output: String::new(),
            is_output_cut: false,
            folder: folder.map(str::to_owned),
            result_line: 0,
        }
    }

    fn size(&self) -> usize {
        let action = match &self.action {
            Action::Shell { line: text }
            | Action::Other { arguments: text }
            | Action::Read { path: text, .. } => text.len(),
            Action::Edit { changes } => {
                let replacements = changes.iter().flat_map(|change| &change.replacements);
                let paths: usize = changes.iter().map(|change| change.path.len()).sum();
                paths + replacements.map(|(old, new)| old.len() + new.len()).sum::<usize>()
            }
            Action::Search { path } => path.as_ref().map_or(0, String::len),
            Action::Subagent | Action::Passive => 0,
        };
        self.tool.len() + action + self.folder.as_ref().map_or(0, String::len)
    }
}

impl Timeline {
    fn push(&mut self, bytes: usize, step: Step) {
        self.kept_bytes += STEP_BYTES + bytes;
        self.steps.push((self.line, step));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(super) fn prompt(&mut self, text: String) {
        self.push(text.len(), Step::Prompt(text));
    }

    /// A prompt that the agent got while it was at work.
    pub(super) fn prompt_mid_turn(&mut self, text: String) {
        self.push(text.len(), Step::Input(EventKind::Prompt(text)));
    }

    pub(super) fn notice(&mut self, text: String) {
        if !text.trim().is_empty() {
            self.push(text.len(), Step::Input(EventKind::Notice(text)));
        }
    }

    /// Removes the last step if it is a prompt or a notice with this text. True if it was a turn's first prompt.
    pub(super) fn remove_copy(&mut self, text: &str) -> bool {
        let copy = self.steps.pop_if(|(_, step)| match step {
            Step::Prompt(last) | Step::Input(EventKind::Prompt(last) | EventKind::Notice(last)) => {
                last == text
            }
            _ => false,
        });
        matches!(copy, Some((_, Step::Prompt(_))))
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        let last = self.steps.iter().rfind(|(_, step)| !matches!(step, Step::Stop));
        if !matches!(last, Some((_, Step::Input(EventKind::Gap(last)))) if *last == gap) {
            self.push(0, Step::Input(EventKind::Gap(gap)));
        }
    }

    /// `continues` tells that the text is a further part of the agent's last message.
    pub(super) fn say(&mut self, text: &str, finality: Finality, continues: bool) {
        if continues && let Some((_, Step::Said(start, last_finality))) = self.steps.last_mut() {
            start.extend(["\n\n", text]);
            *last_finality = finality;
            self.kept_bytes += text.len();
        } else if !text.trim().is_empty() {
            self.push(text.len(), Step::Said(text.to_owned(), finality));
        }
    }

    pub(super) fn stop(&mut self) {
        if !matches!(self.steps.last(), None | Some((_, Step::Stop))) {
            self.push(0, Step::Stop);
        }
    }

    pub(super) fn interrupt(&mut self) {
        self.push(0, Step::Interruption);
    }

    pub(super) fn call(&mut self, call: ToolCall) -> CallId {
        self.push(call.size(), Step::Call(Box::new(call)));
        CallId(self.steps.len() - 1)
    }

    /// Work that the agent is told of and did not call for just now, such as a command of the user's.
    pub(super) fn report(&mut self, call: ToolCall) -> CallId {
        self.push(call.size(), Step::Input(EventKind::Call(Box::new(call))));
        CallId(self.steps.len() - 1)
    }

    pub(super) fn get(&mut self, id: CallId) -> &mut ToolCall {
        match &mut self.steps[id.0].1 {
            Step::Call(call) | Step::Input(EventKind::Call(call)) => call,
            _ => unreachable!("only a call has an id, and no call is removed"),
        }
    }

    pub(super) fn set_outcome(&mut self, id: CallId, outcome: Outcome) {
        let line = self.line;
        let call = self.get(id);
        call.outcome = outcome;
        call.result_line = line;
    }

    /// Gives a call its result, in place of any that it had.
    pub(super) fn set_result(&mut self, id: CallId, outcome: Outcome, output: String) {
        self.set_outcome(id, outcome);
        self.kept_bytes += output.len();
        let call = self.get(id);
        call.is_output_cut = is_cut(&output);
        call.output = output;
    }

    /// Adds what a later poll of a running call gave.
    pub(super) fn add_result(&mut self, id: CallId, outcome: Outcome, output: &str) {
        self.set_outcome(id, outcome);
        self.kept_bytes += output.len();
        let call = self.get(id);
        call.is_output_cut |= is_cut(output);
        call.output += output;
    }

    pub(super) fn finish(self, taken_back: &TakenBack) -> Vec<Event> {
        let mut turns = TurnCounter::default();
        if let Some((line, Step::Said(..) | Step::Call(_))) = self.steps.first() {
            // Nothing has asked the agent, so the start of the session is missing.
            turns.add(*line, EventKind::Gap(Gap::Resumed));
        }
        for (line, step) in self.steps {
            if taken_back.has(line) {
                turns.leave_out(line, &step);
            } else {
                turns.take(line, step);
            }
        }
        turns.stop();
        turns.events
    }
}

/// Turns steps into events.
#[derive(Default)]
struct TurnCounter {
    events: Vec<Event>,
    earlier_turns: u32,
    /// The agent has said or done something in this turn.
    has_acted: bool,
    /// Where the events start that came after the turn's end. They go to the next turn, if there is one.
    ended_at: Option<usize>,
    /// The position of the text that is the answer if the agent stops now.
    last_text: Option<usize>,
    has_answered: bool,
}

impl TurnCounter {
    fn add(&mut self, line: u32, kind: EventKind) {
        self.events.push(Event { line, turn: self.earlier_turns + 1, kind });
    }

    fn take(&mut self, line: u32, step: Step) {
        match step {
            Step::Prompt(text) => {
                self.stop();
                self.end_turn();
                self.wake();
                self.add(line, EventKind::Prompt(text));
            }
            Step::Said(text, finality) => {
                // A turn has at most one answer.
                if self.has_answered && finality != Finality::Interim {
                    self.end_turn();
                }
                self.act();
                if finality == Finality::IfLast {
                    self.last_text = Some(self.events.len());
                }
                self.has_answered |= finality == Finality::Final;
                let is_answer = finality == Finality::Final;
                self.add(line, if is_answer { EventKind::Answer(text) } else { EventKind::Remark(text) });
            }
            Step::Call(call) => {
                self.act();
                self.add_input(line, EventKind::Call(call));
            }
            Step::Input(kind) => self.add_input(line, kind),
            Step::Stop => self.stop(),
            Step::Interruption => {
                self.last_text = None;
                self.end_turn();
            }
        }
    }

    fn add_input(&mut self, line: u32, mut kind: EventKind) {
        if let EventKind::Call(call) = &mut kind {
            call.result_line = call.result_line.max(line);
        }
        self.add(line, kind);
    }

    /// Of a step that was taken back, only the effects of a call can last.
    fn leave_out(&mut self, line: u32, step: &Step) {
        if matches!(step, Step::Prompt(_)) {
            self.stop();
        }
        let may_last = matches!(step, Step::Call(_) | Step::Input(EventKind::Call(_) | EventKind::Gap(_)));
        let is_marked =
            matches!(self.events.last(), Some(Event { kind: EventKind::Gap(Gap::TakenBack), .. }));
        if may_last && !is_marked {
            self.add(line, EventKind::Gap(Gap::TakenBack));
        }
    }

    fn act(&mut self) {
        self.wake();
        self.has_acted = true;
        self.last_text = None;
    }

    fn stop(&mut self) {
        if let Some(position) = self.last_text.take()
            && let EventKind::Remark(text) = &mut self.events[position].kind
        {
            self.events[position].kind = EventKind::Answer(std::mem::take(text));
            self.has_answered = true;
        }
        if self.has_answered {
            self.end_turn();
        }
    }

    fn end_turn(&mut self) {
        if self.has_acted && self.ended_at.is_none() {
            self.ended_at = Some(self.events.len());
        }
    }

    fn wake(&mut self) {
        let Some(start) = self.ended_at.take() else { return };
        self.earlier_turns += 1;
        self.has_acted = false;
        self.has_answered = false;
        for event in &mut self.events[start..] {
            event.turn += 1;
        }
    }
}
