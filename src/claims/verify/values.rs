//! Whether the code sets a constant to the value that is given for it, and at the line that is cited.

use super::outcome::{Checked, Fault, Outcome};
use super::places::{self, PlaceFiles};
use super::project::OpenFile;
use super::search::Reach;
use super::{Verifier, fixes, line_ranges, paths};
use crate::claims::ReasonCode;
use crate::claims::codes::VALUE_WRONG;
use crate::claims::extract::Genre;
use crate::claims::mention::{LineMention, Symbol};
use crate::claims::reading::Relation;
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::{Naming, Subject, ValueClaim};
use crate::code::outline::{DefinitionKind, Visibility};
use crate::code::{Assignment, CodeFile, Literal, extension};
use crate::util::wording::{quoted, quoted_path};

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &ValueClaim) -> Checked<'a> {
    let in_files =
        |files: &[OpenFile<'a>]| Outcome::best(files.iter().flat_map(|file| in_file(verifier, claim, file)));
    if let PlaceFiles::Open { files, .. } = places::open(verifier, &claim.place)?
        && let Some(outcome) = in_files(&files)
    {
        return Ok(Some(outcome));
    }
    // If the cited file does not set it, that is for the claim about the citation to say.
    if claim.place.lines.is_some() {
        return Ok(None);
    }
    let symbol = &claim.constant.value;
    let is_global = symbol.is_constant() || symbol.owning_type().is_some();
    let mut outcome = None;
    let mut is_in_named_file = false;
    for reach in [Reach::Named, Reach::Near, Reach::Wide] {
        // A constant of the document's own files is the one meant, unless one near them has the value.
        if reach == Reach::Wide && (is_in_named_file || !is_global) {
            break;
        }
        let mut files = verifier.search.files_with(&symbol.name, reach)?;
        // Scripts, tests and settings give variables values of their own.
        files.retain(|file| {
            kind_of(file.path) != FileKind::Test
                && !matches!(extension(file.path), "sh" | "bash" | "ps1" | "yml" | "yaml")
        });
        outcome = in_files(&files);
        is_in_named_file |= reach == Reach::Named && outcome.is_some();
        if outcome.as_ref().is_some_and(|outcome| !outcome.has_fault()) {
            break;
        }
    }
    Ok(match outcome {
        // A guide tells its reader what to set.
        Some(outcome) if verifier.extracted.genre != Genre::Internal => Some(outcome.at_most_warning()),
        None if symbol.is_constant() => Some(Outcome::Unchecked(ReasonCode::ValueNotSet)),
        outcome => outcome,
    })
}

/// One outcome for each line that sets it.
fn in_file<'a>(verifier: &Verifier<'a>, claim: &ValueClaim, file: &OpenFile<'a>) -> Vec<Outcome<'a>> {
    let of_assignment =
        |Assignment { line, value: written, .. }| match (Literal::parse(written), &claim.value.value) {
            (Some(real), given) if is_equal(claim, given, &real) => match &claim.place.lines {
                Some(lines) => at_cited_line(verifier, claim, lines, file),
                None => Outcome::Confirmed(Some(file.path)),
            },
            (Some(real), given) if std::mem::discriminant(&real) == std::mem::discriminant(given) => {
                let given = &verifier.document.source[claim.value.span.clone()];
                Outcome::Refuted(
                    wrong_value(&claim.constant.value, given, written, file, line)
                        .with("actual", to_json(real)),
                )
            }
            _ => Outcome::Unchecked(ReasonCode::ValueNotLiteral),
        };
    assignments(&claim.constant.value, file).into_iter().map(of_assignment).collect()
}

fn is_equal(claim: &ValueClaim, given: &Literal, real: &Literal) -> bool {
    match (given, real, claim.unit) {
        (&Literal::Number(given), &Literal::Number(real), Some(unit)) => {
            given == real || unit.can_equal(given, real)
        }
        _ => given == real,
    }
}

/// A right value does not make a wrong line right.
fn at_cited_line<'a>(
    verifier: &Verifier,
    claim: &ValueClaim,
    lines: &LineMention,
    file: &OpenFile<'a>,
) -> Outcome<'a> {
    let symbol = &claim.constant.value;
    let placement = super::citations::placement(&Subject::Symbol(symbol.clone().into()), file, lines);
    let is_only_file =
        matches!(&claim.place.files[..], [only] if paths::resolve(verifier.project, only).len() == 1);
    let is_certain = is_only_file
        && claim.place.naming != Naming::Earlier
        && fixes::is_line_meant(symbol, Relation::DefinedIn, lines, file, &placement);
    let fixes = fixes::line_fix(verifier.document.source, lines, file, &placement, is_certain);
    let fault = line_ranges::out_of_range(file, &lines.ranges).or_else(|| {
        let (code, finding) = file.misplaced(&quoted(&symbol.name), placement, &lines.ranges, "")?;
        Some(Fault::of(code, finding))
    });
    match fault {
        Some(fault) => Outcome::Refuted(Fault { fixes: fixes.into_iter().collect(), ..fault }),
        None => Outcome::Confirmed(Some(file.path)),
    }
}

/// The lines that set a constant.
fn assignments<'f>(symbol: &'f Symbol, file: &'f CodeFile) -> Vec<Assignment<'f>> {
    let mut found = file.assignments(&symbol.name);
    found.retain(|assignment| match (symbol.owning_type(), assignment.definition) {
        (Some(owner), definition) => definition.is_some_and(|it| it.owner.as_deref() == Some(owner)),
        _ if symbol.is_constant() => true,
        // A name in mixed case may be a variable, and counts only where it is declared a constant.
        (None, definition) => definition
            .is_some_and(|it| it.kind == DefinitionKind::Constant && it.visibility != Visibility::Local),
    });
    // Where `=` sets it, `NAME: 'x'` is a key of a map.
    let has_equals_sign = |assignment: &Assignment| file.line(assignment.line).contains('=');
    if found.iter().any(has_equals_sign) {
        found.retain(has_equals_sign);
    }
    found
}

fn wrong_value(symbol: &Symbol, given: &str, real: &str, file: &CodeFile, line: usize) -> Fault {
    let separator = if symbol.is_scoped { "::" } else { "." };
    let name = symbol
        .owning_type()
        .map_or(symbol.name.clone(), |owner| format!("{owner}{separator}{}", symbol.name));
    let message =
        format!("{} is given as {}, but is {}", quoted(&name), quoted(given.trim_matches('`')), quoted(real));
    let help = format!("It is set at {}.", quoted_path(&format!("{}:{line}", file.path)));
    Fault::new(&VALUE_WRONG, message, help).with("path", file.path).with("line", line)
}

fn to_json(literal: Literal) -> serde_json::Value {
    /// Up to here, every whole number has a floating-point number of its own.
    const MAX_EXACT: f64 = 9e15;
    match literal {
        Literal::Number(number) if number.fract() == 0.0 && number.abs() < MAX_EXACT => {
            (number as i64).into()
        }
        Literal::Number(number) => number.into(),
        Literal::Flag(flag) => flag.into(),
        Literal::Text(text) => text.into(),
    }
}
