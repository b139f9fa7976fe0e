//! The files that a command runs: `./scripts/release.sh`, `python tools/gen.py`, `pytest tests/test_db.py`.

use std::rc::Rc;

use super::arguments::{Arguments, Word, is_name, part_of};
use super::session::Run;
use crate::claims::mention::{PathMention, Shape};
use crate::claims::statement::{Assertion, Origin, PathClaim, ScriptScope};
use crate::code::{extension, is_source};
use crate::workspace::path::is_absolute;
use crate::workspace::{join, normalized, split};

/// These run their first operand.
const INTERPRETERS: &[&str] = &[
    "bash", "sh", "zsh", "source", ".", "pwsh", "node", "tsx", "ts-node", "bun", "deno", "python", "python3",
    "ruby", "php", "perl", "cat",
];
/// These run each of their operands.
const TEST_RUNNERS: &[&str] = &["pytest", "vitest", "jest", "mocha", "playwright", "rspec", "phpunit"];
/// What follows these options is no file that is run.
const OPTIONS_WITH_VALUE: &[&str] = &[
    "-r", "--require", "--import", "--loader", "--env-file", "--config", "-k", "-m", "-t", "-g", "-o", "-p",
    "--ignore", "--deselect", "--exclude", "--cov", "--tsconfig", "--project", "-run", "-tags", "-ldflags",
];

/// `words` start with the program.
pub(super) fn run_by(words: &[Word]) -> Vec<Word> {
    let Some((program, rest)) = words.split_first() else { return Vec::new() };
    let name = split(&program.value).1;
    let arguments = Arguments::of(rest, OPTIONS_WITH_VALUE);
    let verb = arguments.operand(0);
    let operands = arguments.operands.iter().skip(usize::from(matches!(verb, "run" | "test" | "watch")));
    let without_test_name = |word: &&Word| part_of(word, word.value.split(':').next().unwrap_or_default());
    let mut files: Vec<Word> = operands.map(without_test_name).collect();
    if name == "go" && matches!(verb, "run" | "test" | "build" | "vet") {
        files.retain(|file| file.value.starts_with("./") || file.value.ends_with(".go"));
        files.truncate(if verb == "run" { 1 } else { usize::MAX });
        return files.iter().map(|file| part_of(file, file.value.trim_end_matches("/..."))).collect();
    }
    if TEST_RUNNERS.contains(&name) || (name == "bun" && verb == "test") {
        // A name with no folder only filters the tests.
        files.retain(|file| file.value.contains('/'));
    } else if INTERPRETERS.contains(&name) && !arguments.has(&["-c", "-e", "-p", "-m", "--eval"]) {
        files.truncate(1);
    } else if program.value.starts_with("./") || is_in_scripts_folder(&program.value) {
        return vec![program.clone()];
    } else {
        files.clear();
    }
    files.retain(|file| is_source(&file.value) || is_in_scripts_folder(&file.value));
    files
}

fn is_in_scripts_folder(path: &str) -> bool {
    let path = path.trim_start_matches("./");
    (path.starts_with("scripts/") || path.starts_with("script/"))
        && (is_source(path) || extension(path).is_empty())
}

pub(super) fn path_run(path: &Word, scope: &ScriptScope) -> Option<Run> {
    let stem = path.value.strip_suffix(extension(&path.value))?.trim_end_matches('.');
    if scope.origin == Origin::Elsewhere || is_absolute(&path.value) || !is_name(stem) {
        return None;
    }
    let mut written = PathMention::bare(&path.value, path.span.clone())?;
    if !is_source(&path.value) && !is_in_scripts_folder(&path.value) {
        // A program such as `./bin/server` may be built first, but a Go package such as `./cmd/server` is not.
        let is_package =
            ["./cmd/", "./internal/", "./pkg/"].iter().any(|start| path.value.starts_with(start));
        written.shape = if is_package { Shape::Possible } else { Shape::Doubtful };
    } else if !written.is_bare_name() && !is_in_scripts_folder(&path.value) {
        written.shape = Shape::Possible;
    }
    let claim = match scope.folders.last() {
        Some(folder) if scope.has_folder() && scope.origin == Origin::Project => {
            let path = normalized(&join(folder, &written.path));
            let mention =
                PathMention { path, shape: Shape::Possible, written: Vec::new(), ..written.clone() };
            let mention = if written.shape == Shape::Doubtful { written.clone() } else { mention };
            PathClaim {
                mention: Rc::new(mention),
                other_spellings: vec![written.clone()],
                ..PathClaim::of(written)
            }
        }
        _ => PathClaim::of(written),
    };
    Some(Run {
        assertion: Assertion::Path(claim),
        span: path.span.clone(),
        is_doubtful: scope.origin == Origin::Checkout,
    })
}
