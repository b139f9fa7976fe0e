//! A system as Markdown, with one transition table for each machine.

use std::collections::HashSet;

use super::declarations::{names_after, states_marked};
use super::read_back::written_exactly;
use super::{Sketch, list, text};
use crate::fsm::details::Notation;
use crate::fsm::model::Model;
use crate::fsm::notation::written;
use crate::fsm::write::layout::markdown_table;
use crate::source::ParseError;
use crate::util::wording::quoted;

pub(in crate::fsm::write) fn tables(model: &Model) -> Result<String, ParseError> {
    for machine in &model.machines {
        if let Some(outer) = machine.inside {
            let (region, outer) = (quoted(&machine.written_name), quoted(&model.states[outer].name));
            let message = format!("{region} is a region of {outer}, and tables have no regions");
            return Err(ParseError::new(machine.span, message, "Convert it to `mermaid` or `json`."));
        }
    }
    written_exactly(model, Notation::Table, document)
}

fn comments(declarations: &[String]) -> String {
    declarations.iter().map(|line| format!("<!-- groundcheck: {line} -->\n")).collect()
}

fn document(sketch: &Sketch) -> String {
    let mut blocks = vec![comments(&sketch.shared_declarations())];
    for (position, machine) in sketch.machines().iter().enumerate() {
        if !sketch.is_plain {
            blocks.push(format!("## {}\n", written(text(&machine["name"]))));
        }
        let scope = sketch.names.scope(Some(position));
        let ends = Vec::from_iter(list(&machine["transitions"]).iter().map(|transition| {
            let to = text(&transition["to"]);
            [text(&transition["from"]), scope.state(to).map_or(to, |state| state.id)]
        }));

        let mut declarations = sketch.own_declarations(position);
        let states = list(&machine["states"]).iter().map(|state| text(&state["id"]));
        let mut seen = HashSet::new();
        if !ends.as_flattened().iter().copied().filter(|&id| seen.insert(id)).eq(states.clone()) {
            declarations.extend(names_after("states", states));
        }
        if ends.first().is_none_or(|[from, _]| machine["init"] != *from) {
            declarations.push(format!("init {}", written(text(&machine["init"]))));
        }
        declarations.extend(names_after("terminal", states_marked(machine, "terminal")));
        blocks.push(comments(&declarations));

        let rows = ends.iter().zip(sketch.labels(position));
        blocks.push(markdown_table(rows.map(|([from, to], [event, guard, updates])| {
            [written(from), event, guard, written(to), updates]
        })));
    }
    blocks.retain(|block| !block.is_empty());
    // Only a name in quotes can have two slashes, and after them `groundcheck` would start a declaration.
    blocks.join("\n").replace("//", "/\\u002f")
}
