//! A package that the project is said to depend on.

use super::Spanned;

pub(in crate::claims) struct DependencyClaim {
    pub name: Spanned<String>,
    pub version: Option<Spanned<String>>,
}
