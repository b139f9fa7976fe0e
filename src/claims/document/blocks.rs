//! Turns the events of the Markdown parser, or those of `rst`, into a [`Document`]. Plain text reads as paragraphs.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::html::{self, Piece};
use super::links::{Link, WebLink};
use super::table::{Row, Table};
use super::tokens::{self, SENTENCE_BREAK};
use super::{
    Block, BlockKind, BlockQuote, CodeBlock, Document, Form, Label, LabelKind, Labels, Sentence,
    Surroundings, Token, includes, places, rst,
};
use crate::claims::mention::Mention;
use crate::code::is_source;
use crate::limits::MAX_NESTING;
use crate::source::markdown::{front_matter, with_admonitions_as_items};

/// A block that says what the list, the table or the code after it is.
#[derive(Clone)]
struct LeadIn {
    block: usize,
    label: Rc<Label>,
}

struct OpenList {
    start: usize,
    lead_in: Option<LeadIn>,
    /// Its current item starts with a box that is not ticked.
    is_open_task: bool,
}

#[derive(Default)]
struct Reader<'a> {
    document: Document<'a>,
    /// The tokens of the paragraph, heading or cell that is being read.
    tokens: Vec<Token<'a>>,
    /// Text that is not yet split into tokens. The parser gives a word with `_` or `*` in several events.
    pending_text: Option<Range<usize>>,
    /// The headings above, each with its level.
    headings: Vec<(usize, Rc<Label>)>,
    section_start: usize,
    /// The open lists and tables.
    lists: Vec<OpenList>,
    /// The open elements such as `<task>`.
    elements: Vec<(&'a str, Rc<Label>)>,
    /// The sentences of the last block, unless something has come between.
    last_sentences: Range<usize>,
    lead_in: Option<LeadIn>,
    /// The open links, each with the position of the first token of its text. An image can be inside a link.
    links: Vec<(Option<Link>, usize)>,
    code_block: Option<CodeBlock>,
    table: Option<Table<'a>>,
    strikethrough_depth: usize,
}

pub(super) fn read_markdown(source: &str) -> Document<'_> {
    // A rule, a paragraph and a rule look like front matter, but have no key.
    let starts_with_key = |(yaml, _): &(Range<usize>, usize)| {
        source[yaml.clone()].split_whitespace().next().is_some_and(|key| key.ends_with([':', '#']))
    };
    let (front_matter, start) = front_matter(source).filter(starts_with_key).unzip();
    let start = start.unwrap_or(0);
    let mut reader =
        Reader { document: Document { source, front_matter, ..Document::default() }, ..Reader::default() };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    let body: Cow<str> = with_admonitions_as_items(&source[start..]);
    for (event, range) in Parser::new_ext(&body, options).into_offset_iter() {
        reader.read_event(event, range.start + start..range.end + start);
    }
    reader.document.includes = includes::find(source, &reader.document.code_blocks);
    reader.finish()
}

pub(super) fn read_rst(source: &str) -> Document<'_> {
    let mut reader = Reader { document: Document { source, ..Document::default() }, ..Reader::default() };
    for item in rst::parse(source) {
        match item {
            rst::Item::Event(event, span) => reader.read_event(event, span),
            rst::Item::Token(token) => reader.add_token(token),
            rst::Item::Words(span) => reader.add_plain_words(span),
            rst::Item::Link(link) => reader.add_link(link, None),
            rst::Item::Include(mention) => reader.document.includes.push(mention),
            rst::Item::Comment(span) => reader.document.ignored.read_comment(source, span),
        }
    }
    reader.finish()
}

/// A code span such as `db.ts — open(), lines 3–9` is a sentence, and no code.
fn is_citation_in_words(code: &str) -> bool {
    let starts_with_file = code.split([' ', ',']).next().is_some_and(is_source);
    starts_with_file && [" line ", " lines ", "(line ", "(lines "].iter().any(|word| code.contains(word))
}

fn code_marks_length(code_span: &str) -> usize {
    code_span.len() - code_span.trim_start_matches('`').len()
}

impl<'a> Reader<'a> {
    fn finish(self) -> Document<'a> {
        let mut document = self.document;
        document.ignored.finish(document.source, &document.code_blocks);
        document.sentences.iter_mut().for_each(places::join_tokens);
        places::join_fields(&mut document.sentences);
        document
    }

    fn read_event(&mut self, event: Event, span: Range<usize>) {
        match event {
            Event::Text(text) if self.code_block.is_some() => self.add_code_text(&text, span),
            Event::Html(html) | Event::InlineHtml(html) if html.contains("groundcheck:") => {
                self.split_pending_text();
                self.document.ignored.read_comment(self.document.source, span);
            }
            Event::Start(Tag::Strikethrough) => self.strikethrough_depth += 1,
            Event::End(TagEnd::Strikethrough) => self.strikethrough_depth -= 1,
            Event::Text(_) | Event::Code(_) if self.strikethrough_depth > 0 => self.split_pending_text(),
            Event::Text(_) => self.add_text(span),
            Event::InlineHtml(_) => self.read_inline_tag(span),
            Event::Start(Tag::Emphasis | Tag::Strong) => self.add_text(span.start..span.start),
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                if let Some(text) = &mut self.pending_text {
                    text.end = span.end;
                }
            }
            Event::Code(code) if is_citation_in_words(&code) => {
                self.split_pending_text();
                let marks = code_marks_length(&self.document.source[span.clone()]);
                tokens::split(self.document.source, span.start + marks..span.end - marks, &mut self.tokens);
            }
            Event::Code(code) => self.add_token(Token::new(Form::Code, code.into_string(), span)),
            Event::SoftBreak | Event::HardBreak => self.read_line_break(span),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                self.split_pending_text();
                let is_read = link_type != LinkType::Email && self.strikethrough_depth == 0;
                let link =
                    is_read.then(|| Link::in_markdown(self.document.source, dest_url.into_string(), span));
                self.links.push((link, self.tokens.len()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some((Some(link), text_start)) = self.links.pop() {
                    self.add_link(link, Some(text_start));
                }
            }
            Event::TaskListMarker(is_ticked) => {
                if let Some(list) = self.lists.last_mut() {
                    list.is_open_task = !is_ticked;
                }
            }
            Event::Start(tag) => self.open(tag, span),
            Event::End(tag) => self.close(tag),
            Event::Rule => self.forget_last_block(),
            _ => self.split_pending_text(),
        }
    }

    fn add_text(&mut self, span: Range<usize>) {
        self.pending_text.get_or_insert(span.clone()).end = span.end;
    }

    fn split_pending_text(&mut self) {
        if let Some(span) = self.pending_text.take() {
            tokens::split(self.document.source, span, &mut self.tokens);
        }
    }

    /// Adds words that name nothing, whatever they look like.
    fn add_plain_words(&mut self, span: Range<usize>) {
        self.split_pending_text();
        let first = self.tokens.len();
        tokens::split(self.document.source, span, &mut self.tokens);
        for token in &mut self.tokens[first..] {
            token.mention = Mention::None;
        }
    }

    fn add_token(&mut self, token: Token<'a>) {
        self.split_pending_text();
        self.tokens.push(token);
    }

    /// `text_start` is the position of the first token of the link's text, if that has been read.
    fn add_link(&mut self, link: Link, text_start: Option<usize>) {
        self.split_pending_text();
        let text_start = text_start.unwrap_or(self.tokens.len());
        if link.destination.contains("://") {
            self.document
                .web_links
                .push(WebLink { address: link.destination.clone(), span: link.span.clone() });
        }
        self.document.fragments.extend(link.append_to(&mut self.tokens, text_start));
    }

    fn read_inline_tag(&mut self, span: Range<usize>) {
        let source = self.document.source;
        let tag = &source[span.clone()];
        if let Some(link) = html::link_in_tag(source, span.clone()) {
            self.add_link(link, None);
        } else if let Some(name) = html::closed_element(tag)
            && self.elements.iter().any(|(open, _)| *open == name)
        {
            self.end_paragraph();
            self.close_element(name);
        } else if html::is_markup(tag) {
            self.split_pending_text();
        } else {
            self.add_text(span);
        }
    }

    /// A line that starts with a label, such as "**File**:", is not the rest of the sentence above.
    fn read_line_break(&mut self, span: Range<usize>) {
        self.split_pending_text();
        let next_line = self.document.source[span.end..].lines().next().unwrap_or_default();
        let next_line = next_line.trim_start_matches([' ', '>', '\t']);
        let first_word = next_line.split(' ').next().unwrap_or_default();
        let bold = next_line.strip_prefix("**").and_then(|rest| rest.split_once("**"));
        let starts_with_label = bold
            .is_some_and(|(label, rest)| label.ends_with(':') || rest.starts_with(':'))
            || (first_word.starts_with(char::is_uppercase) && first_word.ends_with(':'));
        if starts_with_label {
            self.tokens.push(Token::new(Form::Mark, SENTENCE_BREAK, span));
        }
    }

    fn add_code_text(&mut self, text: &str, span: Range<usize>) {
        // Spaces that stand for a part of a tab are not in the source, and have an empty span.
        let Some(block) = self.code_block.as_mut().filter(|_| !span.is_empty()) else { return };
        let mut start = span.start;
        for line in text.split_inclusive('\n') {
            if block.text.is_empty() || block.text.ends_with('\n') {
                block.line_starts.push(start);
            }
            block.text += line;
            start += line.len();
        }
    }

    fn open(&mut self, tag: Tag, span: Range<usize>) {
        // The text of an item says what is nested in it, even with no colon.
        self.end_text(BlockKind::Text, !self.lists.is_empty());
        match tag {
            Tag::List(_) | Tag::Table(_) => {
                self.lists.push(OpenList {
                    start: span.start,
                    lead_in: self.lead_in.take(),
                    is_open_task: false,
                });
                if matches!(tag, Tag::Table(_)) {
                    self.table = Some(Table::default());
                }
            }
            Tag::Item => {
                self.forget_last_block();
                if let Some(list) = self.lists.last_mut() {
                    list.is_open_task = false;
                }
            }
            Tag::Heading { .. } => self.section_start = span.start,
            Tag::HtmlBlock => self.read_html_block(span),
            Tag::BlockQuote(_) => {
                let introduction = std::mem::take(&mut self.last_sentences);
                self.document.block_quotes.push(BlockQuote { span, introduction });
            }
            Tag::CodeBlock(kind) => {
                let lead_in = self.lead_in.take().map(|lead_in| lead_in.label);
                self.code_block = Some(CodeBlock {
                    info: if let CodeBlockKind::Fenced(info) = kind {
                        info.into_string()
                    } else {
                        String::new()
                    },
                    text: String::new(),
                    line_starts: Vec::new(),
                    labels: self.labels_with(lead_in.into_iter().collect()),
                    surroundings: Surroundings { list: Some(span.start), section: self.section_start },
                    introduction: std::mem::take(&mut self.last_sentences),
                    span,
                });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        self.split_pending_text();
        match (tag, &mut self.table) {
            (TagEnd::TableCell, Some(table)) => table.add_cell(std::mem::take(&mut self.tokens)),
            (TagEnd::TableHead | TagEnd::TableRow, Some(table)) => {
                let Row { sentences, labels } =
                    if tag == TagEnd::TableHead { table.end_head() } else { table.end_row() };
                self.add_block(BlockKind::Row, sentences, labels);
            }
            (TagEnd::Table, _) => {
                self.table = None;
                self.lists.pop();
                self.forget_last_block();
            }
            (TagEnd::List(_), _) => {
                self.lists.pop();
                self.lead_in = None;
            }
            (TagEnd::CodeBlock, _) => self.document.code_blocks.extend(self.code_block.take()),
            (TagEnd::Heading(level), _) => self.end_heading(level as usize),
            _ => self.end_paragraph(),
        }
    }

    fn read_html_block(&mut self, span: Range<usize>) {
        for piece in html::pieces(self.document.source, span) {
            match piece {
                Piece::Text(span) => tokens::split(self.document.source, span, &mut self.tokens),
                Piece::Code { text, span } => self.add_token(Token::new(Form::Code, text, span)),
                Piece::Link(link) => self.add_link(link, None),
                Piece::EndOfParagraph => self.end_paragraph(),
                Piece::Open(name) if self.elements.len() < MAX_NESTING => {
                    let words = name.split(['_', '-']).map(str::to_lowercase).collect();
                    self.elements.push((name, Rc::new(Label { kind: LabelKind::Element, words })));
                }
                Piece::Open(_) => {}
                Piece::Close(name) => self.close_element(name),
            }
        }
    }

    fn close_element(&mut self, name: &str) {
        if let Some(position) = self.elements.iter().rposition(|(open, _)| *open == name) {
            self.elements.truncate(position);
            self.forget_last_block();
        }
    }

    fn forget_last_block(&mut self) {
        self.last_sentences = 0..0;
        self.lead_in = None;
    }

    fn end_heading(&mut self, level: usize) {
        let label = Label::of(LabelKind::Heading, &self.tokens);
        self.headings.retain(|(outer, _)| *outer < level);
        self.end_text(BlockKind::Heading { level }, false);
        self.headings.push((level, label));
        self.lead_in = None;
    }

    fn end_paragraph(&mut self) {
        self.end_text(BlockKind::Text, false);
    }

    fn end_text(&mut self, kind: BlockKind, has_nested_block: bool) {
        /// A paragraph as short as this is a label, even with no colon.
        const MAX_LABEL_TOKENS: usize = 4;
        self.split_pending_text();
        let Some(last) = self.tokens.last() else { return };
        let leads_in = has_nested_block
            || last.word == ":"
            || (self.tokens.len() <= MAX_LABEL_TOKENS && last.word != ".");
        let sentences = tokens::into_sentences(std::mem::take(&mut self.tokens));
        let label = sentences.last().map(|tokens| Label::of(LabelKind::LeadIn, tokens));
        self.lead_in = None;
        if leads_in && let Some(label) = label {
            self.lead_in = Some(LeadIn { block: self.document.blocks.len(), label });
        }
        self.add_block(kind, sentences, Vec::new());
    }

    fn add_block(&mut self, kind: BlockKind, sentences: Vec<Vec<Token<'a>>>, own_labels: Vec<Rc<Label>>) {
        let labels = self.labels_with(own_labels);
        let first = self.document.sentences.len();
        self.document
            .sentences
            .extend(sentences.into_iter().map(|tokens| Sentence { tokens, labels: labels.clone() }));
        self.last_sentences = first..self.document.sentences.len();
        let list = self.lists.last();
        self.document.blocks.push(Block {
            kind,
            sentences: self.last_sentences.clone(),
            parent: list.and_then(|list| list.lead_in.as_ref()).map(|lead_in| lead_in.block),
            surroundings: Surroundings { list: list.map(|list| list.start), section: self.section_start },
        });
    }

    /// The labels of what is being read, with some that are its own.
    fn labels_with(&self, own: Vec<Rc<Label>>) -> Labels {
        let mut labels: Vec<Rc<Label>> = self.headings.iter().map(|(_, label)| label.clone()).collect();
        labels.extend(self.elements.iter().map(|(_, label)| label.clone()));
        for list in self.lists.iter().take(MAX_NESTING) {
            labels.extend(list.lead_in.as_ref().map(|lead_in| lead_in.label.clone()));
            if list.is_open_task {
                labels.push(Label::of(LabelKind::OpenTask, &[]));
            }
        }
        labels.extend(own);
        labels.into()
    }
}
