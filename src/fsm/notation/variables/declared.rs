//! Reads the declarations `var`, `input`, `const` and `chan`.

use serde_json::{Value, json};

use super::{Definition, Owner, Variable, Variables};
use crate::fsm::notation::condition::constant;
use crate::fsm::notation::declarations::{Declaration, first_index, first_name, items};
use crate::fsm::notation::spellings::expression;
use crate::fsm::notation::words::{after_word, inside, is_among, name, split, split_once};
use crate::source::Span;

const CHANNEL_FAULTS: [&str; 3] = ["lossy", "duplicating", "unordered"];

/// An integer, or else the text of an expression, which the model's reader works out.
pub(in crate::fsm::notation) fn amount(text: &str) -> Option<Value> {
    let text = text.trim();
    match text.parse::<i64>() {
        Ok(number) => Some(number.into()),
        Err(_) => expression(text).is_ok().then(|| text.into()),
    }
}

/// Adds the keys for `LOW..HIGH`, either of which may be missing.
fn add_range(keys: &mut Value, range: &str) -> Option<()> {
    let (low, high) = inside(range, ['[', ']']).unwrap_or(range).split_once("..")?;
    keys["min"] = Value::Null;
    for (key, bound) in [("min", low), ("max", high)] {
        if !bound.trim().is_empty() {
            keys[key] = amount(bound)?;
        }
    }
    Some(())
}

/// The names in `{A, B}`.
fn enum_values(text: &str) -> Option<Vec<String>> {
    let list = inside(text.strip_prefix("enum").unwrap_or(text).trim(), ['{', '}'])?;
    let values = split(list, &[",", "|"]).into_iter().filter(|value| !value.is_empty());
    Some(values.map(|value| name(value.trim_matches('\''))).collect())
}

/// Adds the keys for a variable's words in any order, none of which has a space or a name in it.
fn add_words(keys: &mut Value, text: &str) -> Option<()> {
    for word in split(text, &[" ", "\t", "=", ":"]).into_iter().filter(|word| !word.is_empty()) {
        match word {
            "in" | "of" => {}
            "boolean" | "bool" => keys["kind"] = "boolean".into(),
            "integer" | "int" => keys["kind"] = "integer".into(),
            "inc" | "dec" => keys["monotonic"] = word.into(),
            _ if word.contains("..") => {
                keys["kind"] = "integer".into();
                add_range(keys, word)?;
                if keys["min"].is_string() || keys.get("max").is_some_and(Value::is_string) {
                    return None;
                }
            }
            _ => keys["init"] = constant(word)?,
        }
    }
    Some(())
}

/// Adds the keys for `[KIND] [= INIT] [inc | dec]`, where the bounds and the first value may be expressions.
fn add_expressions(keys: &mut Value, text: &str) -> Option<()> {
    let mut text = text.trim().trim_start_matches(':').trim();
    if let Some((rest, direction @ ("inc" | "dec"))) = text.rsplit_once(' ') {
        keys["monotonic"] = direction.into();
        text = rest;
    }
    let (kind, init) =
        split_once(text, &[":=", "="]).map_or((text, None), |(kind, _, init)| (kind, Some(init.trim())));
    let mut kind = kind.trim();
    for word in ["integer", "int", "in", "of"] {
        if let Some(rest) = after_word(kind, word) {
            kind = rest;
            keys["kind"] = "integer".into();
        }
    }
    if let Some(values) = enum_values(kind) {
        keys["kind"] = "enum".into();
        keys["values"] = values.into();
    } else if is_among(kind, &["boolean", "bool"]) {
        keys["kind"] = "boolean".into();
    } else if !kind.is_empty() {
        keys["kind"] = "integer".into();
        add_range(keys, kind)?;
    }
    let is_enum = keys.get("values").is_some();
    let value = |text: &str| {
        if is_enum {
            Some(name(text.trim_matches('\'')).into())
        } else {
            constant(text).or_else(|| amount(text))
        }
    };
    if let Some(init) = init {
        keys["init"] = match inside(init, ['[', ']']) {
            Some(list) => split(list, &[","]).into_iter().map(value).collect::<Option<_>>()?,
            None => value(init)?,
        };
    }
    Some(())
}

/// The keys for `CAPACITY [of KIND] [lossy] [duplicating] [unordered]`.
fn channel_keys(text: &str) -> Option<Value> {
    let mut keys = json!({});
    let mut words = split(text.trim_start_matches([' ', ':', '=']), &[" ", "\t"]);
    words.retain(|word| {
        let fault = CHANNEL_FAULTS.iter().find(|fault| fault.eq_ignore_ascii_case(word.trim_matches(',')));
        if let Some(fault) = fault {
            keys[fault] = true.into();
        }
        fault.is_none() && !word.is_empty()
    });
    let rest = words.join(" ");
    let rest = rest.trim_end_matches(',');
    let without_of = if amount(rest).is_some() { None } else { split_once(rest, &[" "]) };
    let (capacity, kind) =
        split_once(rest, &[" of "]).or(without_of).map_or((rest, ""), |(capacity, _, kind)| (capacity, kind));
    keys["capacity"] = amount(inside(capacity, ['[', ']']).unwrap_or(capacity))?;
    if let Some(values) = enum_values(kind) {
        keys["values"] = values.into();
    } else if is_among(kind, &["boolean", "bool", "bit"]) {
        add_range(&mut keys, "0..1")?;
    } else if !kind.is_empty() {
        add_range(&mut keys, kind)?;
        keys.as_object_mut()?.retain(|_, value| !value.is_null());
    }
    Some(keys)
}

pub(super) fn values_of(keys: &Value) -> Vec<String> {
    keys["values"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

impl Variables<'_> {
    /// Applies a declaration if it is one of these. `None` if it cannot be read, or takes a name that is taken.
    /// One that only repeats another changes nothing, since each diagram of a system may declare what it uses.
    pub(in crate::fsm::notation) fn declare(
        &mut self,
        declaration: &Declaration,
        owner: Owner,
    ) -> Option<()> {
        let Declaration { rest, span, .. } = *declaration;
        if declaration.is("var") || declaration.is("input") {
            let keys = if declaration.is("input") { json!({ "input": true }) } else { json!({}) };
            self.declare_variable(rest, keys, owner, span)
        } else if declaration.is("const") {
            items(rest).into_iter().try_for_each(|item| self.declare_constant(item, span))
        } else if declaration.is("chan") {
            self.declare_channel(rest, span)
        } else {
            Some(())
        }
    }

    fn declare_variable(&mut self, text: &str, mut keys: Value, owner: Owner, span: Span) -> Option<()> {
        let (name, mut rest) = first_name(text)?;
        if let Some((length, after)) = first_index(rest) {
            keys["length"] = amount(length)?;
            rest = after;
        }
        let mut declared = keys.clone();
        if add_words(&mut declared, rest).is_none() {
            declared = keys;
            add_expressions(&mut declared, rest)?;
        }
        let earlier = self.find(&name, owner).map(|position| &self.all[position]);
        if let Some(earlier) = earlier.filter(|earlier| earlier.owner == owner) {
            let is_repeat = !self.processes.is_empty() && earlier.declared.as_ref() == Some(&declared);
            return is_repeat.then_some(());
        }
        let init = declared["init"].get(0).unwrap_or(&declared["init"]).clone();
        if init.is_boolean() && declared.get("length").is_some() && declared.get("kind").is_none() {
            declared["kind"] = "boolean".into();
        }
        self.add(Variable {
            name,
            owner,
            span,
            is_of_model: true,
            is_integer: declared["kind"] == "integer" || init.is_number() || init.is_string(),
            may_be_negative: init.as_i64().is_some_and(|init| init < 0),
            values: values_of(&declared),
            declared: Some(declared),
            ..Variable::default()
        });
        Some(())
    }

    fn declare_constant(&mut self, text: &str, span: Span) -> Option<()> {
        let (name, rest) = first_name(text)?;
        let value = amount(rest.trim_start().trim_start_matches([':', '=']).trim_start())?;
        if let Some(&earlier) = self.constant_positions.get(&name) {
            return (self.constants[earlier].value == value).then_some(());
        }
        self.constant_positions.insert(name.clone(), self.constants.len());
        self.constants.push(Definition { name, value, span });
        Some(())
    }

    fn declare_channel(&mut self, text: &str, span: Span) -> Option<()> {
        let (name, rest) = first_name(text)?;
        let mut value = channel_keys(rest)?;
        value["name"] = name.as_str().into();
        if let Some(earlier) = self.channel(&name) {
            return (*earlier == value).then_some(());
        }
        self.add_symbols(&values_of(&value));
        self.channel_positions.insert(name.clone(), self.channels.len());
        self.channels.push(Definition { name, value, span });
        Some(())
    }
}
