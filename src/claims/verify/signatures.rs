//! Whether a symbol that a file has is also as it is written: its owner, keyword, parameters and return type.

use super::outcome::{Fault, Outcome};
use super::relations::{is_other_built_in, is_same_type};
use crate::claims::ReasonCode;
use crate::claims::codes::SIGNATURE_DIFFERS;
use crate::claims::mention::Symbol;
use crate::code::{
    CITATION_NOT_FOUND, CodeFile, Lines, Literal, Parameter, Placement, extension, parameters,
};
use crate::report::Code;
use crate::util::identifier::{letters_and_digits, names_in};
use crate::util::wording::{quoted, quoted_path};

pub(super) fn verify<'a>(symbol: &Symbol, file: &CodeFile<'a>) -> Outcome<'a> {
    if !has_owner(symbol, file) {
        return Outcome::Unchecked(ReasonCode::TypeNotInFile);
    }
    if !fits_keyword(symbol, file) {
        return Outcome::Unchecked(ReasonCode::RelationNotSeen);
    }
    match compare_parameters(symbol, file) {
        Outcome::Confirmed(_) if !has_types_of_parameters(symbol, file) => {
            Outcome::Unchecked(ReasonCode::ArgumentsDiffer)
        }
        Outcome::Confirmed(_) => compare_return_type(symbol, file),
        outcome => outcome,
    }
}

/// An owner in lower case is a variable or a module, so it may also be what the file is called.
fn has_owner(symbol: &Symbol, file: &CodeFile) -> bool {
    let Some(owner) = symbol.owners.last() else { return true };
    let names_file = || {
        owner.starts_with(char::is_lowercase)
            && letters_and_digits(file.path).contains(&letters_and_digits(owner))
    };
    matches!(&**owner, "Self" | "self" | "this") || file.has(owner) || names_file()
}

fn fits_keyword(symbol: &Symbol, file: &CodeFile) -> bool {
    let Some(keyword) = symbol.keyword else { return true };
    file.uses_in_code(&symbol.name).any(|(_, before, _)| names_in(before).any(|word| word == keyword))
}

/// A name with a capital among the parameters is a type or a constant, which the file must at least have.
fn has_types_of_parameters(symbol: &Symbol, file: &CodeFile) -> bool {
    let names = names_in(symbol.arguments.as_deref().unwrap_or_default());
    names.filter(|name| name.starts_with(char::is_uppercase)).all(|name| file.has(name))
}

/// Confirmed if none is given.
fn compare_return_type<'a>(symbol: &Symbol, file: &CodeFile<'a>) -> Outcome<'a> {
    let Some(given) = symbol.return_type() else { return Outcome::Confirmed(Some(file.path)) };
    let given = given.trim_start_matches([':', '-', '>', ' ']);
    let outcomes = file.definitions_of(&symbol.name).map(|definition| match &definition.declared_type {
        Some(span) if has_names_of(given, &file.text[span.clone()]) => Outcome::Confirmed(Some(file.path)),
        Some(span) if is_other_built_in(given, &file.text[span.clone()]) => {
            let line = file.line_at(definition.name_start);
            Outcome::Warning(other_type(&symbol.name, given, &file.text[span.clone()], file, line))
        }
        _ => Outcome::Unchecked(ReasonCode::ArgumentsDiffer),
    });
    Outcome::best(outcomes).unwrap_or(Outcome::Unchecked(ReasonCode::ArgumentsDiffer))
}

/// Whether the parameters and the return type are right, as far as any are given.
pub(super) fn has_parameters_as_given(symbol: &Symbol, file: &CodeFile) -> bool {
    let has_list = symbol.arguments.is_some();
    !has_list
        || (compare_parameters(symbol, file).is_confirmed()
            && compare_return_type(symbol, file).is_confirmed())
}

/// Swift names a function by the labels of its arguments: `open(path:mode:)`.
fn has_labels(symbol: &Symbol, list: &str, file: &CodeFile) -> bool {
    let Some(labels) = list.strip_suffix(":)") else { return false };
    file.definitions_of(&symbol.name).filter_map(|it| it.parameters.as_ref()).any(|parameters| {
        labels.split(':').eq(parameters.iter().map(|it| it.label.as_deref().unwrap_or(&it.name)))
    })
}

fn compare_parameters<'a>(symbol: &Symbol, file: &CodeFile<'a>) -> Outcome<'a> {
    let confirmed = Outcome::Confirmed(Some(file.path));
    if symbol.has_type_arguments && symbol.arguments.is_none() {
        return Outcome::Unchecked(ReasonCode::ArgumentsDiffer);
    }
    // `open()` and `open(...)` say only that it is a function.
    let list = symbol.arguments.as_deref().unwrap_or(")");
    if !symbol.has_parameters() || has_labels(symbol, list, file) || is_written_so(symbol, file) {
        return confirmed;
    }
    // Swift writes a call and a signature alike, and neither needs the names of the parameters.
    if extension(file.path) == "swift" && list.contains(':') && symbol.keyword.is_none() {
        return Outcome::Unchecked(ReasonCode::ArgumentsDiffer);
    }
    let Some(given) = parameters(list, file.path).filter(|_| !list.contains(['"', '\''])) else {
        let call = format!("{}({list}", symbol.name);
        let message =
            format!("{} has {}, but not {}", quoted_path(file.path), quoted(&symbol.name), quoted(&call));
        return Outcome::Warning(
            Fault::new(&CITATION_NOT_FOUND, message, "Copy it from the file.").with("path", file.path),
        );
    };
    let signatures = file.signatures(&symbol.name);
    let known = || signatures.iter().filter_map(|(line, real)| Some((*line, real.as_ref()?)));
    let fitting = known().filter(|(_, real)| fits(&given, real));
    if let Some(outcome) =
        Outcome::best(fitting.map(|(line, real)| compare_declarations(&given, real, file, line)))
    {
        return outcome;
    }
    // It may be a call with values, or give only the types.
    let is_value = |given: &Parameter| {
        given.name.starts_with(char::is_uppercase)
            || matches!(&*given.name, "true" | "false" | "null" | "nil")
    };
    let are_all_known = known().count() == signatures.len();
    match known().next() {
        Some((line, real)) if are_all_known && !given.iter().any(is_value) && !list.contains("...") => {
            Outcome::Warning(differs(symbol, &given, real, file, line))
        }
        _ => Outcome::Unchecked(ReasonCode::ArgumentsDiffer),
    }
}

/// The types and the defaults of parameters whose names are right.
fn compare_declarations<'a>(
    given: &[Parameter],
    real: &[Parameter],
    file: &CodeFile<'a>,
    line: usize,
) -> Outcome<'a> {
    let mut outcome = Outcome::Confirmed(Some(file.path));
    for given in given {
        let Some(real) = real.iter().find(|real| real.name == given.name) else { continue };
        if let (Some(one), Some(other)) = (&given.declared_type, &real.declared_type) {
            if is_other_built_in(one, other) {
                return Outcome::Warning(other_type(&given.name, one, other, file, line));
            }
            if !has_names_of(one, other) {
                outcome = Outcome::Unchecked(ReasonCode::TypeNotComparable);
            }
        }
        // Another value is no fault, since `open(mode='w')` may be a call.
        let literal = |parameter: &Parameter| Literal::parse(parameter.default.as_ref()?);
        if literal(given).is_some() && literal(given) != literal(real) {
            outcome = Outcome::Unchecked(ReasonCode::ArgumentsDiffer);
        }
    }
    outcome
}

fn has_names_of(given: &str, declared: &str) -> bool {
    is_same_type(given, declared) || names_in(given).all(|name| names_in(declared).any(|real| real == name))
}

fn other_type(name: &str, given: &str, declared: &str, file: &CodeFile, line: usize) -> Fault {
    let message =
        format!("{} is given the type {}, but has {}", quoted(name), quoted(given), quoted(declared));
    defined_at(&SIGNATURE_DIFFERS, message, file, line).with("actual", declared)
}

/// Whether the file has the very call or signature.
pub(super) fn is_written_so(symbol: &Symbol, file: &CodeFile) -> bool {
    let Some(list) = &symbol.arguments else { return false };
    let list = list.rfind(')').map_or(&**list, |end| &list[..=end]);
    let call = format!("{}({list}", symbol.name);
    // The first test spares most files the slower comparison, which ignores layout.
    file.has(&call) || matches!(file.place_quote(&call, &[Lines::ALL]), Placement::There)
}

/// Whether the first of the given parameters is the first of some function of that name.
pub(super) fn starts_alike(symbol: &Symbol, file: &CodeFile) -> bool {
    let first = symbol.arguments.as_deref().and_then(|list| names_in(list).next());
    file.signatures(&symbol.name)
        .iter()
        .any(|(_, real)| real.iter().flatten().next().map(|it| &*it.name) == first)
}

/// Optional parameters may be left out.
fn fits(given: &[Parameter], real: &[Parameter]) -> bool {
    let mut rest = given.iter().peekable();
    for parameter in real {
        let is_given = rest
            .next_if(|given| given.name.trim_start_matches('_') == parameter.name.trim_start_matches('_'))
            .is_some();
        if !is_given && !parameter.is_optional {
            return false;
        }
    }
    rest.next().is_none()
}

fn differs(symbol: &Symbol, given: &[Parameter], real: &[Parameter], file: &CodeFile, line: usize) -> Fault {
    let names = |all: &[Parameter]| {
        quoted(&format!("({})", all.iter().map(|parameter| &*parameter.name).collect::<Vec<_>>().join(", ")))
    };
    let message =
        format!("{} is given with {}, but takes {}", quoted(&symbol.name), names(given), names(real));
    defined_at(&SIGNATURE_DIFFERS, message, file, line)
}

/// A fault of a definition, whose place is its help and its evidence.
pub(super) fn defined_at(code: &'static Code, message: String, file: &CodeFile, line: usize) -> Fault {
    let help = format!("It is defined at {}.", quoted_path(&format!("{}:{line}", file.path)));
    Fault::new(code, message, help).with("path", file.path).with("line", line)
}
