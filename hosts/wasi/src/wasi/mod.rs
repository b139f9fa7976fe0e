//! The command as a WASI 0.2 component, which sees only its preopened folders.

mod files;
mod mounts;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use files::{File, Stdin, stream_error};
use groundcheck::Time;
use groundcheck::repro::Ending;
use groundcheck_cli::{Entry, Log, Offsets, Positioned, Status, Stream, System};
use mounts::{Mounts, entry, error};
use wasip2::cli::{environment, exit, stderr, stdin, stdout, terminal_stderr, terminal_stdout};
use wasip2::clocks::{monotonic_clock, wall_clock};
use wasip2::filesystem::types::{DescriptorFlags, OpenFlags, PathFlags};

/// The most that one blocking write may have.
const PIECE_BYTES: usize = 4096;

struct Command;

wasip2::cli::command::export!(Command);

impl wasip2::exports::cli::run::Guest for Command {
    fn run() -> Result<(), ()> {
        let system = Wasi { mounts: Mounts::new(), started: monotonic_clock::now() };
        match groundcheck_cli::run(environment::get_arguments().into_iter().map(OsString::from), &system) {
            0 => {}
            status => exit::exit_with_code(status),
        }
        Ok(())
    }
}

struct Wasi {
    mounts: Mounts,
    started: u64,
}

fn cannot_start(what: &str) -> io::Error {
    io::Error::new(
        ErrorKind::Unsupported,
        format!("a WASI host cannot start {what}. Use the native command or `npx groundcheck` for this"),
    )
}

impl Wasi {
    fn create(&self, path: &Path, flags: OpenFlags) -> io::Result<File> {
        let (folder, name) = self.mounts.place(path)?;
        let opened = folder.open_at(
            PathFlags::SYMLINK_FOLLOW,
            &name,
            flags | OpenFlags::CREATE,
            DescriptorFlags::READ | DescriptorFlags::WRITE,
        );
        opened.map(File).map_err(error)
    }
}

impl System for Wasi {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        if self.resolved_kind(path)? == Entry::Folder {
            return Err(ErrorKind::IsADirectory.into());
        }
        Ok(Box::new(Positioned::new(File(self.mounts.open(path, OpenFlags::empty())?))))
    }

    fn stdin(&self) -> Box<dyn Read> {
        Box::new(Stdin(stdin::get_stdin()))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.mounts.resolve(path)
    }

    fn kind(&self, path: &Path) -> io::Result<Entry> {
        self.mounts.kind(path)
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let (folder, name) = self.mounts.place(path)?;
        let found = folder.stat_at(PathFlags::empty(), &name).map_err(error)?;
        let now = wall_clock::now();
        let age = found.data_modification_timestamp.unwrap_or(now).seconds.abs_diff(now.seconds);
        Ok(Status { entry: entry(found.type_), size: found.size, age: Duration::from_secs(age) })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        self.mounts.list(folder)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        let (folder, name) = self.mounts.place(path)?;
        folder.create_directory_at(&name).map_err(error)
    }

    fn remove(&self, path: &Path, entry: Entry) -> io::Result<()> {
        let (folder, name) = self.mounts.place(path)?;
        if entry == Entry::Folder { folder.remove_directory_at(&name) } else { folder.unlink_file_at(&name) }
            .map_err(error)
    }

    fn replace_file(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let draft = path.with_added_extension(format!("{:x}.tmp", wasip2::random::random::get_random_u64()));
        let ((folder, name), (_, draft_name)) = (self.mounts.place(path)?, self.mounts.place(&draft)?);
        let file = self.create(&draft, OpenFlags::EXCLUSIVE)?;
        let written = file.append(content).and_then(|()| {
            file.0.sync().and_then(|()| folder.rename_at(&draft_name, &folder, &name)).map_err(error)
        });
        written.inspect_err(|_| _ = folder.unlink_file_at(&draft_name))
    }

    fn open_for_appending(&self, path: &Path) -> io::Result<Box<dyn Log>> {
        Ok(Box::new(Positioned::new(self.create(path, OpenFlags::empty())?)))
    }

    fn run(&self, _: &[OsString], _: Duration) -> io::Result<(Ending, String)> {
        Err(cannot_start("a program"))
    }

    fn git(&self, _: &Path, _: &[&str], _: &[u8]) -> io::Result<Vec<u8>> {
        Err(cannot_start("git"))
    }

    fn now(&self) -> io::Result<Time> {
        let now = wall_clock::now();
        Time::from_unix_millis(Duration::new(now.seconds, now.nanoseconds).as_millis() as u64)
            .ok_or_else(|| io::Error::other("the clock is not set"))
    }

    fn pause(&self, time: Duration) {
        monotonic_clock::subscribe_duration(time.as_nanos() as u64).block();
    }

    fn random(&self, bytes: &mut [u8]) -> io::Result<()> {
        wasip2::random::random::get_random_bytes(bytes.len() as u64).as_slice().read_exact(bytes)
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        let output = if stream == Stream::Out { stdout::get_stdout() } else { stderr::get_stderr() };
        text.as_bytes()
            .chunks(PIECE_BYTES)
            .try_for_each(|piece| output.blocking_write_and_flush(piece))
            .map_err(stream_error)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        if stream == Stream::Out {
            terminal_stdout::get_terminal_stdout()
        } else {
            terminal_stderr::get_terminal_stderr()
        }
        .is_some()
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        environment::get_environment()
            .into_iter()
            .find(|(known, value)| known == name && !value.is_empty())
            .map(|(_, value)| value.into())
    }

    fn on_threads(&self, _: usize, work: &(dyn Fn(&dyn System) + Sync)) {
        work(self);
    }

    fn elapsed(&self) -> Duration {
        Duration::from_nanos(monotonic_clock::now() - self.started)
    }
}
