//! Where a statement stands.

use crate::code::outline::Visibility;

/// What a pair of brackets, or the file, holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::code::outline) enum Content {
    Statements,
    /// The fields and methods of a type.
    Members,
    /// The cases of an enum.
    Cases,
    /// The keys of an object.
    Keys,
    /// No declarations, though brackets inside it may have some.
    Expression,
    /// No declarations at any depth, as in the body of a macro.
    Opaque,
}

/// The inside of a pair of brackets, or the file. Definitions are given by their positions in the outline.
#[derive(Clone, Copy)]
pub(in crate::code::outline) struct Block {
    pub content: Content,
    /// What the definitions in it are members of.
    pub owner: Option<usize>,
    /// The innermost function around it.
    pub function: Option<usize>,
    /// The innermost type around it, which `self` or `this` stands for.
    pub enclosing_type: Option<usize>,
    pub is_local: bool,
    /// That of a definition whose modifiers do not say.
    pub visibility: Visibility,
    /// The token before which no statement starts.
    pub next_statement: usize,
}

impl Block {
    /// A block inside this one that belongs to no definition. Statements in it are local.
    pub(in crate::code::outline) fn anonymous(&self, content: Content) -> Self {
        Self { content, owner: None, is_local: self.is_local || content == Content::Statements, ..*self }
    }
}
