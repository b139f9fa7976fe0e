//! The constants of a system, and the numbers that are worked out from them.

use std::collections::BTreeMap;

use super::ModelReader;
use super::expressions::Readable;
use crate::fsm::expression::{Expression, Fault, Syntax, TextError, parse_expression};
use crate::fsm::model::Enumeration;
use crate::limits::{MAX_EXACT_INTEGER, MAX_NESTING};
use crate::source::{Field, Value};
use crate::util::wording::thousands;

impl<'a> ModelReader<'a> {
    /// `None` if one of them has no value.
    pub(super) fn declare_constants(
        &mut self,
        object: Option<Field<'a>>,
        overrides: &BTreeMap<String, i64>,
    ) -> Option<()> {
        let Some(object) = object else { return Some(()) };
        if !matches!(object.node.value, Value::Object(_)) {
            return self.errors.mismatch(object, "an object from names to integers");
        }
        let mut pending = Vec::new();
        for (name, field) in object.members() {
            match overrides.get(name).copied().or(field.node.integer()) {
                Some(value) => _ = self.constants.insert(name, value),
                None => pending.push((name, field)),
            }
        }
        // The order of keys means nothing in JSON, so one constant may be defined by a later one.
        for _ in 0..MAX_NESTING {
            pending.retain(|(name, field)| {
                let syntax = field.node.text().and_then(|text| parse_expression(text).ok());
                let value = syntax.and_then(|syntax| self.constant(&syntax, None).ok());
                self.constants.extend(value.map(|value| (*name, value)));
                value.is_none()
            });
        }
        for (_, field) in &pending {
            if self.integer(*field).is_some() {
                let message =
                    format!("this constant is defined through more than the limit of {MAX_NESTING} others");
                self.add_error::<()>(field.span(), message, "Give it as a number.");
            }
        }
        pending.is_empty().then_some(())
    }

    /// An integer, which in version 2 may be an expression of constants.
    pub(super) fn integer(&mut self, field: Field<'a>) -> Option<i64> {
        self.value_among(field, None)
    }

    /// As [`Self::integer`], and it may also be a value of this enum.
    pub(super) fn value_among(&mut self, field: Field<'a>, enumeration: Option<&Enumeration>) -> Option<i64> {
        let (true, Some(text)) = (self.is_version_2, field.node.text()) else {
            return self.errors.integer(field);
        };
        // A value of an enum may have any character, and needs no quotes where it stands alone.
        if let Some(position) =
            enumeration.and_then(|values| values.iter().position(|value| **value == *text))
        {
            return Some(position as i64);
        }
        let value = parse_expression(text).and_then(|syntax| self.constant(&syntax, enumeration));
        self.placed(field, value)
    }

    /// A whole number of things, from `least` to `most`.
    pub(super) fn count(&mut self, field: Field<'a>, what: &str, least: usize, most: usize) -> Option<usize> {
        let count = self.integer(field)?;
        if count < least as i64 {
            return self.add_error(
                field.span(),
                format!("{what} is {count}"),
                format!("Give at least {least}."),
            );
        }
        if count > most as i64 {
            let message =
                format!("{what} is {}, and the limit is {}", thousands(count as u64), thousands(most as u64));
            return self.add_error(
                field.span(),
                message,
                "Check a smaller instance: most faults show in one.",
            );
        }
        Some(count as usize)
    }

    fn constant(&mut self, syntax: &Syntax, enumeration: Option<&Enumeration>) -> Result<i64, TextError> {
        let readable = std::mem::replace(&mut self.readable, Readable::Constants);
        let resolved = self.resolve(syntax, enumeration);
        self.readable = readable;
        let expression = resolved?.expression;
        if let Expression::Number(number) = expression {
            return Ok(number);
        }
        // With no variable in it, only a fault or a huge value keeps an expression from becoming a number.
        let message = match expression.evaluate(&[][..]) {
            Ok(value) if value.unsigned_abs() <= MAX_EXACT_INTEGER as u128 => return Ok(value as i64),
            Err(fault) if *fault == Fault::DivisionByZero => "this divides by zero".to_owned(),
            _ => format!("this is beyond ±{}", thousands(MAX_EXACT_INTEGER as u64)),
        };
        Err(TextError::new(0..0, message, "Correct the expression, or the constants in it."))
    }
}
