//! The value of a constant: "`MAX_RETRIES` is 5", `MAX_RETRIES = 5`.

use std::rc::Rc;

use super::unit::Unit;
use crate::claims::codes::VALUE_WRONG;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence};
use crate::claims::exempt::{MentionSite, intent};
use crate::claims::judge::{Judge, Judged, Outcome, refuted, unless};
use crate::claims::mention::{Mention, Number, Symbol};
use crate::claims::reason::ReasonCode;
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::search::SearchReach;
use crate::code::{CodeFile, Literal, extension};
use crate::util::wording::{quoted, quoted_path};

const EQUATING: &[&str] = &[
    "is", "=", "==", "equals", "set", "defaults", "default", "value", "(", ":", "|", "of", "at", "stays",
    "remains", "to", "as",
];
const AROUND: &[&str] = &[
    "constant", "const", "variable", "currently", "now", "still", "already", "has", "the", "a", "which",
    "whose", ",", "equal", "defined", "declared", "hard-coded", "hardcoded", "fixed", "capped", "exactly",
    "only", "just", ")", "\"", "“", "'",
];
struct Stated {
    symbol: Symbol,
    /// As the document writes it.
    text: String,
    value: Literal,
    unit: Option<Unit>,
    positions: Vec<usize>,
}

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence) {
    for at in 0..sentence.tokens.len() {
        let Some(stated) =
            assigned(sentence, at).or_else(|| said(sentence, at)).filter(|_| !judge.is_taken(sentence, at))
        else {
            continue;
        };
        let site = MentionSite { sentence, at };
        let judged = against_code(judge, sentence, &stated).map(|outcome| {
            Some(unless(outcome?, || {
                (intent::is_wanted(site, stated.positions[stated.positions.len() - 1])
                    && !stated.positions.iter().any(|&at| sentence.before(at, 1) == "from"))
                .then_some(ReasonCode::WantedValue)
                .or_else(|| judge.excuse(site))
            }))
        });
        // A name that is tied to a file as well is left for that claim.
        let is_tied = matches!(judged, Ok(Some(Outcome::Confirmed)))
            && stated.positions.len() > 1
            && sentence.tokens.iter().any(|token| matches!(token.mention, Mention::Path(_)));
        judge.add(ClaimKind::Value, sentence, &stated.positions, judged);
        if is_tied {
            judge.release(sentence, at);
        }
    }
}

/// `MAX_RETRIES = 5`, `const LIMIT: u32 = 5;`, `MAX_RETRIES: 5`.
fn assigned(sentence: &Sentence, at: usize) -> Option<Stated> {
    let token = &sentence.tokens[at];
    let (left, text) = token
        .text
        .split_once('=')
        .or(token.text.rsplit_once(": "))
        .filter(|_| matches!(token.form, Form::Code | Form::Word))?;
    let symbol =
        Symbol::parse(left.split(": ").next()?.trim()).filter(|symbol| symbol.arguments.is_none())?;
    let value = Literal::parse(text)?;
    Some(Stated {
        symbol,
        text: text.trim().trim_end_matches(';').to_owned(),
        value,
        unit: None,
        positions: vec![at],
    })
}

/// "`MAX_RETRIES` in `db.ts` is 5", "`MAX_RETRIES` (5)", "sets `MAX_RETRIES` to 5".
fn said(sentence: &Sentence, at: usize) -> Option<Stated> {
    let Mention::Symbol(symbol) = sentence.mention(at) else { return None };
    let after_noun = sentence.skip(at + 1, &["constant", ",", "defined", "declared"]);
    let has_place = matches!(sentence.word(after_noun), "in" | "(" | "at" | "from" | "|")
        && matches!(sentence.mention(after_noun + 1), Mention::Path(_));
    let start = if has_place { after_noun + 2 } else { at + 1 };
    if let ("from", Mention::Number(Number { low, is_rough: false, .. }), "to") =
        (sentence.word(start), sentence.mention(start + 1), sentence.word(start + 2))
    {
        // "Raise it from 2 to 6" says what it is now, and "raised it from 2 to 6" what it was.
        let is_planned = (1..=3).any(|back| {
            matches!(
                sentence.before(at, back),
                "raise" | "lower" | "increase" | "decrease" | "reduce" | "bump" | "change"
            )
        });
        let text = sentence.tokens[start + 1].text.to_string();
        return is_planned.then(|| Stated {
            symbol: (**symbol).clone(),
            text,
            value: Literal::Number(*low),
            unit: None,
            positions: vec![at, start + 1],
        });
    }
    let end = (start..)
        .find(|&at| !EQUATING.contains(&sentence.word(at)) && !AROUND.contains(&sentence.word(at)))?;
    let gap = || (start..end).map(|at| sentence.word(at));
    let token = sentence
        .tokens
        .get(end)
        .filter(|_| symbol.arguments.is_none() && gap().any(|word| EQUATING.contains(&word)))?;
    let is_alone = |word| gap().all(|other| other == word || AROUND.contains(&other));
    let is_set = (1..=3).any(|back| {
        matches!(sentence.before(at, back), "sets" | "defines" | "fixes" | "pins" | "hard-codes" | "declares")
    });
    let is_in_column = token.column.as_ref().is_some_and(|column| {
        column.has(&["value", "default", "current"]) && !column.has(&["new", "proposed", "old"])
    });
    if ((is_alone("to") || is_alone("as") || is_alone("at")) && !is_set)
        || (gap().any(|word| word == "|") && !is_in_column)
    {
        return None;
    }
    let number = token.text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%');
    let unit = token.word.get(number.len()..).and_then(Unit::named);
    let value = match token.mention {
        Mention::Number(number) if number.is_rough || number.low != number.high || token.word == "one" => {
            return None;
        }
        Mention::Number(number) => Literal::Number(number.low),
        _ if matches!(sentence.before(end, 1), "\"" | "“" | "'")
            && matches!(sentence.word(end + 1), "\"" | "”" | "'") =>
        {
            Literal::Text(token.text.to_string())
        }
        _ if token.form == Form::Code => {
            Literal::parse(&token.text).unwrap_or_else(|| Literal::Text(token.text.to_string()))
        }
        _ => Literal::parse(if unit.is_some() { number } else { &token.text })?,
    };
    let goes_on = matches!(
        sentence.word(end + 1),
        "or" | "of"
            | "to"
            | "times"
            | "x"
            | "×"
            | "*"
            | "+"
            | "more"
            | "less"
            | "when"
            | "if"
            | "unless"
            | "→"
            | "->"
            | "lines"
            | "uses"
            | "places"
            | "for"
            | "on"
    );
    let is_count = matches!(sentence.before(end, 1), "(" | ":")
        && sentence.word(end + 1).ends_with('s')
        && Unit::named(sentence.word(end + 1)).is_none();
    let unit = unit.or_else(|| Unit::named(sentence.word(end + 1)));
    (!goes_on && !is_count).then(|| Stated {
        symbol: (**symbol).clone(),
        text: token.text.to_string(),
        value,
        unit,
        positions: vec![at, end],
    })
}

fn against_code(judge: &Judge, sentence: &Sentence, stated: &Stated) -> Judged {
    let Symbol { name, owners, is_declared, .. } = &stated.symbol;
    let is_constant =
        name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_member = owners.last().is_some_and(|owner| owner.starts_with(char::is_uppercase));
    if !is_constant
        && !is_member
        && !is_declared
        && !stated.symbol.looks_like_code()
        && !name.get(1..).is_some_and(|rest| rest.contains(char::is_uppercase))
    {
        return Ok(None);
    }
    let places = sentence.tokens.iter().filter_map(|token| {
        if let Mention::Path(path) = &token.mention { Some(judge.facts.resolve(&path.path)) } else { None }
    });
    let of_files = |files: Vec<Rc<CodeFile>>| {
        Outcome::best(files.iter().flat_map(|file| in_file(file, stated, is_constant || is_member)))
    };
    if let Some(outcome) = judge.facts.open_all(&places.flatten().collect::<Vec<_>>())?.and_then(of_files) {
        return Ok(Some(outcome));
    }
    let (mut outcome, mut is_own) = (None, false);
    for reach in [SearchReach::Named, SearchReach::Near, SearchReach::Wide]
        .into_iter()
        .take(if is_constant || is_member { 3 } else { 2 })
    {
        let mut files = judge.search.having(name, reach)?;
        // Scripts and tests set variables to values of their own.
        files.retain(|file| {
            kind_of(file.path) != FileKind::Test && !matches!(extension(file.path), "sh" | "bash" | "ps1")
        });
        outcome = of_files(files);
        // A constant of the document's own files is the one meant, unless one near them has the value.
        is_own |= reach == SearchReach::Named && outcome.is_some();
        if matches!(outcome, Some(Outcome::Confirmed | Outcome::Unchecked(_)))
            || (is_own && reach == SearchReach::Near)
        {
            break;
        }
    }
    Ok(outcome.or(is_constant.then_some(Outcome::Unchecked(ReasonCode::ValueNotSet))))
}

/// One outcome for each line that sets it. A name in mixed case counts only where it is declared `const`.
fn in_file(file: &CodeFile, stated: &Stated, is_constant: bool) -> Vec<Outcome> {
    let name = &stated.symbol.name;
    let owner = stated.symbol.owners.last().filter(|owner| owner.starts_with(char::is_uppercase));
    let blocks: Option<Vec<_>> =
        owner.map(|owner| file.definitions(owner).into_iter().map(|line| file.extent(line)).collect());
    let is_own = |line: &usize| {
        blocks
            .as_ref()
            .is_none_or(|blocks| blocks.iter().any(|block| (block.first..=block.last).contains(line)))
    };
    let is_declared = |line: &usize| {
        is_constant
            || ["const ", "export const "].iter().any(|start| file.line(*line).starts_with(start))
            || (name.starts_with(char::is_uppercase)
                && (file.path.ends_with(".go") || file.line(*line).contains(" const ")))
    };
    let outcome = |(line, text): (usize, &str)| match (Literal::parse(text), &stated.value) {
        (Some(real), given) if real == *given => Outcome::Confirmed,
        (Some(Literal::Number(real)), &Literal::Number(given))
            if stated.unit.is_some_and(|unit| unit.may_be(given, real)) =>
        {
            Outcome::Confirmed
        }
        (Some(real), given) if std::mem::discriminant(&real) == std::mem::discriminant(given) => {
            let message = format!(
                "{} is given as {}, but is {}",
                quoted(&owner.map_or(name.clone(), |owner| format!(
                    "{owner}{}{name}",
                    if stated.symbol.is_scoped { "::" } else { "." }
                ))),
                quoted(&stated.text),
                quoted(text)
            );
            let help = format!("It is set at {}.", quoted_path(&format!("{}:{line}", file.path)));
            let actual: serde_json::Value = match real {
                Literal::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => {
                    (number as i64).into()
                }
                Literal::Number(number) => number.into(),
                Literal::Flag(flag) => flag.into(),
                Literal::Text(text) => text.into(),
            };
            refuted(&VALUE_WRONG, message, help)
                .with("path", file.path)
                .with("line", line)
                .with("actual", actual)
        }
        _ => Outcome::Unchecked(ReasonCode::ValueNotLiteral),
    };
    let mut found: Vec<_> =
        file.assignments(name).filter(|(line, _)| is_own(line) && is_declared(line)).take(50).collect();
    // Where `=` sets it, `NAME: 'x'` is a key of a map.
    let has_sign = |(line, _): &(usize, &str)| file.line(*line).contains('=');
    if found.iter().any(has_sign) {
        found.retain(has_sign);
    }
    found.into_iter().map(outcome).collect()
}
