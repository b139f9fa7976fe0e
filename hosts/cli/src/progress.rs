//! A progress bar on standard error, for work that takes long enough to wonder about.

use std::time::Duration;

use groundcheck::Progress;
use groundcheck::wording::counted;

use crate::output::is_capable_terminal;
use crate::system::{Stream, System};

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(250);
const REDRAWN_EVERY: Duration = Duration::from_millis(80);
const BAR_CELLS: u64 = 24;
const CLEAR_LINE: &str = "\r\x1b[K";

/// It is cleared when it is dropped. It is a courtesy, so a terminal that has gone away does not stop the check.
pub(crate) struct ProgressBar<'a> {
    system: &'a dyn System,
    next_draw: Duration,
    is_drawn: bool,
}

impl<'a> ProgressBar<'a> {
    pub(crate) fn new(system: &'a dyn System) -> Self {
        Self { system, next_draw: system.elapsed() + FIRST_DRAWN_AFTER, is_drawn: false }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        if self.system.elapsed() < self.next_draw {
            return;
        }
        self.next_draw = self.system.elapsed() + REDRAWN_EVERY;
        if is_capable_terminal(self.system, Stream::Err) {
            let _ = self.system.write(Stream::Err, &format!("{CLEAR_LINE}{}", bar(progress)));
            self.is_drawn = true;
        }
    }
}

impl Drop for ProgressBar<'_> {
    fn drop(&mut self) {
        if self.is_drawn {
            let _ = self.system.write(Stream::Err, CLEAR_LINE);
        }
    }
}

fn bar(progress: Progress) -> String {
    let filled = (progress.done * BAR_CELLS).checked_div(progress.total).unwrap_or(0).min(BAR_CELLS);
    let cells = "#".repeat(filled as usize) + &"-".repeat((BAR_CELLS - filled) as usize);
    format!("{:<6} [{cells}] {}", progress.phase, counted(progress.configurations, "configuration"))
}
