//! Writes expressions and updates as the text that a version 2 model has.

use super::words::is_word_character;
use crate::fsm::expression::{Operator, Path, Segment, Syntax, UpdateSyntax};

/// How tightly an operand binds that needs no brackets anywhere.
const OPERAND: u8 = 7;

/// Writes the condition that a machine is in a state, so that it needs no brackets.
pub(super) type StateWriter<'a> = &'a dyn Fn(&Path) -> String;

/// A path of one name.
pub(super) fn path_of(name: &str) -> Path {
    Path { segments: vec![Segment { name: name.to_owned(), index: None }], place: 0..0 }
}

pub(super) fn name_text(name: &str) -> String {
    let is_plain = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(is_word_character)
        && !["and", "false", "not", "or", "true"].contains(&name);
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

pub(super) fn segment_text(segment: &Segment, state: StateWriter) -> String {
    match &segment.index {
        Some(index) => format!("{}[{}]", name_text(&segment.name), expression_text(index, state)),
        None => name_text(&segment.name),
    }
}

fn path_text(path: &Path, state: StateWriter) -> String {
    Vec::from_iter(path.segments.iter().map(|segment| segment_text(segment, state))).join(".")
}

/// An operator's mark, and how tightly it binds.
fn operator_text(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Or => ("||", 1),
        Operator::And => ("&&", 2),
        Operator::Compare(op) if matches!(op.written(), "==" | "!=") => (op.written(), 3),
        Operator::Compare(op) => (op.written(), 4),
        Operator::Add => ("+", 5),
        Operator::Subtract => ("-", 5),
        Operator::Multiply => ("*", 6),
        Operator::Divide => ("/", 6),
        Operator::Remainder => ("%", 6),
        Operator::Min => ("min", OPERAND),
        Operator::Max => ("max", OPERAND),
    }
}

/// The expression, in brackets unless it binds more tightly than `around`.
fn operand_text(syntax: &Syntax, around: u8, state: StateWriter) -> String {
    let text = expression_text(syntax, state);
    match syntax {
        Syntax::Chain(_, rest) if operator_text(rest[0].0).1 <= around => format!("({text})"),
        _ => text,
    }
}

pub(super) fn expression_text(syntax: &Syntax, state: StateWriter) -> String {
    let text = |part: &Syntax| expression_text(part, state);
    match syntax {
        Syntax::Number(number) => number.to_string(),
        Syntax::Path(path) => path_text(path, state),
        Syntax::Not(part) => format!("!{}", operand_text(part, OPERAND - 1, state)),
        Syntax::Negative(part) => format!("-{}", operand_text(part, OPERAND - 1, state)),
        Syntax::In(path) => state(path),
        Syntax::Length(channel) => format!("len({})", path_text(channel, state)),
        Syntax::If(parts) => format!("if({})", Vec::from_iter(parts.iter().map(text)).join(", ")),
        Syntax::Chain(first, rest) => {
            let (function, binding) = operator_text(rest[0].0);
            if binding == OPERAND {
                let others = String::from_iter(rest.iter().map(|(_, part)| format!(", {}", text(part))));
                return format!("{function}({}{others})", text(first));
            }
            let others = rest.iter().map(|(operator, part)| {
                format!(" {} {}", operator_text(*operator).0, operand_text(part, binding, state))
            });
            operand_text(first, binding, state) + &String::from_iter(others)
        }
        Syntax::Quantified(quantified) => {
            let function = match quantified.join {
                Operator::And => "all",
                Operator::Or => "any",
                _ => "count",
            };
            let [low, high, condition] = [&quantified.low, &quantified.high, &quantified.condition].map(text);
            format!("{function}({} in {low}..{high}: {condition})", name_text(&quantified.name))
        }
    }
}

pub(super) fn update_text(update: &UpdateSyntax, state: StateWriter) -> String {
    match update {
        UpdateSyntax::Assign { target, operator, value } => {
            let mark = operator.map_or("", |operator| operator_text(operator).0);
            format!("{} {mark}= {}", path_text(target, state), expression_text(value, state))
        }
        UpdateSyntax::Send { channel, value } => {
            let value = value.as_ref().map(|value| operand_text(value, OPERAND - 1, state));
            format!("{}!{}", path_text(channel, state), value.unwrap_or_default())
        }
    }
}
