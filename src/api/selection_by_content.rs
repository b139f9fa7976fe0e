//! Why a file in a folder is not checked, going by what it is. A folder asks for more proof than a file that is named:
//! any text can be checked as prose, but a list of words should not be.

use memchr::memmem;

use super::detect::detect;
use super::find_inputs::SkipReason;
use crate::limits::MAX_INPUT_BYTES;
use crate::report::Kind;
use crate::source::file_type::FileType;
use crate::source::plain_text::{is_named_as_data, reads_as_prose};
use crate::source::{Source, is_utf16};

/// Of a file that is too large to be checked, this much is enough to tell whether it should be.
const TELLING_BYTES: usize = 1 << 20;

/// The reason for a file that need not be read. `path` is from the project's root.
pub(super) fn reason_by_path(path: &str) -> Option<SkipReason> {
    match FileType::of(path) {
        FileType::Other => Some(SkipReason::OtherKind),
        FileType::UnreadFormat => Some(SkipReason::FormatNotRead),
        FileType::PlainText if is_named_as_data(path) => Some(SkipReason::NotADocument),
        _ => None,
    }
}

/// None if the file is to be checked.
pub(super) fn reason_by_content(path: &str, mut bytes: Vec<u8>) -> Option<SkipReason> {
    let file_type = FileType::of(path);
    if file_type == FileType::Script && !is_utf16(&bytes) && memmem::find(&bytes, b"Machine").is_none() {
        return Some(SkipReason::OtherKind);
    }
    if bytes.len() > MAX_INPUT_BYTES {
        bytes.truncate(TELLING_BYTES);
    }
    let source = Source::new(path, bytes);
    let text = source.readable();
    let if_unknown = match file_type {
        FileType::Script => return reason_for_code(path, text),
        FileType::PlainText if !reads_as_prose(path, text) => return Some(SkipReason::NotADocument),
        // Whichever kind it has, it is checked, so it need not be parsed here.
        FileType::Markdown | FileType::ReStructuredText if !may_be_data(text) => return None,
        FileType::Markdown | FileType::ReStructuredText | FileType::PlainText => SkipReason::NotADocument,
        FileType::Mermaid | FileType::Plantuml | FileType::Graphviz => SkipReason::OtherDiagram,
        _ => SkipReason::OtherKind,
    };
    match detect(&source) {
        Kind::Unknown => Some(if_unknown),
        Kind::Session => Some(SkipReason::SessionLog),
        _ => None,
    }
}

fn may_be_data(document: &str) -> bool {
    document.trim_start().starts_with(['{', '`']) || document.contains('\0')
}

#[cfg(feature = "fsm")]
fn reason_for_code(path: &str, code: &str) -> Option<SkipReason> {
    use crate::fsm::{Readability, Text};

    let uses_xstate =
        ["'xstate", "\"xstate", "@xstate/", "npm:xstate"].iter().any(|name| code.contains(name));
    let calls = |line: &str, name: &str| {
        line.match_indices(name).any(|(at, _)| {
            line[at + name.len()..].starts_with(['(', '<']) && !line[..at].ends_with("function ")
        })
    };
    let mut statements = code.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let makes_machine =
        statements.any(|line| calls(line, "createMachine") || (uses_xstate && calls(line, " Machine")));
    // A look at each line misses a call that follows a comment, or that has another name.
    let may_make_machine = code.contains("createMachine") || (uses_xstate && code.contains("Machine"));
    if !(makes_machine || (may_make_machine && Text::new(code).has_xstate())) {
        return Some(SkipReason::OtherKind);
    }
    if is_test_or_built(path, code) {
        return Some(SkipReason::MachineNotOwn);
    }
    let text = Text::new(code);
    match text.xstate_readability() {
        Some(Readability::Sound) if text.has_xstate() => None,
        // Other libraries have a `createMachine` too, with other keys and rules.
        _ if !uses_xstate => Some(SkipReason::OtherKind),
        // A machine that only changes its context has no states to check.
        Some(Readability::Sound) => Some(SkipReason::OtherKind),
        Some(Readability::Faulty) if text.has_xstate() => None,
        _ => Some(SkipReason::MachineNotReadable),
    }
}

/// Only their checker can read machines, so a build without it finds none.
#[cfg(not(feature = "fsm"))]
fn reason_for_code(_: &str, _: &str) -> Option<SkipReason> {
    Some(SkipReason::OtherKind)
}

/// A test's machines are often faulty on purpose, and those of a bundle cannot be mended there.
#[cfg(feature = "fsm")]
fn is_test_or_built(path: &str, code: &str) -> bool {
    const FOLDERS: &[&str] = &[
        "test", "tests", "spec", "fixtures", "testdata", "mocks", "dist", "vendor", "third_party",
        "node_modules",
    ];
    const NAME_PARTS: &[&str] = &["test", "spec", "test-d", "bench", "min", "bundle", "umd", "d"];
    const MINIFIED_LINE_BYTES: usize = 2000;
    let path = path.to_lowercase();
    let (folders, name) = crate::workspace::split(&path);
    folders.split('/').any(|folder| FOLDERS.contains(&folder.trim_matches('_')))
        || name.split('.').skip(1).any(|part| NAME_PARTS.contains(&part))
        || code.lines().any(|line| {
            line.starts_with("//# sourceMappingURL=")
                || (line.len() > MINIFIED_LINE_BYTES && line.contains("createMachine"))
        })
}
