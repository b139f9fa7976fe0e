//! A package that the project is said to depend on.

use super::Spanned;

pub(in crate::claims) struct DependencyClaim {
    pub name: Spanned<String>,
    /// It is written as code, and so as its manifest has it. Otherwise it may be a product's name, such as "Next.js".
    pub is_exact: bool,
    /// A version or a range.
    pub version: Option<Spanned<String>>,
    pub tie: Tie,
    /// The path of the manifest that the words put it in.
    pub manifest: Option<String>,
}

/// How clearly the words make it a dependency of the project, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::claims) enum Tie {
    /// It is only named, as in "React 19 has no `propTypes`".
    Named,
    /// The project is said to use it. It may as well be a tool or a service.
    Used,
    /// It is an entry of a list or a table of dependencies.
    Listed,
    /// The words call it a dependency, or put it in a manifest.
    Stated,
}
