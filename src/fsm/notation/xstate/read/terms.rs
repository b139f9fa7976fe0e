//! JavaScript's expressions as terms over the context. Whatever is not understood is `Term::Unknown`.

use std::ops::Range;

use crate::fsm::expression::Operator;
use crate::fsm::guard::Op;
use crate::fsm::notation::javascript::{Function, Js, Kind, SPREAD};
use crate::fsm::notation::xstate::statechart::Term;

const MAX_DEPTH: usize = 20;
const MAX_SIZE: usize = 40;
/// How many names a function may bind, and how many keys an object may have.
const MAX_NAMES: usize = 64;

/// The binary operators, from those that bind least.
const LEVELS: &[&[&str]] = &[
    &["??", "=>", "="],
    &["||"],
    &["&&"],
    &["===", "!==", "==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// The object that XState 5 gives a function, which has the context and the event.
    Arguments,
    Context,
    Object(Vec<(String, Term)>),
    Term(Term),
}

struct Local {
    name: String,
    value: Value,
    /// Where the value comes from, such as `$0.context`.
    origin: String,
}

/// The names that a function's parameters and destructurings bind.
#[derive(Default)]
pub(super) struct Scope {
    locals: Vec<Local>,
    /// The tokens of the function's body. A constant from elsewhere does not see these names.
    body: Range<usize>,
}

impl Value {
    pub(super) const UNKNOWN: Self = Self::Term(Term::Unknown);

    pub(super) fn into_term(self) -> Term {
        if let Self::Term(term) = self { term } else { Term::Unknown }
    }

    fn member(&self, key: &str) -> Self {
        match self {
            Self::Arguments if key == "context" => Self::Context,
            Self::Context => Self::Term(Term::Field(key.to_owned())),
            Self::Object(members) => members
                .iter()
                .find(|(own, _)| own == key)
                .map_or(Self::UNKNOWN, |(_, term)| Self::Term(term.clone())),
            _ => Self::UNKNOWN,
        }
    }
}

impl Scope {
    /// The scope of a function that is given these arguments.
    pub(super) fn of(function: &Function, given: &[Value]) -> Self {
        Self::within(function, given, MAX_DEPTH)
    }

    fn within(function: &Function, given: &[Value], depth: usize) -> Self {
        let mut scope = Self { locals: Vec::new(), body: function.body.start..function.body.end };
        for (position, parameter) in function.parameters.iter().enumerate() {
            let value = given.get(position).unwrap_or(&Value::UNKNOWN);
            scope.bind(parameter.group(parameter.start), value, format!("${position}"), depth);
        }
        for statement in function.statements().unwrap_or_default() {
            let pattern = statement.group(statement.start + 1);
            if statement.first() == "const" && pattern.first() == "{" && statement.token(pattern.end) == "=" {
                let value = scope.evaluate(statement.from(pattern.end + 1), depth);
                scope.bind(pattern, &value, format!("${}", scope.locals.len() + MAX_NAMES), depth);
            }
        }
        scope
    }

    /// What a function returns for these arguments.
    pub(super) fn result(function: &Function, given: &[Value]) -> Value {
        function.result().map_or(Value::UNKNOWN, |result| Self::of(function, given).value(result))
    }

    /// A name that is left out here is still the script's, as one whose value is not known.
    fn bind(&mut self, pattern: Js, value: &Value, origin: String, depth: usize) {
        if self.locals.len() >= MAX_NAMES || depth == 0 {
            return;
        }
        if let Some(name) = pattern.identifier() {
            let value = if pattern.is_assigned() { Value::UNKNOWN } else { value.clone() };
            return self.locals.push(Local { name: name.to_owned(), value, origin });
        }
        for piece in pattern.inside("{").map(Js::list).unwrap_or_default() {
            let member = piece.member(0);
            if !member.is_computed && member.key != SPREAD && piece.find("=").is_none() {
                self.bind(
                    member.value,
                    &value.member(&member.key),
                    format!("{origin} . {}", member.key),
                    depth - 1,
                );
            }
        }
    }

    fn local(&self, name: Js) -> Option<&Local> {
        if !self.body.contains(&name.start) {
            return None;
        }
        let name = name.identifier()?;
        self.locals.iter().rfind(|local| local.name == name)
    }

    pub(super) fn origin(&self, name: Js) -> Option<&str> {
        self.local(name).map(|local| &*local.origin)
    }

    /// Whether a name stands for the whole context, or for an object that has it.
    pub(super) fn is_whole(&self, name: Js) -> bool {
        self.local(name).is_some_and(|local| matches!(local.value, Value::Context | Value::Arguments))
    }

    pub(super) fn term(&self, js: Js) -> Term {
        self.value(js).into_term()
    }

    pub(super) fn value(&self, js: Js) -> Value {
        self.evaluate(js, MAX_DEPTH)
    }

    fn evaluate(&self, js: Js, depth: usize) -> Value {
        if depth == 0 || !js.spend(js.len().min(MAX_SIZE)) {
            return Value::UNKNOWN;
        }
        let (js, depth) = (js.bare(), depth - 1);
        match self.operation(js, depth) {
            Some(term) if term.size() <= MAX_SIZE => Value::Term(term),
            Some(_) => Value::UNKNOWN,
            None => self.operand(js, depth),
        }
    }

    /// `None` if it has no operator outside its brackets.
    fn operation(&self, js: Js, depth: usize) -> Option<Term> {
        let term = |part: Js| self.evaluate(part, depth).into_term();
        if let Some(parts) = js.conditional() {
            return Some(Term::If(Box::new(parts.map(term))));
        }
        for marks in LEVELS {
            let is_operator = |&at: &usize| js.kind(at) == Some(Kind::Mark) && marks.contains(&js.token(at));
            if let Some(at) = js.outer().filter(is_operator).filter(|&at| js.follows_operand(at)).last() {
                return Some(binary(js.token(at), term(js.until(at)), term(js.from(at + 1))));
            }
        }
        match js.first() {
            "!" => Some(Term::Not(Box::new(term(js.from(js.start + 1))))),
            "-" => Some(Term::binary(Operator::Subtract, Term::Number(0), term(js.from(js.start + 1)))),
            _ => None,
        }
    }

    fn operand(&self, js: Js, depth: usize) -> Value {
        if let Some(local) = self.local(js) {
            return local.value.clone();
        }
        if let Some(term) = literal(js) {
            return Value::Term(term);
        }
        let resolved = js.resolved();
        if (resolved.start, resolved.end) != (js.start, js.end) {
            return self.evaluate(resolved, depth);
        }
        if let Some((object, key)) = js.property() {
            return self.evaluate(object, depth).member(key);
        }
        if let Some((function, arguments)) = js.callee() {
            let given =
                Vec::from_iter(arguments.list().into_iter().map(|argument| self.evaluate(argument, depth)));
            return call(function, given, depth);
        }
        let Some(members) = js.members().filter(|members| members.len() <= MAX_NAMES) else {
            return Value::UNKNOWN;
        };
        let mut object = Vec::new();
        for member in members {
            if member.key == SPREAD || member.is_computed {
                object.clear();
            } else {
                object.push((member.key, self.evaluate(member.value, depth).into_term()));
            }
        }
        Value::Object(object)
    }
}

fn literal(js: Js) -> Option<Term> {
    match js.text() {
        "true" | "false" => Some(Term::Truth(js.text() == "true")),
        "null" | "undefined" => Some(Term::Symbol(js.text().to_owned())),
        text if js.len() == 1 && js.kind(js.start) == Some(Kind::Number) => {
            Some(Term::number(text.replace('_', "").parse().ok()))
        }
        _ => js.string().map(|text| Term::Symbol(format!("'{text}'"))),
    }
}

fn call(function: Js, given: Vec<Value>, depth: usize) -> Value {
    if let Some(function) = function.function() {
        let scope = Scope::within(&function, &given, depth);
        return function.result().map_or(Value::UNKNOWN, |result| scope.evaluate(result, depth));
    }
    let terms = Vec::from_iter(given.into_iter().map(Value::into_term));
    Value::Term(match (function.text(), &terms[..]) {
        ("Math.min", [one, other]) => Term::binary(Operator::Min, one.clone(), other.clone()),
        ("Math.max", [one, other]) => Term::binary(Operator::Max, one.clone(), other.clone()),
        ("Boolean", [value]) => Term::Not(Box::new(Term::Not(Box::new(value.clone())))),
        _ => Term::Unknown,
    })
}

fn binary(mark: &str, left: Term, right: Term) -> Term {
    let operator = match mark {
        "==" => return loosely_equal(left, right),
        "!=" => return Term::Not(Box::new(loosely_equal(left, right))),
        "===" => Operator::Compare(Op::Equal),
        "!==" => Operator::Compare(Op::NotEqual),
        "||" => Operator::Or,
        "&&" => Operator::And,
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "%" if matches!(right, Term::Number(divisor) if divisor != 0) => Operator::Remainder,
        _ => match Op::WRITTEN.iter().find(|(written, _)| *written == mark) {
            Some(&(_, op)) => Operator::Compare(op),
            None => return Term::Unknown,
        },
    };
    Term::binary(operator, left, right)
}

/// Among values of one type, `==` differs from `===` only in that `null` equals `undefined`.
fn loosely_equal(left: Term, right: Term) -> Term {
    let equal = |left: &Term, right: Term| Term::binary(Operator::Compare(Op::Equal), left.clone(), right);
    let is_nullish = |term: &Term| matches!(term, Term::Symbol(symbol) if !symbol.starts_with('\''));
    let is_literal = |term: &Term| matches!(term, Term::Number(_) | Term::Truth(_) | Term::Symbol(_));
    if is_nullish(&left) || is_nullish(&right) {
        let other = if is_nullish(&left) { right } else { left };
        let [null, undefined] =
            ["null", "undefined"].map(|symbol| equal(&other, Term::Symbol(symbol.to_owned())));
        Term::binary(Operator::Or, null, undefined)
    } else if is_literal(&left) || is_literal(&right) {
        equal(&left, right)
    } else {
        // Only numbers can be subtracted, so this is understood of nothing else.
        equal(&Term::binary(Operator::Subtract, left, right), Term::Number(0))
    }
}
