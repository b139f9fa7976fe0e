//! Turns an output into plain lines: no colours, and no prefix from a tool that runs the runner.

use std::borrow::Cow;
use std::collections::HashMap;

/// Prefixes nest, as when CI runs turbo in a container.
const MAX_PREFIXES: usize = 3;
const MAX_PREFIX_BYTES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Without the white space around it.
    pub(super) text: &'a str,
    /// Bytes of white space before the text.
    pub(super) indent: usize,
    /// Its place in the whole output.
    pub(super) number: usize,
    /// It is also in another stream without its prefix. A reader that goes by how a line ends must pass it over here.
    pub(super) has_prefix: bool,
}

impl<'a> Line<'a> {
    pub(super) fn new(line: &'a str, number: usize) -> Self {
        let text = line.trim_ascii_start();
        Self { text: text.trim_ascii_end(), indent: line.len() - text.len(), number, has_prefix: false }
    }

    /// The `name` of `3) name`.
    pub(super) fn after_ordinal(&self) -> Option<&'a str> {
        after_digits(self.text)?.strip_prefix(") ")
    }

    pub(super) fn starts_with_digit(&self) -> bool {
        self.text.as_bytes().first().is_some_and(u8::is_ascii_digit)
    }
}

/// What follows the digits that a text starts with, if it starts with any.
pub(super) fn after_digits(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &text[digits..])
}

/// Without colours and other control sequences, and with `\n` for every line end.
pub(crate) fn without_escapes(output: &str) -> Cow<'_, str> {
    let output = output.trim_start_matches('\u{feff}');
    let next_control = |text: &str| memchr::memchr3(0x1b, b'\r', 0x08, text.as_bytes());
    if next_control(output).is_none() {
        return Cow::Borrowed(output);
    }
    let mut plain = String::with_capacity(output.len());
    let mut rest = output;
    while let Some(at) = next_control(rest) {
        plain.push_str(&rest[..at]);
        let control = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        if control == 0x1b {
            rest = after_escape_sequence(rest);
        } else if control == b'\r' && !rest.starts_with(['\n', '\r']) {
            plain.push('\n');
        }
    }
    plain.push_str(rest);
    Cow::Owned(plain)
}

/// `text` follows an escape character.
fn after_escape_sequence(text: &str) -> &str {
    if let Some(sequence) = text.strip_prefix('[') {
        let end = sequence.trim_start_matches(|character| (' '..='?').contains(&character));
        return end.strip_prefix(|character| ('@'..='~').contains(&character)).unwrap_or(end);
    }
    // A link or a window title, which ends with a bell or with another escape sequence.
    if let Some(command) = text.strip_prefix(']') {
        let end = command.trim_start_matches(|character| !matches!(character, '\u{7}' | '\u{1b}' | '\n'));
        return end.strip_prefix('\u{7}').unwrap_or(end);
    }
    text.strip_prefix('\\').or_else(|| text.strip_prefix("(B")).unwrap_or(text)
}

/// As `str::lines`, which is slower.
fn raw_lines(output: &str) -> impl Iterator<Item = &str> {
    let mut rest = output;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = &rest[..end];
        rest = rest.get(end + 1..).unwrap_or_default();
        Some(line)
    })
}

pub(super) fn split(output: &str) -> Vec<Line<'_>> {
    raw_lines(output).enumerate().map(|(number, line)| Line::new(line, number)).collect()
}

/// All lines as they are, and then the lines of each prefix without it.
///
/// Packages that are tested in parallel print between each other's lines, so each is read apart. The first stream
/// keeps every line, so that no harm is done by a line that only seems to have a prefix.
pub(super) fn streams(output: &str) -> Vec<Vec<Line<'_>>> {
    let mut streams = vec![Vec::new()];
    let mut stream_of_labels = HashMap::new();
    for (number, line) in raw_lines(output).enumerate() {
        let mut labels = [None; MAX_PREFIXES];
        let mut rest = line;
        for slot in &mut labels {
            let Some((label, after)) = split_prefix(rest) else { break };
            *slot = Some(label);
            rest = after;
        }
        let has_prefix = labels[0].is_some();
        streams[0].push(Line { has_prefix, ..Line::new(line, number) });
        if has_prefix {
            let stream = *stream_of_labels.entry(labels).or_insert(streams.len());
            if stream == streams.len() {
                streams.push(Vec::new());
            }
            streams[stream].push(Line::new(rest, number));
        }
    }
    streams
}

/// The part of a line's prefix that names its source, and the line without the prefix.
fn split_prefix(line: &str) -> Option<(&str, &str)> {
    match line.as_bytes().first()? {
        b' ' | b'\t' => None,
        b'[' => bracketed_label(line),
        b'#' => docker_build_step(line),
        b'0'..=b'9' => after_timestamp(line).or_else(|| after_line_number(line)).map(|rest| ("", rest)),
        _ => named_task(line).or_else(|| ci_job(line)),
    }
}

/// `[web] `, from concurrently, mise and yarn. Maven's log levels belong to its lines.
fn bracketed_label(line: &str) -> Option<(&str, &str)> {
    let end = line.bytes().take(MAX_PREFIX_BYTES).position(|byte| byte == b']')?;
    let (label, rest) = (&line[1..end], &line[end + 1..]);
    if matches!(label, "INFO" | "WARNING" | "WARN" | "ERROR") {
        return None;
    }
    let is_time = label.starts_with(|first: char| first.is_ascii_digit()) && label.contains(':');
    Some((if is_time { "" } else { label }, after_space(rest.strip_prefix(':').unwrap_or(rest))?))
}

/// `#12 3.456 `
fn docker_build_step(line: &str) -> Option<(&str, &str)> {
    let after_step = after_digits(&line[1..])?;
    let rest = after_digits(after_digits(after_step.strip_prefix(' ')?)?.strip_prefix('.')?)?;
    Some((&line[..line.len() - after_step.len()], after_space(rest)?))
}

/// `2026-01-31T10:00:00.1234567Z `
fn after_timestamp(line: &str) -> Option<&str> {
    if line.as_bytes().get(10) != Some(&b'T') {
        return None;
    }
    let rest = line.trim_start_matches(|character| matches!(character, '0'..='9' | '-' | 'T' | ':' | '.'));
    after_space(rest.strip_prefix('Z')?)
}

/// `12:` or `12-`, from `grep -n` on a pipe.
fn after_line_number(line: &str) -> Option<&str> {
    after_digits(line)?.strip_prefix([':', '-'])
}

/// `web:test: ` from turbo, `apps/web test: ` from pnpm and bun, `@shop/web: ` from lerna, and `web-1  | ` from
/// docker compose.
fn named_task(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(line);
    if let Some(label) = name.strip_suffix(':') {
        let is_task = match label.split_once(':') {
            Some((package, task)) => {
                task.starts_with(|first: char| first.is_ascii_alphabetic())
                    && (package.starts_with('@') || !package.contains('.'))
            }
            None => label.starts_with('@'),
        };
        return if is_task { Some((label, after_space(rest)?)) } else { None };
    }
    let rest = rest.strip_prefix(' ')?;
    if let Some(rest) = rest.trim_start_matches(' ').strip_prefix('|') {
        let is_container = name.trim_end_matches(|last: char| last.is_ascii_digit()).ends_with(['-', '_'])
            || name.contains('-');
        return if is_container { Some((name, after_space(rest)?)) } else { None };
    }
    let (script, rest) = split_name(rest);
    let is_package = name.contains('/') || name == "." || script.starts_with("test");
    if is_package && script.ends_with(':') { Some((name, after_space(rest)?)) } else { None }
}

/// `job<tab>step<tab>timestamp `, from `gh run view --log`.
fn ci_job(line: &str) -> Option<(&str, &str)> {
    let tab = memchr::memchr(b'\t', line.as_bytes())?;
    let (job, rest) = (&line[..tab], &line[tab + 1..]);
    let (_step, rest) = rest.split_once('\t')?;
    Some((job, after_timestamp(rest.trim_start_matches('\u{feff}'))?))
}

fn split_name(text: &str) -> (&str, &str) {
    let is_in_name = |byte: &u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'@' | b'/' | b'-' | b'_' | b'.' | b':' | b'#')
    };
    text.split_at(text.bytes().take(MAX_PREFIX_BYTES).take_while(is_in_name).count())
}

/// A prefix ends with a space, which is often trimmed from an empty line.
fn after_space(rest: &str) -> Option<&str> {
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

/// A heading, with the lines under it.
pub(super) struct Section<'s, 'a, Title> {
    pub(super) title: Title,
    pub(super) heading: Line<'a>,
    pub(super) body: &'s [Line<'a>],
}

/// Each line that `title_of` accepts, with the lines up to the next such line or the first that `ends` it.
pub(super) fn sections<'s, 'a, Title>(
    lines: &'s [Line<'a>],
    title_of: impl Fn(&Line<'a>) -> Option<Title>,
    ends: impl Fn(&Line<'a>) -> bool,
) -> impl Iterator<Item = Section<'s, 'a, Title>> {
    lines.iter().enumerate().filter_map(move |(index, heading)| {
        let title = title_of(heading)?;
        let below = &lines[index + 1..];
        let length = below.iter().take_while(|line| title_of(line).is_none() && !ends(line)).count();
        Some(Section { title, heading: *heading, body: &below[..length] })
    })
}

pub(super) fn texts<'s, 'a>(lines: &'s [Line<'a>]) -> impl DoubleEndedIterator<Item = &'a str> + 's {
    lines.iter().map(|line| line.text)
}

/// The first six lines that are not blank, as one line.
pub(super) fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(str::trim).filter(|line| !line.is_empty()).take(6).collect::<Vec<_>>().join(" ")
}
