//! Whether a type extends or implements another.

use super::family::{Family, family_of};
use super::fault_at;
use crate::claims::ReasonCode;
use crate::claims::codes::RELATION_WRONG;
use crate::claims::mention::Symbol;
use crate::claims::statement::Place;
use crate::claims::verify::Verifier;
use crate::claims::verify::definitions::{Defined, meanings};
use crate::claims::verify::outcome::{Checked, Outcome, Unread};
use crate::code::outline::{DefinitionKind, Language};
use crate::util::identifier::names_in;
use crate::util::wording::{listed, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inheritance {
    Extends,
    Implements,
}

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    symbol: &Symbol,
    place: &Place,
    given: &Symbol,
    inheritance: Inheritance,
) -> Checked<'a> {
    let mut types = meanings(verifier, symbol, Some(place))?;
    types.all.retain(|it| it.definition().kind.is_type());
    let Some(own) = types.all.first() else { return Ok(None) };
    let family = family_of(verifier, &types.all)?;
    let is_derived = |part: &Defined| {
        let annotations = part.definition().annotations.iter().map(|span| part.text(span));
        annotations.filter(|text| text.contains("derive")).flat_map(names_in).any(|name| name == given.name)
    };
    if family.names[1..].contains(&given.name) || types.all.iter().any(is_derived) {
        return Ok(Some(Outcome::Confirmed(Some(own.file.path))));
    }
    // In these languages, a type implements an interface by having its methods, or through a blanket implementation.
    let language = own.file.outline().language;
    let may_be_undeclared = match inheritance {
        Inheritance::Implements => {
            !matches!(language, Some(Language::Java | Language::Kotlin | Language::CSharp | Language::Php))
        }
        Inheritance::Extends => matches!(language, Some(Language::Go | Language::Rust)),
    };
    let is_given_own_type =
        meanings(verifier, given, None)?.all.iter().any(|it| it.definition().kind.is_type());
    // A library's type cannot extend one of the project's, so the supertypes that are not in sight do not matter then.
    let is_settled =
        types.is_certain && own.file.outline().is_clean && (family.is_known() || is_given_own_type);
    if !is_settled
        || !given.name.starts_with(char::is_uppercase)
        || (may_be_undeclared && !lacks_a_method(verifier, &family, given)?)
    {
        return Ok(Some(Outcome::Unchecked(ReasonCode::RelationNotSeen)));
    }
    let verb = if inheritance == Inheritance::Extends { "extend" } else { "implement" };
    let real = &family.names[1..];
    let mut message = format!("{} does not {verb} {}", quoted(&symbol.name), quoted(&given.name));
    if !real.is_empty() {
        message += &format!(", but {}", listed(real.iter().map(|name| quoted(name)), "and"));
    }
    let fault = fault_at(&RELATION_WRONG, message, own).with("actual", real);
    Ok(Some(if is_given_own_type && !may_be_undeclared {
        Outcome::Refuted(fault)
    } else {
        Outcome::Warning(fault)
    }))
}

/// Whether an interface of the project has a method that a type lacks.
fn lacks_a_method(verifier: &Verifier, family: &Family, interface: &Symbol) -> Result<bool, Unread> {
    let required = family_of(verifier, &meanings(verifier, interface, None)?.all)?.members;
    let is_lacking = |method: &Defined| {
        method.definition().kind == DefinitionKind::Function
            && family.members.iter().all(|own| own.definition().name != method.definition().name)
    };
    Ok(required.iter().any(is_lacking))
}
