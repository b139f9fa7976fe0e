//! The text of an expression, with the range of its values.

// By rising precedence.
const OR: u8 = 0;
const AND: u8 = 1;
pub(super) const EQUALITY: u8 = 2;
const ORDER: u8 = 3;
const SUM: u8 = 4;
pub(super) const PRODUCT: u8 = 5;
pub(super) const UNARY: u8 = 6;
pub(super) const ATOM: u8 = 7;

#[derive(Clone)]
pub(super) struct Term {
    pub text: String,
    pub precedence: u8,
    pub min: i64,
    pub max: i64,
}

impl Term {
    pub(super) fn atom(text: impl Into<String>, (min, max): (i64, i64)) -> Self {
        Self { text: text.into(), precedence: ATOM, min, max }
    }

    pub(super) fn number(number: i64) -> Self {
        Self {
            precedence: if number < 0 { UNARY } else { ATOM },
            ..Self::atom(number.to_string(), (number, number))
        }
    }

    /// Parentheses are only written where they are needed, so that precedence is put to the test.
    pub(super) fn operand(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }

    pub(super) fn binary(&self, operator: &str, right: &Self) -> Self {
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
