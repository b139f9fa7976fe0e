//! The arrow lists that are state machines. Pipelines and dependencies are written with arrows too.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::list_detection::{is_machine, looks_like_machine};
use super::passages::{Passage, Passages};
use super::topic::{self, Topic};
use super::unread_tables::names_a_change;
use super::{Found, Survey};
use crate::fsm::details::Notation;
use crate::fsm::notation::arrows::{List, announces_forbidden, key, may_have_arrow, outline};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{lines, lower_words, place};
use crate::fsm::state_words::is_listed;
use crate::util::sort::Sort;

/// The languages of the fenced blocks that may hold a list.
const PLAIN: &[&str] =
    &["", "text", "txt", "plain", "plaintext", "ascii", "none", "diagram", "states", "fsm"];
/// How much of a machine's text is searched for the states of a list below it.
const MAX_SEARCHED_BYTES: usize = 20_000;
/// How far above a list the start of its block may be.
const MAX_BLOCK_LEAD: usize = 4000;
const HOW_TO_WRITE: &str = "To have it checked, write one step to a line, as `from → to: event`.";
/// A title of only these words is about the machine above it.
const GENERAL: &str = "state states status transition transitions rules rule valid allowed legal permitted other \
    additional also the and are is following as follows details notes note triggers trigger conditions where key \
    of with description descriptions logic summary final terminal invalid illegal forbidden not disallowed prohibited";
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
    only_forbids: bool,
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
        let mut forbidding = Vec::new();
        for candidate in gathered(text, passages.all) {
            if candidate.only_forbids {
                forbidding.push(candidate);
            } else {
                self.add_candidate(text, &candidate, is_bare);
            }
        }
        self.share_out_forbidding_lists(text, forbidding);
    }

    /// Gives each list of steps that cannot happen to the machine above it, if that has most of its states.
    fn share_out_forbidding_lists(&mut self, text: &str, lists: Vec<Candidate>) {
        self.machines.order_by_key(|machine| machine.range.start);
        let mut letters = HashMap::new();
        for list in lists {
            let range = list.parts[0].clone();
            let above =
                self.machines.partition_point(|machine| machine.range.start < range.start).checked_sub(1);
            if let Some(above) = above {
                let machine = &mut self.machines[above];
                let letters = letters.entry(above).or_insert_with(|| key(&machine.parts(text).concat()));
                let letters = &letters[..letters.floor_char_boundary(MAX_SEARCHED_BYTES)];
                let shared = list.names.iter().filter(|name| letters.contains(*name)).count();
                if 3 * shared >= 2 * list.names.len() {
                    machine.forbidding_lists.extend(list.parts);
                    continue;
                }
            }
            if topic::of_words(list.first.title).max(topic::of_block(text, range.clone())) >= Topic::Machine {
                self.add_unread(Unread {
                    span: range.into(),
                    message: "this list forbids steps of a machine that is not above it, and is not checked"
                        .to_owned(),
                    help: "Put it after its machine.".to_owned(),
                    rules_out_pass: false,
                });
            }
        }
    }

    fn add_candidate(&mut self, text: &str, candidate: &Candidate, is_bare: bool) {
        let Passage { range, title, has_own_title, block, .. } = &candidate.first;
        let is_fenced = block.is_some();
        // The lead-in of a list in a block is above that block.
        let start = block
            .as_ref()
            .map_or(range.start, |block| block.start.max(range.start.saturating_sub(MAX_BLOCK_LEAD)));
        let mut topic = topic::of_block(text, text.floor_char_boundary(start)..range.end);
        let is_one_line = candidate.parts.len() == 1 && !text[range.clone()].contains('\n');
        if is_bare {
            topic = topic.max(Topic::Machine);
        } else if *has_own_title && topic < Topic::Declared {
            // Under "State transitions", one titled line may still be a remark on something else.
            topic = topic.min(Topic::Hinted).max(topic::of_words(title));
        } else if is_fenced {
            topic = topic.max(topic::of_words(title));
        }
        let list = List::read(&Vec::from_iter(candidate.parts.iter().map(|part| &text[part.clone()])));
        let first_line = lines(&text[range.clone()]).next().unwrap_or_default();
        // A heading such as "Open → Closed" is over the details of one step, and the name of a test tells of one run.
        let is_heading = !is_fenced && topic::heading_level(first_line).is_some() && list.pairs().count() < 3;
        let is_test = *has_own_title && lower_words(title).iter().any(|word| word == "test");
        let is_mention = is_heading || is_test || (is_one_line && outline(first_line).is_sentence);
        if topic == Topic::Other || (is_mention && topic < Topic::Declared) {
            return;
        }
        let is_readable = list.drawn.is_none() && is_machine(&list, topic);
        let (message, help) = if is_readable && topic < Topic::Declared && names_a_change(title) {
            let help =
                "Give the whole machine. If this is all of it, declare `<!-- groundcheck: init STATE -->`.";
            ("this list seems to have only some of a machine's transitions, and is not checked", help)
        } else if is_readable {
            let mut found = Found::new(Notation::Arrows, candidate.parts[0].clone());
            found.sequels = candidate.parts[1..].to_vec();
            return self.machines.push(found);
        } else if !looks_like_machine(&text[range.clone()], topic, is_fenced) {
            return;
        } else if list.drawn.is_some() {
            ("this looks like a drawing of a state machine, and drawings are not read", HOW_TO_WRITE)
        } else {
            (
                "this looks like a state machine, but its lines are not arrows from state to state",
                HOW_TO_WRITE,
            )
        };
        self.add_unread(Unread {
            span: range.clone().into(),
            message: message.to_owned(),
            help: help.to_owned(),
            rules_out_pass: topic == Topic::Declared,
        });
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
            only_forbids: list.only_forbids(),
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
        let Passage { title, heading, has_own_title, .. } = later.first;
        let is_near = later.section == self.section
            || (later.section == self.section + 1
                && names_no_other_machine(heading)
                && heading != self.first.heading);
        let words = lower_words(title);
        let is_other_version =
            words.first().is_some_and(|first| is_listed(first, "before after old new current proposed"));
        let repeats_title = !words.is_empty() && words == lower_words(self.first.title);
        let may_be_another = topic::of_words(title) > Topic::Other
            || (self.first.has_own_title && has_own_title)
            || self.first_name == later.first_name;
        is_near
            && !(self.is_drawing || later.is_drawing || is_other_version || repeats_title)
            && (later.only_forbids || !self.only_forbids)
            && later.names.iter().any(|name| self.names.contains(name))
            && (later.only_forbids || !may_be_another || names_no_other_machine(title))
    }
}

/// Whether a title is such as "Allowed transitions" or "On failure", and so is about the machine above it.
fn names_no_other_machine(title: &str) -> bool {
    let words = lower_words(title);
    words.iter().all(|word| is_listed(word, GENERAL) || word.parse::<u32>().is_ok())
        || words.iter().any(|word| is_listed(word, OF_PATHS))
}
