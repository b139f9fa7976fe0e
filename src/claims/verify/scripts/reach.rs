//! Which manifests a command may read.

use super::declared::manifest_names;
use crate::claims::statement::{Origin, ScriptClaim, ScriptKind};
use crate::claims::verify::neighbours::is_called;
use crate::claims::verify::project::Project;
use crate::workspace::path::{ancestors, relative_to};
use crate::workspace::{join, normalized, split};

/// The folders of the project that it may run in. A reader starts in the base that the settings give, or
/// else in the document's folder or in one above it.
pub(super) fn folders(project: &Project, claim: &ScriptClaim) -> Vec<String> {
    let starts: Vec<&str> = match project.base {
        Some(base) => vec![base],
        None => ancestors(project.document_folder()).collect(),
    };
    let mut found = Vec::new();
    for written in &claim.scope.folders {
        if claim.scope.origin == Origin::Checkout {
            found.extend(in_own_checkout(project, written).map(str::to_owned));
            continue;
        }
        let count_before = found.len();
        for start in &starts {
            let folder = normalized(&join(start, written));
            if folder.is_empty() || project.listing.is_folder(&folder) {
                found.push(folder);
            }
        }
        // An earlier block may have gone a part of the way.
        if found.len() == count_before && !written.starts_with("..") {
            let further = project.resolve(written).into_iter().filter(|path| project.listing.is_folder(path));
            found.extend(further.map(str::to_owned));
        }
    }
    found
}

/// The rest of a path after a folder that has the project's name.
fn in_own_checkout<'p>(project: &Project, path: &'p str) -> Option<&'p str> {
    const MIN_NAME_BYTES: usize = 3;
    project.listing.below_root(path).or_else(|| {
        // From the outermost in, since a package of the project may have a name like the project's.
        let mut outermost_first = Vec::from_iter(ancestors(path)).into_iter().rev();
        outermost_first.find_map(|checkout| {
            let (name, rest) = (split(checkout).1, relative_to(checkout, path)?);
            let is_there = rest.is_empty() || project.listing.is_folder(rest);
            if is_there && name.len() >= MIN_NAME_BYTES && is_called(project, name) {
                Some(rest)
            } else {
                None
            }
        })
    })
}

/// The manifest for each of the folders. All tools but make also look in the folders above.
pub(super) fn nearest_manifests<'a>(
    project: &Project<'a>,
    claim: &ScriptClaim,
    folders: &[String],
) -> Vec<&'a str> {
    let file = claim.scope.file.as_deref();
    let names = if file.is_some() { file.as_slice() } else { manifest_names(claim.kind) };
    let levels = if claim.kind == ScriptKind::MakeTarget || file.is_some() { 1 } else { usize::MAX };
    let mut manifests = Vec::new();
    for folder in folders {
        let in_folder = |folder: &str| -> Vec<&'a str> {
            names.iter().filter_map(|name| project.listing.listed(&normalized(&join(folder, name)))).collect()
        };
        let nearest = ancestors(folder).take(levels).map(in_folder).find(|found| !found.is_empty());
        for path in nearest.unwrap_or_default() {
            if !manifests.contains(&path) {
                manifests.push(path);
            }
        }
    }
    manifests
}
