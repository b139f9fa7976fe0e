//! What stands around the machines of a document: the comments that declare things, and the headings.

use std::ops::Range;

use super::Survey;
use crate::fsm::details::Notation;
use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::versions::Headings;
use crate::fsm::notation::words::outside_comments;
use crate::util::sort::Sort;

/// How far above a line the start of the comment that it is in is looked for.
const MAX_COMMENT_BYTES: usize = 4000;
/// How each kind of comment opens and closes.
const COMMENTS: [(&str, &str); 6] =
    [("<!--", "-->"), ("%%", "\n"), ("//", "\n"), ("/*", "*/"), ("/**", "*/"), ("\n#", "\n")];

impl Survey {
    /// Gives each machine the comments that are nearest to it, and the label above it.
    pub(super) fn read_surroundings(&mut self, text: &str, blocks: &[(String, Range<usize>)]) {
        self.machines.order_by_key(|machine| machine.range.start);
        self.unread.order_by_key(|unread| unread.span.start);
        let (mut end, mut headings) = (0, Headings::default());
        for machine in &mut self.machines {
            machine.version = headings.version(
                text.get(end..machine.range.start).unwrap_or_default(),
                &text[machine.range.clone()],
            );
            end = machine.range.end;
        }
        let has_xstate = self.machines.iter().any(|machine| machine.notation == Notation::Xstate);
        // The machine that was last given a comment with `process`.
        let mut latest_process = None;
        for (at, _) in text.to_ascii_lowercase().match_indices("groundcheck") {
            let before = text[..at].trim_end();
            let block = blocks
                .get(blocks.partition_point(|(_, block)| block.end <= at))
                .map(|(_, block)| block)
                .filter(|block| block.contains(&at));
            let opened =
                COMMENTS.iter().find_map(|(opener, closer)| Some((before.strip_suffix(opener)?, *closer)));
            // A later line of a block comment. In Markdown, that would be an item of a list.
            let continued =
                before.strip_suffix('*').filter(|lead| lead.trim_end_matches([' ', '\t']).ends_with('\n'));
            let is_code = block.is_some() || (blocks.is_empty() && has_xstate);
            let (lead, closer) = match (opened, continued) {
                (Some(opened), _) => opened,
                (None, Some(lead)) if is_code => (lead, "\n"),
                _ if block.is_none() && is_later_line_of_comment(text, at) => (before, "-->"),
                _ => continue,
            };
            let comment = at..text[at..].find(closer).map_or(text.len(), |length| at + length);
            // Outside code, what is not Markdown's own comment could as well be a heading.
            if !is_code
                && closer != "-->"
                && !in_comment(text, &text[comment.clone()]).first().is_some_and(Declaration::is_known)
            {
                continue;
            }
            let next = self.machines.partition_point(|machine| machine.range.end <= at);
            // A diagram reads its own comments.
            let is_in_diagram = self.machines.get(next).is_some_and(|machine| {
                machine.range.contains(&at) && machine.notation != Notation::Arrows && before.ends_with("%%")
            });
            if is_in_diagram {
                continue;
            }
            let gap = |position: usize| {
                let range = &self.machines.get(position)?.range;
                let between = text
                    .get(if position < next { range.end..at } else { comment.end..range.start })
                    .unwrap_or_default();
                let is_beside = block.is_none_or(|block| block.contains(&range.start));
                if is_beside { Some(Gap::of(between)) } else { None }
            };
            let neighbours = next.saturating_sub(1)..=next;
            let mut nearest = neighbours.filter_map(|position| Some((gap(position)?, position))).min();
            let has_process =
                in_comment(text, &text[comment.clone()]).iter().any(|declaration| declaration.is("process"));
            // A machine is one process, so a second is that of the next one, as are the comments that follow it.
            let starts_next = next > 0
                && self.machines.get(next).is_some_and(|later| at < later.range.start)
                && (latest_process == Some(next)
                    || (has_process && !self.machines[next - 1].processes(text).is_empty()));
            if starts_next && let Some(gap) = gap(next) {
                nearest = Some((gap, next));
            }
            // After a backtick, the comment is only quoted.
            if lead.ends_with('`') && opened.is_some() {
                continue;
            }
            let declares = in_comment(text, &text[comment.clone()]).iter().any(Declaration::is_known);
            if let Some((gap, position)) = self.nearest_unread(text, &comment)
                && declares
                && nearest.is_none_or(|(to_machine, _)| gap < to_machine)
            {
                self.unread[position].rules_out_pass = true;
                self.comments_of_unread.push(comment);
            } else if let Some((_, position)) = nearest {
                self.machines[position].comments.push(comment);
                if has_process {
                    latest_process = Some(position);
                }
            }
        }
    }

    /// The nearest thing that is not read, with no heading between it and a comment.
    fn nearest_unread(&self, text: &str, comment: &Range<usize>) -> Option<(Gap, usize)> {
        let next = self.unread.partition_point(|unread| unread.span.range().end <= comment.start);
        let gaps = (next.saturating_sub(1)..=next).filter_map(|position| {
            let range = self.unread.get(position)?.span.range();
            let between = if position < next { range.end..comment.start } else { comment.end..range.start };
            Some((Gap::of(text.get(between).unwrap_or_default()), position))
        });
        gaps.filter(|(gap, _)| !gap.has_heading).min()
    }
}

/// What lies between a comment and a machine. The smaller it is, the surer the comment is about that machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    has_heading: bool,
    bytes: usize,
}

impl Gap {
    fn of(between: &str) -> Self {
        let bytes = outside_comments(between).map(|part| part.trim().len()).sum();
        Self { has_heading: between.contains("\n#"), bytes }
    }
}

/// Whether a place starts a line of a Markdown comment that opens with other words, and has no declaration so far.
fn is_later_line_of_comment(text: &str, at: usize) -> bool {
    let above = &text[text.floor_char_boundary(at.saturating_sub(MAX_COMMENT_BYTES))..at];
    above.trim_end_matches([' ', '\t']).ends_with('\n')
        && above
            .rsplit_once("<!--")
            .is_some_and(|(_, inside)| !inside.contains("-->") && !inside.contains("groundcheck:"))
}
