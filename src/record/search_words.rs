//! Commands and aliases: words by which a unit is found again, and which are no evidence.

use super::audit::Audit;
use super::characters::is_invisible;
use super::codes::{RECORD_ALIAS_LEFT_OUT, RECORD_COMMAND_LEFT_OUT};
use super::rule::Rule;
use crate::source::Node;
use crate::util::secrets::{masked, secrets};

fn objection_to_command(command: &str) -> Option<&'static str> {
    let is_placeholder =
        |word: &str| word.split('=').any(|part| part.starts_with('<') && part.ends_with('>'));
    if !(3..=200).contains(&command.chars().count()) {
        Some("it does not have 3 to 200 characters")
    } else if !command.contains(' ') {
        Some("it is a single word")
    } else if command.starts_with('-') {
        Some("it starts with an option")
    } else if command.contains(|character: char| character.is_control() || "'\"`".contains(character)) {
        Some("it has a quotation mark or a control character")
    } else if command.contains([';', '|', '&']) {
        Some("it is more than one command")
    } else if command.contains("[redacted")
        || command.split(' ').any(is_placeholder)
        || !secrets(command).is_empty()
    {
        Some("it holds a secret or a placeholder")
    } else {
        None
    }
}

impl Audit<'_> {
    pub(super) fn check_commands(&mut self, unit: &Node, kind: &str) -> Vec<String> {
        let mut kept = Vec::new();
        for (index, node) in unit.items_at("commands").iter().enumerate() {
            let words = node.text().unwrap_or_default().trim().split(' ').filter(|word| !word.is_empty());
            let command = words.collect::<Vec<_>>().join(" ");
            let objection = if kind != "dead_end" {
                Some("the unit is not a dead end")
            } else if kept.contains(&command) {
                Some("it repeats another")
            } else {
                objection_to_command(&command)
            };
            match objection {
                // The message does not show the command, which may hold a secret of an unknown shape.
                Some(cause) => {
                    let help =
                        "Give the plain words of the one command that failed, such as `npm install sharp`.";
                    self.note(
                        &RECORD_COMMAND_LEFT_OUT,
                        Rule::Command,
                        node.span,
                        format!("command {} is left out, since {cause}", index + 1),
                        help,
                    );
                }
                None => kept.push(command),
            }
        }
        kept
    }

    pub(super) fn check_aliases(&mut self, unit: &Node) -> Vec<String> {
        let mut kept = Vec::new();
        for (index, node) in unit.items_at("aliases").iter().enumerate() {
            let alias = node.text().unwrap_or_default().trim();
            if !(1..=40).contains(&alias.chars().count()) || alias.contains(is_invisible) {
                let message =
                    format!("alias {} is left out, since it is not 1 to 40 visible characters", index + 1);
                self.note(
                    &RECORD_ALIAS_LEFT_OUT,
                    Rule::Alias,
                    node.span,
                    message,
                    "Give a word or two that someone would search for.",
                );
            } else if !kept.iter().any(|other| other == alias) {
                kept.push(masked(alias));
            }
        }
        kept
    }
}
