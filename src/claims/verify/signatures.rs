//! Whether a symbol that a file has is also as it is written: its owner, keyword, parameters and return type.

use super::outcome::{Fault, Outcome};
use super::relations::is_same_type;
use crate::claims::ReasonCode;
use crate::claims::codes::SIGNATURE_DIFFERS;
use crate::claims::mention::Symbol;
use crate::code::{CITATION_NOT_FOUND, CodeFile, Lines, Parameter, Placement, extension, parameters};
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
        Outcome::Confirmed(_)
            if !fits_return_type(symbol, file) || !has_types_of_parameters(symbol, file) =>
        {
            Outcome::Unchecked(ReasonCode::ArgumentsDiffer)
        }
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

/// Whether some definition returns a type that has all the names of the given one.
fn fits_return_type(symbol: &Symbol, file: &CodeFile) -> bool {
    let Some(given) = symbol.return_type() else { return true };
    let given = given.trim_start_matches([':', '-', '>']);
    let mut declared =
        file.definitions_of(&symbol.name).filter_map(|it| Some(&file.text[it.declared_type.clone()?]));
    declared.any(|declared| {
        is_same_type(given, declared)
            || names_in(given).all(|name| names_in(declared).any(|real| real == name))
    })
}

/// Whether the parameters and the return type are right, as far as any are given.
pub(super) fn has_parameters_as_given(symbol: &Symbol, file: &CodeFile) -> bool {
    let has_list = symbol.arguments.is_some();
    !has_list || (compare_parameters(symbol, file).is_confirmed() && fits_return_type(symbol, file))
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
    if known().any(|(_, real)| fits(&given, real)) {
        return confirmed;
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

/// Whether the file has the very call or signature.
pub(super) fn is_written_so(symbol: &Symbol, file: &CodeFile) -> bool {
    let Some(list) = &symbol.arguments else { return false };
    let list = list.rfind(')').map_or(&**list, |end| &list[..=end]);
    let call = format!("{}({list}", symbol.name);
    // The first test spares most files the slower comparison, which ignores layout.
    file.has(&call) || matches!(file.place_quote(&call, &[Lines::ALL]), Placement::There)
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
    let help = format!("It is defined at {}.", quoted_path(&format!("{}:{line}", file.path)));
    Fault::new(&SIGNATURE_DIFFERS, message, help).with("path", file.path).with("line", line)
}
