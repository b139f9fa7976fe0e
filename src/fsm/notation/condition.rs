//! Guard text, such as `retry < 3 && !armed` or `user is admin`.

use serde_json::{Value, json};

use super::expression_text::path_of;
use super::spellings::expression;
use super::words::{after_word, inside, is_among, name, split, split_once, variable};
use crate::fsm::expression::{Operator, Syntax};
use crate::fsm::guard::Op;
use crate::limits::MAX_NESTING;

/// Each operator with its opposite.
const OPS: [[&str; 2]; 3] = [["==", "!="], ["<", ">="], [">", "<="]];
const WRITTEN_OPS: &[&str] = &["===", "!==", "==", "!=", "<=", ">=", "<>", "<", ">", "="];

/// Its depth is bounded by the nesting limit.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Condition {
    /// The value is an integer or a boolean.
    Compare(String, &'static str, Value),
    /// A boolean, a name from code or some prose, and whether it is to hold.
    Flag(String, bool),
    /// The machine is in this state.
    In(String),
    /// What version 1 cannot say. A flag becomes one once its names are known.
    Expression(Syntax),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

/// An integer or a boolean.
pub(super) fn constant(text: &str) -> Option<Value> {
    let text = text.trim().to_ascii_lowercase();
    text.parse::<i64>().map(Value::from).ok().or_else(|| text.parse::<bool>().map(Value::from).ok())
}

/// A [`constant`] as an integer, where true is 1.
pub(super) fn number(constant: &Value) -> i64 {
    constant.as_i64().unwrap_or(i64::from(*constant == true))
}

fn opposite(op: &'static str) -> &'static str {
    OPS.iter().find(|pair| pair.contains(&op)).map_or(op, |pair| pair[usize::from(pair[0] == op)])
}

impl Condition {
    /// Whatever has no other meaning is prose. `None` if it is nested too deeply.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = if text.is_ascii() || text.contains('"') {
            text.into()
        } else {
            text.replace('≤', "<=")
                .replace('≥', ">=")
                .replace('≠', "!=")
                .replace('¬', "!")
                .replace('∧', "&&")
                .replace('∨', "||")
        };
        Self::part(text.trim(), 0)
    }

    fn part(text: &str, depth: usize) -> Option<Self> {
        if depth > 2 * MAX_NESTING {
            return None;
        }
        let inner = |text: &str| Self::part(text.trim(), depth + 1);
        for (marks, join) in [(["||", " or "], Self::Any as fn(_) -> _), (["&&", " and "], Self::All)] {
            let parts = split(text, &marks);
            if parts.len() > 1 && !parts.contains(&"") {
                let parts: Vec<Self> = parts.into_iter().map(inner).collect::<Option<_>>()?;
                // In "the user is admin or owner", the word is part of the prose.
                let is_prose = |part: &Self| matches!(part, Self::Flag(name, _) if name.contains(' '));
                let whole = join(parts.clone());
                let is_formal = ["||", "&&", "\""].iter().any(|mark| text.contains(mark)) || whole.compares();
                return Some(if is_formal || !parts.iter().any(is_prose) {
                    whole
                } else {
                    Self::Flag(name(text), true)
                });
            }
        }
        if let Some(rest) =
            text.strip_prefix('!').or_else(|| after_word(text, "not")).filter(|rest| !rest.is_empty())
        {
            return Some(match inner(rest)? {
                Self::Flag(name, true) if !rest.starts_with('(') => Self::Flag(name, false),
                part => Self::Not(Box::new(part)),
            });
        }
        inside(text, ['(', ')'])
            .filter(|inner| !inner.is_empty())
            .map_or_else(|| Some(Self::atom(text)), inner)
    }

    fn atom(text: &str) -> Self {
        if let Some(state) =
            after_word(text, "in").and_then(|rest| inside(rest, ['(', ')'])).filter(|state| !state.is_empty())
        {
            return Self::In(name(state));
        }
        let sides = split_once(text, WRITTEN_OPS)
            .filter(|(left, _, right)| !left.trim().is_empty() && !right.trim().is_empty());
        let Some((left, written, right)) = sides else {
            let pair = [["yes", "no"], ["true", "false"]].into_iter().find(|pair| is_among(text, pair));
            return pair.map_or_else(
                || Self::Flag(name(text), true),
                |[yes, _]| Self::Flag(yes.into(), is_among(text, &[yes])),
            );
        };
        // `0 <= n < 3`.
        if let Some((middle, second, _)) = split_once(right, WRITTEN_OPS)
            && [written, second].iter().all(|op| matches!(*op, "<" | "<=" | ">" | ">="))
            && (variable(middle).is_some() || expression(middle).is_ok())
            && split(right, WRITTEN_OPS).len() == 2
        {
            return Self::All(vec![
                Self::atom(&format!("{left}{written}{middle}")),
                Self::atom(right.trim()),
            ]);
        }
        // With several comparisons, turning the first round would not negate the whole.
        let has_several = split_once(right, WRITTEN_OPS).is_some() || split_once(right, &["?"]).is_some();
        if has_several && expression(text).is_ok() {
            return Self::Flag(text.to_owned(), true);
        }
        let op = match written {
            "===" | "=" => "==",
            "!==" | "<>" => "!=",
            op => op,
        };
        let mirrored = [["<", ">"], [">", "<"], ["<=", ">="], [">=", "<="]]
            .iter()
            .find(|pair| pair[0] == op)
            .map_or(op, |pair| pair[1]);
        match (variable(left), constant(left), variable(right), constant(right)) {
            (Some(name), _, _, Some(value)) => Self::Compare(name, op, value),
            (_, Some(value), Some(name), _) => Self::Compare(name, mirrored, value),
            (_, Some(left), _, Some(right)) if op == "==" => {
                if left == right {
                    Self::All(Vec::new())
                } else {
                    Self::Any(Vec::new())
                }
            }
            // `n < LIMIT` and `n >= LIMIT` are one unknown, so that they are seen to exclude each other.
            _ => {
                let first = if OPS.iter().any(|pair| pair[0] == op) { op } else { opposite(op) };
                let words = |side: &str| side.split_whitespace().collect::<Vec<_>>().join(" ");
                Self::Flag(format!("{} {first} {}", words(left), words(right)), first == op)
            }
        }
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Compare(name, op, value) => Self::Compare(name.clone(), opposite(op), value.clone()),
            Self::Flag(name, truth) => Self::Flag(name.clone(), !truth),
            Self::Not(part) => (**part).clone(),
            _ => Self::Not(Box::new(self.clone())),
        }
    }

    /// Makes a comparison of each unknown that compares a variable with a name whose value is known.
    pub(super) fn put_in(&mut self, value_of: &dyn Fn(&str) -> Option<i64>) {
        match self {
            Self::Flag(words, truth) => {
                let known = words
                    .rsplit_once(' ')
                    .and_then(|(start, last)| Self::parse(&format!("{start} {}", value_of(last)?)));
                if let Some(comparison @ Self::Compare(..)) = known {
                    *self = if *truth { comparison } else { comparison.negated() };
                }
            }
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.put_in(value_of);
                }
            }
            Self::Not(part) => part.put_in(value_of),
            Self::Compare(..) | Self::In(_) | Self::Expression(_) => {}
        }
    }

    /// Lets `change` replace each comparison, flag and state.
    pub(super) fn change_atoms(&mut self, change: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.change_atoms(change);
                }
            }
            Self::Not(part) => part.change_atoms(change),
            atom => change(atom),
        }
    }

    pub(super) fn has_expression(&self) -> bool {
        let mut found = false;
        self.for_each_atom(&mut |atom| found |= matches!(atom, Self::Expression(_)));
        found
    }

    /// Visits each comparison, flag and state.
    pub(super) fn for_each_atom<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.for_each_atom(visit);
                }
            }
            Self::Not(part) => part.for_each_atom(visit),
            atom => visit(atom),
        }
    }

    /// Whether it compares a variable with a constant.
    pub(super) fn compares(&self) -> bool {
        let mut found = false;
        self.for_each_atom(&mut |atom| found |= matches!(atom, Self::Compare(..)));
        found
    }

    /// The condition with the active states put in, or else its truth if they decide it.
    pub(super) fn given(&self, is_in: &dyn Fn(&str) -> Option<bool>) -> Result<Self, bool> {
        match self {
            Self::In(state) => is_in(state).map_or_else(|| Ok(self.clone()), Err),
            Self::Not(part) => {
                part.given(is_in).map(|part| Self::Not(Box::new(part))).map_err(|truth| !truth)
            }
            Self::All(parts) | Self::Any(parts) if !parts.is_empty() => {
                let is_any = matches!(self, Self::Any(_));
                let parts: Vec<_> = parts.iter().map(|part| part.given(is_in)).collect();
                if parts.contains(&Err(is_any)) {
                    return Err(is_any);
                }
                let open = Some(Vec::from_iter(parts.into_iter().flatten())).filter(|open| !open.is_empty());
                open.map(if is_any { Self::Any } else { Self::All }).ok_or(!is_any)
            }
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn to_syntax(&self) -> Syntax {
        let joined = |parts: &[Self], operator: Operator, of_none: i64| match parts {
            [] => Syntax::Number(of_none),
            [only] => only.to_syntax(),
            [first, rest @ ..] => Syntax::Chain(
                Box::new(first.to_syntax()),
                rest.iter().map(|part| (operator, part.to_syntax())).collect(),
            ),
        };
        match self {
            Self::Compare(name, written, value) => {
                let op =
                    Op::WRITTEN.iter().find(|(known, _)| known == written).map_or(Op::Equal, |&(_, op)| op);
                let value = Syntax::Number(number(value));
                Syntax::Chain(Box::new(Syntax::Path(path_of(name))), vec![(Operator::Compare(op), value)])
            }
            Self::Flag(name, true) => Syntax::Path(path_of(name)),
            Self::Flag(name, false) => Syntax::Not(Box::new(Syntax::Path(path_of(name)))),
            Self::In(state) => Syntax::In(path_of(state)),
            Self::Expression(syntax) => syntax.clone(),
            Self::All(parts) => joined(parts, Operator::And, 1),
            Self::Any(parts) => joined(parts, Operator::Or, 0),
            Self::Not(part) => Syntax::Not(Box::new(part.to_syntax())),
        }
    }

    /// The condition as the guard of a version 1 model, which must be able to hold it. `states` gives the flat states that a name stands for.
    pub(super) fn to_json(
        &self,
        is_integer: &dyn Fn(&str) -> bool,
        states: &dyn Fn(&str) -> Vec<String>,
    ) -> Value {
        let each =
            |parts: &[Self]| Value::from_iter(parts.iter().map(|part| part.to_json(is_integer, states)));
        match self {
            Self::Compare(name, op, value) => json!({ "variable": name, "op": op, "value": value }),
            Self::Flag(name, truth) if is_integer(name) => {
                json!({ "variable": name, "op": if *truth { "!=" } else { "==" }, "value": 0 })
            }
            Self::Flag(name, truth) => json!({ "variable": name, "op": "==", "value": truth }),
            Self::In(name) => match &states(name)[..] {
                [state] => json!({ "state": state }),
                states => {
                    json!({ "any": Value::from_iter(states.iter().map(|state| json!({ "state": state }))) })
                }
            },
            Self::Expression(_) => Value::Null,
            Self::All(parts) => json!({ "all": each(parts) }),
            Self::Any(parts) => json!({ "any": each(parts) }),
            Self::Not(part) => json!({ "not": part.to_json(is_integer, states) }),
        }
    }
}
