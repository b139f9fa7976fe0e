//! Random expressions. Each knows its range, so that it can be kept from causing a fault.

use fastrand::Rng;
use serde_json::{Value, json};

use super::layout::{Kind, Layout, N, Variable};
use super::{chance, pick};

// By rising precedence.
const OR: u8 = 0;
const AND: u8 = 1;
const EQUALITY: u8 = 2;
const ORDER: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;
const UNARY: u8 = 6;
const ATOM: u8 = 7;

#[derive(Clone)]
pub(super) struct Term {
    pub text: String,
    precedence: u8,
    min: i64,
    max: i64,
}

impl Term {
    fn atom(text: impl Into<String>, (min, max): (i64, i64)) -> Self {
        Self { text: text.into(), precedence: ATOM, min, max }
    }

    fn number(number: i64) -> Self {
        Self {
            precedence: if number < 0 { UNARY } else { ATOM },
            ..Self::atom(number.to_string(), (number, number))
        }
    }

    /// Parentheses are only written where they are needed, so that precedence is put to the test.
    fn operand(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }

    fn binary(&self, operator: &str, right: &Self) -> Self {
        let corners = |combine: fn(i64, i64) -> i64| {
            let values =
                [self.min, self.max].map(|left| [right.min, right.max].map(|right| combine(left, right)));
            (*values.as_flattened().iter().min().unwrap(), *values.as_flattened().iter().max().unwrap())
        };
        let size = self.min.abs().max(self.max.abs());
        let is_natural = self.min >= 0 && right.min >= 0;
        let (precedence, (min, max)) = match operator {
            "||" | "or" => (OR, (0, 1)),
            "&&" | "and" => (AND, (0, 1)),
            "==" | "!=" => (EQUALITY, (0, 1)),
            "+" => (SUM, corners(|left, right| left + right)),
            "-" => (SUM, corners(|left, right| left - right)),
            "*" => (PRODUCT, corners(|left, right| left * right)),
            "%" if is_natural => (PRODUCT, (0, size.min((right.max - 1).max(0)))),
            "/" | "%" => (PRODUCT, (if is_natural { 0 } else { -size }, size)),
            _ => (ORDER, (0, 1)),
        };
        let left_precedence =
            if precedence == ORDER || precedence == EQUALITY { precedence + 1 } else { precedence };
        let text = format!("{} {operator} {}", self.operand(left_precedence), right.operand(precedence + 1));
        Self { text, precedence, min, max }
    }
}

/// A variable or an element, as it is written.
#[derive(Clone)]
pub(super) struct Place {
    pub text: String,
    pub kind: Kind,
    /// Whether it is a bare name, which the structured forms of version 1 can take.
    pub is_plain: bool,
}

impl Place {
    fn term(&self) -> Term {
        Term::atom(&self.text, self.kind.range())
    }
}

/// Where an expression is written, and what it may do there.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub layout: &'a Layout,
    pub machine: Option<usize>,
    pub reads_inputs: bool,
    pub may_fault: bool,
    /// Whether a state of a machine with copies may be named without a number.
    pub allows_any_copy: bool,
    /// Whether a quantifier has bound `i`, to values from 0 to `N - 1`.
    pub is_quantified: bool,
}

impl<'a> Context<'a> {
    pub(super) fn new(layout: &'a Layout, machine: Option<usize>) -> Self {
        Self {
            layout,
            machine,
            reads_inputs: false,
            may_fault: false,
            allows_any_copy: true,
            is_quantified: false,
        }
    }

    fn copies(&self) -> Option<i64> {
        self.layout.machines[self.machine?].copies
    }

    /// The variables that a bare name can mean here.
    fn visible(&self) -> Vec<&'a Variable> {
        let own = self.machine.map_or(&[][..], |machine| &self.layout.machines[machine].variables);
        let shared = self.layout.shared.iter().filter(|shared| own.iter().all(|own| own.name != shared.name));
        own.iter().chain(shared).filter(|variable| self.reads_inputs || !variable.is_input).collect()
    }

    fn place(&self, rng: &mut Rng, prefix: &str, variable: &Variable) -> Place {
        let mut text = format!("{prefix}{}", variable.name);
        if variable.is_array {
            let index = if self.is_quantified && chance(rng, 70) {
                "i".to_owned()
            } else if chance(rng, 45) {
                rng.i64(0..N).to_string()
            } else {
                let index = self.number(rng, 0);
                self.fit(rng, index, (0, N - 1)).text
            };
            text += &format!("[{index}]");
        }
        Place { text, kind: variable.kind, is_plain: prefix.is_empty() && !variable.is_array }
    }

    /// A place that can be assigned here, and whose kind is wanted.
    pub(super) fn own_place(&self, rng: &mut Rng, is_wanted: impl Fn(Kind) -> bool) -> Option<Place> {
        let wanted = Vec::from_iter(self.visible().into_iter().filter(|variable| is_wanted(variable.kind)));
        let variable = rng.choice(wanted)?;
        Some(self.place(rng, "", variable))
    }

    pub(super) fn readable_place(&self, rng: &mut Rng, is_wanted: impl Fn(Kind) -> bool) -> Option<Place> {
        let machine = rng.usize(..self.layout.machines.len());
        let variables = &self.layout.machines[machine].variables;
        match variables.iter().find(|variable| !variable.is_input && is_wanted(variable.kind)) {
            Some(variable) if chance(rng, if self.machine.is_some() { 25 } else { 60 }) => {
                let prefix = format!("{}.", self.machine_name(rng, machine));
                Some(self.place(rng, &prefix, variable))
            }
            _ => self.own_place(rng, is_wanted),
        }
    }

    /// With the number of a copy, if it has copies.
    pub(super) fn machine_name(&self, rng: &mut Rng, machine: usize) -> String {
        let name = self.layout.machines[machine].name;
        match self.layout.machines[machine].copies {
            None => name.to_owned(),
            Some(copies) if self.is_quantified && copies >= N => format!("{name}[i]"),
            Some(copies) if self.copies().is_some() && rng.bool() => format!("{name}[(self + 1) % {copies}]"),
            Some(copies) if self.machine.is_some() && chance(rng, 20) => {
                let copy = self.number(rng, 0);
                format!("{name}[{}]", self.fit(rng, copy, (0, copies - 1)).text)
            }
            Some(copies) => format!("{name}[{}]", rng.i64(0..copies)),
        }
    }

    pub(super) fn state(&self, rng: &mut Rng) -> String {
        let index = rng.usize(..self.layout.machines.len());
        let machine = &self.layout.machines[index];
        let state = pick(rng, &machine.states);
        let is_own = self.machine == Some(index);
        let needs_no_number = machine.copies.is_none() || (self.allows_any_copy && !is_own);
        if (is_own || (machine.has_own_names && needs_no_number)) && rng.bool() {
            state
        } else if needs_no_number && chance(rng, 30) {
            format!("{}.{state}", machine.name)
        } else {
            format!("{}.{state}", self.machine_name(rng, index))
        }
    }

    /// The term, brought into the range unless a fault is wanted.
    fn fit(&self, rng: &mut Rng, term: Term, (min, max): (i64, i64)) -> Term {
        // A constant that is out of range would make the model invalid.
        let is_left_to_fail = self.may_fault && self.reads_configuration(&term) && rng.bool();
        if (min <= term.min && term.max <= max) || is_left_to_fail {
            return term;
        }
        if chance(rng, 30) {
            return Term::atom(format!("min(max({}, {min}), {max})", term.text), (min, max));
        }
        let size = Term::number(max - min + 1);
        let mut wrapped = term.binary("%", &size);
        if term.min < 0 {
            wrapped = wrapped.binary("+", &size).binary("%", &size);
        }
        if min != 0 {
            wrapped = wrapped.binary("+", &Term::number(min));
        }
        Term { min, max, ..wrapped }
    }

    fn reads_configuration(&self, term: &Term) -> bool {
        let mut words = term.text.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| ["x", "y", "v", "len"].contains(&word))
    }

    fn leaf(&self, rng: &mut Rng) -> Term {
        let buffered = Vec::from_iter(self.layout.channels.iter().filter(|channel| channel.capacity > 0));
        match (rng.u8(..12), self.copies(), rng.choice(buffered)) {
            (0..=2, Some(copies), _) => Term::atom("self", (0, copies - 1)),
            (3, _, Some(channel)) => Term::atom(format!("len({})", channel.name), (0, channel.capacity)),
            (4..=5, _, _) if self.is_quantified => Term::atom("i", (0, N - 1)),
            (6, _, _) => Term::atom("N", (N, N)),
            (7, _, _) => Term::number(rng.i64(-2..=3)),
            _ => match self.readable_place(rng, |_| true) {
                // Next to a number, an enum would only count from 0 in arithmetic.
                Some(place) if matches!(place.kind, Kind::Enum(_)) => {
                    place.term().binary("+", &Term::number(0))
                }
                Some(place) => place.term(),
                None => Term::number(rng.i64(0..=2)),
            },
        }
    }

    fn number(&self, rng: &mut Rng, depth: u8) -> Term {
        if depth == 0 || chance(rng, 30) {
            return self.leaf(rng);
        }
        let (left, right) = (self.number(rng, depth - 1), self.number(rng, depth - 1));
        let both = (left.min.min(right.min), left.max.max(right.max));
        match rng.u8(..14) {
            0..=4 => left.binary(pick(rng, &["+", "+", "-", "-", "*"]), &right),
            5..=7 => {
                let is_safe = right.min > 0 || right.max < 0;
                let is_left_to_fail = self.may_fault && self.reads_configuration(&right);
                let divisor =
                    if is_safe || is_left_to_fail { right } else { Term::number(pick(rng, &[2, 3, -2])) };
                left.binary(pick(rng, &["/", "%"]), &divisor)
            }
            8 => Term {
                precedence: UNARY,
                ..Term::atom(format!("-{}", left.operand(ATOM)), (-left.max, -left.min))
            },
            9 => {
                let third = if rng.bool() { format!(", {}", both.0 / 2 + both.1 / 2) } else { String::new() };
                let text = format!("{}({}, {}{third})", pick(rng, &["min", "max"]), left.text, right.text);
                Term::atom(text, (both.0 - 1, both.1 + 1))
            }
            10 => Term::atom(
                format!("if({}, {}, {})", self.condition(rng, 0).text, left.text, right.text),
                both,
            ),
            11 if !self.is_quantified => self.quantifier(rng, "count"),
            12 if self.layout.features.large_numbers => {
                Term::atom(format!("({} * 1000000000000 * 999999999989 % 5)", left.operand(PRODUCT)), (-4, 4))
            }
            _ => self.condition(rng, depth - 1),
        }
    }

    fn quantifier(&self, rng: &mut Rng, kind: &str) -> Term {
        let body = Self { is_quantified: true, ..*self }.condition(rng, 0);
        let range = pick(rng, &["0..N-1", "0..N-1", "0..N - 1", "0..1", "1..1", "N-1..0"]);
        Term::atom(format!("{kind}(i in {range}: {})", body.text), (0, if kind == "count" { N } else { 1 }))
    }

    /// A term that is 0 or 1.
    pub(super) fn condition(&self, rng: &mut Rng, depth: u8) -> Term {
        if depth == 0 || chance(rng, 45) {
            return self.comparison(rng, depth);
        }
        // Any value but 0 is true.
        let left = if chance(rng, 12) { self.number(rng, 1) } else { self.condition(rng, depth - 1) };
        match rng.u8(..10) {
            0..=1 => {
                let text = format!("{}{}", pick(rng, &["!", "!", "not "]), left.operand(ATOM));
                // `not a == b` reads as if `not` came last, so it gets parentheses.
                Term {
                    precedence: if text.starts_with('!') { UNARY } else { EQUALITY },
                    ..Term::atom(text, (0, 1))
                }
            }
            2..=3 if !self.is_quantified => {
                let kind = pick(rng, &["all", "any"]);
                self.quantifier(rng, kind)
            }
            _ => left.binary(pick(rng, &["&&", "and", "||", "||", "or"]), &self.condition(rng, depth - 1)),
        }
    }

    fn comparison(&self, rng: &mut Rng, depth: u8) -> Term {
        let equality = pick(rng, &["==", "!=", "!="]);
        let operator = pick(rng, &["==", "!=", "!=", "<", "<=", ">", ">="]);
        match (rng.u8(..10), self.readable_place(rng, |_| true)) {
            (0..=5, Some(place)) => match place.kind {
                Kind::Boolean if rng.bool() => place.term(),
                Kind::Integer(..) if rng.bool() => place.term().binary(operator, &self.number(rng, depth)),
                Kind::Integer(min, max) => place.term().binary(operator, &Term::number(rng.i64(min..=max))),
                kind => {
                    let is_alike =
                        |other: Kind| std::mem::discriminant(&other) == std::mem::discriminant(&kind);
                    let other = match self.readable_place(rng, is_alike) {
                        Some(other) if other.text != place.text => other.text,
                        _ => kind.literal_text(rng),
                    };
                    place.term().binary(equality, &Term::atom(other, kind.range()))
                }
            },
            (6..=7, _) => {
                let left = self.number(rng, depth.min(1));
                left.binary(operator, &Term::number(rng.i64(left.min..=left.max)))
            }
            _ => {
                let state = self.state(rng);
                let text = if chance(rng, 70) { format!("in({state})") } else { state };
                if rng.bool() { Term::atom(text, (0, 1)) } else { Term::atom(format!("(!{text})"), (0, 1)) }
            }
        }
    }

    /// An expression that can be stored in, or sent as, this kind.
    pub(super) fn value(&self, rng: &mut Rng, kind: Kind) -> String {
        if chance(rng, 30) {
            return kind.literal_text(rng);
        }
        match kind {
            Kind::Boolean => self.condition(rng, 1).text,
            Kind::Integer(min, max) => {
                let term = self.number(rng, 2);
                self.fit(rng, term, (min, max)).text
            }
            Kind::Enum(_) => match self.readable_place(rng, |other| kind.includes(other)) {
                Some(place) if rng.bool() => place.text,
                _ if chance(rng, 30) => {
                    let (then, otherwise) = (kind.literal_text(rng), kind.literal_text(rng));
                    format!("if({}, {then}, {otherwise})", self.condition(rng, 0).text)
                }
                _ => kind.literal_text(rng),
            },
        }
    }

    /// Text, or at times the structured form of version 1.
    pub(super) fn guard(&self, rng: &mut Rng) -> Value {
        if chance(rng, 20)
            && let Some(guard) = self.structured_guard(rng, 1)
        {
            return guard;
        }
        self.condition(rng, 2).text.into()
    }

    fn structured_guard(&self, rng: &mut Rng, depth: u8) -> Option<Value> {
        if depth > 0 && chance(rng, 40) {
            let parts = [self.structured_guard(rng, depth - 1)?, self.structured_guard(rng, depth - 1)?];
            return Some(pick(
                rng,
                &[json!({ "all": parts }), json!({ "any": parts }), json!({ "not": parts[0] })],
            ));
        }
        let place =
            self.own_place(rng, |kind| !matches!(kind, Kind::Enum(_))).filter(|place| place.is_plain)?;
        let operators = ["==", "!=", "<", "<=", ">", ">="];
        let operator = pick(rng, if place.kind == Kind::Boolean { &operators[..2] } else { &operators });
        Some(json!({ "variable": place.text, "op": operator, "value": place.kind.literal(rng) }))
    }
}
