//! Parses expressions, updates and receives by recursive descent.

use std::ops::Range;

use super::Operator;
use super::syntax::{Path, Quantified, ReceiveSyntax, Segment, Syntax, TextError, UpdateSyntax};
use super::tokens::{Token, token_at};
use crate::fsm::guard::Op;
use crate::limits::MAX_NESTING;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

/// The binary operators, from those that bind least to those that bind most.
const LEVELS: [&[(&str, Operator)]; 6] = [
    &[("||", Operator::Or), ("or", Operator::Or)],
    &[("&&", Operator::And), ("and", Operator::And)],
    &[("==", Operator::Compare(Op::Equal)), ("!=", Operator::Compare(Op::NotEqual))],
    &[
        ("<", Operator::Compare(Op::Less)),
        ("<=", Operator::Compare(Op::AtMost)),
        (">", Operator::Compare(Op::Greater)),
        (">=", Operator::Compare(Op::AtLeast)),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

const FUNCTIONS: [&str; 8] = ["in", "min", "max", "len", "if", "all", "any", "count"];

const HOW_TO_WRITE_AN_UPDATE: &str = "Write `x = value`, `x += value`, `x++` or `channel!value`.";

type Parsed<T> = Result<T, TextError>;

pub(in crate::fsm) fn parse_expression(text: &str) -> Parsed<Syntax> {
    let mut parser = Parser::new(text)?;
    let expression = parser.expression()?;
    parser.finish(expression)
}

pub(in crate::fsm) fn parse_update(text: &str) -> Parsed<UpdateSyntax> {
    let mut parser = Parser::new(text)?;
    if let Some(operator) = parser.take_increment()? {
        let target = parser.path()?;
        return parser.finish(UpdateSyntax::Assign {
            target,
            operator: Some(operator),
            value: Syntax::Number(1),
        });
    }
    let target = parser.path()?;
    if let Some(operator) = parser.take_increment()? {
        return parser.finish(UpdateSyntax::Assign {
            target,
            operator: Some(operator),
            value: Syntax::Number(1),
        });
    }
    if parser.take("!")? {
        let value = parser.optional_expression()?;
        return parser.finish(UpdateSyntax::Send { channel: target, value });
    }
    let operator = match parser.token {
        Token::Mark("=") => None,
        Token::Mark("+=") => Some(Operator::Add),
        Token::Mark("-=") => Some(Operator::Subtract),
        Token::Mark("*=") => Some(Operator::Multiply),
        _ => return Err(parser.unexpected("`=`", HOW_TO_WRITE_AN_UPDATE)),
    };
    parser.advance()?;
    let value = parser.expression()?;
    parser.finish(UpdateSyntax::Assign { target, operator, value })
}

pub(in crate::fsm) fn parse_receive(text: &str) -> Parsed<ReceiveSyntax> {
    let mut parser = Parser::new(text)?;
    let channel = parser.path()?;
    if !parser.take("?")? {
        return Err(parser.unexpected("`?`", "Write `channel?x`, `channel?VALUE` or `channel?`."));
    }
    let argument = parser.optional_expression()?;
    parser.finish(ReceiveSyntax { channel, argument })
}

struct Parser<'a> {
    text: &'a str,
    /// The next token, and where it is.
    token: Token<'a>,
    place: Range<usize>,
    /// Where the token before it ends.
    previous_end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        let (token, place) = token_at(text, 0)?;
        Ok(Self { text, token, place, previous_end: 0, depth: 0 })
    }

    fn advance(&mut self) -> Parsed<()> {
        self.previous_end = self.place.end;
        (self.token, self.place) = token_at(self.text, self.place.end)?;
        Ok(())
    }

    fn is_at(&self, written: &str) -> bool {
        matches!(self.token, Token::Mark(text) | Token::Word(text) if text == written)
    }

    /// Steps over a mark or a word if it is next.
    fn take(&mut self, written: &str) -> Parsed<bool> {
        let is_next = self.is_at(written);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn expect(&mut self, written: &str, help: &str) -> Parsed<()> {
        if self.take(written)? { Ok(()) } else { Err(self.unexpected(&quoted(written), help)) }
    }

    /// `++` and `--` are no tokens of their own, so that `a--1` is a subtraction.
    fn take_increment(&mut self) -> Parsed<Option<Operator>> {
        for (written, operator) in [("++", Operator::Add), ("--", Operator::Subtract)] {
            if self.text[self.place.start..].starts_with(written) {
                self.advance()?;
                self.advance()?;
                return Ok(Some(operator));
            }
        }
        Ok(None)
    }

    fn unexpected(&self, wanted: &str, help: &str) -> TextError {
        if self.token == Token::End {
            let message = format!("{} ends where {wanted} should follow", quoted(self.text.trim()));
            return TextError::new(0..self.text.len(), message, help);
        }
        let found = quoted(&self.text[self.place.clone()]);
        TextError::new(self.place.clone(), format!("{found} stands where {wanted} should"), help)
    }

    fn finish<T>(&self, parsed: T) -> Parsed<T> {
        let help = match self.token {
            Token::End => return Ok(parsed),
            Token::Mark("=") => "To compare two values, write `==`.",
            Token::Mark(")" | "]") => "This bracket was never opened.",
            Token::Mark(".") => "Numbers are whole.",
            _ => "Join the two parts with an operator, or remove one.",
        };
        Err(self.unexpected("an operator", help))
    }

    /// Parses a part that is inside another, within the limit on nesting.
    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<Syntax>) -> Parsed<Syntax> {
        if self.depth == MAX_NESTING {
            let message = format!("this is nested deeper than the limit of {MAX_NESTING} levels");
            return Err(TextError::new(self.place.clone(), message, "Write it with fewer levels."));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn optional_expression(&mut self) -> Parsed<Option<Syntax>> {
        if self.token == Token::End { Ok(None) } else { self.expression().map(Some) }
    }

    fn expression(&mut self) -> Parsed<Syntax> {
        self.nested(|parser| parser.chain(0))
    }

    fn chain(&mut self, level: usize) -> Parsed<Syntax> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(written, _)| self.is_at(written)) {
            self.advance()?;
            rest.push((operator, self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Syntax::Chain(Box::new(first), rest) })
    }

    fn unary(&mut self) -> Parsed<Syntax> {
        if self.take("!")? || self.take("not")? {
            Ok(Syntax::Not(Box::new(self.nested(Self::unary)?)))
        } else if self.take("-")? {
            Ok(Syntax::Negative(Box::new(self.nested(Self::unary)?)))
        } else {
            self.operand()
        }
    }

    fn operand(&mut self) -> Parsed<Syntax> {
        let number = match self.token {
            Token::Number(number) => number,
            Token::Word("true") => 1,
            Token::Word("false") => 0,
            Token::Word(word) if self.text[self.place.end..].trim_start().starts_with('(') => {
                return self.call(word);
            }
            Token::Word(_) | Token::Quoted(_) => return self.path().map(Syntax::Path),
            Token::Mark("(") => {
                self.advance()?;
                let inner = self.expression()?;
                self.expect(")", "Close each bracket that is opened.")?;
                return Ok(inner);
            }
            _ => {
                return Err(
                    self.unexpected("a value", "Write a number, a name, or an expression in brackets.")
                );
            }
        };
        self.advance()?;
        Ok(Syntax::Number(number))
    }

    fn name(&mut self) -> Parsed<String> {
        let name = match &self.token {
            Token::Word(word) => (*word).to_owned(),
            Token::Quoted(name) => name.clone(),
            _ => {
                let help = "A name starts with a letter. Put any other in double quotes.";
                return Err(self.unexpected("a name", help));
            }
        };
        self.advance()?;
        Ok(name)
    }

    fn path(&mut self) -> Parsed<Path> {
        let start = self.place.start;
        let mut segments = Vec::new();
        loop {
            let mut segment = Segment { name: self.name()?, index: None };
            if self.take("[")? {
                segment.index = Some(self.expression()?);
                self.expect("]", "Close each bracket that is opened.")?;
            }
            segments.push(segment);
            if !self.take(".")? {
                return Ok(Path { segments, place: start..self.previous_end });
            }
        }
    }

    /// A word is a function only before a bracket, so a variable may have the same name.
    fn call(&mut self, function: &str) -> Parsed<Syntax> {
        let place = self.place.clone();
        self.advance()?;
        self.advance()?;
        let call = match function {
            "in" => Syntax::In(self.path()?),
            "len" => Syntax::Length(self.path()?),
            "min" => self.arguments(Operator::Min)?,
            "max" => self.arguments(Operator::Max)?,
            "if" => self.conditional()?,
            "all" => self.quantified(Operator::And, place.start)?,
            "any" => self.quantified(Operator::Or, place.start)?,
            "count" => self.quantified(Operator::Add, place.start)?,
            _ => {
                let message = format!("there is no function {}", quoted(function));
                return Err(TextError::new(place, message, suggest(function, FUNCTIONS.into_iter())));
            }
        };
        self.expect(")", "Close each bracket that is opened.")?;
        Ok(call)
    }

    fn arguments(&mut self, operator: Operator) -> Parsed<Syntax> {
        let first = self.expression()?;
        self.expect(",", "Give at least two values.")?;
        let mut rest = vec![(operator, self.expression()?)];
        while self.take(",")? {
            rest.push((operator, self.expression()?));
        }
        Ok(Syntax::Chain(Box::new(first), rest))
    }

    fn conditional(&mut self) -> Parsed<Syntax> {
        const HELP: &str = "Write `if(condition, then, otherwise)`.";
        let condition = self.expression()?;
        self.expect(",", HELP)?;
        let then = self.expression()?;
        self.expect(",", HELP)?;
        Ok(Syntax::If(Box::new([condition, then, self.expression()?])))
    }

    fn quantified(&mut self, join: Operator, start: usize) -> Parsed<Syntax> {
        const HELP: &str = "Write it like `all(i in 0..N-1: seen[i])`.";
        let name = self.name()?;
        self.expect("in", HELP)?;
        let low = self.expression()?;
        self.expect("..", HELP)?;
        let high = self.expression()?;
        let place = start..self.previous_end;
        self.expect(":", HELP)?;
        let condition = self.expression()?;
        Ok(Syntax::Quantified(Box::new(Quantified { join, name, low, high, condition, place })))
    }
}
