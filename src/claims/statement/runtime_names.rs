//! A name that code has as text, and so may also build when it runs.

use std::rc::Rc;

use super::Spanned;
use crate::claims::mention::PathMention;

pub(in crate::claims) const HTTP_METHODS: &[&str] =
    &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

pub(in crate::claims) struct RuntimeNameClaim {
    pub kind: RuntimeNameKind,
    pub name: Spanned<String>,
    /// The file that is said to have it.
    pub file: Option<Rc<PathMention>>,
    /// The words or the notation say that it is of this kind. Otherwise it only looks so.
    pub is_explicit: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::claims) enum RuntimeNameKind {
    EnvironmentVariable,
    Flag(FlagOwner),
    /// With the methods that it is said to answer. There may be none.
    Route(Vec<&'static str>),
    Table,
    /// With its table, if that is named.
    Column(Option<String>),
}

/// What tells whose flag it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::claims) enum FlagOwner {
    /// It is in a command line that runs this program.
    Command(ProgramName),
    /// It stands alone, and these are named near it. They need not all be programs.
    Nearby(Vec<ProgramName>),
}

/// How a command line starts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::claims) struct ProgramName {
    /// A name, a Python module, or the path of a script.
    pub name: String,
    /// The word after it, since `cargo audit` runs `cargo-audit`. It may be empty.
    pub subcommand: String,
}
