//! The flowcharts and Graphviz graphs that are machines. Most are pipelines, dependencies or architecture.

use std::ops::Range;

use super::diagrams::has_start_or_end;
use super::topic::{Topic, is_fence, is_other_topic, of_words};
use super::{Found, Survey, diagram_comments};
use crate::fsm::details::Notation;
use crate::fsm::notation::graph::{self, Likeness, dot};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{is_margin, lines};
use crate::source::ParseError;

/// How far above a graph its heading is looked for.
const HEADING_BYTES: usize = 1000;

/// The topic of a name such as `OrderFSM` or `order_states`.
fn topic_of_name(name: &str) -> Topic {
    let (mut spaced, mut follows_lower_case) = (String::new(), false);
    for character in name.chars() {
        if follows_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(character);
        follows_lower_case = character.is_lowercase();
    }
    of_words(&spaced)
}

/// Whether a file's own name says that it has a machine, as `fsm.dot` does.
pub(in crate::fsm::notation) fn is_named_as_machine(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    topic_of_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem)) >= Topic::Machine
}

/// The topic by what a graph says of itself: a declaration, its name, its title or a comment above it.
fn own_topic(text: &str, found: &Found) -> Topic {
    let source = &text[found.range.clone()];
    if !diagram_comments::declarations(text, source).is_empty() {
        return Topic::Declared;
    }
    let mut topic = Topic::Other;
    if found.notation == Notation::Graphviz {
        topic = topic_of_name(&dot::name(text, found.range.clone()));
    } else if has_start_or_end(source) {
        return Topic::Machine;
    }
    for line in lines(source).map(|line| line.trim_start_matches(is_margin)).take(5) {
        if let Some(title) =
            ["title:", "accTitle:", "%% ", "// ", "/* "].iter().find_map(|mark| line.strip_prefix(mark))
        {
            // A comment may be about a part of the graph, as `%% States` is.
            let is_title = line.starts_with(char::is_alphabetic) || title.split_whitespace().count() > 3;
            topic = topic.max(if is_title { of_words(title) } else { of_words(title).min(Topic::Hinted) });
        }
    }
    topic
}

/// Whether the heading above a place names a pipeline, an architecture or the like.
fn is_under_other_topic(text: &str, start: usize) -> bool {
    let above = &text[text.floor_char_boundary(start.saturating_sub(HEADING_BYTES))..start];
    above.lines().rfind(|line| line.starts_with('#')).is_some_and(is_other_topic)
}

/// Whether a text is at most the line of a fence.
fn is_only_fence(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || (is_fence(text) && !text.contains('\n'))
}

impl Survey {
    /// Adds a graph if it is a machine. `block` is the fence or the file that it is in, and `around` the topic of that.
    pub(super) fn graph(
        &mut self,
        text: &str,
        found: Found,
        (block, around): (Range<usize>, Topic),
        is_named: bool,
    ) {
        let mut topic = around.max(own_topic(text, &found));
        let mut is_machine = topic >= Topic::Machine;
        let is_alone = [&text[..block.start], &text[block.end..]].iter().all(|around| is_only_fence(around));
        let mut is_candidate = is_alone;
        if topic < Topic::Declared
            && let Ok((graph, label)) = graph::parse(text, &found)
        {
            topic = topic.max(of_words(&label));
            let likeness = Likeness::of(&graph);
            is_machine = match topic {
                Topic::Other => false,
                Topic::Hinted => likeness.is_plainly_machine(),
                _ => likeness.may_be_machine(),
            };
            is_candidate |= topic == Topic::Machine
                || (likeness.is_likely_machine() && !is_under_other_topic(text, block.start));
        }
        if is_machine {
            return self.machines.push(found);
        }
        let span = found.span(text);
        let mark = if found.notation == Notation::Graphviz { "//" } else { "%%" };
        let help = format!("If it is one, declare its start in it, as `{mark} groundcheck: init Idle`.");
        if topic == Topic::Machine {
            let message =
                "this graph seems to show components or steps, and is not read as a state machine".to_owned();
            self.add_unread(Unread { span, message, help: help.clone(), rules_out_pass: false });
        }
        self.other.get_or_insert_with(|| {
            ParseError::new(span, "nothing says that this graph is a state machine", help)
        });
        if is_named && is_candidate {
            self.unlabelled_graphs.push(found);
        }
    }

    /// Takes the graphs for machines, if the text was given as one and has no other.
    pub(super) fn fall_back_on_graphs(&mut self) {
        if self.machines.is_empty() {
            self.machines = std::mem::take(&mut self.unlabelled_graphs);
            let ranges = Vec::from_iter(self.machines.iter().map(|machine| machine.range.clone()));
            self.unread.retain(|unread| {
                let place = unread.span.start as usize;
                !ranges
                    .get(ranges.partition_point(|range| range.end <= place))
                    .is_some_and(|range| range.contains(&place))
            });
        }
    }
}
