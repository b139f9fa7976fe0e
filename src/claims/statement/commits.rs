//! A commit of the project's own history.

use super::Spanned;
use crate::claims::mention::RepositoryAddress;

pub(in crate::claims) struct CommitClaim {
    pub hash: Spanned<String>,
    pub source: CommitSource,
}

/// What shows that some hexadecimal digits are a commit.
pub(in crate::claims) enum CommitSource {
    /// Nothing does. They are one only if the repository has it.
    Shape,
    /// The words call it one, and do not give it to another project.
    Words,
    /// It is the end of a link to a commit of this repository.
    Link(RepositoryAddress),
}
