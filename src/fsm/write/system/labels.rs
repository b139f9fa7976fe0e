//! What an arrow or a row says of its transition.

use std::collections::HashSet;

use serde_json::Value;

use super::{Sketch, list, syntax, text};
use crate::fsm::notation::{json_string, written};
use crate::util::identifier::letters_and_digits;

impl Sketch<'_> {
    /// For each transition of a machine: its event and its receive, its guard, and its updates. Each may be empty.
    pub(super) fn labels(&self, machine: usize) -> Vec<[String; 3]> {
        let (printer, transitions) =
            (self.printer(Some(machine)), list(&self.machines()[machine]["transitions"]));
        let receive = |transition: &Value| {
            syntax::receive(printer.scope, &transition["receive"]).map(|receive| printer.receive(&receive))
        };
        let guarded = transitions.iter().filter(|transition| transition.get("guard").is_some());
        let guarded_receives = HashSet::<(&str, String)>::from_iter(
            guarded
                .filter(|transition| transition.get("event").is_none())
                .filter_map(|transition| Some((text(&transition["from"]), receive(transition)?))),
        );
        let label = |transition: &Value| {
            let (event, receive) =
                (transition["event"].as_str().map(|event| self.event(event)), receive(transition));
            let guard = match (transition.get("guard"), &event, &receive) {
                (Some(guard), ..) => {
                    syntax::guard(printer.scope, guard).map(|guard| printer.condition(&guard))
                }
                // Without a guard, it would only take the messages that the guards beside it leave.
                (None, None, Some(receive))
                    if guarded_receives.contains(&(text(&transition["from"]), receive.clone())) =>
                {
                    Some("1 == 1".to_owned())
                }
                _ => None,
            };
            let updates = list(&transition["updates"]).iter();
            let updates = updates.filter_map(|update| syntax::update(printer.scope, update));
            [
                Vec::from_iter(event.into_iter().chain(receive)).join(", "),
                guard.unwrap_or_default(),
                Vec::from_iter(updates.map(|update| printer.update(&update))).join(", "),
            ]
        };
        transitions.iter().map(label).collect()
    }

    /// Several words that name a variable get quotes, or else `reset tries` would be read as an update.
    fn event(&self, name: &str) -> String {
        let letters = letters_and_digits(name);
        let is_named = |variable: &Value| {
            letters
                .contains(&letters_and_digits(text(&variable["name"]).rsplit('.').next().unwrap_or_default()))
        };
        let owners = [self.document].into_iter().chain(self.machines());
        if name.contains([' ', '-', '.']) && owners.flat_map(|owner| list(&owner["variables"])).any(is_named)
        {
            json_string(name)
        } else {
            written(name)
        }
    }
}
