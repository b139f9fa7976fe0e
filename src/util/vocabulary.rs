//! Names among which many near ones are looked for. It gives what [`super::suggest`] gives, without comparing them all.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::sort::Sort;
use super::suggest::{
    MAX_COMPARED_BYTES, MAX_SLIP_DISTANCE, SHORTEST_START, add_row, is_slip_for, lower_case, max_distance,
    nearest_with_distance,
};

/// Sorting the names takes about as long as comparing them all this many times.
const SEARCHES_BEFORE_SORTING: usize = 4;

pub(crate) struct Vocabulary {
    names: Vec<String>,
    /// A name has `İ`, the one letter whose lower case is two, so that names are further apart in lower case.
    has_growing_letter: bool,
    searches: AtomicUsize,
    sorted: OnceLock<Vec<Entry>>,
}

struct Entry {
    /// The name in lower case.
    letters: Vec<char>,
    /// Its position among the names.
    position: usize,
}

impl<Name: Into<String>> FromIterator<Name> for Vocabulary {
    fn from_iter<Names: IntoIterator<Item = Name>>(names: Names) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let has_growing_letter = names.iter().any(|name| name.contains('İ'));
        Self { names, has_growing_letter, searches: AtomicUsize::new(0), sorted: OnceLock::new() }
    }
}

impl Vocabulary {
    /// In the order in which they were given.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// As [`super::suggest::nearest`].
    pub(crate) fn nearest(&self, name: &str) -> Option<&str> {
        Self::nearest_in_any([self], name, &|_| true)
    }

    /// The same among the names of several vocabularies that pass a test.
    pub(crate) fn nearest_in_any<'v>(
        all: impl IntoIterator<Item = &'v Self>,
        name: &str,
        test: &dyn Fn(&str) -> bool,
    ) -> Option<&'v str> {
        let of_each = all.into_iter().filter_map(|names| names.nearest_with_distance(name, test));
        of_each.min_by_key(|(distance, _)| *distance).map(|(_, near)| near)
    }

    fn nearest_with_distance(&self, name: &str, test: &dyn Fn(&str) -> bool) -> Option<(usize, &str)> {
        if name.len() > MAX_COMPARED_BYTES || name.is_empty() {
            return None;
        }
        let Some(sorted) = self.sorted() else {
            return nearest_with_distance(name, self.names().filter(|other| test(other)));
        };
        let letters = lower_case(name);
        let max_distance = max_distance(letters.len());
        let mut best: Option<(usize, usize)> = None;
        let mut consider = |distance: usize, entry: &Entry| {
            let found = (distance, entry.position);
            if best.is_none_or(|best| found < best) && test(&self.names[entry.position]) {
                best = Some(found);
            }
            best.map_or(max_distance, |(distance, _)| distance.min(max_distance))
        };
        // A name that starts with the other is near however much longer it is.
        for length in SHORTEST_START..=letters.len() {
            let longer = starting_with(sorted, &letters[..length]).iter();
            for entry in longer.take_while(|entry| length == letters.len() || entry.letters.len() == length) {
                consider(entry.letters.len().abs_diff(letters.len()), entry);
            }
        }
        visit_within(sorted, &letters, max_distance, &mut consider);
        best.map(|(distance, position)| (distance, &*self.names[position]))
    }

    /// Whether `name` [is a slip](is_slip_for) for one of those that pass a test.
    pub(crate) fn has_slip(&self, name: &str, test: &dyn Fn(&str) -> bool) -> bool {
        let is_meant = |other: &str| is_slip_for(name, other) && test(other);
        // The sorted names lack the longest, and outside ASCII a letter's lower case may be several letters.
        let is_plain = name.is_ascii() && name.len() + MAX_SLIP_DISTANCE <= MAX_COMPARED_BYTES;
        match self.sorted() {
            Some(sorted) if is_plain && !self.has_growing_letter => {
                let mut is_found = false;
                visit_within(sorted, &lower_case(name), MAX_SLIP_DISTANCE, &mut |_, entry| {
                    is_found |= is_meant(&self.names[entry.position]);
                    MAX_SLIP_DISTANCE
                });
                is_found
            }
            _ => self.names().any(is_meant),
        }
    }

    /// None until sorting pays.
    fn sorted(&self) -> Option<&[Entry]> {
        if self.sorted.get().is_none()
            && self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_BEFORE_SORTING
        {
            return None;
        }
        Some(self.sorted.get_or_init(|| {
            let compared = self.names().enumerate().filter(|(_, name)| name.len() <= MAX_COMPARED_BYTES);
            let mut entries: Vec<Entry> =
                compared.map(|(position, name)| Entry { letters: lower_case(name), position }).collect();
            entries.order_by(|one, other| one.letters.cmp(&other.letters));
            entries
        }))
    }
}

fn starting_with<'e>(sorted: &'e [Entry], start: &[char]) -> &'e [Entry] {
    let from_there = &sorted[sorted.partition_point(|entry| *entry.letters < *start)..];
    &from_there[..from_there.partition_point(|entry| entry.letters.starts_with(start))]
}

/// Gives `visit` each entry that is at most `limit` edits from a name, with that distance. `visit` returns the limit
/// from there on.
///
/// Sorted names are a trie: those with the same start share the first rows of the table of distances, and are passed
/// over together once a row has nothing within the limit.
fn visit_within(
    sorted: &[Entry],
    name: &[char],
    mut limit: usize,
    visit: &mut dyn FnMut(usize, &Entry) -> usize,
) {
    let width = name.len() + 1;
    // One row for the empty text, and one for each letter of `tabled`.
    let mut table: Vec<usize> = (0..width).collect();
    let mut tabled: &[char] = &[];
    let mut rest = sorted;
    while let Some(entry) = rest.first() {
        let letters = &*entry.letters;
        let mut length = letters.iter().zip(tabled).take_while(|(one, other)| one == other).count();
        table.truncate((length + 1) * width);
        let mut is_too_far = false;
        while length < letters.len() && !is_too_far {
            length += 1;
            is_too_far = add_row(&mut table, name, &letters[..length]) > limit;
        }
        tabled = &letters[..length];
        if is_too_far {
            rest = &rest[count_starting_with(rest, tabled)..];
            continue;
        }
        let distance = table[table.len() - 1];
        if distance <= limit {
            limit = visit(distance, entry);
        }
        rest = &rest[1..];
    }
}

/// The first entry has that start. Most such runs are short, so their end is looked for nearby first.
fn count_starting_with(sorted: &[Entry], start: &[char]) -> usize {
    let has_start = |entry: &Entry| entry.letters.starts_with(start);
    let mut bound = 1;
    while sorted.get(bound).is_some_and(has_start) {
        bound *= 2;
    }
    sorted[..bound.min(sorted.len())].partition_point(has_start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::suggest::nearest;

    #[test]
    fn it_finds_what_comparing_every_name_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut name = || -> String {
            (0..random.usize(0..9)).map(|_| ['a', 'b', 'B', 'c', '_', 'é', 'İ'][random.usize(0..7)]).collect()
        };
        for count in 0..120 {
            let names: Vec<String> =
                (0..count).map(|_| name()).filter(|name| count % 2 == 0 || !name.contains('İ')).collect();
            let vocabulary: Vocabulary = names.iter().collect();
            for _ in 0..60 {
                let wanted = name();
                let all = || names.iter().map(String::as_str);
                assert_eq!(vocabulary.nearest(&wanted), nearest(&wanted, all()), "{wanted} in {names:?}");
                let is_long = |other: &str| other.len() > 4;
                assert_eq!(
                    Vocabulary::nearest_in_any([&vocabulary], &wanted, &is_long),
                    nearest(&wanted, all().filter(|other| is_long(other)))
                );
                let has_slip = all().any(|other| is_slip_for(&wanted, other));
                assert_eq!(vocabulary.has_slip(&wanted, &|_| true), has_slip, "{wanted} in {names:?}");
            }
        }
    }
}
