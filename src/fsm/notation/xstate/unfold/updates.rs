//! An `assign` as the updates of a model.

use std::collections::HashSet;

use serde_json::Value;

use super::lower::{Lowering, SAVED, constant};
use crate::fsm::expression::{Operator, UpdateSyntax};
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::expression_text::path_of;
use crate::fsm::notation::xstate::statechart::Term;
use crate::source::Span;

pub(super) fn action(update: Update, span: Span) -> Action {
    Action { update: Some(update), span, ..Action::default() }
}

impl Lowering<'_> {
    /// The updates, one after another, that do what an `assign` does at once.
    pub(super) fn updates(&mut self, writes: &[(String, Term)], span: Span) -> Vec<Action> {
        let fields = self.fields;
        let followed = HashSet::<&str>::from_iter(fields.followed.iter().copied());
        let mut pending = Vec::new();
        for (name, term) in writes {
            if let Some(&name) = followed.get(&**name)
                && *term != Term::Field(name.to_owned())
            {
                pending.push((name, term.replaced(&|name| fields.constant(name))));
            }
        }
        let (mut updates, mut resets) = (Vec::new(), Vec::new());
        while let Some(&(first, _)) = pending.first() {
            let is_still_read = |name: &str| {
                pending.iter().any(|(other, term)| *other != name && term.fields().contains(&name))
            };
            if let Some(position) = pending.iter().position(|(name, _)| !is_still_read(name)) {
                let (name, term) = pending.remove(position);
                updates.push(self.update(name, &term));
                continue;
            }
            // They all read each other, so one is put aside. It is reset afterwards, to add no configurations.
            let saved = format!("{SAVED}{first}");
            updates.push(self.update(&saved, &Term::Field(first.to_owned())));
            resets.push(self.update(&saved, &fields.known[first].field.first));
            for (_, term) in &mut pending {
                *term = term
                    .replaced(&|name| if name == first { Some(Term::Field(saved.clone())) } else { None });
            }
            if !self.saved.iter().any(|&(_, field)| field == first) {
                self.saved.push((saved, first));
            }
        }
        updates.into_iter().chain(resets).map(|update| action(update, span)).collect()
    }

    fn update(&self, name: &str, term: &Term) -> Update {
        let simple = match (term, term.parts()) {
            (
                Term::Binary(Operator::Add, _),
                [Term::Field(own), Term::Number(amount)] | [Term::Number(amount), Term::Field(own)],
            ) if own == name => Some(("inc", Value::from(*amount))),
            (Term::Binary(Operator::Subtract, _), [Term::Field(own), Term::Number(amount)])
                if own == name =>
            {
                Some(("dec", Value::from(*amount)))
            }
            _ => constant(term).map(|value| ("set", value)),
        };
        match simple {
            Some((op, value)) => Update::Constant(name.to_owned(), op, value),
            None => Update::Expression(UpdateSyntax::Assign {
                target: path_of(name),
                operator: None,
                value: self.syntax(term),
            }),
        }
    }
}
