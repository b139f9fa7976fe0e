//! The command in Node. Its [`System`] is an object that `pkg/src/command/host.ts` makes.
#![cfg(target_arch = "wasm32")]

#[path = "../../js/src/allocator.rs"]
mod allocator;

use std::any::Any;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use groundcheck::Time;
use groundcheck::repro::Ending;
use groundcheck_cli::{Entry, Log, Offsets, Positioned, Stream, System};
use wasm_bindgen::prelude::*;

// A method fails by throwing a string: Node's error code, a space, and the cause.
#[wasm_bindgen]
extern "C" {
    /// The machine that the command runs on.
    pub type Host;
    #[wasm_bindgen(method, catch)]
    fn open(this: &Host, path: &str, mode: &str) -> Result<Handle, JsValue>;
    #[wasm_bindgen(method)]
    fn stdin(this: &Host) -> Handle;
    #[wasm_bindgen(method, catch)]
    fn resolve(this: &Host, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn kind(this: &Host, path: &str) -> Result<char, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Host, folder: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = makeFolder)]
    fn make_folder(this: &Host, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn replace(this: &Host, path: &str, content: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn attempt(this: &Host, words: Vec<String>, seconds: f64) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn git(this: &Host, folder: &str, words: Vec<String>, input: &[u8]) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method)]
    fn now(this: &Host) -> f64;
    #[wasm_bindgen(method)]
    fn random(this: &Host, bytes: &mut [u8]);
    #[wasm_bindgen(method, catch)]
    fn write(this: &Host, stream: u32, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = isTerminal)]
    fn is_terminal(this: &Host, stream: u32) -> bool;
    #[wasm_bindgen(method)]
    fn variable(this: &Host, name: &str) -> Option<String>;

    type Handle;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Handle, offset: f64, buffer: &mut [u8]) -> Result<u32, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn size(this: &Handle) -> Result<f64, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn append(this: &Handle, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Handle);
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
#[wasm_bindgen]
pub fn run(words: Vec<String>, host: Host) -> u8 {
    groundcheck_cli::run(words.into_iter().map(OsString::from), &Node { started: host.now(), host })
}

/// Arranges a report for reading.
#[wasm_bindgen]
pub fn outline(report: &str) -> Option<String> {
    Some(serde_json::json!(groundcheck::outline(&serde_json::from_str(report).ok()?)).to_string())
}

fn error(thrown: JsValue) -> io::Error {
    let text = thrown.as_string().unwrap_or_default();
    let (code, cause) = text.split_once(' ').unwrap_or(("", "Node gave no cause"));
    let kind = match code {
        "ENOENT" => ErrorKind::NotFound,
        "EEXIST" => ErrorKind::AlreadyExists,
        "EISDIR" => ErrorKind::IsADirectory,
        "ENOTDIR" => ErrorKind::NotADirectory,
        "EPIPE" => ErrorKind::BrokenPipe,
        _ => ErrorKind::Other,
    };
    io::Error::new(kind, cause)
}

fn entry(letter: char) -> Entry {
    match letter {
        'f' => Entry::File,
        'd' => Entry::Folder,
        'l' => Entry::Link,
        _ => Entry::Other,
    }
}

fn descriptor(stream: Stream) -> u32 {
    if stream == Stream::Out { 1 } else { 2 }
}

struct File(Handle);

impl Offsets for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(offset as f64, buffer).map(|length| length as usize).map_err(error)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size().map(|size| size as u64).map_err(error)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        self.0.append(bytes).map_err(error)
    }
}

impl Drop for File {
    fn drop(&self) {
        self.0.close();
    }
}

struct Node {
    host: Host,
    started: f64,
}

impl Node {
    fn file(&self, path: &Path, mode: &str) -> io::Result<Box<Positioned<File>>> {
        Ok(Positioned::new(File(self.host.open(&path.to_string_lossy(), mode).map_err(error)?)).into())
    }
}

impl System for Node {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(self.file(path, "read")?)
    }

    fn stdin(&self) -> Box<dyn Read> {
        Box::new(Positioned::new(File(self.host.stdin())))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.host.resolve(&path.to_string_lossy()).map(PathBuf::from).map_err(error)
    }

    fn kind(&self, path: &Path) -> io::Result<Entry> {
        self.host.kind(&path.to_string_lossy()).map(entry).map_err(error)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        let listing = self.host.list(&folder.to_string_lossy()).map_err(error)?;
        Ok(listing
            .split('/')
            .filter_map(|item| Some((item.get(1..)?.into(), entry(item.chars().next()?))))
            .collect())
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.host.make_folder(&path.to_string_lossy()).map_err(error)
    }

    fn replace_file(&self, path: &Path, content: &str) -> io::Result<()> {
        self.host.replace(&path.to_string_lossy(), content.as_bytes()).map_err(error)
    }

    fn lock_for_replacing(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        Ok(self.file(path, "lock")?)
    }

    fn lock_for_appending(&self, path: &Path) -> io::Result<Box<dyn Log>> {
        Ok(self.file(path, "append")?)
    }

    fn run(&self, command: &[OsString], limit: Duration) -> io::Result<(Ending, String)> {
        let words = command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let (how, number, printed): (String, i32, String) =
            serde_json::from_str(&self.host.attempt(words, limit.as_secs_f64()).map_err(error)?)?;
        match &*how {
            "exited" => Ok((Ending::Exited(number), printed)),
            "killed" => Ok((Ending::Killed(number), printed)),
            "late" => Ok((Ending::TimedOut(limit.as_secs()), printed)),
            _ => Err(io::Error::other(printed)),
        }
    }

    fn git(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        self.host
            .git(&folder.to_string_lossy(), arguments.iter().map(|&word| word.to_owned()).collect(), input)
            .map_err(error)
    }

    fn now(&self) -> io::Result<Time> {
        Time::from_unix_millis(self.host.now() as u64).ok_or_else(|| io::Error::other("the clock is not set"))
    }

    fn random(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.host.random(bytes);
        Ok(())
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        self.host.write(descriptor(stream), text.as_bytes()).map_err(error)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.host.is_terminal(descriptor(stream))
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        self.host.variable(name).filter(|value| !value.is_empty()).map(OsString::from)
    }

    fn elapsed(&self) -> Duration {
        Duration::from_millis((self.host.now() - self.started) as u64)
    }
}
