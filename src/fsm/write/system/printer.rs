//! Writes expressions, updates and receives as text, with the brackets that a person or a reader needs.

use serde_json::Value;

use super::names::Scope;
use crate::fsm::expression::{Operator, Path, ReceiveSyntax, Segment, Syntax, UpdateSyntax};
use crate::fsm::guard::Op;
use crate::fsm::notation::{json_string, written_variable};

const KEYWORDS: &[&str] = &["and", "false", "not", "or", "true"];
/// Words with a meaning in labels or declarations, besides those that [`written_variable`] knows.
const SKETCH_WORDS: &[&str] =
    &["dec", "duplicating", "inc", "int", "integer", "is", "lossy", "Math", "mod", "of", "then", "unordered"];

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The text is for a label or a declaration, and not for JSON.
    pub is_sketch: bool,
    /// `and` and `or` stand for `&&` and `||`, since a pipe would end a table's cell.
    pub has_words: bool,
}

/// How tightly an operator binds, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Operand,
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'a> {
    pub scope: Scope<'a>,
    pub style: Style,
}

fn precedence(syntax: &Syntax) -> Precedence {
    match syntax {
        Syntax::Chain(_, rest) => match rest[0].0 {
            Operator::Or => Precedence::Or,
            Operator::And => Precedence::And,
            Operator::Compare(_) => Precedence::Comparison,
            Operator::Add | Operator::Subtract => Precedence::Sum,
            Operator::Multiply | Operator::Divide | Operator::Remainder => Precedence::Product,
            Operator::Min | Operator::Max => Precedence::Operand,
        },
        Syntax::Not(_) | Syntax::Negative(_) | Syntax::Number(..0) => Precedence::Unary,
        _ => Precedence::Operand,
    }
}

fn bracketed(text: String, needs_brackets: bool) -> String {
    if needs_brackets { format!("({text})") } else { text }
}

/// The name of a variable, a constant, a channel, a machine or an enum's value, as a sketch has it.
pub(super) fn sketch_name(name: &str) -> String {
    let is_special = name.contains('.') || SKETCH_WORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    let written = if is_special { json_string(name) } else { written_variable(name) };
    // Even in quotes, these would be read as one space, an update or a range.
    let pairs = [("  ", " \\u0020"), ("++", "+\\u002b"), ("--", "-\\u002d"), ("..", ".\\u002e")];
    pairs.iter().fold(written, |text, (pair, escaped)| text.replace(pair, escaped))
}

impl Printer<'_> {
    fn name(self, name: &str) -> String {
        if self.style.is_sketch && name != "self" {
            return sketch_name(name);
        }
        let is_plain = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_')
            && !KEYWORDS.contains(&name);
        if is_plain { name.to_owned() } else { Value::from(name).to_string() }
    }

    fn mark(self, operator: Operator) -> &'static str {
        match operator {
            Operator::Or if self.style.has_words => "or",
            Operator::And if self.style.has_words => "and",
            Operator::Or => "||",
            Operator::And => "&&",
            Operator::Compare(op) => op.written(),
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Min => "min",
            Operator::Max => "max",
        }
    }

    fn path(self, path: &Path) -> String {
        let segment = |Segment { name, index }: &Segment| match index {
            Some(index) => format!("{}[{}]", self.name(name), self.expression(index)),
            None => self.name(name),
        };
        Vec::from_iter(path.segments.iter().map(segment)).join(".")
    }

    /// An expression of which it only matters whether it is true.
    pub(super) fn condition(self, syntax: &Syntax) -> String {
        match syntax {
            // In a label, `true` is the answer to a question.
            Syntax::Number(bit @ (0 | 1)) if self.style.is_sketch => format!("1 == {bit}"),
            _ => self.boolean(syntax),
        }
    }

    fn boolean(self, syntax: &Syntax) -> String {
        match syntax {
            Syntax::Number(bit @ (0 | 1)) => (*bit == 1).to_string(),
            _ => self.expression(syntax),
        }
    }

    pub(super) fn expression(self, syntax: &Syntax) -> String {
        match syntax {
            Syntax::Number(number) => number.to_string(),
            Syntax::Path(path) => self.path(path),
            Syntax::Not(part) => format!("!{}", self.operand(part, Precedence::Operand)),
            Syntax::Negative(part) => format!("-{}", self.operand(part, Precedence::Operand)),
            Syntax::In(state) => format!("in({})", self.path(state)),
            Syntax::Length(channel) => format!("len({})", self.path(channel)),
            Syntax::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expression(part));
                format!("if({condition}, {then}, {otherwise})")
            }
            Syntax::Chain(first, rest) => self.chain(first, rest, precedence(syntax)),
            Syntax::Quantified(quantified) => {
                let function = match quantified.join {
                    Operator::And => "all",
                    Operator::Or => "any",
                    _ => "count",
                };
                let (low, high) = (self.bound(&quantified.low), self.bound(&quantified.high));
                let (name, condition) = (self.name(&quantified.name), self.expression(&quantified.condition));
                format!("{function}({name} in {low}..{high}: {condition})")
            }
        }
    }

    /// An expression, in brackets unless it binds at least as tightly as `least`.
    fn operand(self, syntax: &Syntax, least: Precedence) -> String {
        // In a label, `!a == b` would negate the whole comparison, and people misread it in JSON.
        bracketed(self.expression(syntax), precedence(syntax) < least || matches!(syntax, Syntax::Not(_)))
    }

    fn chain(self, first: &Syntax, rest: &[(Operator, Syntax)], own: Precedence) -> String {
        if own == Precedence::Operand {
            let others =
                String::from_iter(rest.iter().map(|(_, part)| format!(", {}", self.expression(part))));
            return format!("{}({}{others})", self.mark(rest[0].0), self.expression(first));
        }
        if let (Syntax::Path(left), [(Operator::Compare(op @ (Op::Equal | Op::NotEqual)), right)]) =
            (first, rest)
            && matches!(right, Syntax::Number(_))
            && self.scope.is_boolean(left)
        {
            return format!("{} {} {}", self.path(left), op.written(), self.boolean(right));
        }
        let part = |syntax: &Syntax, is_first: bool| match own {
            Precedence::Or | Precedence::And => bracketed(self.condition(syntax), precedence(syntax) < own),
            Precedence::Comparison => self.operand(syntax, Precedence::Sum),
            _ if is_first => self.operand(syntax, own),
            Precedence::Sum => self.operand(syntax, Precedence::Product),
            _ => self.operand(syntax, Precedence::Unary),
        };
        let mut text = part(first, true);
        for (position, (operator, operand)) in rest.iter().enumerate() {
            // In a label, `0 < n < 3` would be a range.
            text = bracketed(text, own == Precedence::Comparison && position > 0);
            text += &format!(" {} {}", self.mark(*operator), part(operand, false));
        }
        text
    }

    /// One end of a range, written closely, as in `0..N-1`.
    pub(super) fn bound(self, syntax: &Syntax) -> String {
        let text = self.operand(syntax, Precedence::Sum);
        // A name in quotes keeps its spaces, and `--` may not stand in a comment.
        if text.contains('"') || text.contains("- -") {
            return text;
        }
        text.replace(" - ", "-").replace(" + ", "+")
    }

    /// What is assigned. In a label, an `&&` outside brackets could divide two updates.
    pub(super) fn value(self, syntax: &Syntax) -> String {
        bracketed(self.expression(syntax), precedence(syntax) < Precedence::Sum)
    }

    pub(super) fn update(self, update: &UpdateSyntax) -> String {
        match update {
            UpdateSyntax::Assign { target, operator, value } => {
                let change = match (operator, value) {
                    (Some(Operator::Add), Syntax::Number(1)) => "++".to_owned(),
                    (Some(Operator::Subtract), Syntax::Number(1)) => "--".to_owned(),
                    (Some(operator), _) => format!(" {}= {}", self.mark(*operator), self.value(value)),
                    (None, Syntax::Number(_)) if self.scope.is_boolean(target) => {
                        format!(" = {}", self.boolean(value))
                    }
                    (None, _) => format!(" = {}", self.value(value)),
                };
                self.path(target) + &change
            }
            UpdateSyntax::Send { channel, value } => self.message(channel, '!', value.as_ref()),
        }
    }

    pub(super) fn receive(self, receive: &ReceiveSyntax) -> String {
        self.message(&receive.channel, '?', receive.argument.as_ref())
    }

    fn message(self, channel: &Path, mark: char, value: Option<&Syntax>) -> String {
        let value = value.map(|value| self.operand(value, Precedence::Operand));
        format!("{}{mark}{}", self.path(channel), value.unwrap_or_default())
    }
}
