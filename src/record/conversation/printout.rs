//! The print-out with `## s41 owner` headers. Nothing in it is escaped, so structure is taken only where it can stand.

use std::collections::HashMap;

use super::{CONVERSATION_INVALID, Conversation, Form, Message, Role, id_numbers, is_message_id};
use crate::record::context::{Authority, Context, Edit, FieldDef, KnownRecord, State};
use crate::record::reasons::ClosedReason;
use crate::record::shape::KINDS;
use crate::report::Finding;
use crate::source::Source;
use crate::util::secrets::{masked, shown};
use crate::util::time::Time;
use crate::util::wording::{is_unprintable, quoted};

const SECTIONS: [&str; 4] =
    ["Edits observed", "Fields this project tracks", "Work in progress", "Live records of this project"];

/// Keeps a line that is all semicolons from taking quadratic time.
const MAX_FIELD_PARTS: usize = 64;

/// Messages as a print-out that reads back to the same speakers and words, with secrets masked.
pub fn printout(messages: &[Message]) -> String {
    // Where the first header has a time, a line without one is text.
    let has_times = messages.iter().all(|message| message.time.as_deref().is_some_and(is_time));
    let mut text = String::new();
    for message in messages {
        let mut header = format!("## {} {}", message.id, message.role.name());
        if let Some(turn) = &message.turn {
            header += &format!(" {}", turn.replace(char::is_whitespace, "_"));
        }
        if has_times && let Some(time) = &message.time {
            header += &format!(" {time}");
        }
        if message.canned {
            header += " (canned)";
        }
        if message.taken_back {
            header += " (taken back)";
        }
        if message.traced_before {
            header += " (traced before)";
        }
        text += &printable_line(&header);
        for line in masked(&message.text).lines() {
            // An indented line is never read as a header or the start of a section.
            if may_be_structure(line) {
                text.push(' ');
            }
            text += &printable_line(line);
        }
        text.push('\n');
    }
    text
}

fn printable_line(line: &str) -> String {
    line.replace(|character| is_unprintable(character) && character != '\t', "\u{fffd}") + "\n"
}

fn may_be_structure(line: &str) -> bool {
    const OTHERS: [&str; 5] = [
        "<past-records",
        "</past-records",
        "This automatic run stops here",
        "Targets: the ",
        "(cut here; read s",
    ];
    is_like_header(line) || SECTIONS.iter().chain(&OTHERS).any(|start| line.starts_with(start))
}

/// Whether a print-out can start with this line.
pub(super) fn is_opening(line: &str) -> bool {
    is_frame(line, "<past-records id=\"") || header(line).is_some()
}

fn is_frame(line: &str, start: &str) -> bool {
    let id = line.trim_end().strip_prefix(start).and_then(|rest| rest.strip_suffix("\">"));
    id.is_some_and(|id| id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn is_time(word: &str) -> bool {
    !word.contains(char::is_whitespace) && Time::parse(word).is_some()
}

fn is_like_header(line: &str) -> bool {
    let mut words = line.strip_prefix("##").unwrap_or_default().trim_start_matches('#').split_whitespace();
    words.next().is_some_and(|id| is_message_id(id.trim_end_matches(':')))
}

/// The message that a header opens.
fn header(line: &str) -> Option<Message> {
    fn flagged<'a>(line: &'a str, flag: &str) -> (&'a str, bool) {
        line.strip_suffix(flag).map_or((line, false), |rest| (rest, true))
    }
    let (line, shortened) = flagged(line.strip_prefix("## ")?.trim_end(), " (middle not saved)");
    let (line, traced_before) = flagged(line, " (traced before)");
    let (line, taken_back) = flagged(line, " (taken back)");
    let (line, canned) = flagged(line, " (canned)");
    let mut words = line.split_whitespace();
    let id = words.next().filter(|id| is_message_id(id))?.to_owned();
    let speaker = words.next()?.trim_end_matches(':');
    let role =
        [Role::Owner, Role::Assistant].into_iter().find(|role| role.name().eq_ignore_ascii_case(speaker))?;
    let (turn, time) = match [words.next(), words.next(), words.next()] {
        [Some(time), None, None] if is_time(time) => (None, Some(time)),
        [turn, time, None] if time.is_none_or(is_time) => (turn, time),
        _ => return None,
    };
    Some(Message {
        id,
        traced_before,
        shortened,
        taken_back,
        canned,
        ..Message::new(role, String::new(), turn, time)
    })
}

pub(super) fn read(source: &Source, text: &str) -> Conversation {
    let lines: Vec<&str> = text.lines().collect();
    let needs_time = lines.iter().find_map(|line| header(line)).is_some_and(|first| first.time.is_some());
    let opened = |line: &str| header(line).filter(|message| message.time.is_some() || !needs_time);
    let last_header = lines.iter().rposition(|line| opened(line).is_some());
    let sections = section_starts(&lines, last_header.map_or(0, |index| index + 1));
    let end = sections.iter().flatten().min().copied().unwrap_or(lines.len());
    let mut conversation = Conversation { form: Some(Form::Printout), ..Conversation::default() };
    let mut messages: Vec<(usize, Message)> = Vec::new();
    // Whether the lines that follow are the text of the last message.
    let mut is_open = false;
    let mut lacks_pages = false;
    // The first line of an owner's message that looks like a header, and that message's id.
    let mut near_header = None;
    let is_auto = lines.iter().any(|line| line.starts_with("This automatic run stops here"))
        || lines.windows(2).any(|pair| pair[0].starts_with("Targets: the ") && opened(pair[1]).is_some());
    for (index, line) in lines[..end].iter().enumerate() {
        let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if let Some(message) = opened(line) {
            messages.push((index, message));
            is_open = true;
            lacks_pages = false;
        } else if line.contains("call record_context with after: \"") {
            is_open = false;
            lacks_pages = true;
        } else if is_frame(line, "<past-records id=\"")
            || is_frame(line, "</past-records id=\"")
            || (is_auto && starts(&["Context: the ", "Targets: the ", "This automatic run stops here"]))
        {
            is_open = false;
        } else if is_open && let Some((_, message)) = messages.last_mut() {
            if message.role == Role::Owner && is_like_header(line) {
                near_header.get_or_insert((shown(line), message.id.clone()));
            }
            if line.starts_with("(cut here; read s") {
                is_open = false;
                message.shortened = true;
            } else {
                message.text.extend([line, "\n"]);
            }
        } else if let Some((session, _)) =
            line.strip_prefix("Session ").and_then(|rest| rest.split_once("; keys"))
        {
            conversation.context.session.get_or_insert_with(|| session.to_owned());
        }
    }
    conversation.context.auto = is_auto;
    if let Some((line, id)) = near_header {
        let message =
            format!("{line} looks like a header but is none, so what follows counts as the owner's `{id}`");
        conversation.warn(
            "header",
            message,
            "If it is one, write it as the first header is written, with a time if that has one.",
        );
    }
    if lacks_pages && end == lines.len() {
        let message = format!("{} ends on a pointer to its next page", quoted(source.name()));
        conversation.warn("pages", message, "Add the pages that are missing.");
    }
    keep_messages(messages, source, &mut conversation);
    closing_sections(&lines, sections, &mut conversation.context);
    conversation
}

/// Adds the messages, each given with the index of its header line. One that two pages repeat is added once.
fn keep_messages(messages: Vec<(usize, Message)>, source: &Source, conversation: &mut Conversation) {
    let mut by_id: HashMap<String, usize> = HashMap::new();
    for (line, mut message) in messages {
        message.text.truncate(message.text.trim_end_matches('\n').len());
        match by_id.get(&message.id).map(|&index| &conversation.messages[index]) {
            Some(earlier) if (earlier.role, &earlier.text) == (message.role, &message.text) => continue,
            Some(_) => {
                let text = format!("two messages are `{}`", message.id);
                let error = Finding::new(
                    &CONVERSATION_INVALID,
                    text,
                    "If this line is a message's text, give the messages as JSON.",
                );
                conversation.errors.push(error.at(source, source.line_span(line as u32 + 1)));
            }
            None => {}
        }
        by_id.insert(message.id.clone(), conversation.messages.len());
        if let Some(last) = conversation.messages.last_mut() {
            last.question = (last.role, message.role) == (Role::Assistant, Role::Owner)
                && last.text.starts_with("Q1: ")
                && (message.text.starts_with("A1: ") || last.id.contains('.'));
            if id_numbers(&message.id) < id_numbers(&last.id) {
                let text = format!("`{}` comes after `{}`", message.id, last.id);
                conversation.warn(
                    "order",
                    text,
                    "Pages may be out of order, or a message may hold a line that looks like a header.",
                );
            }
        }
        conversation.messages.push(message);
    }
}

/// The line on which each of [`SECTIONS`] starts. They are looked for from the end, since the last message
/// can have a line that starts in the same way.
fn section_starts(lines: &[&str], from: usize) -> [Option<usize>; 4] {
    const VERBS: &[&str] = &["is", "are", "must", "should", "may", "can", "will", "needs", "has", "stays"];
    let mut starts = [None; 4];
    let mut end = lines.len();
    for (section, heading) in SECTIONS.iter().enumerate().rev() {
        let is_item = |line: &&str| line.starts_with("- ") || line.trim_end() == "None.";
        let is_work = section == 2 && end < lines.len();
        let is_sentence =
            |rest: &str| rest.split_whitespace().next().is_some_and(|word| VERBS.contains(&word));
        let is_heading = |&index: &usize| {
            lines[index].strip_prefix(heading).is_some_and(|rest| !is_sentence(rest))
                && (is_work || section != 2)
                && (lines.get(index + 1).is_some_and(is_item) || (is_work && lines[index].ends_with(':')))
        };
        starts[section] = (from..end).rev().find(is_heading);
        end = starts[section].unwrap_or(end);
    }
    starts
}

fn closing_sections(lines: &[&str], [edits, fields, _, records]: [Option<usize>; 4], context: &mut Context) {
    let items = |start: Option<usize>| {
        let after = start.map_or(&[][..], |start| &lines[start + 1..]);
        after.iter().map_while(|line| line.strip_prefix("- "))
    };
    context.edits = items(edits).filter_map(edit).collect();
    context.field_defs = items(fields).filter_map(field).collect();
    context.records = items(records).filter_map(live_record).collect();
}

/// `src/queue.rs (tool, 9b2f-01)`
fn edit(line: &str) -> Option<Edit> {
    let (path, rest) = line.trim_end().strip_suffix(')')?.rsplit_once(" (")?;
    let turn = rest.split_once(", ").map(|(_, turn)| turn).filter(|turn| *turn != "no turn");
    Some(Edit { path: path.to_owned(), turn: turn.map(str::to_owned) })
}

/// `risk (enum: low | high; decision, constraint) Risk: How risky it is`
fn field(line: &str) -> Option<FieldDef> {
    let (name, rest) = line.split_once(" (")?;
    let (form, kinds) = rest.match_indices("; ").take(MAX_FIELD_PARTS).find_map(|(at, _)| {
        let kinds = rest[at + 2..].split_once(')')?.0;
        (kinds == "every kind" || kinds.split(", ").all(|kind| KINDS.contains(&kind)))
            .then_some((&rest[..at], kinds))
    })?;
    let (kind, members) = form.split_once(": ").unwrap_or((form, ""));
    Some(FieldDef {
        name: name.to_owned(),
        r#type: kind.to_owned(),
        r#enum: members.split(" | ").filter(|member| !member.is_empty()).map(str::to_owned).collect(),
        kinds: kinds.split(", ").filter(|kind| KINDS.contains(kind)).map(str::to_owned).collect(),
        ..FieldDef::default()
    })
}

/// `trace:55aa/queue (decision do, active, the owner's decision) Jobs go through one queue`
fn live_record(line: &str) -> Option<KnownRecord> {
    let (key, rest) = line.split_once(" (").filter(|(key, _)| !key.contains("[key cut"))?;
    let mut facts = rest.split_once(')')?.0.split(", ");
    let kind = facts.next()?.split(' ').next().filter(|kind| KINDS.contains(kind))?;
    let state = State::named(facts.next()?)?;
    let authority = match facts.next() {
        Some("the owner's decision") => Authority::Owner,
        Some("decided by an AI") => Authority::Agent,
        _ => Authority::None,
    };
    Some(KnownRecord {
        key: key.to_owned(),
        kind: kind.to_owned(),
        state,
        authority,
        reason_code: ClosedReason::of(state),
        ..KnownRecord::default()
    })
}
