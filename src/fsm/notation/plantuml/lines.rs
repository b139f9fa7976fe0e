//! Divides PlantUML into statements, and leaves out its comments and the blocks that only decorate it.

use crate::fsm::notation::words::{after_word, is_among, is_margin, place, split_line};

/// The first words of lines that say only how the diagram looks.
const LOOKS: &[&str] = &[
    "skinparam", "skinparamlocked", "skin", "hide", "show", "scale", "title", "caption", "header", "footer",
    "legend", "mainframe", "sprite", "url", "set", "page", "rotate", "minwidth", "allowmixing",
    "allow_mixing", "json",
];
const ALIGNMENTS: &[&str] = &["left", "right", "center", "top", "bottom"];

pub(super) enum Line<'a> {
    Statement(&'a str),
    /// It starts with `!`. For a macro with a body, this is its first line.
    Preprocessor(&'a str),
    /// What stands before the text, such as `left of Idle`, and the lines of the text.
    Note(&'a str, Vec<&'a str>),
    Title(&'a str),
    /// The first line of a block, and what should have ended it.
    NeverClosed(&'a str, &'static str),
}

pub(super) fn first_word(line: &str) -> &str {
    line.split(|mark: char| mark.is_whitespace() || "{:".contains(mark)).next().unwrap_or(line)
}

pub(super) fn lines(diagram: &str) -> Vec<Line<'_>> {
    let mut splitter = Splitter { rest: diagram, found: Vec::new() };
    while !splitter.rest.is_empty() {
        splitter.next();
    }
    splitter.found
}

struct Splitter<'a> {
    rest: &'a str,
    found: Vec<Line<'a>>,
}

impl<'a> Splitter<'a> {
    fn next(&mut self) {
        self.rest = self.rest.trim_start_matches(is_margin);
        for (opener, closer) in [("/'", "'/"), ("<style>", "</style>")] {
            if let Some(inner) = self.rest.strip_prefix(opener) {
                match inner.split_once(closer) {
                    Some((_, after)) => self.rest = after,
                    None => self.never_closed(split_line(self.rest).0, closer),
                }
                return;
            }
        }
        let line = self.take_line();
        if line.is_empty() || line.starts_with(['\'', '@']) {
            return;
        }
        if line.starts_with('!') {
            return self.preprocessor(line);
        }
        let line = without_comment(line);
        // A keyword is also a good id for a state.
        if super::arrows::parse(line).is_some() {
            return self.found.push(Line::Statement(line));
        }
        let unaligned = ALIGNMENTS.iter().find_map(|word| after_word(line, word)).unwrap_or(line);
        let first = first_word(unaligned);
        let rest = unaligned[first.len()..].trim_start();
        let has_text = is_among(first, &["title", "caption", "header", "footer"]);
        // Such as `page load --> B`, whose arrow must not be lost as a decoration.
        let has_arrow = !has_text && line.split([':', '"']).next().is_some_and(|head| head.contains("->"));
        if let Some(note) = after_word(line, "note")
            && !note.starts_with(':')
            && !has_arrow
        {
            self.note(line, note);
        } else if is_among(first, &["to"]) && rest.ends_with("direction") {
            // `left to right direction`
        } else if is_among(first, LOOKS) && !has_arrow && (has_text || !rest.starts_with(':')) {
            self.decoration(line, &first.to_lowercase(), rest);
        } else {
            self.found.push(Line::Statement(line));
        }
    }

    /// The next line, with those that a backslash joins to it.
    fn take_line(&mut self) -> &'a str {
        let start = self.rest;
        loop {
            let (line, below) = split_line(self.rest);
            self.rest = below.strip_prefix('\n').unwrap_or(below);
            if !line.ends_with('\\') || line.ends_with("\\\\") || start.starts_with('\'') {
                return start[..place(start, below).start].trim_start_matches(is_margin).trim_end();
            }
        }
    }

    fn never_closed(&mut self, opening: &'a str, closer: &'static str) {
        self.found.push(Line::NeverClosed(opening, closer));
        self.rest = "";
    }

    /// The lines up to the one that ends a block. That may be written with or without its space.
    fn block(&mut self, opening: &'a str, closer: &'static str) -> Vec<&'a str> {
        let mut lines = Vec::new();
        while !self.rest.is_empty() {
            let line = self.take_line();
            if line.replace(char::is_whitespace, "").eq_ignore_ascii_case(&closer.replace(' ', "")) {
                return lines;
            }
            lines.push(line);
        }
        self.never_closed(opening, closer);
        lines
    }

    /// Passes over the lines up to the brace that matches the one with which `opening` ends.
    fn braces(&mut self, opening: &'a str) -> Vec<&'a str> {
        let (mut lines, mut depth) = (Vec::new(), 1);
        while !self.rest.is_empty() {
            let line = self.take_line();
            depth += line.matches('{').count();
            depth = depth.saturating_sub(line.matches('}').count());
            if depth == 0 {
                return lines;
            }
            lines.push(line);
        }
        self.never_closed(opening, "}");
        lines
    }

    fn preprocessor(&mut self, line: &'a str) {
        self.found.push(Line::Preprocessor(line));
        let mut words = line[1..].split_whitespace().filter(|word| !["unquoted", "final"].contains(word));
        match words.next() {
            Some("procedure") => _ = self.block(line, "!endprocedure"),
            Some("function") if !line.contains("!return") => _ = self.block(line, "!endfunction"),
            Some("definelong") => _ = self.block(line, "!enddefinelong"),
            _ if line.ends_with('{') => _ = self.braces(line),
            _ => {}
        }
    }

    fn note(&mut self, line: &'a str, rest: &'a str) {
        let (position, lines) =
            if let Some((text, alias)) = rest.strip_prefix('"').and_then(|inner| inner.rsplit_once('"')) {
                (alias, vec![text])
            } else if let Some((position, text)) = split_text(rest) {
                (position, vec![text])
            } else if let Some(position) = rest.strip_suffix('{') {
                (position, self.braces(line))
            } else {
                (rest, self.block(line, "end note"))
            };
        self.found.push(Line::Note(position.trim(), lines));
    }

    /// `keyword` is in lower case, and `rest` follows it.
    fn decoration(&mut self, line: &'a str, keyword: &str, rest: &'a str) {
        let has_no_text = rest.split_whitespace().all(|word| is_among(word, ALIGNMENTS));
        match keyword {
            "title" if rest.is_empty() => {
                let title = self.block(line, "end title");
                self.found.extend(title.into_iter().map(Line::Title));
            }
            "title" | "caption" => self.found.push(Line::Title(rest)),
            "header" if rest.is_empty() => _ = self.block(line, "end header"),
            "footer" if rest.is_empty() => _ = self.block(line, "end footer"),
            "legend" if has_no_text => _ = self.block(line, "end legend"),
            _ if line.ends_with('{') => _ = self.braces(line),
            "skinparam" if self.rest.trim_start().starts_with('{') => {
                self.take_line();
                self.braces(line);
            }
            _ => {}
        }
    }
}

/// A statement without a comment at its end. An apostrophe there is text, unless a declaration follows it.
fn without_comment(line: &str) -> &str {
    if line.ends_with("'/")
        && let Some(start) = line.rfind("/'")
    {
        return line[..start].trim_end();
    }
    let declaration = line.find("groundcheck").and_then(|at| line[..at].trim_end().strip_suffix('\''));
    declaration.map_or(line, str::trim_end)
}

/// What comes before and after the colon that starts a text. The colons of a colour (`#red;line:blue`) and of a link
/// (`[[https://…]]`) do not count.
pub(super) fn split_text(line: &str) -> Option<(&str, &str)> {
    let (mut is_quoted, mut is_colour, mut depth) = (false, false, 0usize);
    for (at, mark) in line.char_indices() {
        match mark {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '#' => is_colour = true,
            ':' if !is_colour || line[at + 1..].starts_with(char::is_whitespace) => {
                return Some((line[..at].trim(), line[at + 1..].trim()));
            }
            _ if mark.is_whitespace() => is_colour = false,
            _ => {}
        }
    }
    None
}
