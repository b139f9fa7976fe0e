//! Which lines of which files an agent has seen.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Action, Activity, ChangeKind, EventKind, Outcome, ToolCall};
use crate::shell::{Effect, Invocation, Link, invocations};
use crate::workspace::path::{from_folder, normalized, split};

/// Only so many of a file's latest sightings are looked at, which keeps each question quick.
const MAX_SIGHTINGS: usize = 500;
const WHOLE: RangeInclusive<u32> = 1..=u32::MAX;

/// Whether the log shows that the agent saw some lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// The event at this position showed them.
    Seen(usize),
    /// They were shown, and the event at this position changed the file afterwards.
    ChangedSince(usize),
    NotSeen,
    /// A subagent, a gap or a command that is not understood may have shown them.
    Unknown,
}

enum Shown {
    Lines(RangeInclusive<u32>),
    /// Some of the file, and the log does not tell which lines.
    Part,
    /// The file was changed.
    Change,
}

struct Sighting {
    event: usize,
    path: String,
    shown: Shown,
}

/// What the events of a log showed of each file.
#[derive(Default)]
pub(crate) struct Reads {
    /// By the last part of the file's path, in the order of the log.
    sightings: HashMap<String, Vec<Sighting>>,
    /// The events that may have shown any file.
    blind_spots: Vec<usize>,
}

/// Whether two spellings can be of one file: the shorter is the end of the longer.
pub(crate) fn is_same_file(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let short = short.trim_start_matches("~/").trim_start_matches("../").trim_start_matches('/');
    long.strip_suffix(short).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

impl Reads {
    pub(crate) fn of(activity: &Activity) -> Self {
        let mut reads = Self::default();
        for (position, event) in activity.events.iter().enumerate() {
            match &event.kind {
                EventKind::Gap(_) => reads.blind_spots.push(position),
                EventKind::Call(call) if call.outcome != Outcome::Refused => {
                    let folder = call.folder.as_deref().or(activity.folder.as_deref());
                    reads.add_call(position, call, folder.unwrap_or_default());
                }
                _ => {}
            }
        }
        reads
    }

    /// `path` is absolute or the end of a path. Only the events before the position `end` count.
    pub(crate) fn find(&self, path: &str, lines: Option<RangeInclusive<u32>>, end: usize) -> Reading {
        let path = normalized(path);
        let all = self.sightings.get(split(&path).1).map_or(&[][..], Vec::as_slice);
        let earlier = &all[..all.partition_point(|sighting| sighting.event < end)];
        let mut is_in_doubt = earlier.len() > MAX_SIGHTINGS;
        let mut last_change = None;
        let mut missing = vec![lines.clone().unwrap_or(WHOLE)];
        for sighting in earlier.iter().rev().take(MAX_SIGHTINGS).filter(|one| is_same_file(&one.path, &path))
        {
            match &sighting.shown {
                // To have read a file at all is not undone by changing it.
                Shown::Change if lines.is_none() => {}
                _ if lines.is_none() => return Reading::Seen(sighting.event),
                Shown::Change => last_change = last_change.or(Some(sighting.event)),
                Shown::Part => is_in_doubt |= last_change.is_none(),
                Shown::Lines(shown) => missing = without(missing, shown),
            }
            if missing.is_empty() {
                if last_change.is_none() {
                    return Reading::Seen(sighting.event);
                }
                break;
            }
        }
        let since = last_change.unwrap_or(0);
        let next_blind_spot = self.blind_spots.get(self.blind_spots.partition_point(|&event| event < since));
        if is_in_doubt || next_blind_spot.is_some_and(|&event| event < end) {
            return Reading::Unknown;
        }
        match last_change {
            Some(change) if missing.is_empty() => Reading::ChangedSince(change),
            _ => Reading::NotSeen,
        }
    }

    fn add(&mut self, event: usize, folder: &str, path: &str, shown: Shown) {
        let path = normalized(&from_folder(folder, path));
        let own = self.sightings.entry(split(&path).1.to_owned()).or_default();
        // A search shows neighbouring lines one by one.
        if let (
            Some(Sighting { event: last_event, path: last_path, shown: Shown::Lines(last) }),
            Shown::Lines(new),
        ) = (own.last_mut(), &shown)
            && (*last_event, &*last_path) == (event, &path)
            && last.end().checked_add(1) == Some(*new.start())
        {
            *last = *last.start()..=*new.end();
            return;
        }
        own.push(Sighting { event, path, shown });
    }

    fn add_call(&mut self, event: usize, call: &ToolCall, folder: &str) {
        let has_succeeded = call.outcome == Outcome::Succeeded;
        match &call.action {
            Action::Read { path, lines } if has_succeeded => {
                let shown = if call.is_output_cut {
                    Shown::Part
                } else {
                    Shown::Lines(lines.clone().unwrap_or(WHOLE))
                };
                self.add(event, folder, path, shown);
            }
            Action::Edit { changes } if has_succeeded => {
                for change in changes {
                    // An agent knows every line of a file that it wrote whole.
                    let shown =
                        if change.kind == ChangeKind::Written { Shown::Lines(WHOLE) } else { Shown::Change };
                    self.add(event, folder, &change.path, shown);
                }
                if let [change] = &changes[..] {
                    self.add_numbered_lines(event, folder, &call.output, Some(&change.path));
                }
            }
            Action::Search { path } => self.add_numbered_lines(event, folder, &call.output, path.as_deref()),
            Action::Shell { line } => self.add_shell_line(event, call, &invocations(line, folder)),
            Action::Subagent | Action::Other { .. } => self.blind_spots.push(event),
            _ => {}
        }
    }

    fn add_shell_line(&mut self, event: usize, call: &ToolCall, all: &[Invocation]) {
        let mut searched = Vec::new();
        for (at, invocation) in all.iter().enumerate() {
            let files = invocation.operands().filter(|word| is_file_name(word));
            // `git show HEAD:a.rs` names a file after the colon.
            let files = Vec::from_iter(files.map(|word| word.rsplit(':').next().unwrap_or(word)));
            let is_hidden =
                call.is_output_cut || call.outcome == Outcome::Failed || invocation.output.is_some();
            let lines = if is_hidden { None } else { lines_printed(&all[at..]) };
            let is_search = ["grep", "rg", "egrep", "ag"].contains(&&*invocation.program);
            let shows_diff = matches!(invocation.git_verb(), Some(("diff" | "show" | "blame", _)));
            if shows_diff || invocation.effect() == Effect::Unknown || invocation.is_conditional {
                self.blind_spots.push(event);
            }
            if is_search {
                searched.extend(files.last().copied());
                continue;
            }
            for file in files {
                let shown = match (&lines, invocation.effect()) {
                    (Some(lines), _) => Vec::from_iter(lines.iter().cloned().map(Shown::Lines)),
                    (None, Effect::Writes(_)) => vec![Shown::Change],
                    (None, _) if shows_content(invocation) => vec![Shown::Part],
                    _ => Vec::new(),
                };
                for one in shown {
                    self.add(event, &invocation.folder, file, one);
                }
            }
        }
        // Lines that have only a number are of the one file that was searched.
        let only_file = if searched.len() == 1 { searched.pop() } else { None };
        let folder = all.last().map_or("", |last| &last.folder);
        for file in searched {
            self.add(event, folder, file, Shown::Part);
        }
        self.add_numbered_lines(event, folder, &call.output, only_file);
    }

    /// Lines such as `a.rs:12: text`, `a.rs-13- text`, or `12: text` of `only_file`.
    fn add_numbered_lines(&mut self, event: usize, folder: &str, output: &str, only_file: Option<&str>) {
        for line in output.lines().map(str::trim_start) {
            let place = match leading_number(line) {
                Some(number) => only_file.map(|file| (file, number)),
                None => line.match_indices([':', '-']).take(12).find_map(|(at, _)| {
                    let number = leading_number(&line[at + 1..])?;
                    is_file_name(&line[..at]).then_some((&line[..at], number))
                }),
            };
            if let Some((file, number)) = place {
                self.add(event, folder, file, Shown::Lines(number..=number));
            }
        }
    }
}

/// The 12 of `12:text`, `12-text`, `12→text`, or `12` and a tab.
fn leading_number(text: &str) -> Option<u32> {
    let rest = text.trim_start_matches(|mark: char| mark.is_ascii_digit());
    if rest.starts_with([':', '-', '\t', '→']) {
        text[..text.len() - rest.len()].parse().ok()
    } else {
        None
    }
}

fn is_file_name(word: &str) -> bool {
    let name = split(word).1;
    let is_plain = word.len() < 1000 && !word.contains([' ', '*', '|', ';', ',']);
    is_plain && (name.contains('.') || word.contains('/') || name.ends_with("file"))
}

fn shows_content(invocation: &Invocation) -> bool {
    const VIEWERS: &[&str] =
        &["cat", "nl", "bat", "head", "tail", "sed", "awk", "jq", "yq", "diff", "git", "Get-Content"];
    VIEWERS.contains(&&*invocation.program)
        && !matches!(invocation.git_verb(), Some(("add" | "commit" | "status", _)))
}

/// The lines of its file that the first command prints, also through a filter, as in `nl a.rs | sed -n 5,9p`.
fn lines_printed(pipeline: &[Invocation]) -> Option<Vec<RangeInclusive<u32>>> {
    let (first, rest) = pipeline.split_first()?;
    let prints_all = ["cat", "nl", "bat"].contains(&&*first.program);
    match (first.link == Link::Pipe, rest.first()) {
        (false, _) if prints_all => Some(vec![WHOLE]),
        (false, _) => lines_selected(first),
        (true, Some(filter)) if prints_all && filter.link != Link::Pipe => lines_selected(filter),
        _ => None,
    }
}

fn lines_selected(filter: &Invocation) -> Option<Vec<RangeInclusive<u32>>> {
    match &*filter.program {
        "head" if !filter.has_option(&["-c"]) => {
            let count =
                filter.arguments.iter().find_map(|word| word.trim_start_matches(['-', 'n']).parse().ok());
            Some(vec![1..=count.unwrap_or(10)])
        }
        "sed" if filter.has_option(&["-n"]) => {
            let range = |part: &str| {
                let numbers = part.trim().strip_suffix('p')?;
                let (first, last) = numbers.split_once(',').unwrap_or((numbers, numbers));
                Some(first.parse().ok()?..=if last == "$" { u32::MAX } else { last.parse().ok()? })
            };
            filter.operands().next()?.split_terminator(';').take(50).map(range).collect()
        }
        _ => None,
    }
}

/// What is left of some ranges once `shown` is taken out.
fn without(ranges: Vec<RangeInclusive<u32>>, shown: &RangeInclusive<u32>) -> Vec<RangeInclusive<u32>> {
    let mut left = Vec::new();
    for range in ranges {
        if range.start() < shown.start() {
            left.push(*range.start()..=*range.end().min(&(shown.start() - 1)));
        }
        if range.end() > shown.end() {
            left.push(*range.start().max(&(shown.end() + 1))..=*range.end());
        }
    }
    left
}
