//! A name that code has as text, and so may also build when it runs.

use std::rc::Rc;

use super::Spanned;
use crate::claims::mention::PathMention;

pub(in crate::claims) struct RuntimeNameClaim {
    pub kind: RuntimeNameKind,
    pub name: Spanned<String>,
    /// The file that is said to have it.
    pub file: Option<Rc<PathMention>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum RuntimeNameKind {
    EnvironmentVariable,
    Flag,
    Route,
    Table,
    Column,
}
