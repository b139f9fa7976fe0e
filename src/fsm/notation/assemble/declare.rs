//! Turns each declaration into the keys of the model that it stands for.

use serde_json::{Value, json};

use super::{Assembly, unknown_state};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::declarations::Declaration;
use crate::fsm::read::PROPERTY_KEYS;
use crate::source::{Node, ParseError, Span, parse_json};
use crate::util::wording::quoted;

impl<'a> Assembly<'a, '_> {
    /// The flat states that some names stand for. Names with no spaces in them need no commas between them.
    fn states(&mut self, list: &[String], span: Span) -> Vec<usize> {
        let mut states = Vec::new();
        for name in list {
            let words =
                || name.split(' ').map(|word| self.named.get(word).cloned()).collect::<Option<Vec<_>>>();
            match self.named.get(name).cloned().or_else(|| Some(words()?.concat())) {
                Some(found) => states.extend(found),
                None => self
                    .errors
                    .add(|| unknown_state(name, span, self.flat.states.iter().map(|state| &*state.name))),
            }
        }
        states
    }

    fn one_state(&mut self, name: &str, span: Span) -> String {
        let mut states = self.flat_names(name);
        if states.len() != 1 {
            let message = format!(
                "{} stands for {} states of the model, and this takes one",
                quoted(name),
                states.len()
            );
            self.errors
                .add(|| ParseError::new(span, message, "Name one, as `fsm convert --to table` shows them."));
        }
        states.pop().unwrap_or_else(|| self.flat.states[0].name.clone())
    }

    /// Applies one declaration. `None` if it is not written as its kind must be.
    pub(super) fn declare(&mut self, declaration: &Declaration<'a>) -> Option<()> {
        let (Declaration { word, rest, span }, [left, right]) = (*declaration, declaration.sides());
        let (key, value) = match (&*word.to_lowercase(), &left[..], &right[..]) {
            ("var" | "input" | "name" | "states" | "init" | "initial", ..) => return Some(()),
            ("terminal" | "final", [_, ..], []) => {
                for state in self.states(&left, span) {
                    self.flat.states[state].is_terminal = true;
                }
                return Some(());
            }
            ("recovery", [_, ..], []) => {
                for state in self.states(&left, span) {
                    self.is_recovery[state] = true;
                }
                return Some(());
            }
            ("resource", [resource], [acquire, release, fail @ ..]) if fail.len() < 2 => {
                let mut pair =
                    json!({ "resource": resource, "acquireEvent": acquire, "releaseEvent": release });
                if let [fail] = fail {
                    pair["failEvent"] = json!(fail);
                }
                ("resourcePairs", json!([pair]))
            }
            ("concurrent", [_, _], []) => ("concurrentPairs", json!([left])),
            ("independent", _, []) => ("independentEvents", json!(left)),
            ("idempotent", [_, ..], []) => ("idempotentEvents", json!(left)),
            ("removed", [_, ..], []) => ("removedEvents", json!(left)),
            ("allow", [_, ..], []) if !rest.starts_with('[') => {
                ("allow", json!(Vec::from_iter(left.iter().flat_map(|code| code.split(' ')))))
            }
            ("map", [old], [new]) => ("stateMapping", json!({ old: new })),
            ("simpler", [], []) => ("claimsSimpler", json!(true)),
            ("sketch", [flag], []) => ("sketch", json!(flag.parse::<bool>().ok()?)),
            (lower, ..) if lower.is_empty() || lower == "invariant" || PROPERTY_KEYS.contains(&word) => {
                return self.declare_json(declaration);
            }
            (word, left, right) => {
                let mut invariant = self.invariant(word, rest, [left, right], span)?;
                // The declaration's own words are the best name for the invariant.
                let id = format!("{word} {rest}");
                if !self.invariant_ids.insert(id.clone()) {
                    return Some(());
                }
                invariant["id"] = id.into();
                ("invariants", json!([invariant]))
            }
        };
        self.add(key, Node::from_json(&value, span))
    }

    fn invariant(
        &mut self,
        word: &str,
        rest: &str,
        [left, right]: [&[String]; 2],
        span: Span,
    ) -> Option<Value> {
        Some(match (word, left, right) {
            ("never" | "never-states", [_, ..], []) => {
                let states = self.states(left, span);
                let names = Vec::from_iter(states.iter().map(|&state| &self.flat.states[state].name));
                // What is wrong with the names has been said, and need not be again.
                if names.is_empty() {
                    json!({ "kind": "always", "holds": { "all": [] } })
                } else {
                    json!({ "kind": "never-states", "states": names })
                }
            }
            ("always", [_, ..], _) => {
                json!({ "kind": "always", "holds": self.guard(&Condition::parse(rest)?) })
            }
            ("before" | "event-before-state", [event], [state]) => {
                json!({ "kind": "event-before-state", "event": event, "state": self.one_state(state, span) })
            }
            ("leads-to" | "can-reach", [from], [to]) => {
                json!({ "kind": word, "from": self.one_state(from, span), "to": self.one_state(to, span) })
            }
            ("can-reach", [to], []) => json!({ "kind": word, "to": self.one_state(to, span) }),
            ("sequence", [_, _, ..], []) => json!({ "kind": word, "events": left }),
            ("atomicity", [_, ..], [commit]) => json!({ "kind": word, "events": left, "commit": commit }),
            ("atomicity", [_, ..], [commit, rollback]) => {
                json!({ "kind": word, "events": left, "commit": commit, "rollback": rollback })
            }
            _ => return None,
        })
    }

    /// `invariant {…}`, a key of the model and its value, or an object of such keys.
    fn declare_json(&mut self, declaration: &Declaration<'a>) -> Option<()> {
        let end = declaration.span.end as usize;
        let Some(node) = parse_json(self.text, end - declaration.rest.len()..end, self.errors) else {
            return Some(());
        };
        match declaration.word {
            "" => node.members().try_for_each(|(key, value)| {
                self.add(PROPERTY_KEYS.iter().find(|known| **known == key)?, value.clone())
            }),
            _ if declaration.is("invariant") => {
                self.add("invariants", Node::list(vec![node], declaration.span))
            }
            key => self.add(key, node),
        }
    }

    fn add(&mut self, key: &str, node: Node<'a>) -> Option<()> {
        match self.keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, earlier)) => earlier.absorb(node),
            None => {
                self.keys.push((key.to_owned(), node));
                Some(())
            }
        }
    }
}
