//! Runs other programs: a command under a time limit, of which nothing is left running, and git.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use groundcheck::repro::Ending;

/// Of longer output, this much of the start and of the end is kept.
const KEPT_AT_EACH_END: usize = 2 << 20;
const POLL_EVERY: Duration = Duration::from_millis(5);
/// A process that left the group can hold the pipe open for ever.
const WAIT_FOR_OUTPUT: Duration = Duration::from_secs(1);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Printed {
    start: Vec<u8>,
    end: VecDeque<u8>,
}

pub(crate) fn run(words: &[OsString], limit: Duration) -> io::Result<(Ending, String)> {
    // In a group of its own the command does not get the terminal's Ctrl-C, so that is passed on.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| drop(ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))));

    let (pipe, writer) = io::pipe()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    drop(command); // It holds the pipe's writing end.

    let printed = Arc::new(Mutex::new(Printed::default()));
    let reader = thread::spawn({
        let printed = printed.clone();
        move || collect(pipe, &printed)
    });
    let mut status = Ok(None);
    wait_until(limit, || {
        status = child.try_wait();
        !matches!(status, Ok(None)) || IS_INTERRUPTED.load(Ordering::Relaxed)
    });
    kill_all(&mut child);
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        return Err(io::Error::other("it was interrupted, and no record was written"));
    }
    wait_until(WAIT_FOR_OUTPUT, || reader.is_finished());
    let Printed { mut start, end } =
        std::mem::take(&mut *printed.lock().unwrap_or_else(PoisonError::into_inner));
    start.extend(end);
    Ok((
        status?.map_or(Ending::TimedOut(limit.as_secs()), ending),
        String::from_utf8_lossy(&start).into_owned(),
    ))
}

fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < limit {
        thread::sleep(POLL_EVERY);
    }
}

fn collect(mut pipe: impl Read, printed: &Mutex<Printed>) {
    let mut buffer = [0; 1 << 16];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        let Printed { start, end } = &mut *printed.lock().unwrap_or_else(PoisonError::into_inner);
        let (first, rest) = buffer[..length].split_at(length.min(KEPT_AT_EACH_END - start.len()));
        start.extend(first);
        end.extend(rest);
        end.drain(..end.len().saturating_sub(KEPT_AT_EACH_END));
    }
}

/// Each of these fails only if there is nothing left to stop.
fn kill_all(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}

fn ending(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ending::Killed(signal);
    }
    Ending::Exited(status.code().unwrap_or(-1))
}

pub(crate) fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A partial clone would otherwise go to the network for what it lacks.
    command.args(arguments).current_dir(folder).env("GIT_NO_LAZY_FETCH", "1");
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // Beside the reading, since git answers before it has read all.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
    }
}
