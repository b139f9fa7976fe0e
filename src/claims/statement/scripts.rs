//! A script or a target that a command runs.

use super::Spanned;

pub(in crate::claims) struct ScriptClaim {
    pub name: Spanned<String>,
}
