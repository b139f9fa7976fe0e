//! The length of a file: "`plan.md` is 180 lines", "(~180 lines)", "the 180-line `plan.md`".

use super::Passage;
use super::context::file_at;
use super::quantity::quantity_at;
use super::wording::{Action, Verb, is_wanted, wording_at};
use crate::claims::document::{Form, Sentence, Site};
use crate::claims::mention::{Mention, Number};
use crate::claims::statement::{Assertion, LengthClaim, LengthScope, Quantity, Spanned, Statement, Wording};

const MEASURING: &[&str] = &[
    "is", "has", "contains", "spans", "runs", "weighs", "comes", "totals", "stands", "measures", "grown",
    "clocks", "sits", "(", "[", ":", "-", "—", "–", "|", ",", "with", "at", "it's",
];
const FILLING: &[&str] = &[
    "to", "in", "currently", "now", "already", "only", "just", "exactly", "a", "an", "file", "module",
    "script", "document", "which", "that", "itself", "alone", "skill", "command", "agent", "still", "long",
    "mere", "of", "total", ")", "today", "this", "the", "it",
];
/// Before one of these, the lines are not all of the file.
const PARTIAL: &[&str] = &[
    "added", "changed", "removed", "deleted", "longer", "shorter", "more", "fewer", "less", "modified",
    "new", "each", "per", "above", "below", "later", "earlier", "away", "from", "that", "which", "with",
    "over", "change", "diff", "function", "method", "block", "limit", "max", "header", "comment", "before",
    "after", "net",
];

/// A number of lines, by its positions in the sentence.
struct Measure {
    lines: Quantity,
    start: usize,
    /// The word "lines", or the "180-line" that has the number too.
    unit: usize,
    /// The first token after it.
    end: usize,
}

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| statement_at(passage, at)).collect()
}

fn statement_at(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let measure = measure_at(sentence, at)?;
    let (site, is_whole) = file_after(sentence, &measure)
        .or_else(|| file_before(sentence, &measure))
        .or_else(|| file_elsewhere(passage, &measure))?;
    let (file, is_path) = match &site.token().mention {
        Mention::Path(path) if path.lines.is_some() || path.symbol.is_some() => return None,
        Mention::Path(path) if !path.path.starts_with('/') => (path.path.clone(), true),
        _ => (site.token().text.to_string(), false),
    };
    let is_stated = sentence.has_any_before(measure.start, 3, &["is", "has", "currently"]);
    let scope = if !is_whole || (is_about_a_change(site) && !is_stated) {
        LengthScope::Part
    } else if *site.series().start() < site.at && sentence.has_any(&["total", "combined", "together"]) {
        LengthScope::SeveralFiles
    } else {
        LengthScope::WholeFile
    };
    let is_goal =
        wording_at(site) == Wording::Proposed || (!is_stated && is_wanted(passage.site(measure.start), at));
    // "A 150-line `CLAUDE.md` is slow to read" is about any such file.
    let is_any_such_file = sentence.has_any_before(measure.start, 1, &["a", "an"])
        && matches!(sentence.word_before(measure.start, 2), "" | ":");
    let wording = if is_goal {
        Wording::Proposed
    } else if is_any_such_file && site.at > at {
        Wording::Example
    } else {
        passage.or_guessed(at, Wording::Neutral)
    };
    let mut positions = vec![at, measure.start, measure.unit];
    if std::ptr::eq(site.sentence, sentence) {
        positions.push(site.at);
    }
    let claim = LengthClaim {
        file: Spanned { value: file, span: site.token().span.clone() },
        is_path,
        is_of_code: sentence.word(measure.unit).contains("loc") || sentence.says(measure.end, "of code"),
        lines: measure.lines,
        scope,
    };
    let mut statement = passage.statement(&positions, wording, Assertion::Length(claim));
    // Under "Success criteria", it is the length that the file is to have.
    statement.is_hedged |=
        site.labels().any(|label| label.has_any(&["criteria", "done", "verify", "expected"]));
    Some(statement)
}

/// "Modify `a.ts` (~20 lines)" gives the size of the change.
fn is_about_a_change(site: Site) -> bool {
    let changes = |word: &str| {
        Verb::of(word)
            .is_some_and(|verb| matches!(verb.action, Action::Edit | Action::Remove) || verb.base == "add")
            || matches!(word, "touch" | "touched" | "diff")
    };
    let label = site.sentence.labels.last();
    (0..site.at).any(|at| changes(site.sentence.word(at)))
        || label.is_some_and(|label| label.words.iter().any(|word| changes(word)))
}

/// "180 lines" or "180-line" at a position.
fn measure_at(sentence: &Sentence, at: usize) -> Option<Measure> {
    let word = sentence.word(at);
    let adjective = word.strip_suffix("-line").or(word.strip_suffix("-lines"));
    let (number, unit) = match (adjective, sentence.mention(at)) {
        (Some(number), _) => (Number::parse(number)?, at),
        (None, Mention::Number(number)) => (*number, sentence.skip(at + 1, &["or", "so", "total"])),
        _ => return None,
    };
    let end = sentence.skip(unit + 1, &["long"]);
    // "A one-line fix" measures something else.
    let measures_a_file = match adjective {
        Some(_) => {
            can_be_file(sentence, end)
                || sentence.is_any(end, &["file", "module", "script", "document", "skill", "monolith", ")"])
        }
        None => sentence.is_any(unit, &["lines", "line", "loc", "sloc"]),
    };
    if !measures_a_file || sentence.is_any(end, PARTIAL) {
        return None;
    }
    let (mut lines, start) = quantity_at(sentence, at, number);
    if adjective.is_some() {
        lines.span.end -= word.len() - word.rfind('-')?;
    }
    Some(Measure { lines, start, unit, end })
}

/// A path, or a name that may be a skill's.
fn can_be_file(sentence: &Sentence, at: usize) -> bool {
    sentence.is_named(at)
        || sentence.tokens.get(at).is_some_and(|token| {
            token.form == Form::Word && sentence.is_any(at + 1, &["skill", "command", "agent"])
        })
}

/// "The 180-line `plan.md`", "all 180 lines of `plan.md`", "at 180 lines, `plan.md` is long".
fn file_after<'s>(sentence: &'s Sentence, measure: &Measure) -> Option<(Site<'s>, bool)> {
    let at = sentence.skip(measure.unit + 1, &["long", "file", "module", "script", "of", "in", "the", ","]);
    let is_measured = match (sentence.word_before(measure.start, 2), sentence.word_before(measure.start, 1)) {
        _ if sentence.word(measure.unit).contains('-') => {
            !sentence.has_any_in(measure.unit..at, &["in", "of", ","])
        }
        ("", "at") => sentence.word_before(at, 1) == ",",
        (_, "all") | ("there", "are") => at > measure.unit + 1,
        _ => false,
    };
    if is_measured && can_be_file(sentence, at) { Some((Site { sentence, at }, true)) } else { None }
}

/// Whether what follows "lines" leaves them all of a file: "of code" does, and "of setup" does not.
fn is_of_whole_file(sentence: &Sentence, measure: &Measure) -> bool {
    const CONTENTS: &[&str] =
        &["code", "markdown", "typescript", "javascript", "python", "rust", "go", "prose", "text"];
    sentence.word(measure.end) != "of" || sentence.is_any(measure.end + 1, CONTENTS)
}

/// The file before the words that measure it, and whether all of it is surely what is measured.
fn file_before<'s>(sentence: &'s Sentence, measure: &Measure) -> Option<(Site<'s>, bool)> {
    let at = sentence.skip_back(measure.start, &[MEASURING, FILLING].concat())?;
    if !can_be_file(sentence, at)
        || (at + 1 < measure.start && !sentence.has_any_in(at..measure.start, MEASURING))
    {
        return None;
    }
    // "`open` in `db.ts` is 10 lines" measures the function, and so does a row that has both.
    let is_symbol = |other: usize| other != at && matches!(sentence.mention(other), Mention::Symbol(_));
    let is_in_row = sentence.tokens[at].column.is_some();
    let has_symbol = if is_in_row {
        (0..sentence.len()).any(is_symbol)
    } else {
        (at.saturating_sub(4)..at).any(is_symbol)
    };
    let is_place = matches!(sentence.word_before(at, 1), "in" | "at" | "of" | "from" | "to" | "inside" | "(")
        && !matches!(sentence.word_before(at, 2), "length" | "size");
    let is_aside = sentence.is_any(at + 1, &["(", ","]);
    let is_part = (is_place && (!is_aside || has_symbol)) || (is_in_row && has_symbol);
    // "`a.ts`, 20 lines in `b.ts`" is a list.
    let is_of_next = sentence.word(at + 1) == "," && sentence.is_any(measure.end, &["in", "of"]);
    Some((Site { sentence, at }, is_of_whole_file(sentence, measure) && !is_part && !is_of_next))
}

/// "It is 180 lines" is about the one thing in the sentence before, and a cell "180 lines" about the file of its row.
fn file_elsewhere<'s>(passage: &Passage<'s>, measure: &Measure) -> Option<(Site<'s>, bool)> {
    let sentence = passage.sentence;
    if sentence.skip_back(measure.start, &[MEASURING, FILLING].concat()).is_some() {
        return None;
    }
    let is_in_row = sentence.tokens[measure.start].column.is_some();
    let earlier = if is_in_row { passage.earlier.first()? } else { passage.earlier.last()? };
    let named: Vec<usize> = (0..earlier.len()).filter(|&at| earlier.is_named(at)).collect();
    let [at] = named[..] else { return None };
    let says = |words: &[&str]| sentence.has_any_in(0..measure.start, words);
    let is_whole = if is_in_row {
        // In a row with "Expand `a.md` to 320 lines", the file is not yet of that length.
        file_at(earlier, at).is_some() && !earlier.has_any(&["to"])
    } else if says(&["it", "it's", "file"]) {
        says(&["file"]) || !matches!(earlier.word_before(at, 1), "in" | "of")
    } else {
        return None;
    };
    Some((Site { sentence: earlier, at }, is_whole && is_of_whole_file(sentence, measure)))
}
