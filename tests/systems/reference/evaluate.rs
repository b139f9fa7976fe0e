//! The value of an expression. Names are looked up afresh each time.

use super::syntax::{Expression, Name};
use super::system::{Configuration, Domain, System, Variable};

/// The code of the A5 error.
pub(crate) type Fault = &'static str;

const BAD_INDEX: Fault = "A5_INDEX_OUT_OF_RANGE";

#[derive(Clone, Copy)]
pub(crate) enum Datum<'a> {
    Number(i128),
    /// An enum's value. One that was read from a variable or a channel has its position there.
    Symbol(&'a str, Option<i64>),
}

impl Datum<'_> {
    fn truth(holds: bool) -> Self {
        Self::Number(holds.into())
    }

    fn number(self) -> i128 {
        match self {
            Self::Number(number) => number,
            Self::Symbol(name, position) => {
                position.unwrap_or_else(|| panic!("`{name}` is no number")).into()
            }
        }
    }

    pub(crate) fn equals(self, other: Datum) -> bool {
        match (self, other) {
            (Self::Symbol(left, _), Datum::Symbol(right, _)) => left == right,
            _ => self.number() == other.number(),
        }
    }
}

impl<'a> Domain<'a> {
    pub(crate) fn load(&self, value: i64) -> Datum<'a> {
        match self.symbols.get(value as usize) {
            Some(symbol) => Datum::Symbol(symbol, Some(value)),
            None => Datum::Number(value.into()),
        }
    }

    pub(crate) fn store(&self, datum: Datum) -> i64 {
        match datum {
            Datum::Symbol(name, _) if !self.symbols.is_empty() => {
                self.symbols.iter().position(|symbol| *symbol == name).unwrap() as i64
            }
            _ => datum.number().try_into().unwrap(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Scope<'a> {
    system: &'a System<'a>,
    configuration: &'a Configuration,
    /// The machine in which the expression is written.
    machine: Option<usize>,
    /// The copy that a state with no number stands for. If there is none, any copy will do.
    pub chosen_copy: Option<usize>,
    /// The variables of quantifiers, with the innermost last.
    bound: Vec<(&'a str, i128)>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(system: &'a System, configuration: &'a Configuration, machine: Option<usize>) -> Self {
        Self { system, configuration, machine, chosen_copy: None, bound: Vec::new() }
    }

    pub(crate) fn holds(&self, expression: &'a Expression) -> Result<bool, Fault> {
        Ok(self.number(expression)? != 0)
    }

    pub(crate) fn number(&self, expression: &'a Expression) -> Result<i128, Fault> {
        Ok(self.evaluate(expression)?.number())
    }

    pub(crate) fn evaluate(&self, expression: &'a Expression) -> Result<Datum<'a>, Fault> {
        match expression {
            Expression::Number(number) => Ok(Datum::Number(*number)),
            Expression::Name(name) => self.look_up(name),
            Expression::Not(operand) => Ok(Datum::truth(!self.holds(operand)?)),
            Expression::Binary("&&", left, right) => {
                Ok(Datum::truth(self.holds(left)? && self.holds(right)?))
            }
            Expression::Binary("||", left, right) => {
                Ok(Datum::truth(self.holds(left)? || self.holds(right)?))
            }
            Expression::Binary(operator, left, right) => {
                binary(operator, self.evaluate(left)?, self.evaluate(right)?)
            }
            Expression::Call(function, arguments) => self.call(function, arguments),
            Expression::Quantifier { kind, variable, range, body } => {
                let mut count = 0;
                for value in self.number(&range[0])?..=self.number(&range[1])? {
                    let mut inner = self.clone();
                    inner.bound.push((variable, value));
                    match (&**kind, inner.holds(body)?) {
                        ("all", false) => return Ok(Datum::truth(false)),
                        ("any", true) => return Ok(Datum::truth(true)),
                        (_, holds) => count += i128::from(holds),
                    }
                }
                Ok(if kind == "count" { Datum::Number(count) } else { Datum::truth(kind == "all") })
            }
        }
    }

    fn call(&self, function: &str, arguments: &'a [Expression]) -> Result<Datum<'a>, Fault> {
        let numbers =
            || arguments.iter().map(|argument| self.number(argument)).collect::<Result<Vec<_>, _>>();
        match (function, arguments) {
            ("in", [Expression::Name(state)]) => Ok(Datum::truth(self.is_in(state)?.unwrap())),
            ("len", [Expression::Name(channel)]) => {
                Ok(Datum::Number(self.configuration.queues[self.system.channel(&channel.name)].len() as i128))
            }
            ("if", [condition, then, otherwise]) => {
                self.evaluate(if self.holds(condition)? { then } else { otherwise })
            }
            ("min", _) => Ok(Datum::Number(numbers()?.into_iter().min().unwrap())),
            ("max", _) => Ok(Datum::Number(numbers()?.into_iter().max().unwrap())),
            _ => panic!("there is no function `{function}`"),
        }
    }

    fn look_up(&self, name: &'a Name) -> Result<Datum<'a>, Fault> {
        if name.machine.is_none()
            && let Some((_, value)) = self.bound.iter().rfind(|(bound, _)| *bound == name.name)
        {
            return Ok(Datum::Number(*value));
        }
        if let Some((variable, cell)) = self.cell(name)? {
            return Ok(variable.domain.load(self.configuration.values[cell]));
        }
        if name.name == "self" {
            return Ok(Datum::Number(self.system.machines[self.machine.unwrap()].copy.unwrap() as i128));
        }
        if let Some(&value) = self.system.constants.get(&*name.name) {
            return Ok(Datum::Number(value.into()));
        }
        Ok(self.is_in(name)?.map_or(Datum::Symbol(&name.name, None), Datum::truth))
    }

    /// The variable or element that a name stands for, if it stands for one.
    pub(crate) fn cell(&self, name: &'a Name) -> Result<Option<(&'a Variable<'a>, usize)>, Fault> {
        let of = |owner: Option<usize>| {
            self.system
                .variables
                .iter()
                .find(|variable| variable.owner == owner && variable.name == name.name)
        };
        let variable = match &name.machine {
            Some(machine) => of(Some(self.machines(machine, name)?[0])),
            None => of(self.machine).or_else(|| of(None)),
        };
        let Some(variable) = variable else { return Ok(None) };
        let index = match &name.index {
            Some(index) => self.index(index, variable.cells.len())?,
            None => 0,
        };
        Ok(Some((variable, variable.cells.start + index)))
    }

    fn index(&self, expression: &'a Expression, length: usize) -> Result<usize, Fault> {
        let index = self.number(expression)?;
        if (0..length as i128).contains(&index) { Ok(index as usize) } else { Err(BAD_INDEX) }
    }

    /// The copies of a machine that a name may mean.
    fn machines(&self, machine: &str, name: &'a Name) -> Result<Vec<usize>, Fault> {
        let copies = self.system.copies(machine);
        if let Some(copy) = &name.copy {
            return Ok(vec![copies[self.index(copy, copies.len())?]]);
        }
        match self.chosen_copy {
            Some(chosen) if copies.contains(&chosen) => Ok(vec![chosen]),
            _ => Ok(copies),
        }
    }

    /// `None` if the name is no state's.
    fn is_in(&self, name: &'a Name) -> Result<Option<bool>, Fault> {
        let state_of = |machine: usize| self.system.machines[machine].state(&name.name);
        let machines = match (&name.machine, self.machine) {
            (Some(machine), _) => self.machines(machine, name)?,
            (None, Some(own)) if state_of(own).is_some() => vec![own],
            (None, _) => {
                match self.system.machines.iter().find(|machine| machine.state(&name.name).is_some()) {
                    Some(machine) => self.machines(machine.name, name)?,
                    None => return Ok(None),
                }
            }
        };
        let is_there =
            |machine: usize| self.configuration.states[machine] == Some(state_of(machine).unwrap());
        Ok(Some(machines.into_iter().any(is_there)))
    }
}

fn binary(operator: &str, left: Datum, right: Datum) -> Result<Datum<'static>, Fault> {
    if operator == "==" || operator == "!=" {
        return Ok(Datum::truth(left.equals(right) == (operator == "==")));
    }
    let (left, right) = (left.number(), right.number());
    Ok(match operator {
        "<" => Datum::truth(left < right),
        "<=" => Datum::truth(left <= right),
        ">" => Datum::truth(left > right),
        ">=" => Datum::truth(left >= right),
        "+" => Datum::Number(left + right),
        "-" => Datum::Number(left - right),
        "*" => Datum::Number(left * right),
        _ if right == 0 => return Err("A5_DIVISION_BY_ZERO"),
        "/" => Datum::Number(left / right),
        _ => Datum::Number(left % right),
    })
}
