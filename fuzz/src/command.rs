//! The command on files in memory: what it shows a terminal, and what it reads of an agent's calls.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use groundcheck::Time;
use groundcheck::repro::Ending;
use groundcheck::wording::is_unprintable;
use groundcheck_cli::{Entry, Log, Status, Stream, System};

use crate::checkers::NOW;
use crate::parts;

const ROOT: &str = "/work";

pub(crate) fn terminal(data: &[u8]) {
    let memory = Memory::with(b"", &[("input", data)]);
    assert!(memory.command("check input --verbose --max-states 300") <= 3);
    let printed = memory.printed.take();
    assert!(!printed.contains(|shown| shown != '\n' && is_unprintable(shown)), "{printed:?}");
}

pub(crate) fn hook(data: &[u8]) {
    let [call, settings] = parts(data);
    assert_eq!(Memory::with(call, &[]).command("hook --root /work"), 0);
    let text = String::from_utf8_lossy(call);
    for tool in ["Bash", "apply_patch"] {
        let call = serde_json::json!({ "tool_name": tool, "tool_input": { "command": text }, "cwd": ROOT });
        assert_eq!(Memory::with(call.to_string().as_bytes(), &[]).command("hook"), 0);
    }
    let memory = Memory::with(b"", &[(".claude/settings.json", settings)]);
    if memory.command("hook install") == 0 {
        assert_eq!(memory.command("hook uninstall"), 0, "{}", memory.printed.take());
    }
}

struct Memory {
    files: RefCell<BTreeMap<PathBuf, Vec<u8>>>,
    stdin: Vec<u8>,
    printed: RefCell<String>,
}

impl Memory {
    fn with(stdin: &[u8], more: &[(&str, &[u8])]) -> Self {
        let always: [(&str, &[u8]); 3] = [
            (".git/config", b"[remote \"origin\"]\nurl = git@example.com:acme/shop.git\n"),
            ("src/pool.ts", include_bytes!("../../examples/claims/src/pool.ts")),
            ("notes.md", b"It is in `src/pool.ts:3`.\n\nMore.\n"),
        ];
        let files =
            always.iter().chain(more).map(|(path, content)| (Path::new(ROOT).join(path), content.to_vec()));
        Self { files: RefCell::new(files.collect()), stdin: stdin.to_vec(), printed: RefCell::default() }
    }

    fn command(&self, line: &str) -> u8 {
        groundcheck_cli::run(["groundcheck"].into_iter().chain(line.split(' ')).map(OsString::from), self)
    }
}

fn absolute(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from(ROOT), |mut so_far, part| {
        match part {
            Component::ParentDir => drop(so_far.pop()),
            Component::CurDir => {}
            other => so_far.push(other),
        }
        so_far
    })
}

impl System for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(
            self.files.borrow().get(&absolute(path)).ok_or(ErrorKind::NotFound)?.clone(),
        )))
    }

    fn stdin(&self) -> Box<dyn Read> {
        Box::new(Cursor::new(self.stdin.clone()))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| absolute(path))
    }

    fn kind(&self, path: &Path) -> io::Result<Entry> {
        let path = absolute(path);
        let files = self.files.borrow();
        let found = files.keys().find(|file| file.starts_with(&path)).ok_or(ErrorKind::NotFound)?;
        Ok(if *found == path { Entry::File } else { Entry::Folder })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        let folder = absolute(folder);
        let files = self.files.borrow();
        let mut names: Vec<_> =
            files.keys().filter_map(|file| file.strip_prefix(&folder).ok()?.iter().next()).collect();
        names.dedup();
        names.into_iter().map(|name| Ok((name.to_owned(), self.kind(&folder.join(name))?))).collect()
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.replace_file(&path.join(".keep"), b"")
    }

    fn replace_file(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        self.files.borrow_mut().insert(absolute(path), content.into());
        Ok(())
    }

    fn status(&self, _: &Path) -> io::Result<Status> {
        Err(ErrorKind::Unsupported.into())
    }

    fn remove(&self, path: &Path, _: Entry) -> io::Result<()> {
        self.files.borrow_mut().retain(|file, _| !file.starts_with(absolute(path)));
        Ok(())
    }

    fn pause(&self, _: Duration) {}

    fn open_for_appending(&self, _: &Path) -> io::Result<Box<dyn Log>> {
        Ok(Box::new(Cursor::new(Vec::new())))
    }

    fn run(&self, _: &[OsString], _: Duration) -> io::Result<(Ending, String)> {
        Err(ErrorKind::Unsupported.into())
    }

    fn git(&self, _: &Path, _: &[&str], _: &[u8]) -> io::Result<Vec<u8>> {
        Err(ErrorKind::Unsupported.into())
    }

    fn now(&self) -> io::Result<Time> {
        Ok(Time::parse(NOW).expect("it is a time"))
    }

    fn random(&self, bytes: &mut [u8]) -> io::Result<()> {
        bytes.fill(7);
        Ok(())
    }

    fn write(&self, _: Stream, text: &str) -> io::Result<()> {
        *self.printed.borrow_mut() += text;
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        false
    }

    fn variable(&self, _: &str) -> Option<OsString> {
        None
    }

    fn on_threads(&self, _: usize, work: &(dyn Fn(&dyn System) + Sync)) {
        work(self);
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}
