//! A link to a file on a forge, which is a claim only if the repository is the project's own.

use crate::claims::mention::{ForgeFile, RepositoryAddress};
use crate::code::Lines;

pub(in crate::claims) struct ForgeLinkClaim {
    pub repository: RepositoryAddress,
    pub file: ForgeFile,
    pub part: LinkedPart,
    pub is_in_code_block: bool,
}

pub(in crate::claims) enum LinkedPart {
    Whole,
    Lines(Vec<Lines>),
    /// The heading or the id that the link's fragment names.
    Anchor,
}
