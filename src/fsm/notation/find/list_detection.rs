//! Whether a list with arrows is a state machine. Pipelines, dependencies and rules are written with arrows too.

use std::collections::{HashMap, HashSet};

use petgraph::unionfind::UnionFind;

use super::topic::Topic;
use crate::fsm::notation::arrows::{List, key, may_have_arrow, outline};
use crate::fsm::notation::words::{lines, lower_words};
use crate::fsm::state_words::{ending, sounds_like_state};

fn is_state_like(name: &str) -> bool {
    if ending(name).is_some() {
        return true;
    }
    if is_unspaced_script(name) {
        // As in "not yet paid", "waiting for review" and "in transit".
        return name.starts_with(['已', '待', '未']) || name.ends_with(['中', '済', '중']);
    }
    name.len() > 2 && sounds_like_state(name)
}

/// Whether a name has Chinese, Japanese or Korean letters.
fn is_unspaced_script(name: &str) -> bool {
    name.chars().any(|mark| mark >= '\u{2e80}')
}

/// Whether the steps of a list hang together as those of a machine do. A list of causes and effects falls apart.
pub(super) fn is_machine(list: &List, topic: Topic) -> bool {
    let mut ids = HashMap::new();
    let mut id = |name: &str| {
        let next = ids.len();
        *ids.entry(key(name)).or_insert(next)
    };
    let pairs = Vec::from_iter(list.pairs().map(|(from, to)| (id(from), id(to))));
    let names = HashSet::<_>::from_iter(list.pairs().flat_map(|(from, to)| [from, to]));
    if pairs.is_empty() || topic == Topic::Declared {
        return !pairs.is_empty();
    }
    let mut parts = UnionFind::new(ids.len());
    for &(from, to) in &pairs {
        parts.union(from, to);
    }
    let mut sizes = vec![0; ids.len()];
    for &(from, _) in &pairs {
        sizes[parts.find(from)] += 1;
    }
    let largest = sizes.into_iter().max().unwrap_or_default();
    let sources = HashSet::<_>::from_iter(pairs.iter().map(|&(from, _)| from));
    let leads_on = sources.len() == 1 || pairs.iter().any(|(_, to)| sources.contains(to));
    // Steps that are picked from a larger machine start in many states that none of them enters.
    let entered = HashSet::<_>::from_iter(pairs.iter().map(|&(_, to)| to));
    let starts = sources.difference(&entered).count();
    let is_fragment = starts > 1 && 3 * starts > ids.len() && !list.has_unnamed_entries();
    let state_like = names.iter().filter(|name| !is_phrase(name) && is_state_like(name)).count();
    let phrases = names.iter().filter(|name| is_phrase(name)).count();
    let has_loop = pairs.len() >= ids.len();
    let one_word = names.iter().filter(|name| !name.contains(' ')).count();
    let are_names_of_states = if topic == Topic::Machine {
        let are_constants = names.iter().all(|name| !name.contains(char::is_lowercase));
        3 * phrases <= names.len() && (4 * state_like >= names.len() || has_loop || are_constants)
    } else {
        // A pipeline does not lead to and fro.
        let goes_to_and_fro = one_word == names.len() && pairs.len() > ids.len() && has_way_back(&pairs);
        let sounds_so =
            4 * phrases < names.len() && 2 * state_like > names.len() && 2 * one_word >= names.len();
        goes_to_and_fro || (sounds_so && pairs.len() > 1)
    };
    3 * largest >= 2 * pairs.len()
        && leads_on
        && !is_fragment
        && 2 * list.unread.len() <= pairs.len() + 1
        && are_names_of_states
}

fn has_way_back(pairs: &[(usize, usize)]) -> bool {
    let all = HashSet::<_>::from_iter(pairs.iter().copied());
    pairs.iter().any(|&(from, to)| all.contains(&(to, from)))
}

/// Whether a name is more like the description of an action than like that of a state.
fn is_phrase(name: &str) -> bool {
    let words = name.split(' ').count();
    if is_unspaced_script(name) {
        return words > 1 || name.chars().count() > 6;
    }
    words > 3 || (words > 1 && !name.split(' ').any(is_state_like))
}

/// How many arrows of a text point at a word that sounds like a state.
fn arrows_to_states(text: &str) -> usize {
    let targets = text.split(['→', '>']).skip(1).filter_map(|after| after.split_whitespace().next());
    targets.filter(|target| lower_words(target).iter().any(|word| is_state_like(word))).count()
}

/// Whether a passage that cannot be read as a list has enough arrows, and names of states, to be worth a word.
pub(super) fn looks_like_machine(passage: &str, topic: Topic, is_fenced: bool) -> bool {
    let words =
        passage.split(|mark: char| !mark.is_alphanumeric() && mark != '_').filter(|word| !word.is_empty());
    let words = HashSet::<_>::from_iter(words);
    let is_name = |word: &&&str| word.starts_with(char::is_uppercase) || words.len() <= 40;
    let state_like = words.iter().filter(is_name).filter(|word| is_state_like(word)).count();
    // In prose, an arrow in a sentence or in a task only mentions a step.
    let is_step = |line: &str| {
        is_fenced
            || !(outline(line).is_sentence
                || line.contains("- [")
                || (line.len() > 200 && !line.starts_with('|')))
    };
    let arrow_lines =
        lines(passage).filter(|line| (may_have_arrow(line) && is_step(line)) || line.trim() == "v").count();
    match topic {
        Topic::Declared => arrow_lines > 0,
        Topic::Machine if is_fenced => arrow_lines > 1 || (arrow_lines > 0 && state_like >= 2),
        Topic::Machine => arrow_lines > 0 && arrows_to_states(passage) >= 2,
        Topic::Hinted => is_fenced && arrow_lines > 0 && state_like >= 3 && 10 * state_like >= words.len(),
        Topic::Other => false,
    }
}
