//! Names such as `ctx.tries` and `Tries`, which would otherwise make a second variable beside `tries`.

use std::collections::HashMap;

use super::Variables;
use super::usage::{Usage, Usages};
use crate::fsm::notation::remarks::{inferred, not_held};
use crate::util::identifier::letters_and_digits;
use crate::util::wording::quoted;

/// What code calls the object that has a machine's variables.
const RECEIVERS: &[&str] = &["ctx.", "context.", "this.", "self."];

fn without_receiver(name: &str) -> &str {
    RECEIVERS.iter().find_map(|receiver| name.strip_prefix(receiver)).unwrap_or(name)
}

fn letters(name: &str) -> String {
    letters_and_digits(name.rsplit('.').next().unwrap_or(name))
}

impl Variables<'_> {
    /// Fills in `spellings`, and tells whether there are any.
    pub(super) fn find_other_spellings(&mut self, usages: &Usages) -> bool {
        let mut usual = HashMap::<String, &str>::new();
        let declared = Vec::from_iter(self.all.iter().map(|variable| variable.name.clone()));
        let written = || usages.all.iter().filter(|usage| usage.is_written()).map(|usage| &usage.name);
        // A JSON invariant is not respelt, so the name that it has comes first.
        let watched = written().filter(|name| self.watched.contains(*name));
        for name in
            declared.iter().chain(watched).chain(written()).filter(|name| !self.starts_with_process(name))
        {
            usual.entry(letters(name)).or_insert(name);
        }
        for usage in &usages.all {
            let Some(&name) = usual.get(&letters(&usage.name)) else { continue };
            if name == usage.name || !self.may_be_spelling(usage, name, usages) {
                continue;
            }
            let message = format!("{} is taken for the variable {}", quoted(&usage.name), quoted(name));
            let help = "Spell it one way. If they are two variables, declare both.";
            let is_certain = without_receiver(name) == without_receiver(&usage.name);
            self.remarks.push(if is_certain {
                inferred(usage.span, message, help)
            } else {
                not_held(usage.span, message, help)
            });
            self.spellings.insert(usage.name.clone(), name.to_owned());
        }
        !self.spellings.is_empty()
    }

    fn may_be_spelling(&self, usage: &Usage, name: &str, usages: &Usages) -> bool {
        let other = &*usage.name;
        let is_taken =
            !self.all_named(other).is_empty() || self.is_constant(other) || self.symbols.contains_key(other);
        if is_taken || self.starts_with_process(other) || letters(other).is_empty() {
            return false;
        }
        if without_receiver(name) == without_receiver(other) {
            return true;
        }
        // `a.count` and `b.count` are two variables.
        if [name, other].iter().all(|name| without_receiver(name).contains('.')) {
            return false;
        }
        if !usage.is_written() {
            // `n < N`, `size < config.size` and `phase == Done` have a constant or a symbol, and no other spelling.
            let is_met = usages.meetings.iter().any(|meeting| meeting.names.iter().any(|met| met == other));
            let is_state = !self.states.find(other, None).is_empty() && !usage.is_numeric;
            return usage.is_read() && !is_met && !is_state;
        }
        let is_needed = !self.all_named(name).is_empty() || self.watched.contains(name);
        let is_read = usages.get(name).is_some_and(Usage::is_read);
        // Two names that are each read and written are meant to differ, and two that nothing reads do not matter.
        is_needed || is_read != usage.is_read()
    }
}
