//! The value of a constant: "`MAX_RETRIES` is 5", `MAX_RETRIES = 5`.

use super::Passage;
use super::attribution::{place_at, tie_of};
use super::wording::is_wanted;
use crate::claims::document::{Form, Sentence};
use crate::claims::mention::{Mention, Symbol};
use crate::claims::statement::{Assertion, Attribution, Spanned, Statement, ValueClaim, Wording};
use crate::claims::unit::Unit;
use crate::code::Literal;

const EQUATING: &[&str] = &[
    "is", "=", "==", "equals", "set", "defaults", "default", "value", "(", ":", "|", "of", "stays", "remains",
];
/// These equate only after a verb such as "sets": "sets `LIMIT` to 5".
const LEADING_TO: &[&str] = &["to", "as", "at"];
const FILLING: &[&str] = &[
    "constant", "const", "variable", "currently", "now", "still", "already", "has", "the", "a", "which",
    "whose", ",", "equal", "defined", "declared", "hard-coded", "hardcoded", "fixed", "capped", "exactly",
    "only", "just", ")", "\"", "“", "'",
];
/// Before one of these, a number is not the whole value: "is 5 or more", "is 1 of the settings".
const CONTINUING: &[&str] = &[
    "or", "of", "to", "times", "x", "×", "*", "+", "more", "less", "when", "if", "unless", "→", "->",
    "lines", "uses", "places", "for", "on", "/",
];

/// A constant and its value, as a sentence has them.
struct Equation {
    symbol: Symbol,
    value: Spanned<Literal>,
    unit: Option<Unit>,
    /// The position of the value's token.
    value_at: usize,
}

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| statement_at(passage, at)).collect()
}

fn statement_at(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let Equation { symbol, value, unit, value_at } =
        in_one_token(passage, at).or_else(|| in_words(sentence, at))?;
    if !symbol.is_constant()
        && !symbol.is_distinctive()
        && symbol.keyword.is_none()
        && symbol.owning_type().is_none()
    {
        return None;
    }
    // "Raise it from 2 to 6" is a plan, but 2 is what it is now.
    let is_present_value = sentence.word_before(value_at, 1) == "from";
    let wording = if is_present_value {
        Wording::Presupposed
    } else if is_wanted(passage.site(at), value_at) {
        Wording::Proposed
    } else {
        passage.wording(at)
    };
    let cited = tie_of(passage.site(at))
        .filter(|tie| tie.attribution > Attribution::Topic && sentence.has_lines(tie.place));
    let mut positions = vec![at, value_at];
    let place = match cited {
        Some(tie) => {
            positions.push(tie.place);
            place_at(passage, tie.place)
        }
        None => passage.context.place_at(passage.site(at), None),
    };
    let is_in_brackets = value_at != at && sentence.word_before(value_at, 1) == "(" && unit.is_none();
    let constant = Spanned { value: symbol, span: passage.span(at) };
    let claim = ValueClaim { constant, value, unit, is_in_brackets, place };
    let mut statement = passage.statement(&positions, wording, Assertion::Value(claim));
    // "`LIMIT` in `db.ts` is 5" also says that the file has it, which is a claim of its own.
    if cited.is_none() && value_at != at && tie_of(passage.site(at)).is_some() {
        statement.mentions.remove(0);
    }
    Some(statement)
}

/// `MAX_RETRIES = 5`, `const LIMIT: u32 = 5;`, `MAX_RETRIES: 5`.
fn in_one_token(passage: &Passage, at: usize) -> Option<Equation> {
    let token = &passage.sentence.tokens[at];
    if !matches!(token.form, Form::Code | Form::Word) {
        return None;
    }
    let (left, right) = token.text.split_once('=').or_else(|| token.text.rsplit_once(": "))?;
    let symbol =
        Symbol::parse(left.split(": ").next()?.trim()).filter(|symbol| symbol.arguments.is_none())?;
    let written = right.trim().trim_end_matches(';');
    let start = token.span.start + passage.document.source[token.span.clone()].rfind(written)?;
    let value = Spanned { value: Literal::parse(written)?, span: start..start + written.len() };
    Some(Equation { symbol, value, unit: None, value_at: at })
}

/// "`MAX_RETRIES` in `db.ts` is 5", "`MAX_RETRIES` (5)", "sets `MAX_RETRIES` to 5".
fn in_words(sentence: &Sentence, at: usize) -> Option<Equation> {
    let Mention::Symbol(symbol) = sentence.mention(at) else { return None };
    let preposition = sentence.skip(at + 1, &["constant", ",", "defined", "declared"]);
    let has_place = sentence.is_any(preposition, &["in", "(", "at", "on", "from", "|"])
        && (sentence.path(preposition + 1).is_some() || sentence.has_lines(preposition + 1));
    let start = if has_place { preposition + 2 } else { at + 1 };
    let value_at =
        position_of_old_value(sentence, at, start).or_else(|| position_of_value(sentence, at, start))?;
    let (literal, unit) = literal_at(sentence, value_at).filter(|_| symbol.arguments.is_none())?;
    let value = Spanned { value: literal, span: sentence.tokens[value_at].span.clone() };
    Some(Equation { symbol: (**symbol).clone(), value, unit, value_at })
}

/// "Raise it from 2 to 6" says what it is now. "Raised it from 2 to 6" does not.
fn position_of_old_value(sentence: &Sentence, symbol: usize, start: usize) -> Option<usize> {
    const ADJUSTING: &[&str] = &["raise", "lower", "increase", "decrease", "reduce", "bump", "change"];
    let is_planned = sentence.word(start) == "from"
        && sentence.word(start + 1).starts_with(char::is_numeric)
        && sentence.word(start + 2) == "to"
        && sentence.has_any_before(symbol, 3, ADJUSTING);
    if is_planned { Some(start + 1) } else { None }
}

fn position_of_value(sentence: &Sentence, symbol: usize, start: usize) -> Option<usize> {
    let at = sentence.skip(start, &[EQUATING, LEADING_TO, FILLING].concat());
    let token = sentence.tokens.get(at)?;
    let is_set =
        sentence.has_any_before(symbol, 3, &["sets", "defines", "fixes", "pins", "hard-codes", "declares"]);
    let equates =
        sentence.has_any_in(start..at, EQUATING) || (is_set && sentence.has_any_in(start..at, LEADING_TO));
    let is_in_value_column = token.column.as_ref().is_some_and(|column| {
        column.has_any(&["value", "default", "current"]) && !column.has_any(&["new", "proposed", "old"])
    });
    let is_in_other_column = sentence.has_any_in(start..at, &["|"]) && !is_in_value_column;
    // "`LIMIT` (2 callers)".
    let next = sentence.word(at + 1);
    let is_count = matches!(sentence.word_before(at, 1), "(" | ":")
        && next.ends_with('s')
        && Unit::named(next).is_none();
    // `("fast"/"low")` gives two names for it.
    let is_choice = token.text.contains('"') || sentence.word(at + 2) == "/";
    if !equates || is_in_other_column || is_count || is_choice || CONTINUING.contains(&next) {
        None
    } else {
        Some(at)
    }
}

fn literal_at(sentence: &Sentence, at: usize) -> Option<(Literal, Option<Unit>)> {
    let token = sentence.tokens.get(at)?;
    let next_unit = Unit::named(sentence.word(at + 1));
    let is_quoted =
        matches!(sentence.word_before(at, 1), "\"" | "“" | "'") && sentence.is_any(at + 1, &["\"", "”", "'"]);
    match token.mention {
        // "`LIMIT` is one of them" gives no value.
        Mention::Number(number) if number.is_exact() && token.word != "one" => {
            Some((Literal::Number(number.low), next_unit))
        }
        Mention::Number(_) | Mention::Lines(_) => None,
        _ if is_quoted => Some((Literal::Text(token.text.to_string()), None)),
        _ if token.form == Form::Code => Some((
            Literal::parse(&token.text).unwrap_or_else(|| Literal::Text(token.text.to_string())),
            next_unit,
        )),
        _ => {
            // The unit may be part of the word, as in "5s".
            let number = token.word.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%');
            match Unit::named(&token.word[number.len()..]) {
                Some(unit) => Some((Literal::parse(number)?, Some(unit))),
                None => Some((Literal::parse(&token.text)?, next_unit)),
            }
        }
    }
}
