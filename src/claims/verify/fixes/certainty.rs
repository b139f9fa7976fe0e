//! Whether the line that a symbol was found at is surely the one that its citation meant.

use crate::claims::mention::{LineMention, Symbol};
use crate::claims::reading::Relation;
use crate::code::{CodeFile, Placement};

/// `relation` is what the words say of the symbol at the cited place.
pub(in crate::claims::verify) fn is_line_meant(
    symbol: &Symbol,
    relation: Relation,
    cited: &LineMention,
    file: &CodeFile,
    placement: &Placement,
) -> bool {
    let Placement::Moved(found) = placement else { return true };
    let definitions = file.definitions(&symbol.name);
    let uses = || file.uses_in_code(&symbol.name).map(|(line, ..)| line);
    if matches!(relation, Relation::CalledIn | Relation::UsedIn | Relation::ImportedIn) {
        return definitions.is_empty() && uses().any(|line| line == found.line);
    }
    // With no definition, it may have moved to another file and left an import or a comment behind.
    if definitions != [found.line] {
        return false;
    }
    // Unless the words say otherwise, a use that is nearer to the cited line may be what was cited.
    let distance = |line: usize| cited.ranges[0].first.abs_diff(line as u64);
    matches!(relation, Relation::DefinedIn | Relation::ExportedFrom)
        || uses().all(|line| distance(line) >= distance(found.line))
}
