//! Whether the text around a list or a diagram says that it is about states.

use std::ops::Range;

use crate::fsm::notation::declarations::{Declaration, in_comment};
use crate::fsm::notation::words::{is_among, lower_words};

/// How far above a block its headings are looked for.
const HEADING_BYTES: usize = 4000;
/// A heading with more lines than this below it may be about something else by then.
const NEAR_LINES: usize = 12;
/// How many lines above a block may lead into it.
const LEAD_LINES: usize = 2;

/// Words that name a machine by themselves.
const MACHINES: &[&str] =
    &["fsm", "statechart", "statecharts", "statemachine", "automaton", "automata", "dfa", "nfa"];
const STATES: &[&str] = &["state", "states", "status", "statuses"];
/// Words that name a machine after one of [`STATES`].
const AFTER_STATE: &[&str] = &[
    "machine", "machines", "transition", "transitions", "diagram", "diagrams", "chart", "graph", "lifecycle",
    "lifecycles", "progression",
];
/// Words that name a machine before "transitions".
const BEFORE_TRANSITIONS: &[&str] = &[
    "mode", "phase", "valid", "allowed", "legal", "permitted", "invalid", "illegal", "forbidden",
    "lifecycle", "possible",
];
/// Words that are used of machines and of other things.
const HINTS: &[&str] = &[
    "transition", "transitions", "lifecycle", "lifecycles", "triggers", "estado", "estados", "état", "états",
    "zustand", "zustände", "stato", "stati",
];
/// "State machine" and "state transitions" in other languages, in lower case.
const FOREIGN_MACHINES: &[&str] = &[
    "状态机",
    "状态转",
    "状态流",
    "状态迁",
    "狀態機",
    "狀態轉",
    "狀態流",
    "状態遷移",
    "ステータス遷移",
    "상태 전이",
    "상태 전환",
    "상태 머신",
    "de estado",
    "d'état",
    "d’état",
    "zustandsüberg",
    "statusüberg",
    "zustandsautomat",
    "состояний",
    "статусов",
    "chuyển trạng thái",
];
const FOREIGN_HINTS: &[&str] = &[
    "状态", "狀態", "状態", "生命周期", "生命週期", "ステータス", "상태", "состояни", "статус", "trạng thái",
    "ciclo de vida",
];
/// What else is drawn with arrows.
const OTHER_TOPICS: &[&str] = &[
    "pipeline", "dependency", "dependencies", "depends", "architecture", "hierarchy", "relationship",
    "relationships", "mapping", "mappings", "rename", "renames", "precedence", "css", "animation",
    "animations",
];

/// How plainly a text speaks of states.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Other,
    /// It has a word such as "lifecycle" or "status", so the names must sound like states too.
    Hinted,
    /// It says "state machine", "status transitions" or the like.
    Machine,
    /// A `groundcheck:` comment stands in the block or right beside it.
    Declared,
}

/// The topic of one heading, title or sentence.
pub(super) fn of_words(text: &str) -> Topic {
    let (words, lower) = (lower_words(text), text.to_lowercase());
    let names_machine = |pair: &[String]| {
        (is_among(&pair[0], STATES) && is_among(&pair[1], AFTER_STATE))
            || (is_among(&pair[0], BEFORE_TRANSITIONS) && pair[1] == "transitions")
            || (pair[0] == "status" && is_among(&pair[1], &["flow", "flows", "workflow"]))
    };
    let is_short_title = words.len() <= 3 && words.last().is_some_and(|last| last == "states");
    if is_short_title
        || words == ["transitions"]
        || words.windows(2).any(names_machine)
        || words.iter().any(|word| is_among(word, MACHINES))
        || FOREIGN_MACHINES.iter().any(|phrase| lower.contains(phrase))
    {
        return Topic::Machine;
    }
    let is_hinted = words.iter().any(|word| is_among(word, STATES) || is_among(word, HINTS))
        || lower.contains("life cycle")
        || FOREIGN_HINTS.iter().any(|phrase| lower.contains(phrase));
    if is_hinted { Topic::Hinted } else { Topic::Other }
}

/// Whether the words are about a pipeline, dependencies or the like, and not about states.
pub(super) fn is_other_topic(text: &str) -> bool {
    let words = lower_words(text);
    let is_flow = |pair: &[String]| {
        is_among(&pair[0], &["data", "call", "request", "execution", "implementation", "build"])
            && is_among(&pair[1], &["flow", "chain", "order", "path"])
    };
    // As in "There are no new state transitions".
    let is_denied = |four: &[String]| four[0] == "no" && of_words(&four[1..].join(" ")) == Topic::Machine;
    let names_other = words.iter().any(|word| is_among(word, OTHER_TOPICS)) || words.windows(2).any(is_flow);
    words.windows(4).any(is_denied) || (names_other && of_words(text) < Topic::Machine)
}

pub(super) fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(['>', ' ', '\t']);
    line.starts_with("```") || line.starts_with("~~~")
}

/// The level of a Markdown heading.
pub(super) fn heading_level(line: &str) -> Option<usize> {
    let line = line.trim_start_matches(' ');
    let level = line.bytes().take_while(|&mark| mark == b'#').count();
    if level > 0 && line[level..].starts_with(char::is_whitespace) { Some(level) } else { None }
}

fn is_table_rule(line: &str) -> bool {
    line.starts_with('|') && line.contains("--")
}

fn is_underline(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && ['=', '-', '~'].iter().any(|&mark| line.chars().all(|other| other == mark))
}

/// Whether a line is a comment that declares something about a machine.
fn is_declaration(line: &str) -> bool {
    let comment = line.trim_start().trim_start_matches(['<', '!', '-', '%', '/', '#', '\'', ' ']);
    comment.len() < line.trim_start().len()
        && in_comment(line, comment.split("-->").next().unwrap_or(comment)).iter().any(Declaration::is_known)
}

/// The topic of `text[block]`, by a declaration, the lines that lead into it, and the headings above it.
pub(super) fn of_block(text: &str, block: Range<usize>) -> Topic {
    let mut above = text[text.floor_char_boundary(block.start.saturating_sub(HEADING_BYTES))..block.start]
        .lines()
        .rev()
        .filter(|line| !line.trim().is_empty() && !is_table_rule(line))
        .peekable();
    above.next_if(|line| is_fence(line));
    let below = &text[block.end..text.floor_char_boundary(block.end + HEADING_BYTES)];
    let below = below.lines().find(|line| !line.trim().is_empty() && !is_fence(line));
    if above.peek().copied().into_iter().chain(below).chain(text[block].lines()).any(is_declaration) {
        return Topic::Declared;
    }
    let mut topic = Topic::Other;
    // The level of the last heading that was passed on the way up.
    let mut level = usize::MAX;
    let (mut is_in_code, mut is_underlined, mut has_passed_code) = (false, false, false);
    for (distance, line) in above.enumerate() {
        if is_fence(line) {
            is_in_code = !is_in_code;
            has_passed_code = true;
        }
        if is_in_code || is_fence(line) {
            continue;
        }
        let own_level = heading_level(line).or(if is_underlined { Some(2) } else { None });
        is_underlined = is_underline(line);
        let is_in_section = level == usize::MAX;
        let says = match own_level {
            Some(own_level) if own_level < level => {
                level = own_level;
                let is_near = is_in_section && distance <= NEAR_LINES;
                if is_near { of_words(line) } else { of_words(line).min(Topic::Hinted) }
            }
            None if is_in_section && !has_passed_code && distance < LEAD_LINES => of_lead(line),
            _ => continue,
        };
        if topic == Topic::Other && is_in_section && is_other_topic(line) {
            return Topic::Other;
        }
        topic = topic.max(says);
    }
    topic
}

/// A long sentence may name a machine in passing, unless it ends in a colon and so leads into what follows.
fn of_lead(line: &str) -> Topic {
    let leads_in = line.trim_end_matches(['*', '_', ' ']).ends_with([':', '：']);
    if leads_in || line.split_whitespace().count() <= 8 {
        of_words(line)
    } else if of_words(line) == Topic::Machine {
        Topic::Hinted
    } else {
        Topic::Other
    }
}
