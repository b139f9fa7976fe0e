//! Reads a diagram or tables as soon as they are written.
//!
//! Their readers make sense of loose wording, and so could take an unusual name for something else. A system that does
//! not come back whole is refused, since its text would be checked in its place.

use std::collections::BTreeMap;

use serde_json::Value;

use super::names::Names;
use super::{Sketch, list, text};
use crate::fsm::details::Notation;
use crate::fsm::model::Model;
use crate::fsm::notation::{Loading, Purpose, Text};
use crate::fsm::write;
use crate::source::{ParseError, Source};
use crate::util::sort::Sort;
use crate::util::wording::quoted;

/// The text that `write` gives for a system, if it reads back.
pub(super) fn written_exactly(
    model: &Model,
    notation: Notation,
    write: fn(&Sketch) -> String,
) -> Result<String, ParseError> {
    let (document, is_table) = (write::document(model), notation == Notation::Table);
    let attempt = |is_plain| {
        let written = write(&Sketch { document: &document, names: Names::of(&document), is_table, is_plain });
        compare(&document, &read(&written)?).map(|()| written)
    };
    attempt(false).or_else(|_| attempt(true)).map_err(|cause| {
        let form = if is_table { "as tables" } else { "as a diagram" };
        ParseError::new(
            model.machines[0].span,
            format!("{form}, this system would not read back the same: {cause}"),
            "Keep it as JSON, or give plain and distinct names to what is concerned.",
        )
    })
}

/// The normal form of the system in a text, or else what keeps it from being read without a guess.
fn read(written: &str) -> Result<Value, String> {
    let source = Source::new("converted", written);
    let text = Text::new(source.text().map_err(|error| error.message)?);
    let [found] = &text.named_machines(&source).map_err(|error| error.message)?.machines[..] else {
        return Err("its machines would not be one system".to_owned());
    };
    let model = text.load(found, Loading::new(Purpose::Check, &BTreeMap::new())).model;
    let model = model
        .map_err(|errors| errors.listed.into_iter().next().map(|error| error.message).unwrap_or_default())?;
    match model.remarks.first() {
        Some(remark) => Err(remark.message.clone()),
        None => Ok(write::document(&model)),
    }
}

fn compare(original: &Value, again: &Value) -> Result<(), String> {
    if original["invariants"] != again["invariants"] {
        return Err("its invariants would differ".to_owned());
    }
    let machines = list(&again["machines"]);
    let by_name = BTreeMap::from_iter(machines.iter().map(|machine| (text(&machine["name"]), machine)));
    for machine in list(&original["machines"]) {
        let name = text(&machine["name"]);
        let is_same = |other: &&Value| {
            ["init", "invariants"].iter().all(|key| machine[key] == other[key])
                && ["states", "variables"]
                    .iter()
                    .all(|key| list(&machine[key]).len() == list(&other[key]).len())
                && outline(machine) == outline(other)
                && quantities(machine) == quantities(other)
        };
        if !by_name.get(name).is_some_and(is_same) {
            return Err(format!("the machine {} would differ", quoted(name)));
        }
    }
    Ok(())
}

/// The costs, weights, deadlines and actions of a machine, in an order of their own.
fn quantities(machine: &Value) -> Vec<String> {
    let mut declarations = write::quantities::declarations(machine);
    declarations.order_by(Ord::cmp);
    declarations
}

/// For each transition, its state and its event, whether it has a guard and a receive, and how many updates it has.
/// A reader may word the expressions differently, so they are not compared.
fn outline(machine: &Value) -> Vec<([&str; 2], [bool; 2], usize)> {
    let mut outline = Vec::from_iter(list(&machine["transitions"]).iter().map(|transition| {
        let names = ["from", "event"].map(|key| text(&transition[key]));
        let parts = ["guard", "receive"].map(|key| transition.get(key).is_some());
        (names, parts, list(&transition["updates"]).len())
    }));
    outline.order_by(Ord::cmp);
    outline
}
