//! The runs of a small model, with every value of its inputs tried, and what they make of its invariants.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::machine::{Configuration, Machine, distances, holds, list, text};

pub(crate) type Set = BTreeSet<Configuration>;

pub(crate) struct Runs<'a> {
    model: &'a Value,
    pub start: Configuration,
    /// For each reachable configuration, its events (empty for none) and where they lead.
    pub edges: BTreeMap<Configuration, BTreeSet<(&'a str, Configuration)>>,
}

impl<'a> Runs<'a> {
    pub(crate) fn of(model: &'a Value) -> Self {
        let machine = Machine::new(model, 1);
        let steps = |here: &Configuration| {
            let with_inputs = (0..6).flat_map(|choice| {
                let inputs = [("level".to_owned(), choice % 3), ("asked".to_owned(), choice / 3)];
                machine.steps(&(here.0.clone(), here.1.clone().into_iter().chain(inputs).collect()))
            });
            let edge = |(index, (state, mut values)): (usize, Configuration)| {
                values.retain(|name, _| here.1.contains_key(name));
                (machine.transitions()[index]["event"].as_str().unwrap_or(""), (state, values))
            };
            BTreeSet::from_iter(with_inputs.map(edge))
        };
        let start = machine.initial();
        let reached =
            distances(start.clone(), |here| steps(here).into_iter().map(|(_, there)| there).collect());
        Self { model, start, edges: reached.into_keys().map(|here| (here.clone(), steps(&here))).collect() }
    }

    pub(crate) fn is_terminal(&self, state: &str) -> bool {
        list(&self.model["states"]).iter().any(|known| known["id"] == state && known["terminal"] == true)
    }

    /// All that can be reached by the edges that `may_take` accepts.
    fn from(&self, start: &Configuration, may_take: impl Fn(&str, &Configuration) -> bool) -> Set {
        let next = |here: &Configuration| {
            self.edges[here]
                .iter()
                .filter(|(event, there)| may_take(event, there))
                .map(|(_, there)| there.clone())
                .collect()
        };
        distances(start.clone(), next).into_keys().collect()
    }

    /// The fewest steps to a configuration and a memory of its run that `is_bad`.
    fn nearest<M: Ord + Clone>(
        &self,
        memory: M,
        remember: impl Fn(&M, &str, &str) -> M,
        is_bad: impl Fn(&Configuration, &M) -> bool,
    ) -> Option<usize> {
        let next = |(here, memory): &(Configuration, M)| {
            self.edges[here]
                .iter()
                .map(|(event, there)| (there.clone(), remember(memory, event, &there.0)))
                .collect()
        };
        let reached = distances((self.start.clone(), memory), next);
        reached
            .into_iter()
            .filter(|((here, memory), _)| is_bad(here, memory))
            .map(|(_, distance)| distance)
            .min()
    }

    /// The length of a shortest run that breaks the invariant.
    pub(crate) fn violation(&self, rule: &Value) -> Option<usize> {
        let (from, to, events) = (&rule["from"], &rule["to"], list(&rule["events"]));
        let anywhere =
            |is_bad: &dyn Fn(&Configuration) -> bool| self.nearest((), |_, _, _| (), |here, _| is_bad(here));
        match text(&rule["kind"]) {
            "always" => anywhere(&|(state, values)| {
                let in_state =
                    rule["holds"].to_string().replace(&format!(r#"{{"state":"{state}"}}"#), r#"{"all":[]}"#);
                !holds(&in_state.parse().unwrap(), values)
            }),
            "event-before-state" => self.nearest(
                false,
                |&fired, event, _| fired || rule["event"] == event,
                |here, &fired| !fired && rule["state"] == here.0,
            ),
            "can-reach" => anywhere(&|here| {
                (from.is_null() || *from == here.0)
                    && self.from(here, |_, _| true).iter().all(|end| *to != end.0)
            }),
            "leads-to" => {
                let waits = |&waits: &bool, _: &str, state: &str| *to != state && (waits || *from == state);
                let loops = |here| {
                    self.from(here, |_, there| *to != there.0)
                        .iter()
                        .any(|last| self.edges[last].iter().any(|(_, there)| there == here))
                };
                self.nearest(waits(&false, "", &self.start.0), waits, |here, &waits| {
                    waits
                        && self
                            .edges
                            .get_key_value(here)
                            .is_some_and(|(here, edges)| edges.is_empty() || loops(here))
                })
            }
            "sequence" => {
                let remember = |(fired, is_bad): &(BTreeSet<String>, bool), event: &str, _: &str| {
                    let is_early = events
                        .windows(2)
                        .any(|pair| pair[1] == event && pair[0] != event && !fired.contains(text(&pair[0])));
                    (fired.iter().cloned().chain([event.to_owned()]).collect(), *is_bad || is_early)
                };
                self.nearest((BTreeSet::new(), false), remember, |_, (_, is_bad)| *is_bad)
            }
            _ => {
                let remember = |&(is_open, is_bad): &(bool, bool), event: &str, _: &str| match event {
                    _ if rule["commit"] == event => (false, is_bad),
                    _ if events.contains(&event.into()) => (true, is_bad),
                    _ => (is_open, is_bad || (is_open && !event.is_empty())),
                };
                let can_close = |here: &Configuration| {
                    self.from(here, |_, _| true)
                        .iter()
                        .flat_map(|at| &self.edges[at])
                        .any(|(event, _)| rule["commit"] == *event)
                };
                self.nearest((false, false), remember, |here, &(is_open, is_bad)| {
                    is_bad || (is_open && (self.is_terminal(&here.0) || !can_close(here)))
                })
            }
        }
    }

    fn closure(&self, set: impl Iterator<Item = Configuration>) -> Set {
        set.flat_map(|here| self.from(&here, |event, _| event.is_empty())).collect()
    }

    pub(crate) fn at_start(&self) -> Set {
        self.closure([self.start.clone()].into_iter())
    }

    pub(crate) fn after(&self, set: &Set, fired: &str) -> Set {
        self.closure(
            set.iter()
                .flat_map(|here| &self.edges[here])
                .filter(|(event, _)| *event == fired)
                .map(|(_, there)| there.clone()),
        )
    }
}
