//! How a check ended. What the tool printed comes before the exit status, which a pipe or `|| true` hides.

use super::signs::{failure_line, has_success_line};
use super::status::ExitStatus;
use super::{History, Job, Role, Step};
use crate::conversation::Outcome;
use crate::runs::Summary;
use crate::session::Reason;
use crate::session::statement::Check;
use crate::shell::{Invocation, Link};

/// Only so many programs of one line are weighed.
const MAX_JOBS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::session) enum RunResult {
    Passed,
    /// With the tool's own account of it.
    Failed(String),
    /// Only the exit status tells of the failure, so the check may not even have started.
    Errored,
    /// The runner found no test. It has the runner's line.
    Empty(String),
    Unknown(Reason),
}

/// All that one tool call ran of one check.
pub(in crate::session) struct Run<'h> {
    pub event: usize,
    /// Empty if only the output shows that tests ran.
    pub steps: Vec<&'h Step>,
    pub result: RunResult,
    /// Empty for other checks than tests.
    pub summaries: &'h [Summary],
    /// The log may lack some of the summaries.
    pub is_output_partial: bool,
}

impl Step {
    pub(in crate::session) fn job(&self) -> Option<&Job> {
        match &self.role {
            Role::Runs(job) => Some(job),
            _ => None,
        }
    }
}

impl History<'_> {
    /// The run of the steps that `is_meant` picks, if the call has any.
    pub(in crate::session) fn run_of(
        &self,
        event: usize,
        check: Check,
        is_meant: &dyn Fn(&Step) -> bool,
    ) -> Option<Run<'_>> {
        let (call, all) = (self.call(event)?, self.steps(event));
        let positions = Vec::from_iter((0..all.len()).filter(|&at| is_meant(&all[at])).take(MAX_JOBS));
        let last = *positions.last()?;
        let statuses = Vec::from_iter(positions.iter().map(|&at| self.exit_status(event, at)));
        let is_diverted = |&at: &usize| loses_output(&all[at..], &call.output);
        let mut run = Run {
            event,
            steps: positions.iter().map(|&at| &all[at]).collect(),
            result: RunResult::Unknown(Reason::OutputCut),
            summaries: if check == Check::Tests {
                self.summaries(event, all[last].job().is_some_and(|job| job.is_script))
            } else {
                &[]
            },
            is_output_partial: call.is_output_cut || positions.iter().any(is_diverted),
        };
        run.result = self.result_of(&run, check, last, &statuses);
        Some(run)
    }

    /// `last` is the position of the run's last step in its line, and `statuses` are those of its steps.
    fn result_of(&self, run: &Run, check: Check, last: usize, statuses: &[ExitStatus]) -> RunResult {
        let (all, output) = (self.steps(run.event), self.text(run.event));
        if let Some(failed) = run.summaries.iter().rfind(|summary| summary.has_failed && !summary.is_empty) {
            return RunResult::Failed(failure_in(failed));
        }
        if let Some(empty) = found_no_test(run) {
            return RunResult::Empty(empty.line.trim_matches(['=', ' ']).to_owned());
        }
        match self.call(run.event).map(|call| call.outcome) {
            Some(Outcome::Background) => return RunResult::Unknown(Reason::Background),
            Some(Outcome::Unfinished) => return RunResult::Unknown(Reason::Unfinished),
            _ if all[last].invocation.link == Link::Background => {
                return RunResult::Unknown(Reason::Background);
            }
            _ => {}
        }
        let is_zero = statuses.iter().all(|status| *status == ExitStatus::Zero);
        // A script that runs several checks may have failed in another.
        let is_shared =
            run.jobs().any(|job| job.runs.iter().any(|own| *own != check) && job.named_check != Some(check));
        let has_exited_badly = statuses.contains(&ExitStatus::NotZero) && !is_shared;
        if !run.summaries.is_empty() {
            let may_hide_failures = run.summaries.iter().any(|summary| summary.is_partial)
                || (all.iter().any(|step| step.invocation.program == "head" && cuts(step, output))
                    && run.has_summary_for_each_package());
            let has_build_error = self.test_output(run.event).build_error.is_some();
            if !is_zero && (has_exited_badly || may_hide_failures || has_build_error) {
                return RunResult::Unknown(Reason::UnclearResult);
            }
            return RunResult::Passed;
        }
        if is_zero {
            return RunResult::Passed;
        }
        let has_other_jobs = all.iter().filter(|step| may_print_errors(step)).count() > run.steps.len();
        if let Some(line) = failure_line(check, output, is_shared || has_other_jobs) {
            RunResult::Failed(line.trim().to_owned())
        } else if has_exited_badly || (statuses.contains(&ExitStatus::NotZeroOrSkipped) && !is_shared) {
            RunResult::Errored
        } else if has_success_line(check, output) || is_silent(&all[last..], check, output) {
            RunResult::Passed
        } else if run.is_output_partial {
            RunResult::Unknown(Reason::OutputCut)
        } else {
            RunResult::Unknown(Reason::UnclearResult)
        }
    }

    /// Tests that a script, a git hook or an MCP tool ran, as the runner's summary in its output shows.
    pub(super) fn run_in_output(&self, event: usize) -> Option<Run<'_>> {
        let is_test_script = self.steps(event).iter().any(|step| matches!(step.role, Role::Unknown))
            && self.shell_line(event).contains("test");
        let summaries = self.summaries(event, is_test_script);
        let has_succeeded = self.call(event)?.outcome == Outcome::Succeeded;
        let unknown = self.steps(event).iter().rposition(|step| matches!(step.role, Role::Unknown));
        let has_exited_well =
            unknown.is_some_and(|position| self.exit_status(event, position) == ExitStatus::Zero);
        let result = match summaries.iter().rfind(|summary| summary.has_failed) {
            _ if summaries.iter().all(|summary| summary.is_empty) => return None,
            // A script that succeeds may have run a test that is meant to fail.
            Some(_) if has_exited_well => RunResult::Unknown(Reason::UnclearResult),
            Some(failed) => RunResult::Failed(failure_in(failed)),
            None if has_succeeded => RunResult::Passed,
            None => RunResult::Unknown(Reason::UnclearResult),
        };
        let is_output_partial =
            self.call(event)?.is_output_cut || self.shell_line(event).contains(['|', '>']);
        Some(Run { event, steps: Vec::new(), result, summaries, is_output_partial })
    }
}

impl Run<'_> {
    pub(in crate::session) fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.steps.iter().filter_map(|step| step.job())
    }

    /// Whether the runner prints many summaries and no total, so that a part of its output tells little.
    pub(in crate::session) fn has_summary_for_each_package(&self) -> bool {
        self.summaries.len() > 1
            || self.summaries.iter().any(|summary| matches!(summary.runner, "cargo test" | "go test"))
    }
}

/// Some runners give each number a line of its own, and the summary has only the first of those.
fn failure_in(summary: &Summary) -> String {
    let line = summary.line.trim_matches(['=', ' ']);
    match summary.tests {
        Some(tests) if tests.failed > 0 && !line.contains([',', ';', '|']) => {
            format!("{} failed, {} passed", tests.failed, tests.passed)
        }
        _ if line.to_lowercase().contains("fail") || line.contains("error") => line.to_owned(),
        _ => format!("an error, and {line}"),
    }
}

fn found_no_test<'h>(run: &Run<'h>) -> Option<&'h Summary> {
    let ran_none = |summary: &Summary| {
        summary.is_empty || summary.tests.is_some_and(|tests| tests.passed == 0 && tests.failed == 0)
    };
    // The last lines of `cargo test` are about the examples in the docs, of which there are often none.
    let may_have_others = run.is_output_partial && run.has_summary_for_each_package();
    if may_have_others || !run.summaries.iter().all(ran_none) { None } else { run.summaries.last() }
}

fn may_print_errors(step: &Step) -> bool {
    matches!(step.role, Role::Unknown) || step.job().is_some_and(|job| !job.runs.is_empty())
}

/// Whether a part of what the first step prints may be missing from the call's output.
fn loses_output(steps: &[Step], output: &str) -> bool {
    let length =
        steps.iter().position(|step| step.invocation.link != Link::Pipe).map_or(steps.len(), |last| last + 1);
    let pipeline = &steps[..length];
    pipeline.iter().any(|step| step.invocation.output.is_some())
        || pipeline[1..].iter().any(|filter| cuts(filter, output))
}

fn cuts(filter: &Step, output: &str) -> bool {
    let Invocation { program, arguments, .. } = &filter.invocation;
    match &**program {
        "cat" | "tee" => false,
        "head" | "tail" if !filter.invocation.has_option(&["-c"]) => {
            let limit = arguments.iter().find_map(|word| word.trim_start_matches(['-', 'n']).parse().ok());
            // A host trims the blank lines at both ends.
            output.lines().count() + 4 >= limit.unwrap_or(10)
        }
        _ => true,
    }
}

/// Compilers and linters print nothing when all is well. `steps` start with the check, and only `head` or `tail`,
/// which hide no error that comes alone, may follow.
fn is_silent(steps: &[Step], check: Check, output: &str) -> bool {
    let is_echo = |line: &str| line.trim().is_empty() || line.starts_with(['>', '$']);
    let is_unfiltered = steps[1..].iter().all(|step| ["head", "tail"].contains(&&*step.invocation.program));
    check != Check::Tests
        && is_unfiltered
        && steps[0].invocation.output.is_none()
        && output.lines().all(is_echo)
}
