//! Cuts JavaScript or TypeScript into tokens, without its comments, and pairs its brackets.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm::notation) enum Kind {
    Name,
    Number,
    String,
    Regex,
    /// What a template has between its backticks and substitutions.
    Text,
    Mark,
    /// A bracket, the `<` of type arguments, the backtick that starts a template, or a `${` in one.
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// For a bracket, the position of the other one. One that is never closed has the last token inside it.
    pub partner: u32,
    pub starts_line: bool,
}

/// A bracket that has no partner.
pub(super) struct Unpaired {
    pub token: usize,
    /// For a closing bracket, the one that was open there.
    pub open: Option<usize>,
}

/// The marks of several characters, each before those that it starts with.
const LONG_MARKS: &str =
    "=== !== ... &&= ||= ??= **= == != <= >= => && || ?? ?. ++ -- += -= *= /= %= |= &= ^= **";
/// The words that an operand follows.
const PREFIX_WORDS: &[&str] = &[
    "return", "typeof", "case", "in", "of", "new", "void", "delete", "else", "await", "yield", "throw", "as",
    "satisfies", "instanceof", "from", "import", "default", "async", "keyof",
];
/// How many open brackets a closing one may pass over to find its own kind.
const MAX_PASSED_OVER: usize = 3;

struct Lexer<'a> {
    /// The document, up to the end of the code.
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    /// The brackets that are open, and each `<` that may yet turn out to be one.
    open: Vec<usize>,
    unpaired: Vec<Unpaired>,
    starts_line: bool,
    /// The end of the line on which a regular expression last had no end. Searching it again would be quadratic.
    no_regex_before: usize,
}

fn is_name_character(mark: char) -> bool {
    mark.is_alphanumeric() || mark == '_' || mark == '$'
}

/// Whether an operator, and no operand, is to be expected after a token.
pub(super) fn ends_operand(text: &str, token: Token) -> bool {
    let written = &text[token.start as usize..token.end as usize];
    match token.kind {
        Kind::Name => !PREFIX_WORDS.contains(&written),
        Kind::Mark => written == "++" || written == "--",
        kind => kind != Kind::Open,
    }
}

pub(super) fn lex(document: &str, code: Range<usize>) -> (Vec<Token>, Vec<Unpaired>) {
    let mut lexer = Lexer {
        text: &document[..code.end],
        at: code.start,
        tokens: Vec::new(),
        open: Vec::new(),
        unpaired: Vec::new(),
        starts_line: true,
        no_regex_before: 0,
    };
    // In a block quote of Markdown, each line of the code starts as its first does.
    let first_line = document[..code.start].rfind('\n').map_or(0, |at| at + 1);
    let is_quoted = document[first_line..code.end].trim_start_matches(' ').starts_with('>');
    while let Some(mark) = lexer.text[lexer.at..].chars().next() {
        if lexer.innermost() == "`" {
            lexer.template_part();
        } else if mark.is_whitespace()
            || mark == '\u{feff}'
            || (is_quoted && lexer.starts_line && mark == '>')
        {
            lexer.starts_line |= mark == '\n';
            lexer.at += mark.len_utf8();
        } else {
            lexer.token(mark);
        }
    }
    lexer.drop_angles();
    while let Some(token) = lexer.abandon_innermost() {
        lexer.unpaired.push(Unpaired { token, open: None });
    }
    (lexer.tokens, lexer.unpaired)
}

impl<'a> Lexer<'a> {
    fn written(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |token| &self.text[token.start as usize..token.end as usize])
    }

    fn innermost(&self) -> &'a str {
        self.open.last().map_or("", |&position| self.written(position))
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let (start, partner) = (self.at as u32, self.tokens.len() as u32);
        self.at += length;
        if kind == Kind::Open {
            self.open.push(self.tokens.len());
        }
        let starts_line = std::mem::take(&mut self.starts_line);
        self.tokens.push(Token { kind, start, end: self.at as u32, partner, starts_line });
    }

    fn token(&mut self, mark: char) {
        let rest = &self.text[self.at..];
        // The text of JSX has addresses and apostrophes, which start no comment and no string.
        let is_address = ["http:", "https:"].iter().any(|scheme| self.text[..self.at].ends_with(scheme));
        let touches_word = self.tokens.last().is_some_and(|&last| {
            last.kind == Kind::Name && last.end as usize == self.at && ends_operand(self.text, last)
        });
        match mark {
            '/' if rest.starts_with("//") && is_address => self.push(Kind::Mark, 2),
            '/' if rest.starts_with("//") => self.at += rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => {
                let length = rest[2..].find("*/").map_or(rest.len(), |inner| inner + 4);
                self.starts_line |= rest[..length].contains('\n');
                self.at += length;
            }
            '/' if self.expects_regex() => self.quoted(Kind::Regex),
            '"' | '\'' if !touches_word && !self.text[..self.at].ends_with('\\') => self.quoted(Kind::String),
            '(' | '[' | '{' | '`' => self.push(Kind::Open, 1),
            ')' => self.close(&["("]),
            ']' => self.close(&["["]),
            '}' => self.close(&["{", "${"]),
            '0'..='9' => {
                let length = rest.find(|mark| !is_name_character(mark) && mark != '.');
                self.push(Kind::Number, length.unwrap_or(rest.len()));
            }
            _ if is_name_character(mark) => {
                self.push(Kind::Name, rest.find(|mark| !is_name_character(mark)).unwrap_or(rest.len()));
            }
            _ => self.mark(mark),
        }
    }

    fn mark(&mut self, first: char) {
        let rest = &self.text[self.at..];
        let mut mark = &rest[..first.len_utf8()];
        if rest[mark.len()..].starts_with(['=', '.', '&', '|', '?', '*', '>', '+', '-']) {
            mark = LONG_MARKS.split(' ').find(|long| rest.starts_with(long)).unwrap_or(mark);
        }
        // In `a < b, c > d`, an operand follows.
        let is_comparison = || rest[1..].trim_start_matches(' ').starts_with(is_name_character);
        if mark == ">" && self.innermost() == "<" && !is_comparison() {
            return self.pair();
        }
        if mark == "<" && self.tokens.last().is_some_and(|last| last.kind == Kind::Name) {
            self.open.push(self.tokens.len());
        } else if ![",", ".", "|", "&", "=>"].contains(&mark) {
            self.drop_angles();
        }
        self.push(Kind::Mark, mark.len());
    }

    /// What has come since the last `<` is no type, so that was a comparison.
    fn drop_angles(&mut self) {
        while self.innermost() == "<" {
            self.open.pop();
        }
    }

    /// Closes the innermost bracket with the next character.
    fn pair(&mut self) {
        let (closer, opener) = (self.tokens.len(), self.open.pop().unwrap_or_default());
        self.push(Kind::Close, 1);
        self.tokens[opener].kind = Kind::Open;
        self.tokens[opener].partner = closer as u32;
        self.tokens[closer].partner = opener as u32;
    }

    fn abandon_innermost(&mut self) -> Option<usize> {
        let opener = self.open.pop()?;
        self.tokens[opener].partner = self.tokens.len() as u32 - 1;
        self.drop_angles();
        Some(opener)
    }

    fn close(&mut self, openers: &[&str]) {
        self.drop_angles();
        if !openers.contains(&self.innermost()) {
            self.unpaired.push(Unpaired { token: self.tokens.len(), open: self.open.last().copied() });
            let mut nearest = self.open.iter().rev().take(MAX_PASSED_OVER);
            if !nearest.any(|&position| openers.contains(&self.written(position))) {
                return self.push(Kind::Mark, 1);
            }
        }
        while !openers.contains(&self.innermost()) {
            self.abandon_innermost();
        }
        self.pair();
    }

    fn expects_regex(&self) -> bool {
        let Some(&last) = self.tokens.last() else { return true };
        match self.written(self.tokens.len() - 1) {
            _ if self.at < self.no_regex_before => false,
            // A closing tag of JSX, and TypeScript's `a! / b`.
            "<" => false,
            "!" => last.end as usize == self.at,
            ")" => ["if", "while", "for"].contains(&self.written((last.partner as usize).wrapping_sub(1))),
            "}" => self.starts_line && !self.text[self.at..].starts_with("/>"),
            _ => !ends_operand(self.text, last),
        }
    }

    /// A string or a regular expression. If it does not end on its line, its first character is only a mark.
    fn quoted(&mut self, kind: Kind) {
        let rest = &self.text.as_bytes()[self.at..];
        let (mut length, mut is_in_class) = (1, false);
        while let Some(&byte) = rest.get(length).filter(|&&byte| byte != b'\n') {
            match byte {
                b'\\' => length += if rest[length + 1..].starts_with(b"\r\n") { 2 } else { 1 },
                b'[' | b']' if kind == Kind::Regex => is_in_class = byte == b'[',
                _ if byte == rest[0] && !is_in_class => return self.push(kind, length + 1),
                _ => {}
            }
            length += 1;
        }
        if kind == Kind::Regex {
            self.no_regex_before = self.at + length;
        }
        self.push(Kind::Mark, 1);
    }

    fn template_part(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let mut length = 0;
        while length < rest.len() && rest[length] != b'`' && !rest[length..].starts_with(b"${") {
            length += if rest[length] == b'\\' { 2 } else { 1 };
        }
        match (length, rest[0]) {
            (0, b'`') => self.pair(),
            (0, _) => self.push(Kind::Open, 2),
            _ => self.push(Kind::Text, length.min(rest.len())),
        }
    }
}
