//! Decides which of the names that are not declared are variables of the model, and of what kind.

use std::collections::{HashMap, HashSet};

use super::declared::values_of;
use super::usage::{Usage, Usages, add_names, lone_name};
use super::{Variable, Variables};
use crate::fsm::expression::{Operator, Syntax};
use crate::fsm::notation::words::is_among;

/// Words in lower case that stand for some value, and so are no symbols.
const PLACEHOLDERS: &[&str] = &[
    "arg", "choice", "current", "data", "event", "id", "input", "item", "message", "msg", "new", "next",
    "param", "payload", "previous", "reply", "request", "requested", "response", "result", "selected",
    "selection", "val", "value",
];

/// The first value of an enum that is inferred.
const UNSET: &str = "unset";

/// How often kinds are passed on from one variable to another that is given its value.
const ROUNDS: usize = 4;

fn is_plain_word(name: &str) -> bool {
    name.len() > 1 && name.chars().all(char::is_lowercase) && !is_among(name, PLACEHOLDERS)
}

impl Variables<'_> {
    pub(super) fn infer(&mut self, usages: &Usages) {
        let enums = HashMap::<&str, Vec<String>>::from_iter(
            usages.all.iter().filter_map(|usage| Some((&*usage.name, self.enum_values(usage, usages)?))),
        );
        let needed = self.needed_names(usages, &enums);
        for usage in &usages.all {
            let name = &*usage.name;
            let is_taken =
                self.is_constant(name) || self.symbols.contains_key(name) || self.starts_with_process(name);
            if is_taken || name == "self" {
                continue;
            }
            if self.all_named(name).is_empty()
                && (usage.has_constant_update || (usage.is_written() && needed.contains(name)))
            {
                self.add_inferred(usage);
            }
            for position in self.all_named(name).to_vec() {
                let variable = &mut self.all[position];
                variable.is_integer |= usage.is_numeric;
                variable.is_needed = needed.contains(name);
                if let Some(values) = enums.get(name) {
                    variable.values.clone_from(values);
                    self.add_symbols(values);
                }
                self.take_kind_of_messages(position, usage);
            }
        }
        for _ in 0..ROUNDS {
            for usage in &usages.all {
                for position in self.all_named(&usage.name).to_vec() {
                    for value in usage.assigned.iter().flatten() {
                        self.take_kind_of_value(position, value);
                    }
                }
            }
        }
    }

    /// The names whose values can decide something: those that are read, and those that go into their values.
    fn needed_names<'u>(&self, usages: &'u Usages, enums: &HashMap<&str, Vec<String>>) -> HashSet<&'u str> {
        let is_known = |name: &String| {
            usages.is_written(name)
                || !self.all_named(name).is_empty()
                || self.is_constant(name)
                || self.symbols.contains_key(name)
                || self.starts_with_process(name)
                || name == "self"
        };
        let is_understood = |value: &Syntax| {
            let mut names = Vec::new();
            add_names(value, &mut names);
            names.iter().all(is_known)
        };
        // After `valid = check()`, the guard `valid` is an unknown like any other.
        let is_needed = |usage: &&Usage| {
            usage.is_compared
                || !usage.received.is_empty()
                || enums.contains_key(&*usage.name)
                || self.watched.contains(&usage.name)
                || !self.all_named(&usage.name).is_empty()
                || (usage.is_flag
                    && (usage.has_constant_update || usage.assigned.iter().flatten().any(is_understood)))
        };
        let mut sources = HashMap::<&str, Vec<&String>>::new();
        for meeting in usages.meetings.iter().filter(|meeting| meeting.is_update) {
            sources.entry(&meeting.names[0]).or_default().extend(&meeting.names[1..]);
        }
        let mut pending =
            Vec::from_iter(usages.all.iter().filter(is_needed).map(|usage| &usage.name).chain(&usages.sent));
        let mut needed = HashSet::new();
        while let Some(name) = pending.pop() {
            if needed.insert(&**name) {
                pending.extend(sources.get(&**name).into_iter().flatten());
            }
        }
        needed
    }

    fn add_inferred(&mut self, usage: &Usage) {
        let receivers = Vec::from_iter(usage.received.iter().map(|(owner, _)| *owner));
        // `c?FIN` with a value that the channel lacks is a slip, which the model's reader reports.
        if !receivers.is_empty() && usage.name.starts_with(char::is_uppercase) && !usage.is_read() {
            return;
        }
        let is_own = usage.users.iter().all(|user| user.is_some() && receivers.contains(user));
        for &owner in if is_own { &usage.users[..] } else { &[None] } {
            self.add(Variable {
                name: usage.name.clone(),
                owner,
                span: usage.span,
                is_of_model: true,
                ..Variable::default()
            });
        }
    }

    fn has_declared_kind(&self, position: usize) -> bool {
        ["kind", "init", "input"].iter().any(|key| self.all[position].declares(key))
    }

    /// The values of a name that is only given symbols, and is compared with some. The first is none of those.
    fn enum_values(&self, usage: &Usage, usages: &Usages) -> Option<Vec<String>> {
        let is_declared =
            self.all_named(&usage.name).iter().any(|&position| self.has_declared_kind(position));
        if is_declared || usage.has_constant_update || usage.is_numeric || !usage.received.is_empty() {
            return None;
        }
        let assigned =
            usage.assigned.iter().map(|value| lone_name(value.as_ref()?)).collect::<Option<Vec<_>>>()?;
        let is_free = |name: &String| {
            self.all_named(name).is_empty()
                && !self.is_constant(name)
                && !self.starts_with_process(name)
                && name != "self"
                && usages.get(name).is_some_and(|usage| !usage.is_written() && !usage.is_numeric)
        };
        let is_marked = |name: &String| {
            name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
                || usages.get(name).is_some_and(|usage| usage.is_quoted)
                || self.symbols.contains_key(name)
        };
        let compared = HashSet::<&String>::from_iter(&usage.equals);
        let has_both = assigned.iter().any(|name| compared.contains(name));
        let is_symbol =
            |name: &&String| is_free(name) && (is_marked(name) || (has_both && is_plain_word(name)));
        if assigned.is_empty()
            || !assigned.iter().all(|name| is_symbol(&name) || (is_free(name) && compared.contains(name)))
        {
            return None;
        }
        if !has_both && !usage.equals.iter().any(|name| is_symbol(&name)) {
            return None;
        }
        let mut seen = HashSet::new();
        let symbols =
            assigned.iter().chain(usage.equals.iter().filter(is_symbol)).filter(|name| seen.insert(*name));
        let mut values = Vec::from_iter(symbols.cloned());
        let mut unset = UNSET.to_owned();
        while usages.get(&unset).is_some() || !self.all_named(&unset).is_empty() {
            unset.push('_');
        }
        values.insert(0, unset);
        Some(values)
    }

    fn take_kind_of_messages(&mut self, position: usize, usage: &Usage) {
        let owner = self.all[position].owner;
        let received = usage.received.iter().filter(|(receiver, _)| owner.is_none() || *receiver == owner);
        let channels = Vec::from_iter(received.filter_map(|(_, channel)| self.channel(channel)).cloned());
        let Some(first) = channels.first() else { return };
        if self.has_declared_kind(position) {
            return;
        }
        let range = |channel: &serde_json::Value| [channel["min"].clone(), channel["max"].clone()];
        let is_only_source = !usage.has_constant_update
            && usage.assigned.is_empty()
            && channels.iter().all(|channel| range(channel) == range(first));
        let variable = &mut self.all[position];
        variable.values = values_of(first);
        variable.is_integer = true;
        variable.may_be_negative = true;
        if is_only_source {
            variable.range = Some(range(first));
        }
    }

    fn take_kind_of_value(&mut self, position: usize, value: &Syntax) {
        if self.has_declared_kind(position) {
            return;
        }
        match value {
            Syntax::Path(path) => {
                let name = path.name();
                let own_name = if self.starts_with_process(&name) { name.rsplit('.').next() } else { None };
                let source = self.all_named(own_name.unwrap_or(self.usual_spelling(&name))).first();
                let (values, is_integer, may_be_negative) = match (source, self.symbols.get(&name)) {
                    (Some(&source), _) => {
                        let source = &self.all[source];
                        (source.values.clone(), source.holds_integers(), source.goes_below_zero())
                    }
                    (None, Some(values)) => (values.to_vec(), false, false),
                    (None, None) => (Vec::new(), self.is_constant(&name) || name == "self", false),
                };
                let variable = &mut self.all[position];
                if variable.values.is_empty() && !variable.is_integer {
                    variable.values = values;
                }
                variable.is_integer |= is_integer;
                variable.may_be_negative |= may_be_negative;
            }
            Syntax::If(parts) => parts[1..].iter().for_each(|part| self.take_kind_of_value(position, part)),
            Syntax::Number(number) => self.all[position].is_integer |= *number > 1,
            Syntax::Not(_) | Syntax::In(_) => {}
            Syntax::Chain(_, rest)
                if matches!(rest[0].0, Operator::And | Operator::Or | Operator::Compare(_)) => {}
            Syntax::Quantified(quantified) if quantified.join != Operator::Add => {}
            // Arithmetic may give any sign, and a bound that the author did not write must not be an error.
            _ => {
                let variable = &mut self.all[position];
                (variable.is_integer, variable.may_be_negative) = (true, true);
            }
        }
    }
}

impl Variable {
    fn goes_below_zero(&self) -> bool {
        let least = self.declared.as_ref().and_then(|declared| declared.get("min"));
        least.map_or(self.may_be_negative, |least| least.as_i64().is_none_or(|least| least < 0))
    }
}
