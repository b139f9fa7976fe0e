//! A progress bar on standard error, for work that takes long enough to wonder about.

use std::time::Duration;

use groundcheck::Progress;
use groundcheck::wording::{counted, thousands};

use crate::output::is_capable_terminal;
use crate::system::{Stream, System};

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(250);
const REDRAWN_EVERY: Duration = Duration::from_millis(80);
const BAR_CELLS: u64 = 24;
const CLEAR_LINE: &str = "\r\x1b[K";

/// It is a courtesy, so a terminal that has gone away does not stop the check.
pub(crate) struct ProgressBar {
    next_draw: Duration,
    is_drawn: bool,
}

impl ProgressBar {
    pub(crate) fn new(system: &dyn System) -> Self {
        Self { next_draw: system.elapsed() + FIRST_DRAWN_AFTER, is_drawn: false }
    }

    pub(crate) fn show_search(&mut self, progress: Progress, system: &dyn System) {
        let Progress { phase, done, total, configurations, .. } = progress;
        self.show(
            || format!("{phase:<6} [{}] {}", cells(done, total), counted(configurations, "configuration")),
            system,
        );
    }

    pub(crate) fn show_files(&mut self, done: u64, total: u64, system: &dyn System) {
        self.show(
            || format!("check  [{}] {} of {}", cells(done, total), thousands(done), counted(total, "file")),
            system,
        );
    }

    fn show(&mut self, line: impl FnOnce() -> String, system: &dyn System) {
        if system.elapsed() < self.next_draw {
            return;
        }
        self.next_draw = system.elapsed() + REDRAWN_EVERY;
        if is_capable_terminal(system, Stream::Err) {
            let _ = system.write(Stream::Err, &format!("{CLEAR_LINE}{}", line()));
            self.is_drawn = true;
        }
    }

    /// To be called before anything else is written.
    pub(crate) fn clear(&mut self, system: &dyn System) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = system.write(Stream::Err, CLEAR_LINE);
        }
    }
}

fn cells(done: u64, total: u64) -> String {
    let filled = (done * BAR_CELLS).checked_div(total).unwrap_or(0).min(BAR_CELLS);
    "#".repeat(filled as usize) + &"-".repeat((BAR_CELLS - filled) as usize)
}
