//! Claims about dependencies.

use super::Verifier;
use super::outcome::Checked;
use crate::claims::statement::{DependencyClaim, Statement};

/// What is read once for all claims of a document.
#[derive(Default)]
pub(super) struct Cache<'a>(std::marker::PhantomData<std::cell::Cell<&'a str>>);

pub(super) fn verify<'a>(
    _verifier: &Verifier<'a>,
    _statement: &Statement,
    _claim: &DependencyClaim,
) -> Checked<'a> {
    Ok(None)
}
