//! Which members a type has, of its own or by inheritance, and how many.

use std::collections::HashSet;
use std::rc::Rc;

use super::family::family_of;
use super::fault_at;
use crate::claims::ReasonCode;
use crate::claims::codes::COUNT_WRONG;
use crate::claims::mention::{PathMention, Symbol};
use crate::claims::statement::{MemberKind, Place, Quantity, RelationClaim};
use crate::claims::verify::Verifier;
use crate::claims::verify::contents::not_found;
use crate::claims::verify::definitions::{Defined, meanings};
use crate::claims::verify::outcome::{Checked, Fault, Outcome, Unread};
use crate::claims::verify::places::{self, PlaceFiles};
use crate::code::Literal;
use crate::code::outline::{DefinitionKind, Span, Visibility};
use crate::util::identifier::letters_and_digits;
use crate::util::suggest::nearest;
use crate::util::wording::{counted, quoted};

/// A type can have these without its code naming them.
const IMPLICIT_MEMBERS: &[&str] = &[
    "default", "clone", "from", "into", "try_from", "from_str", "to_string", "fmt", "eq", "cmp", "hash",
    "parse", "builder", "iter", "serialize", "deserialize", "values", "valueOf", "prototype", "copy",
    "entries", "class", "new", "toString", "equals", "hashCode", "getClass", "ordinal", "ToString", "Equals",
    "GetHashCode", "GetType", "to_s", "inspect", "send", "freeze", "dup", "constructor",
];
/// Each enum takes a search of the project, so of a file with more, only the first are tried.
const MAX_ENUMS_OF_FILE: usize = 16;

pub(in crate::claims::verify) enum Membership<'a> {
    /// The member, or the type if the name is one of its strings.
    Member(Defined<'a>),
    /// All members are in sight, and none has the name.
    Absent {
        near: Option<String>,
    },
    Unknown(ReasonCode),
}

/// `types` are the definitions of one type.
pub(in crate::claims::verify) fn membership<'a>(
    verifier: &Verifier<'a>,
    types: &[Defined<'a>],
    name: &str,
) -> Result<Membership<'a>, Unread> {
    let family = family_of(verifier, types)?;
    // A serialiser writes the variant `InProgress` as `in_progress`.
    let plain_name = letters_and_digits(name);
    let is_it = |member: &&Defined| {
        let member = member.definition();
        member.is_named(name)
            || (member.kind == DefinitionKind::EnumMember && letters_and_digits(&member.name) == plain_name)
    };
    if let Some(member) = family.members.iter().find(is_it) {
        return Ok(Membership::Member(member.clone()));
    }
    if let Some(own) = types.iter().find(|own| has_as_string(own, name)) {
        return Ok(Membership::Member(own.clone()));
    }
    // Python's own members are written as `__dict__` is.
    let is_of_every_enum = matches!(name, "name" | "value")
        && types.iter().any(|own| own.definition().kind == DefinitionKind::Enum);
    if IMPLICIT_MEMBERS.contains(&name) || name.ends_with("__") || is_of_every_enum {
        return Ok(Membership::Unknown(ReasonCode::MaybeInherited));
    }
    // The type may have it under another spelling, or as a part of a longer name, as with `getTotal`.
    let may_be_spelt_otherwise =
        |part: &Defined| letters_and_digits(part.text(&part.definition().extent)).contains(&plain_name);
    let is_enum =
        types.iter().all(|own| own.definition().kind == DefinitionKind::Enum && own.file.outline().is_clean);
    let may_be_generated = |part: &Defined| part.definition().may_generate_members;
    // An annotation adds methods, such as a getter for each field or what a trait has.
    let has_annotation = family.parts.iter().any(|part| !part.definition().annotations.is_empty());
    let is_accessor = ["get", "set", "is", "with", "to"].iter().any(|start| name.starts_with(start));
    // A macro makes methods and fields, and hardly a constant whose name no file has.
    let is_unknown_constant = name.starts_with(char::is_uppercase) && verifier.search.is_nowhere(name)?;
    Ok(
        if (family.parts.iter().any(may_be_generated) && !is_unknown_constant)
            || (has_annotation && is_accessor)
        {
            Membership::Unknown(ReasonCode::MaybeGenerated)
        } else if family.parts.iter().any(may_be_spelt_otherwise) {
            Membership::Unknown(ReasonCode::NotAMember)
        } else if family.is_known()
            || types.iter().all(is_union_of_strings)
            || (is_enum && name.starts_with(char::is_uppercase))
            || (!family.members.is_empty() && verifier.search.is_nowhere(name)?)
        {
            let near = nearest(name, family.members.iter().map(|member| &*member.definition().name));
            Membership::Absent { near: near.map(str::to_owned) }
        } else {
            Membership::Unknown(ReasonCode::MaybeInherited)
        },
    )
}

fn is_union_of_strings(own: &Defined) -> bool {
    let definition = own.definition();
    let is_string = |part: &str| part.is_empty() || matches!(Literal::parse(part), Some(Literal::Text(_)));
    definition.kind == DefinitionKind::TypeAlias
        && definition
            .declared_type
            .as_ref()
            .is_some_and(|span| own.text(span).split('|').map(str::trim).all(is_string))
}

/// The values of a union of strings, or of an enum that is set to strings.
fn has_as_string(own: &Defined, name: &str) -> bool {
    let definition = own.definition();
    let is_value = |span: &&Span| definition.extent.contains(&span.start);
    matches!(definition.kind, DefinitionKind::Enum | DefinitionKind::TypeAlias)
        && own
            .file
            .outline()
            .strings
            .iter()
            .filter(is_value)
            .any(|span| own.text(span).trim_matches(['"', '\'']) == name)
}

pub(super) fn member<'a>(
    verifier: &Verifier<'a>,
    claim: &RelationClaim,
    symbol: &Symbol,
    member: &Symbol,
) -> Checked<'a> {
    let types = meanings(verifier, symbol, Some(&claim.place))?;
    if types.all.iter().all(|it| it.definition().kind == DefinitionKind::Function) {
        return Ok(None);
    }
    let outcome = member_of(verifier, &types.all, member)?;
    if !outcome.is_confirmed() {
        let mut members = 0;
        for other in &claim.listed_with {
            members += usize::from(member_of(verifier, &types.all, other)?.is_confirmed());
        }
        if 2 * members < claim.listed_with.len() {
            return Ok(None);
        }
    }
    Ok(Some(if types.is_certain { outcome } else { outcome.excused(ReasonCode::SeveralMeanings) }))
}

fn member_of<'a>(
    verifier: &Verifier<'a>,
    types: &[Defined<'a>],
    member: &Symbol,
) -> Result<Outcome<'a>, Unread> {
    let own = &types[0];
    Ok(match membership(verifier, types, &member.name)? {
        Membership::Member(found) => Outcome::Confirmed(Some(found.file.path)),
        Membership::Unknown(reason) => Outcome::Unchecked(reason),
        Membership::Absent { near } => {
            let fault = no_such_member(own, &member.name, near.as_deref());
            let is_closed =
                own.definition().kind == DefinitionKind::Enum || own.definition().supertypes.is_empty();
            if is_closed { Outcome::Refuted(fault) } else { Outcome::Warning(fault) }
        }
    })
}

pub(in crate::claims::verify) fn no_such_member(own: &Defined, name: &str, near: Option<&str>) -> Fault {
    let message = format!(
        "{}, at {}, has no member {}",
        quoted(&own.definition().name),
        own.quoted_place(),
        quoted(name)
    );
    not_found(message, near, &[]).with("symbol", name).with("path", own.file.path)
}

/// A value of some enum of a file.
pub(super) fn enum_in_file<'a>(
    verifier: &Verifier<'a>,
    mention: &Rc<PathMention>,
    member: &Symbol,
) -> Checked<'a> {
    let PlaceFiles::Open { files, .. } = places::open(verifier, &Place::of(mention.clone()))? else {
        return Ok(None);
    };
    let mut outcomes = Vec::new();
    for file in &files {
        let mut enums = Defined::all_in(file, |it| it.kind == DefinitionKind::Enum);
        if enums.len() > MAX_ENUMS_OF_FILE {
            outcomes.push(Outcome::Unchecked(ReasonCode::SeveralMeanings));
            enums.truncate(MAX_ENUMS_OF_FILE);
        }
        for own in enums {
            outcomes.push(member_of(verifier, &[own], member)?);
        }
    }
    Ok(Outcome::best(outcomes))
}

pub(super) fn member_count<'a>(
    verifier: &Verifier<'a>,
    symbol: &Symbol,
    place: &Place,
    count: &Quantity,
    kind: MemberKind,
) -> Checked<'a> {
    let mut types = meanings(verifier, symbol, Some(place))?;
    types.all.retain(|it| it.definition().kind.is_type());
    let [own] = &types.all[..] else { return Ok(None) };
    let family = family_of(verifier, &types.all)?;
    let (wanted, noun) = match kind {
        MemberKind::Field => (DefinitionKind::Field, "field"),
        MemberKind::Method => (DefinitionKind::Function, "method"),
        MemberKind::EnumMember => (DefinitionKind::EnumMember, "value"),
    };
    // People count with or without what is inherited or private.
    let count_where = |with_inherited: bool, with_private: bool| {
        let members = family.members.iter().map(Defined::definition).filter(|member| {
            member.kind == wanted
                && (with_inherited || member.owner.as_ref() == Some(&symbol.name))
                && (with_private || member.visibility == Visibility::Public)
        });
        members.map(|member| &member.name).collect::<HashSet<_>>().len()
    };
    let actual = count_where(false, true);
    let counts = [actual, count_where(false, false), count_where(true, true), count_where(true, false)];
    if counts.iter().any(|&real| real > 0 && count.value.admits(real, 1.0)) {
        return Ok(Some(Outcome::Confirmed(Some(own.file.path))));
    }
    // Whether a constructor, an accessor or a trait's function is a method is a matter of taste.
    let is_closed = (family.is_known() || kind == MemberKind::EnumMember)
        && own.file.outline().is_clean
        && !own.definition().may_generate_members;
    if actual == 0
        || !is_closed
        || !types.is_certain
        || (kind == MemberKind::Method && count.value.low < actual as f64)
    {
        return Ok(Some(Outcome::Unchecked(ReasonCode::PartialCount)));
    }
    let given = &verifier.document.source[count.span.clone()];
    let message = format!("{} has {}, not {given}", quoted(&symbol.name), counted(actual as u64, noun));
    Ok(Some(Outcome::Warning(fault_at(&COUNT_WRONG, message, own).with("actual", actual))))
}
