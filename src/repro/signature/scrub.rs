//! Removes from a line what differs between two runs of the same failure. Line numbers and values stay.

use crate::util::wording::is_unprintable;

/// What becomes of an absolute path outside the working folder.
#[derive(Clone, Copy)]
pub(super) enum Paths {
    /// In a message, it is likely a temporary file with a random name.
    Hide,
    KeepName,
}

const TIME_UNITS: &[&str] = &["ns", "us", "µs", "ms", "s", "sec", "secs", "seconds", "milliseconds"];

/// Without colours and other control sequences, and with `\n` for every line end.
pub(in crate::repro) fn without_escapes(output: &str) -> String {
    let mut plain = String::with_capacity(output.len());
    let mut characters = output.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\u{1b}' if characters.next_if_eq(&'[').is_some() => {
                characters.find(|last| !(' '..='?').contains(last));
            }
            '\r' if characters.peek() != Some(&'\n') => plain.push('\n'),
            _ if is_unprintable(character) && !matches!(character, '\n' | '\t') => {}
            _ => plain.push(character),
        }
    }
    plain
}

pub(super) fn scrub(line: &str, folder: &str, paths: Paths) -> String {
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
        format!(
            "{}{rest}",
            scrub_word(word, neighbour(index.wrapping_sub(back)), neighbour(index + 1), rest == ">", paths)
        )
    });
    scrubbed.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The word, or a placeholder if it differs from run to run. `before` and `after` are the words next to it,
/// and `ends_tag` tells that `>` follows.
fn scrub_word<'a>(word: &'a str, before: &str, after: &str, ends_tag: bool, paths: Paths) -> &'a str {
    let is_number =
        |text: &str| text.starts_with(|first: char| first.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let has_digits = |text: &str, separator, lengths: &[usize]| {
        text.split(separator).map(str::len).eq(lengths.iter().copied())
            && text.chars().all(|digit| digit == separator || digit.is_ascii_hexdigit())
    };
    let is_long_hex =
        |digits: &str| digits.len() >= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    // pytest shortens `<Foo object at 0x7f412e3b1f90>` to `<Foo ob...7f412e3b1f90>`.
    let is_address = word.trim_start_matches('+').strip_prefix("0x").is_some_and(is_long_hex)
        || (ends_tag
            && word
                .rsplit_once("...")
                .is_some_and(|(_, end)| is_long_hex(end.rsplit('x').next().unwrap_or(end))));
    let is_id = is_number(word)
        && (["pid", "process", "goroutine"].iter().any(|name| before.eq_ignore_ascii_case(name))
            || (before == "id" && word.len() >= 10));
    let is_duration = TIME_UNITS.iter().any(|unit| word.strip_suffix(unit).is_some_and(is_number))
        || (is_number(word) && TIME_UNITS.contains(&after));
    let is_clock = word.get(..8).is_some_and(|start| has_digits(start, ':', &[2, 2, 2]))
        || word.split_once('.').is_some_and(|(span, _)| has_digits(span, ':', &[1, 2, 2]))
        || (word.get(..10).is_some_and(|start| has_digits(start, '-', &[4, 2, 2]))
            && word[10..].starts_with('T'));
    let is_local_port = ["127.0.0.1:", "localhost:"]
        .iter()
        .any(|host| word.strip_prefix(host).is_some_and(|port| port.len() == 5 && is_number(port)));
    let is_absolute = (word.starts_with('/') && word[1..].contains('/')) || word.get(1..3) == Some(":\\");
    if is_absolute {
        match paths {
            Paths::KeepName => word.rsplit(['/', '\\']).next().unwrap_or(word),
            Paths::Hide => "<path>",
        }
    } else if is_number(before) && TIME_UNITS.contains(&word) {
        // The number before this unit has become `<time>`.
        ""
    } else if is_address || is_local_port {
        "<address>"
    } else if is_duration || is_clock {
        "<time>"
    } else if is_id || has_digits(word, '-', &[8, 4, 4, 4, 12]) {
        "<id>"
    } else if word.strip_prefix("node:").is_some_and(is_number) {
        "node:<id>"
    } else {
        word
    }
}
