//! The declarations that belong to no machine. Each is a rule that its author believes to be checked.

use std::ops::Range;

use super::Survey;
use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, place};
use crate::util::sort::Sort;
use crate::util::suggest::is_slip_for;
use crate::util::wording::quoted;

const MARK: &str = "groundcheck";
/// What may stand before a declaration on its line: the marks of any kind of comment, list or quotation.
const LEADING_MARKS: &str = "<!-%/#'*>;[]:(){.\t \u{a0}—–";

impl Survey {
    /// `examples` are the blocks that only show how something is written.
    pub(super) fn note_stray_declarations(&mut self, text: &str, examples: &[Range<usize>]) {
        let parts =
            || self.machines.iter().flat_map(|machine| [machine].into_iter().chain(&machine.other_parts));
        let mut taken = Vec::from_iter(
            parts().flat_map(|part| part.all_declarations(text)).map(|taken| taken.span.start),
        );
        taken.order_by_key(|start| *start);
        // One inside a block that is not read is covered by the finding on that block.
        let mut unread = Vec::from_iter(
            self.unread.iter().filter(|unread| unread.rules_out_pass).map(|unread| unread.span.range()),
        );
        unread.extend(self.comments_of_unread.iter().chain(examples).cloned());
        unread.order_by_key(|range| range.start);
        for line in lines(text).filter(|line| line.contains(':')) {
            let Some((mark, rest)) = declaration_in(line) else { continue };
            let range = place(text, line);
            let is_taken = taken
                .get(taken.partition_point(|&start| (start as usize) < range.start))
                .is_some_and(|&start| (start as usize) < range.end);
            let at = place(text, mark).start;
            let is_covered = unread[..unread.partition_point(|other| other.start <= at)]
                .last()
                .is_some_and(|other| at < other.end);
            if is_taken || is_covered {
                continue;
            }
            let (message, help) = if mark.eq_ignore_ascii_case(MARK) {
                let help = "Put it in a comment right beside its machine, as `<!-- groundcheck: … -->`.";
                ("this declaration belongs to no machine that is read, so it is not checked".to_owned(), help)
            } else {
                (
                    format!("{} is not the mark of a declaration, so this is not checked", quoted(mark)),
                    "Did you mean `groundcheck:`?",
                )
            };
            let span = (at..place(text, rest).end).into();
            self.unread.push(Unread { span, message, help: help.to_owned(), rules_out_pass: true });
        }
    }
}

/// The mark, which may be misspelt, and the rest of a declaration that starts a line or a comment at its end.
fn declaration_in(line: &str) -> Option<(&str, &str)> {
    let comments = ["<!--", "%%", "//"].into_iter().filter_map(|opener| {
        let (before, comment) = line.split_once(opener)?;
        // After an odd number of backticks or quotation marks, the comment is only quoted.
        let is_quoted = ['`', '"'].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
        if is_quoted { None } else { Some(comment) }
    });
    [line].into_iter().chain(comments).find_map(|comment| {
        let (mark, rest) = comment.trim_start_matches(|mark| LEADING_MARKS.contains(mark)).split_once(':')?;
        let mark = mark.trim_end();
        if mark.len().abs_diff(MARK.len()) > 2
            || !is_slip_for(&mark.to_lowercase(), MARK) && !mark.eq_ignore_ascii_case(MARK)
        {
            return None;
        }
        let rest = rest.split("-->").next().unwrap_or(rest).trim_end();
        let spelt_rightly = format!("{MARK}:{rest}");
        if in_comment(&spelt_rightly, &spelt_rightly).iter().any(Declaration::is_known) {
            Some((mark, rest))
        } else {
            None
        }
    })
}
