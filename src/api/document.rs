//! A document's claims and its state machines, in one report.

use crate::claims::{self, EmbeddedMachine};
use crate::fsm;
use crate::report::Report;
use crate::source::Source;
use crate::workspace::{File, Workspace};

/// Checks a document in Markdown or plain text. `path` is where it is in the workspace; by default, its name.
pub fn check_document(source: &Source, files: Option<&Workspace>, path: Option<&str>) -> Report {
    claims::check(source, files, &|_| &File::Unread, path, machines)
}

/// As [`check_document`], for a host that can give an unread file at once. That saves checking again for each round
/// of `needs`.
#[doc(hidden)]
pub fn check_document_reading<'a>(
    source: &Source,
    files: &Workspace,
    path: Option<&str>,
    read: &dyn Fn(&str) -> &'a File,
) -> Report {
    claims::check(source, Some(files), read, path, machines)
}

fn machines(source: &Source, is_read: &dyn Fn(usize) -> bool) -> Vec<EmbeddedMachine> {
    let drawn = fsm::in_document(source, is_read).into_iter().map(|checked| {
        let fsm::Size { states, transitions, guards } = checked.size.unwrap_or_default();
        EmbeddedMachine {
            span: checked.span.range(),
            states,
            transitions,
            guards,
            is_superseded: checked.is_superseded,
            findings: checked.findings,
        }
    });
    drawn.collect()
}
