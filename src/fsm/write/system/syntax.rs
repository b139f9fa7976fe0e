//! The guards, updates and receives of a valid document as syntax, in one form for the several ways to say a thing.

use serde_json::Value;

use super::names::{Scope, path_of, segment};
use super::{integer, list, text};
use crate::fsm::expression::{
    Operator, Path, Quantified, ReceiveSyntax, Segment, Syntax, UpdateSyntax, parse_expression,
    parse_receive, parse_update,
};
use crate::fsm::guard::Op;

/// A guard, be it text or in a form of version 1.
pub(super) fn guard(scope: Scope, guard: &Value) -> Option<Syntax> {
    Some(Normaliser::new(scope).expression(as_written(scope, guard)?, false))
}

/// An expression of constants, which may also give the value of an enum.
pub(super) fn amount(scope: Scope, amount: &Value) -> Option<Syntax> {
    match amount.as_str() {
        Some(text) => Some(Normaliser::new(scope).expression(parse_expression(text).ok()?, true)),
        None => integer(amount).map(Syntax::Number),
    }
}

/// An update, be it text or in the form of version 1.
pub(super) fn update(scope: Scope, update: &Value) -> Option<UpdateSyntax> {
    let written = match update.as_str() {
        Some(text) => parse_update(text).ok()?,
        None => {
            let operator = match text(&update["op"]) {
                "inc" => Some(Operator::Add),
                "dec" => Some(Operator::Subtract),
                _ => None,
            };
            let value = match update.get("value") {
                Some(value) => operand(scope, value)?,
                None => Syntax::Number(operator.is_some().into()),
            };
            UpdateSyntax::Assign { target: named(scope, text(&update["variable"])), operator, value }
        }
    };
    let mut normaliser = Normaliser::new(scope);
    Some(match written {
        UpdateSyntax::Assign { target, operator, value } => {
            let Syntax::Path(target) = normaliser.expression(Syntax::Path(target), false) else {
                return None;
            };
            assignment(target, operator, normaliser.expression(value, operator.is_none()))
        }
        UpdateSyntax::Send { channel, value } => UpdateSyntax::Send {
            channel: one_name(&channel.name()),
            value: value.map(|value| normaliser.expression(value, true)),
        },
    })
}

/// `n = n + 2` is `n += 2`.
fn assignment(target: Path, operator: Option<Operator>, value: Syntax) -> UpdateSyntax {
    if let (None, Syntax::Chain(first, rest)) = (operator, &value)
        && let [(operator @ (Operator::Add | Operator::Subtract), amount @ Syntax::Number(_))] = &rest[..]
        && matches!(&**first, Syntax::Path(path) if path.segments == target.segments)
    {
        return UpdateSyntax::Assign { target, operator: Some(*operator), value: amount.clone() };
    }
    UpdateSyntax::Assign { target, operator, value }
}

pub(super) fn receive(scope: Scope, receive: &Value) -> Option<ReceiveSyntax> {
    let ReceiveSyntax { channel, argument } = parse_receive(receive.as_str()?).ok()?;
    let argument = argument.map(|argument| Normaliser::new(scope).expression(argument, true));
    Some(ReceiveSyntax { channel: one_name(&channel.name()), argument })
}

fn one_name(name: &str) -> Path {
    path_of(vec![segment(name, None)])
}

/// What a key such as `variable` names. There a name needs no quotes, whatever characters it has.
fn named(scope: Scope, name: &str) -> Path {
    match parse_expression(name) {
        Ok(Syntax::Path(path)) if !scope.is_variable(name) => path,
        _ => one_name(name),
    }
}

fn operand(scope: Scope, value: &Value) -> Option<Syntax> {
    match value {
        Value::Bool(flag) => Some(Syntax::Number((*flag).into())),
        Value::String(name) if scope.is_enum_value(name) => Some(Syntax::Path(one_name(name))),
        Value::String(text) => parse_expression(text).ok(),
        _ => integer(value).map(Syntax::Number),
    }
}

fn as_written(scope: Scope, guard: &Value) -> Option<Syntax> {
    if let Some(text) = guard.as_str() {
        return parse_expression(text).ok();
    }
    for (key, operator, of_none) in [("all", Operator::And, 1), ("any", Operator::Or, 0)] {
        let Some(parts) = guard.get(key) else { continue };
        let Some((first, others)) = list(parts).split_first() else { return Some(Syntax::Number(of_none)) };
        let first = as_written(scope, first)?;
        let others = others.iter().map(|part| Some((operator, as_written(scope, part)?)));
        let others: Vec<_> = others.collect::<Option<_>>()?;
        return Some(if others.is_empty() { first } else { Syntax::Chain(Box::new(first), others) });
    }
    if let Some(part) = guard.get("not") {
        return Some(Syntax::Not(Box::new(as_written(scope, part)?)));
    }
    if let Some(state) = guard.get("state") {
        return Some(Syntax::In(scope.state(text(state))?.path));
    }
    let variable = Syntax::Path(named(scope, text(&guard["variable"])));
    let &(_, op) = Op::WRITTEN.iter().find(|(written, _)| guard["op"] == *written)?;
    Some(Syntax::Chain(Box::new(variable), vec![(Operator::Compare(op), operand(scope, &guard["value"])?)]))
}

/// `!(a < b)` is `a >= b`.
fn negated(mut syntax: Syntax) -> Syntax {
    if let Syntax::Chain(_, rest) = &mut syntax
        && let [(Operator::Compare(op), _)] = &mut rest[..]
    {
        *op = op.opposite();
        return syntax;
    }
    Syntax::Not(Box::new(syntax))
}

struct Normaliser<'a> {
    scope: Scope<'a>,
    /// The variables of the quantifiers around the current part.
    bound: Vec<String>,
}

impl<'a> Normaliser<'a> {
    fn new(scope: Scope<'a>) -> Self {
        Self { scope, bound: Vec::new() }
    }

    fn expression(&mut self, syntax: Syntax, may_be_enum_value: bool) -> Syntax {
        match syntax {
            Syntax::Number(_) => syntax,
            Syntax::Path(path) if !path.has_index() && self.bound.contains(&path.name()) => {
                Syntax::Path(one_name(&path.name()))
            }
            Syntax::Path(path) => self.scope.value(self.indices(path), may_be_enum_value),
            Syntax::In(path) => Syntax::In(self.scope.state_path(self.indices(path))),
            Syntax::Length(channel) => Syntax::Length(one_name(&channel.name())),
            Syntax::Not(part) => negated(self.expression(*part, false)),
            Syntax::Negative(part) => match self.expression(*part, false) {
                Syntax::Number(number) => Syntax::Number(-number),
                part => Syntax::Negative(Box::new(part)),
            },
            Syntax::Chain(first, rest) => {
                let is_comparison = matches!(rest[0].0, Operator::Compare(_));
                let first = self.expression(*first, is_comparison);
                let rest =
                    rest.into_iter().map(|(operator, part)| (operator, self.expression(part, is_comparison)));
                Syntax::Chain(Box::new(first), rest.collect())
            }
            Syntax::If(parts) => {
                let [condition, then, otherwise] = *parts;
                let condition = self.expression(condition, false);
                Syntax::If(Box::new([
                    condition,
                    self.expression(then, true),
                    self.expression(otherwise, true),
                ]))
            }
            Syntax::Quantified(quantified) => {
                let Quantified { join, name, low, high, condition, place } = *quantified;
                let (low, high) = (self.expression(low, false), self.expression(high, false));
                self.bound.push(name.clone());
                let condition = self.expression(condition, false);
                self.bound.pop();
                Syntax::Quantified(Box::new(Quantified { join, name, low, high, condition, place }))
            }
        }
    }

    fn indices(&mut self, path: Path) -> Path {
        let segments = path.segments.into_iter().map(|Segment { name, index }| Segment {
            name,
            index: index.map(|index| self.expression(index, false)),
        });
        path_of(segments.collect())
    }
}
