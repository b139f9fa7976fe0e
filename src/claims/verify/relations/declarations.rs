//! Whether a function has a parameter, and whether a type or a default is the declared one.

use super::family::family_of;
use super::{fault_at, type_names};
use crate::claims::ReasonCode;
use crate::claims::codes::{DECLARATION_DIFFERS, SIGNATURE_DIFFERS};
use crate::claims::mention::Symbol;
use crate::claims::statement::{Place, RelationClaim};
use crate::claims::unit::Unit;
use crate::claims::verify::Verifier;
use crate::claims::verify::definitions::{Defined, is_test, meanings, occurrences};
use crate::claims::verify::outcome::{Checked, Outcome, Unread};
use crate::code::Literal;
use crate::code::outline::{DeclaredParameter, Definition, DefinitionKind, Span};
use crate::util::identifier::{names_in, whole_names};
use crate::util::wording::quoted;

/// A field, a variable, a function or a parameter.
struct Declaration<'a> {
    /// For a parameter, its function.
    defined: Defined<'a>,
    declared_type: Option<Span>,
    default: Option<Span>,
}

struct Declarations<'a> {
    all: Vec<Declaration<'a>>,
    /// The words tell whose they are. Otherwise they are all of that name in the project.
    has_known_owner: bool,
}

fn parameter_of<'d>(definition: &'d Definition, name: &str) -> Option<&'d DeclaredParameter> {
    let mut parameters = definition.parameters.iter().flatten();
    parameters.find(|it| it.name.trim_start_matches('$') == name || it.label.as_deref() == Some(name))
}

impl<'a> Declaration<'a> {
    fn of(defined: Defined<'a>) -> Self {
        let definition = defined.definition();
        let default =
            if definition.kind == DefinitionKind::Function { None } else { definition.value.clone() };
        Self { declared_type: definition.declared_type.clone(), default, defined }
    }

    fn of_parameter(function: &Defined<'a>, name: &str) -> Option<Self> {
        let parameter = parameter_of(function.definition(), name)?;
        Some(Self {
            declared_type: parameter.declared_type.clone(),
            default: parameter.default.clone(),
            defined: function.clone(),
        })
    }
}

/// A type stands for its constructors.
fn functions_of<'a>(defined: &Defined<'a>) -> Vec<Defined<'a>> {
    let name = &defined.definition().name;
    let is_constructor = |it: &Definition| {
        it.owner.as_ref() == Some(name)
            && (it.name == *name
                || matches!(
                    &*it.name,
                    "__init__" | "__construct" | "constructor" | "initialize" | "init" | "new"
                ))
    };
    let mut functions = Defined::all_in(&defined.file, is_constructor);
    functions.push(defined.clone());
    functions.retain(|it| it.definition().parameters.is_some());
    functions
}

fn declarations<'a>(
    verifier: &Verifier<'a>,
    claim: &RelationClaim,
    symbol: &Symbol,
) -> Result<Declarations<'a>, Unread> {
    let name = &*symbol.name;
    let occurrences = occurrences(verifier, name)?;
    let is_member = symbol.owners.is_empty() && symbol.arguments.is_none();
    let possible_owners =
        if is_member && !occurrences.files.is_empty() { &claim.possible_owners[..] } else { &[] };
    for owner in possible_owners {
        let mut all = Vec::new();
        for defined in meanings(verifier, owner, Some(&claim.place))?.all {
            let fields = Defined::all_in(&defined.file, |it| {
                it.name == name && it.owner.as_ref() == Some(&owner.name)
            });
            all.extend(
                functions_of(&defined)
                    .iter()
                    .filter_map(|function| Declaration::of_parameter(function, name)),
            );
            all.extend(fields.into_iter().map(Declaration::of));
        }
        if !all.is_empty() {
            return Ok(Declarations { all, has_known_owner: true });
        }
    }
    let meanings = meanings(verifier, symbol, Some(&claim.place))?;
    let mut all: Vec<Declaration> = meanings.all.into_iter().map(Declaration::of).collect();
    if is_member {
        for file in occurrences.files.iter().filter(|file| !is_test(file.path)) {
            let functions = Defined::all_in(file, |it| parameter_of(it, name).is_some());
            all.extend(functions.iter().filter_map(|function| Declaration::of_parameter(function, name)));
        }
    }
    // In a long document, a name with no owner may as well be a key of some data, or a library's.
    let is_only_one = all.len() == 1 && (verifier.is_short_text() || symbol.is_constant());
    Ok(Declarations { all, has_known_owner: meanings.is_certain && (!is_member || is_only_one) })
}

impl<'a> Declarations<'a> {
    /// `outcomes` has one for each declaration that says anything on the matter.
    fn outcome(&self, outcomes: Vec<Outcome<'a>>) -> Option<Outcome<'a>> {
        if self.has_known_owner || outcomes.iter().all(Outcome::is_confirmed) {
            return Outcome::best(outcomes);
        }
        Some(Outcome::Unchecked(ReasonCode::SeveralMeanings))
    }
}

pub(super) fn declared_type<'a>(
    verifier: &Verifier<'a>,
    claim: &RelationClaim,
    symbol: &Symbol,
    given: &str,
) -> Checked<'a> {
    let declarations = declarations(verifier, claim, symbol)?;
    let mut outcomes = Vec::new();
    for Declaration { defined, declared_type, .. } in &declarations.all {
        let Some(declared) = declared_type.as_ref().map(|span| defined.text(span)) else { continue };
        outcomes.push(if type_names::is_same_type(given, declared) {
            Outcome::Confirmed(Some(defined.file.path))
        } else if declarations.has_known_owner && are_unrelated(verifier, given, declared)? {
            let message = format!(
                "{} is given the type {}, but has {}",
                quoted(&symbol.name),
                quoted(given),
                quoted(declared)
            );
            Outcome::Warning(fault_at(&DECLARATION_DIFFERS, message, defined).with("actual", declared))
        } else {
            Outcome::Unchecked(ReasonCode::TypeNotComparable)
        });
    }
    Ok(declarations.outcome(outcomes))
}

/// Whether two types are surely different, and neither is a kind of the other.
fn are_unrelated(verifier: &Verifier, given: &str, declared: &str) -> Result<bool, Unread> {
    let (Some(given_name), Some(declared_name)) =
        (type_names::only_name(given), type_names::only_name(declared))
    else {
        return Ok(false);
    };
    if given_name == declared_name || type_names::may_stand_for(&given_name, &declared_name) {
        return Ok(false);
    }
    for (written, name, other) in
        [(given, &given_name, &declared_name), (declared, &declared_name, &given_name)]
    {
        if type_names::is_built_in(name) {
            continue;
        }
        let Some(spelt) = names_in(written).find(|it| it.eq_ignore_ascii_case(name)) else {
            return Ok(false);
        };
        let types = meanings(verifier, &Symbol::named(spelt), None)?.all;
        // An alias, an interface and a library's type may each stand for the other type.
        let is_concrete = |it: &Defined| {
            matches!(
                it.definition().kind,
                DefinitionKind::Class | DefinitionKind::Struct | DefinitionKind::Enum
            ) || (it.definition().kind == DefinitionKind::Interface && type_names::is_built_in(other))
        };
        let is_subtype = family_of(verifier, &types)?.names.iter().any(|it| it.eq_ignore_ascii_case(other));
        if types.is_empty() || !types.iter().all(is_concrete) || is_subtype {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn default<'a>(
    verifier: &Verifier<'a>,
    claim: &RelationClaim,
    symbol: &Symbol,
    given: &str,
) -> Checked<'a> {
    let declarations = declarations(verifier, claim, symbol)?;
    let mut outcomes = Vec::new();
    for Declaration { defined, default, .. } in &declarations.all {
        let Some(real) = default.as_ref().map(|span| default_in(defined.text(span), &symbol.name)) else {
            continue;
        };
        // `self.mode = mode` only passes a parameter on.
        if real == symbol.name {
            continue;
        }
        let (number, unit) = match given.split_once(' ') {
            Some((number, unit)) if Unit::named(unit).is_some() => (number, Unit::named(unit)),
            _ => (given, None),
        };
        outcomes.push(match (Literal::parse(number), Literal::parse(real)) {
            (Some(Literal::Number(one)), Some(Literal::Number(other)))
                if unit.is_some_and(|unit| one == other || unit.can_equal(one, other)) =>
            {
                Outcome::Confirmed(Some(defined.file.path))
            }
            _ if is_same_value(given, real) => Outcome::Confirmed(Some(defined.file.path)),
            (Some(one), Some(other)) if std::mem::discriminant(&one) == std::mem::discriminant(&other) => {
                let message = format!(
                    "{} is given the default {}, but has {}",
                    quoted(&symbol.name),
                    quoted(given),
                    quoted(real)
                );
                Outcome::Warning(fault_at(&DECLARATION_DIFFERS, message, defined).with("actual", real))
            }
            _ => Outcome::Unchecked(ReasonCode::ValueNotLiteral),
        });
    }
    Ok(declarations.outcome(outcomes))
}

/// The `5` of `Field(default=5)`, `given ?? 5` or `getenv("SIZE", 5)`. Any other expression stays as it is.
fn default_in<'e>(expression: &'e str, name: &str) -> &'e str {
    if let Some((_, rest)) = expression.split_once("default=") {
        return rest.split([',', ')']).next().unwrap_or(rest).trim();
    }
    let reads_environment =
        ["getenv(", "environ.get(", &format!("(\"{name}\", ")].iter().any(|call| expression.contains(call));
    let fallback = [" ?? ", " || ", " or "].iter().find_map(|operator| expression.rsplit_once(operator));
    match (fallback, expression.rsplit_once(", ")) {
        (Some((_, fallback)), _) => fallback.trim(),
        (None, Some((_, last))) if reads_environment => last.trim_end_matches(')'),
        _ => expression.trim(),
    }
}

fn is_same_value(given: &str, real: &str) -> bool {
    let plain = |text: &str| text.trim_matches(['"', '\'']).replace(' ', "");
    let literal = |text: &str| Literal::parse(&plain(text));
    // Prose gives `Mode.Fast` as `Fast`.
    let is_last_part = Literal::parse(real).is_none() && real.rsplit(['.', ':']).next() == Some(given);
    plain(given) == plain(real)
        || is_last_part
        || (literal(given).is_some() && literal(given) == literal(real))
}

pub(super) fn parameter<'a>(
    verifier: &Verifier<'a>,
    symbol: &Symbol,
    place: &Place,
    parameter: &Symbol,
) -> Checked<'a> {
    let name = &*parameter.name;
    let meanings = meanings(verifier, symbol, Some(place))?;
    let functions: Vec<Defined> = meanings.all.iter().flat_map(functions_of).collect();
    let Some(first) = functions.first() else { return Ok(None) };
    let takes_it = |function: &&Defined| {
        let mut types =
            function.definition().parameters.iter().flatten().filter_map(|it| it.declared_type.as_ref());
        parameter_of(function.definition(), name).is_some()
            || types.any(|span| type_names::is_same_type(name, function.text(span)))
    };
    if let Some(function) = functions.iter().find(takes_it) {
        return Ok(Some(Outcome::Confirmed(Some(function.file.path))));
    }
    // It may be a key of an object of options, or one of any number of named arguments.
    let may_take_it = |function: &Defined| {
        let text = function.text(&function.definition().extent);
        !function.file.outline().is_clean
            || whole_names(text, name).next().is_some()
            || ["**", "...", "options", "opts"].iter().any(|sign| text.contains(sign))
    };
    if !meanings.is_certain || functions.iter().any(may_take_it) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::ArgumentsDiffer)));
    }
    let message = format!("{} has no parameter {}", quoted(&symbol.name), quoted(name));
    Ok(Some(Outcome::Warning(fault_at(&SIGNATURE_DIFFERS, message, first))))
}
