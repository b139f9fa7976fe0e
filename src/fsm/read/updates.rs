//! What a transition receives, assigns and sends.

use super::ModelReader;
use super::expressions::{Resolved, Typed, translation};
use crate::fsm::expression::{
    Expression, Operator, Path, ReceiveSyntax, Syntax, TextError, UpdateSyntax, parse_receive, parse_update,
};
use crate::fsm::model::{Change, ChannelId, Pattern, Receive, Statement, Update};
use crate::source::{Field, Fields, Span};
use crate::util::wording::quoted;

const OPS: [(&str, Option<Operator>); 3] =
    [("set", None), ("inc", Some(Operator::Add)), ("dec", Some(Operator::Subtract))];

impl<'a> ModelReader<'a> {
    pub(super) fn update(&mut self, item: Field<'a>) -> Option<Statement> {
        if self.is_version_2
            && let Some(text) = item.node.text()
        {
            let statement = parse_update(text).and_then(|syntax| self.statement(&syntax, item.span()));
            return self.placed(item, statement);
        }
        self.spend(1, item.span())?;
        let fields = self.errors.object(item, "an update", &["variable", "op", "value"])?;
        if self.needs_expression(&fields) {
            return self.update_by_expression(&fields);
        }
        let variable = self.kept_variables_at(&fields).map(|variables| variables[0]);
        let operator = self.errors.required(&fields, "op").and_then(|field| {
            let operator = self.errors.choice(field, &OPS)?;
            self.suits_variable(variable, field, operator.is_none(), "`set`").then_some(operator)
        });
        let value = fields.get("value").and_then(|field| self.operand(field, variable));
        let change = match operator? {
            None => Change::Set(value.unwrap_or(0)),
            Some(Operator::Add) => Change::Add(value.unwrap_or(1)),
            Some(_) => Change::Add(-value.unwrap_or(1)),
        };
        Some(Statement::Update(Update { variable: variable?, change, span: item.span() }))
    }

    fn update_by_expression(&mut self, fields: &Fields<'a>) -> Option<Statement> {
        let (variable, op) = (fields.get("variable")?, self.errors.required(fields, "op")?);
        let (target, operator) = (self.path_in(variable)?, self.errors.choice(op, &OPS)?);
        let value = match fields.get("value") {
            Some(value) => self.syntax_in(value)?,
            None => Syntax::Number(operator.is_some().into()),
        };
        let statement = self.statement(&UpdateSyntax::Assign { target, operator, value }, fields.span);
        self.placed(variable, statement)
    }

    fn statement(&mut self, syntax: &UpdateSyntax, span: Span) -> Resolved<Statement> {
        match syntax {
            UpdateSyntax::Assign { target, operator, value } => {
                let Typed { expression: target, enumeration } = self.target(target)?;
                let value = match *operator {
                    Some(operator) => {
                        self.grow(target.size())?;
                        target.clone().join(operator, self.number(value)?)
                    }
                    None => self.value_for(value, enumeration.as_ref())?,
                };
                Ok(assignment(target, value, span))
            }
            UpdateSyntax::Send { channel: path, value } => {
                let channel = self.channel_at(path)?;
                self.check_payload(channel, path, value.is_some())?;
                let enumeration = self.model.channels[channel].enumeration.clone();
                let value = match value {
                    Some(value) => self.value_for(value, enumeration.as_ref())?,
                    None => Expression::Number(0),
                };
                Ok(Statement::Send { channel, value, is_lost: false, span })
            }
        }
    }

    /// A variable that the current machine may change.
    fn target(&mut self, path: &Path) -> Resolved<Typed> {
        let target = self.value_at(path, None)?;
        let (variables, name) = (target.expression.targets(), quoted(&path.name()));
        if variables.is_empty() {
            let message = format!("{name} is not a variable, so it cannot be changed");
            return Err(TextError::new(path.place.clone(), message, "Declare a variable for what changes."));
        }
        if variables
            .iter()
            .any(|&variable| self.owners[variable].is_some_and(|owner| Some(owner) != self.current))
        {
            let message = format!("{name} belongs to another machine, and only that one can change it");
            return Err(TextError::new(
                path.place.clone(),
                message,
                "Make it a shared variable, or send a message.",
            ));
        }
        Ok(target)
    }

    fn check_payload(&self, channel: ChannelId, path: &Path, has_value: bool) -> Resolved<()> {
        let name = quoted(&path.name());
        let (message, help) = match (self.model.channels[channel].range, has_value) {
            (None, true) => (
                format!("{name} carries bare signals, which have no value"),
                "Leave the value out, or give the channel a range or values.",
            ),
            (Some(_), false) => {
                (format!("{name} carries values, and this send has none"), "Write the value after the `!`.")
            }
            _ => return Ok(()),
        };
        Err(TextError::new(path.place.clone(), message, help))
    }

    pub(super) fn receive(&mut self, field: Field<'a>) -> Option<Receive> {
        let text = self.errors.name(field)?;
        let receive = parse_receive(text).and_then(|ReceiveSyntax { channel: path, argument }| {
            let channel = self.channel_at(&path)?;
            let pattern = match argument {
                Some(argument) => self.pattern(channel, &path, &argument)?,
                None => Pattern::Any,
            };
            Ok(Receive { channel, pattern, span: field.span() })
        });
        self.placed(field, receive)
    }

    fn pattern(&mut self, channel: ChannelId, path: &Path, argument: &Syntax) -> Resolved<Pattern> {
        self.check_payload(channel, path, true)?;
        let enumeration = self.model.channels[channel].enumeration.clone();
        match (self.resolve(argument, enumeration.as_ref())?.expression, argument) {
            (Expression::Number(value), _) => Ok(Pattern::Only(value)),
            (_, Syntax::Path(target)) => {
                let target = self.target(target)?;
                let translation = translation(enumeration.as_ref(), target.enumeration.as_ref());
                self.grow(translation.as_ref().map_or(0, |numbers| numbers.len()))?;
                Ok(Pattern::Into { target: target.expression, translation })
            }
            _ => Err(TextError::new(
                0..0,
                "a receive takes a variable or a constant after its `?`",
                "Receive into a variable, and compare that in the guard.",
            )),
        }
    }
}

/// A change by a constant stays one, since the search is fastest with those, and can fold their counters.
fn assignment(target: Expression, value: Expression, span: Span) -> Statement {
    let Expression::Variable(variable) = target else { return Statement::Assign { target, value, span } };
    let change = match (&value, value.as_variable_plus_constant()) {
        (Expression::Number(number), _) => Change::Set(*number),
        (_, Some((same, amount))) if same == variable => Change::Add(amount),
        _ => return Statement::Assign { target, value, span },
    };
    Statement::Update(Update { variable, change, span })
}
