//! Whether one function calls another.

use std::collections::HashSet;

use super::fault_at;
use crate::claims::ReasonCode;
use crate::claims::codes::RELATION_WRONG;
use crate::claims::mention::Symbol;
use crate::claims::statement::Place;
use crate::claims::verify::Verifier;
use crate::claims::verify::definitions::{Defined, meanings, occurrences};
use crate::claims::verify::outcome::{Checked, Outcome, Unread};
use crate::code::outline::DefinitionKind;
use crate::util::identifier::{letters_and_digits, whole_names};
use crate::util::wording::quoted;

/// People say "calls" also of what happens in a helper of a helper. No more functions than this are followed.
const MAX_INDIRECT_CALLERS: usize = 24;

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    caller: &Symbol,
    place: &Place,
    callee: &Symbol,
) -> Checked<'a> {
    let callers = meanings(verifier, caller, Some(place))?;
    if callers.all.is_empty() {
        return Ok(None);
    }
    if let Some(defined) = callers.all.iter().find(|defined| calls(defined, callee)) {
        return Ok(Some(Outcome::Confirmed(Some(defined.file.path))));
    }
    if callers.all.iter().any(|defined| !defined.file.outline().is_clean) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NotReadCleanly)));
    }
    // The methods of a type can be in other files, and a function that is only named may be called by another.
    let is_function = |defined: &Defined| defined.definition().kind == DefinitionKind::Function;
    if !callers.is_certain
        || !callers.all.iter().all(is_function)
        || may_reach(verifier, &callers.all, &callee.name)?
    {
        return Ok(Some(Outcome::Unchecked(ReasonCode::RelationNotSeen)));
    }
    if occurrences(verifier, &callee.name)?.files.iter().any(|file| file.is_default_export(&callee.name)) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::RelationNotSeen)));
    }
    let message = format!("{} does not call {}", quoted(&caller.name), quoted(&callee.name));
    Ok(Some(Outcome::Warning(fault_at(&RELATION_WRONG, message, &callers.all[0]))))
}

fn calls(caller: &Defined, callee: &Symbol) -> bool {
    let body = &caller.definition().extent;
    caller.file.calls_of(&callee.name).filter(|call| body.contains(&call.name.start)).any(|call| {
        let (Some(given), Some(real)) = (callee.owners.last(), &call.receiver) else { return true };
        // A method is written with its type, and called on a variable of any name.
        callee.owning_type().is_some() || letters_and_digits(given) == letters_and_digits(caller.text(real))
    })
}

/// Whether the text of a caller has the callee's name, or that of a function which leads to it.
fn may_reach(verifier: &Verifier, callers: &[Defined], callee: &str) -> Result<bool, Unread> {
    let is_named = |name: &str| {
        callers.iter().any(|caller| {
            let body = caller.text(&caller.definition().extent);
            let names = caller.file.local_names(name);
            names
                .into_iter()
                .flat_map(|name| whole_names(body, name))
                .any(|at| caller.definition().extent.start + at != caller.definition().name_start)
        })
    };
    let mut seen: HashSet<String> = callers.iter().map(|caller| caller.definition().name.clone()).collect();
    seen.insert(callee.to_owned());
    // Each leads to the callee. Those that lead to it most directly come first.
    let mut leading = vec![callee.to_owned()];
    for next in 0..MAX_INDIRECT_CALLERS {
        let Some(name) = leading.get(next).cloned() else { break };
        for file in &occurrences(verifier, &name)?.files {
            for call in file.calls_of(&name) {
                let functions =
                    file.definitions_around(call.name.start).filter(|it| it.kind == DefinitionKind::Function);
                leading.extend(functions.map(|it| it.name.clone()).filter(|name| seen.insert(name.clone())));
            }
        }
    }
    Ok(leading.iter().any(|name| is_named(name)))
}
