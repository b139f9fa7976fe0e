//! The [`System`] of a native process.

use std::any::Any;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use groundcheck::Time;
use groundcheck::repro::Ending;
use groundcheck_cli::{Entry, Log, Status, Stream, System, folder_of};

/// As much as a main thread has on Linux, so that what is checked there can be checked on any thread.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Native {
    started: Instant,
}

impl Native {
    pub(crate) fn new() -> Self {
        Self { started: Instant::now() }
    }
}

fn entry(kind: fs::FileType) -> Entry {
    match kind {
        kind if kind.is_file() => Entry::File,
        kind if kind.is_dir() => Entry::Folder,
        kind if kind.is_symlink() => Entry::Link,
        _ => Entry::Other,
    }
}

/// How the name starts under which a file is written before it takes its place.
fn draft_prefix(path: &Path) -> String {
    format!(
        ".{}.tmp",
        path.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect::<String>()
    )
}

impl System for Native {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn read_file(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn stdin(&self) -> Box<dyn Read> {
        Box::new(io::stdin())
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn kind(&self, path: &Path) -> io::Result<Entry> {
        Ok(entry(path.symlink_metadata()?.file_type()))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let found = path.symlink_metadata()?;
        let age = found.modified()?.elapsed().unwrap_or_else(|ahead| ahead.duration());
        Ok(Status { entry: entry(found.file_type()), size: found.len(), age })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        folder
            .read_dir()?
            .map(|found| found.and_then(|found| Ok((found.file_name(), entry(found.file_type()?)))))
            .collect()
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn remove(&self, path: &Path, entry: Entry) -> io::Result<()> {
        if entry == Entry::Folder { fs::remove_dir(path) } else { fs::remove_file(path) }
    }

    fn replace_file(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        // Made by `File`, so that it has the usual permissions and not those of a private temporary file.
        let create = |path: &Path| File::create_new(path);
        let mut file =
            tempfile::Builder::new().prefix(&draft_prefix(path)).make_in(folder_of(path), create)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    }

    fn queue_for_replacing(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        // Not on the file, which is replaced. On Unix the folder can be locked, which leaves no file to ignore.
        let lock = if cfg!(unix) {
            File::open(folder_of(path))?
        } else {
            File::create(path.with_extension("lock"))?
        };
        lock.lock()?;
        // A draft that is there now was left by a process that was killed.
        for (name, _) in self
            .list(&folder_of(path))?
            .iter()
            .filter(|(name, _)| name.to_string_lossy().starts_with(&draft_prefix(path)))
        {
            fs::remove_file(path.with_file_name(name))?;
        }
        Ok(Box::new(lock))
    }

    fn open_for_appending(&self, path: &Path) -> io::Result<Box<dyn Log>> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        file.lock()?;
        Ok(Box::new(file))
    }

    fn has_file_locks(&self) -> bool {
        true
    }

    fn make_lock_marker(&self, path: &Path) -> io::Result<()> {
        File::create_new(path).map(drop)
    }

    fn run(&self, command: &[OsString], limit: Duration) -> io::Result<(Ending, String)> {
        crate::process::run(command, limit)
    }

    fn git(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        crate::process::git(folder, arguments, input)
    }

    fn now(&self) -> io::Result<Time> {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().ok();
        since_1970
            .and_then(|time| Time::from_unix_millis(time.as_millis() as u64))
            .ok_or_else(|| io::Error::other("the clock is not set"))
    }

    fn pause(&self, time: Duration) {
        thread::sleep(time);
    }

    fn random(&self, bytes: &mut [u8]) -> io::Result<()> {
        getrandom::fill(bytes).map_err(|error| io::Error::other(error.to_string()))
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        let output: &mut dyn Write = match stream {
            Stream::Out => &mut io::stdout().lock(),
            Stream::Err => &mut io::stderr().lock(),
        };
        output.write_all(text.as_bytes())?;
        output.flush()
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Out => io::stdout().is_terminal(),
            Stream::Err => io::stderr().is_terminal(),
        }
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name).filter(|value| !value.is_empty())
    }

    fn on_threads(&self, most: usize, work: &(dyn Fn(&dyn System) + Sync)) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            for _ in 1..most.min(cores) {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(self));
            }
            work(self);
        });
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_that_was_left_over_does_not_look_stale_once_it_is_held() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("t.lock");
        File::create(&marker).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let system = Native::new();
        let held = groundcheck_cli::lock::for_appending(&folder.path().join("t"), &system).unwrap();
        assert!(system.status(&marker).unwrap().age < Duration::from_secs(3600));
        drop(held);
        assert!(!marker.exists());
    }
}
