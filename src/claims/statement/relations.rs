//! What is said of how a piece of code is declared, and of how it stands to other code.

use std::ops::Range;
use std::rc::Rc;

use super::{Place, Quantity, Spanned};
use crate::claims::mention::{PathMention, Symbol};
use crate::claims::reading::Relation;

pub(in crate::claims) type SymbolName = Spanned<Rc<Symbol>>;

pub(in crate::claims) struct RelationClaim {
    pub subject: Spanned<Entity>,
    pub predicate: Predicate,
    /// The files nearby. A symbol is looked for there first.
    pub place: Place,
    /// The functions and types that are named nearby. A parameter or a field may be of one of them.
    pub possible_owners: Vec<Rc<Symbol>>,
    /// For a member, where the words do not say what their list is of: the other names in it. It is a list of members
    /// only if at least half of those are members.
    pub listed_with: Vec<Rc<Symbol>>,
}

#[derive(Clone)]
pub(in crate::claims) enum Entity {
    Symbol(Rc<Symbol>),
    File(Rc<PathMention>),
}

pub(in crate::claims) enum Predicate {
    Calls(SymbolName),
    /// A file imports a module or another file.
    Imports(Spanned<String>),
    Extends(SymbolName),
    Implements(SymbolName),
    /// A field, a method or an enum's value. The subject is its type, or the file of an enum.
    HasMember(SymbolName),
    HasMemberCount(Quantity, MemberKind),
    HasParameter(SymbolName),
    /// The type of a field, a variable or a parameter, or what a function returns.
    HasType(Spanned<String>),
    HasDefault(Spanned<String>),
    HasTests(Quantity),
    OnlyUsedIn(Spanned<Vec<Entity>>),
    IsUnused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum MemberKind {
    Field,
    Method,
    EnumMember,
}

impl Entity {
    pub(in crate::claims) fn name(&self) -> &str {
        match self {
            Self::Symbol(symbol) => &symbol.name,
            Self::File(file) => &file.path,
        }
    }
}

impl Predicate {
    pub(in crate::claims) fn relation(&self) -> Relation {
        match self {
            Self::Calls(..) => Relation::Calls,
            Self::Imports(..) => Relation::Imports,
            Self::Extends(..) => Relation::Extends,
            Self::Implements(..) => Relation::Implements,
            Self::HasMember(..) => Relation::HasMember,
            Self::HasMemberCount(..) => Relation::HasMemberCount,
            Self::HasParameter(..) => Relation::HasParameter,
            Self::HasType(..) => Relation::HasType,
            Self::HasDefault(..) => Relation::HasDefault,
            Self::HasTests(..) => Relation::HasTests,
            Self::OnlyUsedIn(..) => Relation::OnlyUsedIn,
            Self::IsUnused => Relation::IsUnused,
        }
    }

    /// The symbol that the subject is said to call, extend or have.
    pub(in crate::claims) fn object(&self) -> Option<&SymbolName> {
        match self {
            Self::Calls(name)
            | Self::Extends(name)
            | Self::Implements(name)
            | Self::HasMember(name)
            | Self::HasParameter(name) => Some(name),
            _ => None,
        }
    }

    /// Where the document has what is said of the subject.
    pub(in crate::claims) fn span(&self) -> Option<&Range<usize>> {
        match self {
            Self::Imports(text) | Self::HasType(text) | Self::HasDefault(text) => Some(&text.span),
            Self::HasMemberCount(count, _) | Self::HasTests(count) => Some(&count.span),
            Self::OnlyUsedIn(users) => Some(&users.span),
            _ => self.object().map(|name| &name.span),
        }
    }
}
