//! The finding codes of all checkers.

use super::detect;
use crate::report::{Code, GENERAL_CODES};
use crate::util::suggest::nearest;
use crate::workspace::settings;
use crate::{claims, code, envelope, fsm, record, repro, trace};

const OF_ANY_INPUT: &[&Code] =
    &[&settings::SETTINGS_INVALID, &detect::KIND_UNKNOWN, &detect::CONVERSATION_NOT_GIVEN];

/// Every finding code.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    fsm::codes().chain(
        [
            envelope::CODES,
            repro::CODES,
            record::CODES,
            code::CODES,
            claims::CODES,
            trace::CODES,
            OF_ANY_INPUT,
            GENERAL_CODES,
        ]
        .into_iter()
        .flatten()
        .copied(),
    )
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
