//! Small pieces of the wording that all messages share.

const MAX_QUOTED_CHARS: usize = 80;
const MAX_LISTED: usize = 6;

/// Whether a character could move the cursor, start an escape sequence or reorder the text around it.
#[doc(hidden)]
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// The text on one line, with every character that a terminal would act on spelt out.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// `1234567` as `1,234,567`.
#[doc(hidden)]
pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// A count with its noun: `1 state`, `2 states`.
#[doc(hidden)]
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// Text from the input, in backticks. It never holds one itself, so a renderer can split a message at them.
#[doc(hidden)]
pub fn quoted(text: &str) -> String {
    quoted_up_to(text, MAX_QUOTED_CHARS)
}

/// As [`quoted`], with a higher limit, since a path is of no use once it is cut.
pub(crate) fn quoted_path(path: &str) -> String {
    quoted_up_to(path, 300)
}

/// As [`quoted`], with another limit on its characters.
pub(crate) fn quoted_up_to(text: &str, most: usize) -> String {
    let (kept, cut) = match text.char_indices().nth(most) {
        Some((end, _)) => (&text[..end], "…"),
        None => (text, ""),
    };
    if kept.is_empty() {
        return "`\"\"`".to_owned();
    }
    format!("`{}{cut}`", printable(kept).replace('`', "\\u{60}"))
}

/// Whether a message ends on text that [`quoted`] cut short.
pub(crate) fn is_shortened(message: &str) -> bool {
    message.ends_with("…`")
}

/// `a`, `a and b`, `a, b and c`; a long list ends in `and 3 more`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    listed_from(&mut items.into_iter(), conjunction)
}

/// Not generic, so that it is compiled once.
fn listed_from(items: &mut dyn Iterator<Item = String>, conjunction: &str) -> String {
    let mut shown: Vec<String> = items.take(MAX_LISTED).collect();
    if let Some(next) = items.next() {
        let rest = items.count() as u64;
        shown.push(if rest == 0 { next } else { format!("{} more", thousands(rest + 1)) });
    }
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { format!("{} {conjunction} {last}", shown.join(", ")) }
}

/// A size in the largest binary unit that divides it.
pub(crate) fn bytes(size: u64) -> String {
    [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| size > 0 && size.trailing_zeros() >= *shift)
        .map_or_else(|| counted(size, "byte"), |(shift, unit)| format!("{} {unit}", size >> shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_break_out() {
        assert_eq!(quoted("a`b\n\u{1b}[31m\u{202e}é"), r"`a\u{60}b\n\u{1b}[31m\u{202e}é`");
        assert_eq!(quoted(&"é".repeat(81)), format!("`{}…`", "é".repeat(80)));
    }

    #[test]
    fn lists_read_as_prose() {
        let list = |count: u32| listed((1..=count).map(|item| item.to_string()), "and");
        assert_eq!(list(1), "1");
        assert_eq!(list(3), "1, 2 and 3");
        assert_eq!(list(7), "1, 2, 3, 4, 5, 6 and 7");
        assert_eq!(list(8), "1, 2, 3, 4, 5, 6 and 2 more");
    }

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!([999, 1000, 1_234_567].map(thousands), ["999", "1,000", "1,234,567"]);
        assert_eq!([1 << 30, 1536 << 20, 1000].map(bytes), ["1 GiB", "1536 MiB", "1,000 bytes"]);
    }
}
