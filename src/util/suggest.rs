//! Suggestions for a name that does not exist.

use crate::util::wording::{listed, quoted};

/// Edit distance is quadratic, and nobody mistypes a name longer than this.
pub(super) const MAX_COMPARED_BYTES: usize = 200;
/// A name that another starts with is near it, unless it is shorter than this.
pub(super) const SHORTEST_START: usize = 3;
pub(super) const MAX_SLIP_DISTANCE: usize = 2;

/// The candidate that `name` is most likely a slip for, if one is close. Letter case costs nothing.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_with_distance(name, candidates).map(|(_, candidate)| candidate)
}

/// The most edits that leave another name near one of so many letters. They never replace all of it.
pub(super) fn max_distance(length: usize) -> usize {
    length.div_ceil(3).min(length.saturating_sub(1))
}

pub(super) fn nearest_with_distance<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<(usize, &'a str)> {
    if name.len() > MAX_COMPARED_BYTES || name.is_empty() {
        return None;
    }
    let name = lower_case(name);
    let max_distance = max_distance(name.len());
    let mut best: Option<(usize, &str)> = None;
    let mut table = Vec::from_iter(0..=name.len());
    for candidate in candidates.into_iter().filter(|candidate| candidate.len() <= MAX_COMPARED_BYTES) {
        let other = lower_case(candidate);
        let added = name.len().abs_diff(other.len());
        // Of two that are equally near, the first wins.
        let to_beat = best.map_or(usize::MAX, |(distance, _)| distance);
        let extends = name.len().min(other.len()) >= SHORTEST_START
            && (other.starts_with(&name) || name.starts_with(&other));
        if extends && added < to_beat {
            best = Some((added, candidate));
        }
        let too_far = to_beat.min(max_distance + 1);
        if extends || added >= too_far {
            continue;
        }
        table.truncate(name.len() + 1);
        let is_near = (1..=other.len()).all(|length| add_row(&mut table, &name, &other[..length]) < too_far);
        if is_near && table[table.len() - 1] < too_far {
            best = Some((table[table.len() - 1], candidate));
        }
    }
    best
}

pub(super) fn lower_case(name: &str) -> Vec<char> {
    if name.is_ascii() {
        name.bytes().map(|byte| char::from(byte.to_ascii_lowercase())).collect()
    } else {
        name.to_lowercase().chars().collect()
    }
}

/// Adds the optimal string alignment distances from `text` to each start of `name`, and returns the least of them.
/// The table has the rows of all shorter starts of `text`. No later row has a smaller least.
pub(super) fn add_row(table: &mut Vec<usize>, name: &[char], text: &[char]) -> usize {
    let (width, length) = (name.len() + 1, text.len());
    let (row, above) = (length * width, (length - 1) * width);
    let letter = text[length - 1];
    let mut least = length;
    table.push(length);
    for column in 1..width {
        let replaced = table[above + column - 1] + usize::from(name[column - 1] != letter);
        let mut distance = replaced.min(table[above + column] + 1).min(table[row + column - 1] + 1);
        if length > 1 && column > 1 && name[column - 2] == letter && name[column - 1] == text[length - 2] {
            distance = distance.min(table[above - width + column - 2] + 1);
        }
        least = least.min(distance);
        table.push(distance);
    }
    least
}

/// Whether two names are at most two letters apart. Short ones, such as `rules` and `routes`, are so by chance, and
/// may differ in only one unless the letters are merely added.
pub(crate) fn is_slip_for(name: &str, other: &str) -> bool {
    const LONG_NAME: usize = 10;
    let added = name.len().abs_diff(other.len());
    if name.len() > MAX_COMPARED_BYTES || added > MAX_SLIP_DISTANCE {
        return false;
    }
    let max_distance =
        if name.len() >= LONG_NAME || added == MAX_SLIP_DISTANCE { MAX_SLIP_DISTANCE } else { 1 };
    strsim::osa_distance(name, other) <= max_distance
}

/// Help for an unknown name: the near one if there is one, else the choices.
pub(crate) fn suggest<'a>(name: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> String {
    match nearest(name, candidates.clone()) {
        Some(near) => format!("Did you mean {}?", quoted(near)),
        None if candidates.clone().next().is_none() => "There is none to choose from.".to_owned(),
        None => format!("Use {}.", listed(candidates.map(quoted), "or")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        let near = |name| nearest(name, ["from", "to", "invariants", "DONE", "a"]);
        assert_eq!(near("form"), Some("from"));
        assert_eq!(near("invarients"), Some("invariants"));
        assert_eq!(near("done"), Some("DONE"));
        assert_eq!(near("fromState"), Some("from"));
        assert_eq!(near("colour"), None);
        assert_eq!(near("b"), None);
    }

    #[test]
    fn the_distances_are_those_of_strsim() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut name = || String::from_iter((0..random.usize(1..8)).map(|_| random.char('a'..='c')));
        for _ in 0..5000 {
            let (one, other) = (name(), name());
            let distance = strsim::osa_distance(&one, &other);
            let extends =
                one.len().min(other.len()) >= 3 && (one.starts_with(&other) || other.starts_with(&one));
            let is_near = extends || (distance <= one.len().div_ceil(3) && distance < one.len());
            let expected = if is_near { Some((distance, &*other)) } else { None };
            assert_eq!(nearest_with_distance(&one, [&*other]), expected, "{one} and {other}");
        }
    }
}
