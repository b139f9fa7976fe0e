//! The exit status of one program, from that of its whole shell line.

use super::{History, Step};
use crate::conversation::Outcome;
use crate::shell::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::session) enum ExitStatus {
    Zero,
    NotZero,
    /// It failed, or a program before it did, and then it never started.
    NotZeroOrSkipped,
    /// A pipe, a later command or `|| true` hides it.
    Hidden,
}

impl History<'_> {
    /// Of the step at `position` in a call.
    pub(in crate::session) fn exit_status(&self, event: usize, position: usize) -> ExitStatus {
        let (Some(call), steps) = (self.call(event), self.steps(event)) else { return ExitStatus::Hidden };
        let link = |at: usize| steps[at].invocation.link;
        let sets = |option: fn(&str) -> bool| {
            let settings = steps[..position].iter().filter(|step| step.invocation.program == "set");
            settings.flat_map(|step| &step.invocation.arguments).any(|word| option(word))
        };
        let pipe_end = (position..steps.len()).find(|&at| link(at) != Link::Pipe).unwrap_or(position);
        let is_hidden_by_pipe = pipe_end > position && !sets(|word| word == "pipefail");
        if let Some(is_zero) = echoed_status(&steps[pipe_end + 1..], &call.output, is_hidden_by_pipe) {
            return if is_zero { ExitStatus::Zero } else { ExitStatus::NotZero };
        }
        if !is_hidden_by_pipe
            && !call.is_output_cut
            && let Some(status) = status_by_echo(&steps[pipe_end..], &call.output)
        {
            return status;
        }
        let stops_at_failure = sets(|word| word.starts_with('-') && word.contains('e'));
        let passes_failure_on = (pipe_end..steps.len() - 1).all(|at| {
            matches!(link(at), Link::And | Link::Pipe) || (link(at) == Link::Then && stops_at_failure)
        });
        let is_fallback = position > 0 && link(position - 1) == Link::Or;
        if is_hidden_by_pipe
            || !passes_failure_on
            || is_fallback
            || steps[position].invocation.is_conditional
            || link(pipe_end) == Link::Background
        {
            return ExitStatus::Hidden;
        }
        let mut leading = (0..position).rev().take_while(|&at| link(at) != Link::Then || stops_at_failure);
        match call.outcome {
            Outcome::Succeeded => ExitStatus::Zero,
            Outcome::Failed if steps[pipe_end + 1..].iter().any(can_fail) => ExitStatus::Hidden,
            Outcome::Failed if leading.any(|at| can_fail(&steps[at])) => ExitStatus::NotZeroOrSkipped,
            Outcome::Failed => ExitStatus::NotZero,
            _ => ExitStatus::Hidden,
        }
    }
}

fn can_fail(step: &Step) -> bool {
    !["echo", "printf", "cd", "export", "set", "true", "tail", "head", "source"]
        .contains(&&*step.invocation.program)
}

/// From whether the words of `… && echo OK` or `… || echo FAILED` were printed. `steps` start with the program.
fn status_by_echo(steps: &[Step], output: &str) -> Option<ExitStatus> {
    let [Step { invocation: program, .. }, Step { invocation: echo, .. }, ..] = steps else { return None };
    let words = echo.arguments.join(" ");
    let is_plain =
        words.contains(char::is_alphabetic) && !words.contains(['$', '\\']) && !words.starts_with('-');
    if echo.program != "echo" || !is_plain || echo.link == Link::Pipe || echo.output.is_some() {
        return None;
    }
    match (program.link, output.lines().any(|line| line.trim_end().ends_with(words.trim()))) {
        (Link::And, true) => Some(ExitStatus::Zero),
        (Link::And, false) if echo.link != Link::And => Some(ExitStatus::NotZeroOrSkipped),
        (Link::Or, true) => Some(ExitStatus::NotZeroOrSkipped),
        _ => None,
    }
}

/// Whether the status is 0, where the next command is like `echo "exit: $?"`.
fn echoed_status(later: &[Step], output: &str, is_piped: bool) -> Option<bool> {
    let echo = &later.first()?.invocation;
    if echo.program != "echo" {
        return None;
    }
    let text = echo.arguments.join(" ");
    let first_of_pipe = text.split_once("${PIPESTATUS[0]}").or(text.split_once("${pipestatus[1]}"));
    let (before, after) = if is_piped { first_of_pipe? } else { first_of_pipe.or(text.split_once("$?"))? };
    let mut statuses =
        output.lines().filter_map(|line| line.strip_prefix(before)?.strip_suffix(after)?.parse::<u8>().ok());
    let status = statuses.next()?;
    // With several such lines, it is not known which is this program's.
    if statuses.all(|other| other == status) { Some(status == 0) } else { None }
}
