//! The variables as a JSON model declares them, and what the author is told about those that were inferred.

use serde_json::{Value, json};

use super::resolve::Resolver;
use super::{Owner, Variable, Variables};
use crate::fsm::expression::Syntax;
use crate::fsm::model::Remark;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::expression_text::expression_text;
use crate::fsm::notation::label::Label;
use crate::fsm::notation::remarks::{MODEL_NEVER_WRITTEN, inferred, remark};
use crate::fsm::notation::spellings::expression;
use crate::fsm::notation::words::written_variable;
use crate::source::Node;
use crate::util::wording::{listed, quoted};

/// The positions of the variables that a model has, in its order.
pub(in crate::fsm::notation) struct Order(Vec<usize>);

impl Variables<'_> {
    /// The declared variables, then those of the guards of these labels, those of their updates, and the rest.
    /// An unknown is left out if none of the labels has it.
    pub(in crate::fsm::notation) fn in_order<'l>(
        &self,
        labels: impl Iterator<Item = (Owner, &'l Label)> + Clone,
    ) -> Order {
        let mut positions =
            Vec::from_iter((0..self.all.len()).filter(|&position| self.all[position].declared.is_some()));
        for (owner, label) in labels.clone() {
            if let Some(guard) = &label.guard {
                guard.for_each_atom(&mut |atom| {
                    if let Condition::Compare(name, ..) | Condition::Flag(name, _) = atom {
                        positions.extend(self.find(name, owner));
                    }
                });
            }
        }
        for (owner, label) in labels {
            let targets = label.actions.iter().filter_map(|action| action.update.as_ref()?.target());
            positions.extend(targets.filter_map(|target| self.find(&target, owner)));
        }
        positions.extend((0..self.all.len()).filter(|&position| self.all[position].is_of_model));
        let mut is_listed = vec![false; self.all.len()];
        positions.retain(|&position| !std::mem::replace(&mut is_listed[position], true));
        Order(positions)
    }

    pub(in crate::fsm::notation) fn nodes(&self, order: &Order, owner: Owner) -> Vec<Node<'static>> {
        let owned = order.0.iter().map(|&position| &self.all[position]).filter(|known| known.owner == owner);
        owned.map(|known| Node::from_json(&self.keys(known), known.span)).collect()
    }

    /// Whether version 1 can hold all that is declared and inferred.
    pub(in crate::fsm::notation) fn fit_version_1(&self) -> bool {
        let has_numbers =
            |known: &Variable| ["min", "max", "init"].iter().all(|key| !self.keys(known)[key].is_string());
        self.constants.is_empty()
            && self.channels.is_empty()
            && self.all.iter().all(|known| known.is_plain() && has_numbers(known))
    }

    /// What was assumed about the variables.
    pub(in crate::fsm::notation) fn notes(&self, order: &Order) -> Vec<Remark> {
        let all = || order.0.iter().map(|&position| &self.all[position]).filter(|known| !known.is_lost);
        let mut remarks = Vec::new();
        for known in all().filter(|known| known.is_input()) {
            if known.declared.as_ref().map_or(known.is_compared, |declared| declared.get("input").is_none()) {
                let message = format!(
                    "a guard reads {}, and nothing changes it, so it may have any value at each step",
                    quoted(&known.name)
                );
                let help = format!(
                    "If it is meant to count, add an update. If it comes from outside, declare {}.",
                    quoted(&format!("groundcheck: input {}", written_variable(&known.name)))
                );
                remarks.push(Remark {
                    evidence: json!({ "variable": known.name }),
                    ..remark(&MODEL_NEVER_WRITTEN, known.span, message, &help)
                });
            }
        }
        let undeclared = || all().filter(|known| known.declared.is_none());
        if let Some(first) = undeclared().next() {
            let message = format!(
                "this is inferred: {}",
                listed(undeclared().map(|known| self.described(known)), "and")
            );
            let help = "To say otherwise, declare one in a comment: `groundcheck: var tries 0..3 = 0`.";
            let evidence =
                json!({ "variables": Vec::from_iter(undeclared().take(100).map(|known| self.keys(known))) });
            remarks.push(Remark { evidence, ..inferred(first.span, message, help) });
        }
        remarks
    }

    fn described(&self, known: &Variable) -> String {
        let init = &self.keys(known)["init"];
        let what = match (known.is_input(), known.holds_integers()) {
            _ if !known.values.is_empty() => format!(
                "one of {}, and starts as {}",
                listed(known.values.iter().map(|value| quoted(value)), "or"),
                quoted(init.as_str().unwrap_or_default())
            ),
            (true, true) => "any integer at each step".to_owned(),
            (true, false) => "true or false at each step".to_owned(),
            (false, true) => {
                format!("an integer from {}", init.as_str().map_or_else(|| init.to_string(), quoted))
            }
            (false, false) => format!("a boolean from {init}"),
        };
        let whose = match known.owner {
            Some(owner) => format!(" of {}", quoted(&self.processes[owner].name)),
            None if !self.processes.is_empty() && !known.is_input() => {
                ", which all machines share,".to_owned()
            }
            None => String::new(),
        };
        format!("{}{whose} is {what}", quoted(&known.name))
    }

    /// An amount of a declaration, with the value in place of each constant that is assumed.
    pub(in crate::fsm::notation) fn with_assumed(&self, amount: &Value) -> Value {
        let syntax = amount.as_str().and_then(|text| expression(text).ok());
        match syntax.and_then(|syntax| Resolver::new(self, None).expression(&syntax).ok()) {
            Some(Syntax::Number(number)) => number.into(),
            Some(syntax) => expression_text(&syntax, &|state| state.name()).into(),
            None => amount.clone(),
        }
    }

    pub(super) fn keys(&self, known: &Variable) -> Value {
        let mut keys =
            json!({ "name": known.name, "kind": "boolean", "init": false, "input": known.is_input() });
        if let Some(first) = known.values.first() {
            (keys["kind"], keys["values"], keys["init"]) = ("enum".into(), json!(known.values), json!(first));
        } else if known.holds_integers() {
            keys["kind"] = "integer".into();
            keys["min"] = if known.may_be_negative { Value::Null } else { 0.into() };
            if let Some([min, max]) = &known.range {
                (keys["min"], keys["max"]) = (min.clone(), max.clone());
            }
        }
        for (key, value) in known.declared.iter().filter_map(Value::as_object).flatten() {
            let is_amount = known.values.is_empty() && ["min", "max", "init", "length"].contains(&&**key);
            keys[key] = if is_amount { self.with_assumed(value) } else { value.clone() };
        }
        if let Some(first_value) = &known.first_value {
            keys["init"] = first_value.clone();
        } else if known.holds_integers() && !known.declares("init") {
            let [min, max] = ["min", "max"].map(|key| keys[key].as_i64());
            keys["init"] = if keys["min"].is_string() {
                keys["min"].clone()
            } else {
                0.max(min.unwrap_or(0)).min(max.unwrap_or(i64::MAX)).into()
            };
        }
        if let Some(keys) = keys.as_object_mut() {
            keys.retain(|_, value| !value.is_null());
        }
        keys
    }
}
