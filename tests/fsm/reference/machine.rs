//! A model run straight from its JSON.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;

pub(crate) type Values = BTreeMap<String, i64>;
pub(crate) type Configuration = (String, Values);

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub(crate) fn number(value: &Value) -> Option<i64> {
    value.as_i64().or(value.as_bool().map(i64::from))
}

pub(crate) fn holds(guard: &Value, values: &Values) -> bool {
    if let Some(parts) = guard["all"].as_array() {
        return parts.iter().all(|part| holds(part, values));
    }
    if let Some(parts) = guard["any"].as_array() {
        return parts.iter().any(|part| holds(part, values));
    }
    if guard["state"].is_string() {
        return false; // The caller has put in the state that it is in.
    }
    if guard["not"].is_object() {
        return !holds(&guard["not"], values);
    }
    let (actual, value) = (values[text(&guard["variable"])], number(&guard["value"]).unwrap());
    match text(&guard["op"]) {
        "==" => actual == value,
        "!=" => actual != value,
        "<" => actual < value,
        "<=" => actual <= value,
        ">" => actual > value,
        _ => actual >= value,
    }
}

/// Every object in a part of the model that names the variable.
pub(crate) fn mentions<'a>(part: &'a Value, variable: &str) -> Vec<&'a Value> {
    match part {
        Value::Object(_) if part["variable"] == variable => vec![part],
        Value::Object(members) => members.values().flat_map(|member| mentions(member, variable)).collect(),
        _ => list(part).iter().flat_map(|item| mentions(item, variable)).collect(),
    }
}

/// The distance to everything that can be reached from `start`.
pub(crate) fn distances<T: Ord + Clone>(start: T, next: impl Fn(&T) -> Vec<T>) -> BTreeMap<T, usize> {
    let mut known = BTreeMap::from([(start.clone(), 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(here) = queue.pop_front() {
        let distance = known[&here] + 1;
        for there in next(&here) {
            if !known.contains_key(&there) {
                known.insert(there.clone(), distance);
                queue.push_back(there);
            }
        }
    }
    known
}

pub(crate) struct Machine<'a> {
    pub model: &'a Value,
    /// The ends that each variable is folded at.
    folds: BTreeMap<&'a str, (i64, i64)>,
}

impl<'a> Machine<'a> {
    /// Counters are folded `slack` past their constants. With 1, that is as the engine does it.
    pub(crate) fn new(model: &'a Value, slack: i64) -> Self {
        let fold = |variable: &'a Value| {
            let name = text(&variable["name"]);
            let mut constants = vec![number(&variable["init"]).unwrap_or(0)];
            let mut signs = Vec::new();
            for transition in list(&model["transitions"]) {
                constants.extend(
                    mentions(&transition["guard"], name).iter().filter_map(|guard| number(&guard["value"])),
                );
                let mut set_to = None;
                for update in mentions(&transition["updates"], name) {
                    match (text(&update["op"]), number(&update["value"]).unwrap(), &mut set_to) {
                        ("set", value, _) => constants.push(*set_to.insert(value)),
                        (op, value, Some(result)) => *result += if op == "inc" { value } else { -value },
                        (op, value, None) => signs.push(if op == "inc" { value } else { -value }.signum()),
                    }
                }
                constants.extend(set_to.filter(|_| !variable["monotonic"].is_null()));
            }
            let in_range = mentions(&model["invariants"], name);
            constants.extend(
                in_range
                    .iter()
                    .flat_map(|invariant| [&invariant["min"], &invariant["max"]])
                    .filter_map(number),
            );
            let folds = |bound: &str, against| {
                variable["kind"] == "integer" && variable[bound].is_null() && !signs.contains(&against)
            };
            let low = if folds("min", 1) { constants.iter().min().unwrap() - slack } else { i64::MIN };
            let high = if folds("max", -1) { constants.iter().max().unwrap() + slack } else { i64::MAX };
            (name, (low, high))
        };
        Self { model, folds: list(&model["variables"]).iter().map(fold).collect() }
    }

    pub(crate) fn initial(&self) -> Configuration {
        let value =
            |variable: &Value| (text(&variable["name"]).to_owned(), number(&variable["init"]).unwrap());
        (
            text(&self.model["init"]).to_owned(),
            list(&self.model["variables"])
                .iter()
                .filter(|variable| variable["input"] != true)
                .map(value)
                .collect(),
        )
    }

    pub(crate) fn transitions(&self) -> &'a [Value] {
        list(&self.model["transitions"])
    }

    pub(crate) fn group(&self, state: &str, event: &str) -> Vec<&'a Value> {
        self.transitions()
            .iter()
            .filter(|transition| transition["from"] == state && transition["event"] == event)
            .collect()
    }

    pub(crate) fn holding(&self, state: &str, event: &str, values: &Values) -> usize {
        self.group(state, event)
            .iter()
            .filter(|transition| transition.get("guard").is_some_and(|guard| holds(guard, values)))
            .count()
    }

    /// Each variable that is outside its bounds, with the code for that.
    pub(crate) fn overflows(&self, (_, values): &Configuration) -> Vec<(&'static str, &'a str)> {
        let outside = |variable: &'a Value| {
            let name = text(&variable["name"]);
            let above = number(&variable["max"]).is_some_and(|max| values[name] > max);
            let below = number(&variable["min"]).is_some_and(|min| values[name] < min);
            (above || below).then_some((if above { "A5_OVERFLOW" } else { "A5_UNDERFLOW" }, name))
        };
        list(&self.model["variables"]).iter().filter_map(outside).collect()
    }

    /// The position of each transition that can fire, and where it leads, unfolded.
    pub(crate) fn steps(&self, here: &Configuration) -> Vec<(usize, Configuration)> {
        let (state, values) = here;
        let fires = |transition: &Value| match transition.get("guard") {
            _ if transition["from"] != **state || !self.overflows(here).is_empty() => false,
            Some(guard) => holds(guard, values),
            None => transition["event"].as_str().is_none_or(|event| self.holding(state, event, values) == 0),
        };
        let take = |(index, transition): (usize, &Value)| {
            let mut values = values.clone();
            for update in list(&transition["updates"]) {
                let (value, amount) =
                    (values.get_mut(text(&update["variable"])).unwrap(), number(&update["value"]).unwrap());
                *value = match text(&update["op"]) {
                    "set" => amount,
                    "inc" => *value + amount,
                    _ => *value - amount,
                };
            }
            (index, (text(&transition["to"]).to_owned(), values))
        };
        self.transitions().iter().enumerate().filter(|(_, transition)| fires(transition)).map(take).collect()
    }

    pub(crate) fn folded(&self, (state, mut values): Configuration) -> Configuration {
        for (name, value) in &mut values {
            let (low, high) = self.folds[name.as_str()];
            *value = (*value).clamp(low, high);
        }
        (state, values)
    }

    /// Where some events lead, one after the other. One that cannot fire changes nothing.
    pub(crate) fn outcomes(&self, start: &Configuration, events: &[&Value]) -> BTreeSet<Configuration> {
        events.iter().fold(BTreeSet::from([start.clone()]), |before, event| {
            let after = |here: Configuration| {
                let steps = self
                    .steps(&here)
                    .into_iter()
                    .filter(|(index, _)| self.transitions()[*index]["event"] == **event);
                let ends: Vec<_> = steps.map(|(_, there)| there).collect();
                if ends.is_empty() { vec![here] } else { ends }
            };
            before.into_iter().flat_map(after).collect()
        })
    }
}
