//! The finding codes of all checkers.

use super::checkers::CHECKERS;
use crate::report::Code;
use crate::util::suggest::nearest;

/// Every finding code.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    CHECKERS.iter().flat_map(|checker| (checker.codes)())
}

/// The documentation of one code, in any letter case.
pub fn explain(code: &str) -> Option<&'static Code> {
    codes().find(|known| known.code.eq_ignore_ascii_case(code))
}

/// The code that a misspelt one was most likely meant to be.
#[doc(hidden)]
pub fn nearest_code(misspelt: &str) -> Option<&'static str> {
    nearest(misspelt, codes().map(|known| known.code))
}
