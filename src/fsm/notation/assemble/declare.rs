//! Turns each declaration into the keys of the model that it stands for.

use serde_json::json;

use super::properties::{Content, Property};
use super::{Assembly, unknown_state};
use crate::fsm::notation::declarations::{Declaration, names};
use crate::fsm::notation::marks;
use crate::fsm::notation::processes::Part;
use crate::fsm::notation::state_names::{Place, StateNames};
use crate::fsm::notation::system::StateOf;
use crate::fsm::notation::variables::Owner;
use crate::fsm::read::PROPERTY_KEYS;
use crate::source::{Node, Span, Value, parse_json};

/// The declarations that have been applied before there is a model.
const APPLIED_EARLIER: &[&str] =
    &["var", "input", "const", "chan", "process", "name", "states", "init", "initial"];

/// The nodes that a name stands for. Names with no spaces in them need no commas between them.
fn places(name: &str, within: Owner, names: &StateNames) -> Vec<Place> {
    let found = names.find(name, within);
    let of_words = Vec::from_iter(name.split(' ').map(|word| names.find(word, within)));
    if found.is_empty() && !of_words.iter().any(Vec::is_empty) { of_words.concat() } else { found }
}

/// Marks the states that are declared terminal, before it is worked out in which combinations the machine may end.
pub(super) fn mark_terminal_nodes(
    parts: &mut [Part],
    declarations: &[(Owner, Declaration)],
    known: &StateNames,
) {
    for (within, declaration) in declarations.iter().filter(|(_, declaration)| {
        (declaration.is("terminal") || declaration.is("final")) && !declaration.says_no_end()
    }) {
        for (part, id) in names(declaration.rest).iter().flat_map(|name| places(name, *within, known)) {
            parts[part].chart.nodes[id].is_terminal = true;
        }
    }
}

impl<'a> Assembly<'a, '_> {
    /// The combined states among some names, and the nodes that the others stand for.
    fn look_up(&mut self, list: &[String], within: Owner, span: Span) -> (Vec<StateOf>, Vec<Place>) {
        let (mut combined, mut nodes) = (Vec::new(), Vec::new());
        for name in list {
            let found = places(name, within, self.sketch.names);
            if let Some(&state) = self.system.combined.get(name) {
                combined.push(state);
            } else if found.is_empty() {
                self.errors
                    .add(|| unknown_state(name, span, self.sketch.names.all.iter().map(String::as_str)));
            }
            nodes.extend(found);
        }
        (combined, nodes)
    }

    fn mark_recovery(&mut self, list: &[String], within: Owner, span: Span) {
        let (mut states, nodes) = self.look_up(list, within, span);
        for (part, outer) in nodes {
            let chart = &self.sketch.parts[part].chart;
            states.extend(self.system.active_in.get(&(part, outer)).into_iter().flatten());
            if self.system.machines.len() > 1 && !chart.nodes[outer].children.is_empty() {
                let inner = (1..chart.nodes.len()).filter(|&id| chart.is_inside(id, outer));
                states.extend(inner.filter_map(|id| self.system.active_in.get(&(part, id))).flatten());
            }
        }
        for (machine, state) in states {
            self.system.machines[machine].states[state].is_recovery = true;
        }
    }

    pub(super) fn mark_main_loops(&mut self) {
        for (part, Part { chart, .. }) in self.sketch.parts.iter().enumerate() {
            let states = chart.main_loop.and_then(|id| self.system.active_in.get(&(part, id)));
            for &(machine, state) in states.into_iter().flatten() {
                self.system.machines[machine].states[state].is_recovery = true;
            }
        }
    }

    /// Applies one declaration. `None` if it is not written as its kind must be.
    pub(super) fn declare(&mut self, declaration: &Declaration<'a>, within: Owner) -> Option<()> {
        let (Declaration { word, rest, span }, [left, right]) = (*declaration, declaration.sides());
        let (key, value) = match (&*word.to_lowercase(), &left[..], &right[..]) {
            _ if APPLIED_EARLIER.iter().any(|word| declaration.is(word)) => return Some(()),
            _ if declaration.says_no_end() => return Some(()),
            ("terminal" | "final", [_, ..], []) => {
                for (machine, state) in self.look_up(&left, within, span).0 {
                    self.system.machines[machine].states[state].is_terminal = true;
                }
                return Some(());
            }
            ("recovery", [_, ..], []) => {
                self.mark_recovery(&left, within, span);
                return Some(());
            }
            ("forbid", ..) => return self.declare_forbidden(declaration, within),
            _ if marks::WORDS.iter().any(|word| declaration.is(word)) => return Some(()),
            _ if declaration.is("deadline") => return self.declare_deadline(declaration, within),
            (_, [_, ..], []) if declaration.is("ticks") => ("tickEvents", json!(left)),
            ("fair", ..) => return self.declare_fair(declaration),
            (word @ ("rendezvous" | "broadcast" | "interleaved"), [_, ..], []) => {
                return self.declare_events(word, left, span);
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
                return self.declare_json(declaration, within);
            }
            _ => return self.declare_property(declaration, within),
        };
        self.add(key, Node::from_json(&value, span))
    }

    /// `invariant {…}`, a key of the model and its value, or an object of such keys.
    fn declare_json(&mut self, declaration: &Declaration<'a>, within: Owner) -> Option<()> {
        let end = declaration.span.end as usize;
        let Some(node) = parse_json(self.sketch.text, end - declaration.rest.len()..end, self.errors) else {
            return Some(());
        };
        match declaration.word {
            "" => node.members().try_for_each(|(key, value)| {
                self.add_json(PROPERTY_KEYS.iter().find(|known| **known == key)?, value.clone(), within)
            }),
            _ if declaration.is("invariant") => {
                self.add_json("invariants", Node::list(vec![node], declaration.span), within)
            }
            key => self.add_json(key, node, within),
        }
    }

    fn add_json(&mut self, key: &str, node: Node<'a>, within: Owner) -> Option<()> {
        if key != "invariants" {
            return self.add(key, node);
        }
        let Value::List(invariants) = node.value else { return None };
        for invariant in invariants {
            let (span, is_own) = (invariant.span, within.is_some());
            self.properties.push(Property { content: Content::Json(invariant), within, is_own, span });
        }
        Some(())
    }

    pub(super) fn add(&mut self, key: &str, node: Node<'a>) -> Option<()> {
        match self.keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, earlier)) => earlier.absorb(node),
            None => {
                self.keys.push((key.to_owned(), node));
                Some(())
            }
        }
    }
}
