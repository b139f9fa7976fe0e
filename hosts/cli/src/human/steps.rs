//! A run as a table of steps.

use std::ops::Range;

use groundcheck::wording::{counted, printable};
use groundcheck::{Step, Vars};
use unicode_width::UnicodeWidthStr;

/// A longer run shows this many steps of its start and of its end.
const STEPS_AT_EACH_END: usize = 10;
/// With more variables than this, a row after the first shows only those that changed.
const FEW_VARIABLES: usize = 4;

/// `before` is the step that leads up to these.
pub(super) fn table(steps: &[Step], before: Option<&Step>, verbose: bool) -> Vec<String> {
    let variables = steps.first().map_or(0, |step| step.vars.0.len());
    let only_changes = variables > FEW_VARIABLES && !verbose;
    let hidden = hidden_steps(steps.len(), verbose);
    let last_heading = match variables {
        0 => "",
        _ if only_changes => "variables after (once, then as they change)",
        _ => "variables after",
    };
    let mut rows = vec![["step", "from", "event", "to", last_heading].map(str::to_owned)];
    for (index, step) in steps.iter().enumerate().filter(|(index, _)| !hidden.contains(index)) {
        let previous = if index == 0 {
            before
        } else if index == hidden.end {
            // The step before this one is not shown.
            None
        } else {
            Some(&steps[index - 1])
        };
        let vars = match previous {
            Some(previous) if only_changes => changes(&previous.vars, &step.vars),
            _ => step.vars.clone(),
        };
        rows.push(
            [&(index + 1).to_string(), &*step.from, &step.event, &step.to, &vars.to_string()].map(printable),
        );
    }
    let widths: [usize; 4] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 5]| {
        let [step, from, event, to] =
            std::array::from_fn(|column| " ".repeat(widths[column] - row[column].width()));
        format!("    {step}{}  {}{from}  {}{event}  {}{to}  {}", row[0], row[1], row[2], row[3], row[4])
            .trim_end()
            .to_owned()
    };
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    if !hidden.is_empty() {
        lines.insert(1 + hidden.start, gap(hidden.len(), widths[0]));
    }
    lines
}

/// The positions of the steps in the middle of a long run.
pub(super) fn hidden_steps(length: usize, verbose: bool) -> Range<usize> {
    let is_shortened = !verbose && length > 2 * STEPS_AT_EACH_END + 1;
    if is_shortened { STEPS_AT_EACH_END..length - STEPS_AT_EACH_END } else { 0..0 }
}

/// The line that stands for the hidden steps. `width` is that of the column of numbers.
pub(super) fn gap(hidden: usize, width: usize) -> String {
    format!("    {:>width$}  {} (`--verbose` shows them)", "…", counted(hidden as u64, "more step"))
}

fn changes(before: &Vars, after: &Vars) -> Vars {
    Vars(after.0.iter().filter(|(name, value)| before.get(name) != Some(*value)).cloned().collect())
}
