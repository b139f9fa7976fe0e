//! An answer's Markdown as sentences, each with what stands above it.

mod east_asian;
mod sentence;
mod tokens;

use std::ops::Range;
use std::rc::Rc;

pub(super) use east_asian::UNKNOWN;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
pub(super) use sentence::{Label, Sentence};
pub(super) use tokens::{Form, Token};

/// A longer sentence is cut into pieces, so that looking along one takes a bounded time.
const MAX_SENTENCE_TOKENS: usize = 200;

/// A block of code or output.
pub(super) struct Block {
    pub text: String,
    pub span: Range<usize>,
    /// The sentence before it.
    pub introduction: Option<Sentence>,
}

#[derive(Default)]
pub(super) struct Answer {
    pub sentences: Vec<Sentence>,
    pub blocks: Vec<Block>,
}

#[derive(Default)]
struct Reader {
    answer: Answer,
    /// Of the sentence that is being read.
    tokens: Vec<Token>,
    heading: Option<Rc<Label>>,
    /// For each open list, the sentence that leads into it.
    introductions: Vec<Option<Rc<Label>>>,
    /// The sentence that a list would be led in by, if one started now.
    last_sentence: Option<Rc<Label>>,
    code_block: Option<String>,
    /// Where the tokens of the open link start, and the link's destination.
    link: Option<(usize, String)>,
    /// How many quotations and struck-out spans are open. Their words are not the agent's claims.
    open_asides: u32,
    is_open_task: bool,
    is_in_row: bool,
    starts_item: bool,
}

impl Answer {
    pub(super) fn read(markdown: &str) -> Self {
        let mut reader = Reader::default();
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
        for (event, span) in TextMergeWithOffset::new(Parser::new_ext(markdown, options).into_offset_iter()) {
            reader.take(markdown, event, span);
        }
        reader.end_sentence();
        reader.answer
    }
}

impl Reader {
    fn take(&mut self, markdown: &str, event: Event, span: Range<usize>) {
        match event {
            Event::Text(text) => match &mut self.code_block {
                Some(block) => *block += &text,
                None => tokens::split(markdown, span).into_iter().for_each(|token| self.push(token)),
            },
            Event::Code(code) => self.push(Token::code(&code, span)),
            Event::TaskListMarker(is_done) => self.is_open_task = !is_done,
            Event::SoftBreak if self.is_wrapped(markdown, span.end) => {}
            Event::SoftBreak | Event::HardBreak | Event::Rule => self.end_sentence(),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, span),
            _ => {}
        }
    }

    /// Whether a sentence goes on in the line at `next_line`. Agents also write one statement to a line with no stops.
    fn is_wrapped(&self, markdown: &str, next_line: usize) -> bool {
        let ends_in_word = self.tokens.last().is_some_and(|last| last.form == Form::Word || last.word == ",");
        ends_in_word && markdown[next_line..].trim_start().starts_with(char::is_lowercase)
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::List(_) | Tag::Table(_) => {
                self.end_sentence();
                self.introductions.push(self.last_sentence.take());
            }
            Tag::Item => {
                self.last_sentence = None;
                self.starts_item = true;
            }
            Tag::TableRow | Tag::TableHead => (self.is_in_row, self.starts_item) = (true, true),
            Tag::CodeBlock(_) => {
                self.end_sentence();
                self.code_block = Some(String::new());
            }
            Tag::BlockQuote(_) | Tag::Strikethrough => self.open_asides += 1,
            Tag::Link { dest_url, .. } => self.link = Some((self.tokens.len(), dest_url.into_string())),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::Paragraph => self.end_sentence(),
            TagEnd::Item => {
                self.end_sentence();
                self.is_open_task = false;
            }
            TagEnd::Heading(_) => {
                self.heading = None;
                self.end_sentence();
                self.heading = self.last_sentence.take();
            }
            TagEnd::List(_) | TagEnd::Table => {
                self.introductions.pop();
                self.last_sentence = None;
            }
            // A row reads as "first cell: second cell: …".
            TagEnd::TableCell => self.push(Token::mark(":", span.end..span.end)),
            TagEnd::TableRow => {
                self.is_in_row = false;
                self.end_sentence();
            }
            TagEnd::TableHead => {
                self.is_in_row = false;
                let head = Label::of(&std::mem::take(&mut self.tokens));
                self.introductions.push(Some(head));
                // The heads of the columns and the sentence before the table both stand above each row.
                let outer = self.introductions.len() - 2;
                if let [Some(before), Some(head)] = &self.introductions[outer..] {
                    self.introductions[outer + 1] = Some(Label::joined(before, head));
                }
                self.introductions.remove(outer);
            }
            TagEnd::CodeBlock => {
                let text = self.code_block.take().unwrap_or_default();
                let introduction = self.last_sentence.take().and(self.answer.sentences.last().cloned());
                if self.open_asides == 0 {
                    self.answer.blocks.push(Block { text, span, introduction });
                }
            }
            TagEnd::BlockQuote(_) | TagEnd::Strikethrough => self.open_asides -= 1,
            TagEnd::Link => self.end_link(span),
            _ => {}
        }
    }

    /// A link to a file stands for that file, whatever its text says, unless that is a commit's hash.
    fn end_link(&mut self, span: Range<usize>) {
        let Some((start, destination)) = self.link.take() else { return };
        let is_hash = self.tokens.get(start).is_some_and(|first| super::extract::is_hash(&first.text));
        if !destination.contains("://")
            && !destination.starts_with('#')
            && !destination.is_empty()
            && !is_hash
        {
            self.tokens.truncate(start);
            self.push(Token::code(&destination, span));
        }
    }

    fn push(&mut self, token: Token) {
        if self.open_asides > 0 {
            return;
        }
        let is_stop = matches!(&*token.word, "." | "!" | "?") && !self.is_in_row;
        self.tokens.push(token);
        if is_stop || self.tokens.len() >= MAX_SENTENCE_TOKENS {
            self.end_sentence();
        }
    }

    fn end_sentence(&mut self) {
        let tokens = std::mem::take(&mut self.tokens);
        if tokens.is_empty() {
            return;
        }
        self.last_sentence = Some(Label::of(&tokens));
        let nearest = self.introductions.iter().rev().take(3).flatten();
        self.answer.sentences.push(Sentence {
            tokens,
            labels: nearest.chain(&self.heading).cloned().collect(),
            is_in_list: !self.introductions.is_empty(),
            starts_item: std::mem::take(&mut self.starts_item),
            is_open_task: self.is_open_task,
        });
    }
}
