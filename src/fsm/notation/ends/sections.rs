//! Which part of a document is about which machine.

use std::ops::Range;

use crate::fsm::notation::words::{lines, lower_words, place};
use crate::fsm::state_words::is_listed;

/// A heading of only these words is about whichever machine it stands beside.
const GENERAL: &str = "state states status statuses transition transitions terminal final end ends initial \
    machine diagram table lifecycle life cycle flow rules rule notes note legend definitions definition \
    descriptions description invariants constraints values meanings meaning semantics overview summary details \
    allowed valid invalid forbidden illegal key core non matrix model list reference enum and of the vs";
const MAX_HEADING_BYTES: usize = 200;

struct Section {
    start: usize,
    level: usize,
    /// The words of its heading that name a subject.
    subject: Vec<String>,
    parent: Option<usize>,
}

fn sections(text: &str) -> Vec<Section> {
    let mut all = vec![Section { start: 0, level: 0, subject: Vec::new(), parent: None }];
    let mut is_fenced = false;
    for line in lines(text) {
        let words = line.trim_start_matches(['>', ' ', '\t']);
        is_fenced ^= words.starts_with("```") || words.starts_with("~~~");
        let level = words.bytes().take_while(|&mark| mark == b'#').count();
        if is_fenced || !(1..=6).contains(&level) || !words[level..].starts_with(char::is_whitespace) {
            continue;
        }
        let mut subject = lower_words(&words[..words.floor_char_boundary(MAX_HEADING_BYTES)]);
        subject.retain(|word| !is_listed(word, GENERAL) && word.contains(char::is_alphabetic));
        let parent = outwards(&all, all.len() - 1).find(|&outer| all[outer].level < level);
        all.push(Section { start: place(text, line).start, level, subject, parent });
    }
    all
}

/// A section, and those that it is in.
fn outwards(all: &[Section], section: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(section), |&inner| all[inner].parent)
}

/// Whether a section is about the machine in the section `own`: it holds that one, lies in it, or lies in a
/// section beside it that names no other subject.
fn is_related(all: &[Section], section: usize, own: usize) -> bool {
    let holds_own = |outer: usize| outwards(all, own).any(|other| other == outer);
    let beside = outwards(all, section).take_while(|&outer| !holds_own(outer)).last();
    let is_own_word = |word: &String| outwards(all, own).any(|outer| all[outer].subject.contains(word));
    beside.is_none_or(|beside| {
        (own > 0 && all[beside].parent == Some(own)) || all[beside].subject.iter().all(is_own_word)
    })
}

/// Where the text between two machines of one section stops being about the first, and starts being about the second.
fn divide(text: &str, between: Range<usize>) -> (usize, usize) {
    let (mut starts, mut is_open, mut last_line) = (Vec::new(), false, "");
    for line in lines(&text[between.clone()]) {
        let is_words = line.contains(char::is_alphanumeric) && !line.contains("```") && !line.contains("~~~");
        if is_words && !is_open {
            starts.push(place(text, line).start);
        }
        if is_words {
            last_line = line;
        }
        is_open = is_words;
    }
    let leads_in = last_line.trim_end_matches(['*', ' ']).ends_with(':');
    match starts[..] {
        [_] if !leads_in => (between.end, between.start),
        [.., last] => (last, last),
        [] => (between.start, between.end),
    }
}

/// For each of a document's machines, in their order, the stretch around it that is about it and no other.
pub(in crate::fsm::notation) fn text_beside(text: &str, machines: &[Range<usize>]) -> Vec<Range<usize>> {
    if machines.is_empty() {
        return Vec::new();
    }
    let all = sections(text);
    let section_at = |at: usize| all.partition_point(|section| section.start <= at) - 1;
    let mut stretches = Vec::<Range<usize>>::new();
    for (position, machine) in machines.iter().enumerate() {
        let own = section_at(machine.start);
        let earlier = machines[..position].last().map(|earlier| earlier.end.min(machine.start));
        let later = machines.get(position + 1).map(|later| later.start.max(machine.end));
        let start = match earlier {
            Some(earlier) if section_at(earlier) == own => divide(text, earlier..machine.start).1,
            _ => {
                let above = (earlier.map_or(0, |earlier| section_at(earlier) + 1)..own).rev();
                all[above.take_while(|&section| is_related(&all, section, own)).last().unwrap_or(own)].start
            }
        };
        let end = match later {
            Some(later) if section_at(later) <= section_at(machine.end) => divide(text, machine.end..later).0,
            _ => {
                let limit = later.map_or(all.len(), section_at);
                let mut below = section_at(machine.end) + 1..limit;
                let first_other = below.find(|&section| !is_related(&all, section, own)).unwrap_or(limit);
                all.get(first_other).map_or(text.len(), |section| section.start)
            }
        };
        stretches.push(start..end);
    }
    stretches
}
