//! The command on a pretended terminal, whose clock moves on each time it is read.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use groundcheck::Time;
use groundcheck::repro::Ending;
use groundcheck_cli::{Entry, Stream, System, run};

#[derive(Default)]
struct Pretend {
    is_terminal: bool,
    clock: Cell<Duration>,
    err: RefCell<String>,
}

impl System for Pretend {
    fn open(&self, _: &Path) -> io::Result<Box<dyn io::Read>> {
        Ok(Box::new(groundcheck::explain("SEARCH_INCOMPLETE").unwrap().example.as_bytes()))
    }

    fn stdin(&self) -> Box<dyn io::Read> {
        Box::new(io::empty())
    }

    fn status(&self, _: &Path) -> io::Result<groundcheck_cli::Status> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn remove(&self, _: &Path, _: Entry) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn pause(&self, _: Duration) {}

    fn git(&self, _: &Path, _: &[&str], _: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }

    fn kind(&self, _: &Path) -> io::Result<Entry> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn replace_file(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn open_for_appending(&self, _: &Path) -> io::Result<Box<dyn groundcheck_cli::Log>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn run(&self, _: &[OsString], _: Duration) -> io::Result<(Ending, String)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn now(&self) -> io::Result<Time> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn random(&self, _: &mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        *self.err.borrow_mut() += if stream == Stream::Err { text } else { "" };
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        self.is_terminal
    }

    fn variable(&self, _: &str) -> Option<OsString> {
        None
    }

    fn on_threads(&self, _: usize, work: &(dyn Fn(&dyn System) + Sync)) {
        work(self);
    }

    fn elapsed(&self) -> Duration {
        self.clock.replace(self.clock.get() + Duration::from_millis(100))
    }
}

fn progress_shown(is_terminal: bool, max_states: &str) -> String {
    let system = Pretend { is_terminal, ..Pretend::default() };
    assert_eq!(
        run(["groundcheck", "fsm", "check", "m", "--max-states", max_states].map(Into::into), &system),
        3
    );
    system.err.take()
}

#[test]
fn a_long_search_on_a_terminal_has_a_bar_that_is_then_cleared() {
    let shown = progress_shown(true, "1,000,000");
    assert!(
        shown.contains("search [######") && shown.contains(" configurations") && shown.ends_with("\r\x1b[K"),
        "{shown:?}"
    );
}

#[test]
fn a_run_over_several_files_counts_them_on_a_terminal() {
    let system = Pretend { is_terminal: true, ..Pretend::default() };
    let files = ["a.json", "b.json", "c.json", "d.json", "e.json", "f.json"];
    run(
        [&["groundcheck", "check", "--max-states", "10", "--now", "2026-01-01"], &files[..]]
            .concat()
            .into_iter()
            .map(Into::into),
        &system,
    );
    let shown = system.err.take();
    assert!(shown.contains("] 5 of 6 files") && shown.ends_with("\r\x1b[K"), "{shown:?}");
}

#[test]
fn a_short_search_or_a_pipe_has_none() {
    assert_eq!([progress_shown(true, "10"), progress_shown(false, "1000000")], ["", ""]);
}
