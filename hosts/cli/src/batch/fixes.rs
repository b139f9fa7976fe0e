//! Writes fixed documents, or prints them as a patch.

use std::io;
use std::path::PathBuf;

use groundcheck::Kind;
use groundcheck::wording::{counted, is_unprintable, printable, quoted};
use similar::TextDiff;

use crate::Failure;
use crate::args::Batch;
use crate::input::{MOST_BYTES, name_of};
use crate::output::{Output, write_line};
use crate::system::{Stream, System};

pub(super) struct FixedFile {
    pub path: PathBuf,
    pub from_root: Option<String>,
    pub original: Vec<u8>,
    pub fixed: Vec<u8>,
    /// How many fixes it took.
    pub count: u64,
}

pub(super) fn finish(
    files: &[FixedFile],
    flags: &Batch,
    output: &mut Output,
    system: &dyn System,
) -> Result<(), Failure> {
    let (mut fixes, mut changed_files) = (0, 0);
    for file in files {
        if flags.diff {
            let Some(patch) = file.patch(system.is_terminal(Stream::Out)) else {
                let note = format!(
                    "{}, since a patch cannot hold its encoding or its name",
                    quoted(&name_of(&file.path))
                );
                output.summary.notes.push(("Left out", note));
                continue;
            };
            write_line(system, Stream::Out, patch.trim_end_matches('\n'))?;
        } else if let Err(error) = file.write(system) {
            // Its report was that of the fixed text, so the run must not pass.
            let message =
                format!("{} is not fixed: {}", quoted(&name_of(&file.path)), printable(&error.to_string()));
            let report =
                groundcheck::unreadable(Kind::Claims, &message, "Make it writable, and check again.");
            output.add(report, &file.path, &[], system)?;
            continue;
        }
        fixes += file.count;
        changed_files += 1;
    }
    let done = format!("{} in {}", counted(fixes, "finding"), counted(changed_files, "file"));
    if flags.diff {
        output.summary.notes.push(("Patch", format!("{done}; no file was changed")));
    } else if flags.fix && flags.staged && fixes > 0 {
        output.summary.has_unstaged_fixes = true;
        output.summary.notes.push(("Fixed", format!("{done}; stage the fixes with `git add`")));
    } else if flags.fix {
        output.summary.notes.push(("Fixed", done));
    }
    Ok(())
}

impl FixedFile {
    fn write(&self, system: &dyn System) -> io::Result<()> {
        // A link stays a link.
        let real = system.resolve(&self.path)?;
        let now = system.read_file(&real, MOST_BYTES)?;
        if now == self.original {
            system.replace_file(&real, &self.fixed)
        } else if now == self.fixed {
            Ok(())
        } else {
            Err(io::Error::other("it has changed since it was checked"))
        }
    }

    /// In a pipe it is exact, so that `git apply` takes it. A terminal must not act on what the document has.
    fn patch(&self, is_for_terminal: bool) -> Option<String> {
        let name = self.from_root.clone().unwrap_or_else(|| name_of(&self.path));
        if name.contains(is_unprintable) {
            return None;
        }
        let diff =
            TextDiff::from_lines(str::from_utf8(&self.original).ok()?, str::from_utf8(&self.fixed).ok()?);
        let patch = diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
        if !is_for_terminal {
            return Some(patch);
        }
        let is_unsafe = |character| is_unprintable(character) && character != '\n' && character != '\t';
        Some(patch.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}"))
    }
}
