//! What stands around the machines of a document: the comments that declare things, and the headings.

use std::ops::Range;

use super::Survey;
use crate::fsm::details::Notation;
use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::versions::Headings;
use crate::fsm::notation::words::outside_comments;
use crate::util::sort::Sort;

/// How each kind of comment opens and closes. A diagram reads its own.
const COMMENTS: [(&str, &str); 5] =
    [("<!--", "-->"), ("//", "\n"), ("/*", "*/"), ("/**", "*/"), ("\n#", "\n")];

impl Survey {
    /// Gives each machine the comments that are nearest to it, and the label above it.
    pub(super) fn read_surroundings(&mut self, text: &str, blocks: &[(String, Range<usize>)]) {
        self.machines.order_by_key(|machine| machine.range.start);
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
            let gap = |position: usize| {
                let range = &self.machines.get(position)?.range;
                let between = text
                    .get(if position < next { range.end..at } else { comment.end..range.start })
                    .unwrap_or_default();
                let is_beside = block.is_none_or(|block| block.contains(&range.start));
                is_beside.then(|| {
                    (
                        between.contains("\n#"),
                        outside_comments(between).map(|part| part.trim().len()).sum::<usize>(),
                    )
                })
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
            if let Some((_, position)) = nearest
                && !lead.ends_with('`')
            {
                self.machines[position].comments.push(comment);
                if has_process {
                    latest_process = Some(position);
                }
            }
        }
    }
}
