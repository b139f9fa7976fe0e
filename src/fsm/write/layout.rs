//! How Markdown's tables and Mermaid's lines are written, for one machine and for a system alike.

use crate::fsm::notation::{LOOKS, written};

const MERMAID_WORDS: &[&str] =
    &["state", "note", "end", "as", "left", "right", "of", "root", "href", "stateDiagram"];

/// Each transition is its state, event, guard, next state and updates, of which some may be empty.
pub(super) fn markdown_table(transitions: impl Iterator<Item = [String; 5]>) -> String {
    let mut rows = vec![["State", "Event", "Guard", "Next State", "Action"].map(str::to_owned)];
    rows.extend(transitions.map(|row| row.map(|cell| if cell.is_empty() { "-".to_owned() } else { cell })));
    // One long cell is not to widen all rows.
    let widths: [usize; 5] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).filter(|&width| width <= 60).max().unwrap_or(0)
    });
    rows.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |row: &[String; 5]| {
        format!(
            "| {} |\n",
            Vec::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"))).join(" | ")
        )
    };
    rows.iter().map(line).collect()
}

/// Whether a state's name can stand in a diagram as it is.
pub(super) fn is_mermaid_id(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|mark| mark.is_alphanumeric() || mark == '_')
        && written(name) == name
        && !LOOKS.iter().chain(MERMAID_WORDS).any(|word| word.eq_ignore_ascii_case(name))
}

/// Each part of the label may be empty.
pub(super) fn mermaid_arrow(from: &str, to: &str, [event, guard, updates]: [String; 3]) -> String {
    let parts = [(" ", event, ""), (" [", guard, "]"), (" / ", updates, "")]
        .into_iter()
        .filter(|(_, part, _)| !part.is_empty());
    let label = String::from_iter(parts.map(|(before, part, after)| format!("{before}{part}{after}")));
    format!("{from} --> {to}{}{label}", if label.is_empty() { "" } else { " :" })
}

/// What Mermaid shows for a state, with an entity for each mark that it would act on.
pub(super) fn mermaid_title(name: &str) -> String {
    name.chars()
        .map(|mark| {
            if mark.is_alphanumeric() || " ._-".contains(mark) {
                mark.into()
            } else {
                format!("#{};", u32::from(mark))
            }
        })
        .collect()
}
