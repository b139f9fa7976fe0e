//! A sound record, and ways to change one thing about it.

use groundcheck::record::{self, Conversation, ConversationDetails, ConversationOptions, Inputs, Options};
use groundcheck::{Report, Source};
use serde_json::{Value, json};

pub(crate) const OWNER: &str = "Ship it as WebP.";
pub(crate) const AI: &str = "I will parse dates.";

/// `changes` replace members, and a null removes one.
pub(crate) fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}

pub(crate) fn quote(source: &str, words: &str) -> Value {
    json!({ "source": source, "quote": words })
}

pub(crate) fn evidence(source: &str, words: &str, role: &str) -> Value {
    json!([{ "source": source, "quote": words, "role": role }])
}

pub(crate) fn finding(changes: Value) -> Value {
    with(
        json!({ "key": "a", "kind": "finding", "text": "A.", "evidence": evidence("s1", OWNER, "states") }),
        changes,
    )
}

pub(crate) fn decision(changes: Value) -> Value {
    with(finding(json!({ "kind": "decision", "stance": "do", "adoption": [quote("s1", OWNER)] })), changes)
}

pub(crate) fn ai_decision(changes: Value) -> Value {
    with(
        decision(json!({ "evidence": evidence("s2", AI, "decides"), "adoption": [quote("s2", AI)] })),
        changes,
    )
}

pub(crate) struct Case {
    pub record: Value,
    pub messages: Value,
    pub context: Value,
    pub store: Option<String>,
}

pub(crate) fn case(units: impl IntoIterator<Item = Value>) -> Case {
    let messages = json!([
        { "id": "s1", "role": "owner", "turn": "t1", "text": OWNER },
        { "id": "s2", "role": "assistant", "turn": "t1", "text": AI },
    ]);
    Case { record: json!({ "units": Vec::from_iter(units) }), messages, context: json!({}), store: None }
}

impl Case {
    pub(crate) fn context(self, changes: Value) -> Self {
        Self { context: with(self.context, changes), ..self }
    }

    pub(crate) fn record(self, changes: Value) -> Self {
        Self { record: with(self.record, changes), ..self }
    }

    pub(crate) fn store(self, text: &str) -> Self {
        Self { store: Some(text.to_owned()), ..self }
    }

    /// Changes a message, or adds one of the owner's.
    pub(crate) fn message(mut self, number: usize, changes: Value) -> Self {
        let all = self.messages.as_array_mut().unwrap();
        all.resize(all.len().max(number), json!({ "id": format!("s{number}"), "role": "owner" }));
        all[number - 1] = with(all[number - 1].take(), changes);
        self
    }

    pub(crate) fn run<T>(&self, call: impl FnOnce(&Source, Inputs) -> T) -> T {
        let conversation = Conversation::read(
            "messages",
            self.messages.to_string().as_bytes(),
            ConversationOptions::default(),
        );
        let (context, store) = (
            Source::new("context", self.context.to_string()),
            self.store.clone().map(|text| Source::new("store", text)),
        );
        let inputs = Inputs {
            conversation: &conversation,
            context: Some(&context),
            store: store.as_ref(),
            files: None,
            commits: &[],
        };
        call(&Source::new("record", format!("{:#}", self.record)), inputs)
    }

    pub(crate) fn check(&self) -> Report {
        self.run(|record, inputs| record::check(record, inputs, &Options::default()))
    }

    pub(crate) fn save_with(&self, options: Value) -> (Report, Option<String>) {
        let options = serde_json::from_value(with(json!({ "now": "2026-12-01" }), options)).unwrap();
        self.run(|record, inputs| record::save(record, inputs, &options))
    }

    pub(crate) fn saved(&self) -> String {
        self.save_with(json!({})).1.unwrap()
    }

    /// The first unit as a save writes it.
    pub(crate) fn stored(&self) -> Value {
        self.saved().lines().find_map(|line| line.parse::<Value>().unwrap().get("unit").cloned()).unwrap()
    }

    /// `refused` or the state of each unit, and then the rule or else the code of each finding.
    pub(crate) fn outcome(&self) -> String {
        let report = self.check();
        let states =
            report.details["units"].as_array().unwrap().iter().map(|unit| unit["state"].as_str().unwrap());
        let rules = report
            .findings
            .iter()
            .map(|finding| finding.evidence.get("rule").and_then(Value::as_str).unwrap_or(&finding.code));
        let words = (report.details["refused"] == true)
            .then_some("refused")
            .into_iter()
            .chain(states)
            .chain(rules.filter(|rule| *rule != "candidate"));
        words.collect::<Vec<_>>().join(" ")
    }
}

#[track_caller]
pub(crate) fn assert_outcomes(rows: impl IntoIterator<Item = (Case, &'static str)>) {
    for (index, (case, expected)) in rows.into_iter().enumerate() {
        assert_eq!(case.outcome(), expected, "row {index}: {} {}", case.record, case.context);
    }
}

pub(crate) fn read(text: impl AsRef<[u8]>) -> Report {
    record::messages(Conversation::read("log", text.as_ref(), ConversationOptions::default()), None, None)
}

pub(crate) fn log(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

/// Each message as `role turn: text`.
pub(crate) fn said(report: &Report) -> Vec<String> {
    let messages = ConversationDetails::of(report).unwrap().messages.into_iter();
    messages
        .map(|it| {
            format!(
                "{}{} {}: {}",
                it.role.name(),
                if it.question { "?" } else { "" },
                it.turn.unwrap_or_default(),
                it.text
            )
        })
        .collect()
}

pub(crate) fn topics(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .map(|finding| finding.evidence.get("topic").and_then(Value::as_str).unwrap_or(&finding.code))
        .collect()
}

/// Each message as `id role: text`, with its marks after the role.
pub(crate) fn listed(log: &str) -> Vec<String> {
    let line = |message: record::Message| {
        let marks =
            [(message.question, "?"), (message.taken_back, " taken back"), (message.canned, " canned")];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
        format!("{} {}{marks}: {}", message.id, message.role.name(), message.text)
    };
    ConversationDetails::of(&read(log)).unwrap().messages.into_iter().map(line).collect()
}

/// A decision that is adopted by these words, with a log's messages as its conversation.
pub(crate) fn adopted_in(log: &str, source: &str, words: &str) -> Case {
    let unit = json!({ "evidence": evidence(source, words, "states"), "adoption": [quote(source, words)] });
    Case { messages: read(log).details["messages"].clone(), ..case([decision(unit)]) }
}

/// How many messages of a log `pending` counts as untraced.
pub(crate) fn untraced(log: &str, store: Option<&str>) -> u64 {
    let store = store.map(|text| Source::new("store", text));
    let mut logs = record::PendingLogs::new(
        store.as_ref(),
        None,
        groundcheck::Time::parse("2026-12-01T00:00:00Z").unwrap(),
    );
    logs.add("log", &Conversation::read("log", log.as_bytes(), ConversationOptions::default()));
    logs.finish().details["logs"][0]["untraced"].as_u64().unwrap_or(0)
}
