//! The arrow lists that are state machines. Pipelines and dependencies are written with arrows too.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::passages::{Passage, Passages};
use super::topic::{self, Topic};
use super::{Found, Survey};
use crate::fsm::details::Notation;
use crate::fsm::notation::arrows::{List, announces_forbidden, key, may_have_arrow, outline};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, lower_words, place};
use crate::fsm::state_words::{ending, is_listed, sounds_like_state};
use crate::util::sort::Sort;

/// The languages of the fenced blocks that may hold a list.
const PLAIN: &[&str] =
    &["", "text", "txt", "plain", "plaintext", "ascii", "none", "diagram", "states", "fsm"];
/// A title of only these words is about the machine above it.
const GENERAL: &str = "state states status transition transitions rules rule valid allowed legal permitted other \
    additional also the and are is following as follows details notes note triggers trigger conditions where key \
    of with description descriptions logic summary invalid illegal forbidden not disallowed prohibited";
/// A title with one of these is about some paths of the machine above it.
const OF_PATHS: &str = "path paths case cases scenario scenarios happy normal alternative alternate optional on \
    when if from or error errors failure failures retry recovery cancellation rejection reverse backward forward \
    actions manual automatic special success main";

/// One passage, or several that go on from each other.
struct Candidate<'a> {
    parts: Vec<Range<usize>>,
    first: Passage<'a>,
    /// The section of its last part.
    section: usize,
    /// The keys of its names, and that of the first.
    names: HashSet<String>,
    first_name: Option<String>,
    is_drawing: bool,
}

impl Survey {
    /// Adds the arrow lists of a text, and notes its drawings. `is_named` says that it was given as a machine.
    pub(super) fn arrow_lists(&mut self, text: &str, blocks: &[(String, Range<usize>)], is_named: bool) {
        if !may_have_arrow(text) && !text.contains(['│', '|']) {
            return;
        }
        // A file of bare lines has no heading that could say what they are.
        let is_bare = is_named
            && self.machines.is_empty()
            && self.other.is_none()
            && blocks.len() <= 1
            && !lines(text).any(|line| topic::heading_level(line).is_some());
        let mut passages = Passages::default();
        let mut prose_start = 0;
        for (language, block) in blocks {
            passages.add(text, prose_start..block.start, false);
            if PLAIN.contains(&&**language) {
                passages.add(text, block.clone(), true);
            }
            prose_start = block.end;
        }
        passages.add(text, prose_start..text.len(), is_bare && blocks.is_empty());
        let mut taken = Vec::from_iter(self.machines.iter().map(|machine| machine.range.clone()));
        taken.extend(self.unread.iter().map(|unread| unread.span.range()));
        taken.order_by_key(|range| range.start);
        passages.all.retain(|passage| {
            let before = taken.partition_point(|range| range.start < passage.range.end);
            taken[..before].last().is_none_or(|range| range.end <= passage.range.start)
        });
        for candidate in gathered(text, passages.all) {
            self.add_candidate(text, &candidate, is_bare);
        }
    }

    fn add_candidate(&mut self, text: &str, candidate: &Candidate, is_bare: bool) {
        let Passage { range, title, has_own_title, is_fenced, .. } = &candidate.first;
        let mut topic = topic::of_block(text, range.clone());
        let is_one_line = candidate.parts.len() == 1 && !text[range.clone()].contains('\n');
        if is_bare {
            topic = topic.max(Topic::Machine);
        } else if *has_own_title && topic < Topic::Declared {
            // Under "State transitions", one titled line may still be a remark on something else.
            topic = topic.min(Topic::Hinted).max(topic::of_words(title));
        } else if *is_fenced {
            topic = topic.max(topic::of_words(title));
        }
        let list = List::read(&Vec::from_iter(candidate.parts.iter().map(|part| &text[part.clone()])));
        let first_line = lines(&text[range.clone()]).next().unwrap_or_default();
        if is_one_line && outline(first_line).is_sentence || topic == Topic::Other {
            return;
        }
        if list.drawn.is_none() && is_machine(&list, topic) {
            let mut found = Found::new(Notation::Arrows, candidate.parts[0].clone());
            found.sequels = candidate.parts[1..].to_vec();
            self.machines.push(found);
        } else if looks_like_machine(&text[range.clone()], topic, *is_fenced) {
            let message = if list.drawn.is_some() {
                "this looks like a drawing of a state machine, and drawings are not read"
            } else {
                "this looks like a state machine, but its lines are not arrows from state to state"
            };
            self.add_unread(Unread {
                span: range.clone().into(),
                message: message.to_owned(),
                help: "To have it checked, write one step to a line, as `from → to: event`.".to_owned(),
                rules_out_pass: topic == Topic::Declared,
            });
        }
    }
}

/// Joins each passage to the one before it, if it has more steps of the same machine.
fn gathered<'a>(text: &'a str, passages: Vec<Passage<'a>>) -> Vec<Candidate<'a>> {
    let mut all = Vec::<Candidate>::new();
    for passage in passages {
        let mut range = passage.range.clone();
        // The reader must see the title that forbids the steps under it.
        if announces_forbidden(passage.title) && !passage.has_own_title {
            range.start = range.start.min(place(text, passage.title).start);
        }
        let list = List::read(&[&text[range.clone()]]);
        let names = HashSet::from_iter(list.names().map(key));
        let (first_name, is_drawing) = (list.names().next().map(key), list.drawn.is_some());
        let later = Candidate {
            parts: vec![range],
            section: passage.section,
            first: passage,
            names,
            first_name,
            is_drawing,
        };
        match all.last_mut() {
            Some(earlier) if earlier.is_continued_by(&later) => {
                earlier.section = later.section;
                earlier.parts.extend(later.parts);
                earlier.names.extend(later.names);
            }
            _ => all.push(later),
        }
    }
    all
}

impl Candidate<'_> {
    fn is_continued_by(&self, later: &Self) -> bool {
        let title = lower_words(later.first.title);
        let is_general = title.iter().all(|word| is_listed(word, GENERAL) || word.parse::<u32>().is_ok());
        let is_of_paths = title.iter().any(|word| is_listed(word, OF_PATHS));
        let is_near = later.section == self.section
            || (later.section == self.section + 1 && !title.is_empty() && (is_general || is_of_paths));
        let is_another_machine = topic::of_words(later.first.title) > Topic::Other
            || (self.first.has_own_title && later.first.has_own_title)
            || self.first_name == later.first_name;
        let is_version = ["before", "after", "old", "new", "current", "proposed"]
            .iter()
            .any(|word| title.first().is_some_and(|first| first == word));
        is_near
            && !self.is_drawing
            && !later.is_drawing
            && !is_version
            && later.names.iter().any(|name| self.names.contains(name))
            && (is_general || is_of_paths || !is_another_machine)
    }
}

fn is_state_like(name: &str) -> bool {
    (name.len() > 2 && sounds_like_state(name)) || ending(name).is_some()
}

/// Whether the steps of a list hang together as those of a machine do. A list of causes and effects falls apart.
fn is_machine(list: &List, topic: Topic) -> bool {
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
    let state_like = names.iter().filter(|name| is_state_like(name)).count();
    let phrases = names.iter().filter(|name| name.split(' ').count() > 2).count();
    let are_names_of_states = match topic {
        Topic::Machine => 2 * phrases < names.len() && (pairs.len() > 1 || state_like > 0),
        _ => 2 * state_like > names.len() && 4 * phrases < names.len() && pairs.len() > 1,
    };
    3 * largest >= 2 * pairs.len() && leads_on && list.unread.len() <= pairs.len() && are_names_of_states
}

/// Whether a passage that cannot be read as a list has enough arrows, and names of states, to be worth a word.
fn looks_like_machine(passage: &str, topic: Topic, is_fenced: bool) -> bool {
    let words =
        passage.split(|mark: char| !mark.is_alphanumeric() && mark != '_').filter(|word| !word.is_empty());
    let words = HashSet::<_>::from_iter(words);
    let is_name = |word: &&&str| word.starts_with(char::is_uppercase) || words.len() <= 12;
    let state_like = words.iter().filter(is_name).filter(|word| is_state_like(word)).count();
    let arrow_lines = lines(passage).filter(|line| may_have_arrow(line) || line.trim() == "v").count();
    match topic {
        Topic::Declared => arrow_lines > 0,
        Topic::Machine => arrow_lines > usize::from(!is_fenced) || (arrow_lines > 0 && state_like >= 2),
        Topic::Hinted => is_fenced && arrow_lines > 0 && state_like >= 3 && 6 * state_like >= words.len(),
        Topic::Other => false,
    }
}
