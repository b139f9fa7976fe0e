//! What is said of a path, a line or a citation that is wrong.

use super::citation::RealLine;
use super::{CodeFile, Lines, Placement};
use crate::report::{Code, Finding, Severity};
use crate::util::wording::{counted, listed, quoted, quoted_path};

pub(crate) const PATH_NOT_FOUND: Code = Code {
    code: "PATH_NOT_FOUND",
    severity: Severity::Error,
    title: "A path names nothing",
    explanation: "It is not there from the root, from the document's folder, or as the end of a longer path. \
        `evidence.near` has paths that it may stand for. A file that is still to be made needs saying so.",
    example: "The pool is set up in `src/db/opne.ts`.",
};

pub(crate) const LINE_OUT_OF_RANGE: Code = Code {
    code: "LINE_OUT_OF_RANGE",
    severity: Severity::Error,
    title: "A file has no such line",
    explanation: "The line, or the end of the range, is past the end of the file. `evidence.actual` is how many lines it has. \
        If the range starts at the definition that is cited and ends at most 20 lines too late, this is a warning.",
    example: "See `src/db/open.ts:400`.",
};

pub(crate) const CITATION_MOVED: Code = Code {
    code: "CITATION_MOVED",
    severity: Severity::Error,
    title: "What is cited is on another line",
    explanation: "The symbol or the quoted code is in the file, but not within 2 lines of the cited place, and that place is \
        not inside the symbol's definition. `evidence.line` has the real line.",
    example: "`open()` (`src/db/open.ts:20`) takes a lock.",
};

pub(crate) const CITATION_NOT_FOUND: Code = Code {
    code: "CITATION_NOT_FOUND",
    severity: Severity::Error,
    title: "What is cited is nowhere in the file",
    explanation: "Quoted code is compared without white space, comments or line numbers, and `...` stands for any code. \
        Even so, the file does not have it.",
    example: "`src/db/open.ts:9` calls `pool.drain(true)`.",
};

pub(crate) const CODES: &[&Code] =
    &[&PATH_NOT_FOUND, &LINE_OUT_OF_RANGE, &CITATION_MOVED, &CITATION_NOT_FOUND];

pub(crate) fn path_not_found(path: &str, near: &[&str]) -> Finding {
    let help = match near {
        [] => "Correct the path.".to_owned(),
        _ => format!("Did you mean {}?", listed(near.iter().map(|path| quoted_path(path)), "or")),
    };
    Finding::new(&PATH_NOT_FOUND, format!("{} does not exist", quoted_path(path)), help)
        .with("path", path)
        .with("near", near)
}

impl Placement {
    /// Adds where `what` is to a finding about its line, if it is anywhere.
    pub(crate) fn with_real_line(&self, finding: Finding, what: &str) -> Finding {
        let Self::Moved(RealLine { line, .. }) = self else { return finding };
        Finding { help: format!("{what} is at line {line}."), ..finding }.with("line", *line)
    }
}

impl CodeFile<'_> {
    /// The finding for the first of the cited ranges that the file does not have.
    pub(crate) fn out_of_range(&self, cited: &[Lines]) -> Option<Finding> {
        let lines = cited.iter().find(|lines| !self.has_lines(**lines))?;
        let count = self.line_count();
        let verb = if lines.first == lines.last { "is" } else { "are" };
        let message = format!(
            "{lines} {verb} cited, but {} has {}",
            quoted_path(self.path),
            counted(count as u64, "line")
        );
        Some(
            Finding::new(&LINE_OUT_OF_RANGE, message, "Look the place up again.")
                .with("path", self.path)
                .with("actual", count),
        )
    }

    /// The finding for a symbol or a quote that is not at the cited lines.
    /// `what` is how a message calls the symbol or the quote, and `remedy` what to do if it is nowhere.
    pub(crate) fn misplaced(
        &self,
        what: &str,
        placement: Placement,
        cited: &[Lines],
        remedy: &str,
    ) -> Option<(&'static Code, Finding)> {
        let path = quoted_path(self.path);
        let lines = cited[0];
        let there = match self.cited_lines(lines).next().unwrap_or_default().trim() {
            "" => format!("Line {} is empty.", lines.first),
            text => format!("Line {} has {}.", lines.first, quoted(text)),
        };
        let (code, finding) = match placement {
            Placement::There => return None,
            Placement::Moved(RealLine { line, .. }) => {
                let message = format!("{what} is cited at {lines} of {path}, but is at line {line}");
                let help = format!("Cite {}. {there}", quoted_path(&format!("{}:{line}", self.path)));
                (&CITATION_MOVED, Finding::new(&CITATION_MOVED, message, help).with("line", line))
            }
            Placement::Nowhere(lacking) => {
                let mut message = format!("{what} is cited at {lines}, but is nowhere in {path}");
                // For a quote of one line, the message has named the lacking line already.
                if let Some(line) = lacking.map(|line| quoted(&line))
                    && line != what
                {
                    message += &format!(", which has no {line}");
                }
                (&CITATION_NOT_FOUND, Finding::new(&CITATION_NOT_FOUND, message, format!("{there} {remedy}")))
            }
        };
        Some((code, finding.with("path", self.path)))
    }
}
