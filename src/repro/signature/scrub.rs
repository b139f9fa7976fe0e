//! Removes from a line what differs between two runs of the same failure. Line numbers and values stay.

use std::borrow::Cow;

use super::temporary::without_temporary_names;

/// What a text is in a failure, which decides how much of it is chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// An absolute path outside the working folder is removed, since it is likely a temporary file.
    Message,
    /// Of such a path, the file's name stays.
    Frame,
    /// Paths and times stay, since two tests may differ only in them: `GET /users/1`, `waits 5 ms`.
    TestName,
    /// A line of an unknown tool, which may be any of these. Paths stay, and times do not.
    Line,
}

const TIME_UNITS: &[&str] =
    &["ns", "us", "µs", "ms", "s", "sec", "secs", "second", "seconds", "milliseconds"];
const LOCAL_HOSTS: &[&str] = &["127.0.0.1:", "localhost:", "0.0.0.0:", "::1:", ":::"];
const WORDS_BEFORE_IDS: &[&str] = &["pid", "process", "goroutine", "thread", "seed", "--seed"];

pub(super) fn scrub(line: &str, folder: &str, part: Part) -> String {
    let inside = format!("{}/", folder.trim_end_matches('/'));
    let line = line.replace("file://", "");
    let line = if inside.len() > 1 {
        line.replace(&inside, "").replace(&inside.replace(' ', "%20"), "")
    } else {
        line
    };
    let is_break = |character: char| character.is_whitespace() || "\"'`()[]{}<>,;=".contains(character);
    let pieces: Vec<&str> = line.split_inclusive(is_break).collect();
    let word_of = |piece: &'_ str| piece.trim_end_matches(is_break).trim_end_matches(['.', ':']).len();
    let scrubbed = pieces.iter().enumerate().map(|(index, piece)| {
        let (word, rest) = piece.split_at(word_of(piece));
        let neighbour = |at: usize| pieces.get(at).map_or("", |piece| &piece[..word_of(piece)]);
        // In `id='1'`, the quotation mark is a piece of its own.
        let back = if matches!(pieces.get(index.wrapping_sub(1)), Some(&("'" | "\""))) { 2 } else { 1 };
        let word = Word {
            text: word,
            before: neighbour(index.wrapping_sub(back)),
            after: neighbour(index + 1),
            ends_tag: rest == ">",
        };
        format!("{}{rest}", word.scrubbed(part))
    });
    scrubbed.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A word, with those next to it.
struct Word<'a> {
    text: &'a str,
    before: &'a str,
    after: &'a str,
    /// `>` follows.
    ends_tag: bool,
}

impl<'a> Word<'a> {
    /// The word, or a placeholder if it differs from run to run.
    fn scrubbed(&self, part: Part) -> Cow<'a, str> {
        let word = self.text;
        let is_absolute = (word.starts_with('/') && word[1..].contains('/')) || word.get(1..3) == Some(":\\");
        let keeps_times = part == Part::TestName;
        let placeholder = if is_absolute && part == Part::Message {
            "<path>"
        } else if is_absolute && part == Part::Frame {
            return without_temporary_names(word.rsplit(['/', '\\']).next().unwrap_or(word));
        } else if !keeps_times && is_number(self.before) && TIME_UNITS.contains(&word) {
            // The number before this unit has become `<time>`.
            ""
        } else if self.is_address() {
            "<address>"
        } else if !keeps_times && self.is_time() {
            "<time>"
        } else if self.is_id() {
            "<id>"
        } else if word.strip_prefix("node:").is_some_and(is_number) {
            "node:<id>"
        } else {
            return without_address(word).map_or_else(|| without_temporary_names(word), Cow::Owned);
        };
        Cow::Borrowed(placeholder)
    }

    fn is_address(&self) -> bool {
        let is_pointer = self.text.trim_start_matches('+').strip_prefix("0x").is_some_and(is_long_hex);
        // pytest shortens `<Foo object at 0x7f412e3b1f90>` to `<Foo ob...7f412e3b1f90>`.
        let shortened = self.text.rsplit_once("...").map(|(_, end)| end.rsplit('x').next().unwrap_or(end));
        let is_local = LOCAL_HOSTS.iter().any(|host| self.text.strip_prefix(host).is_some_and(is_free_port));
        // `[::1]:40112` is split at its bracket.
        let is_port = (matches!(self.before, "" | "::1")
            && self.text.strip_prefix(':').is_some_and(is_free_port))
            || (self.before.eq_ignore_ascii_case("port") && is_free_port(self.text));
        is_pointer || (self.ends_tag && shortened.is_some_and(is_long_hex)) || is_local || is_port
    }

    fn is_time(&self) -> bool {
        let word = self.text;
        let is_duration = TIME_UNITS.iter().any(|unit| word.strip_suffix(unit).is_some_and(is_number))
            || (is_number(word) && TIME_UNITS.contains(&self.after));
        let is_clock = word.get(..8).is_some_and(|start| has_digit_groups(start, ':', &[2, 2, 2]))
            || word.split_once('.').is_some_and(|(span, _)| has_digit_groups(span, ':', &[1, 2, 2]))
            || (word.get(..10).is_some_and(|start| has_digit_groups(start, '-', &[4, 2, 2]))
                && word[10..].starts_with('T'));
        is_duration || is_clock
    }

    fn is_id(&self) -> bool {
        let is_named = WORDS_BEFORE_IDS.iter().any(|name| self.before.eq_ignore_ascii_case(name))
            || (self.before == "id" && self.text.len() >= 10);
        // Elixir prints a process as `#PID<0.123.0>`.
        (is_named && is_number(self.text))
            || self.before == "#PID"
            || has_digit_groups(self.text, '-', &[8, 4, 4, 4, 12])
    }
}

/// For a word with an address in it: `http://localhost:40112/a`, Ruby's `Cart:0x000055d0c0` or Java's `Cart@1b6d3586`.
fn without_address(word: &str) -> Option<String> {
    if let Some((class, address)) = word.rsplit_once(":0x").or_else(|| word.rsplit_once('@')) {
        let is_class = class.rsplit(['.', ':']).next()?.starts_with(char::is_uppercase);
        if is_class && address.len() >= 5 && address.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Some(format!("{class}@<address>"));
        }
    }
    let (before, after) = LOCAL_HOSTS.iter().find_map(|host| word.split_once(host))?;
    let rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let has_free_port = is_free_port(&after[..after.len() - rest.len()]);
    // Go prints both ends of a connection in one word.
    has_free_port.then(|| format!("{before}<address>{}", if rest.starts_with('-') { "" } else { rest }))
}

fn is_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// The ports that a system hands out have five digits. Those that people choose mostly have fewer.
fn is_free_port(text: &str) -> bool {
    text.len() == 5 && is_number(text)
}

fn is_long_hex(digits: &str) -> bool {
    digits.len() >= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn has_digit_groups(text: &str, separator: char, lengths: &[usize]) -> bool {
    text.split(separator).map(str::len).eq(lengths.iter().copied())
        && text.chars().all(|digit| digit == separator || digit.is_ascii_hexdigit())
}
