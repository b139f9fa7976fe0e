//! The bytes behind a file's `blind` digest: the file without line ends, trailing space, blank lines and
//! indentation, where those mean nothing. If that digest is unchanged, a result still holds.
//!
//! Inside a string all space is kept. If strings cannot be followed to the end of the file, all space is kept too,
//! since to mistake a real change for white space is worse than the reverse.
//!
//! Traces store these digests, so what this module gives for a file must never change.

use crate::code::extension;
use crate::workspace::split;

/// What a language has that bears on white space.
#[derive(Clone, Copy, Default)]
struct Syntax {
    keeps_indentation: bool,
    line_comment: &'static [u8],
    /// The quotation marks whose strings end with their line.
    short_quotes: &'static [u8],
    /// The quotation marks whose strings can span lines.
    long_quotes: &'static [u8],
    has_triple_quotes: bool,
    has_heredocs: bool,
}

/// A file's extension, or for a script without one that of the language in its `#!` line.
fn language(path: &str, bytes: &[u8]) -> String {
    let first = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
    match extension(path) {
        "" if first.starts_with("#!") && (first.contains("python") || first.contains("uv run")) => {
            "py".to_owned()
        }
        "" if first.starts_with("#!") && !first.contains("node") => "sh".to_owned(),
        ending => ending.to_ascii_lowercase(),
    }
}

fn syntax(path: &str, bytes: &[u8]) -> Syntax {
    let c =
        Syntax { line_comment: b"//", short_quotes: b"\"'", has_triple_quotes: true, ..Syntax::default() };
    let script = Syntax { line_comment: b"#", long_quotes: b"\"'`", has_heredocs: true, ..Syntax::default() };
    let is_makefile = split(path).1.to_ascii_lowercase().contains("makefile");
    match &*language(path, bytes) {
        ending if is_makefile || matches!(ending, "mk" | "make" | "yaml" | "yml") => {
            Syntax { keeps_indentation: true, ..Syntax::default() }
        }
        "py" | "pyi" | "pyw" | "pyx" | "bzl" | "nim" | "coffee" => {
            Syntax { keeps_indentation: true, line_comment: b"#", ..c }
        }
        "hs" | "elm" | "fs" => Syntax { keeps_indentation: true, line_comment: b"--", ..c },
        "toml" => Syntax { line_comment: b"#", ..c },
        "md" | "markdown" | "mdx" | "txt" | "rst" => Syntax::default(),
        "sh" | "bash" | "zsh" | "rb" | "pl" | "ps1" | "tf" | "ex" | "exs" => script,
        "php" => Syntax { line_comment: b"//", ..script },
        "sql" => Syntax { line_comment: b"--", long_quotes: b"\"'", ..Syntax::default() },
        // A lone apostrophe is a lifetime.
        "rs" => Syntax { short_quotes: b"", long_quotes: b"\"", has_triple_quotes: false, ..c },
        _ => Syntax { long_quotes: b"`", ..c },
    }
}

/// What the end of a line can be inside of.
enum Open {
    String {
        /// The bytes that end it.
        close: Vec<u8>,
        /// Whether a backslash escapes in it.
        escapes: bool,
        /// Whether it can span lines.
        is_long: bool,
    },
    Comment,
    /// The `${` of a template, or a brace in that.
    Brace,
    /// A here-document, with the word that ends it.
    Heredoc(Vec<u8>),
    /// A YAML block, with the indentation of the line that opened it.
    Block(usize),
}

struct Lexer<'a> {
    path: &'a str,
    syntax: Syntax,
    /// What the lexer is inside of, the innermost last.
    open: Vec<Open>,
}

pub(super) fn without_white_space(path: &str, bytes: &[u8]) -> Vec<u8> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = || bytes.split(|&byte| byte == line_end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let mut lexer = Lexer { path, syntax: syntax(path, bytes), open: Vec::new() };
    let mut kept = Vec::with_capacity(bytes.len());
    for line in lines() {
        lexer.end_block(line);
        let starts_in_text = lexer.is_in_text();
        lexer.scan(line);
        let mut part =
            if starts_in_text || lexer.syntax.keeps_indentation { line } else { line.trim_ascii_start() };
        // Space after a backslash stops it from joining two lines.
        if !lexer.is_in_text() && !part.trim_ascii_end().ends_with(b"\\") {
            part = part.trim_ascii_end();
        }
        if starts_in_text || !part.is_empty() {
            kept.extend(part.iter().chain(b"\n"));
        }
    }
    // A YAML block may end with the file. If anything else is still open, the lexer has lost its way.
    if matches!(lexer.open[..], [] | [Open::Block(_)]) {
        kept
    } else {
        lines().collect::<Vec<_>>().join(&b'\n')
    }
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

impl Lexer<'_> {
    fn is_in_text(&self) -> bool {
        matches!(self.open.last(), Some(Open::String { .. } | Open::Heredoc(_) | Open::Block(_)))
    }

    /// A YAML block ends at the first line that is not blank and is indented no further than its key.
    fn end_block(&mut self, line: &[u8]) {
        let is_blank = indentation(line) == line.len();
        if let [Open::Block(depth)] = self.open[..]
            && !is_blank
            && indentation(line) <= depth
        {
            self.open.clear();
        }
    }

    /// Updates `open` to what the end of this line is inside of.
    fn scan(&mut self, line: &[u8]) {
        match self.open.last() {
            Some(Open::Heredoc(word)) if line.trim_ascii_start().starts_with(word) => {
                self.open.pop();
                return;
            }
            Some(Open::Heredoc(_) | Open::Block(_)) => return,
            _ if matches!(extension(self.path), "yaml" | "yml") => {
                if line.split(u8::is_ascii_whitespace).any(is_block_indicator) {
                    self.open.push(Open::Block(indentation(line)));
                }
                return;
            }
            _ => {}
        }
        let mut at = 0;
        // A here-document starts only after the line that announces it.
        let mut heredoc = None;
        while at < line.len() {
            at += match self.open.last() {
                Some(Open::String { .. } | Open::Comment) => self.inside(&line[at..]),
                _ => self.outside(&line[..at], &line[at..], &mut heredoc),
            };
        }
        // An escape that reaches past the line continues the string.
        if at == line.len() && matches!(self.open.last(), Some(Open::String { is_long: false, .. })) {
            self.open.pop();
        }
        if let Some(word) = heredoc {
            self.open.push(Open::Heredoc(word));
        }
    }

    /// Takes the next token of a string or a comment, and gives its length.
    fn inside(&mut self, rest: &[u8]) -> usize {
        let (close, escapes) = match self.open.last() {
            Some(Open::String { close, escapes, .. }) => (&close[..], *escapes),
            _ => (&b"*/"[..], false),
        };
        let length = close.len();
        let is_template = close == b"`" && escapes;
        match rest {
            [b'\\', ..] if escapes => 2,
            [b'$', b'{', ..] if is_template => {
                self.open.push(Open::Brace);
                2
            }
            _ if rest.starts_with(close) => {
                self.open.pop();
                length
            }
            _ => 1,
        }
    }

    /// Takes the next token of code, and gives its length.
    fn outside(&mut self, before: &[u8], rest: &[u8], heredoc: &mut Option<Vec<u8>>) -> usize {
        let Syntax { line_comment, short_quotes, long_quotes, has_triple_quotes, has_heredocs, .. } =
            self.syntax;
        let ending = extension(self.path);
        let string =
            |close: &[u8], escapes, is_long| Open::String { close: close.to_vec(), escapes, is_long };
        // In a shell, `$#` and `${#` start no comment.
        let is_apart = before.last().is_none_or(|last| line_comment != b"#" || !b"${".contains(last));
        let raw_end = if rest[0] == b'"' { raw_string_end(ending, before, rest) } else { None };
        let (opened, length) = match *rest {
            _ if !line_comment.is_empty() && rest.starts_with(line_comment) && is_apart => return rest.len(),
            [b'/', b'*', ..] if line_comment == b"//" => (Open::Comment, 2),
            [b'\\', _, ..] => return 2,
            [b'\'', b'"', b'\'', ..] => return 3,
            [b'{', ..] if !self.open.is_empty() => (Open::Brace, 1),
            [b'}', ..] => {
                self.open.pop();
                return 1;
            }
            [b'<', b'<', ..] if has_heredocs => {
                if heredoc.is_none() {
                    *heredoc = heredoc_word(rest);
                }
                return 2;
            }
            [b'[', b'[', ..] if ending == "lua" => (string(b"]]", false, true), 2),
            _ if raw_end.is_some() => (string(&raw_end.unwrap_or_default(), false, true), 1),
            [mark @ (b'"' | b'\''), second, third, ..]
                if has_triple_quotes && [second, third] == [mark; 2] =>
            {
                (string(&rest[..3], true, true), 3)
            }
            [mark, ..] if long_quotes.contains(&mark) => {
                let is_raw = ending == "go" || ending == "sql" || (mark == b'\'' && ending.ends_with("sh"));
                (string(&[mark], !is_raw, true), 1)
            }
            [mark, ..] if short_quotes.contains(&mark) => (string(&[mark], true, false), 1),
            _ => return 1,
        };
        self.open.push(opened);
        length
    }
}

/// Whether a word of YAML opens a block of text, as `|` and `>-` do.
fn is_block_indicator(word: &[u8]) -> bool {
    matches!(word, [b'|' | b'>', rest @ ..] if rest.iter().all(|byte| b"+-123456789".contains(byte)))
}

/// The word that ends a here-document, given the text from its `<<` on. None for a shift, such as `a << b`.
fn heredoc_word(rest: &[u8]) -> Option<Vec<u8>> {
    let after_marks = rest.iter().skip_while(|byte| b"<-~ '\"".contains(byte)).take(100);
    let word: Vec<u8> =
        after_marks.copied().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'_').collect();
    if word.first()?.is_ascii_uppercase() || rest[2] != b' ' { Some(word) } else { None }
}

/// What ends Rust's `r#"`, C#'s `@"` or C++'s `R"name(`.
fn raw_string_end(ending: &str, before: &[u8], rest: &[u8]) -> Option<Vec<u8>> {
    let hashes = before.iter().rev().take_while(|&&byte| byte == b'#').count();
    match (ending, &before[..before.len() - hashes]) {
        ("rs", [.., b'r']) => Some([b"\"", &before[before.len() - hashes..]].concat()),
        ("cs", [.., b'@'] | [.., b'@', b'$']) => Some(b"\"".to_vec()),
        ("cc" | "cpp" | "cxx" | "hpp" | "h", [.., b'R']) => {
            Some([b")", &rest[1..rest.iter().take(18).position(|&byte| byte == b'(')?], b"\""].concat())
        }
        _ => None,
    }
}
