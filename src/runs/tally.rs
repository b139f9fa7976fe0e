//! Lists of labelled numbers, in which nearly every runner sums up a run.

use super::lines::after_digits;

/// No runner lists more, so a longer list is some other text.
const MAX_ITEMS: usize = 12;

#[derive(Default)]
pub(super) struct Tally<'a>(Vec<(&'a str, u64)>);

impl<'a> Tally<'a> {
    /// Reads `2 failed, 3 passed`. A remark in brackets after a label is left out.
    pub(super) fn of_numbers_first(text: &'a str, separator: char) -> Option<Self> {
        Self::of_items(text, separator, |item| {
            let (number, label) = number_and_rest(item)?;
            Some((label.split(" (").next()?, number))
        })
    }

    /// Reads `Failures: 2, Errors: 0`.
    pub(super) fn of_labels_first(text: &'a str) -> Option<Self> {
        Self::of_items(text, ',', |item| {
            let (label, number) = item.split_once(':')?;
            Some((label, number.trim().parse().ok()?))
        })
    }

    fn of_items(
        text: &'a str,
        separator: char,
        read_item: impl Fn(&'a str) -> Option<(&'a str, u64)>,
    ) -> Option<Self> {
        let mut tally = Self::default();
        for item in text.split(separator) {
            if tally.0.len() == MAX_ITEMS {
                return None;
            }
            tally.0.push(read_item(item.trim())?);
        }
        Some(tally)
    }

    /// For runners that give each number a line. It takes nothing, and says so, if it has that label already.
    pub(super) fn insert(&mut self, label: &'a str, number: u64) -> bool {
        let is_new = self.get(label).is_none();
        if is_new {
            self.0.push((label, number));
        }
        is_new
    }

    pub(super) fn get(&self, label: &str) -> Option<u64> {
        self.0.iter().find(|(known, _)| *known == label).map(|(_, number)| *number)
    }

    /// The numbers of those labels that it has.
    pub(super) fn numbers(&self, labels: &[&str]) -> Vec<u64> {
        labels.iter().filter_map(|label| self.get(label)).collect()
    }

    pub(super) fn sum(&self, labels: &[&str]) -> u64 {
        labels.iter().filter_map(|label| self.get(label)).fold(0, u64::saturating_add)
    }

    pub(super) fn has_any(&self, labels: &[&str]) -> bool {
        self.0.iter().any(|(label, _)| labels.contains(label))
    }

    pub(super) fn has_only(&self, labels: &[&str]) -> bool {
        self.0.iter().all(|(label, _)| labels.contains(label))
    }
}

/// The number and the words of `12 passed`.
pub(super) fn number_and_rest(text: &str) -> Option<(u64, &str)> {
    let rest = after_digits(text)?;
    let words = rest.strip_prefix(' ')?;
    Some((text[..text.len() - rest.len()].parse().ok()?, words))
}

/// Whether a text is a time such as `0.02s`, `12 ms` or `1m30s`.
pub(super) fn is_duration(text: &str) -> bool {
    after_digits(text).is_some()
        && text.ends_with(['s', 'm', 'h'])
        && text
            .trim_end_matches("seconds")
            .chars()
            .all(|part| part.is_ascii_digit() || ". hmnsuµ".contains(part))
}

/// A test's name without the ` (12 ms)` or ` [12 ms]` after it.
pub(super) fn without_duration(name: &str) -> &str {
    let split = name.strip_suffix([')', ']']).and_then(|name| name.rsplit_once(['(', '[']));
    match split {
        Some((name, time)) if is_duration(time.trim_start_matches("< ")) => name.trim_end(),
        _ => name,
    }
}
