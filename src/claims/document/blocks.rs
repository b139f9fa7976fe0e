//! Markdown's events to sentences, tables and code blocks. Plain text reads as paragraphs.

use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::join::{join_fields, join_mentions, spelt_lines};
use super::spaced::{Exists, join_spaced_paths};
use super::table::Rows;
use super::tokens::{BREAK, sentences, split, token};
use super::{Document, Fence, Form, Label, LabelKind, Sentence, Token, html};
use crate::claims::mention::Mention;
use crate::claims::written::{Syntax, Written};
use crate::limits::MAX_NESTING;
use crate::source::markdown::front_matter;

#[derive(Default)]
struct BlockReader<'a> {
    source: &'a str,
    document: Document<'a>,
    /// The tokens of the paragraph, heading or cell that is being read.
    tokens: Vec<Token<'a>>,
    /// Text that is not yet split into tokens.
    run: Option<Range<usize>>,
    headings: Vec<(usize, Rc<Label>)>,
    /// For each open list, what leads into it.
    leads: Vec<Option<Rc<Label>>>,
    /// The sentences of the last block, unless something has come between.
    last_block: Range<usize>,
    /// The end of the last block, if that can lead into the next.
    lead: Option<Rc<Label>>,
    link: Option<(usize, String, Range<usize>)>,
    fence: Option<Fence>,
    rows: Option<Rows<'a>>,
    struck: usize,
    ignored_from: Option<usize>,
}

pub(in crate::claims) fn read<'a>(source: &'a str, exists: Exists) -> Document<'a> {
    // A rule, a paragraph and a rule look like front matter, but have no key.
    let is_yaml = |range: &Range<usize>| {
        source[range.clone()]
            .trim_start()
            .split([' ', '\n', '\r'])
            .next()
            .is_some_and(|key| key.ends_with([':', '#']))
    };
    let start = front_matter(source).filter(|(yaml, _)| is_yaml(yaml)).map_or(0, |(_, rest)| rest);
    let mut reader = BlockReader {
        source,
        document: Document { source, ..Document::default() },
        ..BlockReader::default()
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    for (event, range) in Parser::new_ext(&source[start..], options).into_offset_iter() {
        reader.take(event, range.start + start..range.end + start);
    }
    // A section that is never ended may be a slip, so its claims are at least listed as unchecked.
    if let Some(from) = reader.ignored_from {
        reader.document.ignored_lines.retain(|line| line.start < from);
        reader.document.ignored_lines.push(from..source.len());
    }
    for sentence in &mut reader.document.sentences {
        join_spaced_paths(sentence, source, exists);
        join_mentions(sentence);
    }
    join_fields(&mut reader.document.sentences);
    let address = |after: &'a str| {
        after.split(|end: char| end.is_whitespace() || ")>`\"#?".contains(end)).next()?.rsplit('/').next()
    };
    reader.document.addresses = source.split("://").skip(1).filter_map(address).collect();
    reader.document
}

impl<'a> BlockReader<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>) {
        match event {
            Event::Text(text) if self.fence.is_some() => self.fenced(&text, range),
            Event::Start(Tag::Strikethrough) => self.struck += 1,
            Event::End(TagEnd::Strikethrough) => self.struck -= 1,
            Event::Html(html) | Event::InlineHtml(html) if html.contains("groundcheck:") => {
                self.directive(&html, range)
            }
            Event::Text(_) | Event::Code(_) if self.struck > 0 => self.end_run(),
            Event::Text(_) => self.extend_run(range),
            // An unknown tag is a placeholder, such as the one in `skills/<name>/SKILL.md`.
            Event::InlineHtml(html) if !is_markup(&html) => self.extend_run(range),
            Event::Start(Tag::Emphasis | Tag::Strong) => self.extend_run(range.start..range.start),
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                self.run.iter_mut().for_each(|run| run.end = range.end)
            }
            Event::Code(code) => {
                self.end_run();
                self.tokens.push(token(Form::Code, code.into_string(), range));
            }
            Event::SoftBreak | Event::HardBreak => self.line_break(range),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                self.end_run();
                self.link = (link_type != LinkType::Email)
                    .then(|| (self.tokens.len(), dest_url.into_string(), range));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.end_link(),
            Event::Start(tag) => self.open(tag, range),
            Event::End(tag) => self.close(tag),
            Event::Rule => (self.last_block, self.lead) = (0..0, None),
            _ => self.end_run(),
        }
    }

    fn extend_run(&mut self, range: Range<usize>) {
        self.run.get_or_insert(range.clone()).end = range.end;
    }

    fn end_run(&mut self) {
        self.run.take().into_iter().for_each(|run| split(self.source, run, &mut self.tokens));
    }

    /// A line that starts with a label, such as "**File**:", is not the rest of the one above.
    fn line_break(&mut self, range: Range<usize>) {
        self.end_run();
        let next = self.source[range.end..].trim_start_matches([' ', '>', '\t']);
        let first = next.split([' ', '\n']).next().unwrap_or_default();
        let is_label = next.starts_with("**")
            && next[2..]
                .split_once("**")
                .is_some_and(|(label, rest)| label.ends_with(':') || rest.starts_with(':'));
        if is_label || (first.starts_with(char::is_uppercase) && first.ends_with(':')) {
            self.tokens.push(token(Form::Mark, BREAK, range));
        }
    }

    fn end_link(&mut self) {
        self.end_run();
        let Some((first, destination, span)) = self.link.take() else { return };
        let mut link = token(Form::Link, destination, span.clone());
        let (is_remote, text) =
            (link.text.contains(':') && !matches!(link.mention, Mention::Path(_)), &mut self.tokens[first..]);
        if is_remote {
            // The text speaks of what the link leads to, which is not in this workspace.
            text.iter_mut().for_each(|token| token.mention = Mention::None);
        }
        let Mention::Path(target) = &mut link.mention else { return };
        target.written = Vec::from_iter(destination_in(self.source, &span, &link.text));
        // To correct only the text of a link whose destination has lines of its own would correct nothing.
        let can_be_fixed = target.lines.is_empty() || !target.written.is_empty();
        if let [Token { mention: Mention::Path(named), .. }] = text {
            if can_be_fixed {
                target.written.append(&mut named.written);
            }
            if target.lines.is_empty() {
                target.lines = std::mem::take(&mut named.lines);
            }
            self.tokens.pop();
            return self.tokens.push(link);
        }
        if can_be_fixed && !target.lines.is_empty() {
            target.written.extend(lines_in_link_text(text));
        }
        self.tokens.extend([
            token(Form::Mark, "(", span.end..span.end),
            link,
            token(Form::Mark, ")", span.end..span.end),
        ]);
    }

    fn directive(&mut self, html: &str, range: Range<usize>) {
        self.end_run();
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        match html
            .split("groundcheck:")
            .nth(1)
            .and_then(|rest| rest.split("-->").next())
            .and_then(|rest| rest.split_whitespace().next())
        {
            Some("ignore-start") => _ = self.ignored_from.get_or_insert(range.start),
            Some("ignore-end") => {
                self.document.ignored_sections.extend(self.ignored_from.take().map(|from| from..range.end))
            }
            Some("ignore") => {
                let rest_of_line = |text: &str| text.find(['\n', '\r']).unwrap_or(text.len());
                let is_alone = !before[line_start..].contains(char::is_alphanumeric)
                    && (html.ends_with('\n') || after[..rest_of_line(after)].trim().is_empty());
                let next = if is_alone { after.trim_start() } else { after };
                self.document
                    .ignored_lines
                    .push(line_start..self.source.len() - next.len() + rest_of_line(next));
            }
            _ => {}
        }
    }

    fn fenced(&mut self, text: &str, range: Range<usize>) {
        let Some(fence) = &mut self.fence else { return };
        // Spaces that stand for a part of a tab are not in the source.
        let mut start = range.start;
        if range.is_empty() {
            return;
        }
        for line in text.split_inclusive('\n') {
            if fence.text.is_empty() || fence.text.ends_with('\n') {
                fence.line_starts.push(start);
            }
            fence.text += line;
            start += line.len();
        }
    }

    fn labels(&self) -> Rc<[Rc<Label>]> {
        let leads = self
            .leads
            .iter()
            .take(MAX_NESTING)
            .flatten()
            .chain(self.lead.as_ref().filter(|_| self.rows.is_some() || self.fence.is_some()));
        self.headings.iter().map(|(_, label)| label).chain(leads).cloned().collect()
    }

    fn open(&mut self, tag: Tag, span: Range<usize>) {
        self.end_block(!self.leads.is_empty());
        match tag {
            Tag::List(_) => self.leads.push(self.lead.take()),
            Tag::Item => (self.last_block, self.lead) = (0..0, None),
            Tag::HtmlBlock => {
                for tokens in html::paragraphs(self.source, span) {
                    self.tokens = tokens;
                    self.end_block(false);
                }
            }
            Tag::Table(_) => self.rows = Some(Rows::default()),
            Tag::CodeBlock(kind) => {
                let info =
                    if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { String::new() };
                let intro = std::mem::take(&mut self.last_block);
                self.fence = Some(Fence {
                    info,
                    text: String::new(),
                    line_starts: Vec::new(),
                    span,
                    labels: Rc::default(),
                    intro,
                });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        self.end_run();
        let labels = self.labels();
        match (tag, &mut self.rows) {
            (TagEnd::TableCell, Some(rows)) => rows.add_cell(std::mem::take(&mut self.tokens)),
            (TagEnd::TableHead, Some(rows)) => self.document.sentences.extend(rows.end_head(&labels)),
            (TagEnd::TableRow, Some(rows)) => self.document.sentences.extend(rows.end_row(&labels)),
            (TagEnd::Table, _) => {
                self.rows = None;
                (self.last_block, self.lead) = (0..0, None);
            }
            (TagEnd::CodeBlock, _) => {
                self.document.fences.extend(self.fence.take().map(|fence| Fence { labels, ..fence }));
                self.lead = None;
            }
            (TagEnd::Heading(level), _) => {
                let label = Label::of(LabelKind::Heading, &self.tokens);
                self.headings.retain(|(outer, _)| *outer < level as usize);
                self.end_block(false);
                self.headings.push((level as usize, label));
                self.lead = None;
            }
            (TagEnd::List(_), _) => {
                self.leads.pop();
                self.lead = None;
            }
            _ => self.end_block(false),
        }
    }

    /// `leads` tells that something is nested in it, so that it is a label even with no colon.
    fn end_block(&mut self, leads: bool) {
        self.end_run();
        if self.tokens.is_empty() {
            return;
        }
        let (labels, first) = (self.labels(), self.document.sentences.len());
        let is_short = self.tokens.len() <= 4;
        for (tokens, index) in sentences(std::mem::take(&mut self.tokens)).into_iter().zip(0..) {
            let is_lead = leads || is_short || tokens.last().is_some_and(|last| last.word == ":");
            self.lead = is_lead.then(|| Label::of(LabelKind::Lead, &tokens));
            self.document.sentences.push(Sentence {
                tokens,
                labels: labels.clone(),
                opens_block: index == 0,
            });
        }
        self.last_block = first..self.document.sentences.len();
    }
}

/// The destination of the link `[text](destination)`. None for a link to a definition, or one with escapes.
fn destination_in(source: &str, link: &Range<usize>, destination: &str) -> Option<Written> {
    let text = &source[link.clone()];
    if !text.ends_with(')') {
        return None;
    }
    text.rmatch_indices("](").find_map(|(at, marks)| {
        let after = text[at + marks.len()..].trim_start().trim_start_matches('<');
        let start = link.end - after.len();
        after
            .starts_with(destination)
            .then(|| Written { syntax: Syntax::Destination, span: start..start + destination.len() })
    })
}

/// Where the text of a link such as `[line 40](db.ts#L40)` repeats the lines.
fn lines_in_link_text(tokens: &[Token]) -> Vec<Written> {
    let text = Sentence { tokens: tokens.to_vec(), ..Sentence::default() };
    let mut all = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        if let Some((_, written, end)) = spelt_lines(&text, at) {
            all.extend(written);
            at = end;
            continue;
        }
        if let Mention::Lines(_, written) = text.mention(at) {
            all.extend_from_slice(written);
        }
        at += 1;
    }
    all
}

fn is_markup(html: &str) -> bool {
    const TAGS: &[&str] = &[
        "", "a", "b", "i", "br", "code", "em", "strong", "kbd", "sub", "sup", "img", "span", "summary",
        "details",
    ];
    TAGS.contains(
        &html
            .trim_start_matches(['<', '/'])
            .split(|character: char| !character.is_ascii_alphabetic())
            .next()
            .unwrap_or_default(),
    )
}
