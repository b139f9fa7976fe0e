//! Variables, arrays and enums.

use std::sync::Arc;

use super::scope::Scope;
use super::{ModelReader, lost_some};
use crate::fsm::expression::Expression;
use crate::fsm::model::{Array, Direction, Enumeration, Role, Variable, VariableId};
use crate::source::{Field, Fields, Span, Value};
use crate::util::wording::{counted, quoted, thousands};

/// The most variables of a system, with each element of an array and each place in a channel.
const MAX_VARIABLES: usize = 10_000;
const MAX_ENUM_VALUES: usize = 1000;

const KEYS: &[&str] = &["name", "kind", "init", "min", "max", "monotonic", "input", "length", "values"];
const KINDS: &[(&str, Kind)] =
    &[("integer", Kind::Integer), ("boolean", Kind::Boolean), ("enum", Kind::Enum)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Integer,
    Boolean,
    Enum,
}

/// The variables of one machine, or the shared ones.
pub(super) struct Variables<'a> {
    pub names: Scope<'a>,
    declared: Vec<Declared>,
}

/// What the name of a variable stands for.
#[derive(Clone)]
pub(super) struct Declared {
    /// The variable, or the first element.
    pub first: VariableId,
    /// For an array, its name in reports and its elements.
    pub array: Option<(Arc<str>, Arc<[Expression]>)>,
}

impl Default for Variables<'_> {
    fn default() -> Self {
        Self { names: Scope::new("variable"), declared: Vec::new() }
    }
}

impl Variables<'_> {
    pub(super) fn get(&self, name: &str) -> Option<&Declared> {
        self.names.get(name).map(|position| &self.declared[position])
    }
}

impl Declared {
    pub(super) fn variables(&self) -> Vec<VariableId> {
        (self.first..).take(self.array.as_ref().map_or(1, |(_, elements)| elements.len())).collect()
    }
}

impl<'a> ModelReader<'a> {
    pub(super) fn declare_own_variables(&mut self, machine: Fields<'a>) {
        let variables = self.declare_variables(&machine);
        self.processes[self.process_of[self.current.unwrap_or_default()]].variables.push(variables);
    }

    pub(super) fn declare_variables(&mut self, owner: &Fields<'a>) -> Variables<'a> {
        let (list, mut variables) = (owner.get("variables"), Variables::default());
        for item in self.errors.items(list) {
            let declared = self.variable(item, &mut variables.names);
            variables.declared.extend(declared);
        }
        variables.names.is_partial =
            owner.misspells("variables") || lost_some(list, variables.declared.len());
        variables
    }

    /// Whatever else is wrong with it, a variable that has a name is declared.
    fn variable(&mut self, item: Field<'a>, names: &mut Scope<'a>) -> Option<Declared> {
        let (keys, kinds) = if self.is_version_2 { (KEYS, KINDS) } else { (&KEYS[..7], &KINDS[..2]) };
        let fields = self.errors.object(item, "a variable", keys)?;
        let name =
            self.errors.required(&fields, "name").and_then(|name| names.declare(&mut self.errors, name));
        let kind = self.errors.required(&fields, "kind").and_then(|kind| self.errors.choice(kind, kinds));
        let variable = self.without_value(&fields, self.qualified(name.unwrap_or_default()), kind);
        let length = if self.is_version_2 { fields.get("length") } else { None };
        let count = length.and_then(|length| self.count(length, "the array's length", 1, MAX_VARIABLES));
        let count = count.filter(|&count| self.has_room_for(count, item.span()));
        if count.is_none() && length.is_none() {
            self.has_room_for(1, item.span());
        }
        let init = if variable.is_input { fields.get("init") } else { self.errors.required(&fields, "init") };
        let values = match (init, kind) {
            (Some(init), Some(_)) if length.is_some() == count.is_some() => {
                self.initial_values(init, &variable, count)
            }
            _ => Vec::new(),
        };
        let first = self.model.variables.len();
        for index in 0..count.unwrap_or(1) {
            let name = if length.is_some() {
                format!("{}[{index}]", variable.name).into()
            } else {
                variable.name.clone()
            };
            let init = values.get(index).or(values.first()).copied().unwrap_or(variable.init);
            self.model.variables.push(Variable { name, init, ..variable.clone() });
            self.owners.push(self.current);
        }
        let elements = first..self.model.variables.len();
        let mut declared = Declared { first, array: None };
        if length.is_some() {
            declared.array =
                Some((variable.name.clone(), elements.clone().map(Expression::Variable).collect()));
            self.model.arrays.push(Array { name: variable.name, elements });
        }
        name.and(Some(declared))
    }

    /// A variable's name in reports, with that of its machine where there may be doubt.
    fn qualified(&self, name: &str) -> Arc<str> {
        let Some(machine) = self.current.map(|machine| &self.model.machines[machine]) else {
            return name.into();
        };
        if self.model.machines.len() > 1
            || machine.copy.is_some()
            || self.shared_variables.get(name).is_some()
        {
            format!("{}.{name}", machine.name).into()
        } else {
            name.into()
        }
    }

    /// Whether a system may have so many more variables. If not, that is an error, which is given once.
    pub(super) fn has_room_for(&mut self, count: usize, span: Span) -> bool {
        let total = self.model.variables.len() - self.model.machines.len();
        let has_room = !self.is_version_2 || total + count <= MAX_VARIABLES;
        if !has_room && total <= MAX_VARIABLES {
            let message = format!(
                "with this one, the variables, elements and places in channels are more than the limit of {}",
                thousands(MAX_VARIABLES as u64)
            );
            self.add_error::<()>(span, message, "Use shorter arrays and channels, or fewer copies.");
        }
        has_room
    }

    /// All that is said of a variable but its `init`, for which it has the value nearest to 0.
    fn without_value(&mut self, fields: &Fields<'a>, name: Arc<str>, kind: Option<Kind>) -> Variable {
        let (is_input, is_boolean) = (self.is_set(fields, "input"), kind == Some(Kind::Boolean));
        let [mut min, mut max] = [("min", 0), ("max", 1)].map(|(key, of_boolean)| {
            let field = fields.get(key)?;
            let bound = self.integer(field)?;
            if is_boolean && bound != of_boolean {
                let message = format!("a boolean cannot have `{key}` {bound}");
                return self.add_error(field.span(), message, "Remove it, or make the variable an integer.");
            }
            Some(bound)
        });
        let values = if kind == Some(Kind::Enum) { self.errors.required(fields, "values") } else { None };
        let enumeration = values.and_then(|values| self.enumeration(values, fields));
        if let Some(values) = fields.get("values")
            && self.is_version_2
            && kind.is_some_and(|kind| kind != Kind::Enum)
        {
            self.add_error::<()>(
                values.span(),
                "only an enum has `values`",
                "Make its `kind` `enum`, or remove them.",
            );
        }
        // An expression can give a boolean any value, which must then be found to be out of bounds.
        if let Some(count) =
            enumeration.as_ref().map(|values| values.len()).or((is_boolean && self.is_version_2).then_some(2))
        {
            (min, max) = (Some(0), Some(count as i64 - 1));
        }
        let directions = [("inc", Direction::Up), ("dec", Direction::Down)];
        let monotonic = fields.get("monotonic").and_then(|field| self.errors.choice(field, &directions));
        if is_input && let Some(field) = fields.get("monotonic") {
            let message = "an input has any value at each step, so it cannot be monotonic";
            self.add_error::<()>(field.span(), message, "Remove one of the two.");
        }
        let init = 0.max(min.unwrap_or(0)).min(max.unwrap_or(i64::MAX));
        let (role, span) = (Role::Declared, fields.span);
        let variable =
            Variable { name, role, is_boolean, enumeration, is_input, init, min, max, monotonic, span };
        let domain = variable.domain();
        if domain.low > domain.high {
            let message = format!("`min` {} is above `max` {}", domain.low, domain.high);
            self.add_error::<()>(span, message, "Swap them, or correct one.");
        }
        variable
    }

    /// The `values` of a variable or a channel.
    pub(super) fn enumeration(&mut self, list: Field<'a>, owner: &Fields<'a>) -> Option<Enumeration> {
        if let Some(bound) = owner.get("min").or(owner.get("max")) {
            return self.add_error(
                bound.span(),
                "with `values` there can be no `min` or `max`",
                "Remove one of the two.",
            );
        }
        let count = list.node.items().len();
        if count == 0 {
            return self.errors.mismatch(list, "a list of at least one name");
        }
        if count > MAX_ENUM_VALUES {
            let message =
                format!("there are more than the limit of {} values", thousands(MAX_ENUM_VALUES as u64));
            return self.add_error(list.span(), message, "Use an integer.");
        }
        self.spend(count, list.span())?;
        let mut names = Scope::new("value");
        let values =
            self.errors.items(Some(list)).map(|item| names.declare(&mut self.errors, item).map(Arc::from));
        let enumeration: Enumeration = values.collect::<Option<_>>()?;
        let known =
            self.symbols.get(&enumeration[0]).into_iter().flatten().find(|(known, _)| *known == enumeration);
        if let Some((known, _)) = known {
            return Some(known.clone());
        }
        for (value, number) in enumeration.iter().zip(0..) {
            self.symbols.entry(value.clone()).or_default().push((enumeration.clone(), number));
        }
        Some(enumeration)
    }

    /// One value, or for an array of so many elements a list with one for each.
    fn initial_values(&mut self, init: Field<'a>, variable: &Variable, length: Option<usize>) -> Vec<i64> {
        let (Value::List(items), Some(length)) = (&init.node.value, length) else {
            return Vec::from_iter(self.initial_value(init, variable));
        };
        if items.len() != length {
            let message = format!(
                "`init` has {}, and the array has {}",
                counted(items.len() as u64, "value"),
                counted(length as u64, "element")
            );
            self.add_error::<()>(
                init.span(),
                message,
                "Give one value for each element, or one for them all.",
            );
            return Vec::new();
        }
        self.list(Some(init), |this, item| this.initial_value(item, variable))
    }

    fn initial_value(&mut self, field: Field<'a>, variable: &Variable) -> Option<i64> {
        let is_flag = matches!(field.node.value, Value::Bool(_)) || !self.is_version_2;
        let value = if variable.is_boolean && is_flag {
            self.errors.flag(field)?.into()
        } else {
            self.value_among(field, variable.enumeration.as_ref())?
        };
        let domain = variable.domain();
        if domain.low > domain.high || domain.contains(value) {
            return Some(value);
        }
        if variable.enumeration.is_some() || variable.is_boolean {
            let message = format!("{value} is not a value of {}", quoted(&variable.name));
            return self.add_error(field.span(), message, "Start with one of its values.");
        }
        let (side, bound) =
            if value < domain.low { ("below `min`", domain.low) } else { ("above `max`", domain.high) };
        self.add_error(
            field.span(),
            format!("`init` {value} is {side} {bound}"),
            "Start inside the bounds, or widen them.",
        )
    }
}
