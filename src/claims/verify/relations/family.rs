//! A type together with its supertypes, the blocks that add to them, and their members.

use crate::claims::verify::Verifier;
use crate::claims::verify::definitions::{Defined, occurrences};
use crate::claims::verify::outcome::Unread;
use crate::code::outline::{Definition, DefinitionKind, Language, Visibility};
use crate::workspace::split;

/// No more supertypes than this are followed.
const MAX_ANCESTORS: usize = 16;

/// A type with all its supertypes.
pub(in crate::claims::verify) struct Family<'a> {
    /// The type's own name comes first.
    pub names: Vec<String>,
    /// The definitions of those names, and the blocks that add to them.
    pub parts: Vec<Defined<'a>>,
    pub members: Vec<Defined<'a>>,
    /// Each of the types is defined in the project, and none is an alias.
    pub has_all_supertypes: bool,
}

impl Family<'_> {
    /// Whether what it lacks is surely not there.
    pub(super) fn is_known(&self) -> bool {
        self.has_all_supertypes && self.parts.iter().all(|part| part.file.outline().is_clean)
    }
}

pub(in crate::claims::verify) fn family_of<'a>(
    verifier: &Verifier<'a>,
    types: &[Defined<'a>],
) -> Result<Family<'a>, Unread> {
    let names = Vec::from_iter(types.first().map(|it| it.definition().name.clone()));
    let mut family = Family { names, parts: Vec::new(), members: Vec::new(), has_all_supertypes: true };
    for next in 0..MAX_ANCESTORS {
        let Some(name) = family.names.get(next).cloned() else { return Ok(family) };
        let occurrences = occurrences(verifier, &name)?;
        let mut files = occurrences.files.clone();
        if next == 0 {
            // Another type of the same name lends it nothing.
            let is_namesake =
                |file: &_| !Defined::all_in(file, |it| it.name == name && it.kind.is_type()).is_empty();
            let namesake_folders: Vec<&str> =
                files.iter().filter(|file| is_namesake(file)).map(|file| split(file.path).0).collect();
            let is_own_folder = |folder: &str| types.iter().any(|it| split(it.file.path).0 == folder);
            files.retain(|file| {
                let folder = split(file.path).0;
                types.iter().all(|it| it.file.path != file.path)
                    && (is_own_folder(folder) || !namesake_folders.contains(&folder))
            });
            files.extend(types.iter().map(|it| it.file.clone()));
            files.dedup_by_key(|file| file.path);
        }
        let start = family.parts.len();
        for file in &files {
            family.parts.extend(Defined::all_in(file, |it| {
                it.name == name
                    && (it.kind.is_type()
                        || matches!(it.kind, DefinitionKind::Extension | DefinitionKind::Module))
            }));
            family.members.extend(Defined::all_in(file, |it| {
                it.owner.as_ref() == Some(&name) && it.visibility != Visibility::Local
            }));
        }
        // Go's enums are constants of a type.
        for file in files.iter().filter(|file| file.outline().language == Some(Language::Go)) {
            let is_of_type = |it: &Definition| {
                it.declared_type.as_ref().is_some_and(|span| file.text[span.clone()] == name)
            };
            family
                .members
                .extend(Defined::all_in(file, |it| it.kind == DefinitionKind::Constant && is_of_type(it)));
        }
        let parts = &family.parts[start..];
        family.has_all_supertypes &= occurrences.is_complete
            && parts.iter().any(|part| part.definition().kind.is_type())
            && parts.iter().all(|part| part.definition().kind != DefinitionKind::TypeAlias);
        for supertype in parts.iter().flat_map(|part| &part.definition().supertypes) {
            // `class Loader(library.Loader)` extends another type of its own name.
            family.has_all_supertypes &= *supertype != name;
            if !family.names.contains(supertype) {
                family.names.push(supertype.clone());
            }
        }
    }
    family.has_all_supertypes = false;
    Ok(family)
}
