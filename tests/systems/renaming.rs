//! Gives awkward names to all that a random system declares.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::awkward::AWKWARD;

#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "P", "Q", "R", "T", "S0", "S1", "S2", "S3", "P0", "P1", "Q0", "Q1", "R0", "R1", "x", "y", "v", "count", "level",
    "asked", "c", "d", "N", "ONE", "SYN", "ACK", "FIN", "a", "b", "go", "meet", "sync", "tick", "reset", "i", "rule0",
];
/// Names that only the labels and declarations of a system could take for something else.
const AWKWARD_IN_SYSTEMS: &[&str] = &[
    "of",
    "lossy",
    "inc",
    "is",
    "mod",
    "then",
    "strong",
    "event",
    "chan",
    "System",
    "Main",
    "len",
    "min",
    "enum",
    "bit",
    "entry",
    "c?x",
    "c!",
    "a..b",
    "New",
    "Before",
    "process",
    "// groundcheck simpler",
];

struct Renaming(HashMap<&'static str, &'static str>);

pub(crate) fn renamed(model: &Value, seed: u64) -> Value {
    let mut names = [AWKWARD, AWKWARD_IN_SYSTEMS].concat();
    Rng::with_seed(seed).shuffle(&mut names);
    let mut new_names = HashMap::from_iter(PLAIN.iter().copied().zip(names));
    // In the key `variable`, a machine's own variable is what follows the last dot.
    new_names.retain(|old, new| !(["x", "v"].contains(old) && new.contains('.')));
    Renaming(new_names).value("", model)
}

/// Whether it is like `S0`, `P.S0` or `P[1].S0`.
fn is_state(text: &str) -> bool {
    let is_plain = text.chars().all(|mark| mark.is_alphanumeric() || "[].".contains(mark));
    is_plain && matches!(text.rsplit('.').next().unwrap().as_bytes(), [b'P'..=b'T', b'0'..=b'9'])
}

impl Renaming {
    /// `key` is that of the value, or of the list that it is in.
    fn value(&self, key: &str, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.value(key, item)).collect(),
            Value::Object(members) if key == "constants" => {
                members.iter().map(|(name, value)| (self.text(name, false), value.clone())).collect()
            }
            Value::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), self.value(key, value))).collect()
            }
            Value::String(text) => {
                let is_expression = match key {
                    "guard" | "all" | "any" | "not" | "holds" | "updates" | "receive" => true,
                    "min" | "max" | "length" | "capacity" | "copies" => true,
                    "init" | "value" => !is_state(text) && !["SYN", "ACK", "FIN"].contains(&&**text),
                    "from" | "to" | "state" => !is_state(text),
                    "variable" => text.contains('['),
                    _ => false,
                };
                self.text(text, is_expression).into()
            }
            _ => value.clone(),
        }
    }

    /// In an expression, each new name is in quotes.
    fn text(&self, text: &str, is_expression: bool) -> String {
        let mut result = String::new();
        for piece in text.split_inclusive(|mark: char| !mark.is_alphanumeric()) {
            let (word, mark) =
                piece.split_at(piece.find(|mark: char| !mark.is_alphanumeric()).unwrap_or(piece.len()));
            match self.0.get(word) {
                Some(name) if !is_expression => result += name,
                // Before a bracket, `count` is the function.
                Some(name) if mark != "(" => result += &json!(name).to_string(),
                _ => result += word,
            }
            result += mark;
        }
        result
    }
}
