//! Runs SPIN, and the verifier `pan` that it writes. The tests of systems use this file too.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

/// If it is not, this says that the test is skipped. `npm test` installs it.
pub(crate) fn is_installed() -> bool {
    let is_installed = Command::new("spin").arg("-V").output().is_ok();
    if !is_installed {
        assert!(std::env::var("npm_execpath").is_err(), "SPIN should have been installed");
        eprintln!("skipped: SPIN is not installed");
    }
    is_installed
}

/// A folder for SPIN's files, whose names are always the same.
pub(crate) fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// The results of all seeds, from two threads that each have a folder.
pub(crate) fn for_each_seed<T: Send>(
    name: &str,
    seeds: Range<u64>,
    work: fn(u64, &Path) -> Vec<T>,
) -> Vec<T> {
    let half = |parity: u64| {
        let folder = folder(&format!("{name}-{parity}"));
        Vec::from_iter(seeds.clone().filter(|seed| seed % 2 == parity).flat_map(|seed| work(seed, &folder)))
    };
    std::thread::scope(|scope| {
        let threads = [0, 1].map(|parity| scope.spawn(move || half(parity)));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

pub(crate) fn run(folder: &Path, line: &str) -> String {
    let output = Command::new("sh").args(["-ec", line]).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line} in {}: {printed}", folder.display());
    printed
}

/// What the verifier prints.
pub(crate) fn verify(folder: &Path, flags: &str) -> String {
    let printed = run(folder, &format!("./pan -w12 {flags}"));
    assert!(printed.contains("errors: ") && !printed.contains("too small"), "{printed}");
    printed
}

pub(crate) fn finds_a_fault(folder: &Path, flags: &str) -> bool {
    !verify(folder, flags).contains("errors: 0")
}
