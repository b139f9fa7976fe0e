//! Holds what is said of how code is declared and related against the outlines of its files.
//!
//! Each kind says whether the code bears the claim out. How far a fault can be trusted is weighed here, for all kinds.

mod calls;
mod declarations;
mod family;
mod imports;
mod membership;
mod supertypes;
mod test_counts;
mod type_names;
mod usage;

pub(super) use family::family_of;
pub(super) use imports::is_module_of;
pub(super) use membership::{Membership, membership, no_such_member};
pub(super) use type_names::{is_other_built_in, is_same_type};

use self::supertypes::Inheritance;
use super::Verifier;
use super::definitions::Defined;
use super::outcome::{Checked, Fault};
use super::signatures::defined_at;
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::statement::{Entity, Predicate, RelationClaim, Statement, Wording};
use crate::report::Code;

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &RelationClaim,
) -> Checked<'a> {
    let Some(outcome) = as_read(verifier, claim)? else { return Ok(None) };
    if !outcome.has_fault() {
        return Ok(Some(outcome));
    }
    let is_object_planned =
        claim.predicate.object().is_some_and(|name| verifier.is_planned_name(&name.value.name));
    // A plan tells in the present tense what code will do once it is carried out.
    // A number of tests is as a rule reported after the work.
    let may_be_foretold = !verifier.is_short_text() && !matches!(claim.predicate, Predicate::HasTests(_));
    let is_of_the_future = statement.wording == Wording::WorkItem
        || (may_be_foretold && verifier.may_describe_the_future(statement));
    Ok(Some(
        if is_object_planned || is_of_the_future || verifier.is_planned_name(claim.subject.value.name()) {
            outcome.excused(ReasonCode::Planned)
        } else if verifier.is_short_text()
            && verifier.extracted.genre == Genre::Internal
            && !statement.is_hedged
        {
            outcome
        } else {
            outcome.at_most_warning()
        },
    ))
}

/// The outcome if the words mean just what they were taken to.
fn as_read<'a>(verifier: &Verifier<'a>, claim: &RelationClaim) -> Checked<'a> {
    let place = &claim.place;
    match (&claim.subject.value, &claim.predicate) {
        (subject, Predicate::HasTests(count)) => test_counts::verify(verifier, subject, place, count),
        (Entity::File(file), Predicate::Imports(module)) => imports::verify(verifier, file, &module.value),
        (Entity::File(file), Predicate::HasMember(name)) => {
            membership::enum_in_file(verifier, file, &name.value)
        }
        (Entity::File(_), _) | (_, Predicate::Imports(_)) => Ok(None),
        (Entity::Symbol(symbol), Predicate::Calls(callee)) => {
            calls::verify(verifier, symbol, place, &callee.value)
        }
        (Entity::Symbol(symbol), Predicate::Extends(name)) => {
            supertypes::verify(verifier, symbol, place, &name.value, Inheritance::Extends)
        }
        (Entity::Symbol(symbol), Predicate::Implements(name)) => {
            supertypes::verify(verifier, symbol, place, &name.value, Inheritance::Implements)
        }
        (Entity::Symbol(symbol), Predicate::HasMember(name)) => {
            membership::member(verifier, claim, symbol, &name.value)
        }
        (Entity::Symbol(symbol), Predicate::HasMemberCount(count, kind)) => {
            membership::member_count(verifier, symbol, place, count, *kind)
        }
        (Entity::Symbol(symbol), Predicate::HasParameter(name)) => {
            declarations::parameter(verifier, symbol, place, &name.value)
        }
        (Entity::Symbol(symbol), Predicate::HasType(given)) => {
            declarations::declared_type(verifier, claim, symbol, &given.value)
        }
        (Entity::Symbol(symbol), Predicate::HasDefault(given)) => {
            declarations::default(verifier, claim, symbol, &given.value)
        }
        (Entity::Symbol(symbol), Predicate::OnlyUsedIn(users)) => {
            usage::verify(verifier, symbol, &users.value)
        }
        (Entity::Symbol(symbol), Predicate::IsUnused) => usage::verify(verifier, symbol, &[]),
    }
}

fn fault_at(code: &'static Code, message: String, defined: &Defined) -> Fault {
    defined_at(code, message, &defined.file, defined.line())
}
