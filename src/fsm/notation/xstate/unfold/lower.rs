//! Guards and terms as the conditions and expressions of a model.

use std::collections::HashMap;

use serde_json::Value;

use super::fields::{Fields, Kind, terms_of};
use crate::fsm::expression::{Operator, Syntax};
use crate::fsm::guard::Op;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::expression_text::path_of;
use crate::fsm::notation::xstate::statechart::{Term, Test};

/// The symbols that JavaScript takes for false.
const FALSY: [&str; 3] = ["''", "null", "undefined"];
/// What stands before a field's name in that of the variable which keeps its value during a swap.
pub(super) const SAVED: &str = "old ";

pub(super) struct Lowering<'a> {
    pub fields: &'a Fields<'a>,
    /// The name of each unknown, by its identity.
    unknowns: HashMap<String, String>,
    /// The names that are taken, each with how often it was asked for.
    taken: HashMap<String, usize>,
    /// Each variable that keeps a field's value during a swap, with that field.
    pub saved: Vec<(String, &'a str)>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(fields: &'a Fields<'a>) -> Self {
        let mut this = Self { fields, unknowns: HashMap::new(), taken: HashMap::new(), saved: Vec::new() };
        for &name in &fields.followed {
            this.taken.insert(name.to_owned(), 1);
            for symbol in &fields.known[name].symbols {
                this.taken.insert(this.symbol_name(symbol), 1);
            }
        }
        this
    }

    /// The name of each variable, with the field whose kind and first value it has.
    pub(super) fn variables(&self) -> Vec<(&str, &'a str)> {
        let saved = self.saved.iter().map(|(name, field)| (&**name, *field));
        self.fields.followed.iter().map(|&name| (name, name)).chain(saved).collect()
    }

    /// A string is called by its text, unless that could be taken for something else.
    pub(super) fn symbol_name(&self, symbol: &str) -> String {
        let text = symbol.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let is_clear = |text: &&str| {
            !["", "null", "undefined", "true", "false", "self"].contains(text)
                && !text.starts_with('\'')
                && !self.fields.known.contains_key(text)
        };
        text.filter(is_clear).unwrap_or(symbol).to_owned()
    }

    /// Two different guards get two unknowns, even if they would have the same name.
    fn unknown(&mut self, identity: &str, name: &str) -> Condition {
        if !self.unknowns.contains_key(identity) {
            let mut unique = name.to_owned();
            while unique.is_empty() || self.taken.contains_key(&unique) {
                let count = self.taken.entry(name.to_owned()).or_default();
                *count += 1;
                unique = format!("{name} ({count})");
            }
            self.taken.insert(unique.clone(), 1);
            self.unknowns.insert(identity.to_owned(), unique);
        }
        Condition::Flag(self.unknowns[identity].clone(), true)
    }

    /// In the result, each flag is an unknown. `within` is the identity of the guard that the test is a part of.
    pub(super) fn condition(&mut self, test: &Test, within: &str) -> Condition {
        let mut each = |parts: &[Test]| parts.iter().map(|part| self.condition(part, within)).collect();
        match test {
            Test::In(state) => Condition::In(state.clone()),
            Test::All(parts) => Condition::All(each(parts)),
            Test::Any(parts) => Condition::Any(each(parts)),
            Test::Not(part) => self.condition(part, within).negated(),
            // One that reads no known field stays an unknown. `() => true` mostly holds the place of the real one.
            Test::Code { identity, name, body } => match body {
                Some(body) if terms_of(body).into_iter().any(|term| self.reads_known(term)) => {
                    self.condition(body, identity)
                }
                _ => self.unknown(identity, name),
            },
            Test::Part(_, term) if self.fields.is_condition(term) => {
                let variables = self.fields.variables_of_guard(term);
                let constant =
                    |name: &str| if variables.contains(&name) { None } else { self.fields.constant(name) };
                self.truth(&term.replaced(&constant))
            }
            Test::Part(text, _) if text.contains("random") => {
                self.unknown(&format!("{within}: {}", self.unknowns.len()), text)
            }
            Test::Part(text, _) => self.unknown(&format!("{within}: {text}"), text),
        }
    }

    fn reads_known(&self, term: &Term) -> bool {
        !term.fields().is_empty() && self.fields.is_condition(term)
    }

    /// The condition that JavaScript takes a value for true.
    fn truth(&self, term: &Term) -> Condition {
        let each = || term.parts().iter().map(|part| self.truth(part)).collect();
        let fixed = |holds: bool| if holds { Condition::All(Vec::new()) } else { Condition::Any(Vec::new()) };
        match term {
            Term::Not(part) => self.truth(part).negated(),
            Term::Binary(Operator::And, _) => Condition::All(each()),
            Term::Binary(Operator::Or, _) => Condition::Any(each()),
            Term::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.truth(part));
                let second = Condition::All(vec![condition.negated(), otherwise]);
                Condition::Any(vec![Condition::All(vec![condition, then]), second])
            }
            Term::Binary(Operator::Compare(op), parts) => match &**parts {
                [Term::Symbol(one), Term::Symbol(other)] => fixed(op.holds(one, other)),
                [one, other] => self.comparison(one, *op, other),
            },
            Term::Truth(holds) => fixed(*holds),
            Term::Symbol(symbol) => fixed(!FALSY.contains(&&**symbol)),
            Term::Field(name) if self.kind_of(name) == Kind::Boolean => compare(name, Op::Equal, true.into()),
            Term::Field(name) if self.kind_of(name) == Kind::Enum => {
                let symbols = &self.fields.known[name.strip_prefix(SAVED).unwrap_or(name)].symbols;
                let falsy = FALSY.into_iter().filter(|symbol| symbols.contains(symbol));
                let differs = |symbol: &str| {
                    self.chain(term, Operator::Compare(Op::NotEqual), &Term::Symbol(symbol.into()))
                };
                Condition::All(falsy.map(differs).map(Condition::Expression).collect())
            }
            _ => self.truth(&Term::binary(Operator::Compare(Op::NotEqual), term.clone(), Term::Number(0))),
        }
    }

    fn comparison(&self, one: &Term, op: Op, other: &Term) -> Condition {
        match (one, constant(one), other, constant(other)) {
            (Term::Field(name), _, _, Some(value)) => compare(name, op, value),
            (_, Some(value), Term::Field(name), _) => compare(name, op.mirrored(), value),
            _ => Condition::Expression(self.chain(one, Operator::Compare(op), other)),
        }
    }

    fn kind_of(&self, name: &str) -> Kind {
        self.fields.known[name.strip_prefix(SAVED).unwrap_or(name)].kind
    }

    fn chain(&self, left: &Term, operator: Operator, right: &Term) -> Syntax {
        Syntax::Chain(Box::new(self.syntax(left)), vec![(operator, self.syntax(right))])
    }

    pub(super) fn syntax(&self, term: &Term) -> Syntax {
        match term {
            Term::Number(number) => Syntax::Number(*number),
            Term::Truth(holds) => Syntax::Number((*holds).into()),
            Term::Symbol(symbol) => Syntax::Path(path_of(&self.symbol_name(symbol))),
            Term::Field(name) => Syntax::Path(path_of(name)),
            Term::Not(_) | Term::Binary(Operator::Compare(_), _) => self.truth(term).to_syntax(),
            Term::Binary(operator, parts) => self.chain(&parts[0], *operator, &parts[1]),
            Term::If(parts) => Syntax::If(Box::new([
                self.truth(&parts[0]).to_syntax(),
                self.syntax(&parts[1]),
                self.syntax(&parts[2]),
            ])),
            Term::Unknown => unreachable!("only terms that have a kind are lowered"),
        }
    }
}

pub(super) fn constant(term: &Term) -> Option<Value> {
    match *term {
        Term::Number(number) => Some(number.into()),
        Term::Truth(holds) => Some(holds.into()),
        _ => None,
    }
}

fn compare(name: &str, op: Op, value: Value) -> Condition {
    Condition::Compare(name.to_owned(), op.written(), value)
}

/// What a condition says of the variables, whichever way its unknowns turn out. `None` if it says nothing.
pub(super) fn without_unknowns(condition: &Condition, truth: bool) -> Option<Condition> {
    match condition {
        Condition::Flag(..) => None,
        Condition::Not(part) => without_unknowns(part, !truth),
        Condition::All(parts) | Condition::Any(parts) => {
            let parts = parts.iter().map(|part| without_unknowns(part, truth));
            let needs_all = matches!(condition, Condition::All(_)) == truth;
            let mut known: Vec<Condition> =
                if needs_all { parts.flatten().collect() } else { parts.collect::<Option<_>>()? };
            match known.len() {
                0 if needs_all => None,
                1 => known.pop(),
                _ if needs_all => Some(Condition::All(known)),
                _ => Some(Condition::Any(known)),
            }
        }
        _ if truth => Some(condition.clone()),
        _ => Some(condition.negated()),
    }
}
