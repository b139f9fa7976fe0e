//! Logs go in, and their events come out as text.

mod claude;
mod codex;
mod scripts;

use serde_json::{Value, json};

use super::{Action, Activity, ActivityReader, EventKind, ToolCall};

fn log(entries: impl IntoIterator<Item = Value>) -> String {
    entries.into_iter().map(|entry| format!("{entry}\n")).collect()
}

fn with(mut object: Value, members: Value) -> Value {
    object.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    object
}

fn read(log: &str) -> Activity {
    Activity::read("log", log.as_bytes()).unwrap()
}

/// Each event after its turn, such as `1 Answer Done.`.
fn events(log: &str) -> Vec<String> {
    let shown = |kind: &EventKind| match kind {
        EventKind::Prompt(text) => format!("Prompt {text}"),
        EventKind::Remark(text) => format!("Remark {text}"),
        EventKind::Answer(text) => format!("Answer {text}"),
        EventKind::Notice(_) => "Notice".to_owned(),
        EventKind::Gap(gap) => format!("{gap:?}"),
        EventKind::Call(call) => shown_call(call),
    };
    read(log).events.iter().map(|event| format!("{} {}", event.turn, shown(&event.kind))).collect()
}

fn tool_calls(log: &str) -> Vec<ToolCall> {
    let call = |kind| if let EventKind::Call(call) = kind { Some(*call) } else { None };
    read(log).events.into_iter().filter_map(|event| call(event.kind)).collect()
}

fn calls(log: &str) -> Vec<String> {
    tool_calls(log).iter().map(shown_call).collect()
}

/// Such as `$ make: Failed (cut) error`. Only a shell line's output is shown.
fn shown_call(call: &ToolCall) -> String {
    let mut output = "";
    let action = match &call.action {
        Action::Shell { line } => {
            output = &call.output;
            format!("$ {line}")
        }
        Action::Edit { changes } => {
            Vec::from_iter(changes.iter().map(|change| format!("{:?} {}", change.kind, change.path)))
                .join(", ")
        }
        Action::Read { path, lines } => format!("Read {path} {lines:?}"),
        Action::Other { .. } => "Other".to_owned(),
        other => format!("{other:?}"),
    };
    let cut = if call.is_output_cut { " (cut)" } else { "" };
    format!("{action}: {:?}{cut} {output}", call.outcome).trim_end().to_owned()
}

#[test]
fn what_is_no_log_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (&b" \n"[..], "is empty"),
        (b"# Notes\n", "is not a session log of Claude Code or Codex"),
        (b"[\n{\"type\":\"user\",\"message\":{}}\n]", "is not a session log of Claude Code or Codex"),
        (b"\x28\xb5\x2f\xfd\n", "is compressed with zstd"),
    ] {
        assert_eq!(Activity::read("log", bytes).unwrap_err().message, format!("`log` {cause}"));
    }
}

#[test]
fn a_log_reads_the_same_however_it_is_saved_or_split() {
    let clean = log([claude::user("Gö."), claude::say("Done."), json!({ "type": "summary" })]);
    let expected = format!("{:?}", read(&clean));
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n"));
    for bytes in [clean.trim_end().as_bytes(), marked.as_bytes(), &utf16] {
        for size in [1, 7, 1000] {
            let mut reader = ActivityReader::new("log");
            bytes.chunks(size).for_each(|piece| reader.push(piece));
            assert_eq!(format!("{:?}", reader.finish().unwrap()), expected);
        }
    }
}

#[test]
fn a_damaged_line_is_a_gap_wherever_it_is() {
    let [prompt, answer] = [claude::user("Go."), claude::say("Done.")];
    assert_eq!(
        events(&format!("\"a\": 1}}\n{prompt}\n{answer}")),
        ["1 Damage", "1 Prompt Go.", "1 Answer Done."]
    );
    assert_eq!(events(&format!("{prompt}\n?\n?\n{answer}")), ["1 Prompt Go.", "1 Damage", "1 Answer Done."]);
    assert_eq!(
        events(&format!("{prompt}\n\n{answer}\n{{\"ty")),
        ["1 Prompt Go.", "1 Answer Done.", "1 Damage"]
    );
}

#[test]
fn only_a_hosts_mark_means_that_output_is_cut() {
    let marks =
        ["... [20 characters truncated] ...", "a…12 tokens truncated…b", "[... omitted 3 of 9 lines ...]"];
    assert!(marks.into_iter().all(super::output::is_cut));
    assert!(
        !["test truncated_input ... ok", "the field is omitted", "sorted"]
            .into_iter()
            .any(super::output::is_cut)
    );
}

#[test]
fn entries_in_any_order_give_turns_in_order_with_at_most_one_answer() {
    let mut random = fastrand::Rng::with_seed(1);
    for entries in [claude::samples(), codex::samples()] {
        for _ in 0..1000 {
            let picked = (0..12).map(|_| entries[random.usize(..entries.len())].clone());
            let log = log(picked);
            let events = read(&log).events;
            assert!(events.is_sorted_by_key(|event| (event.line, event.turn)), "{log}");
            assert!(events.windows(2).all(|pair| matches!(pair[1].turn - pair[0].turn, 0 | 1)), "{log}");
            let answers = events.iter().filter(|event| matches!(event.kind, EventKind::Answer(_)));
            assert!(answers.is_sorted_by(|one, next| one.turn < next.turn), "{log}");
        }
    }
}
