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
    let name = name.to_lowercase();
    let length = name.chars().count();
    let max_distance = max_distance(length);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= MAX_COMPARED_BYTES)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let other_length = lower.chars().count();
            let extends = length.min(other_length) >= SHORTEST_START
                && (lower.starts_with(&name) || name.starts_with(&lower));
            if length.abs_diff(other_length) > max_distance && !extends {
                return None;
            }
            let distance = strsim::osa_distance(&name, &lower);
            if extends || distance <= max_distance { Some((distance, candidate)) } else { None }
        })
        .min_by_key(|(distance, _)| *distance)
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
}
