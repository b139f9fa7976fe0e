//! Divides a document into the passages that have arrows, each of which is one arrow list or a part of one.

use std::ops::Range;

use super::topic::{Topic, heading_level, of_words};
use crate::fsm::notation::arrows::{is_title, may_have_arrow, outline, visible_lines};
use crate::fsm::notation::words::place;

pub(super) struct Passage<'a> {
    /// From its first line with a state to its last.
    pub range: Range<usize>,
    /// The line that leads into it, or the title at the start of its first line.
    pub title: &'a str,
    /// The title stands on its first line, as in `Invoice: draft → sent → paid`.
    pub has_own_title: bool,
    /// How many headings are above it.
    pub section: usize,
    /// The last of those.
    pub heading: &'a str,
    /// The fenced block that it is in.
    pub block: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Passages<'a> {
    pub all: Vec<Passage<'a>>,
    /// The last passage may still go on.
    is_open: bool,
    /// The last line with words and no arrow since that passage, and the one before it.
    lead: Option<&'a str>,
    earlier_lead: Option<&'a str>,
    section: usize,
    heading: &'a str,
    block: Option<Range<usize>>,
}

impl<'a> Passages<'a> {
    /// Adds the passages of a stretch of prose, or of the inside of a fenced block.
    pub(super) fn add(&mut self, text: &'a str, stretch: Range<usize>, is_fenced: bool) {
        self.is_open = false;
        self.block = if is_fenced { Some(stretch.clone()) } else { None };
        for line in visible_lines(&text[stretch]).filter(|line| !line.trim().is_empty()) {
            let has_arrow = may_have_arrow(line);
            if !has_arrow && !is_fenced && heading_level(line).is_some() {
                self.section += 1;
                self.heading = line;
                self.is_open = false;
            }
            if has_arrow || (is_fenced && !line.contains(char::is_alphanumeric)) {
                self.add_line_with_arrow(text, line);
            } else {
                self.add_other_line(text, line, is_fenced);
            }
        }
        self.is_open = false;
    }

    fn add_line_with_arrow(&mut self, text: &'a str, line: &'a str) {
        let (outline, range) = (outline(line), place(text, line));
        let previous = if self.is_open { self.all.last_mut() } else { None };
        // The title of a single arrow is its event, unless the lines around it have the titles of machines.
        let has_own_title = !outline.title.is_empty()
            && (outline.arrows > 1
                || of_words(outline.title) > Topic::Other
                || previous.as_ref().is_some_and(|previous| previous.has_own_title));
        let is_under_title = self.lead.is_some_and(is_title) && !outline.continues;
        if let Some(previous) = previous
            && !has_own_title
            && !is_under_title
        {
            previous.range.end = range.end;
        } else {
            // An arrow at the start of a line goes on from the state on the line above.
            let (head, lead) =
                if outline.continues { (self.lead, self.earlier_lead) } else { (None, self.lead) };
            self.all.push(Passage {
                range: head.map_or(range.start, |head| place(text, head).start)..range.end,
                title: if has_own_title { outline.title } else { lead.unwrap_or_default() },
                has_own_title,
                section: self.section,
                heading: self.heading,
                block: self.block.clone(),
            });
        }
        (self.is_open, self.lead, self.earlier_lead) = (true, None, None);
    }

    fn add_other_line(&mut self, text: &'a str, line: &'a str, is_fenced: bool) {
        if is_fenced
            && self.is_open
            && !is_title(line)
            && let Some(previous) = self.all.last_mut()
        {
            // It may have the state at which a vertical arrow points.
            previous.range.end = place(text, line).end;
            return;
        }
        let is_inside_list = line.starts_with([' ', '\t', '|']) || (outline(line).is_item && !is_title(line));
        if !is_fenced && !is_inside_list && !is_title(line) {
            self.is_open = false;
        }
        // What is said under an item of a list is about that item.
        if !(self.is_open && !is_fenced && line.starts_with([' ', '\t'])) {
            self.earlier_lead = self.lead.replace(line);
        }
    }
}
