//! Looks up the names of an expression, and writes each as the model knows it.

use super::{Owner, Variables};
use crate::fsm::expression::{Path, Quantified, Segment, Syntax};
use crate::fsm::notation::expression_text::path_of;
use crate::util::wording::quoted;

/// Why an expression cannot be used.
pub(in crate::fsm::notation) enum Unresolved {
    /// This name means nothing.
    Unknown(String),
    /// A name means something that cannot stand there. It has the message and the help.
    Misused(String, &'static str),
}

pub(super) struct Resolver<'a> {
    variables: &'a Variables<'a>,
    owner: Owner,
    /// A state's id alone means that the machine is in it. In a guard it does not, since `[Paid]` is usual prose.
    pub takes_bare_states: bool,
    /// The names that the quantifiers around the current part bind.
    bound: Vec<String>,
    /// The variables that were met.
    pub met: Vec<usize>,
    /// Something of the model was met, and not only numbers and symbols.
    pub touches_model: bool,
    /// `self` or a variable of the owner's own was met.
    pub is_about_owner: bool,
}

type Resolved<T> = Result<T, Unresolved>;

impl<'a> Resolver<'a> {
    pub(super) fn new(variables: &'a Variables<'a>, owner: Owner) -> Self {
        let (bound, met) = (Vec::new(), Vec::new());
        Self {
            variables,
            owner,
            takes_bare_states: false,
            bound,
            met,
            touches_model: false,
            is_about_owner: false,
        }
    }

    pub(super) fn expression(&mut self, syntax: &Syntax) -> Resolved<Syntax> {
        Ok(match syntax {
            Syntax::Number(_) => syntax.clone(),
            Syntax::Path(path) => self.value(path)?,
            Syntax::Not(part) => Syntax::Not(Box::new(self.expression(part)?)),
            Syntax::Negative(part) => Syntax::Negative(Box::new(self.expression(part)?)),
            Syntax::Chain(first, rest) => {
                let first = self.expression(first)?;
                let rest = rest.iter().map(|(operator, part)| Ok((*operator, self.expression(part)?)));
                Syntax::Chain(Box::new(first), rest.collect::<Resolved<_>>()?)
            }
            Syntax::In(path) => self.state(path)?,
            Syntax::Length(channel) if self.variables.has_channel(&channel.name()) => {
                self.touches_model = true;
                syntax.clone()
            }
            Syntax::Length(channel) => return Err(Unresolved::Unknown(format!("len({})", channel.name()))),
            Syntax::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                Syntax::If(Box::new([
                    self.expression(condition)?,
                    self.expression(then)?,
                    self.expression(otherwise)?,
                ]))
            }
            Syntax::Quantified(quantified) => {
                let (low, high) = (self.expression(&quantified.low)?, self.expression(&quantified.high)?);
                self.bound.push(quantified.name.clone());
                let condition = self.expression(&quantified.condition);
                self.bound.pop();
                Syntax::Quantified(Box::new(Quantified {
                    low,
                    high,
                    condition: condition?,
                    ..(**quantified).clone()
                }))
            }
        })
    }

    fn with_indices(&mut self, path: &Path) -> Resolved<Path> {
        let mut resolved = path.clone();
        for index in resolved.segments.iter_mut().filter_map(|segment| segment.index.as_mut()) {
            *index = self.expression(index)?;
        }
        Ok(resolved)
    }

    fn state(&mut self, path: &Path) -> Resolved<Syntax> {
        let name = path.name();
        match self.variables.states.find(&name, self.owner).len() {
            0 => Err(Unresolved::Unknown(name)),
            1 => {
                self.touches_model = true;
                self.with_indices(path).map(Syntax::In)
            }
            _ => Err(Unresolved::Misused(
                format!("several machines have a state {}", quoted(&name)),
                "Say which, as in `Machine.State`.",
            )),
        }
    }

    fn value(&mut self, path: &Path) -> Resolved<Syntax> {
        let (variables, name) = (self.variables, path.name());
        if !path.has_index() && self.bound.contains(&name) {
            return Ok(Syntax::Path(path.clone()));
        }
        if let Some(variable) = self.variable(path)? {
            return Ok(Syntax::Path(variable));
        }
        if !path.has_index() {
            // `Kind.SYN` is the value `SYN`.
            let symbol = [&*name, &path.segments[path.segments.len() - 1].name]
                .into_iter()
                .find(|symbol| variables.symbols.contains_key(*symbol));
            let is_self = name == "self" && self.owner.is_some();
            self.is_about_owner |= is_self;
            if is_self || variables.is_constant(&name) {
                self.touches_model = true;
                return Ok(Syntax::Path(path_of(&name)));
            } else if let Some(value) = variables.assumed_value(&name) {
                self.touches_model = true;
                return Ok(Syntax::Number(value));
            } else if let Some(symbol) =
                symbol.filter(|symbol| *symbol == name || !variables.starts_with_process(&name))
            {
                return Ok(Syntax::Path(path_of(symbol)));
            }
        }
        if self.takes_bare_states || !variables.states.is_bare(path) {
            return self.state(path);
        }
        Err(Unresolved::Unknown(name))
    }

    /// The variable of the model that a path names, if it names one.
    pub(super) fn variable(&mut self, path: &Path) -> Resolved<Option<Path>> {
        let (variables, written) = (self.variables, path.name());
        let name = variables.usual_spelling(&written);
        let is_of_model = |position: &usize| variables.all[*position].is_of_model;
        let (first, last) = (&path.segments[0], &path.segments[path.segments.len() - 1]);
        let process = variables
            .processes
            .iter()
            .position(|process| path.segments.len() == 2 && process.name == first.name);
        let of_process = process
            .and_then(|_| variables.find(&last.name, process))
            .filter(|&found| variables.all[found].owner.is_some());
        let (position, mut segments) =
            if let Some(position) = variables.find(name, self.owner).filter(is_of_model) {
                self.is_about_owner |= variables.all[position].owner.is_some();
                if path.segments.iter().rev().skip(1).any(|segment| segment.index.is_some()) {
                    return Ok(None);
                }
                (position, Vec::new())
            } else if let Some(position) = of_process {
                (position, vec![first.clone()])
            } else if let Some(&position) =
                variables.all_named(name).first().filter(|position| is_of_model(position))
            {
                (position, vec![self.only_owner(name)?])
            } else {
                return Ok(None);
            };
        let variable = &variables.all[position];
        if variable.is_array() != last.index.is_some() {
            return Ok(None);
        }
        segments.push(Segment { name: variable.name.clone(), index: last.index.clone() });
        self.met.push(position);
        self.touches_model = true;
        self.with_indices(&Path { segments, place: 0..0 }).map(Some)
    }

    /// The process whose variable another machine means by a name alone.
    fn only_owner(&self, name: &str) -> Resolved<Segment> {
        let variables = self.variables;
        let owners = variables.all_named(name).iter().filter_map(|&position| variables.all[position].owner);
        match Vec::from_iter(owners.map(|owner| &variables.processes[owner]))[..] {
            [process] if process.copies.is_none() => Ok(Segment { name: process.name.clone(), index: None }),
            _ => Err(Unresolved::Misused(
                format!("{} is not shared: each process or copy that declares it has its own", quoted(name)),
                "Say whose, as in `P.x` or `P[0].x`. To share it, declare it before `process`.",
            )),
        }
    }
}
