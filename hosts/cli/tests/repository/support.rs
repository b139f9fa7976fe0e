use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const CART: &str = "export const LIMIT = 3;\nexport function addItem(x) {\n  return x;\n}\n";
pub(crate) const FORKED_MACHINE: &str =
    "stateDiagram-v2\nstate f <<fork>>\n[*] --> f\nf --> A\nf --> B\nA --> [*]\nB --> [*]\n";

pub(crate) struct Repository(TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Repository {
    /// With these files and `src/cart.ts`, and no commit.
    pub(crate) fn uncommitted(files: &[(&str, &str)]) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init -q -b main");
        for (path, text) in [("src/cart.ts", CART)].iter().chain(files) {
            repository.write(path, text);
        }
        repository
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let repository = Self::uncommitted(files);
        repository.commit();
        repository
    }

    pub(crate) fn shallow_clone(&self) -> Self {
        let clone = Self(tempfile::tempdir().unwrap());
        clone.git(&format!("clone -q --depth 1 file://{} .", self.0.path().display()));
        clone
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Puts `addItem` at line 32.
    pub(crate) fn move_lines(&self) {
        self.write("src/cart.ts", "\n".repeat(30) + CART);
    }

    pub(crate) fn git(&self, arguments: &str) -> String {
        let identity = "-c user.name=t -c user.email=t@example.invalid";
        let ran = self.start("git", "", &format!("{identity} {arguments}"));
        assert_eq!(ran.status, 0, "git {arguments}: {}", ran.err);
        ran.out.trim().to_owned()
    }

    /// Gives the hash.
    pub(crate) fn commit(&self) -> String {
        self.git("add -A");
        self.git("commit -q -m change");
        self.git("rev-parse HEAD")
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.run_in("", arguments)
    }

    pub(crate) fn run_in(&self, folder: &str, arguments: &str) -> Ran {
        self.start(env!("CARGO_BIN_EXE_groundcheck"), folder, arguments)
    }

    fn start(&self, program: &str, folder: &str, arguments: &str) -> Ran {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.path(folder));
        let output =
            command.env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("CLICOLOR_FORCE").output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    /// The status of a check, and each finding as `FILE:LINE SEVERITY[CODE]`.
    pub(crate) fn findings(&self, flags: &str) -> (i32, Vec<String>) {
        let ran = self.run(&format!("check --format concise {flags}"));
        let finding = |line: &str| {
            let [file, line, _, label, ..] = Vec::from_iter(line.split(':'))[..] else { return None };
            line.parse::<u32>().ok().map(|line| format!("{file}:{line}{label}"))
        };
        (ran.status, ran.out.lines().filter_map(finding).collect())
    }

    /// The only report of a check.
    pub(crate) fn report(&self, flags: &str) -> Value {
        serde_json::from_str(&self.run(&format!("check --format json {flags}")).out).unwrap()
    }
}

pub(crate) fn failing(findings: &[&str]) -> (i32, Vec<String>) {
    (1, findings.iter().map(ToString::to_string).collect())
}

pub(crate) fn passing(findings: &[&str]) -> (i32, Vec<String>) {
    (0, failing(findings).1)
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// A document that cites so many lines past the end of a file, each of which is an error.
pub(crate) fn with_errors(count: usize) -> String {
    (0..count).map(|index| format!("See `src/cart.ts:{}`.\n\n", 1000 + index)).collect()
}
