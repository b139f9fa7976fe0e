//! Whether a field's value is of its type, and is written in its quote.

use std::ops::Range;

use super::characters::{is_dash, is_word_character};
use super::context::FieldDef;
use super::quotable::{Quotable, with_lf};
use crate::util::time::Time;
use crate::util::wording::{listed, quoted};

/// What the value should have been, if it is not of the field's type.
pub(super) fn expected_value(field: &FieldDef, value: &str) -> Option<String> {
    let unsigned = value.strip_prefix('-').unwrap_or(value);
    match &*field.r#type {
        "integer" if unsigned.is_empty() || digits(unsigned) < unsigned.len() => {
            Some("an integer in plain digits".to_owned())
        }
        "date" if value.len() != 10 || Time::parse(&format!("{value}T00:00:00Z")).is_none() => {
            Some("a day that exists, as `YYYY-MM-DD`".to_owned())
        }
        "enum" if !field.r#enum.iter().any(|member| member == value) => {
            let members = listed(field.r#enum.iter().map(|member| quoted(member)), "or");
            Some(if members.is_empty() { "in its `enum`".to_owned() } else { members })
        }
        _ => None,
    }
}

/// The first occurrence of the quote that has the value in it. Word boundaries are taken from the whole
/// message, so that a quote cannot cut `15` out of `150`.
pub(super) fn find_value(
    field: &FieldDef,
    value: &str,
    cited: &Quotable,
    quote: &str,
) -> Option<Range<usize>> {
    let text = cited.text();
    let stands_alone = |place: &Range<usize>| {
        !text[..place.start].ends_with(is_word_character) && !text[place.end..].starts_with(is_word_character)
    };
    let places: Vec<Range<usize>> = match &*field.r#type {
        "text" => {
            return cited
                .occurrences(quote)
                .next()
                .filter(|span| text[span.clone()].contains(&*with_lf(value)));
        }
        "integer" => numbers(text)
            .filter(|token| {
                text[token.clone()]
                    .trim_start_matches('+')
                    .bytes()
                    .filter(|&byte| byte != b',')
                    .eq(value.bytes())
            })
            .collect(),
        _ => cited.occurrences(value).filter(stands_alone).collect(),
    };
    cited.occurrences(quote).find(|span| {
        places
            .get(places.partition_point(|place| place.start < span.start))
            .is_some_and(|place| place.end <= span.end)
    })
}

/// How many digits the text starts with.
fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The numbers in a text, each in full as people write it: `1,000`, `-2.5e3`. There is none in `p95` or
/// `x-5`.
fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at
                + text.as_bytes()[at..]
                    .iter()
                    .position(|byte| byte.is_ascii_digit() || matches!(byte, b'+' | b'-'))?;
            let is_attached = text[..start]
                .ends_with(|before| is_word_character(before) || is_dash(before) || ".+＋−".contains(before));
            let length = if is_attached { None } else { number_length(&text[start..]) };
            at = start + length.unwrap_or(1);
            if length.is_some() {
                return Some(start..at);
            }
        }
    })
}

/// The length of the number that the text starts with, if it starts with one.
fn number_length(text: &str) -> Option<usize> {
    let signed = |text: &str| usize::from(text.starts_with(['+', '-']));
    let whole = digits(&text[signed(text)..]);
    let mut end = signed(text) + whole;
    while (1..=3).contains(&whole) && text[end..].starts_with(',') && digits(&text[end + 1..]) == 3 {
        end += 4;
    }
    if text[end..].starts_with('.') && digits(&text[end + 1..]) > 0 {
        end += 1 + digits(&text[end + 1..]);
    }
    if let Some(exponent) =
        text[end..].strip_prefix(['e', 'E']).filter(|rest| digits(&rest[signed(rest)..]) > 0)
    {
        end += 1 + signed(exponent) + digits(&exponent[signed(exponent)..]);
    }
    (whole > 0).then_some(end)
}
