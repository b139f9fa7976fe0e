//! The declared names of one kind.

use std::collections::HashMap;

use crate::source::{Field, ParseError, ParseErrors};
use crate::util::suggest::{nearest, suggest};
use crate::util::wording::quoted;

pub(super) struct Scope<'a> {
    what: &'static str,
    names: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
    /// Some declaration was unreadable. An unknown name may be that one, and is then no error of its own.
    pub is_partial: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(what: &'static str) -> Self {
        Self { what, names: Vec::new(), positions: HashMap::new(), is_partial: false }
    }

    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.names.iter().copied()
    }

    /// Gives the name the next position. A repeated one takes a position too, so that later ones keep theirs.
    pub(super) fn declare(&mut self, errors: &mut ParseErrors, field: Field<'a>) -> Option<&'a str> {
        let name = errors.name(field)?;
        if self.positions.insert(name, self.names.len()).is_some() {
            let message = format!("the {} {} is declared twice", self.what, quoted(name));
            errors.add(|| ParseError::new(field.span(), message, "Rename or remove one of the two."));
        }
        self.names.push(name);
        Some(name)
    }

    pub(super) fn find(&self, errors: &mut ParseErrors, field: Field<'a>) -> Option<usize> {
        let name = errors.name(field)?;
        let position = self.get(name);
        if position.is_none() && !self.is_partial {
            errors.add(|| {
                let (what, names) = (self.what, self.names.iter().copied());
                let help = match nearest(name, names.clone()) {
                    Some(near) => format!("Did you mean {}?", quoted(near)),
                    None if self.names.is_empty() => format!("Declare it under `{what}s`."),
                    None => format!("{} Or declare it under `{what}s`.", suggest(name, names)),
                };
                ParseError::new(field.span(), format!("there is no {what} {}", quoted(name)), help)
            });
        }
        position
    }
}
