//! A commit of the project's own history.

use super::Spanned;

pub(in crate::claims) struct CommitClaim {
    pub hash: Spanned<String>,
}
