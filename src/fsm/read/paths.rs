//! What the names in an expression stand for: `x`, `seen[i]`, `P[1].x`, `N`, `SYN`, `P.Idle`.

use std::ops::Range;

use super::ModelReader;
use super::expressions::{Readable, Resolved, Typed};
use super::variables::Declared;
use crate::fsm::expression::{Expression, Operator, Path, Segment, Syntax, TextError};
use crate::fsm::model::{ChannelId, Enumeration, MachineId, StateId};
use crate::util::suggest::{nearest, suggest};
use crate::util::wording::quoted;

/// A name is seldom more than a few words, and each try to find a machine in it looks at all of it.
const MAX_SEGMENTS: usize = 16;

/// A path that starts with a machine.
struct Member<'p> {
    machines: Range<MachineId>,
    /// Which of the copies.
    copy: Option<&'p Syntax>,
    name: String,
}

fn error<T>(path: &Path, message: String, help: impl Into<String>) -> Resolved<T> {
    Err(TextError::new(path.place.clone(), message, help))
}

fn joined(segments: &[Segment]) -> String {
    Vec::from_iter(segments.iter().map(|segment| &*segment.name)).join(".")
}

/// Whether no segment has an index, but maybe the last.
fn is_one_name(segments: &[Segment]) -> bool {
    segments.iter().rev().skip(1).all(|segment| segment.index.is_none())
}

impl ModelReader<'_> {
    /// Whether it is a bare name that can only be a value of an enum.
    pub(super) fn is_symbol(&self, syntax: &Syntax) -> bool {
        let Syntax::Path(path) = syntax else { return false };
        let name = path.name();
        !path.has_index() && self.symbols.contains_key(&*name) && self.visible_variable(&name).is_none()
    }

    pub(super) fn value_at(&mut self, path: &Path, expected: Option<&Enumeration>) -> Resolved<Typed> {
        let (name, is_bare) = (path.name(), !path.has_index());
        if is_bare && let Some(&(_, value)) = self.bound.iter().rfind(|(bound, _)| *bound == name) {
            return Ok(Expression::Number(value).into());
        }
        if is_one_name(&path.segments)
            && self.readable != Readable::Constants
            && let Some(declared) = self.visible_variable(&name)
        {
            return self.element(declared.clone(), path);
        }
        if is_bare && let Some(value) = self.named_number(&name, expected) {
            return Ok(value);
        }
        if self.readable != Readable::Constants {
            if let Some(member) = self.member(path) {
                return self.of_copies(&member, path, true);
            }
            if is_bare
                && expected.is_none()
                && let Some(states) = self.states_with_id(&name)
            {
                return Ok(self.in_states(states)?.into());
            }
        }
        match self.symbols.get(&*name).map(Vec::as_slice) {
            Some([(enumeration, number), others @ ..])
                if is_bare && expected.is_none() && others.iter().all(|(_, other)| other == number) =>
            {
                Ok(Typed { expression: Expression::Number(*number), enumeration: Some(enumeration.clone()) })
            }
            _ => self.unknown_name(path, expected),
        }
    }

    /// `self`, a constant, or a value of the expected enum.
    fn named_number(&self, name: &str, expected: Option<&Enumeration>) -> Option<Typed> {
        if let Some(position) = expected.and_then(|values| values.iter().position(|value| **value == *name)) {
            return Some(Typed {
                expression: Expression::Number(position as i64),
                enumeration: expected.cloned(),
            });
        }
        let value = match self.current {
            Some(machine) if name == "self" => self.model.machines[machine].copy.unwrap_or(0) as i64,
            _ => *self.constants.get(name)?,
        };
        Some(Expression::Number(value).into())
    }

    fn unknown_name<T>(&self, path: &Path, expected: Option<&Enumeration>) -> Resolved<T> {
        let name = path.name();
        let shown = quoted(&name);
        if let Some(values) = expected {
            return error(
                path,
                format!("{shown} is no variable, and not one of this enum's values"),
                suggest(&name, values.iter().map(|value| &**value)),
            );
        }
        if self.readable == Readable::Constants {
            let help = match nearest(&name, self.constants.keys().copied()) {
                Some(near) => format!("Did you mean {}?", quoted(near)),
                None => "Only numbers and constants can stand here. Declare it as a constant.".to_owned(),
            };
            return error(path, format!("there is no constant {shown}"), help);
        }
        if name == "self" {
            return error(
                path,
                "`self` means something only inside a machine".to_owned(),
                "Name a copy by its number, or use `all` or `any`.",
            );
        }
        if !path.has_index() && self.symbols.contains_key(&*name) {
            return error(
                path,
                format!("several enums have the value {shown}"),
                "Compare it with a variable, or assign it to one.",
            );
        }
        if !path.has_index() && self.processes_by_state.contains_key(&*name) {
            let (message, help) = self.unknown_state(&name);
            return error(path, message, help);
        }
        if self.channels.get(&name).is_some() {
            return error(
                path,
                format!("{shown} is a channel, and has no value"),
                format!("`len({name})` is how many messages it holds."),
            );
        }
        let mut having = (0..self.model.machines.len())
            .filter(|&machine| self.variables_of(machine).is_some_and(|own| own.get(&name).is_some()));
        if let Some(machine) = having.next() {
            let help = format!("Write {}.", quoted(&format!("{}.{name}", self.model.machines[machine].name)));
            return error(path, format!("{shown} is a variable of another machine"), help);
        }
        let own = self
            .current
            .and_then(|machine| self.variables_of(machine))
            .into_iter()
            .flat_map(|own| own.names.names());
        let variables = own.chain(self.shared_variables.names.names()).chain(self.constants.keys().copied());
        let names = Vec::from_iter(
            variables.chain(self.symbols.keys().chain(self.machines_by_name.keys()).map(|name| &**name)),
        );
        let first = &path.segments[0].name;
        let help = match nearest(first, names) {
            Some(near) if near != first => format!("Did you mean {}?", quoted(near)),
            _ => "Declare it as a variable or a constant.".to_owned(),
        };
        error(path, format!("there is no variable or constant {shown}"), help)
    }

    /// A variable, or the element of an array that the path's last index chooses.
    fn element(&mut self, declared: Declared, path: &Path) -> Resolved<Typed> {
        let variable = &self.model.variables[declared.first];
        let enumeration = variable.enumeration.clone();
        if variable.is_input && self.readable != Readable::VariablesAndInputs {
            let (message, help) = self.input_is_not_kept(declared.first);
            return error(path, message, help);
        }
        let expression = match (declared.array, path.segments.last().and_then(|last| last.index.as_ref())) {
            (None, None) => Expression::Variable(declared.first),
            (Some((name, elements)), Some(index)) => {
                let index = self.number(index)?;
                if !matches!(index, Expression::Number(index) if (0..elements.len() as i64).contains(&index))
                {
                    self.grow(elements.len())?;
                }
                Expression::select(name, index, elements)
            }
            (None, Some(_)) => {
                return error(
                    path,
                    format!("{} is not an array", quoted(&path.name())),
                    "Remove the index, or give it a length.",
                );
            }
            (Some(_), None) => {
                let help = format!(
                    "Choose an element, as in {}, or use `all`, `any` or `count`.",
                    quoted(&format!("{}[0]", path.name()))
                );
                return error(path, format!("{} is an array", quoted(&path.name())), help);
            }
        };
        Ok(Typed { expression, enumeration })
    }

    /// A machine's name may have dots in it, so the longest that fits is taken.
    fn member<'p>(&self, path: &'p Path) -> Option<Member<'p>> {
        (1..path.segments.len().min(MAX_SEGMENTS)).rev().find_map(|split| {
            let (machine, rest) = path.segments.split_at(split);
            let machines = self.machines_by_name.get(&*joined(machine))?.clone();
            let member = Member { machines, copy: machine[split - 1].index.as_ref(), name: joined(rest) };
            (is_one_name(machine) && is_one_name(rest)).then_some(member)
        })
    }

    /// A state, or with `may_be_variable` also a variable, of the copy that the path chooses.
    fn of_copies(&mut self, member: &Member, path: &Path, may_be_variable: bool) -> Resolved<Typed> {
        let (first, has_copies) = (member.machines.start, self.process(member.machines.start).has_copies);
        let written_name = self.model.machines[first].written_name.clone();
        let variable = |this: &Self, machine| this.variables_of(machine)?.get(&member.name).cloned();
        let is_variable = may_be_variable && variable(self, first).is_some();
        if !is_variable
            && (self.own_state(first, &member.name).is_none()
                || path.segments.last().is_some_and(|last| last.index.is_some()))
        {
            let variables = self.variables_of(first).into_iter().flat_map(|own| own.names.names());
            let names = Vec::from_iter(
                self.process(first).states.names().chain(variables.take(if may_be_variable {
                    usize::MAX
                } else {
                    0
                })),
            );
            let what = if may_be_variable { "variable or state" } else { "state" };
            return error(
                path,
                format!("{} has no {what} {}", quoted(&written_name), quoted(&member.name)),
                suggest(&member.name, names.into_iter()),
            );
        }
        let index = match member.copy {
            Some(_) if !has_copies => {
                return error(path, format!("{} has no copies", quoted(&written_name)), "Remove the number.");
            }
            Some(index) => self.number(index)?,
            None if !is_variable => {
                let states = member
                    .machines
                    .clone()
                    .filter_map(|machine| self.own_state(machine, &member.name))
                    .collect();
                return Ok(self.in_states(states)?.into());
            }
            None if member.machines.len() == 1 => Expression::Number(0),
            None => {
                let help = format!(
                    "Choose one, as in {}, or use `all`, `any` or `count`.",
                    quoted(&format!("{written_name}[0].{}", member.name))
                );
                return error(
                    path,
                    format!("each copy of {} has its own {}", quoted(&written_name), quoted(&member.name)),
                    help,
                );
            }
        };
        let mut of_copy = |machine: MachineId| -> Resolved<Typed> {
            self.grow(1)?;
            match (variable(self, machine), self.own_state(machine, &member.name)) {
                (Some(declared), _) if is_variable => self.element(declared, path),
                (_, state) => Ok(Expression::Compare(self.model.in_state(state.unwrap_or_default())).into()),
            }
        };
        if let Expression::Number(number) = index
            && let Some(machine) =
                usize::try_from(number).ok().and_then(|number| member.machines.clone().nth(number))
        {
            return of_copy(machine);
        }
        let options = member.machines.clone().map(of_copy).collect::<Resolved<Vec<_>>>()?;
        let enumeration = options[0].enumeration.clone();
        let options = options.into_iter().map(|option| option.expression).collect();
        Ok(Typed { expression: Expression::select(written_name, index, options), enumeration })
    }

    /// `in(path)`
    pub(super) fn state_test(&mut self, path: &Path) -> Resolved<Expression> {
        if self.readable == Readable::Constants {
            return error(
                path,
                "a machine's state is not a constant".to_owned(),
                "Only numbers and constants can stand here.",
            );
        }
        if !path.has_index()
            && let Some(states) = self.find_states(&path.name())
        {
            return self.in_states(states);
        }
        let Some(member) = self.member(path) else {
            let (message, help) = self.unknown_state(&path.name());
            return error(path, message, help);
        };
        Ok(self.of_copies(&member, path, false)?.expression)
    }

    fn in_states(&mut self, states: Vec<StateId>) -> Resolved<Expression> {
        self.grow(states.len())?;
        let tests = self
            .of_current_copy(states)
            .into_iter()
            .map(|state| Expression::Compare(self.model.in_state(state)));
        Ok(tests.fold(Expression::Number(0), |any, test| any.join(Operator::Or, test)))
    }

    /// Of the same state in each copy of a machine, only that of the copy whose turn it is, if it is any's.
    pub(super) fn of_current_copy(&mut self, states: Vec<StateId>) -> Vec<StateId> {
        let (Some(each), [first, _, ..]) = (&mut self.each_copy, &states[..]) else { return states };
        let start = self.model.states[*first].machine;
        if each.machines.get_or_insert(start..start + states.len()).start == start {
            vec![states[each.number]]
        } else {
            states
        }
    }

    pub(super) fn channel_at(&self, path: &Path) -> Resolved<ChannelId> {
        let name = path.name();
        match self.channels.get(&name) {
            Some(channel) if !path.has_index() => Ok(channel),
            Some(_) => error(
                path,
                format!("{} is one channel, and takes no index", quoted(&name)),
                "Declare a channel for each, or send the number in the message.",
            ),
            None => {
                let help = match nearest(&name, self.channels.names()) {
                    Some(near) => format!("Did you mean {}?", quoted(near)),
                    None => "Declare it as a channel.".to_owned(),
                };
                error(path, format!("there is no channel {}", quoted(&name)), help)
            }
        }
    }

    /// `len(path)`
    pub(super) fn length_of(&mut self, path: &Path) -> Resolved<Expression> {
        if self.readable == Readable::Constants {
            return error(
                path,
                "a channel's length is not a constant".to_owned(),
                "Only numbers and constants can stand here.",
            );
        }
        Ok(Expression::Variable(self.model.channels[self.channel_at(path)?].length))
    }
}
