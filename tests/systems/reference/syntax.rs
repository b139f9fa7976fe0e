//! Reads conditions, updates and receives. The structured forms of version 1 are first written out as text.

use serde_json::Value;

use super::system::{list, text};

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(i128),
    Name(Name),
    Not(Box<Expression>),
    Binary(&'static str, Box<Expression>, Box<Expression>),
    Call(String, Vec<Expression>),
    Quantifier { kind: String, variable: String, range: Box<[Expression; 2]>, body: Box<Expression> },
}

/// `machine[copy].name[index]`, of which only `name` must be there.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub machine: Option<String>,
    pub copy: Option<Box<Expression>>,
    pub name: String,
    pub index: Option<Box<Expression>>,
}

pub(crate) enum Update {
    Assign(Name, Expression),
    Send(String, Option<Expression>),
}

/// By rising precedence.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

pub(crate) fn expression(source: &str) -> Expression {
    let mut parser = Parser::new(source);
    let expression = parser.expression();
    assert_eq!(parser.peek(0), "", "in {source}");
    expression
}

pub(crate) fn condition(written: &Value) -> Expression {
    expression(&condition_text(written))
}

fn condition_text(written: &Value) -> String {
    let join = |parts: &Value, start: &str, operator: &str| {
        let parts = list(parts).iter().map(condition_text);
        parts.fold(start.to_owned(), |joined, part| format!("{joined} {operator} ({part})"))
    };
    if let Some(source) = written.as_str() {
        source.to_owned()
    } else if written.is_array() {
        join(written, "false", "||")
    } else if let Some(parts) = written.get("any") {
        join(parts, "false", "||")
    } else if let Some(parts) = written.get("all") {
        join(parts, "true", "&&")
    } else if let Some(part) = written.get("not") {
        format!("!({})", condition_text(part))
    } else if let Some(state) = written.get("state") {
        format!("in({})", text(state))
    } else {
        format!("{} {} {}", text(&written["variable"]), text(&written["op"]), written["value"])
    }
}

pub(crate) fn update(written: &Value) -> Update {
    let source = written.as_str().map_or_else(|| structured_update_text(written), str::to_owned);
    let mut parser = Parser::new(&source);
    let target = parser.name();
    if parser.accept("!") {
        return Update::Send(target.name, parser.rest());
    }
    let operator = match &*parser.next() {
        "=" => return Update::Assign(target, parser.expression()),
        "+=" | "+" => "+",
        "-=" | "-" => "-",
        "*=" => "*",
        other => panic!("`{other}` in {source}"),
    };
    let is_step_of_one = source.ends_with("++") || source.ends_with("--");
    let operand = if is_step_of_one { Expression::Number(1) } else { parser.expression() };
    Update::Assign(
        target.clone(),
        Expression::Binary(operator, Expression::Name(target).into(), operand.into()),
    )
}

fn structured_update_text(written: &Value) -> String {
    let (operator, default) = match text(&written["op"]) {
        "set" => ("=", 0),
        "inc" => ("+=", 1),
        _ => ("-=", 1),
    };
    format!("{} {operator} {}", text(&written["variable"]), written.get("value").unwrap_or(&default.into()))
}

/// The channel, and what stands after the `?`.
pub(crate) fn receive(source: &str) -> (String, Option<Expression>) {
    let mut parser = Parser::new(source);
    let channel = parser.next();
    parser.expect("?");
    (channel, parser.rest())
}

struct Parser {
    tokens: Vec<String>,
    position: usize,
}

impl Parser {
    fn new(source: &str) -> Self {
        const PAIRS: [&str; 10] = ["||", "&&", "==", "!=", "<=", ">=", "..", "+=", "-=", "*="];
        let mut tokens = Vec::new();
        let mut rest = source.trim_start();
        while !rest.is_empty() {
            let word =
                rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
            let length = if PAIRS.iter().any(|pair| rest.starts_with(pair)) { 2 } else { word.max(1) };
            let token = match &rest[..length] {
                "not" => "!",
                "and" => "&&",
                "or" => "||",
                "true" => "1",
                "false" => "0",
                token => token,
            };
            tokens.push(token.to_owned());
            rest = rest[length..].trim_start();
        }
        Self { tokens, position: 0 }
    }

    /// Past the end, the token is empty.
    fn peek(&self, ahead: usize) -> &str {
        self.tokens.get(self.position + ahead).map_or("", String::as_str)
    }

    fn next(&mut self) -> String {
        self.position += 1;
        self.tokens[self.position - 1].clone()
    }

    fn accept(&mut self, token: &str) -> bool {
        let is_there = self.peek(0) == token;
        if is_there {
            self.position += 1;
        }
        is_there
    }

    fn expect(&mut self, token: &str) {
        assert!(self.accept(token), "expected `{token}` in {:?}", self.tokens);
    }

    fn rest(&mut self) -> Option<Expression> {
        if self.peek(0).is_empty() { None } else { Some(self.expression()) }
    }

    fn expression(&mut self) -> Expression {
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Expression {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1);
        while let Some(operator) = operators.iter().find(|operator| self.accept(operator)) {
            left = Expression::Binary(operator, left.into(), self.binary(level + 1).into());
        }
        left
    }

    fn operand(&mut self) -> Expression {
        if self.accept("!") {
            Expression::Not(self.operand().into())
        } else if self.accept("-") {
            Expression::Binary("-", Expression::Number(0).into(), self.operand().into())
        } else if self.accept("(") {
            let inner = self.expression();
            self.expect(")");
            inner
        } else if let Ok(number) = self.peek(0).parse() {
            self.next();
            Expression::Number(number)
        } else if self.peek(1) == "(" {
            self.call()
        } else {
            Expression::Name(self.name())
        }
    }

    fn call(&mut self) -> Expression {
        let function = self.next();
        self.expect("(");
        let call = if ["all", "any", "count"].contains(&&*function) {
            let variable = self.next();
            self.expect("in");
            let low = self.expression();
            self.expect("..");
            let range = Box::new([low, self.expression()]);
            self.expect(":");
            Expression::Quantifier { kind: function, variable, range, body: self.expression().into() }
        } else {
            let mut arguments = vec![self.expression()];
            while self.accept(",") {
                arguments.push(self.expression());
            }
            Expression::Call(function, arguments)
        };
        self.expect(")");
        call
    }

    fn name(&mut self) -> Name {
        let (first, index) = (self.next(), self.index());
        if self.accept(".") {
            Name { machine: Some(first), copy: index, name: self.next(), index: self.index() }
        } else {
            Name { machine: None, copy: None, name: first, index }
        }
    }

    fn index(&mut self) -> Option<Box<Expression>> {
        if !self.accept("[") {
            return None;
        }
        let index = self.expression();
        self.expect("]");
        Some(index.into())
    }
}

impl Expression {
    /// The expression itself, and all that is in it.
    pub(crate) fn parts(&self) -> Vec<&Expression> {
        let children: Vec<&Expression> = match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) => name.copy.iter().chain(&name.index).map(|part| &**part).collect(),
            Self::Not(operand) => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::Quantifier { range, body, .. } => vec![&range[0], &range[1], body],
        };
        [self].into_iter().chain(children.into_iter().flat_map(Self::parts)).collect()
    }
}
