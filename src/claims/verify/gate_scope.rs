//! The gate acts only on errors, and an agent waits for it. So it leaves out what can give no error, since to check
//! that may take a read of the whole project.

use super::Project;
use crate::claims::codes::{
    COMMIT_NOT_FOUND, DATABASE_NAME_NOT_FOUND, DECLARATION_DIFFERS, DEPENDENCY_NOT_FOUND,
    ENVIRONMENT_VARIABLE_NOT_FOUND, FLAG_NOT_FOUND, ROUTE_NOT_FOUND, SIGNATURE_DIFFERS, VERSION_WRONG,
};
use crate::claims::statement::{Assertion, Predicate, Statement, Wording};
use crate::report::{Code, Severity};
use crate::util::identifier::has_several_words;

/// The settings can make an error of a code that is a warning by default.
pub(super) fn can_give_error(statement: &Statement, project: &Project) -> bool {
    let is_raised =
        |codes: &[&'static Code]| codes.iter().any(|code| project.severity(code) == Some(Severity::Error));
    match &statement.assertion {
        _ if statement.wording == Wording::Implied => false,
        Assertion::Commit(_) => is_raised(&[&COMMIT_NOT_FOUND]),
        Assertion::Dependency(_) => is_raised(&[&DEPENDENCY_NOT_FOUND, &VERSION_WRONG]),
        Assertion::RuntimeName(_) => is_raised(&[
            &ENVIRONMENT_VARIABLE_NOT_FOUND,
            &FLAG_NOT_FOUND,
            &ROUTE_NOT_FOUND,
            &DATABASE_NAME_NOT_FOUND,
        ]),
        Assertion::Relation(claim) => match claim.predicate {
            Predicate::Extends(_) | Predicate::Implements(_) | Predicate::HasMember(_) => true,
            Predicate::HasType(_) | Predicate::HasDefault(_) => is_raised(&[&DECLARATION_DIFFERS]),
            Predicate::HasParameter(_) => is_raised(&[&SIGNATURE_DIFFERS]),
            _ => false,
        },
        // A single word that no file has, such as `reset()`, is never more than a warning.
        Assertion::Symbol(symbol) => {
            let symbol = &symbol.value;
            has_several_words(&symbol.name) || !symbol.owners.is_empty() || symbol.has_parameters()
        }
        _ => true,
    }
}
