//! A progress bar on standard error, for work that takes long enough to wonder about.

use std::time::Duration;

use groundcheck::wording::counted;
use groundcheck::{Job, Progress, Report};

use crate::output::is_capable_terminal;
use crate::system::{Stream, System};

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(250);
const REDRAWN_EVERY: Duration = Duration::from_millis(80);
const BAR_CELLS: u64 = 24;
const CLEAR_LINE: &str = "\r\x1b[K";

pub(crate) fn run_with_progress(job: Job<Report>, system: &dyn System) -> Report {
    if !is_capable_terminal(system, Stream::Err) {
        return job.finish(|_| {});
    }
    let mut next_draw = system.elapsed() + FIRST_DRAWN_AFTER;
    let mut is_drawn = false;
    // The bar is a courtesy, so a terminal that has gone away does not stop the check.
    let report = job.finish(|progress| {
        if system.elapsed() >= next_draw {
            let _ = system.write(Stream::Err, &format!("{CLEAR_LINE}{}", bar(progress)));
            (next_draw, is_drawn) = (system.elapsed() + REDRAWN_EVERY, true);
        }
    });
    if is_drawn {
        let _ = system.write(Stream::Err, CLEAR_LINE);
    }
    report
}

fn bar(progress: Progress) -> String {
    let filled = (progress.done * BAR_CELLS).checked_div(progress.total).unwrap_or(0).min(BAR_CELLS);
    let cells = "#".repeat(filled as usize) + &"-".repeat((BAR_CELLS - filled) as usize);
    format!("{:<6} [{cells}] {}", progress.phase, counted(progress.configurations, "configuration"))
}
