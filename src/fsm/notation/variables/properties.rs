//! Gives each part of a property its meaning, or says why it has none.

use super::guards::syntax_of;
use super::resolve::{Resolver, Unresolved};
use super::{Owner, Variables};
use crate::fsm::expression::Syntax;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::expression_text::path_of;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

impl Variables<'_> {
    /// Gives the parts of a property their meaning, and tells whether it is about the owner's own variables.
    /// Unlike a guard, a property has no unknowns.
    pub(in crate::fsm::notation) fn understand_property(
        &self,
        property: &mut Condition,
        owner: Owner,
        span: Span,
        errors: &mut ParseErrors,
    ) -> bool {
        let mut is_about_owner = false;
        property.change_atoms(&mut |atom| {
            let is_known = self.respell_plain(atom, owner);
            // The model's reader says why a property cannot read an input.
            if let Condition::Compare(name, ..) | Condition::Flag(name, _) = atom
                && (is_known
                    || self.find(name, owner).is_some_and(|position| !self.all[position].is_of_model))
                && (is_known || self.states.find(name, owner).is_empty())
            {
                is_about_owner |= self.is_own(name, owner);
                return;
            }
            let mut resolver = Resolver::new(self, owner);
            resolver.takes_bare_states = true;
            let syntax = match atom {
                Condition::Flag(name, _) if !self.states.find(name, owner).is_empty() => {
                    Ok(Syntax::In(path_of(name)))
                }
                _ => syntax_of(atom, self),
            };
            let (message, help) = match syntax.map(|syntax| resolver.expression(&syntax)) {
                Ok(Ok(syntax)) => {
                    is_about_owner |= resolver.is_about_owner;
                    *atom = self.simplest(syntax, owner, !matches!(atom, Condition::Flag(_, false)));
                    return;
                }
                Ok(Err(unresolved)) => self.explain(unresolved, matches!(atom, Condition::In(_))),
                Err(unreadable) => unreadable,
            };
            errors.add(|| ParseError::new(span, message, help));
            *atom = Condition::All(Vec::new());
        });
        is_about_owner
    }

    /// The message and the help for a name that must mean something.
    pub(super) fn explain(&self, unresolved: Unresolved, is_state: bool) -> (String, String) {
        match unresolved {
            Unresolved::Misused(message, help) => (message, help.to_owned()),
            Unresolved::Unknown(name) if is_state => {
                (format!("there is no state {}", quoted(&name)), suggest(&name, self.states.all.iter().map(String::as_str)))
            }
            Unresolved::Unknown(name) if self.lost_fields.contains(&name) => (
                format!("{} cannot be followed, since what some action does to it is not known", quoted(&name)),
                "Define every action in this file, and let each `assign` to it depend only on the context.".to_owned(),
            ),
            Unresolved::Unknown(name) if !self.all_named(&name).is_empty() => (
                format!("{} cannot be used like this", quoted(&name)),
                "An array needs an index, and no other variable takes one. An input can only be read by a guard.".to_owned(),
            ),
            Unresolved::Unknown(name) => {
                let variables = self.all.iter().filter(|known| known.is_of_model).map(|known| &*known.name);
                let values = self.all.iter().flat_map(|known| &known.values).map(String::as_str);
                let constants = self.constants.iter().map(|constant| &*constant.name);
                let names = variables.chain(constants).chain(values).chain(self.states.all.iter().map(String::as_str));
                (format!("there is no variable, constant or state {}", quoted(&name)), suggest(&name, names))
            }
        }
    }
}
