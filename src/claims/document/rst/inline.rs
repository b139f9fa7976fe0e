//! Markup within a paragraph: literals, roles and links.

use std::ops::Range;

use pulldown_cmark::Event;

use super::directives::{is_own_file, split_target};
use super::{Item, Parser};
use crate::claims::document::links::Link;
use crate::claims::document::{Form, Token};
use crate::claims::mention::{Mention, Symbol, span_in};

/// Their text is shown as code. The empty one is the default role, which people use as in Markdown.
const CODE_ROLES: &[&str] =
    &["", "file", "code", "literal", "samp", "command", "program", "envvar", "option"];
/// They refer to something that source code defines.
const SYMBOL_ROLES: &[&str] = &[
    "func", "meth", "class", "exc", "attr", "data", "const", "obj", "mod", "type", "member", "macro",
    "struct", "enum", "var",
];

/// The role that `before` ends with, such as `:py:func:`, or nothing.
fn role_at_end(before: &str) -> &str {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || "-_+.:".contains(letter);
    let word = &before[before.trim_end_matches(is_part).len()..];
    let role = &word[word.find(':').unwrap_or(word.len())..];
    if role.len() > 2 && role.ends_with(':') { role } else { "" }
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim)).join(" ")
}

impl<'a> Parser<'a> {
    pub(super) fn inline(&mut self, span: Range<usize>) {
        let (mut text_start, mut at) = (span.start, span.start);
        while let Some(distance) = self.source[at..span.end].find('`') {
            let open = at + distance;
            let marks = if self.source[open..span.end].starts_with("``") { "``" } else { "`" };
            at = open + marks.len();
            let rest = &self.source[at..span.end];
            if rest.starts_with(char::is_whitespace) || self.source[text_start..open].ends_with('\\') {
                continue;
            }
            let Some(length) = rest.find(marks) else { continue };
            let content = &rest[..length];
            at += length + marks.len();
            if marks == "``" {
                self.plain_text(text_start..open);
                self.event(Event::Code(on_one_line(content).into()), open..at);
            } else if self.source[at..span.end].starts_with('_') {
                at = span.end - self.source[at..span.end].trim_start_matches('_').len();
                self.plain_text(text_start..open);
                self.reference(content, open..at);
            } else {
                let role = role_at_end(&self.source[text_start..open]);
                self.plain_text(text_start..open - role.len());
                self.interpreted_text(role.trim_matches(':'), content, open..at);
            }
            text_start = at;
        }
        self.plain_text(text_start..span.end);
    }

    fn plain_text(&mut self, span: Range<usize>) {
        for line in self.source[span].split_inclusive('\n') {
            let span = span_in(self.source, line);
            self.event(Event::Text(line.into()), span.clone());
            if line.ends_with('\n') {
                self.event(Event::SoftBreak, span.end - 1..span.end);
            }
        }
    }

    fn words(&mut self, text: &str) {
        self.items.push(Item::Words(span_in(self.source, text)));
    }

    fn link(&mut self, text: Option<&str>, target: &str, span: Range<usize>) {
        if let Some(text) = text {
            self.words(text);
        }
        let destination_span = Some(span_in(self.source, target));
        self.items.push(Item::Link(Link { destination: target.to_owned(), span, destination_span }));
    }

    /// `` `text <address>`_ ``, or a reference to a target that has a name.
    fn reference(&mut self, content: &str, span: Range<usize>) {
        match split_target(content) {
            (Some(text), address) if !address.ends_with('_') && !address.contains(['#', '\n']) => {
                self.link(Some(text), address, span);
            }
            (Some(text), address) if address.contains("://") => self.link(Some(text), address, span),
            (text, name) => self.words(text.unwrap_or(name)),
        }
    }

    fn interpreted_text(&mut self, role: &str, content: &'a str, span: Range<usize>) {
        let (text, target) = split_target(content);
        let name = role.rsplit(':').next().unwrap_or(role);
        if role.starts_with("external") {
            self.words(text.unwrap_or(target));
        } else if matches!(name, "doc" | "download") && is_own_file(target) {
            self.link(text, target, span);
        } else if SYMBOL_ROLES.contains(&name) {
            self.symbol(target.trim_start_matches(['~', '.', '!']), span);
        } else if CODE_ROLES.contains(&name) {
            self.event(Event::Code(on_one_line(content).into()), span);
        } else {
            self.words(text.unwrap_or(target));
        }
    }

    /// It is never a path, although the module `flask.json` looks like one.
    fn symbol(&mut self, name: &'a str, span: Range<usize>) {
        let mention = Symbol::parse(name).map_or(Mention::Snippet, |symbol| Mention::Symbol(symbol.into()));
        self.items.push(Item::Token(Token { mention, ..Token::new(Form::Code, name, span) }));
    }
}
