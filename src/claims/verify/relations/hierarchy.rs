//! What a type extends or implements, and which members it has of its own or by inheritance.

use std::rc::Rc;

use super::fault_at;
use crate::claims::ReasonCode;
use crate::claims::codes::{COUNT_WRONG, RELATION_WRONG};
use crate::claims::mention::{PathMention, Symbol};
use crate::claims::statement::{MemberKind, Place, Quantity, RelationClaim};
use crate::claims::verify::Verifier;
use crate::claims::verify::contents::not_found;
use crate::claims::verify::definitions::{Defined, meanings, occurrences};
use crate::claims::verify::outcome::{Checked, Fault, Outcome, Unread};
use crate::claims::verify::places::{self, PlaceFiles};
use crate::code::Literal;
use crate::code::outline::{DefinitionKind, Language, Visibility};
use crate::util::identifier::{letters_and_digits, names_in};
use crate::util::suggest::nearest;
use crate::util::wording::{counted, listed, quoted};
use crate::workspace::split;

/// No more supertypes than this are followed.
const MAX_ANCESTORS: usize = 16;

/// A type with all its supertypes.
pub(in crate::claims::verify) struct Family<'a> {
    /// The type's own name comes first.
    pub names: Vec<String>,
    /// The definitions of those names, and the blocks that add to them.
    parts: Vec<Defined<'a>>,
    members: Vec<Defined<'a>>,
    /// Each of the types is defined in the project, and none is an alias.
    pub has_all_supertypes: bool,
}

impl Family<'_> {
    /// Whether what it lacks is surely not there.
    fn is_known(&self) -> bool {
        self.has_all_supertypes && self.parts.iter().all(|part| part.file.outline().is_clean)
    }
}

pub(in crate::claims::verify) fn family_of<'a>(
    verifier: &Verifier<'a>,
    types: &[Defined<'a>],
) -> Result<Family<'a>, Unread> {
    let names = Vec::from_iter(types.first().map(|it| it.definition().name.clone()));
    let mut family = Family { names, parts: Vec::new(), members: Vec::new(), has_all_supertypes: true };
    for next in 0..MAX_ANCESTORS {
        let Some(name) = family.names.get(next).cloned() else { return Ok(family) };
        let occurrences = occurrences(verifier, &name)?;
        let mut files = occurrences.files.clone();
        if next == 0 {
            // Another type of the same name lends it nothing.
            let is_namesake =
                |file: &_| !Defined::all_in(file, |it| it.name == name && it.kind.is_type()).is_empty();
            let namesake_folders: Vec<&str> =
                files.iter().filter(|file| is_namesake(file)).map(|file| split(file.path).0).collect();
            let is_own_folder = |folder: &str| types.iter().any(|it| split(it.file.path).0 == folder);
            files.retain(|file| {
                let folder = split(file.path).0;
                types.iter().all(|it| it.file.path != file.path)
                    && (is_own_folder(folder) || !namesake_folders.contains(&folder))
            });
            files.extend(types.iter().map(|it| it.file.clone()));
            files.dedup_by_key(|file| file.path);
        }
        let start = family.parts.len();
        for file in &files {
            family.parts.extend(Defined::all_in(file, |it| {
                it.name == name
                    && (it.kind.is_type()
                        || matches!(it.kind, DefinitionKind::Extension | DefinitionKind::Module))
            }));
            family.members.extend(Defined::all_in(file, |it| {
                it.owner.as_ref() == Some(&name) && it.visibility != Visibility::Local
            }));
        }
        let parts = &family.parts[start..];
        family.has_all_supertypes &= occurrences.is_complete
            && parts.iter().any(|part| part.definition().kind.is_type())
            && parts.iter().all(|part| part.definition().kind != DefinitionKind::TypeAlias);
        for supertype in parts.iter().flat_map(|part| &part.definition().supertypes) {
            if !family.names.contains(supertype) {
                family.names.push(supertype.clone());
            }
        }
    }
    family.has_all_supertypes = false;
    Ok(family)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inheritance {
    Extends,
    Implements,
}

pub(super) fn supertype<'a>(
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
    let is_value = |span: &&std::ops::Range<usize>| definition.extent.contains(&span.start);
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

/// A value of some enum of a file, at the lines that are cited.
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
        for own in Defined::all_in(file, |it| it.kind == DefinitionKind::Enum).into_iter().take(MAX_ANCESTORS)
        {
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
        members.map(|member| &member.name).collect::<std::collections::HashSet<_>>().len()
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
