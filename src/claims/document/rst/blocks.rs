//! Titles, paragraphs, lists and literal blocks. Each reader takes the lines that are left, and tells where it ended.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag, TagEnd};

use super::Parser;
use crate::limits::MAX_NESTING;

/// The mark of a line such as `=====`.
fn adornment(text: &str) -> Option<u8> {
    let mark = *text.as_bytes().first()?;
    if mark.is_ascii_punctuation() && text.bytes().all(|byte| byte == mark) { Some(mark) } else { None }
}

/// The length of what opens an item: a bullet, a number, the name of a field, or the bar of a line block.
pub(super) fn marker_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix(':') {
        let name = rest.split_once(": ").map(|(name, _)| name).or(rest.strip_suffix(':'))?;
        return if name.is_empty() || name.contains(['`', ':']) { None } else { Some(name.len() + 2) };
    }
    let marker = text.split([' ', '\t']).next()?;
    let is_number = |number: &str| {
        matches!(number.as_bytes(), [b'#' | b'a'..=b'z'])
            || (number.len() < 4 && number.parse::<u16>().is_ok())
    };
    let is_enumerator = marker.trim_start_matches('(').strip_suffix(['.', ')']).is_some_and(is_number);
    if is_enumerator || matches!(marker, "-" | "*" | "+" | "•" | "|") { Some(marker.len()) } else { None }
}

impl Parser<'_> {
    pub(super) fn blocks(&mut self, lines: Range<usize>) {
        self.depth += 1;
        let mut at = self.skip_blank(lines.clone());
        while at < lines.end {
            let end = self.block(at..lines.end);
            at = self.skip_blank(end..lines.end);
        }
        self.depth -= 1;
    }

    fn block(&mut self, lines: Range<usize>) -> usize {
        let text = self.text(lines.start);
        if self.depth > MAX_NESTING {
            self.paragraph(lines)
        } else if text == ".." || text.starts_with(".. ") || text.starts_with("__ ") {
            self.explicit_markup(lines)
        } else if let Some(end) = self.title(&lines).or_else(|| self.table(&lines)) {
            end
        } else if text.len() >= 4 && adornment(text).is_some() {
            self.event(Event::Rule, self.span(&(lines.start..lines.start + 1)));
            lines.start + 1
        } else if text.starts_with(">>>") {
            let session = lines.start..self.next_blank(lines.clone());
            self.code_block("pycon", self.lines[lines.start].start, session.clone());
            session.end
        } else if marker_length(text).is_some() {
            self.list(lines)
        } else {
            self.paragraph(lines)
        }
    }

    fn title(&mut self, lines: &Range<usize>) -> Option<usize> {
        let overline = adornment(self.text(lines.start));
        let title = lines.start + usize::from(overline.is_some());
        if title + 1 >= lines.end || self.lines[title].is_blank() {
            return None;
        }
        let underline = self.text(title + 1);
        let mark = adornment(underline)?;
        let is_long_enough = underline.len() >= 4 || underline.len() >= self.text(title).chars().count();
        if !is_long_enough || overline.is_some_and(|overline| overline != mark) {
            return None;
        }
        // No mark has a level of its own. The first that a document uses is the highest.
        let style = (mark, overline.is_some());
        if !self.title_styles.contains(&style) {
            self.title_styles.push(style);
        }
        let position = self.title_styles.iter().position(|known| *known == style)?;
        let level = HeadingLevel::try_from(position + 1).unwrap_or(HeadingLevel::H6);
        let span = self.span(&(title..title + 1));
        let heading = Tag::Heading { level, id: None, classes: Vec::new(), attrs: Vec::new() };
        self.event(Event::Start(heading), span.clone());
        self.inline(span.clone());
        self.event(Event::End(TagEnd::Heading(level)), span);
        Some(title + 2)
    }

    /// The lines of each item of the list that `lines` start with. Their markers are dropped.
    pub(super) fn take_items(&mut self, lines: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let mut at = self.skip_blank(lines.clone());
        let Some(&super::Line { indent, .. }) = self.lines.get(at) else { return items };
        while at < lines.end
            && self.lines[at].indent == indent
            && let Some(length) = marker_length(self.text(at))
        {
            let end = self.indented(at + 1..lines.end, indent).end;
            self.drop_marker(at, length);
            // Under a field's name, the lines that follow need not line up with the first.
            if at + 1 < end && !self.lines[at + 1].is_blank() {
                self.lines[at].indent = self.lines[at].indent.min(self.lines[at + 1].indent);
            }
            items.push(at..end);
            at = self.skip_blank(end..lines.end);
        }
        items
    }

    fn list(&mut self, lines: Range<usize>) -> usize {
        let start = self.lines[lines.start].start;
        let items = self.take_items(lines.clone());
        let end = items.last().map_or(lines.start + 1, |last| last.end);
        self.event(Event::Start(Tag::List(None)), start..start);
        for item in items {
            let span = self.span(&item);
            self.event(Event::Start(Tag::Item), span.clone());
            self.blocks(item);
            self.event(Event::End(TagEnd::Item), span);
        }
        self.event(Event::End(TagEnd::List(false)), start..start);
        end
    }

    /// With the literal block that it may announce.
    fn paragraph(&mut self, lines: Range<usize>) -> usize {
        let indent = self.lines[lines.start].indent;
        let goes_on = |&line: &usize| !self.lines[line].is_blank() && self.lines[line].indent == indent;
        let end = lines.start + 1 + (lines.start + 1..lines.end).take_while(goes_on).count();
        let mut span = self.span(&(lines.start..end));
        let announces_literal = self.source[span.clone()].ends_with("::");
        if announces_literal {
            span.end -= 1;
        }
        if &self.source[span.clone()] != ":" {
            self.event(Event::Start(Tag::Paragraph), span.clone());
            self.inline(span.clone());
            // An item's text is ended by what is nested in it, and then leads into that.
            let next = self.skip_blank(end..lines.end);
            if self.depth == 1 || next == lines.end || marker_length(self.text(next)).is_none() {
                self.event(Event::End(TagEnd::Paragraph), span);
            }
        }
        if !announces_literal {
            return end;
        }
        let literal = self.indented(end..lines.end, indent);
        let first = self.skip_blank(literal.clone());
        if first < literal.end {
            self.code_block("", self.lines[first].start, first..literal.end);
        }
        literal.end
    }

    /// `start` is where its directive starts, or else its text.
    pub(super) fn code_block(&mut self, language: &str, start: usize, lines: Range<usize>) {
        if lines.is_empty() {
            return;
        }
        let span = start..self.lines[lines.end - 1].end;
        let filled = self.lines[lines.clone()].iter().filter(|line| !line.is_blank());
        let common_indent = filled.map(|line| line.start - line.margin).min().unwrap_or(0);
        let kind = CodeBlockKind::Fenced(language.to_owned().into());
        self.event(Event::Start(Tag::CodeBlock(kind)), span.clone());
        for position in lines {
            let line = self.lines[position];
            let text =
                self.source.floor_char_boundary(line.start.min(line.margin + common_indent))..line.next;
            self.event(Event::Text(self.source[text.clone()].into()), text);
        }
        self.event(Event::End(TagEnd::CodeBlock), span);
    }
}
