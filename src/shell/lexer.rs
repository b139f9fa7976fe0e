//! A shell's line as commands and their words. Nothing is run, and nothing is expanded but `$(cat <<END …)`.

const MAX_PATH_BYTES: usize = 1000;

#[derive(Default)]
pub(crate) struct Command {
    pub words: Vec<String>,
    /// A here-document, or what `echo` or `cat` pipes into it.
    pub input: Option<String>,
    /// The file after `<`, or the one that `cat` pipes into it.
    pub input_file: Option<String>,
    /// The file after `>`.
    pub output: Option<String>,
    /// What joins it to the next command.
    pub link: Link,
    /// How many brackets it stands in. A `cd` inside them ends with them.
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Link {
    /// `;`, a line end, or nothing.
    #[default]
    Then,
    /// `&&`
    And,
    /// `||`
    Or,
    /// `|`
    Pipe,
    /// `&`
    Background,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Word,
    Output,
    /// The target of a redirection that leaves the standard output where it is, such as `2>/dev/null` or `2>&1`.
    OtherStream,
    Input,
    InputFile,
    /// The word that will end a here-document.
    Delimiter,
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    done: Vec<Command>,
    command: Command,
    word: Option<String>,
    role: Role,
    /// Each here-document that starts on the next line: the position of its command, and its last line.
    waiting: Vec<(usize, String)>,
    /// The positions of the commands that a pipe leads into.
    piped: Vec<usize>,
    /// The command is inside `"$(…)"`, so the quoted text goes on after its bracket.
    is_in_quotes: bool,
    depth: u32,
}

pub(crate) fn commands(line: &str) -> Vec<Command> {
    let mut lexer = Lexer { rest: line, ..Lexer::default() };
    while let Some(mark) = lexer.next() {
        lexer.take(mark);
    }
    lexer.end_command();
    let Lexer { mut done, piped, .. } = lexer;
    for position in piped.into_iter().filter(|&position| position > 0) {
        if let [before, command, ..] = &mut done[position - 1..] {
            command.input = command.input.take().or_else(|| before.printed());
            if let [cat, path] = &before.words[..]
                && cat == "cat"
            {
                command.input_file = Some(path.clone());
            }
        }
    }
    done
}

impl Command {
    /// The `NAME=value` words in front of its program.
    pub(crate) fn assignments(&self) -> impl Iterator<Item = &String> {
        let leads = |word: &&String| word.contains('=') || *word == "env" || *word == "export";
        self.words.iter().take_while(leads).filter(|word| word.contains('='))
    }

    /// What it prints, where that is plain to see.
    pub(crate) fn printed(&self) -> Option<String> {
        match &self.words[..] {
            [cat] if cat == "cat" => self.input.clone(),
            [echo, words @ ..] if echo == "echo" => Some(words.join(" ")),
            _ => None,
        }
    }
}

/// The file that a word such as `$(cat a.md)` or `$(<a.md)` stands for.
pub(crate) fn file_read_by(word: &str) -> Option<&str> {
    let inner = word.strip_prefix("$(")?.strip_suffix(')')?.trim();
    let path = inner.strip_prefix("cat ").or(inner.strip_prefix('<'))?;
    Some(path.trim().trim_matches(['"', '\''])).filter(|path| !path.contains(['<', '\n']))
}

/// Whether a word such as `$(pwd)` only stands for a value, so that the command around it is best read as one.
fn is_plain_value(word: &str) -> bool {
    const PROGRAMS: &[&str] =
        &["pwd", "nproc", "mktemp", "date", "dirname", "go env", "git rev-parse --show"];
    word.strip_prefix("$(").is_some_and(|inner| PROGRAMS.iter().any(|program| inner.starts_with(program)))
}

/// The lines before the one that is `delimiter`, and what follows that.
fn here_document<'a>(text: &'a str, delimiter: &str) -> (&'a str, &'a str) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim() == delimiter {
            return (text[..start].trim_end_matches('\n'), &text[start + line.len()..]);
        }
        start += line.len();
    }
    (text, "")
}

impl Lexer<'_> {
    fn next(&mut self) -> Option<char> {
        let mark = self.rest.chars().next()?;
        self.rest = &self.rest[mark.len_utf8()..];
        Some(mark)
    }

    fn skips(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    fn push(&mut self, text: &str) {
        *self.word.get_or_insert_default() += text;
    }

    fn take(&mut self, mark: char) {
        match mark {
            '\'' => {
                let (quoted, rest) = self.rest.split_once('\'').unwrap_or((self.rest, ""));
                self.push(quoted);
                self.rest = rest;
            }
            '"' => self.quoted('"', |escaped| "\"\\$`".contains(escaped).then_some(escaped)),
            '$' if self.skips("'") => {
                self.quoted('\'', |escaped| Some(if escaped == 'n' { '\n' } else { escaped }))
            }
            '$' if self.substitution().is_some() => {}
            '\\' => match self.next() {
                // Before a line end, it only joins the lines.
                Some('\n') | None => {}
                Some(escaped) => self.word.get_or_insert_default().push(escaped),
            },
            '#' if self.word.is_none() => {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..]
            }
            ' ' | '\t' | '\r' => self.end_word(),
            '&' if self.rest.starts_with('>') => self.end_word(),
            '>' => {
                let stream = self.word.take_if(|word| matches!(&**word, "1" | "2"));
                self.end_word();
                self.skips(">");
                let is_other_stream = self.skips("&") || stream.is_some_and(|number| number == "2");
                self.role = if is_other_stream { Role::OtherStream } else { Role::Output };
            }
            '<' => {
                self.end_word();
                self.role = if self.skips("<<") {
                    Role::Input
                } else if self.skips("<-") || self.skips("<") {
                    Role::Delimiter
                } else {
                    Role::InputFile
                };
            }
            ')' if std::mem::take(&mut self.is_in_quotes) => {
                self.end_command();
                self.take('"');
            }
            '\n' | ';' | '&' | '|' | '(' | ')' => {
                self.end_command();
                match mark {
                    '&' if self.skips("&") => self.link(Link::And),
                    '&' => self.link(Link::Background),
                    '|' if self.skips("|") => self.link(Link::Or),
                    '|' => {
                        self.skips("&");
                        self.link(Link::Pipe);
                        self.piped.push(self.done.len());
                    }
                    '(' => self.depth = self.depth.saturating_add(1),
                    ')' => self.depth = self.depth.saturating_sub(1),
                    '\n' => self.read_here_documents(),
                    _ => {}
                }
            }
            _ => self.word.get_or_insert_default().push(mark),
        }
    }

    fn link(&mut self, link: Link) {
        if let Some(last) = self.done.last_mut() {
            last.link = link;
        }
    }

    fn read_here_documents(&mut self) {
        for (position, delimiter) in std::mem::take(&mut self.waiting) {
            let (text, rest) = here_document(self.rest, &delimiter);
            if let Some(command) = self.done.get_mut(position) {
                command.input = Some(text.to_owned());
            }
            self.rest = rest;
        }
    }

    /// `escape` gives what a backslash and a character stand for, if not for themselves.
    fn quoted(&mut self, end: char, escape: fn(char) -> Option<char>) {
        self.push("");
        while let Some(mark) = self.next().filter(|&mark| mark != end) {
            let escaped = if mark == '\\' { self.rest.chars().next().and_then(escape) } else { None };
            if escaped.is_some() {
                self.next();
            }
            // In `url="$(gh …)"`, the quoted text is itself a command.
            let is_assigned = self.word.as_ref().is_some_and(|word| word.ends_with('='));
            if mark == '$'
                && end == '"'
                && is_assigned
                && self.command.words.is_empty()
                && self.rest.starts_with("(gh ")
            {
                self.next();
                self.is_in_quotes = true;
                return self.end_command();
            }
            if mark != '$' || self.substitution().is_none() {
                self.word.get_or_insert_default().push(escaped.unwrap_or(mark));
            }
        }
    }

    /// After a `$`: the way in which agents pass a long text.
    fn substitution(&mut self) -> Option<()> {
        let end = self.rest.bytes().take(MAX_PATH_BYTES).position(|byte| byte == b')');
        if let Some(word) = end
            .map(|end| format!("${}", &self.rest[..=end]))
            .filter(|word| file_read_by(word).is_some() || is_plain_value(word))
        {
            self.push(&word);
            self.rest = &self.rest[word.len() - 1..];
            return Some(());
        }
        let (delimiter, body) = self
            .rest
            .strip_prefix('(')?
            .trim_start()
            .strip_prefix("cat")?
            .trim_start()
            .strip_prefix("<<")?
            .split_once('\n')?;
        let (text, rest) = here_document(body, delimiter.trim_matches(['-', ' ', '\r', '\'', '"', '\\']));
        self.push(text);
        self.rest = rest.trim_start().strip_prefix(')').unwrap_or(rest);
        Some(())
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match std::mem::take(&mut self.role) {
            Role::Word => self.command.words.push(word),
            Role::Output => self.command.output = Some(word),
            Role::OtherStream => {}
            Role::Input => self.command.input = Some(word),
            Role::InputFile => self.command.input_file = Some(word),
            Role::Delimiter => self.waiting.push((self.done.len(), word)),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.role = Role::Word;
        let command = std::mem::take(&mut self.command);
        if !command.words.is_empty() {
            self.done.push(Command { depth: self.depth, ..command });
        }
    }
}
